//! The kinds of mutable location.

use jvouch_semantics::model::{FieldId, Flags, Primitive, StateId, Type};
use jvouch_semantics::{ClassKey, Db, class, field, has_specs, is_out_of_reach};

/// The element type of an array, as far as the heap distinguishes it. Arrays of different kinds never alias.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum ElementKind {
    Primitive(Primitive),
    Reference,
}

/// One kind of heap location: a field, the elements of an array, or an abstract state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum HeapField {
    Declared(FieldId),
    Elements(ElementKind),
    State(StateId),
    /// All abstract states of the object at once. A call that consumes states writes this.
    AllStates,
    /// Whatever an object keeps in fields that the build cannot see.
    Hidden,
}

impl ElementKind {
    pub fn all() -> Vec<ElementKind> {
        use Primitive::*;
        let primitives = [Boolean, Byte, Short, Char, Int, Long, Float, Double].map(ElementKind::Primitive);
        primitives.into_iter().chain([ElementKind::Reference]).collect()
    }

    pub fn of_element(element: &Type) -> ElementKind {
        match element {
            Type::Primitive(primitive) => ElementKind::Primitive(*primitive),
            _ => ElementKind::Reference,
        }
    }

    /// Any other type counts as an array of references: an indexed type variable is never an array of primitives.
    pub fn of_array(array: &Type) -> ElementKind {
        match array {
            Type::Array(element) => ElementKind::of_element(element),
            _ => ElementKind::Reference,
        }
    }
}

impl HeapField {
    pub fn is_static(self, db: &dyn Db) -> bool {
        matches!(self, HeapField::Declared(id) if field(db, id).flags.contains(Flags::STATIC))
    }

    pub fn is_final(self, db: &dyn Db) -> bool {
        // `System.setOut`, `setIn` and `setErr` write the final fields of `System`.
        matches!(self, HeapField::Declared(id) if field(db, id).flags.contains(Flags::FINAL) && id.class.0 != "java/lang/System")
    }

    pub fn is_model(self, db: &dyn Db) -> bool {
        matches!(self, HeapField::Declared(id) if field(db, id).flags.contains(Flags::MODEL))
    }

    /// Whether library code with neither source nor spec can write it directly, without calling the user's code.
    pub fn is_open_to_libraries(self, db: &dyn Db) -> bool {
        let is_library = |id| !crate::is_source(db, id) && !is_out_of_reach(db, crate::outermost(db, id));
        match self {
            HeapField::Declared(id) => is_library(id.class) && !self.is_final(db),
            HeapField::State(state) => is_library(state.class),
            HeapField::Elements(_) | HeapField::Hidden => true,
            HeapField::AllStates => false,
        }
    }

    /// Whether it is a field of this build, in a file with no specs.
    pub fn is_unspecified(self, db: &dyn Db) -> bool {
        #[salsa::tracked(returns(copy))]
        fn is_in_plain_file(db: &dyn Db, key: ClassKey) -> bool {
            let anchor = class(db, key.id(db)).and_then(|it| it.anchor);
            crate::is_source(db, key.id(db)) && anchor.is_some_and(|it| !has_specs(db, it.file()))
        }
        matches!(self, HeapField::Declared(id) if is_in_plain_file(db, id.class.key(db)))
    }

    /// Whether a write to this field is a write to `other`.
    pub fn covers(self, other: HeapField) -> bool {
        self == other || (self == HeapField::AllStates && matches!(other, HeapField::State(_)))
    }
}

/// Every field that a value of the type may have, as far as the build can see.
pub fn heap_fields_of(db: &dyn Db, ty: &Type) -> Vec<HeapField> {
    let Some(id) = crate::class_of(db, ty) else {
        return vec![HeapField::Elements(ElementKind::of_array(ty))];
    };
    let below = crate::descendants(db, id).iter().flat_map(|it| crate::supertypes(db, *it));
    let classes = crate::supertypes(db, id).iter().chain(below).filter_map(|it| class(db, *it));
    let fields = classes
        .flat_map(|it| (0..it.fields.len() as u32).map(|index| HeapField::Declared(FieldId { class: it.id, index })));
    let mut slots: Vec<HeapField> = fields
        .filter(|it| !it.is_static(db) && !it.is_final(db))
        .chain([HeapField::AllStates, HeapField::Hidden])
        .collect();
    slots.sort();
    slots.dedup();
    slots
}
