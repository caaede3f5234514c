//! javac's own diagnostics, read back from its text for the formats that tools read.

use std::collections::HashMap;
use std::sync::Arc;

use jvouch_diagnostics::{Diagnostic, Location, Severity, Source};

pub(crate) fn parse_messages(text: &str) -> Vec<Diagnostic> {
    let mut sources = HashMap::new();
    let mut diagnostics: Vec<Diagnostic> = Vec::new();
    let mut lines = text.lines();
    while let Some(line) = lines.next() {
        let Some((place, mut diagnostic)) = first_line(line) else {
            let detail = line.starts_with(' ').then(|| line.trim().to_owned());
            diagnostics.last_mut().into_iter().zip(detail).for_each(|(last, detail)| last.notes.push(detail));
            continue;
        };
        if let Some((path, Ok(line))) = place.rsplit_once(':').map(|(path, line)| (path, line.parse())) {
            let caret = lines.clone().nth(1).filter(|caret| caret.trim() == "^");
            if caret.is_some() {
                lines.nth(1);
            }
            let source = sources.entry(path).or_insert_with(|| {
                Source::new(path, String::from_utf8_lossy(&std::fs::read(path).unwrap_or_default()))
            });
            diagnostic.location = Some(locate(source, line, caret.map_or(0, |caret| caret.len() - 1)));
        }
        diagnostics.push(diagnostic);
    }
    diagnostics
}

/// Splits `path:line: error: text`, where the place may be missing.
fn first_line(line: &str) -> Option<(&str, Diagnostic)> {
    [Severity::Error, Severity::Warning].into_iter().find_map(|severity| {
        let (before, message) = line.split_once(&format!("{}: ", severity.name()))?;
        let place = if before.is_empty() { before } else { before.strip_suffix(": ")? };
        Some((place, Diagnostic::new(severity, message)))
    })
}

fn locate(source: &Arc<Source>, line: usize, column: usize) -> Location {
    let start: usize = source.text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
    let before: usize = source.text[start..].chars().take(column).map(char::len_utf8).sum();
    source.locate(start + before..start + before + 1)
}
