//! The limits on what an activation writes and reads.

use jvouch_contracts::{HeapField, contract};
use jvouch_effects::{Binding, CallSite, Carry, Node, Step, Traits, summary};
use jvouch_ir::Term;
use jvouch_semantics::model::{Code, MethodId, Span};

use super::{Callee, Kind};
use crate::builder::non_null;
use crate::lowerer::Lowerer;
use crate::memory::{Place, Region, View};
use crate::report::Obligation;
use crate::spec::Scope;

/// Where `applies` holds, only the region and objects made since `since` may be touched.
#[derive(Clone)]
pub(crate) struct Limit {
    pub applies: Term,
    pub region: Region,
    pub since: View,
    /// None for `pure`.
    pub clause: Option<Span>,
}

impl Lowerer<'_> {
    pub(super) fn take_on_frames(&mut self) {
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
                let mut regions = vec![self.locations(&open.scope, locations.iter().copied())];
                // The states that a contract consumes cannot be listed in a frame.
                for (target, _) in
                    open.case.linear_targets().into_iter().filter(|(it, _)| !jvouch_contracts::is_result(it))
                {
                    regions.push(Region::Cell(HeapField::AllStates, self.spec(&open.scope, target)));
                }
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
        let is_own = self.is_not_new(place, &limit.since).or(&self.may_close_older_stream(place, &limit.since)).not();
        Term::any([is_own, self.contains(&limit.region, place), self.is_linked_to_listed(place, &limit.region)])
    }

    fn keeps_to(&mut self, limit: &Limit, touched: &Region, is_allowed: fn(&mut Self, &Limit, &Place) -> Term) -> Term {
        let inside = self.for_each_place(touched, &mut |this, place| {
            let is_real = match place.slot {
                Some(slot) if !slot.is_static(this.db) => non_null(&place.object),
                _ => Term::bool(true),
            };
            is_real.implies(&is_allowed(this, limit, place))
        });
        limit.applies.implies(&inside)
    }

    /// `what` completes "... may write".
    pub fn limit_write(&mut self, written: &Region, blame: Span, what: &str) {
        for limit in self.activation.writable.clone() {
            let why =
                if limit.clause.is_some() { "outside the `assignable` clause" } else { "in a method that is `pure`" };
            let obligation = Obligation {
                clause: limit.clause,
                ..Obligation::new(Code::Frame, blame, format!("{what} {why}")).quoting(blame)
            };
            let goal = self.keeps_to(&limit, written, Self::may_write);
            self.check(goal, obligation);
        }
    }

    pub fn limit_read(&mut self, scope: &Scope, read: &Region, blame: Span) {
        if !scope.limits_reads || matches!(read, Region::Cell(slot, _) if slot.is_final(self.db)) {
            return;
        }
        for limit in self.activation.readable.clone() {
            let obligation =
                Obligation::new(Code::Frame, blame, "`{}` may read outside the `accessible` clause").quoting(blame);
            let goal = self.keeps_to(&limit, read, Self::may_read);
            self.require(scope, goal, Obligation { clause: limit.clause, ..obligation });
        }
    }

    pub fn limit_code_read(&mut self, read: &Region, blame: Span) {
        if !self.activation.readable.is_empty() && self.activation.kind != Kind::Constructor {
            self.limit_read(&Scope { limits_reads: true, ..self.code_scope().checked() }, read, blame);
        }
    }

    /// What a call reads. `scope` is that of its contract.
    pub fn read_region(&mut self, scope: &Scope, site: &CallSite<'_>) -> Region {
        self.written_reads(scope, site.method).unwrap_or_else(|| self.inferred_reads(scope, site))
    }

    /// The `accessible` clauses, if each way to call the method has one.
    pub fn written_reads(&mut self, scope: &Scope, id: MethodId) -> Option<Region> {
        let called = contract(self.db, id);
        if called.is_stateless && called.built_in {
            return Some(Region::EMPTY);
        }
        let cases: Vec<_> = called.cases.iter().filter(|it| it.admits && !it.is_exceptional()).collect();
        let lists: Vec<_> =
            cases.iter().map(|it| it.accessible()).collect::<Option<_>>().filter(|_| !cases.is_empty())?;
        let mut regions = Vec::new();
        for (case, locations) in cases.iter().zip(lists) {
            let own = self.case_scope(scope, case);
            let applies = if cases.len() > 1 { self.conjunction(&own, case.requires()) } else { Term::bool(true) };
            regions.push(self.locations(&own, locations).guarded(&applies));
        }
        // Nothing holds the build's overriders to a clause of the JDK.
        if called.built_in && scope.this.is_some() {
            let overriders = Step {
                node: Node::Overriders(id, id.class),
                binding: Binding::Call,
                carry: Carry::READS,
                obeys_frame: false,
            };
            regions.push(self.reads_of_steps(scope, vec![overriders]));
        }
        Some(Region::Union(regions))
    }

    pub fn inferred_reads(&mut self, scope: &Scope, site: &CallSite<'_>) -> Region {
        self.reads_of_steps(scope, site.steps(self.db, site.method.class))
    }

    fn reads_of_steps(&mut self, scope: &Scope, steps: Vec<Step>) -> Region {
        let callee = Callee { steps, receiver: scope.this.clone(), arguments: scope.parameters.clone() };
        let mut regions = Vec::new();
        for step in callee.steps.iter().filter(|it| it.carry.contains(Carry::READS)) {
            let summary = summary(self.db, step.node);
            regions.extend(summary.traits.contains(Traits::READS_ANYTHING).then_some(Region::Everything));
            for (&slot, objects) in summary.reads.iter().filter(|(slot, _)| !slot.is_final(self.db)) {
                regions.push(self.region_of(slot, objects, step, &callee, scope));
            }
        }
        Region::Union(regions)
    }
}
