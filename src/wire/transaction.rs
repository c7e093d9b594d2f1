//! One transaction: its outcome, stages, votes and transfers.

use client::{B256, Ballot, Record, Stage, State, Transfer, Vote};
use leptos::prelude::*;
use workflow::format::short_address;
use workflow::outbox::Entry;
use workflow::wording;

use crate::browser::href;
use crate::session::Session;
use crate::ui::elsewhere::case_link;
use crate::ui::parts::{amount, facts, who};
use crate::ui::{Moment, Tag, Tone};

pub(super) fn view(session: Session, Entry { record, subject, .. }: Entry) -> AnyView {
    // Only what is under way follows the clock, so that a link in a finished one keeps the focus.
    let now = if record.stage.is_decided() { 0 } else { session.wall_clock.get() };
    let (word, (tone, note)) = (wording::outcome(&record), tone_and_note(&record, now));
    let opened = record
        .result()
        .ok()
        .and_then(|returned| returned.as_u64())
        .filter(|_| record.value > 0 && !record.deploys);
    let case = subject.case.or(opened);
    let elsewhere = record.contract.filter(|contract| Some(*contract) != session.contract.get());

    let mut list = vec![("From", who(record.from))];
    for (name, wei) in [("Value", record.value), ("Fee deposit", record.fee)] {
        list.extend((wei > 0).then(|| (name, amount(wei))));
    }
    list.push(("Stages", stages(&record)));
    if !record.votes.is_empty() {
        list.push(("Votes", view! { <Votes votes=record.votes.clone() /> }.into_any()));
    }
    list.extend(record.transfers.iter().map(|sent| ("Transfer", transfer(session, *sent))));
    let contract = record.contract.filter(|_| record.deploys).or(elsewhere);
    list.extend(contract.map(|address| ("Contract", address.to_string().into_any())));
    list.extend(elsewhere.and(case).map(|id| ("Case", case_link(elsewhere, id))));
    list.extend(record.id.or(record.hash).map(|id| ("Id", explorer_link(session, id))));

    let label = view! { <bdi>{record.label}</bdi> };
    let label = match case.filter(|_| elsewhere.is_none()) {
        Some(id) => view! { <a href=href(&format!("/case/{id}")) data-row="">{label}</a> }.into_any(),
        None => label.into_any(),
    };
    view! {
        <div class="row spread">
            <h3 class="row">
                <Tag tone text=word />
                {label}
            </h3>
            <span class="dim"><Moment at=record.created_at /></span>
        </div>
        {note.map(|note| view! { <p class=format!("prose {}", tone.class())>{note}</p> })}
        {facts(list)}
    }
    .into_any()
}

fn tone_and_note(record: &Record, now: u64) -> (Tone, Option<String>) {
    match record.state() {
        State::Succeeded(_) => (Tone::Good, None),
        State::Failed(failure) => (Tone::of_failure(failure), Some(failure.message.clone())),
        State::Waiting => (Tone::Info, wording::waiting_for(record, now)),
    }
}

fn stages(record: &Record) -> AnyView {
    let seen = record.trail.iter().map(|step| {
        let seconds = step.at.saturating_sub(record.created_at);
        (step.stage.name(), if seconds > 0 { format!(" +{seconds}s") } else { String::new() })
    });
    let ahead = (!record.stage.is_final()).then_some(("", "… finalized".to_owned()));
    let stage =
        |(name, note): (&'static str, String)| view! { <li>{name}<span class="dim">{note}</span></li> };
    view! { <ol class="stages plain">{seen.chain(ahead).map(stage).collect_view()}</ol> }.into_any()
}

/// How each validator voted in a transaction's last round.
#[component]
pub(crate) fn Votes(votes: Vec<Vote>) -> impl IntoView {
    let vote = |Vote { validator, ballot }| {
        let tone = match ballot {
            Ballot::Agree => Tone::Good,
            Ballot::Disagree => Tone::Bad,
            Ballot::Timeout => Tone::Warn,
            Ballot::Idle => Tone::Dim,
        };
        view! { <li title=format!("Validator {}", short_address(validator))><Tag tone text=ballot.name() /></li> }
    };
    view! { <ul class="votes plain" aria-label="Validators' votes">{votes.into_iter().map(vote).collect_view()}</ul> }
}

fn transfer(session: Session, Transfer { to, value, id, stage }: Transfer) -> AnyView {
    let (tone, text) = match stage {
        Stage::Finalized => (Tone::Good, "delivered"),
        stage if stage.is_final() => (Tone::Bad, "not delivered"),
        _ => (Tone::Info, "pending"),
    };
    view! {
        <p>{amount(value)}" to "{who(to)}" "<Tag tone text /></p>
        {id.map(|id| explorer_link(session, id))}
    }
    .into_any()
}

fn explorer_link(session: Session, id: B256) -> AnyView {
    match session.place.network().transaction_link(id) {
        Some(link) => {
            view! { <a class="hint" href=link target="_blank" rel="noreferrer">{id.to_string()}</a> }
                .into_any()
        }
        None => view! { <span class="hint">{id.to_string()}</span> }.into_any(),
    }
}
