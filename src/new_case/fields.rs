//! The fields that every case needs, and what the form's other parts share.

use escrow::{EvidenceKind, Field as Part, SourceKind};
use leptos::prelude::*;
use workflow::terms::Problems;
use workflow::wording;

use super::draft::Draft;
use super::import::Import;
use crate::case::markdown::markdown;
use crate::session::{Judge, Session};
use crate::ui::parts::{folded, live, paragraph, problem};
use crate::ui::{Field, Panel, Select, Switch, Toggle, choices};

/// What every panel needs. The draft is large, so closures reach it through a handle.
#[derive(Clone, Copy)]
pub(super) struct Fields {
    pub(super) session: Session,
    pub(super) draft: StoredValue<Draft>,
    pub(super) problems: Memo<Problems>,
}

pub(super) fn select(
    label: &'static str,
    value: RwSignal<String>,
    options: &[(&str, &str)],
    hint: &'static str,
) -> AnyView {
    view! { <Select label hint options=choices(options) value on_change=move |chosen| value.set(chosen) /> }
        .into_any()
}

impl Fields {
    pub(super) fn problem(self, part: Part) -> Signal<Option<String>> {
        Signal::derive(move || self.problems.read().of(part))
    }

    /// For a problem whose part has no text box to show it.
    pub(super) fn remark(self, part: Part) -> AnyView {
        problem(self.problem(part))
    }

    /// Draws `part` while the draft meets a condition.
    pub(super) fn when(self, condition: fn(&Draft) -> bool, part: fn(Self, &Draft) -> AnyView) -> AnyView {
        let holds = Memo::new(move |_| condition(&self.draft.read_value()));
        live(move || holds.get().then(|| part(self, &self.draft.read_value())))
    }

    pub(super) fn task(self, import: Import) -> AnyView {
        let Draft { link, source, title, description, criteria, .. } = self.draft.get_value();
        let sources = [
            (SourceKind::Issue.name(), "Issue"),
            (SourceKind::Pull.name(), "Pull request"),
            (SourceKind::Url.name(), "Web page"),
        ];
        // A link is mostly pasted whole, so its problem shows at once.
        let link_problem = Signal::derive(move || {
            self.draft.read_value().read_source().err().or(self.problems.read().of(Part::SourceUrl))
        });
        let preview = self.when(
            |draft| !draft.description.read().trim().is_empty(),
            |_, draft| {
                let description = draft.description;
                folded("Preview the description", live(move || markdown(&description.read())))
            },
        );
        let page_text = self.when(Draft::takes_page_text, |_, draft| {
            view! {
                <Field
                    label="The page's text (optional)" value=draft.page_text rows=3
                    hint="The judge reads what you paste here, and never the page, which could change after funding."
                />
            }
            .into_any()
        });
        view! {
            <Panel title="Task">
                <div class="pair">
                    <Field
                        label="Source link (optional)" value=link problem=link_problem keyboard="url"
                        placeholder="github.com/owner/repo/issues/12"
                        hint="Paste an issue from GitHub, GitLab.com or Codeberg, and the form fills itself in."
                    />
                    {select("Source type", source, &sources, "")}
                </div>
                {import.view()}
                {page_text}
                <Field label="Title" value=title problem=self.problem(Part::Title) />
                <div>
                    <Field
                        label="Criteria" value=criteria problem=self.problem(Part::Criteria) rows=4
                        hint="One to a line. The work is judged against these words."
                    />
                    {self.checker_note()}
                </div>
                {self.table_offer()}
                <div>
                    <Field
                        label="Description (optional)" value=description
                        problem=self.problem(Part::Description) rows=3
                    />
                    {preview}
                </div>
            </Panel>
        }
        .into_any()
    }

    fn checker_note(self) -> AnyView {
        let is_needed = Memo::new(move |_| {
            let draft = self.draft.read_value();
            let needs_judgement = |text: RwSignal<String>| {
                let text: String = text.read().chars().take(escrow::limits::CRITERIA_CHARS).collect();
                !judge::split_criteria(&text).iter().all(|criterion| checker::understands(criterion))
            };
            self.session.judge() == Judge::Checker
                && draft.rows().iter().map(|row| row.criteria).chain([draft.criteria]).any(needs_judgement)
        });
        let note = "The sandbox's offline checker decides only literal criteria, such as \
                    “The proof text must say done” or “The diff touches src/lib.rs”. \
                    To judge yours, connect a model or rule by hand.";
        live(move || is_needed.get().then(|| paragraph("hint checker-note", note)))
    }

    pub(super) fn reward(self) -> AnyView {
        let value = self.draft.read_value().reward;
        let problem = self.problem(Part::Reward);
        view! { <Field label="Reward (GEN)" value problem keyboard="decimal" placeholder="1.5" /> }.into_any()
    }

    /// What is handed in, where and by when.
    pub(super) fn delivery(self) -> AnyView {
        let Draft { evidence, deadline, .. } = self.draft.get_value();
        let kinds: Vec<_> =
            EvidenceKind::ALL.iter().map(|kind| (kind.name(), wording::evidence(*kind))).collect();
        view! {
            <div>{select("Evidence", evidence, &kinds, "What the worker hands in.")}{self.remark(Part::Evidence)}</div>
            {self.when(|draft| draft.takes_pull() && !draft.has_other_rules.get(), Self::target)}
            {self.when(Draft::may_be_anywhere, |_, draft| {
                let hint = "The work need not be in the source's repository, or be a pull request.";
                view! { <Toggle label="Any repository" value=draft.any_repository hint /> }.into_any()
            })}
            {self.when(Draft::takes_pull, Self::merge_switch)}
            <Field
                label="Deadline (optional)" value=deadline problem=self.problem(Part::Deadline) kind="date"
                hint="The end of that day, in your time zone."
            />
        }
        .into_any()
    }

    fn target(self, draft: &Draft) -> AnyView {
        let (repository, branch) = (draft.repository, draft.branch);
        let is_anywhere = Memo::new(move |_| self.draft.read_value().is_anywhere());
        let hint = move || {
            paragraph(
                "hint",
                if is_anywhere.get() {
                    "Or its link. Empty: any."
                } else {
                    "Or its link. Empty: the source's."
                },
            )
        };
        view! {
            <div class="target">
                <div>
                    <Field
                        label="Repository (optional)" value=repository problem=self.problem(Part::Repository)
                        placeholder="owner/name"
                    />
                    {live(hint)}
                </div>
                <Field
                    label="Branch (optional)" value=branch problem=self.problem(Part::Branch)
                    hint="Empty: its default."
                />
            </div>
        }
        .into_any()
    }

    fn merge_switch(self, draft: &Draft) -> AnyView {
        let (choice, has_other_rules) = (draft.merge_choice, draft.has_other_rules);
        let outline = Memo::new(move |_| self.draft.read_value().outline());
        let note = move || match &*outline.read() {
            _ if has_other_rules.get() => paragraph("hint", "Judging waits for the merge."),
            terms if terms.is_merge_bounty() => {
                paragraph("hint", "The project's merge picks the work, and its author is paid.")
            }
            terms if terms.merges_by_default() => {
                paragraph("hint warn", "A verdict can then pay for work that the project never takes.")
            }
            terms if terms.must_be_merged && !terms.is_hire() => {
                paragraph("hint warn", "Name a repository, or a merge into anyone's own counts.")
            }
            terms if terms.must_be_merged => paragraph("hint", "Judging waits for the merge."),
            _ => paragraph("hint", "Work can be judged and paid without a merge."),
        };
        view! {
            <div>
                <Switch
                    label="Must be merged" value=Signal::derive(move || outline.read().must_be_merged)
                    on_change=move |is_on| choice.set(Some(is_on))
                />
                <div aria-live="polite">{live(note)}</div>
            </div>
        }
        .into_any()
    }
}
