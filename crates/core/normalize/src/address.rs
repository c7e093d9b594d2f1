//! Account addresses.

use alloy_primitives::Address;

use crate::text::{parse_hex_20, strip_prefix_ignore_case, trim};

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
