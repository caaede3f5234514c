//! `\old(e, label)`: the value that `e` had when the statement with that label was reached.

use jvouch_syntax::{NodeExt, SyntaxKind, SyntaxNode};

use super::{BOOLEAN, spec};
use crate::tree::{BuiltIn, Expr, ExprKind, Part, SpecExpr, SpecStatement, Stmt, StmtKind};
use crate::typer::Typer;

fn word(node: &SyntaxNode) -> Option<String> {
    node.tokens().find(|it| it.kind() == SyntaxKind::Ident).map(|it| it.text().to_owned())
}

/// The labels that the node starts with, which may stand in a spec comment.
fn labels_of(node: SyntaxNode) -> impl Iterator<Item = SyntaxNode> {
    let first = if node.kind() == SyntaxKind::SpecStmt { node.first_child() } else { Some(node) };
    std::iter::successors(first, |it| it.stmt()).take_while(|it| it.kind() == SyntaxKind::LabeledStmt)
}

/// The nearest label of this name around the node, or before it in a block around it.
fn label_before(node: &SyntaxNode, name: &str) -> Option<SyntaxNode> {
    let around = node.ancestors().take_while(|it| !matches!(it.kind(), SyntaxKind::LambdaExpr | SyntaxKind::ClassBody));
    let before = around.flat_map(|it| std::iter::successors(Some(it), SyntaxNode::prev_sibling));
    before.flat_map(labels_of).find(|it| word(it).is_some_and(|it| it == name))
}

fn is_looked_back_at(label: &SyntaxNode) -> bool {
    let Some((name, block)) = word(label).zip(label.ancestors().find(|it| it.kind() == SyntaxKind::Block)) else {
        return false;
    };
    let is_old = |node: &SyntaxNode| node.first_token().is_some_and(|it| it.text() == "\\old");
    let second_operands = block.descendants().filter(is_old).flat_map(|it| it.descendants().skip(1));
    second_operands.into_iter().any(|it| it.text() == name.as_str() && it.next_sibling().is_none())
}

impl Typer<'_> {
    /// The statement that keeps the state at a label, if a spec asks for that.
    pub(crate) fn mark_of(&self, label: &SyntaxNode) -> Option<Stmt> {
        let span = self.span(label);
        let mark = spec(SpecExpr::BuiltIn(BuiltIn::Mark, Vec::new()), BOOLEAN, span);
        is_looked_back_at(label).then(|| Stmt { kind: StmtKind::Spec(Box::new(SpecStatement::Assert(mark))), span })
    }

    pub(super) fn marks_in(&self, statement: &SyntaxNode) -> Vec<Stmt> {
        labels_of(statement.clone()).filter_map(|it| self.mark_of(&it)).collect()
    }

    /// `old` is the typed `\old(e)`.
    pub(super) fn old_at(&mut self, old: Expr, label: &SyntaxNode) -> Expr {
        let (name, span) = (label.text().to_string(), old.span);
        let ExprKind::Spec(form) = &old.kind else { return old };
        let SpecExpr::Old(value) = &**form else { return old };
        let mut is_old = |it: &Expr| matches!(&it.kind, ExprKind::Spec(it) if matches!(**it, SpecExpr::Old(_)));
        match (label_before(label, name.trim()), name.trim()) {
            (Some(_), _) if Part::Expr(value).has_expr(&mut is_old) => {
                spec(SpecExpr::Unsupported("`\\old` inside `\\old` with a label".into()), old.ty.clone(), span)
            }
            (Some(place), _) => {
                let place = super::constant(true, self.span(&place));
                spec(SpecExpr::BuiltIn(BuiltIn::OldAt, vec![value.clone(), place]), old.ty.clone(), span)
            }
            (None, "Pre" | "Old") => old,
            (None, name) => {
                self.spec_error(self.span(label), format!("no statement before this one has the label `{name}`"))
            }
        }
    }
}
