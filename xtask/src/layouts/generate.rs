//! A random command line, and the files that it names. Each copy of the class `p.K` has an `ID` of its own.

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};

use super::class_files::{Module, constant_class};
use super::disk::{self, Entry};

const SEPARATOR: &str = if cfg!(windows) { ";" } else { ":" };

/// What differs between the layout that javac gets and its twin for jvouch.
pub struct Variant<'a> {
    /// The contract of the method that returns `p.K.ID`.
    pub contract: &'a str,
    /// Whether each `K.java` has an inline clause, so that it must be erased.
    pub has_inline_clauses: bool,
}

struct Generator<'a> {
    random: fastrand::Rng,
    folder: &'a Utf8Path,
    variant: &'a Variant<'a>,
    counter: i32,
    arguments: Vec<String>,
}

/// Writes the layout of a seed, and gives its command line. The class files go to `out`.
pub fn generate(seed: u64, folder: &Utf8Path, variant: &Variant) -> Result<Vec<String>> {
    crate::remove_folder(folder)?;
    let mut generator =
        Generator { random: fastrand::Rng::with_seed(seed), folder, variant, counter: 0, arguments: vec![] };
    generator.command_line()?;
    Ok(generator.arguments)
}

impl Generator<'_> {
    fn command_line(&mut self) -> Result<()> {
        self.add(&["-proc:none", "-d", self.folder.join("out").as_str()]);
        for (flag, chance) in [("-Xprefer:source", 5), ("-implicit:none", 5)] {
            self.perhaps(chance, &[flag]);
        }
        let levels: [&[&str]; 5] =
            [&["--release", "11"], &["-source", "11"], &["-source", "9", "-target", "9"], &[], &[]];
        let level = self.pick(&levels);
        let class_path = self.path(true)?;
        self.add(&["-cp", &class_path]);
        let client = match self.random.u8(..10) {
            0 => {
                self.add(&["--release", "8"]);
                return self.unnamed_module().and_then(|client| self.client(&client));
            }
            1..4 => self.unnamed_module()?,
            4..6 => self.module_path().and_then(|()| self.unnamed_module())?,
            6..9 => self.module_path().and_then(|()| self.named_module())?,
            _ => self.module_path().and_then(|()| self.many_modules())?,
        };
        self.add(level);
        self.client(&client)
    }

    fn client(&mut self, root: &Utf8Path) -> Result<()> {
        let (file, contract) = (root.join("app/Use.java"), self.variant.contract);
        self.add(&[file.as_str()]);
        let members = format!("static final int ID = p.K.ID;\n//@ {contract}\nstatic int id() {{ return p.K.ID; }}");
        crate::write(&file, format!("package app;\nclass Use {{\n{members}\n}}\n"))
    }

    fn unnamed_module(&mut self) -> Result<Utf8PathBuf> {
        if self.random.bool() {
            let source_path = self.path(false)?;
            self.add(&["-sourcepath", &source_path]);
        }
        Ok(self.folder.join("client"))
    }

    /// One module, declared by a named file, on the source path or in the output folder, or else patched.
    fn named_module(&mut self) -> Result<Utf8PathBuf> {
        let (root, module) = (self.folder.join("client"), self.client_module());
        let (own, mut earlier) = (self.copies(0.0, 0.4), self.copies(0.3, 0.0));
        disk::write(&root, &own)?;
        let declared = self.random.u8(..4);
        match declared {
            0 | 1 => crate::write(&root.join("module-info.java"), module.source())?,
            2 => earlier.push(Entry::new("module-info.class", module.class_file())),
            _ => {
                let patched = self.pick(&["a", "top"]);
                self.add(&["--patch-module", &format!("{patched}={root}")]);
            }
        }
        if declared == 0 {
            self.add(&[root.join("module-info.java").as_str()]);
        }
        if declared == 1 || (declared != 3 && self.random.bool()) {
            self.add(&["-sourcepath", root.as_str()]);
        }
        self.perhaps(5, &["--add-reads", "app=ALL-UNNAMED"]);
        disk::write(&self.folder.join("out"), &earlier).map(|()| root)
    }

    fn many_modules(&mut self) -> Result<Utf8PathBuf> {
        let (root, module) = (self.folder.join("modules/app/java"), self.client_module());
        crate::write(&root.join("module-info.java"), module.source())?;
        let library = Module { name: "a", exports: Some(&[]), ..Module::default() };
        crate::write(&self.folder.join("modules/a/java/module-info.java"), library.source())?;
        let (sources, earlier) = (self.copies(0.0, 1.0), self.copies(0.3, 0.0));
        disk::write(&self.folder.join(self.pick(&["modules/a/java", "modules/a/made"])), &sources)?;
        disk::write(&self.folder.join("out/a"), &earlier)?;
        self.add(&["--module-source-path", &format!("{}/modules/*/{{java,made}}", self.folder)]);
        Ok(root)
    }

    fn client_module(&mut self) -> Module<'static> {
        let requires = self.pick(&[None, Some(("a", false)), Some(("a", false)), Some(("top", false))]);
        Module { name: "app", requires, exports: None }
    }

    fn module_path(&mut self) -> Result<()> {
        let top = Module { name: "top", requires: Some(("a", self.random.bool())), exports: None };
        disk::write(&self.folder.join("top"), &[Entry::new("module-info.class", top.class_file())])?;
        let mut path = vec![self.folder.join("top").into_string()];
        for name in &["a", self.pick(&["a", "b"])][..self.random.usize(1..=2)] {
            let (folder, mut entries) = (self.fresh_path(""), self.copies(0.9, 0.2));
            let exports = self.pick::<Option<&[&str]>>(&[Some(&[]), Some(&[]), Some(&["app"]), None]);
            let extension = self.pick(&["", ".jar", ".jar", ".jmod"]);
            if extension != ".jar" || self.random.bool() {
                entries.push(Entry::new("module-info.class", Module { name, requires: None, exports }.class_file()));
            }
            if extension == ".jar" {
                self.add_versions(&mut entries, "");
            }
            let module = folder.join(format!("{name}{extension}"));
            disk::write(&module, &entries)?;
            path.push(if self.random.bool() { folder } else { module }.into_string());
        }
        self.add(&["-p", &path.join(SEPARATOR)]);
        let root = self.pick(&["a", "top", "ALL-MODULE-PATH"]);
        self.perhaps(2, &["--add-modules", root]);
        let reader = self.pick(&["a/p=ALL-UNNAMED", "a/p=app"]);
        self.perhaps(6, &["--add-exports", reader]);
        Ok(())
    }

    fn path(&mut self, has_classes: bool) -> Result<String> {
        let entries = (0..self.random.usize(1..=3)).map(|_| self.container(has_classes).map(Utf8PathBuf::into_string));
        Ok(entries.collect::<Result<Vec<_>>>()?.join(SEPARATOR))
    }

    /// A folder or an archive, whose manifest may name another.
    fn container(&mut self, has_classes: bool) -> Result<Utf8PathBuf> {
        let extension = self.pick(&["", "", ".jar", ".jar", ".zip"]);
        let (path, mut entries) = (self.fresh_path(extension), self.copies(if has_classes { 0.45 } else { 0.2 }, 0.4));
        if !extension.is_empty() {
            let mut class_path = String::new();
            if self.random.u8(..3) == 0 {
                let named = self.container(has_classes)?;
                let name = named.file_name().unwrap_or_default().replace(' ', "%20");
                class_path = format!("Class-Path: absent.jar {}{name}", self.pick(&["", "./", "\n "]));
            }
            self.add_versions(&mut entries, &class_path);
        }
        disk::write(&path, &entries).map(|()| path)
    }

    /// Adds a manifest with this line, and perhaps a copy of `p.K` for a later release.
    fn add_versions(&mut self, entries: &mut Vec<Entry>, line: &str) {
        let mut lines = vec!["Manifest-Version: 1.0", line];
        if self.random.u8(..3) == 0 {
            lines.push(self.pick(&["Multi-Release: true", "multi-release: TRUE", "Multi-Release: false"]));
            let folder = format!("META-INF/versions/{}", self.pick(&[9, 11, 17, 99]));
            let copies = self.copies(1.0, 0.0).into_iter();
            entries.extend(copies.map(|copy| Entry { name: format!("{folder}/{}", copy.name), ..copy }));
        }
        lines.retain(|line| !line.is_empty());
        let text = lines.join("\n") + self.pick(&["\n\n", "\n", "\n", ""]);
        entries.push(Entry::new("META-INF/MANIFEST.MF", text.replace('\n', self.pick(&["\n", "\r\n", "\r"]))));
    }

    /// The class file and the source of `p.K`, each with its chance.
    fn copies(&mut self, of_class: f32, of_source: f32) -> Vec<Entry> {
        let mut entries = Vec::new();
        for (name, chance) in [("p/K.class", of_class), ("p/K.java", of_source)] {
            self.counter += 1;
            let (id, clause) = (self.counter, if self.variant.has_inline_clauses { "requires true" } else { "" });
            let source =
                format!("package p; public class K {{ public static final int ID = {id}; K() {clause} {{}} }}");
            let bytes = if name.ends_with("class") { constant_class(id) } else { source.into() };
            let entry = Entry { hour: self.random.u8(10..13), ..Entry::new(name, bytes) };
            entries.extend((self.random.f32() < chance).then_some(entry));
        }
        self.random.shuffle(&mut entries);
        entries
    }

    fn fresh_path(&mut self, extension: &str) -> Utf8PathBuf {
        self.counter += 1;
        self.folder.join(format!("entry {}{extension}", self.counter))
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    fn add(&mut self, arguments: &[&str]) {
        self.arguments.extend(arguments.iter().map(|&argument| argument.to_owned()));
    }

    fn perhaps(&mut self, one_in: u8, arguments: &[&str]) {
        if self.random.u8(..one_in) == 0 {
            self.add(arguments);
        }
    }
}
