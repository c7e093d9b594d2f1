//! Account addresses, and the line with which a worker signs a pull request.

use alloc::string::String;

use alloy_primitives::Address;

use crate::text::{hex, join, parse_hex_20, pieces, split_ignore_case, strip_prefix_ignore_case, trim};

const AUTHORSHIP_LABEL: &str = "ProofWorks worker: ";

/// Why text is not an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AddressError {
    Empty,
    Malformed,
    Checksum,
}

impl AddressError {
    /// What to tell the user.
    pub fn sentence(self) -> &'static str {
        match self {
            Self::Empty => "Enter an address.",
            Self::Malformed => "An address is 0x followed by 40 hexadecimal digits.",
            Self::Checksum => "The address fails its checksum, so it probably has a typo. Copy it again.",
        }
    }
}

crate::sentence::error_with_sentence!(AddressError);

/// Reads an address. Mixed letter case must be a valid EIP-55 checksum; a single case carries none.
pub fn parse_address(text: &str) -> Result<Address, AddressError> {
    let text = trim(text);
    if text.is_empty() {
        return Err(AddressError::Empty);
    }
    let digits = strip_prefix_ignore_case(text, "0x").unwrap_or(text);
    let address = Address::new(parse_hex_20(digits).ok_or(AddressError::Malformed)?);
    let digits = digits.as_bytes();
    let is_mixed = digits.iter().any(u8::is_ascii_lowercase) && digits.iter().any(u8::is_ascii_uppercase);
    if is_mixed && !address.to_checksum_buffer(None).as_str().as_bytes().ends_with(digits) {
        return Err(AddressError::Checksum);
    }
    Ok(address)
}

/// The line that a worker pastes into the description of a pull request to show that it is theirs.
pub fn authorship_line(worker: Address) -> String {
    join(&[AUTHORSHIP_LABEL, worker.to_checksum_buffer(None).as_str()])
}

/// Whether a description has a line with the worker's address. Any wording will do, but a quoted line is
/// someone else's words, and the start of a longer number is not an address.
pub fn names_author(description: &str, worker: Address) -> bool {
    let address = join(&["0x", &hex(worker.as_slice())]);
    pieces(description, "\n").any(|line| {
        !trim(line).starts_with('>')
            && split_ignore_case(line, &address)
                .is_some_and(|(_, rest)| !rest.starts_with(|c: char| c.is_ascii_hexdigit()))
    })
}
