//! Spec comments as formatters leave them, and prose that looks like them.

use jvouch_syntax::{SyntaxKind::*, TokenExt, literal, may_hold_specs, render_sidecar};

use crate::parse;

/// Makes the line too full for another word.
const LONG: &str = "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa";

fn in_class(comments: &str) -> String {
    format!("class A {{\n{}\nint f() {{ return 1; }} }}", comments.replace("LONG", LONG))
}

fn spec_tokens(source: &str) -> String {
    let parsed = parse(source);
    assert_eq!(parsed.errors, [], "{source}");
    let tokens = parsed.root().descendants_with_tokens().filter_map(|it| it.into_token());
    let of_specs = tokens.filter(|it| !it.kind().is_trivia() && parsed.spec_comment_at(it.start()).is_some());
    of_specs.map(|it| parsed.quote(it.text_range())).collect::<Vec<_>>().join(" ").replace(LONG, "LONG")
}

/// The comments hold these tokens, with either line ending, and so does the sidecar that is shipped.
#[track_caller]
fn assert_specs(comments: &str, tokens: &str) {
    let source = in_class(comments);
    assert_eq!(spec_tokens(&source), tokens);
    assert_eq!(spec_tokens(&source.replace('\n', "\r\n")), tokens, "with CRLF");
    assert_eq!(spec_tokens(&render_sidecar(&parse(&source))), tokens, "as a sidecar");
    assert!(tokens.is_empty() || may_hold_specs(&source));
}

#[test]
fn a_spaced_opener_starts_a_spec() {
    for comment in
        ["// @ pure", "// @pure", "// @@ pure", "// : pure", "/* @ pure @ */", "/* @pure@ */", "// +ESC@ pure"]
    {
        assert_specs(comment, "pure");
    }
    assert_specs("// -ESC@ pure\n// +RAC@ pure\n// //@ pure\n//// @ pure\n/** @ pure */\n/**\n * @pure\n */", "");
}

#[test]
fn a_spaced_clause_goes_on_until_it_ends() {
    assert_specs("// @ requires a &&\n// b;\n// requires c;", "requires a && b ;");
    assert_specs("// @ requires a ? b\n// : c;\n// : pure", "requires a ? b : c ; pure");
    assert_specs("// @ requires LONG;\n// ensures b;", "requires LONG ; ensures b ;");
    assert_specs("// @ requires LONG;\n// ensures that all is well", "requires LONG ;");
    assert_specs("// @ requires \\forall int k;\n// LONG;\n// k > 0;", "requires \\forall int k ; LONG ; k > 0 ;");
    assert_specs(
        "// : requires + a:s\n// * b:s ensures\n// x:pos\n// * a list",
        "requires + a : s * b : s ensures x : pos",
    );
    assert_specs("//@ requires a\n// && b\n//@ && c;", "requires a && c ;");
}

#[test]
fn a_bare_quantifier_takes_its_body_from_the_next_comment() {
    assert_specs("//@ requires \\forall int k; k > 0;\n//@ p(k);", "requires \\forall int k ; k > 0 ; p ( k ) ;");
    assert_specs("//@ requires \\forall int k; k > 0;\n//@Test(limit = 5)", "requires \\forall int k ; k > 0 ;");
}

#[test]
fn remarks_in_and_between_wrapped_lines_are_no_specs() {
    assert_specs("// @ requires a // as LONG\n// ensures that\n// @ && b;", "requires a && b ;");
    assert_specs("// @ requires a\n// the upper bound\n// @ && b;", "requires a && b ;");
    assert_specs("// @ requires a\n// //@ && b\n// && c\n// @ && d;", "requires a && d ;");
    assert_specs("// @ requires a\n// -ESC@ && b\n// @ && d;", "requires a && d ;");
}

#[test]
fn a_wrapped_literal_keeps_its_value() {
    assert_specs("// @ requires f(\"a\n  // b\") && c == '\n// ';", "requires f ( \"a b\" ) && c == ' ' ;");
    let root = parse(&in_class("// @ requires f(\"a\r\n\t// b\");")).root();
    let string = root.descendants_with_tokens().find(|it| it.kind() == StringLiteral).unwrap();
    assert_eq!(literal::string(&string.to_string()), literal::string("\"a b\""));
}

#[test]
fn a_star_before_each_line_is_a_margin() {
    assert_specs(
        "/*\n * @ requires a\n *\n * @ * b > 0; ensures\n * c;\n *\n * @\n */",
        "requires a * b > 0 ; ensures c ;",
    );
    assert_specs(
        "/*\n * @ // a long\n * remark\n *\n * @ requires a; // in\n * short\n *\n * @ pure\n */",
        "requires a ; pure",
    );
    assert_specs("/*\n * : requires + a:s *\n * b:s\n */", "requires + a : s * b : s");
    assert_specs("/*@\n * requires a\n * && b;\n */", "requires a && b ;");
    assert_specs("/*@ requires a\n * b > 0; */", "requires a * b > 0 ;");
}

#[test]
fn prose_stays_prose() {
    let prose = [
        "// @ the front desk; ask there",
        "// @ requires some care, don't rush",
        "// @ in the morning, or\n// later in the day",
        "// @Override",
        "// @param x the value;",
        "/* @private */",
        "// @ ensure x > 0",
        "// : requires a lot of care",
        "/*\n * @requires os.family == \"linux\"\n * @run main A\n */",
    ];
    for comment in prose {
        assert_specs(comment, "");
        assert!(!parse(&in_class(comment)).has_specs, "{comment}");
        assert_specs(&format!("{comment}\n// @ ensures b;"), "ensures b ;");
    }
    assert_specs("// @ requires care &&\n// @ ensures b;", "ensures b ;");
}

#[test]
fn a_faulty_spaced_spec_is_an_error() {
    let faulty = [
        "// @ requires x >;",
        "// @ ensures \\result >",
        "// @ requires a &&\n// b c;",
        "// @ requires a\n// && b c\n// @ && d;",
        "// @ requires a\n// @ && b c\n// @ && d;",
        "// @ ensure x > 0;",
        "// @ ensure x >\n// 0;",
        "/*\n * @ requires a; // why ensures b;\n */",
        "/*\n * @ // why requires a;\n */",
    ];
    for comment in faulty {
        let errors = parse(&in_class(comment)).errors;
        assert!(!errors.is_empty() && errors.iter().all(|error| error.in_spec), "{comment}: {errors:?}");
    }
}
