//! jvouch's model of Lombok against real Lombok, and builds with annotation processors.

use camino::Utf8PathBuf;
use xtask::lombok::Builds;

use crate::project::{Project, Run};

fn lombok() -> Utf8PathBuf {
    xtask::maven::jar(xtask::maven::LOMBOK).unwrap()
}

/// A project with Lombok in it as `lombok.jar`.
fn project(files: &[(&str, &str)]) -> Project {
    let project = Project::new(files);
    project.write("lombok.jar", std::fs::read(lombok()).unwrap());
    project
}

#[test]
fn the_expansion_has_the_members_and_the_behaviour_that_lombok_gives() {
    let project = project(&[]);
    xtask::copy(&xtask::root().join("testsuite/lombok"), &project.root.join("src")).unwrap();
    let builds = Builds::of(&project.root.join("src"), &project.temporary_folder()).unwrap();
    let [real, modelled] = builds.members().unwrap();
    assert!(real.len() > 100, "{real:#?}");
    assert_eq!(real.symmetric_difference(&modelled).collect::<Vec<_>>(), [""; 0]);
    let [real, modelled] = builds.outputs("Samples").unwrap();
    real.lines().zip(modelled.lines()).for_each(|(real, modelled)| assert_eq!(real, modelled));
    assert_eq!(real.lines().count(), modelled.lines().count());
    project.jvouch("check -cp lombok.jar src").accepted();
}

const ACCOUNT: (&str, &str) = (
    "src/bank/Account.java",
    "package bank;
@lombok.Getter @lombok.Builder
public class Account {
    private final String owner;
    private final /*@ nullable @*/ String note;
    //@ ghost int reads;
    //@ requires amount > 0;
    @lombok.Synchronized public int fee(int amount, @lombok.NonNull String reason) { return 100 / amount; }
}",
);

#[test]
fn a_build_ships_and_runs_the_contracts_of_a_class_with_lombok() {
    let client = |body| format!("public class Main {{ public static void main(String[] a) {{ {body}; }} }}");
    let (good, bad) =
        (client("bank.Account.builder().owner(\"o\").build().fee(1, \"\")"), client("bank.Account.builder().build()"));
    let project = project(&[ACCOUNT, ("good/Main.java", &good), ("bad/Main.java", &bad)]);
    project.jvouch("--runtime-checks -cp lombok.jar -processorpath lombok.jar -d out src").accepted();
    project.jvouch("check -cp out bad").rejected("[precondition]");
    project.jvouch("--verify=none -cp out -d out good").accepted();
    project.tool("java", "-cp out Main");
}

#[test]
fn lombok_counts_only_where_it_runs() {
    let guard = "class Guard {\n//@ ensures \\result != null;\nstatic Object of(/*@ nullable @*/ @lombok.NonNull Object it) { return it; } }";
    let project = project(&[("Guard.java", guard), ("other/readme.txt", "")]);
    project.jvouch("check -cp lombok.jar Guard.java").accepted();
    project.jvouch("check -cp lombok.jar -processorpath lombok.jar Guard.java").accepted();
    project.jvouch("check -cp lombok.jar -proc:none Guard.java").rejected("Guard.java:3: error");
    project.jvouch("check -cp lombok.jar -processorpath other Guard.java").rejected("Guard.java:3: error");
    if let Ok(jdk) = xtask::jdk::find(25) {
        let mut compile = project.command("-cp lombok.jar -d out Guard.java");
        Run::of(compile.env("JAVA_HOME", jdk.home)).rejected("Guard.java:3: error");
    }
}

#[test]
fn a_setting_is_read_from_above_and_an_unknown_one_is_unsupported() {
    let door = "@lombok.Getter class Door { int width;\n//@ ensures true;\nint twice() { return 2 * width(); } }";
    let project = project(&[("src/Door.java", door), ("lombok.config", "lombok.accessors.fluent = true\r\n")]);
    project.jvouch("check -cp lombok.jar src").accepted();
    project.write("src/lombok.config", "lombok.future = true");
    project.jvouch("check -cp lombok.jar src").rejected("`lombok.future = true` in lombok.config");
    project.write("src/lombok.config", "config.stopBubbling = true");
    project.jvouch("check -cp lombok.jar src").rejected("cannot find symbol");
}

/// Stands in for a processor that jvouch does not know: it runs Lombok under another name.
const DISGUISE: &str = r#"
import java.util.Set;
import javax.annotation.processing.*;
import javax.lang.model.element.TypeElement;
@SupportedAnnotationTypes("*")
public class Disguise extends AbstractProcessor {
    private Processor inner;
    @Override public void init(ProcessingEnvironment environment) {
        super.init(environment);
        inner = java.util.ServiceLoader.load(Processor.class, getClass().getClassLoader()).findFirst().get();
        inner.init(environment);
    }
    @Override public boolean process(Set<? extends TypeElement> all, RoundEnvironment round) { return inner.process(all, round); }
}"#;

#[test]
fn a_class_that_another_processor_changes_is_unsupported() {
    let meter = "class Meter { @lombok.Setter private int parts = 1;\n//@ invariant parts > 0;\n}";
    let project = project(&[("Meter.java", meter), ("Disguise.java", DISGUISE)]);
    project.tool("javac", "-d tools Disguise.java");
    let run = project.jvouch("-cp lombok.jar -processorpath tools:lombok.jar -processor Disguise -d out Meter.java");
    run.rejected("an annotation processor's change to `public setParts(_)` in Meter");
    assert!(!project.has("out/Meter.class"));
}
