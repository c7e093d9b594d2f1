//! The form's rows of milestones.

use escrow::Field as Part;
use escrow::limits::MILESTONES;
use leptos::prelude::*;
use workflow::format;
use workflow::terms::Share;

use super::draft::{Draft, IN_GEN, IN_PERCENT, Row};
use super::fields::{Fields, select};
use crate::browser::{focus, focus_when_drawn};
use crate::ui::parts::{button, live};
use crate::ui::{Button, Field, Look, Panel};

/// The place and the texts of the filled row that was removed last.
type Removed = RwSignal<Option<(usize, [String; 3])>>;

impl Fields {
    pub(super) fn milestones(self) -> AnyView {
        let Draft { row_count, share_unit, .. } = self.draft.get_value();
        let removed = Removed::default();
        let undo = move || {
            let (index, texts) = removed.get()?;
            Some(button(Look::Plain, format!("Bring milestone {} back", index + 1), move || {
                self.draft.read_value().restore_row(index, texts.clone());
                removed.set(None);
                focus_when_drawn(format!(".milestone-rows > :nth-child({}) input", index + 1));
            }))
        };
        let add = move || {
            removed.set(None);
            let first_new = row_count.get_untracked() + 1;
            self.draft.read_value().add_row();
            focus_when_drawn(format!(".milestone-rows > :nth-child({first_new}) input"));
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

    fn row(self, index: usize, row: Row, removed: Removed) -> AnyView {
        let name = format!("Milestone {}", index + 1);
        let remove = move || {
            let texts = self.draft.read_value().remove_row(index);
            let [title, criteria, _] = &texts;
            removed.set((!title.is_empty() || !criteria.is_empty()).then_some((index, texts)));
            focus(".milestone-rows ~ .row button");
        };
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
