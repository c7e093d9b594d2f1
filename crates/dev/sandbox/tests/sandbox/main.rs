//! The sandbox, from its virtual machine to its HTTP server.

mod calls;
mod data;
mod harness;
mod http;
mod judging;
mod kinds;
mod loader;
mod models;
mod probe;
mod rpc;
mod samples;
mod studios;
mod vm;
