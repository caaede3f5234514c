//! Selects the conditions that held in every run and are unlikely to be an accident of the tests.

use itertools::Itertools;
use jvouch_contracts::{contract, enum_constants, is_non_null_field};
use jvouch_core::{Branch, FIRST_TEMPORARY, StmtKind};
use jvouch_runtime::recording::{Aspect, Interval, RESIDUES, Site, Values};
use jvouch_semantics::Db;
use jvouch_semantics::model::{Class, ClassId, MethodId};
use jvouch_semantics::tree::{BinaryOp::*, Expr, ExprKind};

use super::{Observed, Runs, Seen};
use crate::candidates::is_of_final_fields;
use crate::code;
use crate::spec::*;

/// How many different values must be seen before a range or an order is believed.
const FEWEST_VALUES: u32 = 3;
/// How many observations are needed before a value that never varied is believed.
const FEWEST_OBSERVATIONS: u64 = 5;
/// How many different values are needed for a sign alone, or for a range with no gaps.
const MANY_VALUES: u32 = 7;
const WIDEST_DENSE_RANGE: i128 = 1000;

/// A condition with its weaker forms, and how often it was observed.
pub(crate) type Fact = (Vec<Expr>, u64);

/// The runs of one class.
pub(crate) struct Facts<'a> {
    db: &'a dyn Db,
    runs: &'a Runs,
    class: ClassId,
    /// The likely bounds: the numbers that its code mentions, and the ends of the ranges that its parameters cover
    /// fully.
    limits: Vec<i128>,
    proposes_all: bool,
}

/// Whether each value between the ends seems to have been seen.
fn is_dense(values: Values) -> bool {
    let span = i128::from(values.range.greatest) - i128::from(values.range.least) + 1;
    values.distinct() >= MANY_VALUES
        && span <= WIDEST_DENSE_RANGE
        && i128::from(values.distinct()) == span.min(RESIDUES.into())
}

/// Both bounds, then each alone.
fn between(lower: Option<i128>, expr: &Expr, upper: Option<i128>) -> Vec<Expr> {
    let lower = lower.map(|it| {
        if it == 1 && upper.is_none() { binary(Less, &number(0), expr) } else { binary(LessOrEqual, &number(it), expr) }
    });
    let bounds = lower.into_iter().chain(upper.map(|it| binary(LessOrEqual, expr, &number(it)))).collect_vec();
    (!bounds.is_empty()).then(|| all(bounds.clone())).into_iter().chain(bounds).collect()
}

/// Whether the code's expression is this parameter or field.
fn names(code: &Expr, subject: &Expr) -> bool {
    match (&code.kind, &subject.kind) {
        (ExprKind::Field { field, .. }, ExprKind::Field { field: wanted, .. }) => field == wanted,
        (own, wanted) => own == wanted,
    }
}

impl<'a> Facts<'a> {
    pub fn of(db: &'a dyn Db, runs: &'a Runs, class: &Class, proposes_all: bool) -> Facts<'a> {
        let methods = || class.methods.iter().map(|it| it.id).filter(|_| !runs.is_empty());
        let named =
            methods().flat_map(|id| code::expressions(db, id)).filter_map(as_number).flat_map(|it| [it, it - 1]);
        let parameters = methods().filter_map(|id| runs.at(db, Site::Entry(id))).flat_map(|it| it.seen);
        let filled = parameters.filter(|it| it.is_parameter() && it.aspect == Aspect::Integer && is_dense(it.values));
        let filled = filled.flat_map(|it| [it.values.range.least, it.values.range.greatest]).map(i128::from);
        let limits = named.filter(|it| it.abs() >= MANY_VALUES.into()).chain(filled).chain([100, 255, 65535]).collect();
        Facts { db, runs, class: class.id, limits, proposes_all }
    }

    /// The bounds of a number. A sign alone needs this many different values.
    fn range(&self, seen: &Seen, for_sign: u32) -> Vec<Expr> {
        let (Interval { least, greatest }, distinct) = (seen.values.range, seen.values.distinct());
        let (least, greatest) = match seen.aspect {
            Aspect::Real => match seen.values.range.reals() {
                (least, greatest) if least.is_finite() && greatest.is_finite() => {
                    (least.floor() as i128, greatest.ceil() as i128)
                }
                _ => return Vec::new(),
            },
            _ if seen.is_number() => (least.into(), greatest.into()),
            _ => return Vec::new(),
        };
        let is_limit = |end: i128| self.limits.contains(&end) || seen.aspect == Aspect::Real && end == 1;
        // The size of an argument says more about the test than about the method.
        let may_be_bounded = !seen.is_parameter() || !matches!(seen.aspect, Aspect::Size(_));
        let upper = Some(greatest).filter(|it| may_be_bounded && distinct >= FEWEST_VALUES && is_limit(*it));
        let lower = match least {
            _ if seen.aspect != Aspect::Integer && seen.aspect != Aspect::Real => (least == 1).then_some(1),
            1 if distinct >= MANY_VALUES && seen.aspect == Aspect::Integer => Some(1),
            -1 if distinct >= MANY_VALUES => Some(-1),
            _ if upper.is_some() && (is_limit(least) && least != 1 || least == -greatest) => Some(least),
            _ => (least >= 0).then_some(0),
        };
        between(lower.filter(|_| upper.is_some() || distinct >= for_sign), &seen.expr, upper)
    }

    /// The orderings between pairs of numbers. One is believed only if their ranges overlap, since otherwise it may be
    /// an accident.
    fn orders(&self, observed: &Observed, is_wanted: impl Fn(&Seen, &Seen) -> bool) -> Vec<Vec<Expr>> {
        let is_telling = |(low, high, difference): &(&Seen, &Seen, Interval)| {
            let overlap = low.values.range.greatest >= high.values.range.least;
            let are_varied = low.values.distinct().min(high.values.distinct()) >= FEWEST_VALUES;
            low.is_number()
                && high.is_number()
                && difference.greatest <= 0
                && overlap
                && are_varied
                && is_wanted(low, high)
        };
        let pairs = observed.pairs().filter(|_| observed.summary.count >= FEWEST_OBSERVATIONS).filter(is_telling);
        let pairs = pairs.dedup_by(|one, other| one.0.expr == other.1.expr && one.1.expr == other.0.expr);
        let order = |(low, high, difference): (&Seen, &Seen, Interval)| {
            let is_index = difference.greatest == -1 && high.aspect != Aspect::Integer;
            vec![binary(
                if difference.least == 0 {
                    Equal
                } else if is_index {
                    Less
                } else {
                    LessOrEqual
                },
                &low.expr,
                &high.expr,
            )]
        };
        pairs.map(order).collect()
    }

    /// The condition that a field has the one value seen at every call, if it has other values elsewhere.
    fn state(&self, seen: &Seen) -> Option<Expr> {
        let object = self.runs.at(self.db, Site::Object(self.class))?;
        object
            .seen
            .iter()
            .find(|it| it.expr == seen.expr && it.aspect == seen.aspect)
            .filter(|it| it.varies() && !seen.varies())?;
        match (seen.aspect, seen.values.range.least) {
            (Aspect::Truth, value) => Some(if value == 1 { seen.expr.clone() } else { not(&seen.expr) }),
            (Aspect::Ordinal, ordinal) => {
                let constant =
                    *enum_constants(self.db, seen.expr.ty.class_id()?).get(usize::try_from(ordinal).ok()?)?;
                Some(binary(Equal, &seen.expr, &field(self.db, None, constant)))
            }
            _ => None,
        }
    }

    /// The preconditions that the runs suggest. Those that rule out a fault are derived from the fault instead.
    pub fn preconditions(&self, id: MethodId) -> Vec<Fact> {
        let Some(observed) = self.runs.at(self.db, Site::Entry(id)) else { return Vec::new() };
        let (statements, count) = (code::statements(self.db, id), observed.summary.count);
        let throws = statements.iter().any(|it| matches!(it.kind, StmtKind::Throw(_)));
        let is_handled = |seen: &Seen| {
            let tests = |it: &StmtKind| matches!(it, StmtKind::If { condition, origin: Branch::If, .. } if has(condition, |it| names(it, &seen.subject)));
            !throws && statements.iter().any(|it| tests(&it.kind))
        };
        let is_used = |seen: &Seen| code::expressions(self.db, id).any(|it| names(it, &seen.subject));
        let is_stored = |seen: &Seen| {
            statements.iter().any(|it| matches!(&it.kind, StmtKind::Write { value, .. } if names(value, &seen.subject)))
        };
        let is_open = |seen: &Seen| seen.is_parameter() && is_used(seen) && (self.proposes_all || !is_handled(seen));
        // A getter or setter works in any state.
        let acts = statements.iter().any(|it| match &it.kind {
            StmtKind::Write { value, .. } => !matches!(value.kind, ExprKind::Local(id) if id.0 < FIRST_TEMPORARY),
            kind => matches!(kind, StmtKind::Call(_)),
        });
        let is_steady = |seen: &Seen| !seen.varies() && count >= FEWEST_OBSERVATIONS;
        let is_indexed = |size: i128| {
            code::expressions(self.db, id).filter_map(as_number).any(|it| size > 1 && [size, size - 1].contains(&it))
        };

        let of_one = |seen: &Seen| match seen.aspect {
            _ if !seen.is_parameter() => self
                .state(seen)
                .filter(|_| count >= FEWEST_VALUES.into() && (is_used(seen) || acts) && !is_handled(seen))
                .into_iter()
                .collect(),
            _ if !is_open(seen) => Vec::new(),
            Aspect::NonNull
                if is_steady(seen) && seen.values.range.least == 1 && (self.proposes_all || is_stored(seen)) =>
            {
                vec![seen.expr.clone()]
            }
            Aspect::Size(_) if is_steady(seen) && is_indexed(seen.values.range.least.into()) => {
                vec![binary(Equal, &seen.expr, &number(seen.values.range.least))]
            }
            _ => self.range(seen, if self.proposes_all { FEWEST_VALUES } else { MANY_VALUES }),
        };
        let mut facts = observed.seen.iter().map(of_one).filter(|it| !it.is_empty()).collect_vec();
        facts.extend(self.orders(&observed, |low, high| is_open(low) && is_open(high)));
        let is_measured = |seen: &&Seen| {
            matches!(seen.aspect, Aspect::Size(_)) && facts.iter().any(|it| mentions(&it[0], &seen.expr))
        };
        let guards = observed.seen.iter().filter(is_measured).map(|it| vec![is_set(&it.subject)]).collect_vec();
        let nullness = &contract(self.db, id).nullness.parameters;
        let is_known = |forms: &Vec<Expr>| matches!(as_set(&forms[0]).map(|it| &it.kind), Some(ExprKind::Local(id)) if nullness.get(id.0 as usize) == Some(&true));
        guards.into_iter().chain(facts).filter(|it| !is_known(it)).map(|forms| (forms, count)).collect()
    }

    pub fn postconditions(&self, id: MethodId) -> Vec<Fact> {
        let Some(observed) = self.runs.at(self.db, Site::Return(id)) else { return Vec::new() };
        let count = observed.summary.count;
        let of_one = |seen: &Seen| match seen.aspect {
            _ if seen.is_parameter() => Vec::new(),
            Aspect::NonNull if seen.values.range.least == 1 && count >= FEWEST_OBSERVATIONS => {
                Vec::from_iter((!contract(self.db, id).nullness.result).then(|| seen.expr.clone()))
            }
            _ => self.range(seen, FEWEST_VALUES),
        };
        let orders = self.orders(&observed, |low, high| !low.is_parameter() || !high.is_parameter());
        observed.seen.iter().map(of_one).chain(orders).filter(|it| !it.is_empty()).map(|forms| (forms, count)).collect()
    }

    pub fn invariants(&self) -> Vec<Fact> {
        let Some(observed) = self.runs.at(self.db, Site::Object(self.class)) else { return Vec::new() };
        let count = observed.summary.count;
        let is_declared =
            |it: &Seen| matches!(it.subject.kind, ExprKind::Field { field, .. } if is_non_null_field(self.db, field));
        let of_one = |seen: &Seen| match seen.aspect {
            Aspect::NonNull | Aspect::Size(None) if is_of_final_fields(self.db, &seen.expr) => Vec::new(),
            Aspect::NonNull if seen.values.range.least == 1 && count >= FEWEST_OBSERVATIONS && !is_declared(seen) => {
                vec![seen.expr.clone()]
            }
            _ => self.range(seen, FEWEST_VALUES),
        };
        let is_implication = |(one, other, difference): &(&Seen, &Seen, Interval)| {
            let has_state = one.aspect == Aspect::Truth || other.aspect == Aspect::Truth;
            has_state && one.varies() && other.varies() && difference.greatest == 0 && count >= 2 * FEWEST_OBSERVATIONS
        };
        let states =
            observed.pairs().filter(is_implication).map(|(one, other, _)| vec![implication(&one.expr, &other.expr)]);
        let facts = observed.seen.iter().map(of_one).chain(self.orders(&observed, |_, _| true)).chain(states);
        facts.filter(|it| !it.is_empty()).map(|forms| (forms, count)).collect()
    }
}
