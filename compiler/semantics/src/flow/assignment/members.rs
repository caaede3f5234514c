//! Where the analysis of a member starts and ends, which is what initializes final fields.

use std::mem::replace;

use super::{Fields, Flow, Jump, field_slot};
use crate::flow::final_fields::{self, blank_finals, report_unassigned};
use crate::flow::state::State;
use crate::flow::{Errors, is_static, members_of};
use crate::model::{ClassId, Flags, Method, Nesting, Span};
use crate::tree::{Body, ExprKind, MemberCode, Owner, StmtKind};
use crate::types::Types;

/// The state of the blank final fields after an initializer that starts in `state`.
pub(in crate::flow) fn run_initializer(types: &Types, body: &Body, state: State) -> State {
    let mut unheard = Errors::default();
    let mut flow = Flow::new(types, body, &mut unheard);
    match body.members.first() {
        Some(member) => flow.member(member, Some(state)),
        None => state,
    }
}

impl Flow<'_, '_> {
    pub(super) fn outermost_member(&mut self, member: &MemberCode) {
        let initializes = match member.owner {
            Owner::Method(method) => self.types.method(method).is_constructor(),
            _ => true,
        };
        self.member(member, initializes.then(|| final_fields::state_before(self.types, member.owner)));
    }

    pub(super) fn local_class(&mut self, class: ClassId) {
        let (types, body) = (self.types, self.body);
        let mut initialized =
            [false, true].map(|statics| final_fields::untouched(&blank_finals(types, class, statics)));
        for member in members_of(body, class).filter(|member| !matches!(member.owner, Owner::Method(_))) {
            let fields = &mut initialized[usize::from(is_static(types, member.owner))];
            self.enclosed("an inner class", |flow| *fields = flow.member(member, Some(fields.clone())));
        }
        for member in members_of(body, class) {
            if let Owner::Method(method) = member.owner {
                let fields = types.method(method).is_constructor().then(|| initialized[0].clone());
                self.enclosed("an inner class", |flow| _ = flow.member(member, fields));
            }
        }
        report_unassigned(types, &blank_finals(types, class, true), &initialized[1], self.errors);
        if types.class(class).nesting == Nesting::Anonymous {
            report_unassigned(types, &blank_finals(types, class, false), &initialized[0], self.errors);
        }
    }

    /// `fields` is the state that the earlier initializers leave, if this member initializes. Returns the state after it.
    fn member(&mut self, member: &MemberCode, fields: Option<State>) -> State {
        let constructor = match member.owner {
            Owner::Method(method) => Some(self.types.method(method)).filter(|it| it.is_constructor()),
            _ => None,
        };
        let own = self.enter_fields(member.owner, constructor, fields);
        let outer = replace(&mut self.fields, own);
        let first_jump = self.jumps.len();
        member.parameters.iter().for_each(|parameter| self.bind(parameter));
        match (member.owner, member.block.statements.first().map(|it| &it.kind)) {
            (Owner::Field(_), Some(StmtKind::Expr(assignment))) => match &assignment.kind {
                ExprKind::Assign { value, .. } => self.expr(value),
                _ => self.expr(assignment),
            },
            _ => self.statements(&member.block.statements),
        }
        if let Some(constructor) = constructor {
            self.leave_constructor(constructor, first_jump, member.block.end);
        }
        let mut after = State::live();
        copy_fields(self.fields.blank.len(), &self.state, &mut after);
        self.fields = outer;
        after
    }

    fn enter_fields(&mut self, owner: Owner, constructor: Option<&Method>, state: Option<State>) -> Fields {
        let Some(state) = state else { return Fields::default() };
        let blank = blank_finals(self.types, owner.class(), is_static(self.types, owner));
        let start = if constructor.is_some() { &final_fields::untouched(&blank) } else { &state };
        copy_fields(blank.len(), start, &mut self.state);
        let is_compact = constructor.is_some_and(|it| it.flags.contains(Flags::COMPACT_CONSTRUCTOR));
        Fields { blank, assignable_at: (!is_compact).then_some(self.enclosures.len()), initializers: Some(state) }
    }

    fn leave_constructor(&mut self, constructor: &Method, first_jump: usize, end: Span) {
        let is_record = !self.types.class(constructor.id.class).components.is_empty();
        let is_implicit = constructor.flags.contains(Flags::IMPLICIT);
        if constructor.flags.contains(Flags::COMPACT_CONSTRUCTOR) || is_implicit && is_record {
            return;
        }
        if is_implicit {
            return report_unassigned(self.types, &self.fields.blank, &self.state, self.errors);
        }
        let returns = self.jumps[first_jump..].iter().filter_map(|(jump, state)| match jump {
            Jump::Return(span) => Some((*span, state)),
            _ => None,
        });
        for (span, state) in returns.chain([(end, &self.state)]) {
            let mut fields = self.fields.blank.iter().enumerate();
            if let Some((_, &field)) = fields.find(|(index, _)| state.maybe_unassigned.contains(field_slot(*index))) {
                let name = self.types.field(field).name;
                self.errors.report(span, format!("the final field `{name}` might not have been initialized"));
            }
        }
    }
}

fn copy_fields(count: usize, from: &State, to: &mut State) {
    for slot in (0..count).map(field_slot) {
        for (from, to) in
            [(&from.maybe_assigned, &mut to.maybe_assigned), (&from.maybe_unassigned, &mut to.maybe_unassigned)]
        {
            if from.contains(slot) { to.insert(slot) } else { to.remove(slot) }
        }
    }
}
