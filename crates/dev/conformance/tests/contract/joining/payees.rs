//! Whom joined work pays, and how much.

use simulator::Repository;

use super::*;

const FORMER: &str = "https://github.com/old/widget/pull/1";

fn by_links(links: [&str; 2]) -> Action {
    Action::Submit(Proof { url: links.join(" "), text: String::new() })
}

fn both() -> Action {
    together(&[1, 2])
}

/// The worker's first pull request is merged and their second is open. Neither is entered.
fn two_pulls(harness: Harness) -> Race {
    let mut race =
        Race::new(harness, Terms { criteria: "It reads CSV\nIt reads JSON".into(), ..merge_bounty() });
    race.forge.put_pull(1, workers().merged(race.start));
    race.forge.put_pull(2, workers());
    race.forge.repository().former_names.push("old/widget".into());
    race
}

/// The first is paid 60% for these criteria while the entry of both waits for its merge.
fn partly_paid(harness: Harness, met: u32) -> Race {
    let mut race = two_pulls(harness);
    race.act(WORKER, pull(1)).unwrap();
    race.harness.answer(Answer::Meets { payout: 60, met });
    race.on(1, STRANGER, 0, Action::Evaluate).unwrap();
    race.act(WORKER, both()).unwrap();
    race.at(DAY);
    race.on(1, CREATOR, 0, Action::Finalize).unwrap();
    race
}

fn finish(mut race: Race, payout: u8) -> Wei {
    race.land(2, payout);
    race.at(3 * DAY);
    race.on(2, STRANGER, 0, Action::Finalize).unwrap();
    race.harness.credit(WORKER)
}

#[test]
fn a_line_that_was_pinned_in_earlier_work_cannot_be_replaced() {
    for harness in Harness::each() {
        let mut race = two_pulls(harness);
        race.act(WORKER, both()).unwrap();
        race.forge.pull(1).worker = Some(FRIEND);
        race.act(FRIEND, pull(1)).unwrap();
        race.judge(2, 100);
        race.at(DAY);
        race.on(2, FRIEND, 0, Action::Finalize).unwrap();
        assert_eq!([WORKER, FRIEND].map(|it| race.harness.credit(it)), [GEN, 0]);
    }
}

#[test]
fn a_wei_for_the_earlier_work_on_another_case_does_not_take_the_rest_away() {
    for harness in Harness::each() {
        let mut race = partly_paid(harness, 0b01);
        race.send(CREATOR, &Command::open(merge_bounty(), 1), 1).unwrap();
        let award = Action::Award { url: pull_url(1), percent: 100 };
        race.send(CREATOR, &Command::act(2, None, award), 0).unwrap();
        assert_eq!(finish(race, 100), GEN);
    }
}

#[test]
fn after_a_part_for_no_criterion_an_approval_earns_the_rest_and_the_same_part_nothing() {
    for (payout, pay) in [(100, GEN), (60, GEN / 10 * 6)] {
        for harness in Harness::each() {
            assert_eq!(finish(partly_paid(harness, 0), payout), pay);
        }
    }
}

#[test]
fn an_author_cannot_hide_earlier_work_by_taking_the_former_name_in_its_link() {
    for harness in Harness::each() {
        let mut race = two_pulls(harness);
        race.forge.pull(2).merged_at = Some(race.start);
        race.act(WORKER, by_links([FORMER, &pull_url(2)])).unwrap();
        race.forge.repositories.insert(8, Repository { is_hidden: true, ..Repository::named("old/widget") });
        race.harness.answer(Answer::Pays(0));
        let judging = race.on(1, CREATOR, 0, Action::Evaluate);
        assert_eq!((judging, race.harness.case(1).entries[0].unreadable_at), (Ok(()), None));
    }
}

#[test]
fn a_pull_request_gets_no_second_verdict_as_its_own_earlier_work() {
    for harness in Harness::each() {
        let mut race = two_pulls(harness);
        race.act(WORKER, pull(1)).unwrap();
        race.judge(1, 0);
        race.on(1, WORKER, 0, Action::WithdrawSubmission).unwrap();
        assert_eq!(race.act(WORKER, by_links([FORMER, &pull_url(1)])), refused(Refusal::NotEarlierWork));
    }
}

/// The first is rejected alone, which pins its line. The second is merged, and so far not entered.
fn rejected_alone(harness: Harness, is_by_bot: bool) -> Race {
    let mut race = two_pulls(harness);
    (1..=2).for_each(|number| race.forge.pull(number).is_by_bot = is_by_bot);
    race.act(WORKER, pull(1)).unwrap();
    race.judge(1, 0);
    race.forge.pull(2).merged_at = Some(race.start);
    race
}

#[test]
fn paying_a_friend_on_another_case_does_not_keep_pinned_work_from_being_joined() {
    for harness in Harness::each() {
        let mut race = rejected_alone(harness, false);
        race.forge.pull(1).worker = Some(FRIEND);
        race.send(CREATOR, &Command::open(merge_bounty(), GEN), GEN).unwrap();
        let award = Action::Award { url: pull_url(1), percent: 100 };
        race.send(CREATOR, &Command::act(2, None, award), 0).unwrap();
        assert_eq!(race.act(WORKER, both()), Ok(()));
        assert_eq!(finish(race, 100), GEN);
    }
}

/// A bot's pull request needs a line, as any on GitLab or Codeberg does.
#[test]
fn editing_a_pinned_line_out_does_not_keep_the_work_from_being_joined() {
    for harness in Harness::each() {
        let mut race = rejected_alone(harness, true);
        race.forge.pull(1).worker = None;
        assert_eq!(race.act(WORKER, both()), Ok(()));
        assert_eq!(finish(race, 100), GEN);
    }
}

#[test]
fn work_that_was_paid_in_two_parts_is_not_paid_again_on_another_case() {
    for harness in Harness::each() {
        let mut race = two_pulls(harness);
        race.send(CREATOR, &Command::open(merge_bounty(), GEN), GEN).unwrap();
        race.act(WORKER, pull(1)).unwrap();
        race.harness.answer(Answer::Meets { payout: 60, met: 0b01 });
        race.on(1, STRANGER, 0, Action::Evaluate).unwrap();
        race.at(DAY);
        race.on(1, CREATOR, 0, Action::Finalize).unwrap();
        race.act(WORKER, both()).unwrap();
        race.land(2, 100);
        race.on(2, CREATOR, 0, Action::Finalize).unwrap();
        assert_eq!(race.harness.credit(WORKER), GEN);
        assert_eq!(race.send(WORKER, &Command::act(2, None, both()), 0), refused(Refusal::PullAlreadyUsed));
    }
}

#[test]
fn deleting_an_account_does_not_make_it_the_author_of_another_deleted_accounts_work() {
    for harness in Harness::each() {
        let mut race = two_pulls(harness);
        race.forge.pull(1).author = None;
        let gist = race.forge.add_gist(9, STRANGER, race.start);
        race.send(STRANGER, &Command::Link(gist), 0).unwrap();
        race.enter(2, STRANGER, Pull::by(9).naming(STRANGER));
        race.forge.pull(2).author = None;
        assert_eq!(race.act(STRANGER, both()), refused(Refusal::OnlyPayeeJoins));
    }
}

#[test]
fn approved_work_that_is_new_to_a_partly_paid_pull_request_earns_the_rest_whatever_its_number() {
    let play = |harness| {
        let mut race = with_merged(harness, 3);
        race.act(WORKER, together(&[2, 3])).unwrap();
        race.act(WORKER, together(&[1, 2])).unwrap();
        meets(&mut race, 1, 60, 0b0111);
        meets(&mut race, 2, 40, 0b1001);
        race.at(DAY);
        race.on(1, STRANGER, 0, Action::Finalize).unwrap();
        race.judge(2, 100);
        race.at(2 * DAY);
        race.on(2, CREATOR, 0, Action::Finalize).unwrap();
        race.credits([WORKER, CREATOR])
    };
    assert_on_each(play, [GEN, 0]);
}

#[test]
fn a_partly_paid_pull_request_can_be_joined_with_new_work_that_has_a_lower_number() {
    let play = |harness| {
        let mut race = with_merged(harness, 3);
        race.forge.pull(1).merged_at = None;
        race.act(WORKER, together(&[2, 3])).unwrap();
        meets(&mut race, 1, 60, 0b0111);
        race.at(DAY);
        race.on(1, STRANGER, 0, Action::Finalize).unwrap();
        race.forge.pull(1).merged_at = Some(race.harness.kit.time());
        race.act(WORKER, together(&[1, 2]))
    };
    assert_on_each(play, Ok(()));
}

#[test]
fn approved_work_earns_the_rest_although_each_of_its_pull_requests_had_a_part_apart() {
    let play = |harness| {
        let mut race = with_merged(harness, 3);
        race.act(WORKER, pull(1)).unwrap();
        meets(&mut race, 1, 20, 0b0001);
        race.at(DAY);
        race.on(1, CREATOR, 0, Action::Finalize).unwrap();
        race.act(WORKER, together(&[2, 3])).unwrap();
        race.act(WORKER, together(&[1, 2])).unwrap();
        meets(&mut race, 2, 60, 0b0011);
        race.at(6 * DAY);
        race.on(2, CREATOR, 0, Action::Finalize).unwrap();
        race.judge(3, 100);
        race.on(3, CREATOR, 0, Action::Finalize).unwrap();
        race.credits([WORKER, CREATOR])
    };
    assert_on_each(play, [GEN, 0]);
}
