//! Postconditions: the result, and what is written.

use itertools::Itertools;
use jvouch_contracts::STRING;
use jvouch_semantics::model::{ClassId, Type};
use jvouch_semantics::tree::{BinaryOp::*, Expr, ExprKind, Quantifier, SpecExpr};

use super::Candidates;
use crate::paths::State;
use crate::proposal::{Clause, Role, Worth};
use crate::spec::*;

const MOST_POSTCONDITIONS: usize = 24;
/// A value that takes more characters than this is split into cases.
const COMFORTABLE_LENGTH: usize = 90;

/// Whether it is a computed string, which is equal on each evaluation but not the same object.
fn is_computed(value: &Expr) -> bool {
    value.ty.is_class(ClassId::named(STRING))
        && matches!(without_old(value).kind, ExprKind::Call(_) | ExprKind::Concat(_))
}

impl Candidates<'_> {
    fn result(&self) -> Expr {
        spec(SpecExpr::Result, erased(self.db, &self.declared.result))
    }

    pub(super) fn results(&self) -> Vec<Clause> {
        let ensures = |worth, forms: &[Expr]| Clause {
            worth,
            ..self.later(Role::Ensures, "ensures", forms, self.wording.printer())
        };
        let exact = self.postconditions().into_iter().filter(|it| as_truth(it).is_none()).unique();
        let mut clauses = exact.take(MOST_POSTCONDITIONS + 1).map(|it| ensures(Worth::Exact, &[it])).collect_vec();
        // A clause with no forms records that part of the result could not be stated.
        clauses.iter_mut().skip(MOST_POSTCONDITIONS).for_each(|clause| clause.forms.clear());
        clauses.extend(
            self.bounds().iter().filter(|_| self.wording.proposes_all).map(|forms| ensures(Worth::Bound, forms)),
        );
        clauses
    }

    fn postconditions(&self) -> Vec<Expr> {
        let (mut found, result, returns) = (Vec::new(), self.result(), &self.paths.returns);
        let joined = State::join(returns.clone()).unwrap_or_default();
        if !result.ty.is_void() && !self.declared.is_constructor() {
            let is_floating = result.ty.is_numeric() && !result.ty.is_integral();
            found.extend(if is_floating { vec![unknown()] } else { self.describe(&result, &joined, State::returned) });
        }
        for place in joined.writes.iter().map(|it| &it.0).filter(|it| self.wording.length(it).is_some()) {
            found.extend(self.describe(place, &joined, |state| state.read(place)));
        }
        for (end, (guard, value)) in
            returns.iter().flat_map(|end| std::iter::repeat(end).zip(choices(&end.returned(), end.taken(0))))
        {
            let named = |fact: &Expr| if is_new(&value) { replace(fact, &value, &result) } else { fact.clone() };
            let parts = end.writes.iter().filter(|it| is_new(&value) && operands(&it.0).first() == Some(&&value));
            let facts = parts.map(|it| self.holding(&it.0, &it.1)).chain(end.facts.iter().map(|it| (**it).clone()));
            // Facts about other new objects do not describe the result.
            found.extend(facts.map(|it| named(&it)).filter(|it| !has(it, is_new)).map(|it| implication(&guard, &it)));
        }
        found
    }

    fn holding(&self, subject: &Expr, value: &Expr) -> Expr {
        if is_computed(value) { same_value(self.db, subject, value) } else { binary(Equal, subject, value) }
    }

    /// Says what `subject` is at the end: in one clause if that is short, and else in one for each case.
    fn describe(&self, subject: &Expr, joined: &State, pick: impl Fn(&State) -> Expr) -> Vec<Expr> {
        let is_brief = |value: &Expr| {
            self.wording.length(value).is_some_and(|it| it <= COMFORTABLE_LENGTH)
                && (!matches!(value.kind, ExprKind::Conditional { .. })
                    || !choices(value, truth(true)).iter().any(|it| is_computed(&it.1)))
        };
        let whole = given(&pick(joined), &[]);
        if is_brief(&whole)
            || subject.ty == Type::BOOLEAN
                && is_quantified(&whole)
                && self.wording.length(&whole).is_some_and(|it| it <= 160)
        {
            return vec![self.holding(subject, &whole)];
        }
        let cases = self.paths.returns.iter().flat_map(|end| {
            let (guard, value) = (end.taken(0), given(&pick(end), &conjuncts(&end.taken(0))));
            if is_brief(&value) { vec![(guard, value)] } else { choices(&value, guard) }
        });
        let case = |(guard, value): (Expr, Expr)| {
            self.said_of(subject, &value).into_iter().map(move |it| implication(&guard, &it))
        };
        cases.take(MOST_POSTCONDITIONS + 1).flat_map(case).collect()
    }

    /// Conditions which say that the subject has this value. The value may be a symbol that is known only by a
    /// description.
    fn said_of(&self, subject: &Expr, value: &Expr) -> Vec<Expr> {
        let described = |symbol: &Expr| self.paths.descriptions.iter().find(|(own, _)| own == symbol).map(|(_, it)| it);
        match (described(value), &free_symbols(value)[..]) {
            (Some(facts), _) => {
                let is_narrower =
                    is_new(value) && value.ty != subject.ty && self.wording.printer().type_name(&value.ty).is_some();
                let facts = conjuncts(&replace(facts, value, subject)).into_iter();
                let facts = facts.chain(is_narrower.then(|| instance_of(subject, value.ty.clone())));
                let (quantified, plain): (Vec<_>, Vec<_>) = facts.partition(is_quantified);
                [all(plain)].into_iter().chain(quantified).collect()
            }
            (None, [symbol]) if let Some(facts) = described(symbol).filter(|_| !is_new(symbol)) => {
                let (range, rest): (Vec<_>, Vec<_>) = conjuncts(facts).into_iter().partition(|it| !is_quantified(it));
                vec![quantify(Quantifier::Exists, symbol, &all(range), &and(&all(rest), &self.holding(subject, value)))]
            }
            _ => vec![self.holding(subject, value)],
        }
    }

    /// Bounds on the result, each from the tightest to the loosest.
    fn bounds(&self) -> Vec<Vec<Expr>> {
        let result = self.result();
        let mut parameters = self.body.parameters.iter().map(|it| local(it.id, erased(self.db, &it.ty)));
        match &result.ty {
            ty if *ty == Type::INT || *ty == Type::LONG => {
                let lower = [0, -1].map(|least| binary(GreaterOrEqual, &result, &number(least)));
                let upper = parameters.find(|it| it.ty.element().is_some()).map(|array| {
                    [Less, LessOrEqual].map(|op| implication(&is_set(&array), &binary(op, &result, &length(&array))))
                });
                [lower].into_iter().chain(upper).map(Vec::from).collect()
            }
            ty if ty.is_reference() => {
                let given = parameters.find(|it| it.ty == *ty).map(|it| implication(&is_set(&it), &is_set(&result)));
                vec![[is_set(&result)].into_iter().chain(given).collect()]
            }
            _ => Vec::new(),
        }
    }
}
