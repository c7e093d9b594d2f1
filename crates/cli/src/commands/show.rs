//! `proofworks show`

use anyhow::Result;
use client::{Address, Contract};
use escrow::{ActionKind, CaseFile, Offer, Time};
use workflow::next_step::{next_step, situation};
use workflow::statement::PARTIAL_LEDGER;
use workflow::wording::{self, Reader};
use workflow::{format, json};

use crate::context::session::{Session, case_now};
use crate::input::subject::OnEntry;
use crate::render::case::layout::section;
use crate::render::case::{entry, history, offers, terms};
use crate::render::{lineage, output, paint, text, view};

pub(crate) async fn run(session: &Session, named: OnEntry) -> Result<()> {
    let (contract, id) = (session.contract().await?, named.on.case);
    let shown = show(session, &contract, named).await;
    // Each deployment numbers its cases from 1, so the number may have been meant for an earlier one.
    if contract.known_predecessor().is_some() {
        let mut line = contract.lineage().await.unwrap_or_default();
        line.earlier.retain(|earlier| (1..=earlier.overview.registry.case_count).contains(&id));
        lineage::note_earlier(&line, &format!("case {id}"));
    }
    shown
}

async fn show(session: &Session, contract: &Contract, named: OnEntry) -> Result<()> {
    let (case, now) = case_now(contract, named.on.case).await?;
    let only_entry = named.find(&case)?;
    let only_milestone = named.on.milestone.map(|number| case.index_of(Some(number))).transpose()?;
    // An original deployment has rules of its own.
    let is_ours = !contract.is_original().await?;
    let me = if is_ours { session.me()? } else { None };
    if output::is_json() {
        return output::json(&view::merged(
            json::case(&case, me, now),
            serde_json::json!({ "contract": view::address(contract.address()) }),
        ));
    }
    let mut lines = vec![paint::headline(&contract.summary(&case), now), String::new()];
    if let Some(only) = only_entry {
        lines.extend(entry::one(&case, only.number, me, now));
        out!("{}", lines.join("\n"));
        return Ok(());
    }
    lines.extend(terms::people(&case, now));
    lines.extend(terms::terms(&case, now));
    lines.extend(terms::amendment(&case));
    for index in (0..case.milestones.len()).filter(|index| only_milestone.is_none_or(|only| only == *index)) {
        lines.extend(terms::milestone(&case, index, now));
        lines.extend(entry::all(&case, index, me, now));
    }
    let mut received = history::who_got_what(&case);
    received.extend((case.has_other_rules() && !received.is_empty()).then(|| format!("  {PARTIAL_LEDGER}")));
    lines.extend(section("Who got what", received));
    lines.extend(section("Timeline", history::timeline(&case)));
    if is_ours {
        let (mut steps, mut open) = (situations(&case, now), Vec::new());
        if let Some(me) = me {
            let all = case.offers(me, now);
            steps.extend(step(&case, &all, me, now));
            // An entry's own are listed with it.
            open = offers::open(&case, all.iter().filter(|offer| offer.entry.is_none()), me, now);
        }
        lines.extend(section("Next step", steps));
        lines.extend(section("You can", open.iter().map(|line| format!("  {line}")).collect()));
    }
    out!("{}", lines.join("\n"));
    Ok(())
}

/// Where each unsettled milestone stands.
fn situations(case: &CaseFile, now: Time) -> Vec<String> {
    let stands = |index: usize| {
        let name = if case.terms.is_plain() { String::new() } else { format!("Milestone {}: ", index + 1) };
        format!("  {name}{}", text::line(&situation(case, index, now, format::utc).text(now)))
    };
    (0..case.milestones.len())
        .filter(|index| case.milestones[*index].settlement.is_none())
        .map(stands)
        .collect()
}

/// What moves the case on for the account.
fn step(case: &CaseFile, all: &[Offer], me: Address, now: Time) -> Option<String> {
    // The situation says what a hearing waits for.
    let is_awaited = |offer: &Offer| {
        offer.refusal.is_some()
            && matches!(offer.kind, ActionKind::Answer | ActionKind::Draw | ActionKind::Vote)
    };
    let offer = next_step(case, all, me).filter(|offer| !is_awaited(offer))?;
    let label = wording::action(case, offer, Reader::in_utc(me, now)).label;
    let how = wording::why_not(offer, format::utc).unwrap_or_else(|| offers::command(case, &offer));
    Some(format!("  {label}: {how}"))
}
