//! `proofworks preview`

use anyhow::{Result, ensure};
use client::Address;
use escrow::limits;
use serde_json::json;
use workflow::format::amount;
use workflow::hearing::latest_hearing;
use workflow::json;

use workflow::statement::who_gets_what;

use crate::context::session::Session;
use crate::input::subject::OnEntry;
use crate::render::case::{entry, history};
use crate::render::table::Table;
use crate::render::{output, view};

pub(crate) async fn run(session: &Session, named: OnEntry) -> Result<()> {
    // As stored, so that the bonds of a hearing that has lapsed are among the payments.
    let (case, now) = session.contract().await?.stored_case(named.on.case).await?;
    ensure!(
        !case.has_other_rules(),
        "This older contract pays by its own rules, so its payouts cannot be previewed. `proofworks show` has each verdict's percentage."
    );
    let entry = named.find(&case)?;
    let index = entry.map_or_else(|| case.index_of(named.on.milestone), |entry| Ok(entry.index()))?;
    ensure!(entry.is_none_or(|entry| entry.is_live()), "That entry has ended, so no verdict can pay it.");
    let number = entry.or(case.leading_entry(index)).map(|entry| entry.number);
    let outcomes = limits::PAYOUTS.map(|payout| (payout, case.preview(index, number, payout, now)));
    // Votes that have been cast can put a payout out of reach.
    let current = case.clone().at(now);
    let hearing = number.and_then(|number| latest_hearing(&current, current.entry(number)?, now));
    let ruling = |payout| {
        let open = hearing.as_ref().filter(|hearing| hearing.is_open());
        open.and_then(|it| it.record.majority().or(it.ruling_with(Address::ZERO, payout))).unwrap_or(payout)
    };
    if output::is_json() {
        let outcome = |(payout, preview)| {
            view::merged(json::outcome(payout, &preview), json!({ "ruling": ruling(payout) }))
        };
        return output::json(&outcomes.map(outcome));
    }

    number.iter().for_each(|number| note!("{}\n", entry::named(&case, *number, now).join("\n")));
    let mut table = Table::new(&["PAYOUT", "AMOUNT", "TO", "AS"]);
    if limits::PAYOUTS.iter().any(|payout| ruling(*payout) != *payout) {
        note!("The votes that have been cast leave only these rulings.\n");
    }
    for (payout, preview) in outcomes.into_iter().filter(|(payout, _)| ruling(*payout) == *payout) {
        let mut label = format!("{payout}%");
        for receipt in who_gets_what(&preview.lines) {
            let (total, to) = (amount(receipt.total), history::recipient(&receipt));
            table.row(vec![std::mem::take(&mut label), total, to, receipt.purposes()]);
        }
        if preview.stays_open > 0 {
            table.row(vec![
                label,
                amount(preview.stays_open),
                "stays in escrow".into(),
                "open to other work".into(),
            ]);
        }
    }
    table.print_or("That is settled already.");
    Ok(())
}
