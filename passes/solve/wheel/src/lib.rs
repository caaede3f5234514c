//! Obtains cvc5: the libraries and licences in its makers' Python wheel, fetched by pip and kept once per user.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

pub const VERSION: &str = "1.4.2";

/// Operating system, architecture, the wheel's platform tag and its SHA-256 digest.
const WHEELS: [(&str, &str, &str, &str); 5] = [
    ("linux", "x86_64", "manylinux2014_x86_64", "fad09688fd0ee6ef6e8ce81fbf7e2ebaab466bd1b4bd6fefe0dd24ca772d089f"),
    ("linux", "aarch64", "manylinux2014_aarch64", "900375f5cd4771a7276f1e9f2fcd06899fae5a959e5abfba5d7c5b804f9da597"),
    ("macos", "x86_64", "macosx_10_13_x86_64", "35d28a657f7c91c17836187645cd660ef4c85f9d5bb25c3d290a587478e12511"),
    ("macos", "aarch64", "macosx_11_0_arm64", "6dded9cb06c8c87e21cf9a60d5c0590954cfb34178890beb5cce7922c91e2c0a"),
    ("windows", "x86_64", "win_amd64", "ed05c429944a66358134c04433a3f01d9093e3a0ae48d2b7dc14e9b087bcc2a2"),
];

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

/// The folder of the libraries for a platform, named as in [`env::consts`]. It lies in the user's data folder, so
/// that an installed `jvouch` still finds it, and in `fallback` if that cannot be written.
pub fn obtain(system: &str, processor: &str, fallback: &Path) -> Result<PathBuf> {
    let (.., platform, digest) =
        WHEELS.iter().find(|it| (it.0, it.1) == (system, processor)).ok_or("it has no wheel for this platform")?;
    let home = data_directory().filter(|it| fs::create_dir_all(it).is_ok()).unwrap_or_else(|| fallback.to_owned());
    let directory = home.join(format!("cvc5-{VERSION}-{platform}"));
    if !directory.is_dir() {
        let staging = tempfile::tempdir_in(&home)?;
        let unpacked = staging.path().join("unpacked");
        unpack(&download(staging.path(), platform, digest)?, &unpacked)?;
        // Another build may have got there first.
        fs::rename(&unpacked, &directory).or_else(|error| if directory.is_dir() { Ok(()) } else { Err(error) })?;
    }
    Ok(directory)
}

fn data_directory() -> Option<PathBuf> {
    let variable = if cfg!(windows) { "LOCALAPPDATA" } else { "XDG_DATA_HOME" };
    let shared = env::var_os(variable).map(PathBuf::from).filter(|it| it.is_absolute());
    Some(shared.or_else(|| Some(env::home_dir()?.join(".local/share")))?.join("jvouch"))
}

fn pip() -> Result<Command> {
    let pip_of = |python: &str| {
        let mut command = Command::new(python);
        command.args(["-m", "pip"]);
        command
    };
    let works = |python: &&str| pip_of(python).arg("--version").output().is_ok_and(|it| it.status.success());
    Ok(["python3", "python", "py"].into_iter().find(works).map(pip_of).ok_or("no Python with pip is on the PATH")?)
}

/// pip knows the user's index and proxy, and refuses a file with another digest.
fn download(into: &Path, platform: &str, digest: &str) -> Result<PathBuf> {
    let requirements = into.join("requirements.txt");
    fs::write(&requirements, format!("cvc5=={VERSION} --hash=sha256:{digest}\n"))?;
    let output = pip()?
        .args(["download", "--quiet", "--no-deps", "--require-hashes", "--only-binary=:all:"])
        .args(["--python-version=3.11", "--implementation=cp", "--platform", platform, "--requirement"])
        .arg(&requirements)
        .arg("--dest")
        .arg(into)
        .output()?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).replace('\n', " ").into());
    }
    let mut files = fs::read_dir(into)?.flatten().map(|entry| entry.path());
    Ok(files.find(|path| path.extension().is_some_and(|it| it == "whl")).ok_or("pip left no wheel")?)
}

fn unpack(wheel: &Path, into: &Path) -> Result<()> {
    fs::create_dir_all(into.join("licenses"))?;
    let mut archive = zip::ZipArchive::new(fs::File::open(wheel)?)?;
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index)?;
        let Some((folder, name)) = entry.name().rsplit_once('/').filter(|_| entry.is_file()) else { continue };
        let destination = match folder {
            "cvc5.libs" | "cvc5/.dylibs" => into.join(name),
            _ if folder.ends_with("/licenses") => into.join("licenses").join(name),
            _ => continue,
        };
        io::copy(&mut entry, &mut fs::File::create(destination)?)?;
    }
    Ok(())
}
