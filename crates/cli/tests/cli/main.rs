//! The `proofworks` binary, used as a person or an agent would use it.

mod advice;
mod caches;
mod cases;
mod drafting;
mod evidence;
mod export;
mod format_1;
mod funders;
mod github;
mod guards;
mod hearings;
mod inputs;
mod interruptions;
mod judge;
mod keeper;
mod lists;
mod mcp;
mod networks;
mod race;
mod repo;
mod server;
mod stored;
mod succession;
mod webhook;
mod world;
