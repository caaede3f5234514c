//! New arrays.

use jvouch_contracts::{ElementKind, HeapField};
use jvouch_ir::{Sort, Term};
use jvouch_semantics::model::{ClassId, Code, Type};
use jvouch_semantics::tree::Expr;

use super::exceptions::NEGATIVE_ARRAY_SIZE;
use crate::builder::null;
use crate::lowerer::Lowerer;
use crate::memory::{Region, View, default_value, sort_of};
use crate::report::Obligation;

impl<'db> Lowerer<'db> {
    /// A new array, whose elements are yet to be described.
    fn new_array(&mut self, ty: &Type, length: &Term) -> (Term, Term) {
        let length = self.pin_heap(length);
        let array = self.allocate();
        let facts = [self.has_exact_class(&array, ty), self.length(&array).equals(&length)];
        self.assume(Term::all(facts));
        let elements = self.load(HeapField::Elements(ElementKind::of_array(ty)), &array, &View::Current);
        (array, elements)
    }

    pub fn array_literal(&mut self, operands: &'db [Expr], ty: &Type) -> Term {
        let values = self.operands(&operands.iter().collect::<Vec<_>>(), false);
        operands.iter().for_each(|it| self.note_upcast(it, ty.element().unwrap_or(&it.ty)));
        let (array, elements) = self.new_array(ty, &Term::int(values.len()));
        self.assume(Term::all(
            values.iter().enumerate().map(|(index, it)| elements.select(&Term::int(index)).equals(it)),
        ));
        array
    }

    pub fn array_with_dimensions(&mut self, dimensions: &'db [Expr], ty: &Type) -> Term {
        let lengths = self.operands(&dimensions.iter().collect::<Vec<_>>(), false);
        for (length, operand) in lengths.iter().zip(dimensions) {
            let obligation = Obligation::new(Code::Bounds, operand.span, "the array size `{}` may be negative")
                .quoting(operand.span);
            self.fault(null().at_most(length), ClassId::named(NEGATIVE_ARRAY_SIZE), obligation);
        }
        let (array, _) = self.new_array(ty, &lengths[0]);
        if lengths.len() > 1 {
            self.allocate_some();
        }
        let filled = self.filling(&array, ty, &lengths[1..]);
        self.assume(filled);
        array
    }

    /// That the array holds defaults, or else distinct new arrays of the given lengths.
    fn filling(&mut self, array: &Term, ty: &Type, lengths: &[Term]) -> Term {
        let Some(row_type) = ty.element() else { return Term::bool(true) };
        let elements = self.load(HeapField::Elements(ElementKind::of_array(ty)), array, &View::Current);
        let Some((length, rest)) = lengths.split_first() else {
            return default_value(&sort_of(row_type))
                .map_or(Term::bool(true), |it| elements.equals(&Term::constant_map(&it)));
        };
        let (bound, index) = self.bound(Sort::Int);
        let row = elements.select(&index);
        let facts = [
            array.less(&row).and(&row.less(&self.allocation(&View::Current))),
            self.apply("parent", &[&row], Sort::Int).equals(array),
            self.apply("row number", &[&row], Sort::Int).equals(&index),
            self.has_exact_class(&row, row_type),
            self.length(&row).equals(length),
            self.filling(&row, row_type, rest),
        ];
        Term::for_each(vec![bound], &row, index.within(&null(), &self.length(array)).implies(&Term::all(facts)))
    }

    pub fn array_clone(&mut self, operand: &'db Expr) -> Term {
        let original = self.expr(operand);
        self.dereference(&original, operand);
        let (original, slot) = (self.pin_heap(&original), HeapField::Elements(ElementKind::of_array(&operand.ty)));
        self.limit_code_read(&Region::Cell(slot, original.clone()), operand.span);
        let (copy, length) = (self.allocate(), self.length(&original));
        let facts = [
            self.length(&copy).equals(&length).and(&Self::length_range(&length)),
            self.class_of(&copy).equals(&self.class_of(&original)),
            self.load(slot, &copy, &View::Current).equals(&self.load(slot, &original, &View::Current)),
        ];
        self.assume(Term::all(facts));
        copy
    }
}
