//! The contract of a statement, as assertions before and after it. The code that follows still sees the statement itself.

use jvouch_syntax::{ClauseKind as Word, NodeExt, SyntaxKind, SyntaxNode};

use super::{SpecContext, clause_kind, is_malformed};
use crate::model::{Code, Diagnostic, Name};
use crate::tree::{Expr, ExprKind, LocalId, LocationKind, Part, SpecStatement, Stmt, StmtKind};
use crate::typer::Typer;

/// The one case of a `SpecStmt`'s contract, if it has only clauses that assertions can express, and code follows it.
pub(super) fn simple_case(statement: &SyntaxNode) -> Option<SyntaxNode> {
    let contract =
        statement.child(SyntaxKind::Contract).filter(|it| it.children().count() == 1 && !is_malformed(it))?;
    let case =
        contract.first_child().filter(|it| it.spec_word().is_none_or(|word| !word.starts_with("exceptional")))?;
    let is_simple =
        |clause: SyntaxNode| matches!(clause_kind(&clause), Some(Word::Requires | Word::Ensures | Word::Assignable));
    let looks_back =
        |it: SyntaxNode| matches!(it.spec_word(), Some("\\old" | "\\fresh" | "\\new_elems_fresh" | "\\not_modified"));
    let is_in_sequence =
        statement.parent().is_some_and(|it| matches!(it.kind(), SyntaxKind::Block | SyntaxKind::SwitchCase));
    let is_code = |it: SyntaxNode| {
        it.kind().is_stmt() && it.kind() != SyntaxKind::SpecStmt && !it.has(SyntaxKind::ConstructorCall)
    };
    let has_code = is_in_sequence && statement.next_sibling().is_some_and(is_code);
    (has_code && case.children().all(is_simple) && !case.descendants().any(looks_back)).then_some(case)
}

/// The variables from outside that the statements assign. None if they may do more than that, or end abruptly.
fn assigned_locals(statements: &[Stmt]) -> Option<Vec<&Expr>> {
    let (mut assigned, mut declared, mut is_plain) = (Vec::new(), Vec::new(), true);
    for statement in statements {
        Part::Stmt(statement).walk(&mut |part| {
            match part {
                Part::Expr(expr) => match &expr.kind {
                    ExprKind::Assign { target, .. } | ExprKind::Update { target, .. } => assigned.push(&**target),
                    kind => {
                        is_plain &= !matches!(kind, ExprKind::Call(_) | ExprKind::New(_) | ExprKind::InstanceOf { .. })
                    }
                },
                Part::Stmt(Stmt { kind: StmtKind::Local(variable, _), .. }) => {
                    declared.push(ExprKind::Local(variable.id))
                }
                Part::Stmt(Stmt { kind, .. }) => {
                    is_plain &=
                        matches!(kind, StmtKind::Empty | StmtKind::Block(_) | StmtKind::Expr(_) | StmtKind::If { .. });
                }
            }
            true
        });
    }
    assigned.retain(|it| !declared.contains(&it.kind));
    (is_plain && assigned.iter().all(|it| local(it).is_some())).then_some(assigned)
}

fn local(expr: &Expr) -> Option<LocalId> {
    if let ExprKind::Local(id) = expr.kind { Some(id) } else { None }
}

impl Typer<'_> {
    pub(crate) fn specified_statement(&mut self, case: &SyntaxNode, node: &SyntaxNode, out: &mut Vec<Stmt>) {
        let clauses = |word| case.children().filter(move |it| clause_kind(it) == Some(word));
        out.extend(clauses(Word::Requires).map(|it| self.assertion_of(&it)));
        let first = out.len();
        self.statement(node, out);
        let has_frame = clauses(Word::Assignable).next().is_some();
        match assigned_locals(&out[first..]) {
            Some(assigned) if has_frame => self.check_local_frame(clauses(Word::Assignable), &assigned),
            None if has_frame || case.spec_word().is_some() => {
                let name = Name::from("assignable or a behavior on this statement");
                out.insert(
                    first,
                    Stmt { kind: StmtKind::Spec(Box::new(SpecStatement::Unsupported(name))), span: self.span(case) },
                );
            }
            _ => {}
        }
        out.extend(clauses(Word::Ensures).map(|it| self.assertion_of(&it)));
    }

    fn assertion_of(&mut self, clause: &SyntaxNode) -> Stmt {
        let condition = self.in_spec(SpecContext::default(), |typer| typer.clause_condition(clause));
        Stmt { kind: StmtKind::Spec(Box::new(SpecStatement::Assert(condition))), span: self.span(clause) }
    }

    fn check_local_frame(&mut self, clauses: impl Iterator<Item = SyntaxNode>, assigned: &[&Expr]) {
        let nodes = clauses.flat_map(|it| it.exprs().collect::<Vec<_>>());
        let frame = self.in_spec(SpecContext::default(), |typer| typer.frame(nodes, true));
        for target in assigned {
            let allows = |kind: &LocationKind| match kind {
                LocationKind::Local(listed) => local(listed) == local(target),
                other => *other == LocationKind::Everything,
            };
            if !frame.iter().any(|it| allows(&it.kind)) {
                let message = "this variable is written outside the statement's `assignable` clause";
                self.diagnostics.push(Diagnostic::new(Code::Frame, target.span, message));
            }
        }
    }
}
