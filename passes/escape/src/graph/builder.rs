//! Translates the statements of core into the steps of a graph.

use itertools::Itertools;
use jvouch_contracts::*;
use jvouch_core::{self as core, Check, Operands, Stmt, StmtKind, Value};
use jvouch_semantics::model::Flags;
use jvouch_semantics::tree::{Expr, ExprKind, Part, SpecStatement, Variable};
use jvouch_semantics::{body_owner, captured_in_specs, member_code, method, name_span};
use rustc_hash::FxHashMap;

use super::calls::code;
use super::*;
use crate::kinds::{is_functional, is_tracked};

/// The nodes through which a lambda's parameters come in and its results go out.
#[derive(Clone, Copy)]
pub(super) struct Ports {
    pub inbox: Node,
    pub outbox: Node,
}

pub(super) struct Builder<'db> {
    pub db: &'db dyn Db,
    pub owner: Owner,
    pub graph: Graph,
    pub span: Span,
    pub variables: FxHashMap<LocalId, Node>,
    /// For each enclosing lambda that may run later: its first node, and the copies that it has captured of earlier
    /// nodes.
    pub captures: Vec<(Node, FxHashMap<Node, Node>)>,
    /// The ports of each lambda, keyed by the node of the temporary that holds it.
    pub lambdas: FxHashMap<Node, Ports>,
    /// The temporaries of lambdas that are written in a call, with that call and the argument's index.
    arguments: FxHashMap<LocalId, (MethodId, usize)>,
    returns_to: Node,
    branches: u32,
    exits: u32,
    /// The variables that have been checked for null on every path.
    non_null: Vec<LocalId>,
}

pub(super) fn build(db: &dyn Db, owner: Owner) -> Graph {
    let body = code(db, owner);
    let mut builder = Builder {
        db,
        owner,
        graph: Graph::default(),
        span: name_span(db, owner).unwrap_or(Span::NOWHERE),
        variables: FxHashMap::default(),
        captures: Vec::new(),
        lambdas: FxHashMap::default(),
        arguments: FxHashMap::default(),
        returns_to: RESULT,
        branches: 0,
        exits: 0,
        non_null: Vec::new(),
    };
    builder.node(&Type::class(owner.class()));
    builder.node(body.map_or(&Type::Void, |it| &it.result));
    body.into_iter().for_each(|it| builder.body(it));
    builder.graph
}

impl Builder<'_> {
    fn body(&mut self, body: &core::Body) {
        let is_static = match self.owner {
            Owner::Method(id) => method(self.db, id).is_static(),
            owner => {
                jvouch_semantics::owners(self.db, owner.class()).iter().any(|it| it.owner == owner && it.is_static)
            }
        };
        let parameters = body.parameters.iter().map(|it| self.declare(it)).collect_vec();
        self.graph.inputs = [(!is_static).then_some(THIS)].into_iter().chain(parameters.iter().copied()).collect();
        if is_called_by_library(self.db, self.owner) {
            // A library calls such a method like a function, so its arguments and result pass through the contents of
            // `this`.
            parameters.into_iter().flatten().for_each(|it| self.load_content(it, THIS));
            if is_tracked(self.db, &body.result) {
                self.step(StepKind::Store { object: Some(THIS), slot: Slot::Content, value: RESULT });
            }
        }
        core::walk_deep(&body.block, &mut |stmt| {
            let Some(call) = stmt.call() else { return };
            for (index, argument) in call.arguments.iter().enumerate() {
                if let ExprKind::Local(id) = unconverted(argument).kind {
                    self.arguments.insert(id, (call.method, index));
                }
            }
        });
        self.block(&body.block);
        self.lend_to_local_classes();
    }

    pub fn node(&mut self, ty: &Type) -> Node {
        let born = self.graph.steps.len();
        self.graph.nodes.push(NodeData { ty: ty.clone(), born, is_stable: true, steps: Vec::new() });
        self.graph.nodes.len() - 1
    }

    pub fn step(&mut self, kind: StepKind) {
        for node in kind.nodes().into_iter().unique() {
            self.graph.nodes[node].steps.push(self.graph.steps.len());
        }
        self.graph.steps.push(Step { kind, span: self.span, is_conditional: self.branches > 0, exits: self.exits });
    }

    pub fn load_content(&mut self, to: Node, object: Node) {
        self.step(StepKind::Load { to, object: Some(object), slot: Slot::Content });
    }

    pub fn copy(&mut self, to: Option<Node>, from: Option<Node>) {
        if let (Some(to), Some(from)) = (to, from) {
            self.step(StepKind::Copy { to, from });
        }
    }

    fn declare(&mut self, variable: &Variable) -> Option<Node> {
        let node = is_tracked(self.db, &variable.ty).then(|| self.node(&variable.ty))?;
        self.variables.insert(variable.id, node);
        self.graph.locals.push((variable.id, node));
        Some(node)
    }

    fn block(&mut self, block: &[Stmt]) {
        block.iter().for_each(|it| self.statement(it));
    }

    fn repeat(&mut self, kind: RepeatKind, build: impl FnOnce(&mut Self)) {
        let (start, first_node) = (self.graph.steps.len(), self.graph.nodes.len());
        self.step(StepKind::Enter);
        self.branches += 1;
        build(self);
        self.branches -= 1;
        self.graph.nodes[first_node..].iter_mut().for_each(|it| it.is_stable = false);
        self.graph.repeats.push(Repeat { range: start + 1..self.graph.steps.len(), kind });
    }

    fn may_exit(&mut self, stmt: &Stmt) -> bool {
        match &stmt.kind {
            StmtKind::Check(Check::NonNull(Expr { kind: ExprKind::Local(id), .. })) => {
                let is_new = !self.non_null.contains(id);
                self.non_null.extend((is_new && self.branches == 0).then_some(*id));
                is_new
            }
            StmtKind::Let(_, value) => matches!(value, Value::Call(_) | Value::New(_)),
            StmtKind::Declare(_) | StmtKind::Assign(..) | StmtKind::Write { .. } | StmtKind::Spec(_) => false,
            _ => true,
        }
    }

    fn statement(&mut self, stmt: &Stmt) {
        self.exits += u32::from(self.may_exit(stmt));
        self.span = stmt.span;
        match &stmt.kind {
            StmtKind::Declare(variable) => _ = self.declare(variable),
            StmtKind::Let(variable, value) => self.bind(variable, value),
            StmtKind::Assign(id, value) => self.assign(*id, value),
            StmtKind::Write { place, value } => self.write(place, value),
            StmtKind::Call(call) => self.call(call, None),
            StmtKind::Delegate(call) => self.construct(call, THIS),
            StmtKind::InstanceInitializers => self.initialize(self.owner.class(), THIS),
            StmtKind::Return(Some(value)) => {
                let value = self.value(value);
                self.copy(Some(self.returns_to), value);
            }
            StmtKind::Throw(value) => self.value(value).into_iter().for_each(|it| self.step(StepKind::Lose(it))),
            StmtKind::Loop(it) => self.repeat(RepeatKind::Loop, |this| this.block(&it.body)),
            StmtKind::Block(_, body) | StmtKind::Monitor { body, .. } => self.block(body),
            StmtKind::Catch { body, handlers } => {
                self.block(body);
                handlers.iter().for_each(|it| self.handler(&it.variable, &it.body));
            }
            StmtKind::Finally(it) => {
                self.block(&it.body);
                self.block(&it.cleanup);
                it.on_throw.iter().for_each(|(variable, body)| self.handler(variable, body));
            }
            StmtKind::Spec(spec) => self.spec_statement(spec),
            StmtKind::Unsupported(_) => self.anything(),
            _ => {
                self.branches += 1;
                stmt.blocks().into_iter().for_each(|it| self.block(it));
                self.branches -= 1;
            }
        }
    }

    fn handler(&mut self, variable: &Variable, body: &[Stmt]) {
        self.branches += 1;
        self.declare(variable).into_iter().for_each(|it| self.step(StepKind::Make(it, Making::Unknown)));
        self.block(body);
        self.branches -= 1;
    }

    fn spec_statement(&mut self, spec: &SpecStatement) {
        match spec {
            SpecStatement::Set(assignment) => _ = self.value(assignment),
            SpecStatement::Assume(it) if state_settings(self.db, it, self.owner.class()).is_some() => {
                self.step(StepKind::Write { object: Some(THIS), field: HeapField::AllStates, is_own: false })
            }
            SpecStatement::Havoc(_) => self.anything(),
            _ => {}
        }
    }

    fn anything(&mut self) {
        let variables = self.graph.locals.iter().map(|it| it.1).collect_vec();
        variables.into_iter().chain(self.graph.inputs[0]).for_each(|it| self.step(StepKind::Lose(it)));
        self.step(StepKind::Make(self.returns_to, Making::Unknown));
    }

    fn bind(&mut self, variable: &Variable, value: &Value) {
        if let Value::Lambda(lambda) = value {
            return self.lambda(variable, &lambda.body);
        }
        let node = self.declare(variable);
        match (value, node) {
            (Value::Operand(operand), _) => {
                let from = self.value(operand);
                self.copy(node, from);
            }
            (Value::Call(call), _) => self.call(call, node),
            (Value::New(new), _) => self.new_object(new, node),
            (Value::NewArray(lengths), Some(array)) => self.new_array(array, lengths.len()),
            (Value::ArrayLiteral(_) | Value::ArrayClone(_), Some(array)) => {
                self.step(StepKind::Make(array, Making::New));
                for operand in value.operands() {
                    let Some(mut element) = self.value(operand) else { continue };
                    if matches!(value, Value::ArrayClone(_)) {
                        let original =
                            std::mem::replace(&mut element, self.node(operand.ty.element().unwrap_or(&Type::Error)));
                        self.load_content(element, original);
                    }
                    self.step(StepKind::Fill { object: array, value: element });
                }
            }
            _ => {}
        }
    }

    fn new_array(&mut self, array: Node, levels: usize) {
        self.step(StepKind::Make(array, Making::New));
        if let Some(element) = self.graph.nodes[array].ty.element().filter(|_| levels > 1).cloned() {
            let row = self.node(&element);
            self.new_array(row, levels - 1);
            self.step(StepKind::Fill { object: array, value: row });
        }
    }

    fn lambda(&mut self, variable: &Variable, body: &core::Body) {
        let (object, span) = (self.node(&variable.ty), self.span);
        self.variables.insert(variable.id, object);
        self.step(StepKind::Make(object, Making::Unmodifiable));
        let ports = Ports { inbox: self.node(&Type::object()), outbox: self.node(&body.result) };
        let taker = self.arguments.get(&variable.id).filter(|(callee, index)| {
            let declared = method(self.db, *callee).parameters.get(*index).and_then(|it| it.ty.class_id());
            let is_function = declared.is_some_and(|it| is_functional(self.db, it));
            is_function && variable.flags.contains(Flags::IMPLICIT) && self.is_only_modelled(*callee)
        });
        let kind = match taker {
            // The lambda must be the last argument, so that no other argument is evaluated between it and the call.
            Some((callee, index))
                if self.runs_functions_at_once(*callee) && index + 1 == method(self.db, *callee).parameters.len() =>
            {
                RepeatKind::Callback
            }
            _ => RepeatKind::Lambda,
        };
        let mut inbox = ports.inbox;
        if taker.is_some() {
            self.lambdas.insert(object, ports);
            if kind == RepeatKind::Lambda {
                inbox = self.node(&Type::object());
                self.step(StepKind::Capture { to: inbox, from: ports.inbox });
            }
        } else {
            self.load_content(ports.inbox, object);
            self.step(StepKind::Fill { object, value: ports.outbox });
        }
        let returns_to = std::mem::replace(&mut self.returns_to, ports.outbox);
        self.captures.extend((kind == RepeatKind::Lambda).then(|| (self.graph.nodes.len(), FxHashMap::default())));
        self.repeat(kind, |this| {
            for parameter in &body.parameters {
                this.declare(parameter).into_iter().for_each(|to| this.step(StepKind::Pass { to, from: inbox }));
            }
            this.block(&body.block);
        });
        self.captures.truncate(self.captures.len() - usize::from(kind == RepeatKind::Lambda));
        (self.returns_to, self.span) = (returns_to, span);
    }

    /// Stores each variable that the code or the specs of a local class use.
    fn lend_to_local_classes(&mut self) {
        let (db, host) = (self.db, body_owner(self.db, self.owner));
        let Some((body, _)) = code_of(db, self.owner).and_then(|_| member_code(db, self.owner)) else { return };
        let mut used: Vec<_> =
            body.classes.iter().flat_map(|it| captured_in_specs(db, *it)).map(|it| (it.id, it.span)).collect();
        for member in body.members.iter().filter(|it| it.owner != self.owner && it.owner != host) {
            member.block.walk(&mut |part| {
                if let Part::Expr(expr) = part
                    && let ExprKind::Local(id) = expr.kind
                {
                    used.push((id, expr.span));
                }
                true
            });
        }
        for (id, span) in used.into_iter().unique_by(|it| it.0) {
            let Some(&(_, from)) = self.graph.locals.iter().find(|it| it.0 == id) else { continue };
            let to = self.node(&self.graph.nodes[from].ty.clone());
            self.span = span;
            self.step(StepKind::Capture { to, from });
            self.step(StepKind::Store { object: None, slot: Slot::Captured(host, id), value: to });
        }
    }
}
