//! Handing work in, and checking it first.

use escrow::{Action, ActionKind, EvidenceKind, Proof, Refusal};
use leptos::prelude::*;
use normalize::authorship_line;
use workflow::input;

use super::ActionForm;
use crate::case::evidence::{Check, PAGE_NOTE};
use crate::ui::parts::button;
use crate::ui::{CopyButton, Field, Look};

pub(super) fn form(form: ActionForm) -> AnyView {
    let ActionForm { case_view, offer, account, was_tried } = form;
    let (kind, needs_line, earlier) = case_view.with(|case, index| {
        let earlier = case.milestones[index].submission.as_ref().map(|submission| submission.proof.clone());
        (case.terms.evidence, case.terms.prove_authorship, earlier.unwrap_or_default())
    });
    let case = case_view.case.get();
    let pull_hint = input::pull_repository(&case)
        .map(|name| format!("A link, or its number in {name}. "))
        .unwrap_or_default()
        + "Submitting pins its commits. Later pushes are not judged.";
    let link = form.field("link", &earlier.url, Box::new(move |text| input::link(&case, text)));
    let read_text = move |text: &str| match kind
        .read(&Proof { url: link.value().unwrap_or_default(), text: text.into() })
    {
        Ok(proof) => Ok(proof.text),
        Err(Refusal::ProofRequired) if kind == EvidenceKind::Text => Err("Write the proof text.".into()),
        Err(Refusal::ProofRequired | Refusal::ProofUrlRequired) => Ok(String::new()),
        Err(refusal) => Err(refusal.sentence().into()),
    };
    let text = form.field("text", &earlier.text, Box::new(read_text));
    let proof = move || Some(Proof { url: link.value()?, text: text.value()? });
    let submit = move || {
        let action = if offer.kind == ActionKind::Submit { Action::Submit } else { Action::Resubmit };
        proof().into_iter().for_each(|proof| form.send(action(proof)));
    };

    let (label, placeholder, hint) = match kind {
        EvidenceKind::Text => {
            let field = view! { <Field label="Proof text" value=text.text problem=text.problem rows=3 /> };
            return form.frame(field.into_any(), None, Box::new(submit));
        }
        EvidenceKind::Pull => ("Pull request link", "github.com/owner/repo/pull/12", pull_hint.as_str()),
        EvidenceKind::Issue => (
            "Issue link",
            "github.com/owner/repo/issues/12",
            "Submitting pins its text. Later edits are not judged.",
        ),
        EvidenceKind::Url => ("Page link", "https://example.com/report", PAGE_NOTE),
    };
    let line = needs_line.then(|| {
        let line = authorship_line(account);
        view! {
            <div class="field">
                <p>"First add this line to the pull request's description, to show that it is yours:"</p>
                <p class="row">
                    <code class="verbatim" data-testid="authorship">{line.clone()}</code>
                    <CopyButton text=line label="Copy line" />
                </p>
            </div>
        }
    });
    let hint = hint.to_owned();
    let fields = view! {
        {line}
        <Field label value=link.text problem=link.problem keyboard="url" placeholder hint />
        <Field label="Note for the judge (optional)" value=text.text problem=text.problem rows=2 />
    };

    let check = Check::new(case_view.session);
    // A result is about the link that was checked, and no other.
    Effect::new(move || {
        let _ = (link.text.track(), text.text.track());
        check.clear();
    });
    let run_check = move || {
        was_tried.set(true);
        if let Some(proof) = untrack(proof) {
            check.run(untrack(|| case_view.with(|case, index| case.brief(index, account, &proof))));
        }
    };
    let check_button =
        (kind != EvidenceKind::Url).then(|| button(Look::Plain, "Check before submitting", run_check));
    view! { {form.frame(fields.into_any(), check_button, Box::new(submit))}{check.view(None)} }.into_any()
}
