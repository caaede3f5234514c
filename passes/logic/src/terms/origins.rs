//! Tracks the variables that are known to hold a particular lambda or task, or an object of an exact class.

use jvouch_core::Lambda;
use jvouch_ir::{Term, Variable};
use jvouch_semantics::model::{ClassId, Span};

use super::{Frame, Translator};

/// A lambda, with the variables that it sees.
#[derive(Clone)]
pub struct Closure<'db> {
    pub lambda: &'db Lambda,
    pub(crate) frame: Frame<'db>,
    pub span: Span,
    /// Whether it has a proof of its own. If not, it is checked where it runs.
    pub is_proved: bool,
    /// Whether it is written in specified code, so that a call of it must have no run-time faults either.
    pub(crate) is_in_specified_code: bool,
}

/// What a thread or a future runs, and how far that has come.
#[derive(Clone)]
pub struct Task {
    pub function: Term,
    pub(crate) is_pending: Variable,
    /// False if it has started and not returned.
    pub(crate) has_result: Variable,
    pub(crate) result: Variable,
}

#[derive(Clone)]
pub(crate) enum Origin<'db> {
    Lambda(Closure<'db>),
    New(ClassId),
    Task(Task),
}

impl<'db> Translator<'db> {
    /// Records that a variable which is never reassigned holds this value, and so has the same origin.
    pub fn note_copy(&mut self, variable: &Term, value: &Term) {
        if let Some(origin) = self.origins.get(value).cloned() {
            self.origins.insert(variable.clone(), origin);
        }
    }

    pub fn closure_in(&self, value: &Term) -> Option<&Closure<'db>> {
        if let Origin::Lambda(closure) = self.origins.get(value)? { Some(closure) } else { None }
    }

    pub(crate) fn exact_class_in(&self, value: &Term) -> Option<ClassId> {
        if let Origin::New(class) = self.origins.get(value)? { Some(*class) } else { None }
    }

    pub fn task_in(&self, value: &Term) -> Option<&Task> {
        if let Origin::Task(task) = self.origins.get(value)? { Some(task) } else { None }
    }
}

impl Closure<'_> {
    /// Whether specified code has made the lambda, whose own proof has let its faults throw.
    pub fn has_unchecked_faults(&self) -> bool {
        self.is_proved && self.is_in_specified_code && !self.frame.is_specified
    }
}
