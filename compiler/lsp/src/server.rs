//! The message loop.

use camino::Utf8PathBuf;
use crossbeam_channel::{Sender, select_biased, unbounded};
use jvouch_driver::{Error, Result, Status, guarded};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, RequestId, Response};
use lsp_types::notification::{self as notified, Notification as _};
use lsp_types::request::{self as asked, Request as _};
use lsp_types::{self as lsp, TextDocumentIdentifier};
use serde_json::{Value, from_value, json};

use crate::features::{self, Context, Refusal};
use crate::inference::{self, Inferred};
use crate::workspace::Workspace;
use crate::{protocol, transport};

/// The files whose change can change a verdict.
const WATCHED: &str = "**/{*.java,*.jml,*.jar,*.class,jvouch.toml,jvouch/*.args,jvouch/*.json}";

struct Server {
    connection: Connection,
    /// The parameters of `initialize`.
    client: Value,
    workspace: Workspace,
    /// Requests that wait for the proofs of their document.
    waiting: Vec<Request>,
    inferred: Sender<Inferred>,
    must_reload: bool,
    is_shut_down: bool,
    requests_sent: i32,
}

/// Serves one editor on standard input and output. Call it on a thread with a large stack.
pub fn serve() -> Result<Status> {
    let (connection, writer) = transport::stdio();
    let ended = run(connection);
    let _ = writer.join();
    ended
}

fn run(connection: Connection) -> Result<Status> {
    let broken = |error| Error::usage(format!("the editor did not initialize the server: {error}"));
    let (id, client) = connection.initialize_start().map_err(broken)?;
    let about = json!({ "name": "jvouch", "version": env!("CARGO_PKG_VERSION") });
    let answer = json!({ "capabilities": features::capabilities(), "serverInfo": about });
    connection.initialize_finish(id, answer).map_err(broken)?;

    let ((sender, results), incoming) = (unbounded(), connection.receiver.clone());
    let (workspace, waiting, (inferred, suggestions)) = (Workspace::new(sender), Vec::new(), unbounded());
    let mut server = Server {
        connection,
        client,
        workspace,
        waiting,
        inferred,
        must_reload: false,
        is_shut_down: false,
        requests_sent: 0,
    };
    server.watch_files();
    loop {
        // A burst of edits is checked once.
        if incoming.is_empty() {
            server.reload();
            server.workspace.start_checks();
        }
        select_biased! {
            recv(incoming) -> message => match message {
                Ok(Message::Request(request)) => server.request(request),
                Ok(Message::Response(_)) => {}
                Ok(Message::Notification(it)) if it.method != notified::Exit::METHOD => server.notification(it),
                _ => return Ok(if server.is_shut_down { Status::Accepted } else { Status::Rejected }),
            },
            recv(suggestions) -> inferred => inferred.into_iter().for_each(|inferred| server.suggest(inferred)),
            recv(results) -> checked => {
                let changed = checked.map(|checked| server.workspace.record(checked));
                server.publish(&changed.unwrap_or_default());
            }
        }
    }
}

impl Server {
    fn send(&self, message: impl Into<Message>) {
        let _ = self.connection.sender.send(message.into());
    }

    /// Sends a request whose answer does not matter, if the editor has the capability at that JSON pointer.
    fn ask_if_able(&mut self, capability: &str, method: &str, parameters: Value) {
        if self.client["capabilities"].pointer(capability) == Some(&Value::Bool(true)) {
            self.requests_sent += 1;
            self.send(Request::new(self.requests_sent.into(), method.into(), parameters));
        }
    }

    fn watch_files(&mut self) {
        let (method, options) =
            (notified::DidChangeWatchedFiles::METHOD, json!({ "watchers": [{ "globPattern": WATCHED }] }));
        let parameters = json!({ "registrations": [{ "id": "files", "method": method, "registerOptions": options }] });
        self.ask_if_able(
            "/workspace/didChangeWatchedFiles/dynamicRegistration",
            asked::RegisterCapability::METHOD,
            parameters,
        );
    }

    fn notification(&mut self, Notification { method, params }: Notification) {
        match guarded(|| self.apply(&method, params)).map_err(Error::from) {
            Ok(Ok(())) => {}
            Ok(Err(error)) => eprintln!("jvouch: ignored a malformed {method}: {error}"),
            Err(error) => eprintln!("jvouch: {method}: {}", error.message),
        }
    }

    fn apply(&mut self, method: &str, parameters: Value) -> serde_json::Result<()> {
        match method {
            notified::DidOpenTextDocument::METHOD => {
                let opened = from_value::<lsp::DidOpenTextDocumentParams>(parameters)?.text_document;
                if let Some(path) =
                    protocol::path(&opened.uri).filter(|it| matches!(it.extension(), Some("java" | "jml")))
                {
                    self.workspace.open(path, opened.uri, opened.version, opened.text);
                    self.must_reload = true;
                }
            }
            notified::DidChangeTextDocument::METHOD => self.change(from_value(parameters)?),
            notified::DidCloseTextDocument::METHOD => {
                let closed = from_value::<lsp::DidCloseTextDocumentParams>(parameters)?.text_document;
                protocol::path(&closed.uri).inspect(|path| self.workspace.close(path));
                self.must_reload = true;
            }
            notified::DidSaveTextDocument::METHOD | notified::DidChangeWatchedFiles::METHOD => self.must_reload = true,
            notified::Cancel::METHOD => {
                let id: RequestId = from_value(parameters["id"].clone())?;
                if self.waiting.extract_if(.., |request| request.id == id).count() > 0 {
                    self.send(Response::new_err(id, ErrorCode::RequestCanceled as i32, "cancelled".into()));
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn change(&mut self, changed: lsp::DidChangeTextDocumentParams) {
        let Some(path) = protocol::path(&changed.text_document.uri) else { return };
        let Some(mut text) = self.workspace.documents.get(&path).map(|document| document.text.clone()) else { return };
        for change in changed.content_changes {
            let source = jvouch_diagnostics::Source::new("", text.as_str());
            let ends = change.range.map(|range| [range.start, range.end].map(|end| protocol::offset(&source, end)));
            let [start, end] = ends.unwrap_or([0, text.len()]);
            text.replace_range(start..end.max(start), &change.text);
        }
        self.workspace.change(&path, changed.text_document.version, text);
    }

    fn reload(&mut self) {
        if std::mem::take(&mut self.must_reload) {
            match guarded(|| self.workspace.reload()) {
                Ok(changed) => self.publish(&changed),
                Err(interruption) => eprintln!("jvouch: {}", Error::from(interruption).message),
            }
        }
    }

    fn publish(&mut self, paths: &[Utf8PathBuf]) {
        // A general Java server reports these already, so its users may turn them off.
        let wants_java_errors = self.client["initializationOptions"]["javaErrors"] != false;
        for path in paths {
            let document = self.workspace.documents.get(path);
            let Some(uri) = document.map(|it| it.uri.clone()).or_else(|| protocol::uri(path)) else { continue };
            let found = self.workspace.findings(path).into_iter().flat_map(|findings| &findings.diagnostics);
            let wanted = found
                .filter(|it| wants_java_errors || it.code.is_some() || it.location.is_none() || it.subject.is_some());
            let (diagnostics, version) = (wanted.map(protocol::diagnostic).collect(), document.map(|it| it.version));
            let parameters = lsp::PublishDiagnosticsParams { uri, diagnostics, version };
            self.send(Notification::new(notified::PublishDiagnostics::METHOD.into(), parameters));
        }
        if !paths.is_empty() {
            self.refresh_views();
        }
        std::mem::take(&mut self.waiting).into_iter().for_each(|request| self.request(request));
    }

    fn refresh_views(&mut self) {
        self.ask_if_able("/workspace/codeLens/refreshSupport", asked::CodeLensRefresh::METHOD, Value::Null);
        self.ask_if_able("/workspace/inlayHint/refreshSupport", asked::InlayHintRefreshRequest::METHOD, Value::Null);
    }

    fn fail(&self, request: RequestId, error: Error) {
        self.send(Response::new_err(request, ErrorCode::RequestFailed as i32, error.message));
    }

    fn suggest(&mut self, Inferred { request, path, suggestions }: Inferred) {
        let suggestions = match suggestions {
            Ok(suggestions) => suggestions,
            Err(error) => return self.fail(request, error),
        };
        if suggestions.is_empty() {
            let message =
                lsp::ShowMessageParams { typ: lsp::MessageType::INFO, message: "jvouch found no specs to add".into() };
            self.send(Notification::new(notified::ShowMessage::METHOD.into(), message));
        }
        self.workspace.documents.entry(path).and_modify(|document| document.suggestions = suggestions);
        self.send(Response::new_ok(request, ()));
        self.refresh_views();
    }

    fn request(&mut self, request: Request) {
        self.reload();
        let document = from_value::<TextDocumentIdentifier>(request.params["textDocument"].clone());
        let path = document.ok().and_then(|document| protocol::path(&document.uri));
        let is_being_checked = path.as_ref().is_some_and(|path| self.workspace.is_being_checked(path));
        if is_being_checked && features::needs_proofs(&request.method) && !self.is_shut_down {
            return self.waiting.push(request);
        }
        if request.method == asked::ExecuteCommand::METHOD {
            let started = inference::start(&request, &self.workspace, self.inferred.clone());
            return started.unwrap_or_else(|error| self.fail(request.id, error));
        }
        let Request { id, method, params } = request;
        let answer = if self.is_shut_down {
            Err(Refusal::new(ErrorCode::InvalidRequest, "the server is shut down"))
        } else if method == asked::Shutdown::METHOD {
            self.is_shut_down = true;
            Ok(Value::Null)
        } else {
            let answer =
                || features::answer(&method, params, path.and_then(|path| Context::new(&self.workspace, &path)));
            guarded(answer)
                .unwrap_or_else(|panic| Err(Refusal::new(ErrorCode::InternalError, Error::from(panic).message)))
        };
        self.send(match answer {
            Ok(result) => Response::new_ok(id, result),
            Err(Refusal { code, message }) => Response::new_err(id, code as i32, message),
        });
    }
}
