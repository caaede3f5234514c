//! A running `jvouch watch`, and what it prints.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

/// Only a process that hangs takes this long.
pub(crate) const GIVE_UP: Duration = Duration::from_secs(120);

pub struct Watcher {
    child: Child,
    lines: Receiver<(Instant, String)>,
}

/// What one state of the sources came to.
pub struct Round {
    pub printed: String,
    pub verdict_at: Instant,
    /// When the class files were in place, if the state was proved.
    pub written_at: Option<Instant>,
}

impl Watcher {
    pub fn start(command: &mut Command) -> Result<Watcher> {
        let mut child = command.stderr(Stdio::piped()).spawn()?;
        let (sender, lines) = channel();
        let stderr = BufReader::new(child.stderr.take().context("no standard error")?);
        let forward = move |line| sender.send((Instant::now(), line));
        std::thread::spawn(move || stderr.lines().map_while(Result::ok).try_for_each(forward));
        Ok(Watcher { child, lines })
    }

    pub fn process(&self) -> u32 {
        self.child.id()
    }

    /// Waits until the state has been rejected or its files are written.
    pub fn round(&self) -> Result<Round> {
        let mut round = Round { printed: String::new(), verdict_at: Instant::now(), written_at: None };
        loop {
            let (at, line) = self.lines.recv_timeout(GIVE_UP).with_context(|| round.printed.clone())?;
            round.printed += &format!("{line}\n");
            match line.strip_prefix("jvouch: ").and_then(|rest| rest.split(' ').next()) {
                Some("proved") => round.verdict_at = at,
                Some("rejected") => return Ok(Round { verdict_at: at, ..round }),
                Some("wrote") => return Ok(Round { written_at: Some(at), ..round }),
                _ => {}
            }
        }
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
