//! Opening a case: the form, then a summary to confirm before any money moves.

mod draft;
mod fields;
mod import;
mod milestones;
mod more_terms;
mod read;
mod summary;

use escrow::{Case, Command, SourceKind, Terms};
use leptos::prelude::*;
use leptos_router::hooks::use_query_map;

use self::draft::Draft;
use self::fields::Fields;
use self::import::Import;
use crate::browser::storage::Store;
use crate::browser::{find, sleep, spawn};
use crate::case::parts::{live, notice};
use crate::session::{Order, Session, use_session};
use crate::ui::format::exact_gen;
use crate::ui::{Button, Dialog, Form, Look, Panel, Question, Title, Tone};

/// The example is kept apart, so that following the guide costs nobody their own draft.
const DRAFT: &str = "draft.new-case";
const EXAMPLE: &str = "draft.example";

#[component]
pub(crate) fn NewCaseScreen() -> impl IntoView {
    let query = use_query_map();
    let asked = Memo::new(move |_| (query.read().get("example").is_some(), query.read().get("issue")));
    live(move || {
        let (is_example, issue) = asked.get();
        untrack(|| screen(is_example, issue))
    })
}

/// The last step: a case that has passed every check, on its way to being funded.
#[derive(Clone, Copy)]
struct Sealing {
    session: Session,
    key: &'static str,
    case: RwSignal<Option<Case>>,
    is_busy: RwSignal<bool>,
    failure: RwSignal<Option<String>>,
}

fn screen(is_example: bool, issue: Option<String>) -> AnyView {
    let (session, key) = (use_session(), if is_example { EXAMPLE } else { DRAFT });
    let draft = Draft::open(key, |draft| {
        if is_example {
            draft.fill_example()
        }
    });
    let issue = issue.filter(|issue| draft.link.get() != *issue);
    let import = Import::follow(session, draft, issue.is_some());
    if let Some(issue) = issue {
        draft.source.set(SourceKind::Issue.name().into());
        draft.link.set(issue);
    }
    follow_assignee(draft);

    let (draft, tries) = (StoredValue::new(draft), RwSignal::new(0_u32));
    let read =
        move || draft.read_value().read(session.account().unwrap_or_default(), untrack(|| session.now()));
    let problems =
        Memo::new(
            move |_| if tries.get() > 0 { read().err().unwrap_or_default() } else { Default::default() },
        );
    let fields = Fields { session, draft, problems };
    let sealing = Sealing {
        session,
        key,
        case: RwSignal::new(None),
        is_busy: RwSignal::new(false),
        failure: RwSignal::new(None),
    };
    // The summary is of one creator's case.
    Effect::new(move || {
        session.account();
        sealing.case.set(None);
        sealing.failure.set(None);
    });
    let review = move || {
        *tries.write() += 1;
        sealing.failure.set(None);
        match (untrack(read), session.acting_signer()) {
            (Err(_), _) => spawn(reveal_problem()),
            (_, Err(why)) => sealing.failure.set(Some(why)),
            (Ok(case), _) => sealing.case.set(Some(case)),
        }
    };
    let clear = move || {
        let question = Question {
            title: "Clear the form?".into(),
            text: "Everything in it is erased.".into(),
            yes: "Clear".into(),
            danger: true,
            ..Default::default()
        };
        spawn(async move {
            if session.confirm(question).await && tries.try_set(0).is_none() {
                draft.read_value().clear();
            }
        });
    };
    view! {
        <Title text="New case" unseen=true />
        <Form name="New case" on_submit=review>
            <div class="new-case">
                <div class="stack">{fields.task(import)}{fields.milestones()}</div>
                <div class="stack">
                    <Panel title="Reward" class="reward">
                        {fields.reward()}
                        <details class="fold">
                            <summary>"More terms: assignee, grading, stake, revisions, rules"</summary>
                            {fields.more_terms()}
                        </details>
                    </Panel>
                    {live(move || sealing.case.read().is_none().then(|| sealing.report()))}
                    <div class="row">
                        <Button look=Look::Primary disabled=sealing.is_busy>"Seal new case"</Button>
                        <Button look=Look::Quiet on_press=clear>"Clear form"</Button>
                        <p class="hint">"You confirm a summary before anything is funded."</p>
                    </div>
                </div>
            </div>
        </Form>
        {live(move || sealing.case.get().map(|case| untrack(|| sealing.dialog(case, import))))}
    }
    .into_any()
}

/// Naming or dropping an assignee brings back the default for authorship.
fn follow_assignee(draft: Draft) {
    Effect::new(move |earlier: Option<bool>| {
        let is_assigned = draft.has_assignee();
        if earlier == Some(!is_assigned) {
            let defaults = Terms::default().assigned_to(is_assigned.then(Default::default));
            draft.prove_authorship.set(defaults.prove_authorship);
        }
        is_assigned
    });
}

/// Unfolds a problem among the further terms, and brings the first one into view.
async fn reveal_problem() {
    sleep(0).await;
    find("details:has(.problem)").map(|fold| fold.set_attribute("open", ""));
    find("main .problem").inspect(|problem| problem.scroll_into_view_with_bool(false));
}

impl Sealing {
    fn report(self) -> AnyView {
        let waiting = move || {
            view! {
                <p class="dim cursor" role="status" aria-busy="true">"Waiting for the validators"</p>
            }
        };
        view! {
            {live(move || self.failure.get().map(|why| notice(Tone::Bad, why)))}
            {live(move || self.is_busy.get().then(waiting))}
        }
        .into_any()
    }

    fn dialog(self, case: Case, import: Import) -> AnyView {
        let (summary, label) = (summary::summary(&case), format!("Fund {}", exact_gen(case.reward())));
        let close = move || self.case.set(None);
        view! {
            <Dialog title="Seal this case?" on_close=close>
                {summary}
                {live(move || import.warning())}
                <div class="stack tight dialog-foot">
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

    fn fund(self, case: &Case) {
        let order =
            Order::new(Command::Open { terms: case.terms.clone(), reward: case.reward() }, case.reward());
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
                Err(setback) => {
                    drop(self.failure.try_set(Some(setback.message).filter(|why| !why.is_empty())))
                }
            }
        });
    }
}
