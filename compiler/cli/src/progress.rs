//! A progress bar that appears on a terminal once a run has lasted a while.

use std::io::IsTerminal;
use std::sync::Once;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use jvouch_driver::Progress;

const PATIENCE: Duration = Duration::from_secs(1);

struct Bar {
    bar: ProgressBar,
    started: Instant,
    shown: Once,
}

/// Runs `work` with a bar if standard error is a terminal, and takes the bar away afterwards.
pub fn with_bar<T>(work: impl FnOnce(Option<&dyn Progress>) -> T) -> T {
    if !std::io::stderr().is_terminal() {
        return work(None);
    }
    let style = ProgressStyle::with_template("{msg:>9} [{bar:40}] {pos}/{len}").expect("the template is well formed");
    let bar = ProgressBar::hidden().with_style(style.progress_chars("=> "));
    let progress = Bar { bar, started: Instant::now(), shown: Once::new() };
    let result = work(Some(&progress));
    progress.bar.finish_and_clear();
    result
}

impl Progress for Bar {
    fn start(&self, phase: &'static str, steps: usize) {
        self.bar.set_position(0);
        self.bar.set_length(steps as u64);
        self.bar.set_message(phase);
    }

    fn step(&self) {
        if self.started.elapsed() > PATIENCE {
            self.shown.call_once(|| self.bar.set_draw_target(ProgressDrawTarget::stderr()));
        }
        self.bar.inc(1);
    }
}
