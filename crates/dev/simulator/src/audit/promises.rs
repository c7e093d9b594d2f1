//! Offers and previews, held against what the call then did.

use escrow::{Action, ActionKind, Command, Outcome, Refusal};

use super::call::{Call, Change};
use super::credits::Credits;
use super::phase::{Phase, phase};

/// What an offer cannot know: the arguments, the value, the validators' answer and the caller's other cases.
fn is_unforeseeable(refusal: Refusal, action: &Action, is_short: bool) -> bool {
    use Refusal as R;
    match action {
        _ if is_short => true,
        Action::Claim => refusal == R::TooManyClaims,
        Action::Evaluate => !matches!(refusal, R::NotSubmitted | R::MilestoneNotSubmitted | R::HearingOpen),
        Action::Submit(_) | Action::Resubmit(_) => {
            let code = refusal.code();
            code.starts_with("PROOF_")
                || code.starts_with("GITHUB_")
                || code.ends_with("_URL")
                || matches!(refusal, R::TooManyClaims | R::PageNotFound | R::AuthorshipMissing)
                || matches!(refusal, R::PullAlreadyUsed | R::CommitRejected)
        }
        Action::SetTeam(_) => {
            matches!(
                refusal,
                R::InvalidTeamSize | R::SplitsSum | R::InvalidTeamMember | R::JurorCannotTakePart
            )
        }
        // An outsider chooses the direction.
        Action::Flag { .. } if matches!(refusal, R::NothingToGain | R::AlreadyAppealed) => true,
        _ => matches!(
            refusal,
            R::ReasonRequired | R::ReasonTooLong | R::InvalidJuryDecision | R::InvalidPayout
        ),
    }
}

pub(super) fn offers_foretold(call: &Call<'_>) {
    let (Command::Act { milestone, action, .. }, Some(case)) = (call.command, &call.case) else { return };
    let refusal = match call.result {
        Ok(Outcome::Refused(refusal)) | Err(refusal) => Some(refusal),
        Ok(_) => None,
    };
    if matches!(
        refusal,
        Some(
            Refusal::NotPayable
                | Refusal::DepositTooLarge
                | Refusal::MilestoneIndexRequired
                | Refusal::InvalidMilestoneIndex
                | Refusal::MilestoneNotFound
        )
    ) {
        return;
    }
    let (caller, now, mut kind) = (call.context.caller, call.context.now, action.kind());
    if kind == ActionKind::Flag && case.is_party(caller) {
        kind = ActionKind::Appeal;
    }
    let number = if kind.is_for_case() { 1 } else { milestone.unwrap_or(1) };
    let offers = case.offers(caller, now);
    let offer = offers.iter().find(|offer| offer.kind == kind && offer.milestone.unwrap_or(1) == number);
    let was_foretold = match (offer, refusal) {
        (None, Some(_)) => true,
        // Canceling a case whose lapse cancels it is a release, and is offered as one.
        (None, None) => kind == ActionKind::Cancel && case.claim_has_lapsed(now),
        (Some(offer), None) => offer.refusal.is_none() && call.context.value >= offer.value,
        (Some(offer), Some(refusal)) => match offer.refusal {
            Some(foretold) => foretold == refusal || kind == ActionKind::Flag,
            None => is_unforeseeable(refusal, action, call.context.value < offer.value),
        },
    };
    assert!(was_foretold, "the offer was {offer:?}, but the call gave {:?}", call.result);
}

pub(super) fn preview_foretold(change: &Change<'_>, gains: &Credits) {
    let (Some(index), now) = (change.index, change.context.now) else { return };
    let to = phase(&change.after.milestones[index]);
    let preview = match (change.action, to) {
        (Action::Finalize, Phase::Open) => change.before.preview(index, 0, now),
        (Action::Finalize, Phase::Settled(payout)) => change.before.preview(index, payout, now),
        (Action::Agree { .. }, Phase::Settled(payout)) => change.before.preview_agreement(index, payout, now),
        _ => return,
    };
    let mut promised = Credits::default();
    preview.payments.iter().for_each(|payment| promised.add(payment.to, payment.amount));
    assert_eq!((&promised, preview.reopens), (gains, to == Phase::Open), "the preview is what settling does");
}
