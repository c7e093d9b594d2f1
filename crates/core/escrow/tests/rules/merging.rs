//! Following a pull request through review, and what counts as its merge.

use crate::scenario::*;

fn judged_head(scenario: &Scenario) -> u64 {
    let pull = scenario.judged_brief().pin.as_ref().unwrap().pull.as_ref().unwrap();
    u64::from_str_radix(&pull.head, 16).unwrap()
}

/// No verdict comes for the entry, even from a model that approves anything, and a cancellation refunds in full.
#[track_caller]
fn assert_never_paid(mut scenario: Scenario, entry: EntryNumber, refusal: Refusal) {
    assert_eq!(scenario.judge_on(entry, Answer::Pays(100)), Err(refusal));
    assert_eq!(scenario.validators.judged, None);
    scenario.act(CREATOR, Action::Cancel).unwrap();
    scenario.wait(19 * DAY + 1);
    scenario.act(CREATOR, Action::Cancel).unwrap();
    assert_eq!(scenario.credits([CREATOR]), [REWARD]);
}

#[test]
fn review_pushes_are_free_and_the_head_that_was_merged_is_judged() {
    let mut scenario = Scenario::race(&[WORKER]);
    for head in 2..=20 {
        scenario.pull(1).head = head;
        scenario.record(1).unwrap();
        assert_eq!(scenario.judge(Answer::Pays(0)), Err(Refusal::NotMerged));
        scenario.wait(5 * DAY);
    }
    scenario.pull(1).head = 21;
    scenario.land(1, 100);
    scenario.settle();
    assert_eq!((judged_head(&scenario), scenario.entry(1).revisions_used), (21, 0));
    assert_eq!(scenario.credits([WORKER]), [REWARD]);
}

#[test]
fn an_open_pull_request_is_not_paid() {
    assert_never_paid(Scenario::race(&[RIVAL]), 1, Refusal::NotMerged);
}

#[test]
fn a_copy_of_an_open_pull_request_is_not_paid_even_once_github_marks_it_as_merged() {
    let mut scenario = Scenario::race(&[RIVAL, WORKER]);
    assert_eq!(scenario.judge_on(1, Answer::Pays(100)), Err(Refusal::NotMerged));
    scenario.merge(1);
    scenario.pull(1).is_copy = true;
    assert_never_paid(scenario.clone(), 1, Refusal::MergedAsCopy);
    scenario.record(1).unwrap();
    scenario.land(2, 100);
    scenario.opens_after(DAY, Refusal::RivalWaiting, |it| it.finalize(2));
    assert_eq!(scenario.credits([WORKER, RIVAL]), [REWARD, 0]);
}

#[test]
fn a_closed_pull_request_is_neither_entered_nor_paid() {
    let mut scenario = Scenario::race(&[RIVAL]);
    assert_eq!(scenario.enter_new(MATE, Pull { is_closed: true, ..pull_by(MATE) }), Err(Refusal::PullClosed));
    scenario.pull(1).is_closed = true;
    assert_never_paid(scenario, 1, Refusal::PullClosed);
}

#[test]
fn a_closed_pull_request_does_not_shut_out_the_merged_one() {
    let mut scenario = Scenario::race(&[RIVAL]);
    scenario.pull(1).is_closed = true;
    let entry = scenario.join(WORKER);
    scenario.land(entry, 100);
    scenario.opens_after(DAY, Refusal::RivalWaiting, |it| it.finalize(entry));
    assert_eq!((scenario.credits([WORKER]), scenario.entry_status(1)), ([REWARD], EntryStatus::Outrun));
}

#[test]
fn the_maintainers_own_fix_aimed_at_an_old_branch_is_not_paid() {
    let mut scenario = Scenario::race(&[]);
    let backport = Pull { branch: "v1".into(), ..pull_by(CREATOR).naming(RIVAL) };
    let entry = scenario.enter_new(RIVAL, backport).unwrap();
    assert_never_paid(scenario, entry, Refusal::NotMerged);
}

#[test]
fn a_pull_request_that_was_merged_before_the_case_is_not_entered() {
    let mut scenario = Scenario::race(&[]);
    for age in [365 * DAY, 1] {
        assert_eq!(
            scenario.enter_new(RIVAL, pull_by(RIVAL).merged(START - age)),
            Err(Refusal::MergedBeforeCase)
        );
    }
    assert_eq!(scenario.enter_new(RIVAL, pull_by(RIVAL).merged(START)), Ok(1));
}

#[test]
fn a_pull_request_that_is_merged_into_a_side_branch_is_neither_entered_nor_paid() {
    let mut scenario = Scenario::race(&[RIVAL]);
    let aside = Pull { branch: "scratch".into(), ..pull_by(RIVAL).merged(START) };
    assert_eq!(scenario.enter_new(RIVAL, aside.clone()), Err(Refusal::MergedElsewhere));
    scenario.put(1, aside);
    scenario.forge().repository().default_branch = "scratch".into();
    assert_never_paid(scenario, 1, Refusal::MergedElsewhere);
}

#[test]
fn a_case_may_name_another_branch_than_the_default() {
    let mut scenario = Scenario::opened(Terms { branch: "v1".into(), ..merge_bounty() });
    let merged = pull_by(WORKER).merged(START);
    assert_eq!(scenario.enter_new(WORKER, merged.clone()), Err(Refusal::MergedElsewhere));
    scenario.enter_new(WORKER, Pull { branch: "v1".into(), ..merged }).unwrap();
    assert_eq!(scenario.judge(Answer::Pays(100)), Ok(()));
}

#[test]
fn the_first_entry_fixes_a_repository_and_branch_that_the_terms_left_open() {
    let mut scenario =
        Scenario::opened(Terms { repository_id: None, branch: String::new(), ..merge_bounty() });
    scenario.join(WORKER);
    scenario.forge().repository().default_branch = "next".into();
    scenario.join(RIVAL);
    assert_eq!(scenario.case().target, Some(Target { repository_id: 7, branch: "main".into() }));
}

#[test]
fn a_case_follows_its_repository_through_a_rename_and_not_whoever_takes_the_name() {
    let mut scenario = Scenario::race(&[]);
    scenario.forge().repository().name = "acme/gadget".into();
    scenario.forge().repositories.insert(8, simulator::Repository::named("acme/widget"));
    let squatted = Pull { repository_id: 8, ..pull_by(RIVAL).merged(START) };
    assert_eq!(scenario.enter_new(RIVAL, squatted), Err(Refusal::RepositoryMismatch));
    let url = scenario.forge().put_pull(2, pull_by(WORKER).merged(START));
    scenario.act(WORKER, Action::Submit(link(&url))).unwrap();
    assert_eq!(scenario.judge(Answer::Pays(100)), Ok(()));
}

#[test]
fn a_merge_is_recorded_with_no_model_and_a_failed_judging_does_not_lose_it() {
    let mut scenario = Scenario::race(&[WORKER, RIVAL]);
    [1, 2].into_iter().for_each(|number| scenario.merge(number));
    scenario.record(1).unwrap();
    assert_eq!((scenario.record(1), &scenario.validators.judged), (Err(Refusal::NothingToRecord), &None));
    assert_eq!(scenario.judge_on(2, Answer::Outage), Err(Refusal::ModelUnavailable));
    assert_eq!([1, 2].map(|entry| scenario.entry_status(entry)), [EntryStatus::Merged; 2]);
}

#[test]
fn a_merge_of_other_commits_than_those_that_were_judged_does_not_vouch_for_them() {
    let mut scenario = Scenario::judged(on_issue(), 100);
    scenario.pull(11).head += 1;
    scenario.merge(11);
    assert_eq!(scenario.record(1), Err(Refusal::NothingToRecord));
    scenario.opens_after(7 * DAY, Refusal::WindowActive, |it| it.finalize(1));
}

#[test]
fn a_merge_after_the_verdict_leaves_a_day_to_appeal_and_never_lengthens_the_window() {
    for (merged_after, ends_after) in [(2 * DAY, 3 * DAY), (7 * DAY - HOUR, 7 * DAY)] {
        let mut scenario = Scenario::judged(on_issue().assigned_to(Some(WORKER)), 20);
        scenario.wait(merged_after);
        scenario.merge(11);
        scenario.record(1).unwrap();
        scenario.opens_after(ends_after, Refusal::WindowActive, |it| it.finalize(1));
    }
}

#[test]
fn anyone_gives_an_entry_its_new_link_when_the_old_name_has_passed_to_another_repository() {
    let mut scenario = Scenario::race(&[WORKER]);
    scenario.forge().repository().name = "acme/renamed".into();
    scenario.forge().repositories.insert(8, simulator::Repository::named("acme/widget"));
    let renamed = Action::Submit(link(&scenario.forge().url(1)));
    scenario.act(RIVAL, renamed).unwrap();
    scenario.land(1, 100);
    scenario.settle();
    assert_eq!(scenario.credits([WORKER]), [REWARD]);
}
