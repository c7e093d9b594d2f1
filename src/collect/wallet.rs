//! Getting a wallet, and connecting it.

use leptos::prelude::*;
use workflow::format::short_address;

use super::Page;
use crate::browser::spawn;
use crate::session::Offered;
use crate::ui::parts::{button, live, notice, paragraph, row};
use crate::ui::stranger::outside_link;
use crate::ui::{CopyButton, Look, Tone};

impl Page {
    pub(super) fn connecting(self) -> AnyView {
        let (session, failure) = (self.session, RwSignal::new(None));
        if session.place.is_in_browser() {
            return paragraph(
                "",
                "This is a sandbox, whose GEN is worth nothing. Choose any account above to be paid.",
            );
        }
        let offer = move |wallet: Offered| {
            button(Look::Primary, format!("Connect {}", wallet.name), move || {
                let connected = session.connect_wallet(wallet.clone());
                spawn(async move { _ = failure.try_set(connected.await.err()) });
            })
        };
        let choices = move || {
            match session.wallets.get() {
            wallets if wallets.is_empty() => self.without_wallet(),
            wallets => vec![
                paragraph("", "Your pay goes to your wallet's address. Connecting shows this page that address, and costs nothing."),
                row(wallets.into_iter().map(offer).collect()),
            ]
            .into_any(),
        }
        };
        view! { <div class="stack tight">{live(choices)}{live(move || failure.get().map(|why| notice(Tone::Bad, why)))}</div> }
            .into_any()
    }

    /// A phone's browser has no wallet in it. There the page has to be opened inside the wallet's own app.
    fn without_wallet(self) -> AnyView {
        let location = window().location();
        let page = [location.pathname(), location.search()].map(Result::unwrap_or_default).concat();
        let link = self.session.place.link_to(&page);
        // MetaMask takes the address without its scheme, and not encoded.
        let in_app =
            format!("https://link.metamask.io/dapp/{}", link.split_once("://").unwrap_or_default().1);
        view! {
            <p>"A wallet is a free app that keeps your money. This browser has none. Any Ethereum wallet that can add a network will do."</p>
            <p><strong>"On a phone,"</strong>" open this page inside the wallet's app. If you lack MetaMask, the button leads to it."</p>
            <div class="row">
                <a class="button primary" href=in_app rel="noreferrer">"Open in MetaMask"</a>
                <CopyButton text=link label="Copy the link for another wallet" />
            </div>
            <p>
                <strong>"On a computer,"</strong>" add "{outside_link("https://metamask.io/download", "MetaMask")}" or "
                {outside_link("https://rabby.io/", "Rabby")}" to your browser, and reload this page."
            </p>
            <p class="hint">"Keep the wallet's recovery phrase to yourself. ProofWorks never asks for it."</p>
        }
        .into_any()
    }

    pub(super) fn connected(self) -> AnyView {
        let session = self.session;
        live(move || {
            let address = self.waiting.read().wallet?;
            let leave = (!session.place.is_in_browser())
                .then(|| button(Look::Quiet, "Disconnect", move || session.disconnect_wallet()));
            Some(
                view! { <div class="row dim"><span title=address.to_string()>{short_address(address)}" is connected"</span>{leave}</div> },
            )
        })
    }
}
