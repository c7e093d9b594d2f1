//! A development chain for GenLayer contracts written in wasm.
//!
//! It runs a contract in wasmi behind GenVM's imports, with a leader, five validators and rotation.
//! [`Node`] serves it over GenLayer's JSON-RPC, in a browser or (with the `native` feature) over HTTP, and
//! [`testkit`] drives it directly.

mod answer;
mod beacon;
mod chain;
mod consensus;
mod date;
mod gate;
mod judge;
mod kind;
mod model;
#[cfg(feature = "native")]
pub mod native;
mod node;
mod offline;
mod operation;
mod oracle;
mod own_contract;
mod rpc;
mod sample_repository;
pub mod samples;
mod stop;
mod store;
pub mod testkit;
mod vm;
mod web;
mod world;

pub use consensus::{Leader, MAX_LEADER_OUTPUT, Round, VALIDATORS};
pub use kind::NodeKind;
pub use model::Model;
pub use node::{Config, Node, OpenError};
pub use oracle::Role;
pub use rpc::Reply;
pub use store::{Lock, Store};
pub use vm::dialect::Dialect;
pub use vm::effects::{Event, Outcome, Transfer};
pub use vm::prompt::Prompt;
pub use web::{PRIVATE, WebPolicy, is_public_url};
pub use world::{LocalBoxFuture, MAX_RESPONSE, Peer, Request, Response, World};
