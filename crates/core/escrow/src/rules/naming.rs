//! Which entry a link means.

use alloc::string::String;
use alloc::vec::Vec;

use normalize::parse_reference;
use normalize::text::{decimal, join};

use super::{Focus, Transition};
use crate::storage::keys::{self, Slot};
use crate::{
    Act, Basis, Entry, EntryNumber, EvidenceKind, Proof, Refusal, Terms, first_link, is_several, links,
};

impl Terms {
    /// What makes two entries the same work. In one repository that is the number, whatever the repository is called.
    pub(crate) fn work_name(&self, index: usize, proof: &Proof) -> String {
        let evidence = self.evidence_of(index);
        match parse_reference(first_link(&proof.url)) {
            _ if evidence == EvidenceKind::Text && !proof.text.is_empty() => proof.text.clone(),
            Ok(link) if evidence == EvidenceKind::Pull && !self.repository.is_empty() => decimal(link.number),
            _ => proof.url.clone(),
        }
    }

    /// Whether the links are a pull request with its author's earlier ones. It can have one such entry, and one alone.
    pub(crate) fn is_joined(&self, url: &str) -> bool {
        self.is_merge_bounty() && is_several(url)
    }

    /// Of two entries of the same work, these links mean the one with the greater fit.
    pub(crate) fn fit(&self, entry: &Entry, url: &str) -> (bool, bool) {
        (entry.is_live(), self.is_joined(&entry.url) == self.is_joined(url))
    }
}

/// How a piece of work stands in an entry. The latest entry is kept for each.
const ALONE: &str = "";
const JOINED: &str = "+";
const EARLIER: &str = "-";

impl Transition<'_> {
    fn entered_work(&self, index: usize, proof: &Proof, role: &str) -> Slot<EntryNumber> {
        let case = &self.state.case;
        keys::entered_work(case.id, index, &join(&[&case.terms.work_name(index, proof), role]))
    }

    fn latest_entry(&self, index: usize, proof: &Proof, role: &str) -> Option<Entry> {
        self.state.entry(self.store.get(&self.entered_work(index, proof, role))?)
    }

    /// From now on the proof means this entry.
    pub(super) fn name_entry(&mut self, index: usize, proof: &Proof, number: EntryNumber) {
        let is_joined = self.state.case.terms.is_joined(&proof.url);
        self.writes.put(&self.entered_work(index, proof, if is_joined { JOINED } else { ALONE }), &number);
        for link in links(&proof.url).skip(1).filter(|_| is_joined) {
            self.writes.put(&self.entered_work(index, &Proof::of_link(link), EARLIER), &number);
        }
    }

    /// The latest entry of this work, unless a revision has given it another link.
    pub(super) fn entry_for(&self, index: usize, proof: &Proof) -> Option<Entry> {
        let terms = &self.state.case.terms;
        let latest = |role| {
            let entry = self.latest_entry(index, proof, role)?;
            let its_own = Proof { url: entry.url.clone(), text: proof.text.clone() };
            (terms.work_name(index, &its_own) == terms.work_name(index, proof)).then_some(entry)
        };
        let fit = |entry: &Option<Entry>| entry.as_ref().map(|entry| terms.fit(entry, &proof.url));
        let (alone, joined) = (latest(ALONE), if terms.is_merge_bounty() { latest(JOINED) } else { None });
        if fit(&joined) > fit(&alone) { joined } else { alone }
    }

    /// The latest entries that have this work in them or, on a merge bounty, any of its pull requests.
    pub(super) fn entries_with(&self, index: usize, proof: &Proof) -> Vec<Entry> {
        if !self.state.case.terms.is_merge_bounty() {
            return Vec::from_iter(self.entry_for(index, proof));
        }
        let mut entries = Vec::new();
        for link in links(&proof.url) {
            for role in [ALONE, JOINED, EARLIER] {
                entries.extend(self.latest_entry(index, &Proof::of_link(link), role));
            }
        }
        entries
    }

    /// The milestone and, on a merge bounty, an entry of the caller's that has one of these pull requests in it.
    /// There is none if a payout is agreed for one of them. Links that cannot be read are refused later.
    pub(super) fn focus_on_work(&self, act: &Act, url: &str) -> Result<Focus, Refusal> {
        let (state, index) = (&self.state, self.state.case.index_of(act.milestone)?);
        let (terms, mut own) = (&state.case.terms, None);
        if terms.is_merge_bounty()
            && let Ok(proof) = terms.read_proof(index, &Proof::of_link(url))
        {
            let agreement = state.case.milestones[index].award.filter(|it| it.basis == Basis::Agreement);
            for entry in self.entries_with(index, &proof) {
                if agreement.is_some_and(|it| state.is_same_work(it, &entry)) {
                    return Ok(state.focus_on(index, None));
                }
                if state.has_raced_for(&entry, self.caller) {
                    own = Some(entry);
                }
            }
        }
        Ok(state.focus_on(index, own))
    }
}
