//! The parts of a case, each as lines that are safe to print.

pub(crate) mod entry;
pub(crate) mod hearing;
pub(crate) mod history;
pub(crate) mod layout;
pub(crate) mod offers;
pub(crate) mod terms;
mod verdict;
