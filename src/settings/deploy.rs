//! Deploying a contract of one's own. An interrupted deployment resumes in any tab.

use alloy_primitives::Address;
use client::Deployment;
use leptos::prelude::*;
use workflow::format::counted;
use workflow::input::addresses;
use workflow::outbox::{self, Unfinished};

use super::Report;
use crate::browser::{href, restart_at};
use crate::session::{Place, Question, Session, Visitor, fetch, stopped, use_session};
use crate::ui::kept::kept;
use crate::ui::parts::{button, live};
use crate::ui::{Button, Field, Form, Look, Panel};

#[component]
pub(super) fn DeployPanel() -> impl IntoView {
    let session = use_session();
    let jurors = kept("draft.deploy.jurors".into(), "");
    let (problem, report) = (RwSignal::new(None), Report::default());
    let start = move |roster: Result<Vec<Address>, String>, begun: Option<Address>| {
        problem.set(roster.clone().err());
        if let Ok(roster) = roster {
            report.on(async move {
                let failure = deploy(session, roster, begun).await.err().map(|error| error.to_string());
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
    let unfinished = Memo::new(move |_| unfinished(session).filter(|_| !report.is_busy.get()));
    let resume = move |Unfinished { jurors: stored, address, .. }| {
        // The burners are no default here, since the deployment was begun with jurors of its own.
        let roster = move || match addresses(&jurors.read_untracked())? {
            typed if !typed.is_empty() => valid(typed),
            _ if stored.is_empty() => Err("Enter this deployment's jurors again.".into()),
            _ => Ok(stored.clone()),
        };
        button(Look::Primary, "Resume the deployment", move || start(roster(), address))
    };
    let label = move || if report.is_busy.get() { "Deploying…" } else { "Deploy a contract" };
    view! {
        <Panel title="Deploy">
            <Form name="Deploy" on_submit=move || start(untrack(|| roster(session, &jurors.read())), None)>
                <p>"Put a contract of your own on this network. The acting account becomes its owner and treasury."</p>
                <Field
                    label="Jurors" value=jurors problem rows=3
                    hint="Three or more addresses, one to a line. Empty means your burner Jurors, which suits a demo only."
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

fn roster(session: Session, typed: &str) -> Result<Vec<Address>, String> {
    let jurors = addresses(typed)?;
    let jurors = if jurors.is_empty() { session.burner_jurors().unwrap_or_default() } else { jurors };
    valid(jurors)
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
    let bytes = async { fetch(&href(path), None).await.ok()?.binary().await.ok() }.await;
    bytes
        .filter(|bytes| bytes.starts_with(b"\0asm"))
        .ok_or_else(|| format!("{path} could not be loaded from this site. Try again."))
}

async fn deploy(session: Session, jurors: Vec<Address>, begun: Option<Address>) -> outbox::Result<()> {
    session.vouch_for_place().await?;
    let (outbox, mut visitor) = (session.outbox(), Visitor::new(session, session.acting_actor()?)?);
    let (code, loader) = (
        artifact("/contract.wasm").await.map_err(stopped)?,
        artifact("/loader.wasm").await.map_err(stopped)?,
    );
    let deployment = Deployment {
        code: &code,
        loader: &loader,
        jurors: &jurors,
        treasury: visitor.account.address(),
        predecessor: None,
    };
    let transactions = counted(deployment.transactions(&session.client().node().await?), "transaction");
    let burners = untrack(|| session.burner_jurors()).unwrap_or_default();
    let role = |juror: &Address| if burners.contains(juror) { "Burner juror" } else { "Juror" };
    visitor.question = Some(Question {
        title: "Deploy a contract?".into(),
        text: format!("It takes {transactions}. Any fee below is for each one."),
        facts: jurors.iter().map(|juror| (role(juror), juror.to_string())).collect(),
        yes: "Deploy".into(),
        danger: false,
    });
    let deployed = outbox.deploy(&visitor, &deployment, begun).await?;
    Place { contract: deployed.address.to_string(), ..session.place.clone() }.save().map_err(stopped)?;
    outbox.acknowledge_deployment(deployed);
    restart_at("/");
    Ok(())
}
