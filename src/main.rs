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

use crate::browser::location::Location;
use crate::frame::Frame;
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
    provide_context(Location::follow());
    on_demand::fetch_ahead(session);
    view! { <Frame>{on_demand::screen_in_view()}</Frame> }
}
