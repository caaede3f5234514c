//! `--runtime-checks`, `jvouch test` and `check --replay`.

use crate::project::{BAD_CLIENT, Project, SHARE};

const FAULTY: (&str, &str) = (
    "src/shop/Till.java",
    "package shop;
public class Till {
    private int cash;
    //@ invariant cash >= 0;

    //@ requires 0 < amount && amount < 100;
    public void put(int amount) { cash = Math.min(cash, 1000) + amount; }

    //@ requires 0 < amount && cash > 0;
    public void take(int amount) { cash -= amount; }

    //@ ensures (\\forall int i; 0 <= i && i < a.length; \\result >= a[i]);
    static int largest(int[] a) {
        int best = 0;
        for (int i = 1; i < a.length; i++) best = Math.max(best, a[i]);
        return best;
    }

    //@ requires 3 * x + 1 == 370369;
    static int narrow(int x) { return 1 / (x % 2); }

    //@ ensures \\result >= 0;
    static int vague() { return 1; }

    //@ ensures \\result == 1;
    static int exact() { return vague(); }
}
",
);

#[test]
fn checks_catch_what_their_programs_expect_on_the_same_lines() {
    let project = Project::new(&[
        ("Expect.java", include_str!("../../runtime/Expect.java")),
        ("Methods.java", include_str!("../../runtime/Methods.java")),
        ("Classes.java", include_str!("../../runtime/Classes.java")),
    ]);
    let flags = "--verify=none --runtime-checks -Xlint:all -Werror -d out";
    project
        .jvouch(&format!("{flags} Expect.java Methods.java Classes.java"))
        .ends(0, "not checked at run time: \\fresh");
    project.tool("java", "-cp out Methods");
    project.tool("java", "-cp out Classes");
}

#[test]
fn shared_state_is_checked_only_under_its_monitor() {
    let pair = "class Pair {
        private int left, right;
        //@ invariant left == right;
        synchronized void step() { left++; Thread.yield(); right++; }
        synchronized void tear() { left++; }
        void idle() {}
        public static void main(String[] arguments) throws Exception {
            Pair pair = new Pair();
            Thread other = new Thread(() -> { for (int i = 0; i < 20000; i++) pair.step(); });
            other.start();
            while (other.isAlive()) pair.idle();
            try { pair.tear(); } catch (AssertionError caught) { System.out.print(caught.getMessage()); }
        }
    }";
    let project = Project::new(&[("Pair.java", pair)]);
    project.jvouch("--verify=none --runtime-checks -d out Pair.java").accepted();
    assert!(project.tool("java", "-cp out Pair").contains("[invariant] `left == right` is false"));
}

#[test]
fn code_with_no_specs_stays_as_javac_writes_it() {
    let plain = ("Plain.java", "class Plain { Runnable task = () -> System.out.println(this); }");
    let project = Project::new(&[plain, SHARE]);
    project.jvouch("--runtime-checks --release 8 -d ours Plain.java src").accepted();
    project.tool("javac", "--release 8 -d theirs Plain.java");
    assert_eq!(project.classes("ours")["Plain.class"], project.classes("theirs")["Plain.class"]);
}

#[test]
fn a_caller_that_javac_compiled_is_stopped() {
    let project = Project::new(&[SHARE, BAD_CLIENT]);
    project.jvouch("--runtime-checks -d out src/lib").accepted();
    project.tool("javac", "-cp out -d out src/app/Main.java");
    let mut java = std::process::Command::new(xtask::jdk::Jdk::discover().unwrap().tool("java"));
    crate::project::Run::of(java.current_dir(&project.root).args(["-cp", "out", "app.Main"]))
        .ends(1, "AssertionError: Share.java:3: [precondition] `heads:pos` is false\n    with heads = 0\n\tat lib.Share.of(Share.java:3)");
}

#[test]
fn random_tests_find_shrink_and_record_failures() {
    let project = Project::new(&[FAULTY]);
    let run = project.jvouch("test --seed 1 --junit tests src").rejected("Till.java:10: error: [invariant]");
    assert!(run.stderr.contains("int[] array1 = {1}; shop.Till.largest(array1);"), "{}", run.stderr);
    assert!(run.stderr.contains("Till.java:20: error: [division]") && run.stderr.contains("narrow(123456)"));
    assert!(run.stdout.contains("shop.Till.put(int): passed: 200 of "), "{}", run.stdout);
    assert_eq!(run.stdout, project.jvouch("test --seed 1 --junit tests src").stdout);
    project.write("stub/Test.java", "package org.junit.jupiter.api; public @interface Test {}");
    project
        .tool("javac", "-Xlint:all -Werror -d out stub/Test.java src/shop/Till.java tests/shop/TillContractTest.java");
}

#[test]
fn a_call_that_never_ends_or_exits_does_not_stop_the_other_tests() {
    let methods = "static void spin() ensures true { while (true) {} }
        static void quit() ensures true { System.exit(3); }
        static int one() ensures return:pos { return 1; }";
    let project = Project::new(&[("Odd.java", &format!("class Odd {{ {methods} }}"))]);
    let said = project.jvouch("test --time-limit 500 --runs 5 Odd.java").accepted().stdout;
    assert!(
        said.contains("past the time limit") && said.contains("the JVM ended") && said.contains("one(): passed"),
        "{said}"
    );
}

#[test]
fn objects_that_may_share_a_part_are_not_passed_as_separate() {
    let source = "class Cell { int n; define full = n:pos; }
        final class Box {
            final Cell cell;
            define full = + cell:full;
            Box(Cell cell) { this.cell = cell; }
            static void drain(Box a, Box b) requires + a:full * b:full ensures + b:full { a.cell.n = 0; }
        }";
    let said = Project::new(&[("Box.java", source)]).jvouch("test Box.java").accepted().stdout;
    assert!(said.contains("drain(Box, Box): not tested"), "{said}");
}

#[test]
fn replay_tells_wrong_code_from_a_weak_spec() {
    let said = Project::new(&[FAULTY]).jvouch("check --replay src").rejected("").stderr;
    let note_of = |line: &str| said.split_once(line).unwrap().1.lines().find(|it| it.contains("replay: ")).unwrap();
    assert!(note_of("Till.java:10: error").contains("really fails"), "{said}");
    assert!(note_of("Till.java:20: error").contains("really fails"), "{said}");
    assert!(note_of("Till.java:26: error").contains("too weak"), "{said}");
}
