//! Java's expressions, in code and in specs.

use jvouch_contracts::{STRING, as_spec, is_reference};
use jvouch_ir::{Sort, Term};
use jvouch_semantics::FileRole;
use jvouch_semantics::model::{ClassId, Code, SpecType, Type};
use jvouch_semantics::tree::*;

use super::Scope;
use super::Translator;
use crate::emitter::{non_null, null};
use crate::memory::{Checks, LOCSET, SEQUENCE, sort_of};
use crate::report::Obligation;

impl Translator<'_> {
    /// Whether the clause has no error. A clause with an error can be left out, since the error fails the build anyway.
    pub(crate) fn is_usable(&mut self, clause: &Expr) -> bool {
        if !Part::Expr(clause).has_expr(&mut |it| it.kind == ExprKind::Error || it.ty.is_error()) {
            return true;
        }

        if !matches!(clause.span.anchor.file().role(self.db), FileRole::Source | FileRole::Sidecar(_)) {
            self.unsupported(clause.span, "a contract that does not type check", Sort::Bool);
        }
        false
    }

    pub(crate) fn term(&mut self, scope: &Scope, expr: &Expr) -> Term {
        use ExprKind::*;
        if expr.ty == Type::Spec(SpecType::Real) {
            return self.unsupported(expr.span, "`\\real`", Sort::Int);
        }
        match &expr.kind {
            Constant(constant) => self.constant(constant),
            Null => null(),
            This(class) => self.enclosing_instance(scope, *class, expr),
            Local(local) => self.local_value(scope, *local, expr),
            Current => self.locals.updated.clone().unwrap_or_else(null),
            Field { receiver, field } => self.field_value(scope, receiver.as_deref(), *field, expr),
            Length(array) => {
                let array = self.dereferenced(scope, array);
                let length = self.length(&array);
                self.learn(scope, &length, crate::Memory::length_range(&length));
                length
            }
            Element { array, index } => self.element_value(scope, array, index, expr),
            ClassLiteral(ty) => self.class_literal(ty),
            Call(call) => self.spec_call(scope, call, expr),
            Unary(op, operand) => {
                let operand = self.term(scope, operand);
                self.defined(scope, Checks::unary(*op, &operand, &expr.ty, scope.arith), expr)
            }
            Binary(op, left, right) => self.binary(scope, *op, left, right, expr),
            Concat(operands) => self.concatenation_in_spec(scope, operands, expr),
            Conditional { .. } if sort_of(&expr.ty) == LOCSET => self.set_value(scope, expr),
            Conditional { condition, then, otherwise } => {
                let condition = self.term(scope, condition);
                if let Some(holds) = condition.as_bool().filter(|_| !scope.is_checked) {
                    return self.term(scope, if holds { then } else { otherwise });
                }
                let then = self.term(&scope.under(&condition), then);
                condition.choose(&then, &self.term(&scope.under(&condition.not()), otherwise))
            }
            Convert { conversion, operand, written } => self.conversion(scope, *conversion, operand, *written, expr),
            InstanceOf { operand, pattern } => {
                let value = self.term(scope, operand);
                self.matches(scope, pattern, &value, &operand.ty, false)
            }
            Sequence { value, .. } => self.term(scope, value),
            Spec(spec) => self.spec_form(scope, spec, expr),
            New(_) | NewArray { .. } | ArrayLiteral(_) | ArrayClone(_) => self.spec_creation(scope, expr),
            Switch(switch) => self.spec_switch(scope, switch, expr),
            Lambda(_) => self.unsupported(expr.span, "a lambda in a spec", Sort::Int),
            Assign { .. } | Update { .. } | Error => {
                self.unsupported(expr.span, "this spec expression", sort_of(&expr.ty))
            }
        }
    }

    fn spec_form(&mut self, scope: &Scope, spec: &SpecExpr, expr: &Expr) -> Term {
        match spec {
            SpecExpr::Result => match &scope.result {
                Some(result) => result.clone(),
                None => self.unsupported(expr.span, "`\\result` in this clause", sort_of(&expr.ty)),
            },
            SpecExpr::Old(operand) => self.term(&scope.before(), operand),
            SpecExpr::LoopCount => match self.locals.rounds.last() {
                Some(rounds) => Term::from(rounds),
                None => self.unsupported(expr.span, "a loop's count outside the loop", Sort::Int),
            },
            _ if sort_of(&expr.ty) == LOCSET => self.set_value(scope, expr),
            SpecExpr::Quantified { quantifier, variables, range, body } => {
                self.quantified(scope, *quantifier, variables, range.as_ref(), body, expr)
            }
            SpecExpr::Let { variable, value, body } => {
                let mut inner = scope.clone();
                inner.variables.push((variable.id, self.term(scope, value)));
                self.term(&inner, body)
            }
            SpecExpr::Type(ty) => self.exact_class(ty),
            SpecExpr::BuiltIn(built_in, operands) => self.built_in(scope, *built_in, operands, expr),
            SpecExpr::Description(description) => self.description(scope, description),
            SpecExpr::Locations(_) => self.set_value(scope, expr),
            SpecExpr::Unsupported(name) => self.unsupported(expr.span, &format!("`{name}`"), sort_of(&expr.ty)),
        }
    }

    fn local_value(&mut self, scope: &Scope, local: LocalId, expr: &Expr) -> Term {
        if scope.is_operand {
            return self.local(local, &expr.ty);
        }
        if let Some((local, object)) = local.captured().zip(scope.this.as_ref()) {
            let held = self.captured_by(object, scope.class, local, &expr.ty);
            if scope.this == self.frame.this && !scope.is_symbolic() && !self.frame.variables.contains_key(&local) {
                let own = self.local(local, &expr.ty);
                self.assume(held.equals(&own));
            }
            return held;
        }
        if let Some(parameter) = scope.parameters.get(local.0 as usize) {
            return parameter.clone();
        }
        let of_patterns = self.locals.in_specs.iter().filter(|(anchor, ..)| *anchor == expr.span.anchor);
        let bound = scope.variables.iter().rev().map(|(id, it)| (id, it));
        if let Some((_, value)) = bound.chain(of_patterns.rev().map(|(_, id, it)| (id, it))).find(|it| *it.0 == local) {
            return value.clone();
        }
        match self.frame.entry_values.get(&local) {
            Some(value) if scope.in_code && scope.in_old => value.clone(),
            _ if scope.in_code => self.local(local, &expr.ty),
            _ => self.unsupported(expr.span, "a captured variable in a contract", sort_of(&expr.ty)),
        }
    }

    fn enclosing_instance(&mut self, scope: &Scope, class: ClassId, expr: &Expr) -> Term {
        match scope.this.clone().and_then(|this| self.outer_instance(this, scope.class, class, scope)) {
            Some(instance) => instance,
            None => self.unsupported(expr.span, "this use of `this`", Sort::Int),
        }
    }

    /// Goes outward from an instance of `from` to its enclosing instance of `to`.
    pub(crate) fn outer_instance(
        &mut self,
        mut instance: Term,
        mut from: ClassId,
        to: ClassId,
        scope: &Scope,
    ) -> Option<Term> {
        while from != to {
            let outer = jvouch_semantics::class(self.db, from)?.outer?;
            let inner = instance;
            instance = self.outer_of(&inner, from);
            let is_older = instance.within(&Term::int(1), &inner).and(&self.has_type(&instance, &Type::class(outer)));
            self.learn(scope, &instance, null().less(&inner).implies(&is_older));
            from = outer;
        }
        Some(instance)
    }

    pub(crate) fn outer_of(&mut self, inner: &Term, class: ClassId) -> Term {
        self.apply(&format!("outer of {}", class.0), &[inner], Sort::Int)
    }

    /// Translates an operand that is about to be dereferenced. In a checked spec, it must not be null.
    pub(crate) fn dereferenced(&mut self, scope: &Scope, expr: &Expr) -> Term {
        let object = self.term(scope, expr);
        if !jvouch_contracts::is_this(expr) {
            self.require(scope, non_null(&object), undefined(expr, "`{}` may be null"));
        }
        self.existing(scope, expr, object)
    }

    /// Inside `\old`, replaces an object that did not exist yet by one about which nothing is known.
    pub(crate) fn existing(&mut self, scope: &Scope, expr: &Expr, object: Term) -> Term {
        let mut may_be_new = |it: &Expr| match &it.kind {
            ExprKind::Local(id) => {
                let is_parameter =
                    scope.parameters.len() > id.0 as usize || scope.in_code && self.frame.entry_values.contains_key(id);
                !it.ty.is_primitive() && it.ty != Type::Spec(SpecType::BigInt) && !is_parameter
            }
            ExprKind::This(_) => scope.this_is_new,
            _ => matches!(as_spec(it), Some(SpecExpr::Result)),
        };
        if !scope.in_old
            || !is_reference(&expr.ty)
            || jvouch_contracts::is_immutable(&expr.ty)
            || !Part::Expr(expr).has_expr(&mut may_be_new)
        {
            return object;
        }
        object.less(&self.allocation(&scope.now)).choose(&object, &null().minus(&object))
    }

    pub(crate) fn defined(&mut self, scope: &Scope, checks: Checks, expr: &Expr) -> Term {
        self.require(scope, checks.divisor_is_not_zero, undefined(expr, "`{}` may divide by zero"));
        if !scope.is_operand {
            self.require(scope, checks.fits, undefined(expr, "`{}` may overflow"));
        } else if self.frame.is_specified {
            let failure = Obligation::new(Code::Overflow, expr.span, "`{}` may overflow").quoting(expr.span);
            self.prove(scope.everywhere(&checks.fits), failure);
        }
        checks.value
    }

    fn binary(&mut self, scope: &Scope, op: BinaryOp, left: &Expr, right: &Expr, expr: &Expr) -> Term {
        let polarity = |equal: Term| if op == BinaryOp::Equal { equal } else { equal.not() };
        if sort_of(&left.ty) == LOCSET {
            let (left, right) = (self.region(scope, left), self.region(scope, right));
            return polarity(self.regions_equal(&left, &right));
        }
        let first = self.term(scope, left);
        let second = match op {
            BinaryOp::And if first.as_bool() == Some(false) && !scope.is_checked => return first,
            BinaryOp::Implies if first.as_bool() == Some(false) && !scope.is_checked => return Term::bool(true),
            BinaryOp::And | BinaryOp::Implies if scope.has_obligations() => self.term(&scope.under(&first), right),
            BinaryOp::Or if scope.has_obligations() => self.term(&scope.under(&first.not()), right),
            _ => self.term(scope, right),
        };
        if first.sort() != second.sort() {
            return self.unsupported(expr.span, "an operator on these two types", sort_of(&expr.ty));
        }
        if *first.sort() == SEQUENCE {
            let is_sum = op == BinaryOp::Add;
            return if is_sum {
                self.concatenation(&first, &second)
            } else {
                polarity(self.sequences_equal(&first, &second))
            };
        }
        // Objects of different static types may be told apart by their classes.
        let is_object = |it: &Expr| is_reference(&it.ty) && it.ty != Type::Null;
        self.vocabulary.tests_types |= scope.is_operand && is_object(left) && is_object(right) && left.ty != right.ty;
        if matches!(op, BinaryOp::Equal | BinaryOp::NotEqual)
            && !scope.is_operand
            && let Some(is_same) = self.uncertain_equality(scope, [left, right], [&first, &second])
        {
            return polarity(is_same);
        }
        match Checks::binary(op, &first, &second, &expr.ty, scope.arith) {
            Some(checks) => self.defined(scope, checks, expr),
            None => self.unsupported(expr.span, "a bit operation on `\\bigint`", sort_of(&expr.ty)),
        }
    }

    fn concatenation_in_spec(&mut self, scope: &Scope, operands: &[Expr], expr: &Expr) -> Term {
        let mut contents = None;
        for operand in operands {
            let value = self.term(scope, operand);
            let Some(text) = self.text_of(&value, &operand.ty, &scope.now) else {
                return self.unsupported(operand.span, "the conversion of this value to a string in a spec", Sort::Int);
            };
            let length = self.text_length_range(&text, &value, &operand.ty);
            self.learn(scope, &text, length);
            contents = Some(contents.map_or(text.clone(), |it| self.concatenation(&it, &text)));
        }
        let Some(contents) = contents else { return self.unsupported(expr.span, "an empty concatenation", Sort::Int) };
        let string = self.apply("string", &[&contents], Sort::Int);
        let own = self.string_contents(&string, &scope.now);
        let class = self.has_exact_class(&string, &Type::class(ClassId::named(STRING)));
        let facts = Term::all([null().less(&string), class, self.sequences_equal(&own, &contents)]);
        self.learn(scope, &string, facts);
        string
    }
}

pub(crate) fn undefined(expr: &Expr, what: &str) -> Obligation {
    Obligation::new(Code::Undefined, expr.span, format!("the spec may be undefined: {what}")).quoting(expr.span)
}
