//! Verdicts on disk, by the digest of their question. Any failure to read or write is a miss.

use std::io::{self, Write};
use std::{env, fs};

use blake3::Hash;
use camino::{Utf8Path, Utf8PathBuf};

const FORMAT: &str = "proofs-1";
/// There are 256 shards, so this bounds the cache at 131,072 entries.
const ENTRIES_PER_SHARD: usize = 512;
const LARGEST_ENTRY: usize = 16 << 10;

/// A folder that builds may share, move and use at the same time.
#[derive(Clone, Debug)]
pub struct Cache {
    directory: Utf8PathBuf,
}

impl Cache {
    pub fn at(directory: &Utf8Path) -> Cache {
        Cache { directory: directory.join(FORMAT) }
    }

    /// `JVOUCH_CACHE_DIR`, else `jvouch` in the user's cache folder.
    pub fn default_directory() -> Option<Utf8PathBuf> {
        let variable = |name| env::var(name).ok().filter(|it| !it.is_empty()).map(Utf8PathBuf::from);
        let usual = || if cfg!(windows) { variable("LOCALAPPDATA") } else { Some(variable("HOME")?.join(".cache")) };
        let shared = || variable("XDG_CACHE_HOME").or_else(usual);
        variable("JVOUCH_CACHE_DIR").or_else(|| Some(shared()?.join("jvouch")))
    }

    pub(crate) fn path(&self, key: &Hash) -> Utf8PathBuf {
        let name = key.to_hex();
        self.directory.join(&name[..2]).join(&name[2..])
    }

    pub fn get(&self, key: &Hash) -> Option<Vec<u8>> {
        let entry = fs::read(self.path(key)).ok()?;
        let (checksum, value) = entry.split_first_chunk()?;
        (blake3::keyed_hash(key.as_bytes(), value) == *checksum).then(|| value.to_vec())
    }

    pub fn put(&self, key: &Hash, value: &[u8]) {
        if value.len() <= LARGEST_ENTRY {
            let _a_later_miss = self.write(key, value);
        }
    }

    fn write(&self, key: &Hash, value: &[u8]) -> io::Result<()> {
        let path = self.path(key);
        let shard = path.parent().unwrap_or(&self.directory);
        fs::create_dir_all(shard)?;
        // Unlike a private temporary file, this gets the permissions that a shared folder needs.
        let mut file = tempfile::Builder::new().make_in(shard, |path| fs::File::create_new(path))?;
        file.write_all(&[blake3::keyed_hash(key.as_bytes(), value).as_bytes(), value].concat())?;
        file.persist(&path)?;
        // Listing a shard costs more than a write, so one write in 16 does it.
        if key.as_bytes()[1].is_multiple_of(16) { evict_oldest(shard) } else { Ok(()) }
    }
}

fn evict_oldest(shard: &Utf8Path) -> io::Result<()> {
    let mut entries: Vec<_> = fs::read_dir(shard)?.flatten().collect();
    if entries.len() > ENTRIES_PER_SHARD {
        entries.sort_by_cached_key(|entry| entry.metadata().and_then(|it| it.modified()).ok());
        for entry in &entries[..entries.len() - ENTRIES_PER_SHARD * 3 / 4] {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}
