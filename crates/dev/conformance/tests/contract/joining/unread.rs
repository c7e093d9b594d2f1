//! Entries that were made in an outage, and are read later.

use simulator::Repository;

use super::*;

#[test]
fn an_unread_entry_that_keeps_an_author_out_in_an_outage_stays_until_it_is_read_as_theirs() {
    let play = |harness| {
        let mut race = race(harness);
        race.forge.is_down = true;
        // Nobody has opened this number yet.
        race.act(STRANGER, pull(1)).unwrap();
        race.at(30 * DAY);
        merged(&mut race, 1);
        assert_eq!(race.act(WORKER, pull(1)), refused(Refusal::PullFetchFailed));
        assert_eq!(race.on(1, STRANGER, 0, Action::WithdrawSubmission), refused(Refusal::NotPinned));
        race.act(CREATOR, Action::Cancel).unwrap();
        race.forge.is_down = false;
        race.judge(1, 100);
        race.at(32 * DAY);
        race.on(1, WORKER, 0, Action::Finalize).unwrap();
        race.credits([WORKER, CREATOR])
    };
    assert_on_each(play, [GEN, 0]);
}

#[test]
fn a_former_teammate_gets_nothing_by_entering_a_future_number_in_an_outage() {
    let play = |harness, enters_ahead: bool| {
        let mut race = race(harness);
        link(&mut race, 1, WORKER);
        race.act(WORKER, Action::Claim).unwrap();
        let team = [WORKER, FRIEND].map(|address| escrow::Member { address, percent: 50 });
        race.act(WORKER, Action::SetTeam(team.into())).unwrap();
        if enters_ahead {
            race.forge.is_down = true;
            race.act(FRIEND, pull(1)).unwrap();
            race.forge.is_down = false;
        }
        race.at(DAY);
        race.act(WORKER, Action::Drop).unwrap();
        race.at(30 * DAY);
        race.enter(1, WORKER, workers());
        race.land(1, 100);
        race.at(31 * DAY);
        race.on(1, WORKER, 0, Action::Finalize).unwrap();
        race.credits([WORKER, FRIEND])
    };
    assert_on_each(|harness| play(harness, false), [GEN, 0]);
    assert_on_each(|harness| play(harness, true), [GEN, 0]);
}

/// The backer has 999 of 1,000 GEN and asks to leave on day 0, so the share is free to go by day 20. Before that a
/// stranger may have entered number 1 in an outage, although nobody had opened it.
fn with_a_free_share(harness: Harness, is_squatted: bool) -> Race {
    let mut race = race(harness);
    race.fund(BACKER, 999 * GEN);
    race.act(FRIEND, Action::Claim).unwrap();
    if is_squatted {
        race.forge.is_down = true;
        race.act(STRANGER, pull(1)).unwrap();
        race.forge.is_down = false;
    }
    race.act(BACKER, Action::Leave).unwrap();
    race.at(20 * DAY);
    race
}

#[test]
fn a_share_that_is_free_to_go_leaves_when_an_unread_entry_becomes_an_authors() {
    for is_squatted in [false, true] {
        let play = |harness| {
            let mut race = with_a_free_share(harness, is_squatted);
            race.enter(1, WORKER, workers());
            let held_at_entry = race.harness.case(1).held();
            race.merge(1);
            let has_left_after_the_merge = race.act(BACKER, Action::Leave).is_ok();
            (is_squatted, held_at_entry, has_left_after_the_merge)
        };
        assert_on_each(play, (is_squatted, GEN, false));
    }
}

#[test]
fn an_unread_entry_of_a_strangers_does_not_let_later_funds_raise_the_authors_bond() {
    for is_squatted in [false, true] {
        let play = |harness| {
            let mut race = with_a_free_share(harness, is_squatted);
            race.act(BACKER, Action::Leave).unwrap();
            race.enter(1, WORKER, workers());
            assert_eq!(race.harness.case(1).held(), GEN);
            race.fund(CREATOR, 999 * GEN);
            race.act(CREATOR, Action::Cancel).unwrap();
            (is_squatted, race.escalate(1, WORKER))
        };
        assert_on_each(play, (is_squatted, Ok(())));
    }
}

#[test]
fn a_creators_second_address_does_not_price_out_an_author_who_enters_in_an_outage() {
    for is_squatted in [false, true] {
        let play = |harness| {
            let mut race = race(harness);
            link(&mut race, 1, WORKER);
            race.forge.put_pull(1, workers());
            race.forge.is_down = true;
            if is_squatted {
                race.act(STRANGER, pull(1)).unwrap();
            }
            assert_eq!(race.act(WORKER, pull(1)).is_err(), is_squatted);
            race.at(60);
            race.fund(CREATOR, 999 * GEN);
            race.act(CREATOR, Action::Cancel).unwrap();
            race.forge.is_down = false;
            race.on(1, WORKER, 0, Action::Record).unwrap();
            (is_squatted, race.escalate(1, WORKER))
        };
        assert_on_each(play, (is_squatted, Ok(())));
    }
}

#[test]
fn an_author_who_sent_their_own_unread_entry_and_links_later_keeps_its_bond() {
    for links_later in [false, true] {
        let play = |harness| {
            let mut race = race(harness);
            if !links_later {
                link(&mut race, 1, WORKER);
            }
            race.forge.is_down = true;
            race.enter(1, WORKER, Pull::by(1));
            race.at(60);
            race.fund(CREATOR, 999 * GEN);
            race.act(CREATOR, Action::Cancel).unwrap();
            race.forge.is_down = false;
            race.on(1, CREATOR, 0, Action::Record).unwrap();
            if links_later {
                link(&mut race, 1, WORKER);
            }
            (links_later, race.escalate(1, WORKER))
        };
        assert_on_each(play, (links_later, Ok(())));
    }
}

#[test]
fn merged_work_that_is_read_while_a_rivals_pay_waits_can_still_reach_the_jurors() {
    for is_relayed in [false, true] {
        let play = |harness| {
            let mut race = with_merged(harness, 1);
            race.forge.is_down = true;
            race.act(if is_relayed { STRANGER } else { WORKER }, pull(1)).unwrap();
            race.forge.is_down = false;
            race.at(60);
            race.enter(2, FRIEND, Pull::by(9).naming(FRIEND));
            race.land(2, 100);
            race.at(3 * DAY);
            race.on(1, WORKER, 0, Action::Record).unwrap();
            race.forge.repository().is_hidden = true;
            let is_heard = (3..=7).any(|day| {
                race.at(day * DAY);
                race.escalate(1, WORKER).is_ok()
            });
            (is_relayed, is_heard)
        };
        assert_on_each(play, (is_relayed, true));
    }
}

#[test]
fn an_unread_entry_takes_no_link_to_another_repository_and_none_that_is_unread() {
    let play = |harness| {
        let mut race = race(harness);
        race.forge.is_down = true;
        race.act(WORKER, pull(1)).unwrap();
        race.forge.repositories.insert(8, Repository::named("other/widget"));
        let theirs = Pull { repository_id: 8, ..Pull::by(9).naming(STRANGER).merged(race.start) };
        let url = race.forge.put_pull(1, theirs);
        let in_the_outage = race.act(STRANGER, submit(&url));
        race.forge.is_down = false;
        let after_it = race.act(STRANGER, submit(&url));
        let to_nowhere = race.act(STRANGER, submit("https://github.com/no/such/pull/1"));
        assert!(in_the_outage.is_err() && after_it.is_err() && to_nowhere.is_err());
        assert_eq!(race.harness.case(1).entries[0].url, pull_url(1));
        merged(&mut race, 1);
        race.judge(1, 100);
        race.at(2 * DAY);
        race.on(1, WORKER, 0, Action::Finalize).unwrap();
        race.credits([WORKER, STRANGER])
    };
    assert_on_each(play, [GEN, 0]);
}

#[test]
fn reading_an_entry_on_a_co_funders_last_day_does_not_let_the_share_go() {
    let play = |harness| {
        let mut race = with_merged(harness, 1);
        race.fund(BACKER, 9 * GEN);
        race.forge.is_down = true;
        race.act(STRANGER, pull(1)).unwrap();
        race.forge.is_down = false;
        race.act(BACKER, Action::Leave).unwrap();
        race.at(19 * DAY);
        race.judge(1, 100);
        race.at(19 * DAY + 1);
        race.act(BACKER, Action::Leave).unwrap_err();
        race.at(21 * DAY);
        race.on(1, WORKER, 0, Action::Finalize).unwrap();
        race.credits([WORKER, BACKER])
    };
    assert_on_each(play, [10 * GEN, 0]);
}

#[test]
fn an_entry_that_is_dated_anew_in_a_closing_cases_last_hour_reaches_the_jurors() {
    let play = |harness| {
        let mut race = with_merged(harness, 1);
        race.forge.is_down = true;
        race.act(STRANGER, pull(1)).unwrap();
        race.forge.is_down = false;
        race.act(CREATOR, Action::Cancel).unwrap();
        race.at(19 * DAY - 3600);
        race.on(1, CREATOR, 0, Action::Record).unwrap();
        race.forge.repository().is_hidden = true;
        race.escalate(1, WORKER)
    };
    assert_on_each(play, Ok(()));
}
