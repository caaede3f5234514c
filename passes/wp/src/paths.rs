//! Path conditions, as a tree of facts. The tree forks only on a condition and its negation, so paths that are not
//! prefixes of each other exclude each other.

use crate::{Id, Original, Terms};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Path(u32);

impl Path {
    pub const ROOT: Path = Path(0);
}

#[derive(Clone, Copy)]
struct Step {
    parent: Path,
    depth: usize,
    fact: Id,
    /// The conjunction of all facts up to here.
    condition: Id,
}

pub(crate) struct Paths {
    steps: Vec<Step>,
    /// The current path from the root, each step with the mark that undoes the facts learned from it.
    current: Vec<(Path, usize)>,
}

impl Default for Paths {
    fn default() -> Paths {
        let root = Step { parent: Path::ROOT, depth: 0, fact: Id::TRUE, condition: Id::TRUE };
        Paths { steps: vec![root], current: vec![(Path::ROOT, 0)] }
    }
}

impl Terms {
    fn step(&self, path: Path) -> Step {
        self.paths.steps[path.0 as usize]
    }

    pub fn path(&self) -> Path {
        self.paths.current.last().map_or(Path::ROOT, |it| it.0)
    }

    /// Whether the current path starts with this one.
    pub(crate) fn is_on(&self, path: Path) -> bool {
        self.paths.current.get(self.step(path).depth).is_some_and(|it| it.0 == path)
    }

    pub fn starts_with(&self, mut path: Path, prefix: Path) -> bool {
        while self.step(path).depth > self.step(prefix).depth {
            path = self.step(path).parent;
        }
        path == prefix
    }

    pub fn condition(&self, path: Path) -> Id {
        self.step(path).condition
    }

    /// Makes a path the current one.
    pub fn enter(&mut self, path: Path) {
        let (mut shared, mut missing) = (path, Vec::new());
        while !self.is_on(shared) {
            missing.push(shared);
            shared = self.step(shared).parent;
        }
        let kept = self.step(shared).depth + 1;
        if let Some(&(_, mark)) = self.paths.current.get(kept) {
            self.undo_to(mark);
            self.paths.current.truncate(kept);
        }
        for step in missing.into_iter().rev() {
            self.paths.current.push((step, self.mark()));
            // A contradiction can be ignored here: no run takes such a path, so whatever was learned holds vacuously.
            self.learn(self.step(step).fact, true);
        }
    }

    fn extended(&mut self, parent: Path, fact: Id) -> Path {
        if fact == Id::TRUE {
            return parent;
        }
        let Step { depth, condition, .. } = self.step(parent);
        let condition = self.link(condition, fact);
        self.paths.steps.push(Step { parent, depth: depth + 1, fact, condition });
        Path(self.paths.steps.len() as u32 - 1)
    }

    /// Extends the current path. If that is a contradiction, returns false and changes nothing.
    pub fn assume(&mut self, fact: Id) -> bool {
        if fact == Id::TRUE {
            return true;
        }
        let mark = self.mark();
        if !self.learn(fact, true) {
            self.undo_to(mark);
            self.record(|| Original::Term(fact), Id::FALSE);
            return false;
        }
        let path = self.extended(self.path(), fact);
        self.paths.current.push((path, mark));
        true
    }

    /// The facts that a path adds to one of its prefixes, in order.
    pub fn facts_since(&self, prefix: Path, mut path: Path) -> Vec<Id> {
        let mut facts = Vec::new();
        while self.step(path).depth > self.step(prefix).depth {
            facts.push(self.step(path).fact);
            path = self.step(path).parent;
        }
        facts.reverse();
        facts
    }

    /// Joins two mutually exclusive paths. Returns the joined path, and a formula that on it is true exactly for the
    /// runs of the first.
    pub(crate) fn join(&mut self, one: Path, other: Path) -> (Path, Id) {
        let (mut fork, mut right) = (one, other);
        while fork != right {
            let deeper = if self.step(fork).depth > self.step(right).depth { &mut fork } else { &mut right };
            *deeper = self.step(*deeper).parent;
        }
        let (left, right) = (self.facts_since(fork, one), self.facts_since(fork, other));
        let (fact, selector) = match (left.split_first(), right.split_first()) {
            (Some((&condition, then)), Some((&negation, otherwise))) if self.not(condition) == negation => {
                let (then, otherwise) = (self.and(then), self.and(otherwise));
                (self.choose(condition, then, otherwise), condition)
            }
            _ => {
                let (left, right) = (self.and(&left), self.and(&right));
                (self.or(&[left, right]), left)
            }
        };
        (self.extended(fork, fact), selector)
    }
}
