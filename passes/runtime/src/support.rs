//! The Java that checks call, cut down to what one top-level class needs.

use std::sync::LazyLock;

use itertools::Itertools;

/// The members of `Checks.java`, each with its name and joined into one line. Blank lines separate them in the file.
static MEMBERS: LazyLock<Vec<(String, String)>> = LazyLock::new(|| {
    let source = include_str!("../java/Checks.java");
    let body =
        source.split_once("final class Checks {").and_then(|(_, rest)| rest.rsplit_once('}')).unwrap_or_default().0;
    let lines = body.lines().map(str::trim).filter(|line| !line.starts_with("//")).collect_vec();
    let members = lines.split(|line| line.is_empty()).filter(|lines| !lines.is_empty()).map(|lines| lines.join(" "));
    let name = |member: &str| {
        let header = member.split_once("static ")?.1.split(['(', '=', '{']).next()?;
        let header = header.strip_prefix("final class ").and_then(|it| it.split(' ').next()).unwrap_or(header);
        header.split_whitespace().last().map(str::to_owned)
    };
    members.filter_map(|member| Some((name(&member)?, member))).collect()
});

/// Declares the class `name` with the members that `code` calls, and those that they need in turn.
pub fn declaration(name: &str, code: &str, in_interface: bool) -> String {
    fn words(text: &str) -> impl Iterator<Item = &str> {
        text.split(|it: char| !it.is_alphanumeric() && it != '_')
    }
    let prefix = format!("{name}.");
    let mut pending = code.split(&prefix).skip(1).filter_map(|rest| words(rest).next()).collect_vec();
    let mut needed = vec![false; MEMBERS.len()];
    while let Some(word) = pending.pop() {
        for (index, (_, member)) in MEMBERS.iter().enumerate().filter(|(_, (name, _))| name == word) {
            if !std::mem::replace(&mut needed[index], true) {
                pending.extend(words(member));
            }
        }
    }
    let members = MEMBERS.iter().zip(needed).filter(|(_, needed)| *needed).map(|((_, member), _)| member).join(" ");
    let access = if in_interface { "" } else { "private static " };
    if members.is_empty() { String::new() } else { format!("{access}final class {name} {{ {members} }} ") }
}
