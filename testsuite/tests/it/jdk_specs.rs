//! The built-in specs: they fit the JDK's signatures, contradict nothing, and allow what the JDK really does.

use std::collections::BTreeSet;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use jvouch_classfile::{ClassPath, ClassPathOptions, Jdk};
use jvouch_semantics::model::{Class, ClassId, Flags, Method, Type};
use jvouch_semantics::tree::ClauseKind;
use jvouch_semantics::*;

use crate::project::{Project, Run};

/// The newest JDK whose members the specs list.
const NEWEST: u32 = 25;

fn database(jdk: Jdk) -> (Database, Vec<File>) {
    let root = Utf8Path::new(env!("CARGO_MANIFEST_DIR")).join("../stdlib-specs");
    let sidecar = |path: Utf8PathBuf| {
        let name = path.strip_prefix(&root).unwrap().with_extension("").as_str().replace('\\', "/");
        let text = std::fs::read_to_string(&path).unwrap().into();
        NewFile { role: FileRole::BuiltInSidecar(ClassId::named(&name)), path: name.into(), text }
    };
    let mut db = Database::new(Arc::new(ClassPath::open(ClassPathOptions::new(jdk)).unwrap()), Options::default());
    let files = db.set_files(xtask::files_below(&root, "jml").into_iter().map(sidecar));
    (db, files)
}

fn classes<'db>(db: &'db Database, files: &'db [File]) -> impl Iterator<Item = &'db Class> {
    files.iter().flat_map(|file| named_classes_in(db, *file)).filter_map(|id| class(db, *id))
}

/// The methods whose specs state a condition.
fn conditioned<'db>(db: &'db Database, class: &'db Class) -> impl Iterator<Item = &'db Method> {
    class.methods.iter().filter(|method| {
        let mut clauses = method_specs(db, method.id).cases.iter().flat_map(|case| &case.clauses);
        clauses.any(|clause| matches!(clause.kind, ClauseKind::Requires(_) | ClauseKind::Ensures(_)))
    })
}

#[test]
fn each_member_matches_the_newest_jdk() {
    let (db, files) = database(xtask::jdk::find(NEWEST).unwrap());
    let mut errors = String::new();
    for &file in &files {
        let FileRole::BuiltInSidecar(id) = file.role(&db) else { unreachable!() };
        assert!(class(&db, id).is_some(), "the JDK has no {}", file.path(&db));
        let unmatched = named_classes_in(&db, file).iter().flat_map(|id| unmatched_members(&db, *id));
        for error in file_diagnostics(&db, file).iter().chain(unmatched) {
            let line = file.text(&db)[..locate(&db, error.span).1.start().into()].matches('\n').count() + 1;
            errors += &format!("{}:{line}: {}\n", file.path(&db), error.message);
        }
    }
    assert!(errors.is_empty(), "{errors}");
}

#[test]
fn each_spec_types_on_the_default_jdk() {
    let (db, files) = database(Jdk::discover().unwrap());
    for class in classes(&db, &files) {
        let of_methods = class.methods.iter().flat_map(|method| &method_specs(&db, method.id).diagnostics);
        let errors: Vec<_> = of_methods.chain(&class_specs(&db, class.id).diagnostics).collect();
        assert!(errors.is_empty(), "{}: {errors:?}", class.name);
    }
}

#[test]
fn each_method_can_return() {
    let (db, files) = database(Jdk::discover().unwrap());
    let calls = classes(&db, &files).flat_map(|class| conditioned(&db, class).filter_map(|it| call(&db, class, it)));
    let clients: Vec<_> = calls.collect();
    assert!(clients.len() > 500, "only {} methods were found", clients.len());
    assert_each_assertion_fails(&Jdk::discover().unwrap(), &clients);
}

#[test]
fn what_the_default_jdk_does_is_allowed() {
    assert_allows_what_it_does(Jdk::discover().unwrap());
}

#[test]
fn what_the_newest_jdk_does_is_allowed() {
    assert_allows_what_it_does(xtask::jdk::find(NEWEST).unwrap());
}

/// `JVOUCH_SAMPLES` sets how many calls each member gets.
fn assert_allows_what_it_does(jdk: Jdk) {
    let (db, files) = database(jdk.clone());
    let listed = |(class, method): (&Class, &Method)| {
        let types: Vec<_> = method.parameters.iter().map(|it| raw_name(&db, &it.ty)).collect();
        format!("{} {}({})\n", class.id.0.replace('/', "."), method.name, types.join(","))
    };
    let all = classes(&db, &files).flat_map(|class| conditioned(&db, class).map(move |method| (class, method)));
    let members: String = all.filter(|(class, method)| is_callable(class, method)).map(listed).collect();
    let project = Project::new(&[
        ("Samples.java", include_str!("../../jdk-specs/Samples.java")),
        ("objects.txt", include_str!("../../jdk-specs/objects.txt")),
        ("members.txt", &members),
    ]);
    let count: u32 = std::env::var("JVOUCH_SAMPLES").map_or(1, |it| it.parse().unwrap());
    let mut java = std::process::Command::new(jdk.tool("java"));
    java.current_dir(&project.root).arg("Samples.java").args([count * jdk.feature, count].map(|it| it.to_string()));
    let samples = Run::of(&mut java).accepted().stdout;
    let (missed, calls): (BTreeSet<_>, BTreeSet<_>) = samples.lines().partition(|line| line.starts_with("//"));
    println!(
        "JDK {}: {} calls of {} members; not called: {missed:#?}",
        jdk.feature,
        calls.len(),
        members.lines().count()
    );
    assert!(calls.len() > 1000 && missed.len() < 20);
    assert_each_assertion_fails(&jdk, &Vec::from_iter(calls.iter().map(|body| (String::new(), body.to_string()))));
}

fn is_callable(class: &Class, method: &Method) -> bool {
    let is_meant_to_end = ["System", "Runtime"].contains(&&*class.name) && ["exit", "halt"].contains(&&*method.name);
    let is_abstract_constructor = method.is_constructor() && class.flags.contains(Flags::ABSTRACT);
    let is_public = method.flags.contains(Flags::PUBLIC) && !method.flags.contains(Flags::MODEL);
    is_public && !is_meant_to_end && !is_abstract_constructor
}

/// The parameters and body of a client that calls the method on anything, and asserts that it never returns.
fn call(db: &Database, class: &Class, method: &Method) -> Option<(String, String)> {
    let owner = qualified_name(db, class.id).to_string().replace("AbstractStringBuilder", "StringBuilder");
    let names: Vec<_> = (0..method.parameters.len()).map(|index| format!("a{index}")).collect();
    let types =
        method.parameters.iter().map(|it| raw_name(db, &it.ty).replace("AbstractStringBuilder", "StringBuilder"));
    let mut parameters: Vec<_> = types.zip(&names).map(|(ty, name)| format!("{ty} {name}")).collect();
    let callee = if method.is_constructor() {
        format!("new {owner}")
    } else if method.is_static() {
        format!("{owner}.{}", method.name)
    } else {
        parameters.push(format!("{owner} self"));
        format!("self.{}", method.name)
    };
    let body = format!("{callee}({}); /*@ assert false; @*/", names.join(", "));
    is_callable(class, method).then(|| (parameters.join(", "), body))
}

fn raw_name(db: &Database, ty: &Type) -> String {
    match erasure(db, ty) {
        Type::Class(it) => qualified_name(db, it.class).to_string(),
        Type::Array(element) => raw_name(db, &element) + "[]",
        primitive => display(db, &primitive).to_string(),
    }
}

/// Each client is a method on a line of its own, and may throw anything.
fn assert_each_assertion_fails(jdk: &Jdk, clients: &[(String, String)]) {
    let method = |(index, (parameters, body)): (usize, &(String, String))| {
        format!(
            "/*@ signals (Throwable t) true; @*/ static void m{index}({parameters}) throws Throwable {{ {body} }}\n"
        )
    };
    let methods: String = clients.iter().enumerate().map(method).collect();
    let project = Project::new(&[(
        "Clients.java",
        &format!("import java.util.*; import java.util.function.*; class Clients {{\n{methods}}}\n"),
    )]);
    let run = Run::of(project.command("check -Xmaxerrs 1000000 Clients.java").env("JAVA_HOME", &jdk.home));
    let refuted = |line: &str| line.strip_prefix("Clients.java:")?.split_once(": error: [assertion]")?.0.parse().ok();
    let refuted: BTreeSet<usize> = run.stderr.lines().filter_map(refuted).collect();
    let proved: Vec<_> = methods.lines().zip(2..).filter(|(_, line)| !refuted.contains(line)).map(|it| it.0).collect();
    let other_errors = run.stderr.lines().filter(|line| line.contains("error: ") && !line.contains("[assertion]"));
    assert!(proved.is_empty(), "{}\n{}", proved.join("\n"), other_errors.collect::<Vec<_>>().join("\n"));
}
