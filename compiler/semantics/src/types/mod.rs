//! Relations between types, and the members that a type has.
//!
//! [`Types`] answers every question. The functions here are short cuts for callers that have only one to ask.

mod access;
mod capture;
mod casts;
mod conversions;
mod display;
mod functional;
mod hierarchy;
mod inference;
mod known;
mod lattice;
mod members;
mod overriding;
mod substitution;
mod subtyping;

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

pub use conversions::{box_class, promote, promote_both};
pub use functional::FunctionType;
pub use inference::{BoundKind, Snapshot};
pub use known::{KNOWN, Known};
pub use members::FieldLookup;
pub use substitution::Substitution;

use crate::Db;
use crate::model::{Class, ClassId, ClassType, Field, FieldId, Method, MethodId, Type};

/// Deeper relations than this are taken not to hold, since subtyping with wildcards need not end.
const MAX_DEPTH: u32 = 100;

/// The type system, with the captures and inference variables of one piece of work.
pub struct Types<'db> {
    pub db: &'db dyn Db,
    /// Spares the database the many repeated look-ups of one body.
    classes: RefCell<FxHashMap<ClassId, &'db Class>>,
    hierarchies: RefCell<FxHashMap<ClassId, &'db [ClassType]>>,
    inference: RefCell<inference::State>,
    next_capture: Cell<u32>,
    depth: Cell<u32>,
    unchecked: Cell<bool>,
}

impl<'db> Types<'db> {
    /// Its captures differ from those in any typed tree.
    pub fn new(db: &'db dyn Db) -> Types<'db> {
        Types { next_capture: Cell::new(1 << 30), ..Types::for_body(db) }
    }

    pub(crate) fn for_body(db: &'db dyn Db) -> Types<'db> {
        Types {
            db,
            classes: RefCell::default(),
            hierarchies: RefCell::default(),
            inference: RefCell::default(),
            next_capture: Cell::new(0),
            depth: Cell::new(0),
            unchecked: Cell::new(false),
        }
    }

    /// A class that cannot be loaded is [`Known::missing`], which has no members.
    pub fn class(&self, id: ClassId) -> &'db Class {
        if let Some(class) = self.classes.borrow().get(&id) {
            return class;
        }
        let class = crate::class(self.db, id).unwrap_or(&KNOWN.missing);
        self.classes.borrow_mut().insert(id, class);
        class
    }

    pub fn method(&self, id: MethodId) -> &'db Method {
        &self.class(id.class).methods[id.index as usize]
    }

    pub fn field(&self, id: FieldId) -> &'db Field {
        &self.class(id.class).fields[id.index as usize]
    }

    /// Runs one level of a recursive relation, or gives `too_deep`.
    fn nested<T>(&self, too_deep: T, run: impl FnOnce() -> T) -> T {
        let depth = self.depth.get();
        if depth >= MAX_DEPTH {
            return too_deep;
        }
        self.depth.set(depth + 1);
        let result = run();
        self.depth.set(depth);
        result
    }
}

pub fn erasure(db: &dyn Db, ty: &Type) -> Type {
    Types::new(db).erasure(ty)
}

/// Reflexive, and true of interfaces too.
pub fn is_subclass(db: &dyn Db, class: ClassId, ancestor: ClassId) -> bool {
    class == ancestor || ancestor == KNOWN.object || all_supertypes(db, class).iter().any(|it| it.class == ancestor)
}

pub fn is_subtype(db: &dyn Db, subtype: &Type, supertype: &Type) -> bool {
    Types::new(db).is_subtype(subtype, supertype)
}

/// Every proper supertype once, in terms of the class's own type variables: its superclasses upward, then interfaces.
pub fn all_supertypes(db: &dyn Db, class: ClassId) -> &[ClassType] {
    hierarchy::supertypes(db, class.key(db))
}

/// All that the method overrides, transitively.
pub fn overridden_methods(db: &dyn Db, method: MethodId) -> &[MethodId] {
    overriding::overridden_methods(db, method.key(db))
}

/// The method that an instance of `class` runs for `method`, which it may inherit. None if that is abstract.
pub fn implementation(db: &dyn Db, class: ClassId, method: MethodId) -> Option<MethodId> {
    Types::new(db).implementation(class, method)
}

/// The type as it is written in Java, with simple names.
pub fn display(db: &dyn Db, ty: &Type) -> String {
    Types::new(db).display(ty)
}
