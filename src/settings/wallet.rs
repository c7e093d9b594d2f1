//! Connecting a wallet.

use leptos::prelude::*;

use super::Report;
use crate::session::{Offered, use_session};
use crate::ui::parts::{button, facts, live, paragraph, row};
use crate::ui::{Look, Panel};

#[component]
pub(super) fn WalletPanel() -> impl IntoView {
    let session = use_session();
    let report = Report::default();
    let offer = move |wallet: Offered| {
        let name = format!("Connect {}", wallet.name);
        let press = move || {
            let connected = session.connect_wallet(wallet.clone());
            report.on(async move { connected.await.map(|()| String::new()) });
        };
        report.button(name, press)
    };
    let content = move || match (session.wallet.get(), session.wallets.get()) {
        _ if session.place.is_in_browser() => paragraph(
            "dim",
            "A wallet cannot reach a sandbox inside the page. Under Network, choose another, such as Local node.",
        ),
        (Some(connected), _) => vec![
            facts(vec![
                ("Wallet", connected.wallet.name.into_any()),
                ("Account", paragraph("long", connected.address.to_string())),
                ("Chain", connected.chain_id.map_or("unknown".into(), |id| id.to_string()).into_any()),
            ]),
            row(vec![button(Look::Plain, "Disconnect", move || session.disconnect_wallet())]),
        ]
        .into_any(),
        (None, offered) if offered.is_empty() => {
            paragraph("dim", "No wallet was found. Install one, such as MetaMask or Rabby, and reload.")
        }
        (None, offered) => row(offered.into_iter().map(offer).collect()),
    };
    view! { <div id="wallet"><Panel title="Wallet">{live(content)}{report.view()}</Panel></div> }
}
