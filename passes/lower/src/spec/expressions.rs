//! The Java expressions within specs.

use jvouch_contracts::{STRING, as_spec, is_reference};
use jvouch_ir::{Sort, Term};
use jvouch_semantics::FileRole;
use jvouch_semantics::model::{ClassId, Code, SpecType, Type};
use jvouch_semantics::tree::*;

use super::Scope;
use crate::builder::{non_null, null};
use crate::lowerer::Lowerer;
use crate::memory::{Checks, LOCSET, SEQUENCE, sort_of};
use crate::report::Obligation;

impl Lowerer<'_> {
    /// Whether the clause has no error. One that has is left out, since its error fails the build.
    pub fn is_usable(&mut self, clause: &Expr) -> bool {
        if !Part::Expr(clause).has_expr(&mut |it| it.kind == ExprKind::Error || it.ty.is_error()) {
            return true;
        }
        self.is_incomplete = true;
        if !matches!(clause.span.anchor.file().role(self.db), FileRole::Source | FileRole::Sidecar(_)) {
            self.unsupported(clause.span, "a contract that does not type check", Sort::Bool);
        }
        false
    }

    pub fn spec(&mut self, scope: &Scope, expr: &Expr) -> Term {
        use ExprKind::*;
        if expr.ty == Type::Spec(SpecType::Real) {
            return self.unsupported(expr.span, "`\\real`", Sort::Int);
        }
        match &expr.kind {
            Constant(constant) => self.constant(constant),
            Null => null(),
            This(class) => self.enclosing_instance(scope, *class, expr),
            Local(local) => self.spec_local(scope, *local, expr),
            Current => self.locals.current.clone().unwrap_or_else(null),
            Field { receiver, field } => self.spec_field(scope, receiver.as_deref(), *field, expr),
            Length(array) => {
                let array = self.dereferenced(scope, array);
                let length = self.length(&array);
                self.learn(scope, &length, Self::length_range(&length));
                length
            }
            Element { array, index } => self.spec_element(scope, array, index, expr),
            ClassLiteral(ty) => self.class_literal(ty),
            Call(call) => self.spec_call(scope, call, expr),
            Unary(op, operand) => {
                let operand = self.spec(scope, operand);
                self.defined(scope, Checks::unary(*op, &operand, &expr.ty, scope.arith), expr)
            }
            Binary(op, left, right) => self.spec_binary(scope, *op, left, right, expr),
            Concat(operands) => self.spec_concatenation(scope, operands, expr),
            Conditional { .. } if sort_of(&expr.ty) == LOCSET => self.set_value(scope, expr),
            Conditional { condition, then, otherwise } => {
                let condition = self.spec(scope, condition);
                let then = self.spec(&scope.under(&condition), then);
                condition.choose(&then, &self.spec(&scope.under(&condition.not()), otherwise))
            }
            Convert { conversion, operand, written } => {
                self.spec_conversion(scope, *conversion, operand, *written, expr)
            }
            InstanceOf { operand, pattern } => {
                let value = self.spec(scope, operand);
                self.spec_match(scope, pattern, &value, &operand.ty, false)
            }
            Sequence { value, .. } => self.spec(scope, value),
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
            SpecExpr::Old(operand) => self.spec(&scope.before(), operand),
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
                inner.variables.push((variable.id, self.spec(scope, value)));
                self.spec(&inner, body)
            }
            SpecExpr::Type(ty) => self.exact_class(ty),
            SpecExpr::BuiltIn(built_in, operands) => self.built_in(scope, *built_in, operands, expr),
            SpecExpr::Description(description) => self.description(scope, description),
            SpecExpr::Locations(_) => self.set_value(scope, expr),
            SpecExpr::Unsupported(name) => self.unsupported(expr.span, &format!("`{name}`"), sort_of(&expr.ty)),
        }
    }

    /// The value that an instance of a local class holds for a variable of the code around the class.
    pub fn captured_by(&mut self, object: &Term, class: ClassId, local: LocalId, ty: &Type) -> Term {
        self.apply(&format!("{} captures {}", class.0, local.0), &[object], sort_of(ty))
    }

    fn spec_local(&mut self, scope: &Scope, local: LocalId, expr: &Expr) -> Term {
        if let Some((local, object)) = local.captured().zip(scope.this.as_ref()) {
            let held = self.captured_by(object, scope.class, local, &expr.ty);
            if scope.this == self.activation.this && !scope.is_symbolic() && !self.locals.all.contains_key(&local) {
                let own = self.local(local, &expr.ty);
                self.assume(held.equals(&own));
            }
            return held;
        }
        let pattern_variables = self.locals.in_specs.iter().filter(|(anchor, ..)| *anchor == expr.span.anchor);
        let mut variables = scope
            .variables
            .iter()
            .rev()
            .map(|(id, it)| (id, it))
            .chain(pattern_variables.rev().map(|(_, id, it)| (id, it)));
        if let Some(parameter) = scope.parameters.get(local.0 as usize) {
            return parameter.clone();
        }
        if let Some((_, value)) = variables.find(|(id, _)| **id == local) {
            return value.clone();
        }
        match self.activation.entry_values.get(&local) {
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
    pub fn outer_instance(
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

    pub fn outer_of(&mut self, inner: &Term, class: ClassId) -> Term {
        self.apply(&format!("outer of {}", class.0), &[inner], Sort::Int)
    }

    /// An operand whose fields are about to be read.
    pub fn dereferenced(&mut self, scope: &Scope, expr: &Expr) -> Term {
        let object = self.spec(scope, expr);
        if !jvouch_contracts::is_this(expr) {
            self.require(scope, non_null(&object), undefined(expr, "`{}` may be null"));
        }
        self.existing(scope, expr, object)
    }

    /// In `\old`, an object that did not exist yet is replaced by one of which nothing is known.
    pub fn existing(&mut self, scope: &Scope, expr: &Expr, object: Term) -> Term {
        let mut may_be_new = |it: &Expr| match &it.kind {
            ExprKind::Local(id) => {
                let is_parameter = scope.parameters.len() > id.0 as usize
                    || scope.in_code && self.activation.entry_values.contains_key(id);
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

    pub(super) fn defined(&mut self, scope: &Scope, checks: Checks, expr: &Expr) -> Term {
        self.require(scope, checks.divisor_is_not_zero, undefined(expr, "`{}` may divide by zero"));
        self.require(scope, checks.fits, undefined(expr, "`{}` may overflow"));
        checks.value
    }

    fn spec_binary(&mut self, scope: &Scope, op: BinaryOp, left: &Expr, right: &Expr, expr: &Expr) -> Term {
        let polarity = |equal: Term| if op == BinaryOp::Equal { equal } else { equal.not() };
        if sort_of(&left.ty) == LOCSET {
            let (left, right) = (self.region(scope, left), self.region(scope, right));
            return polarity(self.regions_equal(&left, &right));
        }
        let first = self.spec(scope, left);
        let second = match op {
            BinaryOp::And | BinaryOp::Implies if scope.is_checked => self.spec(&scope.under(&first), right),
            BinaryOp::Or if scope.is_checked => self.spec(&scope.under(&first.not()), right),
            _ => self.spec(scope, right),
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
        if matches!(op, BinaryOp::Equal | BinaryOp::NotEqual)
            && let Some(is_same) = self.uncertain_equality(scope, [left, right], [&first, &second])
        {
            return polarity(is_same);
        }
        match Checks::binary(op, &first, &second, &expr.ty, scope.arith) {
            Some(checks) => self.defined(scope, checks, expr),
            None => self.unsupported(expr.span, "a bit operation on `\\bigint`", sort_of(&expr.ty)),
        }
    }

    fn spec_concatenation(&mut self, scope: &Scope, operands: &[Expr], expr: &Expr) -> Term {
        let mut contents = None;
        for operand in operands {
            let value = self.spec(scope, operand);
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

pub(super) fn undefined(expr: &Expr, what: &str) -> Obligation {
    Obligation::new(Code::Undefined, expr.span, format!("the spec may be undefined: {what}")).quoting(expr.span)
}
