//! From a Java type and its annotations to a type with nullness.

use std::sync::Arc;

use jvouch_semantics::Db;
use jvouch_semantics::model::{Type, Wildcard};
use jvouch_semantics::types::Types as JavaTypes;

use super::{Mark, Written, stubs};
use crate::types::*;

/// What a type with no annotation means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Defaults {
    pub of_class: Doubt,
    pub of_variable: Doubt,
    /// The doubt that applies even to an explicit `@NonNull`.
    pub of_annotation: Doubt,
}

impl Defaults {
    pub const MARKED: Defaults = Defaults::all(Doubt::None);
    /// The JDK's generic classes give back what they are given, unless a stub says otherwise.
    pub const JDK: Defaults = Defaults { of_class: Doubt::Library, ..Defaults::MARKED };

    pub const fn all(doubt: Doubt) -> Defaults {
        Defaults { of_class: doubt, of_variable: doubt, of_annotation: doubt }
    }

    pub const fn unmarked(doubt: Doubt) -> Defaults {
        Defaults { of_annotation: Doubt::None, ..Defaults::all(doubt) }
    }
}

pub(crate) fn annotate(db: &dyn Db, ty: &Type, written: &Written, defaults: Defaults) -> Ty {
    Annotator { db, defaults }.annotate(ty, written, 0)
}

struct Annotator<'db> {
    db: &'db dyn Db,
    defaults: Defaults,
}

impl Annotator<'_> {
    /// Adds nullness to a Java type. `captures` counts the captures that have been replaced by their bounds, since a
    /// bound may mention its own capture.
    fn annotate(&self, ty: &Type, written: &Written, captures: u8) -> Ty {
        let (shape, level, doubt) = match ty {
            // Its one value is null, whatever is written.
            Type::Class(it) if it.class.0 == "java/lang/Void" => {
                return Ty { shape: Shape::Class(it.class, None), ..Ty::unspecified(Doubt::Library) };
            }
            Type::Class(it) => {
                let rejects_null = it.arguments.is_some() && stubs::rejects_null(it.class);
                let argument = |(index, argument)| {
                    let argument = self.argument(argument, written.inside(index), captures);
                    if rejects_null { without_null(&argument) } else { argument }
                };
                let arguments = it.arguments.as_ref().map(|all| all.iter().enumerate().map(argument).collect());
                (Shape::Class(it.class, arguments), Level::NonNull, self.defaults.of_class)
            }
            Type::Array(element) => (
                Shape::Array(self.annotate(element, written.inside(0), captures).into()),
                Level::NonNull,
                self.defaults.of_class,
            ),
            Type::Variable(variable) => (Shape::Variable(*variable), Level::Parametric, self.defaults.of_variable),
            Type::Intersection(parts) => {
                let parts =
                    parts.iter().map(|it| self.annotate(it, Written::blank(), captures).with(Nullness::NULLABLE));
                (Shape::Intersection(parts.collect()), Level::NonNull, self.defaults.of_class)
            }
            Type::Captured(_) | Type::Wildcard(_) if captures < 2 => {
                return self.annotate(&JavaTypes::new(self.db).upper_bound(ty), written, captures + 1);
            }
            Type::Null => return Ty::new(Shape::Null, Nullness::NULLABLE),
            Type::Primitive(_) | Type::Void | Type::Spec(_) => return Ty::OPAQUE,
            _ => return Ty::unspecified(Doubt::Library),
        };
        let nullness = match written.mark {
            Some(Mark::Nullable) => Nullness::NULLABLE,
            Some(Mark::NonNull) => Nullness { level: Level::NonNull, doubt: self.defaults.of_annotation },
            Some(Mark::Unspecified) => Nullness { level, doubt: doubt.max(Doubt::Library) },
            Some(Mark::Polymorphic) | None => Nullness { level, doubt },
        };
        Ty { is_polymorphic: written.mark == Some(Mark::Polymorphic), ..Ty::new(shape, nullness) }
    }

    fn argument(&self, ty: &Type, written: &Written, captures: u8) -> Ty {
        let bound = |bound: &Type| self.annotate(bound, written.inside(0), captures);
        let anything = || match self.defaults.of_class {
            Doubt::None => Ty::OPAQUE.with(Nullness::NULLABLE),
            doubt => Ty::unspecified(doubt),
        };
        let (upper, lower) = match ty.as_wildcard() {
            Some(Wildcard::Unbounded) => (anything(), None),
            Some(Wildcard::Extends(upper)) => (bound(upper), None),
            Some(Wildcard::Super(lower)) => (anything(), Some(bound(lower))),
            None if matches!(ty, Type::Captured(_)) => {
                let lower = JavaTypes::new(self.db).lower_bound(ty).filter(|_| captures < 2);
                (bound(ty), lower.map(|it| self.annotate(&it, Written::blank(), captures + 1)))
            }
            None => return self.annotate(ty, written, captures),
        };
        Ty::new(Shape::Wildcard(Arc::new(Bounds { upper: vec![upper], lower })), Nullness::sure(Level::Parametric))
    }
}

fn without_null(argument: &Ty) -> Ty {
    match argument.shape {
        Shape::Wildcard(_) => argument.map_inside(&mut without_null),
        _ => argument.with(Nullness::NON_NULL),
    }
}
