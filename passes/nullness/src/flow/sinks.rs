//! The places that may refuse null: a dereference, a parameter, a result, a field and an element.

use jvouch_core::hierarchy::is_source;
use jvouch_semantics::model::{FieldId, MethodId, Span, Type};
use jvouch_semantics::tree::{Expr, ExprKind, Owner};
use jvouch_semantics::{class, field, method, name_span, overridden_methods};

use super::Checker;
use super::operands::Given;
use super::state::{FILLED, bits_of, join};
use crate::declared::{has_annotation, parameter_span};
use crate::reliance::{binds_in_full, is_proved_file};
use crate::results::only_reads;
use crate::types::*;
use crate::{Claim, is_marked};

const TRUSTED: &str = "`{}` is not null: no annotation says so, and no code shows otherwise";
const TRUSTED_INSIDE: &str = "`{}` holds no null: no annotation says so, and no code shows otherwise";

#[derive(Clone, Copy)]
pub(super) enum Sink {
    Argument(MethodId, usize),
    Result(MethodId),
    Field(FieldId),
    Element,
}

impl Checker<'_> {
    /// Builds a message such as "`{}` may be null". A value inside a method reference has no source text of its own.
    fn may_be(&self, operand: &Expr, what: &str) -> String {
        let is_in_reference = self.run.returning.as_ref().is_some_and(|it| it.lambda == Some(operand.span));
        match operand.kind {
            ExprKind::Null if what == "be null" => "this is null".to_owned(),
            _ => format!("{}`{{}}` may {what}", if is_in_reference { "a value in " } else { "" }),
        }
    }

    pub(super) fn dereference(&mut self, operand: &Expr, span: Span) {
        if self.is_marked && !self.types.is_strict() && self.run.expects_null == 0 {
            let given = self.value(operand);
            match self.types.nullness_of(&given.ty) {
                Nullness::NON_NULL => return,
                Nullness { level: Level::NonNull, .. } => self.record.assume(span, TRUSTED),
                _ => self.record.need(
                    (operand, Claim::NonNull),
                    span,
                    self.may_be(operand, "be null"),
                    self.declaration_of(operand),
                ),
            }
        }
        self.learn_non_null(operand);
    }

    /// The declaration to cite if the operand is a field that is read before it is set.
    fn declaration_of(&self, operand: &Expr) -> Option<Span> {
        let ExprKind::Field { receiver, field } = &operand.kind else { return None };
        self.is_unset(receiver.as_deref(), *field).then(|| name_span(self.db, Owner::Field(*field))).flatten()
    }

    pub(super) fn pass_operand(&mut self, operand: &Expr, target: &Ty, sink: Sink) {
        if operand.ty.is_reference() {
            let given = self.value(operand);
            self.pass_value(operand, &given, target, sink);
        }
    }

    pub(super) fn pass_value(&mut self, operand: &Expr, given: &Given, target: &Ty, sink: Sink) {
        self.types.has_trusted = false;
        if !self.is_left_to_contracts(sink) && !self.types.fits(&given.ty, target) {
            let message = format!("{}, {}", self.may_be(operand, "be null"), self.refusal(sink, target));
            self.record.need((operand, Claim::NonNull), operand.span, message, self.declaration(sink));
        } else if self.types.has_trusted {
            self.record.assume(operand.span, TRUSTED);
        }
        let Some(latitude) =
            (given.ty.is_compound() || target.is_compound()).then(|| self.latitude(sink, target)).flatten()
        else {
            return;
        };
        self.types.has_trusted = false;
        if self.types.fits_inside(&given.as_it_is(), target, latitude) {
            match self.types.has_trusted && latitude != Latitude::Harmless {
                true if self.types.is_strict() && self.types.element_of(target).is_some_and(|it| !it.is_compound()) => {
                    self.need_filled(operand, 1)
                }
                true => self.record.assume(operand.span, TRUSTED_INSIDE),
                false => {}
            }
        } else if given.blank > 0 && self.types.fits_inside(&given.ty, target, latitude) {
            self.need_filled(operand, given.blank);
        } else {
            self.record.mismatch(operand.span, self.types.difference(&given.ty, target), self.declaration(sink));
        }
    }

    pub(super) fn need_filled(&mut self, operand: &Expr, depth: u8) {
        let message = format!("{}, and its elements are not `@Nullable`", self.may_be(operand, "hold null"));
        self.record.need((operand, Claim::Filled(depth)), operand.span, message, None);
        if let Some(path) = self.path_of(operand) {
            let original = self.original(path);
            self.state
                .iter_mut()
                .for_each(|state| [path, original].into_iter().for_each(|it| state.known.add(it, FILLED)));
        }
    }

    fn declared(&self, sink: Sink) -> Option<(&Type, Owner)> {
        Some(match sink {
            Sink::Argument(id, index) => (&method(self.db, id).parameters.get(index)?.ty, Owner::Method(id)),
            Sink::Result(id) => (&method(self.db, id).result, Owner::Method(id)),
            Sink::Field(id) => (&field(self.db, id).ty, Owner::Field(id)),
            Sink::Element => return None,
        })
    }

    /// Whether this analysis skips the outermost level, either because the rules for contracts check it or because it
    /// is not checked at all.
    fn is_left_to_contracts(&self, sink: Sink) -> bool {
        if self.is_marked && !self.types.is_strict() {
            return false;
        }
        let Some((_, owner)) = self.declared(sink).filter(|it| !it.0.is_variable()) else { return false };
        let member = if let Owner::Method(id) = owner { Some(id) } else { None };
        let is_inherited = matches!(sink, Sink::Argument(id, _) if !overridden_methods(self.db, id).is_empty());
        !is_source(self.db, owner.class())
            || self.types.is_strict()
                && !is_inherited
                && is_marked(self.db, owner.class(), member)
                && is_proved_file(self.db, owner.class())
    }

    /// How loosely the types inside the value are checked, or `None` if they are not checked.
    fn latitude(&self, sink: Sink, target: &Ty) -> Option<Latitude> {
        let Some((ty, owner)) = self.declared(sink) else { return Some(Latitude::None) };
        let is_library = !binds_in_full(self.db, owner.class(), self.types.view);
        match sink {
            _ if is_library && ty.any(&mut Type::is_variable) => Some(Latitude::Library),
            _ if is_library => {
                self.is_binding.then_some(if self.types.is_strict() { Latitude::Harmless } else { Latitude::Library })
            }
            Sink::Argument(id, index)
                if self.types.is_strict() && (!is_source(self.db, id.class) || only_reads(self.db, id, index)) =>
            {
                (!target.is_unspecified()).then_some(Latitude::Library)
            }
            _ => Some(Latitude::None),
        }
    }

    fn refusal(&self, sink: Sink, target: &Ty) -> String {
        let is_generic = self.declared(sink).is_some_and(|it| it.0.is_variable());
        let shown = if is_generic {
            format!(" for a `{}`", self.types.display(&target.with(Nullness::sure(Level::Parametric))))
        } else {
            String::new()
        };
        match sink {
            Sink::Argument(id, _) => {
                let of_class = class(self.db, id.class).filter(|_| method(self.db, id).is_constructor());
                format!("which `{}` does not accept{shown}", of_class.map_or(method(self.db, id).name, |it| it.name))
            }
            Sink::Result(_) => "and the result is not `@Nullable`".to_owned(),
            Sink::Field(id) => format!("and the field `{}` is not `@Nullable`", field(self.db, id).name),
            Sink::Element => "and the elements of the array are not `@Nullable`".to_owned(),
        }
    }

    fn declaration(&self, sink: Sink) -> Option<Span> {
        let (_, owner) = self.declared(sink).filter(|it| is_source(self.db, it.1.class()))?;
        if let Sink::Argument(id, index) = sink {
            parameter_span(self.db, id, index)
        } else {
            name_span(self.db, owner)
        }
    }

    pub(super) fn write(&mut self, place: &Expr, value: &Expr) {
        if !place.ty.is_reference() {
            return;
        }
        let given = self.value(value);
        match &place.kind {
            ExprKind::Field { receiver, field: id } => {
                let mut target = self.field_as_member(receiver.as_deref(), *id);
                if has_annotation(&field(self.db, *id).annotations, "MonotonicNonNull")
                    && self.owner != Owner::Field(*id)
                    && !self.types.is_strict()
                {
                    target = target.with(Nullness::NON_NULL);
                }
                self.pass_value(value, &given, &target, Sink::Field(*id));
                let stored = self.types.nullness_as(&given.ty, &target.shape);
                self.forget_field(*id, stored == Nullness::NON_NULL);
                self.note_set(receiver.as_deref(), *id);
                if let Some(path) = self.path_of(place) {
                    self.state.iter_mut().for_each(|it| it.known.add(path, bits_of(stored)));
                }
            }
            ExprKind::Element { array, .. } => {
                let array = self.value(array);
                let target = self.types.element_of(&array.ty).unwrap_or(Ty::unspecified(Doubt::Library));
                self.pass_value(value, &given, &target, Sink::Element);
            }
            _ => {}
        }
    }

    pub(super) fn return_statement(&mut self, value: Option<&Expr>, span: Span) {
        let Some(returning) = self.run.returning.clone() else { return };
        match value {
            Some(value) if value.ty == Type::BOOLEAN && returning.lambda.is_some() => {
                let [_, accepted] = self.split(value);
                join(&mut self.run.accepted, &accepted);
            }
            Some(value) => {
                returning.results.iter().for_each(|(ty, id)| self.pass_operand(value, ty, Sink::Result(*id)))
            }
            None => {}
        }
        if returning.lambda.is_none() {
            self.leave_member(span);
        }
        self.state = None;
    }
}
