//! Folders, jars and jmod files whose entries have chosen times.

use std::io::{Cursor, Write};
use std::time::{Duration, UNIX_EPOCH};

use anyhow::Result;
use camino::Utf8Path;

pub struct Entry {
    pub name: String,
    pub bytes: Vec<u8>,
    /// Its time is this many hours after the start of 2020: in UTC for a file, and in local time in an archive.
    pub hour: u8,
}

impl Entry {
    pub fn new(name: &str, bytes: impl Into<Vec<u8>>) -> Entry {
        Entry { name: name.to_owned(), bytes: bytes.into(), hour: 0 }
    }
}

/// Writes the entries into what the extension of `path` stands for.
pub fn write(path: &Utf8Path, entries: &[Entry]) -> Result<()> {
    const START_OF_2020: u64 = 1_577_836_800;
    let (header, folder): (&[u8], _) = match path.extension() {
        Some("jmod") => (b"JM\x01\x00", "classes/"),
        Some(_) => (b"", ""),
        None => {
            std::fs::create_dir_all(path)?;
            return entries.iter().try_for_each(|entry| {
                crate::write(&path.join(&entry.name), &entry.bytes)?;
                let time = UNIX_EPOCH + Duration::from_secs(START_OF_2020 + 3600 * u64::from(entry.hour));
                Ok(std::fs::File::options().write(true).open(path.join(&entry.name))?.set_modified(time)?)
            });
        }
    };
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for entry in entries {
        let time = zip::DateTime::from_date_and_time(2020, 1, 1, entry.hour, 0, 0)?;
        let options = zip::write::SimpleFileOptions::default().last_modified_time(time);
        zip.start_file(format!("{folder}{}", entry.name), options)?;
        zip.write_all(&entry.bytes)?;
    }
    crate::write(path, [header, &zip.finish()?.into_inner()].concat())
}
