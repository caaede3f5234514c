//! The `jvouch` command: javac's command line, and the subcommands beside it.

mod commands;
mod progress;
mod stand_in;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};
use jvouch_driver::options::{Arguments, RunFlags, argument_files};
use jvouch_driver::{Error, Report, Result, Status};

/// Trees, types and terms are many small allocations on several threads, which the system's allocator is slow at.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A Java compiler that checks contracts like types.
///
/// With no command it stands in for javac: it proves the contracts, and writes class files only if all hold.
#[derive(Parser)]
#[command(name = "jvouch", args_conflicts_with_subcommands = true, arg_required_else_help = true)]
#[command(args_override_self = true, disable_help_flag = true, disable_help_subcommand = true)]
#[command(after_help = "Exit status: 0 accepted, 1 rejected, 2 bad command line, 3 system error, 4 internal error.")]
struct Cli {
    #[command(subcommand)]
    command: Option<commands::Command>,
    /// Print help
    // `-h` is javac's folder for native headers.
    #[arg(long, global = true, action = clap::ArgAction::HelpShort)]
    help: Option<bool>,
    #[command(flatten)]
    compile: commands::compile::Compile,
}

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    if let Some(status) = stand_in::act_if_called() {
        return status;
    }
    jvouch_driver::quiet_panics();
    // The main thread's stack is too small for deeply nested code.
    let thread = std::thread::Builder::new().stack_size(jvouch_driver::STACK_BYTES);
    let ended = thread.spawn(|| {
        let result = jvouch_driver::guarded(run).unwrap_or_else(|interruption| Err(interruption.into()));
        result.unwrap_or_else(|error| commands::finish(&Report::from(error), &RunFlags::default()))
    });
    ExitCode::from(ended.map_or(Status::System, |thread| thread.join().unwrap_or(Status::Internal)) as u8)
}

fn run() -> Result<Status> {
    // No shell of Windows expands `*.java`, so javac does that itself.
    #[cfg(not(windows))]
    use std::env::args_os;
    #[cfg(windows)]
    use wild::args_os;
    let arguments = args_os().skip(1).map(|argument| {
        argument.into_string().map_err(|argument| Error::usage(format!("{} is not UTF-8", argument.display())))
    });
    let cli = parse(arguments.collect::<Result<_>>()?)?;
    match cli.command {
        Some(command) => command.run(),
        None => cli.compile.run(),
    }
}

fn parse(mut arguments: Vec<String>) -> Result<Cli> {
    if arguments == ["help"] {
        arguments = vec!["--help".into()];
    }
    let mut root = Cli::command();
    root.build();
    let subcommand = arguments.first().and_then(|name| root.find_subcommand(name));
    let mut line = vec!["jvouch".to_owned()];
    line.extend(subcommand.map(|_| arguments.remove(0)));
    let command = subcommand.unwrap_or(&root);
    if Arguments::are_taken_by(command) && !arguments.is_empty() {
        let variable = std::env::var(argument_files::OPTIONS_VARIABLE).unwrap_or_default();
        let expanded = argument_files::expand(&variable, &arguments)?.into_iter();
        let respelled = expanded.map(|word| if word == "-help" || word == "-?" { "--help".into() } else { word });
        arguments = Arguments::separate(command, respelled.collect());
    }
    line.append(&mut arguments);
    Ok(Cli::from_arg_matches(&root.get_matches_from(line)).unwrap_or_else(|error| error.exit()))
}
