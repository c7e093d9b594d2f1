//! A seeded crowd of funders, contributors, jurors and adversaries.

mod calls;
mod dice;
mod moves;
mod plot;
mod terms;

use std::rc::Rc;

use alloy_primitives::Address;
use escrow::{CaseFile, Command, Time};
use fastrand::Rng;

use crate::audit::is_racing;
use crate::{Answer, DAY, Simulation, Step};
use dice::{Dice, MAINTAINER};
pub use plot::Plot;
pub use terms::merge_bounty;

const LIVE_CASES: usize = 3;

#[derive(Clone)]
pub struct Crowd(Dice);

impl Crowd {
    pub const ROSTER: [Address; 8] = dice::ROSTER;

    pub fn new(seed: u64) -> Self {
        Self(Dice(Rng::with_seed(seed)))
    }

    pub fn next(&mut self, simulation: &Simulation) -> Step {
        let dice = &mut self.0;
        let files: Vec<&Rc<CaseFile>> = simulation.files.values().collect();
        let live: Vec<&Rc<CaseFile>> = files.iter().copied().filter(|file| !file.has_ended()).collect();
        let file = if dice.one_in(25) { dice.any(&files) } else { dice.any(&live) };
        let now = simulation.world.now;
        let now = match file {
            Some(file) if dice.one_in(16) => self.later(file, now),
            _ => now + self.0.0.u64(..3),
        };
        let mut step = self.weather(simulation, now);
        let dice = &mut self.0;
        match file {
            _ if dice.one_in(20) => self.keep_house(simulation, &mut step),
            Some(file) if !dice.one_in(if live.len() < LIVE_CASES { 4 } else { 200 }) => {
                self.act(file, &mut step)
            }
            _ => {
                let ((terms, reward), anyone) = (dice.terms(now), dice.person());
                let seen = simulation.world.registry().roster_revision + u32::from(dice.one_in(20));
                let roster_revision = dice.one_in(2).then_some(seen);
                (step.caller, step.value) = (dice.pick(&[MAINTAINER, anyone]), reward);
                step.command = Command::Open { terms: Box::new(terms), reward, roster_revision };
            }
        }
        if self.0.one_in(30) {
            let (value, amount) = (step.value, self.0.amount());
            step.value = self.0.pick(&[0, 1, value.saturating_sub(1), value + 1, value + amount]);
        }
        step
    }

    /// A step on this case, at the present time.
    pub(crate) fn next_on(&mut self, simulation: &Simulation, file: &CaseFile) -> Step {
        let mut step = self.weather(simulation, simulation.world.now);
        self.act(file, &mut step);
        step
    }

    pub(crate) fn any<T: Clone>(&mut self, choices: &[T]) -> Option<T> {
        self.0.any(choices)
    }

    /// A later time: often the edge of one of the case's waits, or a second to either side.
    pub(crate) fn later(&mut self, file: &CaseFile, now: Time) -> Time {
        let mut edges = vec![file.terms.deadline, file.refund_due(now), file.holder.map(|it| it.until)];
        edges.extend(file.canceled.iter().flat_map(|it| [Some(it.date), Some(file.verdicts_end())]));
        edges.extend(file.funders.iter().map(|funder| file.leave_due(funder)));
        edges.extend(file.unsettled().flat_map(|it| [file.payment_due(it), it.award.map(|it| it.due())]));
        for entry in &file.entries {
            edges.push(entry.hold.as_ref().map(|hold| hold.until).filter(|_| file.has_ended()));
            if is_racing(file, entry) {
                let waited = entry.closed_at.unwrap_or(entry.stuck_since()) + self.0.pick(&[3, 7, 14]) * DAY;
                if let Some(hearing) = entry.open_hearing() {
                    edges.extend([hearing.votes_count_from, hearing.ends_at()].map(Some));
                    edges
                        .extend(hearing.next_draw().iter().flat_map(|it| [it.due_at, it.opens_at].map(Some)));
                }
                edges.push(file.window_ends_at(entry).or(file.revision_due(entry)).or(Some(waited)));
            }
        }
        let mut edges: Vec<Time> = edges.into_iter().flatten().filter(|edge| *edge > now + 1).collect();
        edges.sort_unstable();
        edges.truncate(3);
        edges.push(now + self.0.0.u64(2..3 * DAY));
        self.0.pick(&edges) + self.0.0.u64(..3) - 1
    }

    /// A step that has yet to get its call, with outages begun or ended and the model's answer drawn.
    fn weather(&mut self, simulation: &Simulation, now: Time) -> Step {
        let (dice, mut step) = (&mut self.0, Step { now, ..simulation.step(MAINTAINER, Command::Withdraw) });
        let forge = &mut step.validators.forge;
        forge.is_down = if forge.is_down { !dice.one_in(3) } else { dice.one_in(40) };
        forge.beacon.is_down = if forge.beacon.is_down { !dice.one_in(10) } else { dice.one_in(60) };
        forge.repository().is_hidden &= !dice.one_in(6);
        if dice.one_in(if forge.page.is_some() { 30 } else { 4 }) {
            forge.page = (!dice.one_in(3)).then(|| format!("Version {} is done.", dice.0.u8(..)));
        }
        step.validators.answer = match (dice.0.u8(..8), dice.payout()) {
            (0, _) => Answer::Outage,
            (1, _) => Answer::Revision,
            (_, payout @ (0 | 100)) | (2, payout) => Answer::Pays(payout),
            (_, payout) => Answer::Meets { payout, met: dice.0.u32(..16) },
        };
        step
    }

    fn act(&mut self, file: &CaseFile, step: &mut Step) {
        // On some cases the model is hardly ever up, so that work gets stuck, and on others it keeps asking for more.
        match file.id % 5 {
            _ if self.0.one_in(4) => {}
            0 => step.validators.answer = Answer::Outage,
            1 if !file.terms.is_merge_bounty() => step.validators.answer = Answer::Revision,
            _ => {}
        }
        if !(self.0.0.u8(..5) < 2 && !file.has_ended() && self.0.move_on(file, step)) {
            self.0.call_on(file, step);
        }
    }

    fn keep_house(&mut self, simulation: &Simulation, step: &mut Step) {
        let dice = &mut self.0;
        step.caller = if dice.one_in(2) { simulation.world.registry().owner } else { dice.anyone() };
        step.command = match dice.0.u8(..12) {
            0 => Command::SetRoster(dice.roster()),
            1 => Command::SetTreasury(dice.anyone()),
            2 => Command::TransferOwnership(dice.anyone()),
            3..8 => {
                let entries = simulation.files.values().flat_map(|file| &file.entries);
                let waiting = entries
                    .filter(|it| it.hold.is_some() || (it.ending.is_none() && it.claimant.is_some()))
                    .filter_map(|it| it.author.as_ref());
                let waiting = dice.any(&waiting.map(|author| author.id).collect::<Vec<_>>());
                let ((address, account), other) = (dice.contributor(), dice.person());
                let (account, age) =
                    (waiting.filter(|_| dice.one_in(2)).unwrap_or(account), dice.pick(&[0, 0, 90]));
                let address = dice.pick(&[address, address, other]);
                Command::Link(step.validators.forge.add_gist(account, address, step.now - age * DAY))
            }
            _ => {
                step.caller = dice.person();
                Command::Withdraw
            }
        };
    }
}
