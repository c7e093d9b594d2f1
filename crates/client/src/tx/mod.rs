//! One transaction: its price, its signature, sending it and following it.

pub(crate) mod account;
pub mod envelope;
pub(crate) mod fees;
pub(crate) mod follow;
mod format_1;
mod gas;
pub(crate) mod locate;
pub(crate) mod record;
pub(crate) mod send;
mod sent;
mod sponsor;
pub(crate) mod studio;
pub(crate) mod testnet;
pub(crate) mod write;
