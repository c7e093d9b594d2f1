//! What is stored of the work in an entry, and what is refused as seen before.

use alloc::vec::Vec;

use alloy_primitives::Address;

use super::Transition;
use super::effects::Subject;
use crate::delivery::with_repository;
use crate::storage::Pack;
use crate::storage::keys::{self, Slot};
use crate::{
    Brief, EndReason, Entry, EntryNumber, EventKind, EvidenceKind, Merge, Part, Pin, PinnedPull, Proof,
    PullId, Refusal, Work, ensure,
};

impl Transition<'_> {
    /// Takes a first pin, unless the work may not be entered or has been seen before.
    pub(super) fn admit(&mut self, entry: &mut Entry, brief: &Brief, pin: &Pin) -> Result<(), Refusal> {
        let mut pinned = Entry { pull: None, other_pulls: Vec::new(), ..entry.clone() };
        if let Some(pull) = &pin.pull {
            self.admits(brief, pull)?;
            self.identify(&mut pinned, brief, pull);
        }
        for pull in pin.parts.iter().filter_map(|part| part.pull.as_ref()) {
            self.admits(brief, pull)?;
            if let Some(later) = pin.pull.as_ref().filter(|_| brief.pays_author) {
                brief.joins(later, pull)?;
                // Or a maintainer could write their own line into an author's later work, and have the earlier paid to it.
                let mut alone = pinned.clone();
                // All deleted accounts look alike, so the later one's first author does not stand for this one's.
                alone.author = None;
                self.identify(&mut alone, brief, pull);
                let payees = [self.state.payee(&pinned), self.state.payee(&alone)];
                ensure(payees == [Some(self.caller); 2], Refusal::OnlyPayeeJoins)?;
                self.keep_first_line(&alone);
            }
            // Under a former name of its repository, one pull request has a second link.
            if !pinned.pulls().contains(&pull.id()) {
                pinned.other_pulls.push(pull.id());
            }
        }
        let merged_at = pin.pull.as_ref().and_then(|pull| brief.merge_of_all(pull, &pin.parts).ok());
        pinned.merge = merged_at.map(|at| Merge { at, recorded_at: self.state.now });
        for pull in pinned.pulls() {
            // A revision is not asked again, or the creator could keep it out by paying a friend 1 wei.
            let is_revision = entry.pulls().contains(&pull);
            let line = self.first_line(pull).filter(|_| brief.pays_author);
            ensure(
                is_revision || !self.state.is_used_up(&pinned, pull, brief.pays_author, line),
                Refusal::PullAlreadyUsed,
            )?;
        }
        let judged = self.store.get(&self.judged_work(brief, entry.index(), pin));
        let is_merged_since = |it: Entry| pinned.merge.is_some() && it.was_heard_unmerged();
        ensure(
            judged.is_none_or(|it| self.state.entry(it).is_some_and(is_merged_since)),
            Refusal::AlreadyJudged,
        )?;
        if let Some(pull) = &pin.pull {
            self.observe(entry, brief, pull, &pin.parts);
        }
        (entry.is_pinned, entry.pull, entry.other_pulls) = (true, pinned.pull, pinned.other_pulls);
        Ok(())
    }

    /// Whether the pull request may be entered. A line that the case has pinned counts, although it was edited out.
    pub(super) fn admits(&self, brief: &Brief, pull: &PinnedPull) -> Result<(), Refusal> {
        let mut pull = pull.clone();
        if brief.pays_author {
            pull.worker = self.first_line(pull.id()).or(pull.worker);
        }
        brief.admits(&pull)
    }

    fn first_line(&self, pull: PullId) -> Option<Address> {
        self.store.get(&keys::first_line(self.state.case.id, pull))
    }

    /// The record that says whether this version of the work has had its verdict.
    pub(super) fn judged_work(&self, brief: &Brief, index: usize, pin: &Pin) -> Slot<EntryNumber> {
        let of_pull = |pull: &PinnedPull| [pull.id().packed(), pull.head.packed()].concat();
        let mut version = match (&pin.pull, brief.evidence) {
            (Some(pull), _) => of_pull(pull),
            (None, EvidenceKind::Text) if !brief.proof_text.is_empty() => brief.proof_text.packed(),
            (None, _) if !pin.parts.is_empty() => Vec::new(),
            (None, _) => [brief.proof_url.packed(), pin.packed()].concat(),
        };
        if brief.pays_author {
            // Merged work gets one verdict alone and one with earlier work, whichever that is.
            version.push(pin.parts.is_empty().into());
        } else {
            for part in &pin.parts {
                version.extend(part.pull.as_ref().map_or_else(|| part.packed(), of_pull));
            }
        }
        keys::judged_work(&self.state.case, index, &version)
    }

    /// A ruling on work that had no verdict takes the place of one, if it was on merged work or gave a part.
    /// Only the call that ends the entry says so, since the terms may be amended after that.
    pub(super) fn bar_what_jurors_decided(&mut self) {
        for entry in self.state.entries.iter().filter(|entry| entry.judging.is_none()) {
            let gave_part =
                entry.has_ended_as(EndReason::Paid) || entry.has_ended_as(EndReason::PaidElsewhere);
            if !entry.is_live()
                && (gave_part || !entry.was_heard_unmerged())
                && entry.hearing.as_ref().is_some_and(|it| it.ruling.is_some())
                && self.state.records.entry(entry.number).is_some_and(|stored| stored.is_live())
                && let Some(pin) = self.work(entry).pin
            {
                self.writes
                    .put(&self.judged_work(&self.brief(entry, ""), entry.index(), &pin), &entry.number);
            }
        }
    }

    /// Sets which pull request the entry is and, where that decides it, whom it pays.
    pub(super) fn identify(&self, entry: &mut Entry, brief: &Brief, pull: &PinnedPull) {
        let id = pull.id();
        entry.pull = Some(id);
        if brief.pays_author {
            // The first author stays, so that deleting the account does not undo its link.
            entry.author = entry.author.take().or(pull.payable_author().cloned());
            entry.address = self.first_line(id).or(pull.worker);
        }
    }

    /// From now on the case knows this worker line for the pull request, however its description is edited.
    fn keep_first_line(&mut self, entry: &Entry) {
        if let (Some(id), Some(line)) = (entry.pull, entry.address)
            && self.first_line(id).is_none()
        {
            self.writes.put(&keys::first_line(self.state.case.id, id), &line);
        }
    }

    /// Records what validators saw of the entry's pull request, and of the parts that go with it.
    pub(super) fn observe(&mut self, entry: &mut Entry, brief: &Brief, pull: &PinnedPull, parts: &[Part]) {
        self.identify(entry, brief, pull);
        // A former name leads to the repository only until somebody, such as the link's sender, takes that name.
        if !brief.repository.is_empty() {
            entry.url = with_repository(&entry.url, &pull.repository);
        }
        if brief.pays_author {
            self.keep_first_line(entry);
        }
        let (state, subject) = (&mut self.state, Subject::of(entry));
        state.case.target = brief.target_for(pull);
        if state.case.worked_in.is_empty() && brief.repository.is_empty() {
            state.case.worked_in = pull.repository.to_ascii_lowercase();
        }
        if entry.merge.is_some() || !brief.counts_merges() {
            return;
        }
        match brief.merge_of_all(pull, parts) {
            Ok(at) => {
                // A merge shortens the window, which must not end it before anyone could know.
                if entry.percent() > 0 {
                    // After a hearing the window is over for the parties, but not for rivals.
                    let milestone = &state.case.milestones[entry.index()];
                    let for_rivals =
                        state.case.window_end(milestone, entry.window_from, false, entry.percent());
                    let end = state.case.window_ends_at(entry).unwrap_or(for_rivals);
                    entry.window_from = state.now.min(end - state.case.terms.window(true, entry.percent()));
                }
                (entry.merge, entry.closed_at) = (Some(Merge { at, recorded_at: state.now }), None);
                entry.proposals.clear();
                if entry.is_live() {
                    state.forget_silent_hearing(entry);
                    state.wait_for_verdict(entry.index());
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
