//! The JDK's sets of one byte for each character, such as those of DOS and EBCDIC.
//!
//! The JDK itself is asked, since other tables differ from its own even on which bytes end a line, and so a comment.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use jvouch_classfile::Jdk;

use crate::Scratch;
use crate::jdk_tools::{QUICK_START_FLAGS, tool_command};
use crate::{Error, Result, files};

const PROGRAM: &str = include_str!("../../java/CodePage.java");

/// The letter of each byte.
#[derive(Debug, PartialEq, Eq)]
pub struct CodePage([char; 256]);

impl CodePage {
    pub fn of_jdk(name: &str, jdk: &Jdk) -> Result<&'static CodePage> {
        static KNOWN: Mutex<BTreeMap<String, &CodePage>> = Mutex::new(BTreeMap::new());
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        if !known.contains_key(name) {
            known.insert(name.to_owned(), Box::leak(Box::new(CodePage::ask(name, jdk)?)));
        }
        Ok(known[name])
    }

    fn ask(name: &str, jdk: &Jdk) -> Result<CodePage> {
        let (folder, java) = (Scratch::new()?, jdk.tool("java"));
        let source = folder.path().join("CodePage.java");
        files::write_whole(&source, PROGRAM.as_bytes())?;
        let mut command = tool_command(&java);
        command.args(QUICK_START_FLAGS).arg("-cp").arg(folder.path()).arg(source).arg(name);
        let output = command.output().map_err(Error::cannot("start", &java))?;
        // The JVM itself may write warnings here.
        let printed = String::from_utf8_lossy(&output.stdout);
        let answer = printed.lines().find_map(|line| line.strip_prefix("answer "));
        let answer = answer.ok_or_else(|| Error::system(format!("{java} did not describe the encoding {name}")))?;
        let letters: Option<Vec<char>> = answer.split(' ').map(|code| char::from_u32(code.parse().ok()?)).collect();
        let table = letters.and_then(|letters| letters.try_into().ok());
        table.map(CodePage).ok_or_else(|| Error::rejected(format!("unsupported encoding: {name}: {answer}")))
    }

    pub fn decode(&self, bytes: &[u8]) -> impl Iterator<Item = Option<char>> {
        bytes.iter().map(|&byte| Some(self.0[usize::from(byte)]).filter(|&it| it != char::REPLACEMENT_CHARACTER))
    }

    pub fn encode(&self, text: &str) -> Vec<u8> {
        let bytes: BTreeMap<char, u8> = self.0.into_iter().zip(0..=u8::MAX).collect();
        text.chars().filter_map(|letter| bytes.get(&letter).or(bytes.get(&'?'))).copied().collect()
    }
}
