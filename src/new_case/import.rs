//! Filling the form from an issue. It never replaces what the user wrote, unless asked to.

use escrow::SourceKind;
use leptos::prelude::*;
use normalize::{Fetcher, parse_issue};
use workflow::terms::{self, CriteriaFrom, Drafted, LeftOut};

use super::draft::{Draft, RowTexts, rows_of};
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
    draft: StoredValue<Draft>,
    state: RwSignal<State>,
    /// Reads the same issue again.
    retry: Trigger,
    /// The text that the last import wrote, which the next may replace.
    written: [RwSignal<String>; 3],
    /// The same of the milestones' rows.
    written_rows: RwSignal<String>,
}

fn rows(drafted: &Drafted) -> Vec<RowTexts> {
    drafted.split.as_ref().map(rows_of).unwrap_or_default()
}

fn joined(rows: &[RowTexts]) -> String {
    rows.concat().join("\n")
}

pub(super) fn left_out_list(left_out: &[LeftOut]) -> Option<AnyView> {
    let list = left_out.iter().map(|line| paragraph("dim", line.to_string())).collect();
    (!left_out.is_empty())
        .then(|| folded(format!("Left out of the criteria ({})", left_out.len()), lines(list)))
}

impl Import {
    /// `is_new` is false when the link comes from a kept draft, which is read again only if it filled nothing in.
    /// `key` is the draft's: what was imported is kept beside it, or it would later pass for the user's own words.
    pub(super) fn follow(session: Session, draft: Draft, key: &str, is_new: bool) -> Self {
        let fields = [draft.title, draft.description, draft.criteria];
        let is_new = is_new || fields.iter().all(|field| field.read_untracked().is_empty());
        let import = Self {
            fields,
            draft: StoredValue::new(draft),
            state: RwSignal::default(),
            written_rows: kept(format!("{key}.imported.milestones"), ""),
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
        let criteria = if drafted.split.is_some() { String::new() } else { criteria };
        [(self.fields[0], title), (self.fields[1], description), (self.fields[2], criteria)]
    }

    fn take(self, drafted: Drafted, is_open: bool) {
        untrack(|| self.take_rows(&drafted));
        for ((field, text), written) in self.pairs(&drafted).into_iter().zip(self.written) {
            let typed = field.get_untracked();
            if typed.trim().is_empty() || typed == written.get_untracked() {
                field.set(text.clone());
            }
            written.set(text);
        }
        self.state.set(State::Read { drafted, is_open });
    }

    /// The user's own criteria or milestones take the place of the issue's table.
    fn take_rows(self, drafted: &Drafted) {
        let (draft, typed) = (self.draft.read_value(), self.fields[2].get());
        let has_own_criteria = !typed.trim().is_empty() && typed != self.written[2].get();
        let (present, rows) =
            (joined(&draft.row_texts()), if has_own_criteria { Vec::new() } else { rows(drafted) });
        if present != joined(&rows) && (present.is_empty() || present == self.written_rows.get()) {
            draft.take_table(&rows);
        }
        self.written_rows.set(joined(&rows));
    }

    fn split_report(self, drafted: &Drafted, count: usize) -> AnyView {
        let whole = drafted.criteria.clone();
        let as_one = move || {
            self.draft.read_value().take_table(&[]);
            self.fields[2].set(whole.clone());
        };
        let text = format!(
            "Filled in from the issue. It prices {count} milestones, which share the reward in those proportions, \
             rounded to whole percentages: read them over."
        );
        row(vec![paragraph("good", text), button(Look::Quiet, "Pay it as one instead", as_one)])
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
                let (rows, count) =
                    (rows(&drafted), drafted.split.as_ref().map_or(0, |it| it.milestones.len()));
                let differs = pairs.iter().any(|(field, text)| field.read() != *text)
                    || (count > 0 && self.draft.read_value().row_texts() != rows);
                let replace = move || {
                    pairs.iter().for_each(|(field, text)| field.set(text.clone()));
                    if count > 0 {
                        self.draft.read_value().take_table(&rows);
                        self.written_rows.set(joined(&rows));
                    }
                };
                Some(match (differs, drafted.criteria_from) {
                    (true, _) => row(vec![
                        paragraph("dim", "The issue is read, and your own words are kept."),
                        button(Look::Plain, "Use the issue's text", replace),
                    ]),
                    _ if count > 0 => self.split_report(&drafted, count),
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
            State::Read { drafted, .. } => {
                let split = drafted.split.as_ref().filter(|_| self.draft.read_value().row_count.get() > 0);
                left_out_list(split.map_or(&drafted.left_out, |split| &split.left_out))
            }
            _ => None,
        };
        view! { {live(move || self.warning())}{live(report)}{live(left_out)} }.into_any()
    }
}
