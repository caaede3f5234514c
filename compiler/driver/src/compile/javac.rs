//! Running the JDK's javac.

use crate::jdk_tools::{QUICK_START_FLAGS, tool_command};
use std::fs::File;
use std::process::{Child, ExitStatus, Stdio};

use camino::{Utf8Path, Utf8PathBuf};

use super::class_archive::ClassArchive;
use crate::Scratch;
use crate::options::{Format, JavacArguments, argument_files};
use crate::{Encoding, Error, Options, Result, Status};

/// Up to this much source, javac ends before the JVM's optimising compiler has paid for itself.
const QUICK_START_LIMIT: usize = 100 << 20;

/// How javac ended, and what it wrote.
#[derive(Default)]
pub(crate) struct Finished {
    pub status: Status,
    pub output: String,
    pub messages: String,
}

/// A javac that is killed if it is dropped.
pub(super) struct Running {
    child: Child,
    captured: Option<Utf8PathBuf>,
}

impl Running {
    /// With `capture` its output is kept for [`Running::finish`]; without, it goes where ours goes.
    pub fn start(
        options: &Options,
        arguments: &JavacArguments,
        source_bytes: usize,
        scratch: &Scratch,
        capture: bool,
    ) -> Result<Running> {
        let javac = options.jdk.tool("javac");
        let mut command = tool_command(&javac);
        let mut flags: Vec<_> = jvm_flags(arguments, source_bytes).into_iter().map(str::to_owned).collect();
        if flags == QUICK_START_FLAGS {
            flags.extend(ClassArchive::of(options).iter().flat_map(ClassArchive::jvm_flags));
        }
        command.args(flags.iter().map(String::as_str).chain(message_flags(options)).map(|flag| format!("-J{flag}")));
        command.arg(format!("@{}", write_argument_file(arguments, scratch.path())?));
        let captured = capture.then(|| scratch.path().to_owned());
        if let Some(folder) = &captured {
            let create =
                |name| File::create(folder.join(name)).map(Stdio::from).map_err(Error::cannot("write in", folder));
            command.stdout(create("stdout")?).stderr(create("stderr")?);
        }
        Ok(Running { child: command.spawn().map_err(Error::cannot("start", &javac))?, captured })
    }

    pub fn finish(mut self) -> Result<Finished> {
        let exit = self.child.wait().map_err(Error::cannot("wait for", "javac".into()))?;
        let status = status_of(exit)?;
        Ok(self
            .captured
            .as_ref()
            .map_or(Finished { status, ..Finished::default() }, |folder| Finished::read(status, folder)))
    }
}

impl Finished {
    /// Reads the output that was captured in a folder.
    pub(super) fn read(status: Status, folder: &Utf8Path) -> Finished {
        let read = |name| Encoding::decode_native(&std::fs::read(folder.join(name)).unwrap_or_default()).0.into_owned();
        Finished { status, output: read("stdout"), messages: read("stderr") }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn status_of(exit: ExitStatus) -> Result<Status> {
    exit.code().and_then(Status::of_code).ok_or_else(|| Error::system(format!("javac ended abnormally: {exit}")))
}

/// The user's `-J` flags, after ours for a quick start unless the user tunes the JVM too.
pub(super) fn jvm_flags(arguments: &JavacArguments, source_bytes: usize) -> Vec<&str> {
    let given: Vec<_> = arguments.flags().filter_map(|flag| flag.strip_prefix("-J")).collect();
    let variables = ["JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS"].map(std::env::var);
    let tuned =
        variables.iter().flatten().map(String::as_str).chain(given.iter().copied()).any(|it| it.contains("-XX"));
    let quick_start = QUICK_START_FLAGS.into_iter().filter(|_| !tuned && source_bytes < QUICK_START_LIMIT);
    quick_start.chain(given).collect()
}

/// JSON and SARIF are made from javac's messages, which must therefore be in English and in UTF-8.
pub(super) fn message_flags<'a>(options: &Options) -> impl Iterator<Item = &'a str> + use<'a> {
    let flags = ["-Duser.language=en", "-Dstderr.encoding=UTF-8", "-Dsun.stderr.encoding=UTF-8"];
    (options.run.format != Format::Text).then_some(flags).into_iter().flatten()
}

pub(super) fn write_argument_file(arguments: &JavacArguments, folder: &Utf8Path) -> Result<Utf8PathBuf> {
    let mut all = arguments.option_arguments();
    all.extend(arguments.sources.iter().map(Utf8PathBuf::to_string).chain(arguments.class_names.iter().cloned()));
    let file = folder.join("arguments");
    let text = argument_files::join(&all);
    // On Windows, javac 17 reads the file in the system's code page.
    let jdk = (cfg!(windows) && !text.is_ascii()).then(jvouch_classfile::Jdk::discover).transpose()?;
    std::fs::write(&file, jdk.as_ref().map_or(Encoding::UTF_8, Encoding::default_of).encode(&text))
        .map_err(Error::cannot("write", &file))?;
    Ok(file)
}
