//! Everything compiled that a compilation can see, searched in javac's order.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::OnceLock;

use camino::{Utf8Path, Utf8PathBuf};
use rustc_hash::FxHashSet;

use crate::container::{Container, Image, Symbols, split_package};
use crate::module_path::{self, PathModule};
use crate::{ClassFile, Error, Jdk, ModuleDescriptor};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ClassPathOptions {
    pub jdk: Jdk,
    /// `--release`: the JDK shows the API of this release.
    pub release: Option<u32>,
    /// `-target` or `-source`, which picks the entries of multi-release jars when there is no `release`.
    pub target: Option<u32>,
    /// `-bootclasspath`: searched before the JDK.
    pub boot_class_path: Vec<Utf8PathBuf>,
    pub class_path: Vec<Utf8PathBuf>,
    pub module_path: Vec<Utf8PathBuf>,
    /// `--patch-module`: a module's name, and a jar or folder that is searched before it.
    pub patches: Vec<(String, Utf8PathBuf)>,
}

impl ClassPathOptions {
    /// The JDK alone.
    pub fn new(jdk: Jdk) -> Self {
        let none = Vec::new;
        let patches = Vec::new();
        Self {
            jdk,
            release: None,
            target: None,
            boot_class_path: none(),
            class_path: none(),
            module_path: none(),
            patches,
        }
    }
}

#[derive(Debug)]
pub struct FoundClass<'a> {
    pub class: ClassFile,
    /// `None` is the unnamed module, which is all there is under `--release 8`.
    pub module: Option<&'a str>,
    /// The jar, folder or image that holds it.
    pub container: &'a Utf8Path,
    pub in_jdk: bool,
}

#[derive(Debug)]
pub struct Resource<'a> {
    pub container: &'a Utf8Path,
    /// The path inside the container.
    pub name: String,
    pub bytes: Vec<u8>,
}

/// A lazy, thread-safe view. It does not follow changes to jars: open a new one, which compares unequal.
pub struct ClassPath {
    options: ClassPathOptions,
    platform: Platform,
    system_modules: OnceLock<BTreeMap<String, OnceLock<Option<ModuleDescriptor>>>>,
    /// Patches and the boot class path, with their modules.
    overrides: Vec<(Option<String>, Container)>,
    modules: Vec<PathModule>,
    class_path: Vec<Container>,
}

enum Platform {
    Image(Image),
    Symbols(Symbols),
}

impl ClassPath {
    pub fn open(options: ClassPathOptions) -> Result<ClassPath, Error> {
        let jdk = &options.jdk;
        let platform = match options.release {
            Some(release) if release > jdk.feature => return Err(Error::UnsupportedRelease(release)),
            Some(release) if release < jdk.feature => {
                Platform::Symbols(Symbols::open(&jdk.home.join("lib/ct.sym"), release)?)
            }
            _ => Platform::Image(Image::open(&jdk.runtime_image())?),
        };
        let release = options.release.or(options.target).unwrap_or(jdk.feature);
        let patches = options.patches.iter().map(|(module, path)| (Some(module.clone()), path));
        let overrides = (patches.chain(options.boot_class_path.iter().map(|path| (None, path))))
            .map(|(module, path)| Ok((module, Container::open(path, release)?)))
            .collect::<Result<_, Error>>()?;
        let modules = module_path::open(&options.module_path, release)?;
        let class_path = open_class_path(&options.class_path, release)?;
        Ok(ClassPath { options, platform, system_modules: OnceLock::new(), overrides, modules, class_path })
    }

    pub fn options(&self) -> &ClassPathOptions {
        &self.options
    }

    /// Finds and parses a class such as `java/util/Map$Entry`, whether or not its module exports it.
    pub fn find_class(&self, name: &str) -> Result<Option<FoundClass<'_>>, Error> {
        if let Some(found) = search(self.overrides(), name)? {
            return Ok(Some(found));
        }
        for module in self.platform.modules_of_package(split_package(name).0) {
            if let Some(class) = self.platform.read_class(module, name)? {
                let module = Some(module).filter(|_| self.has_modules());
                return Ok(Some(FoundClass { class, module, container: self.platform.path(), in_jdk: true }));
            }
        }
        search(self.libraries(), name)
    }

    /// Whether a package such as `java/util` holds a class.
    pub fn package_exists(&self, package: &str) -> bool {
        !self.platform.modules_of_package(package).is_empty()
            || self.containers().any(|(_, container)| container.has_package(package))
    }

    /// Whether this is a package or, like `java`, the start of one's name.
    pub fn package_prefix_exists(&self, prefix: &str) -> bool {
        let in_platform = match &self.platform {
            Platform::Image(image) => image.has_folder(prefix),
            Platform::Symbols(symbols) => symbols.has_folder(prefix),
        };
        in_platform || self.containers().any(|(_, container)| container.has_folder(prefix))
    }

    /// The named modules that hold classes of the package.
    pub fn modules_of_package(&self, package: &str) -> Vec<&str> {
        let mut modules = if self.has_modules() { self.platform.modules_of_package(package) } else { Vec::new() };
        for (module, container) in self.containers() {
            modules.extend(module.filter(|module| !modules.contains(module) && container.has_package(package)));
        }
        modules
    }

    /// The names of the JDK's modules, then of those on the module path.
    pub fn module_names(&self) -> Vec<&str> {
        let on_path = self.modules.iter().map(|module| module.descriptor.name.as_str());
        self.system_modules().keys().map(String::as_str).chain(on_path).collect()
    }

    pub fn is_system_module(&self, name: &str) -> bool {
        self.system_modules().contains_key(name)
    }

    pub fn module(&self, name: &str) -> Option<&ModuleDescriptor> {
        match self.system_modules().get(name) {
            Some(slot) => slot.get_or_init(|| self.platform.read_class(name, "module-info").ok()??.module).as_ref(),
            None => self.modules.iter().map(|module| &module.descriptor).find(|descriptor| descriptor.name == name),
        }
    }

    /// Every file that lies directly in `folder`, in each jar and folder outside the JDK, in search order.
    pub fn resources_in(&self, folder: &str) -> Result<Vec<Resource<'_>>, Error> {
        let mut resources = Vec::new();
        for (_, container) in self.containers() {
            let mut files = container.files_in(folder);
            files.sort_unstable();
            for name in files.into_iter().map(|file| format!("{folder}/{file}")) {
                let bytes = container.read(&name)?;
                resources.extend(bytes.map(|bytes| Resource { container: container.path(), name, bytes }));
            }
        }
        Ok(resources)
    }

    /// The first jar or folder outside the JDK that holds the class.
    pub fn container_of(&self, name: &str) -> Option<&Utf8Path> {
        let entry = format!("{name}.class");
        self.containers().find(|(_, container)| container.has_file(&entry)).map(|(_, container)| container.path())
    }

    /// Every jar and folder outside the JDK, those that manifests name included.
    pub fn container_paths(&self) -> impl Iterator<Item = &Utf8Path> {
        self.containers().map(|(_, container)| container.path())
    }

    fn has_modules(&self) -> bool {
        self.options.release.is_none_or(|release| release > 8)
    }

    fn system_modules(&self) -> &BTreeMap<String, OnceLock<Option<ModuleDescriptor>>> {
        self.system_modules.get_or_init(|| {
            let names = match &self.platform {
                Platform::Image(image) => image.module_names(),
                Platform::Symbols(symbols) => symbols.modules_of_package(""),
            };
            names.into_iter().map(|name| (name.to_owned(), OnceLock::new())).collect()
        })
    }

    fn overrides(&self) -> impl Iterator<Item = (Option<&str>, &Container)> {
        self.overrides.iter().map(|(module, container)| (module.as_deref(), container))
    }

    fn libraries(&self) -> impl Iterator<Item = (Option<&str>, &Container)> {
        let modules = self.modules.iter().map(|module| (Some(module.descriptor.name.as_str()), &module.container));
        modules.chain(self.class_path.iter().map(|container| (None, container)))
    }

    fn containers(&self) -> impl Iterator<Item = (Option<&str>, &Container)> {
        self.overrides().chain(self.libraries())
    }
}

impl Platform {
    fn path(&self) -> &Utf8Path {
        match self {
            Platform::Image(image) => image.path(),
            Platform::Symbols(symbols) => symbols.path(),
        }
    }

    fn modules_of_package(&self, package: &str) -> Vec<&str> {
        match self {
            _ if package.is_empty() => Vec::new(),
            Platform::Image(image) => image.modules_of_package(package),
            Platform::Symbols(symbols) => symbols.modules_of_package(package),
        }
    }

    fn read_class(&self, module: &str, name: &str) -> Result<Option<ClassFile>, Error> {
        let bytes = match self {
            Platform::Image(image) => image.read_class(module, name)?,
            Platform::Symbols(symbols) => symbols.read_class(module, name)?.map(Cow::Owned),
        };
        bytes.map(|bytes| parse_class(&bytes, name, self.path())).transpose()
    }
}

fn search<'a>(
    containers: impl Iterator<Item = (Option<&'a str>, &'a Container)>,
    name: &str,
) -> Result<Option<FoundClass<'a>>, Error> {
    let entry = format!("{name}.class");
    for (module, container) in containers {
        if let Some(bytes) = container.read(&entry)? {
            let class = parse_class(&bytes, name, container.path())?;
            return Ok(Some(FoundClass { class, module, container: container.path(), in_jdk: false }));
        }
    }
    Ok(None)
}

pub(crate) fn parse_class(bytes: &[u8], name: &str, container: &Utf8Path) -> Result<ClassFile, Error> {
    let bad = |reason| Error::BadClass { path: container.to_owned(), entry: format!("{name}.class"), reason };
    let class = ClassFile::parse(bytes).map_err(|reason| bad(reason.to_string()))?;
    if class.name == name || class.module.is_some() { Ok(class) } else { Err(bad(format!("it holds {}", class.name))) }
}

/// Opens the entries in order, each followed by those that its manifest names.
fn open_class_path(entries: &[Utf8PathBuf], release: u32) -> Result<Vec<Container>, Error> {
    let mut pending: Vec<_> = entries.iter().rev().cloned().collect();
    let mut seen = FxHashSet::default();
    let mut containers = Vec::new();
    while let Some(path) = pending.pop() {
        if !seen.insert(path.canonicalize_utf8().unwrap_or_else(|_| path.clone())) {
            continue;
        }
        match Container::open(&path, release) {
            Ok(container) => {
                if let Container::Jar(jar) = &container {
                    pending.extend(jar.manifest_class_path().into_iter().rev());
                }
                containers.push(container);
            }
            Err(error) if matches!(path.extension(), Some("jar" | "zip")) => return Err(error),
            // Build tools put POMs and native libraries on the class path, and javac passes over them.
            Err(_) => {}
        }
    }
    Ok(containers)
}

impl PartialEq for ClassPath {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for ClassPath {}

impl fmt::Debug for ClassPath {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.options.fmt(formatter)
    }
}
