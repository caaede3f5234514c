//! `--report`: one static page of what is proved, with each failure on its source.

use std::collections::BTreeMap;
use std::sync::Arc;

use camino::Utf8Path;
use html_escape::encode_text as escaped;
use itertools::Itertools;
use jvouch_diagnostics::{Diagnostic, Location, Severity};

use crate::report::{Standing, UnitRecord};
use crate::{Report, Result, files};

const STYLE: &str = include_str!("page.css");
/// Of a longer method, only the lines near those with remarks are shown.
const NEARBY_LINES: usize = 6;

/// Writes `index.html`. It has no scripts, and its policy lets none run.
pub(crate) fn write(report: &Report, folder: &Utf8Path) -> Result<()> {
    let mut packages = BTreeMap::<&str, Vec<&UnitRecord>>::new();
    for unit in report.units.iter().sorted_by_key(|unit| (unit.standing, &unit.subject)) {
        packages.entry(if unit.package.is_empty() { "(no package)" } else { &unit.package }).or_default().push(unit);
    }
    let is_of_unit = |found: &&Diagnostic| found.subject.is_some();
    let (of_units, general): (Vec<_>, Vec<_>) = report.diagnostics.iter().partition(is_of_unit);
    let by_subject = of_units.into_iter().filter_map(|found| Some((found.subject.clone()?, found))).into_group_map();
    let findings_of = |subject: &Arc<str>| by_subject.get(subject).map_or(&[][..], Vec::as_slice);

    let mut body = summary(&packages, report);
    if !general.is_empty() {
        body += &format!("<h2>Outside the proofs</h2>\n{}", general.iter().map(|found| finding(found, None)).join(""));
    }
    for (index, (package, units)) in packages.iter().enumerate() {
        body += &format!("<h2 id=\"package-{index}\">{}</h2>\n", escaped(package));
        body.extend(units.iter().map(|it| unit(it, findings_of(&it.subject))));
    }
    let page = format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <title>jvouch report</title>\n<style>\n{STYLE}</style>\n<h1>jvouch report</h1>\n{body}</html>\n"
    );
    files::write_whole(&folder.join("index.html"), page.as_bytes())
}

fn summary(packages: &BTreeMap<&str, Vec<&UnitRecord>>, report: &Report) -> String {
    let counts = |units: &[&UnitRecord]| {
        let cell = |standing: Standing| match units.iter().filter(|unit| unit.standing == standing).count() {
            0 => "<td>0</td>".to_owned(),
            count => format!("<td class=\"{}\">{count}</td>", standing.name()),
        };
        Standing::ALL.map(cell).concat()
    };
    let row = |(index, (package, units)): (usize, (&&str, &Vec<_>))| {
        format!("<tr><th><a href=\"#package-{index}\">{}</a></th>{}</tr>\n", escaped(package), counts(units))
    };
    format!(
        "<table>\n<thead><tr><th>Package</th>{}</tr></thead>\n{}<tfoot><tr><th>All</th>{}</tr></tfoot>\n</table>\n",
        Standing::ALL.map(|standing| format!("<th>{}</th>", standing.name())).concat(),
        packages.iter().enumerate().map(row).join(""),
        counts(&report.units.iter().collect::<Vec<_>>())
    )
}

fn unit(unit: &UnitRecord, findings: &[&Diagnostic]) -> String {
    let heading = format!(
        "<span class=\"standing {0}\">{0}</span> <code>{1}</code> <small>{2}</small>",
        unit.standing.name(),
        escaped(unit.subject.strip_prefix(&format!("{}.", unit.package)).unwrap_or(&unit.subject)),
        place(&unit.location)
    );
    format!("<section>{heading}\n{}</section>\n", findings.iter().map(|found| finding(found, Some(unit))).join(""))
}

fn place(location: &Location) -> String {
    format!("{}:{}", escaped(location.source.path.as_str()), location.start().line)
}

fn finding(found: &Diagnostic, unit: Option<&UnitRecord>) -> String {
    let code = found.code.map(|code| format!("[{code}] ")).unwrap_or_default();
    let at = found.location.as_ref().map(place).unwrap_or_default();
    let mut html =
        format!("<p class=\"{}\">{code}{} <small>{at}</small></p>\n", found.severity.name(), escaped(&found.message));
    if let Some(blamed) = found.location.as_ref().filter(|_| found.severity != Severity::Note) {
        let counterexample = unit.and_then(|unit| unit.counterexamples.iter().find(|it| it.blamed == *blamed));
        html += &listing(blamed, counterexample.map_or(&[], |it| &it.steps));
    }
    for (location, label) in &found.labels {
        let excerpt = escaped(&location.excerpt()).into_owned();
        html += &format!(
            "<p class=\"detail\">{}: <code>{excerpt}</code> <small>{}</small></p>\n",
            escaped(label),
            place(location)
        );
    }
    html + &found.notes.iter().map(|note| format!("<p class=\"detail\">{}</p>\n", escaped(note))).join("")
}

/// The source around a failure, with the steps of its counterexample at the ends of their lines.
fn listing(blamed: &Location, steps: &[(Location, String)]) -> String {
    let in_file = steps.iter().filter(|(at, _)| at.source.path == blamed.source.path);
    let remarks = in_file.map(|(at, text)| (at.start().line, text)).into_group_map();
    let blamed_line = blamed.start().line;
    let marked = || remarks.keys().copied().chain([blamed_line]);
    let (first, last) = marked().minmax().into_option().unwrap_or_default();
    let text = blamed.source.text.replace("\r\n", "\n");
    let lines = (1..).zip(text.split(['\n', '\r'])).take(last).skip(first - 1);
    let line = |(number, text): (usize, &str)| {
        let remark = remarks.get(&number).map(|texts| format!("<em>{}</em>", escaped(&texts.iter().join(", "))));
        let class = if number == blamed_line { " class=\"blamed\"" } else { "" };
        format!("<span{class}><small>{number}</small>{}{}</span>", escaped(text), remark.unwrap_or_default())
    };
    let shown = lines.filter(|(number, _)| marked().any(|it| it.abs_diff(*number) <= NEARBY_LINES));
    format!("<pre>{}</pre>\n", shown.map(line).join(""))
}
