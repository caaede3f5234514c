//! The shapes of well-formed trees.

use jvouch_syntax::{NodeExt, ParseOptions, SyntaxKind::*, SyntaxNode};

use crate::{JAVA, SPECS, parse};

/// One line for each declaration, statement or clause, with what is inside it in brackets.
fn outline(node: &SyntaxNode, depth: usize, text: &mut String) {
    let kind = node.kind();
    let own_line = kind.is_stmt()
        || matches!(kind, FieldDecl | MethodDecl | ConstructorDecl | ImportDecl | SwitchCase)
        || matches!(kind, Clause | OldClause | SpecCase | ClassClause | Represents | StateDecl | StateClause);
    if own_line {
        *text = format!("{}\n{}", text.trim_end(), "  ".repeat(depth));
    }
    text.push_str(&format!("{kind:?}["));
    for child in node.children_with_tokens().filter(|it| !it.kind().is_trivia()) {
        match child.as_node() {
            Some(child) => outline(child, depth + usize::from(own_line), text),
            None => text.push_str(&format!("{child} ")),
        }
    }
    *text = format!("{}] ", text.trim_end());
}

fn shape(source: &str) -> String {
    let parsed = parse(source);
    assert_eq!(parsed.errors, []);
    let mut text = String::new();
    outline(&parsed.root(), 0, &mut text);
    text
}

/// The expression of a `requires` clause, with each operation in parentheses.
fn grouped(expression: &str) -> String {
    fn group(node: &SyntaxNode) -> String {
        let parts = node.children_with_tokens().filter(|it| !it.kind().is_trivia());
        let parts: Vec<_> = parts.map(|it| it.as_node().map_or(it.to_string(), group)).collect();
        if node.kind().is_expr() && parts.len() > 1 { format!("({})", parts.join(" ")) } else { parts.join(" ") }
    }
    let parsed = parse(&format!("class A {{ /*@ requires {expression}; ensures true; */ void f() {{}} }}"));
    assert_eq!(parsed.errors, []);
    group(&parsed.root().descendants().find(|it| it.kind() == Clause).and_then(|it| it.expr()).unwrap())
}

#[test]
fn java() {
    insta::assert_snapshot!(shape(JAVA));
}

#[test]
fn specs() {
    insta::assert_snapshot!(shape(SPECS));
}

#[test]
fn modules_and_compact_files() {
    let module =
        "open module a.b { requires transitive static c; requires transitive; exports d to e, f; provides G with H; }";
    insta::assert_snapshot!(shape(module) + &shape("int count;\n//@ invariant count > 0;\nvoid main() {}"));
}

#[test]
fn operators_bind_as_in_java_and_jml() {
    assert_eq!(grouped("a - b - c * d >> e"), "(((a - b) - (c * d)) >> e)");
    assert_eq!(grouped("a ==> b ==> c || d <==> e"), "((a ==> (b ==> (c || d))) <==> e)");
    assert_eq!(grouped("a <== b <== c"), "((a <== b) <== c)");
    assert_eq!(grouped("a <= b + 1 < c == d"), "((a <= (b + 1) < c) == d)");
    assert_eq!(grouped("(a) - b + (int) -c"), "(((( a )) - b) + (( int ) (- c)))");
    assert_eq!(grouped("p && \\exists int i; i > 0; q ==> r"), "(p && (\\exists int i ; (i > 0) ; (q ==> r)))");
    assert_eq!(grouped("\\forall int i; q"), "(\\forall int i ; q)");
}

#[test]
fn spec_words_stay_names_in_java() {
    let source = "class pure {} class define {} class A { define d; pure make() { return null; } int invariant;
        void f(int assume) { assume(assume); assume += 1; sassert(a ? b : c); while (x) invariant++; while (x) invariant(1); } }";
    let parsed = parse(source);
    assert_eq!((parsed.errors, parsed.has_specs), (vec![], false));
}

#[test]
fn only_a_spec_word_makes_a_comment_a_spec() {
    let is_spec = |comment| parse(&format!("class A {{\n{comment}\nint f() {{ return 1; }} }}")).has_specs;
    let plain = ["//@Override", "//@ Test", "//@param x", "//@todo", "//@formatter:off", "//: pure/File.java", "//:-)"];
    let also_plain =
        ["//@Pure", "//@ modified by hand", "//@returns one", "//+RAC@ pure", "//-ESC@ pure", "/** @pure */"];
    for comment in plain.into_iter().chain(also_plain) {
        assert!(!is_spec(comment), "{comment}");
    }
    for comment in
        ["//@pure", "/*@@ pure @@*/", "//+ESC@ pure", "//-RAC@ pure", "/*: pure */", "/*@\n @ // why\n @ pure */"]
    {
        assert!(is_spec(comment), "{comment}");
    }
}

#[test]
fn spec_comments_can_be_plain_comments() {
    let parsed = jvouch_syntax::parse(
        "class A { //@ ensure (;\n void f() requires x:pos {} }",
        ParseOptions { spec_comments: false },
    );
    assert_eq!((parsed.errors, parsed.has_inline_specs, parsed.spec_comments), (vec![], true, vec![]));
}

#[test]
fn unicode_escapes_work_everywhere() {
    let parsed =
        parse("cl\\u0061ss \\uuu0041\\ud835\\udc00 { // \\u000a int x\\u003b String s = \"\\\\u0022\"; }\r\u{1a}");
    assert_eq!(parsed.errors, []);
    let class = parsed.root().child(ClassDecl).unwrap();
    assert_eq!(class.name().unwrap(), "A\u{1d400}");
    assert_eq!(class.child(ClassBody).unwrap().children_of(FieldDecl).count(), 2);
}
