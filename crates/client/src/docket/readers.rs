//! The only way to the code that reads older contracts' cases. In a browser it is a part of its own, which is
//! downloaded when such a contract is met.

use calldata::Value;
use escrow::{CaseFile, Summary};

use super::{format_1, original};
use crate::Result;

pub(super) struct Readers {
    pub(super) format_1_case: fn(&Value) -> Option<CaseFile>,
    /// From a task and its milestones.
    pub(super) original_case: fn(&Value, &[Value]) -> Option<CaseFile>,
    pub(super) original_summary: fn(&CaseFile) -> Summary,
}

const READERS: Readers = Readers {
    format_1_case: format_1::case,
    original_case: original::read_case,
    original_summary: original::summary,
};

#[cfg(not(target_arch = "wasm32"))]
pub(super) async fn readers() -> Result<Readers> {
    Ok(READERS)
}

#[cfg(target_arch = "wasm32")]
#[wasm_split_helpers::wasm_split(older, fallible)]
pub(super) fn readers() -> Result<Readers> {
    Ok(READERS)
}

#[cfg(target_arch = "wasm32")]
impl From<wasm_split_helpers::SplitLoaderError> for crate::Error {
    fn from(_: wasm_split_helpers::SplitLoaderError) -> Self {
        Self::Storage(
            "The reader for older contracts could not be downloaded. Try again, or reload the page.".into(),
        )
    }
}
