//! The time and memory of commands. A command that ends with the wrong status yields no figure.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

/// A command, and the exit status that it must have.
pub struct Job {
    command: Command,
    status: i32,
}

impl From<Command> for Job {
    fn from(command: Command) -> Job {
        Job { command, status: 0 }
    }
}

impl Job {
    pub fn ending_with(status: i32, command: Command) -> Job {
        Job { command, status }
    }

    pub fn time(&mut self) -> Result<Duration> {
        let start = Instant::now();
        let output = self.command.stdout(Stdio::piped()).stderr(Stdio::piped()).output()?;
        let elapsed = start.elapsed();
        let text = String::from_utf8_lossy(&[output.stderr, output.stdout].concat()).into_owned();
        let (program, start) = (self.command.get_program().display(), text.lines().take(12).collect::<Vec<_>>());
        ensure!(output.status.code() == Some(self.status), "{program}: {}\n{}", output.status, start.join("\n"));
        Ok(elapsed)
    }

    /// The most that the command and its descendants held at once. Sampling costs time, so this is a run of its own.
    pub fn peak_memory(&mut self) -> Result<u64> {
        let mut child = self.command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        let (start, mut peak) = (Instant::now(), 0);
        while child.try_wait()?.is_none() {
            peak = peak.max(memory(child.id()));
            std::thread::sleep((start.elapsed() / 100).clamp(Duration::from_millis(1), Duration::from_millis(50)));
        }
        ensure!(child.wait()?.code() == Some(self.status), "{:?} failed", self.command.get_program());
        Some(peak).filter(|&peak| peak > 0).context("memory is measured through Linux's /proc")
    }
}

/// The bytes that a process and its descendants hold, with the pages that they share counted once.
pub fn memory(process: u32) -> u64 {
    let read = |path: std::path::PathBuf| std::fs::read_to_string(path).unwrap_or_default();
    let totals = read(format!("/proc/{process}/smaps_rollup").into());
    let kibibytes = totals.lines().find_map(|line| line.strip_prefix("Pss:")?.split_whitespace().next()?.parse().ok());
    let threads = std::fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    let children: String = threads.map(|thread| read(thread.path().join("children"))).collect();
    kibibytes.unwrap_or(0u64) * 1024 + children.split_whitespace().flat_map(str::parse).map(memory).sum::<u64>()
}

pub fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

/// The median time of each job. The jobs take turns, and `reset` runs before each round.
pub fn take_turns<const N: usize>(
    runs: usize,
    jobs: &mut [Job; N],
    mut reset: impl FnMut() -> Result<()>,
) -> Result<[Duration; N]> {
    let mut times = [const { Vec::new() }; N];
    for _ in 0..runs {
        reset()?;
        for (job, times) in jobs.iter_mut().zip(&mut times) {
            times.push(job.time()?);
        }
    }
    Ok(times.map(median))
}

pub fn times<const N: usize>(runs: usize, jobs: &mut [Job; N]) -> Result<[Duration; N]> {
    take_turns(runs, jobs, || Ok(()))
}

pub fn peaks([ours, theirs]: &mut [Job; 2]) -> Result<[u64; 2]> {
    Ok([ours.peak_memory()?, theirs.peak_memory()?])
}
