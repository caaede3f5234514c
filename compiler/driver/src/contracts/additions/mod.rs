//! What a later build may add that a proof has ruled out, with no change to any class that the proof saw.
//!
//! A proof takes the overriders and lambdas of its own build to be all that a call may run. [`record`] stores, as a
//! [`Proof`], what that let it assume of each call, and [`overriders`] holds each new one to it. [`subclasses`],
//! [`tables`], [`lending`], [`containers`] and [`threads`] do the same for the other facts about a whole build.

mod containers;
mod declared;
mod dependents;
mod footprint;
mod handover;
mod hidden;
mod lending;
mod overriders;
mod preconditions;
mod record;
mod subclasses;
mod tables;
mod threads;

use crate::shipped::proof::Proof;
use jvouch_semantics::model::{ClassId, Span};

pub(super) use dependents::{dependents, unseen_code};
pub(super) use hidden::unseen_implementers;
pub(super) use overriders::{Checked, implementers_met};
pub(super) use preconditions::adds_precondition;
pub(super) use record::record;
pub(super) use subclasses::{Dependents, owning_fields};

use super::code::Graph;
use crate::shipped::member::{Aspect, Member};
use crate::shipped::resource::Contract;
use crate::{Result, Snapshot};
use handover::Handed;

/// Something new that a compiled class was proved without.
pub(super) struct Conflict {
    /// The compiled member.
    pub proved: Member,
    /// The top-level class that brings the new thing.
    pub added_by: String,
    pub span: Option<Span>,
    /// It goes on from "`Lib.run` in lib.jar was proved".
    pub message: String,
    pub note: Option<String>,
}

pub(super) fn conflicts(snapshot: &Snapshot, graph: &Graph) -> Result<Vec<Conflict>> {
    let compiled: Vec<_> = graph.digests.compiled().filter(|(_, it)| !it.is_altered).collect();
    let proofs: Vec<_> = compiled.iter().flat_map(|(_, it)| &it.contract.proofs).collect();
    let guarded = snapshot.try_map(&[()], |db, ()| preconditions::guarded_implementers(graph, db))?.remove(0);
    let handed = |db: &_, _: &()| {
        if proofs.is_empty() && guarded.is_empty() { Handed::default() } else { Handed::of(graph, db) }
    };
    let judge = overriders::Judge::new(graph, snapshot.try_map(&[()], handed)?.remove(0));
    let mut found = snapshot.try_map(&compiled, |db, (class, it)| judge.conflicts(db, class, &it.contract))?;
    found.extend(snapshot.try_map(&compiled, |db, (_, it)| {
        preconditions::conflicts(graph, db, &it.contract, &guarded, &judge.handed)
    })?);
    let mut sources: Vec<_> = graph.digests.sources.all().map(|(class, _)| class).collect();
    sources.sort_unstable();
    found.extend(snapshot.try_map(&sources, |db, class| subclasses::conflicts(graph, db, class))?);
    let contracts: Vec<_> = compiled.iter().map(|(_, it)| &it.contract).collect();
    found.extend(snapshot.try_map(&sources, |db, class| lending::conflicts(graph, db, class, &contracts))?);
    found.extend(snapshot.try_map(&[()], |db, ()| containers::conflicts(graph, db, &compiled, &judge.handed))?);
    found.extend(snapshot.try_map(&[()], |db, ()| tables::conflicts(graph, db, &proofs))?);
    found.extend(snapshot.try_map(&[()], |db, ()| threads::conflicts(graph, db, &compiled))?);
    Ok(found.into_iter().flatten().collect())
}

/// Whether the build that wrote the contract saw the code that this class has. If it differs now, that is stale too.
fn has_seen(graph: &Graph, contract: &Contract, top_level: &str) -> bool {
    let nested = contract.relied_on.range(top_level.to_owned()..).take_while(|(it, _)| it.starts_with(top_level));
    let mut own = nested.filter(|(it, _)| graph.digests.top_level(ClassId::named(it)) == Some(top_level));
    contract.code.contains_key(top_level) || own.any(|(_, aspects)| aspects.contains_key(&Aspect::Effects))
}
