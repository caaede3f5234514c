//! A few seeds of the soundness fuzzer.

use xtask::fuzz::contracts::{Batch, Prover, Tally};
use xtask::fuzz::scenarios::Search;

const JVOUCH: &str = env!("CARGO_BIN_EXE_jvouch-under-test");
/// The features in which the tests allow no wrong proof.
const SOUND_FEATURES: [&str; 4] = ["BigInteger", "guards and builders", "inheritance", "numbers"];

fn search(only: &[String], numbers: std::ops::Range<u64>) -> Search<'_> {
    Search { jvouch: JVOUCH.into(), numbers, batch: 100, only, splits: false, shrinks: true, audit: 10 }
}

#[test]
fn random_contracts_get_no_wrong_proof() {
    let mut tally = Tally::default();
    tally.fuzz(Prover { jvouch: JVOUCH.into(), fault: None }, &Batch::observe(0..30).unwrap().0).unwrap();
    assert!(tally.findings.is_empty(), "{:#?}", tally.findings);
    assert!(tally.proved >= 10 && tally.rejected_lies >= 30, "{tally}");
}

#[test]
fn random_scenarios_get_no_wrong_proof() {
    let report = search(&SOUND_FEATURES.map(str::to_owned), 70..130).run(|_| Ok(true)).unwrap();
    assert!(report.findings.is_empty(), "{:#?}", report.findings);
    assert!(report.wrong.all >= 30 && report.wrong.accepted == 0 && report.right.accepted > 0, "{report}");
}

#[test]
fn random_scenarios_stay_rejected_when_split() {
    let features = SOUND_FEATURES.map(str::to_owned);
    let report = Search { splits: true, ..search(&features, 0..30) }.run(|_| Ok(true)).unwrap();
    assert!(report.findings.is_empty(), "{:#?}", report.findings);
    assert!(report.clients > 0 && report.unsound_splits == 0, "{report}");
}

#[test]
fn random_threads_get_no_wrong_proof() {
    let report = xtask::fuzz::threads::search(JVOUCH.into(), 0..100, 100).unwrap();
    assert!(report.findings.is_empty(), "{:#?}", report.findings);
    assert!(report.broken.all >= 20 && report.kept.accepted >= 10, "{report}");
}
