//! The errors of code. The marks in `tests/bodies` stand on the lines that javac 25 blames.

use jvouch_semantics::constant_value;
use jvouch_semantics::model::{ClassId, Constant, FieldId};

use crate::fixture::{assert_marked_errors, database};

macro_rules! marked_bodies {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            assert_marked_errors(&database(include_str!(concat!("../bodies/", stringify!($name), ".java"))));
        }
    )*};
}

marked_bodies!(construction expressions inference names rarities statements);

fn assert_accepted(members: &str) {
    assert_marked_errors(&database(&format!(
        "import java.util.*; import java.util.function.*; class Test {{ {members} }}"
    )));
}

/// Any of these would never end if each level were typed more than once.
#[test]
fn nested_generic_calls_are_typed_in_polynomial_time() {
    let overloads = "static <T> T same(T it) { return it; } static int same(int it, int other) { return it; }
        static <T> List<T> wrap(T it) { return null; } static <T> List<T> wrap(List<T> it) { return it; }
        static <T> T make(Supplier<T> it) { return null; } static void make(Runnable it) {}
        static <T> T map(Function<String, T> it) { return null; }";
    let nested = |open: &dyn Fn(usize) -> String| (0..40).map(open).collect::<String>() + "\"\"" + &")".repeat(40);
    let forms: [&dyn Fn(usize) -> String; 6] = [
        &|_| "same(".into(),
        &|_| "wrap(".into(),
        &|_| "List.of(".into(),
        &|_| "new java.lang.ref.WeakReference<>(".into(),
        &|_| "make(() -> ".into(),
        &|depth| format!("map(it{depth} -> "),
    ];
    for form in forms {
        assert_accepted(&format!("{overloads} Object value = {};", nested(form)));
    }
}

#[test]
fn a_call_with_many_generic_arguments_is_inferred() {
    let entries: Vec<String> = (0..600).map(|it| format!("Map.entry({it}, List.of(\"{it}\"))")).collect();
    assert_accepted(&format!("Map<Integer, List<String>> table = Map.ofEntries({});", entries.join(", ")));
}

#[test]
fn constants_are_folded_as_java_computes_them() {
    let text = |value: &str| Some(Constant::String(value.encode_utf16().collect()));
    let cases = [
        ("int", "Integer.MAX_VALUE + 1", Some(Constant::Integer(i32::MIN.into()))),
        ("int", "-1 >>> 33", Some(Constant::Integer(i32::MAX.into()))),
        ("long", "Long.MIN_VALUE / -1", Some(Constant::Integer(i64::MIN))),
        ("int", "-7 % 2 + (byte) 200", Some(Constant::Integer(-57))),
        ("int", "(int) (0.0 / 0) + (char) 1e9", Some(Constant::Integer(51712))),
        ("boolean", "0.0 == -0.0 && 0f / 0 != 0f / 0", Some(Constant::Boolean(true))),
        ("float", "16777217", Some(Constant::Float(16777216f32.to_bits()))),
        ("String", "\"\" + 'a' + 1 + 1.0f + 1e10 + 0.001 + Double.MIN_VALUE", text("a11.01.0E100.0014.9E-324")),
        ("String", "'a' + 1 + \"\" + (true ? 'b' : 0)", text("98b")),
        ("int", "1 / 0", None),
        ("int", "Test.VALUE + 1", None),
        ("String", "\"\" + null", None),
    ];
    for (ty, initializer, expected) in cases {
        let db = database(&format!("class Test {{ static final {ty} VALUE = {initializer}; }}"));
        assert_eq!(constant_value(&db, FieldId { class: ClassId::named("Test"), index: 0 }), expected, "{initializer}");
    }
}
