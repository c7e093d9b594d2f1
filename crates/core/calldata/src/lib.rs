//! GenLayer's value encoding, shared by the contract, the client and the sandbox.
//!
//! The decoder is strict: every value has one encoding, so equal bytes mean equal values.
#![no_std]

extern crate alloc;

mod call;
mod codec;
mod int;
mod value;

pub use call::{Call, MethodKey};
pub use codec::{DecodeError, MAX_DEPTH, MAX_INT_BYTES, decode, encode, encode_array_of, encode_map_of};
pub use int::{Int, NotAnInteger};
pub use value::{Map, Value};
