//! What surrounds every screen.

mod actors;
mod banners;
mod dialogs;
mod focus;
mod guide;
mod holding;
mod keys;
mod masthead;
mod needs;
mod palette;
mod status;

use leptos::prelude::*;

pub(crate) use self::dialogs::load_dialogs;
pub(crate) use self::guide::EXAMPLE_TITLE;
pub(crate) use self::holding::load_holding;
use crate::browser::location::{Arrival, use_location};
use crate::browser::{find, focus, focus_in_place, href};
use crate::on_demand::lists_cases;
use crate::session::use_session;
use crate::ui::parts::live;
use crate::ui::{Empty, Panel, Title};

/// The menu. A screen's place in it is its key.
const SCREENS: [(&str, &str); 6] = [
    ("/", "Docket"),
    ("/new", "New case"),
    ("/jury", "Jury"),
    ("/account", "Account"),
    ("/wire", "Wire"),
    ("/settings", "Settings"),
];

#[component]
pub(crate) fn Frame(children: Children) -> impl IntoView {
    let session = use_session();
    let location = use_location();
    let path = location.path;
    // A screen reader would not otherwise notice that the screen changed.
    Effect::new(move |first: Option<()>| {
        path.track();
        if first.is_some() && find("#search:focus").is_none() {
            focus_in_place("main");
        }
    });
    Effect::new(move || {
        if let Some(path) = session.destination.get() {
            location.go(&path, Arrival::AtTop);
        }
    });
    let overlay = keys::listen_for_keys();
    keys::return_to_rows();
    focus::keep_focus_near();
    // A screen's code may come long after the first rows, so this goes by the address. The palette lists every case.
    Effect::new(move |was_needed: Option<bool>| {
        let is_needed = lists_cases(&path.read(), &|name| location.parameter(name))
            || overlay.get() == Some(keys::Overlay::Palette);
        session.needs_whole_docket.set(is_needed);
        if is_needed && was_needed == Some(false) {
            session.fill_docket();
        }
        is_needed
    });

    let entry = move |(own, name): (&'static str, &'static str)| {
        view! { <a href=href(own) aria-current=move || if *path.read() == own { "page" } else { "false" }>{name}</a> }
    };
    let on_docket = Memo::new(move |_| *path.read() == "/");
    view! {
        <div class="screen">
            <button type="button" class="button skip" on:click=|_| { focus("main"); }>"Skip to the content"</button>
            <masthead::Masthead />
            <nav class="menu" aria-label="Screens">{SCREENS.into_iter().map(entry).collect_view()}</nav>
            <actors::Actors />
            <banners::Banners />
            <div class="desk">
                <main class="stack" tabindex="-1">{children()}</main>
                <aside class="rail stack" aria-label="What to do next">
                    <guide::Guide />
                    {live(move || on_docket.get().then(|| holding::needs(session)))}
                </aside>
            </div>
        </div>
        <status::StatusLine overlay />
        {holding::notifications(session)}
        {dialogs::dialogs(overlay, session.questions)}
    }
}

#[component]
pub(crate) fn NotFound() -> impl IntoView {
    view! {
        <Title text="No such page" unseen=true />
        <Panel title="No such page">
            <Empty>
                <p class="cursor">"Nothing is at this address."</p>
                <a class="button" href=href("/")>"Back to the docket"</a>
            </Empty>
        </Panel>
    }
}
