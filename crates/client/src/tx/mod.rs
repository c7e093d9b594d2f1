//! One transaction: its price, its signature, sending it and following it.

pub(crate) mod account;
pub mod envelope;
pub(crate) mod fees;
pub(crate) mod follow;
pub(crate) mod locate;
pub(crate) mod postage;
pub(crate) mod record;
pub(crate) mod saved;
pub(crate) mod send;
pub(crate) mod studio;
pub(crate) mod testnet;
pub(crate) mod write;
