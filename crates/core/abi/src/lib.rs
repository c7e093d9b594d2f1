//! The contract's interface, for both sides of the wire: how commands become calls and calls become commands,
//! and how the escrow's types look as calldata.
#![no_std]

extern crate alloc;

mod arguments;
mod codec;
mod commands;
mod compressed;
mod methods;
mod originals;
pub mod query;
mod records;
mod replies;
mod requests;
mod stored;

pub use arguments::Arguments;
pub use codec::Codec;
pub use commands::{call, constructor, initialize};
pub use compressed::{Compressed, compress};
pub use methods::{Access, Method, Parameter};
pub use query::{Changes, Overview, Page, Query};
pub use replies::{error_text, refusal_in, reply};
pub use requests::{command, setup};

/// What `get_version` reports. It changes when a client would have to read a deployment differently.
pub const VERSION: &str = "proofworks-3";
/// The most rows that one call lists or examines.
pub const PAGE_LIMIT: u32 = 500;
/// The ids that a compressed page covers. A Studio takes a second for a call, however little it does.
pub const COMPRESSED_PAGE: u32 = 2500;
/// The most scores that one call lists.
pub const SCORE_LIMIT: u32 = 100;

#[cfg(test)]
mod tests {
    use alloc::format;

    use escrow::Refusal;

    use crate::{Method, error_text};

    const CONTRACT: &str = include_str!("../../../../docs/contract.md");
    const ERRORS: &str = include_str!("../../../../docs/errors.md");
    const ORIGINALS: &str = include_str!("../../../../docs/originals.md");

    #[test]
    fn the_reference_lists_every_refusal_with_its_sentence() {
        for refusal in Refusal::ALL {
            let row = format!("| `{}` | {} |", refusal.code(), refusal.sentence());
            assert!(ERRORS.contains(&row), "docs/errors.md lacks {row}");
        }
    }

    #[test]
    fn the_reference_lists_every_error_text_of_cascade() {
        for &refusal in Refusal::ALL {
            let (text, code) = (error_text(Some(Method::GetProject), refusal), refusal.code());
            let is_its_row = |row: &str| row.starts_with(&format!("| `{text}` |")) && row.contains(code);
            assert!(
                text == code || ORIGINALS.lines().any(is_its_row),
                "docs/originals.md lacks {text} for {code}"
            );
        }
    }

    #[test]
    fn the_reference_lists_every_method() {
        let pages = [CONTRACT, ORIGINALS].concat();
        for method in Method::ALL {
            let is_listed = ["`", "("].iter().any(|end| pages.contains(&format!("`{}{end}", method.name())));
            assert!(is_listed, "docs/contract.md and docs/originals.md lack {}", method.name());
        }
    }
}
