//! Following a transaction to its outcome.

use alloy_primitives::{Address, B256};
use calldata::Value;

use crate::rpc::json::Json;
use crate::rpc::jsonrpc::Request;
use crate::{
    Client, Error, Failure, FailureKind, Node, NodeFamily, Record, Result, Stage, State, Transfer, Vote, Wait,
};

/// The pauses between looks, in milliseconds. The last repeats.
const PACE: [u64; 6] = [150, 600, 1500, 3000, 5000, 8000];
/// Where requests are counted by the minute.
const LIMITED_PACE: [u64; 6] = [1000, 3000, 4000, 5000, 6000, 8000];
/// The sandbox has no limit and answers at once.
const SANDBOX_PACE: [u64; 6] = [20, 40, 60, 100, 250, 500];
/// A testnet finalizes after half an hour.
const LONG_WAIT: u64 = 60_000;

/// How far to follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Until {
    /// The validators have decided, and reads show the effect. A payout has not yet arrived.
    Decided,
    /// [`Record::state`] is no longer `Waiting`.
    Done,
    /// Nothing more can happen.
    Final,
}

impl Until {
    pub fn is_met_by(self, record: &Record) -> bool {
        match self {
            Self::Decided => record.stage.is_decided(),
            Self::Done => record.state() != State::Waiting,
            Self::Final => record.is_final(),
        }
    }
}

/// What a node says of a transaction, in the terms common to all of them.
pub(crate) struct Report {
    pub(crate) stage: Stage,
    pub(crate) agreed: bool,
    /// How the leader's run ended, once the transaction is decided.
    pub(crate) run: Option<Result<Value>>,
    pub(crate) recipient: Option<Address>,
    pub(crate) votes: Vec<Vote>,
    pub(crate) transfers: Vec<Transfer>,
}

impl Client {
    /// Follows `record` until `until`, and shows it to `watch` after each look. It also resumes a loaded record, and
    /// sends its signed bytes again if the node never got them.
    ///
    /// `Ok` does not mean success: see [`Record::state`]. `Err` means that the node could not be
    /// asked, and says nothing of the transaction; call this again later.
    pub async fn follow(&self, record: &mut Record, until: Until, watch: &dyn Fn(&Record)) -> Result<()> {
        let mut looks = 0;
        let mut millis = 0;
        while !until.is_met_by(record) {
            let is_limited = self.0.usage.is_limited();
            if let Some(seconds) = self.seconds_to_finality(record).filter(|_| is_limited) {
                millis = seconds.saturating_mul(1000).min(LONG_WAIT).max(millis);
            }
            if millis > 0 {
                self.rest(millis).await;
            }

            let step = self.step(record).await;
            watch(record);
            let pace = match self.network().id {
                "sandbox" => SANDBOX_PACE,
                _ if is_limited => LIMITED_PACE,
                _ => PACE,
            };
            millis = pace[looks.min(pace.len() - 1)];
            looks += 1;
            match step {
                Err(error @ Error::RateLimited { retry_after }) if retry_after <= self.0.patience.get() => {
                    self.pause(Wait::Retry(&error), retry_after * 1000).await;
                }
                step => step?,
            }
            if record.stage.is_decided() && self.now().saturating_sub(record.created_at) > 180 {
                millis = millis.max(if looks > pace.len() { LONG_WAIT } else { 0 });
            }
        }
        Ok(())
    }

    /// Looks once, for a caller with its own schedule.
    pub async fn step(&self, record: &mut Record) -> Result<()> {
        let node = self.node().await?;
        if node.chain_id != record.chain_id {
            return Err(Error::WrongChain { expected: record.chain_id, found: node.chain_id });
        }
        let is_adrift = record.id.is_none() && !record.is_final();
        let fetched = if is_adrift { self.locate(&node, record).await? } else { None };
        self.report(&node, record, fetched).await
    }

    /// Looks once at a transaction whose end may no longer be the last word: one that was unsent may have arrived
    /// since, one whose outcome was not shown may be now, and a node that was reset has forgotten what it had.
    /// It never sends anything.
    pub async fn look_again(&self, record: &mut Record) -> Result<()> {
        let node = self.node().await?;
        if record.may_still_arrive {
            let fetched = self.locate(&node, record).await?;
            return self.report(&node, record, fetched).await;
        }
        let Some(hash) = record.hash.filter(|_| record.id.is_some()) else { return Ok(()) };
        match self.request(Request::with_json("eth_getTransactionReceipt", &hash)).await {
            Ok(receipt) if Json(&receipt).is_null() => record.lose(self.now()),
            Err(Error::NotFound(_)) => record.lose(self.now()),
            Err(error) => return Err(error),
            Ok(_) if record.is_unknown() => {
                record.failure = None;
                record.reach(Stage::Pending, self.now());
            }
            Ok(_) => {}
        }
        Ok(())
    }

    async fn report(&self, node: &Node, record: &mut Record, fetched: Option<String>) -> Result<()> {
        let Some(id) = record.id.filter(|_| !record.is_final()) else { return Ok(()) };
        let report = match node.kind {
            NodeFamily::Studio => self.studio_report(id, record, fetched).await,
            NodeFamily::Testnet => self.testnet_report(node, id, record).await.map(Some),
        };
        match report {
            Ok(Some(report)) => record.apply(report, self.now()),
            Ok(None) => {}
            Err(Error::NotFound(_)) => record.lose(self.now()),
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// How soon an accepted transaction is sure to be due for finalization, on a node that states its window.
    pub(crate) fn seconds_to_finality(&self, record: &Record) -> Option<u64> {
        let accepted = record.trail.last().filter(|step| step.stage == Stage::Accepted)?;
        let due = (accepted.at + 1).saturating_add(self.0.finality_window.get()?);
        Some(due.saturating_sub(self.now()))
    }

    /// A record for a transaction that was sent elsewhere, to pass to [`Client::follow`].
    pub async fn track(&self, id: B256) -> Result<Record> {
        let mut record = Record::blank(id, self.node().await?.chain_id, self.now());
        (record.id, record.stage) = (Some(id), Stage::Pending);
        Ok(record)
    }
}

impl Record {
    fn lose(&mut self, now: u64) {
        self.drop_out(
            FailureKind::Unknown,
            "The node no longer knows this transaction. It may have been reset.",
            now,
        );
        self.transfers.clear();
    }

    /// Success needs all three: accepted, agreed and returned. Validators can agree on an error,
    /// and a transaction that they did not agree on is finalized too.
    pub(crate) fn apply(&mut self, report: Report, now: u64) {
        // A node that does not show the run has nothing to add to what was learnt elsewhere.
        let is_concluded = self.stage == Stage::Accepted && !self.is_unknown();
        self.reach(report.stage, now);
        if is_concluded
            && report.agreed
            && report.run.is_none()
            && report.stage.is_decided()
            && !self.pays_out
        {
            return;
        }
        self.votes = report.votes;
        self.contract = self.contract.or(report.recipient);
        (self.returned, self.failure) = (None, None);
        self.transfers.clear();

        let fail = |kind, message| Some(Failure::new(kind, message));
        match (report.stage, report.run) {
            (Stage::Canceled, _) => {
                self.failure = fail(FailureKind::NotSent, "The transaction was canceled before it ran.")
            }
            (Stage::Accepted | Stage::Finalized, run) if report.agreed => match run {
                Some(Ok(value)) => {
                    self.returned = Some(value);
                    self.transfers = report.transfers;
                }
                Some(Err(error)) => self.failure = Some(Failure::of_run(error)),
                None => {
                    let message = "The validators agreed, but the node does not show the contract's answer. Check the result before retrying.";
                    self.failure = fail(FailureKind::Unknown, message);
                }
            },
            (stage, run) if stage.is_decided() => {
                let message = "The validators did not agree, so nothing changed. It can be tried again.";
                let mut failure = Failure::new(FailureKind::NoConsensus, message);
                if let Some(Err(error)) = run {
                    let leaders = Failure::of_run(error);
                    (failure.code, failure.message) =
                        (leaders.code, format!("{message} The leader reported: {}", leaders.message));
                }
                self.failure = Some(failure);
            }
            _ => {}
        }

        let is_lost = self.transfers.iter().any(|transfer| transfer.stage == Stage::Canceled);
        let is_missing = self.pays_out && self.stage == Stage::Finalized && self.transfers.is_empty();
        if self.returned.is_some() && (is_lost || is_missing) {
            self.failure = fail(
                FailureKind::Undelivered,
                "The call succeeded, but the node shows no completed transfer.",
            );
        }
    }
}
