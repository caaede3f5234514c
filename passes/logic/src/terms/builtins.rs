//! JML's backslash operators.

use jvouch_contracts::{HeapField, class_of, extends, relatives_with_invariants};
use jvouch_ir::{Sort, Term};
use jvouch_semantics::Arith;
use jvouch_semantics::model::Type;
use jvouch_semantics::tree::*;

use super::Scope;
use super::Translator;
use super::expressions::undefined;
use crate::emitter::{non_null, null};
use crate::memory::{LOCSET, Region, sort_of};

impl Translator<'_> {
    pub(crate) fn built_in(&mut self, scope: &Scope, built_in: BuiltIn, operands: &[Expr], expr: &Expr) -> Term {
        use BuiltIn::*;
        match (built_in, operands) {
            (Fresh, _) => Term::all(operands.iter().map(|it| self.freshness(scope, it)).collect::<Vec<_>>()),
            (Mark, []) => self.mark(expr.span),
            (OldAt, [operand, label]) => self.value_at_mark(scope, operand, label.span),
            (NewElemsFresh, [set]) => {
                let (now, before) =
                    (self.region(scope, set), self.region(&Scope { is_checked: false, ..scope.before() }, set));
                self.places(&now)
                    .all(&mut |place| self.contains(&before, place).or(&self.is_fresh(scope, &place.object)))
            }
            (InvariantFor, _) => Term::all(operands.iter().map(|it| self.invariant_for(scope, it)).collect::<Vec<_>>()),
            (NonNullElements, _) => {
                Term::all(operands.iter().map(|it| self.has_no_nulls(scope, it)).collect::<Vec<_>>())
            }
            (TypeOf, [operand]) if operand.ty.is_primitive() => self.exact_class(&operand.ty),
            (TypeOf, [operand]) => {
                self.vocabulary.tests_types = true;
                let object = self.dereferenced(scope, operand);
                self.class_of(&object)
            }
            (ElemType, [operand]) => {
                let mut class = self.term(scope, operand);
                if jvouch_contracts::is_reference(&operand.ty) {
                    class = self.class_of(&class);
                }
                self.component_of(&class)
            }
            (Subtype, [subtype, supertype]) => self.subtype_test(scope, subtype, supertype),
            (Disjoint, _) => {
                let regions: Vec<_> = operands.iter().map(|it| self.region(scope, it)).collect();
                let pairs = (0..regions.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
                Term::all(pairs.map(|(a, b)| self.are_disjoint(&regions[a], &regions[b])).collect::<Vec<_>>())
            }
            (Subset, [part, whole]) => {
                let (part, whole) = (self.region(scope, part), self.region(scope, whole));
                self.is_subset(&part, &whole)
            }
            (Key, [operand]) => {
                let object = self.term(scope, operand);
                let (key, facts) = self.key(&object, &operand.ty, scope, Some(expr.span));
                self.learn(scope, &key, facts);
                key
            }
            (Steps, [Expr { kind: ExprKind::Field { receiver: Some(start), field }, .. }, count]) => {
                let (start, count) = (self.term(scope, start), self.term(scope, count));
                let (bound, any) = self.bound(Sort::Int);
                let passed =
                    Region::Location(HeapField::Declared(*field), self.steps_along(scope, *field, &start, &any));
                self.limit_read(
                    scope,
                    &Region::Over(vec![bound], Box::new(passed.guarded(&any.within(&null(), &count)))),
                    expr.span,
                );
                let end = self.steps_along(scope, *field, &start, &count);
                if !scope.is_symbolic() {
                    let (is_valid, next) = (self.is_valid(&end, &expr.ty, &scope.now), self.allocation(&scope.now));
                    let starts_well = self.has_type(&start, &expr.ty).and(&start.within(&null(), &next));
                    self.learn(scope, &end, starts_well.implies(&is_valid));
                }
                end
            }
            (JavaMath, [operand]) => self.term(&Scope { arith: Arith::Java, ..scope.clone() }, operand),
            (SafeMath, [operand]) => self.term(&Scope { arith: Arith::Safe, ..scope.clone() }, operand),
            (BigIntMath, [operand]) => self.term(&Scope { arith: Arith::Math, ..scope.clone() }, operand),
            _ => {
                let values: Vec<Term> = operands.iter().map(|it| self.term(scope, it)).collect();
                self.collection_operator(scope, built_in, &values, expr)
            }
        }
    }

    fn collection_operator(&mut self, scope: &Scope, built_in: BuiltIn, values: &[Term], expr: &Expr) -> Term {
        use BuiltIn::*;
        match (built_in, values) {
            (SeqEmpty, []) => self.empty_sequence(),
            (SeqSingleton, [element]) => self.singleton(element),
            (SeqConcat, [first, rest @ ..]) => rest.iter().fold(first.clone(), |all, it| self.concatenation(&all, it)),
            (SeqSub, [sequence, from, to]) => self.subsequence(sequence, from, to),
            (SeqReverse, [sequence]) => self.reversal(sequence),
            (SeqLength, [sequence]) => self.sequence_length(sequence),
            (SeqGet, [sequence, index]) => {
                let in_bounds = index.within(&null(), &self.sequence_length(sequence));
                self.require(scope, in_bounds, undefined(expr, "the index in `{}` may be out of bounds"));
                self.sequence_element(sequence, index)
            }
            (SeqPut, [sequence, index, element]) => self.replacement(sequence, index, element),
            (MapGet, [map, key]) => map.select(key),
            (MapPut, [map, key, value]) => map.store(key, value),
            (MapOf, [value]) if matches!(value.node(), jvouch_ir::Node::Int(_)) => Term::constant_map(value),
            _ => self.unsupported(expr.span, "this use of a JML operator", sort_of(&expr.ty)),
        }
    }

    fn freshness(&mut self, scope: &Scope, operand: &Expr) -> Term {
        if sort_of(&operand.ty) == LOCSET {
            let region = self.region(scope, operand);
            return self.places(&region).all(&mut |place| self.is_fresh(scope, &place.object));
        }
        let object = self.term(scope, operand);
        self.is_fresh(scope, &object)
    }

    pub(crate) fn is_fresh(&mut self, scope: &Scope, object: &Term) -> Term {
        if scope.in_pure_method {
            return non_null(object).and(&self.apply("made by a symbol", &[object], Sort::Bool));
        }
        let is_this = scope.this.iter().filter(|_| scope.this_is_new).map(|this| object.equals(this));
        Term::any(is_this.chain([self.allocation(&scope.old).at_most(object)]).collect::<Vec<_>>())
    }

    fn invariant_for(&mut self, scope: &Scope, operand: &Expr) -> Term {
        let Some(class) = class_of(self.db, &operand.ty) else { return Term::bool(true) };
        let (object, class) = self.receiver(scope, Some(operand), class);
        let mut facts = Vec::new();
        for &owner in relatives_with_invariants(self.db, class) {
            if extends(self.db, class, owner) {
                self.assume_invariant(scope, owner, false, &object, class);
            }
            let applies = self.is_instance_of(&object, class, owner);
            facts.push(applies.implies(&self.invariant(scope, owner, false, &object)));
        }
        Term::all(facts)
    }

    fn has_no_nulls(&mut self, scope: &Scope, operand: &Expr) -> Term {
        let array = self.term(scope, operand);
        let array = self.existing(scope, operand, array);
        self.is_full(scope, &array, &operand.ty)
    }

    fn is_full(&mut self, scope: &Scope, array: &Term, ty: &Type) -> Term {
        let Some(element_type) = ty.element().filter(|it| !it.is_primitive()) else { return non_null(array) };
        let ((bound, index), mut inner) = (self.bound(Sort::Int), scope.clone());
        inner.binders.push(bound.clone());
        let element = self.read_element(&inner, ty, array, &index);
        let in_bounds = index.within(&null(), &self.length(array));
        non_null(array)
            .and(&Term::for_all(vec![bound], in_bounds.implies(&self.is_full(&inner, &element, element_type))))
    }

    fn subtype_test(&mut self, scope: &Scope, subtype: &Expr, supertype: &Expr) -> Term {
        let class = self.term(scope, subtype);
        if let Some(SpecExpr::Type(ty)) = jvouch_contracts::as_spec(supertype) {
            return self.is_subtype(&class, ty);
        }
        let other = self.term(scope, supertype);
        self.is_below(&class, &other)
    }
}
