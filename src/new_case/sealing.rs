//! The last step: confirming a case that has passed every check, and funding it.

use escrow::{CaseFile, Refusal};
use leptos::prelude::*;
use workflow::format;
use workflow::outbox::Order;

use super::import::Import;
use super::summary::summary;
use super::twins::Twins;
use crate::browser::storage::Store;
use crate::browser::{sleep, spawn};
use crate::session::{Session, complaint};
use crate::ui::parts::{busy, live, notice};
use crate::ui::{Button, Dialog, Look, Tone};

/// The button that funds can appear under the finger that opened the summary, so it ignores a double tap.
const SECOND_TAP_MS: u32 = 500;

#[derive(Clone, Copy)]
pub(super) struct Sealing {
    session: Session,
    /// Where the draft is kept until it is funded.
    key: &'static str,
    /// The case whose summary is open.
    pub(super) case: RwSignal<Option<CaseFile>>,
    /// That of the roster whose jurors the summary lists.
    roster_revision: StoredValue<Option<u32>>,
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
        Self {
            session,
            key,
            case,
            roster_revision: StoredValue::default(),
            is_busy: RwSignal::new(false),
            failure,
        }
    }

    /// Opens the summary, with the jurors that the case would have.
    pub(super) fn review(self, case: CaseFile) {
        let docket = self.session.docket.read_untracked();
        let mut case = CaseFile { other_rules: docket.other_rules(), ..case };
        // An older contract picks three of its roster by itself.
        let registry = docket.overview().map(|it| &it.registry).filter(|_| !case.has_other_rules());
        match registry.map(|registry| case.jurors_from(&registry.roster)) {
            Some(Err(refusal)) => return self.failure.set(Some(refusal.sentence().into())),
            Some(Ok(jurors)) => case.jurors = jurors,
            None => {}
        }
        let shown = registry.filter(|_| case.terms.named_jurors.is_empty());
        self.roster_revision.set_value(shown.map(|registry| registry.roster_revision));
        self.case.set(Some(case));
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
        let is_new = RwSignal::new(true);
        spawn(async move {
            sleep(SECOND_TAP_MS).await;
            is_new.try_set(false);
        });
        let disabled = Signal::derive(move || is_new.get() || self.is_busy.get() || twins.is_awaited.get());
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
        let order = Order::open(case).with_roster(self.roster_revision.get_value());
        let funded = Store::Tab.get(self.key);
        self.is_busy.set(true);
        self.failure.set(None);
        spawn(async move {
            let outcome = self.session.perform(order).await;
            let is_on_screen = self.is_busy.try_set(false).is_none();
            match outcome {
                Ok(id) => {
                    // The user may have begun the next draft meanwhile.
                    if Store::Tab.get(self.key) == funded {
                        Store::Tab.remove(self.key);
                    }
                    if is_on_screen {
                        self.session.go(&id.as_u64().map_or("/".into(), |id| format!("/case/{id}")));
                    }
                }
                Err(error) => {
                    // Its jurors are no longer those that the case would have.
                    if error.reason().and_then(|it| it.refusal()) == Some(Refusal::RosterChanged) {
                        self.case.try_set(None);
                    }
                    self.failure.try_set(complaint(&error));
                }
            }
        });
    }
}
