//! Failures that a project tolerates for now, matched by their content and not by their lines.

use std::collections::BTreeMap;

use camino::Utf8Path;
use jvouch_diagnostics::{Diagnostic, Severity};
use serde::{Deserialize, Serialize};

use crate::{Error, Result, files};

const VERSION: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Baseline(BTreeMap<Failure, usize>);

/// The message is no part of it, since a counterexample or the solver's giving up may change while the fault stays.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Failure {
    subject: String,
    code: String,
    at: String,
    clause: String,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    failures: Vec<Counted>,
}

#[derive(Serialize, Deserialize)]
struct Counted {
    #[serde(flatten)]
    failure: Failure,
    count: usize,
}

impl Failure {
    /// Only a failed proof can be tolerated: faults of Java and of the specs themselves cannot.
    fn of(diagnostic: &Diagnostic) -> Option<Failure> {
        let tight = |text: String| text.replace(' ', "");
        Some(Failure {
            code: diagnostic.code.filter(|&code| diagnostic.is_error() && code != "spec")?.to_owned(),
            subject: without_positions(diagnostic.subject.as_deref()?),
            at: tight(diagnostic.location.as_ref()?.excerpt()),
            clause: diagnostic.labels.first().map(|(clause, _)| tight(clause.excerpt())).unwrap_or_default(),
        })
    }
}

/// A class inside code is named by its place among the members, and perhaps by a hash, which other edits change.
fn without_positions(subject: &str) -> String {
    const LOCAL: &str = "<local>";
    let mut parts = Vec::new();
    for part in subject.split('.') {
        let is_number = part.starts_with(|letter: char| letter.is_ascii_digit());
        let is_hash = part.len() > 4 && u32::from_str_radix(part.trim_end_matches('_'), 16).is_ok();
        match parts.last() {
            Some(&LOCAL) if is_number || is_hash => {}
            _ => parts.push(if is_number { LOCAL } else { part }),
        }
    }
    parts.join(".")
}

impl Baseline {
    pub fn of(diagnostics: &[Diagnostic]) -> Baseline {
        let mut counts = BTreeMap::new();
        for failure in diagnostics.iter().filter_map(Failure::of) {
            *counts.entry(failure).or_default() += 1;
        }
        Baseline(counts)
    }

    pub fn read(file: &Utf8Path) -> Result<Baseline> {
        let text = std::fs::read_to_string(file).map_err(|error| error.to_string());
        text.and_then(|text| Baseline::parse(&text))
            .map_err(|reason| Error::usage(format!("cannot read the baseline {file}: {reason}")))
    }

    fn parse(text: &str) -> Result<Baseline, String> {
        let stored: Stored = crate::versioned::parse(text.trim_start_matches('\u{feff}').as_bytes(), VERSION)?;
        let mut counts = BTreeMap::new();
        for Counted { failure, count } in stored.failures {
            let total = counts.entry(Failure { subject: without_positions(&failure.subject), ..failure }).or_default();
            *total = count.saturating_add(*total);
        }
        Ok(Baseline(counts))
    }

    pub fn write(&self, file: &Utf8Path) -> Result<()> {
        let failures = self.0.iter().map(|(failure, &count)| Counted { failure: failure.clone(), count }).collect();
        let text = serde_json::to_string_pretty(&Stored { version: VERSION, failures });
        files::write_whole(file, (text.map_err(Error::cannot("write", file))? + "\n").as_bytes())
    }

    /// Turns each recorded failure, as often as it was recorded, into a note that it is trusted. Returns those.
    pub fn tolerate(&self, diagnostics: &mut [Diagnostic]) -> Baseline {
        let mut used = BTreeMap::new();
        for diagnostic in diagnostics {
            let Some(failure) = Failure::of(diagnostic) else { continue };
            if used.get(&failure) >= self.0.get(&failure).filter(|&&count| count > 0) {
                continue;
            }
            *used.entry(failure).or_default() += 1;
            diagnostic.severity = Severity::Note;
            diagnostic.code = Some("assumption");
            diagnostic.message = format!("the baseline tolerates this: {}", diagnostic.message);
        }
        Baseline(used)
    }
}

#[cfg(test)]
mod tests {
    use jvouch_diagnostics::Source;

    use super::*;

    const VERSION_1: &str = r#"{"version": 1, "failures": [
        {"subject": "p.A.f(int)", "code": "division", "at": "1/n", "clause": "", "count": 1}
    ]}"#;

    fn failure(text: &str) -> Diagnostic {
        let location = Source::new("A.java", text).locate(text.find('1').unwrap()..text.len());
        Diagnostic {
            subject: Some("p.A.f(int)".into()),
            ..Diagnostic::error("zero").with_code("division").at(location)
        }
    }

    #[test]
    fn recorded_positions_of_local_classes_do_not_count() {
        let inside = |class: &str| Baseline::parse(&VERSION_1.replace("p.A", class)).unwrap();
        assert_eq!(inside("p.A.3.1"), inside("p.A.7.2.c0ffee12"));
        assert_eq!(inside("p.A.3.1"), inside("p.A.<local>"));
        assert_ne!(inside("p.A.3.1"), inside("p.A"));
    }

    #[test]
    fn tolerates_by_content_as_often_as_recorded() {
        let baseline = Baseline::parse(VERSION_1).unwrap();
        assert_eq!(baseline, Baseline::of(&[failure("1 / n")]));
        let mut found = [failure("1 / m"), failure("\n\n1\n/n"), failure("1 / n")];
        baseline.tolerate(&mut found);
        assert_eq!(found.map(|diagnostic| diagnostic.is_error()), [true, false, true]);
    }
}
