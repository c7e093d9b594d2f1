//! An author does not lose an entry to pay that they never had, or to days in which they could not act.

use escrow::{Act, MilestoneTerms};
use simulator::{Answer, Forge, Pull, pull_url};

use crate::harness::*;
use crate::outside::{merge_bounty, pull};

const FRIEND: Address = person(3);
const RIVAL: Address = person(4);
const RELINKED: Address = person(5);

/// A merge bounty of 1 GEN. Its entries, their pull requests and their authors' accounts are numbered alike.
struct Race {
    harness: Harness,
    forge: Forge,
}

impl Race {
    fn new(mut harness: Harness, workers: &[Address]) -> Self {
        harness.open(merge_bounty());
        harness.answer(Answer::Pays(100));
        let mut race = Self { harness, forge: Forge::default() };
        for (number, worker) in (1..).zip(workers) {
            race.forge.put_pull(number, Pull::by(number).naming(*worker));
            race.on(1, None, *worker, pull(number)).unwrap();
        }
        race
    }

    fn send(&mut self, from: Address, command: &Command, value: Wei) -> Result<(), String> {
        self.harness.serve(&self.forge);
        result(&self.harness.send(from, command, value)).map(drop)
    }

    fn on(&mut self, case: CaseId, entry: Option<u32>, from: Address, action: Action) -> Result<(), String> {
        self.send(from, &Command::Act(Act { entry, ..Act::new(case, None, action) }), 0)
    }

    fn link(&mut self, author: u64, address: Address) {
        let gist = self.forge.add_gist(author, address, self.harness.kit.time());
        self.send(STRANGER, &Command::Link(gist), 0).unwrap();
    }

    fn merge(&mut self, number: u64) {
        self.forge.pull(number).merged_at = Some(self.harness.kit.time());
    }

    /// The worker's entry has been closed for 7 days, in all of which a friend's agreement kept it from the jurors.
    fn closed_behind_an_agreement(harness: Harness) -> Self {
        let mut race = Self::new(harness, &[WORKER, FRIEND, RIVAL]);
        for party in [CREATOR, FRIEND] {
            race.on(1, Some(2), party, Action::Agree { payout: Some(0) }).unwrap();
        }
        race.merge(3);
        race.on(1, Some(3), STRANGER, Action::Record).unwrap();
        race.harness.kit.advance(7 * DAY);
        race.forge.pull(1).is_closed = true;
        race.on(1, Some(1), STRANGER, Action::Record).unwrap();
        let escalation = Command::act(1, None, Action::Escalate { grounds: "It was taken.".into() });
        for wait in [0, 7 * DAY] {
            race.harness.kit.advance(wait);
            assert_eq!(race.send(WORKER, &escalation, GEN / 10), refused(Refusal::PaymentDue));
        }
        race
    }

    /// The creator's side clears the case as fast as it can. Returns what the creator has back.
    fn clear_out(&mut self) -> Wei {
        _ = self.on(1, Some(1), CREATOR, Action::Finalize);
        _ = self.on(1, Some(3), RIVAL, Action::WithdrawSubmission);
        _ = self.on(1, Some(2), CREATOR, Action::Finalize);
        _ = self.on(1, Some(2), FRIEND, Action::WithdrawSubmission);
        _ = self.on(1, None, CREATOR, Action::Cancel);
        self.harness.credit(CREATOR)
    }
}

#[test]
fn an_amendment_cannot_keep_a_pull_request_used_up_by_held_pay_that_goes_back() {
    let paid = |harness| {
        let mut race = Race::new(harness, &[WORKER]);
        // The second milestone keeps the case open, so that it can be amended.
        let part = |share| MilestoneTerms { title: "Part".into(), criteria: "It is there".into(), share };
        let terms = Terms { milestones: vec![part(GEN), part(1)], ..merge_bounty() };
        race.send(CREATOR, &Command::open(terms.clone(), GEN + 1), GEN + 1).unwrap();
        race.forge.pull(1).worker = None;
        let award = Action::Award { url: pull_url(1), percent: 100 };
        race.send(CREATOR, &Command::act(2, Some(1), award), 0).unwrap();
        let source_url = "https://github.com/acme/widget/issues/3".into();
        let amendment = Action::Amend(Box::new(Terms { source_url, ..terms }));
        assert_eq!(race.on(2, None, CREATOR, amendment), refused(Refusal::SourceFixed));
        race.harness.kit.advance(180 * DAY);
        race.on(2, Some(1), CREATOR, Action::Finalize).unwrap();
        assert_eq!(race.harness.credit(CREATOR), GEN);

        race.link(1, WORKER);
        race.merge(1);
        race.on(1, Some(1), STRANGER, Action::Evaluate).unwrap();
        race.harness.kit.advance(DAY);
        (race.on(1, Some(1), STRANGER, Action::Finalize), race.harness.credit(WORKER))
    };
    assert_eq!(Harness::each().map(paid).collect::<Vec<_>>(), [(Ok(()), GEN), (Ok(()), GEN)]);
}

#[test]
fn cancelling_does_not_let_a_closed_entry_be_ended_that_an_agreement_shut_out() {
    let refund = |harness| {
        let mut race = Race::closed_behind_an_agreement(harness);
        race.on(1, None, CREATOR, Action::Cancel).unwrap();
        race.clear_out()
    };
    assert_eq!(Harness::each().map(refund).collect::<Vec<_>>(), [0; 2]);
}

#[test]
fn voiding_an_agreement_does_not_let_a_closed_entry_be_ended_that_it_shut_out() {
    let refund = |harness| {
        let mut race = Race::closed_behind_an_agreement(harness);
        race.link(2, RELINKED);
        _ = race.on(1, Some(2), RELINKED, Action::WithdrawSubmission);
        race.clear_out()
    };
    assert_eq!(Harness::each().map(refund).collect::<Vec<_>>(), [0; 2]);
}
