//! Asking for inferred clauses, and accepting or declining them.

use jvouch_driver::{DECLINED_MARK, NULLABLE_MODIFIER};
use jvouch_syntax::{ClauseKind, TextRange, TextSize, TokenExt};
use lsp_types::{CodeAction, CodeActionKind, Command};

use super::{Edit, workspace_edit};
use crate::code::Code;
use crate::features::Context;
use crate::inference::COMMAND;
use crate::protocol;
use crate::suggestions::Group;

pub fn actions(context: &Context, offset: TextSize) -> Vec<CodeAction> {
    let code = &context.code;
    let Some(uri) = protocol::uri(&code.source.path).filter(|_| !code.file.role(code.db).is_sidecar()) else {
        return Vec::new();
    };
    let infer = Command::new("Infer specs for this file".into(), COMMAND.into(), Some(vec![uri.as_str().into()]));
    let action = |title: String, kind, edits: Vec<Edit>, command| CodeAction {
        title,
        kind: Some(kind),
        edit: (!edits.is_empty()).then(|| workspace_edit(edits)),
        command,
        ..Default::default()
    };
    let fix = |title: &str, edits, command| action(title.into(), CodeActionKind::QUICKFIX, edits, command);

    let groups = context.suggestions.pending(code);
    let is_modifier = |group: &Group| group.clauses == [NULLABLE_MODIFIER];
    let is_here = |group: &&Group| code.line_end(group.anchor.start()) == code.line_end(offset) && !is_modifier(group);
    let mut actions = Vec::new();
    for group in groups.iter().filter(is_here) {
        // Without the modifier, a first JML comment would change what the whole class means.
        let encloses = |it: &&Group| {
            it.anchor.parent_ancestors().any(|it| it.kind().is_type_decl() && it.text_range().contains(offset))
        };
        let needed = groups.iter().filter(|it| is_modifier(it)).filter(encloses).chain([group]);
        actions.push(fix("Accept the inferred clauses", needed.flat_map(|it| acceptance(code, it)).collect(), None));
        for clause in &group.clauses {
            let note = above(code, group.anchor.start(), &format!("{DECLINED_MARK}{clause}"));
            // The other clauses may rest on this one, so they are inferred again.
            actions.push(fix(&format!("Decline `{clause}`"), vec![note], Some(infer.clone())));
        }
    }
    if !actions.is_empty() {
        let all = groups.iter().flat_map(|group| acceptance(code, group)).collect();
        actions.push(fix("Accept all inferred clauses in this file", all, None));
    }
    actions.push(action(infer.title.clone(), CodeActionKind::SOURCE, Vec::new(), Some(infer)));
    actions
}

/// A class's invariants go above the contract that its first member may have.
fn acceptance(code: &Code, group: &Group) -> Vec<Edit> {
    let first_spec = code.regions.iter().map(|it| it.range).find(|it| group.lead.contains_range(*it));
    let insertion = |clause: &String| {
        let is_of_class =
            clause.split(' ').take(2).any(|word| ClauseKind::of(word).is_some_and(ClauseKind::is_of_class));
        let at = first_spec.filter(|_| is_of_class).map_or(group.anchor.start(), TextRange::start);
        above(code, at, &format!("//@ {clause}"))
    };
    group.clauses.iter().map(insertion).collect()
}

fn above(code: &Code, offset: TextSize, comment: &str) -> Edit {
    code.insertion(offset, format!("{comment}{}{}", code.newline(), code.indentation(offset)))
}
