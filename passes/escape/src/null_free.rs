//! Confined collections that are never given null.

use jvouch_contracts::*;
use jvouch_core::{Body, Call, Operands, Stmt, StmtKind, Value, body, walk_deep};
use jvouch_semantics::model::{FieldId, Flags, Type};
use jvouch_semantics::tree::{Expr, ExprKind, LocalId, Owner, Part};
use jvouch_semantics::{Db, FieldKey, class, classes_in, field, method, owners};

/// Whether a private field only holds new, empty collections, and each call on one keeps null out of it.
///
/// A generic method cannot make an element, so all that it can store is an argument of the element's type.
pub fn is_never_given_null(db: &dyn Db, id: FieldId) -> bool {
    #[salsa::tracked(returns(copy))]
    fn never_null_query(db: &dyn Db, key: FieldKey) -> bool {
        let id = key.id(db);
        let file = class(db, id.class).and_then(|it| it.anchor).map(|it| it.file());
        let mut members = file.into_iter().flat_map(|it| classes_in(db, it)).flat_map(|it| owners(db, *it));
        members
            .all(|it| body(db, it.owner).is_some_and(|code| Member { db, id, owner: it.owner, code }.keeps_null_out()))
            && crate::is_confined(db, id)
    }
    let declared = field(db, id);
    let is_collection = declared.ty.class_id().is_some_and(|it| is_in_jdk(db, it) && holds_elements(db, it));
    is_collection
        && declared.flags.contains(Flags::PRIVATE)
        && is_source(db, id.class)
        && never_null_query(db, id.key(db))
}

struct Member<'db> {
    db: &'db dyn Db,
    id: FieldId,
    owner: Owner,
    code: &'db Body,
}

impl<'db> Member<'db> {
    fn keeps_null_out(&self) -> bool {
        let mut keeps = true;
        walk_deep(&self.code.block, &mut |stmt| keeps = keeps && self.is_harmless(stmt));
        keeps
    }

    fn first_value(&self, local: LocalId) -> Option<&'db Value> {
        let mut found = None;
        walk_deep(&self.code.block, &mut |stmt| match &stmt.kind {
            StmtKind::Let(variable, value) if variable.id == local => found = Some(value),
            _ => {}
        });
        found.filter(|_| !self.is_assigned(local))
    }

    fn is_assigned(&self, local: LocalId) -> bool {
        let mut is_assigned = false;
        walk_deep(&self.code.block, &mut |stmt| {
            is_assigned |= matches!(stmt.kind, StmtKind::Assign(id, _) if id == local)
        });
        is_assigned || self.code.reassigned().contains(&local)
    }

    /// Whether the operand is the field, or a copy of it.
    fn is_field(&self, operand: &Expr) -> bool {
        match operand.kind {
            ExprKind::Field { field, .. } => field == self.id,
            ExprKind::Local(local) => matches!(self.first_value(local), Some(Value::Operand(it)) if self.is_field(it)),
            _ => false,
        }
    }

    fn is_harmless(&self, stmt: &Stmt) -> bool {
        let names_field = |it: &Expr| Part::Expr(it).has_expr(&mut |it| self.is_field(it));
        match &stmt.kind {
            StmtKind::Unsupported(_) => false,
            _ if !stmt.operands().into_iter().any(names_field) => true,
            StmtKind::Check(_) | StmtKind::If { .. } | StmtKind::Monitor { .. } => true,
            StmtKind::Let(variable, Value::Operand(value)) => self.is_field(value) && !self.is_assigned(variable.id),
            StmtKind::Write { place, value } => self.is_field(place) && self.is_empty(value),
            _ => stmt.call().is_some_and(|call| self.is_harmless_call(call)),
        }
    }

    fn is_empty(&self, value: &Expr) -> bool {
        let ExprKind::Local(local) = value.kind else { return false };
        let Some(Value::New(new)) = self.first_value(local).filter(|_| local.0 >= jvouch_core::FIRST_TEMPORARY) else {
            return false;
        };
        let mut uses = 0;
        walk_deep(&self.code.block, &mut |stmt| {
            uses += stmt
                .operands()
                .into_iter()
                .filter(|it| Part::Expr(it).has_expr(&mut |it| it.kind == value.kind))
                .count();
        });
        uses == 1 && is_in_jdk(self.db, new.class) && new.constructor.arguments.iter().all(|it| it.ty.is_primitive())
    }

    fn is_harmless_call(&self, call: &Call) -> bool {
        let (db, declared, called) = (self.db, method(self.db, call.method), contract(self.db, call.method));
        let is_receiver = call.receiver.as_ref().is_some_and(|it| self.is_field(it));
        // A view, an entry or a list's iterator is another way to store an element.
        let is_stream = |it| element_test(db, it).is_some() && !holds_elements(db, it);
        let walks = iteration_methods(db, &field(db, self.id).ty).is_some_and(|it| it[0] == call.method);
        let is_inert = is_immutable(&declared.result);
        let is_copied = |(parameter, argument): (&jvouch_semantics::model::Parameter, &Expr)| {
            !Part::Expr(argument).has_expr(&mut |it| self.is_field(it))
                || parameter.ty.class_id().is_some_and(|it| holds_elements(db, it))
        };
        let is_copy = shared_by_result(db, call.method).is_empty()
            && declared.parameters.iter().zip(&call.arguments).all(is_copied);
        let passes_itself = call.arguments.iter().any(|it| Part::Expr(it).has_expr(&mut |it| self.is_field(it)));
        let gives_no_access = match is_receiver && !passes_itself {
            true => is_inert || declared.result.class_id().is_none_or(is_stream) || walks && self.is_cursor(call),
            false => is_inert && !declared.is_constructor() || is_copy && !is_receiver,
        };
        let stores_no_null = |(parameter, argument): (&jvouch_semantics::model::Parameter, &Expr)| match &parameter.ty {
            Type::Variable(_) => self.is_object(argument),
            ty => is_immutable(ty) || *ty == Type::object(),
        };
        let only_reads = jvouch_effects::summary(db, jvouch_effects::Node::Method(call.method)).writes_nothing();
        called.built_in
            && gives_no_access
            && !call.receiver.as_ref().is_some_and(|it| {
                is_raw(db, &it.ty) || !is_receiver && Part::Expr(it).has_expr(&mut |it| self.is_field(it))
            })
            && (only_reads || is_receiver && declared.parameters.iter().zip(&call.arguments).all(stores_no_null))
    }

    /// Whether the call makes the cursor of a for-each, which the code cannot name.
    fn is_cursor(&self, call: &Call) -> bool {
        let mut found = false;
        walk_deep(&self.code.block, &mut |stmt| {
            if let StmtKind::Loop(it) = &stmt.kind
                && let jvouch_core::LoopKind::Iterable { cursor, .. } = it.kind
            {
                found |= matches!(self.first_value(cursor), Some(Value::Call(made)) if std::ptr::eq(&**made, call));
            }
        });
        found
    }

    fn is_object(&self, operand: &Expr) -> bool {
        let ExprKind::Local(local) = operand.kind else {
            return matches!(operand.kind, ExprKind::Constant(_) | ExprKind::This(_));
        };
        match (self.first_value(local), self.owner) {
            (Some(Value::Operand(value)), _) => self.is_object(value),
            (Some(Value::Call(call)), _) => call.dispatch.is_none() && returns_object(self.db, call.method),
            (Some(_), _) => true,
            (None, Owner::Method(id)) => {
                let position = self.code.parameters.iter().position(|it| it.id == local && !self.is_assigned(local));
                position.is_some_and(|it| contract(self.db, id).nullness.parameters[it])
            }
            (None, _) => false,
        }
    }
}
