//! Handing work in: who may, and what makes an entry.

use alloc::string::String;
use alloc::vec::Vec;

use alloy_primitives::Address;
use normalize::parse_reference;

use super::effects::Subject;
use super::{Focus, State, Transition};
use crate::delivery::{is_several, with_first_link, with_repository};
use crate::money::percent_down;
use crate::storage::Pack;
use crate::storage::keys;
use crate::{
    Case, EndReason, Entry, EventKind, EvidenceKind, Inspection, Pin, Proof, Refusal, Share, Stage, Time,
    Work, ensure, first_link, limits,
};

/// What handing in a pull request does to the live entry that it has.
enum Meeting {
    Adopts,
    Replaces,
    /// Joined work and work alone are separate entries, so that nothing which was decided about the one is undone.
    Races,
}

impl Case {
    /// Whether the payee may give up the entry's hearing and enter it anew, for a verdict on what has been merged since.
    /// That is theirs to choose, or a maintainer could undo a ruling by merging.
    pub(crate) fn lets_start_again(&self, entry: &Entry, now: Time) -> bool {
        // Past its last date a leaving share waits only for a payout, so giving one up would let it go.
        let (mut staying, mut bound) = (0, 0);
        for funder in &self.funders {
            if self.last_leave_date(funder).is_none_or(|at| at >= now + limits::VERDICT_TIME) {
                staying += funder.held;
            } else if entry.weighed_at <= funder.leaves_at.map(|date| date + limits::VERDICT_TIME) {
                bound += funder.held;
            }
        }
        self.terms.is_merge_bounty()
            && entry.merge.is_some()
            && entry.was_heard_unmerged()
            && entry.percent() < 100
            && percent_down(staying + bound, entry.percent()) <= staying
    }
}

impl State<'_> {
    fn meeting(&self, live: &Entry, url: &str, caller: Address) -> Result<Meeting, Refusal> {
        let (terms, is_payee) = (&self.case.terms, self.payee(live) == Some(caller));
        ensure(terms.is_merge_bounty(), Refusal::AlreadyEntered)?;
        let parts = |url| with_repository(url, &terms.repository);
        match (is_several(&live.url), is_several(url)) {
            (false, true) => Ok(Meeting::Races),
            (true, false) if is_payee => Ok(Meeting::Races),
            _ if is_payee && self.case.lets_start_again(live, self.now) => Ok(Meeting::Replaces),
            (true, true) if parts(url) != parts(&live.url) => {
                ensure(is_payee, Refusal::OnlyPayeeJoins)?;
                ensure(live.stage() == Stage::Submitted, Refusal::AlreadyJoined).map(|()| Meeting::Replaces)
            }
            _ => Ok(Meeting::Adopts),
        }
    }

    /// On a merge bounty the payee is not known until the pull request is read, so their claim is looked at after that.
    pub(super) fn may_submit(&self, focus: &Focus, caller: Address) -> Result<(), Refusal> {
        let (case, index) = (&self.case, focus.index);
        if case.terms.is_merge_bounty() {
            if self.is_entrant(focus) {
                return Ok(());
            }
            self.takes_entries(index)?;
            return if case.is_claimed(self.now) { Ok(()) } else { self.takes_newcomers() };
        }
        ensure(caller != case.creator, Refusal::CreatorCannotSubmit)?;
        self.may_work(caller)?;
        ensure(
            case.milestones[index].race.live == 0 || self.live_entry_of(index, caller).is_none(),
            Refusal::NotAcceptingProof,
        )?;
        self.takes_entries(index)?;
        self.takes_work_of(Some(caller))?;
        self.has_stake(Some(caller))
    }

    /// Whether the entry was read as this account's work, and took part in the race.
    pub(crate) fn has_raced_for(&self, entry: &Entry, account: Address) -> bool {
        entry.is_pinned && !entry.has_ended_as(EndReason::Nominated) && self.payee(entry) == Some(account)
    }

    /// Whether the caller has entered some of this work before, and so is no newcomer. A maintainer chooses what is merged
    /// and judged when, so neither a cancellation nor an award keeps them from entering it with more or fewer parts.
    fn is_entrant(&self, focus: &Focus) -> bool {
        let milestone = &self.case.milestones[focus.index];
        // Without an end to it, merged work could hold an award up for ever.
        focus.entry.is_some()
            && milestone.award.is_none_or(|award| self.now < award.rivals_heard_by())
            && self.case.is_racing(milestone, self.now)
            && self.now <= self.case.closing_date()
    }

    fn takes_entries(&self, index: usize) -> Result<(), Refusal> {
        let milestone = &self.case.milestones[index];
        ensure(self.case.is_racing(milestone, self.now) && milestone.award.is_none(), Refusal::EntriesClosed)
    }

    /// A closing case takes work only from those whose claim has time left.
    fn takes_work_of(&self, payee: Option<Address>) -> Result<(), Refusal> {
        let claim = payee.and_then(|payee| self.running_claim(payee));
        match claim.is_some_and(|claim| self.now <= self.case.claim_end(claim.expires_at)) {
            true => Ok(()),
            false => self.takes_newcomers(),
        }
    }

    /// Whether the payee has what unmerged work needs, where the terms ask for a stake.
    fn has_stake(&self, payee: Option<Address>) -> Result<(), Refusal> {
        if self.case.required_stake() == 0 {
            return Ok(());
        }
        ensure(!self.is_held_against(payee), Refusal::HeldByStake)?;
        let claim = payee.and_then(|payee| self.running_claim(payee));
        ensure(claim.is_some_and(|claim| claim.stake > 0), Refusal::InsufficientStake)
    }

    /// Someone else's unread entry may be older than the pull request, so its author's dates from its merge or its reading.
    pub(super) fn begin_for_author(&mut self, entry: &mut Entry) {
        self.let_leavers_go();
        entry.at = entry.merge.map_or(self.now, |merge| merge.at.min(self.now)).max(entry.at);
        // Never upwards, or a funder could price the author out before it is read.
        if self.case.milestones[entry.index()].held() < entry.worth {
            self.note_funds(entry);
        }
    }

    /// Notes the funds that the entry's bonds go by.
    fn note_funds(&self, entry: &mut Entry) {
        entry.worth = self.case.milestones[entry.index()].held();
        entry.backing =
            self.case.funders.iter().map(|it| Share { address: it.address, amount: it.held }).collect();
    }

    /// An entry that replaces another keeps its bond, and a leaving share that waited for it now waits for the verdict.
    fn inherit(&mut self, entry: &mut Entry, former: &Entry) {
        (entry.worth, entry.backing) = (former.worth, former.backing.clone());
        let is_rejected = former.payout.is_some_and(|payout| payout.percent == 0);
        entry.weighed_at =
            former.weighed_at.or(former.open_hearing().map(|it| it.opened_at)).filter(|_| !is_rejected);
        if entry.weighed_at.is_some() && former.hearing.is_some() {
            let milestone = &mut self.case.milestones[entry.index()];
            milestone.last_window = milestone.last_window.max(self.now + limits::VERDICT_TIME);
        }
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
    pub(super) fn submit(&mut self, focus: &Focus, proof: &Proof) -> Result<(), Refusal> {
        let (terms, index) = (&self.state.case.terms, focus.index);
        let (proof, is_hire, is_merge_bounty) =
            (terms.read_proof(index, proof)?, terms.is_hire(), terms.is_merge_bounty());
        let is_entrant = self.state.is_entrant(focus);
        let replaced = match self.entry_for(index, &proof).filter(Entry::is_live) {
            Some(live) => match self.state.meeting(&live, &proof.url, self.caller)? {
                Meeting::Adopts => return self.adopt(live, proof),
                Meeting::Replaces => Some(live),
                Meeting::Races => None,
            },
            None => None,
        };
        let mut was_pinned = replaced.is_some();
        let mut merged = Vec::new();
        for former in self.entries_with(index, &proof) {
            merged.extend(former.merge.and(former.pull));
            // On a merge bounty, earlier work was merged when it was joined.
            merged.extend(&former.other_pulls);
            was_pinned |= former.is_pinned && self.state.payee(&former) != Some(self.caller);
            // An offer on an entry that has ended was for the work as it was then.
            if !former.is_live() && !former.proposals.is_empty() {
                self.state.save(&Entry { proposals: Default::default(), ..former });
            }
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
            // Unread, it would pass for unmerged work of its sender's, and hide or replace an entry that was read.
            ensure(entry.is_pinned || (!was_pinned && merged.is_empty()), Refusal::PullFetchFailed)?;
            let payee = self.state.payee(&entry);
            if !is_entrant {
                self.state.takes_work_of(payee)?;
            }
            if entry.merge.is_none() {
                // An author decides whether GitHub attributes a commit to them, and could get hearing after hearing.
                ensure(entry.pull.is_none_or(|pull| !merged.contains(&pull)), Refusal::MergedAsCopy)?;
                // An award does not wait for it, so it could be passed over before its author had a chance to be heard.
                self.state.takes_entries(index)?;
                self.state.has_stake(payee)?;
            }
        }
        replaced.iter().for_each(|former| self.state.inherit(&mut entry, former));
        self.state.attach(&mut entry);
        self.state.case.milestones[index].proposals.clear();
        self.own(&entry);
        self.state.save(&entry);
        // Only now, or the payee's claim or a closing case could end between the two.
        replaced.into_iter().for_each(|entry| self.state.withdraw_entry(entry));
        Ok(())
    }

    pub(super) fn resubmit(&mut self, mut entry: Entry, proof: &Proof) -> Result<(), Refusal> {
        let index = entry.index();
        let proof = self.state.case.terms.read_proof(index, proof)?;
        let live = self.entry_for(index, &proof).filter(Entry::is_live).map(|other| other.number);
        ensure(live.is_none_or(|number| number == entry.number), Refusal::AlreadyEntered)?;
        // The same link is still the pull request that was admitted, even if GitHub is down now.
        entry.pull = entry.pull.filter(|_| live.is_some());
        self.name_entry(index, &proof, entry.number);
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
        // Work that jurors have ruled on takes only a new link, without which its merge could not be recorded.
        let (is_open, is_moved) = (entry.payout.is_none(), first_link(&url) != first_link(&entry.url));
        ensure(entry.judging.is_none() && (is_open || is_moved), Refusal::AlreadyEntered)?;
        let (before, mut work) = (entry.clone(), self.work(&entry));
        let stored = work.clone();
        // After a rename, the name in the first link can pass to another repository, even the payee's. So anyone may
        // give a new link, which is refused unless it shows the case's repository.
        entry.url = with_first_link(&entry.url, first_link(&url));
        self.look_again(&mut entry, &mut work)?;
        if is_open && self.state.payee(&entry) == Some(self.caller) {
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

    pub(super) fn new_entry(&mut self, index: usize, proof: &Proof) -> Entry {
        self.state.case.entry_count += 1;
        let (number, round) = (self.state.case.entry_count, self.state.case.milestones[index].round);
        self.state.case.milestones[index].latest = Some(number);
        self.name_entry(index, proof, number);
        let (sender, url, milestone) = (self.caller, proof.url.clone(), index as u32 + 1);
        let (at, address) = (self.state.now, Some(sender));
        let mut entry = Entry { number, milestone, round, sender, url, at, address, ..Entry::default() };
        self.state.note_funds(&mut entry);
        entry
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
