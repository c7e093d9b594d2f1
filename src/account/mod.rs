//! An account's reputation, scores and cases, beside the leaderboard and the escrow's history.

mod chart;
mod csv;
mod statement;

use alloy_primitives::Address;
use escrow::{Account, Leader, Summary};
use leptos::prelude::*;
use leptos_router::hooks::use_params_map;
use workflow::sync::Connection;

use crate::browser::href;
use crate::docket::CaseRows;
use crate::session::{Session, use_session};
use crate::ui::parts::{Fact, amount, facts, figures, live, notice, paragraph, who};
use crate::ui::{Amount, Button, CopyButton, Empty, Failure, Loading, Panel, Title, Tone, when_loaded};

const LISTED_CASES: usize = 10;

#[component]
pub(crate) fn AccountScreen() -> impl IntoView {
    let (session, parameters) = (use_session(), use_params_map());
    let address = Memo::new(move |_| match parameters.read().get("address") {
        Some(text) => Some(normalize::parse_address(&text)),
        None => session.account().map(Ok),
    });
    let account = move || match address.get() {
        Some(Ok(address)) => untrack(|| account(session, address)),
        Some(Err(error)) => notice(Tone::Bad, error.sentence().into()),
        None => view! {
            <Panel title="Account">
                <Empty>
                    <p class="cursor">"Choose an account above, or follow any address, to see its record."</p>
                </Empty>
            </Panel>
        }
        .into_any(),
    };
    let leaders = session.read(|contract| async move { contract.leaderboard().await });
    let history = move || from_docket(session, |cases| chart::escrow(cases, untrack(|| session.now())));
    view! {
        <Title text="Account" unseen=true />
        {live(account)}
        <div class="columns">
            <Panel title="Leaderboard">{when_loaded(leaders, "the leaderboard", leaderboard)}</Panel>
            <Panel title="Escrow over time">{live(history)}</Panel>
        </div>
    }
}

/// Draws from every case's summary, once they have all been read: part of them would give wrong figures.
fn from_docket(session: Session, show: impl FnOnce(&[Summary]) -> AnyView) -> AnyView {
    let docket = session.docket.read();
    if docket.overview().is_some() && docket.missing() == 0 {
        return show(docket.rows());
    }
    match session.connection.get() {
        Connection::Stale(reason) => view! { <Failure reason /> }.into_any(),
        Connection::NoContract => show(&[]),
        _ => view! { <Loading what="the docket" /> }.into_any(),
    }
}

fn account(session: Session, address: Address) -> AnyView {
    let record = session.read(move |contract| async move { contract.account(address).await });
    let scores = session.read(move |contract| async move { contract.scores(address).await });
    let role = move || {
        session
            .actor_for(address)
            .map_or("ACCOUNT".into(), |actor| format!("YOUR ACCOUNT: {}", actor.name().to_uppercase()))
    };
    view! {
        <header>
            <p class="dim">{live(role)}</p>
            <p class="row">
                <span class="account-address">{address.to_string()}</span>
                <CopyButton text=address.to_string() label="Copy address" />
            </p>
        </header>
        <div class="columns">
            <Panel title="Reputation">{when_loaded(record, "the account", reputation)}</Panel>
            <Panel title="Scores">{when_loaded(scores, "the scores", |scores| chart::scores(&scores))}</Panel>
        </div>
        <Panel title="Cases">{live(move || from_docket(session, |all| cases(session, address, all)))}</Panel>
    }
    .into_any()
}

fn reputation(account: Account) -> AnyView {
    let count = |count: u32| count.to_string().into_any();
    let brief = |wei| view! { <Amount wei brief=true /> }.into_any();
    let headline = vec![
        ("Earned", brief(account.total_earned)),
        ("Tips", brief(account.total_tips)),
        ("Completed", count(account.tasks_completed)),
    ];
    let verdicts = format!(
        "{} approved, {} partial, {} rejected",
        account.tasks_approved, account.tasks_partial, account.tasks_rejected
    );
    let mut list: Vec<Fact> = vec![
        ("Milestones judged", verdicts.into_any()),
        ("Revisions asked", count(account.revisions_requested)),
        ("Claims", format!("{} open, {} lapsed", account.open_claims, account.claims_lapsed).into_any()),
        (
            "Cases created",
            format!("{}, of which {} canceled", account.tasks_created, account.tasks_canceled).into_any(),
        ),
        ("Paid to workers", amount(account.total_paid)),
        ("Refunded", amount(account.total_refunded)),
    ];
    list.extend((account.credit > 0).then(|| ("To withdraw", amount(account.credit))));
    view! { {figures(headline)}{facts(list)} }.into_any()
}

fn cases(session: Session, address: Address, all: &[Summary]) -> AnyView {
    let own: Vec<&Summary> = all.iter().filter(|case| case.involves(address)).collect();
    if csv::case_ids(session, address, all).is_empty() {
        return paragraph("dim", "This account has no part in any case yet.");
    }
    let is_exporting = RwSignal::new(false);
    let export = move || {
        is_exporting.set(true);
        session.attempt(async move {
            let outcome = csv::export(session, address).await;
            is_exporting.try_set(false);
            outcome.map_err(|why| format!("Nothing was exported. {why}"))
        });
    };
    let more = (own.len() > LISTED_CASES).then(
        || view! { <a href=href(&format!("/?q={address}"))>{format!("All {} in the docket", own.len())}</a> },
    );
    let cases: Vec<_> = own.into_iter().take(LISTED_CASES).cloned().collect();
    view! {
        {(!cases.is_empty()).then(|| view! { <CaseRows cases /> })}
        <div class="row"><Button on_press=export disabled=is_exporting>"Export as CSV"</Button>{more}</div>
    }
    .into_any()
}

fn leaderboard(leaders: Vec<Leader>) -> AnyView {
    if leaders.is_empty() {
        return paragraph("dim", "Nobody has been paid yet.");
    }
    let row = |(leader, rank): (Leader, u32)| {
        view! {
            <tr>
                <td class="dim">{rank.to_string()}</td>
                <td>{who(leader.address)}</td>
                <td><Amount wei=leader.total_earned brief=true /></td>
                <td>{leader.tasks_completed.to_string()}</td>
            </tr>
        }
    };
    view! {
        <table class="leaders">
            <thead><tr><th>"No."</th><th>"Worker"</th><th>"Earned"</th><th>"Completed"</th></tr></thead>
            <tbody>{leaders.into_iter().zip(1..).map(row).collect_view()}</tbody>
        </table>
        {paragraph("hint", "Ranked by pay from other people's cases. Tips do not count.")}
    }
    .into_any()
}
