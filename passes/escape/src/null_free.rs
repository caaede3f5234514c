//! Confined collections that are never given null.

use jvouch_contracts::*;
use jvouch_core::{Body, Call, Operands, Stmt, StmtKind, Value, body, walk_deep};
use jvouch_semantics::model::{FieldId, Flags, Type};
use jvouch_semantics::tree::{Expr, ExprKind, LocalId, Owner, Part};
use jvouch_semantics::{Db, FieldKey, class, classes_in, field, method, owners};

/// Whether a private field only holds new, empty collections, and each call on one keeps null out of it.
///
/// A generic method cannot create an element, so it can only store an argument of the element type.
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

    /// Whether the operand is the field, or a view, a cursor or an entry through which that may be written.
    fn gives_access(&self, operand: &Expr) -> bool {
        let local = match &operand.kind {
            ExprKind::Convert { operand, .. } => return self.gives_access(operand),
            ExprKind::Local(local) => *local,
            _ => return self.is_field(operand),
        };
        match self.first_value(local) {
            Some(Value::Operand(value)) => self.gives_access(value),
            Some(Value::Call(call)) => {
                // A stream cannot write its source, but an entry in it can.
                let is_stream = class_of(self.db, &operand.ty)
                    .is_some_and(|it| element_test(self.db, it).is_some() && !holds_elements(self.db, it));
                let leads_on = |it: &Expr| self.gives_access(it) && (!is_stream || self.has_entries(it));
                call.operands().into_iter().any(leads_on) && self.leads_back(call, &operand.ty)
            }
            _ => false,
        }
    }

    /// Whether a result of this type may give write access to an operand of the call.
    fn leads_back(&self, call: &Call, ty: &Type) -> bool {
        let (db, declared) = (self.db, &method(self.db, call.method).result);
        let Some(class) = class_of(db, ty).filter(|it| is_in_jdk(db, *it) && !is_immutable(ty)) else { return false };
        let is_element = field(db, self.id)
            .ty
            .as_class()
            .is_some_and(|it| it.arguments().iter().any(|it| class_of(db, it) == Some(class)));
        let is_copy =
            holds_elements(db, class) && (declared.is_variable() || shared_by_result(db, call.method).is_empty());
        !is_copy && (!declared.is_variable() || !is_element)
    }

    fn is_harmless(&self, stmt: &Stmt) -> bool {
        let names_it = |it: &Expr| Part::Expr(it).has_expr(&mut |it| self.gives_access(it));
        match &stmt.kind {
            StmtKind::Unsupported(_) => false,
            _ if !stmt.operands().into_iter().any(names_it) => true,
            StmtKind::Check(_) | StmtKind::If { .. } | StmtKind::Monitor { .. } => true,
            StmtKind::Let(variable, Value::Operand(value)) => {
                is_immutable(&variable.ty) || self.gives_access(value) && !self.is_assigned(variable.id)
            }
            StmtKind::Write { place, value } => self.is_field(place) && self.is_empty(value),
            // The field is confined, so a view that is returned cannot write it.
            StmtKind::Return(Some(view))
                if class_of(self.db, &view.ty).is_none_or(|it| holds_elements(self.db, it))
                    && !self.has_entries(view) =>
            {
                matches!(self.owner, Owner::Method(id) if !method(self.db, id).flags.contains(Flags::PRIVATE))
                    && !self.is_in_lambda(stmt)
            }
            _ => stmt.call().is_some_and(|call| self.is_harmless_call(call)),
        }
    }

    fn is_in_lambda(&self, stmt: &Stmt) -> bool {
        !self.code.has(|it| std::ptr::eq(it, stmt))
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
        // A capacity, a class or a comparator adds no elements.
        let is_setting = |it: &jvouch_semantics::model::Parameter| {
            it.ty.is_primitive()
                || it.ty.class_id().is_some_and(|it| it.0 != OBJECT && !holds_elements(self.db, it) && it.0 != ITERABLE)
        };
        uses == 1
            && is_in_jdk(self.db, new.class)
            && method(self.db, new.constructor.method).parameters.iter().all(is_setting)
    }

    fn is_harmless_call(&self, call: &Call) -> bool {
        let (db, declared, applied) = (self.db, method(self.db, call.method), applied_parameters(self.db, call.method));
        let (receiver, parameters) = (
            call.receiver.as_ref().filter(|it| self.gives_access(it)),
            declared.parameters.iter().zip(&call.arguments),
        );
        let writes = !jvouch_effects::summary(db, jvouch_effects::Node::Method(call.method)).writes_nothing();
        let is_function = |ty: &Type| {
            ty.class_id().is_some_and(|it| !holds_elements(db, it) && class(db, it).is_some_and(|it| it.is_interface()))
        };
        // A map can be written through an entry, so no entry may go into a copy or to a function that writes.
        let shows_entries = receiver.is_some_and(|it| self.has_entries(it));
        let is_source = receiver.and_then(|it| class_of(db, &it.ty)).is_some_and(|it| element_test(db, it).is_some());
        let gathers = declared.result.is_variable()
            || declared.result.class_id().map_or(declared.result.element().is_some(), |it| holds_elements(db, it));
        if shows_entries && is_source && gathers
            || call.arguments.iter().any(|it| self.gives_access(it) && self.has_entries(it))
        {
            return false;
        }
        let is_safe =
            |(index, (parameter, argument)): (usize, (&jvouch_semantics::model::Parameter, &Expr))| match &parameter.ty
            {
                // An argument is only read, and not kept, if the parameter is declared as a collection.
                ty if self.gives_access(argument) => {
                    ty.class_id().is_some_and(|it| holds_elements(db, it))
                        && (!writes || declared.is_constructor() || call.receiver.is_some() || self.only_reorders(call))
                }
                _ if receiver.is_none() && call.receiver.is_some() => true,
                ty if is_function(ty) && shows_entries => self.only_reads(argument),
                _ if !writes || call.receiver.is_none() && !declared.is_constructor() && self.only_reorders(call) => {
                    true
                }
                Type::Variable(_) => self.is_object(argument),
                // If such a function returns null, a map removes the entry instead of storing null.
                ty => {
                    is_immutable(ty)
                        || *ty == Type::object()
                        || applied.contains(&index)
                        || is_function(ty) && !self.gives_elements(ty)
                }
            };
        contract(db, call.method).built_in
            && contract(db, call.method).has_frame()
            && (call.arguments.is_empty() || !call.receiver.as_ref().is_some_and(|it| is_raw(db, &it.ty)))
            && parameters.enumerate().all(is_safe)
    }

    /// Whether the view yields map entries, judged by a type argument that the field's own type lacks.
    fn has_entries(&self, view: &Expr) -> bool {
        let own = field(self.db, self.id).ty.as_class().map_or(&[][..], |it| it.arguments());
        let is_entry = |it: &Type| {
            class_of(self.db, it).is_some_and(|class| is_in_jdk(self.db, class) && !is_immutable(it))
                && !own.contains(it)
        };
        view.ty.as_class().is_some_and(|it| it.arguments().iter().any(is_entry))
    }

    /// Whether a static method that writes its argument takes nothing that it could store.
    fn only_reorders(&self, call: &Call) -> bool {
        let others = method(self.db, call.method).parameters.iter().skip(1);
        others.map(|it| &it.ty).all(|it| {
            is_immutable(it)
                || it.class_id().is_some_and(|own| !holds_elements(self.db, own)) && !self.gives_elements(it)
        })
    }

    /// Whether a function of the type has a result that could be stored.
    fn gives_elements(&self, function: &Type) -> bool {
        let above =
            function.class_id().into_iter().flat_map(|it| supertypes(self.db, it)).filter_map(|it| class(self.db, *it));
        above.flat_map(|it| &it.methods).any(|it| is_function_method(self.db, it.id) && it.result.is_variable())
    }

    fn only_reads(&self, function: &Expr) -> bool {
        let ExprKind::Local(local) = function.kind else { return false };
        match self.first_value(local) {
            Some(Value::Lambda(_)) => {
                jvouch_effects::summary(self.db, jvouch_effects::Node::Lambda(self.owner, function.span))
                    .writes_nothing()
            }
            Some(Value::Call(call)) => {
                contract(self.db, call.method).built_in
                    && call.operands().into_iter().all(|it| is_immutable(&it.ty) || self.only_reads(it))
            }
            _ => false,
        }
    }

    fn is_object(&self, operand: &Expr) -> bool {
        let ExprKind::Local(local) = operand.kind else {
            return match &operand.kind {
                ExprKind::Field { field, .. } => {
                    is_non_null_field(self.db, *field) && !crate::index::is_constructing(self.db, self.owner)
                }
                ExprKind::Convert { operand, .. } => self.is_object(operand),
                ExprKind::Conditional { then, otherwise, .. } => self.is_object(then) && self.is_object(otherwise),
                kind => matches!(kind, ExprKind::Constant(_) | ExprKind::This(_)),
            };
        };
        match (self.first_value(local), self.owner) {
            (Some(Value::Operand(value)), _) => self.is_object(value),
            (Some(Value::Call(call)), _) => {
                let overriders = call.dispatch.into_iter().flat_map(|it| implementations(self.db, call.method, it));
                overriders.map(|it| it.1).chain([call.method]).all(|it| returns_object(self.db, it))
            }
            (Some(_), _) => true,
            (None, Owner::Method(id)) => {
                let position = self.code.parameters.iter().position(|it| it.id == local && !self.is_assigned(local));
                position.is_some_and(|it| contract(self.db, id).nullness.parameters[it])
            }
            (None, _) => false,
        }
    }
}
