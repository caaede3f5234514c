//! The facts of the nodes that stand for several of the build's methods and lambdas.

use jvouch_contracts::*;
use jvouch_semantics::model::{ClassId, Flags, Method, MethodId};
use jvouch_semantics::tree::Owner;
use jvouch_semantics::{ClassKey, Db, class, implementation, method, overridden_methods, owners};

use crate::calls::CallSite;
use crate::collect::Collector;
use crate::facts::{Edge, Value};
use crate::graph::MOST_REACHED;
use crate::library::{self, is_run_under, usage_of_frame};
use crate::members::*;
use crate::node::{Binding, Node, Step, Usage};
use crate::{handing, shipped};

/// Whether it is one of the methods that a library may call on an object of any type.
fn is_object_method(name: &str) -> bool {
    ["equals", "hashCode", "toString", "compareTo"].contains(&name)
}

fn is_overridable(declared: &Method) -> bool {
    !declared.is_constructor() && !declared.flags.intersects(Flags::STATIC | Flags::PRIVATE | Flags::FINAL)
}

/// The library methods that the class overrides with the build's code, each paired with its overrider.
pub(crate) fn library_overriders(db: &dyn Db, id: ClassId) -> &[(MethodId, MethodId)] {
    #[salsa::tracked(returns(deref))]
    fn library_overriders_query(db: &dyn Db, key: ClassKey) -> Vec<(MethodId, MethodId)> {
        overriders_across(db, key.id(db), |it| is_source(db, it) && it.0 != OBJECT)
    }
    library_overriders_query(db, id.key(db))
}

/// The methods of supertypes that fail `is_inside` whose implementation in the class passes it, each paired with that
/// implementation.
pub(crate) fn overriders_across(
    db: &dyn Db,
    id: ClassId,
    is_inside: impl Fn(ClassId) -> bool,
) -> Vec<(MethodId, MethodId)> {
    let (own, foreign): (Vec<_>, Vec<_>) =
        supertypes(db, id).iter().filter_map(|it| class(db, *it)).partition(|it| is_inside(it.id));
    let is_named = |name| own.iter().flat_map(|it| &it.methods).any(|it| it.name == name);
    let declared = foreign.iter().flat_map(|it| &it.methods).filter(|it| is_overridable(it) && is_named(it.name));
    let pairs = declared.filter_map(|it| Some((it.id, implementation(db, id, it.id)?)));
    pairs.filter(|(_, run)| is_inside(run.class)).collect()
}

pub(crate) fn has_static_initializer(db: &dyn Db, id: ClassId) -> bool {
    owners(db, id).iter().any(|it| it.is_static && !matches!(it.owner, Owner::Method(_)))
}

fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut list: Vec<T> = items.into_iter().collect();
    list.sort();
    list.dedup();
    list
}

impl Collector<'_> {
    /// Adds the nodes as callbacks of a library. `binding` says whether they run on this node's `this` or on any
    /// object.
    pub(crate) fn run_all(&mut self, nodes: impl IntoIterator<Item = Node>, binding: Binding) {
        self.take_steps(sorted(nodes).into_iter().map(|it| Step::callback(it, binding)));
    }

    pub(crate) fn take_steps(&mut self, steps: impl IntoIterator<Item = Step>) {
        for step in steps {
            let this = if step.binding == Binding::Receiver { self.this } else { Value::Any };
            self.refer(step.node, this, step.carry, Edge::Indirect);
        }
    }

    pub(crate) fn overriders(&mut self, id: MethodId, receiver: ClassId) {
        let (db, declared) = (self.db, method(self.db, id));
        let methods = own_subtypes(db, receiver).filter_map(|it| implementation(db, it, id)).filter(|it| *it != id);
        let shipped = shipped::overriders_of(db, id).filter(|it| it.may_be(db, receiver)).map(|it| it.node(db));
        let is_functional = is_overridable(declared) && class(db, receiver).is_some_and(|it| it.is_interface());
        let lambdas = is_functional.then(|| lambdas_for(db, id)).into_iter().flatten();
        for node in sorted(methods.map(Node::Method).chain(shipped).chain(lambdas)) {
            self.delegate(node, declared.parameters.len());
            // A method that the build's class inherits from a library may call back into that class.
            if let Node::Method(inherited) = node
                && !is_seen(db, inherited.class)
                && library::narrows_callbacks(db, inherited)
            {
                self.run_all([Node::Hooks(inherited, receiver)], Binding::Receiver);
                // A call that names the user's method lacks the callbacks of the inherited library method, so add them
                // here.
                if is_seen(db, id.class) {
                    let site =
                        CallSite { method: inherited, dispatch: Some(receiver), arguments: Vec::new(), place: None };
                    self.take_steps(library::run_by(db, &site, receiver));
                }
            }
        }
    }

    pub(crate) fn lambdas(&mut self, outer: Owner, id: MethodId) {
        let db = self.db;
        for owner in members_within(db, outer) {
            for (span, lambda) in lambdas_of(db, owner) {
                if implemented_by(db, &lambda.implements).contains(&id) {
                    self.delegate(Node::Lambda(owner, span), method(db, id).parameters.len());
                }
            }
        }
    }

    /// Adds the overriders that a library method may call on its receiver, which may be any that a subclass declares.
    pub(crate) fn hooks(&mut self, id: MethodId, receiver: ClassId) {
        let (db, declared) = (self.db, method(self.db, id));
        let has_code = |it: MethodId| method(db, it).flags & (Flags::ABSTRACT | Flags::DEFAULT) != Flags::ABSTRACT;
        // The class whose code for the method a subclass inherits, or reaches through `super`.
        let inherited_from = |subclass| {
            let above =
                supertypes(db, subclass).iter().filter(|it| !is_source(db, **it) && extends(db, **it, id.class));
            above
                .filter_map(|it| implementation(db, *it, id))
                .filter(|it| has_code(*it))
                .map(|it| it.class)
                .min_by_key(|it| it.0 == OBJECT)
        };
        let usage = if declared.is_constructor() { Usage::Changes } else { usage_of_frame(db, id, id.class) };
        let usage = if usage == Usage::Reads { usage } else { Usage::Changes };
        let mut pairs = Vec::new();
        for subclass in own_subtypes(db, receiver) {
            let Some(base) = inherited_from(subclass) else { continue };
            let is_hook = |(overridden, run): &&(MethodId, MethodId)| match base.0 == OBJECT {
                true => declared.name == "toString" && method(db, *overridden).name == "hashCode",
                false => overridden.class.0 != OBJECT && !overridden_methods(db, *run).contains(&id),
            };
            pairs.extend(library_overriders(db, subclass).iter().filter(is_hook));
        }
        self.run_overriders(pairs, usage);
        if id.class.0 != OBJECT {
            self.shipped_overriders(receiver, usage, |it| it != id && it.class.0 != OBJECT);
        }
    }

    /// Adds the build's implementations of the methods of the library type `of`. If `of` is `Object`, those of every
    /// other library type are added, since a library may use them to look inside an object.
    pub(crate) fn implementers(&mut self, of: ClassId, receiver: ClassId, usage: Usage) {
        let db = self.db;
        let of = if of.0 == OBJECT { None } else { Some(of) };
        let is_wanted = |id: MethodId| id.class.0 != OBJECT && are_related(db, id.class, of.unwrap_or(receiver));
        let pairs = own_subtypes(db, receiver).flat_map(|it| library_overriders(db, it)).filter(|it| is_wanted(it.0));
        self.run_overriders(pairs.copied().collect(), usage);
        self.shipped_overriders(receiver, usage, is_wanted);
        if of.is_some() && class(db, receiver).is_some_and(|it| it.is_interface()) {
            let methods = supertypes(db, receiver).iter().filter_map(|it| class(db, *it)).flat_map(|it| &it.methods);
            for function in methods.filter(|it| it.flags.contains(Flags::ABSTRACT) && is_wanted(it.id)) {
                if lambdas_for(db, function.id).next().is_some() {
                    self.run_all(lambdas_for(db, function.id), Binding::Any);
                    self.take_steps(library::run_on_result(db, function.id, None, usage));
                }
            }
        }
    }

    fn run_overriders(&mut self, mut pairs: Vec<(MethodId, MethodId)>, usage: Usage) {
        let db = self.db;
        // An overrider changes its object if the frame of any method that it overrides says so, even if another has no
        // frame.
        let changers = sorted(pairs.iter().filter(|it| !is_run_under(db, it.0, usage)).map(|it| it.1));
        pairs.retain(|it| changers.binary_search(&it.1).is_err());
        let pairs = sorted(pairs);
        self.run_all(pairs.iter().map(|it| Node::Method(it.1)), Binding::Receiver);
        let on_results =
            pairs.iter().flat_map(|(declared, own)| library::run_on_result(db, *declared, Some(*own), usage));
        self.run_all(on_results.map(|it| it.node), Binding::Any);
    }

    fn shipped_overriders(&mut self, receiver: ClassId, usage: Usage, is_wanted: impl Fn(MethodId) -> bool) {
        let db = self.db;
        for overrider in shipped::all_overriders(db).iter().filter(|it| it.may_be(db, receiver)) {
            let Some(id) = overrider.overridden(db).filter(|it| !is_seen(db, it.class) && is_wanted(*it)) else {
                continue;
            };
            if are_related(db, id.class, receiver) && is_run_under(db, id, usage) {
                self.run_all([overrider.node(db)], Binding::Receiver);
                self.take_steps(library::run_on_result(db, id, None, usage));
            }
        }
    }

    pub(crate) fn object_methods(&mut self, receiver: ClassId) {
        let db = self.db;
        let is_wanted = |id: MethodId| is_object_method(&method(db, id).name);
        let pairs = own_subtypes(db, receiver).flat_map(|it| library_overriders(db, it));
        self.run_all(pairs.filter(|it| is_wanted(it.0)).map(|it| Node::Method(it.1)), Binding::Receiver);
        let may_run = |it: &&shipped::Overrider| {
            it.class().is_none_or(|own| are_related(db, own, receiver)) && it.overridden(db).is_none_or(is_wanted)
        };
        self.run_all(shipped::all_overriders(db).iter().filter(may_run).map(|it| it.node(db)), Binding::Receiver);
        if receiver.0 == OBJECT {
            self.run_all([Node::Held(receiver, Usage::Reads)], Binding::Any);
        }
    }

    pub(crate) fn any_initializer(&mut self) {
        let db = self.db;
        let own = source_classes(db).iter().copied().filter(|it| has_static_initializer(db, *it));
        self.run_all(own.chain(shipped::named_classes(db)).map(Node::StaticInitializers), Binding::Any);
    }

    pub(crate) fn callbacks(&mut self) {
        let db = self.db;
        let mut classes = source_classes(db).to_vec();
        classes.retain(|it| !library_overriders(db, *it).is_empty());
        // With more classes, any caller of this node is widened anyway, so filtering them would be wasted.
        if classes.len() <= MOST_REACHED {
            handing::keep_handed_over(db, &mut classes);
        }
        let methods = classes.iter().flat_map(|it| library_overriders(db, *it)).map(|it| Node::Method(it.1));
        let functions = lambda_hosts(db).keys().filter(|it| !is_source(db, it.class));
        let shipped = shipped::all_overriders(db).iter();
        let shipped = shipped.filter(|it| it.overridden(db).is_none_or(|it| !is_seen(db, it.class)));
        let nodes = methods.chain(functions.flat_map(|it| lambdas_for(db, *it))).chain(shipped.map(|it| it.node(db)));
        self.run_all(nodes.chain([Node::AnyInitializer]), Binding::Any);
    }
}
