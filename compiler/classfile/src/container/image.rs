//! The JDK's runtime image, `lib/modules`: mapped, and searched through its own perfect hash table.
//!
//! After a header come a table of redirections, a table of offsets into the locations, the locations, the strings
//! and the resources. `/packages/a.b` lists the modules of a package, and `/modules` all modules.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;

use camino::{Utf8Path, Utf8PathBuf};
use memmap2::Mmap;

use crate::Error;

const MAGIC: u32 = 0xCAFE_DADA;
const HEADER_BYTES: usize = 28;
const HASH_MULTIPLIER: u32 = 0x0100_0193;
const COMPRESSION_HEADER_BYTES: usize = 29;

pub(crate) struct Image {
    path: Utf8PathBuf,
    bytes: Mmap,
    table_length: usize,
    locations: usize,
    strings: usize,
    resources: usize,
}

#[derive(Default)]
struct Location {
    module: usize,
    parent: usize,
    base: usize,
    extension: usize,
    offset: usize,
    compressed_size: usize,
    size: usize,
}

impl Image {
    pub fn open(path: &Utf8Path) -> Result<Image, Error> {
        let file = File::open(path).map_err(|error| Error::unreadable(path, error))?;
        // SAFETY: an installed JDK's image is never written in place; every running JVM maps it too.
        let bytes = unsafe { Mmap::map(&file) }.map_err(|error| Error::unreadable(path, error))?;
        let header = |field: usize| word(&bytes, field * 4).map(|value| value as usize);
        let (Some(MAGIC), Some(table_length @ 1..), Some(location_bytes), Some(string_bytes)) =
            (word(&bytes, 0), header(4), header(5), header(6))
        else {
            return Err(Error::unreadable(path, "not a runtime image"));
        };
        let locations = HEADER_BYTES + table_length * 8;
        let strings = locations + location_bytes;
        let resources = strings + string_bytes;
        if resources > bytes.len() {
            return Err(Error::unreadable(path, "the runtime image is truncated"));
        }
        Ok(Image { path: path.to_owned(), bytes, table_length, locations, strings, resources })
    }

    pub fn path(&self) -> &Utf8Path {
        &self.path
    }

    pub fn read_class(&self, module: &str, name: &str) -> Result<Option<Cow<'_, [u8]>>, Error> {
        let Some(location) = self.find(&format!("/{module}/{name}.class")) else { return Ok(None) };
        let content = self.content(&location);
        content
            .map(Some)
            .ok_or_else(|| Error::unreadable(&self.path, format!("{name} is damaged, or not zip-compressed")))
    }

    pub fn module_names(&self) -> Vec<&str> {
        self.children("/modules").iter().filter_map(|child| self.string(child.base)).collect()
    }

    pub fn modules_of_package(&self, package: &str) -> Vec<&str> {
        let Some(content) = self.package(package).and_then(|location| self.content(&location)) else { return vec![] };
        // Each entry is a word that marks a folder without files, then the name of a module.
        (content.chunks_exact(8))
            .filter(|entry| word(entry, 0) == Some(0))
            .filter_map(|entry| self.string(word(entry, 4)? as usize))
            .collect()
    }

    pub fn has_folder(&self, folder: &str) -> bool {
        self.package(folder).is_some()
    }

    fn package(&self, package: &str) -> Option<Location> {
        self.find(&format!("/packages/{}", package.replace('/', ".")))
    }

    fn children(&self, folder: &str) -> Vec<Location> {
        let Some(content) = self.find(folder).and_then(|location| self.content(&location)) else { return vec![] };
        content.chunks_exact(4).filter_map(|offset| self.location(word(offset, 0)? as usize)).collect()
    }

    fn find(&self, name: &str) -> Option<Location> {
        let slot = |seed: u32| {
            let hash = name.bytes().fold(seed, |hash, byte| hash.wrapping_mul(HASH_MULTIPLIER) ^ u32::from(byte));
            (hash & 0x7fff_ffff) as usize % self.table_length
        };
        let index = match word(&self.bytes, HEADER_BYTES + slot(HASH_MULTIPLIER) * 4)? as i32 {
            0 => return None,
            direct @ ..0 => (-1 - direct) as usize,
            seed => slot(seed as u32),
        };
        let location = self.location(word(&self.bytes, HEADER_BYTES + (self.table_length + index) * 4)? as usize)?;
        // The table is perfect only for the names that it holds.
        self.strip_name(&location, name)?.is_empty().then_some(location)
    }

    fn strip_name<'a>(&self, location: &Location, mut name: &'a str) -> Option<&'a str> {
        let parts = [
            ("/", location.module, "/"),
            ("", location.parent, "/"),
            ("", location.base, ""),
            (".", location.extension, ""),
        ];
        for (before, part, after) in parts {
            let part = self.string(part)?;
            if !part.is_empty() {
                name = name.strip_prefix(before)?.strip_prefix(part)?.strip_prefix(after)?;
            }
        }
        Some(name)
    }

    fn location(&self, offset: usize) -> Option<Location> {
        let mut rest = self.bytes.get(self.locations + offset..self.strings)?;
        let mut location = Location::default();
        loop {
            let header = *rest.split_off_first()?;
            let attribute = match header >> 3 {
                0 => return Some(location),
                1 => &mut location.module,
                2 => &mut location.parent,
                3 => &mut location.base,
                4 => &mut location.extension,
                5 => &mut location.offset,
                6 => &mut location.compressed_size,
                7 => &mut location.size,
                _ => &mut 0,
            };
            let value = rest.split_off(..=usize::from(header & 7))?;
            *attribute = value.iter().fold(0, |value, &byte| value << 8 | usize::from(byte));
        }
    }

    fn string(&self, offset: usize) -> Option<&str> {
        let rest = self.bytes.get(self.strings.checked_add(offset)?..self.resources)?;
        std::ffi::CStr::from_bytes_until_nul(rest).ok()?.to_str().ok()
    }

    fn content(&self, location: &Location) -> Option<Cow<'_, [u8]>> {
        let rest = self.bytes.get(self.resources.checked_add(location.offset)?..)?;
        if location.compressed_size == 0 {
            return rest.get(..location.size).map(Cow::Borrowed);
        }
        let compressed = rest.get(COMPRESSION_HEADER_BYTES..location.compressed_size)?;
        let mut content = Vec::new();
        flate2::read::ZlibDecoder::new(compressed).take(location.size as u64).read_to_end(&mut content).ok()?;
        Some(content.into())
    }
}

/// A 32-bit word, in the byte order of the machine that the image is for.
fn word(bytes: &[u8], offset: usize) -> Option<u32> {
    bytes.get(offset..)?.first_chunk().copied().map(u32::from_ne_bytes)
}
