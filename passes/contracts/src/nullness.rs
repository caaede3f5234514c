//! Which fields, parameters and results are never null.

use crate::null_tests::may_notice_null;
use jvouch_nullness::{Slot, is_enforced, is_marked, is_non_null_variable};
use jvouch_semantics::model::{ClassId, FieldId, Flags, MethodId, Origin, Type};
use jvouch_semantics::tree::{SpecModifiers, SpecSource};
use jvouch_semantics::{Db, Declaration, FieldKey, class, class_specs, field, method, method_specs};

use crate::dependencies::ships_specs;
use crate::{enclosing_classes, is_in_jdk, is_reference};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Nullness {
    pub parameters: Vec<bool>,
    pub result: bool,
    /// Whether only a JDK method promises a non-null result. An overrider with no spec is not held to that promise.
    pub result_is_trusted: bool,
}

pub fn is_non_null_field(db: &dyn Db, id: FieldId) -> bool {
    #[salsa::tracked(returns(copy))]
    fn non_null_field_query(db: &dyn Db, key: FieldKey) -> bool {
        let id = key.id(db);
        let declared = field(db, id);
        let written = class_specs(db, id.class).field_modifiers.get(id.index as usize).copied().unwrap_or_default();
        let declarations = jvouch_semantics::field_declarations(db, id);
        let is_unlisted = is_in_jdk(db, id.class) && declarations.is_empty();
        let stated =
            declared_non_null(db, Slot::Field(id), &declarations, &declared.ty, written, SpecModifiers::empty());
        declared.flags.contains(Flags::ENUM_CONSTANT) || !is_unlisted && stated == Some(true)
    }
    non_null_field_query(db, id.key(db))
}

/// An overrider takes what it does not state from the methods that it overrides, and cannot contradict them.
pub(crate) fn method_nullness(db: &dyn Db, id: MethodId, overridden: &[MethodId]) -> Nullness {
    let parameter = |index: usize| {
        let inherited = || overridden.iter().map(|it| (*it, stated(db, *it, Some(index))));
        let is_specified = |it: MethodId| method_specs(db, it).source.is_some() || crate::is_source(db, it.class);
        let admits_null = inherited().any(|(it, said)| said == Some(false) || said.is_none() && is_specified(it));
        let inherits_non_null = || {
            !overridden.is_empty()
                && inherited()
                    .all(|(it, said)| said == Some(true) && is_in_jdk(db, it.class) == is_in_jdk(db, id.class))
        };
        // The JDK passes its elements on as they are, so a sort may give null to `compareTo`.
        let is_element = |it: &MethodId| {
            is_in_jdk(db, it.class) && method(db, *it).parameters.get(index).is_some_and(|it| it.ty.is_variable())
        };
        let meets_null =
            || class_specs(db, id.class).has_jml && overridden.iter().any(is_element) && may_notice_null(db, id, index);
        !admits_null && stated(db, id, Some(index)).unwrap_or_else(inherits_non_null) && !meets_null()
    };
    let promising: Vec<&MethodId> =
        [&id].into_iter().chain(overridden).filter(|it| stated(db, **it, None) == Some(true)).collect();
    Nullness {
        parameters: (0..method(db, id).parameters.len()).map(parameter).collect(),
        result: !promising.is_empty(),
        result_is_trusted: promising.iter().all(|it| is_in_jdk(db, it.class)),
    }
}

/// Whether the method's own declaration and defaults make a parameter non-null, or the result if `parameter` is None.
fn stated(db: &dyn Db, id: MethodId, parameter: Option<usize>) -> Option<bool> {
    let (declared, specs) = (method(db, id), method_specs(db, id));
    // The JDK's specs speak only of the members that they list.
    let declarations = jvouch_semantics::method_declarations(db, id);
    if is_in_jdk(db, id.class) && declarations.iter().all(|it| it.source == SpecSource::Source) {
        return None;
    }
    let (ty, written) = match parameter {
        Some(index) => {
            (&declared.parameters.get(index)?.ty, specs.parameter_modifiers.get(index).copied().unwrap_or_default())
        }
        None => (&declared.result, specs.modifiers),
    };
    let component =
        parameter.map_or(crate::accessed_component(db, id), |it| crate::implicitly_assigned(db, id).get(it).copied());
    let of_component =
        component.and_then(|it| class_specs(db, id.class).field_modifiers.get(it.index as usize).copied());
    let slot = parameter.map_or(Slot::Result(id), |it| Slot::Parameter(id, it as u32));
    declared_non_null(db, slot, &declarations, ty, written | of_component.unwrap_or_default(), specs.modifiers)
}

fn declared_non_null(
    db: &dyn Db,
    slot: Slot,
    declarations: &[Declaration],
    ty: &Type,
    written: SpecModifiers,
    member: SpecModifiers,
) -> Option<bool> {
    use SpecModifiers as M;
    if !is_reference(ty) {
        return None;
    }
    // Annotations alone do not ask for a proof, so in a file with no specs they count only if some proof relies on
    // them.
    let (owner, method) = slot.place();
    if crate::is_source(db, owner) && !is_enforced(db, slot) && !written.contains(M::NULLABLE) {
        return None;
    }
    if written.intersects(M::NULLABLE | M::NON_NULL) {
        return Some(!written.contains(M::NULLABLE));
    }
    if is_marked(db, owner, method) {
        // Under JSpecify, a type variable is non-null only if its bounds rule out a nullable type argument.
        return if let Type::Variable(it) = ty { is_non_null_variable(db, *it).then_some(true) } else { Some(true) };
    }
    let has_jml = class_specs(db, owner).has_jml;
    let mut scopes = [member].into_iter().chain(enclosing_classes(db, owner).map(|it| class_specs(db, it).modifiers));
    match scopes.find(|it| it.intersects(M::NULLABLE_BY_DEFAULT | M::NON_NULL_BY_DEFAULT)) {
        Some(scope) if !has_jml && matches!(ty, Type::Variable(_)) && scope.contains(M::NON_NULL_BY_DEFAULT) => None,
        Some(scope) => Some(scope.contains(M::NON_NULL_BY_DEFAULT)),
        None if !has_jml || is_left_out(db, owner, declarations) => None,
        None => (!jvouch_semantics::is_nullable_by_default(db, owner)).then_some(true),
    }
}

/// Whether a compiled class has JML only from a sidecar, and the sidecar omits the member. JML's non-null default then
/// does not apply, since nobody has vouched for the member.
fn is_left_out(db: &dyn Db, owner: ClassId, declarations: &[Declaration]) -> bool {
    class(db, owner).is_some_and(|it| it.origin == Origin::ClassPath)
        && declarations.iter().all(|it| !matches!(it.source, SpecSource::Sidecar | SpecSource::BuiltIn))
        && !ships_specs(db, owner)
}
