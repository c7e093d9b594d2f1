//! When rounds run. An idle screen makes one a minute, of one request, and a hidden one makes none.

use client::Network;
use escrow::Time;

use super::state::{Connection, Syncer};

/// Seconds between rounds.
const IDLE: Time = 60;
/// A sandbox in the same page has no limit to respect.
const IDLE_IN_PAGE: Time = 5;
/// For a hidden screen that must notify, and for an original, whose rounds read every open task.
pub(super) const IDLE_LONG: Time = 300;
/// After a failure, and at the least between two returns to the screen.
const SOON: Time = 15;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attention {
    Visible,
    /// Hidden, but the user wants to be notified.
    Listening,
    Hidden,
}

impl Syncer {
    /// Whether it is time for a round that nobody asked for.
    pub fn is_due(&self, attention: Attention) -> bool {
        // An hour's limit can stay nearly reached for long, and the docket must not fall that far behind.
        self.pause(attention).is_some_and(|pause| self.has_rested(pause))
            && (self.client.has_room_to_spare() || self.has_rested(IDLE_LONG))
    }

    /// Whether a user who comes back to the screen should get a round.
    pub fn is_due_on_return(&self) -> bool {
        self.is_in_page() || self.has_rested(SOON)
    }

    /// `None` for no rounds at all.
    fn pause(&self, attention: Attention) -> Option<Time> {
        let state = self.state.borrow();
        Some(match (attention, &state.connection) {
            (Attention::Listening, _) => IDLE_LONG,
            (Attention::Hidden, _) | (_, Connection::NoContract) => return None,
            _ if self.is_in_page() => IDLE_IN_PAGE,
            (_, Connection::Live) if state.was_behind => 0,
            _ if self.docket(|docket| docket.is_original()) => IDLE_LONG,
            (_, Connection::Stale(_)) => SOON,
            _ => IDLE,
        })
    }

    fn has_rested(&self, seconds: Time) -> bool {
        self.turn.try_lock().is_some() && self.client.now().abs_diff(self.state.borrow().began_at) >= seconds
    }

    pub(super) fn is_in_page(&self) -> bool {
        self.client.network().id == Network::sandbox().id
    }
}
