//! Assignments to locals, fields and elements, in code and in ghost code.

use jvouch_contracts::*;
use jvouch_ir::{Sort, Term};
use jvouch_semantics::model::{ClassId, Code, FieldId, Flags, Span, Type};
use jvouch_semantics::tree::*;
use jvouch_semantics::{class, field};

use super::exceptions::ARRAY_STORE;
use super::expressions::{assigns, one_element, runs_code};
use crate::builder::{non_null, null};
use crate::lowerer::Lowerer;
use crate::memory::{Region, View, sort_of, width_of};
use crate::report::{Obligation, Subject};

/// The left side of an assignment, with its operands evaluated.
enum Target<'db> {
    Local(LocalId),
    Field { id: FieldId, object: Term, class: ClassId, receiver: Option<&'db Expr> },
    Element { array: Term, index: Term, operand: &'db Expr },
}

impl<'db> Lowerer<'db> {
    fn target(&mut self, target: &'db Expr, value: &'db Expr) -> Option<Target<'db>> {
        let (assigns, is_quiet) = (assigns(value), !runs_code(value));
        let keep = |this: &mut Self, term: &Term| {
            if assigns {
                this.pin("operand", term)
            } else if is_quiet {
                term.clone()
            } else {
                this.pin_heap(term)
            }
        };
        Some(match &target.kind {
            ExprKind::Local(id) => Target::Local(*id),
            ExprKind::Field { receiver, field } => {
                let (object, class) = self.field_owner(receiver.as_deref(), *field, true);
                let object = if receiver.as_deref().is_some_and(is_this) { object } else { keep(self, &object) };
                Target::Field { id: *field, object, class, receiver: receiver.as_deref() }
            }
            ExprKind::Element { array, index } => {
                let operands = self.operands(&[array, index], true);
                Target::Element { array: keep(self, &operands[0]), index: keep(self, &operands[1]), operand: array }
            }
            ExprKind::Sequence { discarded, value: inner } => {
                self.expr(discarded);
                return self.target(inner, value);
            }
            _ => return None,
        })
    }

    fn reach(&mut self, target: &Target<'db>, expr: &Expr) {
        match target {
            Target::Local(_) => {}
            Target::Field { id, object, receiver, .. } => self.reach_field(object, *receiver, *id, expr),
            Target::Element { array, index, operand } => self.check_index(array, index, operand, expr),
        }
    }

    pub fn assign(&mut self, target: &'db Expr, value: &'db Expr, expr: &'db Expr) -> Term {
        let Some(place) = self.target(target, value) else {
            return self.unsupported(expr.span, "this assignment", sort_of(&expr.ty));
        };
        let assigned = self.expr(value);
        let is_lazy = matches!(place, Target::Field { receiver: None, .. });
        let assigned = if is_lazy { self.pin_heap(&assigned) } else { assigned };
        self.note_upcast(value, &target.ty);
        self.reach(&place, target);
        self.write(place, assigned, target, expr.span)
    }

    pub fn update(&mut self, target: &'db Expr, value: &'db Expr, is_postfix: bool, expr: &'db Expr) -> Term {
        let Some(place) = self.target(target, value) else {
            return self.unsupported(expr.span, "this assignment", sort_of(&expr.ty));
        };
        self.reach(&place, target);
        let old = match &place {
            Target::Local(id) => self.local(*id, &target.ty),
            Target::Field { id, object, class, .. } => self.read_code_field(*id, object, *class, target),
            Target::Element { array, index, operand } => self.element_value(array, index, operand, target),
        };
        let kept = if is_postfix { self.pin("before", &old) } else { old.clone() };
        let outer = self.locals.current.replace(old);
        let new = self.expr(value);
        self.locals.current = outer;
        let new = self.write(place, new, target, expr.span);
        if is_postfix { kept } else { new }
    }

    /// Returns the value that was written.
    fn write(&mut self, place: Target<'db>, value: Term, target: &Expr, span: Span) -> Term {
        match place {
            Target::Local(id) => {
                self.assign_local(id, value, span);
                self.local(id, &target.ty)
            }
            Target::Field { id, object, class, .. } => {
                let value = self.pin_heap(&value);
                self.write_field(id, &object, class, value.clone(), target.span);
                self.show(Subject::Quoted(target.span), &value, &target.ty, span);
                value
            }
            Target::Element { array, index, operand } => {
                let value = self.pin_heap(&value);
                self.check_store(&array, &value, operand, span);
                self.limit_write(&one_element(&array, &index, &operand.ty), target.span, "`{}` is written");
                let slot = HeapField::Elements(ElementKind::of_array(&operand.ty));
                let elements = self.load(slot, &array, &View::Current).store(&index, &value);
                self.store(slot, &array, elements);
                self.forget_views_of(slot, &array);
                value
            }
        }
    }

    fn check_store(&mut self, array: &Term, value: &Term, operand: &Expr, span: Span) {
        let leaf = operand.ty.innermost();
        let is_final =
            leaf.class_id().and_then(|it| class(self.db, it)).is_some_and(|it| it.flags.contains(Flags::FINAL));
        if leaf.is_primitive() || is_final || is_enum(self.db, leaf) || *value == null() {
            return;
        }
        let may_hold = self.may_hold(array, value);
        let message = "the array's run-time class may not accept the value in `{}`";
        self.fault(may_hold, ClassId::named(ARRAY_STORE), Obligation::new(Code::Cast, span, message).quoting(span));
    }

    pub fn write_field(&mut self, id: FieldId, object: &Term, class: ClassId, value: Term, span: Span) {
        // Only `new` gives an enum constant its value, and a goal here would send every enum to the prover.
        if is_non_null_field(self.db, id) && !field(self.db, id).flags.contains(Flags::ENUM_CONSTANT) {
            let message = format!("null may be stored in `{}`, which is not `nullable`", field(self.db, id).name);
            self.prove(non_null(&value), Obligation::new(Code::Null, span, message));
        }
        self.write_slot(HeapField::Declared(id), object, class, value, span);
    }

    pub fn write_slot(&mut self, slot: HeapField, object: &Term, class: ClassId, value: Term, span: Span) {
        let object = self.pin_heap(object);
        self.limit_write(&Region::Cell(slot, object.clone()), span, "`{}` is written");
        for owner in dependent_invariants(self.db, slot, Some(class)) {
            self.suspect(owner, slot.is_static(self.db), &object, class, span);
        }
        self.store(slot, &object, value);
        self.forget_models(slot, &object);
    }

    /// A `set` statement.
    pub fn ghost_statement(&mut self, expr: &'db Expr) {
        let (target, value) = match &expr.kind {
            ExprKind::Assign { target, value } | ExprKind::Update { target, value, .. } => (target, value),
            ExprKind::Call(_) => return drop(self.ghost_call(expr)),
            _ => return drop(self.unsupported(expr.span, "this `set` statement", Sort::Int)),
        };
        let scope = self.code_scope().checked();
        let current = matches!(expr.kind, ExprKind::Update { .. }).then(|| self.spec(&scope, target));
        let outer = std::mem::replace(&mut self.locals.current, current);
        let value = self.ghost_value(value, &target.ty);
        self.locals.current = outer;
        match &target.kind {
            ExprKind::Local(id) => self.assign_local(*id, value, expr.span),
            ExprKind::Field { receiver, field } => {
                let (object, class) = self.spec_receiver(&scope, receiver.as_deref(), field.class);
                let value = self.storable(value);
                self.write_field(*field, &object, class, value, target.span);
            }
            _ => _ = self.unsupported(target.span, "a `set` of anything but a ghost variable or field", Sort::Int),
        }
    }

    /// A lemma is called as code would call it, so that its postcondition is learnt.
    fn ghost_call(&mut self, expr: &'db Expr) -> Option<Term> {
        let ExprKind::Call(call) = &expr.kind else { return None };
        let scope = self.code_scope().checked();
        let receiver = call.receiver.as_ref().map(|it| self.dereferenced(&scope, it));
        let arguments = call
            .arguments
            .iter()
            .map(|it| self.ghost_value(it, &it.ty))
            .collect::<Vec<_>>()
            .into_iter()
            .map(|it| self.storable(it))
            .collect();
        let site = jvouch_effects::CallSite::of_call(self.db, call);
        Some(self.invoke(super::Invocation {
            receiver,
            arguments,
            ..super::Invocation::implicit(site, null(), expr.span)
        }))
    }

    /// The value of a spec expression, as a variable of the type can hold it.
    pub fn ghost_value(&mut self, value: &'db Expr, ty: &Type) -> Term {
        use ExprKind::*;
        let is_made = |it: &Expr| matches!(it.kind, New(_) | NewArray { .. } | ArrayLiteral(_) | ArrayClone(_));
        if is_made(value) && value.ty.element().is_some() {
            return self.expr(value);
        }
        if jvouch_contracts::is_reference(ty) && Part::Expr(value).has_expr(&mut |it| is_made(it)) {
            return self.unsupported(value.span, "a ghost variable that holds a new object", Sort::Int);
        }
        let term = self.spec(&self.code_scope().checked(), value);
        width_of(ty).filter(|_| self.is_bounded()).map_or(term.clone(), |width| term.wrap(width))
    }
}
