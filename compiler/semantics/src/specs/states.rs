//! Declared states: which there are, and what their definitions read.

use jvouch_syntax::{NodeExt, SyntaxKind::*, SyntaxNode};

use super::{SpecContext, is_malformed};
use crate::model::{ClassId, Diagnostic, Flags, Name, StateId};
use crate::tree::{Description, Expr, ExprKind, Formula, State};
use crate::typer::Typer;
use crate::types::Types;
use crate::{ClassKey, Db, Declaration, Scope};

fn declarations(db: &dyn Db, class: ClassId) -> impl Iterator<Item = (Declaration, SyntaxNode)> {
    let members = crate::spec_members(db, class).iter().map(move |&member| (member, crate::syntax(db, member.anchor)));
    members.filter(|(_, node)| node.kind() == StateDecl)
}

/// The names in the class's own `define`s.
pub fn declared_states(db: &dyn Db, class: ClassId) -> &[Name] {
    state_names(db, class.key(db))
}

#[salsa::tracked(returns(deref))]
fn state_names(db: &dyn Db, class: ClassKey) -> Vec<Name> {
    declarations(db, class.id(db)).filter_map(|(_, node)| node.name().map(|name| Name::from(&name))).collect()
}

/// The states of this name that the class has: more than one if it inherits unrelated ones.
pub fn find_state(db: &dyn Db, class: ClassId, name: Name) -> Vec<StateId> {
    let types = Types::new(db);
    let owners: Vec<_> = types.ancestry(class).filter(|&it| declared_states(db, it).contains(&name)).collect();
    let is_first = |&&owner: &&ClassId| !owners.iter().any(|&other| other != owner && types.is_subclass(owner, other));
    owners.iter().filter(is_first).map(|&class| StateId { class, name }).collect()
}

/// A concrete state's definition, typed but not yet checked against other definitions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Definition {
    pub declaration: Declaration,
    pub name: Name,
    /// None if it has an error.
    pub description: Option<Description>,
    pub diagnostics: Vec<Diagnostic>,
}

#[salsa::tracked(returns(deref))]
pub(super) fn definitions(db: &dyn Db, key: ClassKey) -> Vec<Definition> {
    let class = key.id(db);
    let define = |(declaration, node): (Declaration, SyntaxNode)| {
        let formula = node.child(jvouch_syntax::SyntaxKind::Formula);
        if formula.is_none() && !is_malformed(&node) {
            return None;
        }
        let mut typer = Typer::for_spec(db, Scope::in_class(db, class, declaration.anchor, false));
        let formula = formula.filter(|_| !is_malformed(&node));
        let description = typer.in_spec(SpecContext::one_state(), |typer| typer.description(&formula?));
        Some(Definition { declaration, name: Name::from(&node.name()?), description, diagnostics: typer.diagnostics })
    };
    declarations(db, class).filter_map(define).collect()
}

/// Whether the state of this object is abstract or reads a field that is not final.
pub(super) fn can_change(types: &Types, target: &Expr, state: StateId, visited: &mut Vec<(ClassId, Name)>) -> bool {
    let ancestry = types.classes_of(&target.ty).into_iter().flat_map(|class| types.ancestry(class));
    let mut found = ancestry.filter_map(|class| {
        definitions(types.db, class.key(types.db)).iter().find(|it| it.name == state.name).map(|it| (class, it))
    });
    let Some((class, definition)) = found.next() else { return true };
    if visited.contains(&(class, state.name)) {
        return false;
    }
    visited.push((class, state.name));
    let formulas = definition.description.iter().flat_map(|it| it.pure.iter().chain(&it.linear));
    formulas.flat_map(Formula::atoms).any(|(target, state)| {
        matches!(target.kind, ExprKind::Field { field, .. } if !types.field(field).flags.contains(Flags::FINAL))
            || matches!(state, State::Declared(state) if can_change(types, target, state, visited))
    })
}

/// The supertype that sets the state with an `assume`, if any does.
pub(super) fn setting_supertype(types: &Types, class: ClassId, name: Name) -> Option<ClassId> {
    let sets = |clause: SyntaxNode| {
        let mut atoms = clause.descendants().filter(|it| it.kind() == StateAtom);
        clause.kind() == StateClause
            && clause.spec_word() == Some("assume")
            && atoms.any(|atom| {
                (!atom.has(Colon) || atom.has(ThisKw))
                    && atom.tokens().last().is_some_and(|it| it.text() == name.as_str())
            })
    };
    types.ancestry(class).skip(1).find(|&supertype| {
        let members =
            crate::owners(types.db, supertype).iter().filter_map(|it| crate::member_syntax(types.db, it.owner)?.node);
        members.flat_map(|member| member.descendants()).any(sets)
    })
}
