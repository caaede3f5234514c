//! What erasure checks of a conversion, and what it does not.

use jvouch_semantics::model::{CaptureBounds, Type, Wildcard};
use jvouch_semantics::{Db, class, erasure, is_subtype};

/// Whether the JVM needs no cast to convert between the types.
pub fn is_upcast(db: &dyn Db, from: &Type, to: &Type) -> bool {
    *from == Type::Null || to.parts().iter().all(|it| is_subtype(db, &erasure(db, from), &erasure(db, it)))
}

/// Whether the type argument is `?`, or a capture that says no more than the bounds of its parameter.
fn is_any_type(argument: &Type, bounds: &[Type]) -> bool {
    let Type::Captured(capture) = argument else { return argument.as_wildcard() == Some(&Wildcard::Unbounded) };
    match &capture.bounds {
        CaptureBounds::Known { upper, lower } => {
            lower.is_none() && upper.parts().iter().all(|it| *it == Type::object() || bounds.contains(it))
        }
        CaptureBounds::Declared { of, index } => is_any_type(&of.arguments()[*index as usize], bounds),
        CaptureBounds::Recursive { .. } => false,
    }
}

/// Whether the conversion claims type arguments that nothing vouches for.
pub fn claims_type_arguments(db: &dyn Db, from: &Type, to: &Type) -> bool {
    let claims = |ty: &Type| {
        let Some(named) = ty.as_class() else { return false };
        let bounds = |index: usize| {
            class(db, named.class).and_then(|it| it.type_parameters.get(index)).map_or(&[][..], |it| &it.bounds[..])
        };
        named.arguments().iter().enumerate().any(|(index, it)| !is_any_type(it, bounds(index)))
    };
    let is_exact = |it: &Type| !matches!(it, Type::Wildcard(_) | Type::Captured(_));
    let fixes_them = claims(from)
        && from.as_class().is_some_and(|it| it.arguments().iter().all(is_exact))
        && is_subtype(db, to, from);
    claims(to.innermost()) && *from != Type::Null && !fixes_them && !is_subtype(db, from, to)
}

pub fn is_raw(db: &dyn Db, ty: &Type) -> bool {
    ty.as_class().is_some_and(|it| {
        it.arguments.is_none() && class(db, it.class).is_some_and(|it| !it.type_parameters.is_empty())
    })
}
