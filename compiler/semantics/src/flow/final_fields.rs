//! Carries the state of a class's blank final fields from one initializer to the next.

use jvouch_syntax::SyntaxKind;

use super::assignment::{field_slot, run_initializer};
use super::state::State;
use super::{Errors, is_static, is_well_typed};
use crate::model::{ClassId, Diagnostic, FieldId, Flags};
use crate::tree::Owner;
use crate::types::Types;
use crate::{ClassKey, Db};

/// The static or instance fields that are final and have no initializer.
pub(super) fn blank_finals(types: &Types, class: ClassId, statics: bool) -> Vec<FieldId> {
    let all = all_blank_finals(types.db, class.key(types.db)).iter().copied();
    all.filter(|&field| types.field(field).flags.contains(Flags::STATIC) == statics).collect()
}

#[salsa::tracked(returns(deref))]
fn all_blank_finals(db: &dyn Db, key: ClassKey) -> Vec<FieldId> {
    let class = key.id(db);
    let Some(declared) = crate::class(db, class) else { return Vec::new() };
    let mut is_blank: Vec<_> = declared
        .fields
        .iter()
        .map(|it| it.flags & (Flags::FINAL | Flags::GHOST | Flags::MODEL) == Flags::FINAL)
        .collect();
    for member in crate::owners(db, class) {
        if let Owner::Field(field) = member.owner {
            is_blank[field.index as usize] = false;
        }
    }
    (0..).zip(is_blank).filter(|(_, is_blank)| *is_blank).map(|(index, _)| FieldId { class, index }).collect()
}

pub(super) fn untouched(fields: &[FieldId]) -> State {
    let mut state = State::live();
    (0..fields.len()).for_each(|index| state.declare(field_slot(index)));
    state
}

/// What the initializers before this member leave; for a constructor, all instance initializers.
pub(super) fn state_before(types: &Types, owner: Owner) -> State {
    let statics = is_static(types, owner);
    let states = &initializer_states(types.db, owner.class().key(types.db))[usize::from(statics)];
    let position = crate::owners(types.db, owner.class()).iter().position(|member| member.owner == owner);
    let limit = position.filter(|_| !matches!(owner, Owner::Method(_))).unwrap_or(usize::MAX);
    states.iter().rfind(|(from, _)| *from <= limit).map_or_else(State::live, |(_, state)| state.clone())
}

/// For instance and for static fields: each state, with the position of the first member that starts in it.
#[salsa::tracked]
fn initializer_states(db: &dyn Db, key: ClassKey) -> [Vec<(usize, State)>; 2] {
    let (types, class) = (Types::new(db), key.id(db));
    [false, true].map(|statics| {
        let fields = blank_finals(&types, class, statics);
        if fields.is_empty() {
            return Vec::new();
        }
        let mut states = vec![(0, untouched(&fields))];
        for (position, member) in crate::owners(db, class).iter().enumerate() {
            if member.is_static == statics && may_assign_fields(db, member.owner) {
                let (body, before) = (crate::body(db, member.owner), states[states.len() - 1].1.clone());
                // After an error nothing is known, and so nothing more is reported.
                let after = if is_well_typed(body) { run_initializer(&types, body, before) } else { State::live() };
                states.push((position + 1, after));
            }
        }
        states
    })
}

fn may_assign_fields(db: &dyn Db, owner: Owner) -> bool {
    match owner {
        Owner::Method(_) => false,
        Owner::Initializer(..) => true,
        Owner::Field(_) => crate::member_syntax(db, owner)
            .and_then(|syntax| syntax.node)
            .is_some_and(|node| node.descendants().any(|it| it.kind() == SyntaxKind::AssignExpr)),
    }
}

pub(super) fn report_unassigned(types: &Types, fields: &[FieldId], state: &State, errors: &mut Errors) {
    for (_, &field) in
        fields.iter().enumerate().filter(|(index, _)| state.maybe_unassigned.contains(field_slot(*index)))
    {
        if let Some(span) = crate::name_span(types.db, Owner::Field(field)) {
            errors
                .report(span, format!("the final field `{}` might not have been initialized", types.field(field).name));
        }
    }
}

/// The static final fields that a class, other than a local one, leaves unassigned.
pub fn class_diagnostics(db: &dyn Db, class: ClassId) -> Vec<Diagnostic> {
    let (types, mut errors) = (Types::new(db), Errors::default());
    if let Some((_, state)) = initializer_states(db, class.key(db))[1].last() {
        report_unassigned(&types, &blank_finals(&types, class, true), state, &mut errors);
    }
    errors.0
}
