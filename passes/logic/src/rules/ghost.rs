//! Spec statements: assertions, assumptions and ghost code.

use jvouch_contracts::{HeapField, is_reference, is_virtual, state_settings};
use jvouch_ir::{Sort, Term};
use jvouch_semantics::model::{Code, Span, Type};
use jvouch_semantics::tree::*;

use crate::memory::width_of;
use crate::{Logic, Obligation, Shown};

impl Logic<'_> {
    pub fn spec_statement(&mut self, spec: &SpecStatement, span: Span) {
        let scope = self.code_scope().checked();
        let failure = Obligation::new(Code::Assertion, span, "the assertion `{}` may not hold");
        match spec {
            SpecStatement::Assert(condition) => self.prove_clauses(&scope, &Term::bool(true), [condition], &failure),
            SpecStatement::Check(condition) => {
                let holds = self.conjunction(&scope, [condition]);
                self.check(holds, failure.quoting(condition.span));
            }
            SpecStatement::Assume(assumed) => self.assume_statement(assumed, span),
            SpecStatement::Set(expr) => self.ghost_statement(expr),
            SpecStatement::Havoc(locations) => {
                let region = self.locations(&scope, locations);
                self.limit_write(&region, span, "`{}` may write");
                self.havoc(&region, &[], None);
                for location in locations {
                    if let LocationKind::Local(Expr { kind: ExprKind::Local(id), ty, .. }) = &location.kind {
                        let value = self.any_value("havoc", ty);
                        self.assign_local(*id, value, span);
                    }
                }
            }
            SpecStatement::Reachable => self.expect_reachable(span, "no run reaches this statement"),
            SpecStatement::Show(_) => {}
            SpecStatement::Unsupported(name) => _ = self.unsupported(span, &format!("`{name}`"), Sort::Int),
        }
    }

    fn assume_statement(&mut self, assumed: &Expr, span: Span) {
        let class = self.frame.class;
        let (Some(settings), Some(this)) = (state_settings(self.db, assumed, class), self.frame.this.clone()) else {
            let scope = self.code_scope().checked();
            let fact = self.conjunction(&scope, [assumed]);
            let is_meant_to_stop = fact.as_bool() == Some(false);
            self.trust(span, "this `assume`");
            self.assume(fact);
            if !is_meant_to_stop {
                self.expect_reachable(
                    span,
                    "this assumption contradicts what is known, so the rest of the proof is empty",
                );
            }
            return;
        };
        for (state, value) in settings {
            self.write_heap_field(HeapField::State(state), &this, class, Term::bool(value), span);
            self.watch(Shown::StateChange { state, by: None, span }, vec![this.clone(), Term::bool(value)]);
        }
    }

    /// A `set` statement.
    fn ghost_statement(&mut self, expr: &Expr) {
        let (target, value) = match &expr.kind {
            ExprKind::Assign { target, value } | ExprKind::Update { target, value, .. } => (target, value),
            ExprKind::Call(call) => return self.ghost_call(call, expr.span),
            _ => return drop(self.unsupported(expr.span, "this `set` statement", Sort::Int)),
        };
        let scope = self.code_scope().checked();
        self.locals.updated = matches!(expr.kind, ExprKind::Update { .. }).then(|| self.term(&scope, target));
        let value = self.ghost_value(value, &target.ty);
        self.locals.updated = None;
        match &target.kind {
            ExprKind::Local(id) => self.assign_local(*id, value, expr.span),
            ExprKind::Field { field, .. } if jvouch_contracts::is_in_jdk(self.db, field.class) => {
                _ = self.unsupported(target.span, "a `set` of the state of a JDK object", Sort::Int)
            }
            ExprKind::Field { receiver, field } => {
                let (object, class) = self.receiver(&scope, receiver.as_deref(), field.class);
                let value = self.storable(value);
                self.write_field(*field, &object, class, value, target.span);
            }
            _ => _ = self.unsupported(target.span, "a `set` of anything but a ghost variable or field", Sort::Int),
        }
    }

    /// Calls a lemma by the ordinary call rule, so that its postcondition is assumed.
    fn ghost_call(&mut self, lemma: &Call, span: Span) {
        let scope = self.code_scope().checked();
        let receiver = lemma.receiver.as_ref().map(|it| self.receiver(&scope, Some(it), lemma.method.class));
        let mut arguments = Vec::new();
        for argument in &lemma.arguments {
            let value = self.ghost_value(argument, &argument.ty);
            arguments.push(self.storable(value));
        }
        if !self.may_be_called_in_specs(lemma.method) {
            return self.refuse_in_spec(lemma.method, span);
        }
        let call = jvouch_core::Call {
            method: lemma.method,
            dispatch: receiver.as_ref().filter(|_| is_virtual(self.db, lemma)).map(|it| it.1),
            receiver: lemma.receiver.clone(),
            arguments: lemma.arguments.clone(),
            throws: Vec::new(),
            span,
        };
        let invocation = self.invocation_of(&call, receiver.map(|it| it.0), &arguments);
        self.call(&invocation);
    }

    /// The value of a spec expression, converted for storing in a ghost variable of type `ty`.
    pub fn ghost_value(&mut self, value: &Expr, ty: &Type) -> Term {
        use ExprKind::*;
        let scope = self.code_scope().checked();
        let is_made = |it: &Expr| matches!(it.kind, New(_) | NewArray { .. } | ArrayLiteral(_) | ArrayClone(_));
        match &value.kind {
            ArrayLiteral(elements) => {
                let element = value.ty.element().unwrap_or(&Type::Error);
                let values: Vec<Term> = elements.iter().map(|it| self.ghost_value(it, element)).collect();
                self.array_of(&values, &value.ty)
            }
            NewArray { dimensions } if !dimensions.is_empty() => {
                let lengths: Vec<Term> = dimensions.iter().map(|it| self.ghost_value(it, &Type::INT)).collect();
                let failure = Obligation::new(Code::Bounds, value.span, "an array size in `{}` may be negative");
                self.prove(Term::all(lengths.iter().map(|it| Term::int(0).at_most(it))), failure.quoting(value.span));
                self.blank_array(&lengths, &value.ty)
            }
            ArrayClone(original) => {
                let array = self.dereferenced(&scope, original);
                self.array_clone(&array, original)
            }
            _ if is_reference(ty) && Part::Expr(value).has_expr(&mut |it| is_made(it)) => {
                self.unsupported(value.span, "a ghost variable that holds a new object", Sort::Int)
            }
            _ => {
                let term = self.term(&scope, value);
                width_of(ty).filter(|_| self.is_bounded).map_or(term.clone(), |width| term.wrap(width))
            }
        }
    }
}
