//! What one of an author's pull requests has earned, and how far that is from their wallet.

use alloy_primitives::Address;
use escrow::{CaseFile, CaseId, EntryFile, EntryNumber, EntryStatus, Purpose, SourceKind, Time, Wei};

use crate::{format, wording};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PayStage {
    /// It may still be paid, and nothing says how much.
    Undecided(EntryStatus),
    /// Approved, but another entry is to be paid first.
    Behind,
    /// Anyone may settle it from `due`, unless it is appealed.
    Approved {
        due: Time,
    },
    /// Settled with no address to go to. The funders may take it back from `until`.
    Held {
        until: Time,
    },
    /// Credited to an address.
    Paid,
    Unpaid(EntryStatus),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pay {
    pub case: CaseId,
    pub entry: EntryNumber,
    pub title: String,
    /// The link of the issue that the case funds.
    pub issue: Option<String>,
    pub stage: PayStage,
    /// 0 unless it is approved, held or paid.
    pub amount: Wei,
    /// Where it went, or would go now.
    pub payee: Option<Address>,
}

impl Pay {
    pub(super) fn of(case: &CaseFile, entry: &EntryFile, now: Time) -> Self {
        let (stage, amount) = stage(case, entry, now);
        // The account may have been linked to another address since it was paid.
        let paid = || entry.payees.iter().map(|member| member.address);
        let own = paid().find(|address| [entry.linked, entry.address].contains(&Some(*address)));
        Self {
            case: case.id,
            entry: entry.number,
            title: case.terms.title.clone(),
            issue: (case.terms.source == SourceKind::Issue).then(|| case.terms.source_url.clone()),
            stage,
            amount,
            payee: if stage == PayStage::Paid { own.or(paid().next()) } else { entry.payee() },
        }
    }

    /// Whether a link that is made now would decide where it goes.
    pub fn is_to_come(&self) -> bool {
        !matches!(self.stage, PayStage::Paid | PayStage::Unpaid(_))
    }

    /// A sentence or two for its author. `moment` writes a time.
    pub fn describe(&self, now: Time, moment: impl Fn(Time) -> String) -> String {
        let amount = format::brief_amount(self.amount);
        match self.stage {
            PayStage::Undecided(EntryStatus::Submitted) => {
                "Entered. It is judged once the pull request is merged.".into()
            }
            PayStage::Undecided(EntryStatus::Merged) => "Merged, and waiting for its verdict.".into(),
            PayStage::Undecided(status) => {
                format!("{}. The case says what you can do.", wording::entry_status(status))
            }
            PayStage::Behind => "Approved, but another entry is ahead of it.".into(),
            PayStage::Approved { due } if now < due => {
                format!("{amount} is approved. Unless it is appealed, it is settled from {}.", moment(due))
            }
            PayStage::Approved { .. } => format!("{amount} is approved, and waits to be settled."),
            PayStage::Held { until } if now < until => {
                format!("{amount} is held until {}. After that it goes back to the funders.", moment(until))
            }
            PayStage::Held { .. } => {
                format!("{amount} is held, but its time is up: the funders can take it back at any moment.")
            }
            PayStage::Paid => format!("{amount} is settled."),
            PayStage::Unpaid(EntryStatus::Unclaimed) => {
                "The pay was not collected in time, and went back to the funders.".into()
            }
            PayStage::Unpaid(_) => "It ended without pay. The case says why.".into(),
        }
    }
}

fn stage(case: &CaseFile, entry: &EntryFile, now: Time) -> (PayStage, Wei) {
    let (index, number) = (entry.index(), Some(entry.number));
    let (milestone, status) = (&case.milestones[index], case.entry_status(entry));
    let approved = |due, preview: escrow::Preview| {
        let pay = preview.lines.iter().filter(|line| matches!(line.kind, Purpose::Pay | Purpose::Held));
        (PayStage::Approved { due }, pay.map(|line| line.amount).sum())
    };
    match (&entry.hold, status, milestone.award) {
        (Some(hold), ..) => (PayStage::Held { until: hold.until }, hold.amount()),
        (_, EntryStatus::Paid | EntryStatus::PartiallyPaid, _) => (PayStage::Paid, entry.paid),
        (_, EntryStatus::Awarded, Some(award)) => {
            approved(award.due(), case.preview_agreement(index, number, award.percent, now))
        }
        (_, EntryStatus::Approved | EntryStatus::Partial, _) if milestone.front_runner() == number => {
            approved(
                case.payment_due(milestone).unwrap_or(now),
                case.preview(index, number, entry.percent(), now),
            )
        }
        (_, EntryStatus::Approved | EntryStatus::Partial, _) => (PayStage::Behind, 0),
        _ if entry.is_live() && milestone.settlement.is_none() => (PayStage::Undecided(status), 0),
        _ => (PayStage::Unpaid(status), 0),
    }
}
