//! The licences of jvouch, of cvc5, and of the crates that are linked in.

use std::process::Command;

use anyhow::{Context, Result};
use camino::Utf8Path;

pub fn collect(platform: super::Platform, folder: &Utf8Path) -> Result<()> {
    copy_notices(xtask::root(), &folder.join("jvouch"))?;
    xtask::copy(&platform.solver()?.join("licenses"), &folder.join("cvc5"))?;
    let cargo =
        |arguments: &str| xtask::run(Command::new("cargo").current_dir(xtask::root()).args(arguments.split(' ')));
    let target = platform.rust_target();
    let linked = cargo(&format!("tree --package jvouch --edges normal,no-proc-macro --prefix none --target {target}"))?;
    let metadata: serde_json::Value =
        serde_json::from_str(&cargo(&format!("metadata --format-version 1 --filter-platform {target}"))?)?;
    let mut index = String::new();
    for package in metadata["packages"].as_array().context("cargo listed no packages")? {
        let field = |name: &str| package[name].as_str().unwrap_or_default();
        let label = format!("{} v{}", field("name"), field("version"));
        if linked.lines().any(|line| line.split(" (").next() == Some(&label)) {
            index += &format!("{label}: {}\n", field("license"));
            let sources = Utf8Path::new(field("manifest_path")).with_file_name("");
            copy_notices(&sources, &folder.join("crates").join(label.replace(' ', "-")))?;
        }
    }
    xtask::write(&folder.join("crates/INDEX"), index)
}

fn copy_notices(from: &Utf8Path, to: &Utf8Path) -> Result<()> {
    let is_notice =
        |name: &str| ["LICEN", "COPYING", "NOTICE", "UNLICENSE"].iter().any(|start| name.starts_with(start));
    let mut notices = from.read_dir_utf8()?.flatten().filter(|entry| is_notice(&entry.file_name().to_uppercase()));
    notices.try_for_each(|notice| xtask::copy(notice.path(), &to.join(notice.file_name())))
}
