//! What the server shows and finds.

use super::*;

pub const PORT: (&str, &str) = (
    "src/net/Port.java",
    r"package net;
class Port {
    define open;
    static final int LIMIT = 64;
    int queued;
    int[] bytes = new int[LIMIT + 1];

    //@ requires 0 <= size && size < LIMIT;
    //@ ensures queued == size;
    void queue(int size) { queued = size; }

    //@ ensures \result == other.queued;
    static /*@ pure @*/ int backlog(Port other) { return other.queued; }

    void close(Port twin) requires + open * twin:open ensures + !open { assume + !open; }

    //@ ensures backlog(this) == 0;
    void drain() { int queued = 0; this.queued = queued; }
}
",
);
const BASE: (&str, &str) = (
    "src/net/Base.java",
    "package net;
class Base {
    int calls;
    //: ensures return:pos
    int size(int n) { return 1; }
}
class Sub extends Base {
    //: ensures !return:zero
    int size(int n) { calls = 1; return 2; }
    int wrong(int n) ensures return:pos {
        if (n > 7) { return 8 - n; }
        return 1;
    }
    @SuppressWarnings(\"jvouch\") int trusted() ensures return:pos { return 0; }
    int broken() ensures return:what { return 0; }
    int plain(String text) { return text.charAt(0); }
}
",
);
const SETTINGS: (&str, &str) = ("jvouch.toml", "spec-path = ['specs']");
const SIDECAR: (&str, &str) =
    ("specs/net/Sub.jml", "package net;\nclass Sub {\n    //: ensures !return:neg\n    int size(int n);\n}\n");

#[test]
fn each_method_has_a_status_and_hints_show_runs_and_sidecars() {
    let mut desk = Desk::new(&[BASE, SETTINGS, SIDECAR]);
    let lenses = desk.list("codeLens", BASE.0, "");
    assert_eq!(
        strings(&lenses, "/command/title"),
        ["proved", "proved", "failed", "trusted", "undecided", "unspecified"]
    );
    let hints = desk.list("inlayHint", BASE.0, "");
    let labels = strings(&hints, "/label");
    assert_eq!(hints[0]["position"], position(BASE.1, "int n)| { calls"));
    assert!(labels[0] == "ensures !return:neg" && labels[1].starts_with("n = "), "{labels:?}");
    assert!(
        labels[2].contains("`n > 7` is true") && hints[2]["position"] == position(BASE.1, "8 - n; }|"),
        "{labels:?}"
    );
}

#[test]
fn hover_gives_each_clause_with_its_origin() {
    let mut desk = Desk::new(&[BASE, SETTINGS, SIDECAR]);
    let mut hover = |marked| desk.ask("hover", BASE.0, marked)["contents"]["value"].as_str().unwrap().to_owned();
    insta::assert_snapshot!(hover("size(int n) { calls"));
    assert!(hover("charAt").contains("// JDK"));
}

#[test]
fn only_specs_are_highlighted() {
    let text = "class A {\n  int f;\n  /*é𝔸*/ //@ requires n > f + 1;\n  void g(int n) ensures n:pos {}\n}";
    let data = Desk::new(&[("A.java", text)]).ask("semanticTokens/full", "A.java", "")["data"].take();
    let numbers: Vec<u64> = serde_json::from_value(data).unwrap();
    let (mut line, mut column, mut seen) = (0, 0, Vec::new());
    for token in numbers.chunks(5) {
        (line, column) = (line + token[0], if token[0] == 0 { column + token[1] } else { token[1] });
        let start = offset(text, &json!({ "line": line, "character": column }));
        seen.push(format!("{}={}", &text[start..start + token[2] as usize], token[3]));
    }
    assert_eq!(seen.join(" "), "requires=0 n=5 >=1 f=6 +=1 1=2 ;=1 ensures=0 n=5 :=1 pos=9");
}

#[test]
fn completion_knows_words_names_members_and_states() {
    let mut desk = Desk::new(&[PORT]);
    let mut offered = |old: &str, marked: &str| {
        let text = PORT.1.replacen(old, &marked.replace('|', ""), 1);
        desk.project.write(PORT.0, &text);
        desk.type_in(PORT.0, &text);
        format!(" {} ", strings(&desk.list("completion", PORT.0, marked), "/label").join(" "))
    };
    let has = |offered: String, wanted: &[&str], unwanted: &str| {
        let lists = |word: &&str| offered.contains(&format!(" {word} "));
        assert!(wanted.iter().all(lists) && !lists(&unwanted), "{offered}");
    };
    has(offered("//@ ensures queued == size;", "//@ en|"), &["ensures", "requires index in bounds"], "queued");
    has(offered("queued == size;", "queued == si|"), &["size", "queued", "backlog", r"\old"], "drain");
    has(offered("== other.queued;", "== other.|"), &["queued", "bytes"], "other");
    has(offered("== other.queued;", "== other.bytes.l|"), &["length"], "queued");
    has(offered("twin:open", "twin:|"), &["open", "null"], "queued");
    assert_eq!(offered("{ queued = size;", "{ que|"), "  ");
}

#[test]
fn names_in_specs_lead_to_their_declarations_and_uses() {
    let mut desk = Desk::new(&[PORT]);
    let definitions = [
        ("size <", "int |size"),
        ("< |LIMIT", "LIMIT"),
        ("== other.|queued", "queued"),
        ("backlog(this)", "backlog"),
        ("twin:|open", "open"),
        ("* |twin", "twin"),
    ];
    for (used, declared) in definitions {
        assert_eq!(desk.list("definition", PORT.0, used)[0]["range"]["start"], position(PORT.1, declared), "{used}");
    }
    assert_eq!(desk.list("references", PORT.0, "queued ==").len(), 6);
    assert_eq!(desk.list("references", PORT.0, "LIMIT").len(), 3);
    assert!(desk.ask("references", PORT.0, "drain").is_null());
}
