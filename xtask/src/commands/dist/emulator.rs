//! Running the programs of another platform on Linux.

use std::process::Command;

use camino::{Utf8Path, Utf8PathBuf};

use super::Platform;

/// qemu does not follow a program that starts another, as jvouch starts its solver, so the kernel must know of it.
/// This registers it in a namespace of its own, for ELF files of arm64, which Linux allows from 6.7 on.
const REGISTER_QEMU: &str = r#"folder=/proc/sys/fs/binfmt_misc
mount -t binfmt_misc none $folder &&
printf %s ":arm64:M:18:\\xb7\\x00::$0:" > $folder/register &&
exec "$@""#;

const MINGW: &str = "x86_64-w64-mingw32-gcc";
const WINE_LIBRARIES: &str = "wine-libraries";

pub enum Emulator {
    None,
    Qemu { program: std::path::PathBuf, libraries: String },
    Wine { jdk: Utf8PathBuf },
}

impl Emulator {
    /// The error names what is missing.
    pub fn of(platform: Platform) -> Result<Emulator, String> {
        let variable = |name: &str| std::env::var(name).ok().filter(|folder| Utf8Path::new(folder).is_dir());
        match (Platform::HOST.system, platform.system, platform.processor) {
            _ if platform == Platform::HOST => Ok(Emulator::None),
            ("linux", "linux", "aarch64") => (which::which("qemu-aarch64").ok().zip(variable("QEMU_LD_PREFIX")))
                .map(|(program, libraries)| Emulator::Qemu { program, libraries })
                .ok_or("qemu-aarch64, and a root folder with arm64's C and C++ libraries in QEMU_LD_PREFIX".into()),
            ("linux", "windows", _) => {
                (which::which("wine").and(which::which(MINGW)).ok().and(variable("WINDOWS_JDK")))
                    .map(|jdk| Emulator::Wine { jdk: jdk.into() })
                    .ok_or(format!("wine, {MINGW}, and a JDK for Windows in WINDOWS_JDK"))
            }
            _ => Err(format!("a {platform} machine to check that archive on")),
        }
    }

    /// Builds the one library that an older Wine lacks. A newer one prefers its own.
    pub fn prepare(&self) -> anyhow::Result<()> {
        if let Emulator::Wine { .. } = self {
            let mut compiler = Command::new(MINGW);
            compiler.current_dir(xtask::fresh_folder(WINE_LIBRARIES)?).args(["-shared", "-o", "bcryptprimitives.dll"]);
            xtask::run(compiler.arg(xtask::root().join("xtask/src/commands/dist/process_prng.c")))?;
        }
        Ok(())
    }

    pub fn command(&self, program: &Utf8Path) -> Command {
        let mut command = Command::new(match self {
            Emulator::None => program.as_str(),
            Emulator::Qemu { .. } => "unshare",
            Emulator::Wine { .. } => "wine",
        });
        match self {
            Emulator::None => &mut command,
            Emulator::Qemu { program: qemu, libraries } => command
                .args(["--map-root-user", "--mount", "sh", "-c", REGISTER_QEMU])
                .args([qemu.as_os_str(), program.as_os_str()])
                .env("QEMU_LD_PREFIX", libraries),
            Emulator::Wine { jdk } => command
                .arg(program)
                .envs([("WINEDEBUG", "-all"), ("WINEDLLOVERRIDES", "mscoree,mshtml=")])
                .env("WINEPREFIX", xtask::target().join("wine"))
                .env("WINEPATH", self.path(&xtask::target().join(WINE_LIBRARIES)))
                .env("JAVA_HOME", self.path(jdk)),
        };
        command
    }

    /// An absolute path as the emulated program spells it.
    pub fn path(&self, path: &Utf8Path) -> String {
        match self {
            Emulator::Wine { .. } => format!("Z:{path}").replace('/', "\\"),
            _ => path.to_string(),
        }
    }
}
