//! How the terminal looks, and whether it notifies.

use leptos::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::Notification;

use super::Report;
use crate::session::use_session;
use crate::ui::{Panel, Toggle};

#[component]
pub(super) fn DisplayPanel() -> impl IntoView {
    let preferences = use_session().preferences;
    let report = Report::default();
    let ask_permission = move || {
        report.on(async move {
            let answer = async { JsFuture::from(Notification::request_permission().ok()?).await.ok() };
            if answer.await.is_some_and(|answer| answer == "granted") {
                return Ok(String::new());
            }
            preferences.notifications.set(false);
            Err("The browser does not allow notifications from this site. Allow them in its site settings."
                .into())
        });
    };
    Effect::watch(
        move || preferences.notifications.get(),
        move |is_on, _, _| is_on.then(ask_permission),
        false,
    );
    view! {
        <Panel title="Terminal">
            <div class="stack tight">
                <Toggle label="Amber phosphor" value=preferences.amber />
                <Toggle label="Scanlines and glow" value=preferences.effects />
                <Toggle label="Single-key shortcuts" value=preferences.shortcuts />
                <Toggle label="First-visit guide" value=preferences.guide />
                <Toggle
                    label="Notify me when a case needs me" value=preferences.notifications
                    hint="While a tab is open. A hidden tab then asks the node every five minutes; otherwise it asks nothing."
                />
            </div>
            {report.view()}
        </Panel>
    }
}
