//! The client against recorded vectors, a mock node and each kind of sandbox node.

mod docket;
mod faults;
mod files;
mod first_requests;
mod lineage;
mod mock;
mod nodes;
mod original;
mod pacing;
mod replies;
mod requests;
mod studio;
mod testnets;
