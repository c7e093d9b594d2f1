//! Who gets what. Every figure is a line of the ledger, written or rehearsed by the escrow's own rules.

use alloy_primitives::Address;
use escrow::{CaseFile, EntryFile, Line, Preview, Purpose, Stage, Time, limits};
use leptos::prelude::*;
use workflow::hearing::{Proceedings, latest_hearing};
use workflow::statement::{self, PARTIAL_LEDGER, Receipt, Recipient};
use workflow::wording::basis;

use super::entry::author_name;
use super::state::Shown;
use crate::ui::Bar;
use crate::ui::parts::{amount, first_lines, folded, paragraph, payout_tone, who};

/// `name` writes an account, and `entry` is the one that the money is for.
fn receipt(receipt: &Receipt, entry: Option<&EntryFile>, name: &dyn Fn(Address) -> AnyView) -> AnyView {
    let to = match receipt.to {
        Recipient::Account(account) => name(account),
        Recipient::Jurors => "those who vote".into_any(),
        Recipient::Worker => "worker".into_any(),
        Recipient::Author => {
            let author =
                entry.filter(|entry| entry.author.is_some()).map_or("its author".into(), author_name);
            return view! { {amount(receipt.total)}<span class="dim">" held for "</span><bdi>{author}</bdi> }
                .into_any();
        }
    };
    match receipt.parts.len() {
        1 => view! { {amount(receipt.total)}<span class="dim">{format!(" {} to ", receipt.purposes())}</span>{to} }
            .into_any(),
        _ => view! {
            {amount(receipt.total)}<span class="dim">" to "</span>{to}
            <span class="hint purposes"><span class="unseen">": "</span>{receipt.purposes()}</span>
        }
        .into_any(),
    }
}

pub(super) fn receipts(receipts: &[Receipt], entry: Option<&EntryFile>) -> Vec<AnyView> {
    receipts.iter().map(|one| receipt(one, entry, &who)).collect()
}

fn listed(preview: &Preview, entry: Option<&EntryFile>, name: &dyn Fn(Address) -> AnyView) -> AnyView {
    let mut list: Vec<_> =
        statement::who_gets_what(&preview.lines).iter().map(|one| receipt(one, entry, name)).collect();
    if preview.stays_open > 0 {
        list.push(
            view! { {amount(preview.stays_open)}<span class="dim">" stays in escrow"</span> }.into_any(),
        );
    }
    first_lines(list)
}

pub(super) fn payments(preview: &Preview, entry: Option<&EntryFile>) -> AnyView {
    listed(preview, entry, &who)
}

/// For comparing outcomes, where the two sides' names say more than their addresses.
pub(super) fn payments_by_side(case: &CaseFile, entry: Option<&EntryFile>, preview: &Preview) -> AnyView {
    let worker = entry.map_or(case.terms.assignee.or(case.holder.map(|it| it.worker)), EntryFile::payee);
    listed(preview, entry, &|account| match account {
        _ if account == case.creator => "creator".into_any(),
        _ if Some(account) == worker => "worker".into_any(),
        _ => who(account),
    })
}

/// One row for each payout that a judge or the jurors can give to work that is yet to come.
pub(crate) fn outcomes(case: &CaseFile, index: usize, now: Time) -> AnyView {
    outcomes_of(Shown { case, index, entry: None, now })
}

fn outcomes_of(Shown { case, index, entry, now }: Shown) -> AnyView {
    let row = |&percent: &u8| {
        let preview = case.preview(index, entry.map(|entry| entry.number), percent, now);
        view! {
            <tr>
                <th scope="row"><Bar percent cells=5 tone=payout_tone(percent) />{format!(" {percent}%")}</th>
                <td>{payments_by_side(case, entry, &preview)}</td>
            </tr>
        }
    };
    let hearing = entry.and_then(|entry| latest_hearing(case, entry, now)).filter(Proceedings::is_open);
    let is_possible = |percent: &&u8| hearing.as_ref().is_none_or(|it| it.can_rule(**percent));
    view! {
        <table class="outcomes" aria-label="Who gets what under each payout">
            <tbody>{limits::PAYOUTS.iter().rev().filter(is_possible).map(row).collect_view()}</tbody>
        </table>
    }
    .into_any()
}

pub(super) fn who_gets_what(shown: Shown) -> AnyView {
    let Shown { case, index, .. } = shown;
    let settlement = case.milestones[index].settlement;
    let heading =
        settlement.map_or("So far:".into(), |it| format!("Settled at {}%, {}.", it.percent, basis(it.basis)));
    let is_plain = case.milestones.len() == 1;
    let own = received(case, &|line| is_plain || line.milestone == Some(index as u32 + 1));
    let shared = received(case, &|line| !is_plain && line.milestone.is_none());
    let has_rules = !case.has_other_rules();
    view! {
        <div class="stack tight">
            {(settlement.is_none() && has_rules).then(|| prospect(shown))}
            {(settlement.is_none() && !has_rules && own.is_none()).then(|| paragraph("dim", "Nothing is settled yet."))}
            {(settlement.is_some() || own.is_some()).then(|| paragraph("dim", heading))}
            {own}
            {shared.map(|list| view! { {paragraph("dim", "From the case as a whole:")}{list} })}
            {(!has_rules).then(|| paragraph("hint", PARTIAL_LEDGER))}
        </div>
    }
    .into_any()
}

/// What these lines of the ledger gave to whom, if anything.
fn received(case: &CaseFile, is_meant: &dyn Fn(&Line) -> bool) -> Option<AnyView> {
    let lines = || case.ledger.iter().filter(|line| is_meant(line));
    let mut held = case.entries.iter().filter(|entry| entry.hold.is_some());
    let only_held = held.next().filter(|_| held.next().is_none());
    let mut list = receipts(&statement::who_gets_what(lines()), only_held);
    list.extend(statement::who_lost_what(lines()).into_iter().map(|(owner, kind, wei)| {
        let words = if kind == Purpose::BondLost { " bond lost by " } else { " stake forfeited by " };
        view! { {amount(wei)}<span class="warn">{words}</span>{who(owner)} }.into_any()
    }));
    (!list.is_empty()).then(|| first_lines(list))
}

/// What is still to come on a milestone that is not settled.
fn prospect(shown: Shown) -> AnyView {
    let Shown { case, index, entry, now } = shown;
    let milestone = &case.milestones[index];
    let awarded = milestone.award.filter(|award| entry.is_none_or(|entry| entry.number == award.entry));
    if let Some(award) = awarded {
        let preview = case.preview_agreement(index, Some(award.entry), award.percent, now);
        let words = paragraph("dim", format!("When the award of {}% is paid:", award.percent));
        return view! { {words}{payments(&preview, case.entry(award.entry))} }.into_any();
    }
    let shown = Shown { entry: entry.filter(|entry| entry.is_live()), ..shown };
    let words = match shown.entry.map(|entry| (entry, entry.stage())) {
        Some((entry, Stage::Decided)) => {
            let percent = entry.percent();
            let words = match percent == 0 || milestone.front_runner() == Some(entry.number) {
                true => format!("On finalizing at {percent}%:"),
                false => format!("If those ahead of it fall, at {percent}%:"),
            };
            return view! {
                {paragraph("dim", words)}
                {payments(&case.preview(index, Some(entry.number), percent, now), Some(entry))}
                {case.window_ends_at(entry).map(|_| folded("Other payouts, before bonds and fees", outcomes_of(shown)))}
            }
            .into_any();
        }
        Some((_, Stage::Heard)) => "If the jurors rule a payout of:",
        _ => "If the verdict is a payout of:",
    };
    view! { {paragraph("dim", words)}{outcomes_of(shown)} }.into_any()
}
