//! Finds members and lambdas from the references that the type checker recorded, so that only those found are
//! type-checked again.

use jvouch_contracts::*;
use jvouch_core::{Lambda, walk_deep};
use jvouch_semantics::model::{ClassId, MethodId, Span};
use jvouch_semantics::tree::Owner;
use jvouch_semantics::{Db, File, body, named_classes_in, overridden_methods, owners, source_files, uses};
use rustc_hash::FxHashMap;

use crate::node::Node;

/// The members of the file's classes that are not local. Each stands for the classes inside it too.
pub(crate) fn outer_members(db: &dyn Db, file: File) -> impl Iterator<Item = Owner> {
    named_classes_in(db, file).iter().flat_map(|it| owners(db, *it)).map(|it| it.owner)
}

/// The member and those of the classes inside it.
pub(crate) fn members_within(db: &dyn Db, outer: Owner) -> impl Iterator<Item = Owner> {
    body(db, outer).members.iter().map(|it| it.owner)
}

/// The given methods and those that they override. A call of any of them may run a lambda that implements the given
/// ones.
pub(crate) fn implemented_by(db: &dyn Db, direct: &[MethodId]) -> Vec<MethodId> {
    direct.iter().chain(direct.iter().flat_map(|it| overridden_methods(db, *it))).copied().collect()
}

/// The lambdas in a member's own code, nested ones too.
pub(crate) fn lambdas_of(db: &dyn Db, owner: Owner) -> Vec<(Span, &Lambda)> {
    let mut lambdas = Vec::new();
    if let Some(code) = jvouch_core::body(db, owner) {
        walk_deep(&code.block, &mut |stmt| lambdas.extend(stmt.lambda().map(|it| (stmt.span, it))));
    }
    lambdas
}

/// The lambdas in the members of a class, each with the methods that it implements.
pub(crate) fn lambdas_in(db: &dyn Db, id: ClassId) -> impl Iterator<Item = (Node, Vec<MethodId>)> {
    owners(db, id).iter().flat_map(move |member| {
        let lambdas = lambdas_of(db, member.owner).into_iter();
        lambdas.map(move |(span, it)| (Node::Lambda(member.owner, span), implemented_by(db, &it.implements)))
    })
}

/// For each method, the outer members that hold a lambda for it.
#[salsa::tracked]
pub(crate) fn lambda_hosts(db: &dyn Db) -> FxHashMap<MethodId, Vec<Owner>> {
    #[salsa::tracked(returns(deref))]
    fn lambda_hosts_in(db: &dyn Db, file: File) -> Vec<(MethodId, Owner)> {
        let of_member = |owner| implemented_by(db, &uses(db, owner).lambdas).into_iter().map(move |it| (it, owner));
        outer_members(db, file).flat_map(of_member).collect()
    }
    let mut hosts: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (implemented, owner) in source_files(db).iter().flat_map(|it| lambda_hosts_in(db, *it)) {
        hosts.entry(*implemented).or_default().push(*owner);
    }
    hosts.values_mut().for_each(Vec::dedup);
    hosts
}

/// A node for each member with lambdas for the method.
pub(crate) fn lambdas_for(db: &dyn Db, id: MethodId) -> impl Iterator<Item = Node> {
    lambda_hosts(db).get(&id).into_iter().flatten().map(move |it| Node::Lambdas(*it, id))
}

/// Whether some lambda of the build may be an instance of the interface.
pub fn has_lambdas(db: &dyn Db, interface: ClassId) -> bool {
    lambda_hosts(db).keys().any(|it| are_related(db, it.class, interface))
}

pub(crate) fn are_related(db: &dyn Db, first: ClassId, second: ClassId) -> bool {
    extends(db, first, second) || extends(db, second, first)
}

/// The nodes for a member's code and its lambdas. An initializer shares one node with the others of its class.
pub(crate) fn nodes_of_member(db: &dyn Db, owner: Owner) -> impl Iterator<Item = Node> {
    let is_static = || owners(db, owner.class()).iter().any(|it| it.owner == owner && it.is_static);
    let own = match owner {
        Owner::Method(id) => Node::Method(id),
        _ if is_static() => Node::StaticInitializers(owner.class()),
        _ => Node::InstanceInitializers(owner.class()),
    };
    lambdas_of(db, owner).into_iter().map(move |(span, _)| Node::Lambda(owner, span)).chain([own])
}
