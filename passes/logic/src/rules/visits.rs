//! Lambdas that a collection or a stream calls with its elements.

use jvouch_contracts::{element_test, nullary_method};
use jvouch_core::{FIRST_TEMPORARY, Loop, LoopKind};
use jvouch_ir::{Label, Sort, Term, Variable};
use jvouch_semantics::model::{ClassId, Flags, MethodId, SpecType, Type};
use jvouch_semantics::tree::{self, LocalId};

use super::functions::call_of;
use crate::terms::PureCall;
use crate::{Applied, Client, Closure, Invocation, Logic, guarded, non_null, repeat, run_closure};

/// Proves a lambda for each element that the receiver of a library method may give it, in the present state.
pub fn prove_for_elements<'db, C: Client<'db>>(
    client: &mut C,
    function: &Term,
    (source, source_method): (&Term, MethodId),
    known: ClassId,
    run: impl FnOnce(&mut C, &Variable, Label),
) {
    let logic = client.logic();
    let Some(closure) = logic.closure_in(function).cloned() else { return };
    let parameter = &closure.lambda.body.parameters[0];
    client.maybe(|client| {
        let logic = client.logic();
        let element = logic.any_value(&parameter.name, &parameter.ty);
        let is_element =
            logic.voids_contract(source_method, source, known, false).or(&logic.may_give(source, known, &element));
        logic.assume(non_null(source).and(&is_element));
        let call = call_of(closure.lambda.implements[0], closure.span);
        let invocation = logic.invocation_of(&call, Some(function.clone()), &[element]);
        // What it throws leaves at the call that runs it.
        guarded(client, Vec::new(), |client| _ = run_closure(client, &invocation, closure, run), |_| {}, |_, _, _| {});
        client.logic().pack_after(call.span);
        client.out().stop();
    });
}

/// A method such as `forEach`, as a loop that calls the lambda once in each round.
/// While the source is as it was at the start, there is one round for each of its elements.
pub fn visit_elements<'db, C: Client<'db>>(
    client: &mut C,
    invocation: &mut Invocation<'_>,
    closure: Closure<'db>,
    run: impl FnOnce(&mut C, &Variable, Label),
) {
    let (logic, span, lambda) = (client.logic(), invocation.call.span, closure.span);
    let (Some(source), Some(known)) = (&invocation.receiver, invocation.call.dispatch) else { return };
    let start = logic.visit_state(source, known).map(|it| logic.pin("visit", &it));
    let is_modelled = logic.voids_contract(invocation.call.method, source, known, false).not();
    let (id, ty, flags) = (LocalId(FIRST_TEMPORARY), Type::Spec(SpecType::BigInt), Flags::empty());
    let count = tree::Variable { id, name: "\\count".into(), ty, flags, modifiers: Default::default(), span };
    // Loop candidates are about the objects in scope.
    let held = tree::Variable {
        id: LocalId(FIRST_TEMPORARY - 1),
        name: "source#".into(),
        ty: Type::class(known),
        ..count.clone()
    };
    let scope = logic.open_scope();
    logic.declare_with(&held, source.clone(), span);
    let it =
        Loop { specs: Default::default(), count: Some(count), kind: LoopKind::While(Vec::new()), body: Vec::new() };
    client.labelled(|client, end| {
        repeat(client, &it, span, |client| {
            let logic = client.logic();
            let (now, rounds) = (logic.visit_state(source, known), logic.local(id, &Type::INT));
            let is_steady =
                [is_modelled, Term::int(0).at_most(&start[0]), now[0].equals(&start[0]), now[1].equals(&start[1])];
            let (is_steady, goes_on) = (Term::all(is_steady), logic.arbitrary("goes on", Sort::Bool));
            logic.assume(is_steady.implies(&rounds.at_most(&start[0]).and(&goes_on.equals(&rounds.less(&start[0])))));
            client.when(goes_on.not(), |client| client.out().exit(end));
            let (logic, parameter) = (client.logic(), &closure.lambda.body.parameters[0]);
            let element = logic.any_value(&parameter.name, &parameter.ty);
            let is_element = logic.may_give(source, known, &element);
            logic.assume(is_steady.implies(&is_element));
            let call = call_of(closure.lambda.implements[0], lambda);
            let inner = logic.invocation_of(&call, Some(invocation.arguments[0].clone()), &[element]);
            run_closure(client, &inner, closure, run);
        })
    });
    client.logic().close_scope(scope);
    invocation.applied.push(Applied {
        clause: span,
        guard: Term::bool(true),
        result: Term::bool(true),
        lambda: Some(lambda),
    });
}

impl Logic<'_> {
    fn ask(&mut self, method: Option<MethodId>, source: &Term, known: ClassId, arguments: Vec<Term>) -> Option<Term> {
        let (scope, receiver) = (self.code_scope(), Some((source.clone(), known)));
        Some(self.pure_call(&scope, &PureCall { method: method?, receiver, arguments, is_super: false }))
    }

    pub(crate) fn may_give(&mut self, source: &Term, known: ClassId, element: &Term) -> Term {
        self.ask(element_test(self.db, known), source, known, vec![element.clone()]).unwrap_or(Term::bool(true))
    }

    /// How many elements the source has, if that is known, and a value that differs after any change to it.
    fn visit_state(&mut self, source: &Term, known: ClassId) -> [Term; 2] {
        let methods = ["visitCount", "visitStamp"].map(|it| nullary_method(self.db, known, it));
        methods.map(|it| self.ask(it, source, known, Vec::new()).unwrap_or(Term::int(-1)))
    }
}
