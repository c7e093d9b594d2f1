//! Settings: network and contract, accounts, the sandbox and the display.

mod burners;
mod deploy;
mod deployments;
mod display;
mod network;
mod sandbox;
mod wallet;

use futures_util::future::LocalBoxFuture;
use leptos::prelude::*;

use crate::browser::spawn;
use crate::session::use_session;
use crate::ui::parts::{live, notice};
use crate::ui::{Button, Title, Tone};

#[component]
pub(crate) fn Settings() -> impl IntoView {
    let session = use_session();
    // Its panel is there even if it cannot start, so that it can be reset.
    let is_in_browser = session.place.is_in_browser();
    let is_sandbox_node = Memo::new(move |_| !is_in_browser && session.is_sandbox());
    view! {
        <Title text="Settings" unseen=true />
        <div class="columns">
            <div class="stack">
                <network::NetworkPanel />
                {is_in_browser.then(sandbox::SandboxPanel)}
                {(!is_in_browser).then(deployments::DeploymentsPanel)}
                {(!is_in_browser).then(deploy::DeployPanel)}
            </div>
            <div class="stack">
                <burners::BurnerPanel />
                <wallet::WalletPanel />
                {live(move || is_sandbox_node.get().then(sandbox::SandboxPanel))}
                <display::DisplayPanel />
            </div>
        </div>
    }
}

/// How the last thing that a form did ended, shown under that form.
#[derive(Clone, Copy, Default)]
struct Report {
    is_busy: RwSignal<bool>,
    outcome: RwSignal<Option<Result<String, String>>>,
}

impl Report {
    /// Runs a task, one at a time. An empty sentence reports nothing.
    fn on(self, task: impl Future<Output = Result<String, String>> + 'static) {
        self.run(Box::pin(task));
    }

    fn run(self, task: LocalBoxFuture<'static, Result<String, String>>) {
        if self.is_busy.get_untracked() {
            return;
        }
        self.is_busy.set(true);
        self.outcome.set(None);
        spawn(async move {
            self.outcome.try_set(Some(task.await));
            self.is_busy.try_set(false);
        });
    }

    /// A button that waits for the task under way.
    fn button(self, label: impl Into<String>, on_press: impl Fn() + 'static) -> AnyView {
        let label = label.into();
        view! { <Button on_press disabled=self.is_busy>{label}</Button> }.into_any()
    }

    fn view(self) -> AnyView {
        live(move || {
            let (tone, text) = match self.outcome.get()? {
                Ok(text) => (Tone::Good, text),
                Err(text) => (Tone::Bad, text),
            };
            (!text.is_empty()).then(|| notice(tone, text))
        })
    }
}
