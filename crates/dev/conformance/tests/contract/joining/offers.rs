//! Offers and agreements on work that has another entry too.

use super::*;

#[test]
fn an_agreement_on_joined_work_is_not_paid_on_top_of_a_verdict_on_its_own_part() {
    let play = |harness| {
        let mut race = with_merged(harness, 2);
        race.act(WORKER, pull(1)).unwrap();
        race.act(WORKER, together(&[1, 2])).unwrap();
        meets(&mut race, 1, 60, 0b0011);
        [CREATOR, WORKER].into_iter().for_each(|party| race.on(2, party, 0, agree(70)).unwrap());
        race.at(5 * DAY);
        race.on(1, WORKER, 0, Action::Finalize).unwrap();
        race.on(2, WORKER, 0, Action::Finalize).unwrap();
        race.harness.credit(WORKER)
    };
    assert_on_each(play, GEN / 10 * 7);
}

#[test]
fn an_offer_on_a_withdrawn_entry_is_void_once_its_pull_request_is_entered_again_as_earlier_work() {
    let play = |harness| {
        let mut race = with_merged(harness, 2);
        race.forge.pull(1).merged_at = None;
        race.act(WORKER, pull(1)).unwrap();
        race.act(WORKER, Action::WithdrawSubmission).unwrap();
        race.act(CREATOR, Action::Award { url: pull_url(1), percent: 60 }).unwrap();
        *race.forge.pull(1) = Pull { head: 2, ..workers().merged(race.start) };
        race.act(WORKER, together(&[1, 2])).unwrap();
        race.judge(2, 0);
        race.on(2, WORKER, 0, Action::Finalize).unwrap();
        race.on(1, WORKER, 0, agree(60)).unwrap();
        race.harness.credit(WORKER)
    };
    assert_on_each(play, 0);
}

/// Pull request 1 is merged, and entry 1 is the open pull request 2 alone.
fn with_earlier_work(harness: Harness) -> Race {
    let mut race = Race::new(harness, merge_bounty());
    race.forge.put_pull(1, workers().merged(race.harness.kit.time()));
    race.enter(2, WORKER, workers());
    race
}

#[test]
fn an_offer_on_withdrawn_joined_work_is_void_once_that_is_entered_again() {
    let play = |harness| {
        let mut race = with_earlier_work(harness);
        race.act(WORKER, together(&[1, 2])).unwrap();
        race.on(2, WORKER, 0, Action::WithdrawSubmission).unwrap();
        race.on(2, CREATOR, 0, agree(60)).unwrap();
        race.forge.pull(2).head = 2;
        race.act(WORKER, together(&[1, 2])).unwrap();
        race.forge.pull(2).merged_at = Some(race.harness.kit.time());
        race.judge(3, 0);
        for entry in [1, 3] {
            race.on(entry, WORKER, 0, Action::WithdrawSubmission).unwrap();
        }
        race.on(2, WORKER, 0, agree(60)).unwrap();
        race.harness.credit(WORKER)
    };
    assert_on_each(play, 0);
}

#[test]
fn an_offer_is_not_paid_on_top_of_a_verdict_on_the_same_work_entered_again() {
    let play = |harness| {
        let mut race = with_earlier_work(harness);
        race.act(CREATOR, Action::Award { url: pull_url(2), percent: 60 }).unwrap();
        race.act(WORKER, together(&[1, 2])).unwrap();
        race.forge.pull(2).merged_at = Some(race.harness.kit.time());
        race.judge(2, 60);
        race.on(1, WORKER, 0, agree(60)).unwrap();
        race.at(DAY);
        race.on(2, WORKER, 0, Action::Finalize).unwrap();
        assert_eq!(race.harness.case(1).milestones[0].award, None);
        race.harness.credit(WORKER)
    };
    assert_on_each(play, GEN / 100 * 60);
}

/// The creator offers 60% for joined work, and then pays 60% by a verdict on its first pull request. The author's
/// second address may put that sum back. Returns what the creator has paid once the author has accepted the old offer.
fn accepted_after_a_part(harness: Harness, refill: Wei) -> Wei {
    let mut race = with_merged(harness, 1);
    race.act(WORKER, pull(1)).unwrap();
    race.forge.put_pull(2, workers());
    race.act(WORKER, together(&[1, 2])).unwrap();
    race.on(2, CREATOR, 0, agree(60)).unwrap();
    meets(&mut race, 1, 60, 0b0111);
    race.at(DAY);
    race.on(1, WORKER, 0, Action::Finalize).unwrap();
    race.fund(BACKER, refill);
    [BACKER, WORKER].into_iter().for_each(|party| race.on(2, party, 0, agree(60)).unwrap());
    GEN - race.harness.case(1).funders[0].held - race.harness.credit(CREATOR)
}

#[test]
fn an_offer_that_a_part_has_overtaken_is_not_revived_by_refilling_the_milestone() {
    let offered = GEN / 10 * 6;
    assert_on_each(|harness| accepted_after_a_part(harness, offered - 1), offered);
    assert_on_each(|harness| accepted_after_a_part(harness, offered), offered);
}

#[test]
fn a_payee_does_not_undo_their_agreement_with_an_entry_that_they_make_after_it() {
    let play = |harness| {
        let mut race = with_merged(harness, 2);
        race.act(WORKER, pull(1)).unwrap();
        race.enter(3, FRIEND, Pull::by(9).naming(FRIEND));
        race.judge(1, 100);
        [CREATOR, WORKER].into_iter().for_each(|party| race.on(1, party, 0, agree(40)).unwrap());
        race.at(DAY - 60);
        assert_eq!(race.act(WORKER, together(&[1, 2])), refused(Refusal::EntriesClosed));
        race.at(DAY);
        assert_eq!(race.appeal(1, CREATOR), refused(Refusal::WindowExpired));
        race.at(7 * DAY);
        race.on(1, WORKER, 0, Action::Finalize).unwrap();
        race.harness.credit(WORKER)
    };
    assert_on_each(play, GEN / 10 * 4);
}

/// The worker agrees to 40% for their merged pull request, and a stranger's entry makes that wait. They then try to join it
/// with a merged trifle, which they may have entered and withdrawn before. Returns what they are paid.
fn joined_after_agreeing(harness: Harness, has_entered_trifle: bool) -> Wei {
    let mut race = with_merged(harness, 2);
    race.act(WORKER, pull(1)).unwrap();
    race.enter(9, STRANGER, Pull::by(9).naming(STRANGER));
    if has_entered_trifle {
        race.act(WORKER, pull(2)).unwrap();
        race.on(3, WORKER, 0, Action::WithdrawSubmission).unwrap();
    }
    [CREATOR, WORKER].into_iter().for_each(|party| race.on(1, party, 0, agree(40)).unwrap());
    assert_eq!(race.act(WORKER, together(&[1, 2])), refused(Refusal::EntriesClosed));
    race.at(7 * DAY);
    race.on(1, WORKER, 0, Action::Finalize).unwrap();
    race.harness.credit(WORKER)
}

#[test]
fn a_withdrawn_entry_of_other_work_does_not_let_an_author_out_of_their_agreement() {
    for has_entered_trifle in [false, true] {
        assert_on_each(
            |it| (has_entered_trifle, joined_after_agreeing(it, has_entered_trifle)),
            (has_entered_trifle, GEN / 100 * 40),
        );
    }
}

#[test]
fn work_that_an_offer_brought_in_is_not_joined_while_its_agreement_waits() {
    let play = |harness| {
        let mut race = with_merged(harness, 2);
        race.act(WORKER, pull(2)).unwrap();
        race.judge(1, 0);
        race.act(CREATOR, Action::Award { url: pull_url(1), percent: 40 }).unwrap();
        race.on(2, WORKER, 0, agree(40)).unwrap();
        race.act(WORKER, together(&[1, 2]))
    };
    assert_on_each(play, refused(Refusal::EntriesClosed));
}
