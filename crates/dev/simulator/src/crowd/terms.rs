//! The cases that the crowd opens: half with default terms, and the rest with unusual ones.

use escrow::{CaseFile, EvidenceKind, Grading, MilestoneTerms, SourceKind, Terms, Time, Wei};

use super::dice::Dice;
use crate::{DAY, DEFAULT_BRANCH, HOUR, JURORS, REPOSITORY, REPOSITORY_ID};

/// A bounty on an issue, with default terms and three criteria.
pub fn merge_bounty() -> Terms {
    Terms {
        title: "A task".into(),
        criteria: "It works\nIt is tested\nIt is documented".into(),
        source: SourceKind::Issue,
        source_url: format!("https://github.com/{REPOSITORY}/issues/100000"),
        repository_id: Some(REPOSITORY_ID),
        branch: DEFAULT_BRANCH.into(),
        must_be_merged: true,
        ..Terms::default()
    }
}

fn part(share: Wei) -> MilestoneTerms {
    MilestoneTerms::new("A part".into(), "It is there".into(), share)
}

impl Dice {
    pub(super) fn terms(&mut self, now: Time) -> (Terms, Wei) {
        let (mut terms, mut reward) = (merge_bounty(), self.amount());
        if self.one_in(5) {
            (terms.repository_id, terms.branch) = (None, String::new());
        }
        if self.0.u8(..5) < 2 {
            return (terms, reward);
        }
        let assignee = self.one_in(2).then(|| self.contributor().0);
        terms = terms.assigned_to(assignee);
        terms.must_be_merged = self.one_in(2);
        if self.one_in(2) {
            (terms.source, terms.source_url) = (SourceKind::Manual, String::new());
            (terms.repository_id, terms.branch) = (None, String::new());
            terms.evidence = self.pick(EvidenceKind::ALL);
            terms.must_be_merged &= terms.evidence == EvidenceKind::Pull;
        }
        if self.one_in(5) {
            (terms.grading, terms.track_record_bonus) = (Grading::Graded, true);
        }
        terms.deadline = self.one_in(3).then(|| now + self.0.u64(..90 * DAY) - DAY);
        terms.max_revisions = self.pick(&[0, 1, 2, 10]);
        terms.stake_percent = self.pick(&[0, 0, 1, 10, 100]);
        terms.claim_length = self.pick(&[HOUR, 7 * DAY, 7 * DAY, 60 * DAY]);
        terms.dispute_window = self.pick(&[None, None, Some(HOUR), Some(DAY), Some(30 * DAY)]);
        terms.reopen_on_rejection = !self.one_in(3);
        terms.prove_authorship &= !self.one_in(4);
        if assignee.is_some() && self.one_in(2) {
            terms.named_jurors = JURORS.to_vec();
        }
        let count = self.pick(&[1, 1, 1, 1, 1, 1, 2, 2, 2, 3, 3, 5, 20]);
        if count > 1 {
            let mut shares: Vec<Wei> = (0..count).map(|_| self.0.u128(1..=100 / count)).collect();
            if self.one_in(2) {
                shares[0] += 100 - shares.iter().sum::<Wei>();
            } else {
                shares.iter_mut().for_each(|share| *share *= reward.div_ceil(100));
                reward = shares.iter().sum();
            }
            terms.milestones = shares.into_iter().map(part).collect();
            // An open bounty is refused them.
            if self.one_in(if assignee.is_some() { 2 } else { 30 }) {
                let last = terms.deadline.unwrap_or(Time::MAX);
                terms.milestones.iter_mut().for_each(|own| self.own_terms(own, now, last));
            }
        }
        (terms, reward)
    }

    fn own_terms(&mut self, own: &mut MilestoneTerms, now: Time, last: Time) {
        own.evidence = self.one_in(2).then(|| self.pick(EvidenceKind::ALL));
        own.due = (!self.one_in(3)).then(|| (now + self.0.u64(1..20 * DAY)).min(last));
    }

    /// The amendment that waits for the other parties, or a new one.
    pub(super) fn amendment(&mut self, file: &CaseFile, now: Time) -> Terms {
        let mut terms = file.terms.clone();
        match (self.0.u8(..8), &file.amendment) {
            (1.., Some(waiting)) => return waiting.clone(),
            (0 | 1, _) => return self.terms(now).0,
            (2 | 3, _) => terms.deadline = Some(now + self.0.u64(1..60 * DAY)),
            (4, _) if terms.is_hire() && !terms.is_plain() => {
                let index = self.0.usize(..terms.milestones.len());
                self.own_terms(&mut terms.milestones[index], now, Time::MAX);
            }
            (4 | 5, _) => terms.criteria = format!("It works\nIt passes test {}", self.0.u8(..)),
            (6, _) => terms.milestones = [50, 30, 20].map(part).into(),
            _ => terms.dispute_window = Some(self.pick(&[HOUR, 3 * DAY])),
        }
        terms
    }
}
