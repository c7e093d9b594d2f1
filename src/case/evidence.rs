//! What was handed in, by whom, and whom it pays.

use alloy_primitives::B256;
use escrow::{Brief, CaseFile, EntryFile, EvidenceKind};
use leptos::prelude::*;
use workflow::delivery::{self, Part};
use workflow::format::counted;

use super::acting::{read_entered, report};
use super::check::Latest;
use super::entry::{author_name, linking};
use super::markdown::markdown;
use super::state::{CaseView, Shown};
use super::terms::stored_text;
use crate::session::{Session, use_session};
use crate::ui::format::moment;
use crate::ui::parts::{Fact, facts, folded, live, paragraph, who};
use crate::ui::stranger::{bare_link, prose};
use crate::ui::{Button, Panel};

pub(super) const PAGE_NOTE: &str =
    "Validators fetch web pages themselves, as text. To see one as they do, run: proofworks evidence LINK";

pub(super) fn panel(case_view: CaseView) -> AnyView {
    let session = case_view.session;
    let entered = Memo::new(move |_| {
        case_view.with(|Shown { case, entry, .. }| {
            entry.map(|entry| (case.entry_brief(entry), entry.verdict().map(|verdict| verdict.digest)))
        })
    });
    let is_juror = Memo::new(move |_| {
        let is_seated = |juror| session.actor_for(juror).is_some();
        case_view.with(|Shown { entry, .. }| {
            let hearing = entry.and_then(|entry| entry.open_hearing());
            hearing.is_some_and(|hearing| hearing.jurors.iter().copied().any(is_seated))
        })
    });
    live(move || {
        let (brief, digest) = entered.get()?;
        // An original deployment neither pins nor records what it judged.
        let look = untrack(|| (!session.is_read_only()).then(|| look(session, brief, digest, is_juror)));
        let list =
            case_view.draw(|Shown { case, entry, .. }| entry.map(|entry| work(case, entry)).into_any());
        Some(view! { <Panel title="Evidence">{list}{look}</Panel> })
    })
}

fn work(case: &CaseFile, entry: &EntryFile) -> AnyView {
    let mut list = people(case, entry);
    let parts = delivery::parts(entry);
    let pull = entry.pinned_pull().filter(|_| parts.is_empty());
    let is_following = case.terms.must_be_merged && entry.merge.is_none() && !case.has_other_rules();
    if !entry.url.is_empty() && parts.is_empty() {
        list.push(("Link", bare_link(&entry.url)));
    }
    if !parts.is_empty() {
        let rule = match is_following && entry.pull.is_some() {
            true => "what is merged is judged",
            false => "later changes are not judged",
        };
        list.push(("Pinned", format!("{}; {rule}", counted(parts.len(), "link")).into_any()));
    } else if let Some(pull) = pull {
        let short = |commit: &str| commit.chars().take(7).collect::<String>();
        let rule =
            if is_following { "the commit that is merged is judged" } else { "later commits are not judged" };
        list.push(("Title", prose("", &pull.title)));
        list.push(("Pinned", format!("{}...{}; {rule}", short(&pull.base), short(&pull.head)).into_any()));
    } else if !entry.is_pinned
        && case.terms.evidence_of(entry.index()) != EvidenceKind::Text
        && !use_session().is_read_only()
    {
        list.push(("Pinned", "Not yet: the first judging pins it".into_any()));
    }
    list.extend(entry.merge.map(|merge| ("Merged", moment(merge.at).into_any())));
    if !entry.work.text.is_empty() {
        let name =
            if case.terms.evidence_of(entry.index()) == EvidenceKind::Text { "Proof text" } else { "Note" };
        list.push((name, prose("bright", &entry.work.text)));
    }
    // The contract holds it, so it can be read while GitHub cannot.
    let description = pull.map(|pull| &pull.description).filter(|text| !text.is_empty());
    let description =
        description.map(|text| folded("The pull request's description, as pinned", markdown(text)));
    let stored = entry
        .stored_text()
        .map(|stored| folded("The text that was stored, and is judged", stored_text(&stored)));
    let parts = (!parts.is_empty()).then(|| {
        view! { <ol class="parts" aria-label="Parts of the work">{parts.iter().map(part).collect_view()}</ol> }
    });
    view! { {facts(list)}{description}{stored}{parts} }.into_any()
}

fn part(part: &Part) -> AnyView {
    let text = part.text.as_ref().map(|text| match part.title {
        Some(_) => folded("Its description, as pinned", markdown(text)),
        None => folded("The text that was stored, and is judged", prose("", text)),
    });
    view! {
        <li>
            <p>{bare_link(&part.url)}</p>
            {part.title.as_ref().map(|title| prose("bright", title))}
            {paragraph("dim", part.pinned())}
            {text}
        </li>
    }
    .into_any()
}

/// On a merge bounty the author, the payee and the sender can all differ.
fn people(case: &CaseFile, entry: &EntryFile) -> Vec<Fact> {
    let payee = entry.payee();
    if entry.author.is_none() && payee == Some(entry.sender) {
        return vec![("From", who(entry.sender))];
    }
    let mut list = Vec::new();
    list.extend(entry.author.as_ref().map(|_| ("Author", prose("bright", &author_name(entry)))));
    list.push(match payee {
        Some(payee) => {
            let source = if entry.linked.is_some() { "Linked to the author" } else { "From its worker line" };
            ("Pays", view! { {who(payee)}{paragraph("hint", source)} }.into_any())
        }
        None => (
            "Pays",
            view! { <p>"Its author, who has no address yet"</p>{linking(case.id, entry)} }.into_any(),
        ),
    });
    list.extend((payee != Some(entry.sender)).then(|| ("Entered by", who(entry.sender))));
    list
}

fn look(session: Session, brief: Brief, digest: Option<B256>, is_juror: Memo<bool>) -> AnyView {
    match brief.evidence {
        _ if brief.pin.as_ref().is_some_and(|pin| !pin.parts.is_empty()) => {}
        EvidenceKind::Text => return ().into_any(),
        EvidenceKind::Url if brief.pin.as_ref().is_some_and(|pin| pin.page.is_some()) => {
            return ().into_any();
        }
        // An older contract stores no page.
        EvidenceKind::Url => {
            return paragraph("hint", format!("The page may have changed since. {PAGE_NOTE}"));
        }
        EvidenceKind::Pull | EvidenceKind::Issue => {}
    }
    let check = Latest::new();
    let run = UnsyncCallback::new(move |()| check.ask(read_entered(session, brief.clone())));
    // GitHub allows few requests, so only a juror's are made unasked.
    Effect::new(move || {
        if is_juror.get() {
            untrack(|| run.run(()))
        }
    });
    let label = if digest.is_some() { "Read the evidence as judged" } else { "Read what the judge will see" };
    view! {
        <div class="row"><Button on_press=run>{label}</Button></div>
        {check.view("the evidence", move |checked| report(checked, digest))}
    }
    .into_any()
}
