//! Talking to a node: requests, retries, pacing, and what kind of node it is.

pub(crate) mod connection;
pub(crate) mod ending;
pub(crate) mod execution;
mod failures;
pub(crate) mod funds;
pub(crate) mod gather;
#[cfg(feature = "native")]
pub(crate) mod http;
pub(crate) mod json;
pub(crate) mod jsonrpc;
pub(crate) mod network;
pub(crate) mod node;
pub(crate) mod pace;
pub mod payload;
pub(crate) mod retry;
pub(crate) mod solidity;
pub(crate) mod transport;
