//! The heap: one map for each field, and the earlier states that specs look back at.

use std::rc::Rc;

use jvouch_contracts::{ElementKind, HeapField, dependent_models};
use jvouch_ir::{Sort, Statement, Term, Variable, Width};
use jvouch_semantics::field;
use jvouch_semantics::model::{Primitive, SpecType, Type};

use super::sort_of;
use crate::builder::null;
use crate::lowerer::{Lowerer, Map};
use crate::spec::Query;

/// One variable of the heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Cell {
    HeapField(HeapField),
    /// The next object to be made.
    Allocation,
    /// Changes with every write, for queries that may read anything.
    World,
    /// For each object, whether it is a `subList` and whether that is stale.
    SubLists,
}

/// A state of the heap.
#[derive(Clone)]
pub(crate) enum View {
    Current,
    /// The start of the activation.
    Entry(Rc<Map<Cell, Term>>),
    /// The current state but for these cells.
    Saved(Rc<Map<Cell, Term>>),
    /// Any state that a query is applied in.
    Symbolic(Query, Rc<Map<Cell, Term>>),
}

impl Lowerer<'_> {
    /// Gives every known cell a variable with any value.
    pub fn start_heap(&mut self) {
        self.heap.clear();
        for cell in self.vocabulary.cells.clone() {
            self.cell_variable(cell);
        }
        let next = self.cell(Cell::Allocation, &View::Current);
        self.assume(null().less(&next));
    }

    pub fn slot_type(&self, slot: HeapField) -> Type {
        match slot {
            HeapField::Declared(id) => field(self.db, id).ty.clone(),
            HeapField::Elements(ElementKind::Primitive(primitive)) => Type::Primitive(primitive),
            HeapField::Elements(ElementKind::Reference) => Type::object(),
            HeapField::State(_) | HeapField::AllStates => Type::Primitive(Primitive::Boolean),
            HeapField::Hidden => Type::Spec(SpecType::BigInt),
        }
    }

    pub fn cell_sort(&self, cell: Cell) -> Sort {
        let slot = match cell {
            Cell::HeapField(slot) => slot,
            Cell::SubLists => return Sort::map(Sort::Int),
            Cell::Allocation | Cell::World => return Sort::Int,
        };
        let value = sort_of(&self.slot_type(slot));
        match slot {
            HeapField::Elements(_) => Sort::map(Sort::map(value)),
            _ if slot.is_static(self.db) => value,
            _ => Sort::map(value),
        }
    }

    fn cell_name(&self, cell: Cell) -> String {
        match cell {
            Cell::HeapField(HeapField::Declared(id)) => format!(".{}", field(self.db, id).name),
            Cell::HeapField(HeapField::State(state)) => format!(":{}", state.name),
            Cell::HeapField(HeapField::Elements(ElementKind::Primitive(primitive))) => {
                format!("{}[]", primitive.keyword())
            }
            Cell::HeapField(HeapField::Elements(ElementKind::Reference)) => "Object[]".to_owned(),
            Cell::HeapField(HeapField::AllStates | HeapField::Hidden) => "hidden".to_owned(),
            Cell::Allocation => "allocation".to_owned(),
            Cell::World => "world".to_owned(),
            Cell::SubLists => "sub-lists".to_owned(),
        }
    }

    pub fn cell_variable(&mut self, cell: Cell) -> Variable {
        if !self.heap.contains_key(&cell) {
            self.vocabulary.cells.insert(cell);
            let variable = self.variable(&self.cell_name(cell), self.cell_sort(cell));
            self.heap.insert(cell, variable);
        }
        self.heap[&cell].clone()
    }

    pub fn cell(&mut self, cell: Cell, view: &View) -> Term {
        let saved = match view {
            View::Current => None,
            View::Entry(cells) | View::Saved(cells) => cells.get(&cell),
            View::Symbolic(query, cells) => {
                self.vocabulary.query_state.entry(*query).or_default().insert(cell);
                cells.get(&cell)
            }
        };
        saved.cloned().unwrap_or_else(|| Term::from(&self.cell_variable(cell)))
    }

    pub fn allocation(&mut self, view: &View) -> Term {
        self.cell(Cell::Allocation, view)
    }

    /// Copies of the cells as they are now.
    pub fn save(&mut self, cells: impl IntoIterator<Item = Cell>) -> Rc<Map<Cell, Term>> {
        let mut saved = Map::default();
        for cell in cells {
            if !saved.contains_key(&cell) {
                let current = self.cell(cell, &View::Current);
                saved.insert(cell, self.pin(&format!("old {}", self.cell_name(cell)), &current));
            }
        }
        Rc::new(saved)
    }

    pub fn save_all(&mut self) -> Rc<Map<Cell, Term>> {
        self.save(self.vocabulary.cells.clone())
    }

    /// For an array field, all the elements.
    pub fn load(&mut self, slot: HeapField, object: &Term, view: &View) -> Term {
        let cell = self.cell(Cell::HeapField(slot), view);
        if slot.is_static(self.db) { cell } else { cell.select(object) }
    }

    pub fn store(&mut self, slot: HeapField, object: &Term, value: Term) {
        let variable = self.cell_variable(Cell::HeapField(slot));
        let stored = if slot.is_static(self.db) { value } else { Term::from(&variable).store(object, &value) };
        self.set(&variable, stored);
        self.change_world();
    }

    /// Forgets the model fields that a write to the field may change.
    pub fn forget_models(&mut self, slot: HeapField, object: &Term) {
        let HeapField::Declared(written) = slot else { return };
        for model in dependent_models(self.db, written) {
            let value = self.arbitrary("model", sort_of(&field(self.db, model).ty));
            self.store(HeapField::Declared(model), object, value);
        }
    }

    pub fn change_world(&mut self) {
        if let Some(world) = self.heap.get(&Cell::World) {
            self.emit(Statement::Havoc(world.clone()));
        }
    }

    pub fn allocate(&mut self) -> Term {
        self.vocabulary.allocates = true;
        let next = self.cell_variable(Cell::Allocation);
        let object = self.pin("new", &Term::from(&next));
        self.set(&next, object.plus(&Term::int(1)));
        object
    }

    /// Any number of objects may have been made.
    pub fn allocate_some(&mut self) {
        let (next, count) = (self.cell_variable(Cell::Allocation), self.arbitrary("made", Sort::Int));
        self.assume(Term::int(0).at_most(&count));
        self.set(&next, Term::from(&next).plus(&count));
    }

    pub fn length(&mut self, array: &Term) -> Term {
        self.apply("length", &[array], Sort::Int)
    }

    pub fn length_range(length: &Term) -> Term {
        Term::int(0).at_most(length).and(&length.at_most(&Term::int(Width::INT.max())))
    }
}
