//! The classes that an earlier build of these sources left behind with no record of what they rely on.
//!
//! Such a class was compiled before the project had a contract, or by another tool. Proofs take compiled code to know
//! nothing of the sources, and this code does: it may write their fields, and call them outside their preconditions.

use camino::{Utf8Path, Utf8PathBuf};
use itertools::Itertools;
use jvouch_classfile::CodeOutline;
use jvouch_semantics::Database;

use super::digests::Digests;
use crate::files;
use crate::shipped::member::{ALL_MEMBERS, Aspect};

pub(super) struct Leftover<'a> {
    pub class: String,
    pub container: &'a Utf8Path,
}

/// The other classes in the output folder, and in each jar or folder that holds an earlier class of the sources.
pub(super) fn leftovers<'a>(digests: &Digests<'a>, output: Option<&Utf8Path>) -> Vec<Leftover<'a>> {
    let class_path = &digests.libraries.class_path;
    let is_output = |container: &&Utf8Path| output.is_some_and(|it| files::absolute(it) == files::absolute(container));
    let earlier = digests.sources.all().filter_map(|(class, _)| class_path.container_of(class));
    let containers = earlier.chain(class_path.container_paths().filter(is_output)).sorted().dedup();
    let leftovers = containers.flat_map(|container| {
        let classes = class_path.jar_entries(container, "class").unwrap_or_else(|| classes_in(container, digests));
        classes.into_iter().map(move |class| Leftover { class, container })
    });
    let is_unrecorded = |Leftover { class, container }: &Leftover| {
        let is_recorded = digests.shipped(class).is_some_and(|(_, it)| it.contract.is_recorded() && !it.is_altered);
        !is_recorded && !is_replaced(digests, class) && class_path.container_of(class) == Some(container)
    };
    leftovers.filter(is_unrecorded).collect()
}

fn is_replaced(digests: &Digests, class: &str) -> bool {
    digests.sources.around(class).is_some() || digests.class_files.contains_key(class) || class.ends_with("-info")
}

pub(super) fn has_other_classes(folder: &Utf8Path, digests: &Digests) -> bool {
    classes_in(folder, digests).iter().any(|class| !is_replaced(digests, class))
}

/// The working folder may be huge, so in it only the unnamed package and the trees of the sources are searched.
fn classes_in(folder: &Utf8Path, digests: &Digests) -> Vec<String> {
    let class_files: Vec<Utf8PathBuf> = if files::absolute(folder) == files::absolute(".".into()) {
        let trees = digests.sources.all().filter_map(|(class, _)| Some(class.split_once('/')?.0)).sorted().dedup();
        let own = folder.read_dir_utf8().into_iter().flatten().flatten().map(|entry| entry.into_path());
        let own = own.filter(|file| file.extension() == Some("class")).sorted();
        own.chain(trees.flat_map(|tree| files::files_below(&folder.join(tree), "class"))).collect()
    } else {
        files::files_below(folder, "class")
    };
    class_files.iter().map(|file| files::class_at(folder, file)).collect()
}

impl Leftover<'_> {
    /// A class that it uses and that it has not been checked against.
    pub fn unchecked_use(&self, db: &Database, digests: &Digests) -> Option<String> {
        let outline = digests.outline(db, &self.class);
        let CodeOutline { name, source_file, classes, .. } = outline.as_ref().as_ref()?;
        // What a compiler of another language wrote is trusted, like any code that jvouch cannot compile.
        if *name != self.class || source_file.as_ref().is_some_and(|file| !file.ends_with(".java")) {
            return None;
        }
        let own = digests.shipped(&self.class);
        let is_unchecked = |used: &&String| {
            let (is_source, shipped) = (digests.sources.around(used).is_some(), digests.shipped(used));
            if own.is_some_and(|(_, own)| !own.is_altered) {
                // A resource of version 1: the class was proved against the contracts that were beside it.
                let specs = [digests.shipped_specs(used), digests.specs(db, used)];
                return !specs.iter().map(|it| it.digest(used, ALL_MEMBERS, Aspect::Contract)).all_equal();
            }
            is_source || shipped.is_some_and(|(top, _)| own.is_none_or(|(own, _)| own != top))
        };
        classes.iter().find(is_unchecked).cloned()
    }
}
