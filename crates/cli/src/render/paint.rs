//! Amounts, statuses and bars as they are printed. Colour only repeats what the text says.

use console::{Style, style};
use escrow::{EntryStatus, Status, Summary, Time};
use workflow::format::{self, amount};

use crate::render::text;

pub(crate) fn status(status: Status) -> String {
    let colour = match status {
        Status::Open => Style::new().cyan(),
        Status::Approved | Status::Paid | Status::Partial | Status::PartiallyPaid => Style::new().green(),
        Status::Rejected | Status::Appealed => Style::new().red(),
        Status::Assigned | Status::Claimed | Status::Submitted | Status::NeedsRevision => {
            Style::new().yellow()
        }
        Status::Closing | Status::Refunded | Status::Canceled => Style::new().dim(),
    };
    colour.apply_to(status.name()).to_string()
}

pub(crate) fn entry_status(status: EntryStatus) -> String {
    use EntryStatus::*;
    let colour = match status {
        Approved | Partial | Awarded | Paid | PartiallyPaid | Held => Style::new().green(),
        Rejected | Appealed => Style::new().red(),
        Submitted | Merged | NeedsRevision | Nominated => Style::new().yellow(),
        Closed | Unclaimed | Refunded | Withdrawn | Voided | Outrun => Style::new().dim(),
    };
    colour.apply_to(status.name()).to_string()
}

/// `████████░░  80`. It is full only at 100.
pub(crate) fn bar(percent: u8, cells: usize) -> String {
    let filled = usize::from(percent.min(100)) * cells / 100;
    format!("{}{} {percent:>3}", style("█".repeat(filled)).green(), style("░".repeat(cells - filled)).dim())
}

/// `#7 CLAIMED · 5 GEN in escrow · due in 6d · Fix the parser`
pub(crate) fn headline(summary: &Summary, now: Time) -> String {
    let stands = summary.status_at(now);
    let mut parts = vec![format!("#{} {}", summary.id, status(stands))];
    parts.extend((summary.held > 0).then(|| format!("{} in escrow", amount(summary.held))));
    parts
        .extend(summary.due.map(|due| format!("{} {}", wait(stands, due > now), format::relative(due, now))));
    parts.push(text::line(&summary.title));
    parts.join(" · ")
}

fn wait(status: Status, is_ahead: bool) -> &'static str {
    let (ahead, past) = match status {
        Status::Approved | Status::Partial | Status::Rejected => ("appeals close", "appeals closed"),
        // The row does not say whether its date is a draw's or the end's.
        Status::Appealed => ("hearing moves on", "hearing due to move on"),
        Status::Closing => ("refund due", "refund was due"),
        _ => ("due", "was due"),
    };
    if is_ahead { ahead } else { past }
}
