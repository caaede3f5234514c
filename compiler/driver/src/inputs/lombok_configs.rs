//! Finding the `lombok.config` files that bear on the sources.

use std::collections::BTreeSet;

use camino::{Utf8Path, Utf8PathBuf};

use crate::files;

const CONFIG: &str = "lombok.config";

pub(crate) fn configs_above(folder: &Utf8Path) -> Vec<Utf8PathBuf> {
    files::absolute(folder).ancestors().map(|it| it.join(CONFIG)).collect()
}

/// The `lombok.config` files in the folders of these sources, and above them.
pub(super) fn config_files<'a>(sources: impl Iterator<Item = &'a Utf8PathBuf>) -> Vec<(Utf8PathBuf, String)> {
    let folders: BTreeSet<_> = sources.filter_map(|it| it.parent()).collect();
    let candidates: BTreeSet<_> = folders.into_iter().flat_map(configs_above).collect();
    candidates.into_iter().filter(|it| it.is_file()).map(|it| (it, String::new())).collect()
}
