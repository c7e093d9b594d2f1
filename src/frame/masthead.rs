use leptos::prelude::*;

use crate::browser::href;
use crate::session::use_session;
use crate::ui::Amount;
use crate::ui::parts::{figures, live};

#[component]
pub(super) fn Masthead() -> impl IntoView {
    let session = use_session();
    let totals = move || {
        let docket = session.docket.read();
        let totals = docket.overview().map(|overview| {
            let registry = &overview.registry;
            // Never more than the contract really holds.
            (registry.active_escrow.min(overview.balance), registry.total_paid, registry.case_count)
        });
        let amount = |wei: Option<u128>| {
            wei.map_or("·".into_any(), |wei| view! { <Amount wei brief=true /> }.into_any())
        };
        figures(vec![
            ("In escrow", amount(totals.map(|totals| totals.0))),
            ("Paid out", amount(totals.map(|totals| totals.1))),
            ("Cases", totals.map_or("·".into(), |totals| totals.2.to_string()).into_any()),
        ])
    };
    view! {
        <header class="masthead">
            <div>
                <a class="brand" href=href("/") aria-label="ProofWorks"></a>
                <p class="tagline">"Escrow that pays when the validators agree."</p>
            </div>
            <div class="totals" data-testid="totals">{live(totals)}</div>
        </header>
    }
}
