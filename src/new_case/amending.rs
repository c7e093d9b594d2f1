//! Changing a case's terms: the form filled with them, then a list of what changes to confirm.

use escrow::{Act, Action, CaseFile, CaseId, EventKind, SourceKind, Terms, Time};
use leptos::prelude::*;
use workflow::input::Deadline;
use workflow::outbox::{Order, Step};
use workflow::terms::Problems;

use super::draft::Draft;
use super::fields::Fields;
use super::import::Import;
use crate::browser::storage::Store;
use crate::browser::{href, spawn};
use crate::case::amendment::change_list;
use crate::case::with_case;
use crate::session::{Question, Session, complaint, use_session};
use crate::ui::format::day;
use crate::ui::parts::{amount, busy, button, live, notice, paragraph};
use crate::ui::{Button, Dialog, Look, Title, Tone};

pub(super) fn screen(id: CaseId) -> AnyView {
    with_case(id, |id, state| view! { {heading(id)}{state} }.into_any(), form)
}

fn heading(id: CaseId) -> AnyView {
    view! {
        <header class="row spread">
            <Title text=format!("Change the terms of case #{id}") />
            <a href=href(&format!("/case/{id}"))>"Back to the case"</a>
        </header>
    }
    .into_any()
}

/// The terms to start from: those that wait for agreement, if any do.
fn latest_terms(case: &CaseFile) -> &Terms {
    case.amendment.as_ref().unwrap_or(&case.terms)
}

/// The form is coarser than the terms. Where it still shows what they say, they stay exactly as they are.
fn read_terms(draft: &Draft, case: &CaseFile, now: Time) -> Result<Terms, Problems> {
    let (mut given, old) = (draft.terms(), latest_terms(case));
    if let Some(deadline) = old.deadline.filter(|deadline| day(*deadline) == *draft.deadline.read()) {
        given.deadline = Some(Deadline::At(deadline));
    }
    for ((own, row), was) in given.milestones.iter_mut().zip(draft.rows()).zip(&old.milestones) {
        if let Some(due) = was.due.filter(|due| own.due.is_some() && day(*due) == *row.due.read()) {
            own.due = Some(Deadline::At(due));
        }
    }
    // A hire does not show it.
    given.claim_length.get_or_insert(old.claim_length);
    let mut terms = given.restate(case, now)?;
    if (old.source, terms.source) == (SourceKind::Manual, SourceKind::Url)
        && terms.source_url == old.source_url
    {
        terms.source = old.source;
    }
    Ok(terms)
}

#[derive(Clone, Copy)]
struct Amending {
    session: Session,
    case: Memo<CaseFile>,
    /// Where the draft is kept until it is sent.
    key: StoredValue<String>,
    /// The terms whose changes are on show, with the case as it was then.
    reviewed: RwSignal<Option<(CaseFile, Terms)>>,
    is_busy: RwSignal<bool>,
    failure: RwSignal<Option<String>>,
}

fn form(case: Memo<CaseFile>) -> AnyView {
    let (session, first) = (use_session(), case.get_untracked());
    // A draft that was begun from other terms would undo whatever has changed since.
    let touches_terms = [EventKind::Amended, EventKind::AmendmentProposed, EventKind::Extended];
    let changes = first.timeline.iter().filter(|event| touches_terms.contains(&event.kind)).count();
    let key = format!("draft.amend.{}.{}.{changes}", first.id, first.created_at);
    let draft = Draft::open(key.clone(), false.into(), |draft| draft.fill(latest_terms(&first)));
    let import = Import::follow(session, draft, &key, false);
    let amending = Amending {
        session,
        case,
        key: StoredValue::new(key),
        reviewed: RwSignal::new(None),
        is_busy: RwSignal::new(false),
        failure: RwSignal::new(None),
    };
    let (draft, tries) = (StoredValue::new(draft), RwSignal::new(0_u32));
    let read = move || read_terms(&draft.read_value(), &case.read(), untrack(|| session.now()));
    let problems =
        Memo::new(
            move |_| if tries.get() > 0 { read().err().unwrap_or_default() } else { Default::default() },
        );
    let barrier = Memo::new(move |_| amending.barrier());
    let review = move || {
        *tries.write() += 1;
        amending.failure.set(None);
        match (untrack(read), case.get_untracked()) {
            (Err(_), _) => {}
            (Ok(terms), case) if terms == case.terms => {
                amending.failure.set(Some("Nothing has been changed yet.".into()))
            }
            (Ok(terms), case) => amending.reviewed.set(Some((case, terms))),
        }
    };
    let start_again = move || {
        let question =
            Question::destructive("Start again?", "Your changes to the form are erased.", "Start again");
        spawn(async move {
            if session.confirm(question).await && tries.try_set(0).is_none() {
                draft.read_value().fill(latest_terms(&case.read_untracked()));
            }
        });
    };
    let reward = view! {
        <div>
            <p class="sum">{live(move || amount(case.read().reward()))}</p>
            {paragraph("hint", "To raise it, add funds on the case.")}
        </div>
    };
    let foot = view! {
        {live(move || amending.reviewed.read().is_none().then(|| amending.report()))}
        <div class="row">
            <Button look=Look::Primary disabled=Signal::derive(move || amending.is_busy.get() || barrier.read().is_some())>
                "Review the changes"
            </Button>
            {button(Look::Quiet, "Start again", start_again)}
        </div>
    };
    let starts_from = first.amendment.is_some().then(|| {
        notice(Tone::Info, "New terms are waiting for agreement. The form starts from those.".into())
    });
    view! {
        {heading(first.id)}
        {live(move || barrier.get().map(|why| notice(Tone::Warn, why.into())))}
        {starts_from}
        {Fields { session, draft, problems }.form("Change terms", import, reward.into_any(), foot.into_any(), review)}
        {live(move || amending.reviewed.get().map(|(seen, terms)| untrack(|| amending.dialog(seen, terms))))}
    }
    .into_any()
}

impl Amending {
    /// Why the acting account cannot change the terms now.
    fn barrier(self) -> Option<&'static str> {
        let Some(account) = self.session.account() else { return Some("Choose an account first.") };
        let case = self.case.read();
        if case.has_other_rules() {
            return Some("This contract is of an earlier version, whose terms cannot change.");
        }
        let act = Act::new(case.id, None, Action::Amend(Box::default()));
        case.refusal_of(&act, account, self.session.now()).map(|refusal| refusal.sentence())
    }

    fn report(self) -> AnyView {
        let id = self.case.read_untracked().id;
        view! {
            {live(move || self.failure.get().map(|why| notice(Tone::Bad, why)))}
            {live(move || self.is_busy.get().then(|| busy(self.session.waiting_for(Some(id)))))}
        }
        .into_any()
    }

    fn dialog(self, seen: CaseFile, terms: Terms) -> AnyView {
        let list = change_list(&seen.terms, &terms);
        let (note, label) = match seen.is_creators_alone(self.session.now()) {
            true => (
                "They take effect at once, since nobody else has a part in the case yet.",
                "Change the terms",
            ),
            false => (
                "They take effect once the worker and every funder have agreed to them.",
                "Propose these terms",
            ),
        };
        let close = move || self.reviewed.set(None);
        view! {
            <Dialog title="Change these terms?" on_close=close>
                {list}
                <p>{note}</p>
                <div class="stack tight dialog-foot">
                    {self.report()}
                    <div class="row">
                        <Button on_press=close>"Back"</Button>
                        <Button look=Look::Primary disabled=self.is_busy on_press=move || self.send(&seen, &terms)>{label}</Button>
                    </div>
                </div>
            </Dialog>
        }
        .into_any()
    }

    fn send(self, seen: &CaseFile, terms: &Terms) {
        let (id, key) = (seen.id, self.key.get_value());
        let step = Step {
            seen: Some(Box::new(seen.clone())),
            ..Step::new(id, None, Action::Amend(Box::new(terms.clone())))
        };
        self.is_busy.set(true);
        self.failure.set(None);
        spawn(async move {
            let outcome = self.session.perform(Order::Act(step)).await;
            let is_on_screen = self.is_busy.try_set(false).is_none();
            match outcome {
                Ok(_) => {
                    Store::Tab.remove(&key);
                    if is_on_screen {
                        self.session.go(&format!("/case/{id}"));
                    }
                }
                Err(error) => drop(self.failure.try_set(complaint(&error))),
            }
        });
    }
}
