//! The best entry that the project merged and the validators approve is paid to its author, whoever sends the calls.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use alloy_primitives::Address;
use escrow::{Action, CaseFile, EntryFile, EntryNumber, EventKind, Line, Member, Purpose, Purse, Time, Wei};

use super::call::{Call, Change, Payment};
use super::grounds::is_by_consent;
use super::reuse::pays_in;
use super::seen::{SeenEntry, VERDICT_TIME, is_merge_bounty, merged_at};
use super::witness::Witness;
use crate::DAY;

const HOLD_TIME: u64 = 180 * DAY;

pub(super) fn check(call: &Call, change: &Change, witness: &Witness) {
    check_payees(call, change, witness);
    check_returned_holds(call, change, witness);
    if is_merge_bounty(&change.before.terms) {
        let race = Race { call, change, witness };
        change.racing().for_each(|entry| race.check(entry));
    }
}

/// Pay goes to the linked address, else the first worker line or the sender, or to a team that they chose themselves.
fn check_payees(call: &Call, change: &Change, witness: &Witness) {
    let case = witness.case(change.after.id);
    let mut pay: BTreeMap<_, Vec<(Address, Wei)>> = BTreeMap::new();
    // A hearing that ran out is closed first, so a bond may be held for an author whose line the same call then pins.
    let may_pin = call.heard.pull.is_some() && change.payments().is_empty();
    for line in
        change.lines().iter().filter(|it| it.kind == Purpose::Pay || (it.kind == Purpose::Held && !may_pin))
    {
        let seen = line.entry.map(|number| &case.entries[&number]);
        let payee = seen.map_or(change.before.terms.assignee, |seen| witness.payee(seen));
        assert_eq!(
            payee.is_some(),
            line.kind == Purpose::Pay,
            "paid to its author: {line:?} is for {payee:?}"
        );
        if let Some((payee, to)) = payee.zip(line.to.owner) {
            pay.entry((line.milestone, line.entry, payee)).or_default().push((to, line.amount));
        }
    }
    for ((.., payee), parts) in pay {
        let whole: Wei = parts.iter().map(|(_, amount)| amount).sum();
        let got = |who| parts.iter().filter(|(to, _)| *to == who).map(|(_, amount)| amount).sum::<Wei>();
        let is_split_by = |team: &Vec<Member>| {
            team.iter().all(|member| got(member.address) >= whole * Wei::from(member.percent) / 100)
                && team.iter().map(|member| got(member.address)).sum::<Wei>() == whole
        };
        assert!(
            got(payee) == whole || case.teams.get(&payee).is_some_and(is_split_by),
            "paid to its author: pay for {payee} went to {parts:?}"
        );
    }
}

/// Pay is held from its settlement. A bond is from the end of its hearing, which may be before the call that books it.
fn held_since(file: &CaseFile, hold: &Line) -> Time {
    let has_pay = hold.entry.and_then(|number| file.entry(number)).is_some_and(|entry| entry.paid > 0);
    let starts_hold = |kind| kind == EventKind::Ruled || (kind == EventKind::Settled && has_pay);
    let events = file.timeline.iter().filter(|it| it.entry == hold.entry && it.at <= hold.at);
    events.filter(|it| starts_hold(it.kind)).map(|it| it.at).max().unwrap_or(hold.at)
}

fn check_returned_holds(call: &Call, change: &Change, witness: &Witness) {
    let is_return = |line: &&Line| line.from.purse == Purse::Held && line.kind == Purpose::Refund;
    for line in change.lines().iter().filter(is_return) {
        let is_hold = |it: &&Line| it.to.purse == Purse::Held && it.entry == line.entry;
        let is_over = change
            .after
            .ledger
            .iter()
            .filter(is_hold)
            .all(|it| call.step.now >= held_since(&change.after, it) + HOLD_TIME);
        let payee = line.entry.and_then(|it| witness.payee(&witness.case(change.after.id).entries[&it]));
        assert!(
            is_over && payee.is_none(),
            "paid to its author: held pay went back to the funders in {line:?}"
        );
    }
}

struct Race<'a> {
    call: &'a Call<'a>,
    change: &'a Change,
    witness: &'a Witness,
}

impl Race<'_> {
    fn seen(&self, number: EntryNumber) -> &SeenEntry {
        &self.witness.case(self.change.after.id).entries[&number]
    }

    /// The lowest is the best: weighed work first, then the highest payout, the earliest merge and the earliest hand-in.
    fn rank(&self, number: EntryNumber) -> (bool, Reverse<u8>, Time, Time, EntryNumber) {
        let (seen, step) = (self.seen(number), self.call.step);
        let merged = seen.merge_seen_at.and(seen.pull);
        let merged_at = merged.and_then(|it| merged_at(&step.validators.forge, &self.change.after, it));
        let is_unread = seen.verdict.is_none() && seen.ruling(step.now).is_none();
        (
            is_unread || seen.standing(step.now) == Some(0),
            Reverse(seen.standing(step.now).unwrap_or(0)),
            merged_at.unwrap_or(Time::MAX),
            self.change.after.entry(number).map_or(0, |entry| entry.at),
            number,
        )
    }

    fn check(&self, entry: &EntryFile) {
        let (seen, step, number) = (self.seen(entry.number), self.call.step, entry.number);
        let Some(merge_seen_at) = seen.merge_seen_at else { return };
        let standing = seen.standing(step.now);
        match self.change.payment_for(entry) {
            Some(payment) if payment.entry == Some(number) => assert!(
                standing.is_some_and(|it| payment.is(it))
                    || is_by_consent(self.change, self.witness, &payment),
                "paid to its author: merged entry {number} stands at {standing:?} and got {payment:?}"
            ),
            _ if self.change.has_left_race(entry) && self.was_paid_elsewhere(entry) => {}
            Some(Payment { entry: Some(winner), .. }) if standing > Some(0) => assert!(
                self.rank(winner) < self.rank(number),
                "paid to its author: entry {winner} is paid ahead of the better, merged entry {number}"
            ),
            Some(Payment { entry: Some(winner), .. }) if !seen.was_weighed => assert!(
                step.now >= merge_seen_at + VERDICT_TIME
                    || self.is_closing()
                    || self.had_won(winner, merge_seen_at),
                "paid to its author: entry {winner} is paid before merged entry {number} could be judged"
            ),
            _ if standing > Some(0) && self.change.has_left_race(entry) => {
                let is_withdrawal = step.act().is_some_and(|act| match act.action {
                    // Its payee may give up a ruling for a verdict on what was merged since.
                    Action::Submit(_) => seen.verdict.is_none(),
                    _ => act.action == Action::WithdrawSubmission,
                });
                assert!(
                    is_withdrawal && self.witness.payee(seen) == Some(step.caller),
                    "paid to its author: merged and approved entry {number} ended unpaid"
                );
            }
            _ => {}
        }
    }

    /// Whether the entry's window may have ended by then. A merge that is recorded later is not waited for.
    fn had_won(&self, number: EntryNumber, by: Time) -> bool {
        let (seen, window) = (self.seen(number), self.change.before.terms.dispute_window.unwrap_or(DAY));
        let since = seen.verdict.as_ref().map(|it| it.at).or(seen.hearing.as_ref().map(|it| it.opened_at));
        since.is_some_and(|since| by >= since + window)
    }

    /// Whether the time for verdicts has run out.
    fn is_closing(&self) -> bool {
        let (file, now) = (&self.change.before, self.call.step.now);
        self.witness
            .case(file.id)
            .closing_date(&file.terms, now)
            .is_some_and(|date| now > date + VERDICT_TIME)
    }

    /// Whether the same creator's cases have paid the same person as much for this pull request.
    fn was_paid_elsewhere(&self, entry: &EntryFile) -> bool {
        let (seen, file) = (self.seen(entry.number), &self.change.before);
        let (before, after) = (&file.milestones[entry.index()], &self.change.after.milestones[entry.index()]);
        let held = before.amount - before.paid - before.refunded - after.fees;
        let due = held * Wei::from(seen.standing(self.call.step.now).unwrap_or(0)) / 100;
        let in_this_call = pays_in(self.change, self.witness);
        let pays = self.witness.paid_pulls.iter().chain(&in_this_call);
        let theirs = pays.filter(|paid| paid.may_count_for(file, seen, self.witness));
        theirs.map(|paid| paid.spent.values().sum::<Wei>()).reduce(|a, b| a + b).is_some_and(|sum| sum >= due)
    }
}
