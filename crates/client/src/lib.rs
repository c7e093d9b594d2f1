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
//! let mut record = client.submit(&account, &quote, None, save).await?;
//! // After a reload, start here with the saved record.
//! client.follow(&mut record, Until::Done, &|record| _ = save(record)).await?;
//! let returned = record.result()?;
//! # Ok(())
//! # }
//! ```

mod docket;
mod error;
mod packed;
mod rpc;
mod tx;

pub use alloy_primitives::{Address, B256};
pub use docket::contract::Contract;
pub use docket::deploy::Deployment;
pub use docket::lineage::{Earlier, Gap, GapCause, Lineage, Successor};
pub use docket::rows::{Cursor, Docket, Update};
pub use docket::scope::Scope;
pub use error::{Error, Failure, FailureKind, Reason, Result};
pub use rpc::connection::{Client, Wait};
#[cfg(feature = "native")]
pub use rpc::http::Http;
pub use rpc::network::{Consensus, Network};
pub use rpc::node::{Generation, Node, NodeFamily};
pub use rpc::payload;
pub use rpc::transport::{Pending, Reply, Transport};
pub use tx::account::{Account, Key, Wallet, WalletError};
pub use tx::envelope;
pub use tx::fees::{Allocation, Fees, Prices};
pub use tx::follow::Until;
pub use tx::record::{Ballot, Record, Stage, State, Step, Transfer, Vote};
pub use tx::send::Save;
pub use tx::write::{Quote, Target, Write};
