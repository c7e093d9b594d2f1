//! Making milestones of a table that was pasted as the criteria.

use leptos::prelude::*;
use workflow::terms::{LeftOut, split_pasted};

use super::draft::rows_of;
use super::fields::Fields;
use super::import::left_out_list;
use super::read::row_selector;
use crate::browser::focus_when_drawn;
use crate::ui::Look;
use crate::ui::parts::{button, live, paragraph, row};

impl Fields {
    pub(super) fn table_offer(self) -> AnyView {
        let draft = self.draft.read_value();
        let (criteria, description, row_count) = (draft.criteria, draft.description, draft.row_count);
        let split = Memo::new(move |_| split_pasted(&criteria.read()));
        let left_out = RwSignal::new(Vec::<LeftOut>::new());
        let offer = move || {
            let split = split.get()?;
            let count = split.milestones.len();
            let label = match row_count.get() {
                0 => format!("Make {count} milestones"),
                _ => format!("Replace the milestones with these {count}"),
            };
            let take = move || {
                self.draft.read_value().take_table(&rows_of(&split));
                left_out.set(split.left_out.clone());
                // The case's criteria would bind every milestone, and none of the user's words may be lost.
                let pasted = criteria.get_untracked();
                description.update(|text| *text = format!("{text}\n\n{pasted}").trim().into());
                criteria.set(String::new());
                focus_when_drawn(row_selector(0) + " input");
            };
            let note =
                paragraph("hint", "This text prices milestones. Making them moves it to the description.");
            Some(row(vec![button(Look::Plain, label, take), note]))
        };
        let rest = move || left_out_list(&left_out.read()).filter(|_| row_count.get() > 0);
        view! { {live(offer)}{live(rest)} }.into_any()
    }
}
