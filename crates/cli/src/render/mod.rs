//! Everything that is printed.

#[macro_use]
pub(crate) mod output;

pub(crate) mod case;
pub(crate) mod exit;
pub(crate) mod facts;
pub(crate) mod help;
pub(crate) mod lineage;
pub(crate) mod paint;
pub(crate) mod progress;
pub(crate) mod summonses;
pub(crate) mod table;
pub(crate) mod text;
pub(crate) mod view;
