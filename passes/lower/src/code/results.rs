//! What is known of a call's result before its postcondition is assumed.

use jvouch_contracts::*;
use jvouch_effects::{Traits, summary};
use jvouch_ir::{Sort, Term};
use jvouch_semantics::model::{ClassId, Flags, MethodId, Type};
use jvouch_semantics::{class, method};

use super::{Callee, Invocation};
use crate::builder::is_null;
use crate::lowerer::Lowerer;
use crate::memory::View;
use crate::spec::{Application, Scope};

impl Lowerer<'_> {
    pub(super) fn result_of(&mut self, call: &Invocation<'_>, callee: &Callee, scope: &Scope, ty: &Type) -> Term {
        let (id, called) = (call.site.method, contract(self.db, call.site.method));
        let is_unbounded = ty.is_integral()
            && is_source(self.db, id.class)
            && arithmetic(self.db, id.class, Some(id)).code == jvouch_semantics::Arith::Math;
        let result = match self.defined_result(call, callee, scope) {
            Some(result) => result,
            None if is_unbounded => self.arbitrary("result", Sort::Int),
            None => self.any_value("result", ty),
        };
        self.vocabulary.allocates |= is_reference(ty) && !is_immutable(ty);
        if let count @ 1.. = enum_constants_listed(self.db, id).len() {
            let facts = [self.length(&result).equals(&Term::int(count)), self.is_fresh(scope, &result)];
            let constants = self.holds_all_constants(&result, id.class, count);
            self.assume(Term::all(facts).and(&constants));
        }
        // A pure call gives what a spec means by it, if the result is no new object and nothing else can vary it.
        let is_quiet = |it: &jvouch_effects::Step| {
            summary(self.db, it.node).writes_nothing() && !summary(self.db, it.node).traits.contains(Traits::VARIES)
        };

        let is_wanted = !called.fixes_result()
            || is_source(self.db, id.class) && !jvouch_effects::standing(self.db, id).component.is_empty();
        let is_super = call.site.dispatch.is_none() && call.receiver.is_some() && self.is_overridable(id);
        if !called.is_pure || !is_wanted || !callee.steps.iter().all(is_quiet) {
            return result;
        }
        let receiver = call.receiver.clone().map(|it| (it, scope.this_class));
        let application = Application { method: id, receiver, arguments: call.arguments.clone(), is_super };
        let before = Scope { now: scope.old.clone(), ..scope.clone() };
        let is_string = ty.is_class(ClassId::named(STRING));
        if !is_reference(ty) || self.returns_no_new_object(id) {
            let meant = self.meaning_of_call(&before, &application);
            self.assume(result.equals(&meant));
            if is_unbounded {
                // One term for both keeps the products that they stand in alike.
                return self.pin("result", &meant);
            }
        } else if is_string && self.wants_string_contents() {
            let meant = self.meaning_of_call(&before, &application);
            let contents = [&result, &meant].map(|it| self.string_contents(it, &View::Current));
            self.assume(is_null(&result).equals(&is_null(&meant)).and(&contents[0].equals(&contents[1])));
        } else if called.built_in && !called.nullness.result {
            let meant = self.meaning_of_call(&before, &application);
            self.assume(is_null(&result).equals(&is_null(&meant)));
        }
        result
    }

    /// A count that a pure method's contract fixes, as a term, so that loop guesses can compare a counter with it.
    fn defined_result(&mut self, call: &Invocation<'_>, callee: &Callee, scope: &Scope) -> Option<Term> {
        let (id, ty) = (call.site.method, &method(self.db, call.site.method).result);
        let is_quiet = callee.steps.iter().all(|it| summary(self.db, it.node).writes_nothing());
        let (case, value) =
            self.definition_of(id).filter(|_| ty.is_integral() && is_quiet && contract(self.db, id).is_pure)?;
        let own = self.case_scope(scope, case);
        let value = self.spec(&own, value);
        let result = self.pin("result", &value);
        if arithmetic(self.db, id.class, Some(id)).code != jvouch_semantics::Arith::Math
            || !is_source(self.db, id.class)
        {
            self.assume_valid(&result, ty);
        }
        Some(result)
    }

    fn is_overridable(&self, id: MethodId) -> bool {
        let is_final_class = class(self.db, id.class).is_some_and(|it| it.flags.contains(Flags::FINAL));
        !is_final_class && !method(self.db, id).flags.intersects(Flags::FINAL | Flags::PRIVATE)
    }
}
