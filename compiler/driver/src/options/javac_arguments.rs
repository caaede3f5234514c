//! javac's command line: enough of it to find our inputs and outputs. javac itself judges the rest.

use camino::{Utf8Path, Utf8PathBuf};
use itertools::Itertools;

use crate::{Error, Result};

pub(crate) const PATH_SEPARATOR: &str = if cfg!(windows) { ";" } else { ":" };

/// The options whose value is the next argument. The first spelling of each is the one that we store.
const WITH_VALUE: &[&[&str]] = &[
    &["--class-path", "-classpath", "-cp"],
    &["--source-path", "-sourcepath"],
    &["--module-path", "-p"],
    &["-bootclasspath", "--boot-class-path"],
    &["--processor-path", "-processorpath"],
    &["-source", "--source"],
    &["-target", "--target"],
    &["--module", "-m"],
];
const WITH_VALUE_AND_ONE_SPELLING: &str = "-d -s -h -encoding --release --system --patch-module --module-source-path \
    --upgrade-module-path -extdirs -endorseddirs -processor --processor-module-path -profile -Xmaxerrs -Xmaxwarns \
    -Xstdout --add-exports --add-opens --add-reads --add-modules --limit-modules --module-version --multi-release \
    --default-module-for-created-files --debug --should-stop --diags";
const FLAGS: &str = "-g -nowarn -verbose -deprecation -parameters --enable-preview --disable-line-doc-comments -Werror \
    -moreinfo -prompt -doe -printsource -warnunchecked -O --inherit-runtime-environment -version --version \
    -fullversion --full-version --help-extra --help-lint";
const FLAG_PREFIXES: &[&str] = &["-g:", "-X", "-A", "-J", "-proc:", "-implicit:", "-Djava.", "-Werror:"];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct JavacArguments {
    /// In order, each with its value if it takes one.
    options: Vec<(String, Option<String>)>,
    /// Source files, and the folders that `check`, `watch` and `erase` also take.
    pub sources: Vec<Utf8PathBuf>,
    /// Classes named for annotation processing.
    pub class_names: Vec<String>,
}

/// The stored spelling of an option that takes a value.
fn option_with_value(spelling: &str) -> Option<&'static str> {
    let aliased = WITH_VALUE.iter().find(|spellings| spellings.contains(&spelling)).map(|spellings| spellings[0]);
    aliased.or_else(|| WITH_VALUE_AND_ONE_SPELLING.split(' ').find(|name| *name == spelling))
}

pub(super) fn takes_value(argument: &str) -> bool {
    argument.starts_with('-') && option_with_value(argument).is_some()
}

impl JavacArguments {
    pub fn parse(arguments: &[String]) -> Result<Self> {
        let mut parsed = JavacArguments::default();
        let mut arguments = arguments.iter();
        while let Some(argument) = arguments.next() {
            let joined = argument.split_once('=').filter(|_| argument.starts_with("--"));
            if !argument.starts_with('-') {
                if argument.ends_with(".java") || Utf8Path::new(argument).is_dir() {
                    parsed.sources.push(argument.into());
                } else {
                    parsed.class_names.push(argument.clone());
                }
            } else if let Some(name) = option_with_value(joined.map_or(argument, |(name, _)| name)) {
                let value = joined.map(|(_, value)| value).or_else(|| arguments.next().map(String::as_str));
                let value = value.ok_or_else(|| Error::usage(format!("{argument} requires an argument")))?;
                parsed.options.push((name.to_owned(), Some(value.to_owned())));
            } else {
                parsed.options.push((argument.clone(), None));
            }
        }
        Ok(parsed)
    }

    /// Fails on what javac would refuse, for the commands that never start it.
    pub fn refuse_unknown(&self) -> Result<()> {
        let known = |flag: &str| {
            FLAGS.split(' ').any(|known| known == flag) || FLAG_PREFIXES.iter().any(|prefix| flag.starts_with(prefix))
        };
        let unknown = self.flags().find(|flag| !known(flag)).or(self.class_names.first().map(String::as_str));
        unknown.map_or(Ok(()), |flag| Err(Error::usage(format!("invalid flag: {flag}"))))
    }

    /// The options that take no separate value.
    pub fn flags(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.options.iter().filter(|(_, value)| value.is_none()).map(|(name, _)| name.as_str())
    }

    /// Every option, without its value.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.options.iter().map(|(name, _)| name.as_str())
    }

    pub fn has_flag(&self, wanted: &str) -> bool {
        self.flags().any(|flag| flag == wanted)
    }

    /// The rest of the last flag with this prefix, such as `none` for `-proc:`.
    pub fn suffix(&self, prefix: &str) -> Option<&str> {
        self.flags().rev().find_map(|flag| flag.strip_prefix(prefix))
    }

    pub fn values<'a>(&'a self, option: &'a str) -> impl Iterator<Item = &'a str> {
        self.options.iter().filter(move |(name, _)| name == option).filter_map(|(_, value)| value.as_deref())
    }

    pub fn value<'a>(&'a self, option: &'a str) -> Option<&'a str> {
        self.values(option).last()
    }

    /// The entries of a path option, less the empty ones.
    pub fn paths(&self, option: &str) -> Vec<Utf8PathBuf> {
        self.value(option).map(split_path).unwrap_or_default()
    }

    /// A release number, where `1.8` is 8.
    pub fn release(&self, option: &str) -> Result<Option<u32>> {
        let parse = |text: &str| {
            let invalid = |_| Error::usage(format!("invalid value for {option}: {text}"));
            text.strip_prefix("1.").unwrap_or(text).parse().map_err(invalid)
        };
        self.value(option).map(parse).transpose()
    }

    /// The entries of every `--patch-module`, each with its module.
    pub fn patches(&self) -> Vec<(String, Utf8PathBuf)> {
        (self.values("--patch-module").filter_map(|patch| patch.split_once('=')))
            .flat_map(|(module, path)| split_path(path).into_iter().map(move |entry| (module.to_owned(), entry)))
            .collect()
    }

    pub fn remove(&mut self, option: &str) {
        self.options.retain(|(name, _)| name != option);
    }

    pub fn push(&mut self, option: &str, value: Option<&str>) {
        self.options.push((option.to_owned(), value.map(str::to_owned)));
    }

    pub fn set(&mut self, option: &str, value: &str) {
        self.remove(option);
        self.push(option, Some(value));
    }

    /// The options as javac takes them, less the `-J` flags, which are for its launcher.
    pub fn option_arguments(&self) -> Vec<String> {
        let options = self.options.iter().filter(|(name, _)| !name.starts_with("-J"));
        options.flat_map(|(name, value)| std::iter::once(name).chain(value)).cloned().collect()
    }
}

pub(crate) fn split_path(path: &str) -> Vec<Utf8PathBuf> {
    path.split(PATH_SEPARATOR).filter(|entry| !entry.is_empty()).map(Utf8PathBuf::from).collect()
}

pub(crate) fn join_path(entries: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    entries.into_iter().join(PATH_SEPARATOR)
}

/// The entries of a class path. An empty one is the working folder, and `lib/*` is the jars in `lib`.
pub(crate) fn class_path_entries(path: &str) -> Vec<Utf8PathBuf> {
    let expand = |entry: &str| match Utf8Path::new(entry) {
        _ if entry.is_empty() => vec![".".into()],
        entry if entry.file_name() == Some("*") => (entry.with_file_name(".").read_dir_utf8().into_iter())
            .flatten()
            .flatten()
            .map(|file| entry.with_file_name(file.file_name()))
            .filter(|file| matches!(file.extension(), Some("jar" | "JAR")))
            .collect(),
        entry => vec![entry.to_owned()],
    };
    path.split(PATH_SEPARATOR).flat_map(expand).collect()
}
