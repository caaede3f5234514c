//! The facts of the statements of core.

use jvouch_core::{self as core, Operands, StmtKind, walk};

use super::*;

impl Collector<'_> {
    pub fn code(&mut self, body: &core::Body) {
        let outer = (std::mem::take(&mut self.locals), std::mem::take(&mut self.assigned));
        walk(&body.block, &mut |stmt| {
            if let StmtKind::Assign(id, _) = stmt.kind {
                self.assigned.insert(id);
            }
        });
        for (parameter, index) in body.parameters.iter().zip(0..) {
            self.declare(parameter, Value::Root(Root::Parameter(index)));
        }
        self.synchronization(body);
        self.block(&body.block);
        (self.locals, self.assigned) = outer;
    }

    fn synchronization(&mut self, body: &core::Body) {
        let (db, mut has_locked) = (self.db, false);
        walk(&body.block, &mut |stmt| {
            let Some(call) = stmt.call().filter(|it| is_in_jdk(db, it.method.class)) else { return };
            let done = operation(db, call.method);
            has_locked |= done == Some(Operation::Acquire);
            self.out.traits |= match done {
                Some(Operation::Acquire) => Traits::SYNCHRONIZES | Traits::LOCKS,
                Some(Operation::Release) if !has_locked => Traits::SYNCHRONIZES | Traits::RELEASES,
                Some(Operation::Wait) => Traits::SYNCHRONIZES | Traits::WAITS,
                Some(Operation::Fork | Operation::Join) => Traits::SYNCHRONIZES,
                _ if concurrent_class(db, call.dispatch.unwrap_or(call.method.class)).is_some()
                    && call.receiver.is_some() =>
                {
                    Traits::SYNCHRONIZES
                }
                _ => Traits::empty(),
            };
        });
    }

    fn block(&mut self, block: &[core::Stmt]) {
        let thrown = block.last().filter(|it| matches!(it.kind, StmtKind::Throw(_)) && self.caught.is_empty());
        let (outer, outer_of_jdk) = (self.in_throw, self.in_message);
        let is_of_jdk = thrown.is_some_and(|it| matches!(&it.kind, StmtKind::Throw(value) if value.ty.class_id().is_some_and(|it| self.keeps_no_text(it))));
        for stmt in block {
            let is_inside = |whole: &core::Stmt| whole.span.start <= stmt.span.start && stmt.span.end <= whole.span.end;
            self.in_throw = outer || thrown.is_some_and(|it| it.span != Span::NOWHERE && is_inside(it));
            self.in_message = outer_of_jdk || self.in_throw && is_of_jdk;
            self.statement(stmt);
        }
        (self.in_throw, self.in_message) = (outer, outer_of_jdk);
    }

    /// Whether the exception has no instance fields outside the JDK, so that only the JDK's fields can hold its
    /// message.
    fn keeps_no_text(&self, exception: ClassId) -> bool {
        let own = jvouch_contracts::supertypes(self.db, exception).iter().filter(|it| !is_in_jdk(self.db, **it));
        let mut fields = own.filter_map(|it| jvouch_semantics::class(self.db, *it)).flat_map(|it| &it.fields);
        fields.all(|it| it.flags.contains(Flags::STATIC))
    }

    fn statement(&mut self, stmt: &core::Stmt) {
        match &stmt.kind {
            StmtKind::Declare(variable) => self.declare(variable, Value::Inert),
            StmtKind::Let(variable, core::Value::Operand(value)) if variable.flags.contains(Flags::GHOST) => {
                let value = self.spec(value);
                self.declare(variable, value);
            }
            StmtKind::Let(variable, value) => {
                let value = self.value(value, &variable.ty);
                self.declare(variable, value);
            }
            StmtKind::Assign(id, value) => {
                let value = self.expr(value);
                self.assign_local(*id, value);
            }
            StmtKind::Write { place, value } => _ = self.assign(place, value),
            StmtKind::Call(call) | StmtKind::Delegate(call) => _ = self.call(call, self.this),
            StmtKind::InstanceInitializers => self.initializers(false),
            StmtKind::Initialize(used) => self.take_steps(class_start(self.db, self.class, *used)),
            StmtKind::Return(Some(value)) => {
                let value = self.expr(value);
                self.push(Fact::Return(value));
            }
            StmtKind::Monitor { lock, body } => {
                // Locking an object creates no alias of it.
                self.evaluate(lock);
                self.out.traits |= Traits::SYNCHRONIZES | Traits::LOCKS;
                self.block(body);
            }
            StmtKind::Catch { body, handlers } => self.catch(body, handlers),
            StmtKind::Spec(spec) => self.spec_statement(spec, stmt.span),
            StmtKind::Assert(it) => {
                self.block(&it.evaluation);
                self.expr(&it.condition);
                // In specified code the assertion is proved.
                let outer = self.carry;
                self.carry -= if self.is_checked { Carry::THROWS } else { Carry::empty() };
                self.block(&it.failure);
                self.carry = outer;
            }
            _ => {
                stmt.operands().into_iter().for_each(|it| _ = self.expr(it));
                self.plain_statement(&stmt.kind);
                stmt.blocks().into_iter().for_each(|it| self.block(it));
            }
        }
    }

    /// What a statement does beyond evaluating its operands and running its blocks.
    fn plain_statement(&mut self, kind: &StmtKind) {
        match kind {
            StmtKind::Check(check) => self.fault(check.exception()),
            StmtKind::Throw(thrown) => self.throws(std::slice::from_ref(&thrown.ty)),
            StmtKind::Raise(class) => self.push(Fact::Throw(*class)),
            StmtKind::Unchecked(_) => self.out.traits |= Traits::POLLUTES,
            StmtKind::Loop(it) => {
                it.specs.invariants.iter().chain(&it.specs.decreases).for_each(|it| _ = self.spec(it))
            }
            StmtKind::Unsupported(_) => self.anything(),
            _ => {}
        }
    }

    /// Records the exception of a failed run-time check, unless the code is proved to pass its checks.
    pub(super) fn fault(&mut self, exception: ClassId) {
        if !self.is_checked {
            self.push(Fact::Throw(exception));
        }
    }

    fn value(&mut self, value: &core::Value, ty: &Type) -> Value {
        use core::Value::*;
        if !matches!(value, Operand(_) | Call(_) | Either) && !self.in_throw {
            self.out.traits |= Traits::MAKES_OBJECTS;
        }
        // An array passed as an `Object` is hashed and printed by its identity. A varargs array is not, since only its
        // elements are used.
        let is_given_as_object = |it: &jvouch_semantics::tree::Expr| {
            it.ty == Type::object() && jvouch_contracts::unconverted(it).ty.element().is_some()
        };
        if !self.in_throw && value.operands().into_iter().any(is_given_as_object) {
            self.out.traits |= Traits::MAKES_IDENTITY;
        }
        match value {
            Operand(operand) => self.expr(operand),
            Call(call) => self.call(call, Value::Inert),
            New(new) => self.construct(new),
            NewArray(lengths) => self.new_array(lengths, ty, true),
            ArrayLiteral(elements) => self.new_array(elements, ty, false),
            ArrayClone(array) => self.clone_array(array),
            Lambda(_) => {
                self.out.traits |= Traits::LEAKS_THIS;
                Value::Fresh
            }
            Box(_) | Concat(_) | Either => {
                value.operands().into_iter().for_each(|it| _ = self.expr(it));
                Value::Inert
            }
        }
    }

    fn catch(&mut self, body: &[core::Stmt], handlers: &[core::Handler]) {
        let (db, outer) = (self.db, self.caught.len());
        for handler in handlers {
            match &handler.types {
                Some(types) => self.caught.extend(types.iter().filter_map(|it| class_of(db, it))),
                None => self.caught.push(ClassId::named(THROWABLE)),
            }
        }
        self.block(body);
        self.caught.truncate(outer);
        for handler in handlers {
            self.out.traits |= if handler.types.is_some() { Traits::MAKES_OBJECTS } else { Traits::empty() };
            self.declare(&handler.variable, Value::Any);
            self.block(&handler.body);
        }
    }

    pub fn initializers(&mut self, is_static: bool) {
        let db = self.db;
        for body in initializers(db, self.class, is_static).iter().filter_map(|it| core::body(db, it.owner)) {
            self.code(body);
        }
    }
}
