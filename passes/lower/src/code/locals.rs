//! Local variables, and the values that a counterexample shows.

use jvouch_contracts::{ElementKind, HeapField, is_reference};
use jvouch_ir::{Sort, Term, Variable};
use jvouch_semantics::model::{Anchor, Code, Name, Primitive, Span, Type};
use jvouch_semantics::tree::{self, LocalId};
use rustc_hash::FxHashMap;

use crate::builder::non_null;
use crate::lowerer::Lowerer;
use crate::memory::{Cell, View, sort_of};
use crate::report::{Obligation, Shown, Subject, ValueKind};

const SHOWN_ELEMENTS: usize = 6;

#[derive(Clone)]
pub(crate) struct Local {
    pub id: Option<LocalId>,
    pub name: Name,
    pub ty: Type,
    pub variable: Variable,
    pub is_non_null: bool,
}

#[derive(Default)]
pub(crate) struct Locals {
    pub all: FxHashMap<LocalId, Local>,
    pub in_scope: Vec<Local>,
    /// What `ExprKind::Current` stands for.
    pub current: Option<Term>,
    /// The rounds that each enclosing loop has completed.
    pub rounds: Vec<Variable>,
    /// The pattern variables of specs.
    pub in_specs: Vec<(Anchor, LocalId, Term)>,
}

impl Lowerer<'_> {
    pub fn declare(&mut self, declared: &tree::Variable) -> Variable {
        let variable = self.declare_hidden(&declared.name, &declared.ty);
        let local = self.locals.in_scope.last_mut().expect("it was just declared");
        local.id = Some(declared.id);
        local.is_non_null = declared.modifiers.contains(tree::SpecModifiers::NON_NULL) && is_reference(&declared.ty);
        self.locals.all.insert(declared.id, local.clone());
        variable
    }

    /// A variable that the language implies, of which loops guess as much as of any other.
    pub fn declare_hidden(&mut self, name: &str, ty: &Type) -> Variable {
        let variable = self.variable(name, sort_of(ty));
        if variable.sort == Sort::Int && !is_reference(ty) {
            self.out.procedure.counters.push(variable.clone());
        }
        self.locals.in_scope.push(Local {
            id: None,
            name: name.into(),
            ty: ty.clone(),
            variable: variable.clone(),
            is_non_null: false,
        });
        variable
    }

    pub fn scoped<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.locals.in_scope.len();
        let value = lower(self);
        self.locals.in_scope.truncate(outer);
        value
    }

    pub fn local(&mut self, id: LocalId, ty: &Type) -> Term {
        if let Some(local) = self.locals.all.get(&id) {
            return Term::from(&local.variable);
        }
        // A local class knows only the type of a variable that it captures, and the nullness of a parameter.
        let value = self.apply(&format!("captured {}", id.0), &[], sort_of(ty));
        let entry = self.activation.entry.clone();
        let valid = self.is_valid(&value, ty, &entry);
        self.assume(valid);
        if let tree::Owner::Method(host) =
            jvouch_semantics::body_owner(self.db, tree::Owner::Initializer(self.class, 0))
            && jvouch_contracts::contract(self.db, host).nullness.parameters.get(id.0 as usize) == Some(&true)
        {
            self.assume(non_null(&value));
        }
        value
    }

    pub fn assign_local(&mut self, id: LocalId, value: Term, span: Span) {
        let Some(Local { name, ty, variable, is_non_null, .. }) = self.locals.all.get(&id).cloned() else { return };
        if is_non_null && self.activation.is_specified && !self.activation.entry_values.contains_key(&id) {
            let message = format!("null may be stored in `{name}`, which is `non_null`");
            self.prove(non_null(&value), Obligation::new(Code::Null, span, message));
        }
        let value = self.storable(value);
        self.set(&variable, value);
        self.show(Subject::Named(name.to_string()), &Term::from(&variable), &ty, span);
    }

    /// Shows a value that the code at `span` gave.
    pub fn show(&mut self, subject: Subject, value: &Term, ty: &Type, span: Span) {
        if let Some((kind, terms)) = self.shown_terms(value, ty, false) {
            self.watch(Shown::Value(subject, kind, span), terms);
        }
    }

    /// Shows a parameter or `this`, and the fields of it that the unit mentions.
    pub fn show_input(&mut self, name: &str, value: &Term, ty: &Type) {
        let Some((kind, terms)) = self.shown_terms(value, ty, true) else { return };
        self.watch(Shown::Input(Subject::Named(name.to_owned()), kind), terms);
        self.show_fields(name, value, ty, 2);
    }

    fn show_fields(&mut self, path: &str, object: &Term, ty: &Type, depth: usize) {
        let Some(class) = ty.class_id().filter(|it| jvouch_contracts::is_source(self.db, *it) && depth > 0) else {
            return;
        };
        for slot in self.known_slots() {
            let HeapField::Declared(id) = slot else { continue };
            if slot.is_static(self.db) || !jvouch_contracts::extends(self.db, class, id.class) {
                continue;
            }
            let (declared, value) = (jvouch_semantics::field(self.db, id), self.load(slot, object, &View::Current));
            let Some((kind, terms)) = self.shown_terms(&value, &declared.ty, true) else { continue };
            let path = format!("{path}.{}", declared.name);
            self.watch(Shown::InputField(Subject::Named(path.clone()), kind), [vec![object.clone()], terms].concat());
            self.show_fields(&path, &value, &declared.ty, depth - 1);
        }
    }

    pub fn show_statics(&mut self) {
        for slot in self.known_slots().into_iter().filter(|it| it.is_static(self.db)).collect::<Vec<_>>() {
            let HeapField::Declared(id) = slot else { continue };
            let (declared, value) =
                (jvouch_semantics::field(self.db, id), self.cell(Cell::HeapField(slot), &View::Current));
            let shown =
                self.shown_terms(&value, &declared.ty, true).filter(|_| jvouch_contracts::is_source(self.db, id.class));
            shown.into_iter().for_each(|(kind, terms)| {
                self.watch(Shown::Input(Subject::Named(declared.name.to_string()), kind), terms)
            });
        }
    }

    fn shown_terms(&mut self, value: &Term, ty: &Type, with_elements: bool) -> Option<(ValueKind, Vec<Term>)> {
        let is_char = |ty: &Type| ty.as_primitive() == Some(Primitive::Char);
        let mut terms = vec![value.clone()];
        let kind = match ty {
            _ if matches!(value.sort(), Sort::Map(_) | Sort::Opaque(_)) => return None,
            Type::Array(element) => {
                let slot = HeapField::Elements(ElementKind::of_element(element));
                terms.push(self.length(value));
                if with_elements && self.heap.contains_key(&Cell::HeapField(slot)) {
                    let elements = self.load(slot, value, &View::Current);
                    terms.extend((0..SHOWN_ELEMENTS).map(|index| elements.select(&Term::int(index))));
                }
                ValueKind::Array { of_chars: is_char(element), of_references: is_reference(element) }
            }
            _ if is_char(ty) => ValueKind::Char,
            _ if is_reference(ty) => ValueKind::Reference,
            _ => ValueKind::Plain,
        };
        Some((kind, terms))
    }
}
