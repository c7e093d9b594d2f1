//! Which milestone and entry are in view. The address bar says so as `?m=2` or `?entry=3`, or leaves it open.

use escrow::{Action, CaseFile, EntryNumber};
use leptos::prelude::*;
use workflow::next_step::{first_entry, liveliest_milestone};

use super::entry::entry_path;
use super::state::{CaseView, Shown};
use crate::browser::location::{Arrival, use_location};
use crate::session::use_session;
use crate::ui::Tone;
use crate::ui::parts::{live, notice};

pub(super) fn follow_address_bar(case: Memo<CaseFile>) -> CaseView {
    let (session, location) = (use_session(), use_location());
    let asked = move |name| location.parameter(name).and_then(|number| number.parse::<u32>().ok());
    // Chosen once, so that settling a milestone does not take it from view.
    let liveliest = liveliest_milestone(&case.read());
    let index = Memo::new(move |_| {
        let case = case.read();
        let of_entry = asked("entry").and_then(|number| case.entry(number)).map(|entry| entry.index());
        of_entry.or(case.index_of(asked("m")).ok()).unwrap_or(liveliest.min(case.milestones.len() - 1))
    });
    let entry = Memo::new(move |before: Option<&Option<EntryNumber>>| {
        let (case, index) = (case.read(), index.get());
        let here = |number: Option<EntryNumber>| case.entry(number?).filter(|entry| entry.index() == index);
        // A rival that pulls ahead must not take the place of the entry that the user is about to act on.
        let is_race = Shown { case: &case, index, entry: None, now: 0 }.is_race();
        let kept = here(before.copied().flatten()).filter(|_| is_race);
        let first = || first_entry(&case, index, untrack(|| session.account()));
        here(asked("entry")).or(kept).or_else(first).map(|entry| entry.number)
    });
    let case_view = CaseView::new(case, index, entry);
    show_what_was_entered(case_view);
    case_view
}

/// Says so if the address names an entry or a milestone that the case lacks, since another is then in view.
pub(super) fn missing(case: Memo<CaseFile>) -> AnyView {
    let location = use_location();
    live(move || {
        let case = case.read();
        let asked = |name| location.parameter(name).map(|number| number.parse::<u32>().ok());
        let lacked = if asked("entry").is_some_and(|number| number.and_then(|it| case.entry(it)).is_none()) {
            "an entry"
        } else if asked("m").is_some_and(|number| number.is_none_or(|it| case.index_of(Some(it)).is_err())) {
            "a milestone"
        } else {
            return None;
        };
        Some(notice(Tone::Warn, format!("This link names {lacked} that the case does not have.")))
    })
}

/// An entry that the user has just made, or awarded by its link, takes the place of the one in view.
fn show_what_was_entered(case_view: CaseView) {
    let location = use_location();
    let path = move |action: &Action, shown @ Shown { case, index, .. }: Shown| {
        let account = case_view.session.account();
        let entry = match action {
            Action::Submit(proof) if proof.url.is_empty() => {
                case.entries_on(index).rfind(|entry| Some(entry.sender) == account)
            }
            Action::Submit(proof) => case.entry_of_link(index, &proof.url),
            Action::Award { url, .. } if !url.is_empty() => case.entry_of_link(index, url),
            _ => None,
        }?;
        let is_in_view = shown.entry.is_some_and(|shown| shown.number == entry.number);
        (!is_in_view || shown.is_race()).then(|| entry_path(case.id, entry.number))
    };
    Effect::new(move || {
        let Some(action) = case_view.finished.get() else { return };
        if let Some(path) = untrack(|| case_view.with(|shown| path(&action, shown))) {
            location.go(&path, Arrival::Instead);
        }
    });
}
