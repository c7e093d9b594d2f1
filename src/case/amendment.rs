//! The new terms that wait for a hire's parties to agree.

use escrow::{CaseFile, Terms};
use leptos::prelude::*;
use workflow::terms::{Change, changes};

use crate::ui::Panel;
use crate::ui::format::moment;
use crate::ui::parts::{facts, lines, who};
use crate::ui::stranger::prose;

pub(super) fn panel(case: &CaseFile) -> Option<AnyView> {
    let list = differences(case).filter(|_| !case.has_ended())?;
    let agreed = facts(vec![("Agreed by", lines(case.amended_by.iter().copied().map(who).collect()))]);
    Some(view! { <Panel title="Proposed terms">{list}{agreed}</Panel> }.into_any())
}

pub(super) fn differences(case: &CaseFile) -> Option<AnyView> {
    case.amendment.as_ref().map(|amendment| change_list(&case.terms, amendment))
}

pub(crate) fn change_list(old: &Terms, new: &Terms) -> AnyView {
    let change = |Change { term, from, to }: Change| {
        let sides = facts(vec![("Now", prose("dim", &from)), ("Proposed", prose("bright", &to))]);
        view! { <li><p class="caption">{term}</p>{sides}</li> }
    };
    let list = changes(old, new, moment).into_iter().map(change).collect_view();
    view! { <ol class="items plain" aria-label="What would change">{list}</ol> }.into_any()
}
