//! javac in a JVM that stays up between builds.

use crate::jdk_tools::tool_command;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use camino::Utf8Path;

use super::javac::{Finished, jvm_flags, message_flags, write_argument_file};
use super::staging::Staging;
use crate::Scratch;
use crate::{Error, Options, Result, Status, files};

const SERVER: &str = include_str!("../../java/CompileServer.java");

/// A new JVM is slow, so a build that is no longer wanted is ended only once it has lasted this long.
const GRACE: Duration = Duration::from_millis(100);
const POLL: Duration = Duration::from_millis(10);

pub(super) struct WarmJavac {
    child: Child,
    _program: Scratch,
}

impl WarmJavac {
    /// Returns at once; the JVM starts in the background.
    pub fn start(options: &Options) -> Result<WarmJavac> {
        let (program, java) = (Scratch::new()?, options.jdk.tool("java"));
        let source = program.path().join("CompileServer.java");
        files::write_whole(&source, SERVER.as_bytes())?;
        let mut command = tool_command(&java);
        command.args(jvm_flags(&options.javac, 0)).args(message_flags(options));
        command.arg("-cp").arg(program.path()).arg(source);
        let child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().map_err(Error::cannot("start", &java))?;
        Ok(WarmJavac { child, _program: program })
    }

    /// A JVM that has died is started again, once. It is stopped if the build becomes outdated.
    pub fn compile(
        &mut self,
        options: &Options,
        staging: &Staging,
        is_outdated: &dyn Fn() -> bool,
    ) -> Result<Finished> {
        let folder = staging.scratch.path();
        write_argument_file(&staging.arguments, folder)?;
        let mut status = self.ask(folder, is_outdated);
        if status.is_none() && !is_outdated() {
            *self = WarmJavac::start(options)?;
            status = self.ask(folder, is_outdated);
        }
        Ok(Finished::read(status.ok_or_else(|| Error::system("the JVM that runs javac has died"))?, folder))
    }

    fn ask(&mut self, folder: &Utf8Path, is_outdated: &dyn Fn() -> bool) -> Option<Status> {
        writeln!(self.child.stdin.as_mut()?, "{folder}").ok()?;
        let (mut replies, (sender, receiver)) = (self.child.stdout.take()?, mpsc::channel());
        std::thread::spawn(move || {
            // The JVM itself may write warnings here.
            let mut lines = BufReader::new(&mut replies).lines().map_while(std::io::Result::ok);
            let code = lines.find_map(|line| line.strip_prefix("status ")?.parse().ok());
            drop(lines);
            _ = sender.send((code, replies));
        });
        let mut reply = receiver.recv_timeout(GRACE);
        while matches!(reply, Err(RecvTimeoutError::Timeout)) && !is_outdated() {
            reply = receiver.recv_timeout(POLL);
        }
        let Ok((code, replies)) = reply else {
            self.stop();
            return None;
        };
        self.child.stdout = Some(replies);
        Status::of_code(code?)
    }

    fn stop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Drop for WarmJavac {
    fn drop(&mut self) {
        self.stop();
    }
}
