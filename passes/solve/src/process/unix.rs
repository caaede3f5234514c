//! A solver's process on Unix: a socket to talk through, and limits that the process sets on itself.

use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, parent_id};
use std::process::{Child, Command, Stdio};
use std::thread::JoinHandle;
use std::time::Duration;
use std::{io, thread};

use rustix::process::{Resource, Rlimit, setrlimit};

use crate::pool::{CANCEL_POLL, STALL_LIMIT};
use crate::worker::MEMORY_LIMIT;

/// A read gives up after [`CANCEL_POLL`].
pub type Stream = UnixStream;

pub struct Process {
    pub child: Child,
    pub stream: Stream,
}

impl Process {
    pub fn start_worker(command: &mut Command) -> io::Result<Process> {
        let (stream, theirs) = sockets()?;
        command.arg0("jvouch-solver").stdin(theirs).stdout(Stdio::null());
        Ok(Process { child: command.stderr(Stdio::null()).spawn()?, stream })
    }

    pub fn start_command(command: &mut Command) -> io::Result<Process> {
        let (stream, theirs) = sockets()?;
        command.stdin(theirs.try_clone()?).stdout(theirs);
        // SAFETY: setting limits only makes system calls, which is allowed between fork and exec.
        unsafe {
            command.pre_exec(|| {
                limit_resources();
                Ok(())
            });
        }
        Ok(Process { child: command.stderr(Stdio::null()).spawn()?, stream })
    }
}

fn sockets() -> io::Result<(Stream, OwnedFd)> {
    let (ours, theirs) = UnixStream::pair()?;
    ours.set_read_timeout(Some(CANCEL_POLL))?;
    ours.set_write_timeout(Some(STALL_LIMIT))?;
    Ok((ours, theirs.into()))
}

/// Where the system refuses a limit, the solver's own budget still applies.
pub fn limit_resources() {
    let _ = setrlimit(Resource::Data, Rlimit { current: Some(MEMORY_LIMIT), maximum: Some(MEMORY_LIMIT) });
    let _ = setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
}

/// What a worker reads from, and what it writes to.
pub fn streams_to_parent() -> io::Result<(UnixStream, UnixStream)> {
    let stream = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    Ok((stream.try_clone()?, stream))
}

/// Returns when the pool's process is gone, since a busy solver does not notice that its socket has closed.
pub fn wait_while_wanted(pool: u32, server: JoinHandle<()>) {
    while parent_id() == pool && !server.is_finished() {
        thread::sleep(Duration::from_millis(200));
    }
}
