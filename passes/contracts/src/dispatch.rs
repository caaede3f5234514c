//! Which method a virtual call runs, as far as the build can see.

use jvouch_semantics::model::{ClassId, Flags, MethodId};
use jvouch_semantics::{ClassKey, Db, MethodKey, class, implementation, method};

use crate::{contract, descendants, extends, is_in_jdk, own_subtypes, supertypes};

/// A call that may reach more methods than this is known only by its inferred frame.
pub const MOST_IMPLEMENTATIONS: usize = 8;

/// The methods that a call may run on a receiver of static class `known`, each with a class. An object runs the method
/// of the first class in the list that it is an instance of.
pub fn implementations(db: &dyn Db, id: MethodId, known: ClassId) -> &[(ClassId, MethodId)] {
    implementations_query(db, id.key(db), known.key(db))
}

#[salsa::tracked(returns(deref))]
fn implementations_query(db: &dyn Db, id: MethodKey, known: ClassKey) -> Vec<(ClassId, MethodId)> {
    let (id, known) = (id.id(db), known.id(db));
    let is_overridable = !method(db, id).flags.intersects(Flags::FINAL | Flags::PRIVATE | Flags::STATIC);
    let mut classes = if is_overridable { crate::known_descendants(db, known).collect() } else { Vec::new() };
    classes.sort_by_cached_key(|it| (supertypes(db, *it).len(), *it));
    let mut found: Vec<(ClassId, MethodId)> = Vec::new();
    for class in [known].into_iter().chain(classes) {
        let redeclared = || {
            let declared = jvouch_semantics::class(db, class)
                .filter(|it| it.is_interface())
                .into_iter()
                .flat_map(|it| &it.methods);
            declared.map(|it| it.id).find(|it| jvouch_semantics::overridden_methods(db, *it).contains(&id))
        };
        let Some(runs) = implementation(db, class, id).or((class == known).then_some(id)).or_else(redeclared) else {
            continue;
        };
        let inherited = found.iter().rfind(|it| extends(db, class, it.0)).map(|it| it.1);
        // The JDK's own overriders keep the contract of what they override.
        let is_new = inherited != Some(runs)
            && (!is_in_jdk(db, runs.class) || inherited.is_none_or(|it| !is_in_jdk(db, it.class)));
        // If an interface makes a default method abstract again, its lambdas do not run the default. So the abstract
        // method needs an entry.
        let hides_default =
            inherited.is_some() && jvouch_semantics::class(db, class).is_some_and(|it| it.is_interface());
        if is_new && (hides_default || !method(db, runs).flags.contains(Flags::ABSTRACT)) {
            found.push((class, runs));
        }
    }
    found.reverse();
    found
}

/// Whether each of the build's types at or below `known` has a class that implements the method. If one has none, its
/// instances must come from outside the build.
pub fn is_fully_implemented(db: &dyn Db, id: MethodId, known: ClassId) -> bool {
    let all = implementations(db, id, known);
    let is_covered = |it: ClassId| {
        let is_abstract = implementation(db, it, id).is_none_or(|it| method(db, it).flags.contains(Flags::ABSTRACT));
        class(db, it).is_some()
            && all.iter().any(|(class, _)| extends(db, *class, it) || !is_abstract && extends(db, it, *class))
    };
    own_subtypes(db, known).all(is_covered)
}

/// The parameters that an overrider declares non-null, although the JDK method that it overrides may be given null.
pub fn guarded_parameters(db: &dyn Db, id: MethodId) -> Vec<usize> {
    let above = || library_methods_served_by(db, id).iter().filter(|it| is_in_jdk(db, it.class));
    let is_promised = |index: usize| above().all(|it| contract(db, *it).nullness.parameters.get(index) == Some(&true));
    let non_null = contract(db, id).nullness.parameters.iter().enumerate().filter(|it| *it.1).map(|it| it.0);
    non_null.filter(|it| !is_in_jdk(db, id.class) && !is_promised(*it)).collect()
}

/// Whether a call that lets a library call this overrider must prove a precondition or non-null arguments for it.
pub fn guards_callback(db: &dyn Db, id: MethodId) -> bool {
    contract(db, id).has_precondition() || !guarded_parameters(db, id).is_empty()
}

/// Whether it is a record's implicit `equals`, `hashCode` or `toString`, which calls that of each component.
pub fn is_derived_from_components(db: &dyn Db, id: MethodId) -> bool {
    let (declared, has_components) = (method(db, id), class(db, id.class).is_some_and(|it| !it.components.is_empty()));
    has_components
        && declared.flags.contains(Flags::IMPLICIT)
        && !declared.is_constructor()
        && crate::accessed_component(db, id).is_none()
}

/// The methods outside the sources that this one overrides or implements, in its own class or in a subclass.
pub fn library_methods_served_by(db: &dyn Db, id: MethodId) -> &[MethodId] {
    #[salsa::tracked(returns(deref))]
    fn served_query(db: &dyn Db, key: MethodKey) -> Vec<MethodId> {
        let (id, mut served) = (key.id(db), Vec::new());
        for subclass in [id.class].into_iter().chain(descendants(db, id.class).iter().copied()) {
            let above = supertypes(db, subclass)
                .iter()
                .filter(|it| !crate::is_source(db, **it))
                .filter_map(|it| class(db, *it));
            let namesakes = above.flat_map(|it| &it.methods).filter(|it| it.name == method(db, id).name && it.id != id);
            served.extend(namesakes.map(|it| it.id).filter(|it| {
                implementation(db, subclass, *it).is_some_and(|it| Some(it) == implementation(db, subclass, id))
            }));
        }
        served.sort();
        served.dedup();
        served
    }
    let declared = method(db, id);
    let is_callable = !declared.is_constructor() && !declared.flags.intersects(Flags::STATIC | Flags::PRIVATE);
    if is_callable && !is_in_jdk(db, id.class) { served_query(db, id.key(db)) } else { &[] }
}
