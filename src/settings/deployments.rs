//! The line of deployments that the contract stands in, and retiring it.

use alloy_primitives::Address;
use client::Earlier;
use escrow::Command;
use leptos::prelude::*;
use workflow::outbox::Order;
use workflow::{input, succession};

use super::Report;
use crate::browser::focus;
use crate::session::{Question, Session, complaint, use_session};
use crate::ui::elsewhere::link_on;
use crate::ui::parts::{live, notice, paragraph, who};
use crate::ui::{Button, Field, Form, Look, Panel, Tag, Tone};

#[component]
pub(super) fn DeploymentsPanel() -> impl IntoView {
    let session = use_session();
    let own = Memo::new(move |_| {
        let mut overview = session.docket.read().overview().cloned().filter(|_| !session.is_read_only())?;
        overview.now = 0;
        Some(Earlier { address: session.contract.get()?, overview, is_confirmed: true })
    });
    let is_known = Memo::new(move |_| own.read().is_some());
    let owner = Memo::new(move |_| Some(own.read().as_ref()?.overview.registry.owner));
    let is_format_1 = Memo::new(move |_| session.has_other_rules());
    let retiring = move || match owner.get() {
        None => ().into_any(),
        Some(_) if is_format_1.get() => paragraph(
            "hint",
            "A contract of format 1 cannot be retired. Deploy a successor, and give people its link.",
        ),
        Some(owner) if session.account() == Some(owner) => untrack(|| retirement(session, owner)),
        Some(owner) => {
            view! { <p class="hint">"Only its owner, "{who(owner)}", can retire this contract."</p> }
                .into_any()
        }
    };
    let panel = move || {
        view! {
            <Panel title="Deployments">
                {live(move || own.get().map(|own| line(session, &own)))}
                {live(move || session.lineage.read().gap.as_ref().map(|gap| notice(Tone::Warn, succession::gap(gap))))}
                {live(retiring)}
            </Panel>
        }
    };
    view! { <div id="deployments">{live(move || is_known.get().then(panel))}</div> }
}

/// Newest first.
fn line(session: Session, own: &Earlier) -> AnyView {
    let link = |address: Address| link_on(address, "/", "", address.to_string());
    let mut items = Vec::from_iter(match (session.successor(), session.later_contract()) {
        (Some(address), _) => Some(item(Tone::Info, "successor", link(address), Vec::new())),
        (None, later) => later.map(|address| item(Tone::Info, "later", link(address), Vec::new())),
    });
    let about = |it: &Earlier| {
        let retired = if it.overview.registry.successor.is_some() { ", retired" } else { "" };
        paragraph("hint", succession::describe(it) + retired)
    };
    items.push(item(Tone::Good, "in use", own.address.to_string().into_any(), vec![about(own)]));
    for (index, earlier) in session.lineage.read().earlier.iter().enumerate() {
        let registry = &earlier.overview.registry;
        let mut notes = vec![about(earlier)];
        notes.extend(succession::unconfirmed(earlier).map(|warning| paragraph("caution", warning)));
        if registry.successor.is_none() {
            let is_users = index == 0 && session.actor_for(registry.owner).is_some();
            notes.push(match earlier.is_format_1() {
                true => paragraph("hint", "It still opens new cases, since format 1 cannot be retired."),
                false => {
                    let retire = is_users
                        .then(|| link_on(earlier.address, "/settings#deployments", "", "Retire it".into()));
                    view! { <p class="hint">"It still opens new cases. "{retire}</p> }.into_any()
                }
            });
        }
        items.push(item(Tone::Dim, "earlier", link(earlier.address), notes));
    }
    view! { <ol class="deployments plain" aria-label="Deployments, newest first">{items}</ol> }.into_any()
}

fn item(tone: Tone, text: &'static str, address: AnyView, notes: Vec<AnyView>) -> AnyView {
    view! { <li><p class="row"><Tag tone text /><span class="long">{address}</span></p>{notes}</li> }
        .into_any()
}

fn retirement(session: Session, owner: Address) -> AnyView {
    let known = session.later_contract().filter(|_| session.successor().is_none());
    let typed = RwSignal::new(known.map(|address| address.to_string()).unwrap_or_default());
    let (problem, report) = (RwSignal::new(None), Report::default());
    let submit = move || {
        let address = input::address(&typed.read_untracked());
        problem.set(address.clone().err());
        let (Ok(address), Some(contract)) = (address, untrack(|| session.deployment())) else { return };
        report.on(async move {
            let successor = match contract.check_successor(address).await {
                Ok(successor) => successor,
                Err(error) => {
                    problem.try_set(Some(error.to_string()));
                    focus("#deployments input");
                    return Ok(String::new());
                }
            };
            let text = succession::retiring(owner, successor).join("\n\n");
            if !session.confirm(Question::destructive("Retire this contract?", &text, "Retire it")).await {
                return Ok(String::new());
            }
            match session.perform(Order::plain(Command::Retire(address))).await {
                Ok(_) => {
                    typed.try_set(String::new());
                    Ok("The contract is retired, and names that successor.".into())
                }
                Err(error) => complaint(&error).map_or(Ok(String::new()), Err),
            }
        });
    };
    let summary = move || {
        if session.successor().is_some() { "Change the successor" } else { "Retire the contract in use" }
    };
    let label =
        move || if session.successor().is_some() { "Name another successor" } else { "Retire this contract" };
    view! {
        <details class="fold" open=known.is_some()>
            <summary>{live(summary)}</summary>
            <Form name="Retire" on_submit=submit>
                <Field
                    label="Successor" value=typed problem placeholder="0x"
                    hint="A contract that was deployed with this one as its predecessor. New cases will open there."
                />
                <div class="row"><Button look=Look::Danger disabled=report.is_busy>{live(label)}</Button></div>
            </Form>
        </details>
        {report.view()}
    }
    .into_any()
}
