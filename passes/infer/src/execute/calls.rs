//! Symbolic execution of calls: a callee's code is followed, unless a call of it says the same more briefly.

use jvouch_contracts::{ContractCase, code_of, contract, extends, is_immutable};
use jvouch_effects::standing;
use jvouch_semantics::method;
use jvouch_semantics::model::{ClassId, Code, Flags, MethodId, Span, Type};
use jvouch_semantics::tree::*;

use super::{Run, State};
use crate::term::{Kind, Term};

/// How many calls deep a callee's result is worked out from its code.
const INLINING_DEPTH: u32 = 4;
/// How many calls are followed for one method in all.
const MOST_INLININGS: u32 = 400;
/// How much larger than a call the callee's own result may be, and still be said in its place.
const INLINING_SLACK: usize = 2;

impl<'db> Run<'db> {
    pub(super) fn call(&mut self, call: &Call, span: Span, state: &mut State) -> Term {
        let (db, id) = (self.db, call.method);
        let receiver = match &call.receiver {
            Some(receiver) => self.dereferenced(receiver, span, state),
            None => self.qualifier(id.class),
        };
        let arguments: Vec<_> = call.arguments.iter().map(|argument| self.expr(argument, state)).collect();
        self.callee_needs(id, &receiver, (&call.arguments, &arguments), span, state);
        if let Some(value) = self.library_call(call, &receiver, &arguments, state) {
            return value;
        }
        let (declared, called) = (method(db, id), contract(db, id));
        let operands = [std::slice::from_ref(&receiver), &arguments].concat();
        let as_call =
            |reads_heap, query| Term::new(Kind::Call { name: declared.name, reads_heap, query }, operands.clone());
        if called.built_in && called.is_pure && !declared.is_constructor() && !declared.flags.contains(Flags::MODEL) {
            return as_call(call.receiver.iter().chain(&call.arguments).any(|it| !is_immutable(&it.ty)), None);
        }
        let is_nameable = !call.is_super && operands.iter().all(Term::is_known);
        let query = (is_nameable && self.queries.allows(id, self.class))
            .then(|| as_call(self.queries.reads_heap(id), Some(id)));
        let inlined = self.inline(id, receiver, arguments, state).unwrap_or_else(Term::unknown);
        query.filter(|it| !inlined.is_known() || inlined.size() > it.size() + INLINING_SLACK).unwrap_or(inlined)
    }

    pub(super) fn create(&mut self, new: &New, span: Span, state: &mut State) -> Term {
        let arguments: Vec<_> = new.arguments.iter().map(|argument| self.expr(argument, state)).collect();
        self.callee_needs(new.constructor, &Term::unknown(), (&new.arguments, &arguments), span, state);
        let object = Term::leaf(Kind::Fresh(span));
        let made = Type::class(new.constructor.class);
        if self.depth == 0 && new.anonymous.is_none() && self.result.is_some_and(|it| !made.is_class(it)) {
            state.facts.extend(self.type_name(&made).map(|ty| Term::new(Kind::InstanceOf(ty), [object.clone()])));
        }
        self.library_object(new, &object, &arguments, state).unwrap_or_else(|| {
            self.inline(new.constructor, object.clone(), arguments, state);
            object
        })
    }

    fn callee(&self, receiver: Term, depth: u32) -> Run<'db> {
        Run { depth, level: self.level, arrays: self.arrays.clone(), ..Run::new(self.queries, self.class, receiver) }
    }

    fn inline(&mut self, id: MethodId, receiver: Term, arguments: Vec<Term>, state: &mut State) -> Option<Term> {
        let is_in_reach = self.depth < INLINING_DEPTH && self.inlinings < MOST_INLININGS;
        let code = code_of(self.db, Owner::Method(id))
            .filter(|_| is_in_reach && standing(self.db, id).component.is_empty())?;
        let mut inlined = Run { inlinings: self.inlinings + 1, ..self.callee(receiver, self.depth + 1) };
        inlined.method(code, arguments, State { writes: state.writes.clone(), ..State::default() });
        (self.inlinings, self.writes) = (inlined.inlinings, self.writes || inlined.writes);
        let before = state.clone();
        for (_, end) in inlined.returns() {
            for (location, _) in end.writes_since(&before) {
                state.write(location.clone(), inlined.merged(|_, end| end.read(location)));
            }
            state.facts.extend(end.facts.iter().map(|fact| end.guard().implies(fact)));
        }
        Some(inlined.merged(|value, _| value.clone()))
    }

    /// The callee's precondition and non-null parameters, in the caller's terms.
    fn callee_needs(
        &mut self,
        id: MethodId,
        receiver: &Term,
        (written, arguments): (&[Expr], &[Term]),
        span: Span,
        state: &State,
    ) {
        if self.depth > 0 {
            return;
        }
        let called = contract(self.db, id);
        let non_null = written.iter().zip(arguments).zip(&called.nullness.parameters).filter(|(_, it)| **it);
        let needs = non_null.flat_map(|((operand, value), _)| self.being_set(operand, value)).collect();
        self.site(Code::Null, span, needs, state);

        let mut callee = self.callee(receiver.clone(), INLINING_DEPTH);
        let locals = (0..).map(LocalId).zip(arguments.iter().cloned()).collect();
        let mut entry = State { locals, writes: state.writes.clone(), ..State::default() };
        let cases = called.cases.iter().filter(|case| case.admits && !case.is_exceptional());
        let admitted: Vec<_> =
            cases.map(|case| Term::all(case.requires().map(|it| callee.expr(it, &mut entry)))).collect();
        self.site(Code::Precondition, span, Term::any(admitted).conjuncts(), state);
        let misuses = called.cases.iter().filter(|case| case.is_built_in() && case.is_exceptional());
        self.throwing(misuses.flat_map(ContractCase::allowed_exceptions).next().and_then(|it| self.family_of(it)));
    }

    /// One name for strings' and arrays' bounds keeps a method from needing two clauses for them.
    fn family_of(&self, exception: &Type) -> Option<String> {
        let bounds = ClassId::named("java/lang/IndexOutOfBoundsException");
        let is_of_bounds = exception.class_id().is_some_and(|it| extends(self.db, it, bounds));
        self.type_name(&if is_of_bounds { Type::class(bounds) } else { exception.clone() })
    }
}
