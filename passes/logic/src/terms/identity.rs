//! Pure methods that allocate their results. Equal calls are translated to the same term, although they return
//! different objects. So anything that could tell those objects apart must not treat them as the same.

use jvouch_contracts::*;
use jvouch_effects::{Node, Traits, summary};
use jvouch_ir::{self as ir, Op, Sort, Term};
use jvouch_semantics::model::{Flags, MethodId, Type};
use jvouch_semantics::tree::*;
use jvouch_semantics::{Db, class, method};

use super::Translator;
use super::{PureCall, Scope};
use crate::emitter::{is_null, non_null};
use crate::memory::sort_of;
use crate::vocabulary::Set;

/// Whether `==` on the operand may compare identities. A `\key` counts, since it may be the object's identity.
fn has_identity(db: &dyn Db, operand: &Expr) -> bool {
    is_reference(&operand.ty) && operand.kind != ExprKind::Null && !is_enum(db, &operand.ty)
        || matches!(as_spec(operand), Some(SpecExpr::BuiltIn(BuiltIn::Key, _)))
}

/// Whether the term is a result of the function `maker`, or is read from one. Using such a result as an index or a
/// condition does not count.
fn comes_from(term: &Term, maker: &str, seen: &mut Set<usize>) -> bool {
    let ir::Node::Op(op, operands) = term.node() else { return false };
    let holders = match op {
        Op::Apply(function) if function.name == maker => return true,
        Op::Apply(_) => &operands[..],
        Op::Select if matches!(operands[0].node(), ir::Node::Variable(_)) => &operands[1..],
        Op::Select => &operands[..1],
        Op::IfThenElse => &operands[1..],
        _ => &[],
    };
    seen.insert(term.address()) && holders.iter().any(|it| comes_from(it, maker, seen))
}

fn is_new_string_or_box(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Convert { conversion: Conversion::Cast, operand, .. } => is_new_string_or_box(operand),
        kind => matches!(kind, ExprKind::Concat(_) | ExprKind::Convert { conversion: Conversion::Box, .. }),
    }
}

/// Whether the pure method may compare two objects by identity.
fn compares_identities(db: &dyn Db, id: MethodId, seen: &mut Vec<MethodId>) -> bool {
    if seen.contains(&id) {
        return false;
    }
    seen.push(id);
    if method(db, id).flags.contains(Flags::IMPLICIT) {
        return class(db, id.class).is_some_and(|it| it.fields.iter().any(|it| !is_immutable(&it.ty)));
    }
    let mut compares = |expr: &Expr| match &expr.kind {
        ExprKind::Binary(BinaryOp::Equal | BinaryOp::NotEqual, left, right) => {
            [left, right].iter().all(|it| has_identity(db, it))
        }
        ExprKind::Call(call) => compares_identities(db, call.method, seen),
        _ => false,
    };
    contract(db, id).expressions().any(|it| Part::Expr(it).has_expr(&mut compares))
}

impl Translator<'_> {
    /// Whether two calls in one state give the very same object.
    pub(crate) fn returns_no_new_object(&self, id: MethodId) -> bool {
        let declared = method(self.db, id);
        let leaf = declared.result.element().map_or(declared.result.class_id(), |_| Some(id.class));
        let is_tracked = leaf.is_some_and(|it| is_source(self.db, it));
        let overriders = (!declared.is_static()).then_some(Node::Overriders(id, id.class));
        let mut summaries = overriders.into_iter().chain([Node::Method(id)]).map(|it| summary(self.db, it));
        summaries.all(|it| !it.traits.contains(Traits::MAKES_OBJECTS) || is_tracked && !it.returns.may_be_fresh())
    }

    /// Whether the expression is a call of a pure method that may allocate its result, and so has no fixed identity.
    fn may_be_made_anew(&mut self, expr: &Expr) -> bool {
        let call = match (&expr.kind, as_spec(expr)) {
            (ExprKind::Call(call), _) => call,
            (ExprKind::Convert { operand, .. }, _) if is_reference(&expr.ty) => return self.may_be_made_anew(operand),
            (ExprKind::Conditional { then, otherwise, .. }, _) => {
                return self.may_be_made_anew(then) || self.may_be_made_anew(otherwise);
            }
            (_, Some(SpecExpr::Old(operand))) => return self.may_be_made_anew(operand),
            _ => return false,
        };
        is_reference(&expr.ty)
            && is_source(self.db, call.method.class)
            && !self.returns_no_new_object(call.method)
            && self.definition_of(call.method).is_none()
    }

    /// Records the function that `value` applies, if the pure method may allocate its result.
    pub(crate) fn note_maker(&mut self, id: MethodId, value: &Term) {
        let ty = &method(self.db, id).result;
        if let ir::Node::Op(Op::Apply(function), _) = value.node()
            && is_reference(ty)
            && !is_enum(self.db, ty)
            && !self.returns_no_new_object(id)
        {
            self.symbols.makers.insert(function.name.clone());
        }
    }

    /// Whether all the terms come from the same pure method that allocates its result. This is false inside a
    /// definition, which describes a single call.
    fn have_one_maker(&self, scope: &Scope, terms: &[&Term]) -> bool {
        !scope.is_symbolic()
            && self.symbols.makers.iter().any(|name| terms.iter().all(|it| comes_from(it, name, &mut Set::default())))
    }

    /// The meaning of `left == right`, if equal terms need not stand for the same object.
    pub(crate) fn uncertain_equality(
        &mut self,
        scope: &Scope,
        operands: [&Expr; 2],
        [first, second]: [&Term; 2],
    ) -> Option<Term> {
        let is_uncertain = operands.iter().all(|it| has_identity(self.db, it))
            && (operands.iter().any(|it| self.may_be_made_anew(it))
                || operands.iter().all(|it| is_new_string_or_box(it))
                || self.have_one_maker(scope, &[first, second]));
        is_uncertain.then(|| {
            let (is_same, _) = self.value_depending_on(scope, &[first, second], "is the same object", Sort::Bool);
            first.equals(second).and(&is_null(first).or(&is_same))
        })
    }

    /// Returns `value`, the result of a pure call. If the callee may observe the identity of an object that another
    /// pure method allocates, returns an unknown value instead.
    pub(crate) fn unless_identity_shows(&mut self, scope: &Scope, applied: &PureCall, value: Term) -> Term {
        let (id, declared) = (applied.method, method(self.db, applied.method));
        let objects = applied.arguments.iter().zip(&declared.parameters).filter(|it| is_reference(&it.1.ty));
        let mut made: Vec<&Term> = applied.this().into_iter().chain(objects.map(|it| it.0)).collect();
        made.retain(|it| self.have_one_maker(scope, &[it]));
        if made.is_empty() {
            return value;
        }
        let varies = summary(self.db, Node::Method(id)).traits.contains(Traits::VARIES);
        let compares = !is_reference(&declared.result) && compares_identities(self.db, id, &mut Vec::new());
        let mut ways = Vec::new();
        for (index, object) in made.iter().enumerate() {
            let twins = made[..index].iter().filter(|it| compares && self.have_one_maker(scope, &[object, it]));
            let shows = Term::any(twins.map(|it| it.equals(object)).chain([Term::bool(varies)]));
            if shows.as_bool() != Some(false) {
                let goes_by_content =
                    if is_in_jdk(self.db, id.class) { self.is_string_or_box(object) } else { Term::bool(false) };
                ways.push(Term::all([shows, non_null(object), goes_by_content.not()]));
            }
        }
        if ways.is_empty() {
            return value;
        }
        let (unknown, _) = self.value_depending_on(scope, &[&value], "by identity", sort_of(&declared.result));
        let is_present = if contract(self.db, id).nullness.result { non_null(&unknown) } else { Term::bool(true) };
        let is_typed = self.has_type(&unknown, &declared.result);
        self.learn(scope, &unknown, is_typed.and(&is_present));
        Term::any(ways).choose(&unknown, &value)
    }

    fn is_string_or_box(&mut self, object: &Term) -> Term {
        let types = self.vocabulary.types.iter().filter(|it| it.class_id().is_some() && is_immutable(it));
        let types: Vec<Type> = types.cloned().collect();
        Term::any(types.iter().map(|it| self.is_instance(object, it)).collect::<Vec<_>>())
    }
}
