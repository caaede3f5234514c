//! Which diagnostics count, by the baseline and javac's flags for warnings.

use jvouch_diagnostics::{Diagnostic, Severity};

use super::check::Check;
use crate::baseline::Baseline;

impl Check<'_> {
    pub(super) fn apply_policy(&mut self) {
        let options = self.snapshot.options();
        let diagnostics = &mut self.report.diagnostics;
        let place = |found: &Diagnostic| found.location.as_ref().map(|at| (at.source.path.clone(), at.range.start));
        diagnostics.sort_by_cached_key(|found| (place(found), found.code, found.message.clone()));
        diagnostics.dedup_by(|next, kept| {
            (&next.location, &next.message, &next.labels) == (&kept.location, &kept.message, &kept.labels)
        });
        if diagnostics.iter().any(|found| found.is_error() && found.code.is_none() && found.subject.is_none()) {
            drop_consequences(diagnostics);
        }
        let baseline = match (&options.run.write_baseline, &options.project.baseline) {
            (Some(_), _) => Ok(Baseline::of(diagnostics)),
            (None, Some(file)) => Baseline::read(file),
            (None, None) => Ok(Baseline::default()),
        };
        match baseline {
            Ok(baseline) => self.report.tolerated = baseline.tolerate(diagnostics),
            Err(error) => self.report.append(error.into()),
        }
        let diagnostics = &mut self.report.diagnostics;
        if options.javac.has_flag("-nowarn") {
            diagnostics.retain(|found| found.severity != Severity::Warning);
        }
        if options.javac.has_flag("-Werror") && diagnostics.iter().any(|found| found.severity == Severity::Warning) {
            diagnostics.push(Diagnostic::error("warnings found and -Werror specified"));
        }
    }
}

/// Code with a Java error cannot be modelled, which is no news beside that error.
pub(crate) fn drop_consequences(diagnostics: &mut Vec<Diagnostic>) {
    diagnostics.retain(|found| found.code != Some("unsupported"));
}
