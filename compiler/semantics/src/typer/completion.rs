//! Whether statements can complete normally, judged from syntax, since overloads need it before a lambda is typed.

use super::*;

/// Where a lambda's body shows that it gives a value, or that it does not.
pub(super) struct LambdaShape {
    /// What keeps it from being void.
    pub value: Option<Span>,
    pub bare_return: Option<Span>,
    /// The body, if it can run off its end.
    pub can_complete: Option<Span>,
}

impl Typer<'_> {
    pub(super) fn lambda_shape(&self, lambda: &SyntaxNode, anchor: Anchor) -> LambdaShape {
        let span = |node: SyntaxNode| Span::new(anchor, node.text_range());
        let Some(block) = lambda.child(Kind::Block) else {
            let value = lambda.expr().filter(|it| !is_statement_expression(it)).map(span);
            return LambdaShape { value, bare_return: None, can_complete: None };
        };
        let find = |has_value: bool| {
            find_statement(&block, &|it| it.kind() == Kind::ReturnStmt && it.expr().is_some() == has_value)
        };
        LambdaShape {
            value: find(true).and_then(|it| it.expr()).map(span),
            bare_return: find(false).map(span),
            can_complete: self.can_complete(&block, anchor).then(|| span(block.clone())),
        }
    }

    /// Notes the loops of a lambda that constants make endless, as far as they can be told before it is typed.
    pub(super) fn find_endless_loops(&mut self, lambda: &SyntaxNode) {
        let Some(block) = lambda.child(Kind::Block).filter(|it| self.can_complete(it, self.env.scope.anchor)) else {
            return;
        };
        let reported = self.diagnostics.len();
        let loops = block.descendants().filter(|it| it.kind().is_loop() && it.kind() != Kind::ForEachStmt);
        loops.filter_map(|it| it.expr()).filter(NodeExt::may_be_constant).for_each(|it| drop(self.loop_condition(&it)));
        self.diagnostics.truncate(reported);
    }

    /// Unreachable code is an error of its own, so only the end of a sequence counts.
    pub(super) fn can_complete(&self, statement: &SyntaxNode, anchor: Anchor) -> bool {
        let completes = |node: Option<SyntaxNode>| node.is_none_or(|it| self.can_complete(&it, anchor));
        let is_endless = || statement.expr().is_none_or(|it| self.is_constantly_true(&it, anchor));
        match statement.kind() {
            Kind::ReturnStmt | Kind::ThrowStmt | Kind::BreakStmt | Kind::ContinueStmt | Kind::YieldStmt => false,
            Kind::Block => completes(last_statement(statement)),
            Kind::SynchronizedStmt => completes(statement.stmt()),
            Kind::LabeledStmt => completes(statement.stmt()) || has_jump(statement, Kind::BreakStmt),
            Kind::IfStmt => completes(statement.stmt()) || completes(statement.stmts().nth(1)),
            Kind::WhileStmt | Kind::ForStmt => !is_endless() || has_jump(statement, Kind::BreakStmt),
            Kind::DoStmt => {
                let tests = completes(statement.stmt()) || has_jump(statement, Kind::ContinueStmt);
                (tests && !is_endless()) || has_jump(statement, Kind::BreakStmt)
            }
            Kind::SwitchStmt => self.can_switch_complete(statement, anchor),
            Kind::TryStmt => {
                let handled = statement.children_of(Kind::CatchClause).any(|it| completes(it.stmt()));
                (handled || completes(statement.stmt()))
                    && completes(statement.child(Kind::FinallyClause).and_then(|it| it.stmt()))
            }
            _ => true,
        }
    }

    fn can_switch_complete(&self, switch: &SyntaxNode, anchor: Anchor) -> bool {
        let cases: Vec<SyntaxNode> = switch.children_of(Kind::SwitchCase).collect();
        let mut labels = cases.iter().filter_map(|it| it.child(Kind::CaseLabels)).flat_map(|it| it.children());
        let is_exhaustive =
            labels.any(|it| it.kind() == Kind::DefaultLabel || it.kind().is_pattern() || it.has(Kind::NullKw));
        let ends = |case: &SyntaxNode| last_statement(case).is_none_or(|it| self.can_complete(&it, anchor));
        !is_exhaustive
            || cases.iter().any(|it| it.has(Kind::Arrow) && ends(it))
            || cases.last().is_none_or(ends)
            || has_jump(switch, Kind::BreakStmt)
    }

    fn is_constantly_true(&self, condition: &SyntaxNode, anchor: Anchor) -> bool {
        let condition = without_parentheses(condition);
        (condition.kind() == Kind::Literal && condition.has(Kind::TrueKw))
            || self.endless.contains(&Span::new(anchor, condition.text_range()))
    }
}

pub(super) fn is_statement_expression(node: &SyntaxNode) -> bool {
    match node.kind() {
        Kind::PrefixExpr => matches!(node.operator(), Some(Kind::PlusPlus | Kind::MinusMinus)),
        kind => matches!(kind, Kind::CallExpr | Kind::NewExpr | Kind::AssignExpr | Kind::PostfixExpr),
    }
}

fn last_statement(parent: &SyntaxNode) -> Option<SyntaxNode> {
    parent.stmts().filter(|it| it.kind() != Kind::SpecStmt && !it.has_spec_modifier("ghost")).last()
}

/// The first statement inside `parent` that passes `test`, outside expressions and classes.
fn find_statement(parent: &SyntaxNode, test: &dyn Fn(&SyntaxNode) -> bool) -> Option<SyntaxNode> {
    let holds_statements = |kind: Kind| match kind {
        Kind::ExprStmt | Kind::LocalDecl => false,
        _ => {
            (kind.is_stmt() && !kind.is_type_decl())
                || matches!(kind, Kind::SwitchCase | Kind::CatchClause | Kind::FinallyClause)
        }
    };
    parent
        .children_where(holds_statements)
        .find_map(|child| if test(&child) { Some(child) } else { find_statement(&child, test) })
}

/// Whether a `break` or `continue` inside the statement is meant for it.
pub(super) fn has_jump(statement: &SyntaxNode, kind: Kind) -> bool {
    find_statement(statement, &|it| it.kind() == kind && jump_target(it).as_ref() == Some(statement)).is_some()
}

fn jump_target(jump: &SyntaxNode) -> Option<SyntaxNode> {
    let is_break = jump.kind() == Kind::BreakStmt;
    let Some(label) = jump.name() else {
        return jump.ancestors().find(|it| it.kind().is_loop() || (is_break && it.kind() == Kind::SwitchStmt));
    };
    let labelled = jump.ancestors().find(|it| it.kind() == Kind::LabeledStmt && it.name().as_ref() == Some(&label))?;
    if is_break { Some(labelled) } else { labelled.stmt() }
}
