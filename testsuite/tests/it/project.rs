//! A throwaway project, and runs of jvouch and the JDK's tools in it.

use std::collections::BTreeMap;
use std::io::Write;
use std::process::Command;

use camino::{Utf8Path, Utf8PathBuf};
use xtask::jdk::Jdk;

/// A library with an inline contract, and clients that keep and break it.
pub const SHARE: (&str, &str) = (
    "src/lib/Share.java",
    "package lib;\npublic class Share {\n    public static int of(int total, int heads) requires heads:pos { return total / heads; }\n}\n",
);
pub const GOOD_CLIENT: (&str, &str) = (
    "src/app/Main.java",
    "package app;\npublic class Main {\n    public static void main(String[] a) { System.out.println(lib.Share.of(6, 3)); }\n}\n",
);
pub const BAD_CLIENT: (&str, &str) = (
    "src/app/Main.java",
    "package app;\npublic class Main {\n    public static void main(String[] a) { System.out.println(lib.Share.of(6, 0)); }\n}\n",
);

/// Makes the JVM that runs javac create the file `paused`, and wait until that is gone.
pub const PAUSED_JVM: &str =
    "--backend=javac -J-XX:+UnlockDiagnosticVMOptions -J-XX:+PauseAtStartup -J-XX:PauseAtStartupFile=paused";

pub fn executable() -> Utf8PathBuf {
    std::env::var("JVOUCH").unwrap_or(env!("CARGO_BIN_EXE_jvouch-under-test").into()).into()
}

pub struct Project {
    /// Its name has a space and an accent, so that every test tries those.
    pub root: Utf8PathBuf,
    folder: tempfile::TempDir,
}

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Project {
        let folder = tempfile::tempdir().unwrap();
        let project = Project { root: Utf8Path::from_path(folder.path()).unwrap().join("my café"), folder };
        std::fs::create_dir(&project.root).unwrap();
        std::fs::create_dir(project.temporary_folder()).unwrap();
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    /// Saves as editors do, by renaming.
    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let (partial, path) = (self.folder.path().join("partial"), self.root.join(path));
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&partial, bytes).unwrap();
        std::fs::rename(partial, path).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.root.join(path)).unwrap()
    }

    pub fn has(&self, path: &str) -> bool {
        self.root.join(path).exists()
    }

    /// Every file below a folder, by its path from there.
    pub fn tree(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let folder = self.root.join(folder);
        let files = walkdir::WalkDir::new(&folder).into_iter().flatten().filter(|entry| entry.file_type().is_file());
        let name = |file: &walkdir::DirEntry| file.path().strip_prefix(&folder).unwrap().to_str().unwrap().to_owned();
        files.map(|file| (name(&file), std::fs::read(file.path()).unwrap())).collect()
    }

    pub fn classes(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        self.tree(folder).into_iter().filter(|(name, _)| name.ends_with(".class")).collect()
    }

    pub fn jar(&self, folder: &str, jar: &str) {
        let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        for (name, bytes) in self.tree(folder) {
            zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(&bytes).unwrap();
        }
        self.write(jar, zip.finish().unwrap().into_inner());
    }

    /// Where jvouch keeps its temporary files.
    pub fn temporary_folder(&self) -> Utf8PathBuf {
        self.root.with_file_name("temporary")
    }

    /// jvouch in this project, with a cache of its own. The arguments are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.in_project(&executable(), arguments);
        command.env("JVOUCH_CACHE_DIR", self.root.with_file_name("cache")).env("TMPDIR", self.temporary_folder());
        command
    }

    pub fn jvouch(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(arguments))
    }

    /// Runs a program of the JDK, which must succeed, and gives what it printed.
    pub fn tool(&self, name: &str, arguments: &str) -> String {
        Run::of(&mut self.in_project(&Jdk::discover().unwrap().tool(name), arguments)).accepted().stdout
    }

    fn in_project(&self, program: &Utf8Path, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.root).args(arguments.split_whitespace()).env("LC_ALL", "C.UTF-8");
        command.env_remove("CLASSPATH").env_remove("JDK_JAVAC_OPTIONS");
        command
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Run {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Run { status: output.status.code().unwrap_or(-1), stdout, stderr }
    }

    #[track_caller]
    pub fn accepted(self) -> Run {
        self.ends(0, "")
    }

    #[track_caller]
    pub fn rejected(self, message: &str) -> Run {
        self.ends(1, message)
    }

    #[track_caller]
    pub fn ends(self, status: i32, message: &str) -> Run {
        let matches = self.status == status && self.stderr.contains(message);
        assert!(
            matches,
            "wanted status {status} and {message:?}, got {}:\n{}{}",
            self.status, self.stdout, self.stderr
        );
        self
    }
}
