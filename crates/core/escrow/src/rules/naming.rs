//! Which entry a link means.

use alloc::string::String;

use normalize::parse_reference;
use normalize::text::{decimal, join};

use super::Transition;
use crate::storage::keys::{self, Slot};
use crate::{Entry, EntryNumber, EvidenceKind, Proof, Terms, first_link, is_several};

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

impl Transition<'_> {
    fn entered_work(&self, index: usize, name: &str, is_joined: bool) -> Slot<EntryNumber> {
        keys::entered_work(self.state.case.id, index, &join(&[name, if is_joined { "+" } else { "" }]))
    }

    /// From now on the proof means this entry.
    pub(super) fn name_entry(&mut self, index: usize, proof: &Proof, number: EntryNumber) {
        let terms = &self.state.case.terms;
        let slot = self.entered_work(index, &terms.work_name(index, proof), terms.is_joined(&proof.url));
        self.writes.put(&slot, &number);
    }

    /// The latest entry of this work, unless a revision has given it another link.
    pub(super) fn entry_for(&self, index: usize, proof: &Proof) -> Option<Entry> {
        let terms = &self.state.case.terms;
        let name = terms.work_name(index, proof);
        let latest = |is_joined| {
            let entry = self.state.entry(self.store.get(&self.entered_work(index, &name, is_joined))?)?;
            let its_own = Proof { url: entry.url.clone(), text: proof.text.clone() };
            (terms.work_name(index, &its_own) == name).then_some(entry)
        };
        let fit = |entry: &Option<Entry>| entry.as_ref().map(|entry| terms.fit(entry, &proof.url));
        let (alone, joined) = (latest(false), if terms.is_merge_bounty() { latest(true) } else { None });
        if fit(&joined) > fit(&alone) { joined } else { alone }
    }

    pub(super) fn live_entry_for(&self, index: usize, proof: &Proof) -> Option<Entry> {
        self.entry_for(index, proof).filter(Entry::is_live)
    }
}
