//! The contract of a class: its invariants, constraints and `initially` clauses.

use jvouch_semantics::model::ClassId;
use jvouch_semantics::tree::*;
use jvouch_semantics::{ClassKey, Db, class_specs};

use crate::dependencies::known_descendants;
use crate::supertypes;

pub fn clauses(db: &dyn Db, class: ClassId) -> &[ClassClause] {
    &class_specs(db, class).clauses
}

/// The invariants that a user wrote in this class itself, without inherited ones.
pub fn invariants(db: &dyn Db, class: ClassId, is_static: bool) -> impl Iterator<Item = &Expr> {
    let written =
        clauses(db, class).iter().filter(move |it| it.is_static == is_static && it.source != SpecSource::BuiltIn);
    written.filter_map(as_invariant)
}

/// The invariants of a JDK class, which always hold.
pub fn built_in_invariants(db: &dyn Db, class: ClassId, is_static: bool) -> impl Iterator<Item = &Expr> {
    let built_in =
        clauses(db, class).iter().filter(move |it| it.is_static == is_static && it.source == SpecSource::BuiltIn);
    built_in.filter_map(as_invariant)
}

fn as_invariant(clause: &ClassClause) -> Option<&Expr> {
    if let ClassClauseKind::Invariant(it) = &clause.kind { Some(it) } else { None }
}

/// The class and those of its supertypes that declare instance invariants, the topmost first.
pub fn invariant_owners(db: &dyn Db, class: ClassId) -> &[ClassId] {
    #[salsa::tracked(returns(deref))]
    fn invariant_owners_query(db: &dyn Db, key: ClassKey) -> Vec<ClassId> {
        supertypes(db, key.id(db))
            .iter()
            .rev()
            .copied()
            .filter(|it| invariants(db, *it, false).next().is_some())
            .collect()
    }
    invariant_owners_query(db, class.key(db))
}

/// Whether the class has a written or inherited `invariant`, `constraint` or `initially`.
pub fn has_class_contract(db: &dyn Db, class: ClassId) -> bool {
    use ClassClauseKind::*;
    supertypes(db, class).iter().flat_map(|it| clauses(db, *it)).any(|clause| {
        clause.source != SpecSource::BuiltIn && matches!(clause.kind, Invariant(_) | Constraint(_) | Initially(_))
    })
}

/// The classes whose instance invariants an instance of this one may have.
pub fn relatives_with_invariants(db: &dyn Db, class: ClassId) -> &[ClassId] {
    #[salsa::tracked(returns(deref))]
    fn relatives_query(db: &dyn Db, key: ClassKey) -> Vec<ClassId> {
        let mut owners = Vec::new();
        for owner in
            [key.id(db)].into_iter().chain(known_descendants(db, key.id(db))).flat_map(|it| invariant_owners(db, it))
        {
            if !owners.contains(owner) {
                owners.push(*owner);
            }
        }
        owners
    }
    relatives_query(db, class.key(db))
}

/// With `is_constructor`, the `initially` clauses and static constraints that a constructor of the class must meet.
/// Otherwise, the constraints that a method must meet.
pub fn history_clauses(db: &dyn Db, class: ClassId, is_constructor: bool, has_instance: bool) -> Vec<(ClassId, &Expr)> {
    let all = supertypes(db, class).iter().flat_map(|owner| clauses(db, *owner).iter().map(|it| (*owner, it)));
    let written = all.filter(|(_, it)| it.source != SpecSource::BuiltIn);
    let binding = written.filter(|(owner, it)| if it.is_static { *owner == class } else { has_instance });
    binding
        .filter_map(|(owner, clause)| match &clause.kind {
            ClassClauseKind::Initially(it) if is_constructor => Some((owner, it)),
            ClassClauseKind::Constraint(it) if !is_constructor || clause.is_static => Some((owner, it)),
            _ => None,
        })
        .collect()
}

pub fn has_calls_in_invariants(db: &dyn Db, class: ClassId) -> bool {
    invariants(db, class, false).chain(invariants(db, class, true)).any(crate::has_call)
}
