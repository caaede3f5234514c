//! Finding the JDK, if possible without starting it.

use camino::{Utf8Path, Utf8PathBuf};

use crate::Error;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Jdk {
    pub home: Utf8PathBuf,
    /// The whole version, such as `17.0.15`.
    pub version: String,
    /// The feature release, such as 17.
    pub feature: u32,
}

impl Jdk {
    /// The JDK at `JAVA_HOME`, else that of the `javac` on `PATH`.
    pub fn discover() -> Result<Jdk, Error> {
        if let Some(home) = std::env::var("JAVA_HOME").ok().filter(|home| !home.is_empty()) {
            return Jdk::at(Utf8Path::new(&home))
                .map_err(|_| Error::NoJdk(format!("JAVA_HOME is {home}, which holds no JDK of version 9 or later")));
        }
        // A `javac` that lies in no JDK is a wrapper, or a link to jvouch itself.
        which::which_all("javac")
            .into_iter()
            .flatten()
            .filter_map(|javac| Utf8PathBuf::try_from(dunce::canonicalize(javac).ok()?).ok())
            .find_map(|javac| Jdk::at(javac.parent()?.parent()?).ok())
            .or_else(Jdk::behind_launcher)
            .ok_or_else(|| Error::NoJdk("set JAVA_HOME, or put a JDK's javac on PATH".into()))
    }

    /// macOS, Oracle's installer for Windows and version managers put stubs on the `PATH`, so only `java` can tell.
    fn behind_launcher() -> Option<Jdk> {
        let output =
            std::process::Command::new("java").args(["-XshowSettings:properties", "-version"]).output().ok()?;
        let settings = String::from_utf8_lossy(&output.stderr);
        let home = settings.lines().find_map(|line| line.trim().strip_prefix("java.home = "))?;
        Jdk::at(home.into()).ok().filter(|jdk| jdk.tool("javac").is_file())
    }

    pub fn at(home: &Utf8Path) -> Result<Jdk, Error> {
        let not_a_jdk = || Error::NoJdk(format!("{home} holds no JDK of version 9 or later"));
        let release = std::fs::read_to_string(home.join("release")).map_err(|_| not_a_jdk())?;
        let version = release.lines().find_map(|line| line.strip_prefix("JAVA_VERSION=")).ok_or_else(not_a_jdk)?;
        let version = version.trim().trim_matches('"');
        let feature = version.split(['.', '-', '+']).next().and_then(|number| number.parse().ok());
        let jdk = Jdk { home: home.to_owned(), version: version.to_owned(), feature: feature.ok_or_else(not_a_jdk)? };
        if jdk.runtime_image().is_file() { Ok(jdk) } else { Err(not_a_jdk()) }
    }

    /// The path of a program such as `javac` or `java`.
    pub fn tool(&self, name: &str) -> Utf8PathBuf {
        self.home.join("bin").join(format!("{name}{}", std::env::consts::EXE_SUFFIX))
    }

    pub(crate) fn runtime_image(&self) -> Utf8PathBuf {
        self.home.join("lib/modules")
    }
}
