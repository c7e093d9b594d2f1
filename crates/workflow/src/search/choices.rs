//! The statuses and orders that a search can ask for, by the names that URLs and flags give them.

use escrow::{Status, Summary, Time, Wei};
use normalize::text::trim;

use crate::input;

/// What a case offers: what is still in escrow while it runs, and what it was worth once it has ended.
pub fn worth(case: &Summary) -> Wei {
    if case.status.is_final() { case.reward } else { case.held }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StatusChoice {
    /// Any status of a case that is still running.
    Active,
    Closed,
    /// `Open` stands for every bounty that takes entries, including those that others have claimed or entered.
    Only(Status),
}

impl StatusChoice {
    pub const ACTIVE: &str = "active";
    pub const CLOSED: &str = "closed";

    pub fn read(text: &str) -> Result<Self, String> {
        match trim(text).to_ascii_lowercase().as_str() {
            Self::ACTIVE => Ok(Self::Active),
            Self::CLOSED => Ok(Self::Closed),
            _ => input::status(text).map(Self::Only).map_err(|why| why + " Or say active or closed."),
        }
    }

    pub(super) fn covers(self, case: &Summary, now: Time) -> bool {
        let status = case.status_at(now);
        match self {
            Self::Only(Status::Open) => case.is_open(now),
            Self::Active => !status.is_final(),
            Self::Closed => status.is_final(),
            Self::Only(only) => status == only,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sort {
    #[default]
    Newest,
    Oldest,
    Updated,
    Reward,
    Due,
    Score,
}

impl Sort {
    pub const NAMED: [(&str, Self); 6] = [
        ("newest", Self::Newest),
        ("oldest", Self::Oldest),
        ("updated", Self::Updated),
        ("reward", Self::Reward),
        ("due", Self::Due),
        ("score", Self::Score),
    ];

    pub fn from_name(text: &str) -> Option<Self> {
        Self::NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(trim(text))).map(|(_, sort)| *sort)
    }

    /// Higher comes first. A case without the value comes last.
    pub(super) fn rank(self, case: &Summary) -> u128 {
        match self {
            Self::Newest => 0,
            Self::Oldest => u128::from(!case.id),
            Self::Updated => case.updated_at.into(),
            Self::Reward => worth(case),
            Self::Due => case.due.map_or(0, |due| u128::from(!due) + 1),
            Self::Score => case.score.map_or(0, |score| u128::from(score) + 1),
        }
    }
}
