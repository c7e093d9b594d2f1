//! The storage that the escrow asks for, and its layout in it.

pub(crate) mod keys;
mod pack;

use alloc::string::String;
use alloc::vec::Vec;

pub use keys::{Key, RecordKind};
use keys::{Slot, TextPart};
pub use pack::{Pack, Shape, Writer};

use crate::{Case, CaseId, Terms};

pub const FORMAT: u32 = 2;

/// Bytes by key. Nothing here lists or scans, so work per call does not grow with what is stored.
pub trait Store {
    /// Empty if the key was never written.
    fn read(&self, key: &Key) -> Vec<u8>;
    fn write(&mut self, key: &Key, bytes: &[u8]);
    /// Told once of each case that a call has changed, to keep a docket by.
    fn case_changed(&mut self, case: &Case);
}

impl dyn Store + '_ {
    pub(crate) fn get<T: Pack>(&self, slot: &Slot<T>) -> Option<T> {
        let bytes = self.read(&slot.0);
        (!bytes.is_empty()).then(|| T::unpack(&mut &bytes[..]))
    }

    pub(crate) fn get_or_default<T: Pack + Default>(&self, slot: &Slot<T>) -> T {
        self.get(slot).unwrap_or_default()
    }

    pub(crate) fn put<T: Pack>(&mut self, slot: &Slot<T>, record: &T) {
        self.write(&slot.0, &record.packed());
    }

    /// The stored terms with the long texts of the case, and of these milestones, put back.
    pub(crate) fn terms(&self, case: &Case, milestones: core::ops::Range<usize>) -> Terms {
        let mut terms = case.terms.clone();
        for (milestone, part, text) in terms.long_texts() {
            if milestone == 0 || milestones.contains(&(milestone as usize - 1)) {
                *text = self.get_or_default(&keys::text(case.id, milestone, part));
            }
        }
        terms
    }

    pub(crate) fn whole_terms(&self, case: &Case) -> Terms {
        self.terms(case, 0..case.milestones.len())
    }
}

/// Records that a call will store if it succeeds.
#[derive(Default)]
pub(crate) struct Writes(Vec<(Key, Vec<u8>)>);

impl Writes {
    pub(crate) fn put<T: Pack>(&mut self, slot: &Slot<T>, record: &T) {
        self.0.push((slot.0, record.packed()));
    }

    /// Takes the long texts out of the terms, and stores those that are not stored yet.
    pub(crate) fn put_texts(&mut self, store: &dyn Store, case: CaseId, terms: &mut Terms) {
        for (milestone, part, text) in terms.long_texts() {
            let (slot, text) = (keys::text(case, milestone, part), core::mem::take(text));
            if store.get_or_default(&slot) != text {
                self.put(&slot, &text);
            }
        }
    }

    pub(crate) fn commit(self, store: &mut dyn Store) {
        for (key, bytes) in self.0 {
            store.write(&key, &bytes);
        }
    }
}

impl Terms {
    /// Each text that is stored apart from the case, with its place among `keys::text`.
    pub(crate) fn long_texts(&mut self) -> Vec<(u32, TextPart, &mut String)> {
        let mut texts = alloc::vec![
            (0, TextPart::Subject, &mut self.description),
            (0, TextPart::Criteria, &mut self.criteria)
        ];
        // The rules and the docket need a link to GitHub, which is short.
        if !self.source.is_on_forge() {
            texts.push((0, TextPart::SourceUrl, &mut self.source_url));
        }
        if let Some(source) = &mut self.source_text {
            texts.push((0, TextPart::SourceTitle, &mut source.title));
            texts.push((0, TextPart::SourceText, &mut source.body));
        }
        for (number, milestone) in (1..).zip(&mut self.milestones) {
            texts.push((number, TextPart::Subject, &mut milestone.title));
            texts.push((number, TextPart::Criteria, &mut milestone.criteria));
        }
        texts
    }
}
