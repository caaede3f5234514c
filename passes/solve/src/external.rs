//! A solver other than the built-in cvc5: any command that reads SMT-LIB on its standard input.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::process::Command;
use std::str::FromStr;

use crate::process::Process;
use crate::protocol::{PRINTED, REFUSED};

/// With its default solver of arithmetic, z3 4.8 stops counting steps on nonlinear goals.
const Z3: &str = "z3 -in smt.arith.solver=2";
/// The solver echoes this after each script, which tells where its answer ends.
const END: &str = "end-of-answer";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Solver {
    #[default]
    Cvc5,
    Command {
        program: String,
        arguments: Vec<String>,
    },
}

impl FromStr for Solver {
    type Err = String;

    /// `cvc5`, `z3`, or a command whose words are quoted as in a shell.
    fn from_str(text: &str) -> Result<Solver, String> {
        if text == "cvc5" {
            return Ok(Solver::Cvc5);
        }
        let words = shlex::split(if text == "z3" { Z3 } else { text }).ok_or("a quote is not closed")?;
        let (program, arguments) = words.split_first().ok_or("expected cvc5, z3 or a command")?;
        Ok(Solver::Command { program: program.clone(), arguments: arguments.to_vec() })
    }
}

pub fn spawn(program: &str, arguments: &[String]) -> io::Result<Process> {
    let started = Process::start_command(Command::new(program).args(arguments));
    started.map_err(|error| io::Error::other(format!("{program}: {error}")))
}

pub fn send(mut stream: impl Write, script: &str) -> io::Result<()> {
    stream.write_all(format!("{script}\n(echo \"{END}\")\n").as_bytes())
}

pub fn forget(mut stream: impl Write) -> io::Result<()> {
    stream.write_all(b"(reset)\n")
}

/// What the script printed, tagged as a worker tags it. Any error in it voids the whole answer.
pub fn receive(stream: impl Read) -> io::Result<(u8, String)> {
    let mut printed = String::new();
    for line in BufReader::new(stream).lines() {
        match line?.trim() {
            line if line.trim_matches('"') == END => return Ok((PRINTED, printed)),
            line if line.starts_with("(error") => return Ok((REFUSED, line.to_owned())),
            // A solver need not know every option.
            "" | "success" | "unsupported" => {}
            line => printed.extend([line, "\n"]),
        }
    }
    Err(ErrorKind::UnexpectedEof.into())
}
