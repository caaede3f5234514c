//! The walk over the statements of core.

mod calls;
mod creation;
mod elements;
mod jumps;
mod lambdas;
mod needs;
mod threads;
mod uses;

use jvouch_contracts::{contract, initializers};
use jvouch_core::{Assert, Block, Body, Branch, Loop, LoopKind, Stmt, StmtKind, Value};
use jvouch_ir::{Label, Sort, Term, Variable};
use jvouch_logic::{Checking, Client, Emit, Emitter, Logic, Obligation, Shown, repeat, within};
use jvouch_semantics::Db;
use jvouch_semantics::model::{Code, Flags, MethodId, Span};
use jvouch_semantics::tree::{self, Expr, LocalId};

use self::jumps::Enclosing;

pub(crate) use self::uses::{lets_this_out, may_be_this};

pub(crate) struct Walker<'a, 'db> {
    pub logic: &'a mut Logic<'db>,
    pub db: &'db dyn Db,
    /// Whether the unit's integers are unbounded.
    is_unbounded: bool,
    pub is_specified: bool,
    run: Run<'db>,
    /// The callees whose bodies are currently being inlined.
    inlined: Vec<MethodId>,
    /// How many statements of callees, and how many `finally` blocks, have been walked.
    inlined_statements: usize,
    cleanups: usize,
}

/// Where the walk stands in one body.
#[derive(Default)]
struct Run<'db> {
    enclosing: Vec<Enclosing<'db>>,
    /// For an inlined body: the variable for its result, and the label of its end.
    exit: Option<(Variable, Label)>,
    reassigned: Vec<LocalId>,
    /// The iterators of the for-each loops whose bodies may change their collection, each with the span of that
    /// collection.
    endangered: Vec<(LocalId, Span)>,
    threads: threads::Threads<'db>,
    /// The body, if it is specified code that is being proved and that has a lambda.
    with_unchecked_lambdas: Option<&'db Body>,
    /// Those lambdas, as far as they have been made, each with its variable.
    lambdas: Vec<(LocalId, Term)>,
    /// The state before the calls with no frame that have made operands for the next call.
    before_makers: Option<jvouch_logic::Moment>,
}

impl Emit for Walker<'_, '_> {
    fn out(&mut self) -> &mut Emitter {
        self.logic.out()
    }
}

impl<'db> Client<'db> for Walker<'_, 'db> {
    fn logic(&mut self) -> &mut Logic<'db> {
        self.logic
    }
}

impl<'a, 'db> Walker<'a, 'db> {
    pub fn new(logic: &'a mut Logic<'db>, is_unbounded: bool) -> Self {
        let (db, (run, inlined, inlined_statements, cleanups)) = (logic.db, Default::default());
        Walker { logic, db, is_unbounded, is_specified: false, run, inlined, inlined_statements, cleanups }
    }

    /// Walks a body in the present frame. With no `exit`, a return leaves the activation.
    pub fn body(&mut self, body: &'db Body, exit: Option<(&Variable, Label)>) {
        let (reassigned, threads, held) = (body.reassigned(), self.threads_of(body), self.logic.held_locks().to_vec());
        let is_checked = self.logic.frame().is_specified && !self.logic.is_replay();
        let with_unchecked_lambdas = Some(body).filter(|it| is_checked && it.has(|it| it.lambda().is_some()));
        let exit = exit.map(|(result, end)| (result.clone(), end));
        let run = Run { exit, reassigned, threads, with_unchecked_lambdas, ..Run::default() };
        let outer = std::mem::replace(&mut self.run, run);
        self.statements(&body.block);
        let threads = std::mem::replace(&mut self.run, outer).threads;
        self.leave_body(threads, held);
    }

    pub fn initializers(&mut self, is_static: bool) {
        for code in initializers(self.db, self.logic.frame().class, is_static) {
            let Some(body) = jvouch_core::body(self.db, code.owner) else { continue };
            let frame = self.logic.frame().for_initializer(self.db, code.owner);
            within(self, frame, Checking::InPlace, |this| this.body(body, None));
        }
    }

    fn block(&mut self, block: &'db Block) {
        let scope = self.logic.open_scope();
        self.statements(block);
        self.logic.close_scope(scope);
    }

    fn statements(&mut self, block: &'db [Stmt]) {
        for (index, stmt) in block.iter().enumerate() {
            if self.logic.is_constructing() && uses::lets_this_out(stmt, self.logic.frame().class) {
                self.logic.let_this_escape(true);
            }
            self.before_statement(stmt);
            self.before_notes(stmt);
            self.statement(stmt, &block[index + 1..]);
            self.end_makers_at(stmt);
            self.logic.apply_notes(stmt, true);
        }
    }

    fn statement(&mut self, stmt: &'db Stmt, later: &'db [Stmt]) {
        let span = stmt.span;
        match &stmt.kind {
            StmtKind::Declare(variable) => self.logic.declare_blank(variable),
            StmtKind::Let(variable, value) => {
                let value = self.value(variable, value, later, span);
                let declared = self.logic.declare_with(variable, value.clone(), span);
                if !self.run.reassigned.contains(&variable.id) {
                    self.logic.note_copy(&declared, &value);
                }
            }
            StmtKind::Assign(id, value) => {
                let value = self.logic.operand(value);
                self.logic.assign_local(*id, value, span);
            }
            StmtKind::Write { place, value } => self.logic.write(place, value, span),
            StmtKind::Call(call) => _ = self.call(call, false),
            StmtKind::Delegate(call) => self.delegate(call),
            StmtKind::InstanceInitializers => self.initializers(false),
            StmtKind::Initialize(class) => self.logic.initialize(*class, span),
            StmtKind::Check(check) => self.logic.run_time_check(check, span),
            StmtKind::Unchecked(claim) => self.logic.unchecked(claim, span),
            StmtKind::If { condition, then, otherwise, origin } => {
                self.if_statement(condition, [then, otherwise], *origin)
            }
            StmtKind::Switch { selector, arms } => {
                let value = self.logic.operand(selector);
                for (labels, target) in arms {
                    let tests: Vec<Term> =
                        labels.iter().map(|it| self.logic.is_labelled(&value, &selector.ty, it)).collect();
                    self.when(Term::any(tests), |this| this.jump(*target, span));
                }
            }
            StmtKind::Case => self.logic.watch(Shown::Branch(span, "runs"), Vec::new()),
            StmtKind::Block(label, block) => self.labelled_block(*label, block),
            StmtKind::Exit(label) => self.jump(*label, span),
            StmtKind::Loop(it) => self.loop_statement(it, span),
            StmtKind::Return(value) => self.return_statement(value.as_ref(), span),
            StmtKind::Throw(operand) => {
                let exception = self.logic.operand(operand);
                self.logic.throw_value(exception, &operand.ty, span);
            }
            StmtKind::Raise(class) => self.logic.raise(*class, span),
            StmtKind::Catch { body, handlers } => self.catch(body, handlers),
            StmtKind::Finally(it) => self.finally(it, span),
            StmtKind::Monitor { lock, body } => self.monitor(lock, body, span),
            StmtKind::Assert(it) => self.assertion(it, span),
            StmtKind::Spec(spec) => self.logic.spec_statement(spec, span),
            StmtKind::Unsupported(what) => _ = self.logic.unsupported(span, what, Sort::Int),
        }
    }

    /// The first value of a variable. `later` is the rest of its block.
    fn value(&mut self, variable: &tree::Variable, value: &'db Value, later: &'db [Stmt], span: Span) -> Term {
        let ty = &variable.ty;
        if !matches!(value, Value::Operand(_) | Value::Either) {
            self.logic.may_exhaust_vm(span);
        }
        match value {
            Value::Operand(value) if variable.flags.contains(Flags::GHOST) => self.logic.ghost_value(value, ty),
            Value::Operand(operand) => self.logic.operand(operand),
            Value::Call(call) => {
                let result = self.call(call, uses::is_observed_cursor(self.db, call, variable.id, later));
                if !self.is_implied(call, span) {
                    self.logic.show(jvouch_logic::Subject::Quoted(span), &result, ty, span);
                }
                result
            }
            Value::New(new) => {
                let object = self.construct(new);
                self.note_new_object(variable, &object, new);
                object
            }
            Value::NewArray(lengths) => {
                let lengths = self.operands(lengths);
                self.logic.blank_array(&lengths, ty)
            }
            Value::ArrayLiteral(elements) => {
                let elements = self.operands(elements);
                self.logic.array_of(&elements, ty)
            }
            Value::ArrayClone(operand) => {
                let original = self.logic.operand(operand);
                self.logic.array_clone(&original, operand)
            }
            Value::Box(operand) => self.logic.boxed(operand, ty),
            Value::Concat(operands) => self.logic.concatenate(operands),
            Value::Lambda(lambda) => self.lambda(lambda, variable, later, span),
            Value::Either => self.logic.arbitrary("choice", Sort::Bool),
        }
    }

    /// Whether the source has no text for the call, as for the `next` of a for-each.
    fn is_implied(&self, call: &jvouch_core::Call, span: Span) -> bool {
        call.receiver.as_ref().is_some_and(|it| it.span == span)
    }

    fn operands(&mut self, operands: &[Expr]) -> Vec<Term> {
        operands.iter().map(|it| self.logic.operand(it)).collect()
    }

    fn if_statement(&mut self, condition: &Expr, [then, otherwise]: [&'db Block; 2], origin: Branch) {
        let holds = self.logic.operand(condition);
        let arm = |this: &mut Self, block, outcome| {
            if origin != Branch::Implicit {
                this.logic.watch(Shown::Branch(condition.span, outcome), Vec::new());
            }
            this.block(block);
        };
        if then.is_empty() && origin != Branch::If {
            self.when(holds.not(), |this| arm(this, otherwise, "is false"));
        } else {
            self.branch(holds, |this| arm(this, then, "is true"), |this| arm(this, otherwise, "is false"));
        }
    }

    fn loop_statement(&mut self, it: &'db Loop, span: Span) {
        let count = self.run.endangered.len();
        if let LoopKind::Iterable { source, cursor } = &it.kind {
            let changed = uses::changed_source(self.db, source, &it.body);
            self.run.endangered.extend(changed.map(|span| (*cursor, span)));
        }
        repeat(self, it, span, |this| this.statements(&it.body));
        self.run.endangered.truncate(count);
    }

    fn assertion(&mut self, it: &'db Assert, span: Span) {
        let is_proved = self.logic.frame().is_specified;
        let evaluate = |this: &mut Self| {
            this.statements(&it.evaluation);
            let holds = this.logic.operand(&it.condition);
            if is_proved {
                let failure = Obligation::new(Code::Assertion, span, "the assertion `{}` may fail");
                this.logic.prove(holds, failure.quoting(it.condition.span));
            } else {
                this.when(holds.not(), |this| this.block(&it.failure));
            }
        };
        // Assertions may be turned off, so only one that is proved and has no effect can be relied on.
        let (mut has_effect, mut may_throw) = (false, false);
        jvouch_core::walk(&it.evaluation, &mut |stmt| {
            may_throw |= match &stmt.kind {
                StmtKind::Check(check) => !self.logic.forbids(check.exception()),
                StmtKind::Throw(_) | StmtKind::Raise(_) => true,
                _ => stmt.call().is_some_and(|it| self.tells_by_returning(it)),
            };
            has_effect |= match &stmt.kind {
                StmtKind::Assign(id, _) => id.0 < jvouch_core::FIRST_TEMPORARY,
                StmtKind::Write { .. } | StmtKind::Let(_, Value::New(_)) => true,
                _ => stmt.call().is_some_and(|it| !contract(self.db, it.method).is_pure && !self.is_harmless(it)),
            };
        });
        if !is_proved || has_effect {
            return self.maybe(evaluate);
        } else if !may_throw {
            return evaluate(self);
        }
        jvouch_logic::may_skip_throw(self, evaluate);
    }
}
