//! Hands a failed obligation to the callers, where it speaks only of what they can see.

use jvouch_diagnostics::{Diagnostic, Location};
use jvouch_semantics as semantics;
use jvouch_syntax::SyntaxKind::*;
use jvouch_syntax::{NodeExt, SyntaxNode, SyntaxToken, TextRange, TextSize, TokenExt};

use super::{Action, Edit};
use crate::code::{self, Code, Dialect, Symbol};

/// A condition in the dialects that can say it, and the code whose values it speaks of.
#[derive(Default)]
struct Condition {
    jml: Option<String>,
    type_like: Option<String>,
    operands: Vec<SyntaxNode>,
}

pub fn add(code: &Code, found: &Diagnostic, blamed: &Location) -> Vec<Action> {
    let range = text_range(blamed);
    let Some((whole, id)) = code.outline.method_at(range.start()) else { return Vec::new() };
    let (method, node) = (code.node_at(whole), code.node_at(range));
    let conditions = match found.code {
        Some("null") => vec![non_null(&node)],
        Some("division") => vec![non_zero(&node)],
        Some("bounds") => vec![in_bounds(&node)],
        Some("assertion") => vec![asserted(&node)],
        Some("precondition") => found.labels.iter().map(|(clause, _)| of_callee(code, &node, clause)).collect(),
        _ => Vec::new(),
    };
    let offer = |condition: Condition| {
        // A first JML comment would make the whole class non-null by default, so the other dialect goes first.
        let prefers_jml = semantics::has_jml(code.db, id.class) && condition.jml.is_some();
        let (clause, dialect) = match condition.type_like.filter(|_| !prefers_jml) {
            Some(formula) => (format!("requires {formula}"), Dialect::TypeLike),
            None => (format!("requires {};", condition.jml?), Dialect::Jml),
        };
        // A condition on literals alone is false, and would only make the method uncallable.
        let is_constant = !condition.operands.is_empty() && condition.operands.iter().all(|it| it.kind() == Literal);
        let is_visible = !is_constant && condition.operands.iter().all(|it| holds_on_entry(code, &method, it));
        let edit = insertion(code, &method, &clause, dialect).filter(|_| is_visible)?;
        Some(Action { title: format!("Add `{clause}`"), edits: vec![edit] })
    };
    conditions.into_iter().flatten().filter_map(offer).collect()
}

pub(super) fn text_range(location: &Location) -> TextRange {
    TextRange::new(TextSize::new(location.range.start as u32), TextSize::new(location.range.end as u32))
}

/// As an operand of any operator.
fn operand(expression: &SyntaxNode) -> String {
    let is_tight = matches!(expression.kind(), NameExpr | FieldExpr | IndexExpr | Literal | ThisExpr | ParenExpr);
    if is_tight { expression.to_string() } else { format!("({expression})") }
}

fn is_not(value: SyntaxNode, constant: &str, state: &str) -> Condition {
    let type_like = (value.kind() == NameExpr).then(|| format!("!{value}:{state}"));
    Condition { jml: Some(format!("{} != {constant}", operand(&value))), type_like, operands: vec![value] }
}

fn non_null(blamed: &SyntaxNode) -> Option<Condition> {
    Some(is_not(Some(blamed.clone()).filter(|it| it.kind().is_expr())?, "null", "null"))
}

fn non_zero(blamed: &SyntaxNode) -> Option<Condition> {
    let divides = |it: &SyntaxNode| matches!(it.operator(), Some(Slash | Percent | SlashEq | PercentEq));
    Some(is_not(blamed.ancestors().find(divides)?.exprs().nth(1)?, "0", "zero"))
}

fn in_bounds(blamed: &SyntaxNode) -> Option<Condition> {
    let operands: Vec<_> = blamed.ancestors().find(|it| it.kind() == IndexExpr)?.exprs().collect();
    let (array, index) = (operand(operands.first()?), operands.get(1)?);
    let lower = if index.kind() == Literal { String::new() } else { format!("0 <= {} && ", operand(index)) };
    Some(Condition { jml: Some(format!("{lower}{} < {array}.length", operand(index))), type_like: None, operands })
}

fn asserted(blamed: &SyntaxNode) -> Option<Condition> {
    let condition = blamed.ancestors().find(|it| matches!(it.kind(), AssertStmt | Clause))?.expr()?;
    Some(Condition { jml: Some(condition.to_string()), type_like: None, operands: vec![condition] })
}

/// The callee's violated clause, in terms of the call's receiver and arguments.
fn of_callee(code: &Code, blamed: &SyntaxNode, clause: &Location) -> Option<Condition> {
    let call = blamed.ancestors().find(|it| matches!(it.kind(), CallExpr | NewExpr))?;
    let arguments: Vec<_> = call.child(Args)?.exprs().collect();
    let file = semantics::all_files(code.db).iter().find(|file| *file.path(code.db) == clause.source.path)?;
    let callee = Code::new(code.db, *file);
    let violated = callee.node_at(text_range(clause));
    let written = violated.ancestors().find(|it| matches!(it.kind(), Clause | StateClause))?;
    let is_type_like = written.kind() == StateClause;
    let condition =
        if violated.kind().is_expr() { violated } else { written.expr().or_else(|| written.child(Formula))? };

    let mut operands = Vec::new();
    let mut substitute = |value: &SyntaxNode| {
        operands.push(value.clone());
        (!is_type_like || matches!(value.kind(), NameExpr | ThisExpr)).then(|| operand(value))
    };
    let receiver = call.expr().filter(|it| it.kind() != ThisExpr);
    let mut text = String::new();
    for token in code::tokens(&condition) {
        let symbol = Some(&token).filter(|it| it.kind() == Ident).and_then(|it| callee.resolve(it));
        text += &match (symbol, &receiver) {
            (Some(Symbol::Parameter(_, index)), _) => substitute(arguments.get(index)?)?,
            (None, Some(receiver)) if token.kind() == ThisKw => substitute(receiver)?,
            (Some(Symbol::State(_)), Some(receiver)) if is_unqualified(&token) => {
                format!("{}:{token}", substitute(receiver)?)
            }
            (Some(Symbol::Field(_)), Some(_)) if is_type_like => return None,
            (Some(Symbol::Field(_) | Symbol::Method(_)), Some(receiver)) if is_unqualified(&token) => {
                format!("{}.{token}", substitute(receiver)?)
            }
            _ if token.kind().is_trivia() => if text.ends_with(' ') { "" } else { " " }.into(),
            _ => token.text().into(),
        };
    }
    Some(Condition { jml: (!is_type_like).then(|| text.clone()), type_like: is_type_like.then_some(text), operands })
}

fn is_unqualified(token: &SyntaxToken) -> bool {
    token.parent().is_some_and(|parent| parent.text_range().start() == token.start())
}

/// Whether an expression has no effect, and names only fields and parameters that the method never assigns.
fn holds_on_entry(code: &Code, method: &SyntaxNode, expression: &SyntaxNode) -> bool {
    let assigns = |it: &SyntaxNode| it.kind() == AssignExpr || matches!(it.operator(), Some(PlusPlus | MinusMinus));
    let targets = method.descendants().filter(assigns).filter_map(|it| it.expr()?.name_token());
    let assigned: Vec<_> = targets.filter_map(|name| code.resolve(&name)).collect();
    let is_stable = |name: SyntaxToken| match code.resolve(&name) {
        Some(Symbol::Method(query)) => semantics::is_pure(code.db, query),
        Some(Symbol::Local(_, declared)) => expression.text_range().contains_range(declared),
        Some(symbol) => !assigned.contains(&symbol),
        None => false,
    };
    let is_plain =
        |it: SyntaxNode| !assigns(&it) && !matches!(it.kind(), NewExpr | NewArrayExpr | LambdaExpr | SwitchExpr);
    expression.descendants().all(is_plain) && code::tokens(expression).filter(|it| it.kind() == Ident).all(is_stable)
}

/// After the last `requires`, which may be what makes the new one well defined. A contract with cases gets no offer.
fn insertion(code: &Code, method: &SyntaxNode, clause: &str, dialect: Dialect) -> Option<Edit> {
    let header: Vec<_> = method.children().filter(|it| it.kind() != Block).flat_map(|it| it.descendants()).collect();
    let (kind, opening) = if dialect == Dialect::Jml { (Clause, "//@ ") } else { (StateClause, "//: ") };
    if header.iter().filter(|it| it.kind() == SpecCase).count() > 1 && dialect == Dialect::Jml {
        return None;
    }
    let clauses: Vec<_> = header.iter().filter(|it| it.kind() == kind).collect();
    let Some(first) = clauses.first() else { return Some(code.lines_above(method, &[format!("{opening}{clause}")])) };
    let last_requires = clauses.iter().rfind(|it| it.spec_word() == Some("requires"));
    let at = last_requires.map_or(first.text_range().start(), |it| it.text_range().end());
    // A new line would part a spec that a formatter has wrapped.
    let is_line_comment = code.region_at(at).is_some_and(|it| code.text(it.range).starts_with(opening.trim_end()));
    let separator =
        if is_line_comment { format!("{}{}{opening}", code.newline(), code.indentation(at)) } else { " ".into() };
    Some(code.insertion(at, if last_requires.is_some() { separator + clause } else { format!("{clause}{separator}") }))
}
