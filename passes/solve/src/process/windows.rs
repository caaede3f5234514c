//! A solver's process on Windows: pipes to talk through, and a job that caps its memory and ends it with this process.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::os::windows::io::{AsHandle, AsRawHandle, HandleOrNull, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::{self, JoinHandle};

use windows_sys::Win32::System::JobObjects as jobs;
use windows_sys::Win32::System::Threading::CREATE_NO_WINDOW;

use crate::pool::CANCEL_POLL;
use crate::worker::MEMORY_LIMIT;

pub struct Process {
    pub child: Child,
    pub stream: Stream,
    /// The system closes this handle however jvouch exits, which ends the child.
    _job: Option<OwnedHandle>,
}

impl Process {
    pub fn start_worker(command: &mut Command) -> io::Result<Process> {
        Process::start_command(command)
    }

    pub fn start_command(command: &mut Command) -> io::Result<Process> {
        let ((their_input, requests), (answers, their_output)) = (io::pipe()?, io::pipe()?);
        let stream = Stream::over(requests, answers)?;
        command.stdin(their_input).stdout(their_output).stderr(Stdio::null()).creation_flags(CREATE_NO_WINDOW);
        let child = command.spawn()?;
        Ok(Process { _job: job_for(&child), child, stream })
    }
}

/// Where the system refuses a job, the solver's own budget still applies.
fn job_for(child: &Child) -> Option<OwnedHandle> {
    let mut limits = jobs::JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags = jobs::JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
        | jobs::JOB_OBJECT_LIMIT_PROCESS_MEMORY
        | jobs::JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    limits.ProcessMemoryLimit = MEMORY_LIMIT as usize;
    // SAFETY: the new handle has one owner, and `limits` is the structure that its information class names.
    unsafe {
        let created = jobs::CreateJobObjectW(std::ptr::null(), std::ptr::null());
        let job = OwnedHandle::try_from(HandleOrNull::from_raw_handle(created)).ok()?;
        let (class, size) = (jobs::JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        jobs::SetInformationJobObject(job.as_raw_handle(), class, (&raw const limits).cast(), size);
        jobs::AssignProcessToJobObject(job.as_raw_handle(), child.as_raw_handle());
        Some(job)
    }
}

/// A read gives up after [`CANCEL_POLL`]. Pipes have no timeouts, so each one is served by its own thread.
pub struct Stream {
    outgoing: Sender<Vec<u8>>,
    incoming: Receiver<Vec<u8>>,
    unread: RefCell<VecDeque<u8>>,
}

impl Stream {
    fn over(mut requests: io::PipeWriter, mut answers: io::PipeReader) -> io::Result<Stream> {
        let ((outgoing, to_write), (read, incoming)) = (channel::<Vec<u8>>(), channel());
        thread::Builder::new().spawn(move || to_write.iter().try_for_each(|bytes| requests.write_all(&bytes)))?;
        thread::Builder::new().spawn(move || {
            let mut buffer = [0; 16 << 10];
            while let Ok(length @ 1..) = answers.read(&mut buffer)
                && read.send(buffer[..length].to_vec()).is_ok()
            {}
        })?;
        Ok(Stream { outgoing, incoming, unread: RefCell::default() })
    }
}

impl Read for &Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut unread = self.unread.borrow_mut();
        if unread.is_empty() {
            match self.incoming.recv_timeout(CANCEL_POLL) {
                Ok(bytes) => *unread = bytes.into(),
                Err(RecvTimeoutError::Timeout) => return Err(ErrorKind::TimedOut.into()),
                Err(RecvTimeoutError::Disconnected) => {}
            }
        }
        unread.read(buffer)
    }
}

impl Write for &Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.outgoing.send(bytes.to_vec()).map(|()| bytes.len()).map_err(|_| ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Does nothing, because the job object enforces the limits.
pub fn limit_resources() {}

/// What a worker reads from, and what it writes to.
pub fn streams_to_parent() -> io::Result<(File, File)> {
    Ok((io::stdin().as_handle().try_clone_to_owned()?.into(), io::stdout().as_handle().try_clone_to_owned()?.into()))
}

/// The job ends the worker when the pool's process is gone.
pub fn wait_while_wanted(_pool: u32, server: JoinHandle<()>) {
    let _panicked = server.join();
}
