//! The errors of code. The marks in `tests/bodies` stand on the lines that javac 25 blames.

use crate::fixture::{assert_marked_errors, database};

macro_rules! marked_bodies {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            assert_marked_errors(&database(include_str!(concat!("../bodies/", stringify!($name), ".java"))));
        }
    )*};
}

marked_bodies!(construction expressions inference names statements);
