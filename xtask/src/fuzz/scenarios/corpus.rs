//! The programs, by number. A number always gives the same program on the same JDK.

use std::ops::Range;

use anyhow::Result;
use fastrand::Rng;

use super::catalog::Catalog;
use super::generate::Theme;
use super::jvm::Jvm;
use super::program::{Claim, Owner, Program, Trace};
use super::{claims, java};

/// How many consecutive programs share a theme.
pub const THEME: u64 = 100;
/// A program is the most interesting of at most this many scenarios.
const MOST_CANDIDATES: usize = 4;
/// What `E` stands for, and how often.
const ELEMENTS: [(&str, usize); 5] = [("String", 8), ("Integer", 4), ("Object", 4), ("Point", 2), ("BigDecimal", 1)];

pub struct Corpus {
    catalogs: Vec<Catalog>,
    /// The features to draw from, or none for all.
    only: Vec<String>,
    is_for_split: bool,
}

/// A program and its run.
pub struct Case<'a> {
    pub program: Program<'a>,
    pub trace: Trace,
    pub source: String,
    /// The run breaks a spec, so jvouch must reject the program.
    pub is_wrong: bool,
}

impl<'a> Case<'a> {
    pub fn new(program: Program<'a>, trace: Trace) -> Option<Case<'a>> {
        let is_wrong = program.is_broken_by(&trace)?;
        Some(Case { source: java::source(&program, &trace), program, trace, is_wrong })
    }
}

impl Corpus {
    pub fn new(release: u32, only: &[String], is_for_split: bool) -> Result<Corpus> {
        let catalogs = Vec::from(ELEMENTS.map(|(element, _)| Catalog::new(element, release)));
        for name in only {
            let is_known = catalogs[0].operations.iter().any(|it| it.feature.name == name && !it.feature.is_plain);
            anyhow::ensure!(is_known, "the catalog has no feature `{name}`");
        }
        Ok(Corpus { catalogs, only: only.to_vec(), is_for_split })
    }

    /// The numbers must lie within one theme.
    pub fn cases(&self, numbers: Range<u64>, jvm: &mut Jvm) -> Result<Vec<Case<'_>>> {
        let mut random = seeded(!(numbers.start / THEME));
        let weighted: Vec<_> =
            self.catalogs.iter().zip(ELEMENTS).flat_map(|(it, (_, weight))| vec![it; weight]).collect();
        let theme = Theme::new(weighted[random.usize(..weighted.len())], &self.only, &mut random);
        let mut open: Vec<_> = numbers.map(|number| (number, seeded(number))).collect();
        let mut cases = Vec::new();
        // Few draws give no program, so a theme that keeps failing has features that its element type cannot use.
        for _ in 0..20 {
            if !open.is_empty() {
                cases.extend(self.draw(&theme, &mut open, jvm)?);
                open.retain(|(number, _)| !cases.iter().any(|it: &Case| it.program.number == *number));
            }
        }
        cases.sort_by_key(|it| it.program.number);
        Ok(cases)
    }

    fn draw<'a>(&self, theme: &Theme<'a>, open: &mut [(u64, Rng)], jvm: &mut Jvm) -> Result<Vec<Case<'a>>> {
        let mut candidates = Vec::new();
        for (number, random) in open.iter_mut() {
            let scenarios = (0..random.usize(1..=MOST_CANDIDATES)).filter_map(|_| theme.scenario(random));
            candidates.extend(scenarios.map(|steps| Program {
                number: *number,
                catalog: theme.catalog,
                steps,
                claim: Claim::Assertion,
                denies: true,
                owner: Owner::default(),
            }));
        }
        let traces = jvm.trace(&candidates)?;
        let mut runs = candidates.into_iter().zip(traces).peekable();
        let mut programs = Vec::new();
        for (number, random) in open {
            let own = std::iter::from_fn(|| runs.next_if(|(program, _)| program.number == *number));
            if let Some((mut program, trace)) = own.max_by_key(|(program, trace)| claims::interest(program, trace)) {
                claims::choose(&mut program, &trace, self.is_for_split, random);
                programs.push(program);
            }
        }
        // A probe may have an effect, so the steps that are left run again.
        let traces = jvm.trace(&programs)?;
        Ok(programs.into_iter().zip(traces).filter_map(|(program, trace)| Case::new(program, trace)).collect())
    }
}

fn seeded(number: u64) -> Rng {
    Rng::with_seed(number.wrapping_mul(0x9e37_79b9_7f4a_7c15)).fork()
}
