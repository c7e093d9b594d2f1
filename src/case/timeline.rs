//! What has happened in a case, and the money that moved with it, newest first.

use escrow::CaseFile;
use leptos::prelude::*;
use workflow::statement::{Happening, timeline};

use super::entry::entry_link;
use super::payouts::receipts;
use crate::ui::parts::{amount, lines, live, who};
use crate::ui::{Button, Look, Moment, Panel};

const SHOWN: usize = 8;
const MORE: usize = 50;

pub(super) fn panel(case: Memo<CaseFile>) -> AnyView {
    let limit = RwSignal::new(SHOWN);
    let list = move || {
        let case = case.read();
        let latest = timeline(&case).into_iter().rev().take(limit.get());
        view! { <ol class="timeline plain">{latest.map(|one| line(&case, one)).collect_view()}</ol> }
    };
    let hidden = Memo::new(move |_| case.read().timeline.len().saturating_sub(limit.get()));
    let has_more = Memo::new(move |_| hidden.get() > 0);
    let more = move || {
        view! {
            <div class="row">
                <Button look=Look::Quiet on_press=move || *limit.write() += MORE>
                    {live(move || format!("Show earlier ({})", hidden.get()))}
                </Button>
            </div>
        }
    };
    view! { <Panel title="Timeline">{live(list)}{live(move || has_more.get().then(more))}</Panel> }.into_any()
}

fn line(case: &CaseFile, Happening { event, words, about, receipts: moved, paid_in }: Happening) -> AnyView {
    let about = about.map(|about| match event.entry {
        Some(number) => view! { " · "<a href=entry_link(case.id, number)>{about}</a> }.into_any(),
        None => format!(" · {about}").into_any(),
    });
    let mut money = Vec::from_iter(
        (paid_in > 0).then(|| view! { {amount(paid_in)}<span class="dim">" paid in"</span> }.into_any()),
    );
    money.extend(receipts(&moved, event.entry.and_then(|number| case.entry(number))));
    view! {
        <li>
            <span class="hint"><Moment at=event.at />{about}</span>
            <span>{words}" "{event.by.map(who)}</span>
            {(!money.is_empty()).then(|| lines(money))}
        </li>
    }
    .into_any()
}
