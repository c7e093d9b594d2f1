//! How an entry is named and linked to.

use escrow::{CaseId, EntryFile, EntryNumber, EntryStatus};
use leptos::prelude::*;
use workflow::format::short_address;
use workflow::wording;

use crate::browser::href;
use crate::collect::collect_link;
use crate::ui::stranger::unmasked;
use crate::ui::{Tag, Tone};

pub(super) fn entry_path(case: CaseId, number: EntryNumber) -> String {
    format!("/case/{case}?entry={number}")
}

pub(crate) fn entry_link(case: CaseId, number: EntryNumber) -> String {
    href(&entry_path(case, number))
}

/// Its author, or else the address that it pays.
pub(super) fn author_name(entry: &EntryFile) -> String {
    let off_github = || entry.pinned_pull().filter(|pull| pull.payable_author().is_none() && !pull.is_by_bot);
    match entry.author.as_ref().or_else(|| off_github()?.author.as_ref()) {
        Some(author) => unmasked(&author.login),
        None => short_address(entry.payee().unwrap_or(entry.sender)),
    }
}

/// `Entry 3: #12 by octocat`.
pub(crate) fn entry_name(entry: &EntryFile) -> String {
    let pull = entry
        .pull
        .map(|pull| {
            let sign = if normalize::Forge::of_id(pull.repository_id) == normalize::Forge::GitLab {
                '!'
            } else {
                '#'
            };
            format!(": {sign}{}", pull.number)
        })
        .unwrap_or_default();
    format!("Entry {}{pull} by {}", entry.number, author_name(entry))
}

pub(super) fn status_tag(status: EntryStatus) -> AnyView {
    use EntryStatus as Status;
    let tone = match status {
        Status::Submitted | Status::Merged | Status::Nominated => Tone::Info,
        Status::Approved | Status::Awarded | Status::Paid | Status::PartiallyPaid => Tone::Good,
        Status::Partial | Status::NeedsRevision | Status::Appealed | Status::Held => Tone::Warn,
        Status::Rejected => Tone::Bad,
        Status::Closed
        | Status::Unclaimed
        | Status::Refunded
        | Status::Withdrawn
        | Status::Voided
        | Status::Outrun => Tone::Dim,
    };
    view! { <Tag tone text=wording::entry_status(status) /> }.into_any()
}

/// Leads to where an author who has no address names one.
pub(super) fn linking(case: CaseId, entry: &EntryFile) -> Option<AnyView> {
    let author = entry.author.as_ref().filter(|_| entry.payee().is_none())?;
    let link = collect_link(&author.login, case);
    let task = if entry.hold.is_some() { "Collect it" } else { "Give an address" };
    Some(view! { <a href=link>{format!("{task} as {}", author_name(entry))}</a> }.into_any())
}
