//! The facts of expressions: the operands of core, and specs.

use super::*;

impl Collector<'_> {
    pub fn spec(&mut self, expr: &Expr) -> Value {
        let outer = std::mem::replace(&mut self.in_spec, true);
        let value = self.expr(expr);
        self.in_spec = outer;
        value
    }

    pub fn expr(&mut self, expr: &Expr) -> Value {
        let value = self.evaluate(expr);
        if value == Value::Root(Root::This) && !self.in_spec {
            self.out.traits |= Traits::LEAKS_THIS;
        }
        if is_immutable(&expr.ty) { Value::Inert } else { value }
    }

    fn children(&mut self, part: Part<'_>) {
        part.for_each_child(&mut |child| match child {
            Part::Expr(expr) => _ = self.expr(expr),
            Part::Stmt(_) => self.children(child),
        });
    }

    pub(super) fn evaluate(&mut self, expr: &Expr) -> Value {
        use ExprKind::*;
        match &expr.kind {
            Constant(_) | Null | ClassLiteral(_) | Current => Value::Inert,
            This(class) if *class == self.class => self.this,
            Local(local) => self.locals.get(local).copied().unwrap_or(Value::Any),
            Field { .. } | Element { .. } => {
                let (object, slot, receiver) = self.place(expr);
                self.access(object, slot, receiver, &expr.ty)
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
            This(_) | Length(_) | Unary(..) | Binary(..) | Sequence { .. } | Error => {
                self.children(Part::Expr(expr));
                Value::Any
            }
            // Core uses statements for the remaining forms, so they occur only in specs.
            Assign { target, value } => self.assign(target, value),
            Update { target, value, .. } => {
                self.expr(target);
                self.assign(target, value)
            }
            Call(call) => self.spec_call(&CallSite::in_spec(self.db, call), call.receiver.as_ref(), &call.arguments),
            New(new) => self.spec_call(&CallSite::of_new(new), None, &new.arguments),
            ArrayClone(array) => self.clone_array(array),
            NewArray { dimensions } => self.new_array(dimensions, &expr.ty, true),
            ArrayLiteral(elements) => self.new_array(elements, &expr.ty, false),
            Concat(operands) => {
                operands.iter().for_each(|it| self.print(it));
                Value::Inert
            }
            Switch(switch) => {
                let (selector, labels) = (self.expr(&switch.selector), switch.cases.iter().flat_map(|it| &it.labels));
                for label in labels {
                    if let CaseLabel::Pattern(pattern) = label {
                        self.pattern(pattern, selector);
                    }
                }
                self.children(Part::Expr(expr));
                Value::Any
            }
            Lambda(_) => Value::Fresh,
            Spec(spec) => self.spec_expr(expr, spec),
        }
    }

    pub(super) fn clone_array(&mut self, array: &Expr) -> Value {
        let (array, slot) = (self.expr(array), HeapField::Elements(ElementKind::of_array(&array.ty)));
        self.push(Fact::Read { object: array, slot });
        self.push(Fact::Store { slot, value: Value::Any });
        Value::Fresh
    }

    pub(super) fn new_array(&mut self, operands: &[Expr], ty: &Type, are_lengths: bool) -> Value {
        let slot = HeapField::Elements(ElementKind::of_array(ty));
        for operand in operands {
            let value = self.expr(operand);
            self.push(Fact::Store { slot, value: if are_lengths { Value::Fresh } else { value } });
        }
        Value::Fresh
    }

    fn print(&mut self, operand: &Expr) {
        let value = self.expr(operand);
        if !is_immutable(&operand.ty) {
            // The JDK's `toString` may read anything, and may print an identity hash.
            self.out.traits |= Traits::READS_ANYTHING | Traits::VARIES;
            for step in crate::library::run_on_contents(self.db, self.class, &operand.ty) {
                self.step(&step, Value::Any, &[value], None);
            }
        }
    }

    fn pattern(&mut self, pattern: &Pattern, value: Value) {
        match &pattern.kind {
            PatternKind::Type { binding, .. } => binding.iter().for_each(|it| self.declare(it, value)),
            PatternKind::Record(components) => {
                for (accessor, component) in components {
                    let part = self.invoke(&CallSite::on(self.db, *accessor, &pattern.ty), value, &[]);
                    self.pattern(component, part);
                }
            }
        }
    }

    pub(super) fn spec_statement(&mut self, spec: &SpecStatement, span: Span) {
        let outer = std::mem::replace(&mut self.in_spec, true);
        match spec {
            SpecStatement::Assume(assumed) => {
                for (state, _) in state_settings(self.db, assumed, self.class).unwrap_or_default() {
                    self.write(self.this, HeapField::State(state), Some(self.class), Value::Inert);
                }
            }
            SpecStatement::Havoc(locations) => locations.iter().for_each(|it| self.location(it)),
            _ => {}
        }
        self.children(Part::Stmt(&Stmt { kind: StmtKind::Spec(Box::new(spec.clone())), span }));
        self.in_spec = outer;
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
                        if !self.out.is_helper {
                            self.push(Fact::Assume { object, class: *owner });
                        }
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
