//! The chain: what it records, its state, and the steps of a transaction.

pub(crate) mod lifecycle;
pub(crate) mod records;
pub(crate) mod state;
