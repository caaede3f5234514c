//! Finds the classes that may break the laws of `equals`: that it is an equivalence relation, and that equal objects
//! have equal hash codes.

use jvouch_semantics::model::{ClassId, ClassKind, FieldId, Flags, MethodId, Type};
use jvouch_semantics::tree::*;
use jvouch_semantics::{ClassKey, Db, body_owner, class, field, method, owners, uses};

use super::equality::{Equality, field_wise_equality, own_field};
use crate::*;

/// The nearest declaration of `equals(Object)`. For a class, declarations in interfaces are skipped.
pub fn equals_of(db: &dyn Db, id: ClassId) -> Option<MethodId> {
    let above = || supertypes(db, id).iter().filter_map(|it| class(db, *it));
    let is_equals = |it: &&jvouch_semantics::model::Method| {
        it.name == "equals" && matches!(&it.parameters[..], [other] if other.ty.is_class(ClassId::named(OBJECT)))
    };
    let is_interface = class(db, id)?.is_interface();
    let nearest_first = above().filter(|it| it.id.0 != OBJECT && (is_interface || !it.is_interface()));
    nearest_first.chain(class(db, ClassId::named(OBJECT))).flat_map(|it| &it.methods).find(is_equals).map(|it| it.id)
}

/// The classes at or below this one that may break the laws.
pub fn lawless_classes(db: &dyn Db, id: ClassId) -> &[ClassId] {
    #[salsa::tracked(returns(deref))]
    fn lawless_query(db: &dyn Db, key: ClassKey) -> Vec<ClassId> {
        let own = own_subtypes(db, key.id(db)).filter(|it| !is_lawful(db, *it, &mut Vec::new()));
        own.chain(declared_lawless(db, key.id(db))).collect()
    }
    lawless_query(db, id.key(db))
}

/// The JDK class at or above this one whose spec says that some of its subclasses break the laws, if the build uses a
/// library's subclass of it.
fn declared_lawless(db: &dyn Db, id: ClassId) -> Option<ClassId> {
    let is_marked = |it: &ClassId| is_in_jdk(db, *it) && ghost_field(db, &it.0, "breaksLawsOfEquals").is_some();
    supertypes(db, id).iter().copied().find(is_marked).filter(|it| uses_library_subclass(db, it.key(db)))
}

#[salsa::tracked(returns(copy))]
fn uses_library_subclass(db: &dyn Db, key: ClassKey) -> bool {
    let id = key.id(db);
    let members = source_classes(db).iter().flat_map(|it| owners(db, *it));
    let mut used = members.flat_map(|it| &uses(db, body_owner(db, it.owner)).classes);
    used.any(|it| *it != id && !is_source(db, *it) && extends(db, *it, id))
}

/// `seen` holds the classes that are being checked or have been found lawful, so that recursive types terminate.
fn is_lawful(db: &dyn Db, id: ClassId, seen: &mut Vec<ClassId>) -> bool {
    if seen.contains(&id) {
        return true;
    }
    seen.push(id);
    let Some(compared) = compared_by_equals(db, id.key(db)) else { return false };
    let mut has_lawless = |ty: &Type| {
        class_of(db, ty).is_some_and(|it| {
            declared_lawless(db, it).is_some() || own_subtypes(db, it).any(|it| !is_lawful(db, it, seen))
        })
    };
    !compared.iter().any(|it| field(db, *it).ty.any(&mut has_lawless))
}

/// The fields that `equals` compares. The class keeps the laws if their types do. None if it may break them anyway.
#[salsa::tracked(returns(as_deref))]
fn compared_by_equals(db: &dyn Db, key: ClassKey) -> Option<Vec<FieldId>> {
    let id = key.id(db);
    let declared = class(db, id)?;
    if declared.is_interface() {
        return Some(Vec::new());
    }
    let equals = equals_of(db, id)?;
    let compared = match is_source(db, equals.class) {
        false => Vec::new(),
        true if method(db, equals).flags.contains(Flags::ABSTRACT) => return Some(Vec::new()),
        true if declared.kind == ClassKind::Record && method(db, equals).flags.contains(Flags::IMPLICIT) => {
            declared.components.iter().map(|index| FieldId { class: id, index: *index }).collect()
        }
        true => {
            let Equality { fields, needs_same_class } = field_wise_equality(db, equals)?;
            // Symmetry: the `equals` of a superclass must not accept a pair of objects that this one rejects.
            let above = class(db, equals.class)?.superclass.as_ref()?.class;
            let is_strict = |it: MethodId| field_wise_equality(db, it).is_some_and(|it| it.needs_same_class);
            let inherited = equals_of(db, above)?;
            let is_first = inherited.class.0 == OBJECT || method(db, inherited).flags.contains(Flags::ABSTRACT);
            (is_first || needs_same_class && is_strict(inherited)).then_some(fields)?
        }
    };
    let mut superclasses = std::iter::successors(Some(declared), |it| class(db, it.superclass.as_ref()?.class));
    let hash =
        superclasses.find_map(|it| it.methods.iter().find(|it| it.name == "hashCode" && it.parameters.is_empty()))?;
    let agrees = match is_source(db, hash.id.class) {
        false => !is_source(db, equals.class),
        true if hash.flags.contains(Flags::IMPLICIT) => method(db, equals).flags.contains(Flags::IMPLICIT),
        true => hash.id.class == equals.class && depends_only_on(db, hash.id, &compared),
    };
    agrees.then_some(compared)
}

/// Whether `hashCode` is a function of these fields' values and hash codes.
fn depends_only_on(db: &dyn Db, hash: MethodId, fields: &[FieldId]) -> bool {
    let Some(code) = code_of(db, Owner::Method(hash)) else { return false };
    let mut fits = true;
    code.block.walk(&mut |part| {
        let Part::Expr(expr) = part else { return true };
        if let Some((object, read)) = own_field(db, expr) {
            fits &= is_this(object) && fields.contains(&read);
            return false;
        }
        fits &= match &expr.kind {
            ExprKind::Call(call) => {
                let (called, takes_values) =
                    (method(db, call.method), call.arguments.iter().all(|it| it.ty.is_primitive()));
                let hashes = match called.is_static() {
                    true => ["hash", "hashCode"].contains(&&*called.name) && is_in_jdk(db, called.id.class),
                    false => called.name == "hashCode" && called.parameters.is_empty(),
                };
                // `equals` compares an array field by identity, so the hash must not depend on its elements, which may
                // change.
                let walks_array = call
                    .arguments
                    .iter()
                    .any(|it| it.ty.element().is_some() && !matches!(it.kind, ExprKind::ArrayLiteral(_)));
                hashes && !walks_array || called.is_static() && takes_values && contract(db, called.id).is_stateless
            }
            ExprKind::Assign { target, .. } | ExprKind::Update { target, .. } => {
                matches!(target.kind, ExprKind::Local(_))
            }
            ExprKind::Binary(BinaryOp::Equal | BinaryOp::NotEqual, left, right) => {
                left.ty.is_primitive() || left.kind == ExprKind::Null || right.kind == ExprKind::Null
            }
            kind => matches!(
                kind,
                ExprKind::Constant(_)
                    | ExprKind::Null
                    | ExprKind::Local(_)
                    | ExprKind::Current
                    | ExprKind::ArrayLiteral(_)
                    | ExprKind::Unary(..)
                    | ExprKind::Binary(..)
                    | ExprKind::Conditional { .. }
                    | ExprKind::Convert { .. }
            ),
        };
        true
    });
    fits
}
