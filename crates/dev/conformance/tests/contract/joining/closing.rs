//! Work that its author puts together anew after a cancellation or an award.

use super::*;

/// Both pull requests are entered as they open. The higher number is merged first and judged alone, and its entry ends.
/// The creator cancels, and only then merges the other. Returns the answer to joining, and what the creator has back.
fn merged_in_reverse(harness: Harness, payout: u8, wait: u64) -> (Result<(), String>, Wei) {
    let mut race = race(harness);
    (1..=2).for_each(|number| race.enter(number, WORKER, workers()));
    race.merge(2);
    meets(&mut race, 2, payout, 0b0001);
    assert_eq!(race.act(WORKER, together(&[1, 2])), refused(Refusal::NotEarlierWork));
    race.at(wait);
    race.on(2, CREATOR, 0, Action::Finalize).unwrap();
    race.act(CREATOR, Action::Cancel).unwrap();
    race.land(1, 0);
    let joined = race.act(WORKER, together(&[1, 2]));
    if joined.is_ok() {
        race.judge(3, 100);
    }
    race.at(wait + 20 * DAY);
    race.act(CREATOR, Action::Cancel).unwrap();
    (joined, race.harness.credit(CREATOR))
}

#[test]
fn merging_in_reverse_does_not_let_the_funder_leave_before_the_work_is_joined() {
    for (payout, wait) in [(0, 14 * DAY), (20, DAY)] {
        assert_on_each(|harness| merged_in_reverse(harness, payout, wait), (Ok(()), 0));
    }
}

#[test]
fn merged_work_that_is_entered_only_as_earlier_work_can_get_a_verdict_in_a_closing_case() {
    let play = |harness| {
        let mut race = race(harness);
        race.forge.put_pull(1, workers().merged(race.start));
        race.forge.put_pull(2, workers());
        race.act(WORKER, together(&[1, 2])).unwrap();
        race.act(CREATOR, Action::Cancel).unwrap();
        race.forge.pull(2).is_closed = true;
        race.on(1, CREATOR, 0, Action::Record).unwrap();
        assert_eq!(race.on(1, WORKER, 0, Action::Evaluate), refused(Refusal::PullClosed));
        let alone = race.act(WORKER, pull(1));
        race.at(7 * DAY);
        race.on(1, CREATOR, 0, Action::Finalize).unwrap();
        (alone, race.harness.credit(CREATOR))
    };
    assert_on_each(play, (Ok(()), 0));
}

#[test]
fn an_award_to_a_friend_does_not_pass_over_merged_work_that_is_entered_only_as_earlier_work() {
    let play = |harness| {
        let mut race = race(harness);
        race.forge.put_pull(1, workers().merged(race.start));
        race.forge.put_pull(2, workers());
        race.act(WORKER, together(&[1, 2])).unwrap();
        race.forge.put_pull(3, Pull::by(9).naming(FRIEND));
        race.act(CREATOR, Action::Award { url: pull_url(3), percent: 100 }).unwrap();
        let alone = race.act(WORKER, pull(1));
        race.at(7 * DAY);
        assert_eq!(race.on(2, FRIEND, 0, Action::Finalize), refused(Refusal::AwardWaiting));
        (alone, race.harness.credit(FRIEND))
    };
    assert_on_each(play, (Ok(()), 0));
}

#[test]
fn an_agreement_on_joined_work_is_not_undone_by_its_authors_own_entry() {
    let play = |harness| {
        let mut race = race(harness);
        race.forge.put_pull(1, workers().merged(race.start));
        race.enter(2, STRANGER, workers().merged(race.start));
        meets(&mut race, 1, 20, 0b0001);
        race.act(WORKER, together(&[1, 2])).unwrap();
        meets(&mut race, 2, 20, 0b0001);
        for party in [CREATOR, WORKER] {
            race.on(2, party, 0, Action::Agree { payout: Some(100) }).unwrap();
        }
        race.at(DAY);
        race.on(1, CREATOR, 0, Action::Finalize).unwrap();
        race.on(2, WORKER, 0, Action::Finalize).unwrap();
        race.harness.credit(WORKER)
    };
    assert_on_each(play, GEN);
}

/// The worker has entered two pull requests. A friend of the creator's agrees to nothing for a third, and then links
/// their own account to the worker's address. The two are merged, and each is rejected alone.
fn behind_a_planted_agreement(harness: Harness) -> Race {
    let mut race = race(harness);
    link(&mut race, 1, WORKER);
    link(&mut race, 9, FRIEND);
    (1..=2).for_each(|number| race.enter(number, WORKER, workers()));
    race.enter(3, FRIEND, Pull::by(9));
    race.enter(4, FRIEND, Pull::by(8).naming(FRIEND));
    [CREATOR, FRIEND].into_iter().for_each(|party| race.on(3, party, 0, agree(0)).unwrap());
    race.at(60);
    link(&mut race, 9, WORKER);
    (1..=2).for_each(|entry| race.land(entry, 0));
    race
}

#[test]
fn a_friends_agreement_that_is_linked_to_the_author_does_not_let_the_funder_leave_with_their_work() {
    let play = |harness| {
        let mut race = behind_a_planted_agreement(harness);
        race.act(CREATOR, Action::Cancel).unwrap();
        race.act(WORKER, together(&[1, 2])).unwrap();
        race.judge(5, 100);
        race.at(26 * DAY);
        race.act(CREATOR, Action::Cancel).unwrap();
        race.credits([WORKER, CREATOR])
    };
    assert_on_each(play, [GEN, 0]);
}

#[test]
fn a_closing_case_takes_earlier_work_of_a_live_entry_although_a_newer_entry_with_it_has_ended() {
    let play = |harness| {
        let mut race = with_merged(harness, 1);
        for number in 2..=3 {
            race.forge.put_pull(number, workers());
            race.act(WORKER, together(&[1, number])).unwrap();
        }
        race.forge.pull(3).is_closed = true;
        race.on(2, CREATOR, 0, Action::Record).unwrap();
        race.at(7 * DAY);
        race.on(2, CREATOR, 0, Action::Finalize).unwrap();
        race.act(CREATOR, Action::Cancel).unwrap();
        assert!(race.harness.case(1).entries[0].is_live());
        race.act(WORKER, pull(1))
    };
    assert_on_each(play, Ok(()));
}

#[test]
fn a_part_is_added_to_joined_work_in_a_closing_case() {
    let play = |harness| {
        let mut race = with_merged(harness, 3);
        race.act(WORKER, together(&[1, 3])).unwrap();
        race.act(CREATOR, Action::Cancel).unwrap();
        race.act(WORKER, together(&[1, 2, 3])).unwrap();
        race.judge(2, 100);
        race.on(2, CREATOR, 0, Action::Finalize).unwrap();
        race.credits([WORKER, CREATOR])
    };
    assert_on_each(play, [GEN, 0]);
}

#[test]
fn a_closing_case_takes_the_latest_pull_request_of_joined_work_alone() {
    let play = |harness| {
        let mut race = with_merged(harness, 2);
        race.act(WORKER, together(&[1, 2])).unwrap();
        race.act(CREATOR, Action::Cancel).unwrap();
        pay_elsewhere(&mut race, 1, GEN);
        race.act(WORKER, pull(2))
    };
    assert_on_each(play, Ok(()));
}

#[test]
fn pay_to_a_planted_line_does_not_keep_out_an_author_who_has_linked_another_address() {
    let play = |harness| {
        let (mut race, linked) = (race(harness), person(4));
        (1..=2).for_each(|number| race.enter(number, WORKER, workers()));
        race.forge.pull(1).worker = Some(FRIEND);
        pay_elsewhere(&mut race, 1, GEN);
        link(&mut race, 1, linked);
        (1..=2).for_each(|entry| race.land(entry, 0));
        race.act(CREATOR, Action::Cancel).unwrap();
        race.act(linked, together(&[1, 2]))
    };
    assert_on_each(play, Ok(()));
}

#[test]
fn a_stranger_cannot_enter_an_authors_earlier_work_unread() {
    let play = |harness| {
        let mut race = race(harness);
        race.enter(1, WORKER, workers());
        race.act(WORKER, Action::WithdrawSubmission).unwrap();
        race.forge.is_down = true;
        [STRANGER, WORKER].map(|sender| race.act(sender, pull(1)))
    };
    assert_on_each(play, [refused(Refusal::PullFetchFailed), Ok(())]);
}

#[test]
fn completing_a_cancellation_settles_an_approved_rival_before_the_front_runners_agreement() {
    let play = |harness| {
        let mut race = race(harness);
        race.enter(1, FRIEND, Pull::by(9).naming(FRIEND));
        race.enter(2, WORKER, workers());
        race.act(CREATOR, Action::Cancel).unwrap();
        race.at(10 * DAY);
        (1..=2).for_each(|entry| race.land(entry, 100));
        race.appeal(1, CREATOR).unwrap();
        pay_elsewhere(&mut race, 1, GEN);
        [FRIEND, CREATOR].into_iter().for_each(|party| race.on(1, party, 0, agree(0)).unwrap());
        race.at(28 * DAY);
        race.act(CREATOR, Action::Cancel).unwrap();
        race.at(40 * DAY);
        race.on(2, WORKER, 0, Action::Finalize).unwrap();
        race.harness.credit(WORKER)
    };
    assert_on_each(play, GEN);
}

#[test]
fn a_void_entry_from_an_outage_does_not_let_a_newcomer_past_an_award() {
    let play = |harness| {
        let mut race = race(harness);
        race.forge.is_down = true;
        race.act(STRANGER, pull(7)).unwrap();
        race.forge.is_down = false;
        let _ = race.on(1, CREATOR, 0, Action::Record);
        assert!(!race.harness.case(1).entries[0].is_live());
        (2..=3).for_each(|number| race.enter(number, WORKER, workers()));
        race.on(2, CREATOR, 0, Action::Award { url: String::new(), percent: 100 }).unwrap();
        race.act(CREATOR, Action::Cancel).unwrap();
        race.at(DAY);
        race.forge.put_pull(7, Pull::by(9).naming(FRIEND).merged(race.harness.kit.time()));
        assert_eq!(race.act(FRIEND, pull(7)), refused(Refusal::EntriesClosed));
        if race.act(STRANGER, pull(7)).is_ok() {
            race.judge(4, 100);
            race.at(2 * DAY);
            race.on(4, STRANGER, 0, Action::Finalize).unwrap();
        } else {
            race.at(7 * DAY);
            race.on(2, STRANGER, 0, Action::Finalize).unwrap();
        }
        race.credits([WORKER, FRIEND])
    };
    assert_on_each(play, [GEN, 0]);
}

#[test]
fn one_co_funders_offer_does_not_let_a_newcomer_into_a_closing_case() {
    let play = |harness| {
        let mut race = race(harness);
        race.fund(BACKER, GEN / 100);
        race.act(STRANGER, Action::Claim).unwrap();
        race.act(CREATOR, Action::Cancel).unwrap();
        race.at(13 * DAY);
        race.forge.put_pull(1, Pull::by(9).naming(FRIEND).merged(race.harness.kit.time()));
        assert_eq!(race.act(FRIEND, pull(1)), refused(Refusal::CaseClosing));
        race.act(BACKER, Action::Award { url: pull_url(1), percent: 1 }).unwrap();
        let entered = race.act(FRIEND, pull(1));
        if entered.is_ok() {
            race.judge(2, 100);
        }
        race.at(21 * DAY);
        race.act(CREATOR, Action::Cancel).unwrap();
        (entered, race.credits([CREATOR, FRIEND]))
    };
    assert_on_each(play, (refused(Refusal::CaseClosing), [GEN, 0]));
}

#[test]
fn a_number_that_was_entered_unread_does_not_let_a_newcomer_into_a_closing_case() {
    let play = |harness| {
        let mut race = race(harness);
        race.forge.is_down = true;
        race.act(STRANGER, pull(1)).unwrap();
        race.forge.is_down = false;
        // There is no such pull request yet, so the entry is void.
        race.on(1, STRANGER, 0, Action::Record).ok();
        assert!(!race.harness.case(1).entries[0].is_live());
        race.act(WORKER, Action::Claim).unwrap();
        race.act(CREATOR, Action::Cancel).unwrap();
        race.at(13 * DAY);
        race.forge.put_pull(1, Pull::by(9).naming(FRIEND));
        assert_eq!(race.act(FRIEND, pull(1)), refused(Refusal::CaseClosing));
        race.act(STRANGER, pull(1))
    };
    assert_on_each(play, refused(Refusal::CaseClosing));
}

#[test]
fn the_latest_verdict_appeal_and_merge_leave_the_refund_within_60_days() {
    let play = |harness| {
        let mut race = race(harness);
        race.enter(1, WORKER, workers());
        race.enter(2, FRIEND, Pull::by(9).naming(FRIEND));
        race.act(CREATOR, Action::Cancel).unwrap();
        race.at(19 * DAY);
        race.land(1, 0);
        race.at(33 * DAY - 1);
        race.appeal(1, WORKER).unwrap();
        race.on(1, JURORS[0], 0, Action::Vote { payout: 20, reason: "A little.".into() }).unwrap();
        race.at(51 * DAY - 2);
        race.merge(2);
        race.at(55 * DAY);
        race.act(CREATOR, Action::Cancel).unwrap_err();
        race.at(56 * DAY);
        race.act(CREATOR, Action::Cancel).unwrap();
        race.harness.credit(CREATOR)
    };
    assert_on_each(play, (GEN - GEN / 50) / 5 * 4);
}
