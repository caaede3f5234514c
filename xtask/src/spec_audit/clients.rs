//! Clients: small methods that use a library and then assert what is false. The prover must refute each.

use std::collections::BTreeSet;
use std::process::Command;

use anyhow::{Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use jvouch_classfile::Jdk;

/// A file with more methods costs the prover more for each.
const CLIENTS_IN_A_FILE: usize = 500;

pub struct Client {
    pub parameters: String,
    /// On one line. It may throw anything.
    pub body: String,
}

pub struct Prover<'a> {
    pub jvouch: &'a Utf8Path,
    pub jdk: &'a Jdk,
    pub jars: &'a [Utf8PathBuf],
    pub folder: &'a Utf8Path,
}

impl Prover<'_> {
    /// The indices of the clients whose assertions are proved. Fails if a client is not valid Java and JML.
    pub fn proved(&self, clients: &[Client]) -> Result<Vec<usize>> {
        let mut proved = Vec::new();
        for (number, chunk) in clients.chunks(CLIENTS_IN_A_FILE).enumerate() {
            let refuted = self.refuted(chunk, &format!("Clients{number}"))?;
            proved
                .extend((0..chunk.len()).filter(|it| !refuted.contains(it)).map(|it| number * CLIENTS_IN_A_FILE + it));
        }
        Ok(proved)
    }

    fn refuted(&self, clients: &[Client], class: &str) -> Result<BTreeSet<usize>> {
        let objects = crate::read(&super::sources().join("objects.txt"))?;
        let mut text: String = objects.lines().filter(|it| it.starts_with("import ")).collect();
        text += &format!(" class {class} {{\n");
        for (index, Client { parameters, body }) in clients.iter().enumerate() {
            text += "/*@ signals (Throwable t) true; @*/ ";
            text += &format!("static void m{index}({parameters}) throws Throwable {{ {body} }}\n");
        }
        let file = format!("{class}.java");
        crate::write(&self.folder.join(&file), text + "}\n")?;
        let mut check = Command::new(self.jvouch);
        check
            .current_dir(self.folder)
            .env("JAVA_HOME", &self.jdk.home)
            .env("JVOUCH_CACHE_DIR", self.folder.join("cache"));
        let output =
            check.args(["check", "-Xmaxerrs", "1000000", "-cp", &super::class_path(self.jars), &file]).output()?;
        let stderr = String::from_utf8_lossy(&output.stderr);
        let errors =
            stderr.lines().filter_map(|line| line.strip_prefix(&file)?.strip_prefix(':')?.split_once(": error: "));
        let mut refuted = BTreeSet::new();
        for (line, message) in errors {
            ensure!(
                message.starts_with('[') && !message.starts_with("[spec]"),
                "{}/{file}:{line}: {message}",
                self.folder
            );
            if message.starts_with("[assertion]") {
                refuted.insert(line.parse::<usize>()? - 2);
            }
        }
        ensure!(matches!(output.status.code(), Some(0 | 1)), "jvouch failed on {}/{file}:\n{stderr}", self.folder);
        Ok(refuted)
    }
}
