//! `jvouch.toml`: a project's flags, kept at or above its sources.

use std::collections::{BTreeSet, HashSet};

use camino::{Utf8Path, Utf8PathBuf};

use super::ProjectFlags;
use crate::files::absolute;
use crate::{Error, Result};

pub const CONFIG_FILE: &str = "jvouch.toml";
const VERSION: i64 = 1;
const EDITOR_TABLE: &str = "editor";

/// The compilation that the language server checks, for a project with no build plugin. Paths are as written.
#[derive(Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct EditorSettings {
    pub sources: Vec<Utf8PathBuf>,
    #[serde(default)]
    pub class_path: Vec<Utf8PathBuf>,
    #[serde(default)]
    pub javac_options: Vec<String>,
}

impl EditorSettings {
    /// None if there is no such file, or no `[editor]` table in it.
    pub fn read(file: &Utf8Path) -> Result<Option<EditorSettings>> {
        let parse =
            |text: String| text.parse::<toml::Table>()?.remove(EDITOR_TABLE).map(toml::Value::try_into).transpose();
        let invalid = |error: toml::de::Error| Error::usage(format!("{file}: {}", error.to_string().trim_end()));
        std::fs::read_to_string(file).map_or(Ok(None), parse).map_err(invalid)
    }
}

/// The nearest file at or above the sources, which must be the same for all that have one.
pub(super) fn find(sources: &[Utf8PathBuf]) -> Result<Option<Utf8PathBuf>> {
    let mut searched = HashSet::new();
    let mut found = BTreeSet::new();
    for source in sources.iter().map(|source| absolute(source)) {
        let folders = source.ancestors().skip(usize::from(source.extension() == Some("java")));
        let unsearched = folders.take_while(|&folder| searched.insert(folder.to_owned()));
        found.extend(unsearched.map(|folder| folder.join(CONFIG_FILE)).find(|file| file.is_file()));
    }
    match (found.pop_first(), found.pop_first()) {
        (Some(first), Some(second)) => {
            Err(Error::usage(format!("both {first} and {second} apply to the sources; choose one with --config")))
        }
        (only, _) => Ok(only),
    }
}

pub(super) fn read(file: &Utf8Path) -> Result<ProjectFlags> {
    let text = std::fs::read_to_string(file).map_err(|error| Error::usage(format!("cannot read {file}: {error}")))?;
    let mut flags = parse(&text).map_err(|reason| Error::usage(format!("{file}: {}", reason.trim_end())))?;
    for path in flags.spec_path.iter_mut().chain(&mut flags.baseline) {
        *path = file.with_file_name(&*path);
    }
    Ok(flags)
}

fn parse(text: &str) -> Result<ProjectFlags, String> {
    let mut table: toml::Table = text.parse().map_err(|error: toml::de::Error| error.to_string())?;
    table.remove(EDITOR_TABLE);
    match table.remove("version") {
        None | Some(toml::Value::Integer(VERSION)) => table.try_into().map_err(|error| error.to_string()),
        Some(other) => Err(format!("this jvouch reads version {VERSION}, not {other}")),
    }
}

impl ProjectFlags {
    /// These flags, with each that is not given taken from `defaults`.
    pub(super) fn or(self, defaults: ProjectFlags) -> ProjectFlags {
        fn list_or<T>(given: Vec<T>, default: Vec<T>) -> Vec<T> {
            if given.is_empty() { default } else { given }
        }
        ProjectFlags {
            verify: self.verify.or(defaults.verify),
            include: list_or(self.include, defaults.include),
            exclude: list_or(self.exclude, defaults.exclude),
            baseline: self.baseline.or(defaults.baseline),
            arith: self.arith.or(defaults.arith),
            nullable_by_default: self.nullable_by_default || defaults.nullable_by_default,
            runtime_checks: self.runtime_checks || defaults.runtime_checks,
            trust_stale: list_or(self.trust_stale, defaults.trust_stale),
            backend: self.backend.or(defaults.backend),
            spec_path: list_or(self.spec_path, defaults.spec_path),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::options::{Arith, Verify};

    const VERSION_1: &str = r#"
        version = 1
        verify = "all"
        include = ["com.acme"]
        exclude = ["com.acme.legacy"]
        baseline = "baseline.json"
        arith = "safe"
        nullable-by-default = true
        spec-path = ["specs"]

        [editor]
        sources = ["src"]
    "#;

    #[test]
    fn reads_version_1_and_lets_flags_win() {
        let given = ProjectFlags { arith: Some(Arith::Math), ..ProjectFlags::default() };
        let flags = given.or(parse(VERSION_1).unwrap());
        assert_eq!(
            (flags.verify, flags.arith, flags.nullable_by_default),
            (Some(Verify::All), Some(Arith::Math), true)
        );
        assert_eq!((flags.exclude, flags.spec_path), (vec!["com.acme.legacy".to_owned()], vec!["specs".into()]));
    }

    #[test]
    fn refuses_what_it_does_not_know() {
        assert!(parse("version = 2").unwrap_err().contains("version 1"));
        assert!(parse("verfy = 'all'").unwrap_err().contains("verfy"));
    }
}
