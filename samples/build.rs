//! The games are embedded, and a macro cannot tell Cargo that a file was added to them.

fn main() {
    println!("cargo::rerun-if-changed=games");
}
