//! The form's fields as they were typed. This tab keeps them until the case is sealed.

use escrow::limits::{DAY, HOUR, MILESTONES};
use escrow::{EvidenceKind, SourceKind, Terms};
use leptos::prelude::*;

use crate::browser::storage::Store;

/// How milestones' shares are written.
pub(super) const IN_PERCENT: &str = "%";
pub(super) const IN_GEN: &str = "GEN";

type Text = RwSignal<String>;

#[derive(Clone, Copy, Default)]
pub(super) struct Row {
    pub(super) title: Text,
    pub(super) criteria: Text,
    pub(super) share: Text,
}

impl Row {
    fn texts(self) -> [Text; 3] {
        [self.title, self.criteria, self.share]
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Draft {
    pub(super) source: Text,
    pub(super) link: Text,
    pub(super) title: Text,
    pub(super) description: Text,
    pub(super) criteria: Text,
    pub(super) evidence: Text,
    pub(super) reward: Text,
    pub(super) deadline: Text,
    pub(super) assignee: Text,
    pub(super) jurors: Text,
    pub(super) grading: Text,
    pub(super) revisions: Text,
    pub(super) stake: Text,
    pub(super) claim_days: Text,
    pub(super) window_hours: Text,
    pub(super) share_unit: Text,
    pub(super) must_be_merged: RwSignal<bool>,
    pub(super) checks_must_pass: RwSignal<bool>,
    pub(super) prove_authorship: RwSignal<bool>,
    pub(super) reopen_on_rejection: RwSignal<bool>,
    pub(super) track_record_bonus: RwSignal<bool>,
    /// How many of `slots` are in use: none for a plain bounty.
    pub(super) row_count: RwSignal<usize>,
    slots: [Row; MILESTONES],
}

impl Draft {
    /// What was kept under `key`, or else the defaults with whatever `start` adds.
    pub(super) fn open(key: &'static str, start: impl FnOnce(Self)) -> Self {
        let draft = Self::default();
        draft.clear();
        match Store::Tab.load(key) {
            Ok(items) if !items.is_empty() => draft.restore(items),
            _ => start(draft),
        }
        Effect::new(move |earlier: Option<()>| {
            let items = draft.items();
            if earlier.is_some() {
                // A full store costs only the copy: the fields still hold the text.
                let _ = Store::Tab.save(key, &items);
            }
        });
        draft
    }

    pub(super) fn clear(&self) {
        let terms = Terms::default();
        for text in self.texts().into_iter().chain(self.slots.iter().flat_map(|row| row.texts())) {
            text.set(String::new());
        }
        self.source.set(SourceKind::Issue.name().into());
        self.evidence.set(terms.evidence.name().into());
        self.grading.set(terms.grading.name().into());
        self.revisions.set(terms.max_revisions.to_string());
        self.stake.set(terms.stake_percent.to_string());
        self.claim_days.set((terms.claim_length / DAY).to_string());
        self.window_hours.set((terms.dispute_window / HOUR).to_string());
        self.share_unit.set(IN_PERCENT.into());
        self.must_be_merged.set(terms.must_be_merged);
        self.checks_must_pass.set(terms.checks_must_pass);
        self.prove_authorship.set(terms.prove_authorship);
        self.reopen_on_rejection.set(terms.reopen_on_rejection);
        self.track_record_bonus.set(terms.track_record_bonus);
        self.row_count.set(0);
    }

    pub(super) fn fill_example(self) {
        self.title.set("Say done".into());
        self.criteria.set("The proof text must say done".into());
        self.evidence.set(EvidenceKind::Text.name().into());
        self.reward.set("1".into());
    }

    pub(super) fn rows(&self) -> &[Row] {
        &self.slots[..self.row_count.get()]
    }

    pub(super) fn has_assignee(&self) -> bool {
        !normalize::text::trim(&self.assignee.read()).is_empty()
    }

    pub(super) fn add_row(&self) {
        // One milestone would be a plain bounty over again.
        self.resize(|| (self.rows().len() + 1).clamp(2, MILESTONES));
    }

    pub(super) fn remove_row(&self, index: usize) {
        self.resize(|| {
            for at in index..self.rows().len() {
                let next =
                    self.slots.get(at + 1).map(|row| row.texts().map(|text| text.get())).unwrap_or_default();
                self.slots[at].texts().into_iter().zip(next).for_each(|(text, next)| text.set(next));
            }
            self.rows().len() - 1
        });
    }

    /// Shares that were even stay even. Those that the user set are left alone.
    fn resize(&self, change: impl FnOnce() -> usize) {
        let even = |at: usize, count: usize| (100 / count + usize::from(at < 100 % count)).to_string();
        untrack(|| {
            let count = self.rows().len();
            let were_even =
                self.rows().iter().enumerate().all(|(at, row)| row.share.get() == even(at, count));
            let count = change();
            self.row_count.set(count);
            if were_even && self.share_unit.get() == IN_PERCENT {
                self.rows().iter().enumerate().for_each(|(at, row)| row.share.set(even(at, count)));
            }
        });
    }

    fn texts(&self) -> [Text; 16] {
        [
            self.source,
            self.link,
            self.title,
            self.description,
            self.criteria,
            self.evidence,
            self.reward,
            self.deadline,
            self.assignee,
            self.jurors,
            self.grading,
            self.revisions,
            self.stake,
            self.claim_days,
            self.window_hours,
            self.share_unit,
        ]
    }

    fn switches(&self) -> [RwSignal<bool>; 5] {
        [
            self.must_be_merged,
            self.checks_must_pass,
            self.prove_authorship,
            self.reopen_on_rejection,
            self.track_record_bonus,
        ]
    }

    fn items(&self) -> Vec<String> {
        let texts = self.texts().into_iter().chain(self.rows().iter().flat_map(|row| row.texts()));
        self.switches()
            .iter()
            .map(|switch| switch.get().to_string())
            .chain(texts.map(|text| text.get()))
            .collect()
    }

    fn restore(&self, items: Vec<String>) {
        let mut items = items.into_iter();
        self.switches().into_iter().zip(&mut items).for_each(|(switch, item)| switch.set(item == "true"));
        self.texts().into_iter().zip(&mut items).for_each(|(text, item)| text.set(item));
        self.row_count.set((items.len() / 3).min(MILESTONES));
        self.slots.iter().flat_map(|row| row.texts()).zip(items).for_each(|(text, item)| text.set(item));
    }
}
