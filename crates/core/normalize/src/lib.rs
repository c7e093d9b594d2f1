//! Reads what people paste (links, amounts, addresses, text), and reduces what the forges and the web answer to
//! evidence that is the same for every validator.
//!
//! The contract links this crate, so it uses no floats and does no I/O of its own.

#![no_std]

extern crate alloc;

mod address;
mod amount;
pub mod beacon;
mod datetime;
mod forge;
pub mod json;
mod page;
mod sentence;
pub mod text;
mod web;
mod worker_line;

pub use address::{AddressError, parse_address};
pub use amount::{AmountError, WEI_PER_GEN, format_gen, parse_gen};
pub use datetime::parse_datetime;
pub use forge::*;
pub use page::{PAGE_BUDGET, read_page};
pub use text::clean_text;
pub use web::{
    FetchError, Fetcher, GITHUB_API, LinkError, MAX_RECORDS, MAX_REPLY, Replay, Reply, USER_AGENT, Web,
    is_local_url, parse_web_url, replay,
};
pub use worker_line::{authorship_line, named_worker};
