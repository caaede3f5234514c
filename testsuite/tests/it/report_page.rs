//! `jvouch check --report`.

use std::process::Command;

use crate::project::{GOOD_CLIENT, Project, Run, SHARE};

#[test]
fn the_page_counts_by_package_and_keeps_source_as_text() {
    let wrong = "package app;
class Sign {
    static int abs(int x) ensures !return:neg {
        String note = \"</pre><script>&amp;\";
        return x < 0 ? -x : x;
    }
    @SuppressWarnings(\"jvouch\") void trusted() {}
}";
    let project = Project::new(&[SHARE, GOOD_CLIENT, ("src/app/Sign.java", wrong)]);
    project.jvouch("check --report page src").rejected("[postcondition]");
    let page = project.read("page/index.html");
    let counts = r#"app</a></th><td>0</td><td class="failed">1</td><td>0</td><td class="trusted">1</td><td class="unspecified">1</td>"#;
    for part in
        [counts, r#"lib</a></th><td class="proved">1</td>"#, "<em>x = -2147483648</em>", "&lt;script&gt;&amp;amp;"]
    {
        assert!(page.contains(part), "no {part} in {page}");
    }
    assert_eq!(page.matches("<script").count(), 1);
}

const GAUGE: &str = "package app;
class Gauge {
    private int level;
    //@ invariant level >= 0;

    void refill() { level = lib.Pump.litres(); }

    //@ requires amount >= 0;
    //@ ensures level <= \\old(level);
    void drain(int amount) { level -= amount; }
}";

/// A class with an invariant and a sidecar, which calls a compiled class with a sidecar.
fn gauge() -> Project {
    let project = Project::new(&[
        ("Pump.java", "package lib; public class Pump { public static native int litres(); }"),
        (
            "specs/lib/Pump.jml",
            "package lib;\nclass Pump {\n    //@ ensures \\result > 0;\n    /*@ pure @*/ static int litres();\n}",
        ),
        ("specs/app/Gauge.jml", "package app;\nclass Gauge {\n    //@ ensures level > 0;\n    void refill();\n}"),
        ("src/app/Gauge.java", GAUGE),
    ]);
    project.tool("javac", "-d lib Pump.java");
    let mut check = project.command("check --report page -cp lib --spec-path");
    Run::of(check.args([project.root.join("specs"), project.root.join("src")])).rejected("[invariant]");
    project
}

#[test]
fn the_page_lists_properties_and_assumptions_with_relative_paths() {
    let project = gauge();
    let page = project.read("page/index.html");
    for part in [
        ">proved</dt><dd><code>ensures level &gt; 0;</code> <small>sidecar,</small> <small>specs/app/Gauge.jml:3<",
        ">proved</dt><dd><code>invariant level &gt;= 0;</code> <small>src/app/Gauge.java:4<",
        ">given</dt><dd><code>requires amount &gt;= 0;",
        ">failed</dt><dd><code>invariant level &gt;= 0;",
        ">open</dt><dd><code>ensures level &lt;= \\old(level);",
        "<code>lib.Pump</code> keeps all of its sidecar <small>specs/lib/Pump.jml<",
        "`litres` keeps the contract in its sidecar, in <code>app.Gauge.refill()</code> <small>src/app/Gauge.java:6<",
    ] {
        assert!(page.contains(part), "no {part} in {page}");
    }
    assert!(!page.contains("my café"), "{page}");
}

#[test]
#[ignore = "needs chromium on the PATH"]
fn chromium_filters_the_page() {
    let project = gauge();
    let is_root = xtask::run(Command::new("id").arg("-u")).is_ok_and(|user| user.trim() == "0");
    for (query, shown) in [("status=failed", "drain(int)"), ("text=APP.gauge+sidecar", "refill()")] {
        let mut chromium = Command::new("chromium");
        chromium.args([
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-sync",
            "--dump-dom",
        ]);
        chromium.args(["--disable-background-networking", "--disable-component-update"]);
        chromium.args(is_root.then_some("--no-sandbox")).arg(format!("--user-data-dir={}", project.temporary_folder()));
        let address = format!("{}?{query}", xtask::editor::uri(&project.root.join("page/index.html")));
        let page = xtask::run(chromium.arg(address)).unwrap();
        let tags = page.split("<section ").skip(1).filter_map(|rest| rest.split('>').next());
        let visible: Vec<_> = tags.filter(|tag| !tag.contains("hidden")).collect();
        assert!(visible.len() == 1 && visible[0].contains(shown) && page.contains("1 of 2 methods"), "{page}");
    }
}

#[test]
fn a_project_with_no_specs_is_listed_and_a_bad_folder_is_an_error() {
    let project = Project::new(&[("A.java", "class A { void f() {} }")]);
    project.jvouch("check --report page A.java").accepted();
    assert!(project.read("page/index.html").contains("unspecified</span> <code>A.f()</code>"));
    project.jvouch("check --report A.java A.java").ends(3, "cannot write");
}
