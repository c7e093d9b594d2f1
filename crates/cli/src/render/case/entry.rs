//! An entry: whose it is, where it stands in its race, and what was decided on it.

use client::Address;
use console::style;
use escrow::{CaseFile, EntryFile, EntryNumber, EntryStatus, Milestone, Proposal, Time};

use workflow::delivery::{self, Part};
use workflow::next_step::{Runner, race};
use workflow::wording;

use super::layout::{field, fields, quoted};
use super::verdict::{self, BAR};
use super::{hearing, offers};
use crate::render::paint::{self, bar};
use crate::render::text;

/// A milestone's entries, best first. Verdicts are given in full for the first, the viewer's own and those in a hearing.
pub(crate) fn all(case: &CaseFile, index: usize, viewer: Option<Address>, now: Time) -> Vec<String> {
    let mut lines = proposals(&case.milestones[index], &case.milestones[index].proposals);
    for (place, runner) in race(case, index, viewer, now).iter().enumerate() {
        let Some(entry) = case.entry(runner.number) else { continue };
        let is_full = place == 0 || (runner.is_own && runner.is_live) || entry.open_hearing().is_some();
        lines.push(String::new());
        lines.extend(outline(case, entry, runner));
        if is_full {
            lines.extend(details(case, entry, now));
        } else if entry.hearings().next().is_some() {
            lines.push(field("Hearing", format!("see proofworks show {} --entry {}", case.id, entry.number)));
        }
        lines.extend(standing(case, runner, viewer, now));
    }
    lines
}

/// One entry in full.
pub(crate) fn one(case: &CaseFile, number: EntryNumber, viewer: Option<Address>, now: Time) -> Vec<String> {
    let Some((entry, runner)) = find(case, number, viewer, now) else { return Vec::new() };
    [outline(case, entry, &runner), details(case, entry, now), standing(case, &runner, viewer, now)].concat()
}

/// Enough to tell which entry is meant.
pub(crate) fn named(case: &CaseFile, number: EntryNumber, now: Time) -> Vec<String> {
    find(case, number, None, now).map(|(entry, runner)| outline(case, entry, &runner)).unwrap_or_default()
}

fn find(
    case: &CaseFile,
    number: EntryNumber,
    viewer: Option<Address>,
    now: Time,
) -> Option<(&EntryFile, Runner)> {
    let entry = case.entry(number)?;
    Some((entry, race(case, entry.index(), viewer, now).into_iter().find(|runner| runner.number == number)?))
}

/// `Entry 3 APPROVED · ██████████ 100 · by octocat · front-runner`
pub(crate) fn headline(case: &CaseFile, runner: &Runner) -> String {
    let name = style(format!("Entry {}", runner.number)).bold();
    let mut parts = vec![format!("{name} {}", paint::entry_status(runner.status))];
    parts.extend(runner.score.map(|score| bar(score, 10)));
    parts.extend(runner.author.as_deref().map(|login| format!("by {}", text::line(login))));
    let has_rivals = case.entry(runner.number).is_some_and(|it| case.milestones[it.index()].race.live > 1);
    parts.extend((runner.is_front_runner && has_rivals).then(|| "front-runner".into()));
    parts.extend(runner.is_own.then(|| "yours".into()));
    parts.join(" · ")
}

fn outline(case: &CaseFile, entry: &EntryFile, runner: &Runner) -> Vec<String> {
    let mut lines = vec![headline(case, runner)];
    let parts = delivery::parts(entry);
    if !parts.is_empty() {
        let line = |part: &Part| text::line(&format!("{} ({})", part.url, part.pinned()));
        lines.extend(fields("Work", parts.iter().map(line)));
    } else if !entry.url.is_empty() {
        let commit = entry.pinned_pull().map(|pull| format!(" at {:.12}", pull.head)).unwrap_or_default();
        lines.push(field("Work", text::line(&format!("{}{commit}", entry.url))));
        lines.extend(entry.pinned_pull().map(|pull| field("Title", text::line(&pull.title))));
    }
    let payee = runner.payee.map(|payee| payee.to_string());
    lines.push(field("Payee", payee.as_deref().unwrap_or("the author, who has linked no address yet")));
    lines
}

fn details(case: &CaseFile, entry: &EntryFile, now: Time) -> Vec<String> {
    let mut lines = quoted(&entry.work.text);
    if let Some(stored) = entry.stored_text() {
        lines.push(field("Stored", "The text at the link when it was entered, which is what is judged:"));
        lines.extend([quoted(&stored.title), quoted(&stored.body)].concat());
    }
    for part in delivery::parts(entry).into_iter().filter(|part| part.title.is_none()) {
        let Some(stored) = part.text else { continue };
        lines.push(field("Stored", format!("The text at {} when it was entered:", text::line(&part.url))));
        lines.extend(quoted(&stored));
    }
    match (entry.verdict(), entry.previous_verdict()) {
        (Some(current), _) => lines.extend(verdict::verdict("Verdict", current)),
        (None, Some(previous)) => lines.extend(verdict::verdict("Earlier", previous)),
        (None, None) => {}
    }
    lines.extend(hearing::all(case, entry, now));
    lines.extend(proposals(&case.milestones[entry.index()], &entry.proposals));
    if let Some(payout) = entry.payout {
        lines
            .push(field("Payout", format!("{}% {}", bar(payout.percent, BAR), wording::basis(payout.basis))));
    }

    lines
}

fn standing(case: &CaseFile, runner: &Runner, viewer: Option<Address>, now: Time) -> Vec<String> {
    let mut lines = vec![field("Now", &runner.note)];
    if let Some(login) = runner.author.as_deref().filter(|_| runner.status == EntryStatus::Held) {
        lines.push(field("", format!("To collect it: proofworks link --text {}", text::line(login))));
    }
    let open = viewer.map(|viewer| offers::open(case, &runner.offers, viewer, now));
    lines.extend(fields("You can", open.unwrap_or_default()));
    lines
}

/// The offers to settle that still stand.
pub(crate) fn proposals(milestone: &Milestone, all: &[Proposal]) -> Vec<String> {
    let standing =
        all.iter().filter(|offer| milestone.settlement.is_none() && offer.held == milestone.held());
    standing.map(|offer| field("Offer", format!("{} would settle for {}%", offer.by, offer.payout))).collect()
}
