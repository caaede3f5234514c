//! Calls, which are treated as the verifier treats them: by the callee's contract, or else by its core.

use jvouch_contracts::*;
use jvouch_core::{Body, Call, StmtKind, compiled_body};
use jvouch_semantics::model::{ClassId, Code, Flags, MethodId, Type};
use jvouch_semantics::tree::{BinaryOp, Expr, ExprKind, LocalId};
use jvouch_semantics::{Db, class, method};

use super::operands::Scope;
use super::{Paths, State};
use crate::code::body_of;
use crate::print::Printer;
use crate::spec::{self, *};

const DEEPEST_CALL: usize = 4;
/// After this many statements, no more callees are followed.
const MOST_STEPS: usize = 1500;

/// A call with the values of its operands.
struct Invocation {
    method: MethodId,
    receiver: Option<Expr>,
    arguments: Vec<Expr>,
    /// The caller's heap, with the callee's parameters.
    entry: State,
}

impl Invocation {
    fn new(method: MethodId, receiver: Option<Expr>, arguments: Vec<Expr>, state: &State) -> Invocation {
        let locals = (0..).map(LocalId).zip(arguments.iter().cloned().map(Into::into)).collect();
        Invocation { method, receiver, arguments, entry: State { locals, ..state.clone() } }
    }

    fn scope(&self) -> Scope<'_> {
        Scope { state: &self.entry, class: self.method.class, receiver: self.receiver.as_ref(), result: None }
    }
}

/// Whether it is so simple that a spec can rely on it with no proof that it ends and does not throw.
fn is_query(db: &dyn Db, id: MethodId) -> bool {
    let is_simple = |it: &StmtKind| matches!(it, StmtKind::Return(_) | StmtKind::If { .. } | StmtKind::Block(..));
    body_of(db, id).is_some_and(|body| !body.has(|it| !is_simple(&it.kind))) && overriders_in_build(db, id).is_empty()
}

impl<'db> Paths<'db> {
    /// The value of the call, or `None` if it never returns. `made` is the object that a constructor runs on.
    pub(super) fn call(&mut self, call: &Call, made: Option<Expr>, state: &mut State) -> Option<Expr> {
        let (db, id) = (self.db, call.method);
        let receiver = made.or_else(|| call.receiver.as_ref().map(|it| self.operand(it, state)));
        let arguments = call.arguments.iter().map(|it| self.operand(it, state)).collect();
        let invocation = Invocation::new(id, receiver, arguments, state);
        let case = self.require(call, &invocation, state);

        let (called, declared) = (contract(db, id), method(db, id));
        let as_call = spec::call(db, id, invocation.receiver.clone(), invocation.arguments.clone());
        let as_call = (!declared.is_constructor() && !has(&as_call, is_new)).then(|| self.pure_call(as_call, false));
        if called.built_in || accessed_component(db, id).is_some() {
            let is_new = !is_immutable(&declared.result) && called.ensures().any(promises_fresh_result);
            let is_value = (called.is_pure || !called.built_in) && !is_new;
            return as_call.filter(|_| is_value).or_else(|| Some(self.promised(&invocation, case, is_new, state)));
        }
        let is_open = call.dispatch.is_some() && !overriders_in_build(db, id).is_empty();
        let is_in_reach = self.stack.len() <= DEEPEST_CALL && self.steps < MOST_STEPS;
        let body = (is_in_reach && !is_open && self.stack.iter().all(|it| it.0 != id) && !is_in_jdk(db, id.class))
            .then(|| if is_source(db, id.class) { body_of(db, id) } else { compiled_body(db, id) });
        let value = match body.flatten() {
            Some(body) => self.follow(invocation, body, state)?,
            None => unknown(),
        };
        let printer = Printer::new(db, self.stack[0].0.class);
        let is_hidden = |it: &Expr| matches!(it.kind, ExprKind::Field { field, .. } if !printer.sees(field.class, jvouch_semantics::field(db, field).flags));
        Some(match as_call.filter(|_| is_unknown(&value) || has(&value, is_hidden)) {
            Some(as_call) if called.is_pure || is_query(db, id) => as_call,
            _ if is_unknown(&value) => self.symbol(&declared.result),
            _ => value,
        })
    }

    fn follow(&mut self, invocation: Invocation, body: &'db Body, state: &mut State) -> Option<Expr> {
        let Invocation { method, receiver, arguments, mut entry } = invocation;
        entry.locals = body.parameters.iter().map(|it| it.id).zip(arguments.into_iter().map(Into::into)).collect();
        self.stack.push((method, receiver.unwrap_or_else(unknown)));
        let end = State::join(self.body(body, entry));
        self.stack.pop();
        let (mut end, locals) = (end?, std::mem::take(&mut state.locals));
        // The callee throws unless the conditions common to all its returns hold, so they are not branches of the
        // caller.
        end.path.iter_mut().skip(state.path.len()).for_each(|step| step.is_branch = false);
        let value = end.returned();
        *state = State { locals, ..end };
        Some(value)
    }

    pub(super) fn initializers(&mut self, state: &mut State) -> Option<()> {
        let (db, (constructor, object)) = (self.db, self.stack.last()?.clone());
        for body in
            initializers(db, constructor.class, false).into_iter().filter_map(|it| jvouch_core::body(db, it.owner))
        {
            self.follow(Invocation::new(constructor, Some(object.clone()), Vec::new(), state), body, state)?;
        }
        Some(())
    }

    /// Notes what the callee asks of its caller, and gives the case of its contract that applies, if only one can.
    fn require(&mut self, call: &Call, invocation: &Invocation, state: &State) -> Option<&'db ContractCase> {
        let called = contract(self.db, call.method);
        let operands = call.arguments.iter().zip(&invocation.arguments).zip(&called.nullness.parameters);
        for ((operand, value), _) in operands.filter(|(_, is_non_null)| **is_non_null) {
            let exception = jvouch_core::Check::NonNull(unknown()).exception();
            self.site(Code::Null, operand.span, &is_set(value), Some(exception), state);
        }
        let mut admitting = Vec::new();
        for case in called.cases.iter().filter(|case| case.admits && !case.is_exceptional()) {
            let needs: Vec<_> = case.requires().map(|it| (it.span, self.substitute(it, invocation.scope()))).collect();
            admitting.extend(needs.iter().all(|(_, it)| as_truth(it) != Some(false)).then_some((case, needs)));
        }
        if let [(case, needs)] = &admitting[..]
            && !case.is_built_in()
        {
            for (clause, need) in needs {
                self.site(Code::Precondition, call.span, need, None, state).clause = Some(*clause);
            }
        } else if called.cases.iter().any(|case| case.requires().next().is_some()) {
            let need = any(admitting.iter().map(|(_, needs)| all(needs.iter().map(|(_, it)| it.clone()))));
            let misuses = called.cases.iter().filter(|case| case.is_built_in() && case.is_exceptional());
            let exception = misuses.flat_map(ContractCase::allowed_exceptions).next().and_then(Type::class_id);
            let need = self.in_public_terms(need, invocation, state);
            self.site(Code::Precondition, call.span, &need, exception, state);
        }
        admitting.first().filter(|_| admitting.len() == 1).map(|(case, _)| *case)
    }

    /// A library's condition with the receiver's pure methods in place of the ghost state that defines them.
    fn in_public_terms(&mut self, condition: Expr, invocation: &Invocation, state: &State) -> Expr {
        let (db, Some(receiver)) = (self.db, &invocation.receiver) else { return condition };
        let owner = receiver.ty.class_id().filter(|it| extends(db, *it, invocation.method.class));
        let owner = owner.unwrap_or(invocation.method.class);
        let methods = supertypes(db, owner).iter().filter_map(|it| class(db, *it)).flat_map(|it| &it.methods);
        let is_getter = |it: &&jvouch_semantics::model::Method| {
            it.parameters.is_empty() && it.result.is_primitive() && !it.flags.intersects(Flags::MODEL | Flags::STATIC)
        };
        let mut definitions = Vec::new();
        for getter in methods.filter(is_getter).filter(|it| contract(db, it.id).is_pure) {
            let nearest = nullary_method(db, owner, &getter.name).unwrap_or(getter.id);
            let as_call = self.pure_call(spec::call(db, nearest, Some(receiver.clone()), Vec::new()), false);
            let value = self.definition(getter.id, Some(receiver.clone()), Vec::new(), state);
            definitions.extend(value.filter(|it| mentions(it, receiver)).map(|it| (it, as_call)));
        }
        definitions.sort_by_key(|(value, _)| std::cmp::Reverse(size(value)));
        definitions.iter().fold(condition, |condition, (value, as_call)| replace(&condition, value, as_call))
    }

    /// The value that a pure method's contract gives to each call of it.
    pub(super) fn definition(
        &mut self,
        id: MethodId,
        on: Option<Expr>,
        with: Vec<Expr>,
        state: &State,
    ) -> Option<Expr> {
        let unconditional = contract(self.db, id).cases.iter().filter(|case| case.requires().next().is_none());
        let value = unconditional.flat_map(ContractCase::ensures).find_map(defining_value)?;
        Some(self.substitute(value, Invocation::new(id, on, with, state).scope()))
    }

    /// The result of a library call, with what its postcondition says of arrays.
    fn promised(
        &mut self,
        invocation: &Invocation,
        case: Option<&ContractCase>,
        is_new: bool,
        state: &mut State,
    ) -> Expr {
        let (db, ty) = (self.db, &method(self.db, invocation.method).result);
        let result = if is_new { self.new_object(ty) } else { self.symbol(ty) };
        let has_arrays = ty.element().is_some() || invocation.arguments.iter().any(|it| it.ty.element().is_some());
        for promise in case.filter(|_| has_arrays).into_iter().flat_map(ContractCase::ensures) {
            let scope = Scope { result: Some(&result), ..invocation.scope() };
            for fact in spec::conjuncts(&self.substitute(promise, scope)) {
                match &fact.kind {
                    ExprKind::Binary(BinaryOp::Equal, size, value) if **size == length(&result) => {
                        state.write(length(&result), (**value).clone())
                    }
                    _ if is_quantified(&fact) => {
                        self.writes |= !contract(db, invocation.method).is_pure;
                        state.facts.push(fact.into());
                    }
                    _ => {}
                }
            }
        }
        result
    }
}

/// Generalises index exceptions to `IndexOutOfBoundsException`, so that one clause covers both strings and arrays.
pub(crate) fn family_of(db: &dyn Db, exception: ClassId) -> ClassId {
    Some(ClassId::named("java/lang/IndexOutOfBoundsException"))
        .filter(|it| extends(db, exception, *it))
        .unwrap_or(exception)
}
