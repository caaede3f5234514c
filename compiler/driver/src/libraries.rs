//! The compiled code that a compilation sees, and the contracts that come with it.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use itertools::Itertools;
use jvouch_classfile::{ClassPath, ClassPathOptions, Declaration};
use jvouch_semantics::model::ClassId;
use jvouch_semantics::{FileRole, NewFile, Text};
use rustc_hash::FxHashMap;

use crate::files::{self, Stamp};
use crate::shipped::{self, Contract, Memo, Shipped};
use crate::{Options, Result};

/// Each class of the JDK that has a sidecar, and its text.
const BUILT_IN_SPECS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/built_in_specs.rs"));

pub(crate) struct Libraries {
    pub class_path: Arc<ClassPath>,
    pub contracts: BTreeMap<String, Shipped>,
    /// The classes with other code than was proved, less those that the user trusts.
    distrusted: HashSet<String>,
    pub memo: Memo,
    /// The sidecars of the JDK and of dependencies.
    pub sidecars: Vec<NewFile>,
}

impl Libraries {
    pub fn open(options: &Options, search: ClassPathOptions) -> Result<Libraries> {
        let class_path = Arc::new(ClassPath::open(search)?);
        if !options.reads_specs() {
            let (contracts, distrusted, memo, sidecars) = Default::default();
            return Ok(Libraries { class_path, contracts, distrusted, memo, sidecars });
        }
        let contracts = shipped::read_all(&class_path)?;
        let built_in = BUILT_IN_SPECS.iter().map(|&(class, text)| NewFile {
            path: format!("<jdk specs>/{class}.jml").into(),
            role: FileRole::BuiltInSidecar(ClassId::named(class)),
            text: Text::lazy(move || text.to_owned()),
        });
        let shipped = contracts.iter().flat_map(|(class, shipped)| {
            shipped.contract.sidecars.iter().enumerate().map(move |(index, text)| NewFile {
                path: shipped.path.with_extension(if index == 0 { "jml".into() } else { format!("{index}.jml") }),
                role: FileRole::DependencySidecar(ClassId::named(class)),
                text: text.as_str().into(),
            })
        });
        let altered = contracts.iter().filter(|(class, shipped)| shipped.is_altered && !options.trusts_stale(class));
        let distrusted = altered.map(|(class, _)| class.clone()).collect();
        Ok(Libraries {
            class_path,
            sidecars: built_in.chain(shipped).collect(),
            contracts,
            distrusted,
            memo: Memo::default(),
        })
    }

    /// Whether the promises and effects that a top-level class shipped say nothing of the code that it has now.
    pub fn is_distrusted(&self, class: &str) -> bool {
        self.distrusted.contains(class)
    }

    /// Whether javac compiles a module, and so reads its earlier classes from the output folder.
    pub fn has_compiled_modules(&self) -> bool {
        !self.class_path.options().compiled_modules.is_empty()
    }

    /// For the type checker, the source of a module that only the `module-info.class` in the output folder declares.
    pub fn module_in_output(&self) -> Option<NewFile> {
        let module = self.class_path.options().compiled_modules.first()?;
        let Declaration::Output(descriptor) = &module.declaration else { return None };
        let required = descriptor.requires.iter().filter(|requires| requires.module != "java.base");
        let text = format!(
            "module {} {{ {} }}",
            descriptor.name,
            required.map(|it| format!("requires {};", it.module)).join(" ")
        );
        Some(NewFile::source(module.output.as_ref()?.join("module-info.class/module-info.java"), text))
    }

    /// What the database needs of each class with contracts, beside its sidecars.
    pub fn shipped(&self, options: &Options) -> FxHashMap<ClassId, jvouch_semantics::Shipped> {
        let output = options.output().map(files::absolute);
        let is_output = |container: &Utf8Path| Some(files::absolute(container)) == output;
        let seen: HashSet<_> = self.contracts.values().map(|found| found.container.as_path()).collect();
        let all_seen = self.class_path.container_paths().all(|it| seen.contains(it) || is_output(it) || !it.exists());
        // A distrusted class is code that jvouch has not seen. It stays listed only if its preconditions would else
        // be read under another default for null, and each proof that needs its effects is then reported as stale.
        let is_listed = |(class, found): &(&String, &Shipped)| {
            !self.is_distrusted(class) || found.contract.nullable_by_default != options.project.nullable_by_default
        };
        let shipped = self.contracts.iter().filter(is_listed).map(|(class, found)| {
            let Contract { effects, nullable_by_default, .. } = found.contract.clone();
            let is_out_of_reach = self.distrusted.is_empty() && (all_seen || is_output(&found.container));
            (ClassId::named(class), jvouch_semantics::Shipped { effects, nullable_by_default, is_out_of_reach })
        });
        shipped.collect()
    }

    /// The stamps of every jar, class file and contract, which differ once a dependency has been rebuilt.
    ///
    /// The output folder is left out, since what is written there follows from the sources.
    pub fn stamps(&self, options: &Options) -> Vec<(Utf8PathBuf, Option<Stamp>)> {
        let output = options.output().map(files::absolute);
        let listed = options.class_path().into_iter().chain(options.javac.paths("--module-path"));
        let mut paths = Vec::new();
        let source_jars = self.class_path.source_roots().filter(|root| root.is_file());
        for entry in listed.chain(self.class_path.container_paths().chain(source_jars).map(Utf8PathBuf::from)) {
            if !entry.is_dir() {
                paths.push(entry);
            } else if options.javac.value("--class-path").is_some() || entry != "." {
                paths.extend(
                    ["class", "jar", "jmod"].iter().flat_map(|extension| files::files_below(&entry, extension)),
                );
                paths.extend(files::files_below(&entry.join(shipped::FOLDER), "json"));
            }
        }
        paths.retain(|path| output.as_ref().is_none_or(|output| !files::absolute(path).starts_with(output)));
        paths.into_iter().map(|path| (path.clone(), files::stamp(&path))).collect()
    }
}
