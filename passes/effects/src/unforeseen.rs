//! The build's overriders and lambdas that do what a dependency's proofs, which never saw them, may have ruled out.

use std::collections::BTreeMap;

use jvouch_contracts::*;
use jvouch_semantics::model::{ClassId, MethodId, Span};
use jvouch_semantics::{Db, overridden_methods};

use crate::nodes::lambdas_in;
use crate::{Node, Objects, Traits, summary};

pub fn is_unforeseen_method(db: &dyn Db, id: MethodId) -> bool {
    is_unforeseen(db, Node::Method(id), overridden_methods(db, id))
}

pub fn is_unforeseen_lambda(db: &dyn Db, class: ClassId, span: Span) -> bool {
    let is_there = |node: &Node| matches!(node, Node::Lambda(_, at) if *at == span);
    let mut lambdas = lambdas_in(db, class.key(db)).iter();
    lambdas.any(|(node, implemented)| is_there(node) && is_unforeseen(db, *node, implemented))
}

/// Whether the code touches a dependency's objects in a way that a method which it stands in for does not.
fn is_unforeseen(db: &dyn Db, node: Node, replaced: &[MethodId]) -> bool {
    let is_shipped = |id: ClassId| is_seen(db, id) && !is_source(db, id);
    let goes_beyond = |id: &MethodId| {
        let (own, foreseen) = (summary(db, node), summary(db, Node::Method(*id)));
        // What the dependency could only call as unknown code may write arrays and throw in any case.
        let was_known = is_shipped(id.class);
        let is_theirs = |slot: HeapField| match slot {
            HeapField::Declared(field) => is_shipped(field.class) || was_known && !is_source(db, field.class),
            HeapField::State(state) => is_shipped(state.class),
            _ => was_known,
        };
        let vague = Traits::WRITES_ANYTHING | if was_known { Traits::OPAQUE } else { Traits::empty() };
        let is_framed = contract(db, *id).by_user && contract(db, *id).has_frame();
        let is_allowed = |thrown: &ClassId| foreseen.throws.iter().any(|it| extends(db, *thrown, *it));
        !is_framed
            && ((own.traits - foreseen.traits).intersects(vague) || adds(&own.writes, &foreseen.writes, is_theirs))
            || adds(&own.assumes, &foreseen.assumes, is_shipped)
            || adds(&own.needs, &foreseen.needs, |it| is_shipped(it.class))
            || was_known && !own.throws.iter().all(is_allowed)
    };
    let mut outside = replaced.iter().filter(|it| !is_source(db, it.class)).peekable();
    outside.peek().is_some() && specified_dependencies(db).iter().any(|it| is_shipped(*it)) && outside.any(goes_beyond)
}

fn adds<K: Ord + Copy>(own: &BTreeMap<K, Objects>, known: &BTreeMap<K, Objects>, counts: impl Fn(K) -> bool) -> bool {
    let is_known = |key, objects| known.get(key).is_some_and(|it| !it.clone().add(objects));
    own.iter().any(|(key, objects)| counts(*key) && !is_known(key, objects))
}
