//! The hearings that wait for an account: which docket rows may hold one, and which a case file does.

use alloy_primitives::Address;
use escrow::{Act, Action, CaseFile, EntryFile, Offer, Status, Summary, Time, limits};

use super::proceedings::latest_hearing;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    Vote,
    /// Words have come since the juror voted.
    VoteAgain,
    /// From a party who has neither challenged, answered nor passed.
    Answer,
}

/// What one hearing asks of an account, which it can do now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Summons {
    pub wanted: Wanted,
    /// It names the entry.
    pub offer: Offer,
    /// The last moment for a vote, or until when votes wait for an answer. `None` if they no longer do.
    pub until: Option<Time>,
}

/// Whether a hearing may still be open. A row is as of its case's last call, so it does not show that one ran out.
pub fn may_be_heard(row: &Summary, now: Time) -> bool {
    row.status == Status::Appealed && now < row.updated_at + limits::HEARING_TIME
}

/// True of every case in which the account has [`ballots`], and of some others.
pub fn may_hold_ballot(row: &Summary, account: Address, now: Time) -> bool {
    may_be_heard(row, now) && row.waiting_on.contains(&account) && row.others.contains(&account)
}

/// Whether a hearing may wait for the account's answer. A row names one unheard payee for each milestone.
pub fn may_await_answer(row: &Summary, account: Address, now: Time) -> bool {
    may_be_heard(row, now) && (row.waiting_on.contains(&account) || row.involves(account))
}

/// True of every case in which a draw can be made, and of some others.
pub fn may_need_draw(row: &Summary, now: Time) -> bool {
    may_be_heard(row, now) && row.due.is_some_and(|due| now >= due)
}

/// Every hearing of the case in which the account can vote now, by entry.
pub fn ballots(case: &CaseFile, account: Address, now: Time) -> Vec<Summons> {
    let mut all = summonses(case, account, now);
    all.retain(|summons| summons.wanted != Wanted::Answer);
    all
}

/// The account's [`ballots`], and every hearing in which it has yet to speak.
pub fn summonses(case: &CaseFile, account: Address, now: Time) -> Vec<Summons> {
    let heard = case.entries.iter().filter(|entry| entry.open_hearing().is_some());
    heard.flat_map(|entry| summonses_on(case, entry, account, now)).collect()
}

/// A juror whom an entry would pay can have both.
fn summonses_on(case: &CaseFile, entry: &EntryFile, account: Address, now: Time) -> Vec<Summons> {
    let Some(hearing) = latest_hearing(case, entry, now) else { return Vec::new() };
    let summons = |wanted, action, until| {
        let act = Act { entry: Some(entry.number), ..Act::new(case.id, None, action) };
        let offer = case.offer_for(&act, account, now).ok().filter(|offer| offer.refusal.is_none())?;
        Some(Summons { wanted, offer, until })
    };
    let vote = hearing.seats.iter().find(|seat| seat.juror == account && seat.may_vote()).and_then(|_| {
        let has_voted = hearing.record.votes.iter().any(|vote| vote.juror == account);
        let wanted = if has_voted { Wanted::VoteAgain } else { Wanted::Vote };
        summons(wanted, Action::Vote { payout: 0, reason: String::new() }, hearing.votes_until(account))
    });
    let unheard = hearing.yet_to_speak.iter().find(|party| party.account == Some(account));
    let answer = unheard
        .and_then(|_| summons(Wanted::Answer, Action::Answer { text: String::new() }, hearing.answers_until));
    vote.into_iter().chain(answer).collect()
}
