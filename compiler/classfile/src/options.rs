//! The options of javac that decide where classes and sources are found.

use camino::Utf8PathBuf;

use crate::{Jdk, ModuleDescriptor};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ClassPathOptions {
    pub jdk: Jdk,
    /// `--release`: the JDK shows the API of this release.
    pub release: Option<u32>,
    /// `-source`. Up to 8 there are no modules.
    pub source: Option<u32>,
    /// `-target`, which picks the entries of multi-release jars when there is no `release`.
    pub target: Option<u32>,
    /// `-bootclasspath`: searched before the JDK.
    pub boot_class_path: Vec<Utf8PathBuf>,
    pub class_path: Vec<Utf8PathBuf>,
    /// `-sourcepath`, outside a module. If there is none, the class path holds the sources too.
    pub source_path: Option<Vec<Utf8PathBuf>>,
    /// `-Xprefer:source`
    pub prefers_source: bool,
    pub upgrade_module_path: Vec<Utf8PathBuf>,
    pub module_path: Vec<Utf8PathBuf>,
    /// `--patch-module`: a module's name, and a jar or folder that is searched before it.
    pub patches: Vec<(String, Utf8PathBuf)>,
    /// Empty if the sources belong to the unnamed module.
    pub compiled_modules: Vec<CompiledModule>,
    pub add_modules: Vec<String>,
    pub limit_modules: Vec<String>,
    /// The values of `--add-exports`: `module/package=reader,reader`.
    pub add_exports: Vec<String>,
    /// The values of `--add-reads`: `module=other,other`.
    pub add_reads: Vec<String>,
}

/// A module that the sources belong to.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CompiledModule {
    pub declaration: Declaration,
    /// The folder of its earlier classes.
    pub output: Option<Utf8PathBuf>,
    pub source_path: Vec<Utf8PathBuf>,
}

/// Where javac learns what a module is.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Declaration {
    /// From this `module-info.java`.
    Source(Utf8PathBuf, ModuleDescriptor),
    /// From the `module-info.class` in the output folder.
    Output(ModuleDescriptor),
    /// From the module of this name, since the sources lie in a patch of it.
    Patched(String),
}

impl ClassPathOptions {
    /// The JDK alone.
    pub fn new(jdk: Jdk) -> Self {
        Self {
            jdk,
            release: None,
            source: None,
            target: None,
            boot_class_path: Vec::new(),
            class_path: Vec::new(),
            source_path: None,
            prefers_source: false,
            upgrade_module_path: Vec::new(),
            module_path: Vec::new(),
            patches: Vec::new(),
            compiled_modules: Vec::new(),
            add_modules: Vec::new(),
            limit_modules: Vec::new(),
            add_exports: Vec::new(),
            add_reads: Vec::new(),
        }
    }

    pub(crate) fn has_modules(&self) -> bool {
        self.release.or(self.source).is_none_or(|release| release > 8)
    }

    /// The release whose entries of multi-release jars count.
    pub(crate) fn jar_release(&self) -> u32 {
        self.release.or(self.target).unwrap_or(self.jdk.feature)
    }
}

impl Declaration {
    pub fn name(&self) -> &str {
        match self {
            Declaration::Source(_, descriptor) | Declaration::Output(descriptor) => &descriptor.name,
            Declaration::Patched(name) => name,
        }
    }

    pub fn descriptor(&self) -> Option<&ModuleDescriptor> {
        match self {
            Declaration::Source(_, descriptor) | Declaration::Output(descriptor) => Some(descriptor),
            Declaration::Patched(_) => None,
        }
    }
}
