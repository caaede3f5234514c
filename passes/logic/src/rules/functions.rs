//! Describes a lambda that a library applies to many values, by a quantified fact that is derived from its body.

use jvouch_contracts::*;
use jvouch_core::{Call, body, walk};
use jvouch_effects::standing;
use jvouch_ir::{Label, Relation, Sort, Statement, Term, Variable};
use jvouch_semantics::Db;
use jvouch_semantics::model::{MethodId, Span};
use jvouch_semantics::tree::Owner;

use crate::memory::{HeapVariable, Snapshot};
use crate::terms::{PureCall, Scope};
use crate::{Client, Closure, Code, Emit, Frame, Logic, guarded, non_null, run_closure, sort_of};

/// How many calls deep to look when deciding whether a callee terminates.
const DEEPEST: usize = 4;

/// If the lambda writes nothing, assumes what it returns for any arguments in the current state.
///
/// The library may never make a given call, so the fact must not constrain the arguments. Where the body would throw or
/// fail an obligation, the result is a placeholder that no run sees: false, zero, or a non-null object.
pub fn define_function<'db, C: Client<'db>>(
    client: &mut C,
    function: &Term,
    closure: Closure<'db>,
    run: impl FnOnce(&mut C, &Variable, Label),
) {
    let (logic, lambda) = (client.logic(), closure.lambda);
    let [id] = lambda.implements[..] else { return };
    if !logic.vocabulary.applies_functions || lambda.body.result.is_void() {
        return;
    }
    let (mut bound, arguments): (Vec<_>, Vec<Term>) =
        lambda.body.parameters.iter().map(|it| logic.bound(sort_of(&it.ty))).unzip();
    let (result, returns) =
        (logic.variable("result", sort_of(&lambda.body.result)), logic.variable("returns", Sort::Bool));
    let (obligations, was_replaying) = (logic.obligations.len(), std::mem::take(&mut logic.is_replaying));
    let (was_erratic, diagnostics) = (std::mem::take(&mut logic.is_erratic), logic.diagnostics.len());
    let closure = Closure { frame: Frame { is_specified: false, ..closure.frame }, is_proved: false, ..closure };
    let (code, ()) = client.capture(|client| {
        client.out().set(&returns, Term::bool(false));
        let walk = |client: &mut C| {
            // Copy the arguments into variables, since a term with a bound variable would be mistaken for part of a
            // spec.
            let arguments: Vec<Term> = arguments.iter().map(|it| client.out().pin("argument", it)).collect();
            let call = call_of(id, closure.span);
            let invocation = client.logic().invocation_of(&call, Some(function.clone()), &arguments);
            let value = run_closure(client, &invocation, closure, run);
            client.out().set(&result, value);
        };
        guarded(client, Vec::new(), walk, |client| client.out().set(&returns, Term::bool(true)), |_, _, _| {});
    });
    let logic = client.logic();
    logic.obligations.truncate(obligations);
    logic.is_replaying = was_replaying;
    let is_erratic = std::mem::replace(&mut logic.is_erratic, was_erratic) || logic.diagnostics.len() > diagnostics;
    let changed = logic.heap_variables_assigned_in(&code);
    if is_erratic || changed.iter().any(|it| *it != HeapVariable::Allocation) {
        return;
    }
    // Skip an unknown number of allocations, so that different calls need not create the same objects.
    let (start, ()) = logic.capture(|it| {
        if !changed.is_empty() {
            it.allocate_some()
        }
    });
    let statements = [start.0, code.0].concat();
    let [(typed, is_typed), (given, value)] = [Sort::Bool, result.sort.clone()].map(|it| logic.bound(it));
    bound.extend([typed, given]);
    let inputs: Vec<Term> =
        [logic.arbitrary("occasion", Sort::Int), value.clone()].into_iter().chain(arguments.clone()).collect();
    let mut choose = |it: &Variable| {
        let name = format!("chosen {}", logic.symbols.next_number());
        logic.apply(&name, &inputs.iter().collect::<Vec<_>>(), it.sort.clone())
    };
    let Some(Relation { mut facts, end: Some(end) }) = Relation::of(&statements, &mut choose) else { return };
    let has_returned = end.guard.and(&end.value_of(&Term::from(&returns)));
    let unseen = match value.sort() {
        Sort::Bool => value.not(),
        _ if is_reference(&lambda.body.result) => non_null(&value).and(&logic.is_unseen(&value)),
        Sort::Int => value.equals(&Term::int(0)),
        _ => logic.has_type(&value, &lambda.body.result),
    };
    facts.push(has_returned.implies(&value.equals(&end.value_of(&Term::from(&result)))));
    facts.push(has_returned.not().implies(&unseen));
    let parameters = lambda.body.parameters.iter().zip(&arguments);
    let are_valid =
        Term::all(parameters.map(|(it, value)| logic.is_valid(value, &it.ty, &Snapshot::Current)).collect::<Vec<_>>());
    let meaning = is_typed
        .and(&Term::bool(!logic.vocabulary.is_polluted))
        .implies(&are_valid)
        .and(&are_valid.implies(&Term::all(facts)));
    let operands: Vec<Term> = [function.clone()].into_iter().chain(arguments).collect();

    let gives = logic.gives(id, &Snapshot::Current, &operands, &is_typed, &value);
    let makes_results = logic.makes_results(function).equals(&Term::bool(!changed.is_empty()));
    let facts = [logic.is_function(function), makes_results, Term::for_each(bound, &gives, gives.implies(&meaning))];
    logic.assume(Term::all(facts));
    if !logic.reads_collections(&meaning) {
        let is_detached = logic.is_detached(function);
        logic.assume(is_detached);
    }
}

/// If specs call the pure method that the lambda implements, assumes that it returns what the lambda's body does.
pub fn define_pure_method<'db, C: Client<'db>>(
    client: &mut C,
    function: &Term,
    run: impl FnOnce(&mut C, &Variable, Label),
) {
    let logic = client.logic();
    let db = logic.db;
    let Some(closure) = logic.closure_in(function).cloned() else { return };
    let (body, &[id]) = (&closure.lambda.body, &closure.lambda.implements[..]) else { return };
    let is_in_specs = is_source(db, id.class) && contract(db, id).is_pure && standing(db, id).is_relied_on;
    if !is_in_specs
        || !closure.is_proved
        || !jvouch_semantics::method(db, id).result.is_primitive()
        || body.result.is_void()
    {
        return;
    }
    logic.vocabulary.applies_functions = true;
    define_function(client, function, closure, run);
    let logic = client.logic();
    let (binders, arguments): (Vec<_>, Vec<Term>) =
        body.parameters.iter().map(|it| logic.bound(sort_of(&it.ty))).unzip();
    let scope = Scope { binders: binders.clone(), ..logic.code_scope() };
    let operands: Vec<Term> = [function.clone()].into_iter().chain(arguments.clone()).collect();
    let call = PureCall { method: id, receiver: Some((function.clone(), id.class)), arguments, is_super: false };
    let value = logic.pure_function(&scope, &call, true);
    let gives = logic.gives(id, &Snapshot::Current, &operands, &Term::bool(false), &value);
    logic.assume(Term::for_each(binders, &value, gives));
}

pub(super) fn call_of(method: MethodId, span: Span) -> Call {
    Call { method, dispatch: None, receiver: None, arguments: Vec::new(), throws: Vec::new(), span }
}

/// Whether a call is known to terminate. A method that never terminates can be proved to have a false postcondition.
pub(crate) fn ends(db: &dyn Db, id: MethodId, depth: usize) -> bool {
    if !is_source(db, id.class) {
        return !contract(db, id).by_user;
    }
    if jvouch_semantics::method(db, id).flags.contains(jvouch_semantics::model::Flags::ABSTRACT) {
        let all = implementations(db, id, id.class);
        let is_closed = !all.is_empty() && depth < DEEPEST && !jvouch_effects::has_lambdas(db, id.class);
        return is_closed && all.iter().all(|it| it.1 != id && ends(db, it.1, depth + 1))
            || is_specified(db, id) && standing(db, id).is_relied_on;
    }
    let Some(code) = body(db, Owner::Method(id)).filter(|it| depth < DEEPEST && !it.has_loop()) else {
        return !enum_constants_listed(db, id).is_empty() || is_specified(db, id) && standing(db, id).is_relied_on;
    };
    let mut all_end = true;
    walk(&code.block, &mut |stmt| {
        let Some(call) = stmt.call() else { return };
        let overriders = call.dispatch.into_iter().flat_map(|it| implementations(db, call.method, it)).map(|it| it.1);
        all_end &= overriders.chain([call.method]).all(|it| ends(db, it, depth + 1));
    });
    all_end
}

impl Logic<'_> {
    /// The formula that the object is the placeholder result of a call that does not return. The library never passes
    /// such an object to any code.
    pub(super) fn is_unseen(&mut self, object: &Term) -> Term {
        self.apply("is unseen", &[object], Sort::Bool)
    }

    fn heap_variables_assigned_in(&self, code: &Code) -> Vec<HeapVariable> {
        let mut changed = Vec::new();
        jvouch_ir::walk(&code.0, &mut |statement| {
            if let Statement::Assign(variable, _) | Statement::Havoc(variable) = statement {
                changed.extend(self.heap.iter().filter(|it| it.1 == variable).map(|it| *it.0));
            }
        });
        changed
    }
}
