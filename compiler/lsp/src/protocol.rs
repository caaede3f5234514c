//! Paths, places and diagnostics as the protocol spells them.

use camino::{Utf8Path, Utf8PathBuf};
use jvouch_diagnostics::{Diagnostic, Location, Severity, Source};
use lsp_types as lsp;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub fn path(uri: &lsp::Uri) -> Option<Utf8PathBuf> {
    let path = percent_decode_str(uri.as_str().strip_prefix("file://")?).decode_utf8().ok()?;
    path.starts_with('/').then(|| jvouch_driver::files::absolute(Utf8Path::new(&path)))
}

pub fn uri(path: &Utf8Path) -> Option<lsp::Uri> {
    format!("file://{}", utf8_percent_encode(path.as_str(), ESCAPED)).parse().ok().filter(|_| path.is_absolute())
}

pub fn position(source: &Source, offset: usize) -> lsp::Position {
    let position = source.position(offset);
    lsp::Position::new(position.line as u32 - 1, position.column as u32 - 1)
}

pub fn offset(source: &Source, position: lsp::Position) -> usize {
    source.offset(jvouch_diagnostics::Position {
        line: position.line as usize + 1,
        column: position.character as usize + 1,
    })
}

pub fn range(location: &Location) -> lsp::Range {
    let Location { source, range } = location;
    lsp::Range::new(position(source, range.start), position(source, range.end))
}

/// None for the specs of the JDK and of dependencies, which are no files of their own.
pub fn location(location: &Location) -> Option<lsp::Location> {
    let path = &location.source.path;
    let is_file = path.extension() == Some("java") || path.is_file();
    Some(lsp::Location::new(uri(path).filter(|_| is_file)?, range(location)))
}

/// The message holds the notes, and so the counterexample's values.
pub fn diagnostic(found: &Diagnostic) -> lsp::Diagnostic {
    let (mut lines, mut related) = (vec![found.message.clone()], Vec::new());
    for (place, label) in &found.labels {
        lines.push(format!("{label}: {}", place.excerpt()));
        let information = |location| lsp::DiagnosticRelatedInformation { location, message: label.clone() };
        related.extend(location(place).map(information));
    }
    lines.extend(found.notes.iter().cloned());
    lsp::Diagnostic {
        range: found.location.as_ref().map(range).unwrap_or_default(),
        severity: Some(match found.severity {
            Severity::Error => lsp::DiagnosticSeverity::ERROR,
            Severity::Warning => lsp::DiagnosticSeverity::WARNING,
            Severity::Note => lsp::DiagnosticSeverity::HINT,
        }),
        code: Some(lsp::NumberOrString::String(found.code.unwrap_or("java").into())),
        source: Some("jvouch".into()),
        message: lines.join("\n"),
        related_information: Some(related).filter(|related| !related.is_empty()),
        ..Default::default()
    }
}
