//! What each action is called, what it does, and what it can cost.

use alloy_primitives::Address;
use escrow::{ActionKind, Case, EvidenceKind, Offer, Time};

use super::stake::withdrawal_warning;
use crate::format::{self, amount};

/// Who gives a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JudgedBy {
    Unknown,
    /// The sandbox's offline checker, which is not AI.
    Checker,
    Models,
}

/// Whom the words are for.
#[derive(Clone, Copy)]
pub struct Reader {
    pub account: Address,
    pub now: Time,
    pub judged_by: JudgedBy,
    /// Writes a time in the reader's zone.
    pub moment: fn(Time) -> String,
}

impl Reader {
    pub fn in_utc(account: Address, now: Time) -> Self {
        Self { account, now, judged_by: JudgedBy::Unknown, moment: format::utc }
    }
}

/// An action as one account faces it.
pub struct Wording {
    pub label: &'static str,
    pub effect: String,
    /// What the account gives up or puts at risk.
    pub warning: Option<String>,
}

pub fn action(case: &Case, index: usize, offer: Offer, reader: Reader) -> Wording {
    let Reader { account, now, judged_by, moment } = reader;
    let milestone = &case.milestones[index];
    let value = amount(offer.value);
    let revision = revision_used(case.terms.max_revisions.saturating_sub(milestone.revisions_used));
    let fee = amount(milestone.juror_fee());
    let bond = format!(
        "This takes a bond of {value}. You lose it if the jurors rule and the payout does not move your way. \
         If it does, their fee of {fee} can come out of the reward."
    );
    let says = |label, effect: &str| Wording { label, effect: effect.into(), warning: None };
    let warns = |label, effect: &str, warning| Wording { warning, ..says(label, effect) };
    match offer.kind {
        ActionKind::Claim => warns(
            "Claim case",
            &format!("Holds the case for you until {}.", moment(case.claim_expiry(now))),
            (offer.value > 0).then(|| {
                format!(
                    "This takes a stake of {value}. You lose it if the claim lapses with work undelivered."
                )
            }),
        ),
        ActionKind::Fund => warns(
            "Add funds",
            "Raises the reward. Any refund is shared in proportion to what each funder put in.",
            (account != case.creator)
                .then(|| "You can take your funds back only while the case is unclaimed.".into()),
        ),
        ActionKind::Leave => {
            says("Take funds back", "Returns your part of what is in escrow. The reward shrinks by as much.")
        }
        ActionKind::SetTeam if case.worker() == Some(account) => {
            says("Set team", "Shares your pay, and any tips, among these accounts.")
        }
        ActionKind::SetTeam => {
            says("Propose team", "Suggests how to share the pay. It binds nobody until the worker sets it.")
        }
        ActionKind::Release => says("Release claim", "Ends the lapsed claim, so that the case can move on."),
        ActionKind::Cancel => cancel(case, account, now),
        ActionKind::Tip => warns(
            "Send tip",
            "Goes to those who did the work, by their shares.",
            Some("A tip cannot be taken back.".into()),
        ),
        ActionKind::Submit => says("Submit proof", ""),
        ActionKind::Resubmit if case.terms.evidence == EvidenceKind::Pull => {
            says("Submit revision", &format!("Push your changes first. This uses {revision}."))
        }
        ActionKind::Resubmit => says("Submit revision", &format!("This uses {revision}.")),
        ActionKind::Evaluate if judged_by == JudgedBy::Checker => says(
            "Run offline checker",
            "The sandbox's validators each check the criteria literally. The checker is not AI.",
        ),
        ActionKind::Evaluate if judged_by == JudgedBy::Unknown => {
            says("Have it judged", "A verdict needs the validators' agreement.")
        }
        ActionKind::Evaluate => says(
            "Run AI jury",
            "Each validator reads the evidence and asks a model. A verdict needs their agreement.",
        ),
        ActionKind::Finalize => finalize(case, index, account, now),
        ActionKind::Vote => says(
            "Cast vote",
            &format!(
                "Two equal votes rule; three different ones give the middle one. A vote is final. \
                 Those who vote share {fee}, whichever side wins."
            ),
        ),
        ActionKind::Appeal => warns("Appeal", "Takes the verdict to the case's three jurors.", Some(bond)),
        ActionKind::Flag => warns(
            "Flag verdict",
            "Takes the verdict to the case's three jurors, though you are no party to it.",
            Some(bond),
        ),
        ActionKind::WithdrawSubmission => warns(
            "Withdraw submission",
            "Takes the work back unjudged, so that you can submit again.",
            withdrawal_warning(case, index, now)
                .or_else(|| Some(format!("This uses {revision}, and gives you no more time."))),
        ),
        ActionKind::Escalate => says(
            "Take to the jurors",
            &format!(
                "No verdict has come. The jurors rule instead, without a bond, for {fee} of the reward."
            ),
        ),
        ActionKind::Reset => warns(
            "Reset submission",
            "No verdict has come. This renews the claim, so that the worker can submit again.",
            Some("The submitted work is cleared unjudged.".into()),
        ),
        ActionKind::RefundStuck => warns(
            "Refund unjudged work",
            &format!(
                "No verdict has come. This refunds {} to the funders. The worker keeps any stake.",
                amount(milestone.held())
            ),
            Some("The worker is paid nothing for this, and that cannot be undone.".into()),
        ),
        ActionKind::Agree => warns(
            "Offer to settle",
            "Settles without the judge or jurors once the worker and every funder have named the same share.",
            Some(
                "If the others name this share, it is final: there is no verdict or appeal after it.".into(),
            ),
        ),
    }
}

/// Why the account may not take the action, and from when it may if it only has to wait.
pub fn why_not(offer: Offer, moment: fn(Time) -> String) -> Option<String> {
    let opens = offer.opens_at.map(|at| format!(" You can from {}.", moment(at)));
    Some(format!("{}{}", offer.refusal?.sentence(), opens.unwrap_or_default()))
}

fn revision_used(left: u8) -> String {
    if left == 1 { "the last revision".into() } else { format!("one of the {left} revisions left") }
}

fn cancel(case: &Case, account: Address, now: Time) -> Wording {
    let refund = format!("Ends the case, and refunds {} to those who funded it.", amount(case.held()));
    let (label, effect, warning) = match case.worker().filter(|_| !case.claim_has_lapsed(now)) {
        None => ("Cancel + refund", refund, "A canceled case cannot be reopened."),
        Some(worker) if worker == account => {
            ("Agree to cancel", refund, "You give up the work that is left and its pay. Any stake returns.")
        }
        Some(_) => (
            "Ask to cancel",
            "The case is claimed, so the refund comes only if the worker agrees or the claim ends.".into(),
            "The request cannot be taken back.",
        ),
    };
    Wording { label, effect, warning: Some(warning.into()) }
}

fn finalize(case: &Case, index: usize, account: Address, now: Time) -> Wording {
    let is_rejection = case.milestones[index].award.is_some_and(|award| award.payout == 0);
    let (label, effect) = match case.finalizing_settles(index, account, now) {
        false if case.yet_to_accept(index).contains(&account) => {
            ("Accept verdict", "It settles once the others have accepted too.")
        }
        _ if is_rejection => ("Finalize rejection", ""),
        _ => ("Finalize payout", ""),
    };
    let may_appeal = case.offers(account, now).iter().any(|offer| {
        offer.kind == ActionKind::Appeal
            && offer.refusal.is_none()
            && case.index_of(offer.milestone) == Ok(index)
    });
    Wording {
        label,
        effect: effect.into(),
        warning: may_appeal.then(|| "This gives up your right to appeal.".into()),
    }
}
