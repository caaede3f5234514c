//! Throws, run-time faults, and `try`.

use jvouch_contracts::{class_of, extends};
use jvouch_effects::CallSite;
use jvouch_ir::{Label, Sort, Statement, Term, Variable};
use jvouch_semantics::model::{ClassId, Span, Type};
use jvouch_semantics::tree::{Catch, Resource, Try};

use super::Invocation;
use super::activation::{Cleanup, Enclosing};
use crate::builder::non_null;
use crate::lowerer::Lowerer;
use crate::report::{Obligation, Shown};

pub(crate) const NULL_POINTER: &str = "java/lang/NullPointerException";
pub(crate) const ARITHMETIC: &str = "java/lang/ArithmeticException";
pub(crate) const ARRAY_INDEX: &str = "java/lang/ArrayIndexOutOfBoundsException";
pub(crate) const ARRAY_STORE: &str = "java/lang/ArrayStoreException";
pub(crate) const CLASS_CAST: &str = "java/lang/ClassCastException";
pub(crate) const NEGATIVE_ARRAY_SIZE: &str = "java/lang/NegativeArraySizeException";

/// Each way out of a `try` has its own copy of the `finally`, so nesting multiplies them.
const MOST_CLEANUPS: usize = 2_000;

#[derive(Clone)]
pub(crate) struct Thrown {
    pub value: Term,
    /// It is an instance of one of these.
    pub classes: Vec<ClassId>,
    pub span: Span,
    /// Such as "`read` may throw".
    pub cause: String,
}

/// Where the throws inside a `try` go.
pub(crate) struct Handler {
    label: Label,
    exception: Variable,
    /// The index in `thrown` of the throw that a run came from.
    origin: Variable,
    thrown: Vec<Thrown>,
    caught: Vec<ClassId>,
}

impl<'db> Lowerer<'db> {
    fn handlers(&self) -> impl Iterator<Item = &Handler> {
        self.activation.enclosing.iter().filter_map(|it| if let Enclosing::Handler(it) = it { Some(it) } else { None })
    }

    fn named_exceptions(&self) -> impl Iterator<Item = ClassId> {
        let cases = self.activation.cases.iter().filter(|it| !it.case.is_built_in());
        cases.flat_map(|it| it.case.named_exceptions()).filter_map(|it| class_of(self.db, it))
    }

    /// Whether a `catch` or the contract provides for the exception.
    pub fn is_handled(&self, exception: ClassId) -> bool {
        let mut provided = self.handlers().flat_map(|it| it.caught.iter().copied()).chain(self.named_exceptions());
        provided.any(|it| extends(self.db, exception, it))
    }

    /// If not, a path that throws can simply end.
    pub fn throw_matters(&self) -> bool {
        self.handlers().next().is_some() || self.checks_throws()
    }

    pub fn any_exception(&mut self, classes: &[ClassId]) -> Term {
        let is_inspected = self.handlers().any(|it| !it.caught.is_empty()) || self.named_exceptions().next().is_some();
        let exception = self.any_value("exception", &Type::object());
        let choices: Vec<Term> = classes
            .iter()
            .map(|it| if is_inspected { self.is_instance(&exception, &Type::class(*it)) } else { Term::bool(true) })
            .collect();
        self.assume(non_null(&exception).and(&Term::any(choices)));
        exception
    }

    /// An error in specified code that does not provide for it, and a throw anywhere else.
    pub fn fault(&mut self, is_safe: Term, exception: ClassId, obligation: Obligation) {
        if self.activation.is_specified && !self.is_handled(exception) {
            return self.prove(is_safe, obligation);
        }
        let name = exception.0.rsplit('/').next().unwrap_or_default();
        self.throw_unless(&is_safe, vec![exception], obligation.blame, format!("this may throw {name}"));
    }

    pub fn throw_unless(&mut self, is_safe: &Term, classes: Vec<ClassId>, span: Span, cause: String) {
        if is_safe.as_bool() == Some(true) || !self.throw_matters() {
            return self.assume(is_safe.clone());
        }
        self.when(is_safe.not(), |this| {
            this.allocate_some();
            let value = this.any_exception(&classes);
            this.throw(Thrown { value, classes, span, cause });
        });
    }

    pub fn throw(&mut self, thrown: Thrown) {
        let Some(Enclosing::Handler(handler)) =
            self.activation.enclosing.iter_mut().rfind(|it| matches!(it, Enclosing::Handler(_)))
        else {
            return if self.checks_throws() { self.leave_by_throw(&thrown) } else { self.stop() };
        };
        let (label, exception, origin, index) =
            (handler.label, handler.exception.clone(), handler.origin.clone(), handler.thrown.len());
        handler.thrown.push(Thrown { value: Term::from(&exception), ..thrown.clone() });
        self.watch(Shown::Branch(thrown.span, "throws"), Vec::new());
        self.set(&exception, thrown.value);
        self.set(&origin, Term::int(index));
        self.emit(Statement::Exit(label));
    }

    /// Lowers `body`, then `finish` on its normal way out, and `handle` where it throws.
    fn guarded(
        &mut self,
        caught: Vec<ClassId>,
        body: impl FnOnce(&mut Self),
        finish: impl FnOnce(&mut Self),
        handle: impl FnOnce(&mut Self, &Handler, Label),
    ) {
        self.labelled(|this, done| {
            let handler = this.labelled(|this, label| {
                let (exception, origin) = (this.variable("exception", Sort::Int), this.variable("origin", Sort::Int));
                this.activation.enclosing.push(Enclosing::Handler(Handler {
                    label,
                    exception,
                    origin,
                    thrown: Vec::new(),
                    caught,
                }));
                body(this);
                let Some(Enclosing::Handler(handler)) = this.activation.enclosing.pop() else {
                    unreachable!("it was pushed above")
                };
                finish(this);
                this.emit(Statement::Exit(done));
                handler
            });
            if !handler.thrown.is_empty() {
                handle(this, &handler, done);
            }
        });
    }

    /// Lowers `body`, whose throws the JVM wraps in an exception of the class.
    pub fn wrapping_throws(&mut self, class: ClassId, body: impl FnOnce(&mut Self)) {
        self.guarded(
            Vec::new(),
            body,
            |_| {},
            |this, handler, _| {
                let Thrown { span, cause, .. } = handler.thrown[0].clone();
                this.throw_unless(&Term::bool(false), vec![class], span, cause);
            },
        );
    }

    /// Passes on what the handler did not catch, from the place where it was first thrown.
    fn rethrow(&mut self, handler: &Handler) {
        for (index, thrown) in handler.thrown.iter().enumerate() {
            let mut thrown = thrown.clone();
            thrown.classes.retain(|class| !handler.caught.iter().any(|it| extends(self.db, *class, *it)));
            if !thrown.classes.is_empty() && self.throw_matters() {
                self.when(Term::from(&handler.origin).equals(&Term::int(index)), |this| this.throw(thrown));
            }
        }
        self.stop();
    }

    pub fn try_statement(&mut self, it: &'db Try) {
        let protected = |this: &mut Self| {
            this.with_catches(&it.catches, |this| this.scoped(|this| this.with_resources(&it.resources, it)))
        };
        match &it.finally {
            Some(block) => self.with_cleanup(Cleanup::Finally(block), protected),
            None => protected(self),
        }
    }

    fn with_catches(&mut self, catches: &'db [Catch], body: impl FnOnce(&mut Self)) {
        if catches.is_empty() {
            return body(self);
        }
        let caught = catches.iter().flat_map(|it| &it.types).filter_map(|(ty, _)| class_of(self.db, ty)).collect();
        self.guarded(
            caught,
            body,
            |_| {},
            |this, handler, done| {
                let exception = Term::from(&handler.exception);
                for catch in catches {
                    let matches = Term::any(
                        catch.types.iter().map(|(ty, _)| this.is_instance(&exception, ty)).collect::<Vec<_>>(),
                    );
                    this.when(matches, |this| {
                        this.scoped(|this| {
                            let variable = this.declare(&catch.variable);
                            this.set(&variable, exception.clone());
                            this.block(&catch.body);
                        });
                        this.emit(Statement::Exit(done));
                    });
                }
                this.rethrow(handler);
            },
        );
    }

    fn with_resources(&mut self, resources: &'db [Resource], it: &'db Try) {
        let Some((resource, rest)) = resources.split_first() else { return self.block(&it.body) };
        let value = self.expr(&resource.value);
        let held = match &resource.variable {
            Some(variable) => self.declare(variable),
            None => self.declare_hidden("resource", &resource.value.ty),
        };
        self.set(&held, value);
        self.with_cleanup(Cleanup::Close(resource, Term::from(&held)), |this| this.with_resources(rest, it));
    }

    fn with_cleanup(&mut self, cleanup: Cleanup<'db>, body: impl FnOnce(&mut Self)) {
        self.activation.enclosing.push(Enclosing::Cleanup(cleanup.clone()));
        let finish = |this: &mut Self| {
            this.activation.enclosing.pop();
            this.clean_up(&cleanup);
        };
        self.guarded(Vec::new(), body, finish, |this, handler, _| {
            match &cleanup {
                Cleanup::Finally(_) => this.clean_up(&cleanup),
                // What `close` throws now is only suppressed.
                Cleanup::Close(..) => this.guarded(Vec::new(), |this| this.clean_up(&cleanup), |_| {}, |_, _, _| {}),
            }
            this.rethrow(handler);
        });
    }

    fn clean_up(&mut self, cleanup: &Cleanup<'db>) {
        match cleanup {
            Cleanup::Finally(block) if self.activation.cleanups >= MOST_CLEANUPS => {
                self.unsupported(block.end, "so many ways through nested `finally` blocks", Sort::Int);
            }
            Cleanup::Finally(block) => {
                self.activation.cleanups += 1;
                self.block(block);
            }
            Cleanup::Close(resource, held) => self.when(non_null(held), |this| match resource.close {
                Some(close) => {
                    let call = Invocation::implicit(
                        CallSite::on(this.db, close, &resource.value.ty),
                        held.clone(),
                        resource.value.span,
                    );
                    this.invoke(Invocation {
                        throws: &resource.throws,
                        receiver_operand: Some(&resource.value),
                        ..call
                    });
                }
                None => _ = this.unsupported(resource.value.span, "this resource", Sort::Int),
            }),
        }
    }

    pub fn has_cleanups(&self) -> bool {
        self.activation.enclosing.iter().any(|it| matches!(it, Enclosing::Cleanup(_)))
    }

    /// Runs the cleanups of all that encloses this point beyond `depth`, innermost first, and then `jump`.
    pub fn unwind(&mut self, depth: usize, jump: impl FnOnce(&mut Self)) {
        let mut left = Vec::new();
        while self.activation.enclosing.len() > depth {
            left.extend(self.activation.enclosing.pop());
            if let Some(Enclosing::Cleanup(cleanup)) = left.last() {
                self.clean_up(&cleanup.clone());
            }
        }
        jump(self);
        self.activation.enclosing.extend(left.into_iter().rev());
    }
}
