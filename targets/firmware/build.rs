//! Links the board's binary with cortex-m-rt's script, which includes `memory.x`.

fn main() {
    println!("cargo::rustc-link-arg-bins=-L{}", env!("CARGO_MANIFEST_DIR"));
    println!("cargo::rustc-link-arg-bins=-Tlink.x");
    println!("cargo::rerun-if-changed=memory.x");
}
