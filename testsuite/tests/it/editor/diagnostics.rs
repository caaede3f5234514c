//! Diagnostics as one types, the search for a file's project, and bad input.

use super::*;
use crate::project::{BAD_CLIENT, GOOD_CLIENT, SHARE};

const FILE: &str = "Sign.java";
const WRONG: &str = "class Sign {\r\n    static int abs(int x) ensures !return:neg {\r\n        /* 𝔸é */ return x < 0 ? -x : x;\r\n    }\r\n}\r\n";

#[test]
fn a_failure_has_its_code_place_and_values_and_goes_when_mended() {
    let mut desk = Desk::new(&[(FILE, WRONG)]);
    let found = desk.diagnostics(FILE);
    assert_eq!(strings(&found, "/code"), ["postcondition"]);
    assert_eq!(found[0]["range"]["start"], position(WRONG, "return x"));
    assert!(strings(&found, "/message")[0].contains("x = -2147483648"));

    let range = json!({ "start": position(WRONG, "-x"), "end": position(WRONG, "-x|") });
    desk.editor.apply(&desk.path(FILE), json!({ "range": range, "text": "0" })).unwrap();
    assert!(desk.diagnostics(FILE).is_empty());
    desk.type_in(FILE, &WRONG.replace("-x", "y"));
    assert_eq!(strings(&desk.diagnostics(FILE), "/code"), ["java"]);
    assert!(desk.editor.shut_down().unwrap().success());
}

#[test]
fn an_unsaved_contract_binds_the_files_that_are_not_open() {
    let mut desk = Desk::new(&[SHARE, GOOD_CLIENT]);
    desk.type_in(SHARE.0, &SHARE.1.replace("heads:pos", "heads:neg"));
    desk.await_codes(GOOD_CLIENT.0, &["precondition"]);
    desk.type_in(SHARE.0, SHARE.1);
    desk.await_codes(GOOD_CLIENT.0, &[]);
    desk.project.write(BAD_CLIENT.0, BAD_CLIENT.1);
    desk.announce_change_on_disk();
    desk.await_codes(GOOD_CLIENT.0, &["precondition"]);
}

#[test]
fn the_class_path_comes_from_the_settings_or_from_a_build() {
    let file = "app/src/app/Main.java";
    let mut desk = Desk::new(&[(file, BAD_CLIENT.1), SHARE]);
    desk.project.jvouch("-d lib src").accepted();
    desk.await_codes(file, &["java"]);

    let list = format!("-cp \"{}\" \"{}\"", desk.path("lib"), desk.path("app/src"));
    desk.project.write("app/target/jvouch/main.args", list);
    desk.announce_change_on_disk();
    desk.await_codes(file, &["precondition"]);

    desk.project.write("app/jvouch.toml", "exclude = ['app']\n[editor]\nsources = ['src']\nclass-path = ['../lib']");
    desk.announce_change_on_disk();
    desk.await_codes(file, &[]);
    desk.project.write("app/jvouch.toml", "[editor]\nsorces = []");
    desk.announce_change_on_disk();
    desk.editor
        .diagnostics_when(&desk.path(file), |found| strings(found, "/message").concat().contains("sorces"))
        .unwrap();
}

#[test]
fn java_errors_can_be_left_to_another_server() {
    let project = Project::new(&[]);
    let mut editor = Editor::start(&mut project.command("lsp"), json!({ "javaErrors": false })).unwrap();
    let file = project.root.join(FILE);
    editor.open(&file, "class Sign { int a() { return b; }\n//@ ensures c > 0;\nvoid d() {} }").unwrap();
    assert_eq!(strings(&editor.diagnostics(&file).unwrap(), "/code"), ["spec"]);
}

#[test]
fn half_typed_code_and_malformed_messages_end_nothing() {
    let mut desk = Desk::new(&[(reading::PORT.0, reading::PORT.1)]);
    let (file, text) = reading::PORT;
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..60 {
        let cut = random.usize(..text.len());
        desk.type_in(file, &format!("{}{}", &text[..cut], &text[text.len().min(cut + random.usize(..60))..]));
        let marked = format!("{}|", &text[..cut]);
        for method in
            ["completion", "hover", "definition", "references", "semanticTokens/full", "codeAction", "inlayHint"]
        {
            desk.ask(method, file, &marked);
        }
        assert!(!strings(&desk.diagnostics(file), "/message").concat().contains("internal error"), "cut at {cut}");
    }
    desk.editor.send_raw("{ not json").unwrap();
    desk.editor.notify("textDocument/didChange", json!({ "textDocument": 1 })).unwrap();
    let mut refusal = |method| desk.editor.request(method, json!([])).unwrap_err().to_string();
    assert!(refusal("textDocument/hover").starts_with("-32602"));
    assert!(refusal("no/such").starts_with("-32601"));
    desk.type_in(file, text);
    assert!(desk.diagnostics(file).is_empty());
}

#[test]
fn a_solver_that_cannot_start_is_a_diagnostic() {
    let project = Project::new(&[]);
    let mut editor = Editor::start(project.command("lsp").env("JVOUCH_CVC5_DIR", &project.root), json!({})).unwrap();
    let file = project.root.join(FILE);
    editor
        .open(&file, "class Sign { double half(double x) requires x:pos ensures return:pos { return x / 2; } }")
        .unwrap();
    assert!(strings(&editor.diagnostics(&file).unwrap(), "/message").concat().contains("JVOUCH_CVC5_DIR"));
    assert!(editor.shut_down().unwrap().success());
}

#[test]
#[cfg(target_os = "linux")]
fn killed_solvers_are_replaced() {
    let halving = |divisor| {
        format!("class Sign {{ double part(double x) requires x:pos ensures return:pos {{ return x / {divisor}; }} }}")
    };
    let mut desk = Desk::new(&[(FILE, &halving(2))]);
    assert_eq!(strings(&desk.diagnostics(FILE), "/code"), ["postcondition"]);
    let threads = std::fs::read_dir(format!("/proc/{}/task", desk.editor.process())).unwrap().flatten();
    let solvers: String = threads.flat_map(|thread| std::fs::read_to_string(thread.path().join("children"))).collect();
    assert!(
        std::process::Command::new("sh").args(["-c", &format!("kill -KILL {solvers}")]).status().unwrap().success()
    );
    desk.type_in(FILE, &halving(4));
    assert_eq!(strings(&desk.diagnostics(FILE), "/code"), ["postcondition"]);
}
