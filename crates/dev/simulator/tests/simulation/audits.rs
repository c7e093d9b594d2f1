//! Each audit can fail. Every test plays an ordinary scene with one fault put into the validators or the contract.

use escrow::{Action, Command, Key, Outcome, RecordKind, Refusal, Store, Validators};
use simulator::{
    Answer, Contract, Crowd, DAY, ScriptedValidators, Step, World, check_exits, check_pay, check_refund,
    wind_up,
};

use crate::scene::*;

fn on(contract: Contract) -> Scene {
    let mut scene = Scene::new();
    scene.simulation.contract = contract;
    scene
}

fn misreading(misreading: fn(u64, &mut simulator::Pull)) -> Scene {
    Scene { misreading, ..Scene::new() }
}

fn honest(world: &mut World, step: &Step, validators: &mut dyn Validators) -> Reply {
    world.call(step.caller, step.value, &step.command, validators)
}

fn is(step: &Step, action: &Action) -> bool {
    step.act().is_some_and(|act| act.action == *action)
}

/// A contract whose clock is off by some seconds for one action, until the case is canceled or a funder is leaving.
macro_rules! off_by {
    ($seconds:expr, $action:expr) => {
        |world, step, validators| {
            let (now, file) = (world.now, world.case(1));
            if is(step, &$action)
                && file.canceled.is_none()
                && file.funders.iter().all(|it| it.leaves_at.is_none())
            {
                world.now = now.strict_add_signed($seconds);
            }
            let reply = honest(world, step, validators);
            world.now = now;
            reply
        }
    };
}

const DAYS: i64 = DAY as i64;

/// A contract that loses what one action writes to records of one kind.
macro_rules! forgetting {
    ($kind:expr, $action:expr) => {
        |world, step, validators| {
            let before = world.store.clone();
            let reply = honest(world, step, validators);
            let is_lost = |key: &&Key| key[2] == $kind as u8 && is(step, &$action);
            let lost: Vec<Key> = world.store.written.iter().filter(is_lost).copied().collect();
            lost.iter().for_each(|key| world.store.write(key, &before.read(key)));
            reply
        }
    };
}

/// A contract that takes one action for another call.
macro_rules! mistaking {
    ($action:expr, $caller:expr, $command:expr) => {
        |world, step, validators| match is(step, &$action) {
            true => world.call($caller, step.value, &$command, validators),
            false => honest(world, step, validators),
        }
    };
}

fn pay_the_author(mut scene: Scene) -> Scene {
    scene.enter(AUTHOR).merge(1).judge(1, 100).wait(1).finalize(1);
    scene
}

/// Several, since one may happen to clear the way.
fn crowds() -> impl Iterator<Item = Crowd> {
    (0..10).map(Crowd::new)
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
    let scene = with_rival(on(off_by!(200 * DAYS, Action::Evaluate)));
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
