//! Paths, places and diagnostics as the protocol spells them.

use camino::{Utf8Path, Utf8PathBuf};
use jvouch_diagnostics::{Diagnostic, Location, Severity, Source};
use lsp_types as lsp;
use percent_encoding::{AsciiSet, utf8_percent_encode};
use url::Url;

/// The path of a `file:` URI in any of its forms, such as `file:/a`, `file:///a` and `file://localhost/a`.
pub fn path(uri: &lsp::Uri) -> Option<Utf8PathBuf> {
    let path = Url::parse(uri.as_str()).ok().filter(|url| url.scheme() == "file")?.to_file_path().ok()?;
    Some(jvouch_driver::files::absolute(path.as_path().try_into().ok()?))
}

pub fn uri(path: &Utf8Path) -> Option<lsp::Uri> {
    spelled(&Url::from_file_path(path).ok()?)
}

/// Escapes the document URIs of a message. Some editors leave spaces, brackets or accents as they are.
pub fn mend_uris(parameters: &mut serde_json::Value) {
    if let Some(serde_json::Value::String(text)) = parameters.pointer_mut("/textDocument/uri")
        && text.parse::<lsp::Uri>().is_err()
        && let Some(mended) = Url::parse(text).ok().as_ref().and_then(spelled)
    {
        *text = mended.as_str().to_owned();
    }
}

fn spelled(url: &Url) -> Option<lsp::Uri> {
    // A URL may hold these in its path, and a URI may not.
    const NOT_IN_URIS: &AsciiSet = &AsciiSet::EMPTY.add(b'[').add(b']').add(b'^').add(b'|');
    utf8_percent_encode(url.as_str(), NOT_IN_URIS).to_string().parse().ok()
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

#[cfg(all(test, unix))]
mod tests {
    #[test]
    fn every_form_of_a_file_uri_names_its_file() {
        let path = |uri: &str| super::path(&uri.parse().unwrap()).map(camino::Utf8PathBuf::into_string);
        for uri in ["file:/a%20b/C.java", "file:///a%20b/C.java", "FILE://localhost/x/../a%20b/%43.java"] {
            assert_eq!(path(uri).as_deref(), Some("/a b/C.java"), "{uri}");
        }
        assert_eq!((path("untitled:/C.java"), path("file://elsewhere/C.java")), (None, None));
        let odd = "/a b/[é]^|%41#?\\{}`.java";
        assert_eq!(path(super::uri(odd.into()).unwrap().as_str()).as_deref(), Some(odd));
    }

    #[test]
    fn a_uri_with_nothing_escaped_is_mended() {
        let mut parameters = serde_json::json!({ "textDocument": { "uri": "file:/my café/[a]/C.java" } });
        super::mend_uris(&mut parameters);
        let mended = parameters["textDocument"]["uri"].as_str().unwrap().parse().unwrap();
        assert_eq!(super::path(&mended).unwrap(), "/my café/[a]/C.java");
    }
}
