use std::env;
use std::path::PathBuf;

fn main() {
    let checkout = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap()).join("../../..");
    let folder = checkout.join(env::var_os("PROOFWORKS_SHARED").unwrap_or("../shared".into()));
    println!("cargo::rerun-if-env-changed=PROOFWORKS_SHARED");
    println!("cargo::rustc-env=SHARED_FOLDER={}", folder.display());
    println!("cargo::rustc-check-cfg=cfg(has_folder)");
    if folder.is_dir() {
        println!("cargo::rustc-cfg=has_folder");
        // Notices the folder's removal. Its arrival cannot be watched: Cargo rebuilds on every run for a missing path.
        println!("cargo::rerun-if-changed={}", folder.join("genlayer/vectors").display());
    }
}
