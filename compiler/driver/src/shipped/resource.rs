//! The stored form: one resource for each top-level class.
//!
//! A resource for each class, and not one for the jar, is what keeps them complete after a partial recompile and
//! lets jars be merged.

use std::collections::BTreeMap;

use camino::{Utf8Path, Utf8PathBuf};
use jvouch_classfile::{ClassPath, CodeOutline};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::member::{ALL_MEMBERS, Aspect, Member};
use super::proof::Proof;
use crate::{Error, Result, files, versioned};

pub const FOLDER: &str = "META-INF/jvouch";
pub(crate) const VERSION: u32 = 2;

/// By class, aspect and member, the digest that each had. An empty one says that there was nothing.
pub(crate) type ReliedOn = BTreeMap<String, BTreeMap<Aspect, BTreeMap<String, String>>>;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Contract {
    pub version: u32,
    /// The class's specs, and then those of the user's sidecars for it, each as the text of a sidecar.
    pub sidecars: Vec<String>,
    /// Its inferred frames and throws, as the effects pass wrote them.
    pub effects: String,
    /// Whether it was compiled with `--nullable-by-default`.
    pub nullable_by_default: bool,
    /// The digest of its source file. Version 1 has none of the fields from here to `digest`.
    #[serde(default)]
    pub source: String,
    /// The digest of the code in each of its class files.
    #[serde(default)]
    pub code: BTreeMap<String, String>,
    #[serde(default)]
    pub relied_on: ReliedOn,
    /// What its proofs assumed of the code that later builds add.
    #[serde(default)]
    pub proofs: Vec<Proof>,
    /// Its lambdas, and the overriders in its local classes.
    #[serde(default)]
    pub implementers: Vec<StoredImplementer>,
    /// By compiled class, the digest of the proofs that its overriders and lambdas have been held to.
    #[serde(default)]
    pub checked: BTreeMap<String, String>,
    /// The fields whose objects a client's invariant may read, since no other code of their build can reach those.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub owning_fields: Vec<Member>,
    /// Of all the above. Damage that leaves the JSON well formed would else change what the contract means.
    pub digest: String,
}

/// Code with no name of its own. The rest follows from the class files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct StoredImplementer {
    pub of: Member,
    pub holder: Member,
}

/// A contract on the class path.
pub(crate) struct Shipped {
    pub container: Utf8PathBuf,
    /// The jar or folder, then the resource's name.
    pub path: Utf8PathBuf,
    pub contract: Contract,
    /// Its class files hold other code than was proved.
    pub is_altered: bool,
}

/// 128 bits, which no accident makes equal.
pub(crate) fn short(digest: blake3::Hash) -> String {
    digest.to_hex()[..32].to_owned()
}

impl Contract {
    pub(crate) fn sealed(self) -> Contract {
        Contract { digest: self.content_digest(), ..self }
    }

    fn content_digest(&self) -> String {
        let content = match self.version {
            1 => serde_json::json!([self.sidecars, self.effects, self.nullable_by_default]),
            _ => serde_json::json!(Contract { digest: String::new(), ..self.clone() }),
        };
        blake3::hash(content.to_string().as_bytes()).to_string()
    }

    fn parse(bytes: &[u8]) -> Result<Contract, String> {
        let contract: Contract = versioned::parse(bytes, VERSION)?;
        let is_whole = contract.content_digest() == contract.digest;
        if is_whole { Ok(contract) } else { Err("it is damaged: its digest does not match".into()) }
    }

    /// Whether it says what its proofs relied on.
    pub(crate) fn is_recorded(&self) -> bool {
        self.version > 1
    }

    pub(crate) fn relies_on(&self, member: Member, aspect: Aspect) -> bool {
        let members = self.relied_on.get(member.class.0.as_str()).and_then(|it| it.get(&aspect));
        members.is_some_and(|it| it.contains_key(member.name.as_str()) || it.contains_key(ALL_MEMBERS))
    }

    /// A class file that is missing cannot run, so a jar from which unused classes were removed is not altered.
    fn is_altered(&self, class_path: &ClassPath) -> bool {
        self.code.iter().any(|(class, digest)| {
            let Some(container) = class_path.container_of(class) else { return false };
            let bytes = class_path.read(container, &format!("{class}.class")).ok().flatten().unwrap_or_default();
            !CodeOutline::parse(&bytes).is_ok_and(|outline| short(outline.digest) == *digest)
        })
    }

    pub(crate) fn write(&self, output: &Utf8Path, class: &str) -> Result<()> {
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
    let read = |resource: jvouch_classfile::Resource| {
        let Some(class) = class_of(resource.name.as_ref()) else { return Ok(None) };
        let contract = Contract::parse(&resource.bytes).map_err(|reason| {
            Error::rejected(format!("cannot read the contracts {} in {}: {reason}", resource.name, resource.container))
        })?;
        Ok((class_path.container_of(&class) == Some(resource.container)).then(|| {
            let (container, path) = (resource.container.into(), resource.container.join(resource.name));
            (class, Shipped { container, path, is_altered: contract.is_altered(class_path), contract })
        }))
    };
    let all: Vec<Result<_>> = class_path.resources_in(FOLDER)?.into_par_iter().map(read).collect();
    all.into_iter().filter_map(Result::transpose).collect()
}

/// The classes in a folder that have both a resource and a class file.
pub(crate) fn classes_with_resources(output: &Utf8Path) -> impl Iterator<Item = String> {
    let classes = files::files_below(&output.join(FOLDER), "json").into_iter().filter_map(|file| class_of(&file));
    classes.filter(move |class| output.join(format!("{class}.class")).exists())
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
        let sidecars = vec!["class A { /*: pure */ int f(); }".into()];
        let code = [("A".into(), "c0de".into())].into();
        let contract = Contract { version: VERSION, sidecars, code, ..Contract::default() }.sealed();
        let text = serde_json::to_string(&contract).unwrap();
        let read = |text: &str| Contract::parse(text.as_bytes());
        assert_eq!(read(&text), Ok(contract));
        assert!(read(r#"{"version": 3}"#).unwrap_err().contains("newer"));
        assert!(read(&text[..40]).unwrap_err().contains("damaged"));
        for (before, after) in [("pure", "    "), ("c0de", "0000"), ("\"version\":2", "\"version\":1")] {
            assert!(read(&text.replace(before, after)).unwrap_err().contains("damaged"));
        }
    }
}
