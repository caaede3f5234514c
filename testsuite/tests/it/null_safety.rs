//! Null safety across files, jars and settings. The rules for a single file are in `cases/nullness`.

use crate::project::Project;

const IMPORTS: &str = "import java.util.*; import org.jspecify.annotations.*;";

fn project(files: &[(&str, &str)]) -> Project {
    let project = Project::new(&[]);
    project.write("jspecify.jar", std::fs::read(xtask::maven::jar("org.jspecify:jspecify:1.0.0").unwrap()).unwrap());
    files.iter().for_each(|(path, text)| project.write(path, format!("{IMPORTS}\n{text}")));
    project
}

#[test]
fn the_setting_rejects_a_build_that_the_default_accepts() {
    let code = "@NullMarked class A { int f(@Nullable String s, int n) { return n > 0 ? s.length() : 0; } }";
    let project = project(&[("src/A.java", code)]);
    project.jvouch("check -cp jspecify.jar src").accepted();
    project.write("jvouch.toml", "verify = 'null'");
    let run = project.jvouch("-cp jspecify.jar -d out src/A.java").rejected("[null] `s` may be null");
    assert!(run.stderr.contains("s = null") && !project.has("out/A.class"), "{}", run.stderr);
    project.write("src/A.java", format!("{IMPORTS}\n{}", code.replace("n > 0", "s != null")));
    project.jvouch("-cp jspecify.jar -d out src/A.java").accepted();
    assert_eq!(project.tree("out").keys().collect::<Vec<_>>(), ["A.class"]);
}

#[test]
fn a_caller_in_another_file_passes_its_duty_on() {
    let project = project(&[
        (
            "src/Names.java",
            "@NullMarked class Names { /*@ ensures true; @*/ static int width(String s) { return s.length(); } }",
        ),
        (
            "src/Row.java",
            "@NullMarked class Row { final String name; Row(String name) { this.name = name; } \
             int width() { return Names.width(name); } static String unrelated() { return null; } }",
        ),
        ("src/Main.java", "class Main { int f() { return new Row(\"x\").width(); } }"),
    ]);
    project.jvouch("check -cp jspecify.jar src").accepted();
    project.write("src/Main.java", "class Main { int f() { return new Row(null).width(); } }");
    project.jvouch("check -cp jspecify.jar src").rejected("Main.java:1: error: [null]");
}

#[test]
fn class_files_give_annotations_at_every_level_and_else_their_code() {
    let project = project(&[
        (
            "Api.java",
            "@NullMarked public class Api { public static native List<String> all(); \
             public static native Map<String, @Nullable String[]> sparse(); }",
        ),
        (
            "Old.java",
            "public class Old { public static String find(int n) { while (n-- > 0) if (n == 3) return \"x\"; return null; } \
             public static String make(int n) { try { return \"x\" + 1 / n; } catch (Exception e) { return \"\"; } } \
             public static String same(String s) { return s; } public static native String opaque(); }",
        ),
    ]);
    project.tool("javac", "-cp jspecify.jar -d lib Api.java Old.java");
    let check = |flag: &str, spec: &str, code: &str| {
        project.write("C.java", format!("{IMPORTS} @NullMarked class C {{ {spec} void f() {{ {code} }} }}"));
        project.jvouch(&format!("check {flag} --assumptions -cp jspecify.jar:lib C.java"))
    };
    let (lenient, specified) =
        (|code| check("--verify=null", "", code), |code| check("", "/*@ ensures true; @*/", code));
    lenient("for (String s : Api.all()) s.length(); Old.same(\"x\").length();").accepted();
    lenient("for (var row : Api.sparse().values()) row[0].length();").rejected("`row[0]` may be null");
    lenient("Old.find(1).length();").rejected("[null]");
    lenient("Old.same(null).length();").rejected("[null]");
    let run = lenient("Old.opaque().length();").accepted();
    assert!(format!("{}{}", run.stdout, run.stderr).contains("`Old.opaque()` is not null"));
    specified("Old.make(1).length(); for (String s : Api.all()) s.length();").accepted();
    specified("Old.opaque().length();").rejected("[null]");
}

#[test]
fn the_types_of_a_proved_library_bind_a_client_with_no_specs() {
    let library = "@NullMarked public class Lib { /*@ ensures true; @*/ \
        public static int f(List<String> all) { return all.isEmpty() ? 0 : all.get(0).length(); } }";
    let project = project(&[("src/Lib.java", library)]);
    project.jvouch("-cp jspecify.jar -d lib src").accepted();
    let check = |element: &str| {
        let code = format!(
            "class Main {{ void f() {{ List<@Nullable String> all = new ArrayList<>(); all.add({element}); Lib.f(all); }} }}"
        );
        project.write("Main.java", format!("{IMPORTS}\n{code}"));
        project.jvouch("check -cp jspecify.jar:lib Main.java")
    };
    check("\"a\"").accepted();
    check("null").rejected("error: [null] ");
}
