//! Words for the ways out: of a claim, an entry, one's share of a reward, or the whole case.

use escrow::{Action, CaseFile, Offer, Stage, limits};

use super::outcomes::{act_of, forfeited};
use super::reader::{Reader, Wording, says};
use crate::format::{brief_amount, length};

/// A warning of the reader's own stake, if the rules would forfeit it.
fn lost_stake(case: &CaseFile, offer: Offer, action: Action, reader: Reader) -> Option<String> {
    let lost =
        forfeited(case, &act_of(case, &offer, action), reader.account, Some(reader.account), reader.now);
    (lost > 0).then(|| format!("This forfeits your stake of {}.", brief_amount(lost)))
}

pub(super) fn drop_claim(case: &CaseFile, offer: Offer, reader: Reader) -> Wording {
    let warning = lost_stake(case, offer, Action::Drop, reader);
    Wording { warning, ..says("Drop claim", "Says that you are no longer at work on this case.") }
}

pub(super) fn release(case: &CaseFile, offer: Offer, reader: Reader) -> Wording {
    let lost = forfeited(case, &act_of(case, &offer, Action::Release), reader.account, None, reader.now);
    let wording = match case.is_ahead {
        true => {
            says("Close hearing", "Closes the hearing that has run out, which settles its bonds and fee.")
        }
        false if case.has_ended() => {
            says("Release claim", "Ends a claim that outlasted the case, and frees its stake.")
        }
        false => says("Release claim", "Ends the lapsed claim, so that the case can move on."),
    };
    wording.warning_if(lost > 0, format!("This forfeits the worker's stake of {}.", brief_amount(lost)))
}

pub(super) fn withdraw(case: &CaseFile, offer: Offer, reader: Reader) -> Wording {
    let entry = offer.entry.and_then(|number| case.entry(number));
    let due = entry.and_then(|entry| case.terms.milestones[entry.index()].due);
    let is_past_due = due.is_some_and(|due| reader.now > due);
    let (effect, warning) = match entry.map(|entry| (entry.stage(), entry.percent())) {
        Some((Stage::Decided, 1..)) => ("Takes the entry out of the race.", "You give up its payout."),
        Some((Stage::Decided | Stage::Revising, _)) => {
            ("Ends the entry, which then counts as rejected.", "You give up any revision or appeal.")
        }
        _ if is_past_due => (
            "Takes the work back unjudged.",
            "The milestone's due date has passed, so you cannot submit again unless the creator extends it.",
        ),
        _ if case.terms.is_hire() => {
            ("Takes the work back unjudged, so that you can submit again.", "This gives you no more time.")
        }
        _ => ("Takes the work back unjudged.", "It can be entered again only while the case takes entries."),
    };
    let warning = lost_stake(case, offer, Action::WithdrawSubmission, reader).unwrap_or(warning.into());
    says("Withdraw submission", effect).warning(warning)
}

pub(super) fn leave(case: &CaseFile, offer: Offer, Reader { account, now, moment, .. }: Reader) -> Wording {
    let has_asked = case.funder(account).is_some_and(|funder| funder.leaves_at.is_some());
    if has_asked || offer.refusal.is_some() || !case.is_engaged(now) {
        return says(
            "Take funds back",
            "Returns your part of what is in escrow. The reward shrinks by as much.",
        );
    }
    let effect = format!(
        "Work is under way, so this only gives notice, which runs to {}. Once verdicts and disputes have had their \
         time after that, take your funds back with a second call.",
        moment(case.leave_date(now))
    );
    says("Ask for funds back", effect).warning("Work that is paid before then is paid from your part too.")
}

pub(super) fn cancel(case: &CaseFile, Reader { account, now, moment, .. }: Reader) -> Wording {
    let is_due = case.refund_due(now).is_some_and(|due| now >= due);
    let can_agree = case.running_claim(account, now).is_some_and(|claim| claim.entries == 0);
    match case.cancellation(now) {
        None if !case.is_engaged(now) => says(
            "Cancel + refund",
            format!("Ends the case, and refunds {} to those who funded it.", brief_amount(case.held())),
        )
        .warning("A canceled case cannot be reopened."),
        None => says(
            "Ask to cancel",
            format!(
                "Closes the case to newcomers. Work that is under way has until {}, and {} more for a verdict. \
                 What it earns is paid and the rest is refunded, sooner if every claim and entry ends.",
                moment(case.notice_date(now)),
                length(limits::VERDICT_TIME)
            ),
        )
        .warning("The cancellation cannot be taken back."),
        Some(_) if can_agree && !is_due => {
            says("Agree to cancel", "Ends your claim. The funders are refunded once nobody else is at work.")
                .warning("You give up the work that is left and its pay. Any stake returns.")
        }
        Some(_) => says(
            "Complete cancellation",
            "Pays any entry that is due its pay, refunds the rest to the funders, and ends the case.",
        ),
    }
}
