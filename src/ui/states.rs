//! What a screen shows in place of its content: loading, empty, failed.

use leptos::prelude::*;
use workflow::sync::Connection;

use super::parts::{busy, live, notice};
use super::{Button, Tone};
use crate::browser::href;
use crate::session::{Load, Reading, Session, use_session};

#[component]
pub(crate) fn Loading(
    /// Completes "Reading ...", such as "the docket".
    what: &'static str,
) -> impl IntoView {
    busy(format!("Reading {what}"))
}

/// Says that there is nothing, and what to do about it.
#[component]
pub(crate) fn Empty(children: Children) -> impl IntoView {
    view! { <div class="state dim">{children()}</div> }
}

/// A read that failed, with its cause and a way to try again.
#[component]
pub(crate) fn Failure(#[prop(into)] reason: String) -> impl IntoView {
    let session = use_session();
    view! {
        <div class="state">
            <Notice tone=Tone::Bad>{reason}</Notice>
            <Button on_press=move || session.refresh()>"Try again"</Button>
        </div>
    }
}

/// A boxed message. Screen readers announce it when it appears.
#[component]
pub(crate) fn Notice(tone: Tone, children: Children) -> impl IntoView {
    let role = if tone == Tone::Bad { "alert" } else { "status" };
    view! { <div class=format!("notice stack tight {}", tone.class()) role=role>{children()}</div> }
}

/// Stands in for a screen whose address holds something that cannot be read.
pub(crate) fn broken_link(why: &str) -> AnyView {
    view! {
        <div class="state">
            {notice(Tone::Bad, format!("This link is not whole. {why}"))}
            <a href=href("/")>"Back to the docket"</a>
        </div>
    }
    .into_any()
}

/// Stands in for a reading that cannot start before the node has answered.
pub(crate) fn until_connected(session: Session, what: &'static str) -> AnyView {
    live(move || match session.connection.get() {
        Connection::Opening | Connection::Live => view! { <Loading what /> }.into_any(),
        _ => view! { <Failure reason=session.why_no_deployment() /> }.into_any(),
    })
}

/// Draws a reading with `show`, or its loading or failed state. It is drawn again only when the value changes.
pub(crate) fn when_loaded<T: Clone + Send + Sync + 'static>(
    reading: Reading<T>,
    what: &'static str,
    show: impl Fn(T) -> AnyView + Send + 'static,
) -> AnyView {
    live(move || match reading.get() {
        Load::Loading => view! { <Loading what /> }.into_any(),
        Load::Failed(reason) => view! { <Failure reason /> }.into_any(),
        Load::Ready(value) => untrack(|| show(value)),
    })
}
