//! Turning a payout into credits, and ending entries. A milestone's money leaves here or by a refund, and only once.

use alloc::vec;
use alloc::vec::Vec;

use alloy_primitives::Address;

use super::State;
use super::effects::{Subject, Tally};
use crate::money::percent_down;
use crate::{
    Award, Basis, Claim, EndReason, Ending, Entry, EntryNumber, EventKind, Lead, Member, Payout, Place,
    Purpose, Race, Score, Settlement, Share, Wei, limits,
};

/// What becomes of the part of a milestone that a payout leaves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rest {
    Refunded,
    /// If the terms reopen, and others could still earn it.
    MayStayOpen,
}

impl State<'_> {
    /// False if its payee has had as much for the pull request meanwhile, which ends the entry instead.
    pub(crate) fn pay_front_runner(&mut self, entry: Entry, rest: Rest) -> bool {
        if self.is_paid_elsewhere(&entry) {
            self.log(EventKind::EntryEnded, Subject::of(&entry));
            self.end_entry(entry, EndReason::PaidElsewhere);
            return false;
        }
        self.pay_payout(entry, rest);
        true
    }

    pub(super) fn pay_payout(&mut self, entry: Entry, rest: Rest) {
        if let Some(payout) = entry.payout {
            self.settle(entry.index(), Some(entry), payout.percent, payout.basis, rest);
        }
    }

    pub(crate) fn pay_award(&mut self, award: Award, rest: Rest) {
        if let Some(entry) = self.entry(award.entry) {
            self.settle(entry.index(), Some(entry), award.percent, award.basis, rest);
        }
    }

    /// A rejection stands. It ends the milestone only where the terms say so and nobody else is at work on it.
    pub(crate) fn reject(&mut self, entry: Entry) {
        let (index, basis) = (entry.index(), entry.payout.map_or(Basis::Validators, |payout| payout.basis));
        if self.case.terms.reopen_on_rejection || self.has_rivals(index, Some(&entry)) {
            self.tally_score(&entry, 0);
            self.log(EventKind::Reopened, Subject::of(&entry));
            self.end_entry(entry, EndReason::Rejected);
        } else {
            self.settle(index, Some(entry), 0, basis, Rest::Refunded);
        }
    }

    /// Whether anyone else has a live entry or an award on the milestone, or a claim on the case.
    fn has_rivals(&self, index: usize, entry: Option<&Entry>) -> bool {
        // Claims from before an amendment made the case a hire can be out of reach, and still counted.
        if self.case.terms.is_hire() {
            return false;
        }
        let milestone = &self.case.milestones[index];
        let worker = entry.and_then(|entry| self.payee(entry));
        // Neither the worker's own claim nor one that is seen to have lapsed is a rival's.
        let is_moot = |claim: &&Claim| Some(claim.worker) == worker || !self.case.is_running(claim, self.now);
        let moot_claims = || self.claims_in_reach(worker.unwrap_or_default()).iter().filter(is_moot).count();
        milestone.race.live > u32::from(entry.is_some_and(Entry::is_live))
            || milestone.award.is_some_and(|award| entry.is_none_or(|entry| entry.number != award.entry))
            || (self.case.is_claimed(self.now) && self.case.open_claims as usize > moot_claims())
    }

    fn stays_open(&self, index: usize, entry: Option<&Entry>, basis: Basis) -> bool {
        if !basis.is_judged() {
            return self.has_rivals(index, entry);
        }
        // With no merge to vouch for it, the same work could be paid its share of the same criteria again and again.
        match entry.filter(|entry| entry.criteria_met() != 0).and_then(|entry| entry.judging) {
            Some(judging) => judging.leaves_criteria,
            None => self.case.terms.is_merge_bounty(),
        }
    }

    /// Pays `percent` of what the milestone holds, less what was paid for the work before. Only a hire settles with no entry.
    pub(crate) fn settle(
        &mut self,
        index: usize,
        mut entry: Option<Entry>,
        percent: u8,
        basis: Basis,
        rest: Rest,
    ) {
        let (subject, held) = (Subject::new(index, entry.as_ref()), self.case.milestones[index].held());
        let (due, payout) = (percent_down(held, percent), Payout { percent, basis, at: self.now });
        let may_stay_open = rest == Rest::MayStayOpen && self.case.terms.reopen_on_rejection;
        let reopens = may_stay_open && due < held && self.stays_open(index, entry.as_ref(), basis);
        let (award, on_account) = entry.as_ref().map_or((None, 0), |it| self.award_after(it, percent));
        let award = award.filter(|_| due < held);
        let stays_open = reopens || award.is_some();
        self.case.milestones[index].award = award;
        let payee = entry.as_ref().map_or(self.case.terms.assignee, |entry| self.payee(entry));

        let earlier = entry.as_ref().and_then(|entry| self.earlier_pay_to_payee(entry));
        let earlier = earlier.map(|paid| paid.parts).unwrap_or_default();
        // Funders who name a sum mean it, whatever they paid before.
        let named = if matches!(basis, Basis::Award | Basis::Agreement) { percent } else { on_account };
        let parts = self.spend(index, subject, due, &earlier, due - percent_down(held, named));
        let pay = parts.iter().sum();
        if let Some(entry) = &mut entry {
            self.dismiss_hearing(entry);
            entry.payout = entry.payout.filter(|own| own.basis == basis).or(Some(payout));
            entry.paid = pay;
            self.note_paid_pull(entry, &parts);
            if stays_open && basis.is_judged() && self.case.terms.is_merge_bounty() {
                self.note_partly_paid(entry);
            }
        }
        if basis != Basis::Stuck {
            // Tips are for this work, also while its pay is held.
            (self.case.last_settled, self.case.last_payees) = (subject.entry, Vec::new());
        }
        match (payee, &mut entry) {
            (Some(payee), entry) if basis != Basis::Stuck => {
                self.pay_worker(subject, entry.as_mut(), payee, pay, Place::POOL);
            }
            (None, Some(entry)) => {
                let funders = self.case.funders.iter().map(|funder| funder.address);
                self.hold_for_author(entry, Share::each(funders, &parts));
                entry.hold.iter_mut().for_each(|hold| hold.pay += pay);
            }
            _ => {}
        }
        self.excuse_holder_for(payee);
        self.log(EventKind::Settled, subject);

        if !stays_open {
            self.take_from_funders(subject, Purpose::Refund, held - due);
            self.close_milestone(index, percent, basis, subject.entry);
        }
        let met = entry.as_ref().filter(|_| basis.is_judged()).map_or(0, Entry::criteria_met);
        self.renew_claim(entry.as_ref().map_or(payee, |entry| entry.claimant));
        if let Some(entry) = entry {
            let reason = match basis {
                Basis::Stuck => EndReason::Stuck,
                _ if percent == 0 && basis.is_judged() => EndReason::Rejected,
                _ => EndReason::Paid,
            };
            self.end_entry(entry, reason);
        }
        if stays_open {
            self.start_round(index, met);
        }
        if let Some(award) = award.filter(|_| !reopens) {
            self.pay_award(award, Rest::Refunded);
        }
    }

    /// Takes `due` out of the milestone, and returns what each funder puts in the pool. Each has back what they paid
    /// `earlier` for the same work, up to `most` in all. Refunded in proportion, much of that could go to funds that the payee had added.
    fn spend(
        &mut self,
        index: usize,
        subject: Subject,
        due: Wei,
        earlier: &[Share],
        mut most: Wei,
    ) -> Vec<Wei> {
        let (mut parts, mut spared) = (self.funders_parts(Purpose::Spent, due), Vec::new());
        for (at, part) in parts.iter_mut().enumerate() {
            let funder = self.case.funders[at].address;
            let back = Share::total(earlier, funder).min(*part).min(most);
            (*part, most) = (*part - back, most - back);
            spared.push(back);
            self.tally(funder, Tally::Spent(*part));
            self.case.milestones[index].paid += *part;
            self.case.milestones[index].refunded += back;
        }
        self.take_parts(subject, Purpose::Spent, &parts);
        self.take_parts(subject, Purpose::Refund, &spared);
        parts
    }

    /// Who shares in a payee's pay. A team has no part in work that was entered after its claim was over.
    pub(crate) fn team_of(&self, payee: Address, entry: Option<&Entry>) -> Vec<Member> {
        let covers = |claim: &Claim, entry: &Entry| {
            let has_lapsed = entry.at > self.case.claim_end(claim.expires_at);
            entry.claimant == Some(payee) || (!has_lapsed && claim.ended_at.is_none_or(|at| at > entry.at))
        };
        let claim = self.claim(payee).filter(|claim| entry.is_none_or(|entry| covers(claim, entry)));
        let team = claim.map(|claim| claim.team).filter(|team| !team.is_empty());
        team.unwrap_or_else(|| vec![Member { address: payee, percent: 100 }])
    }

    pub(super) fn pay_worker(
        &mut self,
        subject: Subject,
        entry: Option<&mut Entry>,
        payee: Address,
        pay: Wei,
        from: Place,
    ) {
        let team = self.team_of(payee, entry.as_deref());
        let parts = self.pay_members(subject, Purpose::Pay, pay, from, &team);
        let judged =
            entry.as_deref().filter(|entry| entry.payout.is_some_and(|payout| payout.basis.is_judged()));
        judged.inspect(|entry| self.tally_score(entry, entry.percent()));
        for (Member { address, .. }, amount) in team.iter().zip(parts) {
            // Paying oneself earns no reputation.
            if amount == 0 || self.case.is_funder(*address) {
                continue;
            }
            self.tally(*address, Tally::Earned(amount, self.case.id));
            if let Some(entry) = judged {
                let (payer, repository_id) = (self.case.creator, entry.pull.map(|pull| pull.repository_id));
                self.tally(*address, Tally::Judged(entry.percent()));
                self.tally(*address, Tally::EarnedByVerdict { amount, payer, repository_id });
            }
        }
        if let Some(entry) = entry {
            entry.payees = team.clone();
        }
        if self.case.last_settled == subject.entry {
            self.case.last_payees = team;
        }
        self.show_worker(payee);
    }

    /// A score marks only the payee, since nobody agrees to being listed in a team, and a low one only if they asked.
    fn tally_score(&mut self, entry: &Entry, score: u8) {
        let Some(worker) = self.payee(entry).filter(|_| score == 100 || self.is_own(entry)) else { return };
        if !self.case.is_funder(worker) {
            let (case, amount) = (&self.case, self.case.milestones[entry.index()].amount);
            self.tally(
                worker,
                Tally::Scored(Score {
                    contract: None,
                    case: case.id,
                    score,
                    payer: case.creator,
                    amount,
                    at: self.now,
                }),
            );
        }
        if score == 0 {
            self.tally(worker, Tally::Judged(0));
        }
    }

    /// Its money must have been moved.
    pub(super) fn close_milestone(
        &mut self,
        index: usize,
        percent: u8,
        basis: Basis,
        entry: Option<EntryNumber>,
    ) {
        let milestone = &mut self.case.milestones[index];
        milestone.refunded += milestone.held();
        milestone.settlement = Some(Settlement { at: self.now, percent, basis, entry });
        (milestone.race, milestone.lead) = (Race::default(), Lead::default());
        (milestone.award, milestone.waiting) = (None, None);
        milestone.proposals.clear();
    }

    fn start_round(&mut self, index: usize, met: u32) {
        let milestone = &mut self.case.milestones[index];
        milestone.round += 1;
        milestone.met |= met;
        milestone.race.start_round();
        milestone.lead = Lead::default();
        self.restart_windows(index);
        self.log(EventKind::Reopened, Subject::new(index, None));
    }

    /// After a milestone's outcome the worker has fresh time for the rest. A hired one must still deliver that.
    fn renew_claim(&mut self, worker: Option<Address>) {
        self.extend_claim(worker, self.case.claim_expiry(self.now));
        if self.case.has_ended() {
            self.change_claim(worker, &|claim| claim.excused = true);
        }
    }

    /// Ends an entry, and does to its claim what that way of ending calls for.
    pub(super) fn end_entry(&mut self, mut entry: Entry, reason: EndReason) {
        let was_live = entry.is_live();
        entry.ending = Some(Ending { reason, at: self.now });
        entry.proposals.clear();
        entry.backing.clear();
        self.save(&entry);
        let claim = entry.claimant.filter(|_| was_live).and_then(|worker| self.open_claim(worker));
        let Some(mut claim) = claim else { return };
        claim.entries -= 1;
        let is_hire = self.case.terms.is_hire();
        if reason == EndReason::Rejected && !is_hire && claim.worker == entry.sender {
            self.forfeit(&mut claim, Subject::of(&entry));
            return if claim.entries == 0 { self.end_claim(claim) } else { self.save_claim(claim) };
        }
        claim.excused |= match reason {
            // A creator can pay for approved work on another case, which must not win them a hire's stake.
            EndReason::Stuck | EndReason::PaidElsewhere => true,
            // Only an open bounty outruns an entry, although an amendment may have made it a hire since.
            EndReason::Outrun => true,
            EndReason::Voided => false,
            // Work that was taken back before it could be weighed was not delivered.
            EndReason::Withdrawn => entry.payout.is_some() || self.now >= entry.at + limits::REFUND_AFTER,
            _ => !is_hire,
        };
        self.save_claim(claim);
        self.release(entry.claimant);
    }
}
