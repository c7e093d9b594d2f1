//! Who gets what from some lines of the ledger, whether they are booked or only previewed.

use alloy_primitives::Address;
use escrow::{Line, Place, Purpose, Purse, Wei};

use crate::format;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recipient {
    Account(Address),
    /// Whoever will deliver.
    Worker,
    /// Jurors who are yet to be drawn.
    Jurors,
    /// A pull request's author, for whom it is held until they link their GitHub account.
    Author,
}

/// All that one recipient gets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Receipt {
    pub to: Recipient,
    pub total: Wei,
    pub parts: Vec<(Purpose, Wei)>,
}

impl Receipt {
    /// `pay`, or `9 GEN pay, 1 GEN stake returned`.
    pub fn purposes(&self) -> String {
        let part = |&(kind, amount): &(Purpose, Wei)| match self.parts.len() {
            1 => purpose(kind).into(),
            _ => format!("{} {}", format::brief_amount(amount), purpose(kind)),
        };
        self.parts.iter().map(part).collect::<Vec<_>>().join(", ")
    }
}

pub fn purpose(purpose: Purpose) -> &'static str {
    match purpose {
        Purpose::Funding => "funding",
        Purpose::Spent => "paid out of the reward",
        Purpose::Pay => "pay",
        Purpose::Held => "held until they link their GitHub account",
        Purpose::Refund => "refund",
        Purpose::Stake => "stake",
        Purpose::StakeReturned => "stake returned",
        Purpose::StakeForfeited => "forfeited stake",
        Purpose::Bond => "bond",
        Purpose::BondReturned => "bond returned",
        Purpose::BondLost => "bond lost",
        Purpose::BondAwarded => "the other side's bond",
        Purpose::JurorFee => "juror's fee",
        Purpose::Tip => "tip",
        Purpose::Change => "change",
        Purpose::Withdrawal => "withdrawal",
    }
}

/// Whom a line pays. Change is the sender's own money, and no gain.
fn recipient(line: &Line) -> Option<Recipient> {
    match (line.to.purse, line.to.owner) {
        _ if line.kind == Purpose::Change => None,
        (Purse::Held, _) => Some(Recipient::Author),
        (Purse::Credit, Some(Address::ZERO)) if line.kind == Purpose::JurorFee => Some(Recipient::Jurors),
        (Purse::Credit, Some(Address::ZERO)) => Some(Recipient::Worker),
        (Purse::Credit, owner) => owner.map(Recipient::Account),
        _ => None,
    }
}

/// In the order in which they are first paid. Pay that was held and then released counts once, where it went.
pub fn who_gets_what<'a>(lines: impl IntoIterator<Item = &'a Line>) -> Vec<Receipt> {
    let mut receipts: Vec<Receipt> = Vec::new();
    for line in lines {
        let held = receipts.iter_mut().find(|receipt| receipt.to == Recipient::Author);
        if let Some(held) = held.filter(|_| line.from == Place::HELD) {
            held.total = held.total.saturating_sub(line.amount);
            held.parts = vec![(Purpose::Held, held.total)];
        }
        let Some(to) = recipient(line) else { continue };
        let at = receipts.iter().position(|receipt| receipt.to == to).unwrap_or_else(|| {
            receipts.push(Receipt { to, total: 0, parts: Vec::new() });
            receipts.len() - 1
        });
        let Receipt { total, parts, .. } = &mut receipts[at];
        *total += line.amount;
        match parts.iter_mut().find(|(kind, _)| *kind == line.kind) {
            Some((_, amount)) => *amount += line.amount,
            None => parts.push((line.kind, line.amount)),
        }
    }
    receipts.retain(|receipt| receipt.total > 0);
    receipts
}

/// The stakes and bonds that these lines took from their owners, summed for each owner and kind.
pub fn who_lost_what<'a>(lines: impl IntoIterator<Item = &'a Line>) -> Vec<(Address, Purpose, Wei)> {
    let mut losses: Vec<(Address, Purpose, Wei)> = Vec::new();
    for line in
        lines.into_iter().filter(|line| matches!(line.kind, Purpose::StakeForfeited | Purpose::BondLost))
    {
        let Some(owner) = line.from.owner else { continue };
        match losses.iter_mut().find(|(other, kind, _)| (*other, *kind) == (owner, line.kind)) {
            Some((.., amount)) => *amount += line.amount,
            None => losses.push((owner, line.kind, line.amount)),
        }
    }
    losses
}
