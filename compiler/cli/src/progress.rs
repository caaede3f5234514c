//! A progress bar that appears on a terminal once a run has lasted a while.

use std::io::IsTerminal;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use jvouch_driver::Progress;

const PATIENCE: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(200);

struct Bar(ProgressBar);

/// Runs `work` with a bar if standard error is a terminal, and takes the bar away afterwards.
pub fn with_bar<T>(work: impl FnOnce(Option<&dyn Progress>) -> T) -> T {
    if !std::io::stderr().is_terminal() {
        return work(None);
    }
    let (bar, (running, ended)) = (&Bar(ProgressBar::hidden()), mpsc::channel::<()>());
    std::thread::scope(|scope| {
        // A thread of its own keeps the clock going through a phase that is one long step.
        scope.spawn(move || {
            let mut pause = PATIENCE;
            while ended.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                bar.show();
                pause = TICK;
            }
            bar.0.finish_and_clear();
        });
        let _running = running;
        work(Some(bar))
    })
}

impl Bar {
    /// With no phase there is nothing to show, and javac may be writing to the terminal itself.
    fn show(&self) {
        if self.0.is_hidden() && !self.0.message().is_empty() {
            self.0.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.0.tick();
    }
}

impl Progress for Bar {
    fn start(&self, phase: &'static str, steps: usize) {
        let template = if steps > 1 { "{elapsed:>4} {msg} [{bar:40}] {pos}/{len}" } else { "{elapsed:>4} {msg}" };
        let style = ProgressStyle::with_template(template).expect("the template is well formed");
        self.0.set_style(style.progress_chars("=> "));
        self.0.set_position(0);
        self.0.set_length(steps as u64);
        self.0.set_message(phase);
    }

    fn step(&self) {
        self.0.inc(1);
    }
}
