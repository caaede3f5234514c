//! The options about modules that the type checker takes on trust, and that javac may refuse.

use camino::Utf8PathBuf;

use super::Job;
use crate::files;

/// An error says why the build is javac's.
pub(super) fn check(job: Job) -> Result<(), String> {
    let (javac, class_path) = (&job.options.javac, &job.libraries.class_path);
    let is_module = |name: &str| class_path.module(name).is_some();
    // javac warns of an incubator module.
    let is_root =
        |name: &str| name == "ALL-MODULE-PATH" || class_path.module(name).is_some_and(|it| !it.not_resolved_by_default);
    let are_readers = |list: &str| list.split(',').all(|it| it == "ALL-UNNAMED" || is_module(it));
    let is_plain = |option: &str, value: &str| match (option, value.split_once('=')) {
        ("--add-modules", None) => value.split(',').all(is_root),
        ("--add-exports", Some((package, readers))) => {
            package.split_once('/').is_some_and(|(module, _)| is_module(module)) && are_readers(readers)
        }
        ("--add-reads", Some((module, read))) => is_module(module) && are_readers(read),
        ("--patch-module", Some((module, path))) => is_module(module) && !path.is_empty(),
        _ => false,
    };
    for option in ["--add-modules", "--add-exports", "--add-reads", "--patch-module"] {
        if let Some(value) = javac.values(option).find(|value| !is_plain(option, value)) {
            return Err(format!("only javac judges {option} {value}"));
        }
    }
    match stray_source(job) {
        Some(path) => Err(format!("{path} is not on its module's source path")),
        None => Ok(()),
    }
}

/// If a module has a source path, javac wants each of its sources to lie there or in a patch.
fn stray_source(job: Job<'_>) -> Option<&Utf8PathBuf> {
    let javac = &job.options.javac;
    javac.value("--source-path").filter(|_| job.libraries.has_compiled_modules())?;
    let roots = javac.paths("--source-path").into_iter().chain(javac.patches().into_iter().map(|(_, root)| root));
    let roots: Vec<_> = roots.map(|root| files::absolute(&root)).collect();
    job.inputs.sources.keys().find(|source| !roots.iter().any(|root| files::absolute(source).starts_with(root)))
}
