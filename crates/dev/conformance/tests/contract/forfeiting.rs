//! An author does not lose an entry to pay that they never had, or to days in which they could not act.

use escrow::{Act, MilestoneTerms};
use simulator::{Answer, Pull, pull_url};

use crate::first_case::Race;
use crate::harness::*;
use crate::outside::{merge_bounty, on_issue, pull};

const FRIEND: Address = person(3);
const RIVAL: Address = person(4);
const RELINKED: Address = person(5);

impl Race {
    /// A merge bounty with one entry for each worker, numbered like its author's account.
    fn among(harness: Harness, workers: &[Address]) -> Self {
        let mut race = Self::new(harness, merge_bounty());
        for (number, worker) in (1..).zip(workers) {
            race.enter(number, *worker, Pull::by(number.into()).naming(*worker));
        }
        race
    }

    fn link(&mut self, author: u64, address: Address) {
        let gist = self.forge.add_gist(author, address, self.harness.kit.time());
        self.send(STRANGER, &Command::Link(gist), 0).unwrap();
    }

    /// The creator opens a second case on the issue, and awards all of it to the first pull request.
    fn award_elsewhere(&mut self, reward: Wei) {
        self.send(CREATOR, &Command::open(merge_bounty(), reward), reward).unwrap();
        let award = Action::Award { url: pull_url(1), percent: 100 };
        self.send(CREATOR, &Command::act(2, None, award), 0).unwrap();
    }

    /// The worker's entry has been closed for 7 days, in all of which a friend's agreement kept it from the jurors.
    fn closed_behind_an_agreement(harness: Harness) -> Self {
        let mut race = Self::among(harness, &[WORKER, FRIEND, RIVAL]);
        for party in [CREATOR, FRIEND] {
            race.on(2, party, 0, Action::Agree { payout: Some(0) }).unwrap();
        }
        race.merge(3);
        race.harness.kit.advance(7 * DAY);
        race.forge.pull(1).is_closed = true;
        race.on(1, STRANGER, 0, Action::Record).unwrap();
        for wait in [0, 7 * DAY] {
            race.harness.kit.advance(wait);
            assert_eq!(race.escalate(1, WORKER), refused(Refusal::PaymentDue));
        }
        race
    }

    /// The creator's side clears the case as fast as it can. Returns what the creator has back.
    fn clear_out(&mut self) -> Wei {
        _ = self.on(1, CREATOR, 0, Action::Finalize);
        _ = self.on(3, RIVAL, 0, Action::WithdrawSubmission);
        _ = self.on(2, CREATOR, 0, Action::Finalize);
        _ = self.on(2, FRIEND, 0, Action::WithdrawSubmission);
        _ = self.act(CREATOR, Action::Cancel);
        self.harness.credit(CREATOR)
    }
}

#[test]
fn an_amendment_cannot_keep_a_pull_request_used_up_by_held_pay_that_goes_back() {
    let paid = |harness| {
        let mut race = Race::among(harness, &[WORKER]);
        // The second milestone keeps the case open, so that it can be amended.
        let part = |share| MilestoneTerms::new("Part".into(), "It is there".into(), share);
        let terms = Terms { milestones: vec![part(GEN), part(1)], ..merge_bounty() };
        race.send(CREATOR, &Command::open(terms.clone(), GEN + 1), GEN + 1).unwrap();
        race.forge.pull(1).worker = None;
        let award = Action::Award { url: pull_url(1), percent: 100 };
        race.send(CREATOR, &Command::act(2, Some(1), award), 0).unwrap();
        let source_url = "https://github.com/acme/widget/issues/3".into();
        let amendment = Action::Amend(Box::new(Terms { source_url, ..terms }));
        assert_eq!(race.send(CREATOR, &Command::act(2, None, amendment), 0), refused(Refusal::SourceFixed));
        race.harness.kit.advance(180 * DAY);
        let finalize = Act { entry: Some(1), ..Act::new(2, None, Action::Finalize) };
        race.send(CREATOR, &Command::Act(finalize), 0).unwrap();
        assert_eq!(race.harness.credit(CREATOR), GEN);

        race.link(1, WORKER);
        race.land(1, 100);
        race.harness.kit.advance(DAY);
        (race.on(1, STRANGER, 0, Action::Finalize), race.harness.credit(WORKER))
    };
    assert_eq!(Harness::each().map(paid).collect::<Vec<_>>(), [(Ok(()), GEN), (Ok(()), GEN)]);
}

#[test]
fn cancelling_does_not_let_a_closed_entry_be_ended_that_an_agreement_shut_out() {
    let refund = |harness| {
        let mut race = Race::closed_behind_an_agreement(harness);
        race.act(CREATOR, Action::Cancel).unwrap();
        race.clear_out()
    };
    assert_eq!(Harness::each().map(refund).collect::<Vec<_>>(), [0; 2]);
}

#[test]
fn voiding_an_agreement_does_not_let_a_closed_entry_be_ended_that_it_shut_out() {
    let refund = |harness| {
        let mut race = Race::closed_behind_an_agreement(harness);
        race.link(2, RELINKED);
        _ = race.on(2, RELINKED, 0, Action::WithdrawSubmission);
        race.clear_out()
    };
    assert_eq!(Harness::each().map(refund).collect::<Vec<_>>(), [0; 2]);
}

#[test]
fn paying_for_a_hires_approved_work_on_another_case_does_not_take_the_workers_stake() {
    let credits = |harness: Harness| {
        let deadline = Some(harness.kit.time() + 5 * DAY);
        let terms = Terms { stake_percent: 50, deadline, ..on_issue() }.assigned_to(Some(WORKER));
        let mut race = Race::new(harness, terms);
        race.send(WORKER, &Command::act(1, None, Action::Claim), GEN / 2).unwrap();
        race.enter(1, WORKER, Pull::by(1).naming(WORKER));
        race.judge(1, 100);
        race.award_elsewhere(GEN);
        race.harness.kit.advance(7 * DAY);
        race.on(1, CREATOR, 0, Action::Finalize).unwrap();
        [WORKER, CREATOR, TREASURY].map(|account| race.harness.credit(account))
    };
    assert_eq!(Harness::each().map(credits).collect::<Vec<_>>(), [[GEN + GEN / 2, GEN, 0]; 2]);
}

#[test]
fn pay_to_someone_else_does_not_keep_out_a_hired_workers_pull_request() {
    for harness in Harness::each() {
        let mut race = Race::new(harness, on_issue().assigned_to(Some(WORKER)));
        race.forge.put_pull(1, Pull::by(1).naming(FRIEND));
        race.award_elsewhere(GEN);
        race.enter(1, WORKER, Pull::by(1).naming(WORKER));
        race.land(1, 100);
        race.on(1, CREATOR, 0, Action::Finalize).unwrap();
        assert_eq!(race.harness.credit(WORKER), GEN);
    }
}

#[test]
fn a_wei_paid_to_someone_else_does_not_keep_out_the_revision_of_a_live_entry() {
    for (assignee, is_down) in [(None, false), (None, true), (Some(WORKER), false), (Some(WORKER), true)] {
        for harness in Harness::each() {
            let mut race = Race::new(harness, on_issue().assigned_to(assignee));
            race.enter(1, WORKER, Pull::by(1).naming(WORKER));
            race.harness.answer(Answer::Revision);
            race.on(1, STRANGER, 0, Action::Evaluate).unwrap();
            race.forge.pull(1).worker = Some(FRIEND);
            race.award_elsewhere(1);

            (race.forge.pull(1).worker, race.forge.pull(1).head) = (Some(WORKER), 2);
            race.forge.is_down = is_down;
            let revision = Action::Resubmit(Proof { url: pull_url(1), text: String::new() });
            race.on(1, WORKER, 0, revision).unwrap();
            race.forge.is_down = false;
            race.land(1, 100);
            race.on(1, CREATOR, 0, Action::Finalize).unwrap();
            assert_eq!(race.harness.credit(WORKER), GEN);
        }
    }
}

#[test]
fn an_authors_own_funds_on_another_case_do_not_use_their_pull_request_up() {
    for (order, is_entered_late) in [([1, 2], false), ([2, 1], false), ([2, 1], true)] {
        for harness in Harness::each() {
            let mut race = Race::new(harness, merge_bounty());
            race.send(CREATOR, &Command::open(merge_bounty(), 1), 1).unwrap();
            race.send(WORKER, &Command::act(2, None, Action::Fund), GEN).unwrap();
            race.forge.put_pull(1, Pull::by(1).naming(WORKER).merged(race.harness.kit.time()));
            race.harness.answer(Answer::Pays(100));
            let send = |race: &mut Race, id, action| race.send(STRANGER, &Command::act(id, None, action), 0);
            let enter = |race: &mut Race, id| {
                [pull(1), Action::Evaluate].into_iter().for_each(|action| send(race, id, action).unwrap());
            };
            order.iter().filter(|_| !is_entered_late).for_each(|id| enter(&mut race, *id));
            for id in order {
                if is_entered_late {
                    enter(&mut race, id);
                }
                race.harness.kit.advance(DAY);
                send(&mut race, id, Action::Finalize).unwrap();
            }
            assert_eq!([WORKER, CREATOR].map(|account| race.harness.credit(account)), [2 * GEN, 1]);
        }
    }
}

#[test]
fn an_authors_own_funds_stay_their_own_after_they_link_another_address() {
    for harness in Harness::each() {
        let mut race = Race::new(harness, merge_bounty());
        race.send(CREATOR, &Command::open(merge_bounty(), 1), 1).unwrap();
        race.send(WORKER, &Command::act(2, None, Action::Fund), GEN).unwrap();
        race.forge.put_pull(1, Pull::by(1).merged(race.harness.kit.time()));
        race.harness.answer(Answer::Pays(100));
        for (id, address) in [(2, WORKER), (1, FRIEND)] {
            let gist = race.forge.add_gist(1, address, race.harness.kit.time());
            race.send(STRANGER, &Command::Link(gist), 0).unwrap();
            for action in [pull(1), Action::Evaluate, Action::Finalize] {
                race.send(STRANGER, &Command::act(id, None, action), 0).unwrap();
                race.harness.kit.advance(DAY);
            }
        }
        assert_eq!([WORKER, FRIEND, CREATOR].map(|it| race.harness.credit(it)), [GEN + 1, GEN - 1, 1]);
    }
}
