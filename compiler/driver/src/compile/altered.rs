//! The classes that an annotation processor has changed in a way that jvouch does not know.

use camino::Utf8PathBuf;
use jvouch_classfile::ClassFile;
use jvouch_semantics as semantics;
use jvouch_semantics::model::ClassId;

use crate::processors::Altered;
use crate::{Result, Session};

pub(super) fn altered_classes(session: &Session, class_files: &[Utf8PathBuf]) -> Result<Altered> {
    let has_checks = session.options().project.runtime_checks;
    let altered = session.snapshot().try_map(class_files, |db, path| {
        let compiled = ClassFile::parse(&std::fs::read(path).ok()?).ok()?;
        // Run-time checks add members with such names.
        let is_ours = |member: &String| has_checks && member.contains('$');
        let member = semantics::differences(db, &compiled).into_iter().find(|it| !is_ours(it))?;
        Some((ClassId::named(&compiled.name), member))
    })?;
    Ok(altered.into_iter().flatten().collect())
}
