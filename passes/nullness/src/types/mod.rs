//! Types with nullness at every level, which JSpecify calls augmented types.

mod display;
mod inference;
mod members;
mod subtyping;
mod unknowns;

use std::sync::Arc;

use jvouch_semantics::Db;
use jvouch_semantics::model::{ClassId, TypeVariable};
pub(crate) use members::{Bindings, substitute};
pub(crate) use subtyping::Latitude;
pub(crate) use unknowns::{Unknown, Unknowns};

use crate::View;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    #[default]
    NonNull,
    /// For a type variable: nullable only if its type argument is.
    Parametric,
    Nullable,
}

/// Who left a nullness unspecified. Such a type accepts null, and its level is only a guess.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Doubt {
    #[default]
    None,
    Library,
    Source,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Nullness {
    pub level: Level,
    pub doubt: Doubt,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Ty {
    pub shape: Shape,
    pub nullness: Nullness,
    /// An inference variable, whose value is joined with `nullness`.
    pub unknown: Option<Unknown>,
    /// Marks places in a signature that share one nullness: if one must be nullable in a call, they all are.
    pub is_polymorphic: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// A primitive, or a type of which nothing is known.
    Opaque,
    Null,
    /// A class type. It has no arguments if it is raw or not generic.
    Class(ClassId, Option<Arc<[Ty]>>),
    Array(Arc<Ty>),
    Variable(TypeVariable),
    Wildcard(Arc<Bounds>),
    Captured(Unknown, Arc<Bounds>),
    Intersection(Arc<[Ty]>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    /// The upper bounds. A wildcard has exactly one.
    pub upper: Vec<Ty>,
    pub lower: Option<Ty>,
}

/// The operations on types, with the unknowns of one analysis.
pub(crate) struct Types<'db> {
    pub db: &'db dyn Db,
    pub view: View,
    pub unknowns: Unknowns,
    /// Set whenever a relation holds only because an unspecified nullness is trusted.
    pub has_trusted: bool,
    depth: u32,
}

impl<'db> Types<'db> {
    pub fn new(db: &'db dyn Db, view: View) -> Self {
        Types { db, view, unknowns: Unknowns::default(), has_trusted: false, depth: 0 }
    }

    pub fn is_strict(&self) -> bool {
        self.view == View::Strict
    }
}

impl Nullness {
    pub const NON_NULL: Nullness = Nullness::sure(Level::NonNull);
    pub const NULLABLE: Nullness = Nullness::sure(Level::Nullable);

    pub const fn sure(level: Level) -> Nullness {
        Nullness { level, doubt: Doubt::None }
    }

    pub fn join(self, other: Nullness) -> Nullness {
        Nullness { level: self.level.max(other.level), doubt: self.doubt.max(other.doubt) }
    }

    pub fn is_sure(self) -> bool {
        self.doubt == Doubt::None
    }
}

impl Ty {
    pub const OPAQUE: Ty = Ty::new(Shape::Opaque, Nullness::NON_NULL);

    pub const fn new(shape: Shape, nullness: Nullness) -> Ty {
        Ty { shape, nullness, unknown: None, is_polymorphic: false }
    }

    pub fn variable(variable: TypeVariable) -> Ty {
        Ty::new(Shape::Variable(variable), Nullness::sure(Level::Parametric))
    }

    pub fn unspecified(doubt: Doubt) -> Ty {
        Ty::new(Shape::Opaque, Nullness { level: Level::NonNull, doubt })
    }

    pub fn with(&self, nullness: Nullness) -> Ty {
        Ty::new(self.shape.clone(), nullness)
    }

    /// Whether its nullness is unspecified, so that it accepts every value.
    pub fn is_unspecified(&self) -> bool {
        !self.nullness.is_sure()
    }

    pub fn arguments(&self) -> &[Ty] {
        if let Shape::Class(_, Some(arguments)) = &self.shape { arguments } else { &[] }
    }

    /// Whether there are types inside it.
    pub fn is_compound(&self) -> bool {
        matches!(self.shape, Shape::Class(_, Some(_)) | Shape::Array(_) | Shape::Wildcard(_) | Shape::Intersection(_))
    }

    /// The type with `change` applied to each type directly inside it. A capture has none.
    pub fn map_inside(&self, change: &mut dyn FnMut(&Ty) -> Ty) -> Ty {
        let shape = match &self.shape {
            Shape::Class(class, Some(all)) => Shape::Class(*class, Some(all.iter().map(change).collect())),
            Shape::Array(element) => Shape::Array(change(element).into()),
            Shape::Wildcard(bounds) => {
                let upper = bounds.upper.iter().map(&mut *change).collect();
                Shape::Wildcard(Bounds { upper, lower: bounds.lower.as_ref().map(change) }.into())
            }
            Shape::Intersection(parts) => Shape::Intersection(parts.iter().map(change).collect()),
            shape => shape.clone(),
        };
        Ty { shape, ..*self }
    }

    /// An array type whose elements at this depth have the nullness.
    pub fn with_elements(&self, depth: u8, nullness: Nullness) -> Ty {
        match (&self.shape, depth) {
            (_, 0) => self.with(nullness),
            (Shape::Array(_), _) => self.map_inside(&mut |element| element.with_elements(depth - 1, nullness)),
            _ => self.clone(),
        }
    }
}

impl Shape {
    /// Whether both are the same type variable, declared or captured.
    pub fn is_same_variable(&self, other: &Shape) -> bool {
        match (self, other) {
            (Shape::Variable(one), Shape::Variable(other)) => one == other,
            (Shape::Captured(one, _), Shape::Captured(other, _)) => one == other,
            _ => false,
        }
    }
}
