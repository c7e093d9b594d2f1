//! Which of the actions on offer to an account moves the case on.

use alloy_primitives::Address;
use escrow::{ActionKind, CaseFile, EntryFile, Finalizing, Hearing, Offer, Refusal};

/// Where several are open, the first is the next step. A newcomer enters the race before tending others' entries.
const OPEN: [(ActionKind, Whose); 14] = [
    (ActionKind::Release, Whose::Any),
    (ActionKind::Vote, Whose::Any),
    (ActionKind::Answer, Whose::Any),
    (ActionKind::Draw, Whose::Any),
    (ActionKind::Resubmit, Whose::Own),
    (ActionKind::Finalize, Whose::Own),
    (ActionKind::Evaluate, Whose::Own),
    (ActionKind::Agree, Whose::Any),
    (ActionKind::Claim, Whose::Any),
    (ActionKind::Submit, Whose::Any),
    (ActionKind::Finalize, Whose::Any),
    (ActionKind::Cancel, Whose::Any),
    (ActionKind::Evaluate, Whose::Any),
    (ActionKind::ExtendMilestone, Whose::Any),
];

/// What the account waits for, if nothing is open to it.
const AWAITED: [(ActionKind, Whose); 10] = [
    (ActionKind::Draw, Whose::Any),
    (ActionKind::Answer, Whose::Any),
    (ActionKind::Vote, Whose::Own),
    (ActionKind::Finalize, Whose::Own),
    (ActionKind::Vote, Whose::Any),
    (ActionKind::Finalize, Whose::Any),
    (ActionKind::Resubmit, Whose::Any),
    (ActionKind::Cancel, Whose::Any),
    (ActionKind::Submit, Whose::Any),
    (ActionKind::Claim, Whose::Any),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Whose {
    /// On an entry that would pay the account.
    Own,
    Any,
}

/// The step that the account may take now. `offers` are its own.
pub fn open_step(case: &CaseFile, offers: &[Offer], account: Address) -> Option<Offer> {
    Steps::new(case, offers, account).first(&OPEN, |offer| offer.refusal.is_none())
}

/// The [`open_step`], or else the one that is someone else's or has to wait, with its refusal.
pub fn next_step(case: &CaseFile, offers: &[Offer], account: Address) -> Option<Offer> {
    open_step(case, offers, account).or_else(|| Steps::new(case, offers, account).first(&AWAITED, |_| true))
}

/// The position of the milestone that an offer is about. `None` for one on the whole case.
pub fn index_of(case: &CaseFile, offer: &Offer) -> Option<usize> {
    case.index_of(offer.milestone).ok().filter(|_| offer.kind.scope() != escrow::Scope::Case)
}

struct Steps<'a> {
    case: &'a CaseFile,
    offers: &'a [Offer],
    account: Address,
    /// The milestones on which the account has a live entry.
    entered: Vec<usize>,
}

impl<'a> Steps<'a> {
    fn new(case: &'a CaseFile, offers: &'a [Offer], account: Address) -> Self {
        let is_racing = |entry: &&EntryFile| {
            let is_unsettled = case.milestones[entry.index()].settlement.is_none();
            entry.is_live() && entry.closed_at.is_none() && entry.payee() == Some(account) && is_unsettled
        };
        let entered = case.entries.iter().filter(is_racing).map(|entry| entry.index()).collect();
        Self { case, offers, account, entered }
    }

    fn first(&self, order: &[(ActionKind, Whose)], suits: fn(&Offer) -> bool) -> Option<Offer> {
        order.iter().find_map(|&(kind, whose)| {
            let fits = |offer: &&Offer| {
                let is_own = self.entry(offer).is_some_and(|entry| self.is_own(entry));
                offer.kind == kind && (whose == Whose::Any || is_own) && suits(offer) && self.is_step(offer)
            };
            let behind = |offer: &&Offer| {
                self.entry(offer).map(|entry| {
                    let decisive = self.case.milestones[entry.index()].decisive_entry();
                    (decisive != Some(entry.number), entry.merge.is_none())
                })
            };
            self.offers.iter().filter(fits).min_by_key(behind).copied()
        })
    }

    fn entry(&self, offer: &Offer) -> Option<&'a EntryFile> {
        self.case.entry(offer.entry?)
    }

    fn is_own(&self, entry: &EntryFile) -> bool {
        entry.payee() == Some(self.account)
    }

    /// Whether taking the offer would move the case on for this account.
    fn is_step(&self, offer: &Offer) -> bool {
        let (case, account) = (self.case, self.account);
        let could_work = !case.is_funder(account) && !case.jurors.contains(&account);
        match (offer.kind, self.entry(offer)) {
            // A free claim that has lapsed is in nobody's way.
            (ActionKind::Release, _) => {
                let matters =
                    |claim: &escrow::Claim| claim.stake > 0 || case.terms.is_hire() || case.has_other_rules();
                case.is_ahead || case.claims.iter().any(|claim| claim.ended_at.is_none() && matters(claim))
            }
            // Only to complete a cancellation, never to start one or agree to one.
            (ActionKind::Cancel, _) => match offer.refusal {
                None => self.is_closing() && !self.may(ActionKind::Drop),
                Some(refusal) => refusal == Refusal::CancelAlreadyRequested,
            },
            (ActionKind::Claim, _) if offer.refusal.is_none() => offer.value > 0 && self.entered.is_empty(),
            (ActionKind::Claim, _) => !case.has_work_in_flight(),
            (ActionKind::Submit, _) => {
                let has_entered = index_of(case, offer).is_some_and(|index| self.entered.contains(&index));
                !has_entered && (could_work || !case.is_merge_bounty())
            }
            (ActionKind::ExtendMilestone, _) => {
                let is_late = |it: &Offer| {
                    it.milestone == offer.milestone && it.refusal == Some(Refusal::MilestoneLate)
                };
                self.offers.iter().any(is_late) && !self.is_closing()
            }
            (_, Some(entry)) => self.is_step_on(entry, offer),
            _ => false,
        }
    }

    fn may(&self, kind: ActionKind) -> bool {
        self.offers.iter().any(|offer| offer.kind == kind && offer.refusal.is_none())
    }

    /// Whether the case was canceled or is past its deadline. Anyone but its creator is offered a cancellation only then.
    fn is_closing(&self) -> bool {
        let is_late = self.offers.iter().any(|offer| offer.refusal == Some(Refusal::DeadlinePassed));
        self.case.canceled.is_some() || self.account != self.case.creator || is_late
    }

    fn is_step_on(&self, entry: &EntryFile, offer: &Offer) -> bool {
        let (case, milestone) = (self.case, &self.case.milestones[entry.index()]);
        let (is_own, is_decisive) = (self.is_own(entry), milestone.decisive_entry() == Some(entry.number));
        let is_rivals = !is_own && self.entered.contains(&entry.index());
        let (is_open, hearing) = (offer.refusal.is_none(), entry.open_hearing());
        match (offer.kind, offer.finalizing) {
            (ActionKind::Vote, _) => true,
            // A challenger's reply is theirs to give, but nothing waits for it.
            (ActionKind::Answer, _) if is_open => hearing.is_some_and(|it| !it.has_spoken(self.account)),
            (ActionKind::Answer, _) => hearing.and_then(Hearing::majority).is_some(),
            (ActionKind::Draw, _) => is_open || hearing.is_some_and(|it| it.draws.is_empty()),
            // An entry that is out of the race has nothing to wait for but the others' offer.
            (ActionKind::Agree, _) => {
                let has_answered = entry.proposals.iter().any(|proposal| proposal.by == self.account);
                !entry.is_live() && !entry.proposals.is_empty() && !has_answered
            }
            (ActionKind::Evaluate, _) if case.is_merge_bounty() && entry.merge.is_none() => {
                let is_funders_only_one = case.is_funder(self.account) && milestone.race.live == 1;
                entry.closed_at.is_none() && (is_own || is_funders_only_one)
            }
            (_, Some(Finalizing::Ends(_))) if !is_decisive => is_own && entry.claimant.is_some() && is_open,
            (_, Some(Finalizing::ReturnsHold)) => offer.refusal.is_none(),
            (ActionKind::Finalize, _) if is_decisive => true,
            _ => !is_rivals,
        }
    }
}

#[cfg(test)]
mod tests {

    use escrow::ActionKind::{Agree, Cancel, Claim, Evaluate, Finalize, Release, Submit};
    use escrow::{Action, EntryNumber, Terms};
    use simulator::{DAY, JURORS, Pull, START};

    use super::*;
    use crate::examples::{CREATOR, Example, PASSERBY, RIVAL, WORKER, merge_terms, submit, text_terms};

    /// With its entry, and whether it is open.
    fn step(example: &Example, account: Address) -> Option<(ActionKind, Option<EntryNumber>, bool)> {
        let case = example.case();
        let offer = next_step(&case, &case.offers(account, example.now()), account)?;
        Some((offer.kind, offer.entry, offer.refusal.is_none()))
    }

    /// The worker's step and the creator's.
    fn steps(example: &Example) -> [Option<(ActionKind, bool)>; 2] {
        [WORKER, CREATOR].map(|account| step(example, account).map(|(kind, _, is_open)| (kind, is_open)))
    }

    #[test]
    fn each_side_is_led_from_the_claim_to_the_payout() {
        let staked = Example::open(Terms { stake_percent: 10, ..text_terms() });
        assert_eq!(steps(&staked)[0], Some((Claim, true)));
        let claimed = staked.act(WORKER, None, Action::Claim);
        assert_eq!(steps(&claimed), [Some((Submit, true)), Some((Submit, false))]);
        assert_eq!(steps(&claimed.clone().wait(8 * DAY)), [Some((Release, true)); 2]);
        let submitted = claimed.act(WORKER, None, submit());
        assert_eq!(steps(&submitted), [Some((Evaluate, true)); 2]);
        let judged = submitted.act(WORKER, None, Action::Evaluate);
        assert_eq!(steps(&judged), [Some((Finalize, false)), Some((Finalize, true))]);
        assert_eq!(steps(&judged.act(CREATOR, None, Action::Finalize)), [None; 2]);
    }

    #[test]
    fn a_merge_bounty_asks_for_a_claim_only_with_a_stake_and_for_no_funders_work() {
        let free = Example::open(merge_terms());
        assert_eq!(steps(&free), [Some((Submit, true)), Some((Claim, false))]);
        assert_eq!(step(&free, JURORS[0]), Some((Claim, None, false)));
        assert_eq!(
            steps(&Example::open(Terms { stake_percent: 10, ..merge_terms() }))[0],
            Some((Claim, true))
        );
    }

    #[test]
    fn in_a_race_ones_own_entry_comes_first() {
        let all =
            |example: &Example| [RIVAL, WORKER, CREATOR, PASSERBY].map(|account| step(example, account));
        let (enter, judge) = (Some((Submit, None, true)), |entry| Some((Evaluate, Some(entry), true)));
        assert_eq!(all(&Example::race()), [judge(1), judge(2), None, enter]);
        let merged = Example::race().merge(2);
        assert_eq!(all(&merged), [judge(1), judge(2), judge(2), enter]);
        let (waiting, paying) = (Some((Finalize, Some(2), false)), Some((Finalize, Some(2), true)));
        let approved = merged.judge(2, 100);
        assert_eq!(all(&approved), [judge(1), waiting, waiting, enter]);
        assert_eq!(all(&approved.wait(DAY))[1..], [paying; 3]);
    }

    #[test]
    fn canceling_is_a_step_only_to_complete_it() {
        let late = Example::open(Terms { deadline: Some(START + DAY), ..text_terms() }).wait(2 * DAY);
        assert_eq!(steps(&late), [Some((Cancel, true)); 2]);
        let canceled =
            Example::open(text_terms()).act(WORKER, None, Action::Claim).act(CREATOR, None, Action::Cancel);
        assert_eq!(steps(&canceled), [Some((Submit, true)), Some((Cancel, false))]);
    }

    #[test]
    fn extending_is_the_creators_step_only_while_a_milestone_is_late() {
        let claimed = Example::open(crate::examples::grant()).act(WORKER, None, Action::Claim);
        assert_eq!(steps(&claimed), [Some((Submit, true)), Some((Submit, false))]);
        let late = claimed.wait(3 * DAY);
        assert_eq!(steps(&late), [Some((Submit, true)), Some((ActionKind::ExtendMilestone, true))]);
        let stands = crate::next_step::situation(&late.case(), 0, late.now(), crate::format::utc);
        assert!(stands.text(late.now()).ends_with("until the creator extends it."));
        assert_eq!(steps(&late.act(CREATOR, None, Action::Cancel))[1], Some((Cancel, false)));
    }

    #[test]
    fn an_author_who_is_offered_a_part_is_led_to_answer() {
        let mut example = Example::open(merge_terms());
        let url = example.validators.forge.put_pull(1, Pull::by(1).naming(WORKER));
        let offered = example.act(CREATOR, None, Action::Award { url, percent: 40 });
        assert_eq!(step(&offered, WORKER), Some((Agree, Some(1), true)));
    }
}
