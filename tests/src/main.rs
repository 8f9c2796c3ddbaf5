//! The `cartouche` program, for the tests of the command line to run.

fn main() -> std::process::ExitCode {
    cartouche::main()
}
