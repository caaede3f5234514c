//! The reader and the class path, against the installed JDK and classes that its javac writes.

use std::io::Write;
use std::process::Command;
use std::sync::LazyLock;

use camino::{Utf8Path, Utf8PathBuf};
use jvouch_classfile::*;

const SAMPLE: &str = r#"
package p;
import java.lang.annotation.*;
public sealed interface Sample<T extends Comparable<T> & Cloneable> {
    @Target(ElementType.TYPE_USE) @interface Marked { int[] value() default {1, 2}; }
    String TEXT = "a\0\ud800";
    long BIG = -5L;
    record Pair<T extends Comparable<T> & Cloneable>(T first, long second) implements Sample<T> {
        class Inner { Inner(@Marked String name) {} }
        <E extends Exception> Inner make(double size, @Marked String[] names, @Marked T last) throws E { return null; }
    }
}"#;

static SAMPLE_CLASSES: LazyLock<Utf8PathBuf> = LazyLock::new(|| {
    let folder = Utf8Path::new(env!("CARGO_TARGET_TMPDIR")).join("classfile-sample");
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("Sample.java"), SAMPLE).unwrap();
    let mut javac = Command::new(Jdk::discover().unwrap().tool("javac"));
    assert!(javac.current_dir(&folder).args(["-g", "-d", ".", "Sample.java"]).status().unwrap().success());
    folder
});

fn open(configure: impl FnOnce(&mut ClassPathOptions)) -> Result<ClassPath, Error> {
    let mut options = ClassPathOptions::new(Jdk::discover().unwrap());
    configure(&mut options);
    ClassPath::open(options)
}

fn sample_bytes(name: &str) -> Vec<u8> {
    std::fs::read(SAMPLE_CLASSES.join(format!("p/{name}.class"))).unwrap()
}

fn write_jar(folder: &tempfile::TempDir, name: &str, entries: &[(&str, &[u8])]) -> Utf8PathBuf {
    let path = Utf8Path::from_path(folder.path()).unwrap().join(name);
    let mut jar = zip::ZipWriter::new(std::fs::File::create(&path).unwrap());
    for (name, bytes) in entries {
        jar.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        jar.write_all(bytes).unwrap();
    }
    jar.finish().unwrap();
    path
}

#[test]
fn reads_what_a_class_declares() {
    let sample = ClassFile::parse(&sample_bytes("Sample")).unwrap();
    assert_eq!(sample.permitted_subclasses, ["p/Sample$Pair"]);
    assert_eq!(sample.signature.as_ref().unwrap().type_parameters[0].bounds.len(), 2);
    assert_eq!(sample.fields[0].constant, Some(Constant::String(vec![97, 0, 0xd800])));
    assert_eq!(sample.fields[1].constant, Some(Constant::Long(-5)));
    assert_eq!(sample.member_classes().count(), 2);

    let marked = ClassFile::parse(&sample_bytes("Sample$Marked")).unwrap();
    let default = [1, 2].map(|number| ElementValue::Constant(Constant::Int(number)));
    assert_eq!(marked.methods[0].annotation_default, Some(ElementValue::Array(default.into())));
}

#[test]
fn reads_parameters_and_their_annotations() {
    let annotated = |method: &Method| method.parameters.iter().map(|p| p.type_annotations.len()).collect::<Vec<_>>();
    let pair = ClassFile::parse(&sample_bytes("Sample$Pair")).unwrap();
    assert_eq!(pair.record_components.unwrap()[0].signature, Some(TypeSignature::Variable("T".into())));
    let make = pair.methods.iter().find(|method| method.name == "make").unwrap();
    assert_eq!(make.parameters.iter().flat_map(|p| p.name.as_deref()).collect::<Vec<_>>(), ["size", "names", "last"]);
    assert_eq!(annotated(make), [0, 0, 1]);
    let Some(TypeSignature::Class(result)) = &make.signature.as_ref().unwrap().result else { panic!() };
    assert_eq!((result.name.as_str(), result.outer.as_ref().unwrap().arguments.len()), ("p/Sample$Pair$Inner", 1));
    assert_eq!(annotated(&ClassFile::parse(&sample_bytes("Sample$Pair$Inner")).unwrap().methods[0]), [0, 1]);
}

#[test]
fn damage_is_an_error_and_no_panic() {
    let bytes = sample_bytes("Sample$Pair");
    assert!((0..bytes.len()).all(|length| ClassFile::parse(&bytes[..length]).is_err()));
    let mut random = fastrand::Rng::with_seed(1);
    let rejected = (0..3000).filter(|_| {
        let mut damaged = bytes.clone();
        damaged[random.usize(..bytes.len())] = random.u8(..);
        let _ = CodeOutline::parse(&damaged);
        ClassFile::parse(&damaged).is_err()
    });
    assert!(rejected.count() > 300);
    assert!(TypeSignature::parse(&"[".repeat(60_000)).is_err());
}

#[test]
fn the_digest_of_a_method_depends_on_its_code_alone() {
    let outline = |flag: &str, before: &str, value: i32| {
        let folder = tempfile::tempdir().unwrap();
        let method = format!(
            "static Object f(int n) {{ switch (n) {{ case 1: return \"one\"; case 900: return 1.5f; default: }} \
             try {{ n += 300; }} finally {{ n--; }} return (java.util.function.IntSupplier) () -> Math.abs({value}); }}"
        );
        std::fs::write(folder.path().join("A.java"), format!("class A {{ {before} {method} }}")).unwrap();
        let mut javac = Command::new(Jdk::discover().unwrap().tool("javac"));
        assert!(javac.current_dir(&folder).args([flag, "A.java"]).status().unwrap().success());
        let class = CodeOutline::parse(&std::fs::read(folder.path().join("A.class")).unwrap()).unwrap();
        class.members.into_iter().find(|member| member.name.name == "f").unwrap()
    };
    let plain = outline("-g:none", "", 1);
    assert!(plain.references.iter().any(|it| (&*it.class, &*it.name, it.arity) == ("java/lang/Math", "abs", Some(1))));
    // This renumbers the lambda, and makes `f` need the wide form of `ldc`.
    let strings: String = (0..300).map(|number| format!("\"{number}\",")).collect();
    let others = format!("A() {{ Object o = new String[] {{ {strings} }}; Runnable r = () -> {{}}; }}");
    let crowded = outline("-g", &others, 1);
    assert!(crowded.code_bytes > plain.code_bytes && crowded.digest == plain.digest);
    assert_ne!(outline("-g:none", "", 2).digest, plain.digest);
}

#[test]
fn reads_the_runtime_image() {
    let jdk = open(|_| {}).unwrap();
    let entry = jdk.find_class("java/util/Map$Entry").unwrap().unwrap();
    assert_eq!((entry.module, entry.in_jdk), (Some("java.base"), true));
    assert!(jdk.find_class("java/util/Absent").unwrap().is_none());
    assert!(jdk.package_exists("java/util") && !jdk.package_exists("java") && jdk.package_prefix_exists("java"));
    assert_eq!(jdk.modules_of_package("java/util/logging"), ["java.logging"]);
    assert!(jdk.module_names().contains(&"java.sql"));
    let base = jdk.module("java.base").unwrap();
    assert!(base.exports_to("java/util", None) && !base.exports_to("jdk/internal/misc", None));
    let mut reached = vec!["java/util/Collections".to_owned(), "java/util/concurrent/ConcurrentHashMap".to_owned()];
    for index in 0.. {
        let Some(name) = reached.get(index) else { break };
        let class = jdk.find_class(name).unwrap().unwrap().class;
        for other in class.inner_classes.into_iter().map(|it| it.name).chain(class.interfaces).chain(class.superclass) {
            if !reached.contains(&other) {
                reached.push(other);
            }
        }
    }
    assert!(reached.len() > 150, "{reached:?}");
}

#[test]
fn a_release_hides_later_api() {
    for (release, has_is_blank, module) in [(8, false, None), (11, true, Some("java.base"))] {
        let jdk = open(|options| options.release = Some(release)).unwrap();
        let string = jdk.find_class("java/lang/String").unwrap().unwrap();
        assert_eq!(string.class.methods.iter().any(|method| method.name == "isBlank"), has_is_blank);
        assert_eq!(string.module, module);
        assert_eq!(jdk.module("java.base").is_some(), module.is_some());
    }
    assert_eq!(open(|options| options.release = Some(5)).unwrap_err(), Error::UnsupportedRelease(5));
}

#[test]
fn jars_follow_their_manifests() {
    let folder = tempfile::tempdir().unwrap();
    let manifest = b"Multi-Release: true\r\nClass-Path: a%20li\r\n b.jar main.jar\r\n";
    let versioned = [("p/Sample.class", &b"old"[..]), ("META-INF/versions/11/p/Sample.class", &sample_bytes("Sample"))];
    let main = write_jar(&folder, "main.jar", &[("META-INF/MANIFEST.MF", manifest), versioned[0], versioned[1]]);
    let library = write_jar(&folder, "a lib.jar", &[("p/Sample$Pair.class", &sample_bytes("Sample$Pair"))]);

    let current = open(|options| options.class_path = vec![main.clone()]).unwrap();
    assert_eq!(current.find_class("p/Sample").unwrap().unwrap().container, main);
    assert_eq!(current.find_class("p/Sample$Pair").unwrap().unwrap().container, library);
    let old = open(|options| (options.class_path, options.target) = (vec![main.clone()], Some(8))).unwrap();
    assert!(old.find_class("p/Sample").unwrap_err().to_string().contains("main.jar"));
}

#[test]
fn a_plain_jar_is_an_automatic_module() {
    let folder = tempfile::tempdir().unwrap();
    let jar = write_jar(&folder, "my-lib2-1.0.jar", &[("p/Sample.class", &sample_bytes("Sample"))]);
    let path = open(|options| options.module_path = vec![jar.parent().unwrap().into()]).unwrap();
    assert_eq!(path.find_class("p/Sample").unwrap().unwrap().module, Some("my.lib2"));
    assert!(path.module("my.lib2").unwrap().exports_to("p", None));
}

#[test]
fn a_damaged_jar_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let jar = write_jar(&folder, "broken.jar", &[]);
    std::fs::write(&jar, "not a zip").unwrap();
    assert!(open(|options| options.class_path = vec![jar]).unwrap_err().to_string().contains("broken.jar"));
}
