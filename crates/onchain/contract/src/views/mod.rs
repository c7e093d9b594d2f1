//! The read-only methods.

mod address;
mod cascade;
mod docket;
mod single;
mod tasks;

use alloc::vec::Vec;

use abi::{Arguments, Codec, Method, Overview};
use alloy_primitives::Address;
use calldata::Value;
use escrow::{Predecessor, Refusal, Time, Wei, read};

use self::single::Single;
use crate::predecessor::{Earlier, add_reputation};
use crate::storage::Storage;

/// The encoded result of a view.
pub(crate) fn answer(arguments: &Arguments, contract: Address, now: Time) -> Result<Vec<u8>, Refusal> {
    let case = || Single::read(arguments.case_id(), now).ok_or(Refusal::TaskNotFound);
    let registry = || read::registry(&Storage);
    let is_alone = arguments.get("alone").and_then(Value::as_bool) == Some(true);
    let earlier = Some::<&dyn Predecessor>(&Earlier).filter(|_| !is_alone);
    let account = |name| {
        let address = arguments.address(name)?;
        let mut account = read::account(&Storage, address).to_value();
        if let Some(contract) = earlier.and(registry().predecessor) {
            add_reputation(&mut account, contract, address);
        }
        Ok::<_, Refusal>(account)
    };
    let count = arguments.count("count").min(abi::SCORE_LIMIT);
    let scores = |name| arguments.address(name).map(|worker| read::scores(&Storage, earlier, worker, count));
    let value = match arguments.method {
        Method::GetSummaries => return docket::page(arguments),
        Method::GetRows => docket::compressed_page(arguments)?,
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
        Method::GetLink => read::link(&Storage, earlier, arguments.number("account_id")).to_value(),
        Method::GetVersion => abi::VERSION.into(),
        Method::GetOverview => overview(now).to_value(),
        Method::GetAccount => account("address")?,
        Method::GetCredit => read::account(&Storage, arguments.address("address")?).credit.into(),
        Method::GetScores => scores("address")?.to_value(),
        Method::GetLeaderboard => read::leaders(&Storage).to_value(),
        Method::GetTaskCount | Method::GetProjectCount => registry().case_count.into(),
        Method::TaskExists => (1..=registry().case_count).contains(&arguments.case_id()).into(),
        Method::GetTask => tasks::task(&case()?),
        Method::GetMilestone => {
            tasks::milestone(&case().or(Err(Refusal::MilestoneNotFound))?, arguments.milestone())?
        }
        Method::GetEscrowSummary => tasks::escrow_summary(&registry()),
        Method::GetReputation => account("user")?,
        Method::GetTaskManifest => tasks::manifest(&case()?, contract),
        Method::GetProject => cascade::project(&case()?),
        Method::GetRecentScores => cascade::scores(&scores("contractor")?),
        Method::GetScoreCount => account("contractor")?.get("score_count").cloned().unwrap_or_default(),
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
