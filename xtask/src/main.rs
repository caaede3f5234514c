//! `cargo xtask`: one module for each command. What they share is in the library, which the test suite uses too.

mod commands;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    let Err(error) = commands::Command::parse().run() else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}
