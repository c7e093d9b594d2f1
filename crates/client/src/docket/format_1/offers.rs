//! Which buttons one of its cases has: the actions that fit each stage, for whom, at what price and from when.
//! The contract has further conditions, which a dry run brings out.

use alloy_primitives::Address;
use escrow::limits::{self, DAY};
use escrow::{
    ActionKind, Basis, CaseFile, Entry, Event, EventKind, Finalizing, Offer, OtherRules, Payout, Refusal,
    Stage, Time, ensure, percent_down,
};

use crate::docket::older;

pub(crate) static RULES: OtherRules = OtherRules { hearing_time: 7 * DAY, catch_up, offers };

/// An overdue revision becomes a rejection, and a hearing that runs out ends with no ruling.
fn catch_up(file: &mut CaseFile, now: Time) {
    for position in 0..file.entries.len() {
        let entry = &file.entries[position];
        let revision = file.revision_due(entry).filter(|due| now > *due);
        let hearing = entry.open_hearing().map(|it| file.hearing_ends_at(it)).filter(|end| now >= *end);
        let entry = &mut file.entries[position].entry;
        let (kind, at) = match (revision, hearing, &mut entry.hearing) {
            (Some(at), ..) => {
                entry.payout = Some(Payout { percent: 0, basis: Basis::RevisionLapsed, at });
                entry.window_from = at;
                (EventKind::RevisionLapsed, at)
            }
            (_, Some(at), Some(hearing)) => {
                hearing.closed_at = Some(at);
                (EventKind::HearingLapsed, at)
            }
            _ => continue,
        };
        entry.proposals.clear();
        let (milestone, entry) = (Some(entry.milestone), Some(entry.number));
        file.timeline.push(Event { kind, at, by: None, milestone, entry });
    }
    older::complete(file);
}

/// One account's view of a case.
struct Viewer<'a> {
    file: &'a CaseFile,
    account: Address,
    now: Time,
    /// Who holds the claim, unless it has lapsed.
    worker: Option<Address>,
}

fn offers(file: &CaseFile, account: Address, now: Time) -> Vec<Offer> {
    let claim = file.claims.first().filter(|claim| now <= claim.expires_at || claim.entries > 0);
    let viewer = Viewer { file, account, now, worker: claim.map(|claim| claim.worker) };
    let mut offers = viewer.on_case();
    if file.canceled.is_some() && viewer.worker.is_none() {
        // The next call ends the claim, and the case with it.
        offers
            .retain(|offer| matches!(offer.kind, ActionKind::Release | ActionKind::Cancel | ActionKind::Tip));
        return offers;
    }
    for index in (0..file.milestones.len()).filter(|index| file.milestones[*index].settlement.is_none()) {
        let entry = file.entries_on(index).find(|entry| entry.is_live());
        let mut own = entry.map_or_else(|| vec![viewer.submit()], |entry| viewer.on_entry(entry));
        own.extend(
            viewer.worker.map(|_| offer(ActionKind::Agree, ensure(viewer.is_party(), Refusal::OnlyParties))),
        );
        let milestone = (!file.terms.is_plain()).then_some(index as u32 + 1);
        offers.extend(own.into_iter().map(|offer| Offer {
            milestone,
            entry: entry.map(|entry| entry.number),
            refusal: offer.refusal.map(|it| if milestone.is_some() { it.of_milestone() } else { it }),
            ..offer
        }));
    }
    offers
}

fn offer(kind: ActionKind, allowed: Result<(), Refusal>) -> Offer {
    Offer {
        kind,
        milestone: None,
        entry: None,
        value: 0,
        refusal: allowed.err(),
        opens_at: None,
        finalizing: None,
    }
}

impl Viewer<'_> {
    fn on_case(&self) -> Vec<Offer> {
        let (file, account, mut offers) = (self.file, self.account, Vec::new());
        let (is_creator, is_idle) =
            (account == file.creator, !file.has_ended() && !file.has_work_in_flight());
        let is_free = is_idle && self.worker.is_none();
        if is_free {
            let allowed = ensure(!is_creator, Refusal::CreatorCannotClaim).and(self.may_work());
            offers.push(Offer { value: file.required_stake(), ..offer(ActionKind::Claim, allowed) });
        }
        if file.milestones.iter().all(|it| it.attempts == 0 && it.settlement.is_none()) {
            let is_working = self.is_worker() || file.terms.assignee == Some(account);
            let allowed = self
                .no_juror()
                .and(ensure(!is_working, Refusal::WorkerCannotFund))
                .and(self.before_deadline());
            offers.push(Offer {
                value: file.minimum_contribution(account),
                ..offer(ActionKind::Fund, allowed)
            });
        }
        if is_free {
            offers.push(offer(
                ActionKind::Leave,
                self.only_funder().and(ensure(!is_creator, Refusal::CreatorCannotLeave)),
            ));
        }
        if is_idle {
            offers.push(offer(
                ActionKind::SetTeam,
                ensure(is_creator || self.is_worker(), Refusal::OnlyCreator),
            ));
            let release = offer(ActionKind::Release, Ok(()));
            let lapses = |claim: &escrow::Claim| {
                self.not_before(claim.expires_at + 1, Refusal::ClaimNotExpired, release)
            };
            offers.extend(file.claims.first().map(lapses));
            let allowed = match (file.canceled, self.worker) {
                (None, _) => ensure(is_creator, Refusal::OnlyCreator),
                (_, Some(_)) if is_creator => Err(Refusal::CancelAlreadyRequested),
                (_, worker) => ensure(worker.is_none_or(|it| it == account), Refusal::OnlyCreator),
            };
            offers.push(offer(ActionKind::Cancel, allowed));
        }
        if !file.last_payees.is_empty() {
            let is_paid = file.last_payees.iter().any(|member| member.address == account);
            offers
                .push(Offer { value: 1, ..offer(ActionKind::Tip, ensure(!is_paid, Refusal::CannotTipSelf)) });
        }
        offers
    }

    fn submit(&self) -> Offer {
        let allowed = match self.worker {
            Some(_) => self.only_worker(),
            None => ensure(self.account != self.file.creator, Refusal::CreatorCannotSubmit)
                .and(self.may_work())
                .and(ensure(self.file.terms.stake_percent == 0, Refusal::InsufficientStake)),
        };
        offer(ActionKind::Submit, allowed)
    }

    fn on_entry(&self, entry: &Entry) -> Vec<Offer> {
        let stuck = |kind, wait, allowed| {
            self.not_before(entry.stuck_since() + wait, Refusal::NotStuckYet, offer(kind, allowed))
        };
        let mut offers = match entry.stage() {
            Stage::Submitted => {
                let is_first = ensure(entry.hearing.is_none(), Refusal::AlreadyEscalated);
                vec![
                    offer(ActionKind::Evaluate, Ok(())),
                    offer(ActionKind::WithdrawSubmission, self.only_worker()),
                    stuck(ActionKind::Escalate, 3 * DAY, self.only_worker().and(is_first)),
                    stuck(ActionKind::Reset, 7 * DAY, self.only_funder()),
                    stuck(ActionKind::RefundStuck, 14 * DAY, ensure(self.is_party(), Refusal::OnlyParties)),
                ]
            }
            Stage::Revising => vec![offer(ActionKind::Resubmit, self.only_worker())],
            Stage::Decided => vec![self.finalize(entry)],
            Stage::Heard | Stage::Ended => {
                let has_voted = entry.open_hearing().is_some_and(|it| it.has_voted(self.account));
                let is_juror = ensure(self.file.jurors.contains(&self.account), Refusal::NotJuror);
                vec![offer(ActionKind::Vote, is_juror.and(ensure(!has_voted, Refusal::AlreadyVoted)))]
            }
        };
        offers.extend(self.file.window_ends_at(entry).map(|end| self.challenge(entry, end)));
        offers
    }

    /// Before the window ends, those whom the payout goes against may accept it, and the last of them settles it.
    fn finalize(&self, entry: &Entry) -> Offer {
        let (end, against) =
            (self.file.window_ends_at(entry).unwrap_or(0), self.file.yet_to_accept(entry, self.worker));
        let may_accept = self.now < end && against.contains(&self.account);
        let finalizing = match entry.percent() {
            _ if may_accept && against.len() > 1 => Finalizing::Accepts,
            0 => Finalizing::Rejects,
            _ => Finalizing::Pays,
        };
        let open = Offer { finalizing: Some(finalizing), ..offer(ActionKind::Finalize, Ok(())) };
        if may_accept { open } else { self.not_before(end, Refusal::WindowActive, open) }
    }

    fn challenge(&self, entry: &Entry, window_end: Time) -> Offer {
        let mut challenges = entry.hearing.iter().flat_map(|hearing| &hearing.challenges);
        let is_best = self.is_party() && entry.percent() == if self.is_worker() { 100 } else { 0 };
        let allowed = self
            .no_juror()
            .and(ensure(!is_best, Refusal::NothingToGain))
            .and(ensure(
                challenges.all(|it| it.by != self.account) || !self.is_party(),
                Refusal::AlreadyAppealed,
            ))
            .and(ensure(!entry.accepted_by.contains(&self.account), Refusal::AlreadyAccepted))
            .and(ensure(self.now < window_end, Refusal::WindowExpired));
        // The bond is on the whole amount, whatever jurors have been paid from it.
        let value = percent_down(self.file.milestones[entry.index()].amount, limits::BOND_PERCENT).max(1);
        Offer { value, ..offer(if self.is_party() { ActionKind::Appeal } else { ActionKind::Flag }, allowed) }
    }

    /// An offer that must be waited for.
    fn not_before(&self, opens_at: Time, until_then: Refusal, offer: Offer) -> Offer {
        if offer.refusal.is_some() || self.now >= opens_at {
            return offer;
        }
        Offer { refusal: Some(until_then), opens_at: Some(opens_at), ..offer }
    }

    fn may_work(&self) -> Result<(), Refusal> {
        ensure(self.file.terms.assignee.is_none_or(|it| it == self.account), Refusal::OnlyWorker)?;
        ensure(!self.file.is_funder(self.account), Refusal::FunderCannotWork)?;
        self.no_juror().and(self.before_deadline())
    }

    fn is_worker(&self) -> bool {
        self.worker == Some(self.account)
    }

    fn is_party(&self) -> bool {
        self.is_worker() || self.file.is_funder(self.account)
    }

    fn only_worker(&self) -> Result<(), Refusal> {
        ensure(self.is_worker(), Refusal::OnlyWorker)
    }

    fn only_funder(&self) -> Result<(), Refusal> {
        ensure(self.file.is_funder(self.account), Refusal::OnlyFunder)
    }

    fn no_juror(&self) -> Result<(), Refusal> {
        ensure(!self.file.jurors.contains(&self.account), Refusal::JurorCannotTakePart)
    }

    fn before_deadline(&self) -> Result<(), Refusal> {
        ensure(!self.file.terms.is_past_deadline(self.now), Refusal::DeadlinePassed)
    }
}
