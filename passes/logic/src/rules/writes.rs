//! Writes to fields and elements. Each is checked against the frames in force, and unpacks the objects whose invariants
//! it may break.

use jvouch_contracts::*;
use jvouch_ir::{Sort, Term};
use jvouch_semantics::field;
use jvouch_semantics::model::{ClassId, Code, FieldId, Flags, Span};
use jvouch_semantics::tree::{Expr, ExprKind};

use crate::memory::{Region, Snapshot};
use crate::{Logic, Obligation, Subject, non_null};

impl Logic<'_> {
    /// Translates `place = value`. The null and bounds checks on the place have already passed.
    pub fn write(&mut self, place: &Expr, value: &Expr, span: Span) {
        match &place.kind {
            ExprKind::Field { receiver, field } => {
                let scope = self.operand_scope();
                let (object, class) = self.receiver(&scope, receiver.as_deref(), field.class);
                let (db, own) = (self.db, self.frame.method);
                let is_first = self.frame.this.as_ref() == Some(&object)
                    && own.is_none_or(|it| jvouch_semantics::method(db, it).is_constructor());
                self.note_change_of_key(|| {
                    !is_first && crate::terms::decides_equality(db, HeapField::Declared(*field))
                });
                let value = self.operand(value);
                let value = self.pin_heap(&value);
                self.write_shared_field(*field, &object, class, value.clone(), place.span);
                self.show(Subject::Quoted(place.span), &value, &place.ty, span);
            }
            ExprKind::Element { array, index } => {
                let kind = ElementKind::of_array(&array.ty);
                let [array, index, value] = [&**array, index, value].map(|it| {
                    let value = self.operand(it);
                    self.pin_heap(&value)
                });
                let (from, to) = (index.clone(), index.plus(&Term::int(1)));
                let written = Region::Range { kind: Some(kind), array: array.clone(), from, to };
                self.limit_own_write(&written, place.span);
                let elements = self.load(HeapField::Elements(kind), &array, &Snapshot::Current).store(&index, &value);
                self.store(HeapField::Elements(kind), &array, elements);
                self.havoc_sharers(&written);
            }
            _ => _ = self.unsupported(span, "this assignment", Sort::Int),
        }
    }

    /// Writes a field. If other threads can see the write at once, it is an atomic step.
    fn write_shared_field(&mut self, id: FieldId, object: &Term, class: ClassId, value: Term, span: Span) {
        let is_step = self.is_visible_write(id, object);
        if is_step.as_bool() == Some(false) {
            return self.write_field(id, object, class, value, span);
        }
        let (object, is_step) = (self.pin_heap(object), self.pin("is a step", &is_step));
        self.take_step(&is_step, span);
        let before = Snapshot::Saved(self.save_shared());
        self.write_field(id, &object, class, value, span);
        self.publish_write(&before, span);
        self.commit(&is_step);
    }

    fn limit_own_write(&mut self, written: &Region, span: Span) {
        let what = if self.scapegoat.is_some() { "`{}` may write" } else { "`{}` is written" };
        self.limit_write(written, span, what);
    }

    /// Havocs the views that share state with the written region, such as an `Arrays.asList` of an array.
    fn havoc_sharers(&mut self, written: &Region) {
        let shared = self.shared_with(written, None);
        if !shared.parts().is_empty() {
            self.havoc(&shared, &[], None);
        }
    }

    pub(crate) fn write_field(&mut self, id: FieldId, object: &Term, class: ClassId, value: Term, span: Span) {
        // An enum constant is always set by `new`, so skip its null check, which would send every enum to the prover.
        let is_constant = field(self.db, id).flags.contains(Flags::ENUM_CONSTANT);
        if is_non_null_field(self.db, id) && !is_constant && is_source(self.db, self.frame.class) {
            let message = format!("null may be stored in `{}`, which is not `nullable`", field(self.db, id).name);
            self.prove(non_null(&value), Obligation::new(Code::Null, span, message));
        }
        match self.established.field_so_far(object, id).cloned() {
            Some(variable) => self.set(&variable, value),
            None => self.write_heap_field(HeapField::Declared(id), object, class, value, span),
        }
    }

    pub(crate) fn write_heap_field(
        &mut self,
        written: HeapField,
        object: &Term,
        class: ClassId,
        value: Term,
        span: Span,
    ) {
        let db = self.db;
        let object = self.pin_heap(object);
        self.limit_own_write(&Region::Location(written, object.clone()), span);
        for owner in dependent_invariants(db, written, Some(class)) {
            self.unpack(owner, written.is_static(db), &object, class, span);
        }
        self.store(written, &object, value);
        self.havoc_models(written, &object);
    }

    /// Records that the code stores or passes on its `this`. With `is_kept`, the reference may outlive the call that
    /// gets it.
    pub fn let_this_escape(&mut self, is_kept: bool) {
        if self.frame.this == self.activation.this {
            let flags = [self.activation.has_escaped.clone(), self.activation.is_kept.clone().filter(|_| is_kept)];
            flags.iter().flatten().for_each(|it| self.set(it, Term::bool(true)));
        }
    }
}
