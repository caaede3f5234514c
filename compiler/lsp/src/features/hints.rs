//! What is shown in the code: each method's status, counterexamples, and the clauses of sidecars.

use itertools::Itertools;
use jvouch_semantics::model::Span;
use jvouch_semantics::{self as semantics, FileRole};
use jvouch_syntax::{NodeExt, SyntaxKind, TextRange, TextSize};
use lsp_types::{CodeLens, Command, InlayHint, InlayHintLabel, InlayHintParams, InlayHintTooltip};

use super::Context;
use crate::code::Code;
use crate::protocol;

/// A lens with no command is only text.
pub fn lenses(context: &Context) -> Vec<CodeLens> {
    let lens = |unit: &jvouch_driver::UnitRecord| CodeLens {
        range: protocol::range(&unit.location),
        command: Some(Command::new(unit.standing.name().into(), String::new(), None)),
        data: None,
    };
    context.findings.units.iter().map(lens).collect()
}

pub fn hints(context: &Context, parameters: InlayHintParams) -> Vec<InlayHint> {
    let code = &context.code;
    let hint = |tooltip: &str, (offset, label): (TextSize, String)| InlayHint {
        position: code.range(TextRange::empty(offset)).start,
        label: InlayHintLabel::String(label),
        tooltip: Some(InlayHintTooltip::String(tooltip.into())),
        padding_left: Some(true),
        padding_right: Some(true),
        kind: None,
        text_edits: None,
        data: None,
    };
    let failures = counterexamples(context).map(|it| hint("A run in which the proof fails", it));
    let suggested = context.suggestions.pending(code).into_iter().map(|group| {
        let label = format!("inferred: {}", group.clauses.join(" "));
        hint("Accept or decline these with a code action", (code.line_end(group.anchor.text_range().start()), label))
    });
    let all = sidecar_clauses(code).into_iter().map(|it| hint("From a sidecar", it)).chain(failures).chain(suggested);
    all.filter(|hint| (parameters.range.start..=parameters.range.end).contains(&hint.position)).collect()
}

/// The steps of each line, at its end. Two runs through one method would blur, so only its first is shown.
fn counterexamples(Context { code, findings, .. }: &Context) -> impl Iterator<Item = (TextSize, String)> {
    let steps = findings
        .units
        .iter()
        .filter_map(|unit| unit.counterexamples.first())
        .flat_map(|it| &it.steps)
        .filter(|(at, _)| at.source == code.source);
    let by_line = steps.map(|(at, text)| (code.line_end(TextSize::new(at.range.start as u32)), text)).into_group_map();
    by_line.into_iter().sorted().map(|(end, texts)| (end, texts.iter().join(", ")))
}

/// A method's clauses stand where inline ones would, and a class's after its opening brace.
fn sidecar_clauses(code: &Code) -> Vec<(TextSize, String)> {
    let db = code.db;
    let quoted = |span: Span| {
        let (file, range) = semantics::locate(db, span);
        let is_elsewhere = file != code.file && matches!(file.role(db), FileRole::Sidecar(_));
        is_elsewhere.then(|| super::hover::quote(db, file, range))
    };
    let mut hints = Vec::new();
    for &(range, method) in &code.outline.methods {
        let declarations = semantics::method_declarations(db, method);
        let parts = declarations.iter().flat_map(|it| header_specs(db, it.anchor));
        let end = code.node_at(range).child(SyntaxKind::Params).map_or(range.end(), |it| it.text_range().end());
        hints.extend(parts.filter_map(quoted).map(|text| (end, text)));
    }
    for &(range, class) in &code.outline.classes {
        let Some(body) = code.node_at(range).child(SyntaxKind::ClassBody) else { continue };
        let clauses = semantics::class_specs(db, class).clauses.iter().filter_map(|clause| quoted(clause.span));
        hints.extend(clauses.map(|text| (code.line_end(body.text_range().start()), text)));
    }
    hints
}

fn header_specs(db: &dyn semantics::Db, anchor: semantics::model::Anchor) -> Vec<Span> {
    use SyntaxKind::*;
    let method = semantics::syntax(db, anchor);
    let parts = method.children_of(Modifiers).flat_map(|modifiers| modifiers.children()).chain(method.children());
    let specs = parts.filter(|part| matches!(part.kind(), Contract | StateClause | SpecModifier));
    specs.map(|spec| Span::new(anchor, spec.text_range())).collect()
}
