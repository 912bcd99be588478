//! Links the module so that importing it maps little of its code.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // Keeps the constructors of all crates together, as in `cli-mini/build.rs`.
    if std::env::var("TARGET").is_ok_and(|triple| triple == "x86_64-unknown-linux-gnu") {
        println!("cargo::rustc-cdylib-link-arg=-Wl,-z,keep-text-section-prefix");
    }
}
