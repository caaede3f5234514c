//! Local variables, from syntax alone, since a clause that is being typed has no typed tree.

use jvouch_semantics::model::Type;
use jvouch_semantics::{self as semantics, Scope};
use jvouch_syntax::SyntaxKind::*;
use jvouch_syntax::{NodeExt, SyntaxNode, TextRange, TextSize};

use super::Code;

/// The nodes that declare the variables in scope at an offset inside `node`, the nearest first.
pub fn visible_locals(node: &SyntaxNode, offset: TextSize) -> Vec<SyntaxNode> {
    let mut found = Vec::new();
    for scope in node.ancestors() {
        // Contracts stand before the parameters that they name, and invariants before their loop's variables.
        let looks_ahead = |child: &SyntaxNode| matches!(child.kind(), Params | ForInit | Param);
        let visible = scope.children().filter(|child| child.text_range().start() <= offset || looks_ahead(child));
        let is_component = |child: &SyntaxNode| child.kind() == Params && scope.kind().is_type_decl();
        let declared: Vec<_> = visible.filter(|child| !is_component(child)).flat_map(declared_by).collect();
        found.extend(declared.into_iter().rev());
    }
    found
}

/// What a child declares for its later siblings. A pattern's scope is taken to be all of them.
fn declared_by(child: SyntaxNode) -> Vec<SyntaxNode> {
    match child.kind() {
        Param | SignalsParam | TypePattern => vec![child],
        LocalDecl => child.children_of(Declarator).collect(),
        Params | ForInit | Resources | OldClause | SwitchCase | CaseLabels | RecordPattern | Guard | IfStmt
        | WhileStmt | InstanceofExpr | BinaryExpr | ParenExpr | PrefixExpr => {
            child.children().flat_map(declared_by).collect()
        }
        _ => Vec::new(),
    }
}

/// The type that is written for a variable.
pub fn declared_type(code: &Code, variable: &SyntaxNode) -> Option<Type> {
    let written = variable.ty().or_else(|| variable.parent()?.ty())?;
    let scope = scope_at(code, variable.text_range())?;
    Some(semantics::with_dimensions(semantics::resolve_type(code.db, &scope, &written, &mut Vec::new()), variable))
}

/// A scope in which to look up type names. Spans made in it mean nothing.
pub(super) fn scope_at(code: &Code, range: TextRange) -> Option<Scope> {
    let class = code.outline.classes_at(range.start()).next()?;
    let declarations = semantics::class_declarations(code.db, class);
    let anchor = declarations.iter().find(|it| it.anchor.file() == code.file)?.anchor;
    Some(Scope::in_class(code.db, class, anchor, false))
}
