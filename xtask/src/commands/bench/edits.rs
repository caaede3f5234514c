//! The time from an edit to its verdict, in a process that stays warm.

use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, ensure};
use camino::Utf8PathBuf;
use xtask::editor::Editor;
use xtask::watcher::Watcher;
use xtask::workload::TYPE_LIKE;

use super::Context;
use super::measure::{self, median};
use super::table::{Goal, Row};

/// A workload under edit. Each edit gives some method a body that it never had, so no cache knows its proof.
struct Edits {
    root: Utf8PathBuf,
    files: Vec<(Utf8PathBuf, String)>,
    cold_javac: Duration,
}

impl Edits {
    fn new(context: &Context) -> Result<Edits> {
        let root = context.workload("type-like", TYPE_LIKE, context.methods)?;
        let [cold_javac] = measure::times(context.runs, &mut [context.javac(&root).into()])?;
        let parts = xtask::files_below(&root, "java").into_iter().filter(|file| !file.ends_with("Channel.java"));
        let files = parts.map(|file| Ok((file.clone(), xtask::read(&file)?))).collect::<Result<_>>()?;
        xtask::remove_folder(&context.cache())?;
        Ok(Edits { root, files, cold_javac })
    }

    fn nth(&self, edit: usize) -> Result<(&Utf8PathBuf, String)> {
        const HEADER: &str = "(int x, int y) {";
        let (file, text) = &self.files[edit % self.files.len()];
        ensure!(text.contains(HEADER), "{file} has no method to edit");
        let guard = format!("if (x > {0} && y > x) {{ return y - {0}; }}", 100_000 + edit);
        Ok((file, text.replacen(HEADER, &format!("{HEADER}\n        {guard}"), 1)))
    }
}

pub fn watch(context: &Context) -> Result<Vec<Row>> {
    let edits = Edits::new(context)?;
    let mut command = context.command(&context.jvouch);
    let watcher = Watcher::start(command.args(["watch", "-d", "out-watch", edits.root.as_str()]))?;
    let proved = || {
        let round = watcher.round()?;
        anyhow::Ok((round.verdict_at, round.written_at.context(round.printed)?))
    };
    proved()?;
    let (mut verdicts, mut class_files, mut early_memory) = (Vec::new(), Vec::new(), 0);
    for edit in 0..context.edits {
        let ((file, text), partial) = (edits.nth(edit)?, context.folder.join("partial"));
        xtask::write(&partial, text)?;
        let saved = Instant::now();
        std::fs::rename(partial, file)?;
        let (verdict, written) = proved()?;
        verdicts.push(verdict - saved);
        class_files.push(written - saved);
        if edit + 1 == context.edits / 5 {
            early_memory = measure::memory(watcher.process());
        }
    }
    let growth = format!("Watch: memory after {} edits, against after {}", context.edits, context.edits / 5);
    let against_javac = |times| [median(times), edits.cold_javac];
    Ok(vec![
        Row::times("Watch: edit to verdict, against cold javac", against_javac(verdicts), Goal::AtMost(0.05)),
        Row::times("Watch: edit to class file, against cold javac", against_javac(class_files), Goal::AtMost(0.2)),
        Row::memory(growth, [measure::memory(watcher.process()), early_memory], Goal::AtMost(1.1)),
    ])
}

/// Each edit is in a buffer that is not saved. They come at the pace of quick typing.
pub fn editor(context: &Context) -> Result<Vec<Row>> {
    const PAUSE: Duration = Duration::from_millis(100);
    let edits = Edits::new(context)?;
    let mut editor = Editor::start(context.command(&context.jvouch).arg("lsp"), serde_json::json!({}))?;
    edits.files.iter().try_for_each(|(file, text)| editor.open(file, text))?;
    edits.files.iter().try_for_each(|(file, _)| editor.diagnostics(file).map(drop))?;
    let mut times = Vec::new();
    for edit in 0..context.edits {
        let (file, text) = edits.nth(edit)?;
        std::thread::sleep(PAUSE);
        let typed = Instant::now();
        editor.change(file, &text)?;
        let diagnostics = editor.diagnostics(file)?;
        times.push(typed.elapsed());
        ensure!(diagnostics.is_empty(), "{diagnostics:?}");
    }
    let figure = "Editor: edit to diagnostics, against cold javac";
    Ok(vec![Row::times(figure, [median(times), edits.cold_javac], Goal::AtMost(0.05))])
}
