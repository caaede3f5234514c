//! Temporary folders that an interrupted run does not leave behind.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use camino::{Utf8Path, Utf8PathBuf};

use crate::{Error, Result};

static LIVE: Mutex<BTreeSet<Utf8PathBuf>> = Mutex::new(BTreeSet::new());

pub struct Scratch(Utf8PathBuf);

fn live() -> MutexGuard<'static, BTreeSet<Utf8PathBuf>> {
    LIVE.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Scratch {
    pub fn new() -> Result<Scratch> {
        let mut live = live();
        let parent = Utf8PathBuf::try_from(std::env::temp_dir()).map_err(|error| Error::system(error.to_string()))?;
        let folder = tempfile::Builder::new().prefix("jvouch-").tempdir_in(&parent);
        let folder = folder.map_err(Error::cannot("create a folder in", &parent))?.keep();
        let path = Utf8PathBuf::try_from(folder).map_err(|error| Error::system(error.to_string()))?;
        live.insert(path.clone());
        Ok(Scratch(path))
    }

    pub fn path(&self) -> &Utf8Path {
        &self.0
    }

    /// Removes every scratch folder and ends the process, for a signal handler's thread.
    pub fn remove_all_and_exit(code: i32) -> ! {
        let live = live();
        live.iter().for_each(|folder| _ = std::fs::remove_dir_all(folder));
        std::process::exit(code)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = std::fs::remove_dir_all(&self.0);
        live().remove(&self.0);
    }
}
