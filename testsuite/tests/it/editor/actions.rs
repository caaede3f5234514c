//! The edits that the server offers. After each, the command line must accept the result.

use super::reading::PORT;
use super::*;

impl Desk {
    /// Carries out the action with this title, and saves.
    fn act(&mut self, files: &[&str], marked: &str, title: &str) {
        let actions = self.list("codeAction", files[0], marked);
        let chosen = actions.iter().find(|action| action["title"] == title);
        self.apply(&chosen.unwrap_or_else(|| panic!("no {title} in {:?}", strings(&actions, "/title")))["edit"], files);
        files.iter().for_each(|file| self.open(file));
    }
}

#[test]
fn rename_reaches_specs_and_sidecars_and_keeps_the_meaning() {
    let sidecar = (
        "specs/net/Port.jml",
        "package net;\nclass Port {\n    //@ ensures queued < LIMIT;\n    void queue(int size);\n}\n",
    );
    let mut desk = Desk::new(&[PORT, sidecar, ("jvouch.toml", "spec-path = ['specs']")]);
    assert!(desk.try_ask("rename", PORT.0, "queued ==", "size").unwrap_err().contains("in use"));
    assert!(desk.try_ask("rename", PORT.0, "queued ==", "int").unwrap_err().contains("cannot be a name"));
    for (marked, name) in [
        ("queued ==", "waiting"),
        ("twin:|open", "live"),
        ("< |LIMIT", "MOST"),
        ("size <", "amount"),
        ("backlog(this)", "load"),
    ] {
        let edit = desk.try_ask("rename", PORT.0, marked, name).unwrap();
        desk.apply(&edit, &[PORT.0, sidecar.0]);
        desk.open(PORT.0);
    }
    desk.project.jvouch("check src").accepted();
    assert!(desk.project.read(PORT.0).contains("{ int queued = 0; this.waiting = queued; }"));
    assert!(desk.project.read(sidecar.0).contains("waiting < MOST;\n    void queue(int amount);"));
}

#[test]
fn rename_refuses_a_method_whose_overrider_implements_another_too() {
    let text = "interface Sized {\n    //@ ensures \\result == size();\n    /*@ pure @*/ int size();\n}\n\
                abstract class Both implements Sized, java.util.List<String> {\n    public int size() { return 0; }\n}\n";
    let mut desk = Desk::new(&[("src/Sized.java", text)]);
    let refusal = desk.try_ask("rename", "src/Sized.java", "== |size", "count").unwrap_err();
    assert!(refusal.contains("Sized.java:6 overrides another"), "{refusal}");
}

#[test]
fn quick_fixes_mend_words_and_add_preconditions() {
    let file = "Cart.java";
    let text = "class Cart {
    define open;
    void close() requires + open {}
    int share(int total, int heads) ensures true {
        return total / heads;
    }
    static void finish(Cart cart) {
        cart.close();
    }
    int size(int[] items) requires true { return items.length; }
    int moved(int heads) ensures true { heads--; return 1 / heads; }
}
class Shelf {
    int count;
    //@ requires amount <= count;
    void take(int amount) {}
    //@ ensure true;
    int item(int[] items, int at) {
        return items[at];
    }
    //@ requires n > 0;
    static void sell(Shelf shelf, int n) {
        shelf.take(n - 1);
    }
}
";
    let mut desk = Desk::new(&[(file, &text.replace('\n', "\r\n"))]);
    assert!(!strings(&desk.list("codeAction", file, "1 / heads"), "/title").concat().contains("Add"));
    let fixes = [
        ("ensure true", "Change `ensure` to `ensures`"),
        ("total / heads", "Add `requires !heads:zero`"),
        ("cart.close", "Add `requires + cart:open`"),
        ("items.length;", "Add `requires !items:null`"),
        ("items[at]", "Add `requires 0 <= at && at < items.length;`"),
        ("shelf.take", "Add `requires (n - 1) <= shelf.count;`"),
    ];
    fixes.iter().for_each(|(marked, title)| desk.act(&[file], marked, title));
    desk.await_codes(file, &["division"]);
    let mended = desk.project.read(file);
    assert_eq!(mended.matches('\n').count(), mended.matches("\r\n").count());
    insta::assert_snapshot!(mended.replace('\r', ""));
}

#[test]
fn contracts_move_to_a_sidecar_and_back() {
    let (source, sidecar) = (PORT.0, "specs/net/Port.jml");
    let client = (
        "src/net/User.java",
        "package net; class User { void use(Port p) { p.queue(99); } void end(Port p) { p.close(p); } }",
    );
    let mut desk = Desk::new(&[PORT, client, ("jvouch.toml", "spec-path = ['specs']"), ("specs/README", "")]);
    let binds_as_before = |desk: &Desk| {
        desk.project.jvouch("check src").rejected("2 errors").stderr.matches("[precondition]").count() == 2
    };
    assert!(binds_as_before(&desk));
    for name in ["queue", "close", "backlog"] {
        let marked = format!(" |{name}({}", if name == "queue" { "int" } else { "Port" });
        desk.act(&[source, sidecar], &marked, &format!("Move the contract of `{name}` to a sidecar"));
    }
    assert!(binds_as_before(&desk));
    insta::assert_snapshot!(desk.project.read(source) + &desk.project.read(sidecar));
    desk.act(&[sidecar, source], "queue(", "Move the contract of `queue` to the source");
    assert!(binds_as_before(&desk));
    assert!(desk.project.read(source).contains("    //@ ensures queued == size;\n    void queue"));
}

#[test]
fn inferred_clauses_are_accepted_or_stay_declined() {
    let (file, saved) = ("Sizes.java", "class Sizes {}");
    let text = "class Sizes {\n    static int first(int[] items) {\n        return items[0];\n    }\n}\n";
    let mut desk = Desk::new(&[(file, saved)]);
    let suggested = |desk: &mut Desk| {
        let command = json!({ "command": "jvouch.infer", "arguments": [uri(&desk.path(file))] });
        desk.editor.request("workspace/executeCommand", command).unwrap();
        strings(&desk.list("inlayHint", file, ""), "/label").concat()
    };
    let unwanted = "requires items.length > 0;";
    desk.type_in(file, text);
    assert!(suggested(&mut desk).contains(unwanted));
    desk.project.write(file, text);

    desk.act(&[file], "first", &format!("Decline `{unwanted}`"));
    let remaining = suggested(&mut desk);
    assert!(remaining.contains("requires") && !remaining.contains(unwanted), "{remaining}");
    desk.act(&[file], "first", "Accept the inferred clauses");
    desk.project.jvouch("check Sizes.java").accepted();
    let accepted = desk.project.read(file);
    assert!(
        accepted.starts_with("//@ nullable_by_default\n") && accepted.contains("\n    //@ requires "),
        "{accepted}"
    );
    assert_eq!(suggested(&mut desk), "");
}

#[test]
fn a_null_error_is_mended_by_an_annotation_or_a_check() {
    let marked = (
        "src/org/jspecify/annotations/NullMarked.java",
        "package org.jspecify.annotations; public @interface NullMarked {}",
    );
    let nullable = (
        "src/org/jspecify/annotations/Nullable.java",
        "package org.jspecify.annotations; public @interface Nullable {}",
    );
    let text = "import org.jspecify.annotations.NullMarked;\n@NullMarked\nclass A {\n    String find() { return null; }\n    \
                void use() {\n        String home = System.getenv(\"HOME\");\n        home.trim();\n    }\n    \
                int size() { return System.getenv(\"PATH\").length(); }\n}\n";
    let settings = ("jvouch.toml", "verify = 'null'\n[editor]\nsources = ['src']");
    let mut desk = Desk::new(&[("src/A.java", text), marked, nullable, settings]);
    desk.act(&["src/A.java"], "return |null", "Make `find` `@Nullable`");
    desk.act(&["src/A.java"], "home.trim", "Check that `home` is not null");
    desk.act(&["src/A.java"], "return |System", "Wrap in `Objects.requireNonNull`");
    desk.project.jvouch("check src").accepted();
}
