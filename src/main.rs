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
use leptos::tachys::view::iterators::StaticVec;
use leptos_router::components::{FlatRoutes, Router};
use leptos_router::{MatchNestedRoutes, NestedRoute, path};

use crate::frame::{Frame, NotFound};
use crate::on_demand::Screen;
use crate::session::{Burners, Session};

fn main() {
    browser::spawn(async {
        let burners = Burners::saved().await;
        if let Some(placeholder) = browser::find("#boot") {
            placeholder.remove();
        }
        leptos::mount::mount_to_body(move || app(Session::open(burners)));
    });
}

fn app(session: Session) -> impl IntoView {
    provide_context(session);
    on_demand::fetch_ahead(session);
    view! {
        <Router base=browser::base_path()>
            <Frame><FlatRoutes fallback=NotFound children=ToChildren::to_children(routes) /></Frame>
        </Router>
    }
}

/// The router's code is compiled for each member of this tuple, so paths of one shape share a member.
fn routes() -> impl MatchNestedRoutes + Clone + Send {
    let plain = [
        (path!("/new"), Screen::NewCase),
        (path!("/jury"), Screen::Jury),
        (path!("/wire"), Screen::Wire),
        (path!("/settings"), Screen::Settings),
    ];
    let of_one = [(path!("/case/:id"), Screen::Case), (path!("/collect/:login"), Screen::Collect)];
    (
        NestedRoute::new(path!("/"), Screen::Docket.route()),
        StaticVec::from(Vec::from(plain.map(|(path, screen)| NestedRoute::new(path, screen.route())))),
        StaticVec::from(Vec::from(of_one.map(|(path, screen)| NestedRoute::new(path, screen.route())))),
        NestedRoute::new(path!("/account/:address?"), Screen::Account.route()),
        NestedRoute::new(path!("/repo/*name"), Screen::Repository.route()),
    )
}
