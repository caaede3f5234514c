//! Reads `callable`, `callable_by_default`, and the frames that limit them.

use jvouch_contracts::*;
use jvouch_semantics::model::{ClassId, MethodId};
use jvouch_semantics::tree::{Callable, ClauseKind, LocationKind};
use jvouch_semantics::{Db, class, class_specs, overridden_methods};

use crate::node::Usage;

/// An item of a `callable` clause, with the class whose sidecar lists it.
pub(super) type Item = (Callable, ClassId);

/// The items of a method's `callable` clauses, split into those before `\later` and those after it.
#[derive(Default)]
pub(super) struct Callables {
    pub now: Vec<Item>,
    pub later: Option<Vec<Item>>,
}

/// None if the method has no such clause.
pub(super) fn callables(db: &dyn Db, id: MethodId) -> Option<Callables> {
    let mut found = None;
    for case in &contract(db, id).cases {
        for kind in case.kinds() {
            let list = match kind {
                ClauseKind::CallsNothing => &[][..],
                ClauseKind::CallsAnything => &[Callable::Everything],
                ClauseKind::Calls(list) => list,
                _ => continue,
            };
            let lists: &mut Callables = found.get_or_insert_default();
            let mut parts =
                list.split(|it| *it == Callable::Later).map(|it| it.iter().map(|it| (*it, case.owner.class)));
            lists.now.extend(parts.next().into_iter().flatten());
            parts.for_each(|it| lists.later.get_or_insert_default().extend(it));
        }
    }
    found
}

/// Whether the method's callbacks are worked out at each call. If not, its own summary holds the worst case, or what
/// the user's spec says.
pub(crate) fn narrows_callbacks(db: &dyn Db, id: MethodId) -> bool {
    let called = contract(db, id);
    called.built_in && called.has_frame() || !is_seen(db, id.class) && callables(db, id).is_some()
}

/// The classes that declare the method, or one that it overrides.
pub(super) fn declaring_classes(db: &dyn Db, id: MethodId) -> Vec<ClassId> {
    [&id].into_iter().chain(overridden_methods(db, id)).map(|it| it.class).collect()
}

pub(super) fn is_functional(db: &dyn Db, id: ClassId) -> bool {
    class(db, id).is_some_and(|it| it.methods.iter().any(|it| is_function_method(db, it.id)))
}

/// The nearest `callable_by_default` at or above the class, with the class that has it.
///
/// The default of `Object` or of a functional interface covers only that type's own methods, so it applies only if the
/// type is one of `tops` or extends one.
pub(super) fn nearest_default<'a>(db: &'a dyn Db, id: ClassId, tops: &[ClassId]) -> Option<(ClassId, &'a [Callable])> {
    let (object, others): (Vec<ClassId>, Vec<_>) = supertypes(db, id).iter().partition(|it| it.0 == OBJECT);
    let is_used = |it: ClassId| tops.iter().any(|top| *top == it || top.0 != OBJECT && extends(db, it, *top));
    let applies = |it: &ClassId| is_used(*it) || it.0 != OBJECT && !is_functional(db, *it);
    others.into_iter().chain(object).filter(applies).find_map(|it| Some((it, class_specs(db, it).callable.as_deref()?)))
}

/// How a method uses objects, according to its frame. `own` is the class of its receiver.
pub(crate) fn usage_of_frame(db: &dyn Db, id: MethodId, own: ClassId) -> Usage {
    let called = contract(db, id);
    let locations = called.cases.iter().filter_map(|it| called.frame_of(it)).flatten();
    let usages = locations.map(|it| match &it.kind {
        LocationKind::Elements { .. } => Usage::Reads,
        LocationKind::Field { receiver: Some(receiver), field }
            if is_this(receiver) && extends(db, own, field.class) =>
        {
            // State that has an owner is shared with other objects.
            let is_shared = owner_field_of(db, HeapField::Declared(*field)).is_some();
            if is_shared { Usage::Changes } else { Usage::Advances }
        }
        _ => Usage::Changes,
    });
    if called.has_frame() { usages.max().unwrap_or(Usage::Reads) } else { Usage::Changes }
}

/// Whether a library that uses an object in this way may call the method. It may call any that has no frame.
pub(crate) fn is_run_under(db: &dyn Db, id: MethodId, usage: Usage) -> bool {
    usage == Usage::Changes || !contract(db, id).has_frame() || usage_of_frame(db, id, id.class) <= usage
}

/// Whether a library's constructor may call methods of its new object that a subclass can override.
pub(crate) fn calls_new_object(db: &dyn Db, id: MethodId) -> bool {
    let is_hook = |it: &Item| matches!(it.0, Callable::This | Callable::Hook(_) | Callable::Everything);
    contract(db, id).built_in && callables(db, id).is_none_or(|it| it.now.iter().any(is_hook))
}
