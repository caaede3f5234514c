//! The values that a counterexample shows.

use jvouch_contracts::{ElementKind, HeapField, is_reference};
use jvouch_ir::{Sort, Term};
use jvouch_semantics::model::{Primitive, Span, Type};

use super::Translator;
use crate::memory::{HeapVariable, Snapshot};
use crate::report::{Shown, Subject, ValueKind, Valued};

const SHOWN_ELEMENTS: usize = 6;
const SHOWN_CHARACTERS: usize = 12;
/// The ghost fields of built-in specs that stand for the value of their object.
const SHOWN_STATE: [(&str, ValueKind); 7] = [
    ("chars", ValueKind::Text),
    ("items", ValueKind::Collection),
    ("entryCount", ValueKind::Collection),
    ("attos", ValueKind::Valued(Valued::Decimal)),
    ("epochDay", ValueKind::Valued(Valued::Date)),
    ("value", ValueKind::Valued(Valued::Plain)),
    ("current", ValueKind::Valued(Valued::Plain)),
];

impl Translator<'_> {
    /// Shows a value that the code at `span` gave.
    pub fn show(&mut self, subject: Subject, value: &Term, ty: &Type, span: Span) {
        if let Some((kind, terms)) = self.shown_terms(value, ty, false) {
            self.watch(Shown::Value(subject, kind, span), terms);
        }
    }

    /// Shows a parameter or `this`, and the fields of it that the unit mentions.
    pub(crate) fn show_input(&mut self, name: &str, value: &Term, ty: &Type) {
        let Some((kind, terms)) = self.shown_terms(value, ty, true) else { return };
        self.watch(Shown::Input(Subject::Named(name.to_owned()), kind), terms);
        self.show_fields(name, value, ty, 2);
    }

    fn show_fields(&mut self, path: &str, object: &Term, ty: &Type, depth: usize) {
        let Some(class) = ty.class_id().filter(|it| jvouch_contracts::is_source(self.db, *it) && depth > 0) else {
            return;
        };
        for heap_field in self.known_fields() {
            let HeapField::Declared(id) = heap_field else { continue };
            if heap_field.is_static(self.db) || !jvouch_contracts::extends(self.db, class, id.class) {
                continue;
            }
            let (declared, value) =
                (jvouch_semantics::field(self.db, id), self.load(heap_field, object, &Snapshot::Current));
            let Some((kind, terms)) = self.shown_terms(&value, &declared.ty, true) else { continue };
            let path = format!("{path}.{}", declared.name);
            self.watch(Shown::InputField(Subject::Named(path.clone()), kind), [vec![object.clone()], terms].concat());
            self.show_fields(&path, &value, &declared.ty, depth - 1);
        }
    }

    pub(crate) fn show_statics(&mut self) {
        for heap_field in self.known_fields().into_iter().filter(|it| it.is_static(self.db)).collect::<Vec<_>>() {
            let HeapField::Declared(id) = heap_field else { continue };
            let (declared, value) = (
                jvouch_semantics::field(self.db, id),
                self.heap_value(HeapVariable::Field(heap_field), &Snapshot::Current),
            );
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
                let heap_field = HeapField::Elements(ElementKind::of_element(element));
                terms.push(self.length(value));
                if with_elements && self.heap.contains_key(&HeapVariable::Field(heap_field)) {
                    let elements = self.load(heap_field, value, &Snapshot::Current);
                    terms.extend((0..SHOWN_ELEMENTS).map(|index| elements.select(&Term::int(index))));
                }
                ValueKind::Array { of_chars: is_char(element), of_references: is_reference(element) }
            }
            _ if is_char(ty) => ValueKind::Char,
            _ if is_reference(ty) => self.inner_terms(value, ty, &mut terms).unwrap_or(ValueKind::Reference),
            _ => ValueKind::Plain,
        };
        Some((kind, terms))
    }

    /// Adds the terms for the value inside a box, enum constant, string or similar object. It uses only heap variables
    /// that the proof already reads.
    fn inner_terms(&mut self, object: &Term, ty: &Type, terms: &mut Vec<Term>) -> Option<ValueKind> {
        let (db, class) = (self.db, ty.class_id()?);
        if let Some(primitive) = jvouch_contracts::unboxed(class) {
            terms.push(self.unbox(object, primitive));
            return Some(ValueKind::Valued(if primitive == Primitive::Char { Valued::Char } else { Valued::Plain }));
        }
        if jvouch_contracts::is_enum(db, ty) {
            terms.push(self.ordinal(object));
            return Some(ValueKind::Valued(Valued::Enum(class)));
        }
        let is_own = |id: &jvouch_semantics::model::FieldId| {
            jvouch_contracts::is_in_jdk(db, id.class) && jvouch_contracts::extends(db, class, id.class)
        };
        let known = self
            .known_fields()
            .into_iter()
            .filter_map(|it| if let HeapField::Declared(id) = it { Some(id) } else { None });
        let (id, kind) = known.filter(is_own).find_map(|id| {
            let name = jvouch_semantics::field(db, id).name;
            (!is_reference(&jvouch_semantics::field(db, id).ty)).then_some(())?;
            Some((id, SHOWN_STATE.iter().find(|it| name == it.0)?.1))
        })?;
        let state = self.load(HeapField::Declared(id), object, &Snapshot::Current);
        if *state.sort() == crate::memory::SEQUENCE {
            let count = if kind == ValueKind::Text { SHOWN_CHARACTERS } else { SHOWN_ELEMENTS };
            terms.push(self.sequence_length(&state));
            let element =
                ty.as_class().and_then(|it| it.arguments().first()?.class_id()).and_then(jvouch_contracts::unboxed);
            for index in 0..count {
                let value = self.sequence_element(&state, &Term::int(index));
                terms.push(value.clone());
                if kind == ValueKind::Collection {
                    terms.push(element.map_or(value.clone(), |it| self.unbox(&value, it)));
                }
            }
            return Some(if kind == ValueKind::Collection && element.is_some() { ValueKind::Numbers } else { kind });
        }
        terms.push(state);
        Some(kind)
    }
}
