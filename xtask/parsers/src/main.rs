//! libFuzzer's entry. It keeps the command line to itself, so `JVOUCH_PARSER` names the parser.

#![no_main]

use std::sync::LazyLock;

/// Room for the deepest nesting that an input can have.
const STACK_BYTES: usize = 64 << 20;

static PARSER: LazyLock<fn(&[u8])> = LazyLock::new(|| {
    jvouch_parsers::named(&std::env::var("JVOUCH_PARSER").unwrap_or_default()).expect("JVOUCH_PARSER names a parser")
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || PARSER(input)).unwrap();
    });
});
