//! The facts of each kind of node.

use jvouch_contracts::*;
use jvouch_semantics::model::{ClassId, Flags, MethodId, Span};
use jvouch_semantics::tree::*;
use jvouch_semantics::{ClassKey, Db, class, implementation, method, method_declarations, overridden_methods, owners};

use crate::calls::{Carry, Node, NodeKey, is_object_method};
use crate::collect::{Collector, has_simple_frame};
use crate::facts::{Edge, Fact, Facts, Start, Value};
use crate::shipped;
use crate::summary::{Root, Traits};

pub(crate) fn facts(db: &dyn Db, node: Node) -> &Facts {
    facts_query(db, NodeKey::new(db, node))
}

#[salsa::tracked]
fn facts_query(db: &dyn Db, key: NodeKey) -> Facts {
    let node = key.node(db);
    let class = match node {
        Node::Method(id) | Node::Overriders(id, _) => id.class,
        Node::Lambda(owner, _) => class_of_owner(owner),
        Node::InstanceInitializers(id)
        | Node::StaticInitializers(id)
        | Node::Invariants(id)
        | Node::ObjectMethods(id)
        | Node::Hooks(_, id)
        | Node::Shipped(id, _) => id,
        Node::Callbacks => ClassId::named(OBJECT),
    };
    let mut collector = Collector::new(db, class);
    if let Some(facts) = shipped::facts(db, node) {
        collector.out = facts;
        // This build's sidecars may say more of the method.
        if let Node::Method(id) = node {
            collector.sidecar_contract(id);
        }
        return collector.out;
    }
    match node {
        Node::Method(id) => collector.method(id),
        Node::Overriders(id, receiver) => collector.overriders(id, receiver),
        Node::Lambda(owner, span) => collector.lambda(owner, span),
        Node::InstanceInitializers(_) => {
            collector.initializers(false);
            collector.throws_anything(collector.out.traits.contains(Traits::MAY_FAULT));
        }
        Node::StaticInitializers(_) => collector.static_initializers(),
        Node::Invariants(_) => {
            collector.out.is_helper = true;
            invariants(db, class, false).chain(invariants(db, class, true)).for_each(|it| _ = collector.spec(it));
        }
        Node::ObjectMethods(_) => collector.object_methods(),
        Node::Hooks(id, receiver) => {
            for hook in crate::overriders::hooks(db, id, receiver) {
                collector.refer(hook, Value::Root(Root::This), Carry::WRITES, Edge::Indirect);
            }
        }
        Node::Callbacks => collector.callbacks(),
        Node::Shipped(..) => collector.out.traits = Traits::all(),
    }
    collector.out
}

/// The lambdas in the members of a class, each with the methods that it implements.
#[salsa::tracked(returns(deref))]
pub(crate) fn lambdas_in(db: &dyn Db, key: ClassKey) -> Vec<(Node, Vec<MethodId>)> {
    let mut lambdas = Vec::new();
    for code in owners(db, key.id(db)).iter().filter_map(|it| code_of(db, it.owner)) {
        code.block.walk(&mut |part| {
            if let Part::Expr(Expr { kind: ExprKind::Lambda(lambda), span, .. }) = part {
                lambdas.push((Node::Lambda(code.owner, *span), implemented_methods(db, lambda)));
            }
            true
        });
    }
    lambdas
}

#[salsa::tracked(returns(deref))]
fn all_lambdas(db: &dyn Db) -> Vec<(Node, Vec<MethodId>)> {
    source_classes(db).iter().flat_map(|it| lambdas_in(db, it.key(db))).cloned().collect()
}

/// Whether some lambda of the build may be an instance of the interface.
pub fn has_lambdas(db: &dyn Db, interface: ClassId) -> bool {
    let is_related = |it: &MethodId| extends(db, it.class, interface) || extends(db, interface, it.class);
    all_lambdas(db).iter().any(|(_, implemented)| implemented.iter().any(is_related))
}

/// An overrider that is trusted to keep the JDK's contract throws only what that says.
fn carried(is_trusted: bool) -> Carry {
    if is_trusted { Carry::all() - Carry::THROWS } else { Carry::all() }
}

impl Collector<'_> {
    fn method(&mut self, id: MethodId) {
        let db = self.db;
        let (declared, called) = (method(db, id), contract(db, id));
        self.out.is_helper = called.is_helper;
        self.out.starts = declared.is_constructor().then_some(Start::Instance(id.class));
        self.contract(id, called);
        if let Some(component) = accessed_component(db, id) {
            let value = self.read(self.this, HeapField::Declared(component), &declared.result);
            return self.push(Fact::Return(value));
        }
        for (component, index) in implicitly_assigned(db, id).into_iter().zip(0..) {
            let is_kept = declared.flags.contains(Flags::IMPLICIT);
            let value = if is_kept { Value::Root(Root::Parameter(index)) } else { Value::Any };
            self.write(self.this, HeapField::Declared(component), Some(id.class), value);
        }
        let mut admitting = called.cases.iter().filter(|it| it.admits).peekable();
        if admitting.peek().is_some() && admitting.all(|it| it.spec.behavior == Behavior::Normal) {
            self.carry -= Carry::THROWS;
        }
        match code_of(db, Owner::Method(id)) {
            Some(code) => self.body(id, code),
            None => self.missing_body(id),
        }
    }

    fn sidecar_contract(&mut self, id: MethodId) {
        if method_declarations(self.db, id).iter().any(|it| it.source == SpecSource::Sidecar) {
            self.contract(id, contract(self.db, id));
        }
    }

    fn contract(&mut self, id: MethodId, called: &Contract) {
        let (db, declared) = (self.db, method(self.db, id));
        self.locals =
            (0..declared.parameters.len() as u32).map(|it| (LocalId(it), Value::Root(Root::Parameter(it)))).collect();
        self.in_spec = true;
        if !called.is_helper {
            let has_instance = !declared.is_static() && !declared.is_constructor();
            for &class in invariant_owners(db, id.class) {
                self.refer(Node::Invariants(class), self.this, Carry::empty(), Edge::Indirect);
                has_instance.then(|| self.push(Fact::Assume { object: self.this, class }));
            }
            if invariants(db, id.class, true).next().is_some() {
                self.refer(Node::Invariants(id.class), Value::Any, Carry::empty(), Edge::Indirect);
                self.push(Fact::Assume { object: Value::Root(Root::Statics), class: id.class });
            }
        }
        for case in &called.cases {
            self.class = case.owner.class;
            case.spec.clauses.iter().flat_map(Clause::expressions).for_each(|it| _ = self.expr(it));
            if has_simple_frame(called) || code_of(db, Owner::Method(id)).is_none() {
                called
                    .frame_of(case)
                    .into_iter()
                    .flatten()
                    .filter(|_| !called.is_pure)
                    .for_each(|it| self.location(it));
            }
            for (target, is_post) in case.linear_targets().into_iter().filter(|_| !called.is_pure) {
                let is_result = is_post && is_result(target);
                let object = self.expr(target);
                (!is_result).then(|| self.push(Fact::Write { object, slot: HeapField::AllStates }));
            }
            if !(case.is_built_in() && case.is_exceptional()) {
                self.throws(&case.allowed_exceptions().cloned().collect::<Vec<_>>());
            }
        }
        // Callers who name the JDK's method must see its ghost state change.
        for &modelled in &called.modelled {
            self.class = modelled.class;
            let (inherited, cases) = (contract(db, modelled), &contract(db, modelled).cases);
            cases.iter().filter_map(|it| inherited.frame_of(it)).flatten().for_each(|it| self.location(it));
        }
        (self.class, self.in_spec) = (id.class, false);
        self.locals.clear();
    }

    fn body(&mut self, id: MethodId, code: &MemberCode) {
        let (db, declared) = (self.db, method(self.db, id));
        if has_simple_frame(contract(db, id)) {
            self.carry -= Carry::WRITES;
        }
        self.out.traits -= Traits::MAY_FAULT;
        self.is_specified = is_specified(db, id);
        self.code(&code.parameters, &code.block);
        if declared.is_constructor() && delegation(db, id).is_none_or(|it| it.class != id.class) {
            self.initializers(false);
        }
        // A constructor that is implicit, or that of an exception, mostly does no more than call another.
        let is_routine = declared.flags.contains(Flags::IMPLICIT)
            || declared.is_constructor() && extends(db, id.class, ClassId::named(THROWABLE));
        let cannot_fault = is_routine && !self.out.traits.contains(Traits::MAY_FAULT);
        self.throws_anything(!is_specified(db, id) && !cannot_fault);
    }

    pub(crate) fn throws_anything(&mut self, it_may: bool) {
        if it_may {
            [RUNTIME_EXCEPTION, ERROR].into_iter().for_each(|it| self.push(Fact::Throw(ClassId::named(it))));
        }
    }

    fn initializers(&mut self, is_static: bool) {
        for code in initializers(self.db, self.class, is_static) {
            self.locals.clear();
            self.code(&[], &code.block);
        }
    }

    fn static_initializers(&mut self) {
        self.out.starts = Some(Start::Class(self.class));
        self.initializers(true);
        for &supertype in supertypes(self.db, self.class)[1..].iter().filter(|it| is_seen(self.db, **it)) {
            self.refer(Node::StaticInitializers(supertype), Value::Any, Carry::all(), Edge::Indirect);
        }
    }

    fn lambda(&mut self, owner: Owner, span: Span) {
        let mut found = None;
        code_of(self.db, owner).iter().for_each(|code| {
            code.block.walk(&mut |part| {
                if let Part::Expr(Expr { kind: ExprKind::Lambda(lambda), span: at, .. }) = part {
                    found = found.or((*at == span).then_some(&**lambda));
                }
                found.is_none()
            })
        });
        let Some(lambda) = found else { return self.out.traits = Traits::all() };
        self.this = Value::Any;
        self.code(&lambda.parameters, &lambda.body);
        self.throws_anything(!is_specified_lambda(self.db, self.class, lambda));
    }

    fn overriders(&mut self, id: MethodId, receiver: ClassId) {
        let (db, parameters) = (self.db, method(self.db, id).parameters.len());

        let mut methods: Vec<MethodId> =
            own_subtypes(db, receiver).filter_map(|it| implementation(db, it, id)).filter(|it| *it != id).collect();
        methods.sort();
        methods.dedup();
        let is_trusted = contract(db, id).built_in;
        for overrider in methods {
            self.delegate(Node::Method(overrider), parameters, carried(is_trusted && !is_specified(db, overrider)));
        }
        for overrider in
            shipped::overriders_of(db, id).filter(|it| it.class().is_none_or(|own| extends(db, own, receiver)))
        {
            self.delegate(overrider.node(db), parameters, carried(is_trusted && !overrider.is_specified()));
        }
        if id.class.0 == COMPARATOR && method(db, id).name == "compare" {
            for &function in source_classes(db).iter().flat_map(|it| crate::library::key_functions_in(db, it.key(db))) {
                self.refer(function, Value::Any, carried(true), Edge::Indirect);
            }
        }
        if method(db, id).flags.contains(Flags::ABSTRACT) {
            for (lambda, _) in all_lambdas(db).iter().filter(|(_, implemented)| implemented.contains(&id)) {
                self.delegate(*lambda, parameters, carried(is_trusted));
            }
        }
    }

    fn object_methods(&mut self) {
        let db = self.db;
        let classes =
            supertypes(db, self.class).iter().chain(descendants(db, self.class)).filter(|it| is_source(db, **it));
        for declared in classes.filter_map(|it| class(db, *it)).flat_map(|it| &it.methods) {
            // A subclass may be what makes a `compareTo` that of `Comparable`.
            let is_inherited_as_one = || declared.name == "compareTo" && !descendants(db, declared.id.class).is_empty();
            if is_object_method(&declared.name)
                && (overridden_methods(db, declared.id).iter().any(|it| !is_source(db, it.class))
                    || is_inherited_as_one())
            {
                let carry = carried(!is_specified(db, declared.id));
                self.refer(Node::Method(declared.id), self.this, carry, Edge::Indirect);
            }
        }
        for overrider in shipped::all_overriders(db).iter().filter(|it| is_object_method(it.overridden().1)) {
            if overrider.class().is_none_or(|own| extends(db, own, self.class) || extends(db, self.class, own)) {
                let carry = carried(!overrider.is_specified());
                self.refer(overrider.node(db), self.this, carry, Edge::Indirect);
            }
        }
    }

    fn callbacks(&mut self) {
        let db = self.db;
        let mut nodes = Vec::new();
        for &id in source_classes(db).iter().filter(|it| crate::handing::may_be_handed_over(db, **it)) {
            let (own, foreign): (Vec<_>, Vec<_>) =
                supertypes(db, id).iter().filter_map(|it| class(db, *it)).partition(|it| is_source(db, it.id));
            let is_known =
                |name| foreign.iter().flat_map(|it| &it.methods).any(|it| it.name == name && !it.is_constructor());
            let is_open = |flags: Flags| !flags.intersects(Flags::STATIC | Flags::PRIVATE | Flags::ABSTRACT);
            let methods = own.iter().flat_map(|it| &it.methods).filter(|it| is_open(it.flags) && is_known(it.name));
            nodes.extend(methods.map(|it| Node::Method(it.id)));
        }
        let is_foreign = |implemented: &[MethodId]| implemented.iter().any(|it| !is_source(db, it.class));
        nodes.extend(all_lambdas(db).iter().filter(|(_, implemented)| is_foreign(implemented)).map(|(node, _)| *node));
        let of_dependencies = shipped::all_overriders(db).iter().filter(|it| !is_seen(db, it.overridden().0));
        nodes.extend(of_dependencies.map(|it| it.node(db)));
        nodes.sort();
        nodes.dedup();
        nodes.into_iter().for_each(|node| self.refer(node, Value::Any, Carry::all(), Edge::Indirect));
    }
}
