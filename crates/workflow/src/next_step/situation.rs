//! Where a milestone stands, and whose move it is, in a sentence or two.

use alloy_primitives::Address;
use escrow::{Case, Milestone, Refusal, Stage, Time, Wei};

use self::Phrase::{Account, Amount, TimeLeft};
use crate::format;
use crate::wording::{basis, forfeit_warning};

/// Part of a sentence. The app draws accounts as links, and lets the time left run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Phrase {
    Words(String),
    Account(Address),
    Amount(Wei),
    /// Until this time.
    TimeLeft(Time),
}

/// It holds nothing that a stranger wrote.
pub struct Situation {
    pub phrases: Vec<Phrase>,
    pub warnings: Vec<String>,
}

impl Situation {
    /// The sentences and then the warnings, as plain text.
    pub fn text(&self, now: Time) -> String {
        let phrase = |phrase: &Phrase| match phrase {
            Phrase::Words(words) => words.clone(),
            Account(account) => account.to_string(),
            Amount(wei) => format::amount(*wei),
            TimeLeft(until) => format::length(until.saturating_sub(now)),
        };
        self.phrases
            .iter()
            .map(phrase)
            .chain(self.warnings.iter().map(|warning| format!(" {warning}")))
            .collect()
    }
}

/// The position of the milestone to look at first: one with work in flight, else one that is not settled.
pub fn liveliest_milestone(case: &Case) -> usize {
    let position = |suits: fn(&Milestone) -> bool| case.milestones.iter().position(suits);
    position(Milestone::is_in_flight).or(position(|one| one.settlement.is_none())).unwrap_or(0)
}

/// `moment` writes a time in the reader's zone.
pub fn situation(case: &Case, index: usize, now: Time, moment: fn(Time) -> String) -> Situation {
    Situation { phrases: phrases(case, index, now), warnings: warnings(case, index, now, moment) }
}

fn words(text: &str) -> Phrase {
    Phrase::Words(text.into())
}

fn phrases(case: &Case, index: usize, now: Time) -> Vec<Phrase> {
    let milestone = &case.milestones[index];
    let left = case.milestone_due(index).filter(|due| now <= *due).map(TimeLeft);
    let payout =
        milestone.award.map(|award| format!("The payout is {}%, {}. ", award.payout, basis(award.basis)));
    let payout = Phrase::Words(payout.unwrap_or_default());
    match (milestone.stage(), left) {
        (Stage::Open, left) => before_delivery(case, index, now, left),
        (Stage::Submitted, _) => vec![words("The work is in. Anyone can have it judged.")],
        (Stage::Revising, left) => {
            let mut phrases = vec![words("The verdict asks for a revision.")];
            phrases.extend(between(" The worker has ", left, " to resubmit."));
            phrases
        }
        (Stage::Decided, Some(left)) => {
            let mut phrases = vec![payout, words("It can be disputed for "), left];
            let waiting = case.yet_to_accept(index);
            for (at, account) in waiting.iter().enumerate() {
                phrases.extend([words(if at == 0 { ", unless " } else { " and " }), Account(*account)]);
            }
            phrases.push(words(if waiting.len() == 1 { " accepts it first." } else { " accept it first." }));
            phrases
        }
        (Stage::Decided, None) => {
            vec![payout, words("It can no longer be disputed, and anyone can finalize it.")]
        }
        (Stage::Heard, left) => {
            let votes = milestone.open_hearing().map_or(0, |hearing| hearing.votes.len());
            let tally = format!("The jurors are hearing this: {votes} of {} have voted", case.jurors.len());
            [vec![Phrase::Words(tally)], between(", with ", left, " left"), vec![words(".")]].concat()
        }
        (Stage::Settled, _) => {
            let (paid, refunded) =
                milestone.settlement.as_ref().map_or((0, 0), |one| (one.paid, one.refunded));
            let sums = match (paid, refunded) {
                (0, _) => vec![Amount(refunded), words(" refunded.")],
                (_, 0) => vec![Amount(paid), words(" paid.")],
                _ => vec![Amount(paid), words(" paid and "), Amount(refunded), words(" refunded.")],
            };
            [vec![words("Settled: ")], sums].concat()
        }
    }
}

/// A clause that is left out when it has no middle.
fn between(before: &str, middle: Option<Phrase>, after: &str) -> Vec<Phrase> {
    middle.map(|middle| vec![words(before), middle, words(after)]).unwrap_or_default()
}

fn before_delivery(case: &Case, index: usize, now: Time, left: Option<Phrase>) -> Vec<Phrase> {
    let milestone = &case.milestones[index];
    let sentence = match (case.worker(), case.terms.assignee) {
        _ if case.claim_has_lapsed(now) => "The claim has lapsed with work undelivered.",
        (Some(worker), _) if milestone.has_rejected(worker) => {
            "The work was rejected. This reopens to others when the worker's claim ends."
        }
        (Some(worker), _) => {
            let holds = vec![Account(worker), words(" holds the claim")];
            return [holds, between(", with ", left, " left to deliver"), vec![words(".")]].concat();
        }
        _ if case.terms.is_past_deadline(now) => "The deadline has passed. The creator can take the refund.",
        (None, Some(assignee)) => {
            return between("Offered to ", Some(Account(assignee)), ", who has not taken it up yet.");
        }
        (None, None) if milestone.rejections.is_empty() => "Funded, and open to any worker.",
        (None, None) => "Earlier work was rejected. It is open again, to other workers.",
    };
    vec![words(sentence)]
}

fn warnings(case: &Case, index: usize, now: Time, moment: fn(Time) -> String) -> Vec<String> {
    const CANCELING: &str =
        "The creator has asked to cancel. That takes effect if the worker agrees, or when the claim ends.";
    let canceling = case.claim.as_ref().filter(|claim| claim.cancel_requested).map(|_| CANCELING.into());
    let milestone = &case.milestones[index];
    let down = (milestone.submission.as_ref().and_then(|submission| submission.down_since))
        .filter(|_| milestone.stage() == Stage::Submitted)
        .map(|since| {
            format!("{} It was first found down on {}.", Refusal::PageDown.sentence(), moment(since))
        });
    [forfeit_warning(case, now), canceling, down].into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use escrow::{Action, Terms};
    use simulator::{DAY, HOUR};

    use super::*;
    use crate::examples::{CREATOR, Example, WORKER, submit, text_terms};

    fn said(example: &Example) -> String {
        situation(&example.case(), 0, example.now(), format::utc).text(example.now())
    }

    #[test]
    fn each_stage_has_its_sentence() {
        let open = Example::open(text_terms());
        assert_eq!(said(&open), "Funded, and open to any worker.");
        let claimed = open.act(WORKER, None, Action::Claim).wait(HOUR);
        assert_eq!(said(&claimed), format!("{WORKER} holds the claim, with 6d 23h left to deliver."));
        let judged = claimed.act(WORKER, None, submit()).act(WORKER, None, Action::Evaluate);
        assert_eq!(
            said(&judged),
            format!(
                "The payout is 100%, by the verdict. It can be disputed for 1d, unless {CREATOR} accepts it first."
            )
        );
        assert_eq!(said(&judged.act(CREATOR, None, Action::Finalize)), "Settled: 10 GEN paid.");
    }

    #[test]
    fn a_lapsed_claim_warns_of_its_stake_only_if_it_has_one() {
        let lapsed = |stake_percent| {
            said(
                &Example::open(Terms { stake_percent, ..text_terms() })
                    .act(WORKER, None, Action::Claim)
                    .wait(8 * DAY),
            )
        };
        assert_eq!(lapsed(0), "The claim has lapsed with work undelivered.");
        assert!(lapsed(10).ends_with(" The next action on this case forfeits the worker's stake of 1 GEN."));
    }
}
