//! A handful of cases in different states, made through real transactions and judged by the offline checker.
//! Their evidence is a fictional repository that the sandbox serves itself, so they need no network.

mod cases;
mod repository;

use alloy_primitives::Address;
use calldata::Value;
use escrow::{CaseId, Command, Terms, Wei};

pub use self::repository::{REPOSITORY, evidence};
use crate::chain::{Action, Chain};
use crate::offline;

/// The time between one sample transaction and the next.
const PACE: u64 = 47 * 60;

/// Adds the samples, dated in the days before `now`, unless the chain has them.
pub(crate) fn seed(chain: &mut Chain, now: u64) -> Result<(), String> {
    if chain.nonce(cases::MAINTAINER) > 0 {
        return Ok(());
    }
    cases::play(&mut Story { chain, now, time: now })
        .map_err(|reason| format!("A sample case failed: {reason}"))
}

struct Story<'a> {
    chain: &'a mut Chain,
    now: u64,
    /// When the next transaction is sent.
    time: u64,
}

impl Story<'_> {
    fn send(&mut self, from: Address, command: &Command, value: Wei) -> Result<Value, String> {
        let call = Action::call(&abi::call(command), self.chain.dialect);
        let transaction = self.chain.unsigned(from, self.chain.home.contract, call, value, self.time);
        self.time = self.now.min(self.time + PACE);
        offline::run(self.chain, transaction)
    }

    fn open(
        &mut self,
        hours_ago: u64,
        creator: Address,
        reward: Wei,
        terms: Terms,
    ) -> Result<CaseId, String> {
        self.time = self.now.saturating_sub(hours_ago * 3600);
        let id = self.send(creator, &Command::Open { terms, reward }, reward)?;
        abi::Codec::from_value(&id).ok_or_else(|| "The contract gave no case id.".into())
    }

    fn act(
        &mut self,
        from: Address,
        case: CaseId,
        milestone: Option<u32>,
        action: escrow::Action,
    ) -> Result<(), String> {
        self.send(from, &Command::Act { case, milestone, action }, 0).map(drop)
    }

    fn pay(&mut self, from: Address, case: CaseId, action: escrow::Action, value: Wei) -> Result<(), String> {
        self.send(from, &Command::Act { case, milestone: None, action }, value).map(drop)
    }
}
