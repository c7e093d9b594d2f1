//! Words for the ways in which an entry is paid: finalizing, awarding and agreeing.

use escrow::{Action, CaseFile, EndReason, EntryFile, Finalizing, Milestone, Offer, Refusal, limits};

use super::hearing;
use super::outcomes::{act_of, forfeited};
use super::reader::{Reader, Wording, says};
use crate::format::{brief_amount, length};

pub(super) fn finalize(case: &CaseFile, offer: Offer, Reader { account, now, .. }: Reader) -> Wording {
    let entry = offer.entry.and_then(|number| case.entry(number));
    let is_rejected = entry.is_some_and(|entry| entry.payout.is_some_and(|payout| payout.percent == 0));
    let wording = match offer.finalizing {
        Some(Finalizing::Accepts) => says("Accept verdict", "It settles once the others have accepted too."),
        Some(Finalizing::EndsHearing) => hearing::end_hearing(entry),
        Some(Finalizing::Pays) => says("Finalize payout", ""),
        Some(Finalizing::PaysAward(_)) => says("Pay award", "Pays what the funders awarded this entry."),
        Some(Finalizing::Rejects) => says("Finalize rejection", ""),
        Some(Finalizing::Ends(EndReason::Closed)) => {
            says("End entry", "Takes the pull request that was closed out of the race.")
        }
        Some(Finalizing::Ends(EndReason::PaidElsewhere)) => says(
            "End entry",
            "Its payee has already had as much for this pull request. Ending it pays nothing, and makes way for other work.",
        ),
        Some(Finalizing::Ends(_)) => says(
            "End entry",
            "The milestone was settled without this entry. Ending it frees its worker's claim.",
        ),
        Some(Finalizing::Collects) => {
            says("Collect held pay", "Pays what was held to the address that its author has linked.")
        }
        Some(Finalizing::ReturnsHold) => {
            says("Return held pay", "Gives the funders back the pay that its author has not collected.")
                .warning("The author can no longer collect it.")
        }
        None if offer.refusal == Some(Refusal::AwardWaiting) => says("Pay award", ""),
        None if is_rejected => says("Finalize rejection", ""),
        None => says("Finalize payout", ""),
    };
    let appeal = act_of(case, &offer, Action::Appeal { grounds: String::new() });
    let may_appeal = offer.refusal.is_none() && case.refusal_of(&appeal, account, now).is_none();
    let lost = forfeited(case, &act_of(case, &offer, Action::Finalize), account, Some(account), now);
    let warnings = [
        wording.warning.clone(),
        may_appeal.then(|| "This gives up your right to appeal.".into()),
        (lost > 0).then(|| format!("It forfeits your stake of {}.", brief_amount(lost))),
    ];
    Wording { warning: warnings.into_iter().flatten().reduce(|first, next| first + " " + &next), ..wording }
}

/// When pay that everyone has agreed to is made.
fn timing(milestone: &Milestone, entry: Option<&EntryFile>) -> String {
    if milestone.race.live == u32::from(entry.is_some_and(|entry| entry.is_live())) {
        return "It is then paid at once.".into();
    }
    format!(
        "Other entries are live, so the milestone then closes to newcomers and it is paid after {}. A rival that \
         is merged, approved or before the jurors is settled first, and this is then a share of what is left.",
        length(limits::AWARD_WAIT)
    )
}

pub(super) fn award(case: &CaseFile, milestone: &Milestone, entry: Option<&EntryFile>) -> Wording {
    let (label, what) = match entry {
        Some(_) => {
            ("Award", "Pays this entry without waiting for a verdict, or more than its verdict gives.")
        }
        None => (
            "Award a pull request",
            "Pays a pull request's author without a verdict, even if nobody entered it.",
        ),
    };
    let funders = if case.funders.len() > 1 { " Every funder must award the same share." } else { "" };
    let effect = format!(
        "{what}{funders} Less than 100% needs the payee to agree to it. {}",
        timing(milestone, entry)
    );
    says(label, effect).warning("An award that is complete cannot be taken back or appealed.")
}

pub(super) fn agree(case: &CaseFile, milestone: &Milestone, entry: Option<&EntryFile>) -> Wording {
    let what =
        "Settles without the judge or jurors once the worker and every funder have named the same share.";
    let effect =
        if case.terms.is_hire() { what.into() } else { format!("{what} {}", timing(milestone, entry)) };
    says("Offer to settle", effect)
        .warning("If the others name this share, it is final: there is no verdict or appeal after it.")
}
