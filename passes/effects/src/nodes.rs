//! The facts of each kind of node.

use jvouch_contracts::*;
use jvouch_semantics::model::{ClassId, Flags, MethodId, Span, Type};
use jvouch_semantics::tree::*;
use jvouch_semantics::{
    ClassKey, Db, class, field, implementation, method, method_declarations, overridden_methods, owners,
};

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

/// Whether a method with no body may give a new object on each call. Its overriders answer for themselves.
fn may_make_result(db: &dyn Db, id: MethodId, is_own: bool) -> bool {
    let (declared, called) = (method(db, id), contract(db, id));
    let is_defined = called.cases.iter().flat_map(ContractCase::ensures).any(|it| defining_value(it).is_some());
    let is_class = declared.result.is_class(ClassId::named("java/lang/Class"));
    let is_element = called.built_in && matches!(declared.result, Type::Variable(_));
    let is_kept = is_defined || is_class || is_element || declared.flags.contains(Flags::MODEL);
    is_reference(&declared.result) && !is_kept && (!is_own || is_immutable(&declared.result))
}

impl Collector<'_> {
    fn method(&mut self, id: MethodId) {
        let db = self.db;
        let (declared, called) = (method(db, id), contract(db, id));
        self.out.is_helper = called.is_helper;
        self.out.starts = declared.is_constructor().then_some(Start::Instance(id.class));
        self.contract(id, called);
        if let Some(component) = accessed_component(db, id) {
            let value = self.read(self.this, Slot::Field(component), &declared.result);
            return self.push(Fact::Return(value));
        }
        for (component, index) in implicitly_assigned(db, id).into_iter().zip(0..) {
            let is_kept = declared.flags.contains(Flags::IMPLICIT);
            let value = if is_kept { Value::Root(Root::Parameter(index)) } else { Value::Any };
            self.write(self.this, Slot::Field(component), Some(id.class), value);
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
                (!is_result).then(|| self.push(Fact::Write { object, slot: Slot::AllStates }));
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

    fn throws_anything(&mut self, it_may: bool) {
        if it_may {
            [RUNTIME_EXCEPTION, ERROR].into_iter().for_each(|it| self.push(Fact::Throw(ClassId::named(it))));
        }
    }

    fn missing_body(&mut self, id: MethodId) {
        let (db, declared, called) = (self.db, method(self.db, id), contract(self.db, id));
        let is_own = is_source(db, id.class) && !declared.flags.contains(Flags::NATIVE);
        let is_implicit = is_own && declared.flags.contains(Flags::IMPLICIT);
        let postconditions = || called.cases.iter().flat_map(ContractCase::ensures);
        let returns_this = postconditions().filter_map(defining_value).any(is_this);
        let is_fresh =
            is_implicit && matches!(declared.result, Type::Array(_)) || postconditions().any(promises_fresh_result);
        if !(is_own && declared.flags.contains(Flags::ABSTRACT)) || called.by_user {
            self.push(Fact::Return(if is_fresh {
                Value::Fresh
            } else if returns_this {
                self.this
            } else {
                Value::Any
            }));
        }
        if is_fresh || !returns_this && may_make_result(db, id, is_own) {
            self.out.traits |= Traits::MAKES_OBJECTS;
        }
        let written: Vec<Slot> = self
            .out
            .facts
            .iter()
            .filter_map(|it| if let Fact::Write { slot, .. } = it { Some(*slot) } else { None })
            .collect();
        written.into_iter().for_each(|slot| self.push(Fact::Store { slot, value: Value::Any }));
        if is_fresh || is_implicit || !called.has_frame() && !is_own {
            self.push(Fact::Store { slot: Slot::Elements(ElementKind::Reference), value: Value::Any });
        }
        if is_implicit {
            self.throws_anything(declared.name == "valueOf");
            return self.implicit_member(id);
        }
        let are_throws_known = called.built_in && called.has_frame() || is_own && is_specified(db, id);
        self.throws_anything(!are_throws_known);
        if called.is_pure {
            return self.reads_of_unseen_code(id, is_own);
        }
        self.out.traits |= Traits::VARIES;
        if !called.has_frame() {
            postconditions().for_each(|it| self.writes_what_it_promises(it, declared.parameters.len()));
        }
        if is_own
            && !declared.is_static()
            && !(called.has_frame() && self.out.facts.iter().all(|it| !matches!(it, Fact::Write { .. })))
        {
            self.push(Fact::Write { object: self.this, slot: Slot::Hidden });
        }
        if !is_own && !called.has_frame() {
            self.out.traits |= Traits::OPAQUE | Traits::READS_ANYTHING | Traits::LEAKS_THIS;
            self.refer(Node::Callbacks, Value::Any, Carry::all() - Carry::THROWS, Edge::Indirect);
        }
    }

    /// A record's `equals`, `hashCode` and `toString` call those of its components.
    fn implicit_member(&mut self, id: MethodId) {
        if !method(self.db, id).is_static() {
            self.out.traits |= Traits::READS_ANYTHING;
            let record = class(self.db, id.class);
            if record.is_some_and(|it| it.fields.iter().any(|it| !is_immutable(&it.ty))) {
                self.refer(Node::ObjectMethods(ClassId::named(OBJECT)), Value::Any, Carry::all(), Edge::Indirect);
            }
        }
    }

    /// With no frame and no body, a method may change whatever its postcondition speaks of.
    fn writes_what_it_promises(&mut self, postcondition: &Expr, parameters: usize) {
        let mut promised = Collector::new(self.db, self.class);
        promised.locals = (0..parameters as u32).map(|it| (LocalId(it), Value::Root(Root::Parameter(it)))).collect();
        promised.out.temporaries = self.out.temporaries;
        promised.spec(postcondition);
        self.out.temporaries = promised.out.temporaries;
        let by_user = is_source(self.db, self.class);
        for fact in promised.out.facts {
            match fact {
                Fact::Read { object, slot }
                    if by_user && !slot.is_final(self.db) && !matches!(slot, Slot::State(_)) =>
                {
                    let is_model = matches!(slot, Slot::Field(id) if field(self.db, id).flags.intersects(Flags::MODEL | Flags::GHOST));
                    let mentions_old =
                        Part::Expr(postcondition).has_expr(&mut |it| matches!(as_spec(it), Some(SpecExpr::Old(_))));
                    if is_model || mentions_old || object != Value::Any {
                        self.push(Fact::Write { object, slot });
                        self.push(Fact::Store { slot, value: Value::Any });
                    }
                }
                Fact::Load { .. } | Fact::Copy { .. } => self.push(fact),
                _ => {}
            }
        }
    }

    /// A pure method whose code is unseen and whose contract does not fix its result.
    fn reads_of_unseen_code(&mut self, id: MethodId, is_own: bool) {
        let (declared, called) = (method(self.db, id), contract(self.db, id));
        let is_defined = called.cases.iter().flat_map(ContractCase::ensures).any(|it| defining_value(it).is_some());
        if is_defined || called.is_stateless || called.cases.iter().any(|it| it.accessible().is_some()) {
            return;
        }
        let has_state = !declared.is_static() && !is_immutable(&Type::class(id.class));
        if is_own && has_state {
            slots_of(self.db, &Type::class(id.class))
                .into_iter()
                .for_each(|slot| self.push(Fact::Read { object: self.this, slot }));
        }
        let takes_state = declared.parameters.iter().any(|it| !is_immutable(&it.ty));
        if !is_own && (has_state && !declared.is_constructor() || takes_state) {
            // An identity hash differs from one fresh object to the next.
            let shows_identity =
                declared.name.contains("ashCode") || declared.name == "toString" && id.class.0 == OBJECT;
            self.out.traits |= Traits::READS_ANYTHING | if shows_identity { Traits::VARIES } else { Traits::empty() };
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
        for &supertype in lineage(self.db, self.class)[1..].iter().filter(|it| is_seen(self.db, **it)) {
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
        let instances = descendants(db, receiver).iter().chain(is_source(db, receiver).then_some(&receiver));
        let mut methods: Vec<MethodId> =
            instances.filter_map(|it| implementation(db, *it, id)).filter(|it| *it != id).collect();
        methods.sort();
        methods.dedup();
        let is_trusted = contract(db, id).built_in;
        for overrider in methods {
            let keeps_contract = is_trusted && !is_specified(db, overrider);
            self.delegate(
                Node::Method(overrider),
                parameters,
                if keeps_contract { Carry::all() - Carry::THROWS } else { Carry::all() },
            );
        }
        for overrider in
            shipped::overriders_of(db, id).filter(|it| it.class().is_none_or(|own| extends(db, own, receiver)))
        {
            let keeps_contract = is_trusted && !overrider.is_specified();
            self.delegate(
                overrider.node(db),
                parameters,
                if keeps_contract { Carry::all() - Carry::THROWS } else { Carry::all() },
            );
        }
        if method(db, id).flags.contains(Flags::ABSTRACT) {
            for (lambda, _) in all_lambdas(db).iter().filter(|(_, implemented)| implemented.contains(&id)) {
                self.delegate(
                    *lambda,
                    parameters,
                    if is_trusted { Carry::all() - Carry::THROWS } else { Carry::all() },
                );
            }
        }
    }

    fn object_methods(&mut self) {
        let db = self.db;
        let classes =
            lineage(db, self.class).iter().chain(descendants(db, self.class)).filter(|it| is_source(db, **it));
        for declared in classes.filter_map(|it| class(db, *it)).flat_map(|it| &it.methods) {
            if is_object_method(&declared.name)
                && overridden_methods(db, declared.id).iter().any(|it| !is_source(db, it.class))
            {
                let carry = if is_specified(db, declared.id) { Carry::all() } else { Carry::all() - Carry::THROWS };
                self.refer(Node::Method(declared.id), self.this, carry, Edge::Indirect);
            }
        }
        for overrider in shipped::all_overriders(db).iter().filter(|it| is_object_method(it.overridden().1)) {
            if overrider.class().is_none_or(|own| extends(db, own, self.class) || extends(db, self.class, own)) {
                let carry = if overrider.is_specified() { Carry::all() } else { Carry::all() - Carry::THROWS };
                self.refer(overrider.node(db), self.this, carry, Edge::Indirect);
            }
        }
    }

    fn callbacks(&mut self) {
        let db = self.db;
        let mut nodes = Vec::new();
        for &id in source_classes(db).iter().filter(|it| crate::handing::may_be_handed_over(db, **it)) {
            let (own, foreign): (Vec<_>, Vec<_>) =
                lineage(db, id).iter().filter_map(|it| class(db, *it)).partition(|it| is_source(db, it.id));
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
