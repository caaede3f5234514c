//! Loops, with their written invariants, frames and measures.

use jvouch_contracts::HeapField;
use jvouch_core::{Loop, LoopKind};
use jvouch_ir::{self as ir, Invariant, Statement, Term};
use jvouch_semantics::model::{self, Span, SpecType, Type};

use crate::emitter::null;
use crate::memory::{HeapVariable, Region, Snapshot};
use crate::terms::{Limit, Scope};
use crate::{Client, Code, Emit, Logic, Obligation, Subject};

/// What is computed before a loop's first iteration.
struct Start {
    before: Snapshot,
    counters: Vec<(ir::Variable, Term)>,
    /// How many write limits were in force outside the loop.
    limits: usize,
    /// The statements that translating the invariants emitted. They are repeated wherever the invariants are proved or
    /// assumed.
    support: Code,
    invariants: Vec<Invariant>,
}

/// The rule for a loop. `body` translates one iteration.
pub fn repeat<'db, C: Client<'db>>(client: &mut C, it: &Loop, span: Span, body: impl FnOnce(&mut C)) {
    let start = client.logic().start_loop(it, span);
    let (round, ()) = client.capture(|client| {
        let logic = client.logic();
        let (measure, scope) = (logic.loop_measure(it, span), logic.open_scope());
        let at_start = measure.iter().flat_map(|it| logic.measure_now(it)).collect::<Vec<_>>();
        let at_start: Vec<Term> = at_start.iter().map(|it| logic.pin("measure", it)).collect();
        body(client);
        let logic = client.logic();
        logic.close_scope(scope);
        if let Some(rounds) = logic.locals.rounds.last().cloned().filter(|_| it.count.is_some()) {
            logic.set(&rounds, Term::from(&rounds).plus(&Term::int(1)));
        }
        measure.iter().for_each(|it| logic.prove_progress(it, &at_start, span));
    });
    client.logic().finish_loop(it, start, round.0, span);
}

impl Logic<'_> {
    fn start_loop(&mut self, it: &Loop, span: Span) -> Start {
        let rounds = match &it.count {
            Some(count) => self.declare(count),
            None => self.variable("uncounted", ir::Sort::Int),
        };
        it.count.iter().for_each(|_| self.set(&rounds, null()));
        self.locals.rounds.push(rounds);
        // In replayed code, a later iteration starts after this one's writes, so invariants may be broken from here on.
        self.established.is_midway |= self.is_replaying;
        let before = Snapshot::Saved(self.save_all());
        let (counters, limits) = (self.counters_on_entry(), self.activation.writable.len());
        if let Some(locations) = &it.specs.assignable {
            let scope = Scope { now: before.clone(), ..self.code_scope() };
            let region = self.locations(&scope, locations);
            let region = self.pin_locals(&region);
            let clause = Some(locations.first().map_or(span, |it| it.span));
            self.activation.writable.push(Limit { applies: Term::bool(true), region, since: before.clone(), clause });
        }
        let (support, invariants) = self.capture(|this| this.loop_invariants(it, false));
        Start { before, counters, limits, support, invariants }
    }

    fn finish_loop(&mut self, it: &Loop, start: Start, round: Vec<Statement>, span: Span) {
        let (Start { before, counters, limits, support, invariants }, assigned) = (start, assigned_variables(&round));
        let (more_support, guesses) = self.capture(|this| this.candidates(it, &assigned, &round, &before, &counters));
        let (head, facts) = self.capture(|this| {
            this.keep_frames(&assigned);
            this.loop_invariants(it, true);
            this.show_loop_state(&assigned, span);
            this.loop_facts(it, &assigned, &before)
        });
        self.activation.writable.truncate(limits);
        self.locals.rounds.pop();
        let support = [support.0, more_support.0].concat();
        let restated = support.iter().filter(|it| !matches!(it, Statement::Havoc(_) | Statement::Assign(..))).cloned();
        let body = restated.chain(head.0).chain(round).chain(support.iter().cloned()).collect();
        self.place(Code(support));
        self.emit(Statement::Loop(ir::Loop { facts, invariants, guesses, body }));
    }

    /// A copy of the region that keeps its meaning when the locals that it mentions are assigned.
    fn pin_locals(&mut self, region: &Region) -> Region {
        let parts = region.parts().into_iter().map(|(guard, part)| {
            let pinned = match part {
                Region::Location(heap_field, object) => Region::Location(*heap_field, self.pin("frame", object)),
                Region::Object(object) => Region::Object(self.pin("frame", object)),
                Region::Range { kind, array, from, to } => Region::Range {
                    kind: *kind,
                    array: self.pin("frame", array),
                    from: self.pin("frame", from),
                    to: self.pin("frame", to),
                },
                Region::Everything => Region::Everything,
                other => {
                    let set = self.region_value(other, &Snapshot::Current);
                    Region::Set(self.pin("frame", &set))
                }
            };
            pinned.guarded(&self.pin("frame", &guard))
        });
        Region::Union(parts.collect())
    }

    /// Translates the written invariants. With `is_checked`, it only proves that they are well defined, and returns
    /// none.
    fn loop_invariants(&mut self, it: &Loop, is_checked: bool) -> Vec<Invariant> {
        let scope = Scope { is_checked, ..self.code_scope() };
        let mut invariants = Vec::new();
        for (expr, formula) in self.conditions(&scope, &it.specs.invariants).into_iter().filter(|_| !is_checked) {
            let mut obligation = |when| {
                self.obligation(
                    Obligation::new(
                        model::Code::LoopInvariant,
                        expr.span,
                        format!("the loop invariant `{{}}` may not hold {when}"),
                    )
                    .quoting(expr.span),
                )
            };
            invariants.push(Invariant {
                on_entry: obligation("when the loop starts"),
                maintained: obligation("after the loop's body"),
                formula,
            });
        }
        invariants
    }

    fn loop_facts(&mut self, it: &Loop, assigned: &[ir::Variable], before: &Snapshot) -> Vec<Term> {
        let mut facts = vec![self.allocation(before).at_most(&self.allocation(&Snapshot::Current))];
        for local in self.locals.in_scope.clone().into_iter().filter(|it| assigned.contains(&it.variable)) {
            facts.push(self.is_valid(&Term::from(&local.variable), &local.ty, &Snapshot::Current));
        }
        for (_, object) in self.written_objects() {
            facts.push(object.less(&self.allocation(&Snapshot::Current)));
        }
        let rounds = Term::from(self.locals.rounds.last().expect("the loop has a count"));
        facts.push(null().at_most(&rounds));
        if let LoopKind::Array(array) = &it.kind {
            let array = self.operand(array);
            facts.push(rounds.at_most(&self.length(&array)));
        }
        facts
    }

    /// Assumes at the loop head that the locations outside the frames in force are unchanged. This is sound because
    /// every write is checked against those frames.
    fn keep_frames(&mut self, assigned: &[ir::Variable]) {
        let mut limits = self.activation.writable.clone();
        limits.iter_mut().for_each(|it| it.region = self.with_what_follows(&it.region, None));
        for heap_field in self.known_fields() {
            if !assigned.contains(&self.heap[&HeapVariable::Field(heap_field)])
                || heap_field == HeapField::Hidden
                || self.vocabulary.is_interrupted && self.shared.variables.contains(&heap_field)
                || heap_field.is_model(self.db)
                || matches!(heap_field, HeapField::State(_))
            {
                continue;
            }
            for limit in &limits {
                let (bound, place) = self.any_place_in(heap_field, None);
                let (now, then) = (
                    self.heap_value(HeapVariable::Field(heap_field), &Snapshot::Current),
                    self.heap_value(HeapVariable::Field(heap_field), &limit.since),
                );
                let value = self.value_at(&now, &place);
                let is_kept = Term::all([
                    limit.applies.clone(),
                    self.is_not_new(&place, &limit.since),
                    self.contains(&limit.region, &place).not(),
                ]);
                let fact = is_kept.implies(&value.equals(&self.value_at(&then, &place)));
                if fact.as_bool().is_none() {
                    self.emit(if bound.is_empty() {
                        Statement::Assume(fact)
                    } else {
                        Statement::Background(Term::for_each(bound, &value, fact))
                    });
                }
            }
        }
    }

    fn show_loop_state(&mut self, assigned: &[ir::Variable], span: Span) {
        for local in self
            .locals
            .in_scope
            .clone()
            .into_iter()
            .filter(|it| assigned.contains(&it.variable) && !it.name.ends_with('#'))
        {
            let ty = if local.ty == Type::Spec(SpecType::BigInt) { Type::INT } else { local.ty };
            self.show(Subject::Named(local.name.to_string()), &Term::from(&local.variable), &ty, span);
        }
    }
}

fn assigned_variables(statements: &[Statement]) -> Vec<ir::Variable> {
    let mut assigned = Vec::new();
    ir::walk(statements, &mut |statement| {
        if let Statement::Assign(variable, _) | Statement::Havoc(variable) = statement {
            assigned.push(variable.clone());
        }
    });
    assigned.sort_by_key(|it| it.index);
    assigned.dedup();
    assigned
}
