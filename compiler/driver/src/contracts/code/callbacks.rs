//! The user's code that a library method may run, other than its own overriders.

use jvouch_semantics::model::{ClassId, Method, MethodId, Type};
use jvouch_semantics::tree::{ClauseKind, SpecModifiers};
use jvouch_semantics::{self as semantics, Db};

use super::confinement::is_plain;
use crate::contracts::location::Location;
use crate::contracts::member::*;

/// What a call of a method of the JDK may run. `is_foreign` says that the receiver may be of a user's class.
pub(super) fn of_call(db: &dyn Db, id: MethodId, is_foreign: bool, arguments: &[&Type]) -> Vec<Member> {
    let (method, object) = (semantics::method(db, id), ClassId::named(OBJECT));
    if !has_limits(db, id) {
        return vec![Member::new(object, LIBRARY_CALLBACKS)];
    }
    let class_of = |ty: &Type| semantics::erasure(db, ty).class_id();
    let is_container = !method.is_static() && Location::contents_of(db, &Type::class(id.class)).is_some();
    let mut run = Vec::from_iter((is_foreign && is_container).then(|| Member::new(id.class, ALL_MEMBERS)));
    if is_container && OBJECT_METHODS.contains(&Member::method(db, id).name.as_str()) {
        run.extend(OBJECT_METHODS.map(|name| Member::new(object, name)));
    }
    for (parameter, argument) in method.parameters.iter().zip(arguments) {
        if is_container && !is_plain(db, &parameter.ty) {
            run.push(Member::new(ClassId::named("java/util/Comparator"), "compare/2"));
        }
        if !is_plain(db, argument.innermost()) {
            let has_contents = Location::contents_of(db, argument).is_some();
            let printed = class_of(argument).filter(|_| !has_contents).unwrap_or(object);
            run.extend(OBJECT_METHODS.map(|name| Member::new(printed, name)));
            run.extend(class_of(&parameter.ty).filter(|&it| it != object).map(|it| Member::new(it, ALL_MEMBERS)));
        }
    }
    run
}

/// Those by which a library compares, hashes and prints any object.
const OBJECT_METHODS: [&str; 4] = ["equals/1", "hashCode/0", "toString/0", "compareTo/1"];

/// Whether its specs, or those that it inherits, say what it writes and do not let it call everything.
fn has_limits(db: &dyn Db, id: MethodId) -> bool {
    let all =
        || [&id].into_iter().chain(semantics::overridden_methods(db, id)).map(|&it| semantics::method_specs(db, it));
    let clauses = || all().flat_map(|it| &it.cases).flat_map(|it| &it.clauses).map(|it| &it.kind);
    let is_pure = semantics::is_pure(db, id) || all().any(|it| it.modifiers.contains(SpecModifiers::PURE));
    (is_pure || clauses().any(|it| matches!(it, ClauseKind::Assignable(_))))
        && !clauses().any(|it| *it == ClauseKind::CallsAnything)
}

/// The same for a call in a class file, which does not say what the arguments are.
pub(super) fn of_reference(db: &dyn Db, called: Member) -> Vec<Member> {
    let declared = with_supertypes(db, called.class).filter(|&it| is_in_jdk(db, it));
    let declared = declared.filter(|&class| class == called.class || called.name != CONSTRUCTORS);
    let methods = declared.flat_map(|class| Member { class, ..called }.methods(db));
    let of_method = |it: &Method| {
        let arguments: Vec<_> = it.parameters.iter().map(|it| &it.ty).collect();
        of_call(db, it.id, true, &arguments)
    };
    methods.flat_map(of_method).collect()
}
