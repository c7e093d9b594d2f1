//! Lengths of time in a field whose label names a unit.

use escrow::limits::{DAY, HOUR};
use workflow::input;

/// In seconds.
#[derive(Clone, Copy)]
pub(super) struct Unit(u64);

pub(super) const DAYS: Unit = Unit(DAY);
pub(super) const HOURS: Unit = Unit(HOUR);

impl Unit {
    /// A whole number of this unit, or a length with a unit of its own.
    pub(super) fn read(self, text: &str) -> Result<u64, String> {
        let counted = input::whole_number(text).map(|count| count.saturating_mul(self.0));
        counted.or_else(|why| input::length(text).or(Err(why)))
    }

    /// Terms that were set elsewhere need not be whole in this unit.
    pub(super) fn write(self, seconds: u64) -> String {
        match seconds {
            _ if seconds.is_multiple_of(self.0) => (seconds / self.0).to_string(),
            _ if seconds.is_multiple_of(HOUR) => format!("{}h", seconds / HOUR),
            _ => format!("{seconds}s"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_length_reads_back_as_it_was() {
        for (seconds, text) in [(7 * DAY, "7"), (36 * HOUR, "36h"), (5400, "5400s")] {
            assert_eq!((DAYS.write(seconds), DAYS.read(text)), (text.into(), Ok(seconds)));
        }
        assert_eq!(HOURS.read("soon"), input::whole_number("soon"));
    }
}
