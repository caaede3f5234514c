//! What a search has seen.

use std::collections::BTreeMap;
use std::fmt;

use super::corpus::Case;
use super::kinds::{Traits, minimal_kinds};
use crate::fuzz::verdicts::Verdict;

/// The smallest program that was found of a kind.
#[derive(Debug)]
pub struct Finding {
    pub kind: String,
    /// The program that it was shrunk from.
    pub number: u64,
    /// Each file's name and text.
    pub files: Vec<(&'static str, String)>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Share {
    pub all: usize,
    pub accepted: usize,
}

#[derive(Debug, Default)]
pub struct Report {
    /// Programs whose run breaks a spec.
    pub wrong: Share,
    /// Programs whose run keeps the claim.
    pub right: Share,
    right_by_feature: BTreeMap<&'static str, Share>,
    rejections: BTreeMap<String, usize>,
    /// Programs that are rejected whole, and whose library is accepted, so that the client's build has to reject them.
    pub clients: usize,
    /// Programs that are rejected whole and accepted in two builds.
    pub unsound_splits: usize,
    /// Programs that were compiled and run, to test the interpreter.
    pub audited: usize,
    pub findings: Vec<Finding>,
    /// The traits of each program that was shrunk.
    pub(super) explanations: Vec<Traits>,
}

impl Share {
    fn count(&mut self, verdict: &Verdict) {
        self.all += 1;
        self.accepted += usize::from(*verdict == Verdict::Accepted);
    }

    fn percent(self) -> usize {
        100 * self.accepted / self.all.max(1)
    }
}

impl Report {
    pub fn programs(&self) -> usize {
        self.wrong.all + self.right.all
    }

    pub(super) fn count(&mut self, case: &Case, verdict: &Verdict) {
        if let Verdict::Rejected(code) = verdict {
            *self.rejections.entry(code.clone()).or_default() += 1;
        }
        if case.is_wrong {
            return self.wrong.count(verdict);
        }
        self.right.count(verdict);
        let mut features: Vec<_> = case.program.operations().map(|it| it.feature.name).collect();
        features.sort_unstable();
        features.dedup();
        features.into_iter().for_each(|name| self.right_by_feature.entry(name).or_default().count(verdict));
    }

    /// Keeps the first finding of each kind.
    pub(super) fn add(&mut self, finding: Finding) {
        if self.findings.iter().all(|it| it.kind != finding.kind) {
            self.findings.push(finding);
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Report { wrong, right, audited, clients, unsound_splits, .. } = self;
        let shares = self.right_by_feature.iter().map(|(name, it)| format!("{name} {}/{}", it.accepted, it.all));
        writeln!(out, "True claims proved, by feature: {}", shares.collect::<Vec<_>>().join(", "))?;
        let rejections = self.rejections.iter().map(|(code, count)| format!("{code} {count}"));
        writeln!(out, "Rejections, by first error: {}", rejections.collect::<Vec<_>>().join(", "))?;
        writeln!(out, "{} programs, of which {audited} were also compiled and run", self.programs())?;
        writeln!(out, "{} true claims, {} proved ({}%)", right.all, right.accepted, right.percent())?;
        writeln!(out, "{} false claims, {} proved", wrong.all, wrong.accepted)?;
        if *clients > 0 {
            writeln!(out, "{clients} are rejected whole and have a library that is accepted")?;
            writeln!(out, "{unsound_splits} are rejected whole and accepted when split")?;
        }
        let kinds = minimal_kinds(&self.explanations);
        kinds.iter().try_for_each(|kind| writeln!(out, "  {kind}"))?;
        write!(out, "{} findings, of {} kinds that no other explains", self.findings.len(), kinds.len())
    }
}
