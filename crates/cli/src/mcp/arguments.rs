//! What the tools take.

use anyhow::{Context, Error, Result, bail, ensure};
use client::Address;
use escrow::{Action, CaseFile, CaseId, Direction, EntryNumber, Member, Proof, Time};
use rmcp::model::JsonObject;
use rmcp::schemars::{self, JsonSchema};
use serde::Deserialize;
use serde_json::Value;
use workflow::outbox::{EntryName, Step};
use workflow::{input, terms};

use super::manifest::amendment_id;
use crate::input::terms::explain;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Wanted {
    /// Words of the title, repository, description or criteria, #7, a party's address, or the link to a repository or a source issue.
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
pub(super) struct Reading {
    /// The case's id.
    pub(super) case: CaseId,
    /// Only this milestone, counted from 1, and its entries.
    pub(super) milestone: Option<u32>,
    /// Only this entry, and its milestone.
    pub(super) entry: Option<EntryNumber>,
    /// The next_offset of an earlier result, for more of the entries.
    #[serde(default)]
    pub(super) offset: usize,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Challenge {
    /// The case's id.
    case: CaseId,
    /// Counted from 1. Needed when the case has several, unless the entry is named.
    milestone: Option<u32>,
    /// The entry's number in the manifest's entries. By default it is this account's own.
    entry: Option<EntryNumber>,
    /// In place of entry: its link, or its pull request's number.
    url: Option<String>,
    /// What the jurors should consider, in at most 1000 characters.
    grounds: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Flag {
    /// The case's id.
    case: CaseId,
    /// Counted from 1. Needed when the case has several, unless the entry is named.
    milestone: Option<u32>,
    /// The entry's number in the manifest's entries. By default it is the front-runner.
    entry: Option<EntryNumber>,
    /// In place of entry: its link, or its pull request's number.
    url: Option<String>,
    /// What the jurors should consider, in at most 1000 characters.
    grounds: String,
    /// Which way the payout should move: "up" or "down". The default is down, unless it is 0.
    direction: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Agreement {
    /// The case's id.
    case: CaseId,
    /// Counted from 1. Needed when the case has several, unless the entry is named.
    milestone: Option<u32>,
    /// The entry's number in the manifest's entries. By default it is this account's own.
    entry: Option<EntryNumber>,
    /// In place of entry: its link, or its pull request's number.
    url: Option<String>,
    /// The worker's part of the reward, from 0 to 100.
    percent: Option<u8>,
    /// In place of percent: take this account's offer back.
    #[serde(default)]
    retract: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Amendment {
    /// The case's id.
    pub(super) case: CaseId,
    /// The id of the manifest's amendment, to agree to it.
    agree: Option<String>,
    /// In place of agree: turn the proposed terms down, or take them back.
    #[serde(default)]
    decline: bool,
    /// In place of agree: the terms to change, as TOML, such as: deadline = "30d", or for milestone 2: due = "2=30d"
    propose: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Team {
    /// The case's id.
    case: CaseId,
    /// Their percentages add up to 100.
    members: Vec<Share>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
struct Share {
    address: String,
    percent: u8,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Work {
    /// The case's id.
    pub(super) case: CaseId,
    /// Counted from 1. Needed when the case has several.
    pub(super) milestone: Option<u32>,
    /// The pull request, issue or page. A pull request's number is enough if the case has a repository. A hire takes up to 10 links with spaces between, also to commits, files and folders. A merge bounty takes your earlier merged pull requests beside a later one.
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
    /// The pull request, issue or page. A pull request's number is enough if the case has a repository. A hire takes up to 10 links with spaces between, also to commits, files and folders. A merge bounty takes your earlier merged pull requests beside a later one.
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

impl Challenge {
    pub(super) fn step(self, action: impl FnOnce(String) -> Action) -> Result<Step> {
        let Self { case, milestone, entry, url, grounds } = self;
        OnEntry { case, milestone, entry, url }.step(action(grounds))
    }
}

impl Flag {
    pub(super) fn step(self) -> Result<Step> {
        let Self { case, milestone, entry, url, grounds, direction } = self;
        let direction = direction
            .map(|it| Direction::from_name(&it).context("The direction is up or down."))
            .transpose()?;
        OnEntry { case, milestone, entry, url }.step(Action::Flag { grounds, direction })
    }
}

impl Agreement {
    pub(super) fn step(self) -> Result<Step> {
        let Self { case, milestone, entry, url, percent, retract } = self;
        ensure!(percent.is_some() != retract, "Give either percent, or retract: true.");
        OnEntry { case, milestone, entry, url }.step(Action::Agree { payout: percent })
    }
}

impl Amendment {
    pub(super) fn step(self, case: &CaseFile, now: Time) -> Result<Step> {
        let proposed = || case.amendment.as_ref().context("Nobody has proposed other terms for this case.");
        let terms = match (self.agree, self.decline, self.propose) {
            (Some(id), false, None) => {
                ensure!(
                    id.trim() == amendment_id(proposed()?),
                    "Those are not the terms that are proposed now. Read the manifest again."
                );
                proposed()?.clone()
            }
            (None, true, None) => proposed().map(|_| case.terms.clone())?,
            (None, false, Some(text)) => {
                terms::from_toml(&text).map_err(Error::msg)?.amend(case, now).map_err(explain)?
            }
            _ => bail!("Give one of agree, decline and propose."),
        };
        Ok(Step {
            seen: Some(Box::new(case.clone())),
            ..Step::new(case.id, None, Action::Amend(Box::new(terms)))
        })
    }
}

impl Team {
    /// The spend limit does not count pay, so a stranger's text must not be able to send it elsewhere.
    pub(super) fn step(self, me: Address, teammates: &[Address]) -> Result<Step> {
        let member = |Share { address, percent }| {
            let address = input::address(&address).map_err(Error::msg)?;
            ensure!(
                address == me || teammates.contains(&address),
                "Nothing was sent: {address} is no teammate. Only the operator can make it one, with --teammate."
            );
            Ok(Member { address, percent })
        };
        Ok(Step::new(
            self.case,
            None,
            Action::SetTeam(self.members.into_iter().map(member).collect::<Result<_>>()?),
        ))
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
            ("case" | "milestone" | "entry" | "limit" | "offset", Value::String(text)) => {
                input::case_number(&text).map_or(text.into(), Value::from)
            }
            ("percent", Value::String(text)) => input::percent(&text).map_or(text.into(), Value::from),
            ("members", Value::Array(members)) => members
                .into_iter()
                .map(|it| if let Value::Object(fields) = it { leniently(fields) } else { it })
                .collect(),
            ("min_reward" | "url", Value::Number(number)) => number.to_string().into(),
            (_, value) => value,
        };
        Some((name, value))
    };
    Value::Object(arguments.into_iter().filter_map(read).collect())
}
