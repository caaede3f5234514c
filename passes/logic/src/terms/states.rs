//! Formulas of the type-like spec dialect, and the footprints that its separating conjunction `*` requires to be
//! disjoint.

use jvouch_contracts::{HeapField, class_of, extends, is_immutable, is_this, state_definitions};
use jvouch_ir::{Sort, Term};
use jvouch_semantics::Arith;
use jvouch_semantics::model::{ClassId, StateId, Type};
use jvouch_semantics::tree::*;

use super::Translator;
use super::{Scope, Symbol};
use crate::emitter::{is_null, non_null};
use crate::memory::{Checks, default_value};

/// The objects and locations that one side of a `*` reads. An entry with a condition counts only if that holds.
#[derive(Default)]
struct Footprint {
    objects: Vec<Term>,
    reads: Vec<(Term, HeapField, Term)>,
    /// The recursive states that were not unfolded, each with its condition and the object that it starts from.
    beyond: Vec<(Term, StateId, Term)>,
}

impl Translator<'_> {
    pub(crate) fn description(&mut self, scope: &Scope, description: &Description) -> Term {
        self.pure_part(scope, description).and(&self.linear_part(scope, description))
    }

    pub(crate) fn pure_part(&mut self, scope: &Scope, description: &Description) -> Term {
        description.pure.as_ref().map_or(Term::bool(true), |it| self.formula(scope, it, true))
    }

    /// The formula that each operand of `*` holds, and that their footprints are disjoint.
    pub(crate) fn linear_part(&mut self, scope: &Scope, description: &Description) -> Term {
        let mut facts: Vec<Term> = description.linear.iter().map(|it| self.formula(scope, it, true)).collect();
        if description.linear.len() > 1 {
            let footprints: Vec<Footprint> = description.linear.iter().map(|it| self.footprint(scope, it)).collect();
            for (index, second) in footprints.iter().enumerate() {
                facts.extend(footprints[..index].iter().map(|first| self.separation(scope, first, second)));
            }
        }
        Term::all(facts)
    }

    /// The formula or its negation, with negations pushed down to the atoms.
    fn formula(&mut self, scope: &Scope, formula: &Formula, holds: bool) -> Term {
        let mut pair = |(a, first): (&Formula, bool), (b, second): (&Formula, bool), both: bool| {
            let (a, b) = (self.formula(scope, a, first), self.formula(scope, b, second));
            if both { a.and(&b) } else { a.or(&b) }
        };
        match formula {
            Formula::Constant(value) => Term::bool(*value == holds),
            Formula::Not(operand) => self.formula(scope, operand, !holds),
            Formula::And(a, b) => pair((a, holds), (b, holds), holds),
            Formula::Or(a, b) => pair((a, holds), (b, holds), !holds),
            Formula::Implies(a, b) => pair((a, !holds), (b, holds), !holds),
            Formula::Iff(a, b) => pair((a, true), (b, holds), true).or(&pair((a, false), (b, !holds), true)),
            Formula::Atom { target, state, .. } => self.atom(scope, target, *state, holds),
        }
    }

    fn atom(&mut self, scope: &Scope, target: &Expr, state: State, holds: bool) -> Term {
        let mut value = self.term(scope, target);
        let mut is_present = Term::bool(true);
        if let Some(primitive) = self.boxed_primitive(&target.ty).filter(|_| state != State::Null) {
            is_present = non_null(&value);
            value = self.unbox(&value, primitive);
        }
        let compare = |op| {
            let zero = default_value(value.sort())?;
            Some(Checks::binary(op, &value, &zero, &Type::Void, Arith::Math)?.value)
        };
        let truth = match state {
            State::True => Some(value.clone()),
            State::False => Some(value.not()),
            State::Null => Some(is_null(&value)),
            State::Positive => compare(BinaryOp::Greater),
            State::Negative => compare(BinaryOp::Less),
            State::Zero => compare(BinaryOp::Equal),
            State::Declared(state) => {
                is_present = if is_this(target) { Term::bool(true) } else { non_null(&value) };
                Some(self.state(scope, state, &value, self.target_class(scope, target, &value, state)))
            }
        };
        let truth = truth.unwrap_or_else(|| self.unsupported(target.span, "this state of such a value", Sort::Bool));
        is_present.and(&if holds { truth } else { truth.not() })
    }

    pub(crate) fn target_class(&self, scope: &Scope, target: &Expr, object: &Term, state: StateId) -> ClassId {
        let known =
            if Some(object) == scope.this.as_ref() { Some(scope.this_class) } else { class_of(self.db, &target.ty) };
        known.filter(|it| extends(self.db, *it, state.class)).unwrap_or(state.class)
    }

    /// Whether an object, which is not null, has the state.
    pub(crate) fn state(&mut self, scope: &Scope, state: StateId, object: &Term, receiver: ClassId) -> Term {
        let symbol = Symbol::State(state);
        if self.symbols.is_expanding(symbol) {
            self.learn_footprint_exists(scope, state, object);
            return self.recursive_predicate(scope, symbol, object);
        }
        self.assume_invariants_on_read(scope, HeapField::State(state), object, receiver);
        let mut choices: Vec<(Term, Term)> = Vec::new();
        let mut otherwise = None;
        for (class, definition) in state_definitions(self.db, state, receiver) {
            let applies = self.is_instance_of(object, receiver, class);
            let inner = self.nested_scope(scope, class, Some(object));
            let meaning = self.expanding(symbol, |this| this.description(&inner, definition));
            if applies.as_bool() == Some(true) {
                otherwise = Some(meaning);
                break;
            }
            choices.push((applies, meaning));
        }
        let otherwise = otherwise.unwrap_or_else(|| self.load(HeapField::State(state), object, &scope.now));
        choices.into_iter().rfold(otherwise, |rest, (applies, meaning)| applies.choose(&meaning, &rest))
    }

    /// Assumes that a recursive state reads only allocated objects, so that writing a new object does not affect it.
    fn learn_footprint_exists(&mut self, scope: &Scope, state: StateId, start: &Term) {
        if !scope.is_symbolic() && scope.is_ground(start) && self.vocabulary.allocates {
            let ((bound, object), next) = (self.bound(Sort::Int), self.allocation(&scope.now));
            let is_read = self.reaches(scope, state, start, &object);
            self.assume(Term::for_each(
                vec![bound],
                &is_read,
                is_read.and(&start.less(&next)).implies(&object.less(&next)),
            ));
        }
    }

    fn footprint(&mut self, scope: &Scope, formula: &Formula) -> Footprint {
        let scope = Scope { is_checked: false, ..scope.clone() };
        let mut footprint = Footprint::default();
        for (target, _) in formula.atoms().into_iter().filter(|(it, _)| !is_immutable(&it.ty)) {
            footprint.objects.push(self.term(&scope, target));
        }
        self.add_reads(&scope, &formula.atoms(), &Term::bool(true), &mut footprint);
        footprint
    }

    fn add_reads(&mut self, scope: &Scope, atoms: &[(&Expr, State)], guard: &Term, into: &mut Footprint) {
        for &(target, state) in atoms {
            if let ExprKind::Field { receiver, field } = &target.kind
                && !HeapField::Declared(*field).is_final(self.db)
            {
                let (object, _) = self.receiver(scope, receiver.as_deref(), field.class);
                into.reads.push((guard.clone(), HeapField::Declared(*field), object));
            }
            let State::Declared(state) = state else { continue };
            let object = self.term(scope, target);
            let mut guard = guard.and(&non_null(&object));
            if self.symbols.is_expanding(Symbol::Footprint(state)) {
                into.beyond.push((guard, state, object));
                continue;
            }
            let receiver = self.target_class(scope, target, &object, state);
            for (class, definition) in state_definitions(self.db, state, receiver) {
                let (applies, inner) =
                    (self.is_instance_of(&object, receiver, class), self.nested_scope(scope, class, Some(&object)));
                self.expanding(Symbol::Footprint(state), |this| {
                    this.add_reads(&inner, &definition.atoms(), &guard.and(&applies), into)
                });
                guard = guard.and(&applies.not());
            }
            into.reads.push((guard, HeapField::State(state), object));
        }
    }

    fn separation(&mut self, scope: &Scope, first: &Footprint, second: &Footprint) -> Term {
        let mut facts = Vec::new();
        for a in &first.objects {
            facts.extend(second.objects.iter().map(|b| is_null(a).or(&a.differs(b))));
        }
        for (guard, heap_field, object) in &first.reads {
            let overlaps = |other: HeapField| {
                other == *heap_field || matches!((other, heap_field), (HeapField::State(_), HeapField::State(_)))
            };
            let rivals = second.reads.iter().filter(|(_, other, _)| overlaps(*other));
            facts.extend(rivals.map(|(other, _, rival)| guard.and(other).implies(&object.differs(rival))));
            for (other, rival_field, rival) in &second.reads {
                let shares = self.share_state((*heap_field, object), (*rival_field, rival));
                facts.push(guard.and(other).implies(&shares.not()));
            }
        }
        for (recursive, other) in [(first, second), (second, first)] {
            for (guard, state, start) in &recursive.beyond {
                for (other, _, object) in &other.reads {
                    facts.push(guard.and(other).implies(&self.reaches(scope, *state, start, object).not()));
                }
            }
        }
        for (guard, state, start) in &first.beyond {
            for (other, other_state, other_start) in &second.beyond {
                let (bound, object) = self.bound(Sort::Int);
                let both = self.reaches(scope, *state, start, &object).and(&self.reaches(
                    scope,
                    *other_state,
                    other_start,
                    &object,
                ));
                facts.push(guard.and(other).implies(&Term::for_all(vec![bound], both.not())));
            }
        }
        Term::all(facts)
    }

    /// Unfolds once the recursive definition of whether the state of `start` reads a field of `object`.
    pub(crate) fn reads_object(&mut self, scope: &Scope, state: StateId, start: &Term, object: &Term) -> Term {
        let mut footprint = Footprint::default();
        for (class, definition) in state_definitions(self.db, state, state.class) {
            let (applies, inner) =
                (self.is_instance_of(start, state.class, class), self.nested_scope(scope, class, Some(start)));
            self.expanding(Symbol::Footprint(state), |this| {
                this.add_reads(&inner, &definition.atoms(), &applies, &mut footprint)
            });
        }
        let mut ways = vec![start.equals(object)];
        ways.extend(footprint.reads.iter().map(|(guard, _, read)| guard.and(&read.equals(object))));
        for (guard, state, next) in &footprint.beyond {
            ways.push(guard.and(&self.reaches(scope, *state, next, object)));
        }
        Term::any(ways)
    }
}
