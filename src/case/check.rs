//! What the judge sees of some work. The judge's own code gathers it, so the two cannot differ.

use alloy_primitives::B256;
use escrow::{Brief, SourceKind};
use judge::{Exhibit, Standing};
use leptos::prelude::*;
use normalize::Reply;
use workflow::outbox::WorkCheck;

use super::diff::diff;
use super::evidence::PAGE_NOTE;
use super::markdown::markdown;
use crate::browser::spawn;
use crate::session::{Load, Session, use_session};
use crate::ui::parts::{Fact, facts, folded, lines, live, notice, paragraph};
use crate::ui::stranger::{bare_link, prose, unmasked};
use crate::ui::{Loading, Tag, Tone};

/// The page contacts no host that a stranger names, so such a page reads as missing.
pub(super) async fn fetch(session: Session, url: String) -> Option<Reply> {
    if Session::reads(&url) {
        session.read_forge(url).await
    } else {
        Some(Reply { status: 404, ..Reply::default() })
    }
}

/// Stands for the text of a page or a file, which only validators fetch.
const UNREAD: &str = "(not fetched by this page)";

/// For work that is yet to be entered. The contract's dry run tells whether validators can read its texts.
pub(super) async fn fetch_unpinned(session: Session, url: String, has_texts: bool) -> Option<Reply> {
    match Session::reads(&url) {
        false if has_texts => Some(Reply { status: 200, content_type: None, body: UNREAD.into() }),
        _ => fetch(session, url).await,
    }
}

fn is_unread(exhibit: &Exhibit) -> bool {
    exhibit.pin.page.as_ref().is_some_and(|text| text.contains(UNREAD))
}

/// The answer to the latest question, and never to an earlier one that took longer.
pub(super) struct Latest<T: Send + Sync + 'static> {
    pub(super) answer: RwSignal<Option<Load<T>>>,
    turn: StoredValue<u32>,
}

impl<T: Send + Sync> Clone for Latest<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Send + Sync> Copy for Latest<T> {}

impl<T: Send + Sync> Latest<T> {
    pub(super) fn new() -> Self {
        Self { answer: RwSignal::new(None), turn: StoredValue::new(0) }
    }

    pub(super) fn ask(self, question: impl Future<Output = Result<T, String>> + 'static) {
        self.clear();
        self.answer.set(Some(Load::Loading));
        let turn = self.turn.get_value();
        spawn(async move {
            let answer = question.await;
            if self.turn.try_get_value() == Some(turn) {
                self.answer.set(Some(answer.map_or_else(Load::Failed, Load::Ready)));
            }
        });
    }

    pub(super) fn clear(self) {
        *self.turn.write_value() += 1;
        self.answer.set(None);
    }

    pub(super) fn view(self, what: &'static str, show: impl Fn(&T) -> AnyView + Send + 'static) -> AnyView {
        live(move || {
            self.answer.read().as_ref().map(|answer| match answer {
                Load::Loading => view! { <Loading what /> }.into_any(),
                Load::Failed(reason) => notice(Tone::Bad, reason.clone()),
                Load::Ready(answer) => show(answer),
            })
        })
    }
}

/// The evidence of work that has been entered.
pub(super) async fn read_entered(session: Session, brief: Brief) -> Result<WorkCheck, String> {
    let preview = normalize::replay(|url| fetch(session, url), |web| judge::preview(web, &brief)).await;
    Ok(WorkCheck { brief, preview, refusal: None })
}

/// `digest` is that of the verdict, once there is one.
pub(super) fn report(check: &WorkCheck, digest: Option<B256>) -> AnyView {
    let WorkCheck { brief, preview, refusal } = check;
    let line = |standing: Standing, label: &'static str, link: Option<&str>, advice: Option<&str>| {
        let tone = match standing {
            Standing::Pass => Tone::Good,
            Standing::Fail => Tone::Bad,
            Standing::Wait => Tone::Warn,
        };
        let advice = advice.map(|advice| paragraph(tone.class(), advice));
        view! { <Tag tone text=standing.name() />" "{label}{link.map(|link| prose("", link))}{advice} }
            .into_any()
    };
    let mut checked: Vec<_> = preview
        .facts
        .iter()
        .map(|fact| line(fact.standing, fact.kind.label(), fact.link_in(brief), fact.advice()))
        .collect();
    checked.extend(
        refusal.as_ref().map(|it| line(check.standing(), "The case takes it", None, Some(&it.message))),
    );
    let comparison = match digest.map(|digest| preview.matches(digest)) {
        _ if brief.source == SourceKind::Url && use_session().has_other_rules() => Some((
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
    let omits_code =
        preview.evidence.as_ref().is_some_and(|it| it.diffs().next().is_some() && !it.is_scope_only);
    let exact = |dossier: &judge::Dossier| {
        let omitted = omits_code.then(|| {
            paragraph("", "The judge also reads the code around each change, which is not shown here.")
        });
        folded(
            "The exact text that the judge reads",
            view! { <pre class="verbatim">{dossier.text().to_owned()}</pre> {omitted} }.into_any(),
        )
    };
    let exhibits = preview.evidence.as_ref().map_or(&[][..], |evidence| &evidence.exhibits);
    let shown = match exhibits {
        [only] if !brief.is_delivery() => contents(only, brief),
        all => {
            let part = |it: &Exhibit| view! { <li><p>{bare_link(&it.link)}</p>{contents(it, brief)}</li> };
            (!all.is_empty())
                .then(|| view! { <ol class="parts">{all.iter().map(part).collect_view()}</ol> })
                .into_any()
        }
    };
    let is_exact = !exhibits.iter().any(is_unread);
    view! {
        <div class="stack" role="group" aria-label="What the judge sees">
            {comparison.map(|(tone, text)| notice(tone, text.into()))}
            <div role="status">{lines(checked)}</div>
            {shown}
            {preview.dossier.as_ref().filter(|_| is_exact).map(exact)}
        </div>
    }
    .into_any()
}

fn contents(exhibit: &Exhibit, brief: &Brief) -> AnyView {
    let moved = "The pull request has changed since it was submitted. \
        Its later commits are not judged, and not shown here.";
    let mut list: Vec<Fact> = Vec::new();
    list.extend(exhibit.state.map(|state| ("State now", state.phrase().into_any())));
    list.extend(exhibit.checks.as_ref().map(|checks| {
        ("Checks now", prose("", format!("{}\n{}", checks.state().phrase(), checks.failures).trim()))
    }));
    let issue = exhibit
        .pin
        .issue
        .as_ref()
        .map(|issue| folded(format!("Issue: {}", unmasked(&issue.title)), markdown(&issue.body)));
    // One that is pinned already is shown with its entry.
    let pull = exhibit.pin.pull.as_ref().filter(|pull| brief.pin.is_none() && !pull.description.is_empty());
    let pull = pull.map(|pull| folded("The pull request's description", markdown(&pull.description)));
    let page = exhibit.pin.page.as_ref().map(|text| match brief.pin {
        None if is_unread(exhibit) => paragraph("hint", PAGE_NOTE),
        _ => folded("Its text", prose("", text)),
    });
    view! {
        {exhibit.has_moved_on.then(|| notice(Tone::Warn, moved.into()))}
        {(!list.is_empty()).then(|| facts(list))}
        {issue}
        {pull}
        {page}
        {exhibit.diff.as_ref().map(diff)}
    }
    .into_any()
}
