//! The options that change what a program means.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Arith {
    /// Integers wrap around.
    #[default]
    Java,
    /// An overflow is an error.
    Safe,
    /// Integers are unbounded.
    Math,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Verify {
    #[default]
    Specified,
    All,
    None,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Options {
    /// `--release` or `-source`.
    pub release: Option<u32>,
    pub enable_preview: bool,
    /// Whether spec comments and sidecars are read.
    pub read_specs: bool,
    pub arith: Arith,
    pub nullable_by_default: bool,
    pub verify: Verify,
    /// Packages, with dots. Each stands for those below it too.
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    /// The modules of `--add-modules`.
    pub add_modules: Vec<String>,
    /// The values of `--add-exports`: `module/package=reader,reader`.
    pub add_exports: Vec<String>,
    /// The values of `--add-reads`: `module=other,other`.
    pub add_reads: Vec<String>,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            release: None,
            enable_preview: false,
            read_specs: true,
            arith: Arith::default(),
            nullable_by_default: false,
            verify: Verify::default(),
            include: Vec::new(),
            exclude: Vec::new(),
            add_modules: Vec::new(),
            add_exports: Vec::new(),
            add_reads: Vec::new(),
        }
    }
}

impl Options {
    /// Whether `include` and `exclude` leave the package to be proved.
    pub fn proves_package(&self, package: &str) -> bool {
        let covers = |root: &String| {
            package.strip_prefix(root.as_str()).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        (self.include.is_empty() || self.include.iter().any(covers)) && !self.exclude.iter().any(covers)
    }
}
