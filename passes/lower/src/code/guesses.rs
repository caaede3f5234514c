//! Possible loop invariants about references and the heap. The prover adds those about integers and elements.

use jvouch_contracts::*;
use jvouch_effects::{Node as Callable, summary};
use jvouch_ir::{Node, Op, Sort, Statement, Term, Variable};
use jvouch_semantics::field;
use jvouch_semantics::model::{ClassId, Type};
use jvouch_semantics::tree::{ClassClauseKind, Expr, ExprKind, Part};

use super::loops::Source;
use crate::builder::{is_null, mentions, non_null, null};
use crate::lowerer::Lowerer;
use crate::memory::{Cell, SEQUENCE, View};
use crate::spec::Scope;

/// A count in the heap is compared with this many counters, the innermost first.
const RELATED_COUNTERS: usize = 2;

/// A reference that is in scope at the loop's head.
struct Known {
    object: Term,
    ty: Type,
}

impl Lowerer<'_> {
    pub(super) fn guesses(
        &mut self,
        assigned: &[Variable],
        round: &[Statement],
        before: &View,
        counters: &[(Variable, Term)],
        source: Option<&Source>,
    ) -> Vec<Term> {
        let objects = self.known_objects();
        let moving = counters.iter().rev().filter(|(counter, _)| assigned.contains(counter)).take(RELATED_COUNTERS);
        let moves: Vec<Term> = moving.map(|(counter, start)| Term::from(counter).minus(start)).collect();
        let mut guesses = Vec::new();
        for Known { object, ty } in &objects {
            guesses.push(non_null(object));
            guesses.extend(self.guess_sub_list(object, before));
            if self.vocabulary.allocates {
                guesses.push(is_null(object).or(&self.is_fresh(&self.code_scope(), object)));
            }
            if let Some(class) = class_of(self.db, ty) {
                self.guess_states(object, class, &mut guesses);
                self.guess_fields(object, class, before, assigned, &moves, &mut guesses);
            }
        }
        self.guess_fields(&null(), self.class, before, assigned, &moves, &mut guesses);
        self.guess_invariants(&objects, &mut guesses);
        self.guess_preconditions(&mut guesses);
        self.guess_frames(&objects, assigned, round, before, &mut guesses);
        guesses.extend(self.activation.has_escaped.iter().map(|it| Term::from(it).not()));
        if let (Some(Source::Cursor { cursor, .. }), Some(position)) = (source, self.native_field(ITERATOR, "position"))
        {
            let rounds = Term::from(self.locals.rounds.last().expect("the loop has a count"));
            guesses.push(
                self.load(position, cursor, &View::Current).equals(&self.load(position, cursor, before).plus(&rounds)),
            );
        }
        let mut changing: Vec<Term> = Vec::new();
        for guess in guesses {
            if mentions(&guess, &|it| matches!(it, Node::Variable(it) if assigned.contains(it)))
                && !changing.contains(&guess)
            {
                changing.push(guess);
            }
        }
        changing
    }

    /// The integer variables in scope, each with the value that it has now.
    pub(super) fn counters_on_entry(&mut self) -> Vec<(Variable, Term)> {
        let integers = self.locals.in_scope.iter().filter(|it| it.variable.sort == Sort::Int && !is_reference(&it.ty));
        let counters: Vec<Variable> = integers.map(|it| it.variable.clone()).collect();
        counters.into_iter().map(|it| (it.clone(), self.pin("start", &Term::from(&it)))).collect()
    }

    /// The locals and `this`, and the objects in the fields of `this`.
    fn known_objects(&mut self) -> Vec<Known> {
        let locals = self.locals.in_scope.iter().filter(|it| is_reference(&it.ty));
        let mut objects: Vec<Known> =
            locals.map(|it| Known { object: Term::from(&it.variable), ty: it.ty.clone() }).collect();
        let Some(this) = self.activation.this.clone() else { return objects };
        for slot in self.known_slots() {
            if let HeapField::Declared(id) = slot
                && extends(self.db, self.class, id.class)
                && is_reference(&field(self.db, id).ty)
            {
                objects
                    .push(Known { object: self.load(slot, &this, &View::Current), ty: field(self.db, id).ty.clone() });
            }
        }
        objects.push(Known { object: this, ty: Type::class(self.class) });
        objects
    }

    fn guess_states(&mut self, object: &Term, class: ClassId, guesses: &mut Vec<Term>) {
        let scope = Scope { assumes_invariants: false, ..self.code_scope() };
        for clause in supertypes(self.db, class).iter().flat_map(|it| clauses(self.db, *it)) {
            if let ClassClauseKind::Define { state, .. } = clause.kind {
                let holds = self.state(&scope, state, object, class);
                guesses.extend([is_null(object).or(&holds), is_null(object).or(&holds.not())]);
            }
        }
    }

    /// Of the static fields where `object` is null. `moves` are how far the counters have come.
    fn guess_fields(
        &mut self,
        object: &Term,
        class: ClassId,
        before: &View,
        assigned: &[Variable],
        moves: &[Term],
        guesses: &mut Vec<Term>,
    ) {
        for slot in self.known_slots() {
            let HeapField::Declared(id) = slot else { continue };
            let is_static = slot.is_static(self.db);
            if is_static != (*object == null())
                || !is_static && !extends(self.db, class, id.class)
                || !assigned.contains(&self.heap[&Cell::HeapField(slot)])
            {
                continue;
            }
            let (now, then) = (self.load(slot, object, &View::Current), self.load(slot, object, before));
            let is_absent = if is_static || self.activation.this.as_ref() == Some(object) {
                Term::bool(false)
            } else {
                is_null(object)
            };
            let mut facts = vec![now.equals(&then)];
            if is_reference(&field(self.db, id).ty) {
                facts.push(non_null(&now));
            } else if *now.sort() == Sort::Int || *now.sort() == SEQUENCE {
                let [now, then] =
                    [now, then].map(|it| if *it.sort() == SEQUENCE { self.sequence_length(&it) } else { it });
                facts.extend([null().at_most(&now), null().less(&now), then.at_most(&now), now.at_most(&then)]);
                let (growth, loss) = (now.minus(&then), then.minus(&now));
                facts.extend(
                    moves
                        .iter()
                        .flat_map(|it| [growth.at_most(it), it.at_most(&growth), loss.at_most(it), it.at_most(&loss)]),
                );
            }
            guesses.extend(facts.iter().map(|it| is_absent.or(it)));
        }
    }

    fn guess_invariants(&mut self, objects: &[Known], guesses: &mut Vec<Term>) {
        let own = self
            .own_invariants(true, true)
            .into_iter()
            .map(|(owner, is_static, object)| (owner, is_static, object, Term::bool(false)));
        let written = self
            .written_objects()
            .into_iter()
            .map(|(site, object)| (site.owner, site.is_static, object.clone(), is_null(&object)));
        for (owner, is_static, object, is_absent) in own.chain(written).collect::<Vec<_>>() {
            let parts = self.invariant_parts(&self.code_scope(), owner, is_static, &object);
            guesses.extend(parts.iter().map(|(_, meaning)| is_absent.or(meaning)));
            let is_such = |it: &&Known| {
                is_absent.as_bool().is_none() && class_of(self.db, &it.ty).is_some_and(|it| extends(self.db, it, owner))
            };
            guesses.extend(objects.iter().filter(is_such).map(|it| is_absent.or(&object.equals(&it.object))));
        }
    }

    fn guess_preconditions(&mut self, guesses: &mut Vec<Term>) {
        for open in self.activation.cases.clone() {
            let scope = Scope { now: View::Current, assumes_invariants: false, ..open.scope.clone() };
            // A query's contract may not be assumed where an invariant that it rests on is broken.
            let is_safe = |condition: &&Expr| {
                !Part::Expr(condition).has_expr(&mut |it| match &it.kind {
                    ExprKind::Call(call) => {
                        summary(self.db, Callable::Method(call.method)).assumes.values().any(|it| it.is_any())
                    }
                    _ => false,
                })
            };
            let conditions: Vec<&Expr> = open.case.requires().flat_map(conjuncts).filter(is_safe).collect();
            guesses
                .extend(self.conditions(&scope, conditions).iter().map(|(_, meaning)| open.applies.implies(meaning)));
        }
    }

    /// For a field that the loop writes in changing objects: that it leaves the old ones alone, or those in scope.
    fn guess_frames(
        &mut self,
        objects: &[Known],
        assigned: &[Variable],
        round: &[Statement],
        before: &View,
        guesses: &mut Vec<Term>,
    ) {
        for slot in self.known_slots().into_iter().filter(|it| !it.is_static(self.db)).collect::<Vec<_>>() {
            let variable = self.heap[&Cell::HeapField(slot)].clone();
            if !is_written_in_changing_objects(&variable, assigned, round) {
                continue;
            }
            let (now, then) = (Term::from(&variable), self.cell(Cell::HeapField(slot), before));
            if let HeapField::Elements(kind) = slot {
                let arrays =
                    objects.iter().filter(|it| it.ty.element().is_some_and(|it| ElementKind::of_element(it) == kind));
                guesses.extend(arrays.map(|it| now.select(&it.object).equals(&then.select(&it.object))));
            }
            for since in [before.clone(), self.activation.entry.clone()]
                .into_iter()
                .filter(|_| self.vocabulary.allocates)
                .collect::<Vec<_>>()
            {
                let (bound, object) = self.bound(Sort::Int);
                let is_old = object.within(&Term::int(1), &self.allocation(&since));
                guesses.push(Term::for_each(
                    vec![bound],
                    &now.select(&object),
                    is_old.implies(&now.select(&object).equals(&then.select(&object))),
                ));
            }
        }
    }
}

fn is_written_in_changing_objects(map: &Variable, assigned: &[Variable], round: &[Statement]) -> bool {
    let is_changing = |key: &Term| mentions(key, &|it| matches!(it, Node::Variable(it) if assigned.contains(it)));
    let mut found = false;
    jvouch_ir::walk(round, &mut |statement| {
        found |= match statement {
            Statement::Assign(variable, value) if variable == map => {
                !matches!(value.node(), Node::Op(Op::Store, operands) if !is_changing(&operands[1]))
            }
            _ => false,
        };
    });
    found
}
