//! From javac's command line to where classes and sources are sought, and which modules are compiled.

use camino::{Utf8Path, Utf8PathBuf};
use itertools::Itertools;
use jvouch_classfile::{
    ClassFile, ClassPathOptions, CompiledModule, Declaration, Exports, Jdk, ModuleDescriptor, Requires,
};
use jvouch_syntax::ast::{self, AstNode};
use jvouch_syntax::{NodeExt, ParseOptions, SyntaxKind};

use super::Options;
use super::javac_arguments::{PATH_SEPARATOR, split_path};
use crate::{Error, Result, files};

const MODULE_FILE: &str = "module-info.java";

impl Options {
    /// `sources` are the files that javac is given.
    pub(crate) fn class_path_options(&self, sources: &[Utf8PathBuf]) -> Result<ClassPathOptions> {
        let javac = &self.javac;
        let boot_flags = ["-Xbootclasspath/p:", "-Xbootclasspath:", "-Xbootclasspath/a:"];
        let boot = boot_flags.iter().filter_map(|prefix| javac.suffix(prefix)).chain(javac.value("-bootclasspath"));
        let names = |option| javac.values(option).flat_map(|list| list.split(',')).map(str::to_owned).collect();
        let values = |option| javac.values(option).map(str::to_owned).collect();
        let (release, source) = (javac.release("--release")?, javac.release("-source")?);
        let has_modules = release.or(source).is_none_or(|level| level > 8);
        let compiled_modules = if has_modules { self.compiled_modules(sources) } else { Vec::new() };
        Ok(ClassPathOptions {
            jdk: match javac.value("--system") {
                None | Some("none") => self.jdk.clone(),
                Some(home) => {
                    Jdk::at(home.into()).map_err(|_| Error::usage(format!("illegal argument for --system: {home}")))?
                }
            },
            release,
            source,
            target: javac.release("-target")?,
            boot_class_path: boot.flat_map(split_path).collect(),
            class_path: self.class_path(),
            source_path: javac.value("--source-path").filter(|_| compiled_modules.is_empty()).map(split_path),
            prefers_source: javac.suffix("-Xprefer:") == Some("source"),
            upgrade_module_path: javac.paths("--upgrade-module-path"),
            module_path: javac.paths("--module-path"),
            patches: javac.patches(),
            compiled_modules,
            add_modules: names("--add-modules"),
            limit_modules: names("--limit-modules"),
            add_exports: values("--add-exports"),
            add_reads: values("--add-reads"),
        })
    }

    /// The modules under `--module-source-path`, each with a root of its sources.
    pub fn module_source_roots(&self) -> Vec<(String, Utf8PathBuf)> {
        let of_pattern = |pattern: String| -> Vec<(String, Utf8PathBuf)> {
            let (parent, below) = pattern.split_once('*').unwrap_or((&pattern, ""));
            let modules = Utf8Path::new(parent).read_dir_utf8().into_iter().flatten().flatten();
            modules.map(|it| (it.file_name().into(), format!("{}{below}", it.path()).into())).sorted().collect()
        };
        let of_value = |value: &str| -> Vec<(String, Utf8PathBuf)> {
            match value.split_once('=') {
                Some((module, path)) => split_path(path).into_iter().map(|root| (module.to_owned(), root)).collect(),
                None => value.split(PATH_SEPARATOR).flat_map(expand_braces).flat_map(of_pattern).collect(),
            }
        };
        let all = self.javac.values("--module-source-path").flat_map(of_value).filter(|(_, root)| root.is_dir());
        let all = all.collect_vec();
        let is_module = |name: &str| all.iter().any(|(other, root)| other == name && root.join(MODULE_FILE).is_file());
        all.iter().filter(|(name, _)| is_module(name)).cloned().collect()
    }

    fn compiled_modules(&self, sources: &[Utf8PathBuf]) -> Vec<CompiledModule> {
        let output = self.output().filter(|_| !self.run.ignores_output);
        let patches = self.javac.patches();
        let holds_a_source = |root: &Utf8Path| sources.iter().any(|it| files::absolute(it).starts_with(root));
        let mut patched = patches.iter().filter(|(_, root)| holds_a_source(&files::absolute(root))).map(|it| &it.0);
        if self.javac.value("--module-source-path").is_none() {
            let source_path = self.javac.paths("--source-path");
            let named = sources.iter().find(|source| source.file_name() == Some(MODULE_FILE)).cloned();
            let declaration = (named.or_else(|| module_file(&source_path)).and_then(|file| self.declaration_in(file)))
                .or_else(|| declaration_in_output(output?))
                .or_else(|| patched.next().cloned().map(Declaration::Patched));
            let module = |declaration| CompiledModule { declaration, output: output.map(Into::into), source_path };
            return Vec::from_iter(declaration.map(module));
        }
        let declared = self.module_source_roots().into_iter().into_group_map().into_iter().sorted();
        let declared = declared.filter_map(|(_, roots)| Some((self.declaration_in(module_file(&roots)?)?, roots)));
        let all = declared.chain(patched.map(|name| (Declaration::Patched(name.clone()), Vec::new())));
        let module = |(declaration, source_path): (Declaration, _)| {
            let output = output.map(|output| output.join(declaration.name()));
            CompiledModule { declaration, output, source_path }
        };
        all.unique_by(|(declaration, _)| declaration.name().to_owned()).map(module).collect()
    }

    fn declaration_in(&self, file: Utf8PathBuf) -> Option<Declaration> {
        let bytes = std::fs::read(&file).ok()?;
        let text = self.encoding().ok()?.decode(&bytes).0;
        let root = jvouch_syntax::parse(&text, ParseOptions { spec_comments: false }).root();
        let module = ast::SourceFile::cast(root)?.module_decl()?;
        let directives = |kind| module.directives().filter(move |it| it.kind() == kind);
        let requires = directives(SyntaxKind::RequiresDirective).filter_map(|node| {
            let (transitive, is_static) = (node.has(SyntaxKind::TransitiveKw), node.has(SyntaxKind::StaticKw));
            Some(Requires { module: node.subject()?.dotted(), transitive, is_static })
        });
        let exports = directives(SyntaxKind::ExportsDirective).filter_map(|node| {
            let to = node.targets().map(|name| name.dotted()).collect();
            Some(Exports { package: node.subject()?.dotted().replace('.', "/"), to })
        });
        let descriptor = ModuleDescriptor {
            name: module.path()?.dotted(),
            requires: requires.collect(),
            exports: exports.collect(),
            ..ModuleDescriptor::default()
        };
        Some(Declaration::Source(file, descriptor))
    }
}

fn module_file(roots: &[Utf8PathBuf]) -> Option<Utf8PathBuf> {
    roots.iter().map(|root| root.join(MODULE_FILE)).find(|file| file.is_file())
}

fn declaration_in_output(output: &Utf8Path) -> Option<Declaration> {
    ClassFile::parse(&std::fs::read(output.join("module-info.class")).ok()?).ok()?.module.map(Declaration::Output)
}

/// `s/{a,b{c,d}}` stands for `s/a`, `s/bc` and `s/bd`.
fn expand_braces(pattern: &str) -> Vec<String> {
    let Some((before, rest)) = pattern.split_once('{') else { return vec![pattern.to_owned()] };
    let (mut depth, mut start, mut choices) = (0, 0, Vec::new());
    for (at, letter) in rest.char_indices() {
        match letter {
            ',' | '}' if depth == 0 => choices.push(&rest[std::mem::replace(&mut start, at + 1)..at]),
            '{' => depth += 1,
            '}' => depth -= 1,
            _ => {}
        }
        if letter == '}' && start == at + 1 {
            return choices
                .iter()
                .flat_map(|choice| expand_braces(&format!("{before}{choice}{}", &rest[start..])))
                .collect();
        }
    }
    vec![pattern.to_owned()]
}

#[cfg(test)]
mod tests {
    #[test]
    fn braces_nest_and_multiply() {
        assert_eq!(super::expand_braces("s/{a,b{c,d}}/{,e}"), ["s/a/", "s/a/e", "s/bc/", "s/bc/e", "s/bd/", "s/bd/e"]);
    }
}
