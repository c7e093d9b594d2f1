//! What each action is called, what it does, and what it can cost.

use escrow::{ActionKind, CaseFile, EntryFile, EvidenceKind, Milestone, Offer, Time, limits};

use super::reader::{JudgedBy, Reader, Wording, says};
use super::{ending, hearing, older, settling};
use crate::format::{brief_amount, length};

pub fn action(case: &CaseFile, offer: Offer, reader: Reader) -> Wording {
    if let Some(wording) = older::action(case, offer, reader).filter(|_| case.has_other_rules()) {
        return wording;
    }
    let Reader { account, now, .. } = reader;
    let entry = offer.entry.and_then(|number| case.entry(number));
    let milestone = &case.milestones[case.index_of(offer.milestone).unwrap_or(0)];
    let open_hearing = entry.and_then(|entry| entry.open_hearing());
    let fee = brief_amount(open_hearing.map_or(milestone.juror_fee(), |hearing| hearing.fee));
    let bond = format!(
        "This takes a bond of {}. You lose it if the jurors rule and the payout does not move your way. \
         If it does, their fee of {fee} can come out of the reward.",
        brief_amount(offer.value)
    );
    let is_for_author = entry.is_some_and(|entry| {
        entry.merge.is_some()
            && entry.percent() == 0
            && entry.payee() != Some(account)
            && !case.has_other_rules()
    });
    match offer.kind {
        ActionKind::Claim => claim(case, offer, reader),
        ActionKind::Drop => ending::drop_claim(case, offer, reader),
        ActionKind::Release => ending::release(case, offer, reader),
        ActionKind::Leave => ending::leave(case, offer, reader),
        ActionKind::Cancel => ending::cancel(case, reader),
        ActionKind::WithdrawSubmission => ending::withdraw(case, offer, reader),
        ActionKind::Finalize => settling::finalize(case, offer, reader),
        ActionKind::Award => settling::award(case, milestone, entry),
        ActionKind::Agree => settling::agree(case, milestone, entry),
        ActionKind::Fund => {
            says("Add funds", "Raises the reward. Any refund is shared in proportion to what each funder put in.")
                .warning_if(
                    account != case.creator,
                    format!(
                        "Once someone has claimed or entered, taking your funds back needs at least {} of notice.",
                        length(limits::NOTICE)
                    ),
                )
        }
        ActionKind::SetTeam if case.running_claim(account, now).is_some() => {
            says("Set team", "Shares your pay, and any tips, among these accounts.")
        }
        ActionKind::SetTeam => {
            says("Propose team", "Suggests how to share the pay. It binds nobody until a worker sets it.")
        }
        ActionKind::Extend if case.terms.deadline.is_none() => {
            says("Extend deadline", "Gives the worker more time to deliver.")
        }
        ActionKind::Extend => says("Extend deadline", "Moves the deadline later. Nothing else changes."),
        ActionKind::ExtendMilestone => says(
            "Extend due date",
            "Moves this milestone's due date later, up to the case's deadline. Nothing else changes.",
        ),
        ActionKind::Amend if case.terms.is_hire() && !case.is_creators_alone(now) => {
            let label = if case.amendment.is_some() { "Review new terms" } else { "Change terms" };
            says(label, "The new terms hold once the worker and every funder have sent the same ones.")
        }
        ActionKind::Amend => {
            says("Change terms", "You can change anything while nobody has claimed, entered or co-funded the case.")
        }
        ActionKind::Tip => says("Send tip", "Goes to those who did the work, by their shares.")
            .warning("A tip cannot be taken back."),
        ActionKind::Submit if case.is_merge_bounty() => enter(case, reader),
        ActionKind::Submit => says("Submit proof", ""),
        ActionKind::Resubmit => resubmit(case, entry),
        ActionKind::Record => says(
            "Read the link again",
            "Validators record a merge, a push, a closing or a worker line. No model is asked.",
        ),
        ActionKind::Evaluate => evaluate(case, entry, reader.judged_by),
        ActionKind::Answer => hearing::answer(case, entry, reader),
        ActionKind::Draw => hearing::draw(entry),
        ActionKind::Vote => hearing::vote(case, entry, &fee, account),
        ActionKind::Appeal | ActionKind::Flag if is_for_author => says(
            "Appeal for the author",
            "Merged work was rejected. Anyone can post its author's bond, which takes it to the jurors.",
        )
        .warning(bond),
        ActionKind::Appeal => says("Appeal", "Takes the verdict to the jurors.").warning(bond),
        ActionKind::Flag => {
            says("Flag verdict", "Takes the verdict to the jurors, though you are no party to it.")
                .warning(bond)
        }
        ActionKind::Escalate if offer.value == 0 => says(
            "Take to the jurors",
            format!("No verdict has come. The jurors rule instead, without a bond, for {fee} of the reward."),
        ),
        ActionKind::Escalate if awaits_merge(case, entry) => says(
            "Take to the jurors",
            "If the project took your work without merging your pull request, the jurors can rule that it is paid.",
        )
        .warning(bond),
        ActionKind::Escalate => {
            says("Take to the jurors", "No verdict has come. The jurors rule instead.").warning(bond)
        }
        ActionKind::Reset => says(
            "Reset submission",
            "No verdict has come. This renews the claim, so that the worker can submit again.",
        )
        .warning("The submitted work is cleared unjudged."),
        ActionKind::RefundStuck => refund_stuck(milestone),
    }
}

/// Why the account may not take the action, and from when it may if it only has to wait.
pub fn why_not(offer: Offer, moment: fn(Time) -> String) -> Option<String> {
    let opens = offer.opens_at.map(|at| format!(" You can from {}.", moment(at)));
    Some(format!("{}{}", offer.refusal?.sentence(), opens.unwrap_or_default()))
}

fn claim(case: &CaseFile, offer: Offer, Reader { now, moment, .. }: Reader) -> Wording {
    let until = moment(case.claim_expiry(now));
    let (effect, loss) = match offer.value {
        _ if case.terms.milestones.iter().any(|own| own.due.is_some()) => (
            format!(
                "Takes up the hire, until {until}. A milestone with a due date takes no new work after it."
            ),
            "lapses with work undelivered",
        ),
        _ if case.terms.is_hire() => {
            (format!("Takes up the hire, with until {until} to deliver."), "lapses with work undelivered")
        }
        0 => (format!("Tells others that you are at work on this, until {until}. It keeps nobody out."), ""),
        _ => (
            format!("Lets you enter work, and keeps others' unmerged work out until {until}."),
            "lapses with no entry, or a rejection of your work stands",
        ),
    };
    let stake = format!(
        "This takes a stake of {}. You lose it if you drop the claim, or if it {loss}.",
        brief_amount(offer.value)
    );
    says("Claim case", effect).warning_if(offer.value > 0, stake)
}

fn enter(case: &CaseFile, Reader { account, now, .. }: Reader) -> Wording {
    let starts_again = |entry: &EntryFile| entry.payee() == Some(account) && case.may_start_again(entry, now);
    says(
        "Submit proof",
        "Enters a pull request in the race. Pushes during review are free: what is merged is judged, and its \
         author is paid.",
    )
    .warning_if(
        case.entries.iter().any(starts_again),
        "Submitting the pull request that went to the jurors ends its hearing, and gives up any ruling for a verdict.",
    )
}

fn resubmit(case: &CaseFile, entry: Option<&EntryFile>) -> Wording {
    let push = if is_pull(case, entry) { "Push your changes first. " } else { "" };
    let used = match case.terms.max_revisions.saturating_sub(entry.map_or(0, |entry| entry.revisions_used)) {
        0 | 1 => "the last revision".into(),
        left => format!("one of the {left} revisions left"),
    };
    says("Submit revision", format!("{push}This uses {used}."))
}

fn is_pull(case: &CaseFile, entry: Option<&EntryFile>) -> bool {
    entry.is_some_and(|entry| case.terms.evidence_of(entry.index()) == EvidenceKind::Pull)
}

fn awaits_merge(case: &CaseFile, entry: Option<&EntryFile>) -> bool {
    case.terms.must_be_merged && is_pull(case, entry) && entry.is_some_and(|entry| entry.merge.is_none())
}

fn evaluate(case: &CaseFile, entry: Option<&EntryFile>, judged_by: JudgedBy) -> Wording {
    let (label, effect) = match judged_by {
        JudgedBy::Checker => (
            "Run offline checker",
            "The sandbox's validators each check the criteria literally. The checker is not AI.",
        ),
        JudgedBy::Unknown => ("Have it judged", "A verdict needs the validators' agreement."),
        JudgedBy::Models => (
            "Run AI jury",
            "Each validator reads the evidence and asks a model. A verdict needs their agreement.",
        ),
    };
    let first = if awaits_merge(case, entry) { "The pull request must be merged first. " } else { "" };
    says(label, format!("{first}{effect}"))
}

fn refund_stuck(milestone: &Milestone) -> Wording {
    let refund = brief_amount(milestone.held());
    says(
        "Refund unjudged work",
        format!("No verdict has come. This refunds {refund} to the funders. The worker keeps any stake."),
    )
    .warning("The worker is paid nothing for this, and that cannot be undone.")
}
