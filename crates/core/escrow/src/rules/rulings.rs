//! How hearings end, and where their bonds go.

use alloc::vec;
use alloc::vec::Vec;

use alloy_primitives::Address;

use super::State;
use super::effects::Subject;
use crate::money::{apportion, draw, percent_down};
use crate::{
    Basis, Challenge, Direction, Entry, EventKind, Hearing, Place, Purpose, Purse, Share, Stage, Wei, limits,
};

/// Divides a failed bond by the parts that backed its entry. By today's, its owner could add funds and have it back.
fn among_backers(entry: &Entry, amount: Wei) -> Vec<Share> {
    let mut parts: Vec<Wei> = entry.backing.iter().map(|part| part.amount).collect();
    parts[0] = parts[0].max(1);
    Share::each(entry.backing.iter().map(|part| part.address), &apportion(amount, &parts))
}

impl State<'_> {
    /// What a challenge costs. Never zero, so that none is free. So that neither side can price the other out by
    /// adding funds, it follows at most what was held at entry and can still be won or, for the creator's appeal, their
    /// share of the case.
    pub(crate) fn bond(&self, entry: &Entry, direction: Direction, by: Address) -> Wei {
        let most = match direction {
            Direction::Up => entry.worth.min(self.held_for_hearing(entry.index())),
            Direction::Down if by == self.case.creator => self.case.funders[0].held,
            Direction::Down => Wei::MAX,
        };
        let at_stake = self.case.milestones[entry.index()].held().min(most);
        percent_down(at_stake, limits::BOND_PERCENT).max(1)
    }

    /// What taking an entry to the jurors costs. A hired worker was chosen, so is no nuisance.
    pub(crate) fn escalation_bond(&self, entry: &Entry) -> Wei {
        if self.case.terms.is_hire() { 0 } else { self.bond(entry, Direction::Up, entry.sender) }
    }

    /// Does what time and links have brought about since the last call. It closes hearings that have run out, oldest
    /// first and each as of its end, and is false if more than `most` have.
    pub(crate) fn catch_up(&mut self, most: usize) -> bool {
        self.void_agreements_by_line();
        let (now, by) = (self.now, self.by.take());
        let mut closed = 0;
        let is_done = loop {
            let first =
                self.case.milestones.iter().filter_map(|milestone| milestone.lead.first_hearing).min();
            let Some(end) = first.filter(|end| now >= end.at) else { break true };
            let Some(mut entry) = self.entry(end.entry).filter(|_| closed < most) else { break false };
            self.now = end.at;
            self.end_hearing(&mut entry);
            self.save(&entry);
            (closed, self.has_closed_hearing) = (closed + 1, true);
        };
        (self.now, self.by) = (now, by);
        is_done
    }

    fn end_hearing(&mut self, entry: &mut Entry) {
        if let Some(ruling) = entry.hearing.as_ref().and_then(Hearing::ruling_at_end) {
            return self.rule(entry, ruling);
        }
        self.dismiss_hearing(entry);
        self.log(EventKind::HearingLapsed, Subject::of(entry));
        // The project took this work and then hid it, so silence must not refund the funders.
        if entry.payout.is_none() && entry.unreadable_at.is_some() {
            entry.decide(100, Basis::Unreadable, self.now);
        }
        self.forget_silent_hearing(entry);
    }

    /// Jurors who were silent on unmerged work have not used up the hearing of what was merged.
    pub(super) fn forget_silent_hearing(&self, entry: &mut Entry) {
        if entry.stage() == Stage::Submitted && self.case.lets_start_again(entry, self.now) {
            entry.await_verdict();
        }
    }

    /// Closes the open hearing with a ruling. The jurors' fee is the same whoever wins, so it cannot sway them.
    pub(crate) fn rule(&mut self, entry: &mut Entry, percent: u8) {
        let subject = Subject::of(entry);
        // A rejected entry gave rivals no reason to hurry, so their time starts when it is lifted.
        if entry.percent() == 0 && percent > 0 {
            entry.window_from = entry.window_from.max(self.now.min(self.case.verdicts_end()));
        }
        entry.decide(percent, Basis::Jurors, self.now);
        let pays = percent > 0 && !self.is_paid_elsewhere(entry);
        let Some(hearing) = &mut entry.hearing else { return };
        (hearing.closed_at, hearing.ruling) = (Some(self.now), Some(percent));
        // By the direction that was asked for: up, then down.
        let mut lost = [0, 0];
        for challenge @ Challenge { by, bond, .. } in &hearing.challenges {
            if hearing.upholds(challenge, percent) {
                self.transfer(
                    subject,
                    Purpose::BondReturned,
                    *bond,
                    Purse::Deposit.of(*by),
                    Purse::Credit.of(*by),
                );
            } else {
                self.transfer(subject, Purpose::BondLost, *bond, Purse::Deposit.of(*by), Place::POOL);
                lost[challenge.direction as usize] += bond;
            }
        }
        let fee = if lost == [0, 0] {
            self.take_fee(subject, hearing.fee, pays)
        } else {
            hearing.fee.min(lost[0] + lost[1])
        };
        for (vote, part) in hearing.votes.iter().zip(apportion(fee, &vec![1; hearing.votes.len()])) {
            self.transfer(subject, Purpose::JurorFee, part, Place::POOL, Purse::Credit.of(vote.juror));
        }
        if lost != [0, 0] {
            let fees = draw(fee, &lost);
            self.award_bonds(entry, lost[0] - fees[0], lost[1] - fees[1]);
        }
        let by = self.by.take();
        self.log(EventKind::Ruled, subject);
        self.by = by;
    }

    /// With no failed bond the milestone pays the jurors. For hearings that may settle nothing it does so only once,
    /// or entries that are thrown out could drain it. Whatever its terms, a rival keeps an open bounty open.
    fn take_fee(&mut self, subject: Subject, fee: Wei, pays: bool) -> Wei {
        let settles = pays || self.case.terms.is_hire();
        let Some(number) = subject.milestone else { return 0 };
        let milestone = &mut self.case.milestones[number as usize - 1];
        // A share that has left since the hearing opened takes its part of the fee with it.
        let fee = if settles || milestone.fees == 0 { fee.min(milestone.juror_fee()) } else { 0 };
        milestone.fees += fee;
        self.take_from_funders(subject, Purpose::Spent, fee);
        fee
    }

    fn award_bonds(&mut self, entry: &mut Entry, to_funders: Wei, to_payee: Wei) {
        let subject = Subject::of(entry);
        for Share { address, amount } in among_backers(entry, to_funders) {
            self.transfer(subject, Purpose::BondAwarded, amount, Place::POOL, Purse::Credit.of(address));
        }
        match self.payee(entry) {
            Some(payee) => drop(self.pay_members(
                subject,
                Purpose::BondAwarded,
                to_payee,
                Place::POOL,
                &self.team_of(payee, Some(entry)),
            )),
            None => self.hold_for_author(entry, among_backers(entry, to_payee)),
        }
    }

    /// Closes an open hearing without a ruling, and returns the bonds.
    pub(super) fn dismiss_hearing(&mut self, entry: &mut Entry) {
        let subject = Subject::of(entry);
        let Some(hearing) = entry.hearing.as_mut().filter(|hearing| hearing.closed_at.is_none()) else {
            return;
        };
        hearing.closed_at = Some(self.now);
        for Challenge { by, bond, .. } in &hearing.challenges {
            self.transfer(
                subject,
                Purpose::BondReturned,
                *bond,
                Purse::Deposit.of(*by),
                Purse::Credit.of(*by),
            );
        }
        entry.proposals.clear();
    }
}
