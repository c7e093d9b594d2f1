use leptos::prelude::*;

use crate::browser::href;
use crate::session::use_session;
use crate::ui::Amount;

#[component]
pub(super) fn Masthead() -> impl IntoView {
    let session = use_session();
    let totals = move || {
        let docket = session.docket.read();
        let figures = docket.overview().map(|overview| {
            let registry = &overview.registry;
            // Never more than the contract really holds.
            (registry.active_escrow.min(overview.balance), registry.total_paid, registry.case_count)
        });
        let amount = |wei: Option<u128>| {
            wei.map_or("·".into_any(), |wei| view! { <Amount wei brief=true /> }.into_any())
        };
        view! {
            <div><dt>"In escrow"</dt><dd>{amount(figures.map(|figures| figures.0))}</dd></div>
            <div><dt>"Paid out"</dt><dd>{amount(figures.map(|figures| figures.1))}</dd></div>
            <div><dt>"Cases"</dt><dd>{figures.map_or("·".into(), |figures| figures.2.to_string())}</dd></div>
        }
    };
    view! {
        <header class="masthead">
            <div>
                <a class="brand" href=href("/") aria-label="ProofWorks"></a>
                <p class="tagline">"Escrow that pays when the validators agree."</p>
            </div>
            <dl class="totals" data-testid="totals">{totals}</dl>
        </header>
    }
}
