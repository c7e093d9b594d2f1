//! GenVM's side of a wasm contract, on wasmi.

pub(crate) mod dialect;
pub(crate) mod effects;
pub(crate) mod frame;
mod imports;
pub(crate) mod ledger;
pub(crate) mod machine;
pub(crate) mod message;
pub(crate) mod program;
pub(crate) mod prompt;
pub(crate) mod replies;
mod requests;
pub(crate) mod root;
pub(crate) mod stack;
