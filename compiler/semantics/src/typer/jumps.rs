//! `break`, `continue`, `yield` and `return`.

use super::*;

/// Where the code of one member or lambda may jump.
#[derive(Default)]
pub(super) struct Exits {
    /// The statements around this point, outermost first.
    enclosing: Vec<(JumpTarget, Enclosing)>,
    returns: Returns,
}

#[derive(Default)]
pub(super) enum Returns {
    #[default]
    Forbidden,
    To(Type),
    /// The results of a lambda, which wait for its target.
    Collected(Vec<Operand>),
}

pub(super) enum Enclosing {
    Label { name: Name, is_of_loop: bool },
    Loop,
    Switch,
    SwitchExpr(Vec<Operand>),
}

impl Exits {
    pub fn returning(returns: Returns) -> Exits {
        Exits { enclosing: Vec::new(), returns }
    }

    pub fn is_in_lambda(&self) -> bool {
        matches!(self.returns, Returns::Collected(_))
    }

    pub fn take_results(&mut self) -> Vec<Operand> {
        if let Returns::Collected(results) = &mut self.returns { std::mem::take(results) } else { Vec::new() }
    }

    /// Whether a jump to the entry at `index` would leave a switch expression.
    fn leaves_expression(&self, index: usize) -> bool {
        self.enclosing[index..].iter().any(|it| matches!(it.1, Enclosing::SwitchExpr(_)))
    }
}

impl Typer<'_> {
    /// Runs `run` inside a statement that jumps may name, and gives that back.
    pub(super) fn inside<T>(
        &mut self,
        enclosing: Enclosing,
        run: impl FnOnce(&mut Self, JumpTarget) -> T,
    ) -> (T, Option<Enclosing>) {
        let target = JumpTarget(self.next_target);
        self.next_target += 1;
        self.exits.enclosing.push((target, enclosing));
        let result = run(self, target);
        (result, self.exits.enclosing.pop().map(|it| it.1))
    }

    pub(super) fn labelled(&mut self, node: &SyntaxNode) -> StmtKind {
        let Some(name) = name_of(node) else { return StmtKind::Empty };
        if self.find_label(name).is_some() {
            self.error(self.token_span(node, Kind::Ident), format!("label {name} is already in use"));
        }
        let label = Enclosing::Label { name, is_of_loop: node.stmt().is_some_and(|it| it.kind().is_loop()) };
        let before = self.env.innermost;
        let (kind, _) = self.inside(label, |typer, target| {
            StmtKind::Labelled(target, Box::new(typer.single_statement(node.stmt(), node)))
        });
        // What its body has matched need not be matched after a break.
        if self.has_bindings && completion::has_jump(node, Kind::BreakStmt) {
            self.env.innermost = before;
        }
        let (Some(mark), span) = (self.mark_of(node), self.span(node)) else { return kind };
        StmtKind::Block(crate::tree::Block {
            statements: vec![mark, crate::tree::Stmt { kind, span }],
            end: span.last_character(),
        })
    }

    fn find_label(&self, label: Name) -> Option<usize> {
        self.exits.enclosing.iter().rposition(|it| matches!(it.1, Enclosing::Label { name, .. } if name == label))
    }

    pub(super) fn jump(&mut self, node: &SyntaxNode) -> StmtKind {
        let is_break = node.kind() == Kind::BreakStmt;
        match self.jump_index(name_of(node), is_break) {
            Ok(index) if self.exits.leaves_expression(index) => {
                drop(self.error(self.span(node), "cannot jump out of a switch expression"))
            }
            Ok(index) if is_break => return StmtKind::Break(self.exits.enclosing[index].0),
            Ok(index) => return StmtKind::Continue(self.exits.enclosing[index].0),
            Err(message) => drop(self.error(self.span(node), message)),
        }
        StmtKind::Expr(Expr::error(self.span(node)))
    }

    fn jump_index(&self, label: Option<Name>, is_break: bool) -> Result<usize, String> {
        let enclosing = &self.exits.enclosing;
        let Some(label) = label else {
            let is_target = |it: &Enclosing| {
                matches!(it, Enclosing::Loop)
                    || (is_break && matches!(it, Enclosing::Switch | Enclosing::SwitchExpr(_)))
            };
            let fault = if is_break { "break outside a switch or loop" } else { "continue outside a loop" };
            return enclosing.iter().rposition(|it| is_target(&it.1)).ok_or_else(|| fault.into());
        };
        let index = self.find_label(label).ok_or_else(|| format!("undefined label: {label}"))?;
        match enclosing[index].1 {
            _ if is_break => Ok(index),
            Enclosing::Label { is_of_loop: true, .. } => Ok(index + 1),
            _ => Err(format!("not the label of a loop: {label}")),
        }
    }

    /// `yield`, or the expression of a switch expression's case.
    pub(super) fn yield_value(&mut self, node: &SyntaxNode) -> StmtKind {
        let result = self.optional_operand(node.expr(), node);
        let span = result.span();
        let innermost = self.exits.enclosing.iter_mut().rev().find_map(|(target, enclosing)| match enclosing {
            Enclosing::SwitchExpr(results) => Some((*target, results)),
            _ => None,
        });
        let Some((target, results)) = innermost else {
            self.discard(result);
            return StmtKind::Expr(self.error(self.span(node), "yield outside a switch expression"));
        };
        results.push(result);
        StmtKind::Yield(target, Expr::error(span))
    }

    pub(super) fn return_statement(&mut self, node: &SyntaxNode) -> StmtKind {
        let (span, value) = (self.span(node), node.expr());
        let fault = match (&self.exits.returns, &value) {
            _ if self.exits.leaves_expression(0) => "cannot return from a switch expression",
            (Returns::Forbidden, _) => "return is not allowed in an initializer or a compact constructor",
            (Returns::Collected(_), None) => return StmtKind::Return(None),
            (Returns::Collected(_), Some(value)) => {
                let result = self.operand(value);
                if let Returns::Collected(results) = &mut self.exits.returns {
                    results.push(result);
                }
                return StmtKind::Return(Some(Expr::error(span)));
            }
            (Returns::To(Type::Void), Some(value)) => {
                return StmtKind::Expr(self.error_in(self.span(value), "incompatible types: unexpected return value"));
            }
            (Returns::To(ty), Some(value)) => return StmtKind::Return(Some(self.expr_to(value, &ty.clone()))),
            (Returns::To(Type::Void), None) if self.frames().next().is_some_and(|it| it.is_early) => {
                "cannot return before the supertype's constructor has been called"
            }
            (Returns::To(Type::Void | Type::Error), None) => return StmtKind::Return(None),
            (Returns::To(_), None) => "incompatible types: missing return value",
        };
        StmtKind::Expr(self.error(span, fault))
    }
}

pub(super) fn fill_returns(block: &mut Block, next: &mut dyn FnMut() -> Expr) {
    for_each_leaf(&mut block.statements, &mut |kind| {
        if let StmtKind::Return(Some(value)) = kind {
            *value = next();
        }
    });
}

pub(super) fn fill_yields(switch: &mut Switch, next: &mut dyn FnMut() -> Expr) {
    for_each_yield(switch, &mut |value| *value = next());
}

pub(super) fn for_each_yield(switch: &mut Switch, visit: &mut dyn FnMut(&mut Expr)) {
    for case in &mut switch.cases {
        for_each_leaf(&mut case.body, &mut |kind| {
            if let StmtKind::Yield(_, value) = kind {
                visit(value);
            }
        });
    }
}

/// Visits the statements that hold no others, in the order of the text.
fn for_each_leaf(statements: &mut [Stmt], visit: &mut dyn FnMut(&mut StmtKind)) {
    use std::slice::from_mut;
    for statement in statements {
        match &mut statement.kind {
            StmtKind::Block(block) | StmtKind::Synchronized(_, block) => for_each_leaf(&mut block.statements, visit),
            StmtKind::If { then, otherwise, .. } => {
                [then].into_iter().chain(otherwise).for_each(|it| for_each_leaf(from_mut(it), visit))
            }
            StmtKind::Loop(repeated) => for_each_leaf(from_mut(&mut repeated.body), visit),
            StmtKind::Labelled(_, body) => for_each_leaf(from_mut(body), visit),
            StmtKind::Switch(switch) => switch.cases.iter_mut().for_each(|it| for_each_leaf(&mut it.body, visit)),
            StmtKind::Try(attempt) => {
                let handlers = attempt.catches.iter_mut().map(|it| &mut it.body);
                let blocks = [&mut attempt.body].into_iter().chain(handlers).chain(&mut attempt.finally);
                blocks.for_each(|it| for_each_leaf(&mut it.statements, visit));
            }
            leaf => visit(leaf),
        }
    }
}
