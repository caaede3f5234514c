//! Makes a test of each file under `cases/`.

use std::path::Path;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=cases");
    let mut tests = String::new();
    for entry in walkdir::WalkDir::new("cases").sort_by_file_name() {
        let path = entry?.into_path();
        if let Some(case) = path.strip_prefix("cases")?.to_str().and_then(|case| case.strip_suffix(".java")) {
            let name = case.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
            tests += if case.starts_with("jdk25") { "#[ignore = \"needs JDK 25\"]\n" } else { "" };
            tests += &format!("#[test]\n#[allow(non_snake_case)]\nfn {name}() {{ check_case_file({path:?}) }}\n");
        }
    }
    Ok(std::fs::write(Path::new(&std::env::var("OUT_DIR")?).join("cases.rs"), tests)?)
}
