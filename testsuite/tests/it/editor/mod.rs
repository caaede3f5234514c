//! The language server, over its real protocol.

mod actions;
mod diagnostics;
mod neovim;
mod reading;

use camino::Utf8PathBuf;
use serde_json::{Value, json};
use xtask::editor::{Editor, uri};

use crate::project::Project;

/// An editor on a project, with some of its files open.
struct Desk {
    editor: Editor,
    project: Project,
}

/// Where `marked` is in the text. A `|` in it gives the exact place.
fn position(text: &str, marked: &str) -> Value {
    let start = text.find(&marked.replacen('|', "", 1)).unwrap_or_else(|| panic!("no {marked} in {text}"));
    let before = &text[..start + marked.find('|').unwrap_or(0)];
    let line = before.rsplit('\n').next().unwrap();
    json!({ "line": before.matches('\n').count(), "character": line.encode_utf16().count() })
}

fn offset(text: &str, position: &Value) -> usize {
    let start: usize = text.split_inclusive('\n').take(position["line"].as_u64().unwrap() as usize).map(str::len).sum();
    let units: Vec<_> = text[start..].encode_utf16().take(position["character"].as_u64().unwrap() as usize).collect();
    start + String::from_utf16(&units).unwrap().len()
}

fn span(text: &str, range: &Value) -> std::ops::Range<usize> {
    offset(text, &range["start"])..offset(text, &range["end"])
}

/// The string at a JSON pointer in each item of a list.
fn strings<'a>(list: impl IntoIterator<Item = &'a Value>, pointer: &str) -> Vec<&'a str> {
    list.into_iter().map(|item| item.pointer(pointer).and_then(Value::as_str).unwrap()).collect()
}

impl Desk {
    /// Opens the first file.
    fn new(files: &[(&str, &str)]) -> Desk {
        let project = Project::new(files);
        let mut desk = Desk { editor: Editor::start(&mut project.command("lsp"), json!({})).unwrap(), project };
        desk.open(files[0].0);
        desk
    }

    fn path(&self, file: &str) -> Utf8PathBuf {
        self.project.root.join(file)
    }

    fn open(&mut self, file: &str) {
        self.editor.open(&self.path(file), &self.project.read(file)).unwrap();
    }

    /// Changes the buffer, and not the file.
    fn type_in(&mut self, file: &str, text: &str) {
        self.editor.change(&self.path(file), text).unwrap();
    }

    fn diagnostics(&mut self, file: &str) -> Vec<Value> {
        self.editor.diagnostics(&self.path(file)).unwrap()
    }

    fn await_codes(&mut self, file: &str, codes: &[&str]) {
        self.editor.diagnostics_when(&self.path(file), |found| strings(found, "/code") == codes).unwrap();
    }

    fn announce_change_on_disk(&mut self) {
        self.editor.notify("workspace/didChangeWatchedFiles", json!({ "changes": [] })).unwrap();
    }

    /// Sends a request with the parameters of every kind, at a place in the file as it is on disk.
    fn try_ask(&mut self, method: &str, file: &str, marked: &str, name: &str) -> Result<Value, String> {
        let at = position(&self.project.read(file), marked);
        let end = if method == "inlayHint" { json!({ "line": 1000, "character": 0 }) } else { at.clone() };
        let parameters = json!({
            "textDocument": { "uri": uri(&self.path(file)) },
            "position": at,
            "range": { "start": at, "end": end },
            "context": { "diagnostics": [], "includeDeclaration": true, "triggerKind": 1 },
            "newName": name,
        });
        self.editor.request(&format!("textDocument/{method}"), parameters).map_err(|error| error.to_string())
    }

    fn ask(&mut self, method: &str, file: &str, marked: &str) -> Value {
        self.try_ask(method, file, marked, "").unwrap()
    }

    fn list(&mut self, method: &str, file: &str, marked: &str) -> Vec<Value> {
        self.ask(method, file, marked).as_array().cloned().unwrap_or_default()
    }

    /// Applies a workspace edit to the files, which must be among those named.
    fn apply(&self, edit: &Value, files: &[&str]) {
        for change in edit["documentChanges"].as_array().unwrap() {
            let target = change.get("uri").unwrap_or(&change["textDocument"]["uri"]);
            let file = files.iter().find(|file| *target == uri(&self.path(file))).unwrap();
            let mut text = if change["kind"] == "create" { String::new() } else { self.project.read(file) };
            let edits = change["edits"].as_array().into_iter().flatten();
            let mut edits: Vec<_> =
                edits.map(|it| (span(&text, &it["range"]), it["newText"].as_str().unwrap())).collect();
            edits.sort_by_key(|(range, _)| range.start);
            edits.into_iter().rev().for_each(|(range, new)| text.replace_range(range, new));
            self.project.write(file, text);
        }
    }
}
