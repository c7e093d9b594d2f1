//! What the tools take.

use anyhow::{Result, ensure};
use escrow::{Action, CaseId, EntryNumber, Proof};
use rmcp::model::JsonObject;
use rmcp::schemars::{self, JsonSchema};
use serde::Deserialize;
use serde_json::Value;
use workflow::input;
use workflow::outbox::{EntryName, Step};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Wanted {
    /// Words of the title or repository, #7, a party's address, or the link to a source issue.
    pub(super) query: Option<String>,
    /// Only this repository, as owner/name or a link; or those with this in their name.
    pub(super) repository: Option<String>,
    /// The least reward, in GEN, such as "1.5".
    pub(super) min_reward: Option<String>,
    /// List this account's own cases, in any status, instead of the open ones.
    #[serde(default)]
    pub(super) mine: bool,
    /// How many to list, richest first. The default is 20 and the most 100.
    pub(super) limit: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct OnCase {
    /// The case's id.
    pub(super) case: CaseId,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct OnEntry {
    /// The case's id.
    pub(super) case: CaseId,
    /// Counted from 1. Needed when the case has several, unless the entry is named.
    pub(super) milestone: Option<u32>,
    /// The entry's number in the manifest's entries. By default it is this account's own, else the front-runner, else the latest.
    pub(super) entry: Option<EntryNumber>,
    /// In place of entry: its link, or its pull request's number.
    pub(super) url: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Answer {
    /// The case's id.
    case: CaseId,
    /// Counted from 1. Needed when the case has several, unless the entry is named.
    milestone: Option<u32>,
    /// The entry's number in the manifest's entries. By default it is this account's own, else the one in a hearing.
    entry: Option<EntryNumber>,
    /// In place of entry: its link, or its pull request's number.
    url: Option<String>,
    /// What the jurors should consider, in at most 1000 characters.
    grounds: Option<String>,
    /// In place of grounds: say nothing, so that the jurors' votes need not wait for this account.
    #[serde(default)]
    pass: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Work {
    /// The case's id.
    pub(super) case: CaseId,
    /// Counted from 1. Needed when the case has several.
    pub(super) milestone: Option<u32>,
    /// The pull request, issue or page. A pull request's number is enough if the case has a repository.
    #[serde(default)]
    pub(super) url: String,
    /// The work itself for text evidence, or a note beside a link.
    #[serde(default)]
    pub(super) text: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct WorkOrEntry {
    /// The case's id.
    case: CaseId,
    /// Counted from 1. Needed when the case has several, unless the entry is named.
    milestone: Option<u32>,
    /// The pull request, issue or page. A pull request's number is enough if the case has a repository.
    #[serde(default)]
    url: String,
    /// The work itself for text evidence, or a note beside a link.
    #[serde(default)]
    text: String,
    /// In place of url and text: an entry's number in the manifest's entries.
    entry: Option<EntryNumber>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Login {
    /// The GitHub account that writes the pull requests.
    pub(super) login: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Gist {
    /// The link to the public gist.
    pub(super) url: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Nothing {}

impl OnEntry {
    pub(super) fn step(self, action: Action) -> Result<Step> {
        let link = self.url.filter(|url| !url.trim().is_empty());
        ensure!(self.entry.is_none() || link.is_none(), "Give entry or url, not both.");
        let entry = self.entry.map(EntryName::Number).or(link.map(EntryName::Link));
        Ok(Step { entry, ..Step::new(self.case, self.milestone, action) })
    }
}

impl Answer {
    pub(super) fn step(self) -> Result<Step> {
        let Self { case, milestone, entry, url, grounds, pass } = self;
        let grounds = grounds.filter(|grounds| !grounds.trim().is_empty());
        ensure!(grounds.is_some() != pass, "Give either grounds, or pass: true.");
        OnEntry { case, milestone, entry, url }.step(Action::Answer { text: grounds.unwrap_or_default() })
    }
}

impl Work {
    pub(super) fn step(self) -> Step {
        Step::new(self.case, self.milestone, Action::Submit(Proof { url: self.url, text: self.text }))
    }
}

impl WorkOrEntry {
    pub(super) fn step(self) -> Step {
        let Self { case, milestone, url, text, entry } = self;
        Step { entry: entry.map(EntryName::Number), ..Work { case, milestone, url, text }.step() }
    }
}

/// Models write null for what they leave out, and do not tell `7` from `"7"`.
pub(super) fn leniently(arguments: JsonObject) -> Value {
    let read = |(name, value): (String, Value)| {
        let value = match (name.as_str(), value) {
            (_, Value::Null) => return None,
            ("case" | "milestone" | "entry" | "limit", Value::String(text)) => {
                input::case_number(&text).map_or(text.into(), Value::from)
            }
            ("min_reward" | "url", Value::Number(number)) => number.to_string().into(),
            (_, value) => value,
        };
        Some((name, value))
    };
    Value::Object(arguments.into_iter().filter_map(read).collect())
}
