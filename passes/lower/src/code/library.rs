//! The parts of the JDK's model that its specs cannot say.

use jvouch_contracts::*;
use jvouch_effects::{Node, Traits, summary};
use jvouch_ir::{Sort, Statement, Term};
use jvouch_semantics::model::{ClassId, Code, FieldId, MethodId, Type};
use jvouch_semantics::tree::{Expr, ExprKind, ForEach, LocalId, Part, Stmt, StmtKind};
use jvouch_semantics::{Db, method};

use super::calls::Role;
use super::{Callee, Invocation};
use crate::builder::{non_null, null};
use crate::lowerer::Lowerer;
use crate::memory::{Cell, View};
use crate::report::Obligation;
use crate::spec::{Application, Query, Scope};

/// `computeIfAbsent` gives null only if its function does.
pub(super) fn computes_an_object(db: &dyn Db, call: &Invocation<'_>) -> bool {
    let id = call.site.method;
    let is_new =
        |value: &Expr| matches!(value.kind, ExprKind::New(_) | ExprKind::NewArray { .. } | ExprKind::ArrayLiteral(_));
    contract(db, id).built_in
        && method(db, id).name == "computeIfAbsent"
        && matches!(call.operands.last().map(|it| &it.kind), Some(ExprKind::Lambda(lambda))
            if matches!(&lambda.body.statements[..], [Stmt { kind: StmtKind::Return(Some(value)), .. }] if is_new(value)))
}

impl Lowerer<'_> {
    /// The invariants of the JDK's classes among `known` and its supertypes, which always hold.
    pub fn assume_built_in_invariants(&mut self, scope: &Scope, object: &Term, known: ClassId) {
        let owners =
            supertypes(self.db, known).iter().filter(|it| built_in_invariants(self.db, **it, false).next().is_some());
        let owners: Vec<ClassId> = owners.copied().collect();
        if owners.iter().any(|it| self.queries.is_expanding(Query::BuiltInInvariant(*it))) {
            return;
        }
        for &class in &owners {
            let inner = self.invariant_scope(scope, class, false, object);
            let clauses = built_in_invariants(self.db, class, false);
            let holds = self.expanding(Query::BuiltInInvariant(class), |this| this.conjunction(&inner, clauses));
            let is_such = self.has_class_at_least(object, known, class);
            self.assume(null().less(object).and(&is_such).implies(&holds));
        }
    }

    pub fn assume_built_in_static_invariants(&mut self, scope: &Scope, class: ClassId) {
        let query = Query::BuiltInInvariant(class);
        if !self.queries.is_expanding(query) && built_in_invariants(self.db, class, true).next().is_some() {
            let (inner, clauses) =
                (self.invariant_scope(scope, class, true, &null()), built_in_invariants(self.db, class, true));
            let holds = self.expanding(query, |this| this.conjunction(&inner, clauses));
            self.assume(holds);
        }
    }

    /// What the static types of a call's arguments, and the class of what it makes, say to a built-in contract.
    pub(super) fn assume_of_operands(&mut self, call: &Invocation<'_>) {
        let classes = call.operands.iter().map(|it| class_of(self.db, &unconverted(it).ty));
        let made = call.receiver.as_ref().filter(|_| call.role != Role::Plain);
        let mut objects: Vec<_> =
            call.arguments.iter().zip(classes).filter_map(|(it, class)| Some((it, class?))).collect();
        objects.retain(|(_, class)| is_stream(self.db, *class) || is_kind_of_container(self.db, *class));
        for (object, class) in objects.into_iter().chain(made.map(|it| (it, call.site.method.class))) {
            self.assume_built_in_invariants(&self.code_scope(), object, class);
        }
    }

    /// A for-each whose body changes the very collection that it walks must not go on.
    pub(super) fn forbid_concurrent_change(&mut self, each: &ForEach, body: &Stmt, cursor: &Term) {
        let iterator = ClassId::named(ITERATOR);
        let is_named_alike = |a: &Expr, b: &Expr| match (&a.kind, &b.kind) {
            (ExprKind::Field { field: a, .. }, ExprKind::Field { field: b, .. }) => a == b,
            (a, b) => matches!(a, ExprKind::Local(_)) && a == b,
        };
        let walked = match &each.source.kind {
            ExprKind::Call(view) if viewed_type(self.db, view.method).is_some() => {
                view.receiver.as_ref().unwrap_or(&each.source)
            }
            _ => &each.source,
        };
        let changes_it = |expr: &Expr| {
            let ExprKind::Call(call) = &expr.kind else { return false };
            let revises = |slot: &HeapField| matches!(slot, HeapField::Declared(id) if is_container_field(self.db, *id, "revision"));
            call.receiver.as_ref().is_some_and(|it| is_named_alike(it, walked))
                && summary(self.db, Node::Method(call.method)).writes.keys().any(revises)
        };
        let is_concurrent = class_of(self.db, &walked.ty).is_some_and(|it| it.0.starts_with("java/util/concurrent/"));
        let Some(method) = nullary_method(self.db, iterator, "isInStep").filter(|_| !is_concurrent) else { return };
        if Part::Stmt(body).has_expr(&mut |it| changes_it(it)) {
            let application = Application {
                method,
                receiver: Some((cursor.clone(), iterator)),
                arguments: Vec::new(),
                is_super: false,
            };
            let is_in_step = self.query(&self.code_scope(), &application);
            let obligation =
                Obligation::new(Code::Precondition, walked.span, "`{}` may be changed while this loop walks it");
            self.fault(is_in_step, ClassId::named(CONCURRENT_MODIFICATION), obligation.quoting(walked.span));
        }
    }

    /// Whether the call changes a map that may drop its eldest entry, against what the specs of `Map` say.
    pub(super) fn may_evict(&mut self, call: &Invocation<'_>) -> Term {
        let (id, called) = (call.site.method, contract(self.db, call.site.method));
        let changes_map = called.built_in
            && !called.is_pure
            && call.role == Role::Plain
            && extends(self.db, id.class, ClassId::named(MAP));
        let Some(map) = call.receiver.as_ref().filter(|_| changes_map && method(self.db, id).name != "clear") else {
            return Term::bool(false);
        };
        let subclasses = descendants(self.db, ClassId::named("java/util/LinkedHashMap"))
            .iter()
            .filter_map(|it| jvouch_semantics::class(self.db, *it));
        let evicting = subclasses.filter(|it| it.methods.iter().any(|it| it.name == "removeEldestEntry"));
        Term::any(evicting.map(|it| self.is_instance(map, &Type::class(it.id))).collect::<Vec<_>>())
    }

    /// No frame lists what a writer or an atomic holds, but a query that may read anything sees it change.
    pub(super) fn forget_unmodelled_state(&mut self, call: &Invocation<'_>, callee: &Callee) {
        let (id, called) = (call.site.method, contract(self.db, call.site.method));
        let is_modelled = |it: &ClassId| {
            is_container(*it) || matches!(&*it.0, ITERATOR | "java/lang/Iterable" | "java/io/PrintStream")
        };
        let has_state = !called.built_in
            || call.role == Role::Plain
                && call.receiver.is_some()
                && !supertypes(self.db, id.class).iter().any(is_modelled);
        if has_state
            && !called.is_pure
            && callee.steps.iter().any(|it| summary(self.db, it.node).traits.contains(Traits::VARIES))
        {
            self.change_world();
        }
    }

    /// States that a local container holds no null, if the code never gives it one.
    pub(super) fn recall_no_nulls(&mut self, local: LocalId, container: &Term, ty: &Type) {
        let is = |root| ty.class_id().is_some_and(|it| extends(self.db, it, ClassId::named(root)));
        if !self.activation.null_free.contains(&local) || !(is(MAP) || is(COLLECTION)) {
            return;
        }
        let is_map = is(MAP);
        let (bound, at) = self.bound(Sort::Int);
        let mut read =
            |owner, name| self.native_field(owner, name).map(|slot| self.load(slot, container, &View::Current));
        let (held, is_held) = match (is_map, is_map.then(|| read(MAP, "stored").zip(read(MAP, "present"))).flatten()) {
            (_, Some((stored, present))) => (stored.select(&at), non_null(&present.select(&at))),
            (false, _) if let Some(items) = read(COLLECTION, "items") => {
                (self.sequence_element(&items, &at), at.within(&null(), &self.sequence_length(&items)))
            }
            _ => return,
        };
        self.emit(Statement::Background(Term::for_each(vec![bound], &held, is_held.implies(&non_null(&held)))));
    }

    /// States that the value is not null, if `source` calls `accessor` on a local that is never given null.
    pub(super) fn recall_non_null_value(&mut self, value: &Term, source: &Expr, accessor: &str) {
        if local_called(self.db, source, accessor).is_some_and(|it| self.activation.null_free.contains(&it)) {
            self.assume(non_null(value));
        }
    }

    /// In a build that makes no irregular set or map, for one, there is none.
    pub fn is_always_false(&self, id: FieldId) -> bool {
        is_container(id.class)
            && jvouch_effects::absent_flags(self.db).iter().any(|it| is_container_field(self.db, id, it))
    }

    /// The value of a model method that only the verifier can define.
    pub fn native_query(&mut self, scope: &Scope, id: MethodId) -> Option<Term> {
        let is_on_entry = id.class.0 == "java/util/Objects" && method(self.db, id).name == "isAsOnEntry";
        is_on_entry.then(|| self.cell(Cell::World, &scope.now).equals(&self.first_world()))
    }

    pub fn name_first_world(&mut self) {
        if let Some(world) = self.heap.get(&Cell::World).map(Term::from) {
            let first = self.first_world();
            self.assume(world.equals(&first));
        }
    }

    fn first_world(&mut self) -> Term {
        self.apply("first world", &[], Sort::Int)
    }
}
