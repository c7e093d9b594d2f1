//! One stored transaction, and its text.

use alloy_primitives::B256;
use client::{Record, State};
use escrow::{ActionKind, CaseId, EntryNumber};
use serde::{Deserialize, Serialize};

const FORMAT: u32 = 2;
pub(super) const OPENING: &str = "OPEN";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    /// Its [`Slot::Transaction`](super::Slot).
    #[serde(skip)]
    pub name: String,
    /// A later transaction has a higher one.
    pub position: u64,
    /// The digest of its call. Format 1 kept none.
    pub call: Option<B256>,
    /// Whether whoever sent it has been told how it ended.
    pub is_reported: bool,
    pub subject: Subject,
    pub record: Record,
}

/// What a transaction was about.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Subject {
    pub case: Option<CaseId>,
    pub milestone: Option<u32>,
    pub entry: Option<EntryNumber>,
    /// An [`ActionKind`]'s name, or [`OPENING`].
    pub(super) action: Option<String>,
    /// Who judged in a sandbox: `checker`, `model` or `hand`.
    pub judge: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    entry: T,
}

/// A browser's format 1: a record's text, its position, case, milestone, action and judge.
#[derive(Deserialize)]
struct BrowserFormat1 {
    version: u32,
    items: [String; 6],
}

impl Subject {
    pub fn action(&self) -> Option<ActionKind> {
        ActionKind::from_name(self.action.as_deref()?)
    }
}

impl Entry {
    pub fn is_waiting(&self) -> bool {
        self.record.state() == State::Waiting
    }

    /// Whether a second one would cost more than a fee.
    pub(super) fn pays(&self) -> bool {
        self.record.value > 0 || self.record.deploys
    }

    /// Whether the same call would have its digest today. Format 1 kept none, and an opening that does not say that
    /// it is one was sent when terms had fewer fields.
    pub(super) fn has_current_digest(&self) -> bool {
        self.call.is_some() && (self.subject.action.is_some() || self.record.value == 0)
    }

    pub fn text(&self) -> String {
        serde_json::to_string(&Versioned { version: FORMAT, entry: self })
            .expect("an entry has only text as keys")
    }

    /// Reads any format up to this version's. `None` for other text, which must be left as it is.
    pub fn read(name: &str, text: &str) -> Option<Self> {
        let entry = match serde_json::from_str::<Versioned<Self>>(text) {
            Ok(stored) => Some(stored.entry).filter(|_| stored.version == FORMAT),
            Err(_) => Self::from_format_1(text).or_else(|| Self::from_browser_format_1(text)),
        };
        Some(Self { name: name.into(), ..entry? })
    }

    fn from_format_1(text: &str) -> Option<Self> {
        let record = Record::from_format_1(text)?;
        Some(Self {
            name: String::new(),
            position: record.created_at.saturating_mul(1000) + record.nonce.min(999),
            call: None,
            is_reported: record.stage.is_decided(),
            subject: Subject::default(),
            record,
        })
    }

    fn from_browser_format_1(text: &str) -> Option<Self> {
        let stored =
            serde_json::from_str::<BrowserFormat1>(text).ok().filter(|stored| stored.version == 1)?;
        let [record, position, case, milestone, action, judge] = stored.items;
        let given = |text: String| Some(text).filter(|text| !text.is_empty());
        let subject = Subject {
            case: case.parse().ok(),
            milestone: milestone.parse().ok(),
            entry: None,
            action: given(action),
            judge: given(judge),
        };
        Some(Self { position: position.parse().ok()?, subject, ..Self::from_format_1(&record)? })
    }
}
