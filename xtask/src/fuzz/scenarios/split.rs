//! Splits a program into a library and a client, and builds one after the other.

use anyhow::Result;
use fastrand::Rng;

use super::java::{self, Classes, IMPORTS};
use super::program::{Program, Trace};
use crate::fuzz::verdicts::{Prover, Source, Verdict};

pub struct Halves {
    number: u64,
    pub library: String,
    pub client: String,
}

impl Halves {
    /// `Main` is in the client. Each other class goes to the library by chance, and takes along what it needs.
    pub fn of(program: &Program, trace: &Trace) -> Halves {
        let mut random = Rng::with_seed(program.number);
        let Program { catalog, number, .. } = program;
        let Classes { main, owner, heir } = java::classes(program, trace);
        let all = catalog.needed_by(&format!("{main}{owner}{heir}"));
        let (mut library, mut client) = match random.u8(..100) {
            0..30 if !all.is_empty() => (String::new(), main + &owner + &heir),
            0..80 => (owner, main + &heir),
            _ => (owner + &heir, main),
        };
        let is_drawn = |index: &usize| library.is_empty() || Rng::with_seed(number ^ ((*index as u64) << 32)).bool();
        let drawn: Vec<_> = all.iter().copied().filter(is_drawn).map(|it| catalog.declarations[it].name).collect();
        let shared = catalog.needed_by(&format!("{library} {}", drawn.join(" ")));
        for index in &all {
            *(if shared.contains(index) { &mut library } else { &mut client }) += &catalog.declarations[*index].text;
        }
        Halves { number: *number, library: format!("{IMPORTS}{library}"), client: format!("{IMPORTS}{client}") }
    }

    fn library(&self) -> Source<'_> {
        Source { number: self.number, text: &self.library }
    }
}

/// The verdict of each program's client, or `None` if its library is rejected.
pub fn verdicts(prover: &Prover, programs: &[Halves]) -> Result<Vec<Option<Verdict>>> {
    let libraries = |open: &[usize]| Vec::from_iter(open.iter().map(|at| programs[*at].library()));
    let mut open = Vec::from_iter(0..programs.len());
    // `check` starts no JVM, so it sorts out the libraries that would fail the build of all.
    let mut verdicts = prover.check(&libraries(&open))?;
    loop {
        open.retain(|at| verdicts[*at] == Verdict::Accepted);
        let built = if open.is_empty() { Vec::new() } else { prover.build_libraries(&libraries(&open))? };
        if built.iter().all(|it| *it == Verdict::Accepted) {
            break;
        }
        open.iter().zip(built).for_each(|(at, verdict)| verdicts[*at] = verdict);
    }
    let clients = open.iter().map(|at| Source { number: programs[*at].number, text: &programs[*at].client });
    let mut clients = prover.check_clients(&clients.collect::<Vec<_>>())?.into_iter();
    let of_client = |library| match library {
        Verdict::Accepted => clients.next(),
        Verdict::Rejected(_) => None,
        failed => Some(failed),
    };
    Ok(verdicts.into_iter().map(of_client).collect())
}
