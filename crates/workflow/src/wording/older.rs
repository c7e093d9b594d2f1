//! Words for the actions that mean something else on an older contract, where a case has one worker at a time.

use escrow::{ActionKind, CaseFile, Claim, Offer, Time, Wei};

use super::reader::{Reader, Wording, says};
use crate::format::brief_amount;

fn claim(case: &CaseFile) -> Option<&Claim> {
    case.claims.iter().find(|claim| claim.ended_at.is_none())
}

/// The stake that the next action on the case forfeits.
pub(crate) fn lapsed_stake(case: &CaseFile, now: Time) -> Wei {
    claim(case)
        .filter(|claim| !claim.excused && claim.entries == 0 && now > claim.expires_at)
        .map_or(0, |it| it.stake)
}

/// `None` where today's words hold.
pub(super) fn action(
    case: &CaseFile,
    offer: Offer,
    Reader { account, now, moment, .. }: Reader,
) -> Option<Wording> {
    let worker = claim(case).filter(|claim| claim.entries > 0 || now <= claim.expires_at).map(|it| it.worker);
    Some(match offer.kind {
        ActionKind::Claim => {
            let stake = brief_amount(offer.value);
            says("Claim case", format!("Holds the case for you until {}.", moment(case.claim_expiry(now)))).warning_if(
                offer.value > 0,
                format!("This takes a stake of {stake}. You lose it if the claim lapses with work undelivered."),
            )
        }
        ActionKind::Fund => says(
            "Add funds",
            "Raises the reward. Any refund is shared in proportion to what each funder put in.",
        )
        .warning_if(
            account != case.creator,
            "You can take your funds back only while the case is unclaimed.",
        ),
        ActionKind::Leave => says("Take funds back", "Returns your part of what is in escrow."),
        ActionKind::Release => {
            let lost = lapsed_stake(case, now);
            says("Release claim", "Ends the lapsed claim, so that the case can move on.")
                .warning_if(lost > 0, format!("This forfeits the worker's stake of {}.", brief_amount(lost)))
        }
        ActionKind::WithdrawSubmission => {
            let is_late = claim(case).is_some_and(|claim| claim.entries == 1 && now > claim.expires_at);
            says("Withdraw submission", "Takes the work back unjudged.").warning(match is_late {
                true => {
                    "Your claim's time has run out. Withdrawing ends the claim, and can forfeit any stake."
                }
                false => "This uses a revision, and gives you no more time.",
            })
        }
        ActionKind::Cancel => {
            let refund =
                format!("Ends the case, and refunds {} to those who funded it.", brief_amount(case.held()));
            match worker {
                None => says("Cancel + refund", refund).warning("A canceled case cannot be reopened."),
                Some(worker) if worker == account => says("Agree to cancel", refund)
                    .warning("You give up the work that is left and its pay. Any stake returns."),
                Some(_) => says(
                    "Ask to cancel",
                    "The case is claimed, so the refund comes only if the worker agrees or the claim ends.",
                )
                .warning("The request cannot be taken back."),
            }
        }
        _ => return None,
    })
}
