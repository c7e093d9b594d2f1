//! A client for GenLayer nodes and the ProofWorks contract, for the browser and for native code.
//!
//! Every write takes the same three steps:
//!
//! ```no_run
//! # use client::*;
//! # async fn example(client: Client, account: Account, write: Write, save: Save<'_>) -> Result<()> {
//! // A dry run and a price. Show `quote.fee()` and ask.
//! let quote = client.quote(account.address(), write).await?;
//! // Calls `save` before sending. An error means that nothing was sent.
//! let mut record = client.submit(&account, &quote, save).await?;
//! // After a reload, start here with `Record::load`.
//! client.follow(&mut record, Until::Done, save).await?;
//! let returned = record.result()?;
//! # Ok(())
//! # }
//! ```

mod account;
mod command;
mod connection;
mod contract;
mod deploy;
mod docket;
pub mod envelope;
mod error;
mod execution;
mod fees;
mod follow;
mod funds;
mod gather;
#[cfg(feature = "native")]
mod http;
mod json;
mod jsonrpc;
mod locate;
mod network;
mod node;
mod original;
mod pace;
mod postage;
mod record;
mod retry;
mod saved;
mod send;
mod solidity;
mod studio;
mod testnet;
mod transport;
mod write;

pub use account::{Account, Key, Wallet, WalletError};
pub use alloy_primitives::{Address, B256};
pub use connection::{Client, Wait};
pub use contract::Contract;
pub use deploy::Deployment;
pub use docket::{Cursor, Docket, Update};
pub use error::{Error, Reason, Result};
pub use fees::{Allocation, Fees, Prices};
pub use follow::Until;
#[cfg(feature = "native")]
pub use http::Http;
pub use network::{Consensus, Network};
pub use node::{Generation, Kind, Node};
pub use record::{Ballot, Failure, FailureKind, Record, Stage, State, Step, Transfer, Vote};
pub use send::Save;
pub use transport::{Pending, Reply, Transport};
pub use write::{Quote, Target, Write};
