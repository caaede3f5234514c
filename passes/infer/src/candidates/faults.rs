//! When a method fails or throws, and what keeps it from failing.

use itertools::Itertools;
use jvouch_semantics::model::{Code, Span};

use super::Candidates;
use super::wording::implication;
use crate::execute::{Jump, Site};
use crate::proposal::{Clause, Role};
use crate::term::{Kind, Term};

/// A longer precondition loses conditions, and so asks for more.
const LONGEST_GUARDED: usize = 160;

fn need_of(site: &Site) -> Term {
    Term::all(site.needs.iter().filter(|need| need.is_closed() && !reads_statics(need)).cloned())
}

/// No caller could prove a precondition about a class's own tables.
fn reads_statics(term: &Term) -> bool {
    match term.parts() {
        (Kind::Field { .. }, [receiver]) if matches!(receiver.kind(), Kind::Atom(_)) => true,
        (_, operands) => operands.iter().any(reads_statics),
    }
}

impl Candidates<'_> {
    fn sites(&self, code: Code, blame: Span) -> Vec<&Site> {
        let covers = |span: Span| span.anchor == blame.anchor && span.start <= blame.start && blame.start < span.end;
        let sites = self.run.sites.iter().filter(|it| it.code == code && covers(it.span) && !it.needs.is_empty());
        sites.min_set_by_key(|site| (site.span.end < blame.end, site.span.end - site.span.start))
    }

    /// What the method needs on entry for sites with the same needs not to fail, as weak as can be said briefly.
    fn safety(&self, sites: &[&Site]) -> Term {
        let need = need_of(sites[0]);
        let path = |site: &Site| Term::all(site.path.iter().cloned()).given(&[]).conjuncts();
        let mut guards: Vec<_> =
            path(sites[0]).into_iter().filter(|it| it.is_closed() && !it.is_quantified()).collect();
        for other in sites[1..].iter().map(|site| path(site)) {
            guards.retain(|guard| other.contains(guard));
        }
        let shares_a_parameter = |guard: &&Term| {
            guard.has(&|kind| matches!(kind, Kind::Parameter(_)) && need.mentions(&Term::leaf(kind.clone())))
        };
        let choices = [Term::all(guards.iter().cloned()), Term::all(guards.iter().filter(shares_a_parameter).cloned())];
        let [whole, related] = choices.map(|guard| implication(&guard, &need));
        [whole, related].into_iter().find(|it| self.printer().print(it).len() <= LONGEST_GUARDED).unwrap_or(need)
    }

    /// The sites of these faults by what they need, the commonest need first.
    fn by_need(&self, faults: &[(Code, Span)]) -> Vec<Vec<&Site>> {
        let mut groups: Vec<Vec<&Site>> = Vec::new();
        for site in faults.iter().flat_map(|&(code, blame)| self.sites(code, blame)) {
            match groups.iter_mut().find(|group| group[0].needs == site.needs) {
                Some(group) => group.push(site),
                None => groups.push(vec![site]),
            }
        }
        groups.sort_by_key(|group| if group[0].code == Code::Null { 0 } else { usize::MAX - group.len() });
        groups
    }

    /// The preconditions that would rule out these faults.
    pub fn preventing(&self, faults: &[(Code, Span)]) -> Vec<Clause> {
        let clause = |sites: &Vec<&Site>| Clause {
            subject: self.printer().print(&need_of(sites[0])),
            ..self.clause(Role::Requires, "requires", &[self.safety(sites)], self.printer())
        };
        self.by_need(faults).iter().map(clause).filter(|clause| !clause.forms.is_empty()).collect()
    }

    /// The exception that a fault throws.
    pub fn exception_at(&self, code: Code, blame: Span) -> Option<String> {
        let usual = match code {
            Code::Null => "NullPointerException",
            Code::Bounds => "IndexOutOfBoundsException",
            Code::Division => "ArithmeticException",
            Code::Cast => "ClassCastException",
            Code::Precondition => "RuntimeException",
            _ => return None,
        };
        Some(self.sites(code, blame).first().and_then(|site| site.exception.clone()).unwrap_or(usual.into()))
    }

    /// That the method throws this exception only where one of these faults can happen, or else anywhere.
    pub fn allowing(&self, exception: &str, faults: &[(Code, Span)]) -> Clause {
        let is_whole = |site: &&Site| site.needs.iter().all(Term::is_closed);
        let is_traced = |&(code, blame): &(Code, Span)| self.sites(code, blame).first().is_some_and(is_whole);
        let when = match faults.iter().all(is_traced) {
            true => Term::any(self.by_need(faults).iter().map(|sites| self.safety(sites).not())).given(&[]),
            false => Term::unknown(),
        };
        let when = Some(when).filter(|it| it.is_closed() && self.printer().print(it).len() <= LONGEST_GUARDED);
        let mut clause =
            self.clause(Role::MayFail, &format!("signals ({exception})"), when.as_slice(), self.later_printer());
        clause.forms.push(format!("signals ({exception}) true;"));
        Clause { subject: exception.into(), ..clause }
    }

    /// That the method returns only where it does not throw, and throws only where it says.
    pub(super) fn throws(&self) -> Vec<Clause> {
        let thrown = self.run.exits.iter().filter_map(|(jump, state)| match jump {
            Jump::Throw(Some(exception)) => Some((exception, state.guard().given(&[]))),
            _ => None,
        });
        let (thrown, printer) = (thrown.collect_vec(), self.later_printer());
        let mut clauses: Vec<_> =
            thrown.iter().map(|(_, when)| self.clause(Role::Ensures, "ensures", &[when.not()], printer)).collect();
        for exception in thrown.iter().map(|(exception, _)| *exception).unique() {
            let when = Term::any(thrown.iter().filter(|(it, _)| *it == exception).map(|(_, when)| when.clone()));
            clauses.push(self.clause(Role::Signals, &format!("signals ({exception})"), &[when], printer));
        }
        clauses
    }
}
