//! Accounts and their records.

use escrow::read::LinkFile;
use escrow::{Author, CaseId, EntryNumber, Time};
use serde::Serialize;

use super::{Address, Quoted, Wei, each};

#[derive(Serialize)]
pub struct Account {
    address: Address,
    balance: Wei,
    credit: Wei,
    open_claims: u32,
    cases_created: u32,
    cases_canceled: u32,
    cases_completed: u32,
    approved: u32,
    partial: u32,
    rejected: u32,
    revisions_requested: u32,
    claims_lapsed: u32,
    paid: Wei,
    refunded: Wei,
    earned: Wei,
    tips: Wei,
    judged_earned: Wei,
    payers: u32,
    repositories: u32,
}

pub fn account(
    address: alloy_primitives::Address,
    balance: escrow::Wei,
    record: &escrow::Account,
) -> Account {
    Account {
        address: Quoted(address),
        balance: Quoted(balance),
        credit: Quoted(record.credit),
        open_claims: record.open_claims,
        cases_created: record.tasks_created,
        cases_canceled: record.tasks_canceled,
        cases_completed: record.tasks_completed,
        approved: record.tasks_approved,
        partial: record.tasks_partial,
        rejected: record.tasks_rejected,
        revisions_requested: record.revisions_requested,
        claims_lapsed: record.claims_lapsed,
        paid: Quoted(record.total_paid),
        refunded: Quoted(record.total_refunded),
        earned: Quoted(record.total_earned),
        tips: Quoted(record.total_tips),
        judged_earned: Quoted(record.judged_earned),
        payers: record.payers,
        repositories: record.repositories,
    }
}

#[derive(Serialize)]
pub struct Score {
    /// The earlier deployment whose case it is. `None` for this one.
    contract: Option<Address>,
    case: CaseId,
    score: u8,
    amount: Wei,
    at: Time,
}

pub fn score(score: &escrow::Score) -> Score {
    Score {
        contract: score.contract.map(Quoted),
        case: score.case,
        score: score.score,
        amount: Quoted(score.amount),
        at: score.at,
    }
}

#[derive(Serialize)]
pub struct Leader {
    address: Address,
    earned: Wei,
    cases_completed: u32,
    payers: u32,
    repositories: u32,
}

pub fn leader(leader: &escrow::Leader) -> Leader {
    Leader {
        address: Quoted(leader.address),
        earned: Quoted(leader.total_earned),
        cases_completed: leader.tasks_completed,
        payers: leader.payers,
        repositories: leader.repositories,
    }
}

/// A GitHub account, the address that it is linked to, and the pay that waits for it.
#[derive(Serialize)]
pub struct Link {
    login: String,
    id: u64,
    address: Option<Address>,
    gist: Option<String>,
    held: Wei,
    holds: Vec<HeldPay>,
    /// Where a newer link in an earlier deployment says that it is paid, until that is carried over.
    earlier_address: Option<Address>,
}

#[derive(Serialize)]
struct HeldPay {
    case: CaseId,
    entry: EntryNumber,
}

pub fn link(author: &Author, LinkFile { link, holds, earlier }: &LinkFile) -> Link {
    Link {
        login: author.login.clone(),
        id: author.id,
        address: link.address.map(Quoted),
        gist: link.address.map(|_| link.gist.clone()),
        held: Quoted(link.held),
        earlier_address: earlier.as_ref().and_then(|link| link.address).map(Quoted),
        holds: each(holds, |held| HeldPay { case: held.case, entry: held.entry }),
    }
}
