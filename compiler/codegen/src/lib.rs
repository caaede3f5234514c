//! Class files from typed Java, with the members, instructions and debugging tables that javac 25 gives it.
//!
//! `lower` erases a top-level class and removes its sugar, `emit` assembles each method, and `write` lays out the file.
//! It starts from the typed tree, since core has lost the shapes, scopes and lines that javac's instructions follow.
//! Whatever cannot be done exactly is a [`Refusal`], on which the caller turns to javac.

mod code;
mod doubts;
mod emit;
mod jvm;
mod lower;
mod plan;
mod shorthand;
mod source;
mod walk;
mod warnings;
mod write;

use jvouch_semantics::model::{Code, Diagnostic, Name};
use jvouch_semantics::{self as semantics, Db, File};

use source::Source;
pub use warnings::{Lint, Warning};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Settings {
    /// The release of Java whose JVM is to run the code.
    pub target: u32,
    pub debug: DebugInfo,
    /// `-parameters`
    pub parameter_names: bool,
    /// `--module-version`
    pub module_version: Option<String>,
    /// `-Xpkginfo:always`
    pub writes_every_package_info: bool,
}

/// What `-g` asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DebugInfo {
    pub source_file: bool,
    pub lines: bool,
    pub variables: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClassFile {
    /// Such as `java/util/Map$Entry`.
    pub name: Name,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Compiled {
    pub classes: Vec<ClassFile>,
    /// In the order of the text.
    pub warnings: Vec<Warning>,
    pub has_native_methods: bool,
}

/// Why a file gets no class files here.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    /// From 1, or 0 for the whole file.
    pub line: u32,
    pub reason: String,
    /// The program is at fault, so javac is expected to reject it too.
    pub is_error: bool,
}

impl Refusal {
    fn error(line: u32, reason: impl Into<String>) -> Refusal {
        Refusal { line, reason: reason.into(), is_error: true }
    }

    fn unsupported(line: u32, what: &str) -> Refusal {
        Refusal { line, reason: format!("only javac compiles {what}"), is_error: false }
    }
}

/// Checks a source file and compiles it. Its typed trees live only as long as this call.
///
/// The database must not read specs: to javac they are comments, so no name in them may be visible to code.
pub fn compile(db: &dyn Db, file: File, settings: &Settings) -> Result<Compiled, Refusal> {
    let source = Source::new(db, file);
    let (units, sightings) = semantics::with_sightings(db, || {
        reject(&source, &semantics::check_declarations(db, file))?;
        lower::Unit::all_of(&source)
    });
    let units = units?;
    let bodies = || units.iter().flat_map(|unit| &unit.bodies);
    doubts::check(&source, &sightings)?;
    let mut compiled = Compiled { warnings: warnings::find(&source, bodies(), &sightings)?, ..Compiled::default() };
    lower::file(&source, settings, &units, &mut |context, plan| {
        compiled.has_native_methods |= plan.methods.iter().any(|it| it.flags & jvm::access::NATIVE != 0);
        compiled.classes.push(ClassFile { name: plan.name, bytes: write::class_file(context, plan)? });
        Ok(())
    })?;
    Ok(compiled)
}

/// Fails on the first error of Java. Those of specs are the verifier's to report.
fn reject(source: &Source, diagnostics: &[Diagnostic]) -> Result<(), Refusal> {
    let error = diagnostics.iter().find(|it| it.code == Code::Java);
    error.map_or(Ok(()), |error| Err(Refusal::error(source.start(error.span), &error.message)))
}
