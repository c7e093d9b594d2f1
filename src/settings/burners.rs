//! The burners: their balances, and exporting, importing and replacing their keys.

use alloy_primitives::Address;
use leptos::prelude::*;
use workflow::format::short_address;

use super::Report;
use crate::browser::download;
use crate::session::{Actor, Burners, Question, Session, use_session};
use crate::ui::parts::{button, live, notice, row};
use crate::ui::{Amount, Button, CopyButton, Field, Form, Look, Panel, Tone};

const FILE_NAME: &str = "proofworks-burners.json";

#[component]
pub(super) fn BurnerPanel() -> impl IntoView {
    let session = use_session();
    let report = Report::default();
    let own = Memo::new(move |_| {
        let mut own = session.own_accounts();
        own.retain(|(actor, _)| *actor != Actor::Wallet);
        own
    });
    let renew = move || report.on(replace(session, Burners::random()));
    let export = move || {
        if let Some(text) = Burners::stored() {
            download(FILE_NAME, &text);
        }
    };
    let keys =
        move || [button(Look::Plain, "Export keys", export), button(Look::Danger, "Make new burners", renew)];
    let content = move || match (own.get(), Burners::load()) {
        (_, Err(why)) => vec![notice(Tone::Bad, why), row(keys().into())],
        (own, _) if own.is_empty() => {
            vec![row(vec![button(Look::Plain, "Make burners", move || {
                session.attempt(session.use_burners())
            })])]
        }
        (own, _) => {
            let addresses: Vec<Address> = own.iter().map(|(_, address)| *address).collect();
            let fund = move || {
                let funded = session.fund(addresses.clone());
                report.on(async move { funded.await.map(|()| "The faucet has paid each burner.".into()) });
            };
            let top_up = report.button("Top up", fund);
            let lines: Vec<_> = own.into_iter().map(|own| line(session, own)).collect();
            vec![
                view! { <ul class="burners plain stack tight">{lines}</ul> }.into_any(),
                row([top_up].into_iter().chain(keys()).collect()),
            ]
        }
    };

    let (pasted, problem) = (RwSignal::new(String::new()), RwSignal::new(None));
    let import = move || {
        let burners = Burners::import(&pasted.read_untracked());
        problem.set(burners.clone().err());
        if let Ok(burners) = burners {
            report.on(async move {
                let done = replace(session, burners).await?;
                if !done.is_empty() {
                    pasted.try_set(String::new());
                }
                Ok(done)
            });
        }
    };
    view! {
        <Panel title="Burners">
            <p class="hint">
                "Five keys kept unencrypted in this browser, for test networks. \
                    Clearing the site's data erases them, so export any that matter."
            </p>
            {live(content)}
            <details>
                <summary>"Import keys"</summary>
                <Form name="Import keys" on_submit=import>
                    <Field
                        label="Exported keys" value=pasted problem rows=3
                        hint=format!("Paste the contents of {FILE_NAME}.")
                    />
                    <div class="row"><Button>"Import"</Button></div>
                </Form>
            </details>
            {report.view()}
        </Panel>
    }
}

fn line(session: Session, (actor, address): (Actor, Address)) -> AnyView {
    let balance =
        move || session.funds_of(address).map(|funds| view! { <Amount wei=funds.balance brief=true /> });
    view! {
        <li class="row spread">
            <span class="row">
                <span class="name bright">{actor.name()}</span>
                <span class="address" title=address.to_string()>{short_address(address)}</span>
                <CopyButton text=address.to_string() label="Copy" />
            </span>
            {live(balance)}
        </li>
    }
    .into_any()
}

/// Puts these keys in place, once the user has agreed to lose the present ones.
async fn replace(session: Session, burners: Burners) -> Result<String, String> {
    let present = Burners::stored();
    // The sandbox makes keys for its jurors unasked. Those that the user never took up are only set aside.
    let are_users_own = session.uses_burners.get_untracked() || Burners::load().is_err();
    if are_users_own && present.as_ref().is_some_and(|present| *present != burners.export()) {
        let question = Question::destructive(
            "Replace your burners?",
            "Whatever the present keys hold, and their part in any case, on every network, stays with those keys. \
             They are downloaded as a file first, which you can import to get them back.",
            "Download and replace",
        );
        if !session.confirm(question).await {
            return Ok(String::new());
        }
        download(FILE_NAME, &present.unwrap_or_default());
    }
    session.replace_burners(burners).await?;
    Ok("The burners are in place.".into())
}
