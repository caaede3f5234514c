//! Checks that jvouch takes each class from where javac does, on generated layouts of jars, folders and modules.
//!
//! A layout holds many copies of one class, each with another constant. The constant that javac puts into a client
//! tells which copy it took, and jvouch must prove that the client returns just that constant.

mod class_files;
mod disk;
mod generate;

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use jvouch_classfile::{ClassFile, Constant, Jdk};

use generate::{Variant, generate};

#[derive(Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Both took the same copy.
    SameCopy,
    /// Neither found one that the client may use.
    NoCopy,
    /// javac refuses the layout for another reason, as when two modules export the package.
    Invalid,
    Disagreement(String),
}

/// A warm javac and a jvouch, side by side.
pub struct Comparison {
    javac: Child,
    jdk: Jdk,
    jvouch: Utf8PathBuf,
    folder: Utf8PathBuf,
}

impl Comparison {
    pub fn start(jdk: Jdk, jvouch: &Utf8Path, folder: &Utf8Path) -> Result<Comparison> {
        let mut java = Command::new(jdk.tool("java"));
        java.args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]).env("LC_ALL", "C.UTF-8");
        java.arg(crate::root().join("compiler/driver/java/CompileServer.java"));
        let javac = java.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        Ok(Comparison { javac, jdk, jvouch: jvouch.to_owned(), folder: folder.to_owned() })
    }

    /// With `compiles`, jvouch also erases and compiles, and its class file must hold the same constant.
    pub fn run(&mut self, seed: u64, compiles: bool) -> Result<Outcome> {
        let layout = self.folder.join("layout");
        let arguments = generate(seed, &layout, &Variant { contract: "", has_inline_clauses: false })?;
        let (accepted, log) = self.compile_with_javac(&arguments)?;
        let errors = || log.lines().filter(|line| line.contains("compiler.err."));
        let finds_none =
            |line: &str| ["doesnt.exist", "cant.resolve", "not.visible"].iter().any(|it| line.contains(it));
        if !accepted && (errors().count() == 0 || !errors().all(finds_none)) {
            return Ok(Outcome::Invalid);
        }
        let expected = compiled_constant(&layout).filter(|_| accepted);
        let contract = expected.map_or("ensures true;".to_owned(), |id| format!("ensures \\result == {id};"));
        generate(seed, &layout, &Variant { contract: &contract, has_inline_clauses: compiles })?;
        let mut jvouch = Command::new(&self.jvouch);
        jvouch.current_dir(&self.folder).env("JAVA_HOME", &self.jdk.home).env("LC_ALL", "C.UTF-8");
        let run = jvouch.args((!compiles).then_some("check")).arg("--no-cache").args(&arguments).output()?;
        let same_output = !compiles || !accepted || compiled_constant(&layout) == expected;
        if run.status.code() == Some(i32::from(!accepted)) && same_output {
            return Ok(if accepted { Outcome::SameCopy } else { Outcome::NoCopy });
        }
        let story: Vec<_> = log.lines().filter(|line| line.contains("/K.") || line.contains("compiler.err.")).collect();
        let said = String::from_utf8_lossy(&run.stderr);
        let text = format!("seed {seed}: {arguments:?}\njavac ({expected:?}):\n{}\njvouch:\n{said}", story.join("\n"));
        Ok(Outcome::Disagreement(text.replace(&format!("{layout}/"), "")))
    }

    /// Whether it accepts, and all that `-verbose` says.
    fn compile_with_javac(&mut self, arguments: &[String]) -> Result<(bool, String)> {
        let quoted = arguments.iter().map(|argument| format!("\"{}\"\n", argument.replace('\\', r"\\")));
        crate::write(
            &self.folder.join("arguments"),
            "-verbose -XDrawDiagnostics\n".to_owned() + &quoted.collect::<String>(),
        )?;
        writeln!(self.javac.stdin.as_mut().context("no input")?, "{}", self.folder)?;
        let mut lines = BufReader::new(self.javac.stdout.as_mut().context("no output")?).lines().map_while(Result::ok);
        let status = lines.find(|line| line.starts_with("status ")).context("javac has died")?;
        Ok((status == "status 0", crate::read(&self.folder.join("stderr"))?))
    }
}

fn compiled_constant(layout: &Utf8Path) -> Option<i32> {
    let client =
        crate::files_below(&layout.join("out"), "class").into_iter().find(|file| file.ends_with("Use.class"))?;
    let class = ClassFile::parse(&std::fs::read(client).ok()?).ok()?;
    if let Some(Constant::Int(id)) = class.fields.first()?.constant { Some(id) } else { None }
}

impl Drop for Comparison {
    fn drop(&mut self) {
        let _ = self.javac.kill();
        let _ = self.javac.wait();
    }
}
