//! Failures as JUnit 5 tests.

use camino::Utf8Path;
use itertools::Itertools;
use jvouch_runtime::java::ascii;
use jvouch_semantics::model::{Flags, MethodId};
use jvouch_semantics::{Database, class, method};

use super::jvm::Failure;
use crate::{Error, Result, files};

/// Marks the files that a later run may replace.
const HEADER: &str =
    "// Written by jvouch test. These tests fail while the code, built with --runtime-checks, breaks its contract.\n";

/// Writes a test class for each top-level class with a failure, and says what it wrote.
pub(super) fn write(db: &Database, folder: &Utf8Path, failures: &[(MethodId, &Failure)]) -> Result<String> {
    let is_callable = |id: MethodId| {
        let classes = jvouch_contracts::enclosing_classes(db, id.class).filter_map(|it| class(db, it));
        !classes.map(|it| it.flags).chain([method(db, id).flags]).any(|it| it.contains(Flags::PRIVATE))
    };
    let (callable, hidden): (Vec<_>, Vec<_>) = failures.iter().partition(|(id, _)| is_callable(*id));
    let mut said: String = hidden
        .iter()
        .map(|(id, _): &&(MethodId, _)| format!("no test written for the private {}\n", method(db, *id).name))
        .collect();
    let top_level = |id: MethodId| jvouch_contracts::enclosing_classes(db, id.class).last().unwrap_or(id.class);
    for (top, group) in
        callable.into_iter().into_group_map_by(|(id, _)| top_level(*id)).into_iter().sorted_by_key(|it| it.0)
    {
        let Some(top) = class(db, top) else { continue };
        let package = if top.package.is_empty() { String::new() } else { format!("package {};\n", top.package) };
        let tests = group.iter().enumerate().map(|(index, (id, failure))| {
            let declared = method(db, *id);
            let name = if declared.is_constructor() { "construction" } else { declared.name.as_str() };
            let statements: String = failure.statements.iter().map(|it| format!("        {it}\n")).collect();
            format!(
                "    @Test\n    void {name}KeepsItsContract{}() throws Throwable {{\n{statements}    }}\n",
                index + 1
            )
        });
        let class = format!(
            "@SuppressWarnings({{\"rawtypes\", \"unchecked\"}})\nclass {}ContractTest {{\n{}}}\n",
            top.name,
            tests.format("\n")
        );
        let path = folder.join(format!("{}ContractTest.java", top.id.0));
        if std::fs::read(&path).is_ok_and(|it| !it.starts_with(HEADER.as_bytes())) {
            return Err(Error::rejected(format!("{path} exists, and jvouch did not write it")));
        }
        files::write_whole(
            &path,
            ascii(&format!("{HEADER}{package}\nimport org.junit.jupiter.api.Test;\n\n{class}")).as_bytes(),
        )?;
        said += &format!("wrote {path}\n");
    }
    Ok(said)
}
