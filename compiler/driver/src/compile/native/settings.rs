//! Which command lines the code generator can serve, and what they ask of it.

use jvouch_codegen::{DebugInfo, Settings};
use jvouch_semantics::LATEST_RELEASE;

use crate::Options;
use crate::options::JavacArguments;

const OLDEST_RELEASE: u32 = 8;

/// The options with a value that mean here all that they mean to javac.
const OPTIONS: &str = "-d -s -h -encoding --release -source -target --class-path --source-path --module-path --patch-module \
    --add-modules --add-exports --add-reads --module-version --processor-path -Xmaxerrs -Xmaxwarns";
const FLAGS: &str = "-g -g:none -nowarn -parameters -proc:none -proc:full -implicit:none -implicit:class -Xlint:none \
    -Xlint:-options -Xpkginfo:always -Xpkginfo:legacy -Xprefer:source -Xprefer:newer -XDuseUnsharedTable=true";

/// An error says why the build is javac's.
pub(super) fn of(options: &Options) -> Result<Settings, String> {
    let javac = &options.javac;
    let is_known = |name: &str| OPTIONS.split_whitespace().chain(FLAGS.split_whitespace()).any(|known| known == name);
    let is_debug = |name: &str| {
        name.strip_prefix("-g:").is_some_and(|list| list.split(',').all(|it| ["source", "lines", "vars"].contains(&it)))
    };
    // Flags for javac's JVM mean nothing without one, unless they set a property that javac reads.
    let tunes_jvm = |name: &str| name.starts_with("-J-X") || name.starts_with("-J-Dfile.encoding=");
    let unknown = javac.names().find(|it| !is_known(it) && !is_debug(it) && !tunes_jvm(it));
    if let Some(argument) = unknown.or(javac.class_names.first().map(String::as_str)) {
        return Err(format!("only javac implements {argument}"));
    }
    if options.project.runtime_checks {
        return Err("only javac compiles run-time checks".into());
    }
    if options.run.record_runs.is_some() {
        return Err("only javac compiles code that records its runs".into());
    }
    // A plugin there may start by itself, even under `-proc:none`.
    if !javac.paths("--processor-path").is_empty() {
        return Err("only javac runs annotation processors".into());
    }
    if ["-Xmaxerrs", "-Xmaxwarns"].iter().flat_map(|it| javac.values(it)).any(|it| it.parse::<u32>().is_err()) {
        return Err("only javac judges this limit on its messages".into());
    }
    let module_version = javac.value("--module-version");
    if module_version
        .is_some_and(|it| !it.starts_with(|first: char| first.is_ascii_digit()) || it.ends_with(['-', '+']))
    {
        return Err("only javac judges this module version".into());
    }
    Ok(Settings {
        target: target(options)?,
        debug: debug_info(javac),
        parameter_names: javac.has_flag("-parameters"),
        module_version: module_version.map(str::to_owned),
        writes_every_package_info: javac.suffix("-Xpkginfo:") == Some("always"),
    })
}

fn target(options: &Options) -> Result<u32, String> {
    let (javac, latest) = (&options.javac, options.jdk.feature);
    if latest > LATEST_RELEASE {
        return Err(format!("the JDK is newer than {LATEST_RELEASE}"));
    }
    let level = |option| javac.release(option).map_err(|error| error.message);
    let is_old_spelling =
        |option| javac.value(option).is_some_and(|it| it.starts_with("1.") && (option == "--release" || it != "1.8"));
    let target = match (level("--release")?, level("-source")?, level("-target")?) {
        _ if ["--release", "-source", "-target"].into_iter().any(is_old_spelling) => None,
        (Some(release), None, None) => Some(release),
        (None, source, target) => Some(target.unwrap_or(latest)).filter(|it| *it == source.unwrap_or(latest)),
        _ => None,
    };
    let target = target
        .filter(|it| (OLDEST_RELEASE..=latest).contains(it))
        .ok_or("only javac implements these releases of source and target")?;
    let about_modules =
        ["--module-path", "--patch-module", "--add-modules", "--add-exports", "--add-reads", "--module-version"];
    let opens_jdk = || ["--patch-module", "--add-exports", "--add-reads"].iter().any(|it| javac.value(it).is_some());
    if (target == 8 && about_modules.iter().any(|it| javac.value(it).is_some()))
        || (javac.value("--release").is_some() && opens_jdk())
    {
        return Err("only javac judges these options for modules in this release".into());
    }
    Ok(target)
}

fn debug_info(javac: &JavacArguments) -> DebugInfo {
    let lists: Vec<_> = javac.flags().filter_map(|it| it.strip_prefix("-g:")).flat_map(|it| it.split(',')).collect();
    match lists.is_empty() {
        true => DebugInfo { source_file: true, lines: true, variables: javac.has_flag("-g") },
        false => DebugInfo {
            source_file: lists.contains(&"source"),
            lines: lists.contains(&"lines"),
            variables: lists.contains(&"vars"),
        },
    }
}
