//! Connectives and choices.

use jvouch_semantics::tree::BinaryOp::*;

use super::*;

/// The size limit for testing whether two conditions are opposites. Negation simplifies too, so with no limit this
/// would take exponential time.
const LARGEST_OPPOSITE: usize = 16;

pub(crate) fn and(left: &Expr, right: &Expr) -> Expr {
    binary(And, left, right)
}

pub(crate) fn or(left: &Expr, right: &Expr) -> Expr {
    binary(Or, left, right)
}

pub(crate) fn all(conditions: impl IntoIterator<Item = Expr>) -> Expr {
    conditions.into_iter().fold(truth(true), |all, it| and(&all, &it))
}

pub(crate) fn any(conditions: impl IntoIterator<Item = Expr>) -> Expr {
    conditions.into_iter().fold(truth(false), |any, it| or(&any, &it))
}

pub(crate) fn is_set(reference: &Expr) -> Expr {
    binary(NotEqual, reference, &null())
}

/// The `x` of `x != null`.
pub(crate) fn as_set(condition: &Expr) -> Option<&Expr> {
    match &condition.kind {
        ExprKind::Binary(NotEqual, reference, right) if right.kind == ExprKind::Null => Some(reference),
        _ => None,
    }
}

pub(crate) fn conjuncts(condition: &Expr) -> Vec<Expr> {
    jvouch_contracts::conjuncts(condition).into_iter().filter(|it| as_truth(it) != Some(true)).cloned().collect()
}

/// A simpler form of `&&`, `||` or `==>`, if there is one.
pub(super) fn connect(op: BinaryOp, left: &Expr, right: &Expr) -> Option<Expr> {
    Some(match (op, as_truth(left), as_truth(right)) {
        (And, Some(true), _) | (Or, Some(false), _) | (Implies, Some(true), _) => right.clone(),
        (And, _, Some(false)) | (Or | Implies, _, Some(true)) => right.clone(),
        (And | Or, Some(_), _) | (And | Or, _, Some(_)) => left.clone(),
        (Implies, _, Some(false)) => not(left),
        (Implies, Some(false), _) => truth(true),
        _ if is_unknown(left) || is_unknown(right) => return None,
        (Or, ..) if size(right) <= LARGEST_OPPOSITE && *left == not(right) => truth(true),
        (Or, ..) => {
            let (own, other) = (conjuncts(left), conjuncts(right));
            let shared = own.iter().zip(&other).take_while(|(own, other)| own == other).count();
            let rest = |conjuncts: &[Expr]| all(conjuncts[shared..].iter().cloned());
            let common = (shared > 0).then(|| all(own[..shared].iter().cloned()))?;
            and(&common, &or(&rest(&own), &rest(&other)))
        }
        _ => return None,
    })
}

pub(crate) fn not(condition: &Expr) -> Expr {
    let opposites = [(Equal, NotEqual), (Less, GreaterOrEqual), (Greater, LessOrEqual)];
    let opposite = |op| opposites.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]).find(|(it, _)| *it == op);
    match &condition.kind {
        _ if let Some(value) = as_truth(condition) => truth(!value),
        ExprKind::Unary(UnaryOp::Not, operand) => (**operand).clone(),
        ExprKind::Binary(And, left, right) => or(&not(left), &not(right)),
        ExprKind::Binary(Or, left, right) => and(&not(left), &not(right)),
        ExprKind::Binary(Implies, left, right) => and(left, &not(right)),
        // Because of NaN, `!(a < b)` is not `a >= b` for floats.
        ExprKind::Binary(op, left, right)
            if let Some((_, op)) = opposite(*op).filter(|_| left.ty.is_integral() || !left.ty.is_numeric()) =>
        {
            node(ExprKind::Binary(op, left.clone(), right.clone()), Type::BOOLEAN)
        }
        _ if let Some((quantifier, variable, range, body)) = as_quantified(condition) => {
            let dual = if quantifier == Quantifier::ForAll { Quantifier::Exists } else { Quantifier::ForAll };
            quantify(dual, &variable, range, &not(body))
        }
        _ => node(ExprKind::Unary(UnaryOp::Not, Box::new(condition.clone())), Type::BOOLEAN),
    }
}

/// `condition ? then : otherwise`.
pub(crate) fn choose(condition: &Expr, then: &Expr, otherwise: &Expr) -> Expr {
    match (as_truth(condition), as_truth(then), as_truth(otherwise)) {
        _ if then == otherwise => then.clone(),
        (Some(holds), ..) => if holds { then } else { otherwise }.clone(),
        (_, Some(true), _) => or(condition, otherwise),
        (_, Some(false), _) => and(&not(condition), otherwise),
        (.., Some(true)) => or(&not(condition), then),
        (.., Some(false)) => and(condition, then),
        _ => {
            let ty = if matches!(then.kind, ExprKind::Constant(_) | ExprKind::Null) { otherwise } else { then };
            let ty = if ty.ty == Type::Null { &then.ty } else { &ty.ty }.clone();
            let [condition, then, otherwise] = [condition, then, otherwise].map(|it| Box::new(it.clone()));
            node(ExprKind::Conditional { condition, then, otherwise }, ty)
        }
    }
}

/// The expression without the conditions that these facts, or its own earlier conditions, decide.
pub(crate) fn given(expr: &Expr, facts: &[Expr]) -> Expr {
    let with = |fact: &Expr| [facts, &conjuncts(fact)].concat();
    let is_open = expr.ty == Type::BOOLEAN && as_truth(expr).is_none() && !facts.is_empty();
    match &expr.kind {
        _ if is_open && facts.contains(expr) => truth(true),
        _ if is_open && size(expr) <= LARGEST / 4 && facts.contains(&not(expr)) => truth(false),
        ExprKind::Binary(op @ (And | Or | Implies), left, right) => {
            let left = given(left, facts);
            binary(*op, &left, &given(right, &with(&if *op == Or { not(&left) } else { left.clone() })))
        }
        ExprKind::Conditional { condition, then, otherwise } => {
            let condition = given(condition, facts);
            choose(&condition, &given(then, &with(&condition)), &given(otherwise, &with(&not(&condition))))
        }
        // The operand of `\old` is read in the entry state, which facts about other states say nothing about.
        _ if as_old(expr).is_some() => expr.clone(),
        _ => map(expr, &mut |operand| given(operand, facts)),
    }
}

/// `guard ==> fact`, with no condition said twice, and plain `true` if two of them contradict each other.
pub(crate) fn implication(guard: &Expr, fact: &Expr) -> Expr {
    if let ExprKind::Binary(Implies, inner, fact) = &fact.kind {
        return implication(&and(guard, inner), fact);
    }
    let conditions = conjuncts(&given(guard, &[]));
    let is_pinned = |subject: &Expr| {
        conditions.iter().any(|it| matches!(&it.kind, ExprKind::Binary(Equal, left, _) if **left == *subject))
    };
    // A disjunction often follows from a later branch, and `x != c` for each untaken case of a switch follows from the
    // case that was taken.
    let tightened = conditions.iter().enumerate().map(|(index, it)| match &it.kind {
        ExprKind::Binary(Or, ..) => given(it, &conditions[index + 1..]),
        ExprKind::Binary(NotEqual, left, right) if right.kind != ExprKind::Null && is_pinned(left) => truth(true),
        _ => it.clone(),
    });
    given(&binary(Implies, &all(tightened), fact), &[])
}

/// Whether `known` implies `wanted`, judged by their syntax alone.
pub(crate) fn entails(known: &Expr, wanted: &Expr) -> bool {
    let by_one = |known: &Expr, wanted: &Expr| match &wanted.kind {
        _ if known == wanted => true,
        ExprKind::Binary(Implies, _, fact) => entails(known, fact),
        _ => as_bound(known).zip(as_bound(wanted)).is_some_and(|(known, wanted)| known.is_at_least(&wanted)),
    };
    conjuncts(wanted).iter().all(|wanted| conjuncts(known).iter().any(|known| by_one(known, wanted)))
}

/// The values that a conditional chooses from, each with the condition under which it is chosen.
pub(crate) fn choices(value: &Expr, guard: Expr) -> Vec<(Expr, Expr)> {
    match &value.kind {
        ExprKind::Conditional { condition, then, otherwise } => {
            [choices(then, and(&guard, condition)), choices(otherwise, and(&guard, &not(condition)))].concat()
        }
        _ => vec![(guard, value.clone())],
    }
}

/// The condition that two values are equal, using `equals` for strings.
pub(crate) fn same_value(db: &dyn Db, left: &Expr, right: &Expr) -> Expr {
    let string = ClassId::named(jvouch_contracts::STRING);
    let methods = jvouch_semantics::class(db, string).filter(|_| right.ty.is_class(string)).map(|it| &it.methods);
    match methods.into_iter().flatten().find(|it| it.name == "equals") {
        Some(equals) => call(db, equals.id, Some(left.clone()), vec![right.clone()]),
        None => binary(Equal, left, right),
    }
}
