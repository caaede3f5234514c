//! The classes of the JDK: its runtime image, or the API of an earlier release.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::OnceLock;

use camino::Utf8Path;

use crate::container::{Image, Symbols};
use crate::{ClassPathOptions, Error, ModuleDescriptor};

pub(crate) struct Platform {
    store: Store,
    modules: OnceLock<BTreeMap<String, OnceLock<Option<ModuleDescriptor>>>>,
}

enum Store {
    Image(Image),
    Symbols(Symbols),
}

impl Platform {
    pub fn open(options: &ClassPathOptions) -> Result<Platform, Error> {
        let jdk = &options.jdk;
        let store = match options.release {
            Some(release) if release > jdk.feature => return Err(Error::UnsupportedRelease(release)),
            Some(release) if release < jdk.feature => {
                Store::Symbols(Symbols::open(&jdk.home.join("lib/ct.sym"), release)?)
            }
            _ => Store::Image(Image::open(&jdk.runtime_image())?),
        };
        Ok(Platform { store, modules: OnceLock::new() })
    }

    pub fn path(&self) -> &Utf8Path {
        match &self.store {
            Store::Image(image) => image.path(),
            Store::Symbols(symbols) => symbols.path(),
        }
    }

    pub fn has_folder(&self, folder: &str) -> bool {
        match &self.store {
            Store::Image(image) => image.has_folder(folder),
            Store::Symbols(symbols) => symbols.has_folder(folder),
        }
    }

    pub fn modules_of_package(&self, package: &str) -> Vec<&str> {
        match &self.store {
            _ if package.is_empty() => Vec::new(),
            Store::Image(image) => image.modules_of_package(package),
            Store::Symbols(symbols) => symbols.modules_of_package(package),
        }
    }

    pub fn read_class(&self, module: &str, name: &str) -> Result<Option<Cow<'_, [u8]>>, Error> {
        match &self.store {
            Store::Image(image) => image.read_class(module, name),
            Store::Symbols(symbols) => Ok(symbols.read_class(module, name)?.map(Cow::Owned)),
        }
    }

    pub fn module_names(&self) -> impl Iterator<Item = &str> {
        self.modules().keys().map(String::as_str)
    }

    pub fn has_module(&self, name: &str) -> bool {
        self.modules().contains_key(name)
    }

    pub fn module(&self, name: &str) -> Option<&ModuleDescriptor> {
        let read = || crate::ClassFile::parse(&self.read_class(name, "module-info").ok()??).ok()?.module;
        self.modules().get(name)?.get_or_init(read).as_ref()
    }

    fn modules(&self) -> &BTreeMap<String, OnceLock<Option<ModuleDescriptor>>> {
        self.modules.get_or_init(|| {
            let names = match &self.store {
                Store::Image(image) => image.module_names(),
                Store::Symbols(symbols) => symbols.modules_of_package(""),
            };
            names.into_iter().map(|name| (name.to_owned(), OnceLock::new())).collect()
        })
    }
}
