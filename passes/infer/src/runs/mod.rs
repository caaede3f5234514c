//! What recorded runs have shown, as spec expressions.

mod facts;

pub(crate) use facts::Facts;
use jvouch_runtime::recording::{Aspect, Interval, RESIDUES, Site, Subject, Summary, Values};
use jvouch_semantics::Db;
use jvouch_semantics::model::ClassId;
use jvouch_semantics::tree::{BinaryOp::*, Expr, ExprKind, LocalId, SpecExpr};
use rustc_hash::FxHashMap;

use crate::spec::*;

#[derive(Default)]
pub struct Runs(FxHashMap<Site, Summary>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Evidence {
    /// The condition held in each of this many observations.
    Held(u64),
    Failed,
    None,
}

/// One recorded quantity.
struct Seen {
    /// The parameter, field or result.
    subject: Expr,
    /// The number, or the condition that the flag stands for.
    expr: Expr,
    aspect: Aspect,
    values: Values,
}

/// The summary of one site.
struct Observed<'a> {
    summary: &'a Summary,
    seen: Vec<Seen>,
}

impl FromIterator<Summary> for Runs {
    fn from_iter<I: IntoIterator<Item = Summary>>(summaries: I) -> Runs {
        Runs(summaries.into_iter().map(|it| (it.point.site, it)).collect())
    }
}

impl Evidence {
    pub fn observations(self) -> Option<u64> {
        if let Evidence::Held(count) = self { Some(count) } else { None }
    }
}

impl Runs {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn at(&self, db: &dyn Db, site: Site) -> Option<Observed<'_>> {
        let summary = self.0.get(&site)?;
        let class: ClassId = match site {
            Site::Entry(id) | Site::Return(id) => id.class,
            Site::Object(class) => class,
        };
        let seen = summary.point.quantities.iter().zip(&summary.values).map(|(quantity, values)| {
            let subject = match quantity.subject {
                Subject::Parameter(index) => local(LocalId(index), erased(db, &quantity.ty)),
                Subject::Field(id) => field(db, Some(this(class)), id),
                Subject::Result => spec(SpecExpr::Result, erased(db, &quantity.ty)),
            };
            let expr = match quantity.aspect {
                Aspect::Size(None) => length(&subject),
                Aspect::Size(Some(getter)) => call(db, getter, Some(subject.clone()), Vec::new()),
                Aspect::NonNull => is_set(&subject),
                _ => subject.clone(),
            };
            Seen { subject, expr, aspect: quantity.aspect, values: *values }
        });
        Some(Observed { summary, seen: seen.collect() })
    }

    /// What the runs say of a condition at a site.
    pub(crate) fn evidence(&self, db: &dyn Db, site: Site, condition: &Expr) -> Evidence {
        let Some(observed) = self.at(db, site) else { return Evidence::None };
        let answers: Vec<_> = conjuncts(condition).iter().map(|it| observed.holds(it)).collect();
        match answers.iter().all(|it| *it == Some(true)) {
            true => Evidence::Held(observed.summary.count),
            false if answers.contains(&Some(false)) => Evidence::Failed,
            false => Evidence::None,
        }
    }
}

impl Seen {
    /// Whether it is a number that was known in every run.
    fn is_number(&self) -> bool {
        self.aspect == Aspect::Integer || self.aspect.is_number() && self.values.range.least >= 0
    }

    fn is_parameter(&self) -> bool {
        matches!(self.subject.kind, ExprKind::Local(_))
    }

    fn varies(&self) -> bool {
        self.values.range.least < self.values.range.greatest
    }
}

impl Observed<'_> {
    /// Each pair in both orders, with the range of the first minus the second.
    fn pairs(&self) -> impl Iterator<Item = (&Seen, &Seen, Interval)> {
        self.summary.point.pairs().zip(&self.summary.differences).flat_map(|((first, second), range)| {
            let opposite = Interval { least: range.greatest.saturating_neg(), greatest: range.least.saturating_neg() };
            [(&self.seen[first], &self.seen[second], *range), (&self.seen[second], &self.seen[first], opposite)]
        })
    }

    /// Whether the condition held each time, if the summary tells.
    fn holds(&self, condition: &Expr) -> Option<bool> {
        let number = |expr: &Expr| self.seen.iter().find(|it| it.is_number() && it.expr == *expr).map(|it| it.values);
        let flag =
            |expr: &Expr| self.seen.iter().find(|it| it.aspect.is_flag() && it.expr == *expr).map(|it| it.values.range);
        if let Some(holds) =
            flag(condition).map(|it| it.least == 1).or(flag(&not(condition)).map(|it| it.greatest == 0))
        {
            return Some(holds);
        }
        if let ExprKind::Binary(NotEqual, left, right) = &condition.kind {
            let (Values { range, residues }, value) = (number(left)?, i64::try_from(as_number(right)?).ok()?);
            let is_missing = residues >> value.rem_euclid(RESIDUES.into()) & 1 == 0;
            let is_end = [range.least, range.greatest].contains(&value);
            return (is_end || is_missing || value < range.least || value > range.greatest).then_some(!is_end);
        }
        let bound = as_bound(condition)?;
        let greatest = match &bound.parts[..] {
            [(only, factor)] => {
                let Interval { least, greatest } = number(only)?.range;
                factor.saturating_mul(if *factor > 0 { greatest } else { least }.into())
            }
            [(first, 1), (second, -1)] | [(second, -1), (first, 1)] => {
                number(first).and(number(second))?;
                self.pairs().find(|(one, other, _)| one.expr == *first && other.expr == *second)?.2.greatest.into()
            }
            _ => return None,
        };
        Some(greatest.saturating_add(bound.constant) <= 0)
    }
}
