//! Ways to put one fault into the validators or the contract.

use escrow::{Action, Validators};
use simulator::{Contract, Crowd, DAY, Step, World};

use crate::scene::*;

pub(crate) fn on(contract: Contract) -> Scene {
    let mut scene = Scene::new();
    scene.simulation.contract = contract;
    scene
}

pub(crate) fn misreading(misreading: fn(u64, &mut simulator::Pull)) -> Scene {
    Scene { misreading, ..Scene::new() }
}

pub(crate) fn honest(world: &mut World, step: &Step, validators: &mut dyn Validators) -> Reply {
    world.call(step.caller, step.value, &step.command, validators)
}

pub(crate) fn is(step: &Step, action: &Action) -> bool {
    step.act().is_some_and(|act| act.action == *action)
}

/// A contract whose clock is off by some seconds for one action, until the case is canceled or the caller is leaving.
macro_rules! off_by {
    ($seconds:expr, $action:expr) => {
        |world, step, validators| {
            let (now, file) = (world.now, world.case(1));
            let has_date =
                file.canceled.is_some() || file.funder(step.caller).is_some_and(|it| it.leaves_at.is_some());
            if is(step, &$action) && !has_date {
                world.now = now.strict_add_signed($seconds);
            }
            let reply = honest(world, step, validators);
            world.now = now;
            reply
        }
    };
}

pub(crate) const DAYS: i64 = DAY as i64;

/// A contract that loses what one action writes to records of one kind.
macro_rules! forgetting {
    ($kind:expr, $action:expr) => {
        |world, step, validators| {
            let before = world.store.clone();
            let reply = honest(world, step, validators);
            let is_lost = |key: &&escrow::Key| key[2] == $kind as u8 && is(step, &$action);
            let lost: Vec<escrow::Key> = world.store.written.iter().filter(is_lost).copied().collect();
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

/// A contract that turns one action down.
macro_rules! refusing {
    ($action:expr, $refusal:expr) => {
        |world, step, validators| {
            world.store.written.clear();
            world.store.changed.clear();
            if is(step, &$action) { Err($refusal) } else { honest(world, step, validators) }
        }
    };
}

/// Several, since one may happen to clear the way.
pub(crate) fn crowds() -> impl Iterator<Item = Crowd> {
    (0..10).map(Crowd::new)
}

pub(crate) use {forgetting, mistaking, off_by, refusing};
