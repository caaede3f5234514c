//! An editor's side of the Language Server Protocol.

use std::collections::HashMap;
use std::io::{BufReader, Write};
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, channel};

use anyhow::{Context, Result, bail};
use camino::Utf8Path;
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

pub struct Editor {
    child: Child,
    input: ChildStdin,
    messages: Receiver<Message>,
    /// Numbers both requests and versions of documents.
    counter: i32,
    versions: HashMap<String, i32>,
    published: HashMap<String, Value>,
}

pub fn uri(file: &Utf8Path) -> String {
    let spell = |byte: u8| match byte.is_ascii_alphanumeric() || b"/.-_~".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    format!("file://{}", file.as_str().bytes().map(spell).collect::<String>())
}

impl Editor {
    pub fn start(server: &mut Command, options: Value) -> Result<Editor> {
        let mut child = server.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).context("no pipes")?;
        let ((sender, messages), mut output) = (channel(), BufReader::new(output));
        std::thread::spawn(move || {
            std::iter::from_fn(|| Message::read(&mut output).ok()?).try_for_each(|it| sender.send(it))
        });
        let mut editor =
            Editor { child, input, messages, counter: 0, versions: HashMap::new(), published: HashMap::new() };
        editor.request("initialize", json!({ "capabilities": {}, "initializationOptions": options }))?;
        editor.notify("initialized", json!({}))?;
        Ok(editor)
    }

    pub fn process(&self) -> u32 {
        self.child.id()
    }

    pub fn send_raw(&mut self, body: &str) -> Result<()> {
        Ok(write!(self.input, "Content-Length: {}\r\n\r\n{body}", body.len())?)
    }

    pub fn notify(&mut self, method: &str, parameters: Value) -> Result<()> {
        Ok(Message::from(Notification::new(method.into(), parameters)).write(&mut self.input)?)
    }

    /// An error holds the server's code and message.
    pub fn request(&mut self, method: &str, parameters: Value) -> Result<Value> {
        self.counter += 1;
        Message::from(Request::new(self.counter.into(), method.into(), parameters)).write(&mut self.input)?;
        loop {
            let mut message = self.receive()?;
            if message["id"] == self.counter && message.get("method").is_none() {
                let Some(error) = message.get("error") else { return Ok(message["result"].take()) };
                bail!("{} {}", error["code"], error["message"]);
            }
        }
    }

    fn receive(&mut self) -> Result<Value> {
        let message = serde_json::to_value(self.messages.recv_timeout(crate::watcher::GIVE_UP)?)?;
        if message["method"] == "textDocument/publishDiagnostics" {
            let uri = message["params"]["uri"].as_str().context("no URI")?;
            self.published.insert(uri.into(), message["params"].clone());
        }
        Ok(message)
    }

    fn next_version(&mut self, file: &Utf8Path) -> Value {
        self.counter += 1;
        self.versions.insert(uri(file), self.counter);
        json!({ "uri": uri(file), "version": self.counter, "languageId": "java" })
    }

    pub fn open(&mut self, file: &Utf8Path, text: &str) -> Result<()> {
        let mut document = self.next_version(file);
        document["text"] = text.into();
        self.notify("textDocument/didOpen", json!({ "textDocument": document }))
    }

    pub fn change(&mut self, file: &Utf8Path, text: &str) -> Result<()> {
        self.apply(file, json!({ "text": text }))
    }

    /// Sends one change, which may have a range.
    pub fn apply(&mut self, file: &Utf8Path, change: Value) -> Result<()> {
        let document = self.next_version(file);
        self.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": [change] }))
    }

    /// The first diagnostics for the file's present version.
    pub fn diagnostics(&mut self, file: &Utf8Path) -> Result<Vec<Value>> {
        self.diagnostics_when(file, |_| true)
    }

    pub fn diagnostics_when(&mut self, file: &Utf8Path, is_awaited: impl Fn(&[Value]) -> bool) -> Result<Vec<Value>> {
        let (uri, version) = (uri(file), json!(self.versions.get(&uri(file))));
        loop {
            let current = self.published.get(&uri).filter(|published| published["version"] == version);
            if let Some(found) = current.and_then(|it| it["diagnostics"].as_array()).filter(|it| is_awaited(it)) {
                return Ok(found.clone());
            }
            self.receive().with_context(|| format!("the last diagnostics were {:?}", self.published.get(&uri)))?;
        }
    }

    pub fn shut_down(&mut self) -> Result<ExitStatus> {
        self.request("shutdown", Value::Null)?;
        self.notify("exit", Value::Null)?;
        Ok(self.child.wait()?)
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
