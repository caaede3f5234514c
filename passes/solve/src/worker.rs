//! A worker process: how it is started, and what it does instead of `main`.

use std::process::{self, Command};
use std::{env, hint, io, thread};

use crate::library::{Api, Interpreter};
use crate::process::{Process, limit_resources, streams_to_parent, wait_while_wanted};
use crate::protocol::{self, FORGET, PRINTED, REFUSED, UNAVAILABLE};

/// Holds the pool's process id in a worker's environment.
const MARKER: &str = "JVOUCH_SOLVER_WORKER";
pub const MEMORY_LIMIT: u64 = 3 << 30;
const STACK_SIZE: usize = 256 << 20;

/// The loader calls this before `main`, which lets test executables serve as their own workers too.
#[used]
#[cfg_attr(target_os = "macos", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(windows, unsafe(link_section = ".CRT$XCU"))]
#[cfg_attr(not(any(target_os = "macos", windows)), unsafe(link_section = ".init_array"))]
static BEFORE_MAIN: extern "C" fn() = become_worker_if_asked;

pub fn spawn() -> io::Result<Process> {
    hint::black_box(&BEFORE_MAIN);
    // `/proc/self/exe` stays valid if the executable is replaced during a long watch.
    let executable = if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { env::current_exe()? };
    Process::start_worker(Command::new(executable).env(MARKER, process::id().to_string()))
}

extern "C" fn become_worker_if_asked() {
    let Some(pool) = env::var(MARKER).ok().and_then(|it| it.parse::<u32>().ok()) else { return };
    limit_resources();
    // Load cvc5 on this thread: the dynamic loader may hold its lock until `main`, which would block any other thread.
    let api = Api::load();
    let server = thread::Builder::new().stack_size(STACK_SIZE).spawn(|| {
        let _closed = serve(api);
        process::exit(0)
    });
    if let Ok(server) = server {
        wait_while_wanted(pool, server);
    }
    process::abort()
}

fn serve(api: Result<Api, String>) -> io::Result<()> {
    let (input, output) = streams_to_parent()?;
    let api = match api {
        Ok(api) => api,
        Err(reason) => return protocol::receive(&input).and_then(|_| protocol::send(&output, UNAVAILABLE, &reason)),
    };
    loop {
        let mut interpreter = Interpreter::new(&api);
        loop {
            let (tag, script) = protocol::receive(&input)?;
            if tag == FORGET {
                break;
            }
            match interpreter.run(&script) {
                Ok(printed) => protocol::send(&output, PRINTED, &printed)?,
                Err(reason) => protocol::send(&output, REFUSED, &reason)?,
            }
        }
    }
}
