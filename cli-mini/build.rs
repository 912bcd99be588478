//! Links the binary so that a command which never loads the model pays little for it.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = |name: &str| env::var(format!("CARGO_CFG_TARGET_{name}")).unwrap_or_default();
    if target("OS") != "linux" || target("ENV") != "gnu" || target("FEATURE").contains("crt-static") {
        return;
    }
    // At a fixed address the loader has no relocations to read and apply, which are 2 MiB and mostly tract's.
    // Packing them instead would need glibc 2.36. Libraries, heap and stack are still placed at random.
    println!("cargo::rustc-link-arg-bins=-no-pie");
    // Keeps the constructors of all crates together. The option is lld's, this target's linker; GNU ld does so unasked.
    if env::var("TARGET").is_ok_and(|triple| triple == "x86_64-unknown-linux-gnu") {
        println!("cargo::rustc-link-arg-bins=-Wl,-z,keep-text-section-prefix");
    }
}
