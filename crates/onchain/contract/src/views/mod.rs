//! The read-only methods.

mod address;
mod cascade;
mod docket;
mod tasks;

use alloc::vec::Vec;

use abi::{Arguments, Codec, Method, Overview};
use alloy_primitives::Address;
use escrow::{Refusal, Score, Store, Time, Wei, ensure};

use crate::storage::Storage;

/// The encoded result of a view.
pub(crate) fn answer(arguments: &Arguments, contract: Address, now: Time) -> Result<Vec<u8>, Refusal> {
    let case = || Storage.case(arguments.case_id()).map(|case| case.at(now)).ok_or(Refusal::TaskNotFound);
    let account = |name| arguments.address(name).map(|address| Storage.account(address));
    let scores = |name| arguments.address(name).map(|worker| scores(worker, arguments.count("count")));
    let value = match arguments.method {
        Method::GetSummaries => return docket::page(arguments),
        Method::GetChanges => return Ok(docket::changes(arguments)),
        Method::GetCase => {
            let stored = Storage::encoded_case(arguments.case_id());
            ensure(!stored.is_empty(), Refusal::TaskNotFound)?;
            return Ok(stored);
        }
        Method::GetVersion => abi::VERSION.into(),
        Method::GetOverview => overview(now).to_value(),
        Method::GetAccount => account("address")?.to_value(),
        Method::GetCredit => account("address")?.credit.into(),
        Method::GetScores => scores("address")?.to_value(),
        Method::GetLeaderboard => Storage.leaders().to_value(),
        Method::GetTaskCount | Method::GetProjectCount => Storage.registry().case_count.into(),
        Method::TaskExists => (1..=Storage.registry().case_count).contains(&arguments.case_id()).into(),
        Method::GetTask => tasks::task(&case()?),
        Method::GetMilestone => {
            tasks::milestone(&case().or(Err(Refusal::MilestoneNotFound))?, arguments.milestone())?
        }
        Method::GetEscrowSummary => tasks::escrow_summary(&Storage.registry()),
        Method::GetReputation => account("user")?.to_value(),
        Method::GetTaskManifest => tasks::manifest(&case()?, contract),
        Method::GetProject => cascade::project(&case()?),
        Method::GetRecentScores => cascade::scores(&scores("contractor")?),
        Method::GetScoreCount => account("contractor")?.score_count.into(),
        _ => return Err(Refusal::UnknownMethod),
    };
    Ok(calldata::encode(&value))
}

fn overview(now: Time) -> Overview {
    let balance = genvm::balance().to_u128().unwrap_or(Wei::MAX);
    Overview {
        version: abi::VERSION.into(),
        now,
        sequence: Storage::sequence(),
        balance,
        registry: Storage.registry(),
    }
}

fn scores(worker: Address, count: u32) -> Vec<Score> {
    let total = Storage.account(worker).score_count;
    (total.saturating_sub(count.min(abi::SCORE_LIMIT))..total)
        .filter_map(|at| Storage.score(worker, at))
        .collect()
}
