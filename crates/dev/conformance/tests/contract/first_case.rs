//! A first case of 1 GEN, with the forge that its entries come from.

use escrow::Act;
use simulator::{Answer, Forge, Pull};

use crate::harness::*;
use crate::outside::pull;

pub(crate) const BOND: Wei = GEN / 10;

pub(crate) fn agree(payout: u8) -> Action {
    Action::Agree { payout: Some(payout) }
}

#[track_caller]
pub(crate) fn assert_on_each<T: PartialEq + std::fmt::Debug>(play: impl Fn(Harness) -> T, expected: T) {
    for harness in Harness::each() {
        assert_eq!(play(harness), expected);
    }
}

/// Entries and their pull requests are numbered alike.
pub(crate) struct Race {
    pub(crate) harness: Harness,
    pub(crate) forge: Forge,
    pub(crate) start: u64,
}

impl Race {
    pub(crate) fn new(mut harness: Harness, terms: Terms) -> Self {
        harness.open(terms);
        Self { start: harness.kit.time(), harness, forge: Forge::default() }
    }

    /// Validators see the forge as it is now.
    pub(crate) fn send(&mut self, from: Address, command: &Command, value: Wei) -> Result<(), String> {
        self.harness.serve(&self.forge);
        result(&self.harness.send(from, command, value)).map(drop)
    }

    pub(crate) fn act(&mut self, from: Address, action: Action) -> Result<(), String> {
        self.send(from, &Command::act(1, None, action), 0)
    }

    pub(crate) fn on(&mut self, entry: u32, from: Address, value: Wei, action: Action) -> Result<(), String> {
        self.send(from, &Command::Act(Act { entry: Some(entry), ..Act::new(1, None, action) }), value)
    }

    pub(crate) fn at(&mut self, seconds: u64) {
        self.harness.kit.set_time(self.start + seconds);
    }

    pub(crate) fn enter(&mut self, number: u32, sender: Address, request: Pull) {
        self.forge.put_pull(number.into(), request);
        self.act(sender, pull(number.into())).unwrap();
    }

    /// Merges, and records the merge.
    pub(crate) fn merge(&mut self, entry: u32) {
        self.forge.pull(entry.into()).merged_at = Some(self.harness.kit.time());
        self.on(entry, STRANGER, 0, Action::Record).unwrap();
    }

    pub(crate) fn judge(&mut self, entry: u32, payout: u8) {
        self.harness.answer(Answer::Pays(payout));
        self.on(entry, STRANGER, 0, Action::Evaluate).unwrap();
    }

    /// Merges, and leaves it to the judging to find that out.
    pub(crate) fn land(&mut self, entry: u32, payout: u8) {
        self.forge.pull(entry.into()).merged_at = Some(self.harness.kit.time());
        self.judge(entry, payout);
    }

    pub(crate) fn fund(&mut self, from: Address, amount: Wei) {
        self.send(from, &Command::act(1, None, Action::Fund), amount).unwrap();
    }

    pub(crate) fn appeal(&mut self, entry: u32, from: Address) -> Result<(), String> {
        self.on(entry, from, BOND, Action::Appeal { grounds: "Look again.".into() })
    }

    /// Two jurors vote alike.
    pub(crate) fn vote(&mut self, entry: u32, payout: u8) {
        for juror in &JURORS[..2] {
            self.on(entry, *juror, 0, Action::Vote { payout, reason: "I looked.".into() }).unwrap();
        }
    }

    pub(crate) fn credits<const N: usize>(&self, accounts: [Address; N]) -> [Wei; N] {
        accounts.map(|account| self.harness.credit(account))
    }

    pub(crate) fn escalate(&mut self, entry: u32, from: Address) -> Result<(), String> {
        self.on(entry, from, BOND, Action::Escalate { grounds: "It was taken.".into() })
    }
}
