//! The jars and folders of one module, and javac's choice between a class file and a source in them.

use std::cmp::Ordering;

use camino::{Utf8Path, Utf8PathBuf};
use rustc_hash::FxHashSet;

use crate::container::Container;
use crate::{ClassPathOptions, Error};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Class,
    Source,
}

/// A jar or folder, and the kinds of file that javac looks for in it.
pub(crate) struct Root {
    pub container: Container,
    pub kinds: &'static [Kind],
}

#[derive(Default)]
pub(crate) struct Locations {
    /// The first class file and the first source among these compete by their age.
    pub competing: Vec<Root>,
    /// Searched next. The first file wins whatever its age, so a module's earlier output hides its source path.
    pub ordered: Vec<Root>,
}

impl Kind {
    pub fn entry(self, class: &str) -> String {
        format!("{class}.{}", if self == Kind::Class { "class" } else { "java" })
    }
}

impl Root {
    /// The roots of a path option. Only on the class path does a manifest add more, straight after its jar.
    pub fn open_all(
        entries: &[Utf8PathBuf],
        kinds: &'static [Kind],
        follows_manifests: bool,
        options: &ClassPathOptions,
    ) -> Result<Vec<Root>, Error> {
        let mut pending: Vec<_> = entries.iter().rev().cloned().collect();
        let mut seen = FxHashSet::default();
        let mut roots = Vec::new();
        while let Some(path) = pending.pop() {
            if !seen.insert(path.canonicalize_utf8().unwrap_or_else(|_| path.clone())) {
                continue;
            }
            match Container::open(&path, options.jar_release()) {
                Ok(container) => {
                    if let (true, Container::Jar(jar)) = (follows_manifests, &container) {
                        pending.extend(jar.manifest.class_path(&path).into_iter().rev());
                    }
                    roots.push(Root { container, kinds });
                }
                Err(error) if is_named_like_an_archive(&path) => return Err(Error::BadPath(error.to_string())),
                // Build tools put POMs and native libraries on the class path, and javac passes over them.
                Err(_) => {}
            }
        }
        Ok(roots)
    }

    fn has(&self, kind: Kind, entry: &str) -> bool {
        self.kinds.contains(&kind) && self.container.has_file(entry)
    }
}

fn is_named_like_an_archive(path: &Utf8Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("jar") || it.eq_ignore_ascii_case("zip"))
}

impl Locations {
    pub fn of_class_path(options: &ClassPathOptions) -> Result<Locations, Error> {
        let kinds: &[_] = if options.source_path.is_some() { &[Kind::Class] } else { &[Kind::Class, Kind::Source] };
        let mut competing = Root::open_all(&options.class_path, kinds, true, options)?;
        let source_path = options.source_path.as_deref().unwrap_or_default();
        competing.extend(Root::open_all(source_path, &[Kind::Source], false, options)?);
        Ok(Locations { competing, ordered: Vec::new() })
    }

    pub fn containers(&self, kind: Kind) -> impl Iterator<Item = &Container> {
        let roots = self.competing.iter().chain(&self.ordered);
        roots.filter(move |root| root.kinds.contains(&kind)).map(|root| &root.container)
    }

    /// The file that javac reads for a top-level class.
    pub fn choose(&self, class: &str, options: &ClassPathOptions) -> Option<(Kind, &Container)> {
        let files = [Kind::Class, Kind::Source].map(|kind| (kind, kind.entry(class)));
        let first = |(kind, entry): &(Kind, String)| self.competing.iter().position(|root| root.has(*kind, entry));
        let container = |index: usize| &self.competing[index].container;
        let (compiled, source) = match files.each_ref().map(first) {
            [Some(compiled), Some(source)] => (compiled, source),
            [Some(compiled), None] => return Some((Kind::Class, container(compiled))),
            [None, Some(source)] => return Some((Kind::Source, container(source))),
            [None, None] => {
                let mut candidates = self.ordered.iter().flat_map(|root| files.iter().map(move |file| (root, file)));
                let (root, (kind, _)) = candidates.find(|(root, (kind, entry))| root.has(*kind, entry))?;
                return Some((*kind, &root.container));
            }
        };
        let [(_, class_entry), (_, source_entry)] = &files;
        let source_is_seen_first =
            || source < compiled || (source == compiled && container(source).lists_before(source_entry, class_entry));
        let source_wins = match container(source).modified(source_entry).cmp(&container(compiled).modified(class_entry))
        {
            _ if options.prefers_source => true,
            Ordering::Equal => source_is_seen_first(),
            order => order.is_gt(),
        };
        Some(if source_wins { (Kind::Source, container(source)) } else { (Kind::Class, container(compiled)) })
    }
}
