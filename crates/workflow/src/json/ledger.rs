//! Money that has moved, or would.

use std::collections::BTreeMap;

use escrow::{CaseId, EntryNumber, Purse, Time};
use serde::Serialize;

use super::{Address, Name, Quoted, Wei, each};

#[derive(Serialize)]
pub(super) struct Line {
    at: Time,
    case: Option<CaseId>,
    milestone: Option<u32>,
    entry: Option<EntryNumber>,
    kind: Name,
    amount: Wei,
    from: Place,
    to: Place,
}

#[derive(Serialize)]
struct Place {
    purse: Name,
    owner: Option<Address>,
}

pub(super) fn line(line: &escrow::Line) -> Line {
    let place = |place: escrow::Place| Place { purse: place.purse.name(), owner: place.owner.map(Quoted) };
    Line {
        at: line.at,
        case: line.case,
        milestone: line.milestone,
        entry: line.entry,
        kind: line.kind.name(),
        amount: Quoted(line.amount),
        from: place(line.from),
        to: place(line.to),
    }
}

#[derive(Serialize)]
pub struct Statement {
    account: Address,
    /// By the CSV's columns, less their `_gen`.
    totals: BTreeMap<Name, Wei>,
    net: Quoted<i128>,
    wallet: Quoted<i128>,
    rows: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    #[serde(flatten)]
    line: Line,
    title: String,
    repository: String,
    issue: String,
    pull_request: String,
    payees: Vec<Address>,
    author: String,
    net: Quoted<i128>,
    wallet: Quoted<i128>,
}

pub fn statement(statement: &crate::statement::Statement) -> Statement {
    let (account, totals) = (statement.account, statement.totals().into_iter());
    Statement {
        account: Quoted(account),
        totals: totals.map(|total| (total.column.trim_end_matches("_gen"), Quoted(total.amount))).collect(),
        net: Quoted(statement.net()),
        wallet: Quoted(statement.wallet()),
        rows: each(&statement.rows, |row| Row {
            line: line(&row.line),
            title: row.title.clone(),
            repository: statement.repository(row).into(),
            issue: row.source_url.clone(),
            pull_request: row.work_url.clone(),
            payees: each(&row.payees, |payee| Quoted(*payee)),
            author: row.author.clone(),
            net: Quoted(row.line.change_for(account)),
            wallet: Quoted(row.line.change_at(Purse::Wallet.of(account))),
        }),
    }
}

/// Who would get what at one payout.
#[derive(Serialize)]
pub struct Outcome {
    payout: u8,
    reopens: bool,
    stays_open: Wei,
    payments: Vec<Payment>,
}

/// It goes to nobody yet while it is not known who would deliver, and when it would be held for an author.
#[derive(Serialize)]
struct Payment {
    to: Option<Address>,
    amount: Wei,
    purpose: Name,
}

pub fn outcome(payout: u8, preview: &escrow::Preview) -> Outcome {
    let payment = |line: &escrow::Line| Payment {
        to: line.to.owner.filter(|owner| !owner.is_zero()).map(Quoted),
        amount: Quoted(line.amount),
        purpose: line.kind.name(),
    };
    let received = preview.lines.iter().filter(|line| matches!(line.to.purse, Purse::Credit | Purse::Held));
    Outcome {
        payout,
        reopens: preview.stays_open > 0,
        stays_open: Quoted(preview.stays_open),
        payments: received.map(payment).collect(),
    }
}
