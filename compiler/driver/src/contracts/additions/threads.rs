//! Uses of threads that a compiled proof has ruled out: a race on its state, a use without its lock, a callback that waits.

use itertools::Itertools;
use jvouch_effects::{Node, Traits, summary};
use jvouch_semantics::Database;
use jvouch_semantics::model::{ClassId, Flags, MethodId};

use super::overriders::{describe, span};
use super::{Conflict, Proof, has_seen};
use crate::contracts::code::{Body, Graph, Implementer};
use crate::shipped::member::{Member, is_in_jdk};
use crate::shipped::resource::{Contract, Shipped};

pub(super) fn conflicts(graph: &Graph, db: &Database, compiled: &[(&String, &Shipped)]) -> Vec<Conflict> {
    let contracts = compiled.iter().map(|(_, it)| &it.contract);
    let classes = contracts.clone().flat_map(|it| it.code.keys()).map(|it| ClassId::named(it)).collect_vec();
    let calls = |class: ClassId, id: MethodId| {
        let outline = graph.digests.outline(db, &class.0);
        let mut named = outline.iter().flat_map(|it| &it.members).flat_map(|it| &it.references).map(Member::compiled);
        named.any(|it| it.name == Member::method(db, id).name && jvouch_semantics::is_subclass(db, it.class, id.class))
    };
    let breaches = jvouch_threads::breaches(db, &classes, &calls, &|it, other| sees(graph, db, it, other))
        .into_iter()
        .filter_map(|it| {
            let (proved, added_by) = (Member::method(db, it.proved), graph.digests.top_level(it.added_by)?.into());
            Some(Conflict { proved, added_by, span: it.span, message: it.message, note: None })
        });
    let proofs = contracts.flat_map(|contract| contract.proofs.iter().map(move |it| (contract, it)));
    breaches.chain(proofs.filter_map(|(contract, it)| waiting_callback(graph, db, contract, it))).collect()
}

/// Whether the compiled class, or one that its proofs relied on, names the other class or a subclass of it.
fn sees(graph: &Graph, db: &Database, class: ClassId, other: ClassId) -> bool {
    let Some((_, Shipped { contract, .. })) = graph.digests.shipped(&class.0) else { return true };
    let is_it = |name: &String| jvouch_semantics::is_subclass(db, ClassId::named(name), other);
    let names_it = |name: &String| graph.digests.outline(db, name).iter().flat_map(|it| &it.classes).any(is_it);
    let is_in_jdk = |name: &String| is_in_jdk(db, ClassId::named(name));
    contract.code.keys().chain(contract.relied_on.keys()).any(|it| is_it(it) || !is_in_jdk(it) && names_it(it))
}

/// New code that the proof calls, perhaps under a lock, and that may give that lock up.
fn waiting_callback(graph: &Graph, db: &Database, contract: &Contract, proof: &Proof) -> Option<Conflict> {
    let traits = |node| summary(db, node).traits;
    let waits = |it: &Implementer| {
        let node = match it.body {
            Body::Method(id) => Node::Method(id),
            Body::Lambda(owner, span) => Node::Lambda(owner, span),
            Body::Definition(_) | Body::Compiled => return false,
        };
        traits(node).intersects(Traits::WAITS | Traits::RELEASES)
    };
    // A helper may run under the lock of another method of its class.
    let mut methods = jvouch_semantics::class(db, proof.of.class)?.methods.iter();
    let shares = contract.effects.lines().count() > 2;
    if !shares
        || !methods
            .any(|it| it.flags.contains(Flags::SYNCHRONIZED) || traits(Node::Method(it.id)).contains(Traits::LOCKS))
    {
        return None;
    }
    let all = proof.calls.keys().flat_map(|it| graph.implementers(db, *it).to_vec());
    let mut new = all.filter_map(|it| Some((graph.home(db, &it)?, it))).filter(|it| !has_seen(graph, contract, it.0));
    let (home, implementer) = new.find(|it| waits(&it.1))?;
    Some(Conflict {
        proved: proof.of,
        added_by: home.into(),
        span: span(db, &implementer),
        message: format!("without {}, which may give up a lock that it holds", describe(&implementer)),
        note: None,
    })
}
