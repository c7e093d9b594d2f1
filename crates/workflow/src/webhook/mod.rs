//! Telling a chat or any endpoint what needs an account: which notices are new, and the message that carries them.

mod inert;
mod message;
mod told;

pub use self::message::{Message, Service};
pub use self::told::{Notice, Told};
