//! What a client said of a call beforehand comes true: its offer, when that opens, and its preview.

use std::rc::Rc;

use escrow::{
    Act, Action, ActionKind, CaseFile, EventKind, Finalizing, Line, Offer, Outcome, Preview, Purpose,
    Refusal, Scope, Time,
};

use super::call::{Call, Change, refusal_in};
use super::witness::Witness;
use crate::Step;

pub(crate) struct Forecast<'a> {
    file: Rc<CaseFile>,
    step: &'a Step,
    act: &'a Act,
    offer: Result<Offer, Refusal>,
}

/// Whether an offered action can still meet this refusal, for its arguments or for what validators find.
fn is_beyond_offer(kind: ActionKind, refusal: Refusal) -> bool {
    use Refusal::*;
    let of_link = matches!(
        refusal,
        InvalidPullUrl
            | InvalidIssueUrl
            | InvalidProofUrl
            | ProofRequired
            | ProofUrlRequired
            | ProofUrlTooLong
            | ProofTextTooLong
            | RepositoryMismatch
            | PullNotFound
            | IssueNotFound
            | PageNotFound
            | AuthorshipMissing
            | WorkerLineRequired
            | EmptyDiff
            | PullClosed
            | MergedElsewhere
            | MergedBeforeCase
            | MergedAsCopy
            | NotMerged
            | AlreadyEntered
            | AlreadyJudged
            | PullAlreadyUsed
            | PullHidden
            | PullFetchFailed
            | FilesFetchFailed
            | IssueFetchFailed
            | PageDown
            | PartDown
            | TooManyLinks
            | OnlyPulls
            | NotEarlierWork
            | OnlyPayeeJoins
    );
    match kind {
        // On a merge bounty, whose claim counts is known only once the pull request is read.
        ActionKind::Submit => {
            of_link
                || matches!(refusal, HeldByStake | InsufficientStake | CaseClosing | DeadlinePassed)
                || matches!(refusal, AlreadyJoined | EntriesClosed)
        }
        ActionKind::Resubmit => of_link,
        ActionKind::Record => of_link || refusal == NothingToRecord,
        ActionKind::Evaluate => of_link || matches!(refusal, ModelUnavailable | InvalidEvaluation),
        ActionKind::Award => of_link || matches!(refusal, AwardTooLow | InvalidPayout | EntryNotFound),
        ActionKind::Agree => refusal == InvalidPayout,
        ActionKind::Answer | ActionKind::Appeal | ActionKind::Escalate => {
            matches!(refusal, ReasonRequired | ReasonTooLong)
        }
        // One direction may be open and the other not.
        ActionKind::Flag => {
            matches!(refusal, ReasonRequired | ReasonTooLong | NothingToGain | AlreadyAppealed)
        }
        ActionKind::Draw => refusal == BeaconUnreachable,
        ActionKind::Vote => {
            matches!(refusal, ReasonRequired | ReasonTooLong | InvalidJuryDecision | JurorIsPayee)
        }
        ActionKind::SetTeam => {
            matches!(refusal, InvalidTeamSize | InvalidTeamMember | SplitsSum | JurorCannotTakePart)
        }
        ActionKind::Extend => matches!(refusal, DeadlineNotLater | InvalidDeadline),
        ActionKind::ExtendMilestone => {
            matches!(refusal, DeadlineNotLater | InvalidDueDate | DueAfterDeadline)
        }
        ActionKind::Fund => refusal == DepositTooLarge,
        ActionKind::Amend => !matches!(
            refusal,
            TaskNotOpen | CaseClosing | OnlyCreator | NoClaim | OnlyParties | TermsInUse | TermsInDispute
        ),
        _ => false,
    }
}

fn is_short_of_value(refusal: Refusal) -> bool {
    use Refusal::*;
    matches!(
        refusal,
        InsufficientStake
            | ContributionTooSmall
            | TipRequired
            | InsufficientAppealBond
            | InsufficientFlagBond
    )
}

impl<'a> Forecast<'a> {
    /// `None` for a call that is turned down, or only closes hearings, before its action is looked at.
    pub(crate) fn new(file: &Rc<CaseFile>, step: &'a Step, witness: &Witness) -> Option<Self> {
        let act = step.act()?;
        // The contract remembers which entry was last the caller's own, where a file can only tell which is now.
        let goes_by_own = match act.action.kind().scope() {
            Scope::Entry => act.entry.is_none(),
            Scope::Milestone => false,
            Scope::Case => act.action == Action::Fund,
        };
        if goes_by_own && witness.has_changed_hands(file.id, step.caller) {
            return None;
        }
        let is_looked_at = (step.value == 0 || step.command.is_payable())
            && act.revision.is_none_or(|seen| seen == file.revision)
            && hearings_over_by(file, step.now) <= escrow::limits::HEARINGS_A_CALL;
        let offer = file.offer_for(act, step.caller, step.now);
        is_looked_at.then(|| Self { file: file.clone(), step, act, offer })
    }

    fn admits(&self, offer: &Offer, refusal: Option<Refusal>) -> bool {
        refusal.is_none_or(|refusal| {
            is_beyond_offer(self.act.action.kind(), refusal)
                || (self.step.value < offer.value && is_short_of_value(refusal))
        })
    }

    /// Tries the call on copies of the world, a second before its offer opens and when it does.
    pub(crate) fn check_opening(&self, try_at: &dyn Fn(Time) -> Result<Outcome, Refusal>) {
        let Ok(offer @ Offer { opens_at: Some(at), .. }) = self.offer else { return };
        // What jurors will have decided by then cannot be foreseen, nor which entry a call without one will mean.
        let is_settled = hearings_over_by(&self.file, at) == hearings_over_by(&self.file, self.step.now);
        // Nor can the next accepted call, from which a voided agreement gives closed entries their days again.
        let ahead = CaseFile::clone(&self.file).at(at);
        let is_voiding = ahead.milestones.iter().any(|milestone| milestone.voided_at == at);
        if is_settled && !is_voiding && self.act.entry == offer.entry {
            assert!(refusal_in(try_at(at - 1)).is_some(), "offers: {offer:?} is open a second earlier");
            let refusal = refusal_in(try_at(at));
            assert!(self.admits(&offer, refusal), "offers: {offer:?} meets {refusal:?} when it opens");
        }
    }

    pub(crate) fn check(&self, call: &Call) {
        let (offered, refusal) = (self.offer, call.refusal());
        match offered.and_then(|offer| offer.refusal.map_or(Ok(offer), Err)) {
            // A party's flag is offered as their appeal, which is refused in other words.
            Err(_) if self.act.action.kind() == ActionKind::Flag && refusal.is_some() => {}
            // The contract must read the link to see that it is not that of the sender's entry.
            Err(Refusal::CaseClosing | Refusal::DeadlinePassed | Refusal::EntriesClosed)
                if self.file.is_merge_bounty() && matches!(self.act.action, Action::Submit(_)) =>
            {
                assert!(refusal.is_some(), "offers: {offered:?} did not come true");
            }
            // A file does not say which links an entry had before it was revised, and the contract goes by the latest use.
            Err(_)
                if refusal == Some(Refusal::EntryNotFound)
                    && matches!(&self.act.action, Action::Award { url, .. } if !url.is_empty())
                    && self.file.entries.iter().any(|entry| entry.revisions_used > 0) => {}
            Err(expected) => assert_eq!(refusal, Some(expected), "offers: {offered:?} did not come true"),
            Ok(offer) => {
                assert!(self.admits(&offer, refusal), "offers: {offer:?} met {refusal:?}");
                if let ([change], None) = (call.changes, refusal) {
                    self.check_effect(&offer, change);
                    self.check_previews(&offer, change);
                }
            }
        }
        self.check_list();
    }

    /// The list has this offer, whether or not the file was first brought up to the present.
    fn check_list(&self) {
        let (file, Step { caller, now, .. }) = (&self.file, self.step);
        let Ok(offer @ Offer { refusal: None, .. }) = self.offer else { return };
        let has_ended = offer.entry.is_some_and(|it| file.entry(it).is_some_and(|it| it.ending.is_some()));
        // A hire's ended entries are not listed.
        if !(has_ended && file.terms.assignee.is_some()) {
            let offers = CaseFile::clone(file).at(*now).offers(*caller, *now);
            assert!(offers.contains(&offer), "offers: {offer:?} is not among {offers:?}");
        }
    }

    fn check_effect(&self, offer: &Offer, change: &Change) {
        let has = |kind| change.events().iter().any(|it| it.kind == kind && it.entry == offer.entry);
        let is_true = match offer.finalizing {
            Some(Finalizing::Accepts) => has(EventKind::Accepted),
            Some(Finalizing::EndsHearing) => has(EventKind::Passed) && has(EventKind::Ruled),
            Some(Finalizing::Pays | Finalizing::PaysAward(_)) => has(EventKind::Settled),
            Some(Finalizing::Rejects) => has(EventKind::Settled) || has(EventKind::Reopened),
            Some(Finalizing::Ends(_)) => has(EventKind::EntryEnded),
            Some(Finalizing::Collects) => has(EventKind::Collected),
            Some(Finalizing::ReturnsHold) => has(EventKind::HoldReturned),
            None => {
                offer.entry.is_none()
                    || change.events().iter().any(|it| it.entry == offer.entry)
                    || self.act.action == Action::Record
            }
        };
        assert!(is_true, "offers: {offer:?} led to {:?}", change.events());
    }

    fn check_previews(&self, offer: &Offer, change: &Change) {
        use ActionKind::{
            Cancel, Drop, Finalize, Leave, RefundStuck, Release, Reset, Tip, WithdrawSubmission,
        };
        let (file, Step { caller, value, now, .. }) = (&self.file, self.step);
        if matches!(
            offer.kind,
            Cancel | Drop | Finalize | Leave | RefundStuck | Release | Reset | Tip | WithdrawSubmission
        ) {
            let preview = file.preview_call(self.act, *caller, *value, *now);
            assert_eq!(preview.lines, change.lines(), "previews: {:?} moved other money", self.act);
        }
        let index = offer.milestone.map_or(0, |number| number as usize - 1);
        let has_paid = change.event(EventKind::Settled).is_some_and(|it| it.entry == offer.entry);
        let standing = offer.entry.and_then(|it| change.after.entry(it)).map_or(0, |it| it.percent());
        let (preview, kinds) = match (&self.act.action, offer.finalizing) {
            (Action::Agree { payout: Some(percent) } | Action::Award { percent, .. }, _) if has_paid => {
                (file.preview_agreement(index, offer.entry, *percent, *now), OF_PAY)
            }
            (_, Some(Finalizing::Pays)) => (file.preview(index, offer.entry, standing, *now), OF_PAY),
            (Action::Vote { payout, .. }, _) if self.has_ruled(change, offer, *payout) => {
                let mut preview = file.preview(index, offer.entry, *payout, *now);
                // It goes on to the payment, which can end a rival's hearing.
                preview.lines.retain(|line| line.entry == offer.entry || change.lines().contains(line));
                (preview, OF_BONDS)
            }
            _ => return,
        };
        if hearings_over_by(file, *now) == 0 {
            check_lines(&preview, change.lines(), kinds);
            let stays_open = change.after.milestones[index].held();
            assert!(kinds != OF_PAY || preview.stays_open == stays_open, "previews: {stays_open} stays open");
        }
    }

    /// Whether this vote closed its hearing at the payout that it named.
    fn has_ruled(&self, change: &Change, offer: &Offer, payout: u8) -> bool {
        let hearing = offer.entry.and_then(|it| change.after.entry(it)?.hearing.as_ref());
        hearing.is_some_and(|hearing| hearing.ruling == Some(payout))
    }
}

const OF_PAY: &[Purpose] = &[Purpose::Spent, Purpose::Pay, Purpose::Held, Purpose::Refund];
const OF_BONDS: &[Purpose] = &[Purpose::BondReturned, Purpose::BondLost, Purpose::BondAwarded];

fn check_lines(preview: &Preview, lines: &[Line], kinds: &[Purpose]) {
    let of_kinds = |lines: &[Line]| -> Vec<Line> {
        lines.iter().filter(|it| kinds.contains(&it.kind)).copied().collect()
    };
    assert_eq!(of_kinds(&preview.lines), of_kinds(lines), "previews: the outcome moved other money");
}

fn hearings_over_by(file: &CaseFile, time: Time) -> usize {
    file.entries.iter().filter_map(|entry| entry.open_hearing()).filter(|it| time >= it.closes_at()).count()
}
