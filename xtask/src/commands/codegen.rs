//! `cargo xtask codegen`.

/// Generate the typed nodes of the syntax crate from compiler/syntax/java.ungram
#[derive(clap::Args)]
pub struct Codegen {}

impl Codegen {
    pub fn run(self) -> anyhow::Result<()> {
        xtask_codegen::update()
    }
}
