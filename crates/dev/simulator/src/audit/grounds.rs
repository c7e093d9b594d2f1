//! Nothing is paid without a ground. On a merge bounty, work that the project did not merge is paid only by the
//! funders' or the jurors' decision.

use escrow::{Event, EventKind};

use super::call::{Call, Change, Payment};
use super::seen::{is_merge_bounty, merged_at};
use super::witness::Witness;

/// Whether the funders all named this sum and, unless it is everything, the payee did too.
pub(super) fn is_by_consent(change: &Change, witness: &Witness, payment: &Payment) -> bool {
    let case = witness.case(change.after.id);
    let payees_word = match payment.entry {
        Some(number) => case.entries[&number].agreed,
        None => change.before.terms.assignee.and_then(|worker| case.word_of(payment, worker)),
    };
    let word = case.funders_word(&change.before, payment);
    let is_paid = |word: u8| {
        payment.is(word) || rest_of(change, witness, payment, word).is_some_and(|it| payment.is(it))
    };
    word.is_some_and(|word| is_paid(word) && (word == 100 || payees_word == Some(word)))
}

/// What is left to pay of a percentage after parts for the same pull requests, if there have been any since it was named.
fn rest_of(change: &Change, witness: &Witness, payment: &Payment, word: u8) -> Option<u8> {
    let (file, entries) = (&change.after, &witness.case(change.after.id).entries);
    let pulls = |number| entries[&number].pull.iter().chain(&entries[&number].others);
    let is_its =
        |it: &Event| it.entry == payment.entry && matches!(it.kind, EventKind::Proposed | EventKind::Awarded);
    let since = &file.timeline[file.timeline.iter().rposition(is_its)?..];
    let own = payment.entry?;
    let parts =
        since.iter().filter(|it| it.kind == EventKind::Settled).filter_map(|it| file.entry(it.entry?));
    let mut of_the_work = parts.filter(|it| {
        it.number != own
            && it.index() == payment.index
            && pulls(it.number).any(|pull| pulls(own).any(|it| it == pull))
    });
    of_the_work.try_fold(word, |word, part| {
        (1..=100).find(|rest| {
            u32::from(*rest) * u32::from(100 - part.percent())
                >= 100 * u32::from(word.saturating_sub(part.percent()))
        })
    })
}

pub(super) fn check(call: &Call, change: &Change, witness: &Witness) {
    let (now, forge, file) = (call.step.now, &call.step.validators.forge, &change.after);
    for payment in change.payments() {
        if payment.amount == 0 || is_by_consent(change, witness, &payment) {
            continue;
        }
        let seen = payment.entry.map(|number| &witness.case(file.id).entries[&number]);
        let Some(seen) = seen.filter(|seen| seen.standing(now).is_some_and(|percent| payment.is(percent)))
        else {
            panic!("merged work only: no verdict, ruling or consent is for {payment:?}")
        };
        if !is_merge_bounty(&file.terms) {
            continue;
        }
        let number = seen.pull.expect("merged work only: work that was never pinned is paid");
        if seen.ruling(now).is_none() {
            assert!(
                merged_at(forge, file, number).is_some(),
                "merged work only: pull request {number} is paid, and the project did not merge it"
            );
            let merged_head = format!("{:040x}", forge.pulls[&number].head);
            assert!(
                seen.verdict.as_ref().is_none_or(|verdict| verdict.head == Some(merged_head)),
                "merged work only: pull request {number} is paid for a verdict on other commits than were merged"
            );
        }
    }
}
