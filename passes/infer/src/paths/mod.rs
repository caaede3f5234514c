//! Symbolic execution of a method, which finds what it requires and returns by substituting the operands of its core
//! into each other.
//!
//! Core makes Java's evaluation and checks explicit, and contracts say what libraries do, so this module needs no
//! knowledge of either. Branches are joined again, so the work is linear in the size of the code.

mod calls;
mod folds;
mod loops;
mod operands;
mod range;
mod state;

pub(crate) use calls::family_of;
use jvouch_core::{Body, Check, Label, Stmt, StmtKind, Value};
use jvouch_semantics::Db;
use jvouch_semantics::model::{ClassId, Code, MethodId, Span, Type};
use jvouch_semantics::tree::{BinaryOp::*, BuiltIn, Expr, ExprKind, Quantifier, SpecExpr};
pub(crate) use loops::LoopGuess;
use state::RETURNED;
pub(crate) use state::State;

use crate::spec::*;

/// How many elements of an array initializer are followed.
const MOST_ELEMENTS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Jump {
    Exit(Label),
    Return,
    Throw(Option<ClassId>),
}

/// A place that can fail, and what keeps it from failing.
pub(crate) struct Site {
    pub code: Code,
    pub span: Span,
    /// The precondition that must hold there, if the user wrote it.
    pub clause: Option<Span>,
    path: Vec<state::Step>,
    pub needs: Vec<Expr>,
    pub exception: Option<ClassId>,
}

pub(crate) struct Paths<'db> {
    db: &'db dyn Db,
    /// The method itself, then the callees that are being followed, each with its receiver.
    stack: Vec<(MethodId, Expr)>,
    symbols: u32,
    /// How many statements have been followed, those of callees too.
    steps: usize,
    /// The jumps whose targets have not been reached yet, in source order.
    jumps: Vec<(Jump, State)>,
    /// Whether a write to an object that existed on entry has been seen.
    pub writes: bool,
    pub returns: Vec<State>,
    /// What is known of each symbol whose value no single expression gives.
    pub descriptions: Vec<(Expr, Expr)>,
    pub sites: Vec<Site>,
    pub loops: Vec<LoopGuess>,
}

impl Site {
    /// The branches that lead to it.
    pub fn guards(&self) -> Vec<Expr> {
        state::branches(&self.path).flat_map(|it| conjuncts(&it)).collect()
    }
}

impl<'db> Paths<'db> {
    pub fn of(db: &'db dyn Db, id: MethodId, body: &'db Body) -> Paths<'db> {
        let (symbols, steps, jumps, writes, returns, descriptions, sites, loops) = Default::default();
        let stack = vec![(id, this(id.class))];
        let mut paths = Paths { db, stack, symbols, steps, jumps, writes, returns, descriptions, sites, loops };
        let (mut entry, reassigned) = (State::default(), body.reassigned());
        for parameter in &body.parameters {
            let value = local(parameter.id, erased(db, &parameter.ty));
            entry.set(parameter.id, if reassigned.contains(&parameter.id) { old(value) } else { value });
        }
        paths.returns = paths.body(body, entry);
        paths
    }

    /// The exceptions that the code throws itself, each with when it does.
    pub fn throws(&self) -> impl Iterator<Item = (ClassId, Expr)> {
        self.jumps.iter().filter_map(|(jump, state)| match jump {
            Jump::Throw(class) => Some(((*class)?, given(&state.taken(0), &[]))),
            _ => None,
        })
    }

    fn symbol(&mut self, ty: &Type) -> Expr {
        self.symbols += 1;
        symbol(self.symbols, false, erased(self.db, ty))
    }

    fn new_object(&mut self, ty: &Type) -> Expr {
        self.symbols += 1;
        let object = symbol(self.symbols, true, erased(self.db, ty));
        let is_fresh = spec(SpecExpr::BuiltIn(BuiltIn::Fresh, vec![object.clone()]), Type::BOOLEAN);
        self.descriptions.push((object.clone(), is_fresh));
        object
    }

    /// The states in which the code returns.
    fn body(&mut self, body: &'db Body, entry: State) -> Vec<State> {
        self.arriving(Jump::Return, |paths| paths.block(&body.block, entry))
    }

    /// The states in which some code takes this jump or ends.
    fn arriving(&mut self, wanted: Jump, code: impl FnOnce(&mut Self) -> Option<State>) -> Vec<State> {
        let first = self.jumps.len();
        let end = code(self);
        self.jumps.extract_if(first.., |(jump, _)| *jump == wanted).map(|(_, state)| state).chain(end).collect()
    }

    /// Gives the state after the statements, unless they always jump.
    fn block(&mut self, block: &'db [Stmt], state: State) -> Option<State> {
        let known: Vec<_> = state.locals.keys().copied().collect();
        let mut end = block.iter().try_fold(state, |state, stmt| self.statement(stmt, state))?;
        end.locals.retain(|id, _| known.binary_search(id).is_ok());
        Some(end)
    }

    fn jump(&mut self, jump: Jump, state: State) -> Option<State> {
        self.jumps.push((jump, state));
        None
    }

    fn statement(&mut self, stmt: &'db Stmt, mut state: State) -> Option<State> {
        self.steps += 1;
        match &stmt.kind {
            StmtKind::Declare(variable) => state.set(variable.id, self.symbol(&variable.ty)),
            StmtKind::Let(variable, value) => {
                let value = self.value(value, &variable.ty, &mut state)?;
                state.set(variable.id, value);
            }
            StmtKind::Assign(id, value) => state.set(*id, self.operand(value, &state)),
            StmtKind::Write { place, value } => {
                let (place, value) = (self.place(place, &state), self.operand(value, &state));
                self.writes |= !operands(&place).first().is_some_and(|it| is_new(it));
                state.write(place, value);
            }
            StmtKind::Call(call) => _ = self.call(call, None, &mut state)?,
            StmtKind::Delegate(call) => _ = self.call(call, Some(self.stack.last()?.1.clone()), &mut state)?,
            StmtKind::InstanceInitializers => self.initializers(&mut state)?,
            StmtKind::Check(Check::Matched) => return None,
            StmtKind::Check(check) => self.check(check, stmt.span, &state),
            StmtKind::Assert(it) => {
                let state = self.block(&it.evaluation, state.clone()).unwrap_or_else(|| state.clone());
                let need = self.operand(&it.condition, &state);
                self.site(Code::Assertion, stmt.span, &need, None, &state);
            }
            StmtKind::If { condition, then, otherwise, .. } => return self.branch(condition, then, otherwise, state),
            StmtKind::Switch { selector, arms } => {
                let selector = self.operand(selector, &state);
                for (values, label) in arms {
                    let is_listed =
                        any(values.iter().map(|it| same_value(self.db, &selector, &self.operand(it, &state))));
                    self.jump(Jump::Exit(*label), state.assuming(is_listed.clone()));
                    state = state.assuming(not(&is_listed));
                }
            }
            StmtKind::Block(label, body) => {
                let mut end = State::join(self.arriving(Jump::Exit(*label), |paths| paths.block(body, state.clone())))?;
                end.locals.retain(|id, _| state.locals.contains_key(id));
                return Some(end);
            }
            StmtKind::Loop(it) => return self.summarise_loop(it, stmt.span, state),
            StmtKind::Exit(label) => return self.jump(Jump::Exit(*label), state),
            StmtKind::Return(value) => {
                value.iter().for_each(|it| state.set(RETURNED, self.operand(it, &state)));
                return self.jump(Jump::Return, state);
            }
            StmtKind::Throw(thrown) => return self.jump(Jump::Throw(thrown.ty.class_id()), state),
            StmtKind::Raise(class) => return self.jump(Jump::Throw(Some(*class)), state),
            // Handlers are not followed, so a candidate may be wrong for code that runs one. Its proof then fails.
            StmtKind::Catch { body, .. } | StmtKind::Monitor { body, .. } => return self.block(body, state),
            StmtKind::Finally(it) => return self.block(&it.body, state).and_then(|end| self.block(&it.cleanup, end)),
            StmtKind::Initialize(_) | StmtKind::Unchecked(_) | StmtKind::Case => {}
            StmtKind::Spec(_) | StmtKind::Unsupported(_) => {}
        }
        Some(state)
    }

    fn branch(&mut self, test: &Expr, then: &'db [Stmt], otherwise: &'db [Stmt], state: State) -> Option<State> {
        let known: Vec<_> = state.path.iter().rev().take(16).flat_map(|it| conjuncts(&it.condition)).collect();
        let condition = Some(given(&self.operand(test, &state), &known)).filter(|it| !is_unknown(it));
        let condition = condition.unwrap_or_else(|| self.symbol(&Type::BOOLEAN));
        if let Some(holds) = as_truth(&condition) {
            return self.block(if holds { then } else { otherwise }, state);
        }
        let (mut ends, mut is_branch) = (Vec::new(), true);
        for (block, condition) in [(then, condition.clone()), (otherwise, not(&condition))] {
            let first = self.jumps.len();
            let end = self.block(block, state.assuming(condition));
            is_branch &= end.is_some() || self.jumps[first..].iter().any(|(jump, _)| !matches!(jump, Jump::Throw(_)));
            ends.extend(end);
        }
        let mut end = State::join(ends)?;
        end.path.get_mut(state.path.len()).into_iter().for_each(|step| step.is_branch &= is_branch);
        Some(end)
    }

    fn value(&mut self, value: &'db Value, ty: &Type, state: &mut State) -> Option<Expr> {
        let size = match value {
            Value::Operand(operand) => return Some(self.operand(operand, state)),
            Value::Call(call) => return self.call(call, None, state),
            Value::New(new) => {
                let object = self.new_object(&Type::class(new.class));
                return self.call(&new.constructor, Some(object.clone()), state).map(|_| object);
            }
            Value::Concat(parts) => {
                let parts = parts.iter().map(|it| self.operand(it, state)).collect();
                return Some(node(ExprKind::Concat(parts), ty.clone()));
            }
            Value::Box(_) | Value::Lambda(_) | Value::Either => return Some(self.symbol(ty)),
            Value::NewArray(lengths) => self.operand(lengths.first()?, state),
            Value::ArrayLiteral(elements) => number(elements.len() as u64),
            Value::ArrayClone(original) => state.read(&length(&self.operand(original, state))),
        };
        let array = self.new_object(ty);
        state.write(length(&array), size.clone());
        if let Value::ArrayLiteral(elements) = value {
            for (index, it) in (0..).zip(elements).take(MOST_ELEMENTS) {
                state.write(element(&array, &number(index)), self.operand(it, state));
            }
        } else if let Value::ArrayClone(original) = value {
            let (index, original) = (self.symbol(&Type::INT), self.operand(original, state));
            let range = and(&binary(LessOrEqual, &number(0), &index), &binary(Less, &index, &size));
            let is_copied = binary(Equal, &element(&array, &index), &old(element(&original, &index)));
            state.facts.push(quantify(Quantifier::ForAll, &index, &range, &is_copied).into());
        }
        Some(array)
    }

    fn check(&mut self, check: &Check, span: Span, state: &State) {
        let mut operand = |it| self.operand(it, state);
        let (code, need) = match check {
            Check::NonNull(value) => (Code::Null, is_set(&operand(value))),
            Check::InBounds { array, index } => {
                let (size, index) = (state.read(&length(&operand(array))), operand(index));
                (Code::Bounds, and(&binary(LessOrEqual, &number(0), &index), &binary(Less, &index, &size)))
            }
            Check::NonNegative(size) => (Code::Bounds, binary(LessOrEqual, &number(0), &operand(size))),
            Check::NonZero(divisor) => (Code::Division, binary(NotEqual, &operand(divisor), &number(0))),
            Check::Instance(value, ty) => (Code::Cast, instance_of(&operand(value), erased(self.db, ty))),
            Check::Erased { .. } | Check::Storable { .. } | Check::Matched => return,
        };
        self.site(code, span, &need, Some(check.exception()), state);
    }

    fn site(&mut self, code: Code, span: Span, need: &Expr, exception: Option<ClassId>, state: &State) -> &mut Site {
        self.sites.push_mut(Site {
            code,
            span,
            clause: None,
            path: state.path.clone(),
            needs: conjuncts(need),
            exception,
        })
    }
}
