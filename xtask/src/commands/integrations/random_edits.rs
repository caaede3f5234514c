//! Seeded edits of contracts and bodies in two modules, after each of which three ways to build must agree.

use std::process::Command;

use anyhow::{Result, ensure};
use xtask::watcher::Watcher;

use super::checkout::Setting;
use super::scenarios::{SHELF, TILL};

const EDITS: usize = 14;
const SOURCES: [&str; 2] = ["stock/src/main/java", "checkout/src/main/java"];

/// Places in the sources, each with what may stand there. The first is what does.
const PLACES: [(&str, &[&str]); 4] = [
    (SHELF, &["requires 0 < amount &&", "requires 0 <= amount &&", "requires 1 < amount &&"]),
    (SHELF, &["inspected = true;", "inspected = !inspected;", "inspected = (count = 0) == 0;"]),
    (SHELF, &["count -= amount;", "count = count - amount;", "count -= amount / 2;"]),
    (TILL, &["requires shelf.count > 0;", "requires shelf.count > 1;", "requires shelf.count >= 0;"]),
];

pub fn run(setting: &Setting) -> Result<()> {
    let shop = setting.check_out("shop", "random edits")?;
    let jvouch = || shop.prepare(Command::new(setting.jvouch()));
    let watcher = Watcher::start(jvouch().args(["watch", "-d", "watched"]).args(SOURCES))?;
    watcher.round()?;
    let (mut random, mut chosen, mut verdicts) = (fastrand::Rng::with_seed(7), [0; PLACES.len()], Vec::new());
    for edit in 0..EDITS {
        // A place that breaks a proof is likelier to be edited, or nearly every state would be rejected.
        let broken = chosen.iter().position(|&choice| choice == 2).filter(|_| random.u8(..4) > 0);
        let place = broken.unwrap_or_else(|| random.usize(..PLACES.len()));
        let ((file, texts), old) = (PLACES[place], chosen[place]);
        chosen[place] = (old + random.usize(1..texts.len())) % texts.len();
        let edited = xtask::read(&shop.root.join(file))?.replace(texts[old], texts[chosen[place]]);
        xtask::write(&shop.root.join("partial"), edited)?;
        std::fs::rename(shop.root.join("partial"), shop.root.join(file))?;

        let watched = watcher.round()?.written_at.is_some();
        let incremental = shop.run(&["classes"])?;
        let clean = jvouch().args(["--no-cache", "-d", &format!("clean-{edit}")]).args(SOURCES).output()?.status;
        ensure!(
            [watched, incremental.succeeded] == [clean.success(); 2] && clean.code() < Some(2),
            "in state {chosen:?} a clean build ends with {clean}, and watch mode accepts: {watched}\n{}",
            incremental.log
        );
        verdicts.push(watched);
    }
    ensure!(verdicts.contains(&true) && verdicts.contains(&false), "the edits gave only {verdicts:?}");
    Ok(())
}
