//! Real code, and how each of the two compilers is set up to read it.

use std::process::Command;
use std::sync::Arc;

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use jvouch_classfile::{ClassPath, ClassPathOptions, Jdk};
use jvouch_semantics::{Database, NewFile, Options};
use xtask::{jdk, maven};

pub const DEFAULT: [&str; 9] = [
    "java.base",
    "java.desktop",
    "java.xml",
    "java.net.http",
    "jdk.compiler",
    "com.google.guava:guava:33.4.8-jre+com.google.guava:failureaccess:1.0.3+org.jspecify:jspecify:1.0.0\
     +com.google.errorprone:error_prone_annotations:2.36.0+com.google.j2objc:j2objc-annotations:3.0.0",
    "org.apache.commons:commons-lang3:3.17.0",
    "com.fasterxml.jackson.core:jackson-databind:2.18.2+com.fasterxml.jackson.core:jackson-core:2.18.2\
     +com.fasterxml.jackson.core:jackson-annotations:2.18.2",
    "io.reactivex.rxjava3:rxjava:3.1.10+org.reactivestreams:reactive-streams:1.0.4",
];

pub struct Corpus {
    name: String,
    jdk: Jdk,
    pub release: Option<u32>,
    is_module: bool,
    pub root: Utf8PathBuf,
    /// Relative to `root`.
    pub files: Vec<Utf8PathBuf>,
    /// A library's own jar, so that one file can be compiled alone, and then its dependencies.
    jars: Vec<Utf8PathBuf>,
}

impl Corpus {
    pub fn open(description: &str, release: Option<u32>) -> Result<Corpus> {
        let jdk = jdk::find(25)?;
        let name = description.split('+').next().unwrap_or_default().to_owned();
        let is_module = !name.contains([':', '/', '-']);
        let (root, jars) = match name.contains(':') {
            _ if let Some((count, seed)) = name.strip_prefix("random-").and_then(|it| it.split_once('-')) => {
                let folder = xtask::fresh_folder(&name)?;
                crate::programs::write(&folder, count.parse()?, seed.parse()?)?;
                (folder, Vec::new())
            }
            _ if name.contains('/') => (Utf8PathBuf::from(&name), Vec::new()),
            true => (maven::sources(&name)?, description.split('+').map(maven::jar).collect::<Result<_>>()?),
            false => (jdk::module_sources(&jdk, &name)?, Vec::new()),
        };
        let all = xtask::files_below(&root, "java").into_iter();
        let relative = all.filter_map(|path| Some(path.strip_prefix(&root).ok()?.to_owned()));
        // A library is read from the class path, and for one release.
        let is_read =
            |path: &Utf8PathBuf| is_module || !(path.ends_with("module-info.java") || path.starts_with("META-INF"));
        Ok(Corpus {
            files: relative.filter(is_read).collect(),
            name,
            jdk,
            release: release.filter(|_| !is_module),
            is_module,
            root,
            jars,
        })
    }

    pub fn title(&self) -> &str {
        &self.name
    }

    /// A name for cached answers, which depend on the version of javac too.
    pub fn cache_name(&self, question: &str) -> String {
        let release = self.release.map(|it| format!("-for-{it}")).unwrap_or_default();
        // The files of a folder may change.
        let texts =
            self.files.iter().filter(|_| !self.is_module && self.jars.is_empty()).filter_map(|it| self.read(it).ok());
        let digest =
            texts.reduce(|all, text| all + &text).map(|it| format!("-{:.8}", blake3::hash(it.as_bytes()).to_hex()));
        format!("{}{}-{question}{release}-javac-{}", self.name, digest.unwrap_or_default(), self.jdk.version)
    }

    fn module(&self) -> Option<&str> {
        self.is_module.then_some(&self.name)
    }

    /// A database with no files, for sources that lie under `root`.
    pub fn empty_database(&self, root: &Utf8Path) -> Result<Database> {
        let mut options = ClassPathOptions::new(self.jdk.clone());
        options.class_path = self.jars.clone();
        options.release = self.release;
        options.patches.extend(self.module().map(|module| (module.to_owned(), root.to_owned())));
        Ok(Database::new(
            Arc::new(ClassPath::open(options)?),
            Options { read_specs: false, release: self.release, ..Options::default() },
        ))
    }

    pub fn database(&self) -> Result<Database> {
        let mut db = self.empty_database(&self.root)?;
        let read = |file: &Utf8PathBuf| Ok(NewFile::source(self.root.join(file), self.read(file)?));
        db.set_files(self.files.iter().map(read).collect::<Result<Vec<_>>>()?);
        Ok(db)
    }

    pub fn read(&self, file: &Utf8Path) -> Result<String> {
        Ok(std::fs::read_to_string(self.root.join(file))?)
    }

    /// Has javac compile all the files.
    pub fn compile(&self, flags: &[&str], output: &Utf8Path) -> Result<()> {
        let list = output.join("sources");
        xtask::write(&list, self.files.iter().map(|it| format!("{}\n", self.root.join(it))).collect::<String>())?;
        let mut javac = Command::new(self.jdk.tool("javac"));
        javac
            .args(["-J-XX:+UseSerialGC", "-J-XX:TieredStopAtLevel=1", "-proc:none", "-d", output.as_str()])
            .args(flags);
        match self.module() {
            Some(module) => javac.arg(format!("--patch-module={module}={}", self.root)),
            None => javac.arg("--class-path").arg(std::env::join_paths(&self.jars)?),
        };
        javac.args(self.release.map(|it| format!("--release={it}")));
        xtask::run(javac.arg(format!("@{list}"))).map(drop)
    }

    /// The classes in a folder that the JVM refuses, each with its reason.
    pub fn verify(&self, classes: &Utf8Path) -> Result<Vec<String>> {
        let mut java = Command::new(self.jdk.tool("java"));
        java.args([
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:+BytecodeVerificationLocal",
        ]);
        match self.module() {
            // No JVM starts on a java.base that joins its strings by `invokedynamic`, even one from javac.
            Some("java.base") => java.arg("-Dunlinked=true"),
            Some(module) => java.arg(format!("--patch-module={module}={classes}")).args(["--add-modules", module]),
            None => java
                .arg("--class-path")
                .arg(std::env::join_paths([classes].into_iter().chain(self.jars.iter().map(AsRef::as_ref)))?),
        };
        let output = xtask::run(java.arg(xtask::root().join("xtask/parity/Verify.java")).arg(classes))?;
        Ok(output.lines().map(str::to_owned).collect())
    }

    /// Runs `Oracle.java`, which explains the arguments.
    pub fn ask_javac(&self, question: &str, list: &str, root: &Utf8Path, output: &Utf8Path) -> Result<()> {
        let list_file = output.with_extension("list");
        std::fs::write(&list_file, list)?;
        let mut java = Command::new(self.jdk.tool("java"));
        java.args(["-Xss16m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"]);
        java.arg(xtask::root().join("xtask/parity/Oracle.java")).arg(question).arg(list_file).arg(output);
        java.arg(self.module().unwrap_or_default()).arg(root).arg(std::env::join_paths(&self.jars)?);
        xtask::run(&mut java).map(drop)
    }
}
