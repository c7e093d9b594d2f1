//! What has happened in a case, with the money that moved each time.

use std::collections::BTreeMap;

use escrow::{CaseFile, Event, EventKind, Line, Place, Purpose, Purse, Time, Wei};

use super::receipts::{Receipt, who_gets_what};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Happening {
    pub event: Event,
    /// To be followed by `event.by`, if there is one.
    pub words: &'static str,
    /// Its milestone and entry, where the case has several.
    pub about: Option<String>,
    pub receipts: Vec<Receipt>,
    /// The funds, stake or bond that came with it.
    pub paid_in: Wei,
}

/// Oldest first.
pub fn timeline(case: &CaseFile) -> Vec<Happening> {
    let happening = |(event, lines): (&Event, Vec<&Line>)| {
        let milestone = event.milestone.filter(|_| !case.terms.is_plain());
        let entry = event.entry.filter(|_| !case.terms.is_hire() && case.entries.len() > 1);
        let about = [milestone.map(|it| format!("milestone {it}")), entry.map(|it| format!("entry {it}"))];
        let is_paid_in = |line: &&&Line| matches!(line.to.purse, Purse::Reward | Purse::Deposit);
        Happening {
            event: *event,
            words: words(event),
            about: about.into_iter().flatten().reduce(|first, second| format!("{first}, {second}")),
            paid_in: lines.iter().filter(is_paid_in).map(|line| line.amount).sum(),
            receipts: who_gets_what(lines),
        }
    };
    case.timeline.iter().zip(lines_by_event(case)).map(happening).collect()
}

/// Each line goes to the event of its second that explains it best, or else to the last one up to then.
fn lines_by_event(case: &CaseFile) -> Vec<Vec<&Line>> {
    let mut by_time: BTreeMap<Time, Vec<usize>> = BTreeMap::new();
    for (position, event) in case.timeline.iter().enumerate() {
        by_time.entry(event.at).or_default().push(position);
    }
    let mut assigned: Vec<Vec<&Line>> = vec![Vec::new(); case.timeline.len()];
    for line in &case.ledger {
        let Some((_, positions)) = by_time.range(..=line.at).next_back() else { continue };
        let rank = |position: &usize| {
            // The same call can be made twice in a second.
            let is_repeat =
                |other: &&Line| (other.kind, other.from, other.to) == (line.kind, line.from, line.to);
            Some((
                fit(line, &case.timeline[*position])?,
                assigned[*position].iter().any(is_repeat),
                *position,
            ))
        };
        // A hearing that runs out is dated at its end, and booked by the next call.
        let ran_out = earlier_hearing_end(case, line)
            .filter(|position| assigned[*position].iter().all(|booked| booked.at == line.at));
        let best = positions
            .iter()
            .chain(&ran_out)
            .filter_map(rank)
            .min_by_key(|&(fit, is_repeat, _)| (is_repeat, fit));
        let position = best.map_or(positions[positions.len() - 1], |(.., position)| position);
        assigned[position].push(line);
    }
    assigned
}

/// The position of the event that closed the last hearing on the line's entry before the line's second.
fn earlier_hearing_end(case: &CaseFile, line: &Line) -> Option<usize> {
    let is_of_hearing = |event: &Event| {
        matches!(event.kind, EventKind::Challenged | EventKind::Ruled | EventKind::HearingLapsed)
            && event.entry == line.entry
            && event.at < line.at
    };
    case.timeline
        .iter()
        .rposition(is_of_hearing)
        .filter(|last| case.timeline[*last].kind != EventKind::Challenged)
}

/// How well an event explains a line, 0 being best. `None` if it cannot.
fn fit(line: &Line, event: &Event) -> Option<usize> {
    use EventKind::*;
    let kinds: &[EventKind] = match line.kind {
        _ if line.from == Place::HELD => &[Collected, HoldReturned],
        Purpose::Funding => &[Opened, Funded],
        Purpose::Stake => &[Claimed],
        Purpose::Bond => &[Challenged],
        Purpose::Tip => &[Tipped],
        Purpose::Pay | Purpose::Held | Purpose::Spent => &[Settled, Ruled],
        Purpose::Refund => &[FunderLeft, Settled, Canceled],
        Purpose::StakeReturned | Purpose::StakeForfeited => {
            &[ClaimLapsed, ClaimEnded, Reopened, Settled, Canceled]
        }
        Purpose::BondReturned | Purpose::BondLost | Purpose::BondAwarded | Purpose::JurorFee => {
            &[Ruled, HearingLapsed, Settled, Updated]
        }
        Purpose::Change | Purpose::Withdrawal => &[],
    };
    let is_about_it = match event.kind {
        Opened | Funded | Claimed | Tipped | FunderLeft | ClaimLapsed | ClaimEnded => {
            event.by == line.from.owner && line.milestone.is_none()
        }
        Challenged => event.by == line.from.owner && event.entry == line.entry,
        Canceled => true,
        _ if line.milestone.is_none() => line.from.purse == Purse::Deposit,
        _ => (event.milestone, event.entry) == (line.milestone, line.entry),
    };
    kinds.iter().position(|kind| *kind == event.kind).filter(|_| is_about_it)
}

fn words(event: &Event) -> &'static str {
    let words = match event.kind {
        EventKind::Opened => "Sealed and funded by",
        EventKind::Funded => "Funds added by",
        EventKind::LeaveRequested => "Notice to take funds back given by",
        EventKind::FunderLeft => "Funds taken back by",
        EventKind::Claimed => "Claimed by",
        EventKind::ClaimLapsed => "Claim lapsed for",
        EventKind::ClaimEnded => "Claim given up by",
        EventKind::TeamProposed => "Team proposed by",
        EventKind::TeamSet => "Team set by",
        EventKind::Submitted => "Work submitted by",
        EventKind::SubmissionWithdrawn => "Submission withdrawn by",
        EventKind::SubmissionVoided => "Submission found void, asked by",
        EventKind::Updated => "Entry updated by",
        EventKind::Merged => "Merge recorded by",
        EventKind::Closed => "Pull request recorded as closed by",
        EventKind::Unreadable => "Pull request found hidden, asked by",
        EventKind::EntryEnded => "Entry ended by",
        EventKind::Judged => "Judged, asked by",
        EventKind::RevisionLapsed => "Revision lapsed",
        EventKind::Accepted => "Accepted by",
        EventKind::Challenged => "Taken to the jurors by",
        EventKind::Answered => "Answered by",
        EventKind::Passed => "Answer waived by",
        EventKind::Drawn => "Jurors drawn, asked by",
        EventKind::Voted => "Vote cast by",
        EventKind::Ruled => "The jurors ruled",
        EventKind::HearingLapsed => "Hearing lapsed",
        EventKind::Proposed => "Offer to settle changed by",
        EventKind::Awarded => "Awarded by",
        EventKind::Reset => "Reset by",
        EventKind::Reopened if event.entry.is_some() => "Rejection made final by",
        EventKind::Reopened => "Reopened by",
        EventKind::Settled => "Settled by",
        EventKind::Collected => "Held pay released by",
        EventKind::HoldReturned => "Held pay returned to the funders by",
        EventKind::AmendmentProposed => "New terms proposed, agreed to or taken back by",
        EventKind::Amended => "Terms changed by",
        EventKind::Extended if event.milestone.is_some() => "Due date extended by",
        EventKind::Extended => "Deadline extended by",
        EventKind::CancelRequested => "Cancellation asked by",
        EventKind::Canceled => "Canceled by",
        EventKind::Tipped => "Tipped by",
    };
    let alone = [", asked by", " by", " for"].iter().find_map(|end| words.strip_suffix(end));
    alone.filter(|_| event.by.is_none()).unwrap_or(words)
}
