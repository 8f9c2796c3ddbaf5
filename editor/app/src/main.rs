//! The editor and its command line.

fn main() -> std::process::ExitCode {
    cartouche::main()
}
