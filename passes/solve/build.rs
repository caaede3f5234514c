//! Tells the crate where cvc5 lies, and obtains it first if the user names none.

use std::env;
use std::path::Path;

fn main() {
    println!("cargo:rerun-if-env-changed=JVOUCH_CVC5_DIR");
    let [system, processor, output] =
        ["CARGO_CFG_TARGET_OS", "CARGO_CFG_TARGET_ARCH", "OUT_DIR"].map(|name| env::var(name).unwrap_or_default());
    let obtain = || jvouch_wheel::obtain(&system, &processor, Path::new(&output));
    match env::var_os("JVOUCH_CVC5_DIR").map_or_else(obtain, |own| Ok(own.into())) {
        Ok(directory) => {
            println!("cargo:rerun-if-changed={}", directory.display());
            println!("cargo:rustc-env=BUILT_WITH_CVC5_DIR={}", directory.display());
        }
        Err(error) => println!(
            "cargo::error=cannot obtain cvc5 {}: {error}. Install Python's pip, or set JVOUCH_CVC5_DIR to a folder \
             that holds the shared libraries libcvc5 and libcvc5parser",
            jvouch_wheel::VERSION
        ),
    }
}
