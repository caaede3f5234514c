//! `jvouch check --report`.

use crate::project::{GOOD_CLIENT, Project, SHARE};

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
    assert!(!page.contains("<script"));
}

#[test]
fn a_project_with_no_specs_is_listed_and_a_bad_folder_is_an_error() {
    let project = Project::new(&[("A.java", "class A { void f() {} }")]);
    project.jvouch("check --report page A.java").accepted();
    assert!(project.read("page/index.html").contains("unspecified</span> <code>A.f()</code>"));
    project.jvouch("check --report A.java A.java").ends(3, "cannot write");
}
