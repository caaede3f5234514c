//! The main section of a jar's manifest, read as `java.util.jar.Manifest` reads it.

use camino::{Utf8Path, Utf8PathBuf};
use url::Url;

/// Each attribute's name and value.
#[derive(Default)]
pub(crate) struct Manifest(Vec<(String, String)>);

impl Manifest {
    pub fn parse(mut bytes: &[u8]) -> Manifest {
        // Lines wrap at a byte count, even inside a character, so they are joined before they are decoded.
        let mut lines: Vec<Vec<u8>> = Vec::new();
        // A last line with no line end does not count.
        while let Some(end) = bytes.iter().position(|byte| matches!(byte, b'\r' | b'\n')) {
            match (&bytes[..end], lines.last_mut()) {
                ([], _) => break,
                ([b' ', rest @ ..], Some(last)) => last.extend(rest),
                (line, _) => lines.push(line.to_vec()),
            }
            bytes = &bytes[end + if bytes[end..].starts_with(b"\r\n") { 2 } else { 1 }..];
        }
        let attribute = |line: &Vec<u8>| {
            String::from_utf8_lossy(line).split_once(": ").map(|(name, value)| (name.to_owned(), value.to_owned()))
        };
        Manifest(lines.iter().filter_map(attribute).collect())
    }

    /// Of two attributes with one name, the last counts.
    pub fn attribute(&self, wanted: &str) -> Option<&str> {
        self.0.iter().rfind(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, value)| value.as_str())
    }

    /// The jars and folders that `Class-Path` names, by URLs that start at the jar.
    pub fn class_path(&self, jar: &Utf8Path) -> Vec<Utf8PathBuf> {
        let resolve = |url: &str| {
            let base = Url::from_file_path(camino::absolute_utf8(jar).ok()?).ok()?;
            base.join(url).ok().filter(|url| url.scheme() == "file")?.to_file_path().ok()?.try_into().ok()
        };
        self.attribute("Class-Path").unwrap_or_default().split_ascii_whitespace().filter_map(resolve).collect()
    }
}
