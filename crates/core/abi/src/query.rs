//! The contract's views, each with the type of its result.

use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use core::marker::PhantomData;

use alloy_primitives::Address;
use calldata::{Call, Value};
use escrow::read::{LedgerPage, LinkFile};
use escrow::{Account, CaseFile, CaseId, Leader, Registry, Score, Status, Summary, Time, Wei};

use crate::codec::record_codecs;
use crate::{Codec, Compressed, Method};

/// The state of a whole deployment.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Overview {
    pub version: String,
    /// The time that the node gave this read, which can lag the clock.
    pub now: Time,
    /// How many changes to cases there have been.
    pub sequence: u64,
    /// At least `registry.owed()`; anyone can send a contract more.
    pub balance: Wei,
    pub registry: Registry,
}

/// Rows, newest first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Page {
    pub rows: Vec<Summary>,
    /// The `before` of the next page, if there are older cases.
    pub next: Option<CaseId>,
    /// The sequence at which this page was read.
    pub sequence: u64,
}

/// The present rows of the cases that changed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Changes {
    pub rows: Vec<Summary>,
    /// The `since` of the next call. There is more if it is below `latest`.
    pub sequence: u64,
    pub latest: u64,
}

record_codecs! {
    Overview { version, now, sequence, balance, registry }
    Page { rows, next, sequence }
    Changes { rows, sequence, latest }
}

/// A view call whose result is a `T`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Query<T> {
    pub call: Call,
    result: PhantomData<fn() -> T>,
}

impl<T: Codec> Query<T> {
    fn new(method: Method, args: Vec<Value>) -> Self {
        Self { call: method.call(args), result: PhantomData }
    }

    /// Leaves the predecessor out of an account, its scores or a link, so that a broken one cannot fail the read.
    /// Only format 2 takes it.
    #[must_use]
    pub fn alone(mut self) -> Self {
        self.call.args.push(true.into());
        self
    }

    pub fn decode(&self, result: &Value) -> Option<T> {
        T::from_value(result)
    }
}

pub fn overview() -> Query<Overview> {
    Query::new(Method::GetOverview, vec![])
}

/// One of the case's `pages`, counted from 0, as stored. `CaseFile::at` brings the whole file up to date.
pub fn case(id: CaseId, page: u32) -> Query<CaseFile> {
    Query::new(Method::GetCase, if page == 0 { vec![id.into()] } else { vec![id.into(), page.into()] })
}

/// The lines that name an account, from `escrow::read::LEDGER_PAGE` of its batches, counted from 0.
pub fn ledger(address: Address, start: u32) -> Query<LedgerPage> {
    Query::new(Method::GetLedger, vec![address.into(), start.into()])
}

/// The link of the GitHub account with this id, and the pay that waits for it.
pub fn link(account_id: u64) -> Query<LinkFile> {
    Query::new(Method::GetLink, vec![account_id.into()])
}

/// Up to `limit` (at most `PAGE_LIMIT`) cases with ids below `before`, or the newest.
pub fn page(before: Option<CaseId>, limit: u32) -> Query<Page> {
    filtered_page(before, limit, None, None)
}

/// Those among the cases of `page` that have this status and involve this account. It may be empty and have a next.
pub fn filtered_page(
    before: Option<CaseId>,
    limit: u32,
    status: Option<Status>,
    account: Option<Address>,
) -> Query<Page> {
    Query::new(
        Method::GetSummaries,
        vec![before.to_value(), limit.into(), status.to_value(), account.to_value()],
    )
}

/// Among the `COMPRESSED_PAGE` ids below `before`, the rows that name one of the accounts, or with no account all.
/// Only format 2 has it.
pub fn compressed_page(before: CaseId, accounts: &[Address]) -> Query<Compressed> {
    Query::new(Method::GetRows, vec![before.into(), accounts.to_vec().to_value()])
}

/// The cases touched by up to `limit` (at most `PAGE_LIMIT`) changes after sequence `since`.
pub fn changes(since: u64, limit: u32) -> Query<Changes> {
    Query::new(Method::GetChanges, vec![since.into(), limit.into()])
}

pub fn account(address: Address) -> Query<Account> {
    Query::new(Method::GetAccount, vec![address.into()])
}

pub fn credit(address: Address) -> Query<Wei> {
    Query::new(Method::GetCredit, vec![address.into()])
}

/// A worker's latest `count` (at most `SCORE_LIMIT`) scores, oldest first.
pub fn scores(address: Address, count: u32) -> Query<Vec<Score>> {
    Query::new(Method::GetScores, vec![address.into(), count.into()])
}

pub fn leaderboard() -> Query<Vec<Leader>> {
    Query::new(Method::GetLeaderboard, vec![])
}

/// What an agent needs to know to work on a case. Its shape is in the contract's reference.
pub fn manifest(id: CaseId) -> Call {
    Method::GetTaskManifest.call(vec![id.into()])
}
