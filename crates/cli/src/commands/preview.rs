//! `proofworks preview`

use anyhow::{Result, ensure};
use escrow::{Payment, limits};
use serde_json::json;

use crate::commands::act::Part;
use crate::context::session::Session;
use crate::render::paint::{amount, words};
use crate::render::table::Table;
use crate::render::{output, view};

pub(crate) async fn run(session: &Session, args: Part) -> Result<()> {
    let contract = session.contract().await?;
    let now = contract.overview().await?.now;
    ensure!(!contract.is_original().await?, "An original ProofWorks deployment pays by other rules.");
    // As stored, so that the bonds of a hearing that has lapsed are among the payments.
    let case = contract.read(&abi::query::case(args.case)).await?;
    let index = case.index_of(args.milestone)?;
    let outcomes = limits::PAYOUTS.map(|payout| (payout, case.preview(index, payout, now)));
    if output::is_json() {
        let payment = |payment: &Payment| {
            let to = (!payment.to.is_zero()).then(|| view::address(payment.to));
            json!({ "to": to, "amount": view::wei(payment.amount), "purpose": payment.purpose.name() })
        };
        return output::json(&view::list(
            &outcomes,
            |(payout, preview)| json!({ "payout": payout, "reopens": preview.reopens, "payments": view::list(&preview.payments, payment) }),
        ));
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
            table.row(vec![std::mem::take(&mut label), amount(wei), words(purpose.name()), to]);
        }
    }
    table.print_or("That is settled already.");
    Ok(())
}
