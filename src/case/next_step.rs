//! The actions on a case: the one that moves it on, then the others that are open, then those that are not.

use alloy_primitives::Address;
use escrow::{ActionKind, Offer};
use leptos::prelude::*;
use workflow::next_step::{next_step, open_step};
use workflow::wording::why_not;

use super::forms;
use super::situation::situation;
use super::state::CaseView;
use crate::session::Actor;
use crate::ui::format::moment;
use crate::ui::parts::{button, facts, folded, live, paragraph, row};
use crate::ui::{Dialog, Look, Panel};

/// What the acting account can do.
#[derive(Clone, PartialEq)]
struct Choices {
    account: Address,
    /// If it is refused, it is someone else's move.
    step: Option<Offer>,
    others: Vec<Offer>,
    /// Another of this browser's accounts, whose move it is.
    hand_over: Option<Actor>,
}

impl Choices {
    fn of(case_view: CaseView) -> Option<Self> {
        let account = case_view.session.account()?;
        let mut others = case_view.offers(account);
        let step = next_step(&others);
        others.retain(|offer| Some(*offer) != step);
        let is_blocked = step.is_some_and(|step| step.refusal.is_some());
        let can_move =
            |(_, other): &(Actor, Address)| is_blocked && open_step(&case_view.offers(*other)).is_some();
        let hand_over = case_view.session.own_accounts().into_iter().find(can_move).map(|(actor, _)| actor);
        Some(Self { account, step, others, hand_over })
    }
}

pub(super) fn panel(case_view: CaseView) -> AnyView {
    let session = case_view.session;
    let choices = Memo::new(move |_| Choices::of(case_view));
    let actions = move || {
        case_view.finished.track();
        session.sandbox.track();
        case_view.track();
        match choices.get() {
            Some(choices) => untrack(|| actions(case_view, choices)),
            None => paragraph("hint", "To act on this case, choose an account above."),
        }
    };
    let id = case_view.case.read_untracked().id.to_string();
    view! {
        <Panel title="Next step" class="next-step">
            <div class="stack tight situation" tabindex="-1" data-situation=id>{case_view.draw(situation)}</div>
            {live(actions)}
        </Panel>
    }
    .into_any()
}

fn actions(case_view: CaseView, Choices { account, step, others, hand_over }: Choices) -> AnyView {
    let label = move |offer| untrack(|| forms::wording_of(case_view, offer, account).label);
    let step_view = step.map(|offer| match offer.refusal {
        None => forms::form(case_view, offer, account),
        Some(_) => {
            let act_as = hand_over.map(|actor| {
                button(Look::Primary, format!("Act as {}", actor.name()), move || {
                    case_view.session.act_as(actor)
                })
            });
            row(vec![act_as.into_any(), paragraph("dim", format!("{}: {}", label(offer), reason(offer)))])
        }
    });
    let (open, refused): (Vec<Offer>, Vec<Offer>) =
        others.into_iter().partition(|offer| offer.refusal.is_none());
    let opener = move |&offer: &Offer| {
        button(Look::Plain, label(offer), move || case_view.opened.set(Some(offer.kind)))
    };
    let buttons = (!open.is_empty()).then(|| {
        view! {
            <div class="row" role="group" aria-label="Other actions">
                {open.iter().map(opener).collect_view()}
            </div>
        }
    });
    let refused = (!refused.is_empty()).then(|| {
        let reasons = refused.iter().map(|offer| (label(*offer), reason(*offer).into_any())).collect();
        folded(format!("Not open to you ({})", refused.len()), facts(reasons))
    });
    // A failure can change the case, and take with it the form that would have shown why.
    let with_form: Vec<ActionKind> =
        open.iter().chain(&step).filter(|offer| offer.refusal.is_none()).map(|offer| offer.kind).collect();
    let stray = forms::failure(case_view, move |kind| !with_form.contains(&kind));
    let dialog = move || {
        let offer = *open.iter().find(|offer| case_view.opened.get() == Some(offer.kind))?;
        let form = untrack(|| forms::form(case_view, offer, account));
        Some(view! { <Dialog title=label(offer) on_close=move || case_view.opened.set(None)>{form}</Dialog> })
    };
    let has_more = buttons.is_some() || refused.is_some();
    view! {
        {stray}
        {step_view}
        {has_more.then(|| view! { <div class="more-actions">{buttons}{refused}</div> })}
        {live(dialog)}
    }
    .into_any()
}

fn reason(offer: Offer) -> String {
    why_not(offer, moment).unwrap_or_default()
}
