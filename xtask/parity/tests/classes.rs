//! The code generator against javac 25, on programs that have each construct and on random ones.

use std::process::Command;

/// Every class must be compiled here, read like javac's and pass the JVM's verifier.
fn assert_same(corpus: &str, flags: &[&str]) {
    let mut parity = Command::new(env!("CARGO_BIN_EXE_jvouch-parity"));
    let output = parity.args(["--only=classes", "--verify", corpus]).args(flags).output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && report.contains("; 0 files left to javac"), "{report}");
}

fn shapes(release: u32) -> String {
    format!("{}/shapes/{release}", env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn java_8_for_old_and_new_machines() {
    assert_same(&shapes(8), &["--release=8"]);
    assert_same(&shapes(8), &["--plain"]);
}

#[test]
fn java_17() {
    assert_same(&shapes(17), &["--release=17"]);
}

#[test]
fn java_25() {
    assert_same(&shapes(25), &[]);
}

#[test]
fn random_programs() {
    assert_same("random-100-1", &["--any-lines"]);
}
