//! The one look-up of classes and sources, which agrees with javac's.

use std::fmt;
use std::sync::OnceLock;

use camino::Utf8Path;
use rustc_hash::FxHashMap;

use crate::container::{Container, split_package};
use crate::locations::{Kind, Locations, Root};
use crate::modules::{self, Module, Origin};
use crate::platform::Platform;
use crate::{ClassFile, ClassPathOptions, Error, ModuleDescriptor, module_graph};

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
    boot: Locations,
    modules: Vec<Module>,
    unnamed: Locations,
    /// The module of each package that one exports to the sources.
    visible: OnceLock<FxHashMap<String, String>>,
}

/// Somewhere to look, and the module that it belongs to.
enum Place<'a> {
    Files(Option<&'a str>, &'a Locations),
    Jdk(&'a str),
}

impl ClassPath {
    pub fn open(options: ClassPathOptions) -> Result<ClassPath, Error> {
        let platform = Platform::open(&options)?;
        let ordered = Root::open_all(&options.boot_class_path, &[Kind::Class], true, &options)?;
        let boot = Locations { ordered, ..Locations::default() };
        let (modules, unnamed) = (modules::open(&options, &platform)?, Locations::of_class_path(&options)?);
        Ok(ClassPath { options, platform, boot, modules, unnamed, visible: OnceLock::new() })
    }

    pub fn options(&self) -> &ClassPathOptions {
        &self.options
    }

    /// Finds and parses a class such as `java/util/Map$Entry`, whether or not its module exports it.
    pub fn find_class(&self, name: &str) -> Result<Option<FoundClass<'_>>, Error> {
        let entry = Kind::Class.entry(name);
        for place in self.places(name) {
            match place {
                Place::Jdk(module) => {
                    if let Some(bytes) = self.platform.read_class(module, name)? {
                        let (container, module) = (self.platform.path(), self.options.has_modules().then_some(module));
                        let class = parse_class(&bytes, name, container)?;
                        return Ok(Some(FoundClass { class, module, container, in_jdk: true }));
                    }
                }
                Place::Files(module, locations) => {
                    for container in locations.containers(Kind::Class) {
                        if let Some(bytes) = container.read(&entry)? {
                            let class = parse_class(&bytes, name, container.path())?;
                            return Ok(Some(FoundClass { class, module, container: container.path(), in_jdk: false }));
                        }
                    }
                }
            }
        }
        Ok(None)
    }

    /// The jar or folder that [`ClassPath::find_class`] takes a class from, unless that is the JDK.
    pub fn container_of(&self, name: &str) -> Option<&Utf8Path> {
        let entry = Kind::Class.entry(name);
        self.places(name).into_iter().find_map(|place| match place {
            Place::Jdk(module) => self.is_in_jdk(module, name).then_some(None),
            Place::Files(_, it) => it.containers(Kind::Class).find(|it| it.has_file(&entry)).map(|it| Some(it.path())),
        })?
    }

    /// The `module-info.class` beside a class that is not the JDK's.
    pub fn module_beside(&self, name: &str) -> Option<ClassFile> {
        let entry = Kind::Class.entry(name);
        let bytes = self.places(name).into_iter().find_map(|place| match place {
            Place::Jdk(_) => None,
            Place::Files(_, it) => {
                it.containers(Kind::Class).find(|it| it.has_file(&entry)).map(|it| it.read("module-info.class"))
            }
        })?;
        ClassFile::parse(&bytes.ok()??).ok()
    }

    /// The jar or folder from which javac takes the source of a top-level class, if it takes that and no class file.
    pub fn find_source(&self, name: &str) -> Option<&Utf8Path> {
        self.places(name).into_iter().find_map(|place| match place {
            Place::Jdk(module) => (self.options.has_modules() && self.is_in_jdk(module, name)).then_some(None),
            Place::Files(_, locations) => {
                locations.choose(name, &self.options).map(|(kind, it)| (kind == Kind::Source).then(|| it.path()))
            }
        })?
    }

    fn is_in_jdk(&self, module: &str, name: &str) -> bool {
        matches!(self.platform.read_class(module, name), Ok(Some(_)))
    }

    /// A package that a module exports to the sources comes from that module alone. Any other is sought in the
    /// sources' own module, and then where javac looks only to say that it is not visible.
    fn places(&self, class: &str) -> Vec<Place<'_>> {
        let package = split_package(class).0;
        let mut places = vec![Place::Files(None, &self.boot)];
        let in_jdk = || self.platform.modules_of_package(package).into_iter().map(Place::Jdk);
        if !self.options.has_modules() {
            places.extend(in_jdk().chain([Place::Files(None, &self.unnamed)]));
        } else if let Some(exporter) = self.visible.get_or_init(|| module_graph::visible_packages(self)).get(package) {
            places.extend(self.places_in(exporter));
        } else {
            places.extend(self.options.compiled_modules.iter().flat_map(|it| self.places_in(it.declaration.name())));
            places.push(Place::Files(None, &self.unnamed));
            places.extend(self.modules.iter().map(|it| Place::Files(Some(&it.name), &it.locations)).chain(in_jdk()));
        }
        places
    }

    fn places_in<'a>(&'a self, name: &'a str) -> impl Iterator<Item = Place<'a>> {
        let module = self.own_module(name);
        let in_jdk = module.is_none_or(|module| module.origin == Origin::Jdk).then_some(Place::Jdk(name));
        module.map(|module| Place::Files(Some(&module.name), &module.locations)).into_iter().chain(in_jdk)
    }

    /// Whether a package such as `java/util` holds a class.
    pub fn package_exists(&self, package: &str) -> bool {
        !self.platform.modules_of_package(package).is_empty()
            || self.containers(Kind::Class).any(|(_, container)| container.has_package(package))
    }

    /// Whether this is a package or, like `java`, the start of one's name.
    pub fn package_prefix_exists(&self, prefix: &str) -> bool {
        self.platform.has_folder(prefix) || self.containers(Kind::Class).any(|(_, it)| it.has_folder(prefix))
    }

    /// The named modules that hold classes of the package.
    pub fn modules_of_package(&self, package: &str) -> Vec<&str> {
        let mut modules = self.platform.modules_of_package(package);
        modules.retain(|_| self.options.has_modules());
        for (module, container) in self.containers(Kind::Class) {
            modules.extend(module.filter(|module| !modules.contains(module) && container.has_package(package)));
        }
        modules
    }

    /// The names of the JDK's modules, then of those on the module path.
    pub fn module_names(&self) -> Vec<&str> {
        let on_path = self.modules.iter().filter(|it| it.origin != Origin::Sources).map(|it| it.name.as_str());
        self.platform.module_names().chain(on_path.filter(|name| !self.platform.has_module(name))).collect()
    }

    pub fn is_system_module(&self, name: &str) -> bool {
        self.platform.has_module(name) || self.own_module(name).is_some_and(|it| it.origin == Origin::UpgradePath)
    }

    pub fn module(&self, name: &str) -> Option<&ModuleDescriptor> {
        self.own_module(name).and_then(|module| module.descriptor.as_ref()).or_else(|| self.platform.module(name))
    }

    /// The modules that a module which is being compiled reads.
    pub fn modules_read_by<'a>(&'a self, module: &'a str) -> impl Iterator<Item = &'a str> {
        module_graph::read_by(self, Some(module)).into_iter()
    }

    fn own_module(&self, name: &str) -> Option<&Module> {
        self.modules.iter().find(|module| module.name == name)
    }

    /// Every file that lies directly in `folder`, in each jar and folder of classes outside the JDK.
    pub fn resources_in(&self, folder: &str) -> Result<Vec<Resource<'_>>, Error> {
        let mut resources = Vec::new();
        for (_, container) in self.containers(Kind::Class) {
            let mut files = container.files_in(folder);
            files.sort_unstable();
            for name in files.into_iter().map(|file| format!("{folder}/{file}")) {
                let bytes = container.read(&name)?;
                resources.extend(bytes.map(|bytes| Resource { container: container.path(), name, bytes }));
            }
        }
        Ok(resources)
    }

    /// Every jar and folder of classes outside the JDK, those that manifests name included.
    pub fn container_paths(&self) -> impl Iterator<Item = &Utf8Path> {
        self.containers(Kind::Class).map(|(_, container)| container.path())
    }

    /// Every jar and folder in which javac looks for sources.
    pub fn source_roots(&self) -> impl Iterator<Item = &Utf8Path> {
        self.containers(Kind::Source).map(|(_, container)| container.path())
    }

    /// Those of the [`ClassPath::source_roots`] that belong to the unnamed module.
    pub fn unnamed_source_roots(&self) -> impl Iterator<Item = &Utf8Path> {
        self.unnamed.containers(Kind::Source).map(Container::path)
    }

    /// The entries of a jar that have an extension, without it, such as `p/A`. None if this is no jar of the path.
    pub fn jar_entries(&self, jar: &Utf8Path, extension: &str) -> Option<Vec<String>> {
        if let Container::Jar(jar) = self.container(jar)? { Some(jar.entries(extension)) } else { None }
    }

    /// A file such as `p/A.java`, in one of the path's jars and folders.
    pub fn read(&self, container: &Utf8Path, entry: &str) -> Result<Option<Vec<u8>>, Error> {
        self.container(container).map_or(Ok(None), |container| container.read(entry))
    }

    fn container(&self, path: &Utf8Path) -> Option<&Container> {
        let all = self.containers(Kind::Class).chain(self.containers(Kind::Source));
        all.map(|(_, container)| container).find(|container| container.path() == path)
    }

    fn containers(&self, kind: Kind) -> impl Iterator<Item = (Option<&str>, &Container)> {
        let modules = self.modules.iter().map(|module| (Some(module.name.as_str()), &module.locations));
        let all = [(None, &self.boot)].into_iter().chain(modules).chain([(None, &self.unnamed)]);
        all.flat_map(move |(module, locations)| locations.containers(kind).map(move |container| (module, container)))
    }
}

pub(crate) fn parse_class(bytes: &[u8], name: &str, container: &Utf8Path) -> Result<ClassFile, Error> {
    let bad = |reason| Error::BadClass { path: container.to_owned(), entry: format!("{name}.class"), reason };
    let class = ClassFile::parse(bytes).map_err(|reason| bad(reason.to_string()))?;
    if class.name == name || class.module.is_some() { Ok(class) } else { Err(bad(format!("it holds {}", class.name))) }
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
