//! Diagnostics for people.

use std::collections::HashMap;

use ariadne::{Color, Config, IndexType, Label, Report, ReportKind};

use crate::{Diagnostic, Location, Severity};

/// How many characters of a line are shown on each side of the caret.
const CONTEXT: usize = 160;

/// javac's shape, which Maven and IDEs parse: the first line, the source line, a caret, then indented details.
pub fn plain(diagnostic: &Diagnostic) -> String {
    let mut lines = vec![first_line(diagnostic)];
    if let Some(location) = &diagnostic.location {
        let (before, after) = location.source.line_around(location.range.start);
        let before = &before[before.char_indices().nth_back(CONTEXT).map_or(0, |(at, _)| at)..];
        let padding: String = before.chars().map(|letter| if letter == '\t' { '\t' } else { ' ' }).collect();
        lines.push(format!("{before}{}", clipped(after)));
        lines.push(format!("{padding}^"));
    }
    lines.extend(diagnostic.message.lines().skip(1).map(|line| format!("  {}", line.trim_start())));
    for (location, label) in &diagnostic.labels {
        lines.push(format!("  {label} ({}):", place(location)));
        lines.push(format!("    {}", clipped(&location.excerpt())));
    }
    lines.extend(diagnostic.notes.iter().flat_map(|note| note.lines()).map(|line| format!("  {line}")));
    lines.join("\n") + "\n"
}

/// javac's first line, then a drawing of the places involved.
pub fn drawn(diagnostic: &Diagnostic, color: bool) -> String {
    let Some(location) = &diagnostic.location else { return plain(diagnostic) };
    let span = |location: &Location| (location.source.path.to_string(), location.range.clone());
    let (blame, blame_color) = match diagnostic.severity {
        Severity::Error => ("here", Color::Red),
        Severity::Warning => ("here", Color::Yellow),
        Severity::Note => ("trusted", Color::Cyan),
    };
    let mut report = Report::build(ReportKind::Error, span(location))
        .with_config(Config::new().with_color(color).with_index_type(IndexType::Byte))
        .with_label(Label::new(span(&first_line_of(location))).with_message(blame).with_color(blame_color));
    let mut sources = HashMap::from([(span(location).0, location.source.text.clone())]);
    for (location, label) in &diagnostic.labels {
        report.add_label(Label::new(span(location)).with_message(label).with_color(Color::Blue));
        sources.insert(span(location).0, location.source.text.clone());
    }
    report.with_notes(diagnostic.message.lines().skip(1).chain(diagnostic.notes.iter().map(String::as_str)));
    let mut drawing = Vec::new();
    if report.finish().write(ariadne::sources(sources), &mut drawing).is_err() {
        return plain(diagnostic);
    }
    let drawing = String::from_utf8_lossy(&drawing);
    // Ours replaces ariadne's own first line.
    format!("{}\n{}", first_line(diagnostic), drawing.split_once('\n').map_or("", |(_, rest)| rest))
}

/// javac's closing lines, such as `2 errors`.
pub fn summary(diagnostics: &[Diagnostic]) -> String {
    let line = |severity: Severity| match diagnostics.iter().filter(|found| found.severity == severity).count() {
        0 => String::new(),
        1 => format!("1 {}\n", severity.name()),
        count => format!("{count} {}s\n", severity.name()),
    };
    line(Severity::Error) + &line(Severity::Warning)
}

fn first_line(diagnostic: &Diagnostic) -> String {
    let place = diagnostic.location.as_ref().map(|location| place(location) + ": ").unwrap_or_default();
    let code = diagnostic.code.map(|code| format!("[{code}] ")).unwrap_or_default();
    let message = diagnostic.message.lines().next().unwrap_or_default();
    format!("{place}{}: {code}{message}", diagnostic.severity.name())
}

fn place(location: &Location) -> String {
    format!("{}:{}", location.source.path, location.start().line)
}

fn first_line_of(location: &Location) -> Location {
    let line_end = location.range.start + location.source.line_around(location.range.start).1.len();
    location.source.locate(location.range.start..location.range.end.min(line_end))
}

fn clipped(text: &str) -> String {
    text.char_indices().nth(CONTEXT).map_or_else(|| text.to_owned(), |(at, _)| format!("{}...", &text[..at]))
}
