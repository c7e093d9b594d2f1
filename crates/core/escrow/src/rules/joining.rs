//! Adding an author's earlier pull requests to the entry of their latest.
//!
//! Anyone can have the latest judged alone. If its payee had to end that entry and enter again, the funders could leave
//! in between. So it takes one call, which neither a cancellation nor an award shuts out.

use alloc::string::String;

use alloy_primitives::Address;

use super::{State, Transition};
use crate::{Basis, Entry, Hearing, Inspection, Refusal, Work, ensure};

impl State<'_> {
    /// Whether the account may add to this entry after the milestone has closed to new ones. Only their own agreement
    /// stands in the way, since an award needs no consent.
    pub(crate) fn may_add_to(&self, entry: &Entry, account: Address) -> bool {
        let award = self.case.milestones[entry.index()].award;
        self.payee(entry) == Some(account)
            && award.is_none_or(|it| it.entry != entry.number || it.basis != Basis::Agreement)
    }
}

/// Whether the payee has chosen the jurors instead, or could be slipping away from their votes.
fn bars_joining(hearing: &Hearing) -> bool {
    !hearing.votes.is_empty() || (hearing.closed_at.is_none() && hearing.has_payees_challenge)
}

impl Transition<'_> {
    /// The entry is pinned. From here it is new work, with its own time for a verdict.
    pub(super) fn join_earlier_work(
        &mut self,
        entry: &mut Entry,
        work: &mut Work,
        url: String,
    ) -> Result<(), Refusal> {
        let state = &mut self.state;
        ensure(state.payee(entry) == Some(self.caller), Refusal::OnlyPayeeJoins)?;
        ensure(!entry.hearing.as_ref().is_some_and(bars_joining), Refusal::HeardAlone)?;
        state.dismiss_hearing(entry);
        entry.await_verdict();
        (entry.url, entry.at, entry.weighed_at, entry.unreadable_at) = (url, state.now, None, None);
        if entry.merge.is_some() {
            state.wait_for_verdict(entry.index());
        }
        let brief = self.brief(entry, "");
        let seen = match self.validators.inspect(&brief) {
            Inspection::Pinned(seen) => seen,
            Inspection::Refused(refusal) => return Err(refusal),
            Inspection::Unreachable => return Err(Refusal::PartDown),
        };
        let pin = work.pin.as_mut().ok_or(Refusal::NotPinned)?;
        // The links take the pin's name for the repository, which a stranger may hold by now.
        if let (Some(pinned), Some(seen)) = (&mut pin.pull, seen.pull) {
            ensure(seen.repository_id == pinned.repository_id, Refusal::RepositoryMismatch)?;
            pinned.repository = seen.repository;
        }
        pin.parts = seen.parts;
        self.admit(entry, &brief, pin)
    }
}
