//! What has happened to a case and its money, as its ledger has it.

use console::style;
use escrow::CaseFile;
use workflow::format::{self, amount};
use workflow::statement::{self, Happening, Receipt, Recipient};

use crate::render::text;

pub(crate) fn recipient(receipt: &Receipt) -> String {
    match receipt.to {
        Recipient::Account(address) => address.to_string(),
        Recipient::Jurors => "those who vote".into(),
        Recipient::Worker => "the worker".into(),
        Recipient::Author => "the author".into(),
    }
}

pub(crate) fn who_got_what(case: &CaseFile) -> Vec<String> {
    let line = |receipt: &Receipt| {
        format!("  {:<42}  {} ({})", recipient(receipt), amount(receipt.total), receipt.purposes())
    };
    statement::who_gets_what(&case.ledger).iter().map(line).collect()
}

pub(crate) fn timeline(case: &CaseFile) -> Vec<String> {
    statement::timeline(case).iter().flat_map(happening).collect()
}

fn happening(happening: &Happening) -> Vec<String> {
    let Happening { event, words, about, receipts, paid_in } = happening;
    let by = event.by.map(|by| format!(" {by:#}")).unwrap_or_default();
    let mut parts = vec![format!("{words}{by}")];
    parts.extend(about.as_deref().map(text::line));
    parts.extend((*paid_in > 0).then(|| format!("{} paid in", amount(*paid_in))));
    let time = format::utc(event.at);
    let receipt = |receipt: &Receipt| {
        let to = match receipt.to {
            Recipient::Account(address) => format!("{address:#}"),
            _ => recipient(receipt),
        };
        format!("  {:1$}    {2} to {to} ({3})", "", time.len(), amount(receipt.total), receipt.purposes())
    };
    let first = format!("  {}  {}", style(&time).dim(), parts.join(" · "));
    [first].into_iter().chain(receipts.iter().map(receipt)).collect()
}
