//! `lombok.config`.

use std::collections::BTreeMap;

const FLAG: &[&str] = &["true", "false"];
const ANY: &[&str] = &[];
const CALL_SUPER: &[&str] = &["call", "skip", "warn"];
const PREFIXES: &str = "lombok.accessors.prefix";
const STOP: &str = "config.stopbubbling";

/// The keys whose effect is modelled, with their values. Lombok ignores the case of both.
const MODELLED: &[(&str, &[&str])] = &[
    (STOP, FLAG),
    ("lombok.accessors.capitalization", &["basic", "beanspec"]),
    ("lombok.accessors.chain", FLAG),
    ("lombok.accessors.fluent", FLAG),
    ("lombok.accessors.makefinal", FLAG),
    ("lombok.builder.classname", ANY),
    ("lombok.equalsandhashcode.callsuper", CALL_SUPER),
    ("lombok.equalsandhashcode.donotusegetters", FLAG),
    ("lombok.fielddefaults.defaultfinal", FLAG),
    ("lombok.fielddefaults.defaultprivate", FLAG),
    ("lombok.getter.noisprefix", FLAG),
    ("lombok.log.custom.declaration", ANY),
    ("lombok.log.fieldisstatic", FLAG),
    ("lombok.log.fieldname", ANY),
    ("lombok.noargsconstructor.extraprivate", FLAG),
    (
        "lombok.nonnull.exceptiontype",
        &["nullpointerexception", "illegalargumentexception", "assertion", "jdk", "guava"],
    ),
    ("lombok.singular.auto", FLAG),
    ("lombok.singular.useguava", FLAG),
    ("lombok.tostring.callsuper", CALL_SUPER),
    ("lombok.tostring.donotusegetters", FLAG),
    ("lombok.tostring.includefieldnames", FLAG),
    ("lombok.tostring.onlyexplicitlyincluded", FLAG),
];

/// The keys that only put annotations on generated code, or only name other generated classes. So do `*.flagUsage`.
const HARMLESS: &[&str] = &[
    "lombok.addgeneratedannotation",
    "lombok.addjakartageneratedannotation",
    "lombok.addjavaxgeneratedannotation",
    "lombok.addlombokgeneratedannotation",
    "lombok.addnullannotations",
    "lombok.addsuppresswarnings",
    "lombok.anyconstructor.addconstructorproperties",
    "lombok.anyconstructor.suppressconstructorproperties",
    "lombok.copyableannotations",
    "lombok.copyjacksonannotationstoaccessors",
    "lombok.extern.findbugs.addsuppressfbwarnings",
    "lombok.fieldnameconstants.innertypename",
    "lombok.fieldnameconstants.uppercase",
];

/// The settings for the sources of one folder.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Config {
    values: BTreeMap<String, String>,
    pub(crate) prefixes: Vec<String>,
    /// A line whose effect is not modelled.
    pub(crate) unknown: Option<String>,
}

impl Config {
    /// `files` are the texts of the `lombok.config` files in the folder and above it, nearest first.
    pub fn of<'a>(files: impl IntoIterator<Item = &'a str>) -> Config {
        let mut files: Vec<_> = files.into_iter().collect();
        let stops = |text: &&str| Config::default().with(text).flag(STOP) == Some(true);
        files.truncate(files.iter().position(stops).map_or(usize::MAX, |last| last + 1));
        files.into_iter().rev().fold(Config::default(), Config::with)
    }

    fn with(mut self, text: &str) -> Config {
        for line in text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')) {
            if self.set(line).is_none() {
                self.unknown = Some(line.to_owned());
            }
        }
        self
    }

    fn set(&mut self, line: &str) -> Option<()> {
        let cleared = line.strip_prefix("clear").filter(|rest| rest.starts_with(char::is_whitespace));
        let (left, value) = cleared.map_or_else(|| line.split_once('='), |key| Some((key, "")))?;
        let (key, value) = (left.trim_end_matches(['+', '-']).trim().to_lowercase(), value.trim());
        let sign = left.chars().last().filter(|it| matches!(it, '+' | '-'));
        match (key.as_str(), sign) {
            (key, _) if HARMLESS.contains(&key) || key.ends_with(".flagusage") => {}
            (PREFIXES, None) if cleared.is_some() => self.prefixes.clear(),
            (PREFIXES, Some(sign)) => {
                self.prefixes.retain(|prefix| prefix != value);
                self.prefixes.extend((sign == '+').then(|| value.to_owned()));
            }
            (_, None) if cleared.is_some() => _ = self.values.remove(&key),
            (_, None) => {
                let (_, choices) = MODELLED.iter().find(|it| it.0 == key)?;
                let choice = value.to_lowercase().replace('_', "");
                let value = if choices.is_empty() { value } else { choices.iter().find(|it| **it == choice)? };
                self.values.insert(key, value.to_owned());
            }
            (_, Some(_)) => return None,
        }
        Some(())
    }

    pub(crate) fn value(&self, key: &str) -> Option<&str> {
        let key = key.to_lowercase();
        debug_assert!(MODELLED.iter().any(|it| it.0 == key), "{key} is no modelled key");
        self.values.get(&key).map(String::as_str)
    }

    pub(crate) fn flag(&self, key: &str) -> Option<bool> {
        self.value(key).map(|value| value == "true")
    }

    pub(crate) fn is_set(&self, key: &str) -> bool {
        self.flag(key) == Some(true)
    }

    /// Whether it changes classes that have no annotation.
    pub(crate) fn changes_all_fields(&self) -> bool {
        !self.values.is_empty()
            && (self.is_set("lombok.fieldDefaults.defaultFinal") || self.is_set("lombok.fieldDefaults.defaultPrivate"))
    }
}

#[cfg(test)]
mod tests {
    use super::Config;

    #[test]
    fn the_nearest_file_wins_and_bubbling_can_stop() {
        let near = "lombok.accessors.chain = false\r\nlombok.accessors.prefix -= m\r\nclear lombok.log.fieldName";
        let root = "# the project\nconfig.stopBubbling = true\nLombok.Accessors.Chain=TRUE\nlombok.log.fieldName = LOG
            lombok.accessors.prefix += m\nlombok.accessors.prefix += _\nlombok.accessors.fluent = true";
        let config = Config::of([near, root, "lombok.getter.noIsPrefix = true\nnonsense"]);
        assert_eq!((config.flag("lombok.accessors.chain"), config.value("lombok.log.fieldName")), (Some(false), None));
        assert!(config.is_set("lombok.accessors.fluent") && !config.is_set("lombok.getter.noIsPrefix"));
        assert_eq!((config.prefixes, config.unknown), (vec!["_".to_owned()], None));
    }

    #[test]
    fn what_is_not_understood_is_noted() {
        for line in ["lombok.future = 1", "import ../other.config", "lombok.accessors.chain = maybe"] {
            assert_eq!(Config::of([line]).unknown.as_deref(), Some(line));
        }
    }
}
