//! The read-only methods.

mod cascade;
mod docket;
mod tasks;

use alloc::vec::Vec;

use abi::{Arguments, Codec, Overview};
use alloy_primitives::Address;
use calldata::Value;
use escrow::{Refusal, Score, Store, Time, Wei};

use crate::storage::Storage;

/// The encoded result of a view.
pub(crate) fn answer(arguments: &Arguments, contract: Address, now: Time) -> Result<Vec<u8>, Refusal> {
    let case = || Storage.case(arguments.case_id()).map(|case| case.at(now)).ok_or(Refusal::TaskNotFound);
    let account = |name| arguments.address(name).map(|address| Storage.account(address));
    let scores = |name| arguments.address(name).map(|worker| scores(worker, arguments.count("count")));
    let value = match arguments.method.name {
        "get_summaries" => return docket::page(arguments),
        "get_changes" => return Ok(docket::changes(arguments)),
        "get_case" => {
            let stored = Storage::encoded_case(arguments.case_id());
            return Refusal::TaskNotFound.unless(!stored.is_empty()).map(|()| stored);
        }
        "get_version" => abi::VERSION.into(),
        "get_overview" => overview(now).to_value(),
        "get_account" => account("address")?.to_value(),
        "get_credit" => account("address")?.credit.into(),
        "get_scores" => scores("address")?.to_value(),
        "get_leaderboard" => Storage.leaders().to_value(),
        "get_task_count" | "get_project_count" => Storage.registry().case_count.into(),
        "task_exists" => (1..=Storage.registry().case_count).contains(&arguments.case_id()).into(),
        "get_task" => tasks::task(&case()?),
        "get_milestone" => {
            tasks::milestone(&case().or(Err(Refusal::MilestoneNotFound))?, arguments.milestone())?
        }
        "get_escrow_summary" => tasks::escrow_summary(&Storage.registry()),
        "get_reputation" => account("user")?.to_value(),
        "get_task_manifest" => tasks::manifest(&case()?, contract),
        "get_project" => cascade::project(&case()?),
        "get_recent_scores" => cascade::scores(&scores("contractor")?),
        "get_score_count" => account("contractor")?.score_count.into(),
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

/// The originals gave addresses as checksummed text, with the zero address for nobody.
fn address_text(address: Option<Address>) -> Value {
    address.unwrap_or_default().to_checksum_buffer(None).as_str().into()
}
