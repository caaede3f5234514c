//! Places, failures and the source around them, as HTML.

use camino::{Utf8Path, Utf8PathBuf};
use html_escape::encode_text as escaped;
use itertools::Itertools;
use jvouch_diagnostics::{Diagnostic, Location, Severity};

use crate::files;
use crate::report::UnitRecord;

/// Of a longer method, only the lines near those with remarks are shown.
const NEARBY_LINES: usize = 6;

/// Spells paths so that a page which is passed on does not tell where its project lay.
pub(super) struct Places {
    /// The working folder if all sources lie below it, and else the deepest folder that holds them all.
    base: Utf8PathBuf,
}

impl Places {
    pub fn around(units: &[UnitRecord]) -> Places {
        let sources = units.iter().map(|unit| &unit.location.source.path).dedup().map(|it| files::absolute(it));
        let sources = sources.collect_vec();
        let working = files::absolute(".".into());
        let mut folders = [&*working].into_iter().chain(sources.iter().take(1).flat_map(|it| it.ancestors().skip(1)));
        let base = folders.find(|folder| sources.iter().all(|it| it.starts_with(folder)));
        Places { base: base.unwrap_or(&working).to_owned() }
    }

    pub fn path(&self, path: &Utf8Path) -> String {
        let whole = files::absolute(path);
        let shared = self.base.components().zip(whole.components()).take_while(|(ours, its)| ours == its).count();
        let up = self.base.components().skip(shared).map(|_| "..");
        let relative = up.chain(whole.components().skip(shared).map(|it| it.as_str())).join("/");
        // The built-in specs are no files.
        escaped(if path.as_str().starts_with('<') { path.as_str() } else { &relative }).into_owned()
    }

    pub fn place(&self, location: &Location) -> String {
        format!("<small>{}:{}</small>", self.path(&location.source.path), location.start().line)
    }

    pub fn finding(&self, found: &Diagnostic, unit: Option<&UnitRecord>) -> String {
        let code = found.code.map(|code| format!("[{code}] ")).unwrap_or_default();
        let at = found.location.as_ref().map(|it| self.place(it)).unwrap_or_default();
        let mut html = format!("<p class=\"{}\">{code}{} {at}</p>\n", found.severity.name(), escaped(&found.message));
        if let Some(blamed) = found.location.as_ref().filter(|_| found.severity != Severity::Note) {
            let counterexample = unit.and_then(|unit| unit.counterexamples.iter().find(|it| it.blamed == *blamed));
            html += &listing(blamed, counterexample.map_or(&[], |it| &it.steps));
        }
        for (location, label) in &found.labels {
            let excerpt = escaped(&location.excerpt()).into_owned();
            html += &format!(
                "<p class=\"detail\">{}: <code>{excerpt}</code> {}</p>\n",
                escaped(label),
                self.place(location)
            );
        }
        html + &found.notes.iter().map(|note| format!("<p class=\"detail\">{}</p>\n", escaped(note))).join("")
    }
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
