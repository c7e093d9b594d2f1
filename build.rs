fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-changed=scripts/rustc-small.sh");
    println!("cargo::rerun-if-changed=scripts/small.sh");
    // scripts/split.sh follows the relocations to find what each part of the app uses.
    if std::env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        println!("cargo::rustc-link-arg-bins=--emit-relocs");
    }
}
