//! `--report`: one static page of what is proved and on which assumptions, with each failure on its source.

mod listing;
mod properties;

use std::collections::BTreeMap;
use std::sync::Arc;

use camino::Utf8Path;
use html_escape::{encode_double_quoted_attribute as attribute, encode_text as escaped};
use itertools::Itertools;
use jvouch_diagnostics::Diagnostic;

use crate::report::{Standing, UnitRecord};
use crate::{Report, Session, files};
use listing::Places;
use properties::{Properties, Property, Role, contains};

const STYLE: &str = include_str!("style.css");
const FILTER: &str = include_str!("filter.js");
const ALWAYS_ASSUMED: &str = "Every proof assumes that the JDK keeps its built-in specs, that code which jvouch did \
    not compile keeps the contracts that bind it, and that nothing writes by reflection or deserialization. A proof also \
    relies on the contracts of the methods that it calls.";

impl Session {
    /// Writes `index.html` into the folder, for a check of this session. A failure to write is added to the report.
    pub fn write_page(&self, report: &mut Report, folder: &Utf8Path) {
        // After a fault of jvouch's own, lowering a method again could only repeat it.
        let is_whole = report.fault != crate::Status::Internal && !report.units.is_empty();
        let properties = if is_whole { Properties::of(self.db()) } else { Properties::default() };
        if let Err(error) = files::write_whole(&folder.join("index.html"), page(report, &properties).as_bytes()) {
            report.append(error.into());
        }
    }
}

fn page(report: &Report, properties: &Properties) -> String {
    let places = Places::around(&report.units);
    let mut packages = BTreeMap::<&str, Vec<&UnitRecord>>::new();
    for unit in report.units.iter().sorted_by_key(|unit| (unit.standing, &unit.subject)) {
        packages.entry(if unit.package.is_empty() { "(no package)" } else { &unit.package }).or_default().push(unit);
    }
    let (of_units, general): (Vec<_>, Vec<_>) = report.diagnostics.iter().partition(|found| found.subject.is_some());
    let by_subject = of_units.into_iter().filter_map(|found| Some((found.subject.clone()?, found))).into_group_map();
    let findings_of = |subject: &Arc<str>| by_subject.get(subject).map_or(&[][..], Vec::as_slice);

    let mut body = summary(&packages, report) + &assumptions(report, properties, &places);
    let general =
        general.iter().filter(|found| !is_assumption(found)).map(|found| places.finding(found, None)).join("");
    if !general.is_empty() {
        body += &format!("<h2>Outside the proofs</h2>\n{general}");
    }
    body += &filter_form();
    for (index, (package, units)) in packages.iter().enumerate() {
        let section = |it: &&UnitRecord| {
            let listed = properties.of_units.get(&*it.subject).map_or(&[][..], Vec::as_slice);
            unit(it, listed, findings_of(&it.subject), &places)
        };
        let sections = units.iter().map(section).join("");
        body += &format!("<article><h2 id=\"package-{index}\">{}</h2>\n{sections}</article>\n", escaped(package));
    }
    // No source on the page can hold the digest of the page, so the policy lets only our own script run.
    let nonce = blake3::hash(body.as_bytes());
    let policy = format!("default-src 'none'; style-src 'unsafe-inline'; script-src 'nonce-{nonce}'");
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"{policy}\">\n\
         <title>jvouch report</title>\n<style>\n{STYLE}</style>\n<h1>jvouch report</h1>\n{body}\
         <script nonce=\"{nonce}\">\n{FILTER}</script>\n</html>\n"
    )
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

fn is_assumption(found: &Diagnostic) -> bool {
    found.code == Some("assumption")
}

fn assumptions(report: &Report, properties: &Properties, places: &Places) -> String {
    let sidecars = properties.trusted_sidecars.iter().map(|(class, at)| {
        let (class, path) = (escaped(class), places.path(&at.source.path));
        format!("<li>the compiled class <code>{class}</code> keeps all of its sidecar <small>{path}</small></li>\n")
    });
    let noted = report.diagnostics.iter().filter(|found| is_assumption(found)).map(|found| {
        let at = found.location.as_ref().map(|at| places.place(at)).unwrap_or_default();
        let user = found.subject.as_ref().map(|it| format!(", in <code>{}</code>", escaped(it))).unwrap_or_default();
        format!("<li>{}{user} {at}</li>\n", escaped(&found.message))
    });
    let list = sidecars.chain(noted).join("");
    let list = if list.is_empty() {
        list
    } else {
        format!("<p>This project also trusts the following.</p>\n<ul>\n{list}</ul>\n")
    };
    format!("<h2>Assumptions</h2>\n<p>{ALWAYS_ASSUMED}</p>\n{list}")
}

/// Hidden until the script shows it, since it does nothing without.
fn filter_form() -> String {
    let options = Standing::ALL.map(|standing| format!("<option>{}</option>", standing.name())).concat();
    format!(
        "<form hidden><input type=\"search\" name=\"text\" aria-label=\"Filter\" placeholder=\"Filter by name, clause or file\">\n\
         <select name=\"status\" aria-label=\"Status\"><option value=\"\">any status</option>{options}</select>\n\
         <output name=\"shown\"></output></form>\n"
    )
}

fn unit(unit: &UnitRecord, properties: &[Property], findings: &[&Diagnostic], places: &Places) -> String {
    let name = unit.subject.strip_prefix(&format!("{}.", unit.package)).unwrap_or(&unit.subject);
    let item = |property: &Property| {
        let (word, text) = (verdict(property, unit, findings), escaped(&property.text));
        let text = if property.clause.is_some() { format!("<code>{text}</code>") } else { text.into_owned() };
        let origin = property.origin.as_ref().map(|it| format!(" <small>{},</small>", escaped(it))).unwrap_or_default();
        let at = property.clause.as_ref().map(|at| places.place(at)).unwrap_or_default();
        format!("<dt class=\"{word}\">{word}</dt><dd>{text}{origin} {at}</dd>\n")
    };
    let list = if properties.is_empty() {
        String::new()
    } else {
        format!("<dl>{}</dl>", properties.iter().map(item).join(""))
    };
    format!(
        "<section data-status=\"{0}\" data-name=\"{1}\"><span class=\"standing {0}\">{0}</span> <code>{2}</code> {3}\n{list}{4}</section>\n",
        unit.standing.name(),
        attribute(name),
        escaped(name),
        places.place(&unit.location),
        findings.iter().map(|found| places.finding(found, Some(unit))).join("")
    )
}

fn verdict(property: &Property, unit: &UnitRecord, findings: &[&Diagnostic]) -> &'static str {
    let blames = |found: &&&Diagnostic| match &property.clause {
        Some(clause) => found.labels.iter().map(|it| &it.0).chain(&found.location).any(|at| contains(clause, at)),
        None => found.code == property.code,
    };
    match (property.role, unit.standing) {
        (Role::Given, _) => "given",
        (Role::ForOverriders, _) => "abstract",
        (Role::Trusted, _) | (_, Standing::Trusted) => "trusted",
        (_, Standing::Proved | Standing::Unspecified) => "proved",
        // Each goal is proved on the assumption of those before it, so one failure leaves all the others open.
        (_, Standing::Failed | Standing::Undecided) => match findings.iter().filter(|it| it.is_error()).find(blames) {
            Some(found) if unit.counterexamples.iter().any(|it| Some(&it.blamed) == found.location.as_ref()) => {
                "failed"
            }
            Some(_) => "undecided",
            None => "open",
        },
    }
}
