//! A few parties to one merge bounty, who time their calls against each other.
//!
//! A crowd hardly ever makes three parties agree, or opens one hearing in the last second of another. A plot does
//! little else.

use alloy_primitives::Address;
use escrow::{Action, CaseFile, CaseId, Command, EntryFile, EntryNumber, Outcome, Proof, Time, Wei};
use fastrand::Rng;

use super::dice::{Dice, MAINTAINER};
use super::terms::merge_bounty;
use crate::audit::is_racing;
use crate::{Answer, DAY, GEN, JURORS, Pull, Simulation, Step, person};

const CO_FUNDER: Address = person(1);

pub struct Plot {
    pub simulation: Simulation,
    /// How often a pull request that had a payout alone was entered with earlier work.
    pub late_joins: u32,
    dice: Dice,
}

impl Plot {
    pub const CASE: CaseId = 1;

    /// Three pull requests are entered, and within a cancellation's time the first is merged and is to be paid.
    pub fn new(seed: u64) -> Self {
        let mut plot =
            Self { simulation: Simulation::new(&JURORS), late_joins: 0, dice: Dice(Rng::with_seed(seed)) };
        plot.take(Step {
            value: GEN,
            ..plot.simulation.step(MAINTAINER, Command::open(merge_bounty(), GEN))
        });
        plot.send(CO_FUNDER, GEN, None, Action::Fund);
        (0..3).for_each(|_| plot.enter());
        if !plot.dice.one_in(3) {
            plot.send(CO_FUNDER, 0, None, Action::Leave);
        }
        let (days, payout) = (plot.dice.pick(&[0, 10, 18, 18]), plot.dice.pick(&[20, 60, 100]));
        plot.wait_until(plot.now() + days * DAY);
        plot.merge(1, Answer::Pays(payout));
        plot
    }

    /// Makes the next few calls. False once the case has no entry in the race.
    pub fn thicken(&mut self) -> bool {
        let file = self.file();
        let racing: Vec<&EntryFile> = file.entries.iter().filter(|entry| is_racing(&file, entry)).collect();
        let Some(entry) = self.dice.any(&racing) else { return false };
        let (number, payout) = (entry.number, self.dice.payout());
        match self.dice.0.u8(..18) {
            0..6 => self.stall(&file, &racing),
            6 | 7 => self.agree(file.leading_entry(0).unwrap_or(entry)),
            8 | 9 => self.merge(number, Answer::Pays(payout)),
            10 => self.merge(number, Answer::Outage),
            11 => self.enter(),
            12 => _ = self.send(MAINTAINER, 0, None, Action::Cancel),
            13 => _ = self.send(MAINTAINER, 0, Some(number), Action::Finalize),
            14 => {
                for juror in JURORS {
                    self.send(juror, 0, Some(number), Action::Vote { payout, reason: "I looked.".into() });
                }
            }
            15 | 16 => self.join(entry),
            _ => {
                let later = self.now() + self.dice.0.u64(..20 * DAY);
                self.wait_until(later);
            }
        }
        true
    }

    fn now(&self) -> Time {
        self.simulation.world.now
    }

    fn file(&self) -> CaseFile {
        CaseFile::clone(&self.simulation.case(Self::CASE)).at(self.now())
    }

    fn take(&mut self, step: Step) -> bool {
        self.simulation.take(&step) == Ok(Outcome::Done)
    }

    fn send(&mut self, caller: Address, value: Wei, entry: Option<EntryNumber>, action: Action) -> bool {
        self.take(Step { value, ..self.simulation.step_on(caller, Self::CASE, entry, action) })
    }

    /// A co-funder who has asked to leave tries to on the way, in the first second that they might.
    fn wait_until(&mut self, time: Time) {
        let file = self.file();
        if let Some(due) = file.funder(CO_FUNDER).and_then(|it| file.leave_due(it)).filter(|due| *due <= time)
        {
            self.simulation.world.now = self.now().max(due);
            self.send(CO_FUNDER, 0, None, Action::Leave);
        }
        self.simulation.world.now = self.now().max(time);
    }

    /// Its author also has the pull request before it, which is merged and not entered.
    fn enter(&mut self) {
        let (author, now) = (self.dice.stranger(), self.now());
        let pull = Pull::by(self.dice.0.u64(100..)).naming(author);
        self.simulation.forge.add_pull(pull.clone().merged(now));
        let url = self.simulation.forge.add_pull(pull);
        self.send(author, 0, None, Action::Submit(Proof { url, text: String::new() }));
    }

    fn join(&mut self, entry: &EntryFile) {
        let earlier = self.simulation.forge.url(entry.pull.expect("its host was up").number - 1);
        let proof = Proof { url: format!("{} {earlier}", entry.url), text: String::new() };
        let sender = self.dice.pick(&[entry.sender, entry.sender, entry.sender, MAINTAINER]);
        let has_joined = self.send(sender, 0, None, Action::Submit(proof));
        self.late_joins += u32::from(has_joined && entry.payout.is_some());
    }

    fn merge(&mut self, entry: EntryNumber, answer: Answer) {
        let mut step = self.simulation.step_on(MAINTAINER, Self::CASE, Some(entry), Action::Evaluate);
        let pull = self.file().entry(entry).and_then(|it| it.pull).expect("its host was up");
        step.validators.forge.pull(pull.number).merged_at.get_or_insert(step.now);
        step.validators.answer = answer;
        self.take(step);
    }

    fn agree(&mut self, entry: &EntryFile) {
        let payout = Some(self.dice.pick(&[1, entry.percent() + 1, 100]));
        for party in [MAINTAINER, CO_FUNDER, entry.sender] {
            self.send(party, 0, Some(entry.number), Action::Agree { payout });
        }
    }

    /// In the last second before payment, opens whichever hearing can still be had.
    fn stall(&mut self, file: &CaseFile, racing: &[&EntryFile]) {
        let hearings = racing.iter().filter_map(|entry| Some(entry.open_hearing()?.closes_at()));
        let last = hearings.chain(file.payment_due(&file.milestones[0])).max();
        self.wait_until(last.map_or(0, |last| last - 1));
        let grounds = || "Look again.".to_string();
        for entry in racing.iter().filter(|entry| entry.hearing.is_none()) {
            let (caller, action) = match entry.payout {
                Some(payout) if payout.percent > 0 => (MAINTAINER, Action::Appeal { grounds: grounds() }),
                Some(_) => (entry.sender, Action::Appeal { grounds: grounds() }),
                None => (entry.sender, Action::Escalate { grounds: grounds() }),
            };
            if entry.merge.is_none() && !self.dice.one_in(3) {
                self.merge(entry.number, Answer::Outage);
            }
            if self.send(caller, GEN, Some(entry.number), action) {
                return;
            }
        }
    }
}
