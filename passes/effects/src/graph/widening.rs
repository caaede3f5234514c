//! Keeps the cost of the effects analysis proportional to the amount of specified code.
//!
//! In a large build most methods reach most others. Such a *wide* node is summarised only if specs apply to its class.
//! All other wide nodes become [`Node::Widened`], which may do anything to state with no specs. To specified classes it
//! does only what some unspecified code really does, and that code is found by the classes that it names.

use std::collections::BTreeSet;

use jvouch_contracts::*;
use jvouch_semantics::model::ClassId;
use jvouch_semantics::tree::Owner;
use jvouch_semantics::{
    ClassKey, Db, File, FileRole, Verify, all_files, class, classes_in, has_specs, named_classes_in, options,
    source_files, uses,
};
use rustc_hash::FxHashSet;

use super::edges;
use crate::collect::Collector;
use crate::facts::{Edge, Fact, Start, Value};
use crate::implementers::{has_static_initializer, overriders_across};
use crate::members::{lambdas_in, members_within, nodes_of_member, outer_members};
use crate::node::{Binding, Carry, Node, NodeKey};
use crate::nodes::facts;
use crate::shipped;
use crate::summary::{Root, Traits};

/// A node is wide if it reaches more pieces of the user's code than this.
pub(crate) const MOST_REACHED: usize = 500;

/// The node whose summary is used for this one: either the node itself or [`Node::Widened`].
pub(super) fn stand_in(db: &dyn Db, node: Node) -> Node {
    let is_kept = match (node, node.class()) {
        // A library's contract is worth keeping, whatever it calls back.
        (Node::Method(_) | Node::Held(..), Some(id)) if !is_source(db, id) => true,
        (_, id) => id.is_some_and(|it| bears_specs(db, it)),
    };
    if is_kept || !is_wide(db, node) { node } else { Node::Widened }
}

pub(super) fn is_wide(db: &dyn Db, node: Node) -> bool {
    #[salsa::tracked(returns(copy))]
    fn is_wide_query(db: &dyn Db, key: NodeKey) -> bool {
        reaches_too_much(db, key.node(db), |_, _| true)
    }
    node == Node::Widened || is_wide_query(db, NodeKey::new(db, node))
}

/// Whether the root reaches more than `MOST_REACHED` pieces of user code. The search is breadth first and counts nodes
/// as it finds them, so that few need to be type-checked.
pub(super) fn reaches_too_much(db: &dyn Db, root: Node, follows: impl Fn(Node, Edge) -> bool) -> bool {
    let (mut found, mut seen, mut count, mut next) = (vec![root], FxHashSet::from_iter([root]), 0, 0);
    while let Some(&node) = found.get(next) {
        for &(callee, _) in edges(db, node).iter().filter(|it| follows(node, it.1) && it.0 != root) {
            if seen.insert(callee) {
                found.push(callee);
                count += usize::from(is_users_code(db, callee));
            }
            if count + usize::from(is_users_code(db, root)) > MOST_REACHED {
                return true;
            }
        }
        next += 1;
    }
    false
}

fn is_users_code(db: &dyn Db, node: Node) -> bool {
    match node {
        Node::Method(id) => !is_in_jdk(db, id.class),
        _ => matches!(
            node,
            Node::Lambda(..) | Node::Lambdas(..) | Node::Combined(..) | Node::StaticInitializers(_) | Node::Shipped(..)
        ),
    }
}

/// The classes of the sources that have specs, and those for which the user wrote a sidecar.
#[salsa::tracked]
fn specified_classes(db: &dyn Db) -> FxHashSet<ClassId> {
    let proves_all = options(db).verify == Verify::All;
    let sources = source_files(db).iter().filter(|it| proves_all || has_specs(db, **it));
    let sidecars = all_files(db).iter().filter(|it| matches!(it.role(db), FileRole::Sidecar(_)));
    let described = sidecars.flat_map(|it| named_classes_in(db, *it));
    sources.flat_map(|it| classes_in(db, *it)).chain(described).copied().collect()
}

/// Whether the class or one of its supertypes has specs, or has shipped effects that may refer to specs.
fn bears_specs(db: &dyn Db, id: ClassId) -> bool {
    #[salsa::tracked(returns(copy))]
    fn bears_specs_query(db: &dyn Db, key: ClassKey) -> bool {
        let is_shipped = |it: ClassId| !is_source(db, it) && is_seen(db, it);
        supertypes(db, key.id(db)).iter().any(|it| specified_classes(db).contains(it) || is_shipped(*it))
    }
    bears_specs_query(db, id.key(db))
}

fn own_classes_with_specs(db: &dyn Db) -> impl Iterator<Item = ClassId> {
    source_classes(db).iter().copied().filter(|it| bears_specs(db, *it))
}

/// All the code of the sources that specs apply to.
#[salsa::tracked(returns(deref))]
pub(super) fn specified_nodes(db: &dyn Db) -> Vec<Node> {
    source_classes(db).iter().flat_map(|it| specified_nodes_in(db, *it)).collect()
}

/// The code of the class, if specs apply to it.
pub(super) fn specified_nodes_in(db: &dyn Db, id: ClassId) -> Vec<Node> {
    if !bears_specs(db, id) {
        return Vec::new();
    }
    let methods = class(db, id).into_iter().flat_map(|it| &it.methods).map(|it| Node::Method(it.id));
    methods
        .chain(lambdas_in(db, id).map(|it| it.0))
        .chain([Node::StaticInitializers(id), Node::Invariants(id)])
        .collect()
}

/// The members of an unspecified file that name a class to which specs apply.
#[salsa::tracked(returns(deref))]
fn bordering_members(db: &dyn Db, file: File) -> Vec<Owner> {
    let names_one = |it: &Owner| uses(db, *it).classes.iter().any(|it| bears_specs(db, *it));
    outer_members(db, file).filter(|_| !has_specs(db, file)).filter(names_one).collect()
}

impl Collector<'_> {
    pub(crate) fn widened(&mut self) {
        let db = self.db;
        self.out.traits = Traits::all() - Traits::WRITES_ANYTHING - Traits::WAITS - Traits::RELEASES;
        self.push(Fact::Return(Value::Any));
        self.push(Fact::Store { slot: HeapField::Elements(ElementKind::Reference), value: Value::Any });
        self.throws_anything(true);
        let mut entries: Vec<Node> = shipped::all_overriders(db).iter().map(|it| it.node(db)).collect();
        entries.extend(shipped::named_classes(db).map(Node::StaticInitializers));
        for id in own_classes_with_specs(db) {
            entries.extend(
                overriders_across(db, id, |it| is_source(db, it) && bears_specs(db, it))
                    .iter()
                    .map(|it| Node::Method(it.1)),
            );
            entries.extend(lambdas_in(db, id).map(|it| it.0));
            entries.extend(has_static_initializer(db, id).then_some(Node::StaticInitializers(id)));
            // These invariants may read fields that any code can write.
            if invariants(db, id, true).next().is_some() {
                self.push(Fact::Assume { object: Value::Root(Root::Statics), class: id });
            }
            let has_plain_base = supertypes(db, id).iter().any(|it| {
                is_source(db, *it) && !bears_specs(db, *it) && class(db, *it).is_some_and(|it| !it.fields.is_empty())
            });
            if has_plain_base && invariants(db, id, false).next().is_some() {
                self.push(Fact::Assume { object: Value::Any, class: id });
            }
        }
        self.run_all(entries, Binding::Any);
        let members = source_files(db).iter().flat_map(|it| bordering_members(db, *it));
        let members = members.flat_map(|it| members_within(db, *it)).filter(|it| !bears_specs(db, it.class()));
        let mut taken = BTreeSet::new();
        for node in members.flat_map(|it| nodes_of_member(db, it)) {
            self.take_border(node, &mut taken);
        }
        taken.into_iter().for_each(|(node, this)| self.refer(node, this, Carry::all(), Edge::Indirect));
    }

    /// Includes what a node does to specified classes, as if it were done to any object that is not fresh. Its calls
    /// into those classes are added to `taken`, each with its receiver.
    fn take_border(&mut self, node: Node, taken: &mut BTreeSet<(Node, Value)>) {
        let (db, border) = (self.db, facts(self.db, node));
        let blur = |value| match value {
            Value::Root(Root::This) if matches!(border.starts, Some(Start::Instance(_))) => Value::Fresh,
            Value::Inert | Value::Fresh | Value::Root(Root::Statics) => value,
            _ => Value::Any,
        };
        self.out.traits |= border.traits;
        for fact in &border.facts {
            match *fact {
                Fact::Write { object, slot } if !slot.is_unspecified(db) => {
                    self.push(Fact::Write { object: blur(object), slot })
                }
                Fact::Store { slot, .. } if !slot.is_unspecified(db) => {
                    self.push(Fact::Store { slot, value: Value::Any })
                }
                Fact::Assume { object, class } => self.push(Fact::Assume { object: blur(object), class }),
                Fact::Need { object, field } => self.push(Fact::Need { object: blur(object), field }),
                Fact::Call(ref call) if call.node.class().is_some_and(|it| bears_specs(db, it)) => {
                    taken.insert((call.node, blur(call.this)));
                }
                _ => {}
            }
        }
    }
}
