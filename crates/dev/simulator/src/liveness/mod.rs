//! What must happen in time, tried on copies of a world while the crowd goes on acting against it.

mod chance;
mod exits;
mod hearings;
mod pay;
mod refund;
mod rehearsal;

pub use chance::check_chance;
pub use exits::{check_exits, wind_up};
pub use hearings::check_hearings;
pub use pay::check_pay;
pub use refund::check_refund;
