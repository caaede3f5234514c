//! The specs among statements: assertions, assumptions, `set` and the clauses of loops.

use jvouch_syntax::{ClauseKind as Word, NodeExt, SyntaxKind, SyntaxNode};

use super::{BIG_INT, BOOLEAN, SpecContext, clause_kind, constant, is_malformed, spec};
use crate::model::{Flags, Name, Type};
use crate::tree::{Expr, ExprKind, LoopSpecs, Part, SpecExpr, SpecStatement, Stmt, StmtKind};
use crate::typer::Typer;

impl Typer<'_> {
    pub(crate) fn spec_statement(&mut self, node: &SyntaxNode, statements: &mut Vec<Stmt>) {
        statements.extend(self.marks_in(node));
        self.statement_contract = super::blocks::simple_case(node);
        let Some(clause) = node.first_child().filter(|_| self.statement_contract.is_none()) else { return };
        if let Some(statement) = self.in_spec(SpecContext::default(), |typer| typer.statement_clause(&clause)) {
            statements.push(Stmt { kind: StmtKind::Spec(Box::new(statement)), span: self.span(node) });
        }
    }

    /// None if it does nothing.
    fn statement_clause(&mut self, clause: &SyntaxNode) -> Option<SpecStatement> {
        let span = self.span(clause);
        let unsupported = |name: &str| SpecStatement::Unsupported(Name::from(name));
        Some(match clause_kind(clause) {
            _ if is_malformed(clause) => SpecStatement::Assert(Expr::error(span)),
            _ if clause.kind() == SyntaxKind::Contract => unsupported("this contract of a statement"),
            _ if clause.kind().is_stmt() && clause.descendants().all(|it| it.kind().is_stmt()) => return None,
            _ if clause.kind().is_stmt() => unsupported("a Java statement in a spec comment"),
            Some(Word::Assume) => SpecStatement::Assume(self.clause_condition(clause)),
            Some(Word::Check) => SpecStatement::Check(self.clause_condition(clause)),
            Some(Word::Assert) | None => SpecStatement::Assert(self.clause_condition(clause)),
            Some(Word::Unreachable | Word::Reachable) if clause.expr().is_some() => {
                unsupported("`reachable` with a condition")
            }
            Some(Word::Unreachable) => SpecStatement::Assert(constant(false, span)),
            Some(Word::Reachable) => SpecStatement::Reachable,
            Some(Word::Split) => return None,
            _ if clause.spec_word() == Some("refining") && clause.tokens().count() == 1 => return None,
            Some(Word::Halt) => SpecStatement::Assume(constant(false, span)),
            Some(Word::Set) if clause.spec_word() == Some("debug") => SpecStatement::Show(Vec::new()),
            Some(Word::Set) => self.set(&clause.expr()?),
            Some(Word::Havoc) => SpecStatement::Havoc(self.frame(clause.exprs(), true)),
            Some(Word::Show) => {
                SpecStatement::Show(clause.exprs().map(|it| self.query(|typer| typer.expr(&it))).collect())
            }
            Some(_) => unsupported(clause.spec_word()?),
        })
    }

    fn set(&mut self, node: &SyntaxNode) -> SpecStatement {
        let context = SpecContext { allows_effects: true, ..SpecContext::default() };
        let effect = self.in_spec(context, |typer| typer.query(|typer| typer.expr(node)));
        let mut targets = Vec::new();
        Part::Expr(&effect).walk(&mut |part| {
            if let Part::Expr(Expr {
                kind: ExprKind::Assign { target, .. } | ExprKind::Update { target, .. }, ..
            }) = part
            {
                targets.push(&**target);
            }
            true
        });
        if targets.is_empty() && !matches!(effect.kind, ExprKind::Call(_) | ExprKind::Error) {
            return SpecStatement::Set(
                self.spec_error(effect.span, "`set` needs an assignment or the call of a lemma"),
            );
        }
        if let Some(target) = targets.iter().find(|target| !self.is_ghost(target)) {
            return SpecStatement::Set(
                self.spec_error(target.span, "`set` may assign only ghost fields and ghost variables"),
            );
        }
        SpecStatement::Set(effect)
    }

    pub(crate) fn check_ghost_values(&mut self, declarations: &mut [Stmt]) {
        for declaration in declarations {
            if let StmtKind::Local(_, value) = &mut declaration.kind {
                *value = value.take().map(|value| self.query(|_| value));
            }
        }
    }

    fn is_ghost(&self, target: &Expr) -> bool {
        match &target.kind {
            ExprKind::Local(id) => self.is_ghost_local(*id),
            ExprKind::Field { field, .. } => self.types.field(*field).flags.contains(Flags::GHOST),
            ExprKind::Element { array, .. } => self.is_ghost(array),
            _ => target.kind == ExprKind::Error,
        }
    }

    pub(crate) fn loop_specs(&mut self, node: &SyntaxNode) -> LoopSpecs {
        let labels = node.ancestors().skip(1).take_while(|it| it.kind() == SyntaxKind::LabeledStmt);
        let mut holders: Vec<_> = labels
            .chain([node.clone()])
            .flat_map(|it| it.children())
            .filter(|it| it.kind() == SyntaxKind::LoopSpec)
            .collect();
        holders.sort_by_key(|it| it.text_range().start());
        let mut specs = LoopSpecs::default();
        for clause in holders.iter().flat_map(SyntaxNode::children) {
            self.in_spec(SpecContext::default(), |typer| typer.loop_clause(&clause, &mut specs));
        }
        specs
    }

    fn loop_clause(&mut self, clause: &SyntaxNode, specs: &mut LoopSpecs) {
        match clause_kind(clause) {
            _ if is_malformed(clause) => specs.invariants.push(Expr::error(self.span(clause))),
            Some(Word::Invariant | Word::LoopInvariant) => specs.invariants.push(self.clause_condition(clause)),
            Some(Word::Decreases) => specs.decreases.extend(self.measures(clause)),
            Some(Word::Assignable | Word::LoopAssignable) => {
                specs.assignable.get_or_insert_default().extend(self.frame(clause.exprs(), true))
            }
            Some(Word::Split) => {}
            _ => {
                let name = clause.spec_word().unwrap_or_default().into();
                specs.invariants.push(spec(SpecExpr::Unsupported(name), BOOLEAN, self.span(clause)));
            }
        }
    }

    pub(super) fn measures(&mut self, clause: &SyntaxNode) -> Vec<Expr> {
        clause.exprs().map(|node| self.query(|typer| typer.integer(&node))).collect()
    }

    /// An integer of any width, unboxed.
    pub(super) fn integer(&mut self, node: &SyntaxNode) -> Expr {
        let value = self.expr(node);
        match self.types.unboxed_or_same(&value.ty) {
            ty @ Type::Primitive(_) if self.types.is_convertible(&ty, &BIG_INT) => {
                self.convert(value, &crate::types::promote(&ty))
            }
            _ => self.convert(value, &BIG_INT),
        }
    }
}
