//! The terminal's side of sending: where records are kept, how consent is asked, and what is printed.

pub(crate) mod budget;
pub(crate) mod journal;
pub(crate) mod perform;
pub(crate) mod sender;
