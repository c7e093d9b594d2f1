//! Opening a case: the form, then a summary to confirm before any money moves.

mod draft;
mod fields;
mod import;
mod milestones;
mod more_terms;
mod read;
mod sealing;
mod summary;

use escrow::{SourceKind, Terms};
use leptos::prelude::*;
use leptos_router::hooks::use_query_map;

use self::draft::Draft;
use self::fields::Fields;
use self::import::Import;
use self::sealing::Sealing;
use crate::browser::{find, sleep, spawn};
use crate::session::{Question, use_session};
use crate::ui::parts::live;
use crate::ui::{Button, Form, Look, Panel, Title};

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
    let read = move || {
        draft.read_value().given().read(session.account().unwrap_or_default(), untrack(|| session.now()))
    };
    let problems =
        Memo::new(
            move |_| if tries.get() > 0 { read().err().unwrap_or_default() } else { Default::default() },
        );
    let fields = Fields { session, draft, problems };
    let sealing = Sealing::new(session, key);
    let review = move || {
        *tries.write() += 1;
        sealing.failure.set(None);
        match (untrack(read), session.acting_actor()) {
            (Err(_), _) => spawn(reveal_problem()),
            (_, Err(why)) => sealing.failure.set(Some(why.to_string())),
            (Ok(case), _) => sealing.case.set(Some(case)),
        }
    };
    let clear = move || {
        let question = Question::destructive("Clear the form?", "Everything in it is erased.", "Clear");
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
