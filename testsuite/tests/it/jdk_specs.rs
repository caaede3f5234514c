//! The built-in specs: they fit their libraries' signatures, contradict nothing, and allow what the libraries really do.

use camino::{Utf8Path, Utf8PathBuf};
use jvouch_classfile::Jdk;
use jvouch_semantics::model::{Class, Flags, Method};
use jvouch_semantics::tree::ClauseKind;
use jvouch_semantics::*;
use xtask::spec_audit::{Audit, Client, Prover, Specs, library_jars};

use crate::project::Project;

/// The newest JDK whose members the specs list.
const NEWEST: u32 = 25;

fn specs(jdk: &Jdk) -> Specs {
    Specs::read(jdk, &library_jars().unwrap()).unwrap()
}

fn with_prover<T>(jdk: &Jdk, run: impl FnOnce(Prover) -> T) -> T {
    let project = Project::new(&[]);
    let jvouch = Utf8PathBuf::from(project.command("").get_program().to_str().unwrap());
    let folder: &Utf8Path = &project.root;
    run(Prover { jvouch: &jvouch, jdk, jars: &library_jars().unwrap(), folder })
}

#[test]
fn each_member_matches_the_newest_jdk() {
    let Specs { db, files } = specs(&xtask::jdk::find(NEWEST).unwrap());
    let mut errors = String::new();
    for &file in &files {
        let FileRole::BuiltInSidecar(id) = file.role(&db) else { unreachable!() };
        assert!(class(&db, id).is_some(), "no library has {}", file.path(&db));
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
    assert_eq!(specs(&Jdk::discover().unwrap()).faults(), [""; 0]);
}

#[test]
fn each_method_can_return() {
    let jdk = Jdk::discover().unwrap();
    let specs = specs(&jdk);
    let methods = specs.classes().flat_map(|class| class.methods.iter().map(move |method| (class, method)));
    let methods = methods.filter(|(class, method)| is_conditioned(&specs.db, method) && is_callable(class, method));
    let clients: Vec<_> = methods.map(|(class, method)| client(&specs, class, method)).collect();
    assert!(clients.len() > 500, "only {} methods were found", clients.len());
    let proved = with_prover(&jdk, |prover| prover.proved(&clients).unwrap());
    let stuck: Vec<_> = proved.iter().map(|it| (&clients[*it].parameters, &clients[*it].body)).collect();
    assert!(stuck.is_empty(), "{stuck:#?}");
}

#[test]
fn what_the_default_jdk_does_is_allowed() {
    assert_allows_what_it_does(&Jdk::discover().unwrap(), 0);
}

#[test]
fn what_the_newest_jdk_does_is_allowed() {
    assert_allows_what_it_does(&xtask::jdk::find(NEWEST).unwrap(), 1);
}

/// A small sample of `cargo xtask audit-specs`, on one of two halves of the members.
fn assert_allows_what_it_does(jdk: &Jdk, half: usize) {
    let is_wanted = &|name: &str| name.len() % 2 == half;
    let audit = |prover: Prover| Audit { prover, seed: 1, calls: 10, clients: 1, is_thorough: false, is_wanted }.run();
    let report = with_prover(jdk, audit).unwrap();
    let findings: Vec<_> = report.findings.iter().map(ToString::to_string).collect();
    assert!(findings.is_empty(), "{}", findings.join("\n"));
    assert!(report.clients > 500 && report.uncalled.len() * 20 < report.members, "{:#?}", report.uncalled);
}

fn is_conditioned(db: &Database, method: &Method) -> bool {
    let mut clauses = method_specs(db, method.id).cases.iter().flat_map(|case| &case.clauses);
    clauses.any(|clause| matches!(clause.kind, ClauseKind::Requires(_) | ClauseKind::Ensures(_)))
}

fn is_callable(class: &Class, method: &Method) -> bool {
    let is_meant_to_end = ["System", "Runtime"].contains(&&*class.name) && ["exit", "halt"].contains(&&*method.name);
    let is_abstract_constructor = method.is_constructor() && class.flags.contains(Flags::ABSTRACT);
    let is_public = method.flags.contains(Flags::PUBLIC) && !method.flags.contains(Flags::MODEL);
    is_public && !is_meant_to_end && !is_abstract_constructor
}

/// Calls the method on anything, and asserts that it never returns.
fn client(specs: &Specs, class: &Class, method: &Method) -> Client {
    let owner = qualified_name(&specs.db, class.id).to_string().replace("AbstractStringBuilder", "StringBuilder");
    let names: Vec<_> = (0..method.parameters.len()).map(|index| format!("a{index}")).collect();
    let types =
        method.parameters.iter().map(|it| specs.raw_name(&it.ty).replace("AbstractStringBuilder", "StringBuilder"));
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
    Client { parameters: parameters.join(", "), body }
}
