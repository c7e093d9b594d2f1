//! The only way to the panels about entries, which a case that nobody has entered does not download.

use leptos::prelude::*;
use wasm_split_helpers::wasm_split;

use super::state::CaseView;
use super::{clock, findings, race};
use crate::browser::part::Loaded;
use crate::ui::fetched::fetched;
use crate::ui::parts::{busy, live};

#[derive(Clone, Copy)]
pub(crate) struct Panels {
    race: fn(CaseView) -> AnyView,
    findings: fn(CaseView) -> AnyView,
    clock: fn(CaseView) -> AnyView,
}

#[wasm_split(entries, fallible)]
pub(crate) fn load_entry_panels() -> Loaded<Panels> {
    Ok(Panels { race: race::panel, findings, clock: clock::button })
}

pub(super) fn race_panel(case_view: CaseView) -> AnyView {
    once_entered(case_view, |panels| panels.race, IntoAny::into_any)
}

pub(super) fn findings_panels(case_view: CaseView) -> AnyView {
    once_entered(case_view, |panels| panels.findings, |failure| failure.unwrap_or_else(|| busy("Loading")))
}

pub(super) fn clock_button(case_view: CaseView) -> AnyView {
    once_entered(case_view, |panels| panels.clock, IntoAny::into_any)
}

fn once_entered(
    case_view: CaseView,
    pick: fn(Panels) -> fn(CaseView) -> AnyView,
    meanwhile: fn(Option<AnyView>) -> AnyView,
) -> AnyView {
    let is_entered = Memo::new(move |_| !case_view.case.read().entries.is_empty());
    live(move || {
        is_entered.get().then(|| fetched(load_entry_panels, move |panels| pick(panels)(case_view), meanwhile))
    })
}
