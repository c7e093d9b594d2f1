//! Handing work in, and checking it first.

use alloy_primitives::Address;
use escrow::{Action, ActionKind, Case, EvidenceKind, LinkTo, Proof, Refusal};
use leptos::prelude::*;
use normalize::authorship_line;
use workflow::input;
use workflow::outbox::{Step, check_work};

use super::ActionForm;
use crate::case::check::{Latest, fetch_unpinned, report};
use crate::case::evidence::PAGE_NOTE;
use crate::ui::parts::{button, folded, paragraph};
use crate::ui::{CopyButton, Field, Look};

pub(super) fn form(form: ActionForm) -> AnyView {
    let ActionForm { case_view, offer, account, was_tried } = form;
    let case = case_view.case.read();
    let index = case.index_of(offer.milestone).unwrap_or(0);
    let (kind, pays_author) = (case.terms.evidence_of(index), case.is_merge_bounty());
    // Work is withdrawn to be mended, so the form starts from it.
    let own = case.entries_on(index).rfind(|entry| entry.sender == account);
    let withdrawn = own.filter(|entry| case.entry_status(entry) == escrow::EntryStatus::Withdrawn);
    let revised = offer.entry.and_then(|number| case.entry(number)).or(withdrawn);
    let earlier = revised
        .map(|it| Proof { url: it.url.replace(' ', "\n"), text: it.work.text.clone() })
        .unwrap_or_default();
    let is_delivery = case.terms.is_hire() && input::takes_several(&case, index);
    let pull_hint = input::pull_repository(&case, index)
        .map(|name| format!("A link, or its number in {name}. "))
        .unwrap_or_default()
        + match case.terms.must_be_merged && !case.has_other_rules() {
            true if pays_author => {
                "To have it judged with an earlier one of yours that was merged, give both."
            }
            true => "Keep pushing during review: what is merged is judged.",
            false => "Submitting pins its commits. Later pushes are not judged.",
        };
    let link = form.field(
        "link",
        &earlier.url,
        Box::new(move |text| input::link(&case_view.case.read(), index, text)),
    );
    let read_text = move |text: &str| match kind.read(&Proof { url: String::new(), text: text.into() }) {
        Ok(proof) => Ok(proof.text),
        Err(Refusal::ProofRequired) if kind == EvidenceKind::Text => Err("Write the proof text.".into()),
        Err(Refusal::ProofRequired | Refusal::ProofUrlRequired) => Ok(normalize::clean_text(text)),
        Err(refusal) => Err(refusal.sentence().into()),
    };
    let text = form.field("text", &earlier.text, Box::new(read_text));
    let action = move || {
        let action = if offer.kind == ActionKind::Submit { Action::Submit } else { Action::Resubmit };
        Some(action(Proof { url: link.value()?, text: text.value()? }))
    };
    let submit = move || action().into_iter().for_each(|action| form.send(action));

    let (label, placeholder, hint) = match kind {
        EvidenceKind::Text => {
            let field = view! { <Field label="Proof text" value=text.text problem=text.problem rows=3 /> };
            return form.frame(field.into_any(), None, Box::new(submit));
        }
        EvidenceKind::Pull => ("Pull request link", pull_example(&case), pull_hint.as_str()),
        EvidenceKind::Issue => (
            "Issue link",
            "github.com/owner/repo/issues/12",
            "Submitting pins its text. Later edits are not judged.",
        ),
        EvidenceKind::Url if case.has_other_rules() => ("Page link", "https://example.com/report", PAGE_NOTE),
        EvidenceKind::Url => (
            "Page link",
            "https://example.com/report",
            "Submitting stores its text, and later edits are not judged. To see it first, run: proofworks evidence LINK",
        ),
    };
    let line = if pays_author && normalize::Forge::of(&case.terms.repository) != normalize::Forge::GitHub {
        let words = "The pay goes to the address in the pull request's description. To be paid here, add this line first:";
        Some(worker_line(account, words))
    } else if pays_author {
        let words = "Its author is paid once they link their GitHub account. To be paid to this address \
            without that, add this line to your pull request's description first:";
        Some(folded("How the author is paid", worker_line(account, words)))
    } else {
        let words = "First add this line to the pull request's description, to show that it is yours:";
        (case.terms.prove_authorship && kind == EvidenceKind::Pull).then(|| worker_line(account, words))
    };
    let several = match case.terms.takes_only_pulls(index) {
        _ if !is_delivery => "",
        true => " For several, give up to 10, one to a line.",
        false => {
            " Up to 10 links, one to a line, are judged together: pull requests, commits, files, folders and pages."
        }
    };
    let (hint, rows) = (hint.to_owned() + several, if is_delivery { 4 } else { 0 });
    let fields = view! {
        {line}
        <Field label value=link.text problem=link.problem keyboard="url" placeholder hint rows />
        <Field label="Note for the judge (optional)" value=text.text problem=text.problem rows=2 />
    };

    let (session, check) = (case_view.session, Latest::new());
    // A result is about the link that was checked, and no other.
    Effect::new(move || {
        let _ = (link.text.track(), text.text.track());
        check.clear();
    });
    let run_check = move || {
        was_tried.set(true);
        let Some((action, contract)) = untrack(|| action().zip(session.deployment())) else { return };
        let step = Step::offered(&case_view.case.read_untracked(), &offer, action);
        let links = untrack(|| link.value()).unwrap_or_default();
        let has_texts = escrow::links(&links).any(|link| LinkTo::read(link).is_downloaded());
        check.ask(async move {
            let fetch = |url| fetch_unpinned(session, url, has_texts);
            let checked = check_work(&contract, account, &step, fetch).await;
            checked.map_err(|error| error.to_string())
        });
    };
    let check_button = (kind != EvidenceKind::Url || is_delivery)
        .then(|| button(Look::Plain, "Check before submitting", run_check));
    view! {
        {form.frame(fields.into_any(), check_button, Box::new(submit))}
        {check.view("the evidence", |checked| report(checked, None))}
    }
    .into_any()
}

/// What a link looks like on the case's forge.
pub(super) fn pull_example(case: &Case) -> &'static str {
    match normalize::Forge::of(&case.terms.repository) {
        normalize::Forge::GitHub => "github.com/owner/repo/pull/12",
        normalize::Forge::GitLab => "gitlab.com/group/repo/-/merge_requests/12",
        normalize::Forge::Codeberg => "codeberg.org/owner/repo/pulls/12",
    }
}

fn worker_line(account: Address, words: &str) -> AnyView {
    let line = authorship_line(account);
    view! {
        <div class="field">
            {paragraph("", words)}
            <p class="row">
                <code class="verbatim" data-testid="authorship">{line.clone()}</code>
                <CopyButton text=line label="Copy line" />
            </p>
        </div>
    }
    .into_any()
}
