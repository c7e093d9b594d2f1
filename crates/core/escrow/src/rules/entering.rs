//! Handing work in: who may, and what makes an entry.

use alloc::string::String;

use alloy_primitives::Address;
use normalize::parse_reference;
use normalize::text::decimal;

use super::effects::Subject;
use super::{State, Transition};
use crate::delivery::{is_several, with_first_link, with_repository};
use crate::storage::Pack;
use crate::storage::keys::{self, Slot};
use crate::{
    Entry, EntryNumber, EventKind, EvidenceKind, Inspection, Pin, Proof, Refusal, Share, Terms, Work, ensure,
    first_link,
};

impl Terms {
    /// What makes two entries the same work. In one repository that is the number, whatever the repository is called.
    pub(crate) fn work_name(&self, index: usize, proof: &Proof) -> String {
        let evidence = self.evidence_of(index);
        match parse_reference(first_link(&proof.url)) {
            _ if evidence == EvidenceKind::Text && !proof.text.is_empty() => proof.text.clone(),
            Ok(link) if evidence == EvidenceKind::Pull && !self.repository.is_empty() => decimal(link.number),
            _ => proof.url.clone(),
        }
    }
}

impl State<'_> {
    /// On a merge bounty the payee is not known until the pull request is read, so `may_enter` is asked after that.
    pub(super) fn may_submit(&self, index: usize, caller: Address) -> Result<(), Refusal> {
        let (case, milestone) = (&self.case, &self.case.milestones[index]);
        let is_merge_bounty = case.terms.is_merge_bounty();
        if !is_merge_bounty {
            ensure(caller != case.creator, Refusal::CreatorCannotSubmit)?;
            self.may_work(caller)?;
            ensure(
                milestone.race.live == 0 || self.live_entry_of(index, caller).is_none(),
                Refusal::NotAcceptingProof,
            )?;
        }
        match is_merge_bounty {
            true if case.takes_joins(milestone, self.now) => Ok(()),
            true => self.takes_pulls(index),
            false => self.takes_entries(index).and_then(|()| self.may_enter(Some(caller), false)),
        }
    }

    fn takes_entries(&self, index: usize) -> Result<(), Refusal> {
        let milestone = &self.case.milestones[index];
        let is_open = self.case.entries_end(milestone).is_none_or(|end| self.now < end);
        ensure(is_open && milestone.award.is_none(), Refusal::EntriesClosed)
    }

    /// Whether a merge bounty takes anything but a payee's addition to their own entry.
    pub(crate) fn takes_pulls(&self, index: usize) -> Result<(), Refusal> {
        self.takes_entries(index)?;
        if self.case.is_claimed(self.now) { Ok(()) } else { self.takes_newcomers() }
    }

    fn may_enter(&self, payee: Option<Address>, is_merged: bool) -> Result<(), Refusal> {
        let claim = payee.and_then(|payee| self.running_claim(payee));
        if claim.as_ref().is_none_or(|claim| self.now > self.case.claim_end(claim.expires_at)) {
            self.takes_newcomers()?;
        }
        if is_merged || self.case.required_stake() == 0 {
            return Ok(());
        }
        ensure(!self.is_held_against(payee), Refusal::HeldByStake)?;
        ensure(claim.is_some_and(|claim| claim.stake > 0), Refusal::InsufficientStake)
    }

    /// Frees the claim of someone whom the entry no longer pays. They cannot end it, so it would lock their stake.
    pub(super) fn detach(&mut self, entry: &mut Entry) {
        let payee = self.payee(entry);
        let former = entry.claimant.take_if(|claimant| Some(*claimant) != payee);
        // Work that still names them was delivered, although its author is now paid at a linked address.
        let has_delivered = former == entry.address;
        self.change_claim(former, &|claim| {
            claim.entries -= 1;
            claim.excused |= has_delivered;
        });
    }

    /// Counts the entry under its payee's claim. One that someone else sent only saves the stake: anyone can name a
    /// worker in junk of their own, which must not keep that worker's claim from ending.
    pub(crate) fn attach(&mut self, entry: &mut Entry) {
        self.detach(entry);
        let worker = self.payee(entry).filter(|payee| self.running_claim(*payee).is_some());
        if entry.claimant.is_none() && worker == Some(entry.sender) {
            entry.claimant = worker;
            self.change_claim(worker, &|claim| claim.entries += 1);
        } else if entry.claimant.is_none() {
            self.change_claim(worker, &|claim| claim.excused = true);
        }
    }
}

impl Transition<'_> {
    pub(super) fn submit(&mut self, index: usize, proof: &Proof) -> Result<(), Refusal> {
        let terms = &self.state.case.terms;
        let (proof, is_hire, is_merge_bounty) =
            (terms.read_proof(index, proof)?, terms.is_hire(), terms.is_merge_bounty());
        let live = self.live_entry_for(index, &proof);
        if is_merge_bounty && !live.as_ref().is_some_and(|it| self.state.may_add_to(it, self.caller)) {
            self.state.takes_pulls(index)?;
        }
        if let Some(entry) = live {
            ensure(is_merge_bounty, Refusal::AlreadyEntered)?;
            return self.adopt(entry, proof);
        }
        self.state.let_leavers_go();
        let mut entry = self.new_entry(index, &proof);
        if is_hire {
            if self.state.running_claim(self.caller).is_none() {
                self.claim()?;
            }
            // Taking work back and entering it again gives no revisions back.
            let earlier =
                self.state.records.own_entry(index, self.caller).and_then(|it| self.state.entry(it));
            entry.revisions_used = earlier.map_or(0, |earlier| earlier.revisions_used);
        }
        self.hand_in(&mut entry, proof.text)?;
        if is_merge_bounty {
            self.state.may_enter(self.state.payee(&entry), entry.merge.is_some())?;
        }
        self.state.attach(&mut entry);
        self.state.case.milestones[index].proposals.clear();
        self.own(&entry);
        self.state.save(&entry);
        Ok(())
    }

    pub(super) fn resubmit(&mut self, mut entry: Entry, proof: &Proof) -> Result<(), Refusal> {
        let index = entry.index();
        let proof = self.state.case.terms.read_proof(index, proof)?;
        let live = self.live_entry_for(index, &proof).map(|other| other.number);
        ensure(live.is_none_or(|number| number == entry.number), Refusal::AlreadyEntered)?;
        // The same link is still the pull request that was admitted, even if GitHub is down now.
        entry.pull = entry.pull.filter(|_| live.is_some());
        self.writes.put(&self.entered_work(index, &proof), &entry.number);
        entry.await_verdict();
        entry.weighed_at = None;
        (entry.is_pinned, entry.merge, entry.unreadable_at) = (false, None, None);
        (entry.url, entry.at, entry.revisions_used) = (proof.url, self.state.now, entry.revisions_used + 1);
        self.hand_in(&mut entry, proof.text)?;
        self.state.save(&entry);
        Ok(())
    }

    /// The payee enters what someone else has entered for them. That makes the entry theirs, with their note.
    fn adopt(&mut self, mut entry: Entry, Proof { url, text: note }: Proof) -> Result<(), Refusal> {
        let repository = &self.state.case.terms.repository;
        let is_joining =
            is_several(&url) && with_repository(&url, repository) != with_repository(&entry.url, repository);
        let is_unweighed = entry.judging.is_none() && entry.payout.is_none();
        let may_set_aside = is_joining && !is_several(&entry.url) && entry.percent() < 100;
        ensure(is_unweighed || may_set_aside, Refusal::AlreadyEntered)?;
        let (before, mut work) = (entry.clone(), self.work(&entry));
        let stored = work.clone();
        // After a rename, the name in the first link can pass to another repository.
        if entry.is_pinned && self.state.payee(&entry) == Some(self.caller) {
            entry.url = with_first_link(&entry.url, first_link(&url));
        }
        self.look_again(&mut entry, &mut work)?;
        if is_joining {
            self.join_earlier_work(&mut entry, &mut work, url)?;
        }
        if self.state.payee(&entry) == Some(self.caller) {
            entry.sender = self.caller;
            work.text = if note.is_empty() && before.sender == self.caller { work.text } else { note };
            self.state.attach(&mut entry);
            self.own(&entry);
        }
        ensure(entry.differs_from(&before) || work.differs_from(&stored), Refusal::AlreadyEntered)?;
        self.state.log(EventKind::Updated, Subject::of(&entry));
        self.put_work(&entry, &work);
        self.state.save(&entry);
        Ok(())
    }

    /// Only the payee's own act makes an entry the one that their later calls mean, or anyone could change that.
    fn own(&mut self, entry: &Entry) {
        let Some(payee) = self.state.payee(entry) else { return };
        self.state.show_worker(payee);
        if payee == entry.sender {
            self.writes.put(&keys::own_entry(self.state.case.id, entry.index(), payee), &entry.number);
        }
    }

    fn entered_work(&self, index: usize, proof: &Proof) -> Slot<EntryNumber> {
        keys::entered_work(self.state.case.id, index, &self.state.case.terms.work_name(index, proof))
    }

    /// The latest entry of this work, unless a revision has given it another link.
    pub(super) fn entry_for(&self, index: usize, proof: &Proof) -> Option<Entry> {
        let entry = self.state.entry(self.store.get(&self.entered_work(index, proof))?)?;
        let (terms, its_own) =
            (&self.state.case.terms, Proof { url: entry.url.clone(), text: proof.text.clone() });
        (terms.work_name(index, &its_own) == terms.work_name(index, proof)).then_some(entry)
    }

    fn live_entry_for(&self, index: usize, proof: &Proof) -> Option<Entry> {
        self.entry_for(index, proof).filter(Entry::is_live)
    }

    pub(super) fn new_entry(&mut self, index: usize, proof: &Proof) -> Entry {
        self.state.case.entry_count += 1;
        let (number, round) = (self.state.case.entry_count, self.state.case.milestones[index].round);
        self.state.case.milestones[index].latest = Some(number);
        self.writes.put(&self.entered_work(index, proof), &number);
        let (sender, url, at) = (self.caller, proof.url.clone(), self.state.now);
        Entry {
            number,
            milestone: index as u32 + 1,
            round,
            sender,
            url,
            at,
            worth: self.state.case.milestones[index].held(),
            backing: self
                .state
                .case
                .funders
                .iter()
                .map(|it| Share { address: it.address, amount: it.held })
                .collect(),
            address: Some(sender),
            ..Entry::default()
        }
    }

    fn hand_in(&mut self, entry: &mut Entry, text: String) -> Result<(), Refusal> {
        self.state.case.milestones[entry.index()].attempts += 1;
        // The work is for the present terms. A funder must not read it and then take up an older consent to change them.
        self.state.case.amended_by.retain(|party| *party != self.caller);
        self.state.log(EventKind::Submitted, Subject::of(entry));
        let brief = self.brief(entry, &text);
        let inspection = match brief.evidence {
            EvidenceKind::Text => Inspection::Pinned(Pin::default()),
            _ => self.validators.inspect(&brief),
        };
        let pin = match inspection {
            Inspection::Pinned(pin) => self.admit(entry, &brief, &pin).map(|()| Some(pin))?,
            Inspection::Refused(refusal) => return Err(refusal),
            Inspection::Unreachable if brief.is_delivery() => return Err(Refusal::PartDown),
            // A page that was stored later could have been written later. Its worker can host it anywhere.
            Inspection::Unreachable if brief.evidence == EvidenceKind::Url => return Err(Refusal::PageDown),
            Inspection::Unreachable => {
                // Without GitHub a renamed repository cannot be told from another one, so names have to match.
                let is_in_place = brief.repository.is_empty()
                    || parse_reference(&entry.url).is_ok_and(|link| link.repository() == brief.repository);
                ensure(is_in_place, Refusal::RepositoryMismatch)?;
                None
            }
        };
        let is_own = !entry.is_pinned || self.state.is_own(entry);
        self.put_work(entry, &Work { text: if is_own { text } else { String::new() }, pin });
        Ok(())
    }
}
