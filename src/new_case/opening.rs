//! Opening a case: the form, then a summary to confirm before any money moves.

use escrow::SourceKind;
use leptos::prelude::*;

use super::draft::Draft;
use super::fields::Fields;
use super::import::Import;
use super::sealing::Sealing;
use crate::browser::spawn;
use crate::session::{Question, use_session};
use crate::ui::parts::live;
use crate::ui::{Button, Look, Title};

/// The example is kept apart, so that following the guide costs nobody their own draft.
const DRAFT: &str = "draft.new-case";
const EXAMPLE: &str = "draft.example";

pub(super) fn screen(is_example: bool, issue: Option<String>) -> AnyView {
    let (session, key) = (use_session(), if is_example { EXAMPLE } else { DRAFT });
    let draft = Draft::open(key.into(), Memo::new(move |_| session.has_other_rules()).into(), |draft| {
        if is_example {
            draft.fill_example()
        }
    });
    // The guide may be asked for the example again after the form was cleared, without leaving this screen.
    Effect::new(move || {
        session.destination.track();
        if is_example && [draft.title, draft.criteria].iter().all(|text| text.read_untracked().is_empty()) {
            draft.fill_example();
        }
    });
    let issue = issue.filter(|issue| draft.link.get() != *issue);
    let import = Import::follow(session, draft, key, issue.is_some());
    if let Some(issue) = issue {
        draft.source.set(SourceKind::Issue.name().into());
        draft.link.set(issue);
    }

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
            (Err(_), _) => {}
            (_, Err(why)) => sealing.failure.set(Some(why.to_string())),
            (Ok(case), _) => sealing.review(case),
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
    let foot = view! {
        {live(move || sealing.case.read().is_none().then(|| sealing.report()))}
        <div class="row">
            <Button look=Look::Primary disabled=sealing.is_busy>"Seal new case"</Button>
            <Button look=Look::Quiet on_press=clear>"Clear form"</Button>
            <p class="hint">"You confirm a summary before anything is funded."</p>
        </div>
    };
    view! {
        <Title text="New case" unseen=true />
        {fields.form("New case", import, fields.reward(), foot.into_any(), review)}
        {live(move || sealing.case.get().map(|case| untrack(|| sealing.dialog(case, import))))}
    }
    .into_any()
}
