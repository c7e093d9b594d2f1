//! The client against recorded vectors, a mock node and each kind of sandbox node.

mod faults;
mod mock;
mod replies;
mod requests;
