//! Verdicts do not depend on what should not matter. `cargo xtask stability` tries all cases, and more seeds.

use xtask::stability::{Change, Trial};

use crate::project::{Project, executable};

#[test]
fn jobs_file_order_names_and_unrelated_edits_change_no_verdict() {
    let changes = [Change::Jobs, Change::FileOrder, Change::Renaming, Change::Edit];
    for file in ["examples/wrong/Playlist.java", "cases/heap/ArrayStack.java", "cases/typelike/inheritance.java"] {
        let project = Project::new(&[]);
        let trial = Trial { jvouch: &executable(), folder: &project.root, changes: &changes };
        let differences = trial.differences(&xtask::root().join("testsuite").join(file), 1).unwrap();
        assert!(differences.is_empty(), "{}", differences.join("\n"));
    }
}
