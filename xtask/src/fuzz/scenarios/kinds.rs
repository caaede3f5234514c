//! Names a finding by the features that shrinking leaves.

use std::collections::BTreeSet;

use super::program::{Claim, End, Place, Program, Trace};

/// What a program is made of.
#[derive(Clone, Debug)]
pub struct Traits {
    symptom: &'static str,
    /// The features of its operations and of its layout, but for the plain ones.
    special: BTreeSet<&'static str>,
    plain: BTreeSet<&'static str>,
}

impl Traits {
    pub fn of(program: &Program, trace: &Trace) -> Traits {
        let Program { owner, claim, steps, .. } = program;
        let symptom = match (claim, &trace.end) {
            (Claim::Invariant, _) => "invariant",
            (Claim::Constraint, _) => "constraint",
            (_, End::Threw { .. }) => "throw",
            (_, End::Broke) => "contract",
            _ => "result",
        };
        let layout = [
            (owner.is_static, "static field"),
            (owner.is_extended, "subclass"),
            (owner.has_query, "query"),
            (owner.is_cloned, "clone"),
            (*claim == Claim::Precondition, "unspecified code"),
            (!claim.is_class_clause() && steps.iter().any(|it| it.is_helper), "helper"),
            (!claim.is_class_clause() && steps.iter().any(|it| it.place != Place::Claim), "made elsewhere"),
        ];
        let features = |is_plain| program.operations().map(|it| it.feature).filter(move |it| it.is_plain == is_plain);
        let layout = layout.into_iter().filter_map(|(is_used, name)| is_used.then_some(name));
        let special = features(false).map(|it| it.name).chain(layout).collect();
        Traits { symptom, special, plain: features(true).map(|it| it.name).collect() }
    }

    /// Plain features name a kind only if no other is left, and never that of an invariant.
    fn names(&self) -> &BTreeSet<&'static str> {
        if self.special.is_empty() && matches!(self.symptom, "result" | "throw") { &self.plain } else { &self.special }
    }

    /// The kind of a shrunk program, such as `result: made elsewhere + views`.
    pub fn kind(&self) -> String {
        let names = Vec::from_iter(self.names().iter().copied());
        if names.is_empty() { self.symptom.to_owned() } else { format!("{}: {}", self.symptom, names.join(" + ")) }
    }

    /// Whether another program has all that this shrunk one needs.
    pub fn may_explain(&self, other: &Traits) -> bool {
        let has_symptom = self.symptom == other.symptom || (self.symptom, other.symptom) == ("invariant", "constraint");
        has_symptom && self.names().iter().all(|name| other.special.contains(name) || other.plain.contains(name))
    }
}

/// The kinds of these shrunk programs, but for those that only add features to another.
pub fn minimal_kinds(all: &[Traits]) -> BTreeSet<String> {
    let is_minimal = |it: &&Traits| !all.iter().any(|other| other.may_explain(it) && other.kind() != it.kind());
    all.iter().filter(is_minimal).map(Traits::kind).collect()
}
