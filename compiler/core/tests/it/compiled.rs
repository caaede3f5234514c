//! Class files and the core that they become.

use std::sync::LazyLock;

use camino::{Utf8Path, Utf8PathBuf};
use jvouch_classfile::Jdk;
use jvouch_core::*;
use jvouch_semantics::Database;
use jvouch_semantics::model::{ClassId, Flags};

use crate::exact_types::assert_exact;
use crate::fixture::*;

const SAMPLE: &str = r#"
class Base { int size; Base(int size) { this.size = size; } int twice() { return 2 * size; } }
interface Named { default String name() { return "?"; } }
class Other { static int count; }
class Gone { static int f() { return 1; } }
class T extends Base implements Named {
    private final boolean open;
    private byte level;
    T(int size, long limit) { super(size); open = size < limit; }
    private static String complaint(int index, char unit, boolean hard) { return "no " + index + unit + hard; }
    static int guard(int index, int size) {
        if (index < 0 || index >= size) throw new IndexOutOfBoundsException(complaint(index, 'm', size == 0));
        return index;
    }
    boolean narrow(boolean[] flags, double x) { level += open ? 1 : 200; return flags[level] ^= !(x < 0.5); }
    int order(int[] a, T other) { return size + a[0] / other.twice() + Other.count + super.twice(); }
    static Object pick(int key, Object o, Integer boxed) {
        switch (key) { case 1: case 2: key = boxed; case 7: return key; default: return ((T) o).name(); }
    }
    static void loop(Object[] all) { if (all != null) for (Object it : all) it.hashCode(); }
    static Runnable lambda(boolean wanted) { return wanted ? () -> {} : null; }
    static int handler(int x) { try { return 1 / x; } catch (ArithmeticException e) { return 0; } }
    static void monitor(Object lock) { synchronized (lock) { Other.count++; } }
    synchronized void locked() {}
    native void foreign();
    static int missing() { return Gone.f(); }
    static void synthetic(int x) { assert x > 0; }
    Object anonymous() { return new Object() {}; }
    static int longest(int x) { INCREMENTS return x; }
    static int tooLong(int x) { INCREMENTS return x + 1; }
}"#;

static CLASSES: LazyLock<Utf8PathBuf> = LazyLock::new(|| {
    // Each increment takes three bytes, and the two methods end with two more and four more.
    let folder = compile("core-sample", &SAMPLE.replace("INCREMENTS", &"x++;".repeat((MAX_CODE_BYTES - 2) / 3)));
    std::fs::remove_file(folder.join("Gone.class")).unwrap();
    folder
});

fn core(name: &str) -> Option<String> {
    let db = database(&[&CLASSES]);
    let body = compiled_body(&db, method_named(&db, "T", name))?;
    assert_exact(&db, body);
    Some(print(&db, body))
}

#[test]
fn a_guard_jumps_forward_and_calls_a_private_helper() {
    insta::assert_snapshot!(core("guard").unwrap() + &core("complaint").unwrap());
}

#[test]
fn booleans_and_bytes_get_their_types_back() {
    insta::assert_snapshot!(core("<init>").unwrap() + &core("narrow").unwrap());
}

#[test]
fn the_stack_keeps_its_values_from_later_writes() {
    insta::assert_snapshot!(core("order").unwrap());
}

#[test]
fn a_switch_leaves_blocks_and_joins_its_locals() {
    insta::assert_snapshot!(core("pick").unwrap());
}

#[test]
fn a_loop_or_a_lambda_makes_only_its_own_path_unknown() {
    insta::assert_snapshot!(core("loop").unwrap() + &core("lambda").unwrap());
}

#[test]
fn what_is_not_modelled_is_not_read() {
    assert!(core("longest").is_some());
    for name in ["tooLong", "handler", "monitor", "locked", "foreign", "missing", "synthetic", "anonymous"] {
        assert_eq!(core(name), None, "{name}");
    }
}

/// Of the methods with code, the share that is read, and the share that is read on every path.
fn read_all(db: &Database, classes: impl Iterator<Item = String>) -> (f64, f64) {
    let classes = classes.filter_map(|name| jvouch_semantics::class(db, ClassId::named(&name)));
    let methods = classes.flat_map(|it| &it.methods).filter(|it| !it.flags.intersects(Flags::ABSTRACT | Flags::NATIVE));
    let bodies: Vec<_> = methods.map(|it| compiled_body(db, it.id).inspect(|it| assert_exact(db, it))).collect();
    let whole = bodies.iter().flatten().filter(|it| !it.has(|it| matches!(it.kind, StmtKind::Unsupported(_))));
    let share = |count: usize| count as f64 / bodies.len() as f64;
    let shares = (share(bodies.iter().flatten().count()), share(whole.count()));
    println!("{} methods: {shares:.3?}", bodies.len());
    shares
}

#[test]
fn most_of_guava_is_read() {
    let jars = ["com.google.guava:guava:33.4.8-jre", "com.google.guava:failureaccess:1.0.3"];
    let [guava, needed] = jars.map(|it| xtask::maven::jar(it).unwrap());
    let (db, jar) = (database(&[&guava, &needed]), zip::ZipArchive::new(std::fs::File::open(&guava).unwrap()).unwrap());
    let (read, whole) = read_all(&db, jar.file_names().filter_map(|it| Some(it.strip_suffix(".class")?.to_owned())));
    assert!(read > 0.7 && whole > 0.6, "{read} and {whole}");
    assert_eq!(read_all(&db, ["com/google/common/base/Preconditions".to_owned()].into_iter()), (1.0, 1.0));
}

#[test]
fn most_of_the_jdk_s_main_packages_is_read() {
    let listing =
        run("jimage", &Jdk::discover().unwrap().home, &["list", "--include", "/java.base/java/**", "lib/modules"]);
    let packages = ["java/lang", "java/util", "java/time", "java/math", "java/io"];
    let names = listing.lines().filter_map(|it| it.trim().strip_suffix(".class"));
    let names = names.filter(|it| it.rsplit_once('/').is_some_and(|it| packages.contains(&it.0)));
    let (read, whole) = read_all(&database(&[]), names.map(str::to_owned));
    assert!(read > 0.7 && whole > 0.6, "{read} and {whole}");
}

#[test]
fn damaged_code_gives_well_formed_core_or_none() {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(1));
    let (folder, whole) =
        (Utf8Path::from_path(folder.path()).unwrap(), std::fs::read(CLASSES.join("T.class")).unwrap());
    let (mut db, mut read) = (database(&[]), 0);
    for _ in 0..200 {
        let mut bytes = whole.clone();
        for _ in 0..3 {
            bytes[random.usize(whole.len() / 3..whole.len())] = random.u8(..202);
        }
        std::fs::write(folder.join("T.class"), bytes).unwrap();
        db.set_class_path(class_path(&[folder, &CLASSES]));
        for method in jvouch_semantics::class(&db, ClassId::named("T")).iter().flat_map(|it| &it.methods) {
            read += compiled_body(&db, method.id).inspect(|it| assert_exact(&db, it)).iter().count();
        }
    }
    assert!(read > 200, "only {read} methods were left to read");
}
