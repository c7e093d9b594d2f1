//! What has happened in a case, newest first.

use escrow::{Case, Event, EventKind};
use leptos::prelude::*;

use crate::ui::Moment;
use crate::ui::parts::{folded, who};

const SHOWN: usize = 8;

fn words(kind: EventKind) -> &'static str {
    match kind {
        EventKind::Opened => "Sealed and funded by",
        EventKind::Funded => "Funds added by",
        EventKind::FunderLeft => "Funds taken back by",
        EventKind::Claimed => "Claimed by",
        EventKind::ClaimLapsed => "Claim lapsed for",
        EventKind::TeamProposed => "Team proposed by",
        EventKind::TeamSet => "Team set by",
        EventKind::Submitted => "Work submitted by",
        EventKind::SubmissionWithdrawn => "Submission withdrawn by",
        EventKind::SubmissionVoided => "Submission found void, asked by",
        EventKind::Judged => "Judged, asked by",
        EventKind::RevisionLapsed => "Revision lapsed",
        EventKind::Accepted => "Accepted by",
        EventKind::Challenged => "Taken to the jurors by",
        EventKind::Voted => "Vote cast by",
        EventKind::Ruled => "The jurors ruled",
        EventKind::HearingLapsed => "Hearing lapsed",
        EventKind::Proposed => "Offer to settle changed by",
        EventKind::Reset => "Reset by",
        EventKind::Reopened => "Reopened by",
        EventKind::Settled => "Settled by",
        EventKind::CancelRequested => "Cancellation asked by",
        EventKind::Canceled => "Canceled by",
        EventKind::Tipped => "Tipped by",
    }
}

pub(super) fn timeline(case: &Case) -> AnyView {
    let line = |event: &Event| {
        let milestone =
            event.milestone.filter(|_| !case.terms.is_plain()).map(|number| format!(" · milestone {number}"));
        view! {
            <li>
                <span class="hint"><Moment at=event.at />{milestone}</span>
                <span>{words(event.kind)}" "{event.by.map(who)}</span>
            </li>
        }
    };
    let list = |events: &[Event]| {
        view! { <ol class="timeline plain">{events.iter().rev().map(line).collect_view()}</ol> }.into_any()
    };
    let (earlier, latest) = case.timeline.split_at(case.timeline.len().saturating_sub(SHOWN));
    view! {
        {list(latest)}
        {(!earlier.is_empty()).then(|| folded(format!("{} earlier", earlier.len()), list(earlier)))}
    }
    .into_any()
}
