//! The preconditions that an overrider adds, which bind the calls in compiled code too.

use itertools::Itertools;
use jvouch_semantics::Database;
use jvouch_semantics::model::ClassId;

use super::Conflict;
use super::footprint::has_own_precondition;
use super::handover::Handed;
use super::overriders::{describe, span};
use crate::contracts::code::{Body, Graph, Implementer, called_back_by, has_specs};
use crate::shipped::Contract;
use crate::shipped::member::{ALL_MEMBERS, Aspect, Member, OBJECT, is_in_jdk};

/// Whether it asks more than a method that it overrides.
pub(crate) fn adds_precondition(db: &Database, implementer: &Implementer) -> bool {
    matches!(implementer.body, Body::Method(id) if has_specs(db, id.class) && has_own_precondition(db, id))
}

pub(super) fn guarded_implementers(graph: &Graph, db: &Database) -> Vec<Implementer> {
    let all = graph.implementers(db, Member::new(ClassId::named(OBJECT), ALL_MEMBERS));
    all.iter().copied().filter(|it| adds_precondition(db, it)).collect()
}

/// The members of a compiled class that may call one of them, and were not proved to meet its precondition.
pub(super) fn conflicts(
    graph: &Graph,
    db: &Database,
    contract: &Contract,
    guarded: &[Implementer],
    handed: &Handed,
) -> Vec<Conflict> {
    let is_new = |it: &&Implementer| {
        graph.home(db, it).is_some_and(|home| !contract.code.contains_key(home))
            && !contract.relies_on(it.holder, Aspect::Precondition)
    };
    let new = guarded.iter().filter(is_new).collect_vec();
    let outlines =
        contract.code.keys().filter(|_| !new.is_empty()).map(|it| graph.digests.outline(db, it)).collect_vec();
    let members = outlines.iter().flat_map(|it| it.iter()).flat_map(|it| &it.members).collect_vec();
    let conflict = |implementer: &&Implementer| {
        let is_handed = graph.digests.sources.around(&implementer.of.class.0).is_none()
            || handed.may_include(db, implementer.of.class);
        let may_run = |called: Member| {
            (is_handed || !is_in_jdk(db, called.class)) && graph.implementers(db, called).contains(implementer)
        };
        let reaches =
            |called: Member| may_run(called) || is_handed && called_back_by(db, called).into_iter().any(may_run);
        let caller = members.iter().find(|it| it.references.iter().map(Member::compiled).any(reaches))?;
        Some(Conflict {
            proved: Member::compiled(&caller.name),
            added_by: graph.home(db, implementer)?.into(),
            span: span(db, implementer),
            message: format!("without {}, whose precondition it may not meet", describe(implementer)),
            note: Some("test the condition in the overrider, or give the overridden method a contract".into()),
        })
    };
    new.iter().filter_map(conflict).collect()
}
