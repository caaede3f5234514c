//! New arrays.

use jvouch_contracts::{ElementKind, HeapField};
use jvouch_ir::{Sort, Term};
use jvouch_semantics::model::Type;
use jvouch_semantics::tree::Expr;

use crate::Logic;
use crate::emitter::null;
use crate::memory::{Region, Snapshot, default_value, sort_of};

impl Logic<'_> {
    /// Allocates an array, and returns it with the map of its elements, about which nothing is assumed yet.
    fn new_array(&mut self, ty: &Type, length: &Term) -> (Term, Term) {
        let length = self.pin_heap(length);
        let array = self.allocate();
        let facts = [self.has_exact_class(&array, ty), self.length(&array).equals(&length)];
        self.assume(Term::all(facts));
        let elements = self.load(HeapField::Elements(ElementKind::of_array(ty)), &array, &Snapshot::Current);
        (array, elements)
    }

    pub fn array_of(&mut self, values: &[Term], ty: &Type) -> Term {
        let values: Vec<Term> = values.iter().map(|it| self.pin_heap(it)).collect();
        let (array, elements) = self.new_array(ty, &Term::int(values.len()));
        self.assume_entries(&values, |_, index| elements.select(index));
        array
    }

    /// A new array of default values, with one length for each dimension. The lengths must not be negative.
    pub fn blank_array(&mut self, lengths: &[Term], ty: &Type) -> Term {
        let lengths: Vec<Term> = lengths.iter().map(|it| self.pin_heap(it)).collect();
        let (array, _) = self.new_array(ty, &lengths[0]);
        if lengths.len() > 1 {
            self.allocate_some();
        }
        let filled = self.filling(&array, ty, &lengths[1..]);
        self.assume(filled);
        array
    }

    /// The formula that the array holds default values or, if `lengths` is not empty, distinct new arrays of those
    /// lengths.
    fn filling(&mut self, array: &Term, ty: &Type, lengths: &[Term]) -> Term {
        let Some(row_type) = ty.element() else { return Term::bool(true) };
        let elements = self.load(HeapField::Elements(ElementKind::of_array(ty)), array, &Snapshot::Current);
        let Some((length, rest)) = lengths.split_first() else {
            return default_value(&sort_of(row_type))
                .map_or(Term::bool(true), |it| elements.equals(&Term::constant_map(&it)));
        };
        let (bound, index) = self.bound(Sort::Int);
        let row = elements.select(&index);
        let facts = [
            array.less(&row).and(&row.less(&self.allocation(&Snapshot::Current))),
            self.apply("parent", &[&row], Sort::Int).equals(array),
            self.apply("row number", &[&row], Sort::Int).equals(&index),
            self.has_exact_class(&row, row_type),
            self.length(&row).equals(length),
            self.filling(&row, row_type, rest),
        ];
        Term::for_each(vec![bound], &row, index.within(&null(), &self.length(array)).implies(&Term::all(facts)))
    }

    /// `original` is the value of `operand`.
    pub fn array_clone(&mut self, original: &Term, operand: &Expr) -> Term {
        let (original, heap_field) = (self.pin_heap(original), HeapField::Elements(ElementKind::of_array(&operand.ty)));
        self.limit_code_read(&Region::Location(heap_field, original.clone()), operand.span);
        let (copy, length) = (self.allocate(), self.length(&original));
        let facts = [
            self.length(&copy).equals(&length).and(&crate::Memory::length_range(&length)),
            self.class_of(&copy).equals(&self.class_of(&original)),
            self.load(heap_field, &copy, &Snapshot::Current).equals(&self.load(
                heap_field,
                &original,
                &Snapshot::Current,
            )),
        ];
        self.assume(Term::all(facts));
        copy
    }
}
