//! A zip file that many threads read.

use std::fs::File;
use std::io::{BufReader, Read};
use std::sync::{Mutex, MutexGuard, PoisonError};

use camino::{Utf8Path, Utf8PathBuf};
use chrono::{Local, TimeZone};
use zip::{ExtraField, ZipArchive};

use crate::Error;

/// No class file or contract resource comes near this, so a larger entry is taken as damage.
const MAX_ENTRY_BYTES: u64 = 256 << 20;

/// Read and not mapped, because a build may rewrite a jar while watch mode holds it.
pub(super) struct Archive {
    pub path: Utf8PathBuf,
    zip: Mutex<ZipArchive<BufReader<File>>>,
}

impl Archive {
    pub fn open(path: &Utf8Path) -> Result<Archive, Error> {
        let file = File::open(path).map_err(|error| Error::unreadable(path, error))?;
        let zip = ZipArchive::new(BufReader::new(file)).map_err(|error| Error::unreadable(path, error))?;
        Ok(Archive { path: path.to_owned(), zip: Mutex::new(zip) })
    }

    fn zip(&self) -> MutexGuard<'_, ZipArchive<BufReader<File>>> {
        self.zip.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Visits the index and name of each entry that is not a folder.
    pub fn for_each_file(&self, mut visit: impl FnMut(usize, &str)) {
        for (index, name) in self.zip().file_names().enumerate().filter(|(_, name)| !name.ends_with('/')) {
            visit(index, name);
        }
    }

    pub fn index_of(&self, name: &str) -> Option<usize> {
        self.zip().index_for_name(name)
    }

    /// When an entry was modified, in milliseconds since 1970. With no extra field for it, that is in local time.
    pub fn modified(&self, index: usize) -> Option<i64> {
        /// NTFS counts tenths of a microsecond since 1601.
        const NTFS_EPOCH_MILLISECONDS: i64 = -11_644_473_600_000;
        let mut zip = self.zip();
        let entry = zip.by_index_raw(index).ok()?;
        let exact = entry.extra_data_fields().find_map(|field| match field {
            ExtraField::Ntfs(times) => Some((times.mtime() / 10_000) as i64 + NTFS_EPOCH_MILLISECONDS),
            ExtraField::ExtendedTimestamp(times) => times.mod_time().map(|seconds| i64::from(seconds) * 1000),
        });
        exact.or_else(|| {
            let at = entry.last_modified()?;
            let [month, day, hour, minute, second] =
                [at.month(), at.day(), at.hour(), at.minute(), at.second()].map(u32::from);
            Some(
                Local
                    .with_ymd_and_hms(at.year().into(), month, day, hour, minute, second)
                    .earliest()?
                    .timestamp_millis(),
            )
        })
    }

    pub fn read(&self, index: usize) -> Result<Vec<u8>, Error> {
        let mut zip = self.zip();
        let entry = zip.by_index(index).map_err(|error| Error::unreadable(&self.path, error))?;
        let name = entry.name().to_owned();
        let mut bytes = Vec::with_capacity(entry.size().min(1 << 20) as usize);
        match entry.take(MAX_ENTRY_BYTES).read_to_end(&mut bytes) {
            Ok(length) if (length as u64) < MAX_ENTRY_BYTES => Ok(bytes),
            Ok(_) => Err(Error::unreadable(&self.path, format!("{name} is larger than {MAX_ENTRY_BYTES} bytes"))),
            Err(error) => Err(Error::unreadable(&self.path, format!("{name}: {error}"))),
        }
    }
}
