//! `cargo xtask codegen` for when the syntax crate, and so xtask, does not compile.

fn main() -> anyhow::Result<()> {
    xtask_codegen::update()
}
