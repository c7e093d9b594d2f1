//! Its submissions as entries.
//!
//! A milestone keeps only the submission that stands, who was rejected before, and one earlier verdict. The timeline
//! says when the others came and went, as far as it reaches back, which also keeps an entry's number the same.

use alloy_primitives::Address;
use calldata::Value;
use escrow::{
    CaseFile, EndReason, Ending, Entry, EntryFile, EntryNumber, Event, EventKind, Hearing, Payout, Pin,
    PinnedPull, Statement, StatementKind, Time, Verdict, Work, limits, percent_down,
};

use super::views::{get, items, part, with_defaults};
use crate::docket::older;

/// Gives each milestone's standing entry.
pub(super) fn read_entries(file: &mut CaseFile, milestones: &[Value]) -> Option<Vec<Option<EntryNumber>>> {
    let mut latest = retrace(file)?;
    for (index, (stored, latest)) in milestones.iter().zip(&mut latest).enumerate() {
        add_rejections(file, index, items(stored, "rejections"))?;
        *latest = match part(stored, "submission") {
            Some(submission) => {
                let number = latest.unwrap_or_else(|| add(file, index, Address::ZERO, 0));
                fill_standing(file, number, stored, submission)?;
                Some(number)
            }
            None => None,
        };
        // Whatever the timeline leaves open, only the submission that stands is live.
        let (at, is_past) =
            (file.created_at, |it: &&mut EntryFile| it.index() == index && Some(it.number) != *latest);
        for entry in file.entries.iter_mut().filter(is_past) {
            entry.ending.get_or_insert(Ending { reason: EndReason::Withdrawn, at });
        }
        if let Some(verdict) = get(stored, "previous_verdict")? {
            add_previous_verdict(file, index, *latest, verdict);
        }
    }
    Some(latest)
}

pub(super) fn payout(milestone: &Value) -> Option<Payout> {
    let award = part(milestone, "award")?;
    Some(Payout { percent: get(award, "payout")?, basis: get(award, "basis")?, at: get(award, "at")? })
}

fn add(file: &mut CaseFile, index: usize, worker: Address, at: Time) -> EntryNumber {
    let entry = older::entry(file, index, worker, at);
    file.entries.push(EntryFile { entry, ..EntryFile::default() });
    file.entries.len() as EntryNumber
}

fn numbered(file: &mut CaseFile, number: EntryNumber) -> &mut EntryFile {
    &mut file.entries[number as usize - 1]
}

/// Makes an entry for each submission that the timeline tells of, and names it in its events.
/// Gives each milestone's latest.
fn retrace(file: &mut CaseFile) -> Option<Vec<Option<EntryNumber>>> {
    let mut latest: Vec<Option<EntryNumber>> = vec![None; file.milestones.len()];
    for position in 0..file.timeline.len() {
        let Event { kind, at, by, milestone: Some(number), .. } = file.timeline[position] else { continue };
        let index = (number as usize).checked_sub(1)?;
        let latest = latest.get_mut(index)?;
        let reason = latest.and_then(|number| numbered(file, number).ending).map(|ending| ending.reason);
        if kind == EventKind::Submitted && (latest.is_none() || reason.is_some()) {
            *latest = Some(add(file, index, by.unwrap_or_default(), at));
        } else if reason.is_some() && (reason != Some(EndReason::Voided) || kind == EventKind::Proposed) {
            // Only a voided submission can stand on, as a rejection, when no revision was left.
            continue;
        }
        let Some(number) = *latest else { continue };
        file.timeline[position].entry = Some(number);
        let reason = match kind {
            EventKind::SubmissionWithdrawn => EndReason::Withdrawn,
            EventKind::SubmissionVoided => EndReason::Voided,
            EventKind::Reset => EndReason::Stuck,
            EventKind::Reopened => EndReason::Rejected,
            _ => continue,
        };
        numbered(file, number).ending = Some(Ending { reason, at });
    }
    Some(latest)
}

/// Both lists end with the latest, and the timeline's may be the shorter.
fn add_rejections(file: &mut CaseFile, index: usize, rejections: &[Value]) -> Option<()> {
    let rejected = file.entries_on(index).filter(|entry| entry.has_ended_as(EndReason::Rejected));
    let mut known: Vec<EntryNumber> = rejected.map(|entry| entry.number).collect();
    for rejection in rejections.iter().rev() {
        let (worker, head, at) =
            (get(rejection, "worker")?, get::<String>(rejection, "commit")?, file.created_at);
        let number = known.pop().unwrap_or_else(|| add(file, index, worker, at));
        let entry = numbered(file, number);
        entry.ending.get_or_insert(Ending { reason: EndReason::Rejected, at });
        let pull = (!head.is_empty()).then(|| PinnedPull { head, ..PinnedPull::default() });
        entry.work.pin = pull.map(|pull| Pin { pull: Some(pull), ..Pin::default() });
    }
    Some(())
}

fn fill_standing(
    file: &mut CaseFile,
    number: EntryNumber,
    milestone: &Value,
    submission: &Value,
) -> Option<()> {
    let (worker, proof) = (get(submission, "worker")?, submission.get("proof")?);
    let (verdict, payout): (Option<Verdict>, _) = (get(milestone, "verdict")?, payout(milestone));
    let judged_at = get::<Option<Time>>(milestone, "judged_at")?.unwrap_or_default();
    let pin = match part(submission, "pin") {
        Some(stored) => Some(pin(file, stored, worker, verdict.is_some())?),
        None => None,
    };
    let index = numbered(file, number).index();
    let (hearing, statements) = match part(milestone, "hearing") {
        Some(stored) => hearing(file, index, stored).map(|(hearing, said)| (Some(hearing), said))?,
        None => (None, Vec::new()),
    };
    let entry = Entry {
        number,
        url: get(proof, "url")?,
        is_pinned: pin.is_some(),
        unreadable_at: get(submission, "down_since")?,
        revisions_used: get(milestone, "revisions_used")?,
        judging: verdict.as_ref().map(|verdict| older::judging(verdict, judged_at)),
        payout,
        window_from: payout.map_or(0, |payout| payout.at),
        accepted_by: get(milestone, "accepted_by")?,
        hearing,
        ..older::entry(file, index, worker, get(submission, "at")?)
    };
    let (work, verdicts) = (Work { text: get(proof, "text")?, pin }, Vec::from_iter(verdict));
    *numbered(file, number) = EntryFile { entry, work, verdicts, statements, ..EntryFile::default() };
    Some(())
}

/// It judged work that must be merged only once that commit was, so such a pin is final and its evidence the same.
fn pin(file: &CaseFile, stored: &Value, worker: Address, is_judged: bool) -> Option<Pin> {
    let issue = get(stored, "issue")?;
    let Some(pull) = part(stored, "pull") else { return Some(Pin { issue, ..Pin::default() }) };
    let is_merged = is_judged && file.terms.must_be_merged;
    let pull = PinnedPull {
        worker: get::<bool>(pull, "authored")?.then_some(worker),
        merged_at: is_merged.then_some(file.created_at),
        is_own_merge: is_merged,
        ..with_defaults(pull)?
    };
    Some(Pin { pull: Some(pull), issue, ..Pin::default() })
}

/// The hearing, with its grounds and reasons in the order in which they were given.
fn hearing(file: &CaseFile, index: usize, stored: &Value) -> Option<(Hearing, Vec<Statement>)> {
    let fee = percent_down(file.milestones[index].amount, limits::JUROR_FEE_PERCENT);
    let hearing = Hearing { fee, ..with_defaults(stored)? };
    let when = |kind, by| {
        let is_theirs =
            |it: &&Event| (it.kind, it.by, it.milestone) == (kind, Some(by), Some(index as u32 + 1));
        file.timeline.iter().rfind(is_theirs).map_or(hearing.opened_at, |event| event.at)
    };
    let mut statements = Vec::new();
    for (challenge, stored) in hearing.challenges.iter().zip(items(stored, "challenges")) {
        let (by, text) = (challenge.by, get(stored, "grounds")?);
        statements.push(Statement {
            kind: StatementKind::Grounds,
            by,
            at: when(EventKind::Challenged, by),
            vote: None,
            text,
        });
    }
    for (vote, stored) in hearing.votes.iter().zip(items(stored, "votes")) {
        let (by, text) = (vote.juror, get(stored, "reason")?);
        statements.push(Statement {
            kind: StatementKind::Reason,
            by,
            at: when(EventKind::Voted, by),
            vote: Some(vote.payout),
            text,
        });
    }
    statements.sort_by_key(|statement| statement.at);
    Some((hearing, statements))
}

/// It goes to the entry of the last judging but that of the standing verdict.
fn add_previous_verdict(file: &mut CaseFile, index: usize, standing: Option<EntryNumber>, verdict: Verdict) {
    let has_verdict = standing.and_then(|number| file.entry(number)).is_some_and(|it| it.judging.is_some());
    let events = || file.timeline.iter().rev().filter(|event| event.milestone == Some(index as u32 + 1));
    let judged = events().filter(|event| event.kind == EventKind::Judged).nth(has_verdict.into()).copied();
    let known =
        judged.and_then(|event| event.entry).or(file.entries_on(index).next_back().map(|it| it.number));
    let last_change =
        events().find(|it| it.entry == known && matches!(it.kind, EventKind::Judged | EventKind::Submitted));
    let stands = judged.filter(|judged| last_change == Some(judged) && known != standing);
    let at = file.created_at;
    let number = known.unwrap_or_else(|| add(file, index, Address::ZERO, at));
    let entry = numbered(file, number);
    if known.is_none() {
        entry.ending = Some(Ending { reason: EndReason::Withdrawn, at });
    }
    entry.judging = entry.judging.or(stands.map(|event| older::judging(&verdict, event.at)));
    entry.verdicts.insert(0, verdict);
}
