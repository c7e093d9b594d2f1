//! An entry in a race.

use escrow::{CaseFile, EntryFile, EntryNumber, PinnedIssue, Time};
use serde::Serialize;

use super::hearing::{Hearing, Proposal, earlier_hearings, hearing, proposals};
use super::milestone::{Member, member};
use super::verdict::{Verdict, verdict};
use super::{Address, Name, Quoted, Wei, each};
use crate::delivery;
use crate::next_step::{Runner, race};

#[derive(Serialize)]
pub(super) struct Entry {
    number: EntryNumber,
    milestone: u32,
    /// The first, for a delivery.
    url: String,
    /// Each link of a delivery.
    parts: Vec<delivery::Part>,
    /// `None` for an author with no address.
    payee: Option<Address>,
    status: Name,
    author: Option<String>,
    sender: Address,
    text: String,
    /// The page or the issue that was handed in, as it was stored and is judged.
    stored: Option<Text>,
    at: Time,
    commit: Option<String>,
    merged_at: Option<Time>,
    live: bool,
    front_runner: bool,
    score: Option<u8>,
    payout: Option<u8>,
    basis: Option<Name>,
    due: Option<Time>,
    revisions_used: u8,
    verdict: Option<Verdict>,
    hearing: Option<Hearing>,
    /// Those on an earlier verdict, oldest first.
    earlier_hearings: Vec<Hearing>,
    proposals: Vec<Proposal>,
    paid: Wei,
    payees: Vec<Member>,
    held: Wei,
}

/// An issue or, with no title, a page.
#[derive(Serialize)]
pub(super) struct Text {
    title: String,
    body: String,
}

pub(super) fn text(stored: &PinnedIssue) -> Text {
    Text { title: stored.title.clone(), body: stored.body.clone() }
}

/// By number.
pub(super) fn entries(case: &CaseFile, now: Time) -> Vec<Entry> {
    let runners = (0..case.milestones.len()).flat_map(|index| race(case, index, None, now));
    let mut entries: Vec<Entry> =
        runners.filter_map(|runner| Some(entry(case, case.entry(runner.number)?, runner, now))).collect();
    entries.sort_by_key(|entry| entry.number);
    entries
}

fn entry(case: &CaseFile, entry: &EntryFile, runner: Runner, now: Time) -> Entry {
    let milestone = &case.milestones[entry.index()];
    let award = milestone.award.filter(|award| award.entry == entry.number);
    Entry {
        number: entry.number,
        milestone: entry.milestone,
        url: runner.url,
        parts: delivery::parts(entry),
        payee: runner.payee.map(Quoted),
        status: runner.status.name(),
        author: runner.author,
        sender: Quoted(entry.sender),
        text: entry.work.text.clone(),
        stored: entry.stored_text().as_ref().map(text),
        at: entry.at,
        commit: entry.pinned_pull().map(|pull| pull.head.clone()),
        merged_at: entry.merge.map(|merge| merge.at),
        live: runner.is_live,
        front_runner: runner.is_front_runner,
        score: runner.score,
        payout: runner.payout,
        basis: award.map(|award| award.basis).or(entry.payout.map(|payout| payout.basis)).map(|it| it.name()),
        due: runner.due,
        revisions_used: entry.revisions_used,
        verdict: entry.verdict().map(verdict),
        hearing: hearing(case, entry, now),
        earlier_hearings: earlier_hearings(case, entry, now),
        proposals: proposals(&entry.proposals, milestone),
        paid: Quoted(entry.paid),
        payees: each(&entry.payees, member),
        held: Quoted(entry.hold.as_ref().map_or(0, escrow::Hold::amount)),
    }
}
