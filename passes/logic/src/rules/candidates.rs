//! Candidate loop invariants about references and the heap. The prover adds those about integers and array elements.

use crate::terms::PureCall;
use jvouch_contracts::*;
use jvouch_core::{Loop, LoopKind};
use jvouch_effects::{Node as Callable, summary};
use jvouch_ir::{Node, Op, Sort, Statement, Term, Variable};
use jvouch_semantics::field;
use jvouch_semantics::model::{ClassId, Type};
use jvouch_semantics::model::{Flags, SpecType};
use jvouch_semantics::tree::LocalId;
use jvouch_semantics::tree::{ClassClauseKind, Expr, ExprKind, Part};

use crate::Logic;
use crate::emitter::{is_null, mentions, non_null, null};
use crate::memory::{HeapVariable, SEQUENCE, Snapshot};
use crate::terms::Scope;

/// An integer field or a size is compared with this many loop counters, the innermost first.
const RELATED_COUNTERS: usize = 2;

/// A reference that is in scope at the loop's head.
struct Known {
    object: Term,
    ty: Type,
}

impl Logic<'_> {
    pub(crate) fn candidates(
        &mut self,
        it: &Loop,
        assigned: &[Variable],
        round: &[Statement],
        before: &Snapshot,
        counters: &[(Variable, Term)],
    ) -> Vec<Term> {
        let objects = self.known_objects();
        let moving = counters.iter().rev().filter(|(counter, _)| assigned.contains(counter)).take(RELATED_COUNTERS);
        let moves: Vec<Term> = moving.map(|(counter, start)| Term::from(counter).minus(start)).collect();
        let mut candidates = Vec::new();
        for Known { object, ty } in &objects {
            candidates.push(non_null(object));
            // A variable that starts as null may be non-null after every iteration.
            let is_assigned = matches!(object.node(), Node::Variable(it) if assigned.contains(it));
            candidates.extend(moves.first().filter(|_| is_assigned).map(|it| it.equals(&null()).or(&non_null(object))));
            let may_fail = self.may_fail(object, ty);
            candidates.push(may_fail.not());
            if self.vocabulary.allocates {
                let scope = self.code_scope();
                candidates.push(is_null(object).or(&self.is_fresh(&scope, object)));
            }
            if let Some(class) = class_of(self.db, ty) {
                self.propose_states(object, class, &mut candidates);
                self.propose_model_methods(object, class, assigned, &mut candidates);
                candidates.extend(self.sources_are_kept(object, class, before));
                self.propose_fields(object, class, before, assigned, &moves, &mut candidates);
            }
        }
        self.propose_fields(&null(), self.class, before, assigned, &moves, &mut candidates);
        self.propose_invariants(&objects, &mut candidates);
        self.propose_preconditions(&mut candidates);
        self.propose_frames(&objects, assigned, round, before, &mut candidates);
        candidates
            .extend(self.activation.has_escaped.iter().chain(&self.activation.is_kept).map(|it| Term::from(it).not()));
        let steps = &self.activation.steps;
        candidates.extend(steps.is_committed.iter().chain(&steps.is_interrupted).map(|it| Term::from(it).not()));
        if let LoopKind::Iterable { cursor, .. } = it.kind {
            self.propose_positions(cursor, before, &mut candidates);
        }
        let mut changing: Vec<Term> = Vec::new();
        for candidate in candidates {
            if mentions(&candidate, &|it| matches!(it, Node::Variable(it) if assigned.contains(it)))
                && !changing.contains(&candidate)
            {
                changing.push(candidate);
            }
        }
        changing
    }

    /// The integer variables in scope, each with the value that it has now.
    pub(crate) fn counters_on_entry(&mut self) -> Vec<(Variable, Term)> {
        let integers = self.locals.in_scope.iter().filter(|it| it.variable.sort == Sort::Int && !is_reference(&it.ty));
        let counters: Vec<Variable> = integers.map(|it| it.variable.clone()).collect();
        counters.into_iter().map(|it| (it.clone(), self.pin("start", &Term::from(&it)))).collect()
    }

    /// The locals and `this`, and the objects in the fields of `this`.
    fn known_objects(&mut self) -> Vec<Known> {
        let locals = self.locals.in_scope.iter().filter(|it| is_reference(&it.ty));
        let mut objects: Vec<Known> =
            locals.map(|it| Known { object: Term::from(&it.variable), ty: it.ty.clone() }).collect();
        let Some(this) = self.frame.this.clone().filter(|it| !self.established.is_unfinished(it)) else {
            return objects;
        };
        for heap_field in self.known_fields() {
            if let HeapField::Declared(id) = heap_field
                && extends(self.db, self.frame.class, id.class)
                && is_reference(&field(self.db, id).ty)
            {
                objects.push(Known {
                    object: self.load(heap_field, &this, &Snapshot::Current),
                    ty: field(self.db, id).ty.clone(),
                });
            }
        }
        objects.push(Known { object: this, ty: Type::class(self.frame.class) });
        objects
    }

    /// Proposes that a position in a for-each's iterator goes up by one in each iteration.
    fn propose_positions(&mut self, cursor: LocalId, before: &Snapshot, candidates: &mut Vec<Term>) {
        let (Some(cursor), Some(rounds)) = (self.frame.variables.get(&cursor), self.locals.rounds.last()) else {
            return;
        };
        let (class, cursor, rounds) = (cursor.ty.class_id(), Term::from(&cursor.variable), Term::from(rounds));
        for heap_field in self.known_fields() {
            if matches!(heap_field, HeapField::Declared(id) if Some(id.class) == class && field(self.db, id).ty == Type::Spec(SpecType::BigInt))
            {
                let then = self.load(heap_field, &cursor, before);
                candidates.push(self.load(heap_field, &cursor, &Snapshot::Current).equals(&then.plus(&rounds)));
            }
        }
    }

    /// Proposes the boolean model methods of built-in specs, such as `holdsNoNull()`. One is proposed only if the loop
    /// may change its value, and the unit mentions all the fields that it reads.
    fn propose_model_methods(
        &mut self,
        object: &Term,
        known: ClassId,
        assigned: &[Variable],
        candidates: &mut Vec<Term>,
    ) {
        let db = self.db;
        let above = supertypes(db, known).iter().filter(|it| is_in_jdk(db, **it) && it.0 != OBJECT);
        for declared in above.filter_map(|it| jvouch_semantics::class(db, *it)).flat_map(|it| &it.methods) {
            let is_condition = declared.result == Type::BOOLEAN && declared.parameters.is_empty();
            let is_model = declared.flags & (Flags::MODEL | Flags::STATIC) == Flags::MODEL;
            if !is_condition || !is_model || contract(db, declared.id).is_two_state {
                continue;
            }
            let read = summary(db, Callable::Method(declared.id)).reads.keys().filter(|it| !it.is_final(db));
            let read: Option<Vec<&Variable>> = read.map(|it| self.heap.get(&HeapVariable::Field(*it))).collect();
            let is_replaced =
                is_trait_of_value(db, declared) && matches!(object.node(), Node::Variable(it) if assigned.contains(it));
            if is_replaced || read.is_some_and(|read| read.iter().any(|it| assigned.contains(it))) {
                let receiver = Some((object.clone(), known));
                let call = PureCall { method: declared.id, receiver, arguments: Vec::new(), is_super: false };
                let scope = Scope { assumes_invariants: false, ..self.code_scope() };
                let holds = self.pure_call(&scope, &call);
                candidates.push(is_null(object).or(&holds));
            }
        }
    }

    fn propose_states(&mut self, object: &Term, class: ClassId, candidates: &mut Vec<Term>) {
        let db = self.db;
        let scope = Scope { assumes_invariants: false, ..self.code_scope() };
        for clause in supertypes(db, class).iter().flat_map(|it| clauses(db, *it)) {
            if let ClassClauseKind::Define { state, .. } = clause.kind {
                let holds = self.state(&scope, state, object, class);
                candidates.extend([is_null(object).or(&holds), is_null(object).or(&holds.not())]);
            }
        }
    }

    /// Proposes facts about the fields of `object`, or about the static fields if it is null. `moves` says how far each
    /// counter has moved since the loop started.
    fn propose_fields(
        &mut self,
        object: &Term,
        class: ClassId,
        before: &Snapshot,
        assigned: &[Variable],
        moves: &[Term],
        candidates: &mut Vec<Term>,
    ) {
        for heap_field in self.known_fields() {
            let HeapField::Declared(id) = heap_field else { continue };
            let is_static = heap_field.is_static(self.db);
            if is_static != (*object == null())
                || !is_static && !extends(self.db, class, id.class)
                || !assigned.contains(&self.heap[&HeapVariable::Field(heap_field)])
            {
                continue;
            }
            let (now, then) =
                (self.load(heap_field, object, &Snapshot::Current), self.load(heap_field, object, before));
            let is_absent =
                if is_static || self.frame.this.as_ref() == Some(object) { Term::bool(false) } else { is_null(object) };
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
            candidates.extend(facts.iter().map(|it| is_absent.or(it)));
        }
    }

    fn propose_invariants(&mut self, objects: &[Known], candidates: &mut Vec<Term>) {
        let own = self
            .own_invariants(true, true)
            .into_iter()
            .map(|(owner, is_static, object)| (owner, is_static, object, Term::bool(false)));
        let written = self
            .written_objects()
            .into_iter()
            .map(|(site, object)| (site.owner, site.is_static, object.clone(), is_null(&object)));
        for (owner, is_static, object, is_absent) in own.chain(written).collect::<Vec<_>>() {
            let scope = self.code_scope();
            let parts = self.invariant_parts(&scope, owner, is_static, &object);
            candidates.extend(parts.iter().map(|(_, meaning)| is_absent.or(meaning)));
            let is_such = |it: &&Known| {
                is_absent.as_bool().is_none() && class_of(self.db, &it.ty).is_some_and(|it| extends(self.db, it, owner))
            };
            candidates.extend(objects.iter().filter(is_such).map(|it| is_absent.or(&object.equals(&it.object))));
        }
    }

    fn propose_preconditions(&mut self, candidates: &mut Vec<Term>) {
        for open in self.activation.cases.clone() {
            let scope = Scope { now: Snapshot::Current, assumes_invariants: false, ..open.scope.clone() };
            // A pure method's contract may not be assumed where an invariant that it rests on is broken.
            let is_safe = |condition: &&Expr| {
                !Part::Expr(condition).has_expr(&mut |it| match &it.kind {
                    ExprKind::Call(call) => {
                        summary(self.db, Callable::Method(call.method)).assumes.values().any(|it| it.is_any())
                    }
                    _ => false,
                })
            };
            let conditions: Vec<&Expr> = open.case.requires().flat_map(conjuncts).filter(is_safe).collect();
            candidates
                .extend(self.conditions(&scope, conditions).iter().map(|(_, meaning)| open.applies.implies(meaning)));
        }
    }

    /// For a field that the loop writes in varying objects, proposes that it is unchanged in older objects, or in the
    /// arrays in scope.
    fn propose_frames(
        &mut self,
        objects: &[Known],
        assigned: &[Variable],
        round: &[Statement],
        before: &Snapshot,
        candidates: &mut Vec<Term>,
    ) {
        for heap_field in self.known_fields().into_iter().filter(|it| !it.is_static(self.db)).collect::<Vec<_>>() {
            let variable = self.heap[&HeapVariable::Field(heap_field)].clone();
            if !is_written_in_changing_objects(&variable, assigned, round) {
                continue;
            }
            let (now, then) = (Term::from(&variable), self.heap_value(HeapVariable::Field(heap_field), before));
            if let HeapField::Elements(kind) = heap_field {
                let arrays =
                    objects.iter().filter(|it| it.ty.element().is_some_and(|it| ElementKind::of_element(it) == kind));
                candidates.extend(arrays.map(|it| now.select(&it.object).equals(&then.select(&it.object))));
            }
            for since in [before.clone(), self.activation.entry.clone()]
                .into_iter()
                .filter(|_| self.vocabulary.allocates)
                .collect::<Vec<_>>()
            {
                let (bound, object) = self.bound(Sort::Int);
                let is_old = object.within(&Term::int(1), &self.allocation(&since));
                candidates.push(Term::for_each(
                    vec![bound],
                    &now.select(&object),
                    is_old.implies(&now.select(&object).equals(&then.select(&object))),
                ));
            }
        }
    }
}

/// Whether it is a condition on an immutable value that a spec offers as a loop invariant, such as `isNotNegative()`.
pub(super) fn is_trait_of_value(db: &dyn jvouch_semantics::Db, declared: &jvouch_semantics::model::Method) -> bool {
    let is_condition = declared.result == Type::BOOLEAN && declared.parameters.is_empty();
    is_condition
        && declared.flags & (Flags::MODEL | Flags::STATIC | Flags::PUBLIC) == Flags::MODEL | Flags::PUBLIC
        && contract(db, declared.id).is_stateless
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
