//! `proofworks preview`

use anyhow::{Result, ensure};
use escrow::{Payment, limits};
use workflow::format::amount;
use workflow::json;
use workflow::wording;

use crate::commands::act::Part;
use crate::context::session::Session;
use crate::render::output;
use crate::render::table::Table;

pub(crate) async fn run(session: &Session, args: Part) -> Result<()> {
    let contract = session.contract().await?;
    let now = contract.overview().await?.now;
    ensure!(!contract.is_original().await?, "An original ProofWorks deployment pays by other rules.");
    // As stored, so that the bonds of a hearing that has lapsed are among the payments.
    let case = contract.read(&abi::query::case(args.case)).await?;
    let index = case.index_of(args.milestone)?;
    let outcomes = limits::PAYOUTS.map(|payout| (payout, case.preview(index, payout, now)));
    if output::is_json() {
        return output::json(&outcomes.map(|(payout, preview)| json::outcome(payout, &preview)));
    }

    let mut table = Table::new(&["PAYOUT", "AMOUNT", "AS", "TO"]);
    for (payout, preview) in outcomes {
        let mut label = format!("{payout}%");
        if preview.reopens {
            table.row(vec![
                std::mem::take(&mut label),
                String::new(),
                "reopens".into(),
                "the reward stays in escrow".into(),
            ]);
        }
        for Payment { to, amount: wei, purpose } in preview.payments {
            let to = if to.is_zero() { "the worker".into() } else { to.to_string() };
            table.row(vec![std::mem::take(&mut label), amount(wei), wording::purpose(purpose).into(), to]);
        }
    }
    table.print_or("That is settled already.");
    Ok(())
}
