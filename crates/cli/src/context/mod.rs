//! What a command works with: the chain, the keys, the home directory and the web.

pub(crate) mod controls;
pub(crate) mod home;
pub(crate) mod keystore;
mod node;
pub(crate) mod session;
pub(crate) mod summonses;
pub(crate) mod token;
pub(crate) mod web;
