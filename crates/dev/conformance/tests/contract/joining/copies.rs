//! Pull requests that the forge shows as merged, in their own right or not.

use sandbox::Response;
use serde_json::json;

use super::*;
use crate::outside::{path, web};

/// Merges these pull requests by one commit, and has each judged and finalized. All have commits by the same authors.
fn merged_together(race: &mut Race, numbers: &[u64], authors: &'static [u64], subject: &'static str) {
    race.at(DAY);
    for &number in numbers {
        race.forge.pull(number).merged_at = Some(race.harness.kit.time());
    }
    let (forge, contract) = (race.forge.clone(), race.harness.contract);
    race.harness.kit.on_web(move |request, _| {
        let body = match path(request) {
            it if it.ends_with("/commits") => {
                authors.iter().map(|id| json!({"author": {"id": id}})).collect()
            }
            it if it.contains("/commits/ff") => json!({"commit": {"message": subject}}),
            _ => {
                let reply = web(request, &forge, contract);
                let body = String::from_utf8(reply.body).unwrap().replace("ffff2", "ffff1");
                return Ok(Response::new(reply.status, body));
            }
        };
        Ok(Response::new(200, body.to_string()))
    });
    race.harness.answer(Answer::Pays(100));
    for (day, action) in [(1, Action::Evaluate), (3, Action::Finalize)] {
        race.at(day * DAY);
        for entry in 1..=numbers.len() as u32 {
            let act = escrow::Act { entry: Some(entry), ..escrow::Act::new(1, None, action.clone()) };
            race.harness.send(STRANGER, &Command::Act(act), 0);
        }
    }
}

#[test]
fn a_copy_with_one_commit_of_the_copiers_is_not_paid_when_the_merge_commit_names_the_original() {
    let play = |harness| {
        let mut race = race(harness);
        race.forge.put_pull(2, Pull::by(9).naming(STRANGER));
        race.act(STRANGER, pull(2)).unwrap();
        race.at(60);
        race.enter(1, WORKER, workers());
        merged_together(&mut race, &[1, 2], &[1, 9, 1], "Merge pull request #1 from user1/fix");
        race.credits([WORKER, STRANGER])
    };
    assert_on_each(play, [GEN, 0]);
}

#[test]
fn a_maintainer_does_not_make_merged_work_a_copy_by_adding_a_commit_and_naming_the_issue() {
    let play = |harness| {
        let mut race = race(harness);
        race.enter(1, WORKER, workers());
        merged_together(&mut race, &[1], &[1, 9], "Read more formats (#100)");
        race.harness.credit(WORKER)
    };
    assert_on_each(play, GEN);
}

#[test]
fn work_whose_merge_was_recorded_is_not_entered_again_as_unmerged() {
    let play = |harness| {
        let mut race = race(harness);
        race.enter(1, WORKER, Pull { is_copy: true, ..workers().merged(race.harness.kit.time()) });
        race.escalate(1, WORKER).unwrap();
        rule(&mut race, 1, CREATOR, 20);
        race.at(60);
        // GitHub attributes a commit by its email address, which the author can add to their account and remove.
        let enter = |race: &mut Race, is_copy| {
            race.forge.pull(1).is_copy = is_copy;
            race.act(WORKER, pull(1))
        };
        race.forge.pull(1).is_copy = false;
        race.on(1, WORKER, 0, Action::Record).unwrap();
        let in_place_of_the_ruling = enter(&mut race, true);
        enter(&mut race, false).unwrap();
        race.on(2, WORKER, 0, Action::WithdrawSubmission).unwrap();
        let after_withdrawing = enter(&mut race, true);
        race.forge.is_down = true;
        [in_place_of_the_ruling, after_withdrawing, enter(&mut race, true)]
    };
    assert_on_each(
        play,
        [Refusal::MergedAsCopy, Refusal::MergedAsCopy, Refusal::PullFetchFailed].map(refused),
    );
}

#[test]
fn earlier_work_whose_merge_was_recorded_is_not_entered_again_as_unmerged() {
    let play = |harness| {
        let mut race = with_merged(harness, 2);
        race.act(WORKER, together(&[1, 2])).unwrap();
        [2, 1].map(|number| {
            race.forge.pull(number).is_copy = true;
            race.act(WORKER, pull(number))
        })
    };
    assert_on_each(play, [refused(Refusal::MergedAsCopy), refused(Refusal::MergedAsCopy)]);
}

#[test]
fn work_whose_merge_commit_is_too_large_to_read_can_go_to_the_jurors() {
    for is_oversized in [false, true] {
        let play = |harness| {
            let mut race = race(harness);
            link(&mut race, 1, WORKER);
            race.enter(1, WORKER, workers());
            race.at(DAY);
            race.forge.pull(1).merged_at = Some(race.harness.kit.time());
            let (forge, contract) = (race.forge.clone(), race.harness.contract);
            let padding = "x".repeat(if is_oversized { 4 << 20 } else { 1 });
            let message = format!("Merge pull request #1 from user1/fix\n\n{padding}");
            race.harness.kit.on_web(move |request, _| {
                let body = match path(request) {
                    // One commit is the author's, and one the maintainer's.
                    it if it.ends_with("/commits") => json!([{"author": {"id": 1}}, {"author": {"id": 9}}]),
                    it if it.contains("/commits/ff") => json!({"commit": {"message": message.as_str()}}),
                    _ => return Ok(web(request, &forge, contract)),
                };
                Ok(Response::new(200, body.to_string()))
            });
            let act = escrow::Act { entry: Some(1), ..escrow::Act::new(1, None, Action::Record) };
            let recorded = result(&race.harness.send(WORKER, &Command::Act(act), 0)).map(drop);
            let is_merged = race.harness.case(1).entries[0].merge.is_some();
            race.at(5 * DAY);
            (recorded, is_merged, race.escalate(1, WORKER))
        };
        let recorded = if is_oversized { refused(Refusal::EvidenceTooLarge) } else { Ok(()) };
        assert_on_each(play, (recorded, !is_oversized, Ok(())));
    }
}
