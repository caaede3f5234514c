//! What a caller may assume once a call has returned or thrown.

use jvouch_contracts::*;
use jvouch_effects::summary;
use jvouch_ir::Term;
use jvouch_semantics::model::{ClassId, MethodId, Type};
use jvouch_semantics::tree::*;
use jvouch_semantics::{erasure, method};

use super::calls::Role;
use super::exceptions::Thrown;
use super::library::computes_an_object;
use super::{Callee, Invocation};
use crate::builder::{non_null, null};
use crate::lowerer::Lowerer;
use crate::memory::{Cell, Region, View};
use crate::report::Shown;
use crate::spec::Scope;

impl Lowerer<'_> {
    /// The invariants, and the constraints or `initially` clauses, that a method which is no helper leaves true.
    pub(super) fn assume_class_promises(&mut self, id: MethodId, scope: &Scope) {
        let declared = method(self.db, id);
        if contract(self.db, id).is_helper
            || !has_class_contract(self.db, id.class) && !has_class_contract(self.db, scope.this_class)
        {
            return;
        }
        let known = if declared.is_constructor() { id.class } else { scope.this_class };
        let mut facts = vec![self.invariant(scope, id.class, true, &null())];
        for (this, owner) in
            scope.this.iter().flat_map(|this| invariant_owners(self.db, known).iter().map(move |it| (this, it)))
        {
            // Where a subclass's invariant was broken before the call, an inherited method leaves it so.
            if extends(self.db, id.class, *owner) {
                facts.push(self.invariant(scope, *owner, false, this));
            }
        }
        for (class, clause) in history_clauses(self.db, id.class, declared.is_constructor(), scope.this.is_some()) {
            facts.push(self.conjunction(&Scope { class, parameters: Vec::new(), ..scope.clone() }, [clause]));
        }
        self.assume(Term::all(facts));
    }

    pub(super) fn exceptional_return(
        &mut self,
        call: &Invocation<'_>,
        callee: &Callee,
        scope: &Scope,
        cases: &[(&ContractCase, Term)],
        name: &str,
    ) {
        let declared = call.throws.iter().map(|it| class_of(self.db, it).unwrap_or_else(|| ClassId::named(THROWABLE)));
        let mut classes: Vec<ClassId> = declared.chain(self.inferred_throws(callee)).collect();
        if cases.iter().any(|(case, _)| case.is_exceptional())
            && code_of(self.db, Owner::Method(call.site.method)).is_none()
        {
            classes.extend(
                cases
                    .iter()
                    .all(|(it, _)| it.named_exceptions().next().is_none())
                    .then(|| ClassId::named(RUNTIME_EXCEPTION)),
            );
        }
        let from_callbacks =
            callee.steps.iter().any(|it| !it.obeys_frame && !summary(self.db, it.node).throws.is_empty());
        let binding: Vec<_> = cases
            .iter()
            .filter(|(it, _)| !it.is_built_in() || contract(self.db, call.site.method).built_in && !from_callbacks)
            .collect();
        let is_normal =
            Term::any(binding.iter().filter(|(it, _)| it.spec.behavior == Behavior::Normal).map(|it| it.1.clone()));
        if classes.is_empty() || is_normal.as_bool() == Some(true) || !self.throw_matters() {
            return;
        }
        self.maybe(|this| {
            this.assume(is_normal.not());
            this.allocate_some();
            let value = this.any_exception(&classes);
            for (case, applies) in binding {
                let own = this.case_scope(scope, case);
                for clause in &case.spec.clauses {
                    let said = this.exceptional_clause(&own, clause, &value);
                    said.into_iter().for_each(|it| this.assume(applies.implies(&it)));
                }
            }
            this.throw(Thrown { value, classes, span: call.span, cause: format!("`{name}` may throw") });
        });
    }

    pub(super) fn normal_return(
        &mut self,
        call: &Invocation<'_>,
        callee: &Callee,
        mut scope: Scope,
        cases: &[(&ContractCase, Term)],
    ) -> Term {
        let (id, declared) = (call.site.method, method(self.db, call.site.method));
        let called = contract(self.db, id);
        let result = match (&call.receiver, &declared.result) {
            (Some(object), _) if call.role != Role::Plain => object.clone(),
            (_, Type::Void) => null(),
            (_, ty) => self.result_of(call, callee, &scope, &erasure(self.db, ty)),
        };
        if called.nullness.result || computes_an_object(self.db, call) {
            self.assume(non_null(&result));
        }
        if call.role != Role::Plain {
            self.assume_class_promises(id, &scope);
        }
        self.assume_of_operands(call);
        self.learn_record_equality(&scope, id, call.receiver.as_ref(), &call.arguments, &result);
        scope.result = Some(result.clone());
        let is_binding = self.may_evict(call).not();
        for (case, applies) in cases {
            let own = self.case_scope(&scope, case);
            if !called.is_pure && case.linear_targets().iter().any(|(it, _)| is_result(it)) {
                self.consume_old_result(&result, &scope);
            }
            let promised =
                if case.is_exceptional() { Term::bool(false) } else { self.conjunction(&own, case.ensures()) };
            self.assume(applies.and(&is_binding).implies(&promised));
            self.show_changed_states(&own, case, call);
        }
        result
    }

    /// The states of a new object were never known, so only an old result needs forgetting.
    fn consume_old_result(&mut self, result: &Term, scope: &Scope) {
        let is_old = result.less(&self.allocation(&scope.old));
        self.havoc(&Region::Cell(HeapField::AllStates, result.clone()).guarded(&is_old), &[], None);
    }

    fn show_changed_states(&mut self, scope: &Scope, case: &ContractCase, call: &Invocation<'_>) {
        if contract(self.db, call.site.method).is_pure && call.role == Role::Plain {
            return;
        }
        let by = Some(self.callee_name(call.site.method).as_str().into());
        let mut objects: Vec<Term> =
            case.linear_targets().into_iter().map(|(target, _)| self.spec(scope, target)).collect();
        objects.dedup();
        for slot in self.known_slots() {
            let HeapField::State(state) = slot else { continue };
            for object in &objects {
                let value = self.cell(Cell::HeapField(slot), &View::Current).select(object);
                self.watch(Shown::StateChange { state, by, span: call.span }, vec![object.clone(), value]);
            }
        }
    }
}
