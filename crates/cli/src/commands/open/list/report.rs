//! What is printed of a list: its faults, what it will cost, and what became of each row.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use client::Contract;
use escrow::Wei;
use serde_json::{Value, json};
use workflow::format::{amount, counted};
use workflow::json;
use workflow::terms::Work;

use super::plan::{Item, Price, State};
use crate::context::session::Session;
use crate::render::{output, text, view};

const MOST_NOTES: usize = 20;

pub(super) fn notes(notes: &[String]) {
    notes.iter().take(MOST_NOTES).for_each(|line| note!("{}", text::line(line)));
    if notes.len() > MOST_NOTES {
        note!("And {} more like these.", notes.len() - MOST_NOTES);
    }
}

/// Names every line that is at fault, and fails if there is one.
pub(super) fn refuse(problems: &BTreeMap<usize, String>) -> Result<()> {
    let mut lines = problems.iter().map(|(line, why)| text::line(&format!("Line {line}: {why}")));
    let Some(first) = lines.next() else { return Ok(()) };
    if problems.len() == 1 {
        bail!("Nothing was sent. {first}");
    }
    std::iter::once(first).chain(lines).for_each(|line| note!("{line}"));
    bail!("Nothing was sent: {} rows have faults.", problems.len())
}

pub(super) fn plan(items: &[Item], price: Option<&Price>, session: &Session, contract: &Contract) {
    for item in items {
        let (reward, title, remark) = match &item.state {
            State::Ready { draft, .. } | State::Opened { draft, .. } => {
                let hire = draft.terms.assignee.map(|worker| format!(" (for {worker})"));
                (amount(draft.reward()), &draft.terms.title, hire.unwrap_or_default())
            }
            State::Found { contract: place, case } => {
                let place = if *place == contract.address() { String::new() } else { format!(" of {place}") };
                let other = item
                    .reward
                    .filter(|reward| *reward != case.reward)
                    .map(|it| format!(", not {}", amount(it)));
                let (status, reward, other) =
                    (case.status.name(), amount(case.reward), other.unwrap_or_default());
                (
                    "funded".into(),
                    &case.title,
                    format!(" (case {}{place}, {status}, {reward}{other})", case.id),
                )
            }
        };
        let link = if let Work::Source(link) = &item.work { format!("{link}  ") } else { String::new() };
        note!("{}", text::line(&format!("Line {:<5}{reward:>14}  {link}{title}{remark}", item.line)));
        if let Some(draft) = item.draft().filter(|_| session.options.dry_run && !output::is_json()) {
            let parts = draft.terms.milestones.iter().map(|milestone| &milestone.criteria);
            let criteria = std::iter::once(&draft.terms.criteria).chain(parts).flat_map(|it| it.lines());
            criteria.for_each(|line| note!("{:26}{}", "", text::line(line)));
        }
    }
    let Some(price) = price else { return };
    note!("\nFund {}", counted(price.count, "case"));
    note!("  Account   {} (holds {})", price.quote.from, amount(price.quote.balance));
    note!("  Network   {}", session.client.network().name);
    note!("  Contract  {}", contract.address());
    note!("  Total     {}", amount(price.rewards));
    if price.fees() > 0 {
        note!("  Fees      up to {}; what is not used comes back", amount(price.fees()));
    }
}

/// Said as soon as it is so, since the run may not reach its end.
pub(super) fn funded(item: &Item) {
    let said = match &item.state {
        State::Opened { id, draft } => {
            let id = id.map(|id| format!(" {id}")).unwrap_or_default();
            format!("opened case{id} with {}", amount(draft.reward()))
        }
        State::Found { case, .. } => format!("another run has opened case {}", case.id),
        State::Ready { .. } => return,
    };
    if output::is_json() { note!("Line {}: {said}", item.line) } else { out!("Line {}: {said}", item.line) }
}

pub(super) fn outcome(items: &[Item], session: &Session) -> Result<()> {
    let new = items.iter().filter_map(|item| match &item.state {
        State::Ready { draft, .. } | State::Opened { draft, .. } => Some(draft.reward()),
        State::Found { .. } => None,
    });
    let (count, total) = (new.clone().count(), new.fold(0, Wei::saturating_add));
    let found = items.len() - count;
    if output::is_json() {
        let cases = view::list(items, |item| row(item, session));
        let (total, dry_run) = (view::wei(total), session.options.dry_run);
        return output::json(
            &json!({ "cases": cases, "new": count, "funded_earlier": found, "total": total, "dry_run": dry_run }),
        );
    }
    let verb = if session.options.dry_run { "Dry run: this would fund" } else { "Funded" };
    let rest =
        if found > 0 { format!(" {} had a case already.", counted(found, "row")) } else { String::new() };
    out!("{verb} {} with {}.{rest}", counted(count, "case"), amount(total));
    Ok(())
}

fn row(item: &Item, session: &Session) -> Value {
    let now = session.client.chain_time();
    let case = match &item.state {
        State::Ready { draft, .. } => {
            view::merged(json::draft(draft, now), json!({ "id": null, "created": false }))
        }
        State::Opened { id, draft } => {
            view::merged(json::draft(draft, now), json!({ "id": id, "created": true }))
        }
        State::Found { contract, case } => view::merged(
            json::summary(case, now),
            json!({ "created": false, "contract": view::address(*contract) }),
        ),
    };
    view::merged(case, json!({ "line": item.line }))
}
