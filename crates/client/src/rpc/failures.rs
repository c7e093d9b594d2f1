//! The only way from a read to the code that explains a failed run, and so to every refusal's sentence. In a browser it
//! is a part of its own, which is downloaded when a run first fails.

use calldata::Value;

use super::ending;
use super::json::Json;
use crate::{Error, Result};

pub(super) struct Failures {
    pub(super) failure_in: fn(Json<'_>) -> Option<Error>,
    pub(super) returned: fn(Result<String>) -> Result<Value>,
}

const FAILURES: Failures = Failures { failure_in: ending::failure_in, returned: ending::returned };

#[cfg(not(target_arch = "wasm32"))]
pub(super) async fn failures() -> Result<Failures> {
    Ok(FAILURES)
}

#[cfg(target_arch = "wasm32")]
#[wasm_split_helpers::wasm_split(refusals, fallible)]
pub(super) fn failures() -> Result<Failures> {
    Ok(FAILURES)
}
