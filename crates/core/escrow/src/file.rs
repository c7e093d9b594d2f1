//! A case with all of its records, as a client reads it.

use alloc::vec::Vec;
use core::ops::{Deref, DerefMut};

use alloy_primitives::Address;

use crate::named::named_enum;
use crate::records::{Node, NodeId, parent};
use crate::rules::{Records, State};
use crate::{
    Brief, Case, Claim, EndReason, Entry, EntryNumber, Event, EventKind, Hearing, Lead, Line, OtherRules,
    PaidPull, PartlyPaid, PinnedIssue, PinnedPull, Proof, PullId, Race, Refusal, Stage, Statement, Terms,
    Time, Verdict, Waiting, Wei, Work, links,
};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct EntryFile {
    pub entry: Entry,
    pub work: Work,
    /// The address that is linked to the entry's author.
    pub linked: Option<Address>,
    /// When that last replaced another address, or 0.
    pub link_moved_at: Time,
    /// While it races: what this creator's cases have paid its payee for each of its pull requests.
    pub paid_before: Vec<PaidPull>,
    /// The parts among that which its own milestone has paid.
    pub parts_before: Vec<PartlyPaid>,
    /// Oldest first, like the statements.
    pub verdicts: Vec<Verdict>,
    pub statements: Vec<Statement>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CaseFile {
    /// With its terms whole.
    pub case: Case,
    /// The terms that `case.amended_by` have agreed to.
    pub amendment: Option<Terms>,
    /// By number, with none missing.
    pub entries: Vec<EntryFile>,
    /// Each worker's latest, including those that have ended.
    pub claims: Vec<Claim>,
    pub timeline: Vec<Event>,
    pub ledger: Vec<Line>,
    /// Set by `at` if it closed a hearing that the contract has yet to, so that its bonds are not in the ledger.
    pub is_ahead: bool,
    /// Set by the reader of an older contract.
    pub other_rules: Option<&'static OtherRules>,
}

macro_rules! deref_to {
    ($($outer:ident.$field:ident: $inner:ident),*) => {$(
        impl Deref for $outer {
            type Target = $inner;

            fn deref(&self) -> &$inner {
                &self.$field
            }
        }

        impl DerefMut for $outer {
            fn deref_mut(&mut self) -> &mut $inner {
                &mut self.$field
            }
        }
    )*};
}

deref_to!(EntryFile.entry: Entry, CaseFile.case: Case);

named_enum! {
    /// Where an entry stands in its race.
    EntryStatus {
        Submitted = "SUBMITTED",
        /// Recorded as merged, and waiting for a verdict.
        Merged = "MERGED",
        /// Its pull request was closed, or merged in a way that does not count.
        Closed = "CLOSED",
        NeedsRevision = "NEEDS_REVISION",
        Appealed = "APPEALED",
        Approved = "APPROVED",
        Partial = "PARTIAL",
        Rejected = "REJECTED",
        /// The funders' award waits for its rivals.
        Awarded = "AWARDED",
        /// Named by a funder for an award that others have yet to agree to.
        Nominated = "NOMINATED",
        Paid = "PAID",
        PartiallyPaid = "PARTIALLY_PAID",
        /// Paid, and waiting for its author to link their account.
        Held = "HELD",
        /// Its author never linked their account, so the pay went back to the funders.
        Unclaimed = "UNCLAIMED",
        /// Ended unpaid by the parties' agreement, or as stuck.
        Refunded = "REFUNDED",
        Withdrawn = "WITHDRAWN",
        Voided = "VOIDED",
        /// Its milestone was settled without it, or another paid for its pull request.
        Outrun = "OUTRUN",
    }
}

impl EntryFile {
    /// Who was paid, or would be now. `None` for an author with no address.
    pub fn payee(&self) -> Option<Address> {
        self.linked.or(self.address)
    }

    pub fn pinned_pull(&self) -> Option<&PinnedPull> {
        self.work.pin.as_ref()?.pull.as_ref()
    }

    /// The issue or, with no title, the page that was handed in, as it was stored.
    pub fn stored_text(&self) -> Option<PinnedIssue> {
        let pin = self.work.pin.as_ref()?;
        let page = pin.page.clone().map(|body| PinnedIssue { title: Default::default(), body });
        page.or_else(|| pin.issue.clone().filter(|_| pin.pull.is_none()))
    }

    /// The validators' verdict on the work as it stands. It stays when jurors overrule it.
    pub fn verdict(&self) -> Option<&Verdict> {
        self.judging.and(self.verdicts.last())
    }

    /// The verdict before that, or on the work before this.
    pub fn previous_verdict(&self) -> Option<&Verdict> {
        self.verdicts.iter().rev().nth(self.judging.is_some().into())
    }

    /// All that was said in one of the entry's hearings, oldest first.
    pub fn statements_in(&self, hearing: &Hearing) -> &[Statement] {
        let next =
            self.hearings().map(|other| other.first_statement).find(|first| *first > hearing.first_statement);
        let end = next.map_or(self.statements.len(), |first| first as usize);
        self.statements.get(hearing.first_statement as usize..end).unwrap_or_default()
    }

    /// The validators' verdict that a hearing was about.
    pub fn verdict_in(&self, hearing: &Hearing) -> Option<&Verdict> {
        hearing.challenged_payout.and(self.verdicts.get((hearing.verdicts_before as usize).checked_sub(1)?))
    }
}

impl CaseFile {
    /// The case that these terms would open, before it has an id and jurors. Also the basis of a payout preview.
    pub fn draft(terms: Terms, creator: Address, now: Time, reward: Wei) -> Result<Self, Refusal> {
        let opened =
            Event { kind: EventKind::Opened, at: now, by: Some(creator), milestone: None, entry: None };
        Ok(Self {
            case: Case::draft(terms, creator, now, reward)?,
            timeline: [opened].into(),
            ..Self::default()
        })
    }

    pub fn entry(&self, number: EntryNumber) -> Option<&EntryFile> {
        self.entries.get((number as usize).checked_sub(1)?)
    }

    pub fn entries_on(&self, index: usize) -> impl DoubleEndedIterator<Item = &EntryFile> {
        self.entries.iter().filter(move |entry| entry.index() == index)
    }

    /// The entry that matters most on a milestone: the one that settled it, is awarded or is ahead, else the newest live one.
    pub fn leading_entry(&self, index: usize) -> Option<&EntryFile> {
        let milestone = &self.milestones[index];
        let newest_live =
            || self.entries_on(index).rfind(|entry| entry.is_live() && milestone.settlement.is_none());
        milestone.decisive_entry().and_then(|number| self.entry(number)).or_else(newest_live)
    }

    /// The entry on a milestone that this link means, which `Terms::read_proof` has cleaned. Any of its links names a
    /// hire's delivery.
    pub fn entry_of_link(&self, index: usize, url: &str) -> Option<&EntryFile> {
        let name = |url: &str| self.terms.work_name(index, &Proof::of_link(url));
        let wanted = name(url);
        let has_it = |entry: &EntryFile| self.terms.is_hire() && links(&entry.url).any(|link| link == url);
        let named = self.entries_on(index).filter(|entry| name(&entry.url) == wanted || has_it(entry));
        named.max_by_key(|entry| self.terms.fit(entry, url))
    }

    /// Whether the milestone still waits for work, and takes none until its due date is extended.
    pub fn is_late(&self, index: usize, now: Time) -> bool {
        self.milestones[index].awaits_work() && self.state(now).is_late(index)
    }

    pub fn running_claim(&self, worker: Address, now: Time) -> Option<&Claim> {
        self.claims.iter().find(|claim| claim.worker == worker && self.is_running(claim, now))
    }

    /// Whether the account funds the case, is hired for it, has a running claim or would be paid for a live entry.
    pub fn is_party(&self, account: Address, now: Time) -> bool {
        self.is_funder(account)
            || self.terms.assignee == Some(account)
            || self.running_claim(account, now).is_some()
            || self.entries.iter().any(|entry| entry.is_live() && entry.payee() == Some(account))
    }

    pub fn entry_status(&self, entry: &Entry) -> EntryStatus {
        let milestone = &self.milestones[entry.index()];
        let reason = entry.ending.map(|ending| ending.reason);
        match (reason, entry.stage(), entry.percent()) {
            _ if milestone.award.is_some_and(|award| award.entry == entry.number) => EntryStatus::Awarded,
            (Some(EndReason::Paid), _, 0) | (Some(EndReason::Stuck), ..) => EntryStatus::Refunded,
            (Some(EndReason::Paid), ..) if entry.hold.is_some() => EntryStatus::Held,
            (Some(EndReason::Paid), ..) if entry.payees.is_empty() => EntryStatus::Unclaimed,
            (Some(EndReason::Paid), _, 100) => EntryStatus::Paid,
            (Some(EndReason::Paid), ..) => EntryStatus::PartiallyPaid,
            (Some(EndReason::Rejected), ..) | (None, Stage::Decided, 0) => EntryStatus::Rejected,
            (Some(EndReason::Withdrawn), ..) => EntryStatus::Withdrawn,
            (Some(EndReason::Voided), ..) => EntryStatus::Voided,
            (Some(EndReason::Nominated), ..) => EntryStatus::Nominated,
            (Some(EndReason::Closed), ..) => EntryStatus::Closed,
            (None, Stage::Submitted, _) if entry.closed_at.is_some() => EntryStatus::Closed,
            (Some(EndReason::Outrun | EndReason::PaidElsewhere), ..) => EntryStatus::Outrun,
            _ if milestone.settlement.is_some() => EntryStatus::Outrun,
            (_, Stage::Heard, _) => EntryStatus::Appealed,
            (_, Stage::Revising, _) => EntryStatus::NeedsRevision,
            (_, Stage::Decided, 100) => EntryStatus::Approved,
            (_, Stage::Decided, _) => EntryStatus::Partial,
            _ if entry.merge.is_some() => EntryStatus::Merged,
            _ => EntryStatus::Submitted,
        }
    }

    /// What validators would be told if this worker submitted this proof, which `Terms::read_proof` has cleaned.
    pub fn brief(&self, index: usize, worker: Address, proof: &Proof) -> Brief {
        let mut brief = self.brief_from(&self.terms, index, worker, proof.clone());
        if self.has_other_rules() {
            (brief.pays_author, brief.prove_authorship, brief.opened_at) =
                (false, self.terms.prove_authorship, 0);
            // An older contract does not wait on unseen code.
            brief.is_open_bounty = false;
            brief.takes_several = false;
        }
        brief
    }

    /// The brief for an entry, with its pin and as it was judged.
    pub fn entry_brief(&self, entry: &EntryFile) -> Brief {
        let is_own = entry.payee() == Some(entry.sender);
        let text = if is_own { entry.work.text.clone() } else { Default::default() };
        let brief = self.brief(
            entry.index(),
            entry.payee().unwrap_or_default(),
            &Proof { url: entry.url.clone(), text },
        );
        Brief {
            met: entry.judging.map_or(brief.met, |it| it.met_before),
            pin: entry.work.pin.clone(),
            ..brief
        }
    }

    /// The rules' view of this file. They have no use for the long texts, and copy the case often.
    pub(crate) fn state(&self, now: Time) -> State<'_> {
        let mut case = self.case.clone();
        case.terms.long_texts().into_iter().for_each(|(.., text)| *text = Default::default());
        let mut state = State::new(case, self, now, None);
        state.has_closed_hearing = self.is_ahead;
        state.catch_up(usize::MAX);
        state
    }

    /// The case as it stands now, with overdue revisions and hearings ended.
    /// A lapsed claim still shows, since anyone may be the one to release it.
    #[must_use]
    pub fn at(mut self, now: Time) -> Self {
        if let Some(rules) = self.other_rules {
            (rules.catch_up)(&mut self, now);
            return self;
        }
        let mut state = self.state(now);
        let mut entries = Vec::new();
        for number in 1..=self.entries.len() as EntryNumber {
            let Some(entry) = state.entry(number) else { continue };
            state.save_lapse(&entry);
            entries.push(entry);
        }
        let State { case, effects, has_closed_hearing, claims, .. } = state;
        self.case = Case { terms: core::mem::take(&mut self.case.terms), ..case };
        self.entries.iter_mut().zip(entries).for_each(|(file, entry)| file.entry = entry);
        for claim in claims {
            self.claims.iter_mut().filter(|it| it.worker == claim.worker).for_each(|it| *it = claim.clone());
        }
        self.timeline.extend(effects.batch.events);
        self.is_ahead = has_closed_hearing;
        self
    }

    /// Works out what each unsettled milestone knows of its entries, for a case that was kept in another form.
    pub fn count_entries(&mut self) {
        for index in (0..self.milestones.len())
            .filter(|index| self.case.milestones[*index].settlement.is_none())
            .collect::<Vec<_>>()
        {
            let (mut race, mut lead, mut waiting) = (Race::default(), Lead::default(), None);
            for entry in self.entries_on(index).filter(|entry| entry.is_live()) {
                race.count(entry, 1);
                lead = lead.join(&self.lead_of(entry, entry.payee()));
                if let Some(first) = lead.first_hearing.as_mut().filter(|first| first.entry == entry.number) {
                    first.at = entry.hearing.as_ref().map_or(first.at, |it| self.hearing_ends_at(it));
                }
                let own = self.waiting_for(entry, entry.payee());
                waiting = Some(Waiting { until: self.revision_due(entry).or(own.until), ..own });
            }
            let milestone = &mut self.case.milestones[index];
            (milestone.race, milestone.lead, milestone.waiting) = (race, lead, waiting);
        }
    }
}

impl Records for CaseFile {
    fn entry(&self, number: EntryNumber) -> Option<Entry> {
        self.entry(number).map(|file| file.entry.clone())
    }

    fn claim(&self, worker: Address) -> Option<Claim> {
        self.claims.iter().find(|claim| claim.worker == worker).cloned()
    }

    fn link(&self, author: u64) -> Option<(Address, Time)> {
        let is_theirs = |file: &&EntryFile| file.author.as_ref().is_some_and(|own| own.id == author);
        let file = self.entries.iter().find(is_theirs)?;
        Some((file.linked?, file.link_moved_at))
    }

    fn node(&self, id: NodeId) -> Node {
        let mut node = Node::default();
        for file in
            self.entries.iter().filter(|file| (file.milestone, file.round) == (id.milestone, id.round))
        {
            let (mut above, mut side) = (file.number, 0);
            while above > id.entry {
                (above, side) = parent(above);
            }
            if above == id.entry {
                node[side] = node[side].join(&self.lead_of(file, file.payee()));
            }
        }
        node
    }

    fn own_entry(&self, index: usize, payee: Address) -> Option<EntryNumber> {
        let is_own = |file: &&EntryFile| file.sender == payee && file.payee() == Some(payee);
        self.entries_on(index).rfind(is_own).map(|file| file.number)
    }

    fn paid_pull(&self, _: &Case, pull: PullId) -> Option<PaidPull> {
        self.entries.iter().flat_map(|file| &file.paid_before).find(|paid| paid.pull == pull).cloned()
    }

    fn partly_paid(&self, milestone: u32, pull: PullId) -> Option<PartlyPaid> {
        let mut parts = self.entries.iter().flat_map(|file| &file.parts_before);
        parts.find(|part| (part.milestone, part.pull) == (milestone, pull)).cloned()
    }
}
