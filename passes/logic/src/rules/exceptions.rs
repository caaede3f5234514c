//! Throws, run-time faults, and the handlers that catch them.

use jvouch_contracts::{THROWABLE, class_of, extends};
use jvouch_ir::{Label, Sort, Term, Variable};
use jvouch_semantics::model::{ClassId, Span, Type};

use crate::{Client, Emit, Logic, Obligation, Shown, non_null};

const VM_ERROR: &str = "java/lang/VirtualMachineError";

#[derive(Clone)]
pub(crate) struct Thrown {
    pub value: Term,
    /// The exception is an instance of one of these classes.
    pub classes: Vec<ClassId>,
    pub span: Span,
    /// The start of an error message, such as "`read` may throw".
    pub cause: String,
}

/// Where the throws inside a `try`, or inside an inlined call, go.
pub(crate) struct Handler {
    label: Label,
    exception: Variable,
    /// The index in `thrown` of the throw that a run came from.
    origin: Variable,
    thrown: Vec<Thrown>,
    /// The exceptions that its `catch` clauses, or the callee's contract, name.
    provided: Vec<ClassId>,
    /// Whether it marks an inlined call and catches nothing. The handlers around it do not excuse the callee's faults.
    is_call: bool,
}

/// The throws that have reached a handler.
pub struct Caught(Handler);

impl Caught {
    pub fn exception(&self) -> Term {
        Term::from(&self.0.exception)
    }

    pub(crate) fn classes(&self) -> Vec<ClassId> {
        let mut classes: Vec<ClassId> = self.0.thrown.iter().flat_map(|it| &it.classes).copied().collect();
        classes.sort();
        classes.dedup();
        classes
    }
}

/// Runs `body`, then `finish` if it ends normally, or `handle` if it throws. `handle` gets the label of the end of the
/// whole statement.
pub fn guarded<'db, C: Client<'db>>(
    client: &mut C,
    caught: Vec<ClassId>,
    body: impl FnOnce(&mut C),
    finish: impl FnOnce(&mut C),
    handle: impl FnOnce(&mut C, &Caught, Label),
) {
    with_handler(client, caught, false, body, finish, handle);
}

/// Runs code that writes nothing and may be turned off, such as an `assert`. Where it would throw, the run may either
/// throw or continue.
pub fn may_skip_throw<'db, C: Client<'db>>(client: &mut C, run: impl Fn(&mut C)) {
    if client.logic().throw_matters() {
        client.maybe(|client| {
            run(client);
            client.out().stop();
        });
    }
    guarded(client, Vec::new(), run, |_| {}, |_, _, _| {});
}

pub(crate) fn with_handler<'db, C: Client<'db>>(
    client: &mut C,
    provided: Vec<ClassId>,
    is_call: bool,
    body: impl FnOnce(&mut C),
    finish: impl FnOnce(&mut C),
    handle: impl FnOnce(&mut C, &Caught, Label),
) {
    client.labelled(|client, done| {
        let handler = client.labelled(|client, label| {
            let logic = client.logic();
            let (exception, origin) = (logic.variable("exception", Sort::Int), logic.variable("origin", Sort::Int));
            logic.handlers.push(Handler { label, exception, origin, thrown: Vec::new(), provided, is_call });
            body(client);
            let handler = client.logic().handlers.pop().expect("it was pushed above");
            finish(client);
            client.out().exit(done);
            handler
        });
        if !handler.thrown.is_empty() {
            handle(client, &Caught(handler), done);
        }
    });
}

/// Runs code with only the outermost `depth` handlers in force, as for a `finally` block that a jump passes through.
pub fn outside_handlers<'db, C: Client<'db>>(client: &mut C, depth: usize, body: impl FnOnce(&mut C)) {
    let inner = client.logic().handlers.split_off(depth);
    body(client);
    client.logic().handlers.extend(inner);
}

impl Logic<'_> {
    pub fn handler_depth(&self) -> usize {
        self.handlers.len()
    }

    fn catches(&self) -> impl Iterator<Item = &Handler> {
        self.handlers.iter().filter(|it| !it.is_call)
    }

    fn named_exceptions(&self) -> impl Iterator<Item = ClassId> {
        let cases = self.activation.cases.iter().filter(|it| !it.case.is_built_in());
        cases.flat_map(|it| it.case.named_exceptions()).filter_map(|it| class_of(self.db, it))
    }

    /// The exceptions that an enclosing `catch`, or the contract of the code being translated, names.
    pub(crate) fn provided_for(&self) -> Vec<ClassId> {
        let call = self.handlers.iter().rposition(|it| it.is_call);
        let caught = self.handlers[call.unwrap_or(0)..].iter().flat_map(|it| &it.provided).copied();
        caught.chain(self.named_exceptions().filter(|_| call.is_none())).collect()
    }

    pub fn provides_for_faults(&self) -> bool {
        !self.provided_for().is_empty()
    }

    /// Whether a run-time fault with this exception is a verification error here, rather than an ordinary throw.
    pub fn forbids(&self, exception: ClassId) -> bool {
        self.frame.is_specified && !self.provided_for().iter().any(|it| extends(self.db, exception, *it))
    }

    /// Whether a throw may be caught or has something to prove. If not, a path that throws can simply end.
    pub(crate) fn throw_matters(&self) -> bool {
        self.catches().next().is_some() || self.checks_throws()
    }

    fn expected_vm_errors(&self) -> Vec<ClassId> {
        let caught = self.catches().flat_map(|it| &it.provided).copied();
        caught.filter(|it| extends(self.db, *it, ClassId::named(VM_ERROR))).collect()
    }

    pub fn expects_vm_errors(&self) -> bool {
        !self.expected_vm_errors().is_empty()
    }

    /// Lets a call or an allocation run out of stack or memory. This is modelled only if a `catch` names such an error.
    pub fn may_exhaust_vm(&mut self, span: Span) {
        let classes = self.expected_vm_errors();
        self.may_throw_any(classes, span, "the JVM may run out of stack or memory".to_owned());
    }

    pub(crate) fn any_exception(&mut self, classes: &[ClassId]) -> Term {
        let is_inspected = self.catches().any(|it| !it.provided.is_empty()) || self.named_exceptions().next().is_some();
        let exception = self.any_value("exception", &Type::object());
        let choices: Vec<Term> = classes
            .iter()
            .map(|it| if is_inspected { self.is_instance(&exception, &Type::class(*it)) } else { Term::bool(true) })
            .collect();
        self.assume(non_null(&exception).and(&Term::any(choices)));
        exception
    }

    /// Handles a possible run-time fault. It is an error in specified code that does not expect the exception, and a
    /// throw anywhere else.
    pub(crate) fn fault(&mut self, is_safe: Term, exception: ClassId, obligation: Obligation) {
        if self.forbids(exception) {
            return self.prove(is_safe, obligation);
        }
        self.throw_unless(&is_safe, vec![exception], obligation.blame, may_throw(exception));
    }

    pub(crate) fn throw_unless(&mut self, is_safe: &Term, classes: Vec<ClassId>, span: Span, cause: String) {
        if is_safe.as_bool() == Some(true) || !self.throw_matters() {
            return self.assume(is_safe.clone());
        }
        self.when(is_safe.not(), |this| {
            this.allocate_some();
            let value = this.any_exception(&classes);
            this.throw(Thrown { value, classes, span, cause });
        });
    }

    /// A run may throw one of these here, or go on.
    pub(crate) fn may_throw_any(&mut self, classes: Vec<ClassId>, span: Span, cause: String) {
        if !classes.is_empty() && self.throw_matters() {
            let goes_on = self.arbitrary("choice", Sort::Bool);
            self.throw_unless(&goes_on, classes, span, cause);
        }
    }

    /// The JVM makes an exception of the class, and throws it.
    pub fn raise(&mut self, class: ClassId, span: Span) {
        self.throw_unless(&Term::bool(false), vec![class], span, may_throw(class));
    }

    /// Translates a `throw` statement whose operand has the static type `ty`.
    pub fn throw_value(&mut self, value: Term, ty: &Type, span: Span) {
        let classes = vec![class_of(self.db, ty).unwrap_or_else(|| ClassId::named(THROWABLE))];
        self.throw(Thrown { value, classes, span, cause: "this statement may throw".to_owned() });
    }

    pub(crate) fn throw(&mut self, thrown: Thrown) {
        if !self.throw_matters() {
            return self.stop();
        }
        let Some(handler) = self.handlers.last_mut() else { return self.leave_by_throw(&thrown) };
        let (label, exception, origin) = (handler.label, handler.exception.clone(), handler.origin.clone());
        let index = Term::int(handler.thrown.len());
        handler.thrown.push(Thrown { value: Term::from(&exception), ..thrown.clone() });
        self.watch(Shown::Branch(thrown.span, "throws"), Vec::new());
        self.set(&exception, thrown.value);
        self.set(&origin, index);
        self.exit(label);
    }

    /// Rethrows what the handler did not catch. Errors still point to where it was first thrown.
    pub fn rethrow(&mut self, Caught(handler): &Caught) {
        for (index, thrown) in handler.thrown.iter().enumerate() {
            let mut thrown = thrown.clone();
            thrown.classes.retain(|class| !handler.provided.iter().any(|it| extends(self.db, *class, *it)));
            if !thrown.classes.is_empty() && self.throw_matters() {
                self.when(Term::from(&handler.origin).equals(&Term::int(index)), |this| this.throw(thrown));
            }
        }
        self.stop();
    }
}

fn may_throw(exception: ClassId) -> String {
    format!("this may throw {}", exception.0.rsplit('/').next().unwrap_or_default())
}
