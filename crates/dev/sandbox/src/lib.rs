//! A development chain for GenLayer contracts written in wasm.
//!
//! It runs a contract in wasmi behind GenVM's imports, with a leader, five validators and rotation.
//! [`Node`] serves it over GenLayer's JSON-RPC, in a browser or (with the `native` feature) over HTTP, and
//! [`testkit`] drives it directly.

mod chain;
mod consensus;
mod date;
mod judge;
mod kind;
mod ledger;
mod model;
#[cfg(feature = "native")]
pub mod native;
mod node;
mod offline;
mod rpc;
pub mod samples;
pub mod testkit;
mod vm;
mod web;
mod world;

pub use consensus::{Leader, Round, Seat, VALIDATORS};
pub use kind::NodeKind;
pub use model::Model;
pub use node::{Config, Node, OpenError};
pub use rpc::Reply;
pub use vm::{Dialect, Event, Outcome, Prompt, Transfer};
pub use web::{PRIVATE, WebPolicy, is_public_url};
pub use world::{LocalBoxFuture, Lock, MAX_RESPONSE, Peer, Request, Response, Store, World};
