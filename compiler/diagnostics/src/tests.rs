//! Each rendering of one diagnostic.

use crate::*;

fn example() -> Diagnostic {
    let text = "class Café {\r\n\tvoid close() requires + open {}\r\tvoid twice() { close(); close(); }\n}\n";
    let source = Source::new("my src/Café.java", text);
    let find = |part: &str| text.rfind(part).map(|start| source.locate(start..start + part.len())).unwrap();
    Diagnostic {
        labels: vec![(find("requires + open"), "required here".into())],
        notes: vec!["this is not open: closed at line 3".into()],
        ..Diagnostic::error("close may be called outside its precondition")
            .with_code("precondition")
            .at(find("close()"))
    }
}

#[test]
fn plain_text_has_the_shape_of_javac() {
    let expected = "my src/Café.java:3: error: [precondition] close may be called outside its precondition\n\
        \tvoid twice() { close(); close(); }\n\
        \t                        ^\n  \
        required here (my src/Café.java:2):\n    requires + open\n  this is not open: closed at line 3\n";
    assert_eq!(plain(&example()), expected);
    assert_eq!(plain(&Diagnostic::error("no JDK")), "error: no JDK\n");
    assert_eq!(summary(&[example(), example()]), "2 errors\n");
}

#[test]
fn a_terminal_gets_a_drawing() {
    insta::assert_snapshot!(drawn(&example(), false));
    assert!(drawn(&example(), true).contains('\u{1b}'));
}

#[test]
fn tools_get_json_and_sarif() {
    insta::assert_snapshot!(json(&[example()]));
    let log: serde_json::Value = serde_json::from_str(&sarif(&[example()], |_| true)).unwrap();
    let location = &log["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(location["artifactLocation"]["uri"], "my%20src/Caf%C3%A9.java");
    assert_eq!(location["region"]["startColumn"], 26);
}

#[test]
fn any_range_can_be_shown() {
    for text in ["", "é\r\n\r𝒳\n"] {
        let source = Source::new("A.java", text);
        for (start, end) in (0..12).flat_map(|start| (0..12).map(move |end| (start, end))) {
            let diagnostic = Diagnostic::error("fault").at(source.locate(start..end));
            assert!(plain(&diagnostic).ends_with("^\n"));
            assert!(drawn(&diagnostic, false).starts_with("A.java:"));
        }
    }
}
