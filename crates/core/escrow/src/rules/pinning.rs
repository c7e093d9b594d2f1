//! What is stored of the work in an entry, and what is refused as seen before.

use normalize::{Reference, ReferenceKind};

use super::Transition;
use super::effects::Subject;
use crate::storage::Pack;
use crate::storage::keys::{self, Slot};
use crate::{
    Brief, Entry, EntryNumber, EventKind, EvidenceKind, Merge, Pin, PinnedPull, Proof, PullId, Refusal, Work,
    ensure, limits,
};

impl Transition<'_> {
    /// Takes a first pin, unless the work may not be entered or has been seen before.
    pub(super) fn admit(&mut self, entry: &mut Entry, brief: &Brief, pin: &Pin) -> Result<(), Refusal> {
        let mut pinned = entry.clone();
        if let Some(pull) = &pin.pull {
            brief.admits(pull)?;
            self.identify(&mut pinned, brief, pull);
            // A revision is not asked again, or the creator could keep it out by paying a friend 1 wei.
            let is_revision = entry.pull == pinned.pull;
            ensure(
                is_revision || !self.state.is_used_up(&pinned, brief.pays_author),
                Refusal::PullAlreadyUsed,
            )?;
        }
        let judged = self.store.get(&self.judged_work(brief, entry.index(), pin));
        ensure(judged.is_none(), Refusal::AlreadyJudged)?;
        if let Some(pull) = &pin.pull {
            self.observe(entry, brief, pull);
        }
        entry.is_pinned = true;
        Ok(())
    }

    /// The record that says whether this version of the work has had its verdict.
    pub(super) fn judged_work(&self, brief: &Brief, index: usize, pin: &Pin) -> Slot<EntryNumber> {
        let version = match (&pin.pull, brief.evidence) {
            (Some(pull), _) => {
                [pull.repository_id.packed(), pull.number.packed(), pull.head.packed()].concat()
            }
            (None, EvidenceKind::Text) if !brief.proof_text.is_empty() => brief.proof_text.packed(),
            (None, _) => [brief.proof_url.packed(), pin.packed()].concat(),
        };
        keys::judged_work(&self.state.case, index, &version)
    }

    /// Sets which pull request the entry is and, where that decides it, whom it pays.
    pub(super) fn identify(&self, entry: &mut Entry, brief: &Brief, pull: &PinnedPull) {
        let id = PullId { repository_id: pull.repository_id, number: pull.number };
        entry.pull = Some(id);
        if brief.pays_author {
            // The first author stays, so that deleting the account does not undo its link.
            entry.author = entry.author.take().or(pull.payable_author().cloned());
            entry.address = self.store.get(&keys::first_line(self.state.case.id, id)).or(pull.worker);
        }
    }

    /// Records what validators saw of the entry's pull request.
    pub(super) fn observe(&mut self, entry: &mut Entry, brief: &Brief, pull: &PinnedPull) {
        self.identify(entry, brief, pull);
        // A former name leads to the repository only until somebody, such as the link's sender, takes that name.
        let present = Reference::new(&pull.repository, ReferenceKind::Pull, pull.number);
        if let (false, Ok(link)) = (brief.repository.is_empty(), present) {
            entry.url = link.html_url();
        }
        if let (true, Some(id), Some(line)) = (brief.pays_author, entry.pull, entry.address) {
            let first_line = keys::first_line(self.state.case.id, id);
            if self.store.get(&first_line).is_none() {
                self.writes.put(&first_line, &line);
            }
        }
        let (state, subject) = (&mut self.state, Subject::of(entry));
        state.case.target = brief.target_for(pull);
        if state.case.worked_in.is_empty() && brief.repository.is_empty() {
            state.case.worked_in = pull.repository.to_ascii_lowercase();
        }
        if entry.merge.is_some() || !brief.counts_merges() {
            return;
        }
        match brief.merge_of(pull) {
            Ok(at) => {
                // A merge shortens the window, which must not end it before anyone could know.
                if let Some(end) = state.case.window_ends_at(entry).filter(|_| entry.percent() > 0) {
                    entry.window_from = state.now.min(end - state.case.terms.window(true, entry.percent()));
                }
                (entry.merge, entry.closed_at) = (Some(Merge { at, recorded_at: state.now }), None);
                entry.proposals.clear();
                let milestone = &state.case.milestones[entry.index()];
                if entry.is_live() && state.case.entries_end(milestone).is_none_or(|end| state.now < end) {
                    state.case.milestones[entry.index()].merges_due = state.now + limits::VERDICT_TIME;
                }
                state.log(EventKind::Merged, subject);
            }
            Err(Refusal::NotMerged) => entry.closed_at = None,
            Err(_) if brief.must_be_merged && entry.closed_at.is_none() => {
                entry.closed_at = Some(state.now);
                state.log(EventKind::Closed, subject);
            }
            Err(_) => {}
        }
    }

    pub(super) fn work(&self, entry: &Entry) -> Work {
        self.store.get_or_default(&keys::work(self.state.case.id, entry.number))
    }

    pub(super) fn put_work(&mut self, entry: &Entry, work: &Work) {
        self.writes.put(&keys::work(self.state.case.id, entry.number), work);
    }

    /// The brief for an inspection, which needs none of the long texts.
    pub(super) fn brief(&self, entry: &Entry, text: &str) -> Brief {
        let case = &self.state.case;
        let proof = Proof { url: entry.url.clone(), text: text.into() };
        case.brief_from(&case.terms, entry.index(), self.state.payee(entry).unwrap_or_default(), proof)
    }
}
