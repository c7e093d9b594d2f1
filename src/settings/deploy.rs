//! Deploying a contract of one's own. Its progress is on the chain and in the history, so it resumes anywhere.

use alloy_primitives::Address;
use client::{Deployment, State};
use leptos::prelude::*;
use workflow::format::counted;
use workflow::input::addresses;

use super::Report;
use crate::browser::{href, restart_at};
use crate::session::{Place, Session, Setback, Subject, fetch, use_session};
use crate::ui::kept::kept;
use crate::ui::parts::{button, live};
use crate::ui::{Button, Field, Form, Look, Panel, Question};

#[component]
pub(super) fn DeployPanel() -> impl IntoView {
    let session = use_session();
    // The roster is set by the last step, so it has to outlast a reload in mid-upload.
    let jurors = kept("draft.deploy.jurors".into(), "");
    let (problem, report) = (RwSignal::new(None), Report::default());
    let start = move |earlier: Option<Address>| {
        let roster = untrack(|| roster(session, &jurors.read()));
        problem.set(roster.clone().err());
        if let Ok(roster) = roster {
            report.on(async move {
                deploy(session, roster, earlier)
                    .await
                    .map(|()| String::new())
                    .map_err(|setback| setback.message)
            });
        }
    };
    let unfinished = Memo::new(move |_| unfinished(session).filter(|_| !report.is_busy.get()));
    let resume = move |address| button(Look::Primary, "Resume the deployment", move || start(Some(address)));
    let label = move || if report.is_busy.get() { "Deploying…" } else { "Deploy a contract" };
    view! {
        <Panel title="Deploy">
            <Form name="Deploy" on_submit=move || start(None)>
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
    escrow::valid_roster(jurors).map_err(|refusal| refusal.sentence().into())
}

/// The address of the acting account's last deployment, if the app has never been pointed at it.
fn unfinished(session: Session) -> Option<Address> {
    let (history, account) = (session.history.read(), session.account()?);
    let last = &history.iter().find(|entry| entry.record.deploys && entry.record.from == account)?.record;
    let address = last.contract.filter(|_| matches!(last.state(), State::Succeeded(_)))?;
    (!Place::saved().iter().any(|place| place.contract() == Some(address))).then_some(address)
}

async fn artifact(path: &str) -> Result<Vec<u8>, String> {
    let bytes = async { fetch(&href(path), None).await.ok()?.binary().await.ok() }.await;
    bytes
        .filter(|bytes| bytes.starts_with(b"\0asm"))
        .ok_or_else(|| format!("{path} could not be loaded from this site. Try again."))
}

async fn deploy(session: Session, jurors: Vec<Address>, mut address: Option<Address>) -> Result<(), Setback> {
    session.vouch_for_place().await?;
    let (client, (_, account)) = (session.client(), session.acting_signer()?);
    let (code, loader) = (artifact("/contract.wasm").await?, artifact("/loader.wasm").await?);
    let deployment =
        Deployment { code: &code, loader: &loader, jurors: &jurors, treasury: account.address() };
    let transactions = deployment.transactions(&client.node().await?);

    let burners = untrack(|| session.burner_jurors()).unwrap_or_default();
    let role = |juror: &Address| if burners.contains(juror) { "Burner juror" } else { "Juror" };
    let mut agreed_fee = None;
    while let Some(write) = client.deploy_step(&deployment, address).await? {
        let quote = client.quote(account.address(), write).await?;
        // Asked once for the whole upload, and again only if a step costs more.
        if agreed_fee.is_none_or(|fee| quote.fee() > fee) {
            let text =
                format!("It takes {}. Any fee below is for each one.", counted(transactions, "transaction"));
            let facts = jurors.iter().map(|juror| (role(juror), juror.to_string())).collect();
            let question = Question {
                title: "Deploy a contract?".into(),
                text,
                facts,
                yes: "Deploy".into(),
                danger: false,
            };
            session.agree_to(&quote, Some(question)).await?;
            agreed_fee = Some(quote.fee());
        }
        let record = session.send(&account, &quote, &Subject::default(), None).await?;
        record.result()?;
        address = Some(
            record.contract.ok_or("The node did not say where the contract is. See the wire.".to_owned())?,
        );
    }
    Place { contract: address.unwrap_or_default().to_string(), ..session.place.clone() }.save()?;
    restart_at("/");
    Ok(())
}
