//! The modules that a compilation can observe, and where the files of each lie.

use crate::container::Container;
use crate::locations::{Kind, Locations, Root};
use crate::platform::Platform;
use crate::{ClassPathOptions, CompiledModule, Error, ModuleDescriptor, module_path};

/// A module with files outside the JDK.
pub(crate) struct Module {
    pub name: String,
    /// None if the JDK declares it.
    pub descriptor: Option<ModuleDescriptor>,
    pub locations: Locations,
    pub origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    /// It is patched, and the JDK has the rest of its classes.
    Jdk,
    UpgradePath,
    ModulePath,
    Sources,
}

/// A module that is being compiled hides one on the upgrade path, that one of the JDK, and that one on the module path.
pub(crate) fn open(options: &ClassPathOptions, platform: &Platform) -> Result<Vec<Module>, Error> {
    let mut modules: Vec<Module> = Vec::new();
    for (path, origin) in
        [(&options.upgrade_module_path, Origin::UpgradePath), (&options.module_path, Origin::ModulePath)]
    {
        for (descriptor, container) in module_path::open(path, options.jar_release())? {
            let is_hidden = modules.iter().any(|module| module.name == descriptor.name)
                || (origin == Origin::ModulePath && platform.has_module(&descriptor.name));
            if !is_hidden {
                let mut module = Module::new(&descriptor.name, origin);
                module.descriptor = Some(descriptor);
                module.locations.ordered.push(Root { container, kinds: &[Kind::Class] });
                modules.push(module);
            }
        }
    }
    for (name, patch) in &options.patches {
        let roots = Root::open_all(std::slice::from_ref(patch), &[Kind::Class, Kind::Source], false, options)?;
        let origin = if platform.has_module(name) { Origin::Jdk } else { Origin::Sources };
        find_or_add(&mut modules, name, origin).locations.competing.extend(roots);
    }
    for compiled in &options.compiled_modules {
        find_or_add(&mut modules, compiled.declaration.name(), Origin::Sources).compile(compiled, options)?;
    }
    Ok(modules)
}

fn find_or_add<'a>(modules: &'a mut Vec<Module>, name: &str, origin: Origin) -> &'a mut Module {
    let index = modules.iter().position(|module| module.name == name).unwrap_or_else(|| {
        modules.push(Module::new(name, origin));
        modules.len() - 1
    });
    &mut modules[index]
}

impl Module {
    fn new(name: &str, origin: Origin) -> Module {
        let locations = Locations::default();
        Module { name: name.to_owned(), descriptor: None, locations, origin }
    }

    fn compile(&mut self, compiled: &CompiledModule, options: &ClassPathOptions) -> Result<(), Error> {
        let output = compiled.output.clone().map(|it| Root { container: Container::Folder(it), kinds: &[Kind::Class] });
        if options.patches.iter().any(|(name, _)| *name == self.name) {
            self.locations.competing.splice(..0, output);
        } else {
            (self.origin, self.locations.ordered) = (Origin::Sources, Vec::from_iter(output));
        }
        self.locations.ordered.extend(Root::open_all(&compiled.source_path, &[Kind::Source], false, options)?);
        self.descriptor = compiled.declaration.descriptor().cloned().or(self.descriptor.take());
        Ok(())
    }
}
