//! Lists the JDK's sidecars in `stdlib-specs/`, so that they are built into the binary.

use camino::Utf8Path;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let root = Utf8Path::new(&std::env::var("CARGO_MANIFEST_DIR")?).join("../../stdlib-specs");
    println!("cargo::rerun-if-changed={root}");
    let mut entries = String::new();
    for entry in walkdir::WalkDir::new(&root).sort_by_file_name() {
        let entry = entry?;
        let path = <&Utf8Path>::try_from(entry.path())?;
        if path.extension() == Some("jml") {
            let class = path.strip_prefix(&root)?.with_extension("").as_str().replace('\\', "/");
            entries += &format!("({class:?}, include_str!({path:?})),\n");
        }
    }
    std::fs::write(Utf8Path::new(&std::env::var("OUT_DIR")?).join("built_in_specs.rs"), format!("&[{entries}]"))?;
    Ok(())
}
