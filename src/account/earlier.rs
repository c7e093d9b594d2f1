//! What an account has in the deployments before this one.

use alloy_primitives::Address;
use client::{Earlier, Lineage};
use escrow::{Author, Wei};
use leptos::prelude::*;
use workflow::format::{self, short_address};
use workflow::succession::{self, Credits};

use crate::session::Session;
use crate::ui::elsewhere::link_on;
use crate::ui::parts::{amount, live, notice, paragraph, row};
use crate::ui::stranger::prose;
use crate::ui::{Button, Look, Panel, Tone, when_loaded};

pub(super) fn panel(session: Session, account: Address) -> AnyView {
    live(move || {
        let lineage = session.lineage.get();
        (!lineage.earlier.is_empty() || lineage.gap.is_some()).then(|| {
            let content = untrack(|| content(session, account, lineage));
            view! { <Panel title="Earlier contracts">{content}</Panel> }
        })
    })
}

fn content(session: Session, account: Address, lineage: Lineage) -> AnyView {
    let (earlier, is_own) = (lineage.earlier.clone(), session.actor_for(account).is_some());
    let found = session.read(move |contract| {
        let lineage = lineage.clone();
        async move {
            let credits = succession::earlier_credits(&contract, &lineage, account).await;
            // Finding it takes several requests, and only the account itself can collect it.
            let held = if is_own { succession::held_for(&contract, account).await } else { Ok(Vec::new()) };
            Ok((credits, held.map_err(|error| error.to_string())))
        }
    });
    when_loaded(found, "the earlier contracts", move |(credits, held)| {
        let lines: Vec<_> = earlier.iter().map(|earlier| line(session, account, earlier, &credits)).collect();
        let mut parts = Vec::from_iter(
            (!lines.is_empty()).then(|| view! { <ul class="deployments plain">{lines}</ul> }.into_any()),
        );
        parts.extend(credits.gaps.iter().map(|gap| notice(Tone::Warn, succession::gap(gap))));
        let held = held.unwrap_or_else(|why| {
            parts.push(notice(Tone::Warn, format!("Pay that is held here could not be looked for. {why}")));
            Vec::new()
        });
        parts.extend(held.iter().map(held_line));
        let sums = credits.owed.iter().map(|it| it.1).chain(held.iter().map(|it| it.1));
        parts.push(withdrawing(session, account, sums.fold(0, Wei::saturating_add)));
        parts.into_any()
    })
}

fn line(session: Session, account: Address, earlier: &Earlier, credits: &Credits) -> AnyView {
    let address = earlier.address;
    let credit = match credits.owed.iter().find(|owed| owed.0 == address) {
        Some((_, credit)) => view! { <p>{amount(*credit)}" to withdraw"</p> }.into_any(),
        None if credits.gaps.iter().any(|gap| gap.address == address) => paragraph("dim", "Credit not read"),
        None => paragraph("dim", "Nothing to withdraw"),
    };
    let words = format!("Ledger and cases on {}", short_address(address));
    // Settings always says so. Here it is for someone whom a borrowed record might persuade.
    let warning = succession::unconfirmed(earlier);
    let warning =
        live(move || Some(paragraph("caution", warning.clone().filter(|_| !session.is_familiar.get())?)));
    view! {
        <li>
            <div class="row spread">{link_on(address, &format!("/account/{account}"), "", words)}{credit}</div>
            {warning}
        </li>
    }
    .into_any()
}

fn held_line((author, held): &(Author, Wei)) -> AnyView {
    let (held, login) = (format::brief_amount(*held), &author.login);
    prose(
        "bright",
        &format!("{held} is held here for {login}, whom an earlier contract links to this account."),
    )
}

/// `sum` leaves out the credit in this contract, which the same press collects.
fn withdrawing(session: Session, account: Address, sum: Wei) -> AnyView {
    live(move || {
        (sum > 0 && session.account() == Some(account)).then(|| {
            let all = sum.saturating_add(session.funds_of(account).map_or(0, |funds| funds.credit));
            let disabled = Signal::derive(move || session.is_withdrawing(account));
            let press = move || session.attempt(session.withdraw());
            let label = format!("Withdraw {}", format::brief_amount(all));
            row(vec![
                view! { <Button look=Look::Primary disabled on_press=press>{label}</Button> }.into_any(),
                paragraph("hint", "From every contract that owes it, with one transaction for each."),
            ])
        })
    })
}
