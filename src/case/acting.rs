//! The only way to what most readers of a case never need, and so do not download: its forms, the judge's evidence
//! code, and what few cases have.

use alloy_primitives::B256;
use escrow::Brief;
use leptos::prelude::*;
use wasm_split_helpers::wasm_split;
use workflow::next_step::Runner;
use workflow::outbox::WorkCheck;

use super::state::{CaseView, Shown};
use super::{amendment, check, next_step, race};
use crate::browser::part::{Loaded, Task};
use crate::session::Session;
use crate::ui::fetched::fetched;
use crate::ui::parts::busy;

#[derive(Clone, Copy)]
pub(crate) struct Forms {
    pub(super) actions: fn(CaseView) -> AnyView,
    pub(super) amendment: fn(Shown) -> AnyView,
    pub(super) pager: fn(race::Pages) -> AnyView,
    pub(super) runners_actions: fn(CaseView, &Runner) -> AnyView,
    read_entered: fn(Session, Brief) -> Task<Result<WorkCheck, String>>,
    report: fn(&WorkCheck, Option<B256>) -> AnyView,
}

#[wasm_split(forms, fallible)]
pub(crate) fn load_forms() -> Loaded<Forms> {
    Ok(Forms {
        actions: next_step::actions,
        amendment: |shown| amendment::panel(shown.case).into_any(),
        pager: race::pager,
        runners_actions: race::actions,
        read_entered: |session, brief| Box::pin(check::read_entered(session, brief)),
        report: check::report,
    })
}

pub(super) fn with_forms(draw: impl Fn(Forms) -> AnyView + Send + Sync + 'static) -> AnyView {
    fetched(load_forms, draw, |failure| failure.unwrap_or_else(|| busy("Loading")))
}

/// Evidence, with the code that draws it.
pub(super) struct Read(WorkCheck, Forms);

pub(super) async fn read_entered(session: Session, brief: Brief) -> Result<Read, String> {
    let forms = load_forms().await?;
    Ok(Read((forms.read_entered)(session, brief).await?, forms))
}

pub(super) fn report(Read(check, forms): &Read, digest: Option<B256>) -> AnyView {
    (forms.report)(check, digest)
}
