//! Each audit can fail. Every test plays an ordinary scene with one fault put into the validators or the contract.

use escrow::{Action, Command, Outcome, RecordKind, Refusal, Store, Terms};
use simulator::{
    Answer, Contract, Crowd, ScriptedValidators, Step, check_chance, check_exits, check_pay, check_refund,
    merge_bounty, pull_url, wind_up,
};

use crate::faults::*;
use crate::scene::*;

fn pay_the_author(mut scene: Scene) -> Scene {
    scene.enter(AUTHOR).merge(1).judge(1, 100).wait(1).finalize(1);
    scene
}

fn with_rival(mut scene: Scene) -> Scene {
    scene.enter(RIVAL);
    scene
}

#[test]
fn with_no_fault_put_in_nothing_complains() {
    assert_eq!(pay_the_author(Scene::new()).credit(AUTHOR), REWARD);
    let (mut simulation, crowd) = (with_rival(Scene::new()).simulation, &mut Crowd::new(0));
    assert!(check_pay(&simulation, crowd, 1) && check_exits(&simulation, crowd, 1));
    assert!(check_chance(&simulation, 1));
    check_refund(&simulation, crowd, 1);
    wind_up(&mut simulation, &mut |simulation, step| _ = simulation.take(step));
}

#[test]
#[should_panic(expected = "paid to its author: pay for")]
fn paying_another_worker_line_is_noticed() {
    pay_the_author(misreading(|_, pull| pull.worker = Some(STRANGER)));
}

#[test]
#[should_panic(expected = "paid to its author: entry 2 is paid ahead of the better, merged entry 1")]
fn paying_the_later_merge_is_noticed() {
    let mut scene = misreading(|number, pull| pull.merged_at = pull.merged_at.map(|at| at + 100 / number));
    scene.enter(AUTHOR).enter(RIVAL).merge(1).merge(2).judge(1, 100).judge(2, 100).wait(6).finalize(2);
}

#[test]
#[should_panic(expected = "paid to its author: entry 2 is paid before merged entry 1 could be judged")]
fn not_waiting_for_an_earlier_merge_is_noticed() {
    let mut scene = on(off_by!(-10 * DAYS, Action::Record));
    scene.wait(10).enter(AUTHOR).enter(RIVAL).merge(1).merge(2).judge(2, 100).wait(1).finalize(2);
}

#[test]
#[should_panic(expected = "paid to its author: merged and approved entry 1 ended unpaid")]
fn ending_approved_work_is_noticed() {
    pay_the_author(on(mistaking!(
        Action::Finalize,
        AUTHOR,
        Command::act(1, None, Action::WithdrawSubmission)
    )));
}

/// Has a small second case of the funder's award the first pull request, and then the first case pay for it.
fn award_and_pay_again(mut scene: Scene, second: Terms) {
    scene.enter(AUTHOR);
    let open = Step { value: 10, ..scene.simulation.step(FUNDER, Command::open(second, 10)) };
    scene.take(&open).unwrap();
    scene.take(&scene.simulation.step_on(FUNDER, 2, None, award_first())).unwrap();
    scene.merge(1).judge(1, 100).wait(1).finalize(1);
}

fn award_first() -> Action {
    Action::Award { url: pull_url(1), percent: 100 }
}

#[test]
#[should_panic(expected = "paid once: the creator pays again")]
fn paying_twice_for_a_pull_request_is_noticed() {
    award_and_pay_again(on(forgetting!(RecordKind::PaidPull, award_first())), merge_bounty());
}

#[test]
#[should_panic(expected = "has more back than they paid for entry 1")]
fn cutting_pay_by_what_another_issue_paid_is_noticed() {
    let scene = on(|world, step, validators| {
        // It also notes the award under the first case's issue.
        let mut mistaken = world.clone();
        let reply = honest(world, step, validators);
        if is(step, &award_first()) {
            let open = Command::open(merge_bounty(), 10);
            mistaken.call(FUNDER, 10, &open, &mut step.validators.clone()).unwrap();
            mistaken
                .call(FUNDER, 0, &Command::act(3, None, award_first()), &mut step.validators.clone())
                .unwrap();
            for key in mistaken.store.written.iter().filter(|key| key[2] == RecordKind::PaidPull as u8) {
                world.store.write(key, &mistaken.store.read(key));
            }
        }
        reply
    });
    award_and_pay_again(
        scene,
        Terms { source_url: "https://github.com/acme/widget/issues/7".into(), ..merge_bounty() },
    );
}

#[test]
#[should_panic(expected = "paid in time: merged work is kept out")]
fn shutting_merged_work_out_is_noticed() {
    let scene = on(|world, step, _| {
        let mut validators = step.validators.clone();
        validators.forge.pulls.values_mut().for_each(|pull| pull.is_empty = true);
        honest(world, step, &mut validators)
    });
    check_pay(&scene.simulation, &mut Crowd::new(0), 1);
}

#[test]
#[should_panic(expected = "paid in time: the merged and approved entry on case 1 is not")]
fn a_window_that_does_not_end_is_noticed() {
    // Only the first verdict is misdated, or the crowd's own judgings could trip another audit first.
    let scene = with_rival(on(|world, step, validators| {
        let is_first = world.case(1).entries.iter().all(|entry| entry.verdict_count == 0);
        let contract: Contract = if is_first { off_by!(200 * DAYS, Action::Evaluate) } else { honest };
        contract(world, step, validators)
    }));
    crowds().for_each(|mut crowd| _ = check_pay(&scene.simulation, &mut crowd, 1));
}

#[test]
#[should_panic(expected = "merged work only: pull request 1 is paid, and the project did not merge it")]
fn paying_a_copy_is_noticed() {
    let mut scene = misreading(|_, pull| pull.is_copy = false);
    scene.enter(RIVAL).simulation.forge.pull(1).is_copy = true;
    scene.merge(1).judge(1, 100).wait(1).finalize(1);
}

#[test]
#[should_panic(expected = "merged work only: pull request 1 is paid for a verdict on other commits")]
fn paying_for_commits_that_were_not_merged_is_noticed() {
    pay_the_author(misreading(|_, pull| pull.head += 1));
}

#[test]
#[should_panic(expected = "merged work only: no verdict, ruling or consent")]
fn paying_a_sum_that_nobody_decided_is_noticed() {
    let mut scene = on(|world, step, validators| {
        // The audit overhears the step's validators, and the contract acts on more generous ones.
        let _ = honest(&mut world.clone(), step, validators);
        honest(world, step, &mut ScriptedValidators { answer: Answer::Pays(100), ..step.validators.clone() })
    });
    scene.enter(AUTHOR).merge(1).judge(1, 20).wait(1).finalize(1);
}

#[test]
#[should_panic(expected = "refund in time: case 1 still holds its funders' money 46 days after its date")]
fn a_late_refund_is_noticed() {
    let scene = with_rival(on(off_by!(42 * DAYS, Action::Cancel)));
    crowds().for_each(|mut crowd| check_refund(&scene.simulation, &mut crowd, 1));
}

#[test]
#[should_panic(expected = "chance of a verdict: entry 1 is out of the race before it has had one")]
fn a_refund_right_after_an_entry_is_noticed() {
    let mut scene = on(off_by!(-30 * DAYS, Action::Cancel));
    scene.wait(30).enter(AUTHOR).act(FUNDER, None, Action::Cancel).act(FUNDER, None, Action::Cancel);
}

#[test]
#[should_panic(expected = "took their share before entry 1 had one")]
fn a_co_funder_who_leaves_right_after_an_entry_is_noticed() {
    let mut scene = on(off_by!(-30 * DAYS, Action::Leave));
    scene.pay(STRANGER, REWARD, None, Action::Fund).wait(30).enter(AUTHOR);
    scene.act(STRANGER, None, Action::Leave).act(STRANGER, None, Action::Leave);
}

#[test]
#[should_panic(expected = "took their share from under one that came in time")]
fn a_co_funder_who_outlasts_a_verdict_is_noticed() {
    let mut scene = on(off_by!(60 * DAYS, Action::Evaluate));
    scene.pay(STRANGER, REWARD, None, Action::Fund).enter(AUTHOR).act(STRANGER, None, Action::Leave);
    scene.merge(1).judge(1, 100).wait(59).act(STRANGER, None, Action::Leave);
}

#[test]
#[should_panic(expected = "chance of a verdict: entry 1 is kept from the jurors")]
fn keeping_unjudged_work_from_the_jurors_of_a_closing_case_is_noticed() {
    check_chance(&with_rival(on(off_by!(-30 * DAYS, Action::Cancel))).simulation, 1);
}

#[test]
#[should_panic(expected = "ledger: it gives 0x4141414141414141414141414141414141414141 another credit")]
fn a_credit_that_is_not_the_ledgers_is_noticed() {
    pay_the_author(on(|world, step, validators| {
        let reply = honest(world, step, validators);
        let key = |account: alloy_primitives::Address| RecordKind::Account.key(&[account.as_slice()]);
        if is(step, &Action::Finalize) {
            world.store.write(&key(AUTHOR), &world.store.read(&key(FUNDER)));
        }
        reply
    }));
}

#[test]
#[should_panic(expected = "wallet sent or got")]
fn value_that_the_ledger_leaves_out_is_noticed() {
    let mut scene = on(|world, step, validators| {
        honest(world, &Step { value: step.value - 1, ..step.clone() }, validators)
    });
    scene.pay(STRANGER, REWARD, None, Action::Fund);
}

#[test]
#[should_panic(expected = "ledger: it gives other stakes and bonds")]
fn a_bond_that_no_hearing_holds_is_noticed() {
    let appeal = || Action::Appeal { grounds: "Look again.".into() };
    let mut scene = on(forgetting!(RecordKind::Entry, Action::Appeal { grounds: "Look again.".into() }));
    scene.enter(AUTHOR).merge(1).judge(1, 100).pay(FUNDER, 100, Some(1), appeal());
}

#[test]
#[should_panic(expected = "still has money in case 1")]
fn money_that_time_does_not_free_is_noticed() {
    let mut scene = with_rival(on(off_by!(1000 * DAYS, Action::Cancel)));
    scene.act(FUNDER, None, Action::Cancel);
    crowds().for_each(|mut crowd| _ = check_exits(&scene.simulation, &mut crowd, 1));
}

#[test]
#[should_panic(expected = "way out: money stays behind")]
fn money_that_stays_behind_is_noticed() {
    let mut scene = with_rival(on(off_by!(10_000 * DAYS, Action::Cancel)));
    wind_up(&mut scene.simulation, &mut |simulation, step| _ = simulation.take(step));
}

#[test]
#[should_panic(expected = "refused call: NotMerged wrote to storage")]
fn a_failure_that_writes_is_noticed() {
    on(|world, step, validators| honest(world, step, validators).and(Err(Refusal::NotMerged))).enter(AUTHOR);
}

#[test]
#[should_panic(expected = "refused call: FundingClosed did more than credit its value")]
fn a_refusal_that_keeps_the_value_is_noticed() {
    let refused: Contract = |world, step, validators| {
        honest(world, step, validators).and(Ok(Outcome::Refused(Refusal::FundingClosed)))
    };
    on(refused).pay(STRANGER, REWARD, None, Action::Fund);
}

#[test]
#[should_panic(expected = "recount: milestone 1 has other counts")]
fn a_count_that_is_not_the_entries_is_noticed() {
    on(forgetting!(RecordKind::Entry, Action::Record)).enter(AUTHOR).merge(1);
}

#[test]
#[should_panic(expected = "recount: milestone 1 has another front-runner")]
fn a_wrong_front_runner_is_noticed() {
    let mut scene = on(forgetting!(RecordKind::Node, Action::Evaluate));
    scene.enter(AUTHOR).enter(RIVAL).merge(1).merge(2).judge(1, 100).judge(2, 60);
}

#[test]
#[should_panic(expected = "met Some(OnlyCreator)")]
fn an_offer_that_is_refused_is_noticed() {
    on(mistaking!(Action::Cancel, STRANGER, Command::act(1, None, Action::Cancel))).act(
        FUNDER,
        None,
        Action::Cancel,
    );
}

#[test]
#[should_panic(expected = "is open a second earlier")]
fn an_offer_that_opens_at_another_time_is_noticed() {
    let mut scene = on(off_by!(1, Action::Finalize));
    scene.enter(AUTHOR).merge(1).judge(1, 100).act(STRANGER, Some(1), Action::Finalize);
}

#[test]
#[should_panic(expected = "previews: ")]
fn a_preview_that_does_not_come_true_is_noticed() {
    let mut scene = on(mistaking!(Action::Tip, FUNDER, Command::act(1, None, Action::Fund)));
    scene.enter(AUTHOR).merge(1).judge(1, 60).wait(1).finalize(1).pay(FUNDER, 10, None, Action::Tip);
}
