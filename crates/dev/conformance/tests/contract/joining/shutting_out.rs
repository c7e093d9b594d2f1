//! Joined work that is kept from its verdict, that loses its links, or that is weighed again and again.

use simulator::Repository;

use super::*;

fn links(repository: &str, numbers: &[u64]) -> String {
    let links: Vec<String> =
        numbers.iter().map(|number| format!("https://github.com/{repository}/pull/{number}")).collect();
    links.join(" ")
}

fn together_in(repository: &str, numbers: &[u64]) -> Action {
    Action::Submit(Proof { url: links(repository, numbers), text: String::new() })
}

/// The worker enters two pull requests as they open. Both are merged on day 4, and a friend's an hour later.
fn three_merged(harness: Harness) -> Race {
    let mut race = race(harness);
    (1..=2).for_each(|number| race.enter(number, WORKER, workers()));
    race.enter(3, FRIEND, Pull::by(9).naming(FRIEND));
    race.at(4 * DAY);
    (1..=2).for_each(|entry| race.merge(entry));
    race.at(4 * DAY + 3600);
    race.merge(3);
    race
}

#[test]
fn an_award_that_is_never_paid_does_not_keep_its_entry_from_being_joined() {
    for harness in Harness::each() {
        let mut race = three_merged(harness);
        (1..=2).for_each(|entry| race.judge(entry, 0));
        race.on(2, CREATOR, 0, Action::Award { url: String::new(), percent: 100 }).unwrap();
        race.judge(3, 100);
        race.act(WORKER, together(&[1, 2])).unwrap();
        race.judge(4, 100);
        race.at(12 * DAY);
        race.on(4, STRANGER, 0, Action::Finalize).unwrap();
        assert_eq!([WORKER, FRIEND].map(|it| race.harness.credit(it)), [GEN, 0]);
    }
}

#[test]
fn a_friends_small_payout_does_not_let_the_funder_leave_before_the_work_is_joined() {
    for harness in Harness::each() {
        let mut race = three_merged(harness);
        race.judge(1, 0);
        meets(&mut race, 3, 20, 0b0001);
        meets(&mut race, 2, 20, 0b0001);
        race.act(WORKER, together(&[1, 2])).unwrap();
        race.judge(4, 100);
        race.at(6 * DAY);
        race.on(4, STRANGER, 0, Action::Finalize).unwrap();
        assert_eq!(race.harness.credit(WORKER), GEN);
    }
}

/// The first is merged and the second never is. The jurors give the two 40%, which is paid.
fn ruled_and_paid(harness: Harness) -> Race {
    let mut race = race(harness);
    race.forge.put_pull(1, workers().merged(race.start));
    race.forge.put_pull(2, workers());
    race.act(WORKER, together(&[1, 2])).unwrap();
    race.escalate(1, WORKER).unwrap();
    rule(&mut race, 1, CREATOR, 40);
    race.on(1, STRANGER, 0, Action::Finalize).unwrap();
    race
}

#[test]
fn joined_work_that_jurors_paid_a_part_for_is_not_heard_again_unchanged() {
    for harness in Harness::each() {
        let mut race = ruled_and_paid(harness);
        assert_eq!(race.act(WORKER, together(&[1, 2])), refused(Refusal::AlreadyJudged));
    }
}

#[test]
fn rulings_that_pay_nothing_new_do_not_drain_the_milestone() {
    for harness in Harness::each() {
        let mut race = ruled_and_paid(harness);
        let before = race.harness.case(1).held();
        for entry in 2..4 {
            let number = u64::from(entry) + 1;
            race.forge.put_pull(number, workers());
            race.act(WORKER, together(&[1, number])).unwrap();
            race.escalate(entry, WORKER).unwrap();
            rule(&mut race, entry, CREATOR, 40);
            race.on(entry, STRANGER, 0, Action::Finalize).unwrap();
        }
        assert_eq!(race.harness.case(1).held(), before);
    }
}

#[test]
fn merged_work_that_jurors_paid_a_part_for_does_not_earn_the_rest_unchanged() {
    for harness in Harness::each() {
        let mut race = race(harness);
        for number in 1..=2 {
            race.forge.put_pull(number, workers().merged(race.start));
        }
        race.act(WORKER, together(&[1, 2])).unwrap();
        race.at(3 * DAY);
        race.escalate(1, WORKER).unwrap();
        rule(&mut race, 1, CREATOR, 40);
        race.on(1, STRANGER, 0, Action::Finalize).unwrap();
        assert_eq!(race.act(WORKER, together(&[1, 2])), refused(Refusal::AlreadyJudged));
    }
}

/// The repository becomes acme/gadget, and another takes its former name.
fn rename(race: &mut Race) {
    race.forge.repository().name = "acme/gadget".into();
    race.forge.repositories.insert(8, Repository { is_hidden: true, ..Repository::named("acme/widget") });
}

#[test]
fn joining_after_a_rename_keeps_the_present_name() {
    for harness in Harness::each() {
        let mut race = with_merged(harness, 2);
        race.act(WORKER, pull(2)).unwrap();
        rename(&mut race);
        race.act(WORKER, together_in("acme/gadget", &[1, 2])).unwrap();
        race.harness.answer(Answer::Pays(100));
        let judging = race.on(2, STRANGER, 0, Action::Evaluate);
        let entry = &race.harness.case(1).entries[1];
        assert_eq!(
            (judging, entry.unreadable_at, entry.url.clone()),
            (Ok(()), None, links("acme/gadget", &[2, 1]))
        );
    }
}

#[test]
fn joining_after_a_rename_does_not_turn_rejected_work_into_pay_for_hidden_work() {
    for harness in Harness::each() {
        let mut race = with_merged(harness, 2);
        race.act(WORKER, pull(2)).unwrap();
        race.judge(1, 0);
        // The rename is recorded while the former name still leads to the repository.
        *race.forge.repository() =
            Repository { former_names: vec!["acme/widget".into()], ..Repository::named("acme/gadget") };
        race.on(1, CREATOR, 0, Action::Record).unwrap();
        rename(&mut race);
        race.act(WORKER, together_in("acme/gadget", &[1, 2])).unwrap();
        race.judge(2, 0);
        assert_eq!(race.harness.case(1).entries[1].unreadable_at, None);
    }
}
