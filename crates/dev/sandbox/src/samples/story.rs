//! Sending the sample transactions, each a little later than the last.

use alloy_primitives::Address;
use calldata::Value;
use escrow::{CaseId, Command, Terms, Wei};

use crate::chain::state::Chain;
use crate::offline;
use crate::operation::Operation;
use crate::sample_repository::Reader;

/// The time between one sample transaction and the next.
const PACE: u64 = 47 * 60;

pub(super) struct Story<'a> {
    pub(super) chain: &'a mut Chain,
    pub(super) now: u64,
    /// When the next transaction is sent.
    pub(super) time: u64,
    /// Whether every pull request is still open.
    pub(super) is_before_review: bool,
}

impl Story<'_> {
    pub(super) fn send(&mut self, from: Address, command: &Command, value: Wei) -> Result<Value, String> {
        let call = Operation::call(&abi::call(command), self.chain.dialect);
        let transaction = self.chain.unsigned(from, self.chain.own_contract.address, call, value, self.time);
        let reader = Reader { time: self.time, is_before_review: self.is_before_review, ..Reader::default() };
        self.time = self.now.min(self.time + PACE);
        offline::run_as(self.chain, transaction, reader)
    }

    pub(super) fn open(
        &mut self,
        hours_ago: u64,
        creator: Address,
        reward: Wei,
        terms: Terms,
    ) -> Result<CaseId, String> {
        self.time = self.now.saturating_sub(hours_ago * 3600);
        let id = self.send(creator, &Command::open(terms, reward), reward)?;
        abi::Codec::from_value(&id).ok_or_else(|| "The contract gave no case id.".into())
    }

    pub(super) fn act(
        &mut self,
        from: Address,
        case: CaseId,
        milestone: Option<u32>,
        action: escrow::Action,
    ) -> Result<(), String> {
        self.send(from, &Command::act(case, milestone, action), 0).map(drop)
    }

    pub(super) fn pay(
        &mut self,
        from: Address,
        case: CaseId,
        action: escrow::Action,
        value: Wei,
    ) -> Result<(), String> {
        self.send(from, &Command::act(case, None, action), value).map(drop)
    }
}
