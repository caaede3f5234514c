//! The `jvouch` executable.

fn main() -> std::process::ExitCode {
    jvouch::main()
}
