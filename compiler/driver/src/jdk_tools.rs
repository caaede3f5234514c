//! Starting the JDK's programs.

use std::process::Command;

use camino::Utf8Path;

/// The environment variable from which javac takes options.
pub const OPTIONS_VARIABLE: &str = "JDK_JAVAC_OPTIONS";
pub(crate) const QUICK_START_FLAGS: [&str; 2] = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"];

/// A JDK program that does not outlive the thread that starts it.
pub(crate) fn tool_command(program: &Utf8Path) -> Command {
    let mut command = Command::new(program);
    // Its options are among the arguments already.
    command.env_remove(OPTIONS_VARIABLE);
    #[cfg(target_os = "linux")]
    // SAFETY: prctl is one system call, which is safe between fork and exec.
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(&mut command, || {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            Ok(())
        });
    }
    command
}
