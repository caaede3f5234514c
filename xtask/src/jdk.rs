//! Installed JDKs, and their sources.

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
pub use jvouch_classfile::Jdk;

/// A JDK of this feature release: the one at `JDK25_HOME` or its like, the default one, or one installed beside it.
pub fn find(feature: u32) -> Result<Jdk> {
    let variable = format!("JDK{feature}_HOME");
    if let Ok(home) = std::env::var(&variable) {
        return Ok(Jdk::at(Utf8Path::new(&home))?);
    }
    let default = Jdk::discover()?;
    let siblings = default.home.parent().and_then(|parent| parent.read_dir_utf8().ok()).into_iter().flatten().flatten();
    let mut all = std::iter::once(default).chain(siblings.filter_map(|sibling| Jdk::at(sibling.path()).ok()));
    all.find(|jdk| jdk.feature == feature).with_context(|| format!("no JDK {feature} found: set {variable}"))
}

/// The root of a module's sources, unpacked from the JDK's `src.zip`.
pub fn module_sources(jdk: &Jdk, module: &str) -> Result<Utf8PathBuf> {
    crate::cached_folder(&format!("{module}-{}", jdk.version), |folder| {
        crate::unzip(&jdk.home.join("lib/src.zip"), &format!("{module}/"), folder)
    })
}
