//! Diagnostics for tools.

use camino::Utf8Path;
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

/// A SARIF 2.1.0 log with one run. A place that is no file, as in the JDK's specs, is quoted and not linked.
pub fn sarif(diagnostics: &[Diagnostic], is_file: impl Fn(&Utf8Path) -> bool) -> String {
    let rules = CODES.iter().map(|rule| {
        json!({ "id": rule.code, "shortDescription": { "text": rule.summary() }, "help": { "text": rule.text } })
    });
    let driver = json!({ "name": "jvouch", "version": env!("CARGO_PKG_VERSION"), "rules": rules.collect::<Value>() });
    let results: Value = diagnostics.iter().map(|diagnostic| result(diagnostic, &is_file)).collect();
    let run = json!({ "tool": { "driver": driver }, "columnKind": "utf16CodeUnits", "results": results });
    format!("{:#}\n", json!({ "version": "2.1.0", "runs": [run] }))
}

fn result(diagnostic: &Diagnostic, is_file: impl Fn(&Utf8Path) -> bool) -> Value {
    let (linked, quoted): (Vec<_>, Vec<_>) = diagnostic.labels.iter().partition(|(at, _)| is_file(&at.source.path));
    let mut lines = vec![diagnostic.message.clone()];
    lines.extend(quoted.iter().map(|(at, label)| format!("{label}: {}", at.excerpt())));
    lines.extend(diagnostic.notes.iter().cloned());
    let blamed = diagnostic.location.iter().filter(|at| is_file(&at.source.path));
    let related = linked.iter().enumerate().map(
        |(id, (at, text))| json!({ "id": id, "physicalLocation": physical_location(at), "message": { "text": text } }),
    );
    json!({
        "ruleId": diagnostic.code.unwrap_or("java"),
        "level": diagnostic.severity.name(),
        "message": { "text": lines.join("\n") },
        "locations": blamed.map(|at| json!({ "physicalLocation": physical_location(at) })).collect::<Value>(),
        "relatedLocations": related.collect::<Value>(),
    })
}

fn physical_location(location: &Location) -> Value {
    let (start, end) = (location.start(), location.end());
    json!({
        "artifactLocation": { "uri": uri(&location.source.path) },
        "region": { "startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column },
    })
}

/// A relative path stays relative, so that a service can match it with its own checkout.
fn uri(path: &Utf8Path) -> String {
    url::Url::from_file_path(path).map(String::from).unwrap_or_else(|()| {
        utf8_percent_encode(&path.as_str().replace(std::path::MAIN_SEPARATOR, "/"), ESCAPED_IN_PATHS).to_string()
    })
}
