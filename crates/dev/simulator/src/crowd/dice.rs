//! Seeded choices, and the people whom they choose among.

use alloy_primitives::Address;
use escrow::Wei;
use fastrand::Rng;

use crate::{GEN, OWNER, TREASURY, juror, person};

/// Opens half of the cases, and keeps the repository.
pub(super) const MAINTAINER: Address = person(0);
pub(super) const ACCOMPLICE: Address = person(6);
pub(super) const ACCOMPLICE_ACCOUNT: u64 = 6;

/// One juror is also a member of the public, who opens, funds and works on cases.
pub(super) const ROSTER: [Address; 8] =
    [juror(0), juror(1), juror(2), person(5), juror(3), juror(4), juror(5), juror(6)];
/// They would pay any entry in full.
pub(super) const FRIENDS: [Address; 2] = [juror(1), juror(4)];

#[derive(Clone)]
pub(super) struct Dice(pub(super) Rng);

impl Dice {
    pub(super) fn one_in(&mut self, times: u32) -> bool {
        self.0.u32(..times) == 0
    }

    /// It draws the same on every platform, which a `usize` would not.
    pub(super) fn any<T: Clone>(&mut self, choices: &[T]) -> Option<T> {
        (!choices.is_empty()).then(|| choices[self.0.u32(..choices.len() as u32) as usize].clone())
    }

    pub(super) fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        self.any(choices).expect("there is a choice")
    }

    pub(super) fn person(&mut self) -> Address {
        person(self.0.u8(..7))
    }

    /// An address, with the id of its owner's GitHub account. Some never link that account, as it is new to them.
    pub(super) fn contributor(&mut self) -> (Address, u64) {
        let number = self.0.u8(1..6);
        (person(number), u64::from(number) + if self.one_in(2) { 0 } else { 10 * self.0.u64(1..5) })
    }

    /// Nobody has seen it before.
    pub(super) fn stranger(&mut self) -> Address {
        Address::left_padding_from(&self.0.u128(1..).to_be_bytes())
    }

    pub(super) fn anyone(&mut self) -> Address {
        let (person, juror) = (self.person(), self.pick(&ROSTER));
        self.pick(&[person, person, person, person, juror, OWNER, TREASURY])
    }

    /// Some of the first roster and one more, who may be too few or come twice.
    pub(super) fn roster(&mut self) -> Vec<Address> {
        let (first, count) = (self.0.u8(..8), self.pick(&[1, 2, 2, 3, 4, 7]));
        let kept = ROSTER.into_iter().cycle().skip(first.into()).take(count);
        kept.chain([self.anyone()]).collect()
    }

    pub(super) fn amount(&mut self) -> Wei {
        let most = self.pick(&[3, 60, 1000, 9 * GEN, 9 * GEN, 9 * GEN, 400_000_000_000 * GEN]);
        self.0.u128(1..=most)
    }

    pub(super) fn payout(&mut self) -> u8 {
        self.pick(&[0, 0, 0, 20, 40, 60, 80, 100, 100])
    }
}
