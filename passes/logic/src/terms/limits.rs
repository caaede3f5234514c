//! The limits on what an activation writes and reads.

use jvouch_ir::Term;
use jvouch_semantics::model::{Code, Span};

use super::Translator;
use crate::emitter::non_null;
use crate::memory::{Place, Region, Snapshot};
use crate::report::Obligation;
use crate::terms::Scope;

/// If `applies` holds, the code may touch only the region, and objects allocated after the snapshot `since`.
#[derive(Clone)]
pub(crate) struct Limit {
    pub applies: Term,
    pub region: Region,
    pub since: Snapshot,
    /// The clause that sets the limit. None if it comes from `pure`.
    pub clause: Option<Span>,
}

impl Translator<'_> {
    pub(crate) fn take_on_frames(&mut self) {
        let since = self.activation.entry.clone();
        if self.activation.contracts.iter().any(|it| it.is_pure && it.by_user) {
            self.activation.writable.push(Limit {
                applies: Term::bool(true),
                region: Region::EMPTY,
                since: since.clone(),
                clause: None,
            });
        }
        for open in self.activation.cases.clone().into_iter().filter(|it| !it.case.is_built_in()) {
            let limit = |region, span| Limit {
                applies: open.applies.clone(),
                region,
                since: since.clone(),
                clause: Some(span),
            };
            let span_of = |locations: &[&jvouch_semantics::tree::Location]| {
                locations.first().map_or(open.case.spec.span, |it| it.span)
            };
            if let Some(locations) = open.case.assignable() {
                // A frame has no syntax for abstract states, so those that the contract consumes are always writable.
                let consumed = self.consumed(&open.scope, open.case.requires().chain(open.case.ensures()));
                let regions = vec![self.locations(&open.scope, locations.iter().copied()), consumed];
                self.activation.writable.push(limit(Region::Union(regions), span_of(&locations)));
            }
            if let Some(locations) = open.case.accessible() {
                let region = self.locations(&open.scope, locations.iter().copied());
                self.activation.readable.push(limit(region, span_of(&locations)));
            }
        }
    }

    fn may_read(&mut self, limit: &Limit, place: &Place) -> Term {
        self.is_not_new(place, &limit.since).not().or(&self.contains(&limit.region, place))
    }

    fn may_write(&mut self, limit: &Limit, place: &Place) -> Term {
        let is_own = self.is_not_new(place, &limit.since).or(&self.has_older_owner(place, &limit.since)).not();
        Term::any([is_own, self.contains(&limit.region, place), self.shares_with_listed(place, &limit.region)])
    }

    fn keeps_to(&mut self, limit: &Limit, touched: &Region, is_allowed: fn(&mut Self, &Limit, &Place) -> Term) -> Term {
        let inside = self.places(touched).all(&mut |place| {
            let is_real = match place.heap_field {
                Some(heap_field) if !heap_field.is_static(self.db) => non_null(&place.object),
                _ => Term::bool(true),
            };
            is_real.implies(&is_allowed(self, limit, place))
        });
        limit.applies.implies(&inside)
    }

    /// Checks a write against each frame in force. `what` starts the error message, as in "`clear` may write".
    pub(crate) fn limit_write(&mut self, written: &Region, blame: Span, what: &str) {
        for limit in self.activation.writable.clone() {
            let why =
                if limit.clause.is_some() { "outside the `assignable` clause" } else { "in a method that is `pure`" };
            let obligation = Obligation {
                clause: limit.clause,
                ..Obligation::new(Code::Frame, blame, format!("{what} {why}")).quoting(blame)
            };
            let goal = self.keeps_to(&limit, written, Self::may_write);
            self.check_for_caller(goal, obligation);
        }
    }

    pub(crate) fn limit_read(&mut self, scope: &Scope, read: &Region, blame: Span) {
        if !scope.limits_reads || matches!(read, Region::Location(heap_field, _) if heap_field.is_final(self.db)) {
            return;
        }
        for limit in self.activation.readable.clone() {
            let obligation =
                Obligation::new(Code::Frame, blame, "`{}` may read outside the `accessible` clause").quoting(blame);
            let goal = self.keeps_to(&limit, read, Self::may_read);
            if scope.is_checked || scope.is_operand {
                self.check_for_caller(scope.everywhere(&goal), Obligation { clause: limit.clause, ..obligation });
            }
        }
    }

    pub(crate) fn limit_code_read(&mut self, read: &Region, blame: Span) {
        if !self.activation.readable.is_empty() && self.activation.kind != super::Kind::Constructor {
            self.limit_read(&Scope { limits_reads: true, ..self.code_scope().checked() }, read, blame);
        }
    }
}
