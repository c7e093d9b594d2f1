//! A ProofWorks deployment: making one, its typed reads and writes, and the list of its cases.

pub(crate) mod command;
pub(crate) mod contract;
pub(crate) mod deploy;
pub(crate) mod files;
pub(crate) mod fit;
pub(crate) mod format_1;
pub(crate) mod ledger;
pub(crate) mod lineage;
pub(crate) mod older;
pub(crate) mod original;
pub(crate) mod readers;
pub(crate) mod rows;
mod saved;
pub(crate) mod scope;
