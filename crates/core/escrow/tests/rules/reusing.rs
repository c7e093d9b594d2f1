//! When a pull request is used up, and who cannot use it up.

use crate::scenario::*;

/// Enters the first pull request on the current milestone, and takes it as far as its window's end.
fn approve(scenario: &mut Scenario, sender: Address) -> EntryNumber {
    scenario.enter(sender, 1).unwrap();
    let entry = scenario.case().entry_count;
    scenario.judge_on(entry, Answer::Pays(100)).unwrap();
    scenario.wait(7 * DAY);
    entry
}

fn pay(scenario: &mut Scenario, sender: Address) -> Result<(), Refusal> {
    let entry = approve(scenario, sender);
    scenario.finalize(entry)
}

/// A merge bounty and a second case, both opened before the worker's pull request was merged. Calls go to the second.
fn with_second_case(creator: Address, terms: Terms, reward: Wei) -> Scenario {
    let mut scenario = Scenario::race(&[]);
    scenario.open(creator, terms, reward).unwrap();
    scenario.put(1, pull_by(WORKER).merged(START));
    scenario
}

#[test]
fn a_pull_request_is_paid_once_for_each_creator_and_issue() {
    let other_issue =
        Terms { source_url: "https://github.com/acme/widget/issues/3".into(), ..merge_bounty() };
    for (creator, terms, reward, expected) in [
        (CREATOR, merge_bounty(), REWARD, Err(Refusal::PullAlreadyUsed)),
        (CREATOR, merge_bounty(), REWARD + 1, Err(Refusal::PullAlreadyUsed)),
        (CREATOR, merge_bounty(), REWARD - 1, Ok(())),
        (CREATOR, other_issue, REWARD, Ok(())),
        (BACKER, merge_bounty(), REWARD, Ok(())),
    ] {
        let mut scenario = with_second_case(creator, terms, reward);
        pay(&mut scenario, WORKER).unwrap();
        scenario.id = 1;
        assert_eq!(scenario.enter(WORKER, 1), expected);
    }
}

#[test]
fn a_paid_pull_request_is_not_reused_under_another_address_or_commit() {
    for terms in [merge_bounty(), on_issue()] {
        let mut scenario = with_second_case(CREATOR, merge_bounty(), REWARD);
        scenario.open(CREATOR, terms, REWARD).unwrap();
        scenario.id = 1;
        pay(&mut scenario, WORKER).unwrap();
        (scenario.id, scenario.pull(1).worker, scenario.pull(1).head) = (3, Some(MATE), 2);
        assert_eq!(scenario.enter(MATE, 1), Err(Refusal::PullAlreadyUsed));
    }
}

#[test]
fn entering_reserves_nothing_and_the_larger_milestone_uses_the_pull_request_up() {
    let mut scenario =
        with_second_case(CREATOR, Terms { milestones: shares(&[30, 70]), ..merge_bounty() }, REWARD);
    let (first, second) = (approve(scenario.on(1), WORKER), approve(scenario.on(2), WORKER));
    scenario.finalize(second).unwrap();
    let offer = scenario.offer(STRANGER, ActionKind::Finalize);
    assert_eq!(offer.finalizing, Some(Finalizing::Ends(EndReason::PaidElsewhere)));
    scenario.finalize(first).unwrap();
    assert_eq!((scenario.credits([WORKER]), scenario.entry_status(first)), ([700], EntryStatus::Outrun));
    assert_eq!(scenario.status(), Status::Open);
}

#[test]
fn a_cancellation_does_not_pay_one_pull_request_for_two_milestones() {
    let mut scenario =
        with_second_case(CREATOR, Terms { milestones: shares(&[70, 30]), ..merge_bounty() }, REWARD);
    [1, 2].into_iter().for_each(|milestone| _ = approve(scenario.on(milestone), WORKER));
    scenario.act(CREATOR, Action::Cancel).unwrap();
    scenario.wait(20 * DAY);
    scenario.act(CREATOR, Action::Cancel).unwrap();
    assert_eq!(scenario.credits([WORKER, CREATOR]), [700, 300]);
}

#[test]
fn a_strangers_one_wei_case_does_not_use_a_pull_request_up() {
    let mut scenario = with_second_case(STRANGER, on_issue().assigned_to(Some(RIVAL)), 1);
    pay(&mut scenario, RIVAL).unwrap();
    scenario.id = 1;
    pay(&mut scenario, WORKER).unwrap();
    assert_eq!(scenario.credits([WORKER]), [REWARD]);
}

#[test]
fn the_maintainers_tiny_second_case_does_not_use_a_pull_request_up() {
    type Payment = fn(&mut Scenario);
    let payments: [(Terms, Payment); 4] = [
        (merge_bounty(), |it| pay(it, CREATOR).unwrap()),
        (merge_bounty(), |it| it.act(CREATOR, award_pull(1, 100)).unwrap()),
        (on_issue().assigned_to(Some(MATE)), |it| pay(it, MATE).unwrap()),
        (merge_bounty(), |it| {
            it.pull(1).worker = Some(MATE);
            pay(it, MATE).unwrap();
            it.pull(1).worker = Some(WORKER);
        }),
    ];
    for (terms, payment) in payments {
        let mut scenario = with_second_case(CREATOR, terms, 1);
        payment(&mut scenario);
        scenario.id = 1;
        pay(&mut scenario, WORKER).unwrap();
        assert_eq!(scenario.credits([WORKER]), [REWARD]);
    }
}

#[test]
fn the_maintainers_tiny_milestone_does_not_use_a_pull_request_up() {
    let mut scenario =
        with_second_case(CREATOR, Terms { milestones: shares(&[1, 999]), ..merge_bounty() }, REWARD);
    scenario.on(2).enter(WORKER, 1).unwrap();
    pay(scenario.on(1), CREATOR).unwrap();
    scenario.on(2).judge(Answer::Pays(100)).unwrap();
    scenario.settle();
    assert_eq!(scenario.credits([WORKER, CREATOR]), [999, 1]);
}

#[test]
fn a_maintainer_who_pays_an_accomplice_for_an_entered_pull_request_still_pays_its_author() {
    let mut scenario = with_second_case(CREATOR, merge_bounty(), 10 * REWARD);
    scenario.id = 1;
    let entry = approve(&mut scenario, WORKER);
    (scenario.id, scenario.pull(1).worker) = (2, Some(MATE));
    pay(&mut scenario, MATE).unwrap();
    scenario.id = 1;
    scenario.finalize(entry).unwrap();
    assert_eq!(scenario.credits([WORKER]), [REWARD]);
}

#[test]
fn a_pull_request_that_ends_unpaid_is_free_again() {
    let mut scenario = Scenario::judged(on_issue(), 0);
    scenario.settle();
    scenario.open(CREATOR, on_issue(), REWARD).unwrap();
    scenario.enter(WORKER, 11).unwrap();
    scenario.act(WORKER, Action::WithdrawSubmission).unwrap();
    assert_eq!(scenario.enter(WORKER, 11), Ok(()));
}

#[test]
fn pay_that_a_maintainer_has_had_held_does_not_stand_in_for_pay_to_the_authors_line() {
    let mut scenario = with_second_case(CREATOR, merge_bounty(), REWARD);
    scenario.id = 1;
    let entry = approve(&mut scenario, WORKER);
    (scenario.id, scenario.pull(1).worker) = (2, None);
    scenario.act(CREATOR, award_pull(1, 100)).unwrap();
    scenario.id = 1;
    scenario.finalize(entry).unwrap();
    assert_eq!(scenario.credits([WORKER]), [REWARD]);
}

#[test]
fn held_pay_that_went_back_to_the_funders_has_not_used_a_pull_request_up() {
    let mut scenario = with_second_case(CREATOR, merge_bounty(), REWARD);
    scenario.pull(1).worker = None;
    scenario.act(CREATOR, award_pull(1, 100)).unwrap();
    scenario.wait(180 * DAY);
    scenario.finalize(1).unwrap();
    scenario.link(WORKER, WORKER).unwrap();
    scenario.id = 1;
    pay(&mut scenario, WORKER).unwrap();
    assert_eq!(scenario.credits([WORKER, CREATOR]), [REWARD, REWARD]);
}

#[test]
fn paying_a_friend_for_a_pull_request_in_a_hire_does_not_keep_its_linked_author_out() {
    let mut scenario = Scenario::opened(merge_bounty());
    scenario.link(WORKER, WORKER).unwrap();
    scenario.put(1, Pull::by(account_of(WORKER)).merged(START));
    scenario.open(CREATOR, on_issue().assigned_to(Some(RIVAL)), REWARD).unwrap();
    scenario.enter(RIVAL, 1).unwrap();
    scenario.act(CREATOR, award(100)).unwrap();
    scenario.id = 1;
    scenario.enter(WORKER, 1).unwrap();
    scenario.judge(Answer::Pays(100)).unwrap();
    scenario.settle();
    assert_eq!(scenario.credits([WORKER, RIVAL]), [REWARD, REWARD]);
}

/// Has the worker's pull request approved on the first case and on a second, each as entry 1.
fn approved_twice(second_reward: Wei, sender: Address) -> Scenario {
    let mut scenario = with_second_case(CREATOR, merge_bounty(), second_reward);
    for id in [1, 2] {
        scenario.id = id;
        approve(&mut scenario, sender);
    }
    scenario
}

#[test]
fn an_author_gets_the_larger_pay_whichever_is_finalized_first() {
    for sender in [WORKER, STRANGER] {
        for (order, refund) in [([2, 1], 10), ([1, 2], 0)] {
            let mut scenario = approved_twice(10, sender);
            for id in order {
                scenario.id = id;
                scenario.finalize(1).unwrap();
            }
            assert_eq!(scenario.credits([WORKER, CREATOR]), [REWARD, refund]);
        }
    }
}

#[test]
fn every_order_of_three_verdicts_pays_the_largest_however_the_author_is_reached() {
    // A line, a link, or neither until all is settled.
    for (has_line, is_linked) in [(true, false), (false, true), (false, false)] {
        let mut start = with_second_case(CREATOR, merge_bounty(), 700);
        start.open(CREATOR, merge_bounty(), 1500).unwrap();
        start.pull(1).worker.take_if(|_| !has_line);
        if is_linked {
            start.link(WORKER, WORKER).unwrap();
        }
        for (id, payout) in [(1, 60), (2, 100), (3, 60)] {
            start.id = id;
            start.enter(STRANGER, 1).unwrap();
            start.judge(Answer::Pays(payout)).unwrap();
        }
        start.wait(DAY);
        for order in [[1, 2, 3], [1, 3, 2], [2, 1, 3], [2, 3, 1], [3, 1, 2], [3, 2, 1]] {
            let mut scenario = start.clone();
            for id in order {
                scenario.id = id;
                scenario.finalize(1).unwrap();
            }
            scenario.link(WORKER, WORKER).unwrap();
            assert_eq!(scenario.credits([WORKER]), [900], "{order:?}");
        }
    }
}

#[test]
fn a_preview_takes_off_what_another_case_has_paid() {
    let mut scenario = approved_twice(10, WORKER);
    scenario.finalize(1).unwrap();
    scenario.id = 1;
    let lines = scenario.case().preview(0, Some(1), 100, scenario.world().now).lines;
    let gain = |account| lines.iter().map(|line| line.change_for(account)).sum::<i128>();
    assert_eq!([WORKER, CREATOR].map(gain), [990, 10]);
}

#[test]
fn each_larger_milestone_pays_only_what_all_before_it_have_not() {
    let mut scenario =
        with_second_case(CREATOR, Terms { milestones: shares(&[20, 30, 50]), ..merge_bounty() }, REWARD);
    for (milestone, earned, refunded) in [(1, 200, 0), (2, 300, 200), (3, 500, 500)] {
        pay(scenario.on(milestone), WORKER).unwrap();
        assert_eq!(scenario.credits([WORKER, CREATOR]), [earned, refunded]);
    }
}

#[test]
fn a_cancellation_pays_the_larger_of_two_milestones_when_it_comes_last() {
    let mut scenario =
        with_second_case(CREATOR, Terms { milestones: shares(&[30, 70]), ..merge_bounty() }, REWARD);
    [1, 2].into_iter().for_each(|milestone| _ = approve(scenario.on(milestone), WORKER));
    scenario.act(CREATOR, Action::Cancel).unwrap();
    scenario.wait(20 * DAY);
    scenario.act(CREATOR, Action::Cancel).unwrap();
    assert_eq!(scenario.credits([WORKER, CREATOR]), [700, 300]);
}

#[test]
fn an_author_who_adds_funds_to_a_second_case_gets_only_those_back() {
    for added in [10, REWARD, 1000 * REWARD] {
        let mut scenario = with_second_case(CREATOR, merge_bounty(), REWARD);
        scenario.pay(BACKER, added, Action::Fund).unwrap();
        for id in [1, 2] {
            scenario.id = id;
            pay(&mut scenario, STRANGER).unwrap();
        }
        assert_eq!(scenario.credits([WORKER, CREATOR, BACKER]), [REWARD + added, REWARD, 0]);
    }
}

#[test]
fn a_part_that_earlier_pay_cuts_leaves_as_much_open_as_it_would_have() {
    let mut scenario = with_second_case(CREATOR, merge_bounty(), 100);
    pay(&mut scenario, WORKER).unwrap();
    scenario.id = 1;
    scenario.enter(WORKER, 1).unwrap();
    scenario.judge(Answer::Meets { payout: 60, met: 0b001 }).unwrap();
    scenario.settle();
    assert_eq!((scenario.credits([WORKER, CREATOR]), scenario.milestone().held()), ([600, 100], 400));
    let rival = scenario.join(RIVAL);
    scenario.land(rival, 100);
    scenario.settle();
    assert_eq!(scenario.credits([RIVAL, CREATOR]), [400, 100]);
}

#[test]
fn an_award_is_paid_whole_and_counts_toward_later_verdicts() {
    let mut scenario = with_second_case(CREATOR, Terms { milestones: shares(&[1, 2]), ..merge_bounty() }, 3);
    for milestone in [1, 2] {
        scenario.on(milestone).act(CREATOR, award_pull(1, 100)).unwrap();
    }
    assert_eq!(scenario.credits([WORKER, CREATOR]), [3, 0]);
    scenario.id = 1;
    pay(scenario.on(1), WORKER).unwrap();
    assert_eq!(scenario.credits([WORKER, CREATOR]), [REWARD, 3]);
}

#[test]
fn an_author_who_settled_for_a_part_does_not_enter_the_same_work_for_the_rest() {
    for sender in [WORKER, STRANGER] {
        let mut scenario = Scenario::race(&[]);
        scenario.put(1, pull_by(WORKER).merged(START));
        scenario.enter(sender, 1).unwrap();
        scenario.wait(3 * DAY);
        scenario.pay_on(1, WORKER, BOND, escalate()).unwrap();
        scenario.rule(20);
        scenario.finalize(1).unwrap();
        assert_eq!(scenario.enter(sender, 1), Err(Refusal::PullAlreadyUsed));
    }
}

#[test]
fn where_the_sender_is_paid_only_the_same_address_gets_the_difference() {
    let mut scenario = with_second_case(CREATOR, on_issue(), 300);
    pay(&mut scenario, WORKER).unwrap();
    scenario.open(CREATOR, Terms { prove_authorship: false, ..on_issue() }, REWARD).unwrap();
    assert_eq!(scenario.enter(MATE, 1), Err(Refusal::PullAlreadyUsed));
    pay(&mut scenario, WORKER).unwrap();
    assert_eq!(scenario.credits([WORKER, CREATOR]), [REWARD, 300]);
}

#[test]
fn of_two_holds_only_the_one_that_went_back_stops_counting() {
    let mut scenario =
        with_second_case(CREATOR, Terms { milestones: shares(&[100, 300]), ..merge_bounty() }, 400);
    scenario.pull(1).worker = None;
    [1, 2].into_iter().for_each(|milestone| pay(scenario.on(milestone), STRANGER).unwrap());
    scenario.wait(175 * DAY);
    scenario.on(1).finalize(1).unwrap();
    scenario.link(WORKER, WORKER).unwrap();
    assert_eq!(scenario.credits([WORKER, CREATOR]), [200, 200]);
    scenario.id = 1;
    pay(&mut scenario, WORKER).unwrap();
    assert_eq!(scenario.credits([WORKER, CREATOR]), [REWARD, 400]);
}
