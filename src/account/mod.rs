//! An account's reputation, ledger and cases, beside the leaderboard and the linking of a GitHub account.

mod chart;
mod earlier;
mod leaderboard;
mod ledger;
pub(crate) mod linking;

use std::collections::BTreeSet;

use alloy_primitives::Address;
use client::Scope;
use escrow::read::LedgerRow;
use escrow::{Account, CaseId, Summary};
use leptos::prelude::*;
use workflow::succession;
use workflow::sync::Connection;

use crate::browser::href;
use crate::browser::location::use_location;
use crate::docket::CaseRows;
use crate::on_demand::use_subject;
use crate::session::{Load, Reading, Session, use_session};
use crate::ui::parts::{Fact, amount, button, facts, figures, live, paragraph, row};
use crate::ui::{Amount, CopyButton, Empty, Failure, Loading, Look, Panel, Title, broken_link, when_loaded};

const LISTED_CASES: usize = 10;

#[component]
pub(crate) fn AccountScreen() -> impl IntoView {
    let (session, subject, location) = (use_session(), use_subject(), use_location());
    let address = Memo::new(move |_| match subject.read().as_str() {
        "" => session.account().map(Ok),
        text => Some(normalize::parse_address(text)),
    });
    let account = move || match address.get() {
        Some(Ok(address)) => untrack(|| account(session, address)),
        Some(Err(error)) => broken_link(error.sentence()),
        None => view! {
            <Panel title="Account">
                <Empty>
                    <p class="cursor">"Choose an account above, or follow any address, to see its record."</p>
                </Empty>
            </Panel>
        }
        .into_any(),
    };
    // Someone whom held pay has led here came for the linking, so it stands first.
    let asked = Memo::new(move |_| location.parameter("link"));
    let is_offered = Memo::new(move |_| {
        let is_own = address.get() == session.account().map(Ok);
        is_own && asked.read().is_none() && !session.has_other_rules()
    });
    let linking = move |login: String| untrack(|| linking::panel(session, login));
    view! {
        <Title text="Account" unseen=true />
        {live(move || asked.get().map(linking))}
        {live(account)}
        <div class="columns">
            {leaderboard::panel(session)}
            {live(move || is_offered.get().then(String::new).map(linking))}
        </div>
    }
}

fn account(session: Session, address: Address) -> AnyView {
    let record = session.read(move |contract| async move {
        Ok((contract.account(address).await?, contract.was_read_alone()))
    });
    let scores = session.read(move |contract| async move {
        Ok((contract.scores(address).await?, contract.was_read_alone()))
    });
    let record = when_loaded(record, "the account", move |(account, is_alone)| {
        vec![reputation(account), reach(session, is_alone)].into_any()
    });
    let scores = when_loaded(scores, "the scores", move |(scores, is_alone)| {
        vec![chart::scores(&scores), reach(session, is_alone)].into_any()
    });
    let progress = ledger::Progress::default();
    let ledger = session.read(move |contract| progress.read(contract, address));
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
            <Panel title="Reputation">{record}</Panel>
            <Panel title="Scores">{scores}</Panel>
        </div>
        {earlier::panel(session, address)}
        {ledger::panel(session, address, ledger, progress)}
        <Panel title="Cases">{cases(session, address, ledger)}</Panel>
    }
    .into_any()
}

/// Says whether a record takes in earlier deployments. `is_alone` means that it had to be read without them.
fn reach(session: Session, is_alone: bool) -> AnyView {
    live(move || match &*session.lineage.read() {
        lineage if is_alone || (lineage.earlier.is_empty() && lineage.gap.is_some()) => {
            Some(paragraph("caution", succession::READ_ALONE))
        }
        lineage => {
            (!lineage.earlier.is_empty()).then(|| paragraph("hint", "Earlier contracts are included."))
        }
    })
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
        ("Entries judged", verdicts.into_any()),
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

/// Those that the docket lists under the account, and any other in which its money moved, as by a tip.
fn cases(session: Session, address: Address, ledger: Reading<Vec<LedgerRow>>) -> AnyView {
    let in_ledger = Memo::new(move |_| match &*ledger.read() {
        Load::Ready(rows) => Some(rows.iter().filter_map(|row| row.line.case).collect::<BTreeSet<CaseId>>()),
        Load::Failed(_) => Some(BTreeSet::new()),
        Load::Loading => None,
    });
    let part = Memo::new(move |_| Scope::Part {
        accounts: vec![address],
        cases: in_ledger.get().into_iter().flatten().collect(),
    });
    Effect::new(move || {
        session.own_part.set(part.get());
        session.fill_docket();
    });
    // `None` until all of them have been read.
    let own = Memo::new(move |_| {
        let (docket, in_ledger) = (session.docket.read(), in_ledger.get()?);
        let is_own = |case: &&Summary| case.involves(address) || in_ledger.contains(&case.id);
        docket.covers(&part.read()).then(|| docket.rows().iter().filter(is_own).cloned().collect::<Vec<_>>())
    });
    let listed = RwSignal::new(LISTED_CASES);
    live(move || match own.get() {
        Some(own) if own.is_empty() => match &*ledger.read() {
            Load::Failed(_) => paragraph("dim", "None is known, but the ledger could not be read."),
            _ => paragraph("dim", "This account has no part in any case here yet."),
        },
        Some(mut cases) => {
            let count = cases.len();
            cases.truncate(listed.get());
            let more = (count > cases.len()).then(|| {
                row(vec![
                    button(Look::Plain, "Show older", move || *listed.write() += 3 * LISTED_CASES),
                    view! { <a href=href(&format!("/?q={address}"))>"Search them in the docket"</a> }
                        .into_any(),
                    paragraph("dim", format!("{} of {count}", cases.len())),
                ])
            });
            view! { <CaseRows cases />{more} }.into_any()
        }
        None => match session.connection.get() {
            Connection::Stale(reason) => view! { <Failure reason /> }.into_any(),
            Connection::NoContract => paragraph("dim", "No contract is set for this network."),
            _ => view! { <Loading what="the docket" /> }.into_any(),
        },
    })
}
