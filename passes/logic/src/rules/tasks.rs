//! Tasks, which are inlined where they are forked. This is sound because nothing else uses what a task touches until it
//! is joined.

use jvouch_ir::{Label, Sort, Term, Variable};
use jvouch_semantics::model::Span;

use super::functions::call_of;
use super::{Applied, Client, Invocation, Logic, guarded, run_closure};
use crate::sort_of;
use crate::terms::{Closure, Origin, Task};

/// Either runs the task here, or leaves it pending forever. A later join assumes that it has run.
pub fn fork<'db, C: Client<'db>>(
    client: &mut C,
    invocation: &mut Invocation<'_>,
    task: &Task,
    closure: Closure<'db>,
    run: impl FnOnce(&mut C, &Variable, Label),
) {
    let (logic, lambda) = (client.logic(), closure.span);
    let (held, is_pending) = (logic.held_locks().to_vec(), logic.arbitrary("is pending", Sort::Bool));
    logic.hold(Vec::new());
    logic.set(&task.is_pending, is_pending.clone());
    logic.set(&task.has_result, Term::bool(false));
    client.when(is_pending.not(), |client| {
        let walk = |client: &mut C| {
            let (call, gives) = (call_of(closure.lambda.implements[0], lambda), !closure.lambda.body.result.is_void());
            let inner = client.logic().invocation_of(&call, Some(task.function.clone()), &[]);
            // A fault ends the task, and not the code that forks it.
            let value = run_closure(client, &inner, Closure { is_in_specified_code: false, ..closure }, run);
            (gives && *value.sort() == task.result.sort).then(|| client.out().set(&task.result, value));
        };
        guarded(client, Vec::new(), walk, |client| client.out().set(&task.has_result, Term::bool(true)), |_, _, _| {});
    });
    client.logic().hold(held);
    invocation.applied.push(Applied::of_lambda(invocation.call.span, lambda));
}

impl Logic<'_> {
    /// A task that has not been forked, so that joining it returns at once.
    pub fn new_task(&mut self, function: &Term) -> Task {
        let [is_pending, has_result] = [false, true].map(|value| {
            let flag = self.variable("task", Sort::Bool);
            self.set(&flag, Term::bool(value));
            flag
        });
        let result = self.variable("result", sort_of(&jvouch_semantics::model::Type::object()));
        self.emit(jvouch_ir::Statement::Havoc(result.clone()));
        Task { function: function.clone(), is_pending, has_result, result }
    }

    /// Says that the thread or future stands for the task.
    pub fn name_task(&mut self, handle: &Term, task: Task) {
        self.origins.insert(handle.clone(), Origin::Task(task));
    }

    /// Assumes that the task has ended, after a join returns. A join with a result returns only if the task did not
    /// throw.
    pub fn join(&mut self, task: &Task, result: Option<&Term>, span: Span) {
        self.assume(Term::from(&task.is_pending).not());
        if let Some(result) = result {
            self.assume(Term::from(&task.has_result).and(&result.equals(&Term::from(&task.result))));
        }
        self.take_step(&Term::bool(true), span);
    }
}
