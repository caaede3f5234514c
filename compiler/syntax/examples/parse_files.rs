//! Parses the files named on standard input, prints their errors and checks that each tree prints back as its file.

use std::io::BufRead;
use std::time::{Duration, Instant};

use jvouch_syntax::{ParseOptions, parse};

fn main() -> std::io::Result<()> {
    let (mut files, mut with_specs, mut spent) = (0, 0, Duration::ZERO);
    for path in std::io::stdin().lock().lines() {
        let path = path?;
        let text = String::from_utf8_lossy(&std::fs::read(&path)?).into_owned();
        let start = Instant::now();
        let parsed = parse(&text, ParseOptions::default());
        spent += start.elapsed();
        assert!(parsed.root().text() == text.as_str(), "{path} does not print back");
        for error in &parsed.errors {
            let line = text[..error.range.start().into()].matches('\n').count();
            let (tag, source) =
                (if error.in_spec { "[spec] " } else { "" }, text.lines().nth(line).unwrap_or_default());
            println!("{path}:{}: {tag}{}: {}", line + 1, error.message, source.trim());
        }
        files += 1;
        with_specs += usize::from(parsed.has_specs);
    }
    println!("{files} files, {with_specs} with specs, parsed in {spent:?}");
    Ok(())
}
