//! On a merge bounty, an author's later pull request judged with their merged one.

use crate::scenario::*;

fn join(scenario: &mut Scenario, sender: Address, numbers: &[u64]) -> Result<(), Refusal> {
    let links: Vec<String> = numbers.iter().map(|number| pull_url(*number)).collect();
    scenario.act(sender, Action::Submit(link(&links.join(" "))))
}

/// The worker's first pull request is merged and has this verdict. Their second is open.
fn after(answer: Answer) -> Scenario {
    let mut scenario = Scenario::race(&[WORKER]);
    scenario.merge(1);
    scenario.judge_on(1, answer).unwrap();
    scenario.put(2, pull_by(WORKER));
    scenario
}

const PART: Answer = Answer::Meets { payout: 60, met: 0b011 };

#[test]
fn a_later_pull_request_completes_rejected_work() {
    let mut scenario = after(Answer::Pays(0));
    join(&mut scenario, WORKER, &[1, 2]).unwrap();
    assert_eq!(scenario.entry(2).url, format!("{} {}", pull_url(2), pull_url(1)));
    assert_eq!(scenario.judge_on(2, Answer::Pays(100)), Err(Refusal::NotMerged));
    scenario.land(2, 100);
    assert_eq!(scenario.judged_brief().pin.as_ref().unwrap().parts[0].pull.as_ref().unwrap().number, 1);
    scenario.wait(14 * DAY);
    scenario.finalize(2).unwrap();
    assert_eq!(scenario.credits([WORKER]), [REWARD]);
}

#[test]
fn the_rest_is_earned_whether_the_part_is_paid_before_or_after_the_later_work_comes_in() {
    for is_paid_first in [true, false] {
        let mut scenario = after(PART);
        if !is_paid_first {
            join(&mut scenario, WORKER, &[1, 2]).unwrap();
        }
        scenario.wait(DAY);
        scenario.finalize(1).unwrap();
        if is_paid_first {
            join(&mut scenario, WORKER, &[1, 2]).unwrap();
        }
        scenario.land(2, 100);
        let (case, entry) = (scenario.case(), scenario.entry(2));
        assert_eq!(
            (
                scenario.judged_brief().met,
                case.counted(entry.paid_before[0].clone(), &entry.parts_before, &entry)
            ),
            (0b011, None)
        );
        scenario.settle();
        assert_eq!(scenario.credits([WORKER, CREATOR]), [REWARD, 0]);
    }
}

#[test]
fn a_part_that_was_paid_for_no_criterion_does_not_keep_later_work_from_the_rest() {
    let mut scenario = after(Answer::Pays(60));
    scenario.settle();
    join(&mut scenario, WORKER, &[1, 2]).unwrap();
    scenario.land(2, 100);
    scenario.settle();
    assert_eq!(scenario.credits([WORKER, CREATOR]), [REWARD, 0]);
}

#[test]
fn pay_by_agreement_or_on_another_case_uses_the_earlier_one_up() {
    let mut scenario = after(Answer::Pays(0));
    scenario.claim(RIVAL);
    [CREATOR, WORKER].into_iter().for_each(|party| scenario.act_on(1, party, agree(60)).unwrap());
    assert_eq!(join(&mut scenario, WORKER, &[1, 2]), Err(Refusal::PullAlreadyUsed));

    let mut scenario = after(Answer::Pays(100));
    scenario.open(CREATOR, merge_bounty(), REWARD).unwrap();
    scenario.id = 1;
    scenario.settle();
    scenario.id = 2;
    assert_eq!(join(&mut scenario, WORKER, &[1, 2]), Err(Refusal::PullAlreadyUsed));
}

#[test]
fn only_the_authors_own_merged_work_is_joined() {
    let changes: [fn(&mut Scenario); 4] = [
        |it| it.pull(1).author = pull_by(RIVAL).author,
        |it| it.pull(1).merged_at = None,
        |it| it.pull(1).is_copy = true,
        |it| it.pull(1).author = None,
    ];
    for change in changes {
        let mut scenario = Scenario::race(&[]);
        scenario.wait(DAY);
        (1..=2).for_each(|number| scenario.put(number, pull_by(WORKER).merged(START + 1)));
        assert_eq!(join(&mut scenario.clone(), WORKER, &[1, 2]), Ok(()));
        change(&mut scenario);
        assert_eq!(join(&mut scenario, WORKER, &[1, 2]), Err(Refusal::NotEarlierWork));
    }
}

#[test]
fn a_maintainer_cannot_have_pinned_work_paid_to_a_line_in_a_later_pull_request() {
    let mut scenario = after(PART);
    assert_eq!(join(&mut scenario, STRANGER, &[1, 2]), Err(Refusal::OnlyPayeeJoins));
    (scenario.pull(1).worker, scenario.pull(2).worker) = (Some(MATE), Some(MATE));
    assert_eq!(join(&mut scenario, MATE, &[1, 2]), Err(Refusal::OnlyPayeeJoins));
    scenario.enter(MATE, 2).unwrap();
    assert_eq!(join(&mut scenario, MATE, &[1, 2]), Err(Refusal::OnlyPayeeJoins));
    scenario.link(WORKER, WORKER).unwrap();
    assert_eq!(join(&mut scenario, WORKER, &[1, 2]), Ok(()));
}

#[test]
fn work_that_was_merged_out_of_order_counts_as_merged_with_its_last_part() {
    let mut scenario = Scenario::race(&[]);
    scenario.wait(DAY);
    scenario.put(1, pull_by(WORKER).merged(START + 2));
    scenario.put(2, pull_by(WORKER).merged(START + 1));
    join(&mut scenario, WORKER, &[1, 2]).unwrap();
    assert_eq!(scenario.entry(1).merge.map(|merge| merge.at), Some(START + 2));
}

#[test]
fn a_pull_request_has_one_live_entry_alone_and_one_with_earlier_work() {
    let mut scenario = after(Answer::Pays(0));
    scenario.merge(2);
    scenario.put(3, pull_by(WORKER));
    scenario.enter(STRANGER, 3).unwrap();
    let alone = scenario.entry(2);
    join(&mut scenario, WORKER, &[1, 3]).unwrap();
    assert_eq!((scenario.entry(2), scenario.entry(3).pulls().len()), (alone, 2));
    assert_eq!(join(&mut scenario, WORKER, &[1, 3]), Err(Refusal::AlreadyEntered));
    assert_eq!(join(&mut scenario, STRANGER, &[1, 2, 3]), Err(Refusal::OnlyPayeeJoins));
    join(&mut scenario, WORKER, &[1, 2, 3]).unwrap();
    assert_eq!([3, 4].map(|entry| scenario.entry(entry).is_live()), [false, true]);
    let mut heard = scenario.clone();
    heard.pay_on(4, WORKER, BOND, escalate()).unwrap();
    assert_eq!(join(&mut heard, WORKER, &[1, 3]), Err(Refusal::AlreadyJoined));
    scenario.act_on(4, WORKER, Action::WithdrawSubmission).unwrap();
    assert_eq!(scenario.enter(STRANGER, 3), Err(Refusal::AlreadyEntered));
}

#[test]
fn only_its_payee_enters_a_pull_request_alone_while_it_races_with_earlier_work() {
    let mut scenario = after(Answer::Pays(0));
    join(&mut scenario, WORKER, &[1, 2]).unwrap();
    assert_eq!(scenario.enter(STRANGER, 2), Err(Refusal::AlreadyEntered));
    scenario.enter(WORKER, 2).unwrap();
    assert_eq!([2, 3].map(|entry| scenario.entry(entry).pulls().len()), [2, 1]);
}

#[test]
fn a_link_means_a_live_entry_and_of_two_the_one_with_as_many_links() {
    let mut scenario = judged_alone(0);
    join(&mut scenario, WORKER, &[1, 2]).unwrap();
    let meant = |scenario: &Scenario| {
        [pull_url(2), scenario.entry(2).url.clone()].map(|url| {
            let mut awarded = scenario.clone();
            awarded.act(CREATOR, Action::Award { url: url.clone(), percent: 90 }).unwrap();
            let number = scenario.case().entry_of_link(0, &url).unwrap().number;
            assert_eq!(awarded.entry(number).proposals.len(), 1);
            number
        })
    };
    assert_eq!(meant(&scenario), [1, 2]);
    for (ended, left) in [(1, 2), (2, 1)] {
        let mut scenario = scenario.clone();
        scenario.act_on(ended, WORKER, Action::WithdrawSubmission).unwrap();
        assert_eq!(meant(&scenario), [left; 2]);
    }
}

#[test]
fn merged_work_has_one_verdict_alone_and_one_with_earlier_work() {
    let mut scenario = after(Answer::Pays(0));
    scenario.merge(2);
    scenario.put(3, pull_by(WORKER).merged(START));
    scenario.enter(STRANGER, 3).unwrap();
    join(&mut scenario, WORKER, &[1, 3]).unwrap();
    for entry in [2, 3] {
        scenario.judge_on(entry, Answer::Pays(0)).unwrap();
        scenario.act_on(entry, WORKER, Action::WithdrawSubmission).unwrap();
    }
    for numbers in [&[3][..], &[1, 3], &[2, 3], &[1, 2, 3]] {
        assert_eq!(join(&mut scenario, WORKER, numbers), Err(Refusal::AlreadyJudged));
    }
}

#[test]
fn a_part_that_meets_no_criterion_is_not_paid_again_with_each_later_pull_request() {
    let mut scenario = Scenario::race(&[RIVAL, WORKER]);
    let half = Answer::Meets { payout: 40, met: 0 };
    for (entry, answer) in [(1, Answer::Meets { payout: 20, met: 1 }), (2, half), (3, half)] {
        if entry == 3 {
            scenario.put(3, pull_by(WORKER));
            join(&mut scenario, WORKER, &[2, 3]).unwrap();
        }
        scenario.merge(entry);
        scenario.judge_on(entry, answer).unwrap();
        scenario.settle();
    }
    assert_eq!(scenario.credits([RIVAL, WORKER]), [200, 320]);
}

/// The worker's two pull requests are merged, and the creator has had the later one judged alone.
fn judged_alone(payout: u8) -> Scenario {
    let mut scenario = Scenario::race(&[]);
    (1..=2).for_each(|number| scenario.put(number, pull_by(WORKER).merged(START)));
    scenario.enter(CREATOR, 2).unwrap();
    scenario.judge_on(1, Answer::Pays(payout)).unwrap();
    scenario
}

#[test]
fn having_the_later_work_judged_alone_and_canceling_does_not_keep_it_from_being_joined() {
    for payout in [0, 60] {
        let mut scenario = judged_alone(payout);
        scenario.act(CREATOR, Action::Cancel).unwrap();
        assert_eq!(join(&mut scenario, STRANGER, &[1, 2]), Err(Refusal::CaseClosing));
        join(&mut scenario, WORKER, &[1, 2]).unwrap();
        scenario.judge_on(2, Answer::Pays(100)).unwrap();
        scenario.wait(DAY);
        scenario.finalize(2).unwrap();
        assert_eq!(scenario.credits([WORKER, CREATOR]), [REWARD, 0]);
    }
}

#[test]
fn a_closing_case_takes_work_that_shares_a_pull_request_with_an_entry_until_its_date() {
    let mut scenario = judged_alone(0);
    scenario.act(CREATOR, Action::Cancel).unwrap();
    scenario.put(3, pull_by(WORKER).merged(START));
    for numbers in [&[3][..], &[1, 3]] {
        assert_eq!(join(&mut scenario, WORKER, numbers), Err(Refusal::CaseClosing));
    }
    scenario.wait(14 * DAY);
    assert_eq!(join(&mut scenario.clone(), WORKER, &[2, 3]), Ok(()));
    assert_eq!(join(&mut scenario.clone(), WORKER, &[1, 2]), Ok(()));
    scenario.wait(1);
    assert_eq!(join(&mut scenario, WORKER, &[1, 2]), Err(Refusal::CaseClosing));
}

#[test]
fn joining_leaves_the_verdict_and_the_hearing_on_the_pull_request_alone_as_they_are() {
    for appellant in [CREATOR, WORKER] {
        let mut scenario = judged_alone(60);
        scenario.pay(appellant, BOND, appeal()).unwrap();
        let alone = scenario.entry(1);
        assert_eq!(join(&mut scenario, CREATOR, &[1, 2]), Err(Refusal::OnlyPayeeJoins));
        join(&mut scenario, WORKER, &[1, 2]).unwrap();
        scenario.judge_on(2, Answer::Pays(0)).unwrap();
        assert_eq!((scenario.entry(1), scenario.credits([appellant])), (alone, [0]));
    }
}

#[test]
fn an_award_to_someone_else_leaves_time_for_joining() {
    let mut scenario = judged_alone(0);
    scenario.put(3, pull_by(MATE));
    scenario.act(CREATOR, award_pull(3, 100)).unwrap();
    assert_eq!(scenario.enter(WORKER, 1), Err(Refusal::EntriesClosed));
    assert_eq!(scenario.offer(STRANGER, ActionKind::Submit).refusal, Some(Refusal::EntriesClosed));
    scenario.put(4, pull_by(WORKER));
    assert_eq!(join(&mut scenario, WORKER, &[2, 4]), Err(Refusal::EntriesClosed));
    scenario.wait(21 * DAY - 1);
    assert_eq!(join(&mut scenario.clone(), WORKER, &[1, 2]), Ok(()));
    scenario.wait(1);
    assert_eq!(join(&mut scenario, WORKER, &[1, 2]), Err(Refusal::EntriesClosed));
}

#[test]
fn work_that_was_partly_paid_alone_earns_the_rest_with_earlier_work_once() {
    let mut scenario = judged_alone(20);
    scenario.settle();
    join(&mut scenario, WORKER, &[1, 2]).unwrap();
    let mut again = scenario.clone();
    again.judge_on(2, Answer::Pays(40)).unwrap();
    again.settle();
    assert_eq!(join(&mut again, WORKER, &[1, 2]), Err(Refusal::AlreadyJudged));
    scenario.judge_on(2, Answer::Pays(100)).unwrap();
    scenario.settle();
    assert_eq!((scenario.credits([WORKER]), again.credits([WORKER])), ([REWARD], [320]));
}

#[test]
fn a_rival_is_not_paid_before_the_joined_work_has_had_its_time() {
    let mut scenario = judged_alone(0);
    scenario.wait(6 * DAY);
    scenario.put(3, pull_by(RIVAL).merged(START + 1));
    scenario.enter(RIVAL, 3).unwrap();
    scenario.wait(6 * DAY);
    scenario.judge_on(2, Answer::Pays(100)).unwrap();
    join(&mut scenario, WORKER, &[1, 2]).unwrap();
    scenario.wait(5 * DAY - 1);
    assert_eq!(scenario.finalize(2), Err(Refusal::RivalWaiting));
    scenario.wait(1);
    assert_eq!(scenario.finalize(2), Ok(()));
}
