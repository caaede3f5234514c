//! The requests. Each keeps to specs, and leaves the rest of Java to a general server.

mod actions;
mod completion;
mod highlighting;
mod hints;
mod hover;
mod navigation;

use camino::Utf8Path;
use jvouch_driver::Session;
use lsp_server::ErrorCode;
use lsp_types::request::*;
use serde_json::{Value, json};

use crate::code::Code;
use crate::suggestions::Suggestions;
use crate::workspace::{Findings, Workspace};

/// The document that a request is about.
pub struct Context<'a> {
    pub code: Code<'a>,
    pub session: &'a Session,
    pub findings: Findings,
    pub suggestions: Suggestions,
}

pub struct Refusal {
    pub code: ErrorCode,
    pub message: String,
}

impl<'a> Context<'a> {
    pub fn new(workspace: &'a Workspace, path: &Utf8Path) -> Option<Context<'a>> {
        let (session, findings) = (workspace.session(path)?, workspace.findings(path).cloned().unwrap_or_default());
        let suggestions = workspace.documents.get(path).map(|it| it.suggestions.clone()).unwrap_or_default();
        Some(Context { code: Code::new(session.db(), session.file(path)?), session, findings, suggestions })
    }
}

impl Refusal {
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Refusal {
        Refusal { code, message: message.into() }
    }
}

pub fn capabilities() -> Value {
    json!({
        "textDocumentSync": { "openClose": true, "change": lsp_types::TextDocumentSyncKind::INCREMENTAL, "save": true },
        "codeActionProvider": { "codeActionKinds": ["quickfix", "refactor", "source"] },
        "codeLensProvider": {},
        "completionProvider": { "triggerCharacters": [".", ":", "\\"] },
        "definitionProvider": true,
        "executeCommandProvider": { "commands": [crate::inference::COMMAND] },
        "hoverProvider": true,
        "inlayHintProvider": true,
        "referencesProvider": true,
        "renameProvider": { "prepareProvider": true },
        "semanticTokensProvider": { "legend": highlighting::legend(), "full": true },
    })
}

pub fn needs_proofs(method: &str) -> bool {
    [CodeLensRequest::METHOD, InlayHintRequest::METHOD, CodeActionRequest::METHOD].contains(&method)
}

/// A request about a file that is in no project is answered with null.
pub fn answer(method: &str, parameters: Value, context: Option<Context>) -> Result<Value, Refusal> {
    macro_rules! route {
        ($($request:ty => $handler:expr,)*) => {
            match method {
                $(<$request>::METHOD => {
                    let parameters: <$request as Request>::Params = serde_json::from_value(parameters)
                        .map_err(|error| Refusal::new(ErrorCode::InvalidParams, error.to_string()))?;
                    let result: Option<Result<_, String>> = context.map(|context| $handler(&context, parameters));
                    Ok(json!(result.transpose().map_err(|reason| Refusal::new(ErrorCode::RequestFailed, reason))?))
                })*
                _ => Err(Refusal::new(ErrorCode::MethodNotFound, format!("jvouch does not answer {method}"))),
            }
        };
    }
    route! {
        CodeActionRequest => |context, parameters| Ok(actions::actions(context, parameters)),
        CodeLensRequest => |context, _| Ok(hints::lenses(context)),
        Completion => |context, parameters| Ok(completion::complete(context, parameters)),
        GotoDefinition => |context, parameters| Ok(navigation::definition(context, parameters)),
        HoverRequest => |context, parameters| Ok(hover::hover(context, parameters)),
        InlayHintRequest => |context, parameters| Ok(hints::hints(context, parameters)),
        PrepareRenameRequest => |context, parameters| Ok(navigation::prepare_rename(context, parameters)),
        References => |context, parameters| Ok(navigation::references(context, parameters)),
        Rename => navigation::rename,
        SemanticTokensFullRequest => |context, _| Ok(highlighting::tokens(context)),
    }
}
