//! This browser's transactions on this network. Each has a storage key of its own, so tabs never overwrite
//! each other's, and each is saved before it is sent, so a reload resumes it.

use client::{Record, State, Until};
use escrow::{ActionKind, CaseId};
use leptos::prelude::*;

use super::{Session, load_signer};
use crate::browser::spawn;
use crate::browser::storage::Store;

/// Finished transactions beyond this many are forgotten, oldest first, to leave room for new ones.
const KEPT: usize = 500;

/// What a transaction was about.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Subject {
    pub(crate) case: Option<CaseId>,
    pub(crate) milestone: Option<u32>,
    pub(crate) action: Option<ActionKind>,
    /// Who judged in a sandbox: `checker`, `model` or `hand`. Otherwise empty.
    pub(crate) judge: String,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entry {
    pub(crate) record: Record,
    pub(crate) subject: Subject,
    /// The wall clock in milliseconds when it was first saved, which orders the history.
    position: u64,
}

impl Entry {
    fn load(key: &str) -> Option<Self> {
        let [record, position, case, milestone, action, judge] =
            Store::Browser.load(key).ok()?.try_into().ok()?;
        let (case, milestone, action) =
            (case.parse().ok(), milestone.parse().ok(), ActionKind::from_name(&action));
        let subject = Subject { case, milestone, action, judge };
        Some(Self { record: Record::load(&record).ok()?, subject, position: position.parse().ok()? })
    }

    fn items(&self) -> [String; 6] {
        let number = |number: Option<u64>| number.map(|number| number.to_string()).unwrap_or_default();
        let Subject { case, milestone, action, judge } = self.subject.clone();
        let action = action.map(ActionKind::name).unwrap_or_default().into();
        [
            self.record.save(),
            self.position.to_string(),
            number(case),
            number(milestone.map(u64::from)),
            action,
            judge,
        ]
    }

    pub(crate) fn is_waiting(&self) -> bool {
        self.record.state() == State::Waiting
    }
}

impl Session {
    /// The latest transaction from this browser that judged a milestone, for its validators' votes.
    pub(crate) fn last_judging(self, case: CaseId, milestone: u32) -> Option<Entry> {
        let contract = self.contract.get();
        let judged = |Entry { record, subject, .. }: &&Entry| {
            (record.contract, subject.case, subject.action)
                == (contract, Some(case), Some(ActionKind::Evaluate))
                && subject.milestone.unwrap_or(1) == milestone
                && matches!(record.state(), State::Succeeded(_))
        };
        self.history.read().iter().find(judged).cloned()
    }

    pub(super) fn history_prefix(self) -> String {
        format!("wire.{}/", self.place.scope())
    }

    fn history_key(self, record: &Record) -> String {
        format!("{}{}", self.history_prefix(), record.key)
    }

    pub(super) fn load_history(self) {
        self.history.write().clear();
        for entry in Store::Browser.keys(&self.history_prefix()).iter().filter_map(|key| Entry::load(key)) {
            self.show_entry(entry);
        }
        let history = self.history.read_untracked();
        for old in history.iter().skip(KEPT).filter(|entry| entry.record.is_final()) {
            Store::Browser.remove(&self.history_key(&old.record));
        }
    }

    /// Takes over what another tab stored under a key, and says whether that changed anything on the chain.
    pub(super) fn reload_entry(self, key: &str) -> bool {
        let settled = || {
            self.history
                .read_untracked()
                .iter()
                .map(|entry| usize::from(entry.record.stage.is_decided()) + usize::from(!entry.is_waiting()))
                .sum::<usize>()
        };
        let before = settled();
        match Entry::load(key) {
            Some(entry) => self.show_entry(entry),
            None => self.history.write().retain(|entry| self.history_key(&entry.record) != key),
        }
        settled() != before
    }

    fn show_entry(self, entry: Entry) {
        let mut history = self.history.write();
        history.retain(|other| other.record.key != entry.record.key);
        let at = history.partition_point(|other| other.position > entry.position);
        history.insert(at, entry);
    }

    pub(super) fn save_entry(self, record: &Record, subject: &Subject) -> Result<(), String> {
        let known = self
            .history
            .read_untracked()
            .iter()
            .find(|entry| entry.record.key == record.key)
            .map(|entry| entry.position);
        let position = known.unwrap_or_else(|| js_sys::Date::now() as u64);
        let entry = Entry { record: record.clone(), subject: subject.clone(), position };
        Store::Browser.save(&self.history_key(record), &entry.items())?;
        self.show_entry(entry);
        Ok(())
    }

    /// Forgets the transactions to which nothing more can happen.
    pub(crate) fn clear_history(self) {
        for entry in self.history.read_untracked().iter().filter(|entry| entry.record.is_final()) {
            Store::Browser.remove(&self.history_key(&entry.record));
        }
        self.load_history();
    }

    /// Follows every transaction without an outcome that nothing in this tab is following. Of those that only
    /// await finalization, it looks once at the oldest few, if the node's limits leave room.
    pub(crate) fn resume_history(self, looks: usize) {
        let history = self.history.read_untracked();
        let looks = match looks {
            _ if self.place.is_in_browser() => usize::MAX,
            _ if self.client().has_room_to_spare() => looks,
            _ => 0,
        };
        let unfinalized =
            history.iter().rev().filter(|entry| !entry.is_waiting() && !entry.record.is_final());
        for entry in history.iter().filter(|entry| entry.is_waiting()).chain(unfinalized.take(looks)) {
            if let Some(following) = Following::start(self, &entry.record) {
                let record = entry.record.clone();
                spawn(async move {
                    if let Ok(signer) = load_signer().await {
                        (signer.resume)(self, record, following).await;
                    }
                });
            }
        }
    }

    pub(super) async fn resume(self, record: Record, _following: Following) {
        // The tab that signs holds this lock until it has sent, and its copy is newer than ours.
        if !record.stage.is_decided() {
            drop(self.lock_for_sending(record.from).await);
        }
        let Some(Entry { mut record, subject, .. }) = Entry::load(&self.history_key(&record)) else { return };
        let (client, save) = (self.client(), |record: &Record| self.save_entry(record, &subject));
        if record.state() == State::Waiting {
            for until in [Until::Decided, Until::Done] {
                if !until.is_met_by(&record) && client.follow(&mut record, until, &save).await.is_ok() {
                    self.refresh();
                }
            }
        } else if self.place.is_in_browser() {
            let _ = client.follow(&mut record, Until::Final, &save).await;
        } else {
            client.gather();
            if client.step(&mut record).await.is_ok() {
                let _ = save(&record);
            }
        }
    }
}

/// Marks a transaction as followed by this tab, until dropped.
pub(super) struct Following(Session, client::B256);

impl Following {
    pub(super) fn start(session: Session, record: &Record) -> Option<Self> {
        let mut followed = session.followed.write_value();
        (!followed.contains(&record.key)).then(|| {
            followed.push(record.key);
            Self(session, record.key)
        })
    }
}

impl Drop for Following {
    fn drop(&mut self) {
        self.0.followed.write_value().retain(|key| *key != self.1);
    }
}
