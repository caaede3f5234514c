//! Tests of the whole compiler. Set `JVOUCH` to run them on another executable, such as an installed one.

mod adoption;
mod backends;
mod bad_input;
mod cases;
mod command_line;
mod commons_cli;
mod compile;
mod dependencies;
mod dependency_proofs;
mod editor;
mod examples;
mod formatters;
mod fuzz;
mod inference;
#[cfg(target_os = "linux")]
mod interruptions;
mod jdk_specs;
mod later_additions;
mod limits;
mod lombok;
mod look_up;
mod null_safety;
mod project;
mod report_page;
mod runs;
mod runtime_checks;
mod separate_builds;
mod snapshots;
mod split_threads;
mod stability;
mod watch;
mod whole_build_facts;
