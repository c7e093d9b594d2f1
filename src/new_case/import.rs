//! Filling the form from an issue. It never replaces what the user wrote, unless asked to.

use escrow::SourceKind;
use leptos::prelude::*;
use normalize::{Fetcher, parse_issue};
use workflow::terms::{self, CriteriaFrom, Drafted};

use super::draft::Draft;
use crate::browser::{sleep, spawn};
use crate::session::Session;
use crate::ui::kept::kept;
use crate::ui::parts::{button, folded, lines, live, notice, paragraph, row};
use crate::ui::{Loading, Look, Tone};

/// A link that is being typed is not fetched until the typing stops.
const PAUSE_MS: u32 = 350;

#[derive(Clone, Default)]
enum State {
    #[default]
    Idle,
    Reading,
    Failed(&'static str),
    Read {
        drafted: Drafted,
        is_open: bool,
    },
}

#[derive(Clone, Copy)]
pub(super) struct Import {
    /// The title, description and criteria.
    fields: [RwSignal<String>; 3],
    state: RwSignal<State>,
    /// Reads the same issue again.
    retry: Trigger,
    /// The text that the last import wrote, which the next may replace.
    written: [RwSignal<String>; 3],
}

impl Import {
    /// `is_new` is false when the link comes from a kept draft, which is read again only if it filled nothing in.
    /// `key` is the draft's: what was imported is kept beside it, or it would later pass for the user's own words.
    pub(super) fn follow(session: Session, draft: Draft, key: &str, is_new: bool) -> Self {
        let fields = [draft.title, draft.description, draft.criteria];
        let is_new = is_new || fields.iter().all(|field| field.read_untracked().is_empty());
        let import = Self {
            fields,
            state: RwSignal::default(),
            retry: Trigger::new(),
            written: ["title", "description", "criteria"]
                .map(|name| kept(format!("{key}.imported.{name}"), "")),
        };
        let issue = Memo::new(move |_| {
            parse_issue(&draft.link.read()).ok().filter(|_| draft.source_kind() == SourceKind::Issue)
        });
        Effect::new(move |earlier: Option<()>| {
            import.retry.track();
            import.state.set(State::Idle);
            let Some(wanted) = issue.get().filter(|_| is_new || earlier.is_some()) else { return };
            import.state.set(State::Reading);
            spawn(async move {
                let is_wanted = || issue.try_get_untracked().flatten().as_ref() == Some(&wanted);
                sleep(PAUSE_MS).await;
                if is_wanted() {
                    let found = normalize::replay(
                        |url| session.read_forge(url),
                        |web| Fetcher::new(web).issue(&wanted),
                    )
                    .await;
                    match found {
                        _ if !is_wanted() => {}
                        Ok(found) => {
                            let drafted = terms::draft(&found);
                            draft.keep_source(wanted.html_url(), drafted.source_text.clone());
                            import.take(drafted, found.is_open);
                        }
                        Err(error) => import.state.set(State::Failed(error.sentence())),
                    }
                }
            });
        });
        import
    }

    fn pairs(self, drafted: &Drafted) -> [(RwSignal<String>, String); 3] {
        let Drafted { title, description, criteria, .. } = drafted.clone();
        [(self.fields[0], title), (self.fields[1], description), (self.fields[2], criteria)]
    }

    fn take(self, drafted: Drafted, is_open: bool) {
        for ((field, text), written) in self.pairs(&drafted).into_iter().zip(self.written) {
            let typed = field.get_untracked();
            if typed.trim().is_empty() || typed == written.get_untracked() {
                field.set(text.clone());
            }
            written.set(text);
        }
        self.state.set(State::Read { drafted, is_open });
    }

    /// What the creator should know about the issue before funding it.
    pub(super) fn warning(self) -> Option<AnyView> {
        let text = match &*self.state.read() {
            State::Failed(why) => format!("The issue could not be read. {why}"),
            State::Read { is_open: false, .. } => "This issue is closed.".into(),
            _ => return None,
        };
        Some(notice(Tone::Warn, text))
    }

    pub(super) fn view(self) -> AnyView {
        let report = move || match self.state.get() {
            State::Reading => Some(view! { <Loading what="the issue" /> }.into_any()),
            State::Read { drafted, .. } => {
                let pairs = self.pairs(&drafted);
                let differs = pairs.iter().any(|(field, text)| field.read() != *text);
                let replace = move || pairs.iter().for_each(|(field, text)| field.set(text.clone()));
                Some(match (differs, drafted.criteria_from) {
                    (true, _) => row(vec![
                        paragraph("dim", "The issue is read, and your own words are kept."),
                        button(Look::Plain, "Use the issue's text", replace),
                    ]),
                    (false, CriteriaFrom::Checklist) => paragraph(
                        "good",
                        "Filled in from the issue. The criteria come from its checklist: read them over.",
                    ),
                    (false, CriteriaFrom::Nowhere) => notice(
                        Tone::Warn,
                        "The issue's checklist follows HTML that is not closed, which may hide it. \
                         Write the criteria here."
                            .into(),
                    ),
                    (false, CriteriaFrom::Title) => paragraph(
                        "good",
                        "Filled in from the issue. It has no checklist, so write what would count as done.",
                    ),
                })
            }
            State::Failed(_) => {
                Some(row(vec![button(Look::Plain, "Read the issue again", move || self.retry.notify())]))
            }
            State::Idle => None,
        };
        let left_out = move || match &*self.state.read() {
            State::Read { drafted, .. } if !drafted.left_out.is_empty() => {
                let list = drafted.left_out.iter().map(|line| paragraph("dim", line.to_string())).collect();
                Some(folded(format!("Left out of the criteria ({})", drafted.left_out.len()), lines(list)))
            }
            _ => None,
        };
        view! { {live(move || self.warning())}{live(report)}{live(left_out)} }.into_any()
    }
}
