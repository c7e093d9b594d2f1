//! Reference data that belongs to others is kept in `../shared`, or in the folder that `PROOFWORKS_SHARED` names.
//!
//! Rust's test runner cannot skip a test once it has started, so the folder is looked for when tests are built.

use proc_macro::TokenStream;

const IGNORE: &str =
    r#"#[ignore = "needs ../shared; after adding it, run `cargo clean -p proofworks-shared-data`"]"#;

/// Has a test reported as ignored when there is no folder. It goes above `#[test]`.
#[proc_macro_attribute]
pub fn required(_: TokenStream, test: TokenStream) -> TokenStream {
    if cfg!(has_folder) { test } else { code(IGNORE).into_iter().chain(test).collect() }
}

/// The `PathBuf` of a file or folder in the data. It fails the test if nothing is there.
#[proc_macro]
pub fn path(name: TokenStream) -> TokenStream {
    let folder = env!("SHARED_FOLDER");
    code(&format!(
        r#"{{
            let path = ::std::path::Path::new({folder:?}).join({name});
            assert!(path.exists(), "{{}} is missing", path.display());
            path
        }}"#
    ))
}

fn code(source: &str) -> TokenStream {
    source.parse().expect("the source is Rust")
}
