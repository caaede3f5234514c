//! The whole text of typical diagnostics.

use crate::project::Project;

fn diagnostics(name: &str, source: &str) -> String {
    Project::new(&[(name, source)]).jvouch(&format!("check --assumptions {name}")).stderr
}

#[test]
fn a_counterexample_in_the_programs_own_names() {
    let source = "\
class Magnitude {
    int abs(int x) ensures !return:neg {
        return x < 0 ? -x : x;
    }
}";
    insta::assert_snapshot!(diagnostics("Magnitude.java", source));
}

#[test]
fn a_state_that_was_used_up() {
    let source = "\
class Door {
    define open;

    void open() requires + !open ensures + open { assume + open; }
    void close() requires + open ensures + !open { assume + !open; }

    static void slam(Door door) requires + door:open {
        door.close();
        door.close();
    }
}";
    insta::assert_snapshot!(diagnostics("Door.java", source));
}

#[test]
fn a_near_miss_and_a_fault_of_java() {
    let source = "\
class Typos {
    //@ ensure \\result > 0;
    int one() { return 1; }

    int two() { return \"2\"; }
}";
    insta::assert_snapshot!(diagnostics("Typos.java", source));
}
