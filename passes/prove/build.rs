//! Takes a digest of the prover's source, so that no cached verdict outlives the code that gave it.

use std::{fs, io};

fn main() -> io::Result<()> {
    let mut digest = blake3::Hasher::new();
    for folder in ["../ir/src", "../wp/src", "src"] {
        println!("cargo:rerun-if-changed={folder}");
        for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
            let entry = entry?;
            if entry.file_type().is_file() {
                digest.update(&fs::read(entry.path())?);
            }
        }
    }
    println!("cargo:rustc-env=PROVER_DIGEST={}", digest.finalize());
    Ok(())
}
