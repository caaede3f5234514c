//! Diagnostics for tools.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::{CODES, Diagnostic, Location};

const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// One JSON document, on one line.
pub fn json(diagnostics: &[Diagnostic]) -> String {
    let location = |location: &Location| {
        let (start, end) = (location.start(), location.end());
        json!({
            "path": location.source.path.as_str(),
            "line": start.line, "column": start.column, "endLine": end.line, "endColumn": end.column,
        })
    };
    let diagnostics = diagnostics.iter().map(|diagnostic| {
        let labels = diagnostic.labels.iter().map(|(at, text)| json!({ "location": location(at), "message": text }));
        json!({
            "severity": diagnostic.severity.name(),
            "code": diagnostic.code,
            "message": diagnostic.message,
            "location": diagnostic.location.as_ref().map(location),
            "subject": diagnostic.subject.as_deref(),
            "labels": labels.collect::<Value>(),
            "notes": diagnostic.notes,
        })
    });
    format!("{}\n", json!({ "version": 1, "diagnostics": diagnostics.collect::<Value>() }))
}

/// A SARIF 2.1.0 log with one run.
pub fn sarif(diagnostics: &[Diagnostic]) -> String {
    let rules = CODES.iter().map(|rule| {
        json!({ "id": rule.code, "shortDescription": { "text": rule.summary() }, "help": { "text": rule.text } })
    });
    let driver = json!({ "name": "jvouch", "version": env!("CARGO_PKG_VERSION"), "rules": rules.collect::<Value>() });
    let run = json!({ "tool": { "driver": driver }, "results": diagnostics.iter().map(result).collect::<Value>() });
    format!("{:#}\n", json!({ "version": "2.1.0", "runs": [run] }))
}

fn result(diagnostic: &Diagnostic) -> Value {
    let text: Vec<_> = std::iter::once(&diagnostic.message).chain(&diagnostic.notes).map(String::as_str).collect();
    let locations = diagnostic.location.iter().map(|at| json!({ "physicalLocation": physical_location(at) }));
    let related = diagnostic.labels.iter().enumerate().map(
        |(id, (at, text))| json!({ "id": id, "physicalLocation": physical_location(at), "message": { "text": text } }),
    );
    json!({
        "ruleId": diagnostic.code.unwrap_or("java"),
        "level": diagnostic.severity.name(),
        "message": { "text": text.join("\n") },
        "locations": locations.collect::<Value>(),
        "relatedLocations": related.collect::<Value>(),
    })
}

fn physical_location(location: &Location) -> Value {
    let (path, start, end) = (&location.source.path, location.start(), location.end());
    let scheme = if path.is_absolute() { "file://" } else { "" };
    json!({
        "artifactLocation": { "uri": format!("{scheme}{}", utf8_percent_encode(path.as_str(), ESCAPED_IN_PATHS)) },
        "region": { "startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column },
    })
}
