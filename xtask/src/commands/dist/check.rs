//! Both ways to install, tried outside the checkout.

use std::process::Command;

use anyhow::{Result, ensure};
use camino::Utf8Path;

const SOURCE: &str = "class Share {
    static int of(int total, int heads) requires heads:pos ensures !return:neg {
        return total > 0 ? total / heads : FALLBACK;
    }
    public static void main(String[] arguments) { System.out.print(of(6, 3)); }
}";

pub fn archive(archive: &Utf8Path, name: &str) -> Result<()> {
    let temporary = tempfile::Builder::new().prefix("jvouch café ").tempdir()?;
    let folder: &Utf8Path = temporary.path().try_into()?;
    xtask::run(Command::new("tar").current_dir(folder).args(["-xzf", archive.as_str()]))?;
    let home = folder.join(name);
    let jvouch = home.join("bin/jvouch");
    proves_and_rejects(&jvouch, folder)?;
    let named_paths = String::from_utf8_lossy(&std::fs::read(&jvouch)?).into_owned();
    ensure!(!named_paths.contains(xtask::target().as_str()), "the executable names the checkout's target folder");

    // Without its own copy of cvc5 it must fail, or it has been using the build's.
    xtask::remove_folder(&home.join("lib/cvc5"))?;
    std::fs::create_dir(home.join("lib/cvc5"))?;
    ensure!(compile(&jvouch, folder, "total")?.contains("lib/cvc5"), "the archive does not use its own cvc5");
    println!("the archive works");
    Ok(())
}

/// The build folder is gone by the time that the installed executable runs.
pub fn cargo_install() -> Result<()> {
    let temporary = tempfile::tempdir()?;
    let folder: &Utf8Path = temporary.path().try_into()?;
    let mut cargo = Command::new("cargo");
    cargo.current_dir(folder).env("DOCS_RS", "1").env("XDG_DATA_HOME", folder.join("data"));
    cargo.args(["install", "--git", &format!("file://{}", xtask::root()), "jvouch"]);
    xtask::run(cargo.args(["--root", "installed", "--target-dir", "build"]))?;
    xtask::remove_folder(&folder.join("build"))?;
    proves_and_rejects(&folder.join("installed/bin/jvouch"), folder)?;
    println!("cargo install works");
    Ok(())
}

fn proves_and_rejects(jvouch: &Utf8Path, folder: &Utf8Path) -> Result<()> {
    let rejection = compile(jvouch, folder, "total")?;
    ensure!(rejection.contains("[postcondition]"), "a wrong program was not rejected:\n{rejection}");
    ensure!(!folder.join("out/Share.class").exists(), "a wrong program was compiled");
    let messages = compile(jvouch, folder, "0")?;
    ensure!(messages.is_empty(), "a right program was not accepted:\n{messages}");
    let java = xtask::jdk::Jdk::discover()?.tool("java");
    let printed =
        xtask::run(Command::new(java).current_dir(folder).env("LC_ALL", "C.UTF-8").args(["-cp", "out", "Share"]))?;
    ensure!(printed == "2", "the compiled program printed {printed}");
    Ok(())
}

/// What jvouch says of the sample.
fn compile(jvouch: &Utf8Path, folder: &Utf8Path, fallback: &str) -> Result<String> {
    xtask::write(&folder.join("Share.java"), SOURCE.replace("FALLBACK", fallback))?;
    let mut command = Command::new(jvouch);
    command.current_dir(folder).env("LC_ALL", "C.UTF-8").env_remove("JVOUCH_CVC5_DIR").env_remove("LD_LIBRARY_PATH");
    // The dump sends cvc5 even the goals that jvouch would settle by itself.
    let output = command.args(["--no-cache", "--dump=smt", "-d", "out", "Share.java"]).output()?;
    Ok(String::from_utf8_lossy(&output.stderr).into_owned())
}
