//! Rewritings of a Java file that keep its meaning, and the text of its lines.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use jvouch_syntax::SyntaxKind::{self, *};
use jvouch_syntax::{NodeExt, ParseOptions, SyntaxNode, parse};

/// A new name is a random letter, this, and the old name.
const RENAMED: &str = "__";
const MEMBERS: &str = "
    private static final int BYSTANDER = 7;
    private int bystanderCount;
    private static int bystander(int step) { return step + BYSTANDER; }";
const CLASS: &str = "
final class Bystander {
    int[] cells = new int[3];
    //@ invariant cells.length == 3;
    //@ ensures cells[0] == value;
    void put(int value) { cells[0] = value; }
}
";

fn tree(text: &str) -> SyntaxNode {
    parse(text, ParseOptions::default()).root()
}

fn declared(root: &SyntaxNode, is_wanted: impl Fn(SyntaxKind) -> bool) -> BTreeSet<String> {
    root.descendants().filter(|it| is_wanted(it.kind())).filter_map(|it| Some(it.name()?.into_owned())).collect()
}

fn is_member(kind: SyntaxKind) -> bool {
    kind.is_type_decl() || matches!(kind, Declarator | MethodDecl)
}

/// A file for each top-level class, with the imports of the whole.
pub fn split(text: &str) -> super::Files {
    let root = tree(text);
    let last_import = root.children().filter(|it| matches!(it.kind(), PackageDecl | ImportDecl)).last();
    let imports = &text[..last_import.map_or(0, |it| it.text_range().end().into())];
    let mut done = imports.len();
    let file = |class: SyntaxNode| {
        let start = std::mem::replace(&mut done, class.text_range().end().into());
        (format!("{}.java", class.name().unwrap_or_default()), format!("{imports}{}", &text[start..done]))
    };
    root.children_where(SyntaxKind::is_type_decl).map(file).collect()
}

/// Gives what the file declares new names, which sort in another order. Those that the JDK may share stay.
pub fn renamed(text: &str, file_name: &str, random: &mut fastrand::Rng) -> String {
    static OF_THE_JDK: LazyLock<BTreeSet<String>> = LazyLock::new(|| {
        let sidecars = crate::files_below(&crate::root().join("stdlib-specs"), "jml");
        let texts = sidecars.iter().filter_map(|file| crate::read(file).ok());
        let names = texts.flat_map(|text| declared(&tree(&text), is_member));
        names.chain(["_", "length", "main", "out", "values"].map(String::from)).collect()
    });
    let root = tree(text);
    let mut names = &declared(&root, |kind| is_member(kind) || kind == Param) - &OF_THE_JDK;
    let is_foreign = |it: &SyntaxNode| {
        let overrides = it.child(Modifiers).is_some_and(|modifiers| modifiers.text().to_string().contains("@Override"));
        it.kind() == QualifiedName || overrides || it.has_modifier(ProtectedKw)
    };
    root.descendants()
        .filter(is_foreign)
        .flat_map(|it| Vec::from_iter(it.tokens()))
        .for_each(|it| _ = names.remove(it.text()));
    names.remove(file_name.trim_end_matches(".java"));
    let prefixes: BTreeMap<_, _> = names.into_iter().map(|name| (name, random.lowercase())).collect();
    let tokens = root.descendants_with_tokens().filter_map(|it| it.into_token());
    let spelling = |token: jvouch_syntax::SyntaxToken| match prefixes.get(token.text()) {
        Some(letter) if token.kind() == Ident => format!("{letter}{RENAMED}{token}"),
        _ => token.to_string(),
    };
    tokens.map(spelling).collect()
}

/// Undoes [`renamed`] in any text.
pub fn original_names(text: &str) -> String {
    let mut parts: Vec<String> = text.split(RENAMED).map(String::from).collect();
    parts.iter_mut().rev().skip(1).for_each(|part| _ = part.pop());
    parts.concat()
}

/// Adds members to each top-level class and a class to the file, and moves the methods.
pub fn edited(text: &str, random: &mut fastrand::Rng) -> String {
    let mut text = shuffled(text, random);
    let bodies: Vec<_> = tree(&text).children_of(ClassDecl).filter_map(|class| class.child(ClassBody)).collect();
    for body in bodies.iter().rev() {
        let inside = usize::from(body.text_range().start()) + 1;
        if text[inside..].starts_with('\n') {
            text.insert_str(inside, MEMBERS);
        }
    }
    text + CLASS
}

/// Permutes each run of paragraphs that are whole methods, with the specs above them.
fn shuffled(text: &str, random: &mut fastrand::Rng) -> String {
    let is_method = |paragraph: &str| {
        let is_member = !paragraph.starts_with("     ") && paragraph.lines().all(|it| it.starts_with("    "));
        let class = parse(&format!("class A {{\n{paragraph}\n}}"), ParseOptions::default());
        let body = class.root().descendants().find(|it| it.kind() == ClassBody);
        is_member && class.errors.is_empty() && body.is_some_and(|it| it.children().all(|it| it.kind() == MethodDecl))
    };
    let text = text.replace("    }\n}", "    }\n\n}");
    let mut paragraphs: Vec<&str> = text.split("\n\n").collect();
    paragraphs.chunk_by_mut(|a, b| is_method(a) && is_method(b)).for_each(|run| random.shuffle(run));
    paragraphs.join("\n\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_rewriting_changes_what_it_should() {
        let text = "import p.Q;\nclass A {\n\n    void opening(int arg) {}\n\n    int size() {}\n\n}\nclass B {}\n";
        let random = &mut fastrand::Rng::with_seed(1);
        assert_eq!(split(text)[1], ("B.java".into(), "import p.Q;\nclass B {}".into()));
        let other = renamed(text, "A.java", random);
        assert_eq!((other.matches(RENAMED).count(), original_names(&other).as_str()), (3, text));
        let mut edits = std::iter::repeat_with(|| edited(text, random)).take(10);
        assert!(edits.any(|it| it.find("size") < it.find("opening") && it.contains(MEMBERS)));
    }
}
