//! The `proofworks` binary, used as a person or an agent would use it.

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
mod mcp;
mod networks;
mod race;
mod server;
mod stored;
mod succession;
mod world;
