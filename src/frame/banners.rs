//! Warnings that concern every screen.

use leptos::prelude::*;
use workflow::sync::Connection;
use workflow::{format, succession};

use crate::browser::{href, restart_at};
use crate::session::{Place, Session, use_session};
use crate::ui::elsewhere::link_on;
use crate::ui::format::moment;
use crate::ui::parts::{button, live};
use crate::ui::{Look, Notice, Tone};

#[component]
pub(super) fn Banners() -> impl IntoView {
    let session = use_session();
    let banners: [fn(Session) -> Option<AnyView>; 7] =
        [alert, unfamiliar, succeeded, stale, shortfall, wrong_chain, outdated];
    banners.into_iter().map(|banner| live(move || banner(session))).collect_view()
}

fn banner(tone: Tone, text: String, actions: Vec<AnyView>) -> AnyView {
    view! { <Notice tone><div class="row spread"><p>{text}</p><div class="row">{actions}</div></div></Notice> }.into_any()
}

fn alert(session: Session) -> Option<AnyView> {
    let dismiss = button(Look::Quiet, "Dismiss", move || session.alert.set(None));
    Some(banner(Tone::Bad, session.alert.get()?, vec![dismiss]))
}

fn unfamiliar(session: Session) -> Option<AnyView> {
    (!session.is_familiar.get()).then(|| {
        let trust = move || session.attempt(async move { session.trust_place() });
        let leave = || {
            Place::forget_link();
            restart_at("/");
        };
        let actions =
            vec![button(Look::Plain, "Trust this link", trust), button(Look::Plain, "Leave it", leave)];
        banner(Tone::Warn, session.place.warning(), actions)
    })
}

fn succeeded(session: Session) -> Option<AnyView> {
    let (address, text, words) = match session.successor() {
        Some(successor) => (successor, succession::retired(successor), "Go to the successor"),
        None => {
            let later = session.later_contract()?;
            let name = format::short_address(later);
            let text = format!(
                "You use a later contract, {name}, which carries on from this one. Cases here still finish here."
            );
            (later, text, "Go to the later contract")
        }
    };
    Some(banner(Tone::Info, text, vec![link_on(address, "/", "button", words.into())]))
}

fn stale(session: Session) -> Option<AnyView> {
    let Connection::Stale(reason) = session.connection.get() else { return None };
    // With nothing to show, the screen itself gives the reason.
    let since = session.docket.with(|docket| docket.overview().map(|_| moment(docket.synced_at())))?;
    let retry = button(Look::Plain, "Retry now", move || session.refresh());
    Some(banner(Tone::Warn, format!("Stale: what you see is from {since}. {reason}"), vec![retry]))
}

fn shortfall(session: Session) -> Option<AnyView> {
    let overview = session
        .docket
        .read()
        .overview()
        .cloned()
        .filter(|overview| overview.balance < overview.registry.owed())?;
    let (holds, owes) = (format::amount(overview.balance), format::amount(overview.registry.owed()));
    let text = format!("This contract holds {holds} but owes {owes}, so the rewards shown may not be paid.");
    Some(banner(Tone::Bad, text, Vec::new()))
}

fn wrong_chain(session: Session) -> Option<AnyView> {
    session.wallet_is_elsewhere().then(|| {
        let switch =
            button(Look::Plain, "Switch the wallet", move || session.attempt(session.switch_wallet_chain()));
        let switch = view! { <div class="other-chain">{switch}</div> }.into_any();
        banner(Tone::Warn, "The wallet is on another chain than this network's.".into(), vec![switch])
    })
}

fn outdated(session: Session) -> Option<AnyView> {
    session.sandbox.get().filter(|sandbox| !sandbox.is_current)?;
    let text = "This sandbox runs the contract of an earlier version. Reset it to use the new one.";
    Some(banner(
        Tone::Info,
        text.into(),
        vec![view! { <a href=href("/settings#sandbox")>"Open its settings"</a> }.into_any()],
    ))
}
