//! The only way to the code that reads older contracts' cases. In a browser it is a part of its own, which is
//! downloaded when such a contract is met.

use abi::Overview;
use calldata::Value;
use escrow::{CaseFile, CaseId};

use super::format_1;
use super::rows::{Cursor, Update};
use crate::{Contract, Pending, Result};

type Read<'a, T> = Pending<'a, Result<T>>;

pub(super) struct Readers {
    pub(super) format_1_case: fn(&Value) -> Option<CaseFile>,
    pub(super) original_cases: for<'a> fn(&'a Contract, &'a [CaseId]) -> Read<'a, Vec<CaseFile>>,
    pub(super) original_step: fn(&Contract, Overview, Cursor) -> Read<'_, Update>,
}

const READERS: Readers = Readers {
    format_1_case: format_1::case,
    original_cases: |contract, ids| Box::pin(contract.original_cases(ids)),
    original_step: |contract, overview, cursor| Box::pin(contract.original_step(overview, cursor)),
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
        Self::Storage("Part of the app could not be downloaded. Try again, or reload the page.".into())
    }
}
