//! What the audit has seen of a case and its entries, and what follows from that.

use std::collections::BTreeMap;

use alloy_primitives::Address;
use escrow::{CaseFile, EntryNumber, EvidenceKind, Member, Terms, Time};

use super::call::Payment;
use super::sitting::{HEARING, Sitting};
use crate::{DAY, Forge, Step};

pub(crate) const NOTICE: u64 = 14 * DAY;
/// To get a verdict or a hearing, after a merge is recorded and after a cancellation's date.
pub(crate) const VERDICT_TIME: u64 = 5 * DAY;

#[derive(Clone, Default)]
pub(crate) struct SeenCase {
    pub(crate) entries: BTreeMap<EntryNumber, SeenEntry>,
    /// By repository and pull request.
    first_lines: BTreeMap<(u64, u64), Address>,
    pub(crate) teams: BTreeMap<Address, Vec<Member>>,
    /// The payout that each party last named, by milestone and entry.
    pub(super) consents: BTreeMap<(usize, Option<EntryNumber>, Address), Option<u8>>,
    /// The date that the creator's cancelling fixed.
    pub(crate) canceled: Option<Time>,
    /// The date that each co-funder's leaving fixed.
    pub(crate) leaving: BTreeMap<Address, Time>,
}

#[derive(Clone, Default)]
pub(crate) struct SeenEntry {
    pub(super) index: usize,
    pub(crate) entered_at: Time,
    pub(super) sender: Address,
    /// Who entered it for themselves at the start, and who did so later.
    pub(super) first_owner: Option<Address>,
    pub(super) later_owners: Vec<Address>,
    pub(super) follows_pull: bool,
    pub(crate) pull: Option<u64>,
    /// The other pull requests that it was handed in with.
    pub(super) others: Vec<u64>,
    pub(super) author: Option<u64>,
    /// Its sender or, where the pay follows the pull request, the first worker line.
    pub(super) address: Option<Address>,
    /// When validators first read its pull request as merged, as closed, and as hidden after a merge.
    pub(crate) merge_seen_at: Option<Time>,
    pub(crate) close_seen_at: Option<Time>,
    pub(super) hidden_seen_at: Option<Time>,
    pub(crate) verdict: Option<SeenVerdict>,
    pub(crate) hearing: Option<Sitting>,
    /// Whether it has ever had a verdict or a hearing.
    pub(crate) was_weighed: bool,
    /// Whether its payee has accepted the present verdict.
    pub(crate) is_accepted: bool,
    /// The payout that its payee of the time last named.
    pub(crate) agreed: Option<u8>,
}

#[derive(Clone)]
pub(crate) struct SeenVerdict {
    pub(crate) at: Time,
    pub(crate) percent: u8,
    pub(crate) head: Option<String>,
}

pub(crate) fn is_merge_bounty(terms: &Terms) -> bool {
    let is_open_for_pulls = terms.assignee.is_none() && terms.evidence == EvidenceKind::Pull;
    is_open_for_pulls && !terms.repository.is_empty() && terms.must_be_merged
}

/// When the project merged this pull request: into the case's branch, after it opened, and in its own right.
pub(crate) fn merged_at(forge: &Forge, case: &CaseFile, number: u64) -> Option<Time> {
    let (pull, terms) = (&forge.pulls[&number], &case.terms);
    let repository = &forge.repositories[&pull.repository_id];
    let has_name = repository.name == terms.repository || repository.former_names.contains(&terms.repository);
    let is_in_place = terms.repository_id.map_or(has_name, |id| id == pull.repository_id);
    let branch = if terms.branch.is_empty() { &repository.default_branch } else { &terms.branch };
    pull.merged_at
        .filter(|at| is_in_place && pull.branch == *branch && *at >= case.created_at && !pull.is_copy)
}

impl SeenEntry {
    pub(crate) fn ruling(&self, now: Time) -> Option<u8> {
        self.hearing.as_ref()?.ruling(now)
    }

    pub(crate) fn is_in_hearing(&self, now: Time) -> bool {
        self.hearing.as_ref().is_some_and(|it| it.is_open(now))
    }

    /// The payout that jurors, validators or a silent hearing on hidden work have given it.
    pub(crate) fn standing(&self, now: Time) -> Option<u8> {
        let end = self.hearing.as_ref().map(|it| it.opened_at + HEARING).filter(|end| now >= *end);
        let is_unreadable = end.zip(self.hidden_seen_at).is_some_and(|(end, hidden)| hidden < end);
        self.ruling(now).or(self.verdict.as_ref().map(|it| it.percent)).or(is_unreadable.then_some(100))
    }

    pub(super) fn await_verdict(&mut self) {
        (self.verdict, self.hearing, self.is_accepted) = (None, None, false);
    }
}

impl SeenCase {
    /// Notes what the forge showed when validators read an entry's pull request.
    pub(super) fn note_reading(&mut self, entry: EntryNumber, number: u64, file: &CaseFile, step: &Step) {
        let (seen, forge) = (self.entries.entry(entry).or_default(), &step.validators.forge);
        let pull = &forge.pulls[&number];
        if seen.follows_pull {
            let author = pull.author.as_ref().filter(|_| !pull.is_by_bot);
            seen.author = seen.author.or(author.map(|author| author.id));
            let id = (pull.repository_id, number);
            seen.address = self.first_lines.get(&id).copied().or(pull.worker);
            self.first_lines.extend(seen.address.map(|line| (id, line)));
        }
        seen.pull = Some(number);
        if seen.others.iter().chain([&number]).all(|number| merged_at(forge, file, *number).is_some()) {
            seen.merge_seen_at.get_or_insert(step.now);
        } else if pull.is_closed || pull.merged_at.is_some() {
            seen.close_seen_at.get_or_insert(step.now);
        }
    }

    /// Joining pins the worker line of the earlier work too.
    pub(super) fn note_line(&mut self, forge: &Forge, number: u64) {
        let pull = &forge.pulls[&number];
        if let Some(line) = pull.worker {
            self.first_lines.entry((pull.repository_id, number)).or_insert(line);
        }
    }

    pub(super) fn first_line(&self, forge: &Forge, number: u64) -> Option<Address> {
        self.first_lines.get(&(forge.pulls[&number].repository_id, number)).copied()
    }

    /// The payout that every funder has named for this payment's entry.
    pub(crate) fn funders_word(&self, file: &CaseFile, payment: &Payment) -> Option<u8> {
        let word_of = |funder| self.word_of(payment, funder);
        let word = word_of(file.creator)?;
        file.funders.iter().all(|funder| word_of(funder.address) == Some(word)).then_some(word)
    }

    pub(crate) fn word_of(&self, payment: &Payment, party: Address) -> Option<u8> {
        self.consents.get(&(payment.index, payment.entry, party)).copied().flatten()
    }

    /// The date that a cancellation or a passed deadline has fixed.
    pub(crate) fn closing_date(&self, terms: &Terms, now: Time) -> Option<Time> {
        self.canceled.or(terms.deadline.filter(|deadline| now > *deadline).map(|deadline| deadline + NOTICE))
    }
}
