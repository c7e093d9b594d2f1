//! The actions on a case: the one that moves it on, then the others that are open, then those that are not.

use alloy_primitives::Address;
use escrow::{ActionKind, Offer};
use leptos::prelude::*;

use super::forms;
use super::situation::situation;
use super::state::CaseView;
use crate::session::Actor;
use crate::ui::format::moment;
use crate::ui::parts::{button, facts, folded, live, paragraph, row};
use crate::ui::{Dialog, Look, Panel};

/// The actions that move a case on. Where several are open, the first is the next step.
const STEPS: [ActionKind; 7] = [
    ActionKind::Release,
    ActionKind::Vote,
    ActionKind::Resubmit,
    ActionKind::Finalize,
    ActionKind::Evaluate,
    ActionKind::Submit,
    ActionKind::Claim,
];

fn first_step(offers: &[Offer], suits: impl Fn(&Offer) -> bool) -> Option<Offer> {
    STEPS.iter().find_map(|kind| offers.iter().find(|offer| offer.kind == *kind && suits(offer))).copied()
}

fn open_step(offers: &[Offer]) -> Option<Offer> {
    first_step(offers, |offer| offer.refusal.is_none())
}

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
    fn of(shown: CaseView) -> Option<Self> {
        let account = shown.session.account()?;
        let mut others = shown.offers(account);
        let step =
            open_step(&others).or_else(|| first_step(&others, |offer| offer.kind != ActionKind::Release));
        others.retain(|offer| Some(*offer) != step);
        let is_blocked = step.is_some_and(|step| step.refusal.is_some());
        let can_move =
            |(_, other): &(Actor, Address)| is_blocked && open_step(&shown.offers(*other)).is_some();
        let hand_over = shown.session.own_accounts().into_iter().find(can_move).map(|(actor, _)| actor);
        Some(Self { account, step, others, hand_over })
    }
}

pub(super) fn panel(shown: CaseView) -> AnyView {
    let session = shown.session;
    let choices = Memo::new(move |_| Choices::of(shown));
    let actions = move || {
        shown.finished.track();
        session.sandbox.track();
        shown.track();
        match choices.get() {
            Some(choices) => untrack(|| actions(shown, choices)),
            None => paragraph("hint", "To act on this case, choose an account above."),
        }
    };
    let id = shown.case.read_untracked().id.to_string();
    view! {
        <Panel title="Next step" class="next-step">
            <div class="stack tight situation" tabindex="-1" data-situation=id>{shown.draw(situation)}</div>
            {live(actions)}
        </Panel>
    }
    .into_any()
}

fn actions(shown: CaseView, Choices { account, step, others, hand_over }: Choices) -> AnyView {
    let label = move |offer| untrack(|| forms::words(shown, offer, account).label);
    let step_view = step.map(|offer| match offer.refusal {
        None => forms::form(shown, offer, account),
        Some(_) => {
            let act_as = hand_over.map(|actor| {
                button(Look::Primary, format!("Act as {}", actor.name()), move || shown.session.act_as(actor))
            });
            row(vec![act_as.into_any(), paragraph("dim", format!("{}: {}", label(offer), reason(offer)))])
        }
    });
    let (open, refused): (Vec<Offer>, Vec<Offer>) =
        others.into_iter().partition(|offer| offer.refusal.is_none());
    let opener =
        move |&offer: &Offer| button(Look::Plain, label(offer), move || shown.opened.set(Some(offer.kind)));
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
    let stray = forms::setback(shown, move |kind| !with_form.contains(&kind));
    let dialog = move || {
        let offer = *open.iter().find(|offer| shown.opened.get() == Some(offer.kind))?;
        let form = untrack(|| forms::form(shown, offer, account));
        Some(view! { <Dialog title=label(offer) on_close=move || shown.opened.set(None)>{form}</Dialog> })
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
    let opens = offer.opens_at.map(|at| format!(" You can from {}.", moment(at)));
    format!("{}{}", offer.refusal.map_or("", escrow::Refusal::sentence), opens.unwrap_or_default())
}
