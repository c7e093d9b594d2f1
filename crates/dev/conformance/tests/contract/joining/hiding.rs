//! Merged work whose repository is hidden.

use simulator::Repository;

use super::*;

/// The repository moves, and a private one takes its former name.
fn move_repository(race: &mut Race) {
    race.forge.repository().name = "moved/widget".into();
    race.forge.repositories.insert(8, Repository { is_hidden: true, ..Repository::named("acme/widget") });
}

fn by_present_link(race: &Race, number: u64) -> Action {
    submit(&race.forge.url(number))
}

#[test]
fn readable_work_that_validators_gave_a_part_is_not_paid_in_full_as_hidden() {
    let play = |harness| {
        let mut race = with_merged(harness, 1);
        race.act(WORKER, pull(1)).unwrap();
        race.forge.repository().is_hidden = true;
        race.on(1, WORKER, 0, Action::Record).unwrap();
        race.forge.repository().is_hidden = false;
        race.at(3 * DAY);
        meets(&mut race, 1, 20, 0b0001);
        race.enter(2, FRIEND, Pull::by(9).naming(FRIEND).merged(race.start));
        meets(&mut race, 2, 40, 0b0011);
        race.at(4 * DAY);
        race.on(2, WORKER, 0, Action::Finalize).unwrap();
        race.escalate(1, WORKER).unwrap();
        race.at(23 * DAY);
        race.on(1, WORKER, 0, Action::Finalize)
    };
    assert_on_each(play, refused(Refusal::NotEvaluated));
}

#[test]
fn work_that_is_pinned_before_a_co_funders_last_day_reaches_the_jurors_before_the_share_goes() {
    let play = |harness| {
        let mut race = race(harness);
        race.fund(BACKER, 99 * GEN);
        race.act(FRIEND, Action::Claim).unwrap();
        race.act(BACKER, Action::Leave).unwrap();
        race.at(16 * DAY + 3600);
        race.enter(1, WORKER, workers());
        assert_eq!(race.harness.case(1).entries[0].worth, 100 * GEN);
        race.merge(1);
        race.forge.repository().is_hidden = true;
        race.at(17 * DAY);
        assert_eq!(race.on(1, WORKER, 0, Action::Evaluate), refused(Refusal::PullHidden));
        race.on(1, WORKER, 10 * GEN, Action::Escalate { grounds: "Hidden.".into() }).unwrap();
        race.at(19 * DAY + 1);
        race.act(BACKER, Action::Leave)
    };
    assert_on_each(play, refused(Refusal::LeaveAlreadyRequested));
}

#[test]
fn a_head_that_is_merged_in_a_silent_hearings_last_minute_and_then_hidden_reaches_the_jurors() {
    let play = |harness| {
        let mut race = race(harness);
        race.enter(1, WORKER, workers());
        race.escalate(1, WORKER).unwrap();
        race.at(DAY);
        race.forge.pull(1).head += 1;
        race.at(18 * DAY - 60);
        race.merge(1);
        race.forge.repository().is_hidden = true;
        race.at(18 * DAY);
        race.act(CREATOR, Action::Cancel).unwrap();
        assert_eq!(race.on(1, WORKER, 0, Action::Evaluate), refused(Refusal::PullHidden));
        race.at(22 * DAY);
        race.act(WORKER, pull(1)).unwrap_err();
        race.escalate(1, WORKER).unwrap();
        race.at(37 * DAY + 1);
        race.act(CREATOR, Action::Cancel)
    };
    assert_on_each(play, refused(Refusal::CancelAlreadyRequested));
}

#[test]
fn an_author_who_takes_the_former_name_is_not_paid_for_public_work_as_hidden() {
    let play = |harness| {
        let mut race = with_merged(harness, 1);
        race.act(WORKER, pull(1)).unwrap();
        move_repository(&mut race);
        race.on(1, WORKER, 0, Action::Record).unwrap();
        race.act(CREATOR, by_present_link(&race, 1)).unwrap();
        let sent_back = race.act(STRANGER, pull(1));
        race.judge(1, 0);
        (sent_back, race.harness.case(1).entries[0].unreadable_at)
    };
    assert_on_each(play, (refused(Refusal::PullHidden), None));
}

#[test]
fn a_move_after_a_ruling_does_not_keep_public_merged_work_from_starting_again() {
    let play = |harness, moves: bool| {
        let mut race = race(harness);
        link(&mut race, 1, WORKER);
        race.enter(1, WORKER, workers());
        race.escalate(1, WORKER).unwrap();
        race.act(CREATOR, Action::Cancel).unwrap();
        rule(&mut race, 1, CREATOR, 20);
        race.at(60);
        race.forge.pull(1).merged_at = Some(race.harness.kit.time());
        if moves {
            move_repository(&mut race);
        }
        race.on(1, WORKER, 0, Action::Record).ok();
        // The first call may only give the link and record the merge.
        let calls = [(); 2].map(|()| race.act(WORKER, by_present_link(&race, 1)));
        (calls[0].clone(), race.harness.case(1).entries.len())
    };
    assert_on_each(|harness| play(harness, false), (Ok(()), 2));
    assert_on_each(|harness| play(harness, true), (Ok(()), 2));
}

#[test]
fn an_unread_entry_takes_its_new_link_after_a_move() {
    let play = |harness| {
        let mut race = with_merged(harness, 1);
        // The case knows its repository under another name only once it has read some entry.
        race.enter(2, FRIEND, Pull::by(9).naming(FRIEND));
        race.forge.is_down = true;
        race.act(WORKER, pull(1)).unwrap();
        race.forge.is_down = false;
        move_repository(&mut race);
        race.act(WORKER, by_present_link(&race, 1)).unwrap();
        race.harness.case(1).entries.iter().any(|it| it.number == 2 && it.merge.is_some())
    };
    assert_on_each(play, true);
}
