//! `cargo xtask`: one module for each command. What they share is in the library, which the test suite uses too.

mod commands;

use clap::Parser;

fn main() -> anyhow::Result<()> {
    commands::Command::parse().run()
}
