//! What a case's earlier workers left behind has no hold on a hire that an amendment makes.

use escrow::MilestoneTerms;
use simulator::Pull;

use crate::first_case::{Race, assert_on_each};
use crate::harness::*;
use crate::outside::{merge_bounty, on_issue, pull};

const FRIEND: Address = person(3);
const BACKER: Address = person(4);

fn hire(terms: Terms) -> Action {
    Action::Amend(Box::new(terms.assigned_to(Some(WORKER))))
}

impl Race {
    /// The first milestone went to a rival. Entry 1 lost it, and still keeps its worker's expired claim open.
    fn hired_after_a_race(harness: Harness) -> Self {
        let half = |title: &str| MilestoneTerms::new(title.into(), "- One".into(), 50);
        let terms =
            Terms { milestones: vec![half("First"), half("Second")], stake_percent: 20, ..merge_bounty() };
        let mut race = Self::new(harness, terms.clone());
        race.send(FRIEND, &Command::act(1, None, Action::Claim), GEN / 5).unwrap();
        race.forge.put_pull(1, Pull::by(2).naming(FRIEND));
        race.send(FRIEND, &Command::act(1, Some(1), pull(1)), 0).unwrap();
        race.at(8 * DAY);
        race.forge.put_pull(2, Pull::by(3).naming(STRANGER).merged(race.harness.kit.time()));
        race.send(STRANGER, &Command::act(1, Some(1), pull(2)), 0).unwrap();
        race.judge(2, 100);
        race.at(9 * DAY);
        race.on(2, STRANGER, 0, Action::Finalize).unwrap();
        race.act(CREATOR, hire(Terms { must_be_merged: false, ..terms })).unwrap();
        race
    }
}

#[test]
fn an_earlier_workers_entry_cannot_take_a_hires_reward() {
    let play = |harness, is_award| {
        let mut race = Race::new(harness, merge_bounty());
        race.enter(1, FRIEND, Pull::by(2).naming(FRIEND));
        race.act(FRIEND, Action::WithdrawSubmission).unwrap();
        race.act(CREATOR, hire(on_issue())).unwrap();
        race.enter(2, WORKER, Pull::by(1).naming(WORKER));
        race.at(7 * DAY);
        race.act(CREATOR, Action::Reset).unwrap();
        let award = || Action::Award { url: String::new(), percent: 100 };
        let agree = || Action::Agree { payout: Some(0) };
        _ = race.on(1, FRIEND, 0, agree());
        let outcome = race.on(1, CREATOR, 0, if is_award { award() } else { agree() });
        // The hired worker's own ended entry can still be paid.
        _ = race.on(2, CREATOR, 0, award());
        (outcome, [WORKER, FRIEND, CREATOR].map(|account| race.harness.credit(account)))
    };
    let results: Vec<_> = [true, false]
        .into_iter()
        .flat_map(|it| Harness::each().map(move |harness| play(harness, it)))
        .collect();
    assert_eq!(results, vec![(refused(Refusal::EntryEnded), [GEN, 0, 0]); 4]);
}

#[test]
fn an_earlier_workers_claim_cannot_cut_a_hired_workers_short() {
    let play = |harness| {
        let mut race = Race::hired_after_a_race(harness);
        race.send(WORKER, &Command::act(1, None, Action::Claim), GEN / 10).unwrap();
        race.on(1, CREATOR, 0, Action::Finalize).unwrap();
        race.act(CREATOR, Action::Cancel).unwrap();
        race.harness.kit.advance(15 * DAY);
        let refund = race.act(CREATOR, Action::Cancel);
        race.forge.put_pull(3, Pull::by(1).naming(WORKER));
        (refund, race.send(WORKER, &Command::act(1, Some(2), pull(3)), 0))
    };
    let expected = (refused(Refusal::CancelAlreadyRequested), Ok(()));
    assert_eq!(Harness::each().map(play).collect::<Vec<_>>(), vec![expected; 2]);
}

#[test]
fn making_a_bounty_a_hire_does_not_take_the_stake_of_a_worker_who_was_outrun() {
    let credits = |harness| {
        let mut race = Race::hired_after_a_race(harness);
        race.on(1, CREATOR, 0, Action::Finalize).unwrap();
        [FRIEND, CREATOR, TREASURY].map(|account| race.harness.credit(account))
    };
    assert_eq!(Harness::each().map(credits).collect::<Vec<_>>(), [[GEN / 5, 0, 0]; 2]);
}

#[test]
fn claims_that_lapsed_on_the_bounty_do_not_let_a_hired_worker_try_again_after_a_rejection() {
    for harness in Harness::each() {
        let mut race = Race::new(harness, bounty());
        (10..20).for_each(|number| race.act(person(number), Action::Claim).unwrap());
        race.at(8 * DAY);
        race.act(CREATOR, hire(bounty())).unwrap();
        race.act(WORKER, done()).unwrap();
        race.judge(1, 0);
        race.on(1, WORKER, 0, Action::Finalize).unwrap();
        assert_eq!(race.harness.credit(CREATOR), GEN);
    }
}

#[test]
fn a_claim_that_lapsed_on_the_bounty_does_not_accept_the_hire() {
    for harness in Harness::each() {
        let mut race = Race::new(harness, bounty());
        race.act(WORKER, Action::Claim).unwrap();
        race.at(8 * DAY);
        race.act(CREATOR, hire(Terms { deadline: Some(race.start + 300 * DAY), ..bounty() })).unwrap();
        race.act(CREATOR, Action::Cancel).unwrap();
        assert_eq!(race.harness.credit(CREATOR), GEN);
    }
}

#[test]
fn a_consent_from_before_an_extension_cannot_take_the_extension_back() {
    let play = |harness: Harness, is_deadline: bool| {
        let start = harness.kit.time();
        let half = |title: &str| MilestoneTerms::new(title.into(), "- One".into(), 50);
        let first = MilestoneTerms { due: (!is_deadline).then_some(start + 5 * DAY), ..half("First") };
        let deadline = is_deadline.then_some(start + 5 * DAY);
        let terms = Terms { milestones: vec![first, half("Second")], deadline, ..bounty() };
        let mut race = Race::new(harness, terms.clone().assigned_to(Some(WORKER)));
        let retitle = hire(Terms { title: "Say it".into(), ..terms });
        race.act(WORKER, Action::Claim).unwrap();
        race.act(WORKER, retitle.clone()).unwrap();
        let extension = match is_deadline {
            true => Command::act(1, None, Action::Extend { deadline: start + 20 * DAY }),
            false => Command::act(1, Some(1), Action::ExtendMilestone { due: start + 20 * DAY }),
        };
        race.send(CREATOR, &extension, 0).unwrap();
        race.at(5 * DAY - 60);
        race.act(CREATOR, retitle).unwrap();
        race.at(10 * DAY);
        race.send(WORKER, &Command::act(1, Some(1), done()), 0)
    };
    let results =
        [true, false].into_iter().flat_map(|it| Harness::each().map(move |harness| play(harness, it)));
    assert_eq!(results.collect::<Vec<_>>(), vec![Ok(()); 4]);
}

#[test]
fn a_consent_from_before_an_entry_cannot_change_what_that_entry_earns() {
    for harness in Harness::each() {
        let split = |first| {
            let part = |title: &str, share| MilestoneTerms::new(title.into(), "- One".into(), share);
            Terms { milestones: vec![part("First", first), part("Second", 100 - first)], ..bounty() }
        };
        let mut race = Race::new(harness, split(50).assigned_to(Some(WORKER)));
        race.act(WORKER, Action::Claim).unwrap();
        race.act(WORKER, hire(split(10))).unwrap();
        race.at(20 * DAY);
        race.send(WORKER, &Command::act(1, Some(1), done()), 0).unwrap();
        race.act(CREATOR, hire(split(10))).unwrap();
        race.judge(1, 100);
        race.on(1, CREATOR, 0, Action::Finalize).unwrap();
        assert_eq!(race.harness.credit(WORKER), GEN / 2);
    }
}

/// More claims than one call releases lapse on a bounty, which becomes a year's hire. The worker claims it on day 8.
fn hired_after_claims(harness: Harness) -> Race {
    let mut race = Race::new(harness, bounty());
    for number in 0..7 {
        race.act(Address::repeat_byte(0x70 + number), Action::Claim).unwrap();
    }
    race.at(8 * DAY);
    race.act(CREATOR, Action::Release).unwrap();
    let terms = Terms { deadline: Some(race.start + 365 * DAY), ..bounty() }.assigned_to(Some(WORKER));
    race.act(CREATOR, Action::Amend(Box::new(terms))).unwrap();
    race.act(WORKER, Action::Claim).unwrap();
    race
}

#[test]
fn strangers_lapsed_claims_do_not_keep_a_canceled_hires_refund_past_the_claims_end() {
    let refund = |harness| {
        let mut race = hired_after_claims(harness);
        for party in [CREATOR, WORKER] {
            race.act(party, Action::Cancel).unwrap();
        }
        race.harness.credit(CREATOR)
    };
    assert_on_each(refund, GEN);
}

#[test]
fn strangers_lapsed_claims_do_not_keep_a_co_funders_share_past_the_claims_end() {
    let refund = |harness| {
        let mut race = hired_after_claims(harness);
        race.fund(BACKER, GEN);
        race.act(BACKER, Action::Leave).unwrap();
        race.act(WORKER, Action::Drop).unwrap();
        race.act(BACKER, Action::Leave).unwrap();
        race.harness.credit(BACKER)
    };
    assert_on_each(refund, GEN);
}
