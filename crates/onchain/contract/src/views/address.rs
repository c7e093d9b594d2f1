//! An address in the form that the original contracts' views gave it.

use alloy_primitives::Address;
use calldata::Value;

/// Checksummed text, with the zero address for nobody.
pub(super) fn address_text(address: Option<Address>) -> Value {
    address.unwrap_or_default().to_checksum_buffer(None).as_str().into()
}
