//! Checks the lambdas and method references that had to wait for inference, in the order that it allows.

use super::*;
use crate::typer::operands::Function;

impl Typer<'_> {
    /// Checks them all, solving variables where one cannot go on otherwise. False after an error.
    pub(in crate::typer) fn check_deferred(&mut self, mut deferred: Vec<Deferred>, call: Span) -> bool {
        while self.check_ready(&mut deferred, call) {
            if deferred.is_empty() {
                return true;
            }
            if !self.types.solve(&self.inputs(&deferred[self.next_to_unblock(&deferred)])) {
                self.conflict::<()>(call).unwrap_or_else(|mismatch| drop(self.report(mismatch)));
                break;
            }
        }
        deferred.iter().for_each(|it| self.types.abandon(&it.target));
        false
    }

    /// Checks what waits for nothing in a call that is no argument, before its target is looked at.
    pub(in crate::typer) fn settled(&mut self, operand: Operand) -> Operand {
        self.settle(&operand);
        match operand {
            Operand::Call(call) if call.has_failed.get() || self.types.is_proper(&call.result) => {
                Operand::Typed(self.finish_call(*call, false))
            }
            operand => operand,
        }
    }

    /// Checks the functions that wait for nothing in the generic calls that an operand consists of.
    pub(super) fn settle(&mut self, operand: &Operand) {
        match operand {
            Operand::Call(call) if !call.has_failed.get() => {
                let mut deferred = call.deferred.take();
                call.has_failed.set(!self.check_ready(&mut deferred, call.span));
                call.deferred.replace(deferred);
            }
            Operand::Branches(branches) => branches.results.iter().for_each(|it| self.settle(it)),
            _ => {}
        }
    }

    /// Whether [`Typer::settle`] has work to do.
    pub(super) fn is_unsettled(&self, operand: &Operand) -> bool {
        match operand {
            Operand::Call(call) => call.deferred.borrow().iter().any(|it| self.inputs(it).is_empty()),
            Operand::Branches(branches) => branches.results.iter().any(|it| self.is_unsettled(it)),
            _ => false,
        }
    }

    /// Checks and removes those that wait for nothing. False after an error.
    fn check_ready(&mut self, deferred: &mut Vec<Deferred>, call: Span) -> bool {
        while let Some(index) = deferred
            .iter()
            .position(|it| it.function.late_check().get() != LateCheck::NotMade || self.inputs(it).is_empty())
        {
            let Deferred { function, target } = deferred.remove(index);
            let target = self.types.resolved(&target);
            if function.late_check().get() != LateCheck::NotMade {
                continue;
            }
            function.late_check().set(LateCheck::Made);
            if target.is_error() {
                continue;
            }
            let mut nested = Vec::new();
            let was_unchecked = self.types.swap_unchecked(false);
            let fit = match &function {
                Function::Lambda(lambda) => self.check_lambda(lambda, &target, &mut nested),
                Function::Reference(reference) => {
                    self.committing(reference.span, || self.reference_fits(reference, &target))
                }
            };
            if self.types.swap_unchecked(was_unchecked) {
                function.late_check().set(LateCheck::Unchecked);
            }
            if let Err(mismatch) = fit {
                let blames_call = mismatch.blames_call && !self.types.is_proper(&target);
                self.report(Mismatch { span: if blames_call { call } else { mismatch.span }, ..mismatch });
                return false;
            }
            deferred.splice(index..index, nested);
        }
        true
    }

    /// The variables that must be solved before it can be checked.
    fn inputs(&self, deferred: &Deferred) -> Vec<u32> {
        let mut found = Vec::new();
        if let Some(variable) = self.types.as_open_variable(&deferred.target) {
            found.push(variable);
        } else if deferred.function.is_implicit() && !self.types.is_proper(&deferred.target) {
            let function = self.deferred_function(deferred);
            function.iter().flat_map(|it| &it.parameters).for_each(|it| self.types.open_variables(it, &mut found));
        }
        found
    }

    fn deferred_function(&self, deferred: &Deferred) -> Option<crate::types::FunctionType<'_>> {
        Some(self.types.function_in(&self.types.resolved(&deferred.target))?.1)
    }

    /// The first whose inputs no other can say anything about, or else one in a cycle that nothing else feeds.
    fn next_to_unblock(&self, deferred: &[Deferred]) -> usize {
        if deferred.len() == 1 {
            return 0;
        }
        let outputs = deferred.iter().map(|it| {
            let (function, mut found) = (self.deferred_function(it), Vec::new());
            let given = function.iter().flat_map(|it| it.throws.iter().chain([&it.result]));
            given.for_each(|it| self.types.open_variables(it, &mut found));
            found
        });
        let outputs: Vec<Vec<u32>> = outputs.collect();
        let feeder = |index: usize| {
            let needed = self.types.dependency_closure(&self.inputs(&deferred[index]));
            (0..deferred.len()).find(|other| *other != index && outputs[*other].iter().any(|it| needed.contains(it)))
        };
        let mut path = vec![0];
        while let Some(next) = feeder(path[path.len() - 1]) {
            if path.contains(&next) {
                return (0..deferred.len()).find(|it| feeder(*it).is_none()).unwrap_or(0);
            }
            path.push(next);
        }
        path[path.len() - 1]
    }
}
