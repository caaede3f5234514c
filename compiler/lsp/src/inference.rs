//! The command that infers specs for a document. It takes a while, so it has a thread and a session of its own.

use camino::Utf8PathBuf;
use crossbeam_channel::Sender;
use jvouch_driver::{Error, Result, guarded};
use lsp_server::{Request, RequestId};

use crate::protocol;
use crate::suggestions::Suggestions;
use crate::workspace::Workspace;

/// Its one argument is the document's URI.
pub const COMMAND: &str = "jvouch.infer";

pub struct Inferred {
    pub request: RequestId,
    pub path: Utf8PathBuf,
    pub suggestions: Result<Suggestions>,
}

pub fn start(request: &Request, workspace: &Workspace, results: Sender<Inferred>) -> Result<()> {
    let uri = request.params["arguments"][0].as_str().filter(|_| request.params["command"] == COMMAND);
    let path = uri.and_then(|uri| protocol::path(&uri.parse().ok()?)).filter(|it| workspace.documents.contains_key(it));
    let found = path.and_then(|path| Some((workspace.session(&path)?, path)));
    let (session, path) =
        found.ok_or_else(|| Error::usage(format!("the only command is {COMMAND}, on an open document")))?;
    let known = workspace.documents.iter().filter(|(path, _)| session.file(path).is_some());
    let unsaved = known.map(|(path, document)| (path.clone(), document.text.clone())).collect();
    let (options, request) = (session.options().clone(), request.id.clone());
    crate::project::spawn(move || {
        let inferred = guarded(|| jvouch_driver::infer_unsaved(options, &unsaved, &path));
        let suggest = |text: String| Suggestions::in_text(&text).without_those_of(&unsaved[&path]);
        let suggestions = inferred.unwrap_or_else(|panic| Err(panic.into())).map(suggest);
        let _ = results.send(Inferred { request, path, suggestions });
    })
}
