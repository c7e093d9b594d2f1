//! Linking a GitHub account to an address with a gist, which also collects the pay that is held for it.

use escrow::read::LinkFile;
use escrow::{Author, Command, HeldPay, Refusal};
use leptos::prelude::*;
use workflow::input;
use workflow::linking;
use workflow::outbox::Order;
use workflow::succession;

use crate::browser::{href, spawn};
use crate::session::{Session, complaint};
use crate::ui::kept::kept;
use crate::ui::parts::{busy, live, notice, paragraph};
use crate::ui::stranger::{outside_link, prose};
use crate::ui::{Button, CopyButton, Field, Form, Loading, Look, Panel, Tone, until_connected, when_loaded};

#[derive(Clone, Default, PartialEq)]
enum Lookup {
    #[default]
    Idle,
    Asking(String),
    Found(Author),
    /// GitHub did not answer for this login. Linking can go ahead, since validators ask it for themselves.
    Unanswered {
        login: String,
        why: String,
    },
}

/// `asked` is the login that a link names, or empty.
pub(super) fn panel(session: Session, asked: String) -> AnyView {
    // Kept, since the user leaves for GitHub half way through.
    let (typed, gist) = (kept("draft.link.login".into(), ""), kept("draft.link.gist".into(), ""));
    let (lookup, problem) = (RwSignal::new(Lookup::Idle), RwSignal::new(None));
    let look_up = move || {
        let login = input::login(&typed.read_untracked());
        problem.set(login.clone().err());
        lookup.set(login.clone().map_or(Lookup::Idle, Lookup::Asking));
        let Ok(login) = login else { return };
        spawn(async move {
            let found =
                normalize::replay(|url| session.read_forge(url), |web| linking::find_account(web, &login))
                    .await;
            if lookup.try_get_untracked() == Some(Lookup::Asking(login.clone())) {
                lookup.set(match found {
                    Ok(author) => Lookup::Found(author),
                    Err(error) if error.is_temporary() => {
                        Lookup::Unanswered { login, why: error.to_string() }
                    }
                    Err(error) => {
                        problem.set(Some(error.to_string()));
                        Lookup::Idle
                    }
                });
            }
        });
    };
    if !asked.is_empty() {
        typed.set(asked);
    }
    // A sandbox answers for its sample accounts, so the first look-up waits until it is known to be one.
    let is_connected = Memo::new(move |_| session.has_met_node());
    let was_given = !typed.read_untracked().is_empty();
    Effect::new(move || {
        if was_given && is_connected.get() {
            look_up();
        }
    });

    let found = move || match lookup.get() {
        Lookup::Idle if was_given && !is_connected.get() => until_connected(session, "what is held"),
        Lookup::Idle => ().into_any(),
        Lookup::Asking(_) => view! { <Loading what="the account on GitHub" /> }.into_any(),
        Lookup::Found(author) => {
            untrack(|| vec![standing(session, author.clone()), steps(session, author.login, gist)].into_any())
        }
        Lookup::Unanswered { login, why } => {
            let warning = notice(Tone::Warn, format!("What is held for this account cannot be shown. {why}"));
            untrack(|| vec![warning, steps(session, login, gist)].into_any())
        }
    };
    let has_other_rules = Memo::new(move |_| session.has_other_rules());
    let content = move || {
        match has_other_rules.get() {
        true => paragraph("dim", "This contract is of an earlier version, which links no GitHub accounts."),
        false => view! {
            <Form name="GitHub login" on_submit=look_up>
                <p>"Link your GitHub account once, and the pay for your merged pull requests comes to you, whoever enters them."</p>
                <div class="with-button">
                    <Field label="GitHub login" value=typed problem placeholder="octocat" />
                    <Button>"Look up"</Button>
                </div>
            </Form>
            {live(found)}
        }
        .into_any(),
    }
    };
    view! { <Panel title="GitHub account" class="linking">{live(content)}</Panel> }.into_any()
}

/// Whom the account is linked to, and what is held for it.
fn standing(session: Session, author: Author) -> AnyView {
    let id = author.id;
    let link = session
        .read(move |contract| async move { Ok((contract.link(id).await?, contract.was_read_alone())) });
    let held = |HeldPay { case, entry }: HeldPay| {
        view! { <li><a href=href(&format!("/case/{case}?entry={entry}"))>{format!("Case #{case}, entry {entry}")}</a></li> }
    };
    when_loaded(link, "what is held", move |(file, is_alone): (LinkFile, bool)| {
        let carry = file.earlier.is_some().then(|| carrying(session, id));
        let standing = prose("bright", &linking::standing(&author, &file));
        view! {
            <div class="inset" role="status" data-testid="standing">
                {standing}
                <ul class="lines plain">{file.holds.into_iter().map(held).collect_view()}</ul>
                {is_alone.then(|| paragraph("caution", succession::READ_ALONE))}
            </div>
            {carry}
        }
        .into_any()
    })
}

/// Anyone may carry an earlier contract's link over, which also releases what is held.
fn carrying(session: Session, id: u64) -> AnyView {
    let is_busy = RwSignal::new(false);
    let press = move || {
        is_busy.set(true);
        session.attempt(async move {
            let outcome = session.perform(Order::plain(Command::CarryLink(id))).await;
            is_busy.try_set(false);
            outcome.err().as_ref().and_then(complaint).map_or(Ok(()), Err)
        });
    };
    view! { <div class="row"><Button disabled=is_busy on_press=press>"Carry the link over now"</Button></div> }.into_any()
}

pub(crate) fn steps(session: Session, login: String, gist: RwSignal<String>) -> AnyView {
    let place =
        Memo::new(move |_| Some((session.account()?, session.node.get()?.chain_id, session.contract.get()?)));
    live(move || {
        let Some((address, chain_id, contract)) = place.get() else {
            return paragraph("dim", "Choose the account that is to be paid, above: a wallet, or a burner.");
        };
        let text = normalize::link_text(&login, address, chain_id, contract);
        let role = untrack(|| session.actor_for(address)).map_or("", |actor| actor.name());
        let (first, copied) =
            (format!("Copy this text. It names your {role} account as the one to pay."), text.clone());
        let second =
            format!(", signed in to GitHub as {login}, paste the text, and choose Create public gist.");
        view! {
            <ol class="steps stack tight">
                <li>
                    <p>{first}</p>
                    <p class="verbatim" data-testid="gist-text">{text}</p>
                    <CopyButton text=copied label="Copy the text" />
                </li>
                <li>{outside_link("https://gist.github.com/", "Make a new gist")}{second}</li>
                <li>{untrack(|| sending(session, gist))}</li>
            </ol>
        }
        .into_any()
    })
}

fn sending(session: Session, gist: RwSignal<String>) -> AnyView {
    let (problem, is_busy) = (RwSignal::new(None), RwSignal::new(false));
    let outcome = RwSignal::new(None::<(Tone, String)>);
    let send = move || {
        let link = gist.get_untracked();
        problem
            .set(normalize::parse_gist(&link).err().map(|_| Refusal::InvalidGistUrl.sentence().to_owned()));
        if is_busy.get_untracked() || problem.read_untracked().is_some() {
            return;
        }
        outcome.set(None);
        is_busy.set(true);
        spawn(async move {
            let result = match session.perform(Order::link(&link)).await {
                Ok(_) => Some((Tone::Good, "The gist is accepted.".into())),
                Err(error) => complaint(&error).map(|why| (Tone::Bad, why)),
            };
            is_busy.try_set(false);
            outcome.try_set(result);
        });
    };
    view! {
        <Form name="Link the account" on_submit=send>
            <Field label="Link to the gist" value=gist problem keyboard="url" placeholder="gist.github.com/…" />
            {live(move || outcome.get().map(|(tone, text)| notice(tone, text)))}
            {live(move || is_busy.get().then(|| busy(session.waiting_for(None))))}
            <div class="row"><Button look=Look::Primary disabled=is_busy>"Link the account"</Button></div>
        </Form>
    }
    .into_any()
}
