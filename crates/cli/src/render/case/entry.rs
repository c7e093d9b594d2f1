//! An entry: whose it is, where it stands in its race, and what was decided on it.

use client::Address;
use console::style;
use escrow::{CaseFile, EntryFile, EntryNumber, Proposal, Time};
use workflow::format::amount;
use workflow::next_step::{Runner, race};
use workflow::wording;

use super::layout::{field, fields, quoted};
use super::offers;
use super::verdict::{self, BAR};
use crate::render::paint::{self, bar};
use crate::render::text;

/// A milestone's entries, best first. Verdicts are given in full for the first, the viewer's own and those in a hearing.
pub(crate) fn all(case: &CaseFile, index: usize, viewer: Option<Address>, now: Time) -> Vec<String> {
    let mut lines = Vec::from_iter(proposals(&case.milestones[index].proposals));
    for (place, runner) in race(case, index, viewer, now).iter().enumerate() {
        let Some(entry) = case.entry(runner.number) else { continue };
        let is_full = place == 0 || (runner.is_own && runner.is_live) || entry.open_hearing().is_some();
        lines.push(String::new());
        lines.extend(outline(entry, runner));
        if is_full {
            lines.extend(details(case, entry, now));
        }
        lines.extend(standing(case, runner, now));
    }
    lines
}

/// One entry in full.
pub(crate) fn one(case: &CaseFile, number: EntryNumber, viewer: Option<Address>, now: Time) -> Vec<String> {
    let lines = |entry: &EntryFile| {
        let runner = race(case, entry.index(), viewer, now).into_iter().find(|it| it.number == number)?;
        Some([outline(entry, &runner), details(case, entry, now), standing(case, &runner, now)].concat())
    };
    case.entry(number).and_then(lines).unwrap_or_default()
}

/// `Entry 3 APPROVED · ██████████ 100 · by octocat · front-runner`
pub(crate) fn headline(runner: &Runner) -> String {
    let name = style(format!("Entry {}", runner.number)).bold();
    let mut parts = vec![format!("{name} {}", paint::entry_status(runner.status))];
    parts.extend(runner.score.map(|score| bar(score, 10)));
    parts.extend(runner.author.as_deref().map(|login| format!("by {}", text::line(login))));
    parts.extend(runner.is_front_runner.then(|| "front-runner".into()));
    parts.extend(runner.is_own.then(|| "yours".into()));
    parts.join(" · ")
}

fn outline(entry: &EntryFile, runner: &Runner) -> Vec<String> {
    let mut lines = vec![headline(runner)];
    if !entry.url.is_empty() {
        let commit = entry.pinned_pull().map(|pull| format!(" at {:.12}", pull.head)).unwrap_or_default();
        lines.push(field("Work", text::line(&format!("{}{commit}", entry.url))));
    }
    lines.extend(entry.pinned_pull().map(|pull| field("Title", text::line(&pull.title))));
    let payee = runner.payee.map(|payee| payee.to_string());
    lines.push(field("Payee", payee.as_deref().unwrap_or("the author, who has linked no address yet")));
    lines
}

fn details(case: &CaseFile, entry: &EntryFile, now: Time) -> Vec<String> {
    let mut lines = quoted(&entry.work.text);
    match (entry.verdict(), entry.previous_verdict()) {
        (Some(current), _) => lines.extend(verdict::verdict("Verdict", current)),
        (None, Some(previous)) => lines.extend(verdict::verdict("Earlier", previous)),
        (None, None) => {}
    }
    lines.extend(verdict::hearing(case, entry, now));
    if case.milestones[entry.index()].settlement.is_none() {
        lines.extend(proposals(&entry.proposals));
    }
    if let Some(payout) = entry.payout {
        lines
            .push(field("Payout", format!("{}% {}", bar(payout.percent, BAR), wording::basis(payout.basis))));
    }
    lines.extend((entry.paid > 0).then(|| field("Pay", amount(entry.paid))));
    lines
}

fn standing(case: &CaseFile, runner: &Runner, now: Time) -> Vec<String> {
    let note = Some(&runner.note).filter(|note| !note.is_empty()).map(|note| field("Now", note));
    note.into_iter().chain(fields("You can", offers::open(case, &runner.offers, now))).collect()
}

fn proposals(all: &[Proposal]) -> impl Iterator<Item = String> {
    all.iter().map(|offer| field("Offer", format!("{} would settle for {}%", offer.by, offer.payout)))
}
