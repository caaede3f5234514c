//! Switch statements and expressions. How their labels relate to each other is checked with the flow.

use super::branches::{Branches, Choice};
use super::environment::{EntryKind, Local};
use super::jumps::Enclosing;
use super::*;
use crate::types::FieldLookup;

/// The constants that a selector can be compared with.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Selector {
    Integer(Primitive),
    String,
    Enum(ClassId),
    Other,
    Error,
}

impl Typer<'_> {
    pub(super) fn switch_statement(&mut self, node: &SyntaxNode) -> StmtKind {
        StmtKind::Switch(Box::new(self.switch(node, Enclosing::Switch).0))
    }

    pub(super) fn switch_expr(&mut self, node: &SyntaxNode) -> Operand {
        let span = self.span(node);
        match self.switch(node, Enclosing::SwitchExpr(Vec::new())) {
            (switch, Some(Enclosing::SwitchExpr(results))) if !results.is_empty() => {
                Operand::Branches(Box::new(Branches { choice: Choice::Switch(Box::new(switch)), results, span }))
            }
            _ => Operand::Typed(self.error(span, "a switch expression needs at least one result")),
        }
    }

    fn switch(&mut self, node: &SyntaxNode, enclosing: Enclosing) -> (Switch, Option<Enclosing>) {
        let is_expression = node.kind() == Kind::SwitchExpr;
        let selector = self.child_expr(node);
        let kind = self.selector_kind(&selector);
        self.inside(enclosing, |typer, target| {
            let mut declared: Vec<Local> = Vec::new();
            let each = node.children_of(Kind::SwitchCase);
            let cases: Vec<Case> = each
                .map(|it| typer.scoped(|typer| typer.case(&it, &selector.ty, kind, is_expression, &mut declared)))
                .collect();
            let is_new_kind = |label: &CaseLabel| {
                matches!(label, CaseLabel::Pattern(_) | CaseLabel::Value(Expr { kind: ExprKind::Null, .. }))
            };
            let exhaustive =
                is_expression || kind == Selector::Other || cases.iter().flat_map(|it| &it.labels).any(is_new_kind);
            Switch { target, selector, cases, exhaustive }
        })
    }

    fn selector_kind(&mut self, selector: &Expr) -> Selector {
        let ty = self.types.without_variables(&selector.ty);
        match self.types.unboxed_or_same(&ty) {
            Type::Error => Selector::Error,
            Type::Primitive(primitive) if primitive.is_integral() && primitive != Primitive::Long => {
                Selector::Integer(primitive)
            }
            _ if matches!(selector.ty, Type::Variable(_)) => Selector::Other,
            Type::Class(class) if class.class == KNOWN.string => Selector::String,
            Type::Class(class) if self.types.class(class.class).kind == ClassKind::Enum => Selector::Enum(class.class),
            _ if ty.is_reference() => {
                self.require_level(21, selector.span, "switches on any reference");
                Selector::Other
            }
            _ => {
                self.error_in(selector.span, format!("cannot switch on a value of type {}", self.show(&ty)));
                Selector::Error
            }
        }
    }

    /// `declared` holds the locals of earlier cases, which stay in scope.
    fn case(
        &mut self,
        node: &SyntaxNode,
        selector: &Type,
        kind: Selector,
        is_expression: bool,
        declared: &mut Vec<Local>,
    ) -> Case {
        declared.iter().for_each(|it| self.push(EntryKind::Local(it.clone())));
        let written = node.child(Kind::CaseLabels);
        let labels: Vec<CaseLabel> =
            written.iter().flat_map(|it| it.children()).filter_map(|it| self.label(&it, selector, kind)).collect();
        for label in &labels {
            if let CaseLabel::Pattern(pattern) = label {
                self.introduce_pattern(pattern);
            }
        }
        let guard = node.child(Kind::Guard).map(|it| self.child_expr_to(&it, &Type::BOOLEAN));
        guard.iter().for_each(|it| self.introduce_bindings(it, true));
        let (mut body, before) = (Vec::new(), self.entries.len());
        match node.expr() {
            Some(value) if is_expression => body.push(Stmt { kind: self.yield_value(node), span: self.span(&value) }),
            Some(value) if !completion::is_statement_expression(&value) => {
                drop(self.error_in(self.span(&value), "not a statement"))
            }
            Some(value) => body.push(Stmt { kind: StmtKind::Expr(self.expr(&value)), span: self.span(&value) }),
            None => node.stmts().for_each(|it| self.statement(&it, &mut body)),
        }
        let is_declared = |local: &Local| {
            body.iter().any(|it| matches!(&it.kind, StmtKind::Local(variable, _) if variable.id == local.id))
        };
        declared.extend(self.locals_since(before).into_iter().filter(is_declared));
        Case { labels, guard, is_arrow: node.has(Kind::Arrow), body, span: self.span(node) }
    }

    fn label(&mut self, node: &SyntaxNode, selector: &Type, kind: Selector) -> Option<CaseLabel> {
        Some(match node.kind() {
            Kind::DefaultLabel => CaseLabel::Default,
            syntax if syntax.is_pattern() => {
                let from = if kind == Selector::Error { &Type::Error } else { selector };
                let pattern = self.pattern(node, from, self.span(node));
                if from.is_primitive() && pattern.ty.is_primitive() {
                    self.error(
                        pattern.span,
                        "primitive patterns in a switch are a preview feature, which is not supported",
                    );
                }
                CaseLabel::Pattern(pattern)
            }
            syntax if syntax.is_expr() => CaseLabel::Value(self.label_value(node, selector, kind)),
            _ => return None,
        })
    }

    fn label_value(&mut self, node: &SyntaxNode, selector: &Type, kind: Selector) -> Expr {
        let span = self.span(node);
        match (kind, name_of(node).filter(|_| node.kind() == Kind::NameExpr)) {
            (Selector::Error, _) => return Expr::error(span),
            (Selector::Enum(class), Some(name)) => return self.enum_label(class, name, span),
            _ => {}
        }
        let value = self.expr(node);
        let is_enum_constant = matches!(value.kind, ExprKind::Field { field, .. } if self.types.field(field).flags.contains(Flags::ENUM_CONSTANT));
        match kind {
            _ if value.ty.is_error() => value,
            _ if value.ty == Type::Null => self.convert(value, selector),
            Selector::Enum(_) | Selector::Other if is_enum_constant => {
                self.require_level(21, span, "qualified enum constants as labels");
                self.convert(value, &self.types.without_variables(selector))
            }
            Selector::Enum(_) => self.error_in(span, "an enum constant is required here"),
            Selector::Other => self.error_in(
                span,
                format!("a pattern or enum constant is required for a selector of type {}", self.show(selector)),
            ),
            Selector::Integer(primitive) if value.constant().is_some() => {
                match self.value_fits(&value, &self.types.without_variables(selector), Context::Assignment) {
                    Ok(()) => self.coerce(value, &Type::Primitive(primitive)),
                    Err(mismatch) => self.report(mismatch),
                }
            }
            _ if value.constant().is_some() => self.convert(value, &Type::class(KNOWN.string)),
            _ => self.error_in(span, "a constant expression is required here"),
        }
    }

    fn enum_label(&mut self, class: ClassId, name: Name, span: Span) -> Expr {
        match self.types.find_field(class, name, false) {
            FieldLookup::Found(field) if self.types.field(field).flags.contains(Flags::ENUM_CONSTANT) => {
                Expr::new(ExprKind::Field { receiver: None, field }, Type::class(class), span)
            }
            _ => self.error(
                span,
                format!("cannot find symbol: enum constant {name} in {}", self.types.display_class(class)),
            ),
        }
    }
}
