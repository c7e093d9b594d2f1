//! The read-only methods.

mod address;
mod cascade;
mod docket;
mod single;
mod tasks;

use alloc::vec::Vec;

use abi::{Arguments, Codec, Method, Overview};
use alloy_primitives::Address;
use escrow::{Refusal, Time, Wei, read};

use self::single::Single;
use crate::storage::Storage;

/// The encoded result of a view.
pub(crate) fn answer(arguments: &Arguments, contract: Address, now: Time) -> Result<Vec<u8>, Refusal> {
    let case = || Single::read(arguments.case_id(), now).ok_or(Refusal::TaskNotFound);
    let registry = || read::registry(&Storage);
    let account = |name| arguments.address(name).map(|address| read::account(&Storage, address));
    let count = arguments.count("count").min(abi::SCORE_LIMIT);
    let scores = |name| arguments.address(name).map(|worker| read::scores(&Storage, worker, count));
    let value = match arguments.method {
        Method::GetSummaries => return docket::page(arguments),
        Method::GetChanges => return Ok(docket::changes(arguments)),
        Method::GetCase => {
            let page = read::case_page(&Storage, arguments.case_id(), arguments.count("page"));
            page.ok_or(Refusal::TaskNotFound)?.to_value()
        }
        Method::GetLedger => {
            let limit =
                Some(arguments.count("limit")).filter(|limit| *limit > 0).unwrap_or(read::LEDGER_PAGE);
            read::ledger(&Storage, arguments.address("address")?, arguments.count("start"), limit).to_value()
        }
        Method::GetLink => read::link(&Storage, arguments.number("account_id")).to_value(),
        Method::GetVersion => abi::VERSION.into(),
        Method::GetOverview => overview(now).to_value(),
        Method::GetAccount => account("address")?.to_value(),
        Method::GetCredit => account("address")?.credit.into(),
        Method::GetScores => scores("address")?.to_value(),
        Method::GetLeaderboard => read::leaders(&Storage).to_value(),
        Method::GetTaskCount | Method::GetProjectCount => registry().case_count.into(),
        Method::TaskExists => (1..=registry().case_count).contains(&arguments.case_id()).into(),
        Method::GetTask => tasks::task(&case()?),
        Method::GetMilestone => {
            tasks::milestone(&case().or(Err(Refusal::MilestoneNotFound))?, arguments.milestone())?
        }
        Method::GetEscrowSummary => tasks::escrow_summary(&registry()),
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
        registry: read::registry(&Storage),
    }
}
