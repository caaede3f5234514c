//! Clauses that say when a method fails or throws, and preconditions that keep it from failing.

use itertools::Itertools;
use jvouch_contracts::{RUNTIME_EXCEPTION, is_this};
use jvouch_semantics::model::{ClassId, Code, Flags, Span, Type};
use jvouch_semantics::tree::{Expr, ExprKind};

use super::Candidates;
use crate::paths::{Site, State, family_of};
use crate::print::Printer;
use crate::proposal::{Clause, Form, Role};
use crate::search::Fault;
use crate::spec::*;

/// A precondition longer than this drops some of its guards, and so becomes stronger.
const LONGEST_GUARDED: usize = 70;
/// The ranks below this are for preconditions from runs.
const FIRST_RANK: usize = 2;

/// What would keep a site from failing.
pub(crate) struct Remedy {
    pub need: Expr,
    pub is_guarded: bool,
    pub precondition: Clause,
}

fn covers(outer: Span, inner: Span) -> bool {
    outer.anchor == inner.anchor && outer.start <= inner.start && inner.end <= outer.end
}

impl Candidates<'_> {
    /// The sites that may be the cause of the fault, each with its index.
    fn sites(&self, fault: &Fault) -> Vec<(usize, &Site)> {
        let is_blamed = |site: &Site| {
            let is_there = site.span == fault.blame || site.code == Code::Assertion && covers(site.span, fault.blame);
            let is_due = site.clause.is_none_or(|own| fault.violated.is_some_and(|it| covers(own, it)));
            site.code == fault.code && is_there && is_due && !site.needs.is_empty()
        };
        self.paths.sites.iter().enumerate().filter(|(_, site)| is_blamed(site)).collect()
    }

    /// The condition in the form of a precondition, if a caller could prove it.
    fn on_entry(&self, condition: &Expr) -> Option<Expr> {
        let is_out_of_reach = |it: &Expr| match it.kind {
            ExprKind::Field { receiver: None, field } => {
                !jvouch_semantics::field(self.db, field).flags.contains(Flags::ENUM_CONSTANT)
            }
            _ => is_this(it) && self.declared.is_constructor(),
        };
        Some(without_old(condition)).filter(|it| !has(it, is_out_of_reach) && self.wording.length(it).is_some())
    }

    /// The branch conditions under which the site's need arises, keeping only those shared by the other faults' sites
    /// with the same needs.
    fn guard(&self, site: &Site, need: &Expr, faults: &[&Fault]) -> Expr {
        let mut guards = site.guards();
        for (_, other) in faults.iter().flat_map(|it| self.sites(it)).filter(|(_, it)| it.needs == site.needs) {
            let theirs = other.guards();
            guards.retain(|guard| theirs.contains(guard));
        }
        let guards = guards.iter().filter(|it| !is_quantified(it)).filter_map(|it| self.on_entry(it)).collect_vec();
        let is_related = |guard: &&Expr| has(guard, |it| matches!(it.kind, ExprKind::Local(_)) && mentions(need, it));
        let choices = [all(guards.iter().cloned()), all(guards.iter().filter(is_related).cloned())];
        let is_brief =
            |guard: &Expr| self.wording.length(&implication(guard, need)).is_some_and(|it| it <= LONGEST_GUARDED);
        choices.into_iter().find(is_brief).unwrap_or_else(|| truth(true))
    }

    /// The preconditions that would rule out the fault, given that the invariants hold.
    pub fn remedies(&self, fault: &Fault, faults: &[&Fault], invariants: &Expr) -> Vec<Remedy> {
        let remedy = |(index, site): (usize, &Site)| {
            let needs = site.needs.iter().filter_map(|it| self.on_entry(it));
            let exact = all(needs.filter(|it| !entails(invariants, it)));
            let (need, printer) = (tidied(&exact), self.wording.printer());
            let guard = self.guard(site, &need, faults);
            let form =
                |need, printer| self.wording.form(Role::Requires, "requires", &implication(&guard, need), printer);
            let wrapping = Printer { wraps: true, ..printer };
            let may_wrap = printer.print(&exact) != wrapping.print(&exact);
            let forms = form(&need, printer).into_iter().chain(form(&exact, wrapping).filter(|_| may_wrap));
            let precondition = Clause { rank: FIRST_RANK + index, ..Clause::new(Role::Requires, forms) };
            let is_guarded = as_truth(&guard).is_none();
            precondition.is_live().then_some(Remedy { need, is_guarded, precondition })
        };
        self.sites(fault).into_iter().filter_map(remedy).collect()
    }

    /// What must hold on entry for a condition on fields to hold at each return, omitting what the invariants imply.
    pub fn needs_to_keep(&self, condition: &Expr, invariants: &Expr) -> Vec<Expr> {
        fn at(end: &State, expr: &Expr) -> Expr {
            let inner = map(expr, &mut |it| at(end, it));
            if matches!(inner.kind, ExprKind::Field { .. } | ExprKind::Length(_)) { end.read(&inner) } else { inner }
        }
        let parts = self.paths.returns.iter().cartesian_product(conjuncts(condition));
        let cases = parts.flat_map(|(end, part)| {
            let need = at(end, &part);
            let choice =
                crate::code::parts(&need).into_iter().find(|it| matches!(it.kind, ExprKind::Conditional { .. }));
            choice.map_or(vec![need.clone()], |it| {
                choices(it, truth(true)).iter().map(|(_, value)| replace(&need, it, value)).collect()
            })
        });
        let needs = cases.filter_map(|it| self.on_entry(&it)).flat_map(|it| conjuncts(&tidied(&it)));
        needs.filter(|it| as_truth(it).is_none() && !entails(invariants, it)).unique().collect()
    }

    /// `signals` clauses that permit these faults as exceptions. Returns `None` unless all of them can be permitted.
    pub fn allowances(&self, faults: &[&Fault]) -> Option<Vec<Clause>> {
        let exception = |fault: &&Fault| {
            let usual = match fault.code {
                Code::Null => "java/lang/NullPointerException",
                Code::Cast => "java/lang/ClassCastException",
                Code::Bounds | Code::Division => RUNTIME_EXCEPTION,
                Code::Precondition if fault.clause.is_none() => RUNTIME_EXCEPTION,
                _ => return None,
            };
            let own = self.sites(fault).first().and_then(|(_, site)| site.exception);
            Some(family_of(self.db, own.unwrap_or(ClassId::named(usual))))
        };
        let exceptions: Vec<_> = faults.iter().map(exception).collect::<Option<_>>()?;
        let allowance = |exception: &ClassId| {
            let own = faults.iter().zip(&exceptions).filter(|(_, it)| *it == exception).map(|(it, _)| *it);
            let word = format!("signals ({})", self.wording.printer().type_name(&Type::class(*exception))?);
            let when = Vec::from_iter(self.failing(&own.collect_vec()));
            let exact = self.later(Role::MayFail, &word, &when, self.wording.printer()).forms;
            let always = self.wording.proposes_all.then(|| Form { text: format!("{word} true;"), condition: None });
            Some(Clause::new(Role::MayFail, exact.into_iter().chain(always))).filter(Clause::is_live)
        };
        exceptions.iter().unique().map(allowance).collect()
    }

    /// The condition under which one of these faults happens.
    fn failing(&self, faults: &[&Fault]) -> Option<Expr> {
        let mut cases = Vec::new();
        for fault in faults {
            for (_, site) in Some(self.sites(fault)).filter(|it| !it.is_empty())? {
                let need = all(site.needs.iter().cloned());
                let guard = self.guard(site, &self.on_entry(&need)?, faults);
                cases.push(not(&implication(&guard, &tidied(&need))));
            }
        }
        Some(given(&any(cases.into_iter().unique()), &[]))
    }

    /// Clauses which say that the method returns only if no `throw` is reached, and when it throws each exception.
    pub(super) fn throws(&self) -> Vec<Clause> {
        let (thrown, printer) = (self.paths.throws().collect_vec(), self.wording.printer());
        let mut clauses =
            thrown.iter().map(|(_, when)| self.later(Role::Ensures, "ensures", &[not(when)], printer)).collect_vec();
        for exception in thrown.iter().map(|(exception, _)| *exception).unique().filter(|_| self.wording.proposes_all) {
            let when = any(thrown.iter().filter(|(it, _)| *it == exception).map(|(_, when)| when.clone()));
            let word = printer.type_name(&Type::class(exception)).map(|name| format!("signals ({name})"));
            clauses.extend(word.map(|word| self.later(Role::Signals, &word, &[when], printer)));
        }
        clauses
    }
}
