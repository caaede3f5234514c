//! `jvouch`, as the tests run it.

fn main() -> std::process::ExitCode {
    jvouch::main()
}
