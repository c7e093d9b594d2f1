//! The form for a case's terms: to open a new case, or to change those of one that is open.

mod amending;
mod draft;
mod fields;
mod form;
mod import;
mod lengths;
mod milestones;
mod more_terms;
mod opening;
mod pasted;
mod read;
mod sealing;
mod summary;
mod twins;

use alloy_primitives::Address;
use leptos::prelude::*;

use crate::browser::location::use_location;
use crate::frame::NotFound;
use crate::session::use_session;
use crate::ui::elsewhere::link_on;
use crate::ui::parts::live;
use crate::ui::{Empty, Panel, Title};

#[component]
pub(crate) fn NewCaseScreen() -> impl IntoView {
    let location = use_location();
    let asked = Memo::new(move |_| ["amend", "example", "issue"].map(|name| location.parameter(name)));
    let session = use_session();
    let successor = Memo::new(move |_| session.successor());
    live(move || {
        let [amend, example, issue] = asked.get();
        if let Some(successor) = amend.is_none().then(|| successor.get()).flatten() {
            return retired(successor, &location.query.read_untracked());
        }
        untrack(|| match amend.map(|id| id.parse()) {
            Some(Ok(id)) => amending::screen(id),
            Some(Err(_)) => view! { <NotFound /> }.into_any(),
            None => opening::screen(example.is_some(), issue),
        })
    })
}

/// Stands in for the form. A draft belongs to the tab, so it is there on the successor too.
fn retired(successor: Address, query: &str) -> AnyView {
    let link =
        link_on(successor, &format!("/new{query}"), "button primary", "Open a case on the successor".into());
    view! {
        <Title text="New case" unseen=true />
        <Panel title="New case">
            <Empty>
                <p>"New cases open on this contract's successor. Whatever you have typed goes with you."</p>
                {link}
            </Empty>
        </Panel>
    }
    .into_any()
}
