//! The strip that shows who is acting, and switches between this browser's accounts.

use alloy_primitives::Address;
use leptos::prelude::*;
use workflow::format::{brief_gen, short_address};

use super::holding;
use crate::browser::href;
use crate::session::{Actor, Session, use_session};
use crate::ui::parts::{button, live};
use crate::ui::{Amount, Button, Look};

#[component]
pub(super) fn Actors() -> impl IntoView {
    let session = use_session();
    let own = Memo::new(move |_| session.own_accounts());
    let choice = move |(actor, _): (Actor, Address)| {
        view! {
            <button
                type="button" class="button" on:click=move |_| session.act_as(actor)
                aria-pressed=move || (session.actor.get() == Some(actor)).to_string()
            >
                {actor.name()}
            </button>
        }
    };
    let content = move || {
        match own.get() {
        _ if session.is_read_only() => view! { <p class="dim">"Reading only: this contract takes no actions from here."</p> }.into_any(),
        own if own.is_empty() => welcome(session),
        own => view! {
            <div class="row">
                <span class="label dim" aria-hidden="true">"ACTING AS"</span>
                <div class="switch" role="group" aria-label="Acting as">{own.into_iter().map(choice).collect_view()}</div>
            </div>
            {live(move || session.account().map(|address| holding::purse(session, address)))}
        }
        .into_any(),
    }
    };
    view! { <section class="actors row spread" aria-label="Acting account">{live(content)}</section> }
}

fn welcome(session: Session) -> AnyView {
    let connect = move || match session.wallets.get_untracked().as_slice() {
        [only] => session.attempt(session.connect_wallet(only.clone())),
        _ => session.go("/settings#wallet"),
    };
    view! {
        <div class="row">
            {button(Look::Primary, "Use free burners", move || session.attempt(session.use_burners()))}
            {button(Look::Plain, "Connect wallet", connect)}
        </div>
        <p class="label dim">"Reading needs no account."</p>
    }
    .into_any()
}

pub(super) fn purse(session: Session, address: Address) -> AnyView {
    let funds = Memo::new(move |_| session.funds_of(address));
    let balance = move || {
        funds
            .get()
            .map_or("…".into_any(), |funds| view! { <Amount wei=funds.balance brief=true /> }.into_any())
    };
    let withdraw = move || {
        let credit = funds.get().map(|funds| funds.owed()).filter(|credit| *credit > 0)?;
        let press = move || session.attempt(session.withdraw());
        Some(view! {
            <Button look=Look::Primary disabled=Signal::derive(move || session.is_withdrawing(address)) on_press=press>
                {format!("Withdraw {} GEN", brief_gen(credit))}
            </Button>
        })
    };
    let top_up = move || {
        let is_low = funds.get()?.balance < normalize::WEI_PER_GEN;
        is_low.then(|| match session.has_faucet() {
            true => button(Look::Plain, "Get test GEN", move || session.attempt(session.fund(vec![address]))),
            false => view! { <a href=client::Network::TESTNET_FAUCET target="_blank" rel="noreferrer">"Testnet faucet (may need 0.01 ETH)"</a> }.into_any(),
        })
    };
    view! {
        <div class="row">
            <a class="address" href=href("/account") title=address.to_string()>{short_address(address)}</a>
            <span><span class="dim">"balance "</span><span data-testid="balance">{live(balance)}</span></span>
            {live(withdraw)}
            {live(top_up)}
        </div>
    }
    .into_any()
}
