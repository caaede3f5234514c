//! Turns typed code and specs into facts.

use jvouch_contracts::*;
use jvouch_semantics::model::{ClassId, FieldId, Flags, MethodId, StateId, Type};
use jvouch_semantics::tree::*;
use jvouch_semantics::{Db, field, method};
use rustc_hash::FxHashMap;

use crate::calls::{Binding, Carry, Node, Site, Step, class_start, string_conversion};
use crate::facts::{CallFact, Edge, Fact, Facts, Value};
use crate::summary::{Root, Traits};

pub(crate) struct Collector<'db> {
    pub db: &'db dyn Db,
    pub class: ClassId,
    pub this: Value,
    pub locals: FxHashMap<LocalId, Value>,
    /// What of the code that is being walked counts. A contract may stand in for its writes or throws.
    pub carry: Carry,
    pub in_spec: bool,
    pub out: Facts,
    caught: Vec<ClassId>,
    /// The model fields and states whose definitions are being walked.
    expanding: Vec<Slot>,
}

impl<'db> Collector<'db> {
    pub fn new(db: &'db dyn Db, class: ClassId) -> Collector<'db> {
        let (this, carry) = (Value::Root(Root::This), Carry::all());
        let (locals, out) = Default::default();
        Collector { db, class, this, locals, carry, in_spec: false, out, caught: Vec::new(), expanding: Vec::new() }
    }

    pub fn push(&mut self, fact: Fact) {
        let needed = match &fact {
            Fact::Write { .. } => Carry::WRITES,
            Fact::Throw(class) if self.caught.iter().any(|it| extends(self.db, *class, *it)) => return,
            Fact::Throw(_) => Carry::THROWS,
            _ => Carry::empty(),
        };
        if self.carry.contains(needed) {
            self.out.facts.push(fact);
        }
    }

    fn temporary(&mut self) -> u32 {
        self.out.temporaries += 1;
        self.out.temporaries - 1
    }

    fn union(&mut self, values: &[Value]) -> Value {
        let to = self.temporary();
        values.iter().for_each(|from| self.push(Fact::Copy { to, from: *from }));
        Value::Temporary(to)
    }

    fn declare(&mut self, variable: &Variable, value: Value) {
        let value = if is_immutable(&variable.ty) { Value::Inert } else { self.union(&[value]) };
        self.locals.insert(variable.id, value);
    }

    pub fn code(&mut self, parameters: &[Variable], block: &Block) {
        for (parameter, index) in parameters.iter().zip(0..) {
            self.declare(parameter, Value::Root(Root::Parameter(index)));
        }
        self.out.traits |= crate::views_made(self.db, block);
        self.block(block);
    }

    fn block(&mut self, block: &Block) {
        block.statements.iter().for_each(|stmt| self.statement(stmt));
    }

    pub fn spec(&mut self, expr: &Expr) -> Value {
        let outer = std::mem::replace(&mut self.in_spec, true);
        let value = self.expr(expr);
        self.in_spec = outer;
        value
    }

    fn children(&mut self, part: Part<'_>) {
        part.for_each_child(&mut |child| match child {
            Part::Expr(expr) => _ = self.expr(expr),
            Part::Stmt(stmt) => self.statement(stmt),
        });
    }

    fn statement(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Local(variable, value) => {
                let is_ghost = variable.flags.contains(Flags::GHOST);
                let value =
                    value.as_ref().map_or(Value::Inert, |it| if is_ghost { self.spec(it) } else { self.expr(it) });
                self.declare(variable, value);
            }
            StmtKind::Return(Some(value)) => {
                let value = self.expr(value);
                self.push(Fact::Return(value));
            }
            StmtKind::Throw(thrown) => {
                self.expr(thrown);
                self.throws(std::slice::from_ref(&thrown.ty));
            }
            StmtKind::Try(it) => self.try_statement(it),
            StmtKind::Loop(it) => self.loop_statement(it),
            StmtKind::Switch(switch) => self.switch(switch),
            StmtKind::Spec(spec) => self.spec_statement(stmt, spec),
            _ => self.children(Part::Stmt(stmt)),
        }
    }

    pub fn throws(&mut self, types: &[Type]) {
        for ty in types {
            self.push(Fact::Throw(class_of(self.db, ty).unwrap_or_else(|| ClassId::named(THROWABLE))));
        }
    }

    fn spec_statement(&mut self, stmt: &Stmt, spec: &SpecStatement) {
        let outer = std::mem::replace(&mut self.in_spec, true);
        match spec {
            SpecStatement::Assume(assumed) => {
                for (state, _) in state_settings(self.db, assumed, self.class).unwrap_or_default() {
                    self.write(self.this, Slot::State(state), Some(self.class), Value::Inert);
                }
            }
            SpecStatement::Havoc(locations) => locations.iter().for_each(|it| self.location(it)),
            _ => {}
        }
        self.children(Part::Stmt(stmt));
        self.in_spec = outer;
    }

    fn try_statement(&mut self, it: &Try) {
        let outer = self.caught.len();
        let caught = it.catches.iter().flat_map(|catch| &catch.types).filter_map(|(ty, _)| class_of(self.db, ty));
        self.caught.extend(caught);
        for resource in &it.resources {
            let value = self.expr(&resource.value);
            resource.variable.iter().for_each(|variable| self.declare(variable, value));
            resource.close.iter().for_each(|close| _ = self.call_on(*close, value, &resource.value.ty));
            self.throws(&resource.throws);
        }
        self.block(&it.body);
        self.caught.truncate(outer);
        it.catches.iter().map(|catch| &catch.body).chain(&it.finally).for_each(|block| self.block(block));
    }

    fn loop_statement(&mut self, it: &Loop) {
        match &it.kind {
            LoopKind::For { start, condition, update } => {
                start.iter().for_each(|stmt| self.statement(stmt));
                condition.iter().chain(update).for_each(|expr| _ = self.expr(expr));
            }
            LoopKind::DoWhile(condition) => _ = self.expr(condition),
            LoopKind::ForEach(each) => {
                let source = self.expr(&each.source);
                let element = match iteration_methods(self.db, &each.source.ty) {
                    Some([iterator, has_next, next]) => {
                        let (cursor, ty) = (self.call_on(iterator, source, &each.source.ty), Type::class(next.class));
                        self.call_on(has_next, cursor, &ty);
                        self.call_on(next, cursor, &ty)
                    }
                    None => self.read(source, Slot::Elements(ElementKind::of_array(&each.source.ty)), &each.element),
                };
                self.declare(&each.variable, element);
            }
        }
        it.specs.invariants.iter().chain(&it.specs.decreases).for_each(|clause| _ = self.spec(clause));
        self.statement(&it.body);
    }

    fn switch(&mut self, switch: &Switch) {
        let selector = self.expr(&switch.selector);
        for case in &switch.cases {
            for label in &case.labels {
                if let CaseLabel::Pattern(pattern) = label {
                    self.pattern(pattern, selector);
                }
            }
            case.guard.iter().for_each(|guard| _ = self.expr(guard));
            case.body.iter().for_each(|stmt| self.statement(stmt));
        }
    }

    fn pattern(&mut self, pattern: &Pattern, value: Value) {
        match &pattern.kind {
            PatternKind::Type { binding, .. } => binding.iter().for_each(|it| self.declare(it, value)),
            PatternKind::Record(components) => {
                for (accessor, component) in components {
                    let part = self.call_on(*accessor, value, &pattern.ty);
                    self.pattern(component, part);
                }
            }
        }
    }

    pub fn expr(&mut self, expr: &Expr) -> Value {
        let value = self.evaluate(expr);
        if value == Value::Root(Root::This) && !self.in_spec {
            self.out.traits |= Traits::LEAKS_THIS;
        }
        if is_immutable(&expr.ty) { Value::Inert } else { value }
    }

    fn evaluate(&mut self, expr: &Expr) -> Value {
        use ExprKind::*;
        if !matches!(
            expr.kind,
            Constant(_)
                | Null
                | This(_)
                | Local(_)
                | Call(_)
                | New(_)
                | ArrayLiteral(_)
                | Assign { .. }
                | Field { .. }
                | Lambda(_)
        ) {
            self.out.traits |= Traits::MAY_FAULT;
        }
        match &expr.kind {
            Constant(_) | Null | ClassLiteral(_) | Current => Value::Inert,
            This(class) => {
                if *class == self.class {
                    self.this
                } else {
                    Value::Any
                }
            }
            Local(local) => self.locals.get(local).copied().unwrap_or(Value::Any),
            Field { .. } | Element { .. } => {
                let (object, slot, receiver) = self.place(expr);
                self.access(object, slot, receiver, &expr.ty)
            }
            Assign { target, value } => self.assign(target, value),
            Update { target, value, .. } => {
                self.expr(target);
                self.assign(target, value)
            }
            Call(call) => self.call(call),
            New(new) => self.construct(new),
            ArrayClone(array) => {
                let (array, slot) = (self.expr(array), Slot::Elements(ElementKind::of_array(&array.ty)));
                self.push(Fact::Read { object: array, slot });
                self.push(Fact::Store { slot, value: Value::Any });
                Value::Fresh
            }
            NewArray { dimensions: operands } | ArrayLiteral(operands) => {
                let slot = Slot::Elements(ElementKind::of_array(&expr.ty));
                for operand in operands {
                    let value = self.expr(operand);
                    self.push(Fact::Store {
                        slot,
                        value: if matches!(expr.kind, NewArray { .. }) { Value::Fresh } else { value },
                    });
                }
                Value::Fresh
            }
            Concat(operands) => {
                for operand in operands {
                    let value = self.expr(operand);
                    string_conversion(self.db, &operand.ty)
                        .iter()
                        .for_each(|step| self.step(step, Value::Any, &[value], None));
                }
                Value::Inert
            }
            Conditional { condition, then, otherwise } => {
                self.expr(condition);
                let values = [self.expr(then), self.expr(otherwise)];
                self.union(&values)
            }
            Convert { operand, .. } => self.expr(operand),
            InstanceOf { operand, pattern } => {
                let value = self.expr(operand);
                self.pattern(pattern, value);
                Value::Inert
            }
            Switch(switch) => {
                self.switch(switch);
                Value::Any
            }
            Lambda(lambda) => {
                lambda.bound_receiver.iter().for_each(|(_, receiver)| _ = self.expr(receiver));
                self.out.traits |= Traits::LEAKS_THIS;
                Value::Fresh
            }
            Spec(spec) => self.spec_expr(expr, spec),
            Error => {
                self.out.traits |= if self.in_spec { Traits::empty() } else { Traits::all() };
                self.throws(&[Type::class(ClassId::named(THROWABLE))]);
                Value::Any
            }
            Length(_) | Unary(..) | Binary(..) | Sequence { .. } => {
                self.children(Part::Expr(expr));
                Value::Any
            }
        }
    }

    fn spec_expr(&mut self, expr: &Expr, spec: &SpecExpr) -> Value {
        match spec {
            SpecExpr::Old(operand) => return self.expr(operand),
            SpecExpr::Quantified { variables, .. } => variables.iter().for_each(|it| self.declare(it, Value::Any)),
            SpecExpr::Description(description) => {
                self.description(description);
                return Value::Inert;
            }
            SpecExpr::BuiltIn(BuiltIn::InvariantFor, operands) => {
                for operand in operands {
                    let object = self.expr(operand);
                    for owner in
                        class_of(self.db, &operand.ty).map_or(&[][..], |it| relatives_with_invariants(self.db, it))
                    {
                        self.refer(Node::Invariants(*owner), object, Carry::READS, Edge::Indirect);
                    }
                }
                return Value::Inert;
            }
            _ => {}
        }
        self.children(Part::Expr(expr));
        Value::Any
    }

    fn description(&mut self, description: &Description) {
        for (target, state) in description.atoms() {
            let object = self.expr(target);
            if let State::Declared(state) = state {
                self.state(object, state, class_of(self.db, &target.ty).unwrap_or(state.class));
            }
        }
    }

    fn state(&mut self, object: Value, state: StateId, receiver: ClassId) {
        self.access(object, Slot::State(state), Some(receiver), &Type::Void);
        for (class, definition) in state_definitions(self.db, state, receiver) {
            self.expand(Slot::State(state), class, object, |this| this.description(definition));
        }
    }

    /// Walks a definition from another class. Where it recurs, it is walked once more for any object.
    fn expand(&mut self, defined: Slot, class: ClassId, object: Value, walk: impl FnOnce(&mut Self)) {
        let object = match self.expanding.iter().filter(|it| **it == defined).count() {
            0 => object,
            1 => Value::Any,
            _ => return,
        };
        self.expanding.push(defined);
        let outer = (self.class, self.this, std::mem::take(&mut self.locals), self.in_spec);
        (self.class, self.this, self.in_spec) = (class, object, true);
        walk(self);
        (self.class, self.this, self.locals, self.in_spec) = outer;
        self.expanding.pop();
    }

    /// The object, slot and static class of a field or element.
    fn place(&mut self, expr: &Expr) -> (Value, Slot, Option<ClassId>) {
        match &expr.kind {
            ExprKind::Field { receiver, field } => self.field_place(receiver.as_deref(), *field),
            ExprKind::Element { array, index } => {
                self.out.traits |= Traits::MAY_FAULT;
                self.expr(index);
                (self.expr(array), Slot::Elements(ElementKind::of_array(&array.ty)), None)
            }
            _ => (Value::Any, Slot::Hidden, None),
        }
    }

    fn field_place(&mut self, receiver: Option<&Expr>, id: FieldId) -> (Value, Slot, Option<ClassId>) {
        let Some(receiver) = receiver else {
            if !self.in_spec {
                class_start(self.db, self.class, id.class)
                    .iter()
                    .for_each(|step| self.step(step, Value::Any, &[], None));
            }
            return (Value::Root(Root::Statics), Slot::Field(id), None);
        };
        let object = if is_this(receiver) { self.evaluate(receiver) } else { self.expr(receiver) };
        self.out.traits |= if is_this(receiver) { Traits::empty() } else { Traits::MAY_FAULT };
        (object, Slot::Field(id), class_of(self.db, &receiver.ty))
    }

    fn access(&mut self, object: Value, slot: Slot, receiver: Option<ClassId>, ty: &Type) -> Value {
        if !self.out.is_helper {
            for class in assumed_on_read(self.db, slot, receiver) {
                self.push(Fact::Assume { object, class });
            }
        }
        if let Slot::Field(model) = slot
            && field(self.db, model).flags.contains(Flags::MODEL)
        {
            for (class, (value, _)) in representations(self.db, model, receiver.unwrap_or(model.class)) {
                self.expand(slot, class, object, |this| _ = this.expr(value));
            }
            self.push(Fact::Read { object, slot });
            return Value::Any;
        }
        self.read(object, slot, ty)
    }

    pub fn read(&mut self, object: Value, slot: Slot, ty: &Type) -> Value {
        self.push(Fact::Read { object, slot });
        if let Slot::Field(field) = slot
            && is_source(self.db, field.class)
            && is_non_null_field(self.db, field)
            && !self.in_spec
            && !jvouch_semantics::field(self.db, field).flags.contains(Flags::ENUM_CONSTANT)
        {
            self.push(Fact::Need { object, field });
        }
        if is_immutable(ty) {
            return Value::Inert;
        }
        let to = self.temporary();
        let is_own = !matches!(slot, Slot::Field(id) if !is_seen(self.db, id.class));
        self.push(Fact::Load { to, object, slot, is_own });
        Value::Temporary(to)
    }

    fn assign(&mut self, target: &Expr, value: &Expr) -> Value {
        let value = self.expr(value);
        match &target.kind {
            ExprKind::Local(local) => {
                if let Some(&Value::Temporary(to)) = self.locals.get(local) {
                    self.push(Fact::Copy { to, from: value });
                }
            }
            _ => {
                let (object, slot, receiver) = self.place(target);
                self.write(object, slot, receiver, value);
            }
        }
        value
    }

    pub fn write(&mut self, object: Value, slot: Slot, receiver: Option<ClassId>, value: Value) {
        self.push(Fact::Write { object, slot });
        if value != Value::Inert {
            self.push(Fact::Store { slot, value });
        }
        for class in guardians(self.db, slot, receiver) {
            self.push(Fact::Assume { object, class });
        }
        if let Slot::Field(id) = slot {
            dependent_models(self.db, id)
                .into_iter()
                .for_each(|it| self.push(Fact::Write { object, slot: Slot::Field(it) }));
        }
    }

    /// Records a write to a location that a frame lists.
    pub fn location(&mut self, location: &Location) {
        match &location.kind {
            LocationKind::Field { receiver, field: id } => {
                let (object, slot, class) = self.field_place(receiver.as_ref(), *id);
                self.push(Fact::Write { object, slot });
                for (class, member) in group_members(self.db, *id, class.unwrap_or(id.class)) {
                    self.expand(slot, class, object, |this| this.location(member));
                }
            }
            LocationKind::Elements { array, .. } => {
                let object = self.expr(array);
                let kinds = if matches!(array.ty, Type::Array(_)) {
                    vec![ElementKind::of_array(&array.ty)]
                } else {
                    ElementKind::all()
                };
                kinds.into_iter().for_each(|kind| self.push(Fact::Write { object, slot: Slot::Elements(kind) }));
            }
            LocationKind::AllFields(owner) => {
                let object = self.expr(owner);
                slots_of(self.db, &owner.ty).into_iter().for_each(|slot| self.push(Fact::Write { object, slot }));
            }
            LocationKind::Local(_) => {}
            LocationKind::Everything | LocationKind::AllStatics(_) | LocationKind::Set(_) => {
                self.out.traits |= Traits::WRITES_ANYTHING;
            }
        }
    }

    fn call(&mut self, call: &Call) -> Value {
        let is_constructor = method(self.db, call.method).is_constructor();
        let receiver = call.receiver.as_ref().map_or(Value::Inert, |it| self.expr(it));
        self.out.traits |= if is_constructor { Traits::empty() } else { Traits::MAY_FAULT };
        let arguments: Vec<Value> = call.arguments.iter().map(|it| self.expr(it)).collect();
        self.throws(if self.in_spec { &[] } else { &call.throws });
        self.invoke(&Site::of_call(self.db, call), if is_constructor { self.this } else { receiver }, &arguments)
    }

    fn call_on(&mut self, method: MethodId, receiver: Value, ty: &Type) -> Value {
        self.invoke(&Site::on(self.db, method, ty), receiver, &[])
    }

    fn construct(&mut self, new: &New) -> Value {
        new.outer.iter().for_each(|outer| _ = self.expr(outer));
        let arguments: Vec<Value> = new.arguments.iter().map(|it| self.expr(it)).collect();
        self.throws(&new.throws);
        self.invoke(&Site::of_new(new), Value::Fresh, &arguments);
        let is_local = jvouch_semantics::class(self.db, new.constructor.class).is_some_and(|it| it.has_outer_instance);
        self.out.traits |= if is_local || new.anonymous.is_some() { Traits::LEAKS_THIS } else { Traits::empty() };
        new.anonymous
            .iter()
            .for_each(|it| self.refer(Node::InstanceInitializers(*it), Value::Fresh, Carry::all(), Edge::Code));
        Value::Fresh
    }

    fn invoke(&mut self, site: &Site<'_>, receiver: Value, arguments: &[Value]) -> Value {
        let result = self.temporary();
        let called = contract(self.db, site.method);
        let is_framed = called.by_user && has_simple_frame(called);
        for mut step in site.steps(self.db, self.class) {
            if is_framed && step.obeys_frame && step.node != Node::Method(site.method) {
                step.carry -= Carry::WRITES;
            }
            self.step(&step, receiver, arguments, (step.binding == Binding::Call).then_some(result));
        }
        // A helper leaves the invariants of its receiver to its caller, who then needs them as one who writes.
        if let Some(class) = site.dispatch.or(Some(site.method.class)).filter(|_| called.is_helper && !called.is_pure) {
            for owner in relatives_with_invariants(self.db, class) {
                self.push(Fact::Assume { object: receiver, class: *owner });
            }
        }
        Value::Temporary(result)
    }

    fn step(&mut self, step: &Step, receiver: Value, arguments: &[Value], result: Option<u32>) {
        let (this, arguments) = match step.binding {
            Binding::Call => (receiver, arguments.to_vec()),
            Binding::Argument(index) => (arguments[index], Vec::new()),
            Binding::Any => (Value::Any, Vec::new()),
        };
        let carry = step.carry & self.carry & if self.in_spec { Carry::READS | Carry::ASSUMES } else { Carry::all() };
        let edge = match (step.obeys_frame, self.in_spec) {
            (false, _) if !matches!(step.node, Node::Overriders(id, _) if is_source(self.db, id.class)) => {
                Edge::Indirect
            }
            (_, true) => Edge::Spec,
            (_, false) => Edge::Code,
        };
        let caught = self.caught.clone();
        self.push(Fact::Call(Box::new(CallFact { node: step.node, this, arguments, result, carry, caught, edge })));
    }

    /// Takes in another node's effects, with anything for its parameters.
    pub fn refer(&mut self, node: Node, this: Value, carry: Carry, edge: Edge) {
        let (carry, caught) = (carry & self.carry, self.caught.clone());
        self.push(Fact::Call(Box::new(CallFact {
            node,
            this,
            arguments: Vec::new(),
            result: None,
            carry,
            caught,
            edge,
        })));
    }

    /// Takes in the effects of a node that has this one's `this`, parameters and result.
    pub fn delegate(&mut self, node: Node, parameters: usize, carry: Carry) {
        let arguments = (0..parameters as u32).map(|it| Value::Root(Root::Parameter(it))).collect();
        let result = self.temporary();
        let call = CallFact {
            node,
            this: self.this,
            arguments,
            result: Some(result),
            carry,
            caught: Vec::new(),
            edge: Edge::Code,
        };
        self.push(Fact::Call(Box::new(call)));
        self.push(Fact::Return(Value::Temporary(result)));
    }
}

/// Whether the written frame names each location by a path, so that a summary can hold it.
pub(crate) fn has_simple_frame(called: &Contract) -> bool {
    let is_simple = |it: &&Location| {
        matches!(it.kind, LocationKind::Field { .. } | LocationKind::Elements { .. } | LocationKind::AllFields(_))
    };
    called.is_pure
        || called.has_frame()
            && called.cases.iter().filter_map(|it| called.frame_of(it)).all(|it| it.iter().all(is_simple))
}
