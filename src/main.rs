//! The ProofWorks terminal: a Leptos app that runs wholly in the browser.
#![allow(unreachable_pub, reason = "Leptos declares every component and its props `pub`")]

mod account;
mod browser;
mod case;
mod docket;
mod frame;
mod jury;
mod new_case;
mod session;
mod settings;
mod ui;
mod wire;

use leptos::prelude::*;
use leptos_router::components::{Route, Router, Routes};
use leptos_router::path;

use crate::account::AccountScreen;
use crate::case::CaseScreen;
use crate::docket::Docket;
use crate::frame::{Frame, NotFound};
use crate::jury::JuryScreen;
use crate::new_case::NewCaseScreen;
use crate::settings::Settings;
use crate::wire::Wire;

fn main() {
    if let Some(placeholder) = browser::find("#boot") {
        placeholder.remove();
    }
    leptos::mount::mount_to_body(App);
}

#[component]
fn App() -> impl IntoView {
    provide_context(session::Session::open());
    view! {
        <Router base=browser::base_path()>
            <Frame>
                <Routes fallback=NotFound>
                    <Route path=path!("/") view=Docket />
                    <Route path=path!("/new") view=NewCaseScreen />
                    <Route path=path!("/case/:id") view=CaseScreen />
                    <Route path=path!("/jury") view=JuryScreen />
                    <Route path=path!("/account/:address?") view=AccountScreen />
                    <Route path=path!("/wire") view=Wire />
                    <Route path=path!("/settings") view=Settings />
                </Routes>
            </Frame>
        </Router>
    }
}
