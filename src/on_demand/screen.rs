//! A screen that may have to be downloaded first.

use std::hint::black_box;

use escrow::Summary;
use leptos::prelude::*;
use wasm_split_helpers::wasm_split;

use crate::account::AccountScreen;
use crate::browser::location::show_anchor_when_drawn;
use crate::browser::part::Loaded;
use crate::case::CaseScreen;
use crate::collect::CollectScreen;
use crate::docket::{CaseRows, Docket};
use crate::jury::JuryScreen;
use crate::new_case::NewCaseScreen;
use crate::repository::RepositoryScreen;
use crate::settings::Settings;
use crate::ui::fetched::fetched;
use crate::ui::{Failure, Loading, Title};
use crate::wire::Wire;

type Draw = fn() -> AnyView;

const DOCKET: Draw = || Docket().into_any();
const CASE: Draw = || CaseScreen().into_any();

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Screen {
    Docket,
    Case,
    Collect,
    Repository,
    NewCase,
    Jury,
    Account,
    Wire,
    Settings,
}

#[wasm_split(docket, fallible)]
fn docket() -> Loaded<Draw> {
    Ok(DOCKET)
}

#[wasm_split(case, fallible)]
fn case() -> Loaded<Draw> {
    Ok(CASE)
}

/// Apart from the others, since links from elsewhere lead to these too.
#[wasm_split(visits, fallible)]
fn visited_screens() -> Loaded<[Draw; 2]> {
    reach_first_screens();
    Ok([|| CollectScreen().into_any(), || RepositoryScreen().into_any()])
}

#[wasm_split(screens, fallible)]
fn other_screens() -> Loaded<[Draw; 5]> {
    reach_first_screens();
    Ok([
        || NewCaseScreen().into_any(),
        || JuryScreen().into_any(),
        || AccountScreen().into_any(),
        || Wire().into_any(),
        || Settings().into_any(),
    ])
}

/// The splitter makes a file for each set of parts that share any code. Large parts therefore take in the whole of
/// the docket and the case, which would otherwise arrive as dozens of small files that compress badly.
pub(super) fn reach_first_screens() {
    black_box([DOCKET, CASE]);
}

pub(super) fn reach_case() {
    black_box(CASE);
}

/// What both the docket and a case draw takes fewer bytes in the first module than in small files of its own.
pub(super) fn reach_what_they_share() {
    black_box::<fn(Vec<Summary>, String) -> AnyView>(|cases, reason| {
        view! { <CaseRows cases /><Failure reason /> }.into_any()
    });
}

impl Screen {
    pub(super) async fn load(self) -> Loaded<Draw> {
        // Each part lists its screens in the order of the variants.
        Ok(match self {
            Self::Docket => docket().await?,
            Self::Case => case().await?,
            Self::Collect | Self::Repository => {
                visited_screens().await?[self as usize - Self::Collect as usize]
            }
            _ => other_screens().await?[self as usize - Self::NewCase as usize],
        })
    }

    pub(super) fn draw(self) -> AnyView {
        let is_late = StoredValue::new(false);
        let draw = move |draw: Draw| {
            if is_late.get_value() {
                show_anchor_when_drawn();
            }
            draw()
        };
        let meanwhile = move |failure| {
            is_late.set_value(true);
            match failure {
                None => view! { <Loading what="this screen" /> }.into_any(),
                Some(failure) => view! { <Title text="Not downloaded" unseen=true />{failure} }.into_any(),
            }
        };
        fetched(move || self.load(), draw, meanwhile)
    }
}
