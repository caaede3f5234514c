//! Objects that a spec creates. Each has a negative number, so it differs from the program's objects and no code writes
//! it.

use jvouch_contracts::{ElementKind, HeapField, contract, is_reference};
use jvouch_ir::{Sort, Term};
use jvouch_semantics::model::Type;
use jvouch_semantics::tree::*;

use super::Translator;
use super::expressions::undefined;
use super::{PureCall, Scope, Symbol};
use crate::emitter::{non_null, null};
use crate::memory::{default_value, sort_of};

impl Translator<'_> {
    /// Whether the value could be stored in the heap, which holds only the program's objects and integers that fit
    /// their types.
    fn fits_in_heap(&mut self, operand: &Expr, value: &Term) -> Term {
        if is_reference(&operand.ty) { null().at_most(value) } else { self.has_type(value, &operand.ty) }
    }

    pub(crate) fn spec_creation(&mut self, scope: &Scope, expr: &Expr) -> Term {
        if !scope.binders.is_empty() {
            return self.unsupported(expr.span, "a new object under a quantifier or in a recursive symbol", Sort::Int);
        }
        let object = self.arbitrary("made by a spec", Sort::Int);
        let (heap_field, length) = (HeapField::Elements(ElementKind::of_array(&expr.ty)), self.length(&object));
        let described = match &expr.kind {
            ExprKind::New(new) if new.anonymous.is_none() && new.outer.is_none() => {
                self.constructed(scope, new, &object, expr)
            }
            ExprKind::ArrayClone(original) => {
                let original = self.dereferenced(scope, original);
                let elements = [&object, &original].map(|it| self.load(heap_field, it, &scope.now));
                length.equals(&self.length(&original)).and(&elements[0].equals(&elements[1]))
            }
            ExprKind::ArrayLiteral(operands) => {
                let elements = self.load(heap_field, &object, &scope.now);
                let held = operands.iter().enumerate().map(|(at, it)| {
                    let value = self.term(scope, it);
                    self.fits_in_heap(it, &value).implies(&elements.select(&Term::int(at)).equals(&value))
                });
                Term::all(held.collect::<Vec<_>>()).and(&length.equals(&Term::int(operands.len())))
            }
            ExprKind::NewArray { dimensions } if dimensions.len() == 1 => {
                let (size, elements) = (self.term(scope, &dimensions[0]), self.load(heap_field, &object, &scope.now));
                let is_size = crate::Memory::length_range(&size);
                self.require(scope, is_size.clone(), undefined(&dimensions[0], "the array size `{}` may be negative"));
                let blank = default_value(&sort_of(&self.field_type(heap_field)))
                    .map(|it| elements.equals(&Term::constant_map(&it)));
                is_size.implies(&Term::all(blank.into_iter().chain([length.equals(&size)])))
            }
            _ => self.unsupported(expr.span, "this new object in a spec", Sort::Bool),
        };
        self.assume(object.less(&null()).and(&described));
        object
    }

    /// What the constructor's contract says of the object, which is all that is known of it.
    fn constructed(&mut self, scope: &Scope, new: &New, object: &Term, expr: &Expr) -> Term {
        let (id, called) = (new.constructor, contract(self.db, new.constructor));
        let arguments: Vec<Term> = new.arguments.iter().map(|it| self.term(scope, it)).collect();
        let given = arguments.iter().zip(&called.nullness.parameters).filter(|it| *it.1).map(|it| non_null(it.0));
        let are_real = Term::all(new.arguments.iter().zip(&arguments).map(|(it, value)| self.fits_in_heap(it, value)));
        let given = Term::all(given.collect::<Vec<_>>());
        let applied = PureCall { method: id, receiver: Some((object.clone(), id.class)), arguments, is_super: false };
        let inner = Scope { assumes_invariants: false, ..self.pure_scope(scope, &applied) };
        let allowed = if self.symbols.is_expanding(Symbol::Method(id)) {
            Term::bool(false)
        } else {
            given.and(&self.expanding(Symbol::Method(id), |this| this.may_return(&inner, called)))
        };
        self.require(scope, allowed.clone(), undefined(expr, "the precondition of `{}` may not hold"));
        let mut facts = vec![self.has_exact_class(object, &Type::class(id.class))];
        // If the constructor's proof may depend on this one, assuming its contract would be circular.
        let is_usable = !self.is_circular(id) && !self.symbols.is_expanding(Symbol::Method(id));
        for case in called.cases.iter().filter(|it| is_usable && !it.is_exceptional()) {
            let own = self.case_scope(&inner, case);
            let applies = allowed.and(&are_real).and(&self.conjunction(&own, case.requires()));
            facts.push(
                applies.implies(&self.expanding(Symbol::Method(id), |this| this.conjunction(&own, case.ensures()))),
            );
        }
        Term::all(facts)
    }
}
