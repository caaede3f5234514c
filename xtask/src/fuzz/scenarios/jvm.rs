//! What the JVM does with scenarios and programs. jvouch has no part in it.

use crate::fuzz::verdicts::LOMBOK_PROCESSOR;
use crate::maven;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, ensure};
use camino::Utf8Path;

use super::catalog::{Catalog, Type};
use super::java::IMPORTS;
use super::program::{End, Program, Term, Trace};
use crate::jdk::Jdk;

const QUICK: [&str; 2] = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"];
const INTERPRETER: &str = include_str!("Interpreter.java");

/// A running `Interpreter.java`.
pub struct Jvm {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Jvm {
    pub fn start(jdk: &Jdk) -> Result<Jvm> {
        // Erasure lets one class of each operation serve every element type.
        let operations = operation_classes(&Catalog::new("Object", jdk.feature));
        let digest = blake3::hash(format!("{INTERPRETER}{operations}").as_bytes()).to_hex();
        let name = format!("fuzz-{}-{}", jdk.version, &digest[..16]);
        let folder = crate::cached_folder(&name, |folder| compile(jdk, folder, &operations))?;
        let class_path = std::env::join_paths(["interpreter", maven::jar(maven::LOMBOK)?.as_str()])?;
        let mut java = Command::new(jdk.tool("java"));
        java.current_dir(folder)
            .args(QUICK)
            .args(["-Xmx256m", "-Xss512k", "-cp"])
            .arg(class_path)
            .args(["Interpreter", "catalog"]);
        let mut child = java.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().context("cannot start java")?;
        let answers = BufReader::new(child.stdout.take().context("java has no output")?);
        Ok(Jvm { child, answers })
    }

    /// Runs the bare steps of each program.
    pub fn trace(&mut self, programs: &[Program]) -> Result<Vec<Trace>> {
        Ok(self.ask(programs.iter().map(encode).collect())?.iter().map(|line| decode(line)).collect())
    }

    /// Compiles and runs a program's own text. It is an error unless the run ends well or in an `AssertionError`.
    pub fn breaks_a_spec(&mut self, source: &str) -> Result<bool> {
        let answer = self.ask(vec![format!("program {}\n", source.replace('\n', "\t"))])?.concat();
        ensure!(matches!(answer.as_str(), "broke" | "returned"), "{answer}");
        Ok(answer == "broke")
    }

    fn ask(&mut self, requests: Vec<String>) -> Result<Vec<String>> {
        let input = self.child.stdin.as_mut().context("java has no input")?;
        // Both pipes are small, so one thread writes while this one reads.
        std::thread::scope(|scope| {
            scope.spawn(|| input.write_all(requests.concat().as_bytes()));
            let answers = (&mut self.answers).lines().take(requests.len()).collect::<Result<Vec<_>, _>>()?;
            ensure!(answers.len() == requests.len(), "the interpreter has died");
            Ok(answers)
        })
    }
}

impl Drop for Jvm {
    fn drop(&mut self) {
        // This closes its input, which ends it.
        _ = self.child.wait();
    }
}

fn compile(jdk: &Jdk, folder: &Utf8Path, operations: &str) -> Result<()> {
    for (file, text, output) in
        [("Interpreter.java", INTERPRETER, "interpreter"), ("Operations.java", operations, "catalog")]
    {
        crate::write(&folder.join(file), text)?;
        let mut javac = Command::new(jdk.tool("javac"));
        javac.current_dir(folder).args(QUICK.map(|flag| format!("-J{flag}")));
        javac.args(["-nowarn", "-processor", LOMBOK_PROCESSOR, "-XDstringConcat=inline", "-cp"]);
        crate::run(
            javac
                .arg(std::env::join_paths(["interpreter", maven::jar(maven::LOMBOK)?.as_str()])?)
                .args(["-d", output, file]),
        )?;
    }
    Ok(())
}

fn operation_classes(catalog: &Catalog) -> String {
    let operations = catalog.operations.iter().enumerate().map(|(index, operation)| {
        let code = operation.fill(0, |hole| match operation.holes[hole] {
            Type::STATEMENT => format!("((Runnable) holes[{hole}]).run();"),
            other => format!("(({}) holes[{hole}])", catalog.name(other)),
        });
        let body = match operation.result {
            Type::VOID => format!("{code} return null;"),
            other => format!("{} result = {code}; return result;", catalog.name(other)),
        };
        let method = format!("public Object apply(Object[] holes) throws Exception {{ {body} }}");
        format!("class Operation{index} implements Interpreter.Operation {{ {method} }}\n")
    });
    let declarations = catalog.declarations.iter().map(|it| it.text.clone());
    [IMPORTS.to_owned()].into_iter().chain(declarations).chain(operations).collect()
}

fn encode(program: &Program) -> String {
    fn term(catalog: &Catalog, it: &Term, line: &mut String) {
        match it {
            Term::Variable(id) => *line += &format!(" v{id}"),
            Term::Apply(index, arguments) => {
                *line += &format!(" {index} {}", arguments.len());
                for (argument, hole) in arguments.iter().zip(&catalog.operations[*index].holes) {
                    *line += if *hole == Type::STATEMENT { " do" } else { "" };
                    term(catalog, argument, line);
                }
            }
        }
    }
    let mut line = if program.operations().any(|it| it.feature.is_stateful) { "fresh" } else { "shared" }.to_owned();
    for step in &program.steps {
        line += &format!(" v{}", step.id);
        term(program.catalog, &step.term, &mut line);
    }
    line + "\n"
}

fn decode(line: &str) -> Trace {
    let mut values: Vec<_> = line.split(' ').map(str::to_owned).collect();
    let last = values.pop().unwrap_or_default();
    let end = match last.split_once(':') {
        Some((sort, class)) => End::Threw { class: class.to_owned(), is_checked: sort == "checked" },
        None if last == "returned" => End::Returned,
        None if last == "broke" => End::Broke,
        None => End::Diverged,
    };
    Trace { values, end }
}
