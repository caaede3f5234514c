//! The user's code that a library method may run, other than its own overriders.

use itertools::Itertools;
use jvouch_semantics::model::{ClassId, Flags, Method, MethodId, Type};
use jvouch_semantics::tree::{Callable, ClauseKind};
use jvouch_semantics::{self as semantics, Db};

use super::confinement::is_plain;
use crate::shipped::location::Location;
use crate::shipped::member::*;

/// What a call of a method of the JDK may run. `is_foreign` says that the receiver may be of a user's class.
/// Each argument comes with whether it is a lambda, which holds no other code.
pub(super) fn of_call(
    db: &dyn Db,
    id: MethodId,
    receiver: Option<&Type>,
    is_foreign: bool,
    arguments: &[(&Type, bool)],
) -> Vec<Member> {
    let (method, object) = (semantics::method(db, id), ClassId::named(OBJECT));
    let class_of = |ty: &Type| semantics::erasure(db, ty).class_id();
    let listed = callable(db, id);
    if !has_frame(db, id) {
        return vec![Member::new(object, LIBRARY_CALLBACKS)];
    } else if listed.as_ref().is_some_and(Vec::is_empty) {
        return Vec::new();
    }
    let is_container = !method.is_static() && Location::contents_of(db, &Type::class(id.class)).is_some();
    let mut run = listed.iter().flatten().flat_map(|&it| named_by(db, it)).collect_vec();
    run.extend((is_foreign && is_container).then(|| Member::new(id.class, ALL_MEMBERS)));
    if listed.as_ref().is_none_or(|it| it.contains(&Callable::This)) {
        run.extend(receiver.into_iter().flat_map(|it| held_by(db, it)));
        run.extend(receiver.filter(|_| is_container).into_iter().flat_map(|it| compared_in(db, it)));
    }
    let uses_arguments = |it: &Callable| matches!(it, Callable::Operands | Callable::Contents | Callable::Parameter(_));
    let arguments = if listed.as_ref().is_none_or(|it| it.iter().any(uses_arguments)) { arguments } else { &[] };
    let given = method.parameters.iter().zip(arguments).filter(|(_, it)| !is_plain(db, it.0.innermost()));
    for (parameter, &(argument, is_lambda)) in given {
        let printed = class_of(argument).filter(|_| Location::contents_of(db, argument).is_none());
        run.extend(printed.into_iter().flat_map(|class| OBJECT_METHODS.map(|name| Member::new(class, name))));
        run.extend(compared_in(db, argument));
        run.extend(if is_lambda { Vec::new() } else { held_by(db, argument) });
        run.extend(class_of(&parameter.ty).filter(|&it| it != object).map(|it| Member::new(it, ALL_MEMBERS)));
    }
    if listed.iter().flatten().any(|it| matches!(it, Callable::Variable(_))) {
        run.extend(receiver.into_iter().flat_map(|it| compared_in(db, it)));
    }
    run.into_iter().unique().collect()
}

/// The methods by which a library compares and prints the elements of an array or container.
fn compared_in(db: &dyn Db, ty: &Type) -> Vec<Member> {
    let mut classes = Vec::new();
    ty.any(&mut |part| {
        let erased = semantics::erasure(db, part).class_id().filter(|_| part != ty && !is_plain(db, part));
        let is_raw = part.as_class().is_some_and(|it| it.arguments().is_empty())
            && part.class_id().and_then(|it| semantics::class(db, it)).is_some_and(|it| !it.type_parameters.is_empty());
        classes.extend(if is_raw || part.is_wildcard() { Some(ClassId::named(OBJECT)) } else { erased });
        false
    });
    classes.into_iter().flat_map(|class| OBJECT_METHODS.map(|name| Member::new(class, name))).collect()
}

/// What the implicit `equals`, `hashCode` or `toString` of a record calls.
pub(super) fn of_components(db: &dyn Db, member: Member) -> Vec<Member> {
    let fields = semantics::class(db, member.class).into_iter().flat_map(|it| &it.fields).map(|it| &it.ty);
    let own = |ty: &Type| semantics::erasure(db, ty).class_id().map(|class| Member { class, ..member });
    fields.filter(|it| !is_plain(db, it)).flat_map(|it| compared_in(db, it).into_iter().chain(own(it))).collect()
}

/// Whether the overrider's class inherits the method of this name from the JDK, where that may call the overrider. So
/// `toString` calls the `getMessage` of an exception and the `hashCode` of a plain object, and `add` calls a deque's `addLast`.
pub(super) fn is_run_by_inherited(db: &dyn Db, overrider: Member, name: &str) -> bool {
    let declares = |class, name| Member { class, name }.methods(db).any(|it| !it.flags.contains(Flags::ABSTRACT));
    let is_interface = semantics::class(db, overrider.class).is_none_or(|it| it.is_interface());
    let inherited = with_supertypes(db, overrider.class).find(|&it| declares(it, name.into()));
    match inherited.filter(|&it| is_in_jdk(db, it) && !is_interface) {
        Some(class) if class.0 == OBJECT => name == TO_STRING && overrider.name == "hashCode/0",
        Some(class) => {
            with_supertypes(db, class).any(|class| Member { class, ..overrider }.methods(db).next().is_some())
        }
        None => false,
    }
}

/// What the JDK's objects of this type may wrap, or have been made from.
fn held_by(db: &dyn Db, ty: &Type) -> Vec<Member> {
    let may_hold = |it: &ClassId| {
        Location::contents_of(db, ty).is_some() || is_in_jdk(db, *it) && it.0 != OBJECT && !is_plain(db, ty)
    };
    let Some(class) = ty.class_id().filter(may_hold) else { return Vec::new() };
    let mut above = with_supertypes(db, class).filter(|it| it.0 != OBJECT);
    let held = above.find_map(|it| semantics::class_specs(db, it).callable.as_deref());
    held.unwrap_or(&[Callable::Everything]).iter().flat_map(|&it| named_by(db, it)).collect()
}

/// The items that do not depend on the operands.
fn named_by(db: &dyn Db, item: Callable) -> Vec<Member> {
    match item {
        Callable::Everything => vec![Member::new(ClassId::named(OBJECT), LIBRARY_CALLBACKS)],
        Callable::Class(class) => vec![Member::new(class, ALL_MEMBERS)],
        Callable::Method(class, name) => {
            let methods = semantics::class(db, class).into_iter().flat_map(|it| &it.methods);
            methods.filter(|it| it.name == name).map(|it| Member::method(db, it.id)).collect()
        }
        _ => Vec::new(),
    }
}

/// Those by which a library compares, hashes and prints any object.
pub(super) const OBJECT_METHODS: [&str; 4] = ["equals/1", "hashCode/0", "toString/0", "compareTo/1"];

fn clauses(db: &dyn Db, id: MethodId) -> impl Iterator<Item = &ClauseKind> {
    let all = [id].into_iter().chain(semantics::overridden_methods(db, id).iter().copied());
    all.flat_map(|it| &semantics::method_specs(db, it).cases).flat_map(|it| &it.clauses).map(|it| &it.kind)
}

fn has_frame(db: &dyn Db, id: MethodId) -> bool {
    semantics::is_pure(db, id) || clauses(db, id).any(|it| matches!(it, ClauseKind::Assignable(_)))
}

/// The items of its `callable` clauses that run during the call. None if it has no such clause.
fn callable(db: &dyn Db, id: MethodId) -> Option<Vec<Callable>> {
    let lists = clauses(db, id).filter_map(|kind| match kind {
        ClauseKind::CallsNothing => Some(Vec::new()),
        ClauseKind::CallsAnything => Some(vec![Callable::Everything]),
        ClauseKind::Calls(list) => Some(list.iter().copied().take_while(|it| *it != Callable::Later).collect()),
        _ => None,
    });
    lists.reduce(|one, other| [one, other].concat())
}

/// The same for a call in a class file, which does not say what the arguments are.
pub(crate) fn of_reference(db: &dyn Db, called: Member) -> Vec<Member> {
    let declared = with_supertypes(db, called.class).filter(|&it| is_in_jdk(db, it));
    let declared = declared.filter(|&class| class == called.class || called.name != CONSTRUCTORS);
    let methods = declared.flat_map(|class| Member { class, ..called }.methods(db));
    let of_method = |it: &Method| {
        let arguments: Vec<_> = it.parameters.iter().map(|it| (&it.ty, false)).collect();
        let receiver = (!it.is_static() && !it.is_constructor()).then(|| Type::class(called.class));
        of_call(db, it.id, receiver.as_ref(), true, &arguments)
    };
    methods.flat_map(of_method).collect()
}
