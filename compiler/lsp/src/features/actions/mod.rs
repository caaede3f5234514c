//! Quick fixes and refactorings.

mod inferred;
mod layout;
mod moving;
mod nulls;
mod precondition;

use itertools::Itertools;
use jvouch_diagnostics::{Diagnostic, Location};
use lsp_types::{self as lsp, CodeAction, CodeActionKind, DocumentChangeOperation, OneOf};

use super::Context;
use crate::protocol;

/// Text to put in a place. A place in a file that is empty and does not exist makes that file.
pub type Edit = (Location, String);

pub struct Action {
    pub title: String,
    pub edits: Vec<Edit>,
}

pub fn actions(context: &Context, parameters: lsp::CodeActionParams) -> Vec<CodeAction> {
    let (code, lines) = (&context.code, parameters.range.start.line..=parameters.range.end.line);
    let offer = |kind: CodeActionKind, mended: Option<&Diagnostic>, action: Action| CodeAction {
        title: action.title,
        kind: Some(kind),
        diagnostics: mended.map(|found| vec![protocol::diagnostic(found)]),
        edit: Some(workspace_edit(action.edits)),
        ..Default::default()
    };
    let mut offers = Vec::new();
    for found in &context.findings.diagnostics {
        let is_asked = |at: &&Location| at.source == code.source && lines.contains(&protocol::range(at).start.line);
        let Some(blamed) = found.location.as_ref().filter(is_asked) else { continue };
        let fixes = respelling(found, blamed).into_iter().chain(precondition::add(code, found, blamed));
        let fixes = fixes.chain(nulls::mend(code, found, blamed));
        offers.extend(fixes.map(|fix| offer(CodeActionKind::QUICKFIX, Some(found), fix)));
    }
    let moved = moving::move_contract(context, code.offset(parameters.range.start));
    offers.extend(moved.map(|action| offer(CodeActionKind::REFACTOR, None, action)));
    offers.extend(inferred::actions(context, code.offset(parameters.range.start)));
    offers.into_iter().unique_by(|offer| offer.title.clone()).collect()
}

/// Follows a diagnostic of the form "`wrong` ...; did you mean `right`?".
fn respelling(found: &Diagnostic, blamed: &Location) -> Option<Action> {
    let (complaint, suggestion) = found.message.split_once("did you mean `")?;
    let (wrong, right) = (complaint.split('`').nth(1)?, suggestion.split('`').next()?);
    let start = blamed.range.start + blamed.source.text[blamed.range.clone()].find(wrong)?;
    let edit = (blamed.source.locate(start..start + wrong.len()), right.to_owned());
    Some(Action { title: format!("Change `{wrong}` to `{right}`"), edits: vec![edit] })
}

pub fn workspace_edit(edits: Vec<Edit>) -> lsp::WorkspaceEdit {
    let mut operations = Vec::new();
    let by_file = edits.into_iter().into_group_map_by(|(place, _)| place.source.path.clone());
    for (path, edits) in by_file.into_iter().sorted_by(|one, other| one.0.cmp(&other.0)) {
        let Some(uri) = protocol::uri(&path) else { continue };
        if edits[0].0.source.text.is_empty() && !path.exists() {
            let create = lsp::CreateFile { uri: uri.clone(), options: None, annotation_id: None };
            operations.push(DocumentChangeOperation::Op(lsp::ResourceOp::Create(create)));
        }
        let edits =
            edits.into_iter().map(|(place, text)| OneOf::Left(lsp::TextEdit::new(protocol::range(&place), text)));
        let text_document = lsp::OptionalVersionedTextDocumentIdentifier { uri, version: None };
        operations.push(DocumentChangeOperation::Edit(lsp::TextDocumentEdit { text_document, edits: edits.collect() }));
    }
    lsp::WorkspaceEdit { document_changes: Some(lsp::DocumentChanges::Operations(operations)), ..Default::default() }
}
