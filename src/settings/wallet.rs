use leptos::prelude::*;

use super::Report;
use crate::session::{Offered, use_session};
use crate::ui::{Button, Panel};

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
        view! { <Button on_press=press disabled=report.is_busy>{name}</Button> }
    };
    let content = move || {
        match (session.wallet.get(), session.wallets.get()) {
        _ if session.place.is_in_browser() => {
            view! { <p class="dim">"A wallet cannot reach a sandbox inside the page. Choose another network, such as a local node."</p> }.into_any()
        }
        (Some(connected), _) => view! {
            <dl class="facts">
                <dt>"Wallet"</dt><dd>{connected.wallet.name}</dd>
                <dt>"Account"</dt><dd class="long">{connected.address.to_string()}</dd>
                <dt>"Chain"</dt><dd>{connected.chain_id.map_or("unknown".into(), |id| id.to_string())}</dd>
            </dl>
            <div class="row"><Button on_press=move || session.disconnect_wallet()>"Disconnect"</Button></div>
        }
        .into_any(),
        (None, offered) if offered.is_empty() => {
            view! { <p class="dim">"No wallet was found. Install one, such as MetaMask or Rabby, and reload."</p> }.into_any()
        }
        (None, offered) => view! { <div class="row">{offered.into_iter().map(offer).collect_view()}</div> }.into_any(),
    }
    };
    view! { <div id="wallet"><Panel title="Wallet">{content}{report.view()}</Panel></div> }
}
