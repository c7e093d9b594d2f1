//! A route whose screen may have to be downloaded first.

use futures_util::FutureExt;
use leptos::prelude::*;
use wasm_split_helpers::wasm_split;

use crate::account::AccountScreen;
use crate::browser::part::{Loaded, Missing};
use crate::browser::{find, sleep, spawn};
use crate::case::CaseScreen;
use crate::collect::CollectScreen;
use crate::jury::JuryScreen;
use crate::new_case::NewCaseScreen;
use crate::repository::RepositoryScreen;
use crate::settings::Settings;
use crate::ui::parts::{button, live, notice, row};
use crate::ui::{Loading, Look, Title, Tone};
use crate::wire::Wire;

type Draw = fn() -> AnyView;

/// `None` while the download is under way.
type Download = RwSignal<Option<Loaded<Draw>>>;

#[derive(Clone, Copy)]
pub(crate) enum Screen {
    Case,
    Jury,
    Collect,
    Repository,
    NewCase,
    Account,
    Wire,
    Settings,
}

/// Apart from the others, since links from elsewhere lead to these.
#[wasm_split(case, fallible)]
fn case_screens() -> Loaded<[Draw; 4]> {
    Ok([
        || CaseScreen().into_any(),
        || JuryScreen().into_any(),
        || CollectScreen().into_any(),
        || RepositoryScreen().into_any(),
    ])
}

#[wasm_split(screens, fallible)]
fn other_screens() -> Loaded<[Draw; 4]> {
    Ok([
        || NewCaseScreen().into_any(),
        || AccountScreen().into_any(),
        || Wire().into_any(),
        || Settings().into_any(),
    ])
}

impl Screen {
    pub(super) async fn load(self) -> Loaded<Draw> {
        // Each part lists its screens in the order of the variants.
        Ok(match (self as usize).checked_sub(Self::NewCase as usize) {
            None => case_screens().await?[self as usize],
            Some(place) => other_screens().await?[place],
        })
    }

    pub(crate) fn route(self) -> impl Fn() -> AnyView + Clone {
        move || {
            let download = RwSignal::new(None);
            self.fetch(download);
            live(move || match download.get() {
                None => view! { <Loading what="this screen" /> }.into_any(),
                Some(Ok(draw)) => untrack(draw),
                Some(Err(missing)) => self.failure(missing, download),
            })
        }
    }

    fn fetch(self, download: Download) {
        let mut load = Box::pin(self.load());
        // The router scrolls to a place in a screen only if the screen is drawn at once.
        let at_hand = load.as_mut().now_or_never();
        download.set(at_hand);
        if at_hand.is_none() {
            spawn(async move {
                download.try_set(Some(load.await));
                sleep(0).await;
                if let Some(place) = find(&window().location().hash().unwrap_or_default()) {
                    place.scroll_into_view();
                }
            });
        }
    }

    fn failure(self, missing: Missing, download: Download) -> AnyView {
        let retry = button(Look::Plain, "Try again", move || self.fetch(download));
        let reload = button(Look::Plain, "Reload the page", || _ = window().location().reload());
        view! {
            <Title text="Not downloaded" unseen=true />
            <div class="state">
                {notice(Tone::Bad, missing.into())}
                {row(vec![retry, reload])}
            </div>
        }
        .into_any()
    }
}
