//! A sandbox's judge, its forges and its clock.

use leptos::prelude::*;
use normalize::Forge;
use serde_json::{Value, json};
use workflow::sync::Connection;

use super::Report;
use crate::browser::spawn;
use crate::browser::storage::Store;
use crate::session::{Judge, Session, address_key, parse_endpoint, use_session};
use crate::ui::format::moment;
use crate::ui::parts::{button, live, notice, row};
use crate::ui::{Button, Field, Form, Look, Panel, Tone};

#[component]
pub(super) fn SandboxPanel() -> impl IntoView {
    let session = use_session();
    view! {
        <div id="sandbox">
            <Panel title="Sandbox">
                {model(session)}
                {session.place.is_in_browser().then(|| Vec::from(Forge::ALL.map(forge)))}
                {clock(session)}
            </Panel>
        </div>
    }
}

fn model(session: Session) -> AnyView {
    let [url, name, key] = [(); 3].map(|()| RwSignal::new(String::new()));
    let [url_problem, name_problem] = [(); 2].map(|()| RwSignal::new(None));
    let judge = Memo::new(move |_| session.judge());
    Effect::new(move || {
        if let Judge::Model { url: saved_url, name: saved_name, .. } = judge.get() {
            url.set(saved_url);
            name.set(saved_name);
        }
    });
    let problem = RwSignal::new(None);
    let check = move || {
        let checked = judge.get();
        problem.set(None);
        if session.connection.get() == Connection::Live {
            spawn(async move {
                let why = session.check_judge().await;
                if judge.try_get_untracked() == Some(checked) {
                    problem.set(why);
                }
            });
        }
    };
    Effect::new(check);
    let report = Report::default();
    let set_judge = move |judge: Value| {
        report.on(async move {
            // The model's key goes to the node, so a node that only a link names must be trusted first.
            session.vouch_for_place().await.map_err(|error| error.to_string())?;
            session.steer_sandbox("sandbox_setJudge", judge.to_string()).await?;
            // Only the key may have changed.
            problem.try_set(session.check_judge().await);
            Ok(format!("The judge is now the {}.", untrack(|| session.judge().name())))
        });
    };
    let submit = move || {
        let [url, name] = [url, name].map(|field| normalize::clean_text(&field.read_untracked()));
        let url = parse_endpoint(&url);
        url_problem.set(url.clone().err());
        name_problem
            .set(name.is_empty().then(|| "Enter the model's name, as its server lists it.".to_owned()));
        if let Some(url) = url.ok().filter(|_| !name.is_empty()) {
            // Taken out of the field, or the next address would be sent this one's key.
            let key = normalize::clean_text(&std::mem::take(&mut *key.write()));
            set_judge(json!({ "url": url, "model": name, "key": (!key.is_empty()).then_some(key) }));
        }
    };
    let present = move || match judge.get() {
        Judge::Model { name, has_key: true, .. } => format!("Every validator asks {name}, with a saved key."),
        Judge::Model { name, .. } => format!("Every validator asks {name}."),
        _ => {
            "The offline checker judges. It is not AI, and decides only what can be checked literally.".into()
        }
    };
    let back_to_checker =
        move || button(Look::Plain, "Use the offline checker", move || set_judge(Value::Null));
    view! {
        <Form name="Model" on_submit=submit>
            <p>{live(present)}</p>
            {live(move || problem.get().map(|why| notice(Tone::Warn, why)))}
            <Field
                label="Model address" value=url problem=url_problem keyboard="url" placeholder="http://localhost:11434/v1"
                hint="Any OpenAI-compatible server: Ollama, llama.cpp or a hosted one."
            />
            <Field label="Model name" value=name problem=name_problem />
            <Field
                label="API key" value=key kind="password"
                hint="Optional. The sandbox keeps it, and sends it only to that address. Enter it again with each change."
            />
            <div class="row">
                <Button disabled=report.is_busy>"Use this model"</Button>
                {live(move || matches!(judge.get(), Judge::Model { .. }).then(back_to_checker))}
            </div>
            {report.view()}
        </Form>
    }
    .into_any()
}

fn forge(forge: Forge) -> AnyView {
    let (session, name, key) = (use_session(), forge.name(), address_key(forge));
    let address = RwSignal::new(Store::Browser.get(key).unwrap_or_default());
    let (problem, report) = (RwSignal::new(None), Report::default());
    let submit = move || {
        let typed = address.get_untracked();
        let parsed = if typed.trim().is_empty() { Ok(forge.server().into()) } else { parse_endpoint(&typed) };
        problem.set(parsed.clone().err());
        let Ok(address) = parsed else { return };
        report.on(async move {
            if address == forge.server() {
                Store::Browser.remove(key);
            } else {
                Store::Browser.set(key, &address)?;
            }
            session.catch_up().await;
            Ok(format!("{name} is read at {address}."))
        });
    };
    let (label, save) = match forge {
        Forge::GitHub => ("GitHub API address", "Save address"),
        Forge::GitLab => ("GitLab address", "Save GitLab address"),
        Forge::Codeberg => ("Codeberg address", "Save Codeberg address"),
    };
    let hint =
        format!("Where the sandbox's validators read issues and pull requests. Empty means {name} itself.");
    view! {
        <Form name on_submit=submit>
            <Field label value=address problem keyboard="url" placeholder=forge.server() hint />
            <div class="row"><Button disabled=report.is_busy>{save}</Button></div>
            {report.view()}
        </Form>
    }
    .into_any()
}

fn clock(session: Session) -> AnyView {
    let report = Report::default();
    let jump = move |(name, hours): (&'static str, u64)| {
        let press = move || {
            report.on(async move {
                session.move_clock(hours * 3600).await?;
                Ok(String::new())
            });
        };
        report.button(name, press)
    };
    let reset = move || {
        report.on(async move {
            session.ask_to_reset_sandbox("/").await?;
            Ok(String::new())
        });
    };
    view! {
        <div class="stack tight">
            <p><span class="bright">"Clock "</span><time data-testid="clock">{live(move || moment(session.now()))}</time></p>
            {row([("+1 hour", 1), ("+1 day", 24), ("+7 days", 168)].map(jump).into())}
            <p class="hint">"Move it forward to let a dispute window, a claim or a deadline run out."</p>
        </div>
        {row(vec![button(Look::Danger, "Reset sandbox", reset)])}
        {report.view()}
    }
    .into_any()
}
