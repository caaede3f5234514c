//! Which methods and classes get a proposal, and the clauses that they have before any proof.

use jvouch_contracts::{clauses, code_of, contract, descendants, has_spec_statements, trust};
use jvouch_runtime::recording::Site;
use jvouch_semantics::model::{Class, Flags, Method, MethodId};
use jvouch_semantics::tree::{Expr, Owner};
use jvouch_semantics::{Db, class, implementation, method_declarations, named_classes_in, overridden_methods};

use super::Scope;
use crate::candidates::{Wording, class_invariants};
use crate::code::{loops, reachable};
use crate::declined::declined_at;
use crate::proposal::{Clause, Proposal, Role};
use crate::runs::{Evidence, Facts};
use crate::spec::{as_set, entails};
use crate::text::Place;

pub(super) fn from_runs(wording: &Wording, role: Role, (forms, count): (Vec<Expr>, u64)) -> Clause {
    let rank = usize::from(as_set(&forms[0]).is_none());
    Clause { rank, observations: Some(count), stems_from_runs: true, ..wording.plain(role, &forms) }
}

pub(super) fn proposals(db: &dyn Db, scope: &Scope) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    let wanted = scope.methods.clone().map(|methods| reachable(db, methods));
    let classes = scope.files.iter().flat_map(|file| named_classes_in(db, *file)).filter_map(|id| class(db, *id));
    for declared in classes {
        let facts = Facts::of(db, &scope.runs, declared, scope.proposes_all);
        if wanted.is_none() && clauses(db, declared.id).is_empty() && trust(db, declared.id, None).is_none() {
            proposals.extend(proposal(db, declared, None, invariants(db, declared, &facts, scope)));
        }
        let is_wanted = |it: &&Method| wanted.as_ref().is_none_or(|wanted| wanted.contains(&it.id));
        for method in declared.methods.iter().filter(is_wanted).filter(|it| is_open(db, it)) {
            let observed = facts.preconditions(method.id).into_iter();
            let wording = std::cell::LazyCell::new(|| Wording::of_method(db, method.id, scope.proposes_all));
            // A private method is checked in the state of each call, which says more than a precondition.
            let is_private = method.flags.contains(Flags::PRIVATE);
            let observed = observed.filter(|_| scope.proposes_all || !is_private);
            let found = proposal(
                db,
                declared,
                Some(method),
                observed.map(|it| from_runs(&wording, Role::Requires, it)).collect(),
            );
            proposals.extend(found.map(|it| Proposal { is_probed: is_private && scope.proposes_all, ..it }));
        }
    }
    proposals
}

fn proposal(db: &dyn Db, owner: &Class, method: Option<&Method>, clauses: Vec<Clause>) -> Option<Proposal> {
    let (id, anchor) = (method.map(|it| it.id), method.and_then(|it| it.anchor));
    let mut proposal = Proposal {
        file: owner.anchor?.file(),
        class: owner.id,
        method: id,
        place: Place::of(db, owner.id, anchor, &id.map(|id| loops(db, id)).unwrap_or_default())?,
        clauses: Vec::new(),
        declined: declined_at(db, anchor.or(owner.anchor)?),
        // An overrider cannot require more than the method that it overrides.
        may_require: id.is_some_and(|id| overridden_methods(db, id).is_empty()),
        is_withheld: false,
        is_probed: false,
    };
    clauses.into_iter().for_each(|it| _ = proposal.add(it));
    Some(proposal)
}

fn invariants(db: &dyn Db, declared: &Class, facts: &Facts, scope: &Scope) -> Vec<Clause> {
    let wording = Wording::of_class(db, declared.id, scope.proposes_all);
    let mut found: Vec<_> =
        facts.invariants().into_iter().map(|it| from_runs(&wording, Role::ClassInvariant, it)).collect();
    for mut forms in class_invariants(db, declared) {
        forms.retain(|it| scope.runs.evidence(db, Site::Object(declared.id), it) != Evidence::Failed);
        let is_observed = |guess: &Expr| found.iter().filter_map(Clause::condition).any(|it| entails(it, guess));
        if !forms.iter().any(is_observed) {
            let rank = usize::from(forms.first().and_then(as_set).is_none());
            found.push(Clause { rank, ..wording.plain(Role::ClassInvariant, &forms) });
        }
    }
    found
}

/// Whether nobody has specified the method, and a contract for it would bind no other code.
fn is_open(db: &dyn Db, declared: &Method) -> bool {
    let id: MethodId = declared.id;
    let is_written = declared.anchor.is_some() && !declared.flags.contains(Flags::IMPLICIT);
    let Some(code) = code_of(db, Owner::Method(id)).filter(|_| is_written) else { return false };
    let can_be_overridden = !declared.is_constructor() && !declared.flags.intersects(Flags::STATIC | Flags::PRIVATE);
    let is_overridden = || descendants(db, id.class).iter().any(|it| implementation(db, *it, id) != Some(id));
    let is_specified =
        contract(db, id).by_user || has_spec_statements(&code.block) || method_declarations(db, id).len() > 1;
    !(is_specified || trust(db, id.class, Some(id)).is_some() || can_be_overridden && is_overridden())
}
