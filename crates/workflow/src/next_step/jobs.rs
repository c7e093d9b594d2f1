//! What anyone may do to keep cases moving.

use alloy_primitives::Address;
use escrow::{Action, ActionKind, Case, CaseId, Status, Summary, Time};

/// Nobody's account, so the rules offer it only what anyone may do. A party's own
/// finalize would also give up its appeal, which is not a keeper's to give.
const STRANGER: Address = Address::ZERO;

/// An action that is due, and that anyone may take.
pub struct Job {
    pub case: CaseId,
    pub milestone: Option<u32>,
    pub action: Action,
    /// Changes when the case does, so that new facts get a new try at once.
    pub key: String,
}

/// Whether a case is worth reading. One with several milestones shows the status of only one.
pub fn may_be_due(row: &Summary, now: Time) -> bool {
    let is_overdue = row.due.is_some_and(|due| now >= due);
    match row.status {
        Status::Submitted => true,
        Status::Open => false,
        Status::Approved | Status::Partial | Status::Rejected => {
            is_overdue || row.due.is_none() || row.milestones > 1
        }
        Status::Appealed => is_overdue || row.milestones > 1,
        _ => is_overdue,
    }
}

pub fn jobs(case: &Case, now: Time) -> Vec<Job> {
    let changed_at = case.timeline.last().map_or(0, |event| event.at);
    let job = |offer: escrow::Offer| {
        let action = match offer.kind {
            ActionKind::Evaluate => Action::Evaluate,
            ActionKind::Finalize => Action::Finalize,
            ActionKind::Release => Action::Release,
            _ => return None,
        };
        let key = format!("{} {} {} {changed_at}", case.id, offer.milestone.unwrap_or(0), offer.kind.name());
        Some(Job { case: case.id, milestone: offer.milestone, action, key })
    };
    case.offers(STRANGER, now).into_iter().filter(|offer| offer.refusal.is_none()).filter_map(job).collect()
}

#[cfg(test)]
mod tests {
    use simulator::DAY;

    use super::*;
    use crate::examples::{Example, WORKER, submit, text_terms};

    fn due(example: &Example) -> Vec<Action> {
        let actions: Vec<_> =
            jobs(&example.case(), example.now()).into_iter().map(|job| job.action).collect();
        assert_eq!(may_be_due(&example.case().summary(), example.now()), !actions.is_empty());
        actions
    }

    #[test]
    fn a_stranger_judges_finalizes_and_releases_once_each_is_due() {
        let claimed = || Example::open(text_terms()).act(WORKER, None, Action::Claim);
        assert_eq!(due(&claimed()), []);
        assert_eq!(due(&claimed().wait(8 * DAY)), [Action::Release]);
        let submitted = claimed().act(WORKER, None, submit());
        assert_eq!(due(&submitted), [Action::Evaluate]);
        let judged = submitted.act(WORKER, None, Action::Evaluate);
        assert_eq!(due(&judged), []);
        assert_eq!(due(&judged.wait(DAY)), [Action::Finalize]);
    }
}
