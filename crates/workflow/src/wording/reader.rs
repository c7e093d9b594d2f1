//! Whom words are for, and the words for one action.

use alloy_primitives::Address;
use escrow::Time;

use crate::format;

/// Who gives a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JudgedBy {
    Unknown,
    /// The sandbox's offline checker, which is not AI.
    Checker,
    Models,
}

/// Whom the words are for.
#[derive(Clone, Copy)]
pub struct Reader {
    pub account: Address,
    pub now: Time,
    pub judged_by: JudgedBy,
    /// Writes a time in the reader's zone.
    pub moment: fn(Time) -> String,
}

impl Reader {
    pub fn in_utc(account: Address, now: Time) -> Self {
        Self { account, now, judged_by: JudgedBy::Unknown, moment: format::utc }
    }
}

/// An action as one account faces it.
pub struct Wording {
    pub label: &'static str,
    pub effect: String,
    /// What the account gives up or puts at risk.
    pub warning: Option<String>,
}

pub(super) fn says(label: &'static str, effect: impl Into<String>) -> Wording {
    Wording { label, effect: effect.into(), warning: None }
}

impl Wording {
    pub(super) fn warning(self, warning: impl Into<String>) -> Self {
        Self { warning: Some(warning.into()), ..self }
    }

    pub(super) fn warning_if(self, applies: bool, warning: impl Into<String>) -> Self {
        if applies { self.warning(warning) } else { self }
    }
}
