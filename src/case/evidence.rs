//! What was handed in, and what the judge sees of it. The judge's own code gathers it, so the two cannot differ.

use alloy_primitives::B256;
use escrow::{Brief, EvidenceKind, SourceKind};
use judge::{Evidence, EvidencePreview, Standing};
use leptos::prelude::*;
use normalize::{GITHUB_API, Reply};

use super::diff::diff;
use super::markdown::markdown;
use super::state::CaseView;
use crate::browser::spawn;
use crate::session::Session;
use crate::ui::parts::{Fact, facts, folded, lines, live, notice, paragraph, who};
use crate::ui::stranger::{bare_link, prose, unmasked};
use crate::ui::{Button, Loading, Panel, Tag, Tone};

/// A look at the evidence, which is free and changes nothing.
#[derive(Clone, Copy)]
pub(super) struct Check {
    session: Session,
    is_running: RwSignal<bool>,
    result: RwSignal<Option<(Brief, EvidencePreview)>>,
}

impl Check {
    pub(super) fn new(session: Session) -> Self {
        Self { session, is_running: RwSignal::new(false), result: RwSignal::new(None) }
    }

    pub(super) fn run(self, brief: Brief) {
        if self.is_running.get_untracked() {
            return;
        }
        self.is_running.set(true);
        // The page contacts no host that a stranger names, so such a page reads as missing.
        let fetch = move |url: String| async move {
            if url.starts_with(GITHUB_API) {
                self.session.github(url).await
            } else {
                Some(Reply { status: 404, ..Reply::default() })
            }
        };
        spawn(async move {
            let preview = normalize::replay(fetch, |web| judge::preview(web, &brief)).await;
            self.result.try_set(Some((brief, preview)));
            self.is_running.try_set(false);
        });
    }

    pub(super) fn clear(self) {
        self.result.set(None);
    }

    /// `digest` is that of the verdict, once there is one.
    pub(super) fn view(self, digest: Option<B256>) -> AnyView {
        live(move || match &*self.result.read() {
            _ if self.is_running.get() => Some(view! { <Loading what="the evidence" /> }.into_any()),
            result => result.as_ref().map(|(brief, preview)| report(brief, preview, digest)),
        })
    }
}

pub(super) const PAGE_NOTE: &str =
    "Validators fetch web pages themselves, as text. To see one as they do, run: proofworks evidence LINK";

pub(super) fn panel(case_view: CaseView) -> AnyView {
    let submitted = Memo::new(move |_| {
        case_view.with(|case, index| {
            let digest = case.milestones[index].verdict.as_ref().map(|verdict| verdict.digest);
            Some((case.submitted_brief(index)?, digest))
        })
    });
    let is_juror = Memo::new(move |_| {
        let is_seated = |juror| case_view.session.actor_for(juror).is_some();
        case_view.with(|case, index| {
            case.milestones[index].open_hearing().is_some() && case.jurors.iter().copied().any(is_seated)
        })
    });
    live(move || {
        submitted.get().map(|(brief, digest)| submission(case_view.session, brief, digest, is_juror))
    })
}

fn submission(session: Session, brief: Brief, digest: Option<B256>, is_juror: Memo<bool>) -> AnyView {
    // An original deployment neither pins nor records what it judged.
    let is_ours = !session.is_read_only();
    let mut list: Vec<Fact> = vec![("From", who(brief.worker))];
    if !brief.proof_url.is_empty() {
        list.push(("Link", bare_link(&brief.proof_url)));
    }
    match brief.pin.as_ref().map(|pin| &pin.pull) {
        Some(Some(pull)) => {
            let short = |commit: &str| commit.chars().take(7).collect::<String>();
            list.push(("Title", prose("", &pull.title)));
            list.push((
                "Pinned",
                format!("{}...{}; later commits are not judged", short(&pull.base), short(&pull.head))
                    .into_any(),
            ));
        }
        None if is_ours && brief.evidence != EvidenceKind::Text => {
            list.push(("Pinned", "Not yet: the first judging pins it".into_any()))
        }
        _ => {}
    }
    if !brief.proof_text.is_empty() {
        let name = if brief.evidence == EvidenceKind::Text { "Proof text" } else { "Note" };
        list.push((name, prose("bright", &brief.proof_text)));
    }
    let look = match brief.evidence {
        _ if !is_ours => None,
        EvidenceKind::Text => None,
        EvidenceKind::Url => Some(paragraph("hint", format!("The page may have changed since. {PAGE_NOTE}"))),
        EvidenceKind::Pull | EvidenceKind::Issue => {
            let check = Check::new(session);
            let run = UnsyncCallback::new(move |()| check.run(brief.clone()));
            // GitHub allows few requests, so only a juror's are made unasked.
            Effect::new(move || {
                if is_juror.get() {
                    run.run(())
                }
            });
            let label =
                if digest.is_some() { "Read the evidence as judged" } else { "Read what the judge will see" };
            Some(
                view! { <div class="row"><Button on_press=run>{label}</Button></div>{check.view(digest)} }
                    .into_any(),
            )
        }
    };
    view! { <Panel title="Evidence">{facts(list)}{look}</Panel> }.into_any()
}

fn report(brief: &Brief, preview: &EvidencePreview, digest: Option<B256>) -> AnyView {
    let fact = |fact: &judge::Fact| {
        let tone = match fact.standing {
            Standing::Pass => Tone::Good,
            Standing::Fail => Tone::Bad,
            Standing::Wait => Tone::Warn,
        };
        let advice = fact.advice().map(|advice| paragraph(tone.class(), advice));
        view! { <Tag tone text=fact.standing.name() />" "{fact.kind.label()}{advice} }.into_any()
    };
    let comparison = match digest.map(|digest| preview.matches(digest)) {
        _ if brief.source == SourceKind::Url => Some((
            Tone::Info,
            "The judge also reads the case's source page, which is not shown or compared here.",
        )),
        Some(Some(true)) => Some((Tone::Good, "This is exactly the evidence that was judged.")),
        Some(Some(false)) => Some((
            Tone::Warn,
            "The evidence has changed since the verdict: this is not exactly what was judged.",
        )),
        Some(None) => Some((
            Tone::Warn,
            "The evidence cannot be read now, so it cannot be compared with what was judged.",
        )),
        None => None,
    };
    let exact = |dossier: &judge::Dossier| {
        folded(
            "The exact text that the judge reads",
            view! { <pre class="verbatim">{dossier.text().to_owned()}</pre> }.into_any(),
        )
    };
    view! {
        <div class="stack" role="group" aria-label="What the judge sees">
            {comparison.map(|(tone, text)| notice(tone, text.into()))}
            <div role="status">{lines(preview.facts.iter().map(fact).collect())}</div>
            {preview.evidence.as_ref().map(contents)}
            {preview.dossier.as_ref().map(exact)}
        </div>
    }
    .into_any()
}

fn contents(evidence: &Evidence) -> AnyView {
    let moved = "The pull request has changed since it was submitted. \
        Its later commits are not judged, and not shown here.";
    let mut list: Vec<Fact> = Vec::new();
    list.extend(evidence.state.map(|state| ("State now", state.phrase().into_any())));
    list.extend(evidence.checks.as_ref().map(|checks| {
        ("Checks now", prose("", format!("{}\n{}", checks.state().phrase(), checks.failures).trim()))
    }));
    let issue = evidence
        .pin
        .issue
        .as_ref()
        .map(|issue| folded(format!("Issue: {}", unmasked(&issue.title)), markdown(&issue.body)));
    let pull = evidence.pin.pull.as_ref().filter(|pull| !pull.description.is_empty());
    view! {
        {evidence.has_moved_on.then(|| notice(Tone::Warn, moved.into()))}
        {(!list.is_empty()).then(|| facts(list))}
        <div>{issue}{pull.map(|pull| folded("The pull request's description", markdown(&pull.description)))}</div>
        {evidence.diff.as_ref().map(diff)}
    }
    .into_any()
}
