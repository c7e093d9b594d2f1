//! Taking part in a hearing: a party's answer or pass, and a juror's ballot.

use escrow::Action;
use leptos::prelude::*;
use workflow::hearing::{Proceedings, latest_hearing, preview_vote};
use workflow::wording;

use super::{ActionForm, chosen_payout, payout_choice};
use crate::browser::spawn;
use crate::case::hearing::speech;
use crate::case::payouts::payments_by_side;
use crate::case::state::Shown;
use crate::session::Question;
use crate::ui::format::moment;
use crate::ui::parts::{live, paragraph};
use crate::ui::{Button, Field, Notice, Tone};

fn hearing(form: ActionForm) -> Option<Proceedings> {
    form.case_view.with(|Shown { case, now, .. }| latest_hearing(case, case.entry(form.offer.entry?)?, now))
}

pub(super) fn answer(form: ActionForm) -> AnyView {
    let ActionForm { case_view, offer, account, .. } = form;
    let text = form.reason("answer");
    let submit = move || {
        if let Some(text) = text.value() {
            form.send(Action::Answer { text });
        }
    };
    let pass = move || {
        let Some(hearing) = untrack(|| self::hearing(form)) else { return };
        let effect = format!("{} You cannot answer afterwards.", wording::pass_effect(&hearing, account));
        let session = case_view.session;
        spawn(async move {
            let agrees = session.confirm(Question::destructive("Pass?", &effect, "Pass")).await;
            // The screen or the account may have changed under the question.
            if agrees && !case_view.opened.is_disposed() && untrack(|| session.account()) == Some(account) {
                case_view.send(offer, Action::Answer { text: String::new() }, 0, None);
            }
        });
    };
    // Nothing waits for a challenger's reply, so there is nothing for them to pass.
    let pass = hearing(form).is_some_and(|it| !it.record.has_spoken(account)).then(|| {
        let is_busy = Signal::derive(move || case_view.is_busy());
        view! { <Button disabled=is_busy on_press=pass>"Pass"</Button> }.into_any()
    });
    let fields = view! { <Field label="Your side" value=text.text problem=text.problem rows=4 /> };
    form.frame(fields.into_any(), pass, Box::new(submit))
}

pub(super) fn vote(form: ActionForm) -> AnyView {
    let (choice, reason) = (form.field("payout", "", Box::new(chosen_payout)), form.reason("reason"));
    let submit = move || {
        if let (Some(Some(payout)), Some(reason)) = (choice.value(), reason.value()) {
            form.send(Action::Vote { payout, reason });
        }
    };
    let fields = view! {
        {hearing(form).and_then(|hearing| why_again(form, &hearing))}
        {payout_choice("Payout to the worker", choice, None)}
        <div role="status">{live(move || outcome(form, choice.value()??))}</div>
        <Field label="Reason" value=reason.text problem=reason.problem rows=2 />
    };
    form.frame(fields.into_any(), None, Box::new(submit))
}

/// What has been said since this juror's vote.
fn why_again(form: ActionForm, hearing: &Proceedings) -> Option<AnyView> {
    let (payout, since) = hearing.said_since_vote(form.account)?;
    let words =
        format!("You voted {payout}%, and then this was said. Read it and vote again, the same or not.");
    let list = since.into_iter().map(speech).collect_view();
    Some(
        view! { <Notice tone=Tone::Warn><p>{words}</p><ol class="items plain">{list}</ol></Notice> }
            .into_any(),
    )
}

fn outcome(form: ActionForm, payout: u8) -> Option<AnyView> {
    let hearing = hearing(form)?;
    let effect = wording::vote_effect(&hearing, form.account, payout, moment);
    let heading = match hearing.ruling_with(form.account, payout) {
        Some(ruling) => format!("At {ruling}%:"),
        None => format!("If {payout}% becomes the ruling:"),
    };
    let payments = form.case_view.with(|Shown { case, entry, now, .. }| {
        let preview = preview_vote(case, hearing.entry, form.account, payout, now);
        (!preview.lines.is_empty())
            .then(|| view! { {paragraph("dim", heading)}{payments_by_side(case, entry, &preview)} })
    });
    Some(view! { {paragraph("bright", effect)}{payments} }.into_any())
}
