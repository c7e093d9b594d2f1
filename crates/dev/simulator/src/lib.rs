//! Test support: the escrow's rules in memory, validators who read a forge that the test drives, a seeded crowd with
//! adversaries in it, and an audit of what the crowd brings about.

mod audit;
mod beacon;
mod coverage;
mod crowd;
mod earlier;
mod forge;
mod liveness;
mod memory;
mod simulation;
mod step;
mod validators;
mod world;

use alloy_primitives::Address;

pub use beacon::Beacon;
pub use coverage::Coverage;
pub use crowd::{Crowd, Plot, merge_bounty};
pub use earlier::{EARLIER, Earlier};
pub use forge::{DEFAULT_BRANCH, Forge, Gist, Pull, REPOSITORY, REPOSITORY_ID, Repository, author, pull_url};
pub use liveness::{check_chance, check_exits, check_hearings, check_pay, check_refund, wind_up};
pub use memory::Memory;
pub use simulation::{Contract, Simulation};
pub use step::{Move, Step};
pub use validators::{Answer, ScriptedValidators, verdict};
pub use world::World;

pub const HOUR: u64 = 3600;
pub const DAY: u64 = 24 * HOUR;
pub const GEN: u128 = 10u128.pow(18);
pub const START: u64 = 1_800_000_000;

pub const OWNER: Address = Address::repeat_byte(0x01);
pub const TREASURY: Address = Address::repeat_byte(0x02);
pub const JURORS: [Address; 3] = [juror(0), juror(1), juror(2)];

/// Up to 47 different jurors.
pub const fn juror(number: u8) -> Address {
    Address::repeat_byte(0x11 + number)
}

/// As many different accounts as a test needs.
pub const fn person(number: u8) -> Address {
    Address::repeat_byte(0x40 + number)
}

/// The number in this environment variable, if it is set.
pub fn setting(name: &str) -> Option<u64> {
    let text = std::env::var(name).ok()?;
    Some(text.replace(['_', ','], "").trim().parse().unwrap_or_else(|_| panic!("{name} must be a number")))
}
