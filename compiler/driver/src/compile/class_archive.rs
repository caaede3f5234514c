//! A class-data archive of javac, which spares the JVM a third of a small compile.
//!
//! The JVM runs what the archive holds, so it is kept only in the user's own cache, never in one that may be shared.

use std::hash::BuildHasher;
use std::process::Stdio;
use std::time::UNIX_EPOCH;

use camino::Utf8PathBuf;
use jvouch_prove::Cache;

use crate::Scratch;
use crate::jdk_tools::{QUICK_START_FLAGS, tool_command};
use crate::{Options, Result, files};

const TRAINING: &str = include_str!("../../java/Training.java");
/// The JVM would tell of an archive that does not fit on javac's standard output.
const QUIET: &str = "-Xlog:cds*=off";

pub(super) struct ClassArchive {
    /// One for each JDK.
    folder: Utf8PathBuf,
    /// When the JDK was installed, since an update in place outdates the archive.
    installed: u64,
}

impl ClassArchive {
    pub fn of(options: &Options) -> Option<ClassArchive> {
        let is_own = !options.run.no_cache && std::env::var_os("JVOUCH_CACHE_DIR").is_none();
        let name = rustc_hash::FxBuildHasher.hash_one(&options.jdk);
        let folder = Cache::default_directory().filter(|_| is_own)?.join(format!("javac/{name:016x}"));
        let installed = files::stamp(&options.jdk.tool("javac"))?.modified.duration_since(UNIX_EPOCH).ok()?.as_secs();
        Some(ClassArchive { folder, installed })
    }

    /// The JVM checks an archive's content but crashes on a truncated one, so its name holds its length.
    fn path(&self, length: u64) -> Utf8PathBuf {
        self.folder.join(format!("{}-{length}.jsa", self.installed))
    }

    fn find(&self) -> Option<(Utf8PathBuf, u64)> {
        let with_length = |file: Utf8PathBuf| file.metadata().ok().map(|metadata| (file, metadata.len()));
        let mut files = files::files_below(&self.folder, "jsa").into_iter().filter_map(with_length);
        files.find(|(file, length)| *file == self.path(*length))
    }

    pub fn jvm_flags(&self) -> Vec<String> {
        let Some((file, 1..)) = self.find() else { return Vec::new() };
        vec![format!("-XX:SharedArchiveFile={file}"), "-XX:+VerifySharedSpaces".into(), QUIET.into()]
    }

    /// A JVM that cannot write one leaves an empty archive, and is not asked again.
    pub fn create_if_missing(&self, options: &Options) -> Result<()> {
        if self.find().is_some() {
            return Ok(());
        }
        let _ = std::fs::remove_dir_all(&self.folder);
        files::write_whole(&self.path(0), &[])?;
        let scratch = Scratch::new()?;
        files::write_whole(&scratch.path().join("Training.java"), TRAINING.as_bytes())?;
        let flags = QUICK_START_FLAGS.into_iter().chain(["-XX:ArchiveClassesAtExit=javac.jsa"]);
        let mut javac = tool_command(&options.jdk.tool("javac"));
        javac
            .current_dir(scratch.path())
            .args(flags.map(|flag| format!("-J{flag}")))
            .args(["-proc:none", "Training.java"]);
        let succeeded = javac.stdout(Stdio::null()).stderr(Stdio::null()).status().is_ok_and(|status| status.success());
        if let (true, Ok(archive)) = (succeeded, std::fs::read(scratch.path().join("javac.jsa"))) {
            files::write_whole(&self.path(archive.len() as u64), &archive)?;
            files::remove_if_present(&self.path(0))?;
        }
        Ok(())
    }
}
