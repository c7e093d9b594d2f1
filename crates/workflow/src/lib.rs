//! What a person does with ProofWorks, once for the app, the command line, the MCP server, the keeper and the
//! badge. Nothing here knows a browser or a terminal.

pub mod bounty;
pub mod collecting;
pub mod delivery;
#[cfg(test)]
mod examples;
pub mod format;
pub mod hearing;
pub mod input;
pub mod json;
pub mod linking;
pub mod next_step;
pub mod outbox;
pub mod repository;
pub mod sandbox;
pub mod search;
pub mod statement;
pub mod succession;
pub mod sync;
pub mod terms;
pub mod webhook;
pub mod wording;
