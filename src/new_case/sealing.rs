//! The last step: confirming a case that has passed every check, and funding it.

use escrow::{CaseFile, Summary};
use leptos::prelude::*;
use workflow::format;
use workflow::outbox::Order;

use super::import::Import;
use super::summary::summary;
use crate::browser::storage::Store;
use crate::browser::{href, spawn};
use crate::session::{Session, complaint};
use crate::ui::parts::{busy, live, notice};
use crate::ui::{Button, Dialog, Look, Notice, Tone};

#[derive(Clone, Copy)]
pub(super) struct Sealing {
    session: Session,
    /// Where the draft is kept until it is funded.
    key: &'static str,
    /// The case whose summary is open.
    pub(super) case: RwSignal<Option<CaseFile>>,
    pub(super) is_busy: RwSignal<bool>,
    pub(super) failure: RwSignal<Option<String>>,
}

impl Sealing {
    pub(super) fn new(session: Session, key: &'static str) -> Self {
        let (case, failure) = (RwSignal::new(None), RwSignal::new(None));
        // The summary is of one creator's case.
        Effect::new(move || {
            session.account();
            case.set(None);
            failure.set(None);
        });
        Self { session, key, case, is_busy: RwSignal::new(false), failure }
    }

    pub(super) fn report(self) -> AnyView {
        view! {
            {live(move || self.failure.get().map(|why| notice(Tone::Bad, why)))}
            {live(move || self.is_busy.get().then(|| busy(self.session.waiting_for(None))))}
        }
        .into_any()
    }

    pub(super) fn dialog(self, case: CaseFile, import: Import) -> AnyView {
        let (summary, label) = (summary(&case), format!("Fund {}", format::amount(case.reward())));
        let new = case.summary();
        // The case that is being funded reaches the docket before this dialog closes.
        let twin = live(move || self.twin(&new).filter(|_| !self.is_busy.get()));
        let close = move || self.case.set(None);
        view! {
            <Dialog title="Seal this case?" on_close=close>
                {summary}
                {live(move || import.warning())}
                <div class="stack tight dialog-foot">
                    {twin}
                    {self.report()}
                    <div class="row">
                        <Button on_press=close>"Back"</Button>
                        <Button look=Look::Primary disabled=self.is_busy on_press=move || self.fund(&case)>
                            {label}
                        </Button>
                    </div>
                </div>
            </Dialog>
        }
        .into_any()
    }

    /// Warns of a running case for the same work. After a reload in mid-funding, the form still holds its text.
    fn twin(self, new: &Summary) -> Option<AnyView> {
        let is_twin = |other: &&Summary| {
            let has_same_source =
                !new.source_url.is_empty() && other.source_url.eq_ignore_ascii_case(&new.source_url);
            !other.status.is_final()
                && (has_same_source || (other.creator == new.creator && other.title == new.title))
        };
        let id = self.session.docket.read().rows().iter().find(is_twin)?.id;
        let link = view! { <a href=href(&format!("/case/{id}"))>{format!("Case #{id}")}</a> };
        let text = " already funds this work. Funding here opens a second case.";
        Some(view! { <Notice tone=Tone::Warn><p>{link}{text}</p></Notice> }.into_any())
    }

    fn fund(self, case: &CaseFile) {
        let order = Order::open(case, None);
        self.is_busy.set(true);
        self.failure.set(None);
        spawn(async move {
            let outcome = self.session.perform(order).await;
            let is_on_screen = self.is_busy.try_set(false).is_none();
            match outcome {
                Ok(id) => {
                    Store::Tab.remove(self.key);
                    if is_on_screen {
                        self.session.go(&id.as_u64().map_or("/".into(), |id| format!("/case/{id}")));
                    }
                }
                Err(error) => drop(self.failure.try_set(complaint(&error))),
            }
        });
    }
}
