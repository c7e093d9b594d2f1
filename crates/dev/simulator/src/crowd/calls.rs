//! Calls on a case. Most are ones that it offers, so that cases go deep; the rest are wild.

use alloy_primitives::Address;
use escrow::{
    Act, Action, ActionKind, CaseFile, Command, Direction, EvidenceKind, Finalizing, Member, Offer, Proof,
    Scope,
};

use super::dice::Dice;
use crate::{DAY, GEN, Pull, REPOSITORY, Step};

/// How often an action is taken when it is offered. Those that cut a case short are rare.
fn weight(offer: &Offer, file: &CaseFile) -> usize {
    use ActionKind::*;
    match offer.kind {
        _ if offer.refusal.is_some() => usize::from(offer.opens_at.is_some()),
        Cancel if file.canceled.is_some() => 10,
        Escalate
            if offer.entry.and_then(|it| file.entry(it)).is_some_and(|it| it.unreadable_at.is_some()) =>
        {
            100
        }
        Finalize if offer.finalizing == Some(Finalizing::EndsHearing) => 60,
        Amend if file.amendment.is_some() => 20,
        Agree if file.terms.is_hire() => 3,
        Cancel | Tip | Award | Extend | Drop | Agree | Amend => 1,
        SetTeam if file.claims.iter().any(|it| it.ended_at.is_none()) => 3,
        SetTeam => 1,
        WithdrawSubmission | Record | Fund | ExtendMilestone => 2,
        Claim => 4,
        Release | Submit | Leave | Flag | Answer => 8,
        Evaluate | Appeal | Escalate => 14,
        Finalize => 20,
        Reset | RefundStuck | Resubmit | Draw | Vote => 40,
    }
}

impl Dice {
    pub(super) fn call_on(&mut self, file: &CaseFile, step: &mut Step) {
        let offered = if self.one_in(8) { None } else { self.offered(file, step) };
        let (caller, offer) = offered.unwrap_or_else(|| self.wild(file));
        (step.caller, step.value) = (caller, offer.value);
        if matches!(offer.kind, ActionKind::Fund | ActionKind::Tip) {
            step.value += self.0.u128(..=file.reward().min(9 * GEN));
        }
        step.command = Command::Act(Act {
            case: if self.one_in(300) { file.id + 1000 } else { file.id },
            milestone: offer.milestone.filter(|_| offer.kind.scope() != Scope::Case),
            entry: offer.entry.filter(|_| offer.kind.scope() == Scope::Entry && !self.one_in(6)),
            revision: self.one_in(2).then(|| file.revision + u32::from(self.one_in(40))),
            action: self.action(file, &offer, step),
        });
    }

    fn offered(&mut self, file: &CaseFile, step: &Step) -> Option<(Address, Offer)> {
        let live = file.entries.iter().filter(|entry| entry.is_live());
        let mut workers: Vec<Address> = live.filter_map(|entry| entry.payee()).collect();
        workers.extend(file.claims.iter().filter(|it| it.ended_at.is_none()).map(|claim| claim.worker));
        workers.extend(file.terms.assignee);
        // In a quarter of the cases no juror ever votes, and in another quarter most do not.
        let jurors = &file.jurors[..file.jurors.len() * [3, 1, 3, 0][file.id as usize % 4] / 3];
        let draws = file.entries.iter().filter_map(|entry| entry.open_hearing()).flat_map(|it| &it.draws);
        let drawn: Vec<Address> =
            draws.flat_map(|it| &it.jurors).filter(|it| jurors.contains(it)).copied().collect();
        let juror = self.any(&drawn);
        let callers =
            [self.any(&workers), Some(self.pick(&file.funders).address), juror.or(Some(self.person()))];

        let mut choices = Vec::new();
        for caller in callers.into_iter().flatten() {
            let mut offers = file.offers(caller, step.now);
            offers.retain(|it| {
                weight(it, file) > 0 && (it.kind != ActionKind::Vote || jurors.contains(&caller))
            });
            for kind in ActionKind::ALL {
                let of_kind: Vec<Offer> =
                    offers.iter().filter(|offer| offer.kind == *kind).copied().collect();
                if let Some(offer) = self.any(&of_kind) {
                    choices.extend(std::iter::repeat_n((caller, offer), weight(&offer, file)));
                }
            }
        }
        self.any(&choices)
    }

    fn wild(&mut self, file: &CaseFile) -> (Address, Offer) {
        let (kind, anyone) = (self.pick(ActionKind::ALL), self.anyone());
        let number = Some(self.0.u32(1..=file.milestones.len() as u32));
        let juror =
            self.any(&file.jurors_in(file.seated)).filter(|_| kind == ActionKind::Vote).unwrap_or(anyone);
        let stray = self.pick(&[None, Some(20), Some(21)]);
        let offer = Offer {
            kind,
            milestone: if self.one_in(6) { stray } else { number },
            entry: self.one_in(2).then(|| self.0.u32(1..=file.entry_count + 1)),
            value: if kind.is_payable() { file.reward().min(9 * GEN) } else { 0 },
            refusal: None,
            opens_at: None,
            finalizing: None,
        };
        (self.pick(&[file.shown_worker().unwrap_or(anyone), file.creator, anyone, juror]), offer)
    }

    fn action(&mut self, file: &CaseFile, offer: &Offer, step: &mut Step) -> Action {
        let words = if self.one_in(40) { " " } else { "Look again." }.to_string();
        match offer.kind {
            ActionKind::Claim => Action::Claim,
            ActionKind::Drop => Action::Drop,
            ActionKind::Fund => Action::Fund,
            ActionKind::Leave => Action::Leave,
            ActionKind::Release => Action::Release,
            ActionKind::Cancel => Action::Cancel,
            ActionKind::Tip => Action::Tip,
            ActionKind::Amend => Action::Amend(Box::new(self.amendment(file, step.now))),
            ActionKind::Extend => Action::Extend { deadline: step.now + self.0.u64(..90 * DAY) },
            ActionKind::ExtendMilestone => Action::ExtendMilestone { due: step.now + self.0.u64(..30 * DAY) },
            ActionKind::SetTeam => Action::SetTeam(self.team()),
            ActionKind::Submit => Action::Submit(self.proof(file, offer.milestone, step)),
            ActionKind::Resubmit => Action::Resubmit(self.proof(file, offer.milestone, step)),
            ActionKind::WithdrawSubmission => Action::WithdrawSubmission,
            ActionKind::Record => Action::Record,
            ActionKind::Evaluate => Action::Evaluate,
            ActionKind::Finalize => Action::Finalize,
            ActionKind::Reset => Action::Reset,
            ActionKind::RefundStuck => Action::RefundStuck,
            ActionKind::Escalate => Action::Escalate { grounds: words },
            ActionKind::Appeal => Action::Appeal { grounds: words },
            ActionKind::Flag => {
                let direction = self.pick(&[None, Some(Direction::Up), Some(Direction::Down)]);
                Action::Flag { grounds: words, direction }
            }
            ActionKind::Answer => Action::Answer { text: if self.one_in(3) { String::new() } else { words } },
            ActionKind::Draw => Action::Draw,
            ActionKind::Vote => Action::Vote { payout: self.ballot(file, offer), reason: words },
            ActionKind::Agree => {
                Action::Agree { payout: Some(self.percent(file, offer)).filter(|_| !self.one_in(8)) }
            }
            ActionKind::Award => {
                let url = if offer.entry.is_none() {
                    self.proof(file, offer.milestone, step).url
                } else {
                    String::new()
                };
                Action::Award { url, percent: if self.one_in(2) { 100 } else { self.percent(file, offer) } }
            }
        }
    }

    /// Often the one that another juror has cast.
    fn ballot(&mut self, file: &CaseFile, offer: &Offer) -> u8 {
        let cast = offer.entry.and_then(|number| file.entry(number)?.open_hearing()?.votes.last());
        match cast {
            _ if self.one_in(30) => 50,
            Some(vote) if self.one_in(2) => vote.payout,
            _ => self.payout(),
        }
    }

    /// Usually the one that another party has named.
    fn percent(&mut self, file: &CaseFile, offer: &Offer) -> u8 {
        let on_entry = offer.entry.and_then(|number| file.entry(number)).map(|entry| &entry.proposals);
        let on_milestone = file.index_of(offer.milestone).ok().map(|index| &file.milestones[index].proposals);
        let named = on_entry.or(on_milestone).and_then(|proposals| proposals.first());
        named.filter(|_| !self.one_in(6)).map_or_else(|| self.0.u8(..=103), |proposal| proposal.payout)
    }

    /// New work by the caller, or work that has been seen before.
    pub(super) fn proof(&mut self, file: &CaseFile, milestone: Option<u32>, step: &mut Step) -> Proof {
        let (forge, number) = (&mut step.validators.forge, self.0.u64(1..8));
        let url = match file.terms.evidence_of(file.index_of(milestone).unwrap_or(0)) {
            _ if self.one_in(40) => "not a link".into(),
            EvidenceKind::Text => String::new(),
            EvidenceKind::Url => format!("https://example.com/{number}"),
            EvidenceKind::Issue => format!("https://github.com/{REPOSITORY}/issues/{}", 100_000 + number),
            EvidenceKind::Pull if self.one_in(4) => {
                crate::pull_url((forge.pulls.len() as u64 + 1).saturating_sub(number - 1).max(1))
            }
            EvidenceKind::Pull => forge.add_pull(Pull::by(self.contributor().1).naming(step.caller)),
        };
        Proof { url, text: format!("Done, in way {number}.") }
    }

    fn team(&mut self) -> Vec<Member> {
        let splits: [&[u8]; 8] =
            [&[100], &[50, 50], &[1, 99], &[70, 30], &[99, 1], &[33, 33, 34], &[100, 0], &[60, 60]];
        let member = |dice: &mut Self, percent| Member {
            address: if dice.one_in(8) { dice.anyone() } else { dice.person() },
            percent,
        };
        self.pick(&splits).iter().map(|percent| member(self, *percent)).collect()
    }
}
