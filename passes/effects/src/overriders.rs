//! The build's overriders that specified JDK methods call, on their receivers and on their arguments.

use jvouch_contracts::*;
use jvouch_semantics::model::{ClassId, Flags, MethodId, Type};
use jvouch_semantics::tree::*;
use jvouch_semantics::{ClassKey, Db, class, field, implementation, method, overridden_methods};

use crate::calls::Node;

/// The build's overriders that an inherited method of the JDK may call on `this`. A method of an abstract class or an
/// interface builds on the others, and any method may call a protected one.
pub(crate) fn hooks(db: &dyn Db, id: MethodId, receiver: ClassId) -> Vec<Node> {
    let mut nodes = Vec::new();
    for subclass in own_subtypes(db, receiver) {
        let parents = || supertypes(db, subclass).iter().filter_map(|it| class(db, *it));
        let in_jdk = parents().find(|it| !is_source(db, it.id) && !it.is_interface()).map_or(id.class, |it| it.id);
        let inherited =
            implementation(db, subclass, id).filter(|it| !is_source(db, it.class)).or(implementation(db, in_jdk, id));
        let Some(inherited) = inherited.filter(|it| {
            !method(db, *it).flags.contains(Flags::ABSTRACT) || method(db, *it).flags.contains(Flags::DEFAULT)
        }) else {
            continue;
        };
        let is_derived = inherited.class.0 == THROWABLE
            || class(db, inherited.class).is_some_and(|it| it.is_interface() || it.flags.contains(Flags::ABSTRACT));
        let only_reads = contract(db, id).is_pure;
        for own in parents().filter(|it| is_source(db, it.id)).flat_map(|it| &it.methods) {
            let mut overridden =
                overridden_methods(db, own.id).iter().filter(|it| !is_source(db, it.class) && it.class.0 != OBJECT);
            let is_hook = overridden.any(|it| {
                (is_derived || method(db, *it).flags.contains(Flags::PROTECTED))
                    && (!only_reads || shows_contents(db, *it))
            });
            nodes.extend((is_hook && own.name != method(db, id).name).then_some(Node::Method(own.id)));
        }
    }
    nodes.sort();
    nodes.dedup();
    nodes
}

/// The methods of the user's own streams, which a call on a stream of the JDK may reach through it.
pub(crate) fn wrapped_streams(db: &dyn Db, id: MethodId, call: Option<&Call>) -> Vec<Node> {
    let is_standard = |it: &Expr| matches!(it.kind, ExprKind::Field { field: id, .. } if id.class.0 == "java/lang/System" && field(db, id).ty.class_id().is_some());
    let takes_stream =
        || method(db, id).parameters.iter().filter_map(|it| it.ty.class_id()).any(|it| is_stream(db, it));
    if !(is_stream(db, id.class) || takes_stream())
        || method(db, id).is_constructor()
        || call.is_some_and(|it| it.is_super || it.receiver.as_ref().is_some_and(is_standard))
    {
        return Vec::new();
    }
    let subclassed =
        STREAMS.iter().filter_map(|it| class(db, ClassId::named(it.0))).filter(|it| !descendants(db, it.id).is_empty());
    let methods = subclassed.flat_map(|it| &it.methods).filter(|it| !it.is_static() && !it.is_constructor());
    methods.map(|it| Node::Overriders(it.id, it.id.class)).collect()
}

/// The names of the methods that a constructor of the JDK calls on its new object.
pub(crate) fn called_by_constructor(db: &dyn Db, id: MethodId) -> &'static [&'static str] {
    let is_container_type = |ty: &Type| ty.class_id().is_some_and(|it| is_kind_of_container(db, it));
    match &*id.class.0 {
        _ if !method(db, id).is_constructor() || !is_in_jdk(db, id.class) => &[],
        "java/util/Random" => &["setSeed"],
        "java/util/ArrayList" | "java/util/Vector" | "java/util/HashMap" | "java/util/LinkedHashMap" => &[],
        _ if method(db, id).parameters.iter().any(|it| is_container_type(&it.ty)) => {
            &["add", "addAll", "addLast", "put", "putAll"]
        }
        _ => &[],
    }
}

/// The JDK's methods, but for those of `Object`, that the build overrides for some instance of the class.
#[salsa::tracked(returns(deref))]
pub(crate) fn overridden_in_build(db: &dyn Db, key: ClassKey) -> Vec<MethodId> {
    let id = key.id(db);
    let own = own_subtypes(db, id).flat_map(|it| supertypes(db, it)).filter(|it| is_source(db, **it));
    let declared = own.filter_map(|it| class(db, *it)).flat_map(|it| &it.methods);
    let mut overridden: Vec<MethodId> = declared.flat_map(|it| overridden_methods(db, it.id)).copied().collect();
    overridden.retain(|it| is_in_jdk(db, it.class) && it.class.0 != OBJECT && extends(db, id, it.class));
    overridden.sort();
    overridden.dedup();
    overridden
}

/// The overriders through which the callee reads a collection, map, text or exception that it is given, or changes it.
pub(crate) fn run_on_argument(db: &dyn Db, callee: MethodId, index: usize, argument: &Type) -> Vec<Node> {
    let called = contract(db, callee);
    let has_contents = |declared: ClassId| match &*declared.0 {
        "java/lang/Iterable" | CHAR_SEQUENCE => true,
        THROWABLE => !called.cases.iter().flat_map(ContractCase::kinds).any(|it| *it == ClauseKind::CallsNothing),
        _ => is_kind_of_container(db, declared),
    };
    let declared = method(db, callee).parameters.get(index).and_then(|it| it.ty.class_id());
    let Some(given) = declared.filter(|it| has_contents(*it)).and_then(|_| class_of(db, argument)) else {
        return Vec::new();
    };
    let mut frame = called.cases.iter().filter_map(|it| called.frame_of(it)).flatten();
    let is_changed =
        frame.any(|it| it.expressions().iter().any(|it| it.kind == ExprKind::Local(LocalId(index as u32))));
    let run = overridden_in_build(db, given.key(db)).iter().filter(|it| is_changed || shows_contents(db, **it));
    run.map(|it| Node::Overriders(*it, given)).collect()
}
