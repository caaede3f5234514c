//! Both ways to install, tried outside the checkout.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};

use super::{Emulator, Platform};

/// Each is in `testsuite/examples`, and has a twin in `wrong`.
const EXAMPLES: [&str; 3] = ["Files.java", "Abs.java", "Stack.java"];
const LIBRARY: &str = "package lib;
public class Share {
    public static int of(int total, int heads) requires heads:pos { return total / heads; }
}";
const CLIENT: &str = "class Client { int half() { return lib.Share.of(6, HEADS); } }";

/// An installed jvouch, and a folder to try it in.
struct Trial<'a> {
    jvouch: Utf8PathBuf,
    folder: &'a Utf8Path,
    platform: Platform,
    emulator: Emulator,
}

pub fn archive(archive: &Utf8Path, platform: Platform) -> Result<()> {
    let temporary = tempfile::Builder::new().prefix("jvouch café ").tempdir()?;
    let folder: &Utf8Path = temporary.path().try_into()?;
    if platform.is_windows() {
        xtask::unzip(archive, "", folder)?;
    } else {
        xtask::run(Command::new("tar").current_dir(folder).args(["-xzf", archive.as_str()]))?;
    }
    let home = folder.read_dir_utf8()?.next().context("the archive is empty")??.into_path();
    let emulator = Emulator::of(platform).map_err(anyhow::Error::msg)?;
    emulator.prepare()?;
    let trial = Trial { jvouch: home.join(platform.executable()), folder, platform, emulator };
    trial.examples()?;
    trial.as_maven_calls_it()?;
    let named_paths = String::from_utf8_lossy(&std::fs::read(&trial.jvouch)?).into_owned();
    ensure!(!named_paths.contains(xtask::target().as_str()), "the executable names the checkout's target folder");
    if platform == Platform::HOST && home.join("share/jvouch.vsix").exists() {
        extension(&home.join("share/jvouch.vsix"), &folder.join("extension"))?;
    }

    // Without its own copy of cvc5 it must fail, or it has been using the build's.
    xtask::remove_folder(&home.join("lib/cvc5"))?;
    std::fs::create_dir(home.join("lib/cvc5"))?;
    trial.expect(&["check", "--no-cache", "--cross-check", "Abs.java"], 3, "lacks libcvc5")?;
    println!("the archive for {platform} works");
    Ok(())
}

/// The build folder is gone by the time that the installed executable runs.
pub fn cargo_install() -> Result<()> {
    let temporary = tempfile::tempdir()?;
    let folder: &Utf8Path = temporary.path().try_into()?;
    let mut cargo = Command::new("cargo");
    cargo.current_dir(folder).env_remove("DOCS_RS").env("XDG_DATA_HOME", folder.join("data"));
    cargo.args(["install", "--git", &format!("file://{}", xtask::root()), "jvouch"]);
    xtask::run(cargo.args(["--root", "installed", "--target-dir", "build"]))?;
    xtask::remove_folder(&folder.join("build"))?;
    let jvouch = folder.join("installed").join(Platform::HOST.executable());
    Trial { jvouch, folder, platform: Platform::HOST, emulator: Emulator::None }.examples()?;
    println!("cargo install works");
    Ok(())
}

/// The extension must choose the compiler that it holds, and that must run.
fn extension(vsix: &Utf8Path, folder: &Utf8Path) -> Result<()> {
    zip::ZipArchive::new(std::fs::File::open(vsix)?)?.extract(folder)?;
    let script = "process.stdout.write(require('./executable').executable('', process.cwd()))";
    let chosen = xtask::run(Command::new("node").current_dir(folder.join("extension")).args(["-e", script]))?;
    ensure!(chosen.ends_with(Platform::HOST.executable()), "the extension would start {chosen}");
    xtask::run(Command::new(chosen).arg("--version")).map(drop)
}

impl Trial<'_> {
    fn examples(&self) -> Result<()> {
        let examples = xtask::root().join("testsuite/examples");
        for name in EXAMPLES {
            // The cross-check sends cvc5 even the goals that jvouch would settle by itself.
            xtask::copy(&examples.join("wrong").join(name), &self.folder.join(name))?;
            self.expect(&["check", "--no-cache", "--cross-check", name], 1, ": error: [")?;
            xtask::copy(&examples.join(name), &self.folder.join(name))?;
            self.expect(&["check", "--no-cache", "--cross-check", name], 0, "")?;
        }
        self.expect(&["--no-cache", "--release", "17", "-d", "out", "Files.java"], 0, "")?;
        let mut java = Command::new(xtask::jdk::Jdk::discover()?.tool("java"));
        let printed = xtask::run(java.current_dir(self.folder).env("LC_ALL", "C.UTF-8").args(["-cp", "out", "Files"]))?;
        ensure!(printed.trim() == "memory holds 42", "the compiled example printed {printed}");
        Ok(())
    }

    /// Two modules, compiled through a stand-in for javac, with absolute paths in an argument file.
    fn as_maven_calls_it(&self) -> Result<()> {
        let path = |name: &str| self.emulator.path(&self.folder.join(name));
        let (suffix, separator) = if self.platform.is_windows() { (".exe", ";") } else { ("", ":") };
        self.expect(
            &["stand-in", "jdk", "--compiler", &self.emulator.path(&self.jvouch), "--receipt", "proved"],
            0,
            "",
        )?;
        let javac = self.folder.join(format!("jdk/bin/javac{suffix}"));
        let compile = |source: &str, text: &str, output: &str, status, message| {
            xtask::write(&self.folder.join(source), text)?;
            let class_path = [path(output), path("library"), String::new()].join(separator);
            let arguments = ["-d", &path(output), "-classpath", &class_path, &path(source), "--release", "17"];
            let lines = arguments.map(|it| format!("\"{}\"\n", it.replace('\\', "/")));
            xtask::write(&self.folder.join("arguments"), lines.concat())?;
            self.expect_of(&javac, &["@arguments"], status, message)
        };
        compile("lib/Share.java", LIBRARY, "library", 0, "")?;
        std::fs::remove_file(self.folder.join("proved")).context("an accepted build left no receipt")?;
        compile("Client.java", &CLIENT.replace("HEADS", "0"), "client", 1, "Client.java:1: error: [precondition]")?;
        let is_left = |name: &str| self.folder.join(name).exists();
        ensure!(!is_left("proved") && !is_left("client/Client.class"), "a rejected build left its output");
        compile("Client.java", &CLIENT.replace("HEADS", "2"), "client", 0, "")?;
        ensure!(is_left("client/Client.class"), "an accepted build left no class file");
        Ok(())
    }

    fn expect(&self, arguments: &[&str], status: i32, message: &str) -> Result<()> {
        self.expect_of(&self.jvouch, arguments, status, message)
    }

    fn expect_of(&self, program: &Utf8Path, arguments: &[&str], status: i32, message: &str) -> Result<()> {
        let mut command = self.emulator.command(program);
        command.current_dir(self.folder).env("LC_ALL", "C.UTF-8").env("JVOUCH_CACHE_DIR", "cache");
        let output = command.env_remove("JVOUCH_CVC5_DIR").env_remove("LD_LIBRARY_PATH").args(arguments).output()?;
        let said = String::from_utf8_lossy(&output.stderr);
        let is_right = output.status.code() == Some(status) && said.contains(message);
        ensure!(
            is_right,
            "{arguments:?} should give status {status} and {message:?}, but gave {}:\n{said}",
            output.status
        );
        Ok(())
    }
}
