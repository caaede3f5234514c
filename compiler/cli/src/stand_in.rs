//! A folder that stands in for a JDK. Its `java` and `javac` are links to this executable, and act on a file beside them.
//!
//! Maven and Gradle can name a compiler but not its environment, and Gradle wants a `java` next to it. A shell script
//! could do the same, but not on Windows.

use std::env::consts::EXE_SUFFIX;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs, io};

use camino::{Utf8Path, Utf8PathBuf};
use jvouch_driver::{Error, Result, Status, files};

/// Holds the paths of a [`Launch`], each ended by the one character that no path has.
const LAUNCH_FILE: &str = "jvouch.launch";
const TOOLS: [&str; 2] = ["java", "javac"];

pub struct Launch {
    pub jdk: Utf8PathBuf,
    pub compiler: Utf8PathBuf,
    pub receipt: Option<Utf8PathBuf>,
}

/// Does the work of `java` or `javac`, if this process was started as one of a stand-in.
pub fn act_if_called() -> Option<ExitCode> {
    let called = PathBuf::from(env::args_os().next()?);
    let tool = TOOLS.into_iter().find(|tool| called.file_stem() == Some(tool.as_ref()))?;
    let launch = Launch::read(&called.with_file_name(LAUNCH_FILE))?;
    Some(ExitCode::from(launch.run(tool, env::args_os().skip(1).collect()).unwrap_or_else(|error| {
        eprintln!("error: {called:?} cannot stand in for {tool}: {error}");
        Status::System as u8
    })))
}

impl Launch {
    /// Several builds may do this to one folder at once.
    pub fn install(&self, folder: &Utf8Path) -> Result<()> {
        let (bin, paths) = (folder.join("bin"), [&self.jdk, &self.compiler].into_iter().chain(&self.receipt));
        let text: String = paths.map(|path| format!("{path}\0")).collect();
        if fs::read_to_string(bin.join(LAUNCH_FILE)).ok().as_ref() != Some(&text) {
            files::write_whole(&bin.join(LAUNCH_FILE), text.as_bytes())?;
        }
        // A link to an earlier jvouch still serves, since it only starts the compiler that the file names.
        let mut missing =
            TOOLS.map(|tool| bin.join(format!("{tool}{EXE_SUFFIX}"))).into_iter().filter(|it| !it.exists());
        missing.try_for_each(|tool| {
            let linked = link_to_self(tool.as_ref()).or_else(|error| if tool.exists() { Ok(()) } else { Err(error) });
            linked.map_err(|error| Error::system(format!("cannot create {tool}: {error}")))
        })
    }

    fn read(file: &Path) -> Option<Launch> {
        let text = fs::read_to_string(file).ok()?;
        let mut paths = text.split_terminator('\0').map(Utf8PathBuf::from);
        Some(Launch { jdk: paths.next()?, compiler: paths.next()?, receipt: paths.next() })
    }

    fn run(&self, tool: &str, arguments: Vec<OsString>) -> io::Result<u8> {
        let is_javac = tool == "javac";
        let java = self.jdk.join("bin").join(format!("java{EXE_SUFFIX}"));
        let mut command = Command::new(if is_javac { &self.compiler } else { &java });
        command.args(&arguments).env("JAVA_HOME", &self.jdk);
        // Maven may ask for the version first, which proves nothing.
        let receipt = self.receipt.as_ref().filter(|_| is_javac && arguments != ["-version"]);
        #[cfg(unix)]
        if receipt.is_none() {
            return Err(std::os::unix::process::CommandExt::exec(&mut command));
        }
        let status = command.status()?;
        if let Some(receipt) = receipt.filter(|_| status.success()) {
            fs::write(receipt, "")?;
        }
        Ok(status.code().and_then(|code| code.try_into().ok()).unwrap_or(Status::System as u8))
    }
}

/// A hard link cannot leave its volume, and on Windows a symbolic link needs a privilege.
fn link_to_self(tool: &Path) -> io::Result<()> {
    let (executable, partial) = (env::current_exe()?, tool.with_extension(format!("{}.partial", std::process::id())));
    #[cfg(unix)]
    let linked = std::os::unix::fs::symlink(&executable, &partial);
    #[cfg(not(unix))]
    let linked = fs::hard_link(&executable, &partial);
    linked.or_else(|_| fs::copy(&executable, &partial).map(drop))?;
    fs::rename(&partial, tool).inspect_err(|_| _ = fs::remove_file(&partial))
}
