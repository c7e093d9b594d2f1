//! Work that is taken back, taken over or joined after something has been decided about it.

use escrow::{Act, Member};

use super::*;

#[test]
fn a_ruling_is_not_taken_back_to_buy_another_hearing_with_the_milestones_money() {
    for harness in Harness::each() {
        let mut race = race(harness);
        race.enter(1, WORKER, workers());
        race.escalate(1, WORKER).unwrap();
        rule(&mut race, 1, CREATOR, 20);
        assert_eq!(race.on(1, WORKER, 0, Action::WithdrawSubmission), refused(Refusal::RulingStays));
    }
}

#[test]
fn work_that_jurors_rejected_with_no_verdict_is_entered_again_only_if_it_was_not_merged_then() {
    for (is_merged, again) in [(true, refused(Refusal::AlreadyJudged)), (false, Ok(()))] {
        for harness in Harness::each() {
            let mut race = race(harness);
            let merged_at = is_merged.then_some(race.start);
            race.enter(1, WORKER, Pull { merged_at, ..workers() });
            race.at(3 * DAY);
            race.escalate(1, WORKER).unwrap();
            rule(&mut race, 1, CREATOR, 0);
            race.on(1, CREATOR, 0, Action::Finalize).unwrap();
            merged(&mut race, 1);
            assert_eq!(race.act(WORKER, pull(1)), again);
        }
    }
}

#[test]
fn what_a_lowered_verdict_leaves_is_refunded_away_from_a_merge_bounty() {
    let held = Harness::each().map(|harness| {
        let mut race = Race::new(harness, Terms { criteria: CRITERIA.into(), ..bounty() });
        race.act(WORKER, done()).unwrap();
        meets(&mut race, 1, 60, 0b0011);
        race.on(1, CREATOR, BOND, appeal()).unwrap();
        rule(&mut race, 1, WORKER, 20);
        race.on(1, STRANGER, 0, Action::Finalize).unwrap();
        race.harness.case(1).held()
    });
    assert_eq!(held.collect::<Vec<_>>(), [0; 2]);
}

fn teams_pay(harness: Harness, first_sender: Address) -> [Wei; 2] {
    let mut race = race(harness);
    race.act(WORKER, Action::Claim).unwrap();
    let team = [WORKER, FRIEND].map(|address| Member { address, percent: 50 });
    race.act(WORKER, Action::SetTeam(team.into())).unwrap();
    race.enter(2, first_sender, workers().merged(race.start));
    if first_sender != WORKER {
        race.act(WORKER, pull(2)).unwrap();
    }
    race.forge.put_pull(1, workers().merged(race.start));
    race.judge(1, 0);
    race.at(8 * DAY);
    // Refused while the claim runs.
    let _ = race.act(STRANGER, Action::Release);
    race.act(WORKER, together(&[1, 2])).unwrap();
    race.judge(2, 100);
    race.at(9 * DAY);
    race.on(2, STRANGER, 0, Action::Finalize).unwrap();
    [WORKER, FRIEND].map(|it| race.harness.credit(it))
}

#[test]
fn an_entry_that_its_payee_takes_over_keeps_their_claim_and_team() {
    for harness in Harness::each() {
        assert_eq!(teams_pay(harness, WORKER), [GEN / 2; 2], "sent by the worker");
    }
    for harness in Harness::each() {
        assert_eq!(teams_pay(harness, STRANGER), [GEN / 2; 2], "taken over");
    }
}

#[test]
fn earlier_work_under_two_names_of_its_repository_is_recorded_as_paid_once() {
    let paid = Harness::each().map(|harness| {
        let mut race = race(harness);
        race.send(CREATOR, &Command::open(merge_bounty(), 10 * GEN), 10 * GEN).unwrap();
        race.forge.repository().former_names.push("old/widget".into());
        race.at(3600);
        (1..=2).for_each(|number| merged(&mut race, number));
        let url = [&pull_url(1), "https://github.com/old/widget/pull/1", &pull_url(2)].join(" ");
        race.act(WORKER, Action::Submit(Proof { url, text: String::new() })).unwrap();
        race.judge(1, 100);
        race.on(1, CREATOR, 0, Action::Finalize).unwrap();
        for (from, action) in [(WORKER, pull(1)), (STRANGER, Action::Evaluate), (CREATOR, Action::Finalize)] {
            race.send(from, &Command::Act(Act::new(2, None, action)), 0).unwrap();
        }
        race.harness.credit(WORKER)
    });
    assert_eq!(paid.collect::<Vec<_>>(), [10 * GEN; 2]);
}

#[test]
fn adding_a_part_to_joined_work_keeps_the_claim_and_its_team() {
    let play = |harness| {
        let mut race = with_merged(harness, 3);
        race.act(WORKER, Action::Claim).unwrap();
        let team = [WORKER, FRIEND].map(|address| Member { address, percent: 50 });
        race.act(WORKER, Action::SetTeam(team.into())).unwrap();
        race.act(WORKER, together(&[1, 3])).unwrap();
        race.at(8 * DAY);
        race.act(WORKER, together(&[1, 2, 3])).unwrap();
        race.judge(2, 100);
        race.on(2, CREATOR, 0, Action::Finalize).unwrap();
        race.credits([WORKER, FRIEND])
    };
    assert_on_each(play, [GEN / 2; 2]);
}
