//! The contract of a method that has no code.

use crate::Kind;
use jvouch_contracts::*;
use jvouch_ir::{Quantifier, Term};
use jvouch_semantics::model::{ClassId, Code, Flags, MethodId, Span};
use jvouch_semantics::tree::Expr;
use jvouch_semantics::{Db, class, implementation, method};

use crate::Logic;
use crate::emitter::non_null;
use crate::memory::{Region, Snapshot, sort_of};
use crate::report::Obligation;
use crate::terms::Scope;

/// Whether the build has concrete classes for the method, and each overrides it. The overriders' proofs then show that
/// the contract can be met.
fn is_always_overridden(db: &dyn Db, id: MethodId) -> bool {
    let is_concrete =
        |it: &&ClassId| class(db, **it).is_some_and(|it| !it.is_interface() && !it.flags.contains(Flags::ABSTRACT));
    let mut concrete = descendants(db, id.class).iter().chain([&id.class]).filter(is_concrete).peekable();
    concrete.peek().is_some()
        && concrete.all(|it| implementation(db, *it, id).is_some_and(|it| it != id))
        && !jvouch_effects::has_lambdas(db, id.class)
}

impl Logic<'_> {
    /// Checks a method with no code. Its contract must be well defined and, for a model method, satisfiable.
    pub fn bare_contract(&mut self, id: MethodId, span: Span) {
        let db = self.db;
        self.adopt_method(id, span);
        let (declared, arguments) = (method(db, id), self.receive_declared(id));
        self.mark_entry();
        if self.activation.kind == Kind::Constructor {
            self.start_instance(false);
        }
        let this = self.activation.this.clone();
        self.take_on_contract(Some(id), this.as_ref(), &arguments);
        if declared.flags.contains(Flags::NATIVE) {
            self.trust(span, "this native method keeps its contract");
        }
        if !contract(db, id).is_pure {
            let frames = self.activation.writable.iter().map(|it| it.region.clone().guarded(&it.applies));
            let written =
                if contract(db, id).has_frame() { Region::Union(frames.collect()) } else { Region::Everything };
            self.havoc(&written, &[], None);
            self.allocate_some();
            for (owner, is_static, object) in self.own_invariants(true, true) {
                let scope = self.code_scope();
                let holds = self.invariant(&scope, owner, is_static, &object);
                self.assume(holds);
            }
        }
        let result = (!declared.result.is_void()).then(|| self.any_value("result", &declared.result));
        result.iter().filter(|_| contract(db, id).nullness.result).for_each(|it| self.assume(non_null(it)));
        let is_model = declared.flags.contains(Flags::MODEL)
            && (!declared.flags.contains(Flags::ABSTRACT) || declared.is_static());
        for open in self.activation.cases.clone().into_iter().filter(|it| it.is_own) {
            let scope = Scope { result: result.clone(), limits_reads: is_model, ..self.exit_scope(&open) };
            self.conditions(&scope, open.case.ensures());
        }
        if is_model || declared.flags.contains(Flags::MODEL) && !is_always_overridden(db, id) {
            self.prove_satisfiable(id, span);
        }
    }

    fn prove_satisfiable(&mut self, id: MethodId, span: Span) {
        let (ty, cases) = (&method(self.db, id).result, self.activation.cases.clone());
        let (bound, any) = self.bound(sort_of(ty));
        let definition = cases
            .iter()
            .find_map(|open| Some((open, open.case.ensures().find_map(defining_value)?)))
            .filter(|_| cases.len() == 1);
        let witness = definition.filter(|(_, value)| sort_of(&value.ty) == sort_of(ty) && self.is_usable(value));
        let witness = witness.map(|(open, value)| {
            let scope = Scope { is_checked: false, ..self.exit_scope(open) };
            self.term(&scope, value)
        });
        let (result, binders) = witness.map_or((any, vec![bound]), |it| (it, Vec::new()));
        let mut facts =
            vec![if binders.is_empty() { Term::bool(true) } else { self.is_valid(&result, ty, &Snapshot::Current) }];
        facts.extend(contract(self.db, id).nullness.result.then(|| non_null(&result)));
        for open in cases.iter().filter(|it| !it.case.is_exceptional()) {
            let scope = Scope {
                result: Some(result.clone()),
                is_checked: false,
                binders: binders.clone(),
                ..self.exit_scope(open)
            };
            let is_definition = |it: &&Expr| {
                binders.is_empty()
                    && definition.is_some_and(|(_, value)| defining_value(it).is_some_and(|it| std::ptr::eq(it, value)))
            };
            facts.push(open.applies.implies(
                &self.conjunction(&scope, open.case.ensures().flat_map(conjuncts).filter(|it| !is_definition(it))),
            ));
        }
        let exists = Term::quantify(Quantifier::Exists, binders, Vec::new(), Term::all(facts));
        self.check(
            exists,
            Obligation::new(Code::Postcondition, span, "no result may meet the contract of this model method"),
        );
    }
}
