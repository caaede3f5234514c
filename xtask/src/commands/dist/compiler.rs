//! The compiler and its solver for one platform, which is what the plugins and the extension bring.

use std::fs::File;

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use zip::write::SimpleFileOptions;

use super::Platform;

pub struct Compiler {
    pub platform: Platform,
    pub home: Utf8PathBuf,
}

impl Compiler {
    pub fn lay_out(platform: Platform, executable: &Utf8Path, home: &Utf8Path) -> Result<Compiler> {
        let copy = home.join(platform.executable());
        xtask::copy(executable, &copy)?;
        // A file that comes from another machine may have lost its permissions on the way.
        #[cfg(unix)]
        std::fs::set_permissions(&copy, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
        xtask::copy(&platform.solver()?, &home.join("lib/cvc5"))?;
        Ok(Compiler { platform, home: home.to_owned() })
    }
}

/// The same files always give the same bytes, since no time is recorded.
pub fn zip(folder: &Utf8Path, prefix: &str, archive: &Utf8Path) -> Result<()> {
    let mut zip = zip::ZipWriter::new(File::create(archive)?);
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let path = Utf8PathBuf::try_from(entry?.into_path())?;
        if path.is_file() {
            let name = path.strip_prefix(folder)?.as_str().replace('\\', "/");
            let options = SimpleFileOptions::default().last_modified_time(zip::DateTime::default());
            zip.start_file(format!("{prefix}{name}"), options)?;
            std::io::copy(&mut File::open(&path)?, &mut zip)?;
        }
    }
    Ok(zip.finish().map(drop)?)
}
