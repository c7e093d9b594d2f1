//! An action on a case as a user asks for it, and the call that it stands for.

use std::str::FromStr;

use alloy_primitives::Address;
use client::Reason;
use escrow::{
    Act, Action, ActionKind, CaseFile, CaseId, EntryFile, EntryNumber, Offer, Proof, Refusal, Scope, Time,
    Wei, is_several,
};
use normalize::LinkError;
use normalize::text::{parse_decimal, trim};

use crate::input;
use crate::sandbox::Ruling;

/// An action on a case.
#[derive(Clone, Debug)]
pub struct Step {
    pub case: CaseId,
    pub milestone: Option<u32>,
    /// `None` for the one that the rules take the action to mean.
    pub entry: Option<EntryName>,
    /// The revision of the terms that the user saw. `None` for that of `seen`, or else the present one.
    pub revision: Option<u32>,
    pub action: Action,
    /// `None` for the stake or bond that the case asks.
    pub value: Option<Wei>,
    /// The case as the user saw it, which spares reading it first.
    pub seen: Option<Box<CaseFile>>,
    /// Only a sandbox takes one.
    pub ruling: Option<Ruling>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EntryName {
    Number(EntryNumber),
    /// Its work, in any form that [`input::link`] reads.
    Link(String),
}

impl FromStr for EntryName {
    type Err = String;

    /// `3` and `entry 3` are entries' numbers. `#3` is a pull request's, as it is on GitHub.
    fn from_str(text: &str) -> Result<Self, String> {
        let (text, lower) = (trim(text), trim(text).to_ascii_lowercase());
        let unreadable = || "Name an entry by its number, like 3, or by its link.".to_owned();
        match parse_decimal(trim(lower.strip_prefix("entry").unwrap_or(&lower))) {
            Some(number) => {
                number.try_into().ok().filter(|it| *it > 0).map(Self::Number).ok_or_else(unreadable)
            }
            None if text.is_empty() => Err(unreadable()),
            None => Ok(Self::Link(text.into())),
        }
    }
}

impl EntryName {
    pub fn find<'a>(&self, case: &'a CaseFile, milestone: Option<u32>) -> Result<&'a EntryFile, Refusal> {
        let mut found = match self {
            Self::Number(number) => Vec::from_iter(case.entry(*number)),
            Self::Link(text) => {
                let on = |index| {
                    let url = input::link(case, index, text).ok().filter(|url| !url.is_empty())?;
                    case.entry_of_link(index, &url)
                };
                (0..case.milestones.len()).filter_map(on).collect()
            }
        };
        found.retain(|entry| milestone.is_none_or(|number| number == entry.milestone));
        match found[..] {
            [only] => Ok(only),
            [] => Err(Refusal::EntryNotFound),
            _ => Err(Refusal::MilestoneIndexRequired),
        }
    }
}

impl Step {
    pub fn new(case: CaseId, milestone: Option<u32>, action: Action) -> Self {
        Self { case, milestone, entry: None, revision: None, action, value: None, seen: None, ruling: None }
    }

    /// Takes up one of the case's offers.
    pub fn offered(case: &CaseFile, offer: &Offer, action: Action) -> Self {
        Self {
            entry: offer.entry.map(EntryName::Number),
            seen: Some(Box::new(case.clone())),
            ..Self::new(case.id, offer.milestone, action)
        }
    }

    /// The call, with the entry and the revision filled in, so that it cannot come to mean others on its way.
    /// It is an `Err` only if the entry that the step names is not there to be acted on.
    pub(super) fn resolve(&self, case: &CaseFile, from: Address, now: Time) -> Result<Act, Refusal> {
        let as_seen = self.seen.as_deref().and_then(|seen| self.act_on(seen, None, from, now).ok());
        let act = self.act_on(case, as_seen.and_then(|act| act.entry), from, now)?;
        let revision =
            self.revision.or(self.seen.as_ref().map(|seen| seen.revision)).unwrap_or(case.revision);
        Ok(Act { revision: Some(revision), ..act })
    }

    fn act_on(
        &self,
        case: &CaseFile,
        known: Option<EntryNumber>,
        from: Address,
        now: Time,
    ) -> Result<Act, Refusal> {
        let mut act = Act::new(self.case, self.milestone, self.action_on(case, from, now));
        if act.action.kind().scope() != Scope::Entry {
            return Ok(act);
        }
        act.entry = match (known, &self.entry) {
            (Some(number), _) => Some(number),
            (None, Some(name)) => Some(name.find(case, self.milestone)?.number),
            (None, None) => case.offer_for(&act, from, now).ok().and_then(|offer| offer.entry),
        };
        let entry = act.entry.and_then(|number| case.entry(number));
        act.milestone = act.milestone.or(entry.filter(|_| case.milestones.len() > 1).map(|it| it.milestone));
        // An older contract is not told the entry, and would take the call for whichever stands now.
        match case.offer_for(&act, from, now) {
            Err(refusal @ (Refusal::EntryEnded | Refusal::EntryNotFound)) if case.has_other_rules() => {
                Err(refusal)
            }
            _ => Ok(act),
        }
    }

    /// The rules tell a first submission from a revision, and a link from a text. A user need not.
    fn action_on(&self, case: &CaseFile, from: Address, now: Time) -> Action {
        let named = || Some(self.entry.as_ref()?.find(case, None).ok()?.milestone);
        // The rules refuse the call for that, whatever its work.
        let Ok(index) = case.index_of(self.milestone.or_else(named)) else { return self.action.clone() };
        match &self.action {
            Action::Submit(proof) => {
                let proof = input::proof(case, index, proof.clone());
                let (first, revision) = (Action::Submit(proof.clone()), Action::Resubmit(proof));
                let offer = |action: &Action| {
                    case.offer_for(&Act::new(self.case, self.milestone, action.clone()), from, now)
                };
                let is_revision =
                    offer(&revision).is_ok_and(|it| it.refusal.is_none() || offer(&first).is_err());
                if is_revision { revision } else { first }
            }
            Action::Resubmit(proof) => Action::Resubmit(input::proof(case, index, proof.clone())),
            Action::Award { url, percent } if !url.is_empty() => {
                let link = input::link(case, index, url).ok().filter(|link| !link.is_empty());
                // The rules know a hire's delivery only by all of its links.
                let entered = link.as_ref().and_then(|link| case.entry_of_link(index, link));
                let link = entered.filter(|_| case.terms.is_hire()).map(|entry| entry.url.clone()).or(link);
                Action::Award { url: link.unwrap_or_else(|| url.clone()), percent: *percent }
            }
            action => action.clone(),
        }
    }
}

/// The contract's refusal of a link that cannot be read, in words that name the cause, which its own do not.
pub(super) fn check_link(case: &CaseFile, act: &Act) -> client::Result<()> {
    let (Action::Submit(Proof { url, .. }) | Action::Resubmit(Proof { url, .. }) | Action::Award { url, .. }) =
        &act.action
    else {
        return Ok(());
    };
    let Ok(index) = case.index_of(act.milestone) else { return Ok(()) };
    if trim(url).is_empty() {
        return Ok(());
    }
    let links = input::read_link(case, index, url).map_err(client::Error::Refused)?;
    // Funders can name a pull request that nobody entered, but cannot put a delivery together.
    let is_unentered = || case.entry_of_link(index, &links).is_none_or(|entry| entry.url != links);
    if act.action.kind() == ActionKind::Award && is_several(&links) && is_unentered() {
        let message = LinkError::Several.sentence().into();
        return Err(client::Error::Refused(Reason { message, ..Refusal::InvalidPullUrl.into() }));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bare_number_is_an_entrys_and_one_with_a_hash_is_a_pull_requests() {
        for text in ["3", " 3\n", "entry 3", "Entry3"] {
            assert_eq!(text.parse(), Ok(EntryName::Number(3)), "{text}");
        }
        for text in ["#3", "octo/app#3", "https://github.com/Octo/app/pull/3"] {
            assert_eq!(text.parse(), Ok(EntryName::Link(text.into())));
        }
        for text in ["", " ", "0", "4294967296"] {
            assert!(text.parse::<EntryName>().is_err(), "{text}");
        }
    }
}
