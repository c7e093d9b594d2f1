//! Draws that are due, which a burner makes without being asked. A wallet is only offered them.

use escrow::CaseFile;
use leptos::prelude::*;
use workflow::next_step::draws;

use crate::session::{Session, use_session};

/// It tries each draw once while a screen is open. If that fails, *Next step* still has the button.
#[derive(Clone, Copy)]
pub(crate) struct Drawer {
    session: Session,
    tried: StoredValue<Vec<String>>,
}

impl Drawer {
    pub(crate) fn new() -> Self {
        Self { session: use_session(), tried: StoredValue::default() }
    }

    /// Call it from an effect, which then follows the clock and the acting account.
    pub(crate) fn tend(self, case: &CaseFile) {
        let Self { session, tried } = self;
        let Some(burner) = session.unasked_actor() else { return };
        let now = session.now();
        // A network may charge for a draw, so strangers' hearings are left to others.
        let has_part = |(_, own): &(_, _)| case.is_party(*own, now) || case.jurors.contains(own);
        if !session.is_sandbox() && !session.own_accounts().iter().any(has_part) {
            return;
        }
        for job in draws(case, now) {
            if let Some(entry) = job.act.entry.filter(|_| !tried.read_value().contains(&job.key)) {
                tried.write_value().push(job.key);
                session.draw_as(burner, case.id, entry);
            }
        }
    }
}
