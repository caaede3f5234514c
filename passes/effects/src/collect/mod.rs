//! Turns typed code and specs into facts.

mod calls;
mod places;
mod statements;

use jvouch_contracts::*;
use jvouch_semantics::model::{ClassId, FieldId, Flags, MethodId, StateId, Type};
use jvouch_semantics::tree::*;
use jvouch_semantics::{Db, field, method};
use rustc_hash::FxHashMap;

use crate::calls::{Binding, CallSite, Carry, Node, Step, class_start, started_by_lambda, string_conversion};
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
    /// Whether the code is specified, and so takes enum constants to exist.
    pub is_specified: bool,
    pub out: Facts,
    /// What is made for a throw can reach a result only through a `catch`.
    in_throw: bool,
    caught: Vec<ClassId>,
    /// The model fields and states whose definitions are being walked.
    expanding: Vec<HeapField>,
}

impl<'db> Collector<'db> {
    pub fn new(db: &'db dyn Db, class: ClassId) -> Collector<'db> {
        let (this, carry) = (Value::Root(Root::This), Carry::all());
        let (locals, out, caught, expanding, in_spec, in_throw, is_specified) = Default::default();
        Collector { db, class, this, locals, carry, in_spec, is_specified, out, in_throw, caught, expanding }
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
        let views = crate::views_made(self.db, block);
        self.out.traits |= views;
        if views.contains(Traits::MAKES_ARRAY_VIEW) {
            self.push(Fact::Store { slot: HeapField::Elements(ElementKind::Reference), value: Value::Any });
        }
        if views.contains(Traits::MAKES_SUB_LIST) {
            self.push(Fact::Throw(ClassId::named(CONCURRENT_MODIFICATION)));
        }
        self.block(block);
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

    pub fn throws(&mut self, types: &[Type]) {
        for ty in types {
            self.push(Fact::Throw(class_of(self.db, ty).unwrap_or_else(|| ClassId::named(THROWABLE))));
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
        if makes_object(expr) && !self.in_spec && !self.in_throw {
            self.out.traits |= Traits::MAKES_OBJECTS;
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
                let (array, slot) = (self.expr(array), HeapField::Elements(ElementKind::of_array(&array.ty)));
                self.push(Fact::Read { object: array, slot });
                self.push(Fact::Store { slot, value: Value::Any });
                Value::Fresh
            }
            NewArray { dimensions: operands } | ArrayLiteral(operands) => {
                let slot = HeapField::Elements(ElementKind::of_array(&expr.ty));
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
                    // The JDK's `toString` reads what it likes, and may print an identity.
                    if !is_immutable(&operand.ty) && !self.in_throw {
                        self.out.traits |= Traits::READS_ANYTHING | Traits::VARIES;
                    }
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
                for interface in started_by_lambda(self.db, &expr.ty) {
                    class_start(self.db, self.class, interface)
                        .iter()
                        .for_each(|step| self.step(step, Value::Any, &[], None));
                }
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
            SpecExpr::BuiltIn(BuiltIn::Steps, operands) => {
                let (_, slot, _) = self.place(&operands[0]);
                self.push(Fact::Read { object: Value::Any, slot });
            }
            SpecExpr::Let { variable, value, body } => {
                let value = self.expr(value);
                self.declare(variable, value);
                return self.expr(body);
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
}

fn makes_object(expr: &Expr) -> bool {
    use ExprKind::*;
    match &expr.kind {
        Convert { conversion, .. } => *conversion == Conversion::Box,
        kind => matches!(kind, New(_) | NewArray { .. } | ArrayLiteral(_) | ArrayClone(_) | Concat(_) | Lambda(_)),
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
