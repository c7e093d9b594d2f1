//! The way to the money, as a checklist with one step open.

use alloy_primitives::Address;
use escrow::Wei;
use leptos::prelude::*;
use workflow::collecting::{Pay, Step, Waiting, gist_url};
use workflow::format::{amount, short_address};

use super::Page;
use crate::browser::{find, focus_in_place, focus_when_drawn, href, sleep, spawn};
use crate::session::Actor;
use crate::ui::parts::{busy, folded, live, notice, paragraph, row};
use crate::ui::stranger::outside_link;
use crate::ui::{Button, CopyButton, Look, Panel, Tone};

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Part {
    Wallet,
    Link,
    Withdraw,
}

impl Part {
    fn of(step: &Step) -> Option<Self> {
        match step {
            Step::Nothing => None,
            Step::Connect | Step::Switch(_) => Some(Self::Wallet),
            Step::Link | Step::LinkAgain(_) => Some(Self::Link),
            Step::AwaitPay | Step::AwaitFee(_) | Step::Withdraw(_) => Some(Self::Withdraw),
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Wallet => "Connect a wallet",
            Self::Link => "Link your GitHub account",
            Self::Withdraw => "Withdraw",
        }
    }
}

fn receipt(credit: Wei) -> AnyView {
    focus_when_drawn("[data-testid=withdrawn]".into());
    let text = "It reaches your wallet when the network has finalized the transaction.";
    view! {
        <div class="notice good stack tight" role="status" tabindex="-1" data-testid="withdrawn">
            <p>{format!("You withdrew {}. {text}", amount(credit))}</p>
            <p><a href=href("/wire")>"Follow the transaction"</a></p>
        </div>
    }
    .into_any()
}

impl Page {
    pub(super) fn steps(self) -> AnyView {
        let withdrawn = RwSignal::new(None::<Wei>);
        // Kept once it has shown, so that the list does not lose a step that was just done.
        let has_link = Memo::new(move |had: Option<&bool>| {
            let lacks_payee = |pay: &Pay| pay.is_to_come() && pay.payee.is_none();
            had == Some(&true)
                || Part::of(&self.step.read()) == Some(Part::Link)
                || self.waiting.read().pays.iter().any(lacks_payee)
        });
        // A step's controls go with it, which would drop a keyboard's place.
        Effect::new(move |earlier: Option<()>| {
            self.step.track();
            if earlier.is_some() {
                spawn(async {
                    sleep(0).await;
                    if find(":focus:not([tabindex='-1'])").is_none() {
                        focus_in_place(".collect [data-current]");
                    }
                });
            }
        });
        let list = move || {
            let step = self.step.get();
            let Some(current) = Part::of(&step) else { return self.nothing() };
            let parts = [Part::Wallet, Part::Link, Part::Withdraw];
            let parts = parts.into_iter().filter(|part| *part != Part::Link || has_link.get());
            let item = |(at, part): (usize, Part)| {
                let (mark, state) =
                    if part < current { ("[x]".into(), " (done)") } else { (format!("[{}]", at + 1), "") };
                let body = match part {
                    _ if part == current => Some(untrack(|| self.body(step.clone(), withdrawn))),
                    Part::Wallet => Some(self.connected()),
                    _ => None,
                };
                view! {
                    <li class="stack tight" aria-current=(part == current).then_some("step")>
                        <h3 tabindex="-1" data-current=(part == current).then_some("")>
                            <span aria-hidden="true">{mark}" "</span>{part.name()}<span class="unseen">{state}</span>
                        </h3>
                        {body}
                    </li>
                }
            };
            let items: Vec<_> = parts.enumerate().map(item).collect();
            view! { <Panel title="How to get it"><ol class="checklist stack plain">{items}</ol></Panel> }
                .into_any()
        };
        vec![live(move || withdrawn.get().map(receipt)), live(list)].into_any()
    }

    fn body(self, step: Step, withdrawn: RwSignal<Option<Wei>>) -> AnyView {
        match step {
            Step::Nothing => ().into_any(),
            Step::Connect => self.connecting(),
            Step::Switch(payee) => self.switching(payee),
            Step::Link => self.linking(),
            Step::LinkAgain(id) => vec![
                paragraph("", "Your account is linked, and more is held than one linking releases. Send the same gist again."),
                self.relaying(gist_url(&self.login.read_value(), &id)),
            ]
            .into_any(),
            Step::AwaitPay => vec![
                paragraph("", "There is nothing to do yet. Your pay comes to this wallet's address once it is settled."),
                paragraph("hint", "You can close this page and come back by the same link. If it is overdue, anyone can settle it on its case."),
            ]
            .into_any(),
            Step::AwaitFee(credit) => self.awaiting_fee(credit),
            Step::Withdraw(credit) => self.withdrawing(credit, withdrawn),
        }
    }

    fn nothing(self) -> AnyView {
        live(move || {
            let waiting = self.waiting.read();
            let link = href(&format!("/account?link={}", self.login.read_value()));
            let advice = waiting.pays.is_empty().then(|| view! {
                <p class="dim">
                    "Pay shows here once a pull request for a bounty has been entered. See the "
                    <a href=href("/?status=open")>"open bounties"</a>", or "<a href=link>"link the account ahead of time"</a>"."
                </p>
            });
            let connect = (waiting.wallet.is_none() && waiting.pays.is_empty()).then(|| {
                folded("Did you put an address in your pull request?", untrack(|| self.connecting()))
            });
            view! { {advice}{connect} }
        })
    }

    fn switching(self, payee: Address) -> AnyView {
        let can_move = self.waiting.read().pays.iter().any(Pay::is_to_come);
        let instead = can_move.then(|| {
            let note = paragraph(
                "hint",
                "A new gist redirects pay that is not settled yet. What is settled stays with that address.",
            );
            folded(
                "That address is not mine",
                view! { <div class="stack tight">{note}{self.linking()}</div> }.into_any(),
            )
        });
        view! {
            <p>"This pay goes to another address than the one that is connected. Choose this account in your wallet:"</p>
            <p class="verbatim">{payee.to_string()}</p>
            {self.connected()}
            {instead}
        }
        .into_any()
    }

    fn awaiting_fee(self, credit: Wei) -> AnyView {
        let waiting = self.waiting.get();
        let address = waiting.wallet.unwrap_or_default();
        let faucet = match self.session.has_faucet() {
            true => {
                let press = move || self.session.attempt(self.session.fund(vec![address]));
                view! { <Button on_press=press>"Get test GEN"</Button> }.into_any()
            }
            false => outside_link(client::Network::TESTNET_FAUCET, "Testnet faucet"),
        };
        let issue = waiting.issue().map(|issue| view! { <p>{outside_link(issue, "Ask on the issue")}</p> });
        let otherwise = view! {
            <div class="stack tight">
                <p>"Anyone can send a little GEN to your address. Your pay stays yours meanwhile, with no time limit."</p>
                <p class="verbatim">{address.to_string()}</p>
                {row(vec![view! { <CopyButton text=address.to_string() label="Copy the address" /> }.into_any(), faucet])}
                {issue}
            </div>
        };
        view! {
            <p>{format!(
                "{} is yours. Withdrawing takes a small network fee, which your wallet lacks. \
                 A repository that uses the ProofWorks action sends it to you.", amount(credit)
            )}</p>
            {busy("Watching for the fee")}
            {folded("If it does not come", otherwise.into_any())}
        }
        .into_any()
    }

    fn withdrawing(self, credit: Wei, withdrawn: RwSignal<Option<Wei>>) -> AnyView {
        let Self { session, waiting, .. } = self;
        let address = waiting.read().wallet.unwrap_or_default();
        let (is_pressed, failure) = (RwSignal::new(false), RwSignal::new(None));
        let is_busy = Signal::derive(move || is_pressed.get() || session.is_withdrawing(address));
        let press = move || {
            self.act_as_payee();
            is_pressed.set(true);
            failure.set(None);
            spawn(async move {
                let outcome = session.withdraw().await;
                // Backing out is no failure, so only the credit says whether it went.
                let is_gone = |it: &Waiting| it.wallet == Some(address) && it.credit_of(address) == 0;
                if outcome.is_ok()
                    && waiting.try_with_untracked(|it| is_gone(it) && it.link.link.held == 0) == Some(true)
                {
                    withdrawn.try_set(Some(credit));
                }
                failure.try_set(outcome.err());
                is_pressed.try_set(false);
            });
        };
        view! {
            <p>{format!("{} is ready for {}.", amount(credit), short_address(address))}</p>
            <p class="hint">"Your wallet asks you to sign one transaction. It may first ask to add the network."</p>
            {live(move || failure.get().map(|why| notice(Tone::Bad, why)))}
            {live(move || is_busy.get().then(|| busy("Waiting for your wallet and the network")))}
            <div class="row"><Button look=Look::Primary disabled=is_busy on_press=press>"Withdraw"</Button></div>
        }
        .into_any()
    }

    /// This browser may have been acting as a burner.
    pub(super) fn act_as_payee(self) {
        if !self.session.place.is_in_browser() {
            self.session.act_as(Actor::Wallet);
        }
    }
}
