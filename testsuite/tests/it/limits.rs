//! The limits that docs/limits.md states, and the ordinary ways in which files differ.

use crate::project::Project;

fn method(spec: &str, body: &str) -> String {
    format!("class A {{\n{spec}\nstatic int f(int x, String s) {{\n{body}\n}}\n}}\n")
}

#[test]
fn long_real_code_is_proved() {
    let chain: String = (0..2000).map(|it| format!("if (x == {it}) return {it}; else\n")).collect();
    let concatenation = format!("String t = {};", ["s"; 5000].join(" + "));
    for body in [chain, concatenation] {
        let source = method("//@ ensures \\result >= 0;", &(body + "return 0;"));
        Project::new(&[("A.java", &source)]).jvouch("check A.java").accepted();
    }
}

#[test]
fn a_total_over_many_independent_branches_is_bounded() {
    let step = |it| format!("if (flags[{it}]) {{ sum += low; }} else {{ sum += high; }}\n");
    let check = |steps: usize, bound: &str| {
        let source = format!(
            "class A {{\n//@ requires flags.length == {steps} && 0 <= low && low <= high && high <= 1000;\n\
             //@ ensures {bound};\nint total(boolean[] flags, int low, int high) {{ int sum = 0;\n{}return sum; }} }}",
            (0..steps).map(step).collect::<String>()
        );
        Project::new(&[("A.java", &source)]).jvouch("check A.java")
    };
    check(500, "500 * low <= \\result && \\result <= 500 * high").accepted();
    check(5, "5 * low < \\result").rejected("[postcondition]");
    check(5, "5 * high <= \\result").rejected("[postcondition]");
}

#[test]
fn a_guess_is_carried_through_a_thousand_loops() {
    let check = |count: usize, last: &str| {
        let round = |step: &str| format!("for (int i = 0; i < a.length; i++) {{ {step} }}\n");
        let loops = round("if (a[i] > most) most = a[i];").repeat(count) + &round(last);
        let source = format!(
            "class A {{\n//@ ensures \\result >= 0;\nint f(int[] a) {{ int most = 0;\n{loops}return most; }} }}"
        );
        Project::new(&[("A.java", &source)]).jvouch("check A.java")
    };
    check(1000, "if (most < 9) most++;").accepted();
    check(10, "if (a[i] < most) most = a[i];").rejected("[postcondition]");
}

#[test]
fn a_call_that_writes_too_many_fields_to_list_keeps_only_the_specified_ones() {
    let fields: String = (0..100).map(|it| format!("int f{it};")).collect();
    let writes: String = (0..100).map(|it| format!("f{it} = 1;")).collect();
    let wide = format!("class Wide {{ {fields} Wide next; void all(Wide other) {{ {writes} next = other; }} }}");
    let check = |clause: &str| {
        let client = format!(
            "class A {{ int own; /*@ pure */ int seventh(Wide wide) {{ return wide.f7; }}\n//@ requires wide != other; {clause};\nvoid run(Wide wide, Wide other) {{ wide.all(other); }} }}"
        );
        Project::new(&[("Wide.java", &wide), ("A.java", &client)]).jvouch("check A.java Wide.java")
    };
    check("ensures own == \\old(own)").accepted();
    check("ensures wide.f7 == \\old(wide.f7)").rejected("[postcondition]");
    check("ensures seventh(wide) == \\old(seventh(wide))").rejected("[postcondition]");
    check("ensures wide.next == \\old(wide.next)").rejected("[postcondition]");
    check("assignable own").rejected("[frame]");
}

#[test]
fn code_past_a_limit_gets_a_short_located_refusal() {
    let finally = "try { if (x++ == 1) return 1; } finally { ".repeat(25) + &"}".repeat(25) + "return 0;";
    let cases = [
        (
            method("", &format!("return {}0{};", "(".repeat(100_000), ")".repeat(100_000))),
            "A.java:4: error: the code is nested too deeply",
        ),
        (method("//@ ensures true;", &finally), "A.java:4: error: [unsupported]"),
        (method(&format!("//: requires {}", ["x:pos"; 40].join(" <=> ")), "return 0;"), "A.java:2: error: [spec]"),
    ];
    for (source, message) in cases {
        let said = Project::new(&[("A.java", &source)]).jvouch("check A.java").rejected(message).stderr;
        assert!(said.len() < 20_000, "{said}");
    }
}

#[test]
fn a_huge_file_is_refused_unread() {
    let project = Project::new(&[]);
    std::fs::File::create(project.root.join("A.java")).unwrap().set_len(1 << 33).unwrap();
    project.jvouch("check A.java").rejected("A.java is larger than 100 MB");
}

#[test]
fn line_ends_and_byte_order_marks_change_no_verdict_and_no_line() {
    let files = [
        (
            "A.java",
            "class A {\n\t//@ requires größe > 0;\n\tstatic void f(int größe) {}\n\tstatic void g() { f(1); }\n\tstatic void h() { f(0); }\n}\n",
        ),
        ("specs/A.jml", "class A {\n\t//@ requires größe > 1;\n\tstatic void f(int größe);\n}\n"),
        ("jvouch.toml", "# Größe\nspec-path = [\"specs\"]\n"),
        ("arguments", "-encoding\nUTF-8\n# Größe\nA.java\n"),
    ];
    for end in ["\n", "\r\n", "\r"] {
        let project = Project::new(&[]);
        for (path, text) in files {
            // TOML has no lone carriage return, and javac takes a mark in a source or an argument file for a letter.
            let end = if path.ends_with(".toml") && end == "\r" { "\n" } else { end };
            let mark = if path.ends_with(".toml") || path.ends_with(".jml") { "\u{feff}" } else { "" };
            project.write(path, mark.to_owned() + &text.replace('\n', end));
        }
        let said = project.jvouch("check @arguments").rejected("A.java:4: error: [precondition]").stderr;
        assert!(said.contains("A.java:5: error: [precondition]") && said.contains("A.jml:2"), "{said}");
    }
}

#[test]
fn common_encodings_give_javas_characters_and_the_right_line() {
    let cases = [
        ("windows-1252", "€é"),
        ("ISO-8859-15", "€é"),
        ("ISO-8859-2", "ő"),
        ("KOI8-R", "я"),
        ("Cp1251", "я"),
        ("Shift_JIS", "表"),
        ("MS932", "表"),
        ("EUC-JP", "表"),
        ("GBK", "表"),
        ("GB18030", "表"),
        ("Big5", "功"),
        ("EUC-KR", "한"),
        ("UTF-16", "表"),
        ("UTF-16LE", "表"),
        ("MacRoman", "é"),
        ("UTF-32", "表"),
        ("UTF-32LE", "表"),
        ("IBM850", "é"),
        ("IBM437", "π"),
        ("Cp1047", "é"),
    ];
    let encoder = "class Encode { public static void main(String[] all) throws Exception {
        for (String name : all) { var file = java.nio.file.Path.of(name, \"A.java\");
            java.nio.file.Files.write(file, java.nio.file.Files.readString(file).getBytes(name)); } } }";
    let project = Project::new(&[("Encode.java", encoder)]);
    for (name, word) in cases {
        let claim =
            |code| format!("//@ ensures \\result == {code};\nint f{code}() {{ return \"{word}\".charAt(0); }}\n");
        let code = word.chars().next().unwrap() as u32;
        project.write(&format!("{name}/A.java"), format!("class A {{\n{}{}}}\n", claim(code), claim(code + 1)));
    }
    project.tool("java", &format!("Encode.java {}", cases.map(|it| it.0).join(" ")));
    for (name, _) in cases {
        let said = project
            .jvouch(&format!("check -encoding {name} {name}"))
            .rejected("A.java:5: error: [postcondition]")
            .stderr;
        assert!(said.ends_with("1 error\n"), "{said}");
    }
}

#[test]
fn inline_clauses_are_erased_in_any_encoding() {
    let text = "class A {\n// é\nstatic int f(int n) requires n:pos { return 'é' / n; }\n\
                public static void main(String[] all) { System.out.print(f(1)); } }";
    let encoder = "class Encode { public static void main(String[] all) throws Exception {
        var file = java.nio.file.Path.of(\"A.java\");
        java.nio.file.Files.write(file, java.nio.file.Files.readString(file).getBytes(all[0])); } }";
    for name in ["UTF-32", "IBM037"] {
        let project = Project::new(&[("A.java", text), ("Encode.java", encoder)]);
        project.tool("java", &format!("Encode.java {name}"));
        project.jvouch(&format!("-encoding {name} -d out A.java")).accepted();
        assert_eq!(project.tool("java", "-cp out A"), "233");
    }
}
