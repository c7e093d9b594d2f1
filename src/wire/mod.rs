//! The wire: every transaction sent from this browser, stage by stage.

mod transaction;

use leptos::prelude::*;
use workflow::format::counted;

pub(crate) use self::transaction::Votes;
use crate::session::{Question, use_session};
use crate::ui::parts::{button, live};
use crate::ui::{Empty, Look, Panel, Title};

const PAGE_ROWS: usize = 25;
const LOOKS_ON_OPENING: usize = 8;

#[component]
pub(crate) fn Wire() -> impl IntoView {
    let session = use_session();
    session.resume_history(if session.client().has_room_to_spare() { LOOKS_ON_OPENING } else { 0 }, true);
    let listed = RwSignal::new(PAGE_ROWS);
    // Each entry redraws by itself, so a link keeps the focus while another transaction moves on.
    let keys = Memo::new(move |_| {
        session.history.read().iter().take(listed.get()).map(|entry| entry.record.key).collect::<Vec<_>>()
    });
    let item = move |key| {
        let entry =
            Memo::new(move |_| session.history.read().iter().find(|entry| entry.record.key == key).cloned());
        let content = live(move || entry.get().map(|entry| transaction::view(session, entry)));
        view! { <li class="stack tight">{content}</li> }
    };
    let clear = move || {
        session.attempt(async move {
            let text = "They leave this list only. The chain keeps them, and unfinished ones stay.";
            let question = Question::destructive("Clear finished transactions?", text, "Clear");
            if session.confirm(question).await {
                session.outbox().clear_finished().map_err(|error| error.to_string())?;
            }
            Ok(())
        });
    };
    let count = move || session.history.read().len();
    let older = move || button(Look::Plain, "Show older", move || *listed.write() += PAGE_ROWS);
    let content = move || match keys.get() {
        keys if keys.is_empty() => view! {
            <Empty>
                <p class="cursor">"Nothing has been sent from this browser on this network."</p>
                <p>"Each transaction shows here with its stages, the validators' votes and its transfers."</p>
            </Empty>
        }
        .into_any(),
        keys => view! {
            <ol class="wire plain stack tight" aria-label="Transactions">
                {keys.into_iter().map(item).collect_view()}
            </ol>
            <div class="row spread">
                <p class="dim">{live(move || counted(count(), "transaction"))}</p>
                <div class="row">
                    {live(move || (count() > listed.get()).then(older))}
                    {button(Look::Plain, "Clear finished", clear)}
                </div>
            </div>
        }
        .into_any(),
    };
    view! {
        <Title text="Wire" unseen=true />
        <Panel title="Wire">{live(content)}</Panel>
    }
}
