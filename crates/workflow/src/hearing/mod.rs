//! Hearings as any front end shows them, and whom they wait for. Every case file here is one taken `at(now)`.

mod proceedings;
mod seats;
mod speeches;
#[cfg(test)]
mod tests;
mod waiting;

pub use self::proceedings::{Proceedings, State, hearings, latest_hearing, preview_vote};
pub use self::seats::{Seat, Seating};
pub use self::speeches::{Party, Said, Side, Speech};
pub use self::waiting::{
    Summons, Wanted, ballots, may_await_answer, may_be_heard, may_hold_ballot, may_need_draw, summonses,
};
