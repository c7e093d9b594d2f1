//! The last step: confirming a case that has passed every check, and funding it.

use escrow::CaseFile;
use leptos::prelude::*;
use workflow::format;
use workflow::outbox::Order;

use super::import::Import;
use super::summary::summary;
use super::twins::Twins;
use crate::browser::spawn;
use crate::browser::storage::Store;
use crate::session::{Session, complaint};
use crate::ui::parts::{busy, live, notice};
use crate::ui::{Button, Dialog, Look, Tone};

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
        let twins = Twins::look_for(self.session, case.summary());
        // The case that is being funded reaches the docket before this dialog closes.
        let twin = live(move || (!self.is_busy.get()).then(|| twins.view()));
        let disabled = Signal::derive(move || self.is_busy.get() || twins.is_awaited.get());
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
                        <Button look=Look::Primary disabled on_press=move || self.fund(&case)>
                            {label}
                        </Button>
                    </div>
                </div>
            </Dialog>
        }
        .into_any()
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
