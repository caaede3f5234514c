//! `@file` arguments and `JDK_JAVAC_OPTIONS`, split as javac splits them.

use std::iter::Peekable;
use std::str::Chars;

use crate::{Encoding, Error, Result};

pub use crate::jdk_tools::OPTIONS_VARIABLE;

/// Puts the arguments in `variable` first, and replaces each `@file` with the arguments that it holds.
pub fn expand(variable: &str, arguments: &[String]) -> Result<Vec<String>> {
    let mut expanded = Vec::new();
    for argument in split_variable(variable)?.iter().chain(arguments) {
        match argument.strip_prefix('@') {
            None | Some("") => expanded.push(argument.clone()),
            Some(escaped) if escaped.starts_with('@') => expanded.push(escaped.to_owned()),
            Some(file) => {
                let bytes = std::fs::read(file).map_err(Error::cannot("read", file.into()))?;
                let (text, false) = Encoding::decode_native(&bytes) else {
                    return Err(Error::cannot("read", file.into())(std::io::Error::other("it is not in UTF-8")));
                };
                if text.starts_with('\u{feff}') {
                    return Err(Error::usage(format!("{file}: save an argument file without a byte order mark")));
                }
                expanded.extend(split_file(&text));
            }
        }
    }
    Ok(expanded)
}

/// The text of an argument file that holds these arguments.
pub(crate) fn join(arguments: &[String]) -> String {
    let escape = |text: &str| text.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n").replace('\r', r"\r");
    arguments.iter().map(|argument| format!("\"{}\"\n", escape(argument))).collect()
}

fn is_blank(letter: &char) -> bool {
    letter.is_ascii_whitespace()
}

fn is_line_end(letter: &char) -> bool {
    matches!(letter, '\n' | '\r')
}

/// Follows the open quote, and says whether the letter is text and no quoting mark.
fn is_text(letter: char, quote: &mut Option<char>) -> bool {
    match *quote {
        None if matches!(letter, '"' | '\'') => *quote = Some(letter),
        Some(open) if open == letter => *quote = None,
        _ => return true,
    }
    false
}

fn split_variable(text: &str) -> Result<Vec<String>> {
    let mut arguments = vec![String::new()];
    let mut quote = None;
    for letter in text.chars() {
        if quote.is_none() && is_blank(&letter) {
            arguments.push(String::new());
        } else if let (true, Some(argument)) = (is_text(letter, &mut quote), arguments.last_mut()) {
            argument.push(letter);
        }
    }
    arguments.retain(|argument| !argument.is_empty());
    if quote.is_some() { Err(Error::usage(format!("unmatched quote in {OPTIONS_VARIABLE}"))) } else { Ok(arguments) }
}

fn split_file(text: &str) -> Vec<String> {
    let mut letters = text.chars().peekable();
    let mut arguments = Vec::new();
    loop {
        while letters.next_if(is_blank).is_some() {}
        match letters.peek() {
            None => return arguments,
            Some('#') => while letters.next_if(|letter| !is_line_end(letter)).is_some() {},
            Some(_) => arguments.push(next_argument(&mut letters)),
        }
    }
}

fn next_argument(letters: &mut Peekable<Chars>) -> String {
    let mut argument = String::new();
    let mut quote = None;
    while let Some(letter) = letters.next_if(|next| !is_line_end(next) && (quote.is_some() || !is_blank(next))) {
        if letter == '\\' && quote.is_some() {
            match letters.next() {
                Some('\n' | '\r') => while letters.next_if(is_blank).is_some() {},
                Some('n') => argument.push('\n'),
                Some('r') => argument.push('\r'),
                Some('t') => argument.push('\t'),
                Some('f') => argument.push('\x0c'),
                other => argument.extend(other),
            }
        } else if is_text(letter, &mut quote) {
            argument.push(letter);
        }
    }
    argument
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_have_quotes_comments_and_escapes() {
        let text = "-d 'my out' # gone\n\"\" a#b c\\d \"x\\ty\\\n   z\" \"open\nnext";
        assert_eq!(split_file(text), ["-d", "my out", "", "a#b", "c\\d", "x\tyz", "open", "next"]);
    }

    #[test]
    fn joined_arguments_split_back() {
        let mut random = fastrand::Rng::with_seed(2);
        let letters: Vec<char> = "an \t\n\r\\\"'#@é".chars().collect();
        let mut word = || (0..random.usize(..6)).map(|_| letters[random.usize(..letters.len())]).collect::<String>();
        let arguments: Vec<_> = (0..500).map(|_| word()).collect();
        assert_eq!(split_file(&join(&arguments)), arguments);
    }

    #[test]
    fn the_variable_comes_first() {
        assert_eq!(expand(" -g 'a b'", &["@@c".into()]).unwrap(), ["-g", "a b", "@c"]);
        assert_eq!(expand("'open", &[]).unwrap_err().status, crate::Status::Usage);
    }
}
