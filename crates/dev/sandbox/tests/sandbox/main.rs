//! The sandbox, from its virtual machine to its HTTP server.

mod data;
mod harness;
mod http;
mod judging;
mod kinds;
mod loader;
mod probe;
mod rpc;
mod samples;
mod studios;
mod vm;
