//! A worker's claim on a case: taking it, sharing it and ending it.

use alloc::vec::Vec;

use alloy_primitives::Address;

use super::effects::{Subject, Tally};
use super::{State, Transition};
use crate::{Claim, EventKind, Holder, Member, Purpose, Purse, Refusal, Time, check_team};

impl Transition<'_> {
    pub(super) fn claim(&mut self) -> Result<(), Refusal> {
        let (worker, stake) = (self.caller, self.state.case.required_stake());
        self.state.release_own_and_holder(worker);
        self.take_value(
            Subject::CASE,
            Purpose::Stake,
            stake,
            Purse::Deposit.of(worker),
            Refusal::InsufficientStake,
        )?;
        let state = &mut self.state;
        let (at, expires_at) = (state.now, state.case.claim_expiry(state.now));
        let claim = state.open_claim(worker).unwrap_or_else(|| {
            state.case.open_claims += 1;
            state.tally(worker, Tally::ClaimTaken);
            Claim::default()
        });
        if stake > 0 || state.case.terms.is_hire() {
            state.case.holder = Some(Holder { worker, until: expires_at });
        }
        state.save_claim(Claim { worker, at, expires_at, stake, excused: false, ..claim });
        state.show_worker(worker);
        state.log(EventKind::Claimed, Subject::CASE);
        Ok(())
    }
}

impl State<'_> {
    pub(super) fn save_claim(&mut self, claim: Claim) {
        let case = &mut self.case;
        let is_hired = case.terms.assignee == Some(claim.worker);
        // Any other claim on a hire lapsed before an amendment made it one, although it may still be counted.
        if is_hired || (claim.ended_at.is_none() && case.open_claims == 1) {
            case.claims_end = 0;
        }
        if claim.ended_at.is_none() {
            case.claims_end = case.claims_end.max(claim.expires_at);
            // A stake keeps others out for one claim length, however often the claim is renewed.
            if is_hired {
                case.holder = Some(Holder { worker: claim.worker, until: claim.expires_at });
            }
        }
        self.claims.retain(|other| other.worker != claim.worker);
        self.claims.push(claim);
    }

    /// Changes the worker's claim, if they have one that no call has ended.
    pub(super) fn change_claim(&mut self, worker: Option<Address>, change: &dyn Fn(&mut Claim)) {
        if let Some(mut claim) = worker.and_then(|worker| self.open_claim(worker)) {
            change(&mut claim);
            self.save_claim(claim);
        }
    }

    pub(super) fn extend_claim(&mut self, worker: Option<Address>, until: Time) {
        self.change_claim(worker, &|claim| claim.expires_at = claim.expires_at.max(until));
    }

    /// A staked worker whom someone else has overtaken is not to blame for delivering nothing.
    pub(super) fn excuse_holder_for(&mut self, payee: Option<Address>) {
        if self.is_held_against(payee) {
            self.change_claim(self.case.holder.map(|holder| holder.worker), &|claim| claim.excused = true);
        }
    }

    /// The open claims that one call looks at. Any other is of no use to anyone but its worker, who can release it.
    pub(super) fn claims_in_reach(&self, caller: Address) -> Vec<Claim> {
        let mut claims: Vec<Claim> = Vec::new();
        let holder = self.case.holder.map(|holder| holder.worker);
        for worker in [caller].iter().chain(&holder).chain(&self.case.workers) {
            if claims.iter().all(|claim| claim.worker != *worker) {
                claims.extend(self.open_claim(*worker));
            }
        }
        claims
    }

    pub(crate) fn release_claims(&mut self, caller: Address) {
        for claim in self.claims_in_reach(caller) {
            self.release(Some(claim.worker));
        }
    }

    pub(super) fn release_own_and_holder(&mut self, worker: Address) {
        self.release(Some(worker));
        self.release(self.case.holder.map(|holder| holder.worker));
    }

    /// Ends the worker's claim if it has lapsed or the case has ended.
    pub(super) fn release(&mut self, worker: Option<Address>) {
        let claim = worker.and_then(|worker| self.open_claim(worker));
        let Some(mut claim) = claim.filter(|claim| !self.case.is_running(claim, self.now)) else { return };
        if claim.entries == 0 && self.now > self.case.claim_end(claim.expires_at) {
            if !claim.excused {
                self.tally(claim.worker, Tally::ClaimLapsed);
                self.forfeit(&mut claim, Subject::CASE);
            }
            self.log_for(claim.worker, EventKind::ClaimLapsed);
        }
        self.end_claim(claim);
    }

    /// A stake that came back for the asking would keep others out for free, so only a closing case returns it.
    pub(crate) fn drop_claim(&mut self, worker: Address) {
        let Some(mut claim) = self.open_claim(worker) else { return };
        if !claim.excused && self.case.cancellation(self.now).is_none() {
            self.forfeit(&mut claim, Subject::CASE);
        }
        self.log(EventKind::ClaimEnded, Subject::CASE);
        self.end_claim(claim);
    }

    /// The creator gets half, rounded down, and the treasury the rest.
    pub(super) fn forfeit(&mut self, claim: &mut Claim, subject: Subject) {
        let (stake, from) = (core::mem::take(&mut claim.stake), Purse::Deposit.of(claim.worker));
        for (to, amount) in [(self.case.creator, stake / 2), (self.case.treasury, stake - stake / 2)] {
            self.transfer(subject, Purpose::StakeForfeited, amount, from, Purse::Credit.of(to));
        }
    }

    pub(super) fn end_claim(&mut self, mut claim: Claim) {
        let (worker, stake) = (claim.worker, core::mem::take(&mut claim.stake));
        self.transfer(
            Subject::CASE,
            Purpose::StakeReturned,
            stake,
            Purse::Deposit.of(worker),
            Purse::Credit.of(worker),
        );
        self.tally(worker, Tally::ClaimEnded);
        self.case.open_claims -= 1;
        self.case.holder.take_if(|holder| holder.worker == worker);
        self.clear_proposals();
        claim.ended_at = Some(self.now);
        self.save_claim(claim);
    }

    /// The worker confirms a proposal by setting the same team, so the creator cannot swap it at the last moment.
    pub(super) fn set_team(&mut self, caller: Address, team: Vec<Member>) -> Result<(), Refusal> {
        check_team(&team, &self.case.jurors)?;
        if let Some(claim) = self.running_claim(caller) {
            if self.case.terms.is_hire() {
                self.case.proposed_team.clear();
            }
            self.save_claim(Claim { team, ..claim });
            self.clear_proposals();
            self.log(EventKind::TeamSet, Subject::CASE);
        } else {
            self.case.proposed_team = team;
            self.log(EventKind::TeamProposed, Subject::CASE);
        }
        Ok(())
    }

    pub(super) fn clear_proposals(&mut self) {
        self.case.milestones.iter_mut().for_each(|milestone| milestone.proposals.clear());
    }

    pub(super) fn log_for(&mut self, worker: Address, kind: EventKind) {
        let by = self.by.replace(worker);
        self.log(kind, Subject::CASE);
        self.by = by;
    }
}
