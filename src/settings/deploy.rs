//! Deploying a contract of one's own. An interrupted deployment resumes in any tab.

use alloy_primitives::Address;
use client::Deployment;
use leptos::prelude::*;
use normalize::text::trim;
use workflow::format::counted;
use workflow::input::{address, addresses};
use workflow::outbox::{self, Unfinished};
use workflow::succession;

use super::Report;
use crate::browser::{href, restart_at, site_path};
use crate::session::{Place, Question, Session, Visitor, fetch_bytes, stopped, use_session};
use crate::ui::kept::kept;
use crate::ui::parts::{button, live, row};
use crate::ui::{Button, Field, Form, Look, Panel};

/// What is to be deployed. What it leaves out comes from the predecessor, if there is one.
#[derive(Default)]
struct Plan {
    jurors: Vec<Address>,
    treasury: Option<Address>,
    predecessor: Option<Address>,
    /// The address of an unfinished deployment to go on with.
    begun: Option<Address>,
}

#[component]
pub(super) fn DeployPanel() -> impl IntoView {
    let session = use_session();
    let (jurors, predecessor) = (kept("draft.deploy.jurors".into(), ""), RwSignal::new(String::new()));
    let (problem, predecessor_problem, report) =
        (RwSignal::new(None), RwSignal::new(None), Report::default());
    let start = move |roster: Result<Vec<Address>, String>, plan: Plan| {
        problem.set(roster.clone().err());
        if let Ok(jurors) = roster {
            report.on(async move {
                let failure =
                    deploy(session, Plan { jurors, ..plan }).await.err().map(|error| error.to_string());
                // An upload takes minutes, and the user may be on another screen by now.
                if report.is_busy.is_disposed() {
                    session.alert.set(
                        failure
                            .as_ref()
                            .filter(|why| !why.is_empty())
                            .map(|why| format!("The deployment stopped. {why} Settings can resume it.")),
                    );
                }
                failure.map_or(Ok(String::new()), Err)
            });
        }
    };
    let is_successor = move || !trim(&predecessor.read()).is_empty();
    let submit = move || {
        let named = is_successor().then(|| address(&predecessor.read())).transpose();
        predecessor_problem.set(named.clone().err());
        if let Ok(predecessor) = named {
            start(roster(session, &jurors.read(), predecessor), Plan { predecessor, ..Plan::default() });
        }
    };
    let unfinished = Memo::new(move |_| unfinished(session).filter(|_| !report.is_busy.get()));
    let resume = move |Unfinished { jurors: stored, treasury, predecessor, address, .. }| {
        // The burners are no default here, since the deployment was begun with jurors of its own.
        let roster = move || match addresses(&jurors.read_untracked())? {
            typed if !typed.is_empty() => valid(typed),
            _ if stored.is_empty() => Err("Enter this deployment's jurors again.".into()),
            _ => Ok(stored.clone()),
        };
        let plan = move || Plan { treasury, predecessor, begun: address, ..Plan::default() };
        button(Look::Primary, "Resume the deployment", move || start(roster(), plan()))
    };
    let present = Memo::new(move |_| session.contract.get().filter(|_| !session.is_read_only()));
    let succeed = move |present: Address| {
        row(vec![button(Look::Quiet, "Succeed this contract", move || {
            predecessor.set(present.to_string());
            predecessor_problem.set(None);
        })])
    };
    let label = move || match (report.is_busy.get(), is_successor()) {
        (true, _) => "Deploying…",
        (false, true) => "Deploy a successor",
        (false, false) => "Deploy a contract",
    };
    view! {
        <Panel title="Deploy">
            <Form name="Deploy" on_submit=move || untrack(submit)>
                <p>"Put a contract of your own on this network. The acting account becomes its owner."</p>
                <div>
                    <Field
                        label="Predecessor (optional)" value=predecessor problem=predecessor_problem placeholder="0x"
                        hint="The contract that the new one replaces, and whose records it keeps."
                    />
                    {live(move || present.get().map(succeed))}
                </div>
                <Field
                    label="Jurors" value=jurors problem rows=3
                    hint="Three or more addresses, one to a line. Empty means the predecessor's, \
                        or else your burner Jurors, which suits a demo only."
                />
                <div class="row">
                    {live(move || unfinished.get().map(resume))}
                    <Button disabled=report.is_busy>{live(label)}</Button>
                </div>
            </Form>
            {report.view()}
        </Panel>
    }
}

/// Empty for the predecessor's.
fn roster(session: Session, typed: &str, predecessor: Option<Address>) -> Result<Vec<Address>, String> {
    match addresses(typed)? {
        jurors if !jurors.is_empty() => valid(jurors),
        _ if predecessor.is_some() => Ok(Vec::new()),
        _ => valid(session.burner_jurors().unwrap_or_default()),
    }
}

fn valid(jurors: Vec<Address>) -> Result<Vec<Address>, String> {
    escrow::valid_roster(jurors).map_err(|refusal| refusal.sentence().into())
}

fn unfinished(session: Session) -> Option<Unfinished> {
    let (history, account) = (session.history.read(), session.account()?);
    // Format 1 stored only its transactions. Its last deployment is unfinished if the app was never pointed at it.
    let from_format_1 = || {
        let last = history.iter().find(|entry| entry.record.deploys && entry.record.from == account)?;
        let address = last.record.contract.filter(|_| last.call.is_none() && last.record.result().is_ok())?;
        let was_used = Place::saved().iter().any(|place| place.contract() == Some(address));
        (!was_used).then(|| Unfinished::new(Vec::new(), Some(address)))
    };
    session.outbox().unfinished_deployment(account).ok()?.or_else(from_format_1)
}

async fn artifact(path: &str) -> Result<Vec<u8>, String> {
    fetch_bytes(&site_path(path))
        .await
        .filter(|bytes| bytes.starts_with(b"\0asm"))
        .ok_or_else(|| format!("{path} could not be loaded from this site. Try again."))
}

async fn deploy(session: Session, plan: Plan) -> outbox::Result<()> {
    let Plan { mut jurors, mut treasury, predecessor, begun } = plan;
    session.vouch_for_place().await?;
    let (outbox, mut visitor) = (session.outbox(), Visitor::new(session, session.acting_actor()?)?);
    let (owner, mut notes) = (visitor.account.address(), Vec::new());
    if let Some(predecessor) = predecessor {
        let replacing = succession::replacing(&session.client(), owner, predecessor).await?;
        if jurors.is_empty() {
            jurors = replacing.jurors;
        }
        treasury = treasury.or(Some(replacing.treasury));
        notes = [vec![succession::CARRIES_OVER.into()], replacing.warnings].concat();
    }
    let (code, loader) = (
        artifact("/contract.wasm").await.map_err(stopped)?,
        artifact("/loader.wasm").await.map_err(stopped)?,
    );
    let treasury = treasury.unwrap_or(owner);
    let deployment = Deployment { code: &code, loader: &loader, jurors: &jurors, treasury, predecessor };
    let transactions = counted(deployment.transactions(&session.client().node().await?), "transaction");
    notes.push(format!("It takes {transactions}. Any fee below is for each one."));
    let burners = untrack(|| session.burner_jurors()).unwrap_or_default();
    let juror = |juror: &Address| (if burners.contains(juror) { "Burner juror" } else { "Juror" }, *juror);
    let facts =
        predecessor.map(|address| ("Predecessor", address)).into_iter().chain([("Treasury", treasury)]);
    visitor.question = Some(Question {
        title: if predecessor.is_some() { "Deploy a successor?" } else { "Deploy a contract?" }.into(),
        text: notes.join("\n\n"),
        facts: facts
            .chain(jurors.iter().map(juror))
            .map(|(name, address)| (name, address.to_string()))
            .collect(),
        yes: "Deploy".into(),
        danger: false,
    });
    let deployed = outbox.deploy(&visitor, &deployment, begun).await?;
    let place = session.place.with_contract(deployed.address);
    place.save().map_err(stopped)?;
    outbox.acknowledge_deployment(deployed);
    match predecessor {
        // Its predecessor is yet to be retired. Without the place in it, this link would only scroll the page.
        Some(_) => drop(window().location().assign(&place.link_to(&href("/settings#deployments")))),
        None => restart_at("/"),
    }
    Ok(())
}
