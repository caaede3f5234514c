//! Fixes for a `[null]` error: allow null in the declaration that refuses it, or check the value.

use jvouch_diagnostics::{Diagnostic, Location};
use jvouch_semantics as semantics;
use jvouch_syntax::SyntaxKind::*;
use jvouch_syntax::{NodeExt, SyntaxNode, TextRange, TextSize};

use super::precondition::text_range;
use super::{Action, Edit};
use crate::code::Code;

const NULLABLE: &str = "org.jspecify.annotations.Nullable";

pub fn mend(code: &Code, found: &Diagnostic, blamed: &Location) -> Vec<Action> {
    if found.code != Some("null") {
        return Vec::new();
    }
    let node = code.node_at(text_range(blamed));
    let value = Some(&node)
        .filter(|it| it.kind().is_expr() && it.text_range() == text_range(blamed) && found.message.starts_with('`'));
    let value =
        value.filter(|it| found.message.contains("may be null") && !matches!(it.kind(), LambdaExpr | MethodRef));
    // An overrider takes the blame at its own parameter, and a field that nothing sets at its own name.
    let refusing =
        if matches!(node.kind(), Param | Declarator) { Some(blamed) } else { found.labels.first().map(|it| &it.0) };
    let allowed = refusing.filter(|_| !found.message.contains("they differ")).and_then(|it| allow_null(code, it));
    [allowed, value.and_then(|it| guard(code, it)), value.map(|it| require(code, it))].into_iter().flatten().collect()
}

fn allow_null(code: &Code, name: &Location) -> Option<Action> {
    let file = semantics::source_files(code.db).iter().find(|file| *file.path(code.db) == name.source.path)?;
    semantics::class(code.db, semantics::model::ClassId::named(&NULLABLE.replace('.', "/")))?;
    let there = Code::new(code.db, *file);
    let named =
        Some(there.node_at(text_range(name))).filter(|it| matches!(it.kind(), Param | Declarator | MethodDecl))?;
    let ty = if named.kind() == Declarator { named.parent()?.ty()? } else { named.ty()? };
    // The annotation stands before the first dimension of an array, and before the last name of `Map.Entry`.
    let edit =
        match std::iter::successors(Some(ty.clone()), |it| it.ty()).take_while(|it| it.kind() == ArrayType).last() {
            Some(array) => there.insertion(array.child(Dim)?.text_range().start(), " @Nullable ".to_owned()),
            None => there.insertion(ty.name_token()?.text_range().start(), "@Nullable ".to_owned()),
        };
    let edits = import(&there, NULLABLE).into_iter().chain([edit]).collect();
    Some(Action { title: format!("Make `{}` `@Nullable`", there.text(text_range(name))), edits })
}

/// Only around a statement that declares nothing, for a value that can be read twice.
fn guard(code: &Code, value: &SyntaxNode) -> Option<Action> {
    let is_path = value.descendants().all(|it| matches!(it.kind(), NameExpr | FieldExpr | ThisExpr));
    let statement = value.ancestors().find(|it| it.kind().is_stmt() || it.kind() == LambdaExpr)?;
    let (range, is_in_block) = (statement.text_range(), statement.parent()?.kind() == Block);
    let (newline, indentation) = (code.newline(), code.indentation(range.start()));
    let opening = code.insertion(range.start(), format!("if ({value} != null) {{{newline}{indentation}    "));
    let edits = vec![opening, code.insertion(range.end(), format!("{newline}{indentation}}}"))];
    (is_path && is_in_block && statement.kind() == ExprStmt)
        .then(|| Action { title: format!("Check that `{value}` is not null"), edits })
}

fn require(code: &Code, value: &SyntaxNode) -> Action {
    let wrapped = (code.location(value.text_range()), format!("Objects.requireNonNull({value})"));
    Action {
        title: "Wrap in `Objects.requireNonNull`".to_owned(),
        edits: import(code, "java.util.Objects").into_iter().chain([wrapped]).collect(),
    }
}

/// None if the file imports a class of that simple name already.
fn import(code: &Code, class: &str) -> Option<Edit> {
    let (package, name) = class.rsplit_once('.')?;
    let imports: Vec<SyntaxNode> = code.root.children_of(ImportDecl).collect();
    if imports
        .iter()
        .map(|it| it.to_string())
        .any(|it| it.ends_with(&format!(".{name};")) || it.ends_with(&format!(" {package}.*;")))
    {
        return None;
    }
    let newline = code.newline();
    Some(match imports.last().cloned().or_else(|| code.root.child(PackageDecl)) {
        Some(last) => code.insertion(last.text_range().end(), format!("{newline}import {class};")),
        None => (code.location(TextRange::empty(TextSize::new(0))), format!("import {class};{newline}")),
    })
}
