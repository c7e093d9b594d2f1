//! Making the gist that links the account, checking it, and having it sent.

use leptos::prelude::*;
use workflow::collecting::{CheckedGist, Expected, check_gist, link_comment};
use workflow::outbox::Order;

use super::Page;
use crate::browser::{find, sleep, spawn};
use crate::session::complaint;
use crate::ui::kept::kept;
use crate::ui::parts::{busy, button, folded, live, notice, paragraph, row};
use crate::ui::stranger::outside_link;
use crate::ui::{Button, CopyButton, Field, Form, Look, Tone};

/// A link that is being typed is not fetched until the typing stops.
const PAUSE_MS: u32 = 600;

#[derive(Clone, PartialEq)]
enum Check {
    Idle,
    Asking,
    Done(Result<CheckedGist, String>),
}

impl Page {
    pub(super) fn linking(self) -> AnyView {
        let Self { session, login, waiting, .. } = self;
        // Kept, since the user leaves for GitHub half way through.
        let gist = kept(format!("draft.collect.{}", login.read_value().to_ascii_lowercase()), "");
        if session.place.is_in_browser() {
            // No action watches this chain, so a burner sends the link.
            return crate::account::linking::steps(session, login.get_value(), gist);
        }
        let expected = Memo::new(move |_| {
            let waiting = waiting.read();
            Some(Expected {
                login: login.get_value(),
                address: waiting.wallet?,
                chain_id: session.node.get()?.chain_id,
                contract: session.contract.get()?,
                later_than: waiting.link.link.created_at,
            })
        });
        live(move || expected.get().map(|expected| untrack(|| self.making(expected, gist))))
    }

    fn making(self, expected: Expected, gist: RwSignal<String>) -> AnyView {
        let (text, login) = (expected.text(), expected.login.clone());
        let (check, turn, expected) =
            (RwSignal::new(Check::Idle), StoredValue::new(0_u32), StoredValue::new(expected));
        let next_turn = move || {
            *turn.write_value() += 1;
            let own = turn.get_value();
            move || turn.try_get_value() == Some(own)
        };
        let run = move || {
            let (is_latest, link, expected) = (next_turn(), gist.get_untracked(), expected.get_value());
            check.set(Check::Asking);
            spawn(async move {
                let fetch = |url| self.session.read_forge(url);
                let checked = normalize::replay(fetch, |web| check_gist(web, &link, &expected)).await;
                if is_latest() {
                    check.set(Check::Done(checked.map_err(|error| error.to_string())));
                    self.looks.set(0);
                    sleep(0).await;
                    // On a phone it is below the fold.
                    find(".relaying").inspect(|next| next.scroll_into_view_with_bool(false));
                }
            });
        };
        Effect::new(move || {
            let (is_latest, is_typed) = (next_turn(), !gist.read().trim().is_empty());
            check.set(Check::Idle);
            spawn(async move {
                sleep(PAUSE_MS).await;
                if is_typed && is_latest() {
                    run();
                }
            });
        });
        let problem =
            Signal::derive(move || if let Check::Done(Err(why)) = check.get() { Some(why) } else { None });
        let outcome = move || match check.get() {
            Check::Asking => busy("Reading the gist"),
            Check::Done(Ok(CheckedGist { url, was_read })) => {
                let said = match was_read {
                    true => notice(Tone::Good, "The gist is right.".into()),
                    false => notice(Tone::Warn, "GitHub did not answer, so the gist is not checked. You can go on: it is read again when it is sent.".into()),
                };
                view! { <div class="relaying stack tight">{said}{untrack(|| self.relaying(url))}</div> }
                    .into_any()
            }
            _ => ().into_any(),
        };
        view! {
            <p>"A public note on GitHub, called a gist, shows that the account and the wallet are both yours. You do this once."</p>
            <ol class="steps stack">
                <li>
                    <p>"Copy this text."</p>
                    <p class="verbatim" data-testid="gist-text">{text.clone()}</p>
                    <CopyButton text label="Copy the text" />
                </li>
                <li>
                    <p>
                        {outside_link("https://gist.github.com/", "Open gist.github.com")}
                        {format!(", signed in as {login}, and paste it in. Use the arrow on the green button to choose ")}
                        <strong>"Create public gist"</strong>"."
                    </p>
                </li>
                <li>
                    <p>"Copy the address of the gist's page, and paste it here."</p>
                    <Form name="Check the gist" on_submit=run>
                        <div class="with-button">
                            <Field label="Link to the gist" value=gist problem keyboard="url" placeholder="gist.github.com/…" />
                            <Button>"Check"</Button>
                        </div>
                    </Form>
                </li>
            </ol>
            {live(outcome)}
        }
        .into_any()
    }

    /// The ways to get a gist to the contract: free through the issue, or at one's own cost.
    pub(super) fn relaying(self, url: String) -> AnyView {
        let (comment, own) = (link_comment(&url), self.sending(url.clone()));
        let Some(issue) = self.waiting.read().issue().map(String::from) else {
            let text = "This bounty has no issue to comment on. Send the gist from your wallet, or ask a funder to run:";
            return vec![paragraph("", text), paragraph("verbatim", format!("proofworks link {url}")), own]
                .into_any();
        };
        view! {
            <p>"Now post this comment on the issue. The repository's ProofWorks action then sends the gist for you, and pays your fees."</p>
            <p class="verbatim" data-testid="link-comment">{comment.clone()}</p>
            {row(vec![view! { <CopyButton text=comment label="Copy the comment" /> }.into_any(), outside_link(&issue, "Open the issue")])}
            {busy("This page moves on by itself, within a few minutes")}
            {folded("No reply on the issue, or have GEN of your own?", own)}
        }
        .into_any()
    }

    fn sending(self, url: String) -> AnyView {
        let (session, is_busy, failure) = (self.session, RwSignal::new(false), RwSignal::new(None));
        let send = move || {
            if is_busy.get_untracked() {
                return;
            }
            let order = Order::link(&url);
            self.act_as_payee();
            is_busy.set(true);
            failure.set(None);
            spawn(async move {
                failure.try_set(session.perform(order).await.err().as_ref().and_then(complaint));
                is_busy.try_set(false);
            });
        };
        view! {
            <div class="stack tight">
                <p class="hint">"Sending it yourself takes one more signature, and the network's fee."</p>
                {live(move || failure.get().map(|why| notice(Tone::Bad, why)))}
                {live(move || is_busy.get().then(|| busy(session.waiting_for(None))))}
                {row(vec![button(Look::Plain, "Send it from my wallet", send)])}
            </div>
        }
        .into_any()
    }
}
