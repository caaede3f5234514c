//! Checks that an overrider accepts null wherever the overridden method does, and returns null only where that may.

use jvouch_core::hierarchy::{extends, is_in_jdk, is_source, supertypes};
use jvouch_semantics::model::{Class, ClassId, Diagnostic, Flags, MethodId, Span, Type};
use jvouch_semantics::tree::Owner;
use jvouch_semantics::{class, class_name_span, field, implementation, method, name_span, overridden_methods};

use crate::declared::{inherited_signature, is_marked, parameter_span, promises};
use crate::findings::mismatch;
use crate::reliance::{Slot, binds_in_full, is_enforced, is_proved_file};
use crate::types::{Doubt, Latitude, Nullness, Ty, Types};

pub(crate) fn check_overriders(types: &mut Types, owner: &Class, faults: &mut Vec<Diagnostic>) {
    let db = types.db;
    for own in &owner.methods {
        faults.extend(overridden_methods(db, own.id).iter().find_map(|above| compare(types, owner.id, own.id, *above)));
    }
    // A method of the superclass may implement one of an interface that only this class has.
    let Some(superclass) =
        owner.superclass.as_ref().map(|it| it.class).filter(|it| it.0 != jvouch_core::hierarchy::OBJECT)
    else {
        return;
    };
    let added = supertypes(db, owner.id)[1..].iter().filter(|it| !extends(db, superclass, **it));
    for required in added.filter_map(|it| class(db, *it)).flat_map(|it| &it.methods).filter(|it| !it.is_static()) {
        let inherited = implementation(db, owner.id, required.id).filter(|it| extends(db, superclass, it.class));
        faults.extend(inherited.and_then(|it| compare(types, owner.id, it, required.id)));
    }
}

/// Makes polymorphic nullness unspecified. JSpecify cannot say that a result is null only if an argument is, so an
/// overrider may declare it either way.
fn left_open(ty: &Ty) -> Ty {
    let inside = ty.map_inside(&mut left_open);
    if ty.is_polymorphic { inside.with(Nullness { doubt: Doubt::Library, ..ty.nullness }) } else { inside }
}

/// Reports the first way in which `id`, as a member of the class, is not a valid override of `above`.
fn compare(types: &mut Types, site: ClassId, id: MethodId, above: MethodId) -> Option<Diagnostic> {
    let (db, declared) = (types.db, method(types.db, above));
    if method(db, id).flags.contains(Flags::IMPLICIT)
        && is_in_jdk(db, above.class)
        && above.class.0.starts_with("java/lang/")
    {
        return None;
    }
    let (own, mut theirs) = (inherited_signature(types, site, id, id), inherited_signature(types, site, id, above));
    theirs
        .parameters
        .iter_mut()
        .chain([&mut theirs.result])
        .filter(|_| !types.is_strict())
        .for_each(|it| *it = left_open(it));
    let name = format!("{}.{}", class(db, above.class)?.name, declared.name);
    let fault = |at: Option<Span>, message: String, declaration: Option<Span>| {
        let at = at.filter(|_| id.class == site).or_else(|| class_name_span(db, site))?;
        Some(mismatch(at, message, declaration.filter(|_| is_source(db, above.class))))
    };
    let (own_name, their_name) = (|| name_span(db, Owner::Method(id)), || name_span(db, Owner::Method(above)));
    let is_relied_on = is_marked(db, site, None) && (!types.is_strict() || is_enforced(db, Slot::Header(site)));
    let view = types.view;
    let latitude = |ty: &Type| {
        if binds_in_full(db, above.class, view) || is_relied_on && ty.any(&mut Type::is_variable) {
            Latitude::Library
        } else {
            Latitude::Harmless
        }
    };
    // The verifier's own rules for contracts cover the outermost level, unless a type argument decides it.
    let is_covered = |types: &Types, ty: &Type| {
        types.is_strict() && !ty.is_variable() && (!is_source(db, above.class) || is_proved_file(db, above.class))
    };
    let difference = |types: &mut Types, given: &Ty, wanted: &Ty, ty: &Type| {
        if !is_covered(types, ty) && !types.fits(given, wanted) {
            return Some(None);
        }
        (!types.fits_inside(given, wanted, latitude(ty))).then(|| Some(types.difference(given, wanted)))
    };
    if let Some(inside) = difference(types, &own.result, &theirs.result, &declared.result) {
        let message = inside.map_or(format!("this may return null, which `{name}` does not"), |it| {
            format!("the result does not fit that of `{name}`: {it}")
        });
        return fault(own_name(), message, their_name());
    }
    for (index, (own, given)) in own.parameters.iter().zip(&theirs.parameters).enumerate() {
        if let Some(inside) = difference(types, given, own, &declared.parameters[index].ty) {
            let parameter = method(db, id).parameters[index].name;
            let message = match inside {
                None => format!("`{parameter}` is not `@Nullable`, but `{name}` accepts null there"),
                Some(inside) => format!("`{parameter}` does not accept all that `{name}` does: {inside}"),
            };
            return fault(parameter_span(db, id, index), message, parameter_span(db, above, index));
        }
    }
    let is_narrower = |(own, theirs): (&Vec<Ty>, &Vec<Ty>)| {
        own.len() == 1 && theirs.len() == 1 && !types.is_subtype(&theirs[0], &own[0], Latitude::Harmless)
    };
    if own.bounds.iter().zip(&theirs.bounds).any(is_narrower) {
        return fault(
            own_name(),
            format!("a type parameter does not allow the nullable arguments that `{name}` allows"),
            their_name(),
        );
    }
    let added =
        promises(db, id).requires.iter().find(|it| !types.is_strict() && !promises(db, above).requires.contains(it))?;
    fault(
        own_name(),
        format!("this requires `{}` to be non-null, which `{name}` does not", field(db, *added).name),
        their_name(),
    )
}
