//! `jvouch erase`.

use jvouch_driver::options::Arguments;
use jvouch_driver::{Error, Report, Result, Session, Status, files};

#[derive(clap::Args)]
#[command(about = "Write the sources as plain Java into the folder of -d, or print one")]
pub struct Erase {
    #[command(flatten)]
    arguments: Arguments,
}

impl Erase {
    pub fn run(self) -> Result<Status> {
        super::report_on(self.arguments, |options| {
            options.require_sources()?;
            let session = Session::open(options)?;
            match (session.options().output(), session.erase()?.as_slice()) {
                (None, [only]) => _ = super::print(&only.bytes)?,
                (None, _) => return Err(Error::usage("name a folder with -d to erase more than one file")),
                (Some(folder), erased) => {
                    let resolved = |path: &camino::Utf8Path| path.canonicalize_utf8().ok();
                    if let Some(file) =
                        erased.iter().find(|it| resolved(&folder.join(&it.package_path)) == resolved(&it.path))
                    {
                        return Err(Error::usage(format!("erasing into {folder} would overwrite {}", file.path)));
                    }
                    erased
                        .iter()
                        .try_for_each(|file| files::write_whole(&folder.join(&file.package_path), &file.bytes))?;
                }
            }
            Ok(Report::default())
        })
    }
}
