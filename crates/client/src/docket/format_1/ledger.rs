//! The movements whose sums it kept: contributions, settlements, and the stakes and bonds that it still holds.
//! Tips, jurors' fees, withdrawals and whatever became of earlier stakes and bonds left no sum behind.

use escrow::{CaseFile, Event, EventKind, Line, Member, Place, Purpose, Purse, Time, Wei, apportion};

use crate::docket::older::pay_lines;

/// A settled milestone, and who shared its pay.
pub(super) struct Settlement {
    pub(super) index: usize,
    pub(super) payees: Vec<Member>,
}

/// Oldest first.
pub(super) fn kept_lines(file: &CaseFile, settlements: &[Settlement]) -> Vec<Line> {
    let mut lines = Vec::new();
    let paid_in =
        |at, kind, amount, by, purse: Purse| Line::new(at, kind, amount, Purse::Wallet.of(by), purse.of(by));
    for funder in &file.funders {
        // A funder's contributions are kept as one sum, which is dated as the first.
        let since_leaving = file
            .timeline
            .iter()
            .rev()
            .take_while(|it| (it.kind, it.by) != (EventKind::FunderLeft, Some(funder.address)));
        let is_theirs = |it: &&Event| {
            matches!(it.kind, EventKind::Opened | EventKind::Funded) && it.by == Some(funder.address)
        };
        let at = since_leaving.filter(is_theirs).last().map_or(file.created_at, |event| event.at);
        lines.push(paid_in(at, Purpose::Funding, funder.amount, funder.address, Purse::Reward));
    }
    lines.extend(
        file.claims.iter().map(|it| paid_in(it.at, Purpose::Stake, it.stake, it.worker, Purse::Deposit)),
    );
    for entry in &file.entries {
        for challenge in entry.open_hearing().iter().flat_map(|hearing| &hearing.challenges) {
            let grounds = entry.statements.iter().find(|statement| statement.by == challenge.by);
            let at = grounds.map_or(entry.at, |statement| statement.at);
            let line = paid_in(at, Purpose::Bond, challenge.bond, challenge.by, Purse::Deposit);
            lines.push(Line { milestone: Some(entry.milestone), entry: Some(entry.number), ..line });
        }
    }
    lines.extend(settled_lines(file, settlements));
    lines.retain(|line| line.amount > 0);
    lines.iter_mut().for_each(|line| line.case = Some(file.id));
    lines.sort_by_key(|line| line.at);
    lines
}

fn settled_lines(file: &CaseFile, settlements: &[Settlement]) -> Vec<Line> {
    let (mut lines, mut canceled) = (Vec::new(), None);
    for Settlement { index, payees } in settlements {
        let milestone = &file.milestones[*index];
        let Some(settled) = milestone.settlement else { continue };
        if milestone.is_canceled() {
            // A cancellation refunds all that is left in one sum.
            canceled.get_or_insert((settled.at, 0)).1 += milestone.refunded;
            continue;
        }
        let own = from_funders(file, settled.at, Purpose::Spent, milestone.paid)
            .into_iter()
            .chain(pay_lines(settled.at, milestone.paid, payees))
            .chain(from_funders(file, settled.at, Purpose::Refund, milestone.refunded));
        lines.extend(own.map(|line| Line {
            milestone: Some(*index as u32 + 1),
            entry: settled.entry,
            ..line
        }));
    }
    lines.extend(
        canceled.into_iter().flat_map(|(at, amount)| from_funders(file, at, Purpose::Refund, amount)),
    );
    lines
}

/// Each funder's part of a sum. There are none if a funder may have left since, as the parts are then not known.
fn from_funders(file: &CaseFile, at: Time, kind: Purpose, amount: Wei) -> Vec<Line> {
    let is_settling = |it: &Event| it.at == at && matches!(it.kind, EventKind::Settled | EventKind::Canceled);
    let since = file.timeline.iter().position(is_settling);

    if since.is_none_or(|since| file.timeline[since..].iter().any(|it| it.kind == EventKind::FunderLeft)) {
        return Vec::new();
    }
    let weights: Vec<Wei> = file.funders.iter().map(|funder| funder.amount.max(1)).collect();
    let line = |(funder, part): (&escrow::Funder, Wei)| {
        let to = if kind == Purpose::Refund { Purse::Credit.of(funder.address) } else { Place::POOL };
        Line::new(at, kind, part, Purse::Reward.of(funder.address), to)
    };
    file.funders.iter().zip(apportion(amount, &weights)).map(line).collect()
}
