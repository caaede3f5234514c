//! The heap: one map for each field, and the earlier states that specs look back at.

use std::rc::Rc;

use jvouch_contracts::{ElementKind, HeapField, dependent_models};
use jvouch_ir::{Node, Sort, Statement, Term, Variable, Width};
use jvouch_semantics::field;
use jvouch_semantics::model::{FieldId, Primitive, SpecType, Type};

use super::Memory;
use super::sort_of;
use crate::emitter::null;
use crate::terms::Symbol;
use crate::vocabulary::Map;

/// One variable of the heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum HeapVariable {
    Field(HeapField),
    /// The number of the next object to be allocated.
    Allocation,
    /// Changes with every write, for pure methods that may read anything.
    Version,
}

/// A state of the heap.
#[derive(Clone)]
pub(crate) enum Snapshot {
    Current,
    /// The start of the activation.
    Entry(Rc<Map<HeapVariable, Term>>),
    /// The current state, except that these heap variables have the saved values.
    Saved(Rc<Map<HeapVariable, Term>>),
    /// An arbitrary state, in the definition of a pure method or predicate. Its heap variables are bound variables.
    Symbolic(Symbol, Rc<Map<HeapVariable, Term>>),
}

impl Memory<'_> {
    /// Starts an arbitrary heap, with a new IR variable for each known heap variable.
    pub(crate) fn start_heap(&mut self) {
        self.heap.clear();
        for component in self.vocabulary.components.clone() {
            self.heap_variable(component);
        }
        let next = self.heap_value(HeapVariable::Allocation, &Snapshot::Current);
        self.assume(null().less(&next));
    }

    pub(crate) fn field_type(&self, heap_field: HeapField) -> Type {
        match heap_field {
            HeapField::Declared(id) => field(self.db, id).ty.clone(),
            HeapField::Elements(ElementKind::Primitive(primitive)) => Type::Primitive(primitive),
            HeapField::Elements(ElementKind::Reference) => Type::object(),
            HeapField::State(_) | HeapField::AllStates => Type::Primitive(Primitive::Boolean),
            HeapField::Hidden => Type::Spec(SpecType::BigInt),
        }
    }

    pub(crate) fn heap_sort(&self, component: HeapVariable) -> Sort {
        let heap_field = match component {
            HeapVariable::Field(heap_field) => heap_field,

            HeapVariable::Allocation | HeapVariable::Version => return Sort::Int,
        };
        let value = sort_of(&self.field_type(heap_field));
        match heap_field {
            HeapField::Elements(_) => Sort::map(Sort::map(value)),
            _ if heap_field.is_static(self.db) => value,
            _ => Sort::map(value),
        }
    }

    fn heap_name(&self, component: HeapVariable) -> String {
        match component {
            HeapVariable::Field(HeapField::Declared(id)) => format!(".{}", field(self.db, id).name),
            HeapVariable::Field(HeapField::State(state)) => format!(":{}", state.name),
            HeapVariable::Field(HeapField::Elements(ElementKind::Primitive(primitive))) => {
                format!("{}[]", primitive.keyword())
            }
            HeapVariable::Field(HeapField::Elements(ElementKind::Reference)) => "Object[]".to_owned(),
            HeapVariable::Field(HeapField::AllStates | HeapField::Hidden) => "hidden".to_owned(),
            HeapVariable::Allocation => "allocation".to_owned(),
            HeapVariable::Version => "version".to_owned(),
        }
    }

    pub(crate) fn heap_variable(&mut self, component: HeapVariable) -> Variable {
        if !self.heap.contains_key(&component) {
            self.vocabulary.components.insert(component);
            let (name, sort) = (self.heap_name(component), self.heap_sort(component));
            let variable = self.variable(&name, sort);
            self.heap.insert(component, variable);
        }
        self.heap[&component].clone()
    }

    pub(crate) fn heap_value(&mut self, component: HeapVariable, snapshot: &Snapshot) -> Term {
        let saved = match snapshot {
            Snapshot::Current => None,
            Snapshot::Entry(components) | Snapshot::Saved(components) => components.get(&component),
            Snapshot::Symbolic(symbol, components) => {
                self.vocabulary.symbol_state.entry(*symbol).or_default().insert(component);
                components.get(&component)
            }
        };
        saved.cloned().unwrap_or_else(|| Term::from(&self.heap_variable(component)))
    }

    pub(crate) fn allocation(&mut self, snapshot: &Snapshot) -> Term {
        self.heap_value(HeapVariable::Allocation, snapshot)
    }

    /// Saves the current values of these heap variables.
    pub(crate) fn save(&mut self, components: impl IntoIterator<Item = HeapVariable>) -> Rc<Map<HeapVariable, Term>> {
        let mut saved = Map::default();
        for component in components {
            if !saved.contains_key(&component) {
                let current = self.heap_value(component, &Snapshot::Current);
                let name = format!("old {}", self.heap_name(component));
                saved.insert(component, self.pin(&name, &current));
            }
        }
        Rc::new(saved)
    }

    pub(crate) fn save_all(&mut self) -> Rc<Map<HeapVariable, Term>> {
        self.save(self.vocabulary.components.clone())
    }

    /// Reads a field of the object. For [`HeapField::Elements`], the result is the map of all its elements.
    pub(crate) fn load(&mut self, heap_field: HeapField, object: &Term, snapshot: &Snapshot) -> Term {
        let component = self.heap_value(HeapVariable::Field(heap_field), snapshot);
        if heap_field.is_static(self.db) { component } else { component.select(object) }
    }

    pub(crate) fn store(&mut self, heap_field: HeapField, object: &Term, value: Term) {
        let variable = self.heap_variable(HeapVariable::Field(heap_field));
        let stored = if heap_field.is_static(self.db) { value } else { Term::from(&variable).store(object, &value) };
        self.set(&variable, stored);
        self.advance_version();
    }

    /// Havocs the model fields that a write to the field may change.
    pub(crate) fn havoc_models(&mut self, heap_field: HeapField, object: &Term) {
        let db = self.db;
        let HeapField::Declared(written) = heap_field else { return };
        // If the unit reads a model field only further on, it is translated again, with that field in its vocabulary.
        let mentions = |it| self.vocabulary.components.contains(&HeapVariable::Field(it));
        let is_read = |it: &FieldId| mentions(HeapField::Declared(*it)) || mentions(HeapField::Hidden);
        for model in dependent_models(db, written).into_iter().filter(is_read).collect::<Vec<_>>() {
            let value = self.arbitrary("model", sort_of(&field(db, model).ty));
            self.store(HeapField::Declared(model), object, value);
        }
    }

    pub(crate) fn advance_version(&mut self) {
        if let Some(version) = self.heap.get(&HeapVariable::Version).cloned() {
            self.emit(Statement::Havoc(version));
        }
    }

    pub(crate) fn allocate(&mut self) -> Term {
        self.vocabulary.allocates = true;
        let next = self.heap_variable(HeapVariable::Allocation);
        let object = self.pin("new", &Term::from(&next));
        self.set(&next, object.plus(&Term::int(1)));
        object
    }

    /// Advances the allocation counter by an unknown amount, for code that may allocate any number of objects.
    pub(crate) fn allocate_some(&mut self) {
        let (next, count) = (self.heap_variable(HeapVariable::Allocation), self.arbitrary("made", Sort::Int));
        self.assume(Term::int(0).at_most(&count));
        self.set(&next, Term::from(&next).plus(&count));
    }

    pub(crate) fn length(&mut self, array: &Term) -> Term {
        self.apply("length", &[array], Sort::Int)
    }

    pub(crate) fn length_range(length: &Term) -> Term {
        Term::int(0).at_most(length).and(&length.at_most(&Term::int(Width::INT.max())))
    }

    /// Like [`crate::Emitter::pin`], but does not copy a local variable. The result is valid until a local is assigned.
    pub fn pin_heap(&mut self, term: &Term) -> Term {
        match term.node() {
            Node::Variable(variable) if !self.heap.values().any(|it| it == variable) => term.clone(),
            _ => self.pin("value", term),
        }
    }

    /// The fields that the unit mentions.
    pub(crate) fn known_fields(&self) -> Vec<HeapField> {
        let components = self.vocabulary.components.iter();
        components.filter_map(|it| if let HeapVariable::Field(it) = it { Some(*it) } else { None }).collect()
    }
}
