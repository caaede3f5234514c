//! Loops, with their written invariants, frames and measures.

use jvouch_contracts::*;
use jvouch_effects::CallSite;
use jvouch_ir::{self as ir, Invariant, Label, Statement, Term};
use jvouch_semantics::model::{ClassId, Code, MethodId, Primitive, Span, SpecType, Type};
use jvouch_semantics::tree::*;

use super::Invocation;
use super::frames::Limit;
use crate::builder::null;
use crate::lowerer::Lowerer;
use crate::memory::{Cell, Region, View};
use crate::report::{Obligation, Shown, Subject};
use crate::spec::Scope;

/// The name of a for-each's hidden iterator.
pub(super) const CURSOR: &str = "iterator#";

/// What a for-each goes through.
pub(super) enum Source {
    Array(Term),
    Cursor { cursor: Term, has_next: MethodId, next: MethodId },
}

impl<'db> Lowerer<'db> {
    pub fn loop_statement(&mut self, it: &'db Loop, span: Span) {
        self.scoped(|this| {
            let source = match &it.kind {
                LoopKind::For { start, .. } => {
                    start.iter().for_each(|stmt| this.statement(stmt));
                    None
                }
                LoopKind::DoWhile(_) => None,
                LoopKind::ForEach(each) => Some(this.start_for_each(each)),
            };
            let counts =
                |it: &Expr| Part::Expr(it).has_expr(&mut |it| matches!(as_spec(it), Some(SpecExpr::LoopCount)));
            let is_counted = source.is_some()
                || it.specs.invariants.iter().chain(&it.specs.decreases).any(counts)
                || Part::Stmt(&it.body).has_expr(&mut |it| matches!(as_spec(it), Some(SpecExpr::LoopCount)));
            let rounds = if is_counted {
                this.declare_hidden("\\count", &Type::Spec(SpecType::BigInt))
            } else {
                this.variable("uncounted", ir::Sort::Int)
            };
            is_counted.then(|| this.set(&rounds, null()));
            this.locals.rounds.push(rounds);
            this.labelled(|this, end| this.repeat(it, source.as_ref(), is_counted, end, span));
            this.locals.rounds.pop();
        });
    }

    fn start_for_each(&mut self, each: &'db ForEach) -> Source {
        let source = self.expr(&each.source);
        self.dereference(&source, &each.source);
        let Some([iterator, has_next, next]) = iteration_methods(self.db, &each.source.ty) else {
            let is_stable = matches!(each.source.kind, ExprKind::Local(id) if self.activation.entry_values.get(&id) == Some(&source));
            return Source::Array(if is_stable { source } else { self.pin("array", &source) });
        };
        let made = self.invoke(Invocation::implicit(
            CallSite::on(self.db, iterator, &each.source.ty),
            source,
            each.source.span,
        ));
        let obligation =
            Obligation::new(Code::Null, each.source.span, "the iterator of `{}` may be null").quoting(each.source.span);
        self.fault(made.differs(&null()), ClassId::named(super::exceptions::NULL_POINTER), obligation);
        let cursor = self.declare_hidden(CURSOR, &Type::class(next.class));
        self.set(&cursor, made);
        Source::Cursor { cursor: Term::from(&cursor), has_next, next }
    }

    fn repeat(&mut self, it: &'db Loop, source: Option<&Source>, is_counted: bool, end: Label, span: Span) {
        let before = View::Saved(self.save_all());
        let counters = self.counters_on_entry();
        let limits = self.activation.writable.len();
        if let Some(locations) = &it.specs.assignable {
            let region = self.locations(&Scope { now: before.clone(), ..self.code_scope() }, locations);
            let region = self.pin_locals(&region);
            let clause = Some(locations.first().map_or(span, |it| it.span));
            self.activation.writable.push(Limit { applies: Term::bool(true), region, since: before.clone(), clause });
        }
        // What the invariants' terms rest on is stated again wherever they are proved or assumed.
        let (support, invariants) = self.capture(|this| this.loop_invariants(it, false));
        let (round, ()) = self.capture(|this| this.round(it, source, is_counted, end, span));
        let assigned = assigned_variables(&round);
        let (guess_support, guesses) = self.capture(|this| this.guesses(&assigned, &round, &before, &counters, source));
        let (head, facts) = self.capture(|this| {
            this.keep_frames(&assigned);
            this.loop_invariants(it, true);
            this.show_loop_state(&assigned, span);
            this.loop_facts(&assigned, &before, source)
        });
        self.activation.writable.truncate(limits);

        let support = [support, guess_support].concat();
        let restated = support.iter().filter(|it| !matches!(it, Statement::Havoc(_) | Statement::Assign(..))).cloned();
        let body = restated.chain(head).chain(round).chain(support.iter().cloned()).collect();
        self.emit_all(support);
        self.emit(Statement::Loop(ir::Loop { facts, invariants, guesses, body }));
    }

    /// The region as it is now, whatever happens to the locals that it mentions.
    fn pin_locals(&mut self, region: &Region) -> Region {
        let parts = region.parts().into_iter().map(|(guard, part)| {
            let pinned = match part {
                Region::Cell(slot, object) => Region::Cell(*slot, self.pin("frame", object)),
                Region::Object(object) => Region::Object(self.pin("frame", object)),
                Region::Range { kind, array, from, to } => Region::Range {
                    kind: *kind,
                    array: self.pin("frame", array),
                    from: self.pin("frame", from),
                    to: self.pin("frame", to),
                },
                Region::Everything => Region::Everything,
                other => {
                    let set = self.region_value(other, &View::Current);
                    Region::Set(self.pin("frame", &set))
                }
            };
            pinned.guarded(&self.pin("frame", &guard))
        });
        Region::Union(parts.collect())
    }

    /// With `is_checked`, only proves that they are well defined.
    fn loop_invariants(&mut self, it: &'db Loop, is_checked: bool) -> Vec<Invariant> {
        let scope = Scope { is_checked, ..self.code_scope() };
        let mut invariants = Vec::new();
        for (expr, formula) in self.conditions(&scope, &it.specs.invariants).into_iter().filter(|_| !is_checked) {
            let mut obligation = |when| {
                self.obligation(
                    Obligation::new(
                        Code::LoopInvariant,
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

    fn round(&mut self, it: &'db Loop, source: Option<&Source>, is_counted: bool, end: Label, span: Span) {
        let rounds = self.locals.rounds.last().cloned().expect("the loop has a count");
        let measure = self.loop_measure(it, source, span);
        let at_start = measure
            .as_ref()
            .map(|it| self.measure_now(it).iter().map(|it| self.pin("measure", it)).collect::<Vec<_>>());
        self.scoped(|this| {
            match (&it.kind, source) {
                (LoopKind::For { condition: Some(condition), .. }, _) => this.leave_unless(condition, end),
                (LoopKind::ForEach(each), Some(source)) => {
                    this.next_element(each, &it.body, source, &Term::from(&rounds), end)
                }
                _ => {}
            }
            this.labelled(|this, next| {
                this.within_target(it.target, end, Some(next), None, |this| this.statement(&it.body))
            });
        });
        match &it.kind {
            LoopKind::For { update, .. } => update.iter().for_each(|it| _ = self.expr(it)),
            LoopKind::DoWhile(condition) => self.leave_unless(condition, end),
            LoopKind::ForEach(_) => {}
        }
        is_counted.then(|| self.set(&rounds, Term::from(&rounds).plus(&Term::int(1))));
        if let Some((measure, at_start)) = measure.zip(at_start) {
            self.prove_progress(&measure, &at_start, span);
        }
    }

    fn leave_unless(&mut self, condition: &'db Expr, end: Label) {
        for conjunct in conjuncts(condition) {
            let holds = self.expr(conjunct);
            self.when(holds.not(), |this| {
                this.watch(Shown::Branch(conjunct.span, "is false"), Vec::new());
                this.emit(Statement::Exit(end));
            });
        }
    }

    fn next_element(&mut self, each: &'db ForEach, body: &Stmt, source: &Source, rounds: &Term, end: Label) {
        let span = each.source.span;
        let element = match source {
            Source::Array(array) => {
                let length = self.array_length(array);
                self.when(rounds.less(&length).not(), |this| this.emit(Statement::Exit(end)));
                self.element_value(array, rounds, &each.source, &each.source)
            }
            Source::Cursor { cursor, has_next, next } => {
                let ty = Type::class(next.class);
                let goes_on =
                    self.invoke(Invocation::implicit(CallSite::on(self.db, *has_next, &ty), cursor.clone(), span));
                self.when(goes_on.not(), |this| this.emit(Statement::Exit(end)));
                self.forbid_concurrent_change(each, body, cursor);
                let element =
                    self.invoke(Invocation::implicit(CallSite::on(self.db, *next, &ty), cursor.clone(), span));
                self.hidden_cast(
                    &element,
                    &Type::object(),
                    &each.element,
                    class_of(self.db, &each.source.ty).unwrap_or(next.class),
                    span,
                );
                self.recall_non_null_value(&element, &each.source, "values");
                element
            }
        };
        let outer = self.locals.current.replace(element);
        let value = self.expr(&each.value);
        self.locals.current = outer;
        self.declare(&each.variable);
        self.assign_local(each.variable.id, value, span);
    }

    fn loop_facts(&mut self, assigned: &[ir::Variable], before: &View, source: Option<&Source>) -> Vec<Term> {
        let mut facts = vec![self.allocation(before).at_most(&self.allocation(&View::Current))];
        for local in self.locals.in_scope.clone().into_iter().filter(|it| assigned.contains(&it.variable)) {
            facts.push(self.is_valid(&Term::from(&local.variable), &local.ty, &View::Current));
        }
        for (_, object) in self.written_objects() {
            facts.push(object.less(&self.allocation(&View::Current)));
        }
        let rounds = Term::from(self.locals.rounds.last().expect("the loop has a count"));
        facts.push(null().at_most(&rounds));
        if let Some(Source::Array(array)) = source {
            facts.push(rounds.at_most(&self.length(array)));
        }
        facts
    }

    /// Every write is checked against the frames in force, so what lies outside them is as it was.
    fn keep_frames(&mut self, assigned: &[ir::Variable]) {
        let mut limits = self.activation.writable.clone();
        limits.iter_mut().for_each(|it| it.region = self.with_what_follows(&it.region, None));
        for slot in self.known_slots() {
            if !assigned.contains(&self.heap[&Cell::HeapField(slot)])
                || slot == HeapField::Hidden
                || slot.is_model(self.db)
                || matches!(slot, HeapField::State(_))
            {
                continue;
            }
            for limit in &limits {
                let (bound, place) = self.any_place_in(slot, None);
                let (now, then) =
                    (self.cell(Cell::HeapField(slot), &View::Current), self.cell(Cell::HeapField(slot), &limit.since));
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
        for local in
            self.locals.in_scope.clone().into_iter().filter(|it| assigned.contains(&it.variable) && it.name != CURSOR)
        {
            let ty = if local.id.is_some() { local.ty } else { Type::Primitive(Primitive::Int) };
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
