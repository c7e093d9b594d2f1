//! The form's rows of milestones.

use escrow::limits::MILESTONES;
use escrow::{EvidenceKind, Field as Part};
use leptos::prelude::*;
use workflow::terms::Share;
use workflow::{format, wording};

use super::draft::{Draft, IN_GEN, IN_PERCENT, Row, RowTexts};
use super::fields::{Fields, select};
use super::read::row_selector;
use crate::browser::{focus, focus_when_drawn};
use crate::ui::parts::{button, live, paragraph};
use crate::ui::{Button, Field, Look, Panel, Select, choices};

/// The place and the texts of the filled row that was removed last.
type Removed = RwSignal<Option<(usize, RowTexts)>>;

const NO_HIRE: &str = "These milestones have due dates or kinds of evidence, which only a hire can hold. \
    Name an assignee under “More terms”, or they are left out.";
const NOT_HERE: &str =
    "This older contract cannot hold the milestones' due dates and kinds of evidence, so they are left out.";

fn has_unused_terms(draft: &Draft) -> bool {
    let has_own = |row: &Row| !row.evidence.read().is_empty() || !row.due.read().is_empty();
    !draft.takes_own_terms() && draft.rows().iter().any(has_own)
}

impl Fields {
    pub(super) fn milestones(self) -> AnyView {
        let Draft { row_count, share_unit, .. } = self.draft.get_value();
        let removed = Removed::default();
        let undo = move || {
            let (index, texts) = removed.get()?;
            Some(button(Look::Plain, format!("Bring milestone {} back", index + 1), move || {
                self.draft.read_value().restore_row(index, texts.clone());
                removed.set(None);
                focus_when_drawn(row_selector(index) + " input");
            }))
        };
        let add = move || {
            removed.set(None);
            let first_new = row_count.get_untracked();
            self.draft.read_value().add_row();
            focus_when_drawn(row_selector(first_new) + " input");
        };
        let rows = move || {
            let rows = self.draft.read_value().rows().to_vec();
            rows.into_iter().enumerate().map(|(index, row)| self.row(index, row, removed)).collect::<Vec<_>>()
        };
        let note = move || match row_count.get() {
            0 => "Without milestones, the reward is paid on one verdict.",
            _ => {
                "Each is submitted, judged and paid on its own. \
                    The case's criteria apply to all of them, and may be empty."
            }
        };
        let units = move || {
            let choice = select("Shares are in", share_unit, &[(IN_PERCENT, "Percent"), (IN_GEN, "GEN")], "");
            view! { <div class="row">{choice}<p class="dim">{live(move || self.total())}</p></div> }
        };
        let has_rows = Memo::new(move |_| row_count.get() > 0);
        view! {
            <Panel title="Milestones">
                <ol class="milestone-rows stack plain">{live(rows)}</ol>
                {live(move || has_rows.get().then(units))}
                {self.when(has_unused_terms, |_, draft| {
                    paragraph("hint warn", if draft.has_other_rules.get() { NOT_HERE } else { NO_HIRE })
                })}
                {self.remark(Part::Milestones)}
                <div class="row">
                    <Button on_press=add disabled=Signal::derive(move || row_count.get() == MILESTONES)>
                        {live(move || if has_rows.get() { "Add a milestone" } else { "Split into milestones" })}
                    </Button>
                    {live(undo)}
                    <p class="hint">{live(note)}</p>
                </div>
            </Panel>
        }
        .into_any()
    }

    fn total(self) -> String {
        let draft = self.draft.read_value();
        let is_gen = *draft.share_unit.read() == IN_GEN;
        let total = draft
            .rows()
            .iter()
            .filter_map(|row| draft.share(*row).ok())
            .map(Share::number)
            .fold(0, u128::saturating_add);
        format!("They add up to {}.", if is_gen { format::amount(total) } else { format!("{total}%") })
    }

    fn own_terms(self, index: usize, row: Row) -> AnyView {
        let mut kinds = vec![("", "As the case's")];
        kinds.extend(EvidenceKind::ALL.iter().map(|kind| (kind.name(), wording::evidence(*kind))));
        view! {
            <div class="target">
                <Select
                    label=format!("Milestone {} evidence", index + 1) options=choices(&kinds) value=row.evidence
                    on_change=move |chosen| row.evidence.set(chosen)
                />
                <Field
                    label=format!("Milestone {} due date", index + 1) value=row.due
                    problem=self.problem(Part::MilestoneDue(index)) kind="date"
                />
            </div>
        }
        .into_any()
    }

    fn row(self, index: usize, row: Row, removed: Removed) -> AnyView {
        let name = format!("Milestone {}", index + 1);
        let remove = move || {
            let texts = self.draft.read_value().remove_row(index);
            let [title, criteria, ..] = &texts;
            removed.set((!title.is_empty() || !criteria.is_empty()).then_some((index, texts)));
            focus(".milestone-rows ~ .row button");
        };
        let has_own_terms = Memo::new(move |_| self.draft.read_value().takes_own_terms());
        let unseen_name = format!(" milestone {}", index + 1);
        view! {
            <li class="inset stack tight">
                <div class="pair">
                    <Field
                        label=format!("{name} title") value=row.title
                        problem=self.problem(Part::MilestoneTitle(index))
                    />
                    <Field
                        label=format!("{name} share") value=row.share
                        problem=self.problem(Part::MilestoneShare(index)) keyboard="decimal"
                    />
                </div>
                <Field
                    label=format!("{name} criteria") value=row.criteria
                    problem=self.problem(Part::MilestoneCriteria(index)) rows=2
                />
                {live(move || has_own_terms.get().then(|| self.own_terms(index, row)))}
                <div class="row">
                    <Button look=Look::Quiet on_press=remove>
                        "Remove"
                        <span class="unseen">{unseen_name}</span>
                    </Button>
                </div>
            </li>
        }
        .into_any()
    }
}
