//! The built-in pack is embedded, and a macro cannot tell Cargo that a file was added to it.

fn main() {
    println!("cargo::rerun-if-changed=pack");
}
