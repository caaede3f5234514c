//! The platforms that jvouch is released for.

use std::env::consts::{ARCH, OS};
use std::fmt;
use std::str::FromStr;

use anyhow::{Result, anyhow};
use camino::Utf8PathBuf;

/// Named as in [`std::env::consts`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Platform {
    pub system: &'static str,
    pub processor: &'static str,
}

const RELEASED: [(&str, &str); 5] =
    [("linux", "x86_64"), ("linux", "aarch64"), ("macos", "x86_64"), ("macos", "aarch64"), ("windows", "x86_64")];

impl Platform {
    pub const HOST: Platform = Platform { system: OS, processor: ARCH };

    pub fn is_windows(self) -> bool {
        self.system == "windows"
    }

    /// Its path in an installation.
    pub fn executable(self) -> &'static str {
        if self.is_windows() { "bin/jvouch.exe" } else { "bin/jvouch" }
    }

    /// The folder of cvc5's libraries.
    pub fn solver(self) -> Result<Utf8PathBuf> {
        if self == Platform::HOST {
            return Ok(jvouch_solve::library_directory());
        }
        let obtained = jvouch_wheel::obtain(self.system, self.processor, xtask::target().as_ref());
        Ok(obtained.map_err(|error| anyhow!("cannot obtain cvc5 for {self}: {error}"))?.try_into()?)
    }

    /// Its name in VS Code's marketplace.
    pub fn vs_code_target(self) -> String {
        let system = self.system.replace("macos", "darwin").replace("windows", "win32");
        format!("{system}-{}", if self.processor == "x86_64" { "x64" } else { "arm64" })
    }

    /// The Rust target that it is released for.
    pub fn rust_target(self) -> String {
        let rest = match self.system {
            "macos" => "apple-darwin",
            "windows" => "pc-windows-msvc",
            _ => "unknown-linux-gnu",
        };
        format!("{}-{rest}", self.processor)
    }
}

impl fmt::Display for Platform {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}-{}", self.system, self.processor)
    }
}

impl FromStr for Platform {
    type Err = String;

    fn from_str(name: &str) -> Result<Platform, String> {
        let all = RELEASED.map(|(system, processor)| Platform { system, processor });
        let unknown = || format!("the platforms are {}", all.map(|it| it.to_string()).join(", "));
        all.into_iter().find(|it| it.to_string() == name).ok_or_else(unknown)
    }
}
