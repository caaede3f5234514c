//! Contracts that travel with class files: one resource for each top-level class.
//!
//! A resource for each class, and not one for the jar, is what keeps them complete after a partial recompile and
//! lets jars be merged.

use std::collections::BTreeMap;

use camino::{Utf8Path, Utf8PathBuf};
use jvouch_classfile::ClassPath;
use serde::{Deserialize, Serialize};

use crate::{Error, Result, files, versioned};

pub const FOLDER: &str = "META-INF/jvouch";
const VERSION: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Contract {
    pub version: u32,
    /// The class's specs, and then those of the user's sidecars for it, each as the text of a sidecar.
    pub sidecars: Vec<String>,
    /// Its inferred frames and throws, as the effects pass wrote them.
    pub effects: String,
    /// Whether it was compiled with `--nullable-by-default`.
    pub nullable_by_default: bool,
    /// Of all the above. Damage that leaves the JSON well formed would else change what the contract means.
    pub digest: String,
}

/// A contract on the class path.
pub(crate) struct Shipped {
    pub container: Utf8PathBuf,
    /// The jar or folder, then the resource's name.
    pub path: Utf8PathBuf,
    pub contract: Contract,
}

impl Contract {
    pub fn new(sidecars: Vec<String>, effects: String, nullable_by_default: bool) -> Contract {
        let digest = blake3::hash(serde_json::json!([sidecars, effects, nullable_by_default]).to_string().as_bytes());
        Contract { version: VERSION, sidecars, effects, nullable_by_default, digest: digest.to_string() }
    }

    fn parse(bytes: &[u8]) -> Result<Contract, String> {
        let Contract { sidecars, effects, nullable_by_default, digest, .. } = versioned::parse(bytes, VERSION)?;
        let contract = Contract::new(sidecars, effects, nullable_by_default);
        if contract.digest == digest { Ok(contract) } else { Err("it is damaged: its digest does not match".into()) }
    }

    pub fn write(&self, output: &Utf8Path, class: &str) -> Result<()> {
        let path = resource_path(output, class);
        let bytes = serde_json::to_vec_pretty(self).map_err(Error::cannot("write", &path))?;
        if std::fs::read(&path).is_ok_and(|old| old == bytes) { Ok(()) } else { files::write_whole(&path, &bytes) }
    }
}

pub(crate) fn resource_path(output: &Utf8Path, class: &str) -> Utf8PathBuf {
    output.join(FOLDER).join(format!("{}.json", class.replace('/', ".")))
}

fn class_of(resource: &Utf8Path) -> Option<String> {
    resource.file_name()?.strip_suffix(".json").map(|class| class.replace('.', "/"))
}

/// The contracts on the class path, by class. One counts only beside the class file that the class path yields.
pub(crate) fn read_all(class_path: &ClassPath) -> Result<BTreeMap<String, Shipped>> {
    let mut contracts = BTreeMap::new();
    for resource in class_path.resources_in(FOLDER)? {
        let Some(class) = class_of(resource.name.as_ref()) else { continue };
        let contract = Contract::parse(&resource.bytes).map_err(|reason| {
            Error::rejected(format!("cannot read the contracts {} in {}: {reason}", resource.name, resource.container))
        })?;
        if class_path.container_of(&class) == Some(resource.container) {
            contracts.insert(
                class,
                Shipped {
                    container: resource.container.into(),
                    path: resource.container.join(resource.name),
                    contract,
                },
            );
        }
    }
    Ok(contracts)
}

/// Removes the resources of classes that a build tool has deleted from an output folder.
pub(crate) fn remove_orphans(output: &Utf8Path) -> Result<()> {
    let resources = files::files_below(&output.join(FOLDER), "json");
    let is_orphan = |file: &&Utf8PathBuf| class_of(file).is_some_and(|class| !output.join(class + ".class").exists());
    resources.iter().filter(is_orphan).try_for_each(|file| files::remove_if_present(file))?;
    // This fails, as it should, unless the folders are empty.
    let _ = std::fs::remove_dir(output.join(FOLDER)).and_then(|()| std::fs::remove_dir(output.join("META-INF")));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn damage_and_later_versions_are_refused() {
        let contract = Contract::new(vec!["class A { /*: pure */ int f(); }".into()], "facts".into(), false);
        let text = serde_json::to_string(&contract).unwrap();
        let read = |text: &str| Contract::parse(text.as_bytes());
        assert_eq!(read(&text), Ok(contract));
        assert!(read(r#"{"version": 2}"#).unwrap_err().contains("newer"));
        assert!(read(&text[..40]).unwrap_err().contains("damaged"));
        assert!(read(&text.replace("pure", "    ")).unwrap_err().contains("damaged"));
    }
}
