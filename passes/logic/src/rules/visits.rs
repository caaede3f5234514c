//! Lambdas that a collection or a stream calls with its elements.

use jvouch_contracts::{HeapField, element_test, is_reference, nullary_method};
use jvouch_core::{FIRST_TEMPORARY, Lambda, Loop, LoopKind};
use jvouch_effects::Traits;
use jvouch_ir::{Label, Sort, Term, Variable};
use jvouch_semantics::model::{ClassId, Code, Flags, MethodId, Span, SpecType, Type};
use jvouch_semantics::tree::{self, LocalId};
use jvouch_semantics::{class, method};

use super::functions::call_of;
use crate::memory::{HeapVariable, Region};
use crate::terms::PureCall;
use crate::{Applied, Client, Closure, Invocation, Logic, guarded, non_null, repeat, run_closure};

/// The accumulated value of a fold when its loop ends, and the value's type.
pub struct Folded(Term, Type);

/// The class of the collection or stream that supplies a lambda's elements, and what may be written while it does.
pub struct Source {
    pub class: ClassId,
    /// Its `reads` are those of the functions that make the elements.
    pub written: jvouch_effects::Summary,
}

/// Proves a lambda for all elements that the operand of a library method may give it.
pub fn prove_for_elements<'db, C: Client<'db>>(
    client: &mut C,
    function: &Term,
    (source, source_method): (&Term, MethodId),
    Source { class: known, written }: Source,
    run: impl FnOnce(&mut C, &Variable, Label),
) {
    let logic = client.logic();
    let Some(closure) = logic.closure_in(function).cloned() else { return };
    client.maybe(|client| {
        let logic = client.logic();
        // Later elements are computed after earlier iterations have written, so havoc first if those writes can affect
        // them. Any array counts, since the source may be a view of it.
        let is_read = |it: &HeapField| matches!(it, HeapField::Elements(_)) || written.reads.contains_key(it);
        let writes_unlisted = written.traits.intersects(Traits::WRITES_BEYOND_ITS_LIST) && !written.reads.is_empty();
        if writes_unlisted || written.writes.keys().any(is_read) {
            logic.forget(&written);
        }
        let (elements, are_given) = logic.any_elements(source, known, &closure.lambda.body.parameters);
        let is_void = logic.voids_contract(source_method, source, known, false);
        logic.assume(non_null(source).and(&is_void.or(&are_given)));
        let walked = jvouch_contracts::holds_elements(logic.db, known).then_some((source, known));
        run_last(client, (function, closure), &elements, (&written, walked), run);
    });
}

/// Runs the lambda once, after any number of other runs, and ends the path.
pub(super) fn run_last<'db, C: Client<'db>>(
    client: &mut C,
    (function, closure): (&Term, Closure<'db>),
    arguments: &[Term],
    (written, walked): (&jvouch_effects::Summary, Option<(&Term, ClassId)>),
    run: impl FnOnce(&mut C, &Variable, Label),
) {
    let logic = client.logic();
    logic.forget(written);
    let call = call_of(closure.lambda.implements[0], closure.span);
    let invocation = logic.invocation_of(&call, Some(function.clone()), arguments);
    let stamp = |logic: &mut Logic<'db>| walked.map(|(source, known)| logic.visit_state(source, known)[1].clone());
    let (before, obligations) = (stamp(logic).map(|it| logic.pin("visit", &it)), logic.obligations.len());
    let needs = if written.writes_nothing() { Vec::new() } else { logic.standing_invariants() };
    // An exception is dropped here, since the library call that runs the lambda accounts for it.
    guarded(client, Vec::new(), |client| _ = run_closure(client, &invocation, closure, run), |_| {}, |_, _, _| {});
    let logic = client.logic();
    // The lambda's proof assumed that each element was in the collection at the start, so it must not change that.
    if let Some((before, after)) = before.zip(stamp(logic)).filter(|_| logic.obligations.len() > obligations) {
        let message = "this function may change the collection whose elements it is given";
        logic.check(before.equals(&after), crate::Obligation::new(Code::Precondition, call.span, message));
    }
    // The library may run other callbacks between two runs, and its caller assumes that the invariants are restored.
    needs.iter().for_each(|it| logic.prove_invariant(it, call.span, "when this lambda ends"));
    logic.pack_after(call.span);
    client.out().stop();
}

/// Translates a method such as `forEach` or `reduce` as a loop that calls the lambda once in each iteration. As long as
/// the source is unchanged, there is one iteration for each of its elements.
pub fn visit_elements<'db, C: Client<'db>>(
    client: &mut C,
    invocation: &mut Invocation<'_>,
    closure: Closure<'db>,
    run: impl FnOnce(&mut C, &Variable, Label),
) -> Option<Folded> {
    let (logic, span, lambda) = (client.logic(), invocation.call.span, closure.span);
    let (source, known, function) =
        (invocation.receiver.as_ref()?, invocation.call.dispatch?, invocation.arguments.last()?);
    let start = logic.visit_state(source, known).map(|it| logic.pin("visit", &it));
    let is_modelled = logic.voids_contract(invocation.call.method, source, known, false).not();
    let variable = |below: u32, name: &str, ty: Type| {
        let (id, flags) = (LocalId(FIRST_TEMPORARY - below), Flags::empty());
        tree::Variable { id, name: name.into(), ty, flags, modifiers: Default::default(), span }
    };
    let (count, scope) = (variable(0, "\\count", Type::Spec(SpecType::BigInt)), logic.open_scope());
    // Declare the source as a variable, since candidate invariants mention only the objects in scope.
    logic.declare_with(&variable(1, "source#", Type::class(known)), source.clone(), span);
    let (parameters, gathered) =
        (&closure.lambda.body.parameters[..], variable(2, "gathered#", closure.lambda.body.result.clone()));
    let first = logic.first_of_fold(invocation, closure.lambda, &is_modelled);
    let so_far = first.map(|it| logic.declare_with(&gathered, it, span));
    let (id, is_counted) = (count.id, so_far.is_none() || invocation.arguments.len() > 1);
    let it =
        Loop { specs: Default::default(), count: Some(count), kind: LoopKind::While(Vec::new()), body: Vec::new() };
    client.labelled(|client, end| {
        repeat(client, &it, span, |client| {
            let logic = client.logic();
            if !jvouch_contracts::holds_elements(logic.db, known) {
                let class = if so_far.is_some() { "IllegalStateException" } else { "RuntimeException" };
                let cause = "the stream may throw".to_owned();
                logic.may_throw_any(vec![ClassId::named(&format!("java/lang/{class}"))], span, cause);
            }
            let (now, rounds) = (logic.visit_state(source, known), logic.local(id, &Type::INT));
            let is_steady =
                [is_modelled, Term::int(0).at_most(&start[0]), now[0].equals(&start[0]), now[1].equals(&start[1])];
            let (is_steady, goes_on) = (Term::all(is_steady), logic.arbitrary("goes on", Sort::Bool));
            // A fold with no initial value starts from the first element, and so has one iteration fewer.
            let last = if is_counted {
                start[0].clone()
            } else {
                start[0].less(&Term::int(1)).choose(&Term::int(0), &start[0].minus(&Term::int(1)))
            };
            logic.assume(is_steady.implies(&rounds.at_most(&last).and(&goes_on.equals(&rounds.less(&last)))));
            client.when(goes_on.not(), |client| client.out().exit(end));
            let logic = client.logic();
            let (elements, are_given) = logic.any_elements(source, known, &parameters[usize::from(so_far.is_some())..]);
            logic.assume(is_steady.implies(&are_given));
            let (call, earlier) =
                (call_of(closure.lambda.implements[0], lambda), so_far.iter().map(|it| logic.pin("gathered", it)));
            let arguments: Vec<Term> = earlier.chain(elements).collect();
            let inner = logic.invocation_of(&call, Some(function.clone()), &arguments);
            let value = run_closure(client, &inner, closure, run);
            so_far.iter().for_each(|_| client.logic().assign_local(gathered.id, value.clone(), span));
        })
    });
    let logic = client.logic();
    logic.close_scope(scope);
    if jvouch_contracts::holds_elements(logic.db, known)
        && jvouch_contracts::concurrent_class(logic.db, known).is_none()
        && logic.throw_matters()
    {
        let [_, stamp] = logic.visit_state(source, known);
        let changed = vec![ClassId::named("java/util/ConcurrentModificationException")];
        logic.throw_unless(
            &stamp.equals(&start[1]),
            changed,
            span,
            "the function may change what is walked".to_owned(),
        );
    }
    invocation.applied.push(Applied::of_lambda(span, lambda));
    so_far.filter(|_| is_counted && is_reference(&gathered.ty)).map(|it| Folded(it, gathered.ty))
}

impl Logic<'_> {
    /// The initial value of a fold's accumulator. None if the method is not a fold.
    fn first_of_fold(&mut self, invocation: &Invocation<'_>, lambda: &Lambda, is_modelled: &Term) -> Option<Term> {
        let (source, known) = invocation.receiver.as_ref().zip(invocation.call.dispatch)?;
        match &invocation.arguments[..] {
            _ if method(self.db, invocation.call.method).result.is_void() => None,
            [first, _] => Some(first.clone()),
            _ => {
                let (mut elements, are_given) = self.any_elements(source, known, &lambda.body.parameters[..1]);
                let [count, _] = self.visit_state(source, known);
                self.assume(is_modelled.and(&Term::int(0).less(&count)).implies(&are_given));
                elements.pop()
            }
        }
    }

    /// Carries over to the result only non-nullness and simple properties of the accumulated value, because a parallel
    /// fold may group its calls differently.
    pub fn finish_fold(&mut self, Folded(gathered, ty): Folded, result: &Term) {
        let (db, mut facts) = (self.db, vec![non_null(result)]);
        for (known, declared) in ty
            .class_id()
            .and_then(|it| class(db, it))
            .into_iter()
            .flat_map(|it| it.methods.iter().map(|own| (it.id, own)))
        {
            if super::candidates::is_trait_of_value(db, declared) {
                let [before, after] = [&gathered, result].map(|it| self.ask(Some(declared.id), it, known, Vec::new()));
                facts.extend(before.zip(after).map(|it| it.0.implies(&it.1)));
            }
        }
        self.assume(non_null(&gathered).implies(&Term::all(facts)));
    }

    pub(super) fn ask(
        &mut self,
        method: Option<MethodId>,
        source: &Term,
        known: ClassId,
        arguments: Vec<Term>,
    ) -> Option<Term> {
        let (scope, receiver) = (self.code_scope(), Some((source.clone(), known)));
        Some(self.pure_call(&scope, &PureCall { method: method?, receiver, arguments, is_super: false }))
    }

    /// Arbitrary values for the parameters, and the formula that the source may supply them: one by one, or for a map
    /// as a key and its value.
    fn any_elements(&mut self, source: &Term, known: ClassId, parameters: &[tree::Variable]) -> (Vec<Term>, Term) {
        let values: Vec<Term> = parameters.iter().map(|it| self.any_value(&it.name, &it.ty)).collect();
        for (value, _) in values.iter().zip(parameters).filter(|it| is_reference(&it.1.ty)) {
            if self.vocabulary.applies_functions {
                let is_unseen = self.is_unseen(value);
                self.assume(is_unseen.not());
            }
        }
        let test = element_test(self.db, known);
        let groups = values.chunks_exact(test.map_or(1, |it| method(self.db, it).parameters.len()));
        let facts: Vec<Term> = groups.filter_map(|it| self.ask(test, source, known, it.to_vec())).collect();
        (values, Term::all(facts))
    }

    pub(crate) fn may_give(&mut self, source: &Term, known: ClassId, element: &Term) -> Term {
        let test = element_test(self.db, known).filter(|it| method(self.db, *it).parameters.len() == 1);
        self.ask(test, source, known, vec![element.clone()]).unwrap_or(Term::bool(true))
    }

    /// How many elements the source has, if that is known, and a value that differs after any change to it.
    pub(crate) fn visit_state(&mut self, source: &Term, known: ClassId) -> [Term; 2] {
        let methods = ["visitCount", "visitStamp"].map(|it| nullary_method(self.db, known, it));
        methods.map(|it| self.ask(it, source, known, Vec::new()).unwrap_or(Term::int(-1)))
    }

    /// Havocs what other runs of the functions in a chain of calls may have written.
    pub(super) fn forget(&mut self, written: &jvouch_effects::Summary) {
        let is_any = written.traits.intersects(Traits::WRITES_ANYTHING | Traits::WRITES_WIDELY);
        let (db, is_opaque) = (self.db, written.traits.contains(Traits::OPAQUE));
        let is_written = |it: &HeapField| {
            !it.is_final(db) && (is_any || written.writes.contains_key(it) || is_opaque && it.is_open_to_libraries(db))
        };
        let own =
            Region::Union(written.writes.keys().filter(|it| is_written(it)).map(|it| Region::Field(*it)).collect());
        let shared = self.shared_with(&own, None);
        let is_shared =
            |it: &HeapField| shared.parts().iter().any(|part| matches!(part.1, Region::Field(field) if field == it));
        for state in self.known_fields().into_iter().filter(|it| is_written(it) || is_shared(it)) {
            let variable = self.heap_variable(HeapVariable::Field(state));
            self.emit(jvouch_ir::Statement::Havoc(variable));
        }
        if !written.writes_nothing() {
            self.advance_version();
        }
    }

    /// Reports a misuse of a library if any run reaches this point. The message quotes the code at `quoted`.
    pub fn reject_misuse(&mut self, span: Span, message: &'static str, quoted: Span) {
        self.check(Term::bool(false), crate::Obligation::new(Code::Precondition, span, message).quoting(quoted));
    }
}
