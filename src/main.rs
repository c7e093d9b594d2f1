//! The ProofWorks terminal: a Leptos app that runs wholly in the browser.
#![allow(unreachable_pub, reason = "Leptos declares every component and its props `pub`")]

mod account;
mod browser;
mod case;
mod collect;
mod docket;
mod frame;
mod jury;
mod new_case;
mod on_demand;
mod repository;
mod session;
mod settings;
mod ui;
mod wire;

use leptos::prelude::*;
use leptos_router::components::{FlatRoutes, Route, Router};
use leptos_router::path;

use crate::docket::Docket;
use crate::frame::{Frame, NotFound};
use crate::on_demand::Screen;

fn main() {
    if let Some(placeholder) = browser::find("#boot") {
        placeholder.remove();
    }
    leptos::mount::mount_to_body(App);
}

#[component]
fn App() -> impl IntoView {
    let session = session::Session::open();
    provide_context(session);
    on_demand::fetch_ahead(session);
    view! {
        <Router base=browser::base_path()>
            <Frame>
                <FlatRoutes fallback=NotFound>
                    <Route path=path!("/") view=Docket />
                    <Route path=path!("/new") view=Screen::NewCase.route() />
                    <Route path=path!("/case/:id") view=Screen::Case.route() />
                    <Route path=path!("/collect/:login") view=Screen::Collect.route() />
                    <Route path=path!("/repo/:owner/:name") view=Screen::Repository.route() />
                    <Route path=path!("/jury") view=Screen::Jury.route() />
                    <Route path=path!("/account/:address?") view=Screen::Account.route() />
                    <Route path=path!("/wire") view=Screen::Wire.route() />
                    <Route path=path!("/settings") view=Screen::Settings.route() />
                </FlatRoutes>
            </Frame>
        </Router>
    }
}
