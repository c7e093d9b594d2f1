//! What runs remember about an issue. A runner keeps nothing, so it is hidden in the first line of the bounty's comment.

use std::collections::{BTreeMap, BTreeSet};

use alloy_primitives::{Address, B256};
use escrow::{CaseId, Time};
use normalize::text::parse_decimal;
use serde::{Deserialize, Serialize};

use super::error::{Error, Result};
use super::limits::{FIRST_PAUSE, LONGEST_PAUSE};

const START: &str = "<!-- proofworks ";
const END: &str = " -->";
/// Format 1 is `case 7 on 0x…`, and says nothing else.
const FORMAT: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct CaseKey {
    pub(super) contract: Address,
    pub(super) id: CaseId,
}

/// A comment or an event, by an id that grows with time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Source {
    Event(u64),
    Comment(u64),
}

/// It is written before a payment is sent, so that a later run can tell whether that was made.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Paying {
    pub(super) source: Source,
    /// How many payments the account had made into the issue's cases.
    pub(super) payments: usize,
    /// The digest of the issue's text, if the payment opens a case.
    pub(super) text: Option<B256>,
}

/// A call that was tried, and is still wanted.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Try {
    pub(super) count: u32,
    pub(super) at: Time,
    /// The contract's code, if it refused.
    pub(super) code: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Journal {
    /// 1 for one that has yet to be written, or that was read from that format.
    pub(super) format: u32,
    /// Oldest first. The chain knows them too, but by a link that moving the issue changes.
    pub(super) cases: Vec<CaseKey>,
    /// The maintainer who last gave a command.
    pub(super) maintainer: Option<String>,
    last_comment: u64,
    last_event: u64,
    /// Commands up to then may have been obeyed by runs whose journal is lost.
    pub(super) unsure_until: Time,
    pub(super) paying: Option<Paying>,
    /// The cases' last change, as of a visit that left nothing undone.
    pub(super) seen_until: Time,
    /// When the last visit failed, or 0. Each failure so changes the comment, which keeps it in the schedule's sight.
    pub(super) failed_at: Time,
    /// Fees that went on entering unmerged pull requests on the latest case.
    pub(super) unmerged: u32,
    /// By GitHub account id.
    pub(super) links: BTreeMap<u64, u8>,
    /// By entry: how often its withdrawal's fee was sent.
    pub(super) fees: BTreeMap<String, u8>,
    pub(super) tries: BTreeMap<String, Try>,
    /// The notices that have been posted.
    pub(super) told: BTreeSet<String>,
}

impl CaseKey {
    /// Short, and different for each case that an issue can have.
    pub(super) fn name(self) -> String {
        format!("{}/{}", &format!("{:x}", self.contract)[..6], self.id)
    }
}

impl Journal {
    pub(super) fn is_in(comment: &str) -> bool {
        comment.strip_prefix(START).is_some_and(|rest| rest.starts_with('{') || rest.starts_with("case "))
    }

    pub(super) fn read(comment: &str) -> Result<Self> {
        let text = comment.strip_prefix(START).and_then(|rest| rest.split_once(END)).unwrap_or_default().0;
        let journal = match text.split(' ').collect::<Vec<_>>()[..] {
            ["case", id, "on", contract] => parse_decimal(id)
                .zip(contract.parse().ok())
                .map(|(id, contract)| Self { cases: vec![CaseKey { contract, id }], ..Self::default() }),
            _ => serde_json::from_str(text).ok().filter(|it: &Self| it.format == FORMAT),
        };
        journal.ok_or(Error::JournalUnreadable)
    }

    /// Whether it knows which commands have been obeyed.
    pub(super) fn is_whole(&self) -> bool {
        self.format == FORMAT
    }

    pub(super) fn line(&self) -> String {
        let json = serde_json::to_string(&Self { format: FORMAT, ..self.clone() }).unwrap_or_default();
        format!("{START}{}{END}", json.replace('>', "\\u003e"))
    }

    pub(super) fn has_handled(&self, source: Source) -> bool {
        match source {
            Source::Comment(id) => id <= self.last_comment,
            Source::Event(id) => id <= self.last_event,
        }
    }

    pub(super) fn mark_handled(&mut self, source: Source) {
        match source {
            Source::Comment(id) => self.last_comment = self.last_comment.max(id),
            Source::Event(id) => self.last_event = self.last_event.max(id),
        }
        self.paying.take_if(|paying| paying.source == source);
    }

    pub(super) fn is_paused(&self, key: &str, now: Time) -> bool {
        let pause = |count: u32| (FIRST_PAUSE << count.saturating_sub(1).min(16)).min(LONGEST_PAUSE);
        self.tries.get(key).is_some_and(|it| it.count > 0 && now < it.at + pause(it.count))
    }

    /// Only a try that cost a fee starts a pause.
    pub(super) fn note_try(&mut self, key: &str, code: String, has_cost: bool, now: Time) {
        let tried = self.tries.entry(key.into()).or_default();
        tried.code = code;
        if has_cost {
            (tried.count, tried.at) = (tried.count + 1, now);
        }
    }
}

#[cfg(test)]
mod tests {
    use simulator::{DAY, person};

    use super::*;

    #[test]
    fn a_journal_comes_back_whole_and_cannot_end_its_comment() {
        let mut journal =
            Journal { format: FORMAT, maintainer: Some("a --> b".into()), ..Journal::default() };
        journal.mark_handled(Source::Comment(9));
        journal.paying = Some(Paying { source: Source::Event(3), payments: 1, text: Some(B256::ZERO) });
        journal.links.insert(583_231, 1);
        let line = journal.line();
        assert_eq!(line.matches("-->").count(), 1);
        assert_eq!(Journal::read(&format!("{line}\r\n\r\nText -->")), Ok(journal));
    }

    #[test]
    fn a_comment_of_format_1_names_its_case() {
        let comment = format!("<!-- proofworks case 7 on {:#x} -->\n\nThis issue has a bounty", person(1));
        let journal = Journal::read(&comment).unwrap();
        assert!(Journal::is_in(&comment) && !journal.is_whole());
        assert_eq!(journal.cases, [CaseKey { contract: person(1), id: 7 }]);
    }

    #[test]
    fn a_damaged_or_newer_journal_is_not_taken_for_an_empty_one() {
        for text in [r#"{"format":3}"#, "{}", r#"{"format":2"#, "case x on y"] {
            assert_eq!(
                Journal::read(&format!("{START}{text}{END}")),
                Err(Error::JournalUnreadable),
                "{text}"
            );
        }
    }

    #[test]
    fn a_call_that_keeps_failing_costs_a_fee_a_day_however_often_runs_start() {
        let (mut journal, mut fees) = (Journal::default(), 0);
        for now in (0..30 * DAY).step_by(60) {
            if !journal.is_paused("job", now) {
                journal.note_try("job", String::new(), true, now);
                fees += 1;
            }
        }
        assert_eq!(fees, 36);
    }
}
