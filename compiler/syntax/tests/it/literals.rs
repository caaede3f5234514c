//! The values of literals.

use jvouch_syntax::literal::{character, double, float, int, long, string};

#[test]
fn integers() {
    assert_eq!(
        ["0", "1_000", "017", "0b11", "0xFFFF_FFFF", "2147483648"].map(int),
        [0, 1000, 15, 3, -1, i32::MIN].map(Some)
    );
    assert_eq!(["2147483649", "0x1_0000_0000", "08", "0b2"].map(int), [None; 4]);
    assert_eq!(["0L", "0xffffffffffffffffl", "9223372036854775809L"].map(long), [Some(0), Some(-1), None]);
}

#[test]
fn floating_point_rounds_once_to_even() {
    let doubles =
        ["1.", ".5e1d", "0x1.fffffffffffffP+1023", "0x0.0000000000001P-1022", "0x1.00000000000008p0", "0x0p9999"];
    assert_eq!(doubles.map(double), [1.0, 5.0, f64::MAX, f64::from_bits(1), 1.0, 0.0].map(Some));
    assert_eq!(double("0x1.000000000000080000000000000000000001p0"), Some(1.0 + f64::EPSILON));
    assert_eq!(["0x1.fffffeP+127f", "0x1.8p-149f", "1F"].map(float), [f32::MAX, f32::from_bits(2), 1.0].map(Some));
    assert_eq!(["1e39f", "1e-46f", "0x1p-150f", "0x1.ffffffp127f"].map(float), [None; 4]);
}

#[test]
fn characters_and_strings() {
    assert_eq!(["'a'", "'\\377'", "'\\ud800'", "'\\u005cn'"].map(character), [97, 255, 0xd800, 10].map(Some));
    assert_eq!(["''", "'\u{1f600}'", "'\\400'"].map(character), [None; 3]);
    let text = |literal| String::from_utf16(&string(literal).unwrap()).unwrap();
    assert_eq!(text("\"\""), "");
    assert_eq!(text("\"\\\\u0041\\s\\400\u{1f600}\""), "\\u0041  0\u{1f600}");
    assert_eq!(text("\"\"\" \r\n    a  \r\n\r\n     b\\\n    c\\s\r  \"\"\""), "  a\n\n   b  c \n");
    assert_eq!(text("\"\"\"\n  a\n    b\"\"\""), "a\n  b");
    assert_eq!(string("\"\"\"a\n\"\"\""), None);
}
