//! The terminal's side of sending: where records are kept, how consent is asked, and what is printed.

pub(crate) mod budget;
mod files;
pub(crate) mod operator;
pub(crate) mod perform;
pub(crate) mod step;
pub(crate) mod withdraw;
