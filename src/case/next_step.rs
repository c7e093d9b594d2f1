//! The actions on a case: the one that moves it on, then the others that are open, then those that are not.

use alloy_primitives::Address;
use escrow::{ActionKind, EntryFile, Offer, Terms};
use leptos::prelude::*;
use normalize::Forge;
use workflow::next_step::{next_step, open_step};
use workflow::wording::{self, why_not};

use super::acting::with_forms;
use super::situation::situation;
use super::state::{CaseView, Shown, form_id};
use super::{Drawer, clock, entered, forms};
use crate::session::Actor;
use crate::ui::format::moment;
use crate::ui::parts::{button, facts, folded, live, paragraph, row};
use crate::ui::{Dialog, Look, Panel};

/// An offer, and what it is called for the acting account.
#[derive(Clone, Copy, PartialEq)]
struct Choice {
    offer: Offer,
    label: &'static str,
}

/// What the acting account can do.
#[derive(Clone, PartialEq)]
struct Choices {
    account: Address,
    /// If it is refused, it is someone else's move.
    step: Option<Choice>,
    others: Vec<Choice>,
    /// The one of `others` that stands out: new terms that wait for this account, or else the next step if its
    /// form would push the entry in view off the screen.
    urged: Option<Offer>,
    /// Another of this browser's accounts, whose move it is.
    hand_over: Option<Actor>,
}

impl Choices {
    fn of(case_view: CaseView) -> Option<Self> {
        let (case, account) = (case_view.case.read(), case_view.session.account()?);
        let (offers, reader) = (case_view.offers(account), case_view.reader(account));
        let mut step = next_step(&case, &offers, account);
        let enters = |offer: &mut Offer| matches!(offer.kind, ActionKind::Submit | ActionKind::Claim);
        let entering =
            step.take_if(|step| enters(step) && step.refusal.is_none() && case_view.entry.get().is_some());
        let has_entered =
            case_view.with(|shown| shown.entry.is_some_and(|it| it.is_live() && it.sender == account));
        let is_asked = case.amendment.is_some() && !case.amended_by.contains(&account);
        let reviews = |offer: &Offer| is_asked && offer.kind == ActionKind::Amend && offer.refusal.is_none();
        let urged = offers.iter().copied().find(reviews).or(entering.filter(|_| !has_entered));
        let mover = mover(case_view);
        // On the Jury screen the ballot comes first, even for a party.
        if case_view.is_for_jurors && mover.is_some_and(|(_, kind)| kind == ActionKind::Vote) {
            step = offers.iter().copied().find(|offer| offer.kind == ActionKind::Vote).or(step);
        }
        let named = |offer| Choice { offer, label: wording::action(&case, offer, reader).label };
        let others = offers.into_iter().filter(|offer| Some(*offer) != step).map(named).collect();
        let is_blocked = step.is_some_and(|step| step.refusal.is_some());
        let hand_over = mover.filter(|_| is_blocked).map(|(actor, _)| actor);
        Some(Self { account, step: step.map(named), others, urged, hand_over })
    }

    fn open(&self) -> impl Iterator<Item = Choice> {
        self.step.iter().chain(&self.others).copied().filter(|choice| choice.offer.refusal.is_none())
    }
}

/// The first of this browser's accounts that can move the case on, and how. On the Jury screen jurors come first.
fn mover(case_view: CaseView) -> Option<(Actor, ActionKind)> {
    let case = case_view.case.read();
    let votes_agree = case_view.with(|shown| shown.entry?.open_hearing()?.majority()).is_some();
    let step = |(actor, account)| Some((actor, open_step(&case, &case_view.offers(account), account)?.kind));
    let mut movers: Vec<_> = case_view.session.own_accounts().into_iter().filter_map(step).collect();
    movers.retain(|(_, kind)| !(votes_agree && *kind == ActionKind::Vote));
    let juror = movers.iter().find(|(_, kind)| case_view.is_for_jurors && *kind == ActionKind::Vote);
    juror.or(movers.first()).copied()
}

/// What a form is drawn from. Rivals come and go while the user types, and only a change in this draws it anew.
#[derive(Clone, PartialEq)]
struct Subject {
    account: Address,
    choice: Choice,
    revision: u32,
    amendment: Option<Terms>,
    entry: Option<EntryFile>,
}

pub(super) fn panel(case_view: CaseView) -> AnyView {
    let has_account = Memo::new(move |_| case_view.session.account().is_some());
    let rest = move || match has_account.get() {
        true => with_forms(move |forms| (forms.actions)(case_view)),
        false => view! { {entered::clock_button(case_view)}{case_view.draw(without_account)} }.into_any(),
    };
    view! {
        <Panel title="Next step" class="next-step">
            <div class="stack tight situation" tabindex="-1" data-situation=case_view.anchor.to_string()>
                {situation(case_view)}
            </div>
            {live(rest)}
        </Panel>
    }
    .into_any()
}

fn without_account(Shown { case, now, .. }: Shown) -> AnyView {
    let waits_for_author = case.is_merge_bounty() && Forge::of(&case.terms.repository) == Forge::GitHub;
    let text = match waits_for_author && case.summary().is_open(now) {
        true => {
            "You need no account to open a pull request for this: anyone can enter it here, and its pay waits \
             for your GitHub account. To act on the case yourself, choose an account above."
        }
        false => "To act on this case, choose an account above.",
    };
    paragraph("hint", text)
}

pub(super) fn actions(case_view: CaseView) -> AnyView {
    // The Jury screen makes the draws of all its cases.
    if !case_view.is_for_jurors {
        let drawer = Drawer::new();
        Effect::new(move || drawer.tend(&case_view.case.read()));
    }
    let choices = Memo::new(move |_| Choices::of(case_view));
    let form = move |pick: fn(&Choices, CaseView) -> Option<Choice>,
                     frame: fn(CaseView, Choice, AnyView) -> AnyView| {
        let subject = Memo::new(move |_| {
            let (case, choices) = (case_view.case.read(), choices.read());
            let (account, choice) =
                choices.as_ref().and_then(|all| Some((all.account, pick(all, case_view)?)))?;
            let entry = choice.offer.entry.and_then(|number| case.entry(number)).cloned();
            Some(Subject {
                account,
                choice,
                revision: case.revision,
                amendment: case.amendment.clone(),
                entry,
            })
        });
        live(move || {
            case_view.finished.track();
            case_view.session.sandbox.track();
            let Subject { account, choice, .. } = subject.get()?;
            Some(untrack(|| frame(case_view, choice, forms::form(case_view, choice.offer, account))))
        })
    };
    let step = form(|choices, _| choices.step.filter(|step| step.offer.refusal.is_none()), |_, _, form| form);
    let dialog = form(opened, |case_view, Choice { label, .. }, form| {
        view! { <Dialog title=label on_close=move || case_view.opened.set(None)>{form}</Dialog> }.into_any()
    });
    // A failure can change the case, and take with it the form that would have shown why.
    let stray = forms::failure(case_view, move |id| {
        choices.read().as_ref().is_none_or(|all| all.open().all(|choice| form_id(choice.offer) != id))
    });
    let rest = move || {
        let choices = choices.get()?;
        Some(untrack(|| view! { {wait(case_view, &choices)}{more(case_view, &choices)} }.into_any()))
    };
    view! { {stray}{step}{clock::button(case_view)}{live(rest)}{dialog} }.into_any()
}

fn opened(choices: &Choices, case_view: CaseView) -> Option<Choice> {
    let id = case_view.opened.get()?;
    choices.others.iter().copied().find(|it| it.offer.refusal.is_none() && form_id(it.offer) == id)
}

/// Why the next step is not this account's to take, or not yet.
fn wait(case_view: CaseView, choices: &Choices) -> Option<AnyView> {
    let Choice { offer, label } = choices.step?;
    let reason = paragraph("dim", format!("{label}: {}", why_not(offer, moment)?));
    let act_as = choices.hand_over.map(|actor| {
        button(Look::Primary, format!("Act as {}", actor.name()), move || case_view.session.act_as(actor))
    });
    Some(row(vec![act_as.into_any(), reason]))
}

fn more(case_view: CaseView, choices: &Choices) -> Option<AnyView> {
    let (open, refused): (Vec<Choice>, Vec<Choice>) =
        choices.others.iter().partition(|choice| choice.offer.refusal.is_none());
    let opener = |Choice { offer, label }: Choice| {
        let press = move || match offer.kind {
            ActionKind::Amend if case_view.case.read_untracked().amendment.is_none() => {
                case_view.session.go(&forms::amending_path(case_view.case.read_untracked().id));
            }
            _ => case_view.opened.set(Some(form_id(offer))),
        };
        button(if choices.urged == Some(offer) { Look::Primary } else { Look::Plain }, label, press)
    };
    let group = |name: Option<String>, choices: Vec<Choice>| {
        let name = name.map(|name| paragraph("caption", name));
        (!choices.is_empty()).then(|| row(name.into_iter().chain(choices.into_iter().map(opener)).collect()))
    };
    let groups = match case_view.with(|shown| shown.entry.filter(|_| shown.is_race()).map(|it| it.number)) {
        Some(number) => {
            let (on_entry, on_case) = open.iter().partition(|choice| choice.offer.entry.is_some());
            vec![group(Some(format!("Entry {number}")), on_entry), group(Some("The case".into()), on_case)]
        }
        None => vec![group(None, open.clone())],
    };
    let buttons = (!open.is_empty())
        .then(|| view! { <div class="stack tight" role="group" aria-label="Other actions">{groups}</div> });
    let refused = (!refused.is_empty()).then(|| {
        let reason = |it: &Choice| (it.label, why_not(it.offer, moment).unwrap_or_default().into_any());
        folded(format!("Not open to you ({})", refused.len()), facts(refused.iter().map(reason).collect()))
    });
    (!choices.others.is_empty())
        .then(|| view! { <div class="more-actions">{buttons}{refused}</div> }.into_any())
}
