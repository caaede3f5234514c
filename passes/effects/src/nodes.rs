//! The facts of each kind of node.

use jvouch_contracts::*;
use jvouch_core as core;
use jvouch_semantics::model::{ClassId, Flags, MethodId, Span};
use jvouch_semantics::tree::*;
use jvouch_semantics::{Db, method, method_declarations};

use crate::calls::is_final;
use crate::collect::{Collector, has_simple_frame};
use crate::facts::{Edge, Fact, Facts, Start, Value};
use crate::members::lambdas_of;
use crate::node::{Carry, Node, NodeKey};
use crate::summary::Root;
use crate::{library, shipped};

pub(crate) fn facts(db: &dyn Db, node: Node) -> &Facts {
    facts_query(db, NodeKey::new(db, node))
}

#[salsa::tracked]
fn facts_query(db: &dyn Db, key: NodeKey) -> Facts {
    let node = key.node(db);
    let class = node.class().unwrap_or_else(|| ClassId::named(OBJECT));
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
        Node::Hooks(id, receiver) => collector.hooks(id, receiver),
        Node::Implementers { of, receiver, usage } => collector.implementers(of, receiver, usage),
        Node::Held(id, usage) => collector.take_steps(library::held_by(db, id, usage)),
        Node::Lambda(owner, span) => collector.lambda(owner, span),
        Node::Lambdas(owner, id) => collector.lambdas(owner, id),
        Node::Combined(owner, whole) => collector.take_steps(library::combined_in(db, owner, whole)),
        Node::InstanceInitializers(_) => collector.lone_initializers(false),
        Node::StaticInitializers(_) => collector.static_initializers(),
        Node::AnyInitializer => collector.any_initializer(),
        Node::Invariants(_) => {
            collector.out.is_helper = true;
            invariants(db, class, false).chain(invariants(db, class, true)).for_each(|it| _ = collector.spec(it));
        }
        Node::ObjectMethods(id) => collector.object_methods(id),
        Node::Callbacks => collector.callbacks(),
        Node::Widened => collector.widened(),
        Node::Shipped(..) => collector.anything(),
    }
    collector.out
}

/// The code of a library method with no spec, if it is short, cannot be overridden and starts no class initializer.
fn compiled_code(db: &dyn Db, id: MethodId) -> Option<&core::Body> {
    let (declared, called) = (method(db, id), contract(db, id));
    if is_in_jdk(db, id.class) || is_seen(db, id.class) || called.by_user || called.has_frame() {
        return None;
    }
    let is_fixed = declared.flags.intersects(Flags::STATIC | Flags::PRIVATE | Flags::FINAL) || is_final(db, id.class);
    let is_quiet = |id| supertypes(db, id).iter().all(|it| is_in_jdk(db, *it) || !core::may_have_initializer(db, *it));
    let may_start = (declared.is_static() || declared.is_constructor()) && !is_quiet(id.class);
    let body = core::compiled_body(db, id).filter(|_| (is_fixed || declared.is_constructor()) && !may_start)?;
    let is_unknown = |stmt: &core::Stmt| match stmt.kind {
        core::StmtKind::Initialize(used) => !is_quiet(used),
        _ => matches!(stmt.kind, core::StmtKind::Unsupported(_)),
    };
    (!body.has(is_unknown)).then_some(body)
}

/// Whether every execution that returns normally has written this field of `this`.
fn surely_sets(db: &dyn Db, id: MethodId, written: jvouch_semantics::model::FieldId) -> bool {
    let statements = core::body(db, Owner::Method(id)).map_or(&[][..], |it| &it.block[..]);
    let may_return = |stmt: &core::Stmt| {
        let mut found = false;
        core::walk(std::slice::from_ref(stmt), &mut |it| found |= matches!(it.kind, core::StmtKind::Return(_)));
        found
    };
    statements.iter().take_while(|it| !may_return(it)).any(|it| {
        matches!(&it.kind, core::StmtKind::Write { place, .. }
            if matches!(&place.kind, jvouch_semantics::tree::ExprKind::Field { receiver: Some(object), field } if *field == written && jvouch_contracts::is_this(object)))
    })
}

/// Whether the member has a `catch` or a `signals` clause, which may turn a failed run-time check into a permitted
/// exception.
fn provides_for_faults(db: &dyn Db, owner: Owner) -> bool {
    let catches = |it: &core::Stmt| matches!(&it.kind, core::StmtKind::Catch { handlers, .. } if handlers.iter().any(|it| it.types.is_some()));
    core::body(db, owner).is_some_and(|it| it.has(catches))
        || matches!(owner, Owner::Method(id) if contract(db, id).cases.iter().any(|it| it.named_exceptions().next().is_some()))
}

impl Collector<'_> {
    fn method(&mut self, id: MethodId) {
        let db = self.db;
        let (declared, called) = (method(db, id), contract(db, id));
        self.out.is_helper = called.is_helper;
        self.out.starts = declared.is_constructor().then_some(Start::Instance(id.class));
        self.contract(id, called);
        let mut admitting = called.cases.iter().filter(|it| it.admits).peekable();
        if admitting.peek().is_some() && admitting.all(|it| it.spec.behavior == Behavior::Normal) {
            self.carry -= Carry::THROWS;
        }
        let Some(body) = core::body(db, Owner::Method(id)).or_else(|| compiled_code(db, id)) else {
            return self.missing_body(id);
        };
        if has_simple_frame(called) {
            self.carry -= Carry::WRITES;
        }
        self.is_specified = is_source(db, id.class) && is_specified(db, id);
        self.is_checked = self.is_specified;
        self.code(body);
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
                // A new object joins its peers, so their invariants must hold.
                if declared.is_constructor() && jvouch_contracts::has_peers(db, class) {
                    self.push(Fact::Assume { object: Value::Any, class });
                }
            }
            if invariants(db, id.class, true).next().is_some() {
                self.refer(Node::Invariants(id.class), Value::Any, Carry::empty(), Edge::Indirect);
                self.push(Fact::Assume { object: Value::Root(Root::Statics), class: id.class });
            }
        }
        let before_cases = self.out.facts.len();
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
            // A case that depends on the types of the arguments is counted at each call.
            if !(case.is_built_in() && case.is_exceptional())
                && jvouch_contracts::object_arrays_required(db, case).is_empty()
            {
                self.throws(&case.allowed_exceptions().cloned().collect::<Vec<_>>());
            }
        }
        // A contract may mention a field that is unset on entry, if the method certainly sets it.
        let is_set_here = |it: &Fact| matches!(it, Fact::Need { object, field } if *object == Value::Root(Root::This) && surely_sets(db, id, *field));
        let of_cases: Vec<Fact> = self.out.facts.drain(before_cases..).filter(|it| !is_set_here(it)).collect();
        self.out.facts.extend(of_cases);
        // Callers who name the JDK's method must see its ghost state change.
        for &modelled in &called.modelled {
            self.class = modelled.class;
            let (inherited, cases) = (contract(db, modelled), &contract(db, modelled).cases);
            cases.iter().filter_map(|it| inherited.frame_of(it)).flatten().for_each(|it| self.location(it));
        }
        (self.class, self.in_spec) = (id.class, false);
        self.locals.clear();
    }

    fn lone_initializers(&mut self, is_static: bool) {
        let blocks = initializers(self.db, self.class, is_static).into_iter().map(|it| &it.block);
        self.is_checked = is_specified_code(self.db, self.class, blocks);
        self.initializers(is_static);
    }

    fn static_initializers(&mut self) {
        self.out.starts = Some(Start::Class(self.class));
        self.lone_initializers(true);
        for &supertype in supertypes(self.db, self.class)[1..].iter().filter(|it| is_seen(self.db, **it)) {
            self.refer(Node::StaticInitializers(supertype), Value::Any, Carry::all(), Edge::Indirect);
        }
    }

    fn lambda(&mut self, owner: Owner, span: Span) {
        let db = self.db;
        self.this = Value::Any;
        let found: Vec<_> = lambdas_of(db, owner).into_iter().filter(|it| it.0 == span).collect();
        if found.is_empty() {
            self.anything();
        }
        for (_, lambda) in found {
            let has_contract = lambda.implements.iter().any(|it| contract(db, *it).by_user);
            let is_in_specified_class = is_specified_code(db, self.class, []);
            self.is_checked = has_contract || is_in_specified_class && !provides_for_faults(db, owner);
            self.is_specified =
                has_contract || is_in_specified_class || matches!(owner, Owner::Method(id) if is_specified(db, id));
            self.code(&lambda.body);
        }
    }
}
