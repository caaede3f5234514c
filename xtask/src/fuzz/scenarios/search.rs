//! Puts programs to jvouch, and confirms, shrinks and names what it gets wrong.

use std::ops::Range;

use anyhow::Result;
use camino::Utf8Path;

use super::corpus::{Case, Corpus, THEME};
use super::jvm::Jvm;
use super::kinds::Traits;
use super::program::Program;
use super::report::{Finding, Report};
use super::shrink::shrink;
use super::split::{self, Halves};
use crate::fuzz::verdicts::{Prover, Source, Verdict};
use crate::jdk::Jdk;

pub struct Search<'a> {
    pub jvouch: &'a Utf8Path,
    pub numbers: Range<u64>,
    /// How many programs share a build, at most.
    pub batch: usize,
    /// The features to draw from, or none for all.
    pub only: &'a [String],
    /// Compare two builds with one, and not one with the JVM.
    pub splits: bool,
    /// Without this, wrong proofs are only counted.
    pub shrinks: bool,
    /// One program in this many is compiled and run, to test the interpreter.
    pub audit: u64,
}

struct Searcher<'a> {
    search: &'a Search<'a>,
    jvm: Jvm,
    prover: Prover<'a>,
    report: Report,
}

impl Search<'_> {
    /// `proceed` sees the report after each theme, and says whether to go on.
    pub fn run(&self, mut proceed: impl FnMut(&Report) -> Result<bool>) -> Result<Report> {
        let jdk = Jdk::discover()?;
        let corpus = Corpus::new(jdk.feature, self.only, self.splits)?;
        let (jvm, prover) = (Jvm::start(&jdk)?, Prover::new(self.jvouch)?);
        let mut searcher = Searcher { search: self, jvm, prover, report: Report::default() };
        let mut first = self.numbers.start;
        while first < self.numbers.end {
            let end = self.numbers.end.min((first / THEME + 1) * THEME);
            let cases = corpus.cases(first..end, &mut searcher.jvm)?;
            cases.iter().filter(|it| it.program.number % self.audit == 0).for_each(|it| _ = searcher.audit(it));
            for batch in cases.chunks(self.batch) {
                if self.splits { searcher.compare_splits(batch)? } else { searcher.compare_runs(batch)? }
            }
            if !proceed(&searcher.report)? {
                break;
            }
            first = end;
        }
        Ok(searcher.report)
    }
}

fn source<'a>(case: &'a Case) -> Source<'a> {
    Source { number: case.program.number, text: &case.source }
}

impl Searcher<'_> {
    /// Whether the program's own text does what the interpreter said. It is a finding if not.
    fn audit(&mut self, case: &Case) -> bool {
        self.report.audited += 1;
        let complaint = match self.jvm.breaks_a_spec(&case.source) {
            Ok(is_wrong) if is_wrong == case.is_wrong => return true,
            Ok(is_wrong) => format!("the run {} its specs", if is_wrong { "breaks" } else { "keeps" }),
            Err(error) => error.to_string(),
        };
        self.complain(format!("fuzzer's fault {}", case.program.number), &complaint, case);
        false
    }

    fn complain(&mut self, kind: String, complaint: &str, case: &Case) {
        let text = format!("// {}\n{}", complaint.replace('\n', " "), case.source);
        self.report.add(Finding { kind, number: case.program.number, files: vec![("Main.java", text)] });
    }

    fn count(&mut self, case: &Case, verdict: &Verdict) {
        self.report.count(case, verdict);
        if let Verdict::Failed(failure) = verdict
            && self.audit(case)
        {
            self.complain(format!("failure {}", case.program.number), failure, case);
        }
    }

    fn is_explained(&self, case: &Case) -> bool {
        let traits = Traits::of(&case.program, &case.trace);
        self.report.explanations.iter().any(|known| known.may_explain(&traits))
    }

    fn alone(&self, case: &Case) -> Result<Verdict> {
        Ok(self.prover.check(&[source(case)])?.remove(0))
    }

    fn compare_runs(&mut self, cases: &[Case]) -> Result<()> {
        for (case, verdict) in cases.iter().zip(self.prover.check(&Vec::from_iter(cases.iter().map(source)))?) {
            self.judge(case, &verdict)?;
        }
        Ok(())
    }

    fn judge(&mut self, case: &Case, verdict: &Verdict) -> Result<()> {
        self.count(case, verdict);
        let is_wrong_proof = case.is_wrong && *verdict == Verdict::Accepted;
        if is_wrong_proof && self.search.shrinks && !self.is_explained(case) {
            self.explain_wrong_proof(case)
        } else {
            Ok(())
        }
    }

    fn explain_wrong_proof(&mut self, case: &Case) -> Result<()> {
        if self.alone(case)? != Verdict::Accepted {
            let kind = "accepted only beside other programs".to_owned();
            self.complain(kind, "The run breaks a spec. jvouch rejects this alone, and accepts it in its batch.", case);
            return Ok(());
        }
        let smallest = shrink(case.program.clone(), |program| match self.case(program)? {
            Some(case) if case.is_wrong => Ok(self.alone(&case)? == Verdict::Accepted),
            _ => Ok(false),
        })?;
        let smallest = self.case(&smallest)?;
        let smallest = smallest.as_ref().unwrap_or(case);
        if self.audit(smallest) {
            let traits = Traits::of(&smallest.program, &smallest.trace);
            self.complain(traits.kind(), "jvouch accepts this program, and its run breaks a spec.", smallest);
            self.report.explanations.push(traits);
        }
        Ok(())
    }

    fn case<'a>(&mut self, program: &Program<'a>) -> Result<Option<Case<'a>>> {
        let trace = self.jvm.trace(std::slice::from_ref(program))?.remove(0);
        Ok(Case::new(program.clone(), trace))
    }

    fn compare_splits(&mut self, cases: &[Case]) -> Result<()> {
        let whole = self.prover.check(&Vec::from_iter(cases.iter().map(source)))?;
        cases.iter().zip(&whole).try_for_each(|(case, verdict)| self.judge(case, verdict))?;
        let rejected: Vec<_> = cases.iter().zip(whole).filter(|(_, it)| matches!(it, Verdict::Rejected(_))).collect();
        let halves: Vec<_> = rejected.iter().map(|(case, _)| Halves::of(&case.program, &case.trace)).collect();
        let verdicts = split::verdicts(&self.prover, &halves)?;
        for (((case, _), halves), verdict) in rejected.into_iter().zip(halves).zip(verdicts) {
            let Some(verdict) = verdict else { continue };
            self.report.clients += 1;
            match verdict {
                Verdict::Failed(failure) => self.complain("failure when split".to_owned(), &failure, case),
                // Another program in the batch may have been why either verdict came out as it did.
                Verdict::Accepted if self.alone(case)? != Verdict::Accepted && self.is_accepted_alone(&halves)? => {
                    self.explain_split(case, halves)?
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn is_accepted_alone(&self, halves: &Halves) -> Result<bool> {
        Ok(split::verdicts(&self.prover, std::slice::from_ref(halves))? == [Some(Verdict::Accepted)])
    }

    /// A build of a library starts a JVM, so shrinking only checks the library. The result is then built in earnest.
    fn explain_split(&mut self, case: &Case, halves: Halves) -> Result<()> {
        self.report.unsound_splits += 1;
        if !self.search.shrinks || self.is_explained(case) {
            return Ok(());
        }
        let smallest = shrink(case.program.clone(), |program| {
            let Some(smaller) = self.case(program)? else { return Ok(false) };
            let library = Halves::of(program, &smaller.trace).library;
            let is_library_accepted =
                self.prover.check(&[Source { number: 0, text: &library }])? == [Verdict::Accepted];
            Ok(is_library_accepted && matches!(self.alone(&smaller)?, Verdict::Rejected(_)))
        })?;
        let (mut traits, mut halves) = (Traits::of(&case.program, &case.trace), halves);
        if let Some(smallest) = self.case(&smallest)? {
            let smaller = [Halves::of(&smallest.program, &smallest.trace)];
            if split::verdicts(&self.prover, &smaller)? == [Some(Verdict::Accepted)] {
                (traits, [halves]) = (Traits::of(&smallest.program, &smallest.trace), smaller);
            }
        }
        let files = vec![("Library.java", halves.library), ("Main.java", halves.client)];
        self.report.add(Finding { kind: format!("split {}", traits.kind()), number: case.program.number, files });
        self.report.explanations.push(traits);
        Ok(())
    }
}
