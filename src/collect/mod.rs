//! The page on which a contributor, who may have no wallet and no GEN, collects what their GitHub account has earned.

mod gist;
mod steps;
mod sums;
mod wallet;

use alloy_primitives::Address;
use escrow::CaseId;
use leptos::prelude::*;
use workflow::collecting::{self, Claimant, Step, Waiting};
use workflow::{input, linking};

use crate::browser::location::use_location;
use crate::browser::{href, is_hidden, sleep, spawn, url_encoded};
use crate::on_demand::use_subject;
use crate::session::{Load, Session, use_session};
use crate::ui::parts::{button, live, notice, paragraph, row};
use crate::ui::{Failure, Loading, Look, Title, Tone, broken_link, until_connected};

pub(crate) fn collect_link(login: &str, case: CaseId) -> String {
    href(&format!("/collect/{}?case={case}", url_encoded(login)))
}

/// What the page's parts share.
#[derive(Clone, Copy)]
struct Page {
    session: Session,
    login: StoredValue<String>,
    waiting: Memo<Waiting>,
    step: Memo<Step>,
    /// How often the page has looked again since anything last happened.
    looks: RwSignal<u32>,
}

#[component]
pub(crate) fn CollectScreen() -> impl IntoView {
    let (session, subject, location) = (use_session(), use_subject(), use_location());
    let asked = Memo::new(move |_| {
        let case = location.parameter("case").filter(|case| !case.is_empty());
        let login = input::login(&subject.read())?;
        Ok::<_, String>((login, case.map(|case| input::case_number(&case)).transpose()?))
    });
    let has_other_rules = Memo::new(move |_| session.has_other_rules());
    let content = move || match asked.get() {
        Err(why) => broken_link(&why),
        Ok(_) if has_other_rules.get() => paragraph(
            "dim",
            "This contract is of an earlier version, which holds no pay for GitHub accounts. \
             It pays whoever submitted the work, on the Account screen.",
        ),
        Ok((login, case)) => untrack(|| looking_up(session, login, case)),
    };
    // The frame's offer of burners is hidden wherever money may be real.
    let class = if session.place.is_in_browser() { "collect stack" } else { "collect by-wallet stack" };
    view! { <div class=class><Title text="Collect your pay" />{live(content)}</div> }
}

fn looking_up(session: Session, login: String, case: Option<CaseId>) -> AnyView {
    let (found, retry) = (RwSignal::new(None), Trigger::new());
    // A sandbox answers for its sample accounts, so the look-up waits until it is known to be one.
    let is_connected = Memo::new(move |_| session.has_met_node());
    let asked = login.clone();
    Effect::new(move || {
        retry.track();
        let login = asked.clone();
        if is_connected.get() {
            found.set(None);
            spawn(async move {
                let fetch = |url| session.read_forge(url);
                found.try_set(Some(normalize::replay(fetch, |web| linking::find_account(web, &login)).await));
            });
        }
    });
    let again = move || row(vec![button(Look::Plain, "Ask GitHub again", move || retry.notify())]);
    live(move || match found.get() {
        None => until_connected(session, "what is waiting"),
        Some(Ok(author)) => untrack(|| reading(session, author.login, Some(author.id), case, again)),
        Some(Err(error)) if error.is_temporary() => {
            untrack(|| reading(session, login.clone(), None, case, again))
        }
        Some(Err(error)) => notice(Tone::Bad, error.to_string()),
    })
}

/// The address to be paid. It is never a burner's, except on the sandbox in the page, which no wallet can reach.
fn payee(session: Session) -> Option<Address> {
    match session.place.is_in_browser() {
        true => session.account(),
        false => session.wallet.read().as_ref().map(|wallet| wallet.address),
    }
}

fn reading(
    session: Session,
    login: String,
    id: Option<u64>,
    case: Option<CaseId>,
    ask_again: impl Fn() -> AnyView + Copy + Send + Sync + 'static,
) -> AnyView {
    let search = Memo::new(move |_| match case {
        Some(_) => Default::default(),
        None => collecting::cases_to_search(session.docket.read().rows()),
    });
    let (login, wallet) = (StoredValue::new(login), Memo::new(move |_| payee(session)));
    let reading = session.read(move |contract| {
        let claimant =
            Claimant { login: login.get_value(), id, case, others: search.get().0, wallet: wallet.get() };
        async move { collecting::read(&contract, &claimant).await }
    });
    let phase = Memo::new(move |_| match &*reading.read() {
        Load::Loading => Load::Loading,
        Load::Failed(reason) => Load::Failed(reason.clone()),
        Load::Ready(_) => Load::Ready(()),
    });
    let waiting = Memo::new(move |earlier: Option<&Waiting>| match reading.get() {
        Load::Ready(waiting) => waiting,
        _ => earlier.cloned().unwrap_or_default(),
    });
    let step = Memo::new(move |_| waiting.read().step());
    let page = Page { session, login, waiting, step, looks: RwSignal::new(0) };
    page.keep_looking();
    let is_unknown = Memo::new(move |_| waiting.read().id.is_none());
    live(move || match phase.get() {
        Load::Loading => view! { <Loading what="what is waiting" /> }.into_any(),
        Load::Failed(reason) => view! { <Failure reason /> }.into_any(),
        Load::Ready(()) => untrack(|| {
            let unsearched = Signal::derive(move || search.read().1);
            vec![page.sums(unsearched), live(move || is_unknown.get().then(ask_again)), page.steps()]
                .into_any()
        }),
    })
}

impl Page {
    /// The action relays the link and sends the fee while the page is open, and a mere transfer changes no case.
    fn keep_looking(self) {
        Effect::new(move || {
            self.step.track();
            self.looks.set(0);
        });
        spawn(async move {
            let mut rested = 0;
            loop {
                sleep(1000).await;
                let (Some(step), Some(looks)) =
                    (self.step.try_get_untracked(), self.looks.try_get_untracked())
                else {
                    return;
                };
                rested += 1;
                if is_hidden() {
                    // They are away on GitHub, and expect news when they are back.
                    self.looks.set(0);
                } else if rested >= collecting::pause(looks)
                    && !matches!(step, Step::Nothing | Step::Connect | Step::Withdraw(_))
                    && self.session.client().has_room_to_spare()
                {
                    rested = 0;
                    self.looks.set(looks + 1);
                    self.session.refresh();
                }
            }
        });
    }
}
