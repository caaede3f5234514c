//! Jumps, returns, and the `catch` and `finally` blocks on their way.

use jvouch_contracts::class_of;
use jvouch_core::{self as core, Block, Finally, Handler};
use jvouch_ir::{Label, Sort, Term};
use jvouch_logic::{Emit, guarded, outside_handlers};
use jvouch_semantics::model::Span;
use jvouch_semantics::tree::Expr;

use super::Walker;

/// Each exit from a `try` gets its own copy of the `finally` block, so nesting multiplies the copies.
const MOST_CLEANUPS: usize = 2_000;

#[derive(Clone, Copy)]
pub(super) enum Enclosing<'db> {
    Block(core::Label, Label),
    /// A `finally` block, and how many handlers are around its `try`.
    Cleanup(&'db Block, Span, usize),
    /// A `synchronized` statement: its index among the enclosing ones, and how many handlers are around it.
    Monitor(usize, usize),
}

impl<'db> Walker<'_, 'db> {
    pub(super) fn labelled_block(&mut self, label: core::Label, block: &'db Block) {
        self.labelled(|this, end| {
            this.run.enclosing.push(Enclosing::Block(label, end));
            this.block(block);
            this.run.enclosing.pop();
        });
    }

    pub(super) fn jump(&mut self, target: core::Label, span: Span) {
        let mut enclosing = self.run.enclosing.iter().enumerate().rev();
        let found = enclosing.find_map(|(depth, it)| match it {
            Enclosing::Block(label, end) if *label == target => Some((depth, *end)),
            _ => None,
        });
        match found {
            Some((depth, end)) => self.unwind(depth, span, &|this| this.logic.exit(end)),
            None => _ = self.logic.unsupported(span, "this jump", Sort::Int),
        }
    }

    pub(super) fn return_statement(&mut self, value: Option<&Expr>, span: Span) {
        let has_cleanups = self.run.enclosing.iter().any(|it| !matches!(it, Enclosing::Block(..)));
        let result = value.map(|it| self.logic.operand(it));
        let result = result.map(|it| if has_cleanups { self.logic.pin("result", &it) } else { it });
        self.unwind(0, span, &|this| match this.run.exit.clone() {
            Some((variable, end)) => {
                result.iter().for_each(|it| this.logic.set(&variable, it.clone()));
                this.logic.exit(end);
            }
            None => this.logic.leave(result.clone(), span),
        });
    }

    /// Runs the cleanups of all that encloses this point beyond `depth`, innermost first, and then `jump`.
    fn unwind(&mut self, depth: usize, blame: Span, jump: &dyn Fn(&mut Self)) {
        let mut enclosing = self.run.enclosing.iter().copied().enumerate().skip(depth);
        let Some((index, around @ (Enclosing::Cleanup(.., handlers) | Enclosing::Monitor(_, handlers)))) =
            enclosing.rfind(|it| !matches!(it.1, Enclosing::Block(..)))
        else {
            return jump(self);
        };
        let left = self.run.enclosing.split_off(index);
        outside_handlers(self, handlers, |this| {
            match around {
                Enclosing::Cleanup(cleanup, span, _) => this.clean_up(cleanup, span),
                Enclosing::Monitor(number, _) => this.leave_monitor(number, blame),
                Enclosing::Block(..) => {}
            }
            this.unwind(depth, blame, jump);
        });
        self.run.enclosing.extend(left);
    }

    fn clean_up(&mut self, cleanup: &'db Block, span: Span) {
        self.cleanups += 1;
        if self.cleanups > MOST_CLEANUPS {
            self.logic.unsupported(span, "so many ways through nested `finally` blocks", Sort::Int);
        } else {
            self.block(cleanup);
        }
    }

    pub(super) fn finally(&mut self, it: &'db Finally, span: Span) {
        self.run.enclosing.push(Enclosing::Cleanup(&it.cleanup, span, self.logic.handler_depth()));
        let finish = |this: &mut Self| {
            this.run.enclosing.pop();
            this.clean_up(&it.cleanup, span);
        };
        guarded(
            self,
            Vec::new(),
            |this| this.block(&it.body),
            finish,
            |this, caught, _| {
                let scope = this.logic.open_scope();
                if let Some((variable, _)) = &it.on_throw {
                    this.logic.declare_with(variable, caught.exception(), span);
                }
                this.clean_up(it.on_throw.as_ref().map_or(&it.cleanup, |it| &it.1), span);
                this.logic.close_scope(scope);
                this.logic.rethrow(caught);
            },
        );
    }

    pub(super) fn catch(&mut self, body: &'db Block, handlers: &'db [Handler]) {
        let types = handlers.iter().flat_map(|it| it.types.iter().flatten());
        let classes = types.filter_map(|it| class_of(self.db, it)).collect();
        guarded(
            self,
            classes,
            |this| this.block(body),
            |_| {},
            |this, caught, done| {
                let exception = caught.exception();
                for handler in handlers {
                    let tests = handler
                        .types
                        .as_ref()
                        .map(|types| types.iter().map(|it| this.logic.is_instance(&exception, it)).collect::<Vec<_>>());
                    this.when(tests.map_or(Term::bool(true), Term::any), |this| {
                        let scope = this.logic.open_scope();
                        this.logic.declare_with(&handler.variable, exception.clone(), handler.variable.span);
                        this.statements(&handler.body);
                        this.logic.close_scope(scope);
                        this.logic.exit(done);
                    });
                }
                if handlers.iter().all(|it| it.types.is_some()) {
                    this.logic.rethrow(caught);
                }
            },
        );
    }
}
