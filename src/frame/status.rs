//! The line at the foot of the screen.

use client::State;
use leptos::prelude::*;
use workflow::format::short_address;
use workflow::sync::Connection;
use workflow::wording;

use super::keys::Overlay;
use crate::browser::{copy, href, page_in_view, spawn};
use crate::session::{Session, use_session};
use crate::ui::format::moment;
use crate::ui::parts::{button, live, paragraph};
use crate::ui::{Look, Tone};

#[component]
pub(super) fn StatusLine(overlay: RwSignal<Option<Overlay>>) -> impl IntoView {
    let session = use_session();
    let activity = Memo::new(move |_| activity(session));
    let details = move || {
        let contract = session.contract.get().map(|own| format!("contract {}", short_address(own)));
        let judge = Some(format!("judge: {}", session.judge().name()));
        let known = [contract, judge, Some(moment(session.now()))].into_iter().flatten();
        known.map(|text| paragraph("detail", text)).collect_view()
    };
    // Nobody else can reach the sandbox in this browser.
    let share = (!session.place.is_in_browser())
        .then(|| button(Look::Quiet, "copy link", move || copy_link(session)));
    view! {
        <footer class="status-line">
            <a class="network" href=href("/settings") title=session.place.describe()>{session.place.network().name}</a>
            <p class=move || format!("activity {}", activity.read().0.class()) role="status">{live(move || activity.get().1)}</p>
            {live(details)}
            {share}
            <span class="keys">
                {button(Look::Quiet, ": commands", move || overlay.set(Some(Overlay::Palette)))}
                {button(Look::Quiet, "? keys", move || overlay.set(Some(Overlay::Help)))}
            </span>
        </footer>
    }
}

/// Copies a link that brings others to this page of this contract.
pub(super) fn copy_link(session: Session) {
    spawn(async move {
        let copied = copy(&session.place.link_to(&page_in_view())).await;
        session.announce(if copied { "Link copied" } else { "The browser did not allow copying" }.into());
    });
}

/// The most pressing thing that is going on.
fn activity(session: Session) -> (Tone, String) {
    /// For how many seconds the last outcome stays on the line.
    const LINGER: u64 = 120;
    let history = session.history.read();
    let waiting = history.iter().find(|entry| entry.is_waiting());
    let recent = history.first().filter(|entry| entry.record.created_at + LINGER > session.wall_clock.get());
    match (
        session.connection.get(),
        session.announcement.get(),
        waiting.or(recent).map(|entry| &entry.record),
    ) {
        (Connection::Stale(reason), ..) => (Tone::Warn, format!("STALE · {reason}")),
        (_, Some(text), _) => (Tone::Info, text),
        (_, _, Some(record)) => {
            let (label, outcome) = (&record.label, wording::outcome(record));
            match record.state() {
                State::Waiting => {
                    let why = wording::waiting_for(record, session.wall_clock.get()).unwrap_or_default();
                    (Tone::Info, format!("{label} · {}… {why}", record.stage.name().to_ascii_lowercase()))
                }
                State::Succeeded(_) => (Tone::Good, format!("{label} · {outcome}")),
                State::Failed(failure) => {
                    (Tone::of_failure(failure), format!("{label} · {outcome}: {}", failure.message))
                }
            }
        }
        (Connection::Opening, ..) if session.place.is_in_browser() => {
            (Tone::Dim, "starting the sandbox…".into())
        }
        (Connection::Opening, ..) => (Tone::Dim, "connecting…".into()),
        (Connection::NoContract, ..) => (Tone::Dim, "no contract set".into()),
        (Connection::Live, ..) => (Tone::Dim, "live".into()),
    }
}
