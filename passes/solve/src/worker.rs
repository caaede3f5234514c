//! A worker process: how it is started, and what it does instead of `main`.

use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, parent_id};
use std::process::{self, Child, Command, Stdio};
use std::time::Duration;
use std::{env, hint, io, thread};

use rustix::process::{Resource, Rlimit, setrlimit};

use crate::library::{Api, Interpreter};
use crate::protocol::{self, FORGET, PRINTED, REFUSED, UNAVAILABLE};

/// Holds the pool's process id in a worker's environment.
const MARKER: &str = "JVOUCH_SOLVER_WORKER";
const MEMORY_LIMIT: u64 = 3 << 30;
const STACK_SIZE: usize = 256 << 20;

/// The loader calls this before `main`, which lets test executables serve as their own workers too.
#[used]
#[cfg_attr(target_os = "macos", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(not(target_os = "macos"), unsafe(link_section = ".init_array"))]
static BEFORE_MAIN: extern "C" fn() = become_worker_if_asked;

pub fn spawn() -> io::Result<(Child, UnixStream)> {
    hint::black_box(&BEFORE_MAIN);
    let (ours, theirs) = UnixStream::pair()?;
    // This name stays good if the executable is replaced during a long watch.
    let executable = if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { env::current_exe()? };
    let mut command = Command::new(executable);
    command.arg0("jvouch-solver").env(MARKER, process::id().to_string());
    let child = command.stdin(OwnedFd::from(theirs)).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    Ok((child, ours))
}

/// Where the system refuses a limit, the solver's own budget still applies.
pub fn limit_resources() {
    let _ = setrlimit(Resource::Data, Rlimit { current: Some(MEMORY_LIMIT), maximum: Some(MEMORY_LIMIT) });
    let _ = setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
}

extern "C" fn become_worker_if_asked() {
    let Some(pool) = env::var(MARKER).ok().and_then(|it| it.parse::<u32>().ok()) else { return };
    limit_resources();
    let server = thread::Builder::new().stack_size(STACK_SIZE).spawn(|| {
        let _closed = serve();
        process::exit(0)
    });
    // A busy solver does not notice that its socket has closed.
    while server.is_ok() && parent_id() == pool {
        thread::sleep(Duration::from_millis(200));
    }
    process::abort()
}

fn serve() -> io::Result<()> {
    let stream = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let api = match Api::load() {
        Ok(api) => api,
        Err(reason) => return protocol::receive(&stream).and_then(|_| protocol::send(&stream, UNAVAILABLE, &reason)),
    };
    loop {
        let mut interpreter = Interpreter::new(&api);
        loop {
            let (tag, script) = protocol::receive(&stream)?;
            if tag == FORGET {
                break;
            }
            match interpreter.run(&script) {
                Ok(printed) => protocol::send(&stream, PRINTED, &printed)?,
                Err(reason) => protocol::send(&stream, REFUSED, &reason)?,
            }
        }
    }
}
