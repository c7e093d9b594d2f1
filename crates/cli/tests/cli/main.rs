//! The `proofworks` binary, used as a person or an agent would use it.

mod cases;
mod guards;
mod keeper;
mod mcp;
mod world;
