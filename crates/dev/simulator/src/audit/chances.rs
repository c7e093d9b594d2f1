//! A funder cannot leave with entered work before its author has had the chance of a verdict or a hearing.

use escrow::{Action, EndReason, EntryFile, Terms, Time};

use super::call::{Call, Change};
use super::grounds::is_by_consent;
use super::seen::{SeenEntry, VERDICT_TIME, is_merge_bounty};
use super::witness::Witness;
use crate::DAY;

/// After this long without a verdict, an entry may go to the jurors.
const ESCALATE_AFTER: u64 = 3 * DAY;
/// The longest that a verdict keeps a leaving share past its date.
const BOUND_TIME: u64 = 106 * DAY;
const CLOSED_TIME: u64 = 7 * DAY;

/// The least time in which a verdict can be challenged.
pub(super) fn window(terms: &Terms, seen: &SeenEntry, percent: u8) -> u64 {
    match (seen.merge_seen_at.is_some() || terms.repository.is_empty(), terms.dispute_window) {
        (_, chosen) if percent == 0 && is_merge_bounty(terms) => chosen.unwrap_or(0).max(14 * DAY),
        (_, Some(chosen)) => chosen,
        (true, None) if percent > 0 && seen.pull.is_some() => DAY,
        (_, None) => 7 * DAY,
    }
}

/// Whether it has had a verdict or a hearing, or has waited long enough to ask for one.
fn could_be_weighed(seen: &SeenEntry, by: Time) -> bool {
    seen.was_weighed || by >= seen.entered_at + ESCALATE_AFTER
}

/// Whether its payee has also had the time to challenge the verdict.
fn has_had_its_say(terms: &Terms, seen: &SeenEntry, now: Time) -> bool {
    let is_final = seen.verdict.as_ref().is_none_or(|verdict| {
        let is_over = now >= verdict.at + window(terms, seen, verdict.percent);
        is_over || verdict.percent == 100 || seen.is_accepted || seen.hearing.is_some()
    });
    could_be_weighed(seen, now) && is_final && !seen.is_in_hearing(now)
}

pub(super) fn check(call: &Call, change: &Change, witness: &Witness) {
    let (now, case) = (call.step.now, witness.case(change.after.id));
    for entry in change.racing().filter(|entry| change.has_left_race(entry)) {
        assert!(
            may_end(call, change, witness, entry),
            "chance of a verdict: entry {} is out of the race before it has had one",
            entry.number
        );
    }
    if let Some(date) = case.closing_date(&change.before.terms, now) {
        let mut new = change.after.entries[change.before.entries.len()..].iter();
        assert!(
            now + ESCALATE_AFTER <= date + VERDICT_TIME || new.all(|entry| entry.ending.is_some()),
            "chance of a verdict: an entry is taken when it is too late for one"
        );
    }
    for funder in change.before.funders.iter().filter(|it| !change.after.is_funder(it.address)) {
        // Whoever enters after a co-funder's date has been told that this share is going.
        let date = case.leaving.get(&funder.address).copied().unwrap_or(Time::MAX);
        let is_overdue = case.canceled.is_none() && now >= date.saturating_add(BOUND_TIME);
        for index in 0..change.before.milestones.len() {
            let entries =
                change.racing().filter(|entry| entry.index() == index).map(|it| &case.entries[&it.number]);
            let mut paying = entries.filter(|seen| seen.standing(now) > Some(0));
            let came_in_time = |seen: &SeenEntry| {
                let verdict_at = seen.verdict.as_ref().filter(|it| it.percent > 0).map(|it| it.at);
                let asked_at = verdict_at.or(seen.hearing.as_ref().map(|it| it.opened_at));
                asked_at.is_some_and(|at| at <= date.saturating_add(VERDICT_TIME))
            };
            assert!(
                is_overdue || !paying.any(came_in_time),
                "chance of a verdict: {} took their share from under one that came in time",
                funder.address
            );
        }
        for entry in change.racing() {
            let seen = &case.entries[&entry.number];
            let is_heard_in_time = seen.hearing.as_ref().is_some_and(|it| it.opened_at <= date);
            assert!(
                seen.entered_at > date
                    || (could_be_weighed(seen, now) && !(is_heard_in_time && seen.is_in_hearing(now))),
                "chance of a verdict: {} took their share before entry {} had one",
                funder.address,
                entry.number
            );
        }
    }
}

fn may_end(call: &Call, change: &Change, witness: &Witness, entry: &EntryFile) -> bool {
    let (now, terms, case) = (call.step.now, &change.before.terms, witness.case(change.after.id));
    let seen = &case.entries[&entry.number];
    let is_replaced = || {
        let new = &change.after.entries[change.before.entries.len()..];
        let is_merged_since =
            seen.hearing.is_some() && seen.verdict.is_none() && seen.merge_seen_at.is_some();
        let is_joined_anew = |it: &EntryFile| !seen.others.is_empty() && !it.other_pulls.is_empty();
        new.iter().any(|it| it.pull == entry.pull && (is_merged_since || is_joined_anew(it)))
    };
    let is_withdrawal =
        call.step.act().is_some_and(|act| act.action == Action::WithdrawSubmission || is_replaced());
    let payment = change.payment_for(entry);
    let by_consent = payment.is_some_and(|payment| is_by_consent(change, witness, &payment));
    // An earlier consent can name the same sum as the verdict that is paid.
    let by_verdict = payment.is_some_and(|payment| {
        payment
            .entry
            .and_then(|it| case.entries[&it].standing(now))
            .is_some_and(|percent| payment.is(percent))
    });
    match (change.after.entries[entry.number as usize - 1].ending.map(|ending| ending.reason), payment) {
        (Some(_), _) if is_withdrawal => witness.payee(seen) == Some(call.step.caller),
        (Some(EndReason::Voided), _) => !entry.is_pinned,
        (Some(EndReason::Closed), _) => seen.close_seen_at.is_some_and(|at| now >= at + CLOSED_TIME),
        (Some(EndReason::PaidElsewhere), _) => seen.was_weighed,
        (Some(_), _) if by_consent => true,
        (None, Some(_)) if by_consent && !by_verdict => {
            could_be_weighed(seen, now) && !seen.is_in_hearing(now)
        }
        // The money went to work that won the race, and not to the funders.
        (None, Some(payment))
            if payment.entry.is_some_and(|it| case.entries[&it].standing(now) > Some(0)) =>
        {
            !seen.is_in_hearing(now)
        }
        _ => has_had_its_say(terms, seen, now),
    }
}
