//! Real code: Apache Commons CLI from its sources jar, under the sidecars of `commons-cli/specs`.

use camino::Utf8Path;

use crate::project::Project;

const LIBRARY: &str = "commons-cli:commons-cli:1.9.0";

/// For each contract, an edit that it must stop: the class, the text before and after, and the error's code.
const FAULTS: [(&str, &str, &str, &str); 16] = [
    ("Util", "array.length == 0", "array.length == 1", "postcondition"),
    ("Util", "str == null || str", "str != null && str", "postcondition"),
    ("Util", "length > 1 &&", "length > 0 &&", "precondition"),
    ("Util", "str.substring(2)", "str.substring(1)", "postcondition"),
    ("OptionValidator", "a == c", "a >= c", "postcondition"),
    ("OptionValidator", "if (option.isEmpty())", "if (option.isBlank() && false)", "bounds"),
    ("Option", "this.argCount = 1;", "this.argCount = 2;", "postcondition"),
    ("Option", "option == null ? longOption", "longOption != null ? longOption", "postcondition"),
    ("Option", "hasNoValues() {", "hasNoValues() { if (required) return true;", "postcondition"),
    ("Option", "argCount > 0 ||", "argCount >= 0 ||", "postcondition"),
    ("Option", "argCount > 1 ||", "argCount > 2 ||", "postcondition"),
    ("Option", "values.size() < argCount", "values.size() <= argCount", "postcondition"),
    ("Option", "values.add(value);", "values.add(0, value);", "postcondition"),
    ("Option", "values.clear();", "", "postcondition"),
    ("Greeter", "name.getId()", "new Option(null, null, true, null).getId()", "precondition"),
    ("Greeter", "option.getValue(0)", "option.getValue(-1)", "precondition"),
];

/// The library, its client and its sidecars, with the sources listed in an argument file.
fn project() -> Project {
    let own = Utf8Path::new(env!("CARGO_MANIFEST_DIR")).join("commons-cli");
    let project = Project::new(&[]);
    let copy = |from: &Utf8Path, extension: &str, to: &str| -> Vec<String> {
        let copy_one = |file: camino::Utf8PathBuf| {
            let path = format!("{to}/{}", file.strip_prefix(from).unwrap());
            project.write(&path, std::fs::read(&file).unwrap());
            path
        };
        xtask::files_below(from, extension).into_iter().map(copy_one).collect()
    };
    copy(&own.join("specs"), "jml", "specs");
    let library = copy(&xtask::maven::sources(LIBRARY).unwrap(), "java", "src");
    project.write("sources", [library, copy(&own.join("client"), "java", "src")].concat().join("\n"));
    project
}

#[test]
fn the_library_is_proved_compiles_as_with_javac_and_runs() {
    let project = project();
    project.jvouch("-encoding UTF-8 --spec-path specs -d proved @sources").accepted();
    project.jvouch("-encoding UTF-8 --backend=javac --verify=none -d handed @sources").accepted();
    project.tool("javac", "-encoding UTF-8 -d plain @sources");
    assert!(project.classes("plain").len() > 30);
    assert!(project.classes("handed") == project.classes("plain"), "the class files differ from javac's");
    assert!(project.classes("proved").keys().eq(project.classes("plain").keys()));
    assert_eq!(project.tool("java", "-cp proved Greeter --name world").trim(), "n null world");
}

/// Proofs are modular, so one run with every fault must blame each in the method that holds it.
#[test]
fn each_contract_stops_a_mutant_or_a_wrong_client() {
    let project = project();
    let mut wanted = Vec::new();
    for (class, before, after, code) in FAULTS {
        let package = if class == "Greeter" { "" } else { "org/apache/commons/cli/" };
        let path = format!("src/{package}{class}.java");
        let text = project.read(&path);
        assert_eq!(text.matches(before).count(), 1, "{before} must stand once in {class}");
        let start = text.find(before).unwrap();
        let end = if class == "Greeter" { start } else { start + text[start..].find("\n    }").unwrap() + 1 };
        let [first, last] = [start, end].map(|offset| text[..offset].matches('\n').count() + 1);
        project.write(&path, text.replace(before, after));
        wanted.push((path, first..=last, code));
    }
    let run = project.jvouch("-encoding UTF-8 --spec-path specs -d out @sources").rejected("");
    for (path, lines, code) in wanted {
        let is_blamed = lines.clone().any(|line| run.stderr.contains(&format!("{path}:{line}: error: [{code}]")));
        assert!(is_blamed, "no [{code}] in {path} at {lines:?}:\n{}", run.stderr);
    }
    assert!(project.classes("out").is_empty());
}
