//! Seeded random callers. Most calls are ones that the case offers, so that cases go deep; the rest are wild.

use alloy_primitives::Address;
use escrow::{
    Action, ActionKind, Case, Command, Direction, EvidenceKind, Grading, Member, MilestoneTerms, Proof,
    SourceKind, Terms, Time, Wei,
};
use fastrand::Rng;

use crate::{Answer, DAY, GEN, HOUR, JURORS, Link, OWNER, ScriptedValidators, TREASURY, World, person};

const LIVE_CASES: usize = 3;

#[derive(Clone, Debug)]
pub struct Step {
    pub now: Time,
    pub caller: Address,
    pub value: Wei,
    pub command: Command,
    pub validators: ScriptedValidators,
}

pub struct RandomCallers(Rng);

/// How often an action is taken when it is offered. Those that cut a case short are rare.
fn weight(kind: ActionKind) -> usize {
    match kind {
        ActionKind::Cancel | ActionKind::Tip => 1,
        ActionKind::WithdrawSubmission => 2,
        ActionKind::Agree | ActionKind::SetTeam => 3,
        ActionKind::Fund | ActionKind::Release => 6,
        ActionKind::Evaluate | ActionKind::Submit | ActionKind::Finalize | ActionKind::Flag => 12,
        ActionKind::Appeal => 15,
        ActionKind::Claim | ActionKind::Escalate | ActionKind::Reset | ActionKind::RefundStuck => 25,
        ActionKind::Resubmit | ActionKind::Vote | ActionKind::Leave => 40,
    }
}

impl RandomCallers {
    /// One juror is also a member of the public, who opens, funds and claims cases.
    pub const ROSTER: [Address; 4] = [JURORS[0], JURORS[1], JURORS[2], person(5)];

    pub fn new(seed: u64) -> Self {
        Self(Rng::with_seed(seed))
    }

    pub fn everyone() -> Vec<Address> {
        (0..6).map(person).chain(JURORS).chain([OWNER, TREASURY]).collect()
    }

    pub fn next(&mut self, world: &World) -> Step {
        let live: Vec<&Case> = world.store.cases.values().filter(|case| !case.has_ended()).collect();
        // A case with more milestones gets more calls, or it would never reach its end.
        let weighted: Vec<&Case> = live.iter().flat_map(|case| vec![*case; case.milestones.len()]).collect();
        let case = match self.0.choice(&weighted) {
            Some(case) if !self.one_in(15) => Some(*case),
            _ => self.0.choice(world.store.cases.values()),
        };
        let now = self.time(world.now, case);
        let (caller, mut value, command) = match case {
            _ if self.one_in(25) => self.housekeeping(world),
            Some(case) if !self.one_in(if live.len() < LIVE_CASES { 4 } else { 150 }) => self.act(case, now),
            _ => self.open(now),
        };
        if self.one_in(15) {
            let amount = self.amount();
            value = self.pick(&[0, 1, value.saturating_sub(1), value + 1, value + amount]);
        }
        Step { now, caller, value, command, validators: self.validators() }
    }

    fn one_in(&mut self, times: u32) -> bool {
        self.0.u32(..times) == 0
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.u32(..choices.len() as u32) as usize]
    }

    fn person(&mut self) -> Address {
        person(self.0.u8(..6))
    }

    fn anyone(&mut self) -> Address {
        self.pick(&Self::everyone())
    }

    fn amount(&mut self) -> Wei {
        let most = self.pick(&[3, 60, 1000, 9 * GEN, 9 * GEN, 400_000_000_000 * GEN]);
        self.0.u128(1..=most)
    }

    fn payout(&mut self) -> u8 {
        self.pick(&[0, 0, 0, 20, 40, 60, 80, 100, 100])
    }

    /// Jumps land on the edges of the case's waits, or a second to either side.
    fn time(&mut self, now: Time, case: Option<&Case>) -> Time {
        let Some(case) = case.filter(|_| self.one_in(20)) else { return now + self.0.u64(..3) };
        let mut edges = vec![now + self.0.u64(1..2 * DAY)];
        edges
            .extend(case.terms.deadline.into_iter().chain(case.claim.as_ref().map(|claim| claim.expires_at)));
        for (index, milestone) in case.milestones.iter().enumerate().filter(|(_, one)| one.is_in_flight()) {
            edges.extend(case.milestone_due(index));
            edges
                .extend(milestone.stuck_since().iter().flat_map(|at| [3, 7, 14].map(|days| at + days * DAY)));
        }
        edges.retain(|edge| *edge > now);
        self.pick(&edges) + self.0.u64(..3) - 1
    }

    fn validators(&mut self) -> ScriptedValidators {
        let commit = Link::Commit(self.0.u8(1..4));
        let faulty = self.pick(&[Link::Unreachable, Link::Unreachable, Link::Missing, Link::Unauthored]);
        let pays = Answer::Pays(self.payout());
        ScriptedValidators {
            link: self.pick(&[commit, commit, faulty]),
            answer: self.pick(&[pays, pays, pays, Answer::Revision, Answer::Outage]),
            judged: None,
        }
    }

    fn housekeeping(&mut self, world: &World) -> (Address, Wei, Command) {
        let owner = if self.one_in(2) { world.store.registry.owner } else { self.anyone() };
        match self.0.u8(..8) {
            0 => (owner, 0, Command::SetRoster((0..self.0.u8(2..6)).map(|_| self.anyone()).collect())),
            1 => (owner, 0, Command::SetTreasury(self.anyone())),
            2 => (owner, 0, Command::TransferOwnership(self.anyone())),
            _ => (self.anyone(), 0, Command::Withdraw),
        }
    }

    fn open(&mut self, now: Time) -> (Address, Wei, Command) {
        let assignee = self.one_in(4).then(|| self.person());
        let mut terms = Terms::default().assigned_to(assignee);
        (terms.title, terms.criteria) = ("A task".into(), "It works".into());
        terms.evidence = self.pick(&[EvidenceKind::Pull, EvidenceKind::Url, EvidenceKind::Text]);
        if terms.evidence == EvidenceKind::Pull && self.one_in(2) {
            terms.source = SourceKind::Issue;
            terms.source_url = "https://github.com/acme/widget/issues/100".into();
        }
        if self.one_in(4) {
            (terms.grading, terms.track_record_bonus) = (Grading::Graded, true);
        }
        terms.deadline = self.one_in(3).then(|| now + self.0.u64(..90 * DAY) - DAY);
        terms.max_revisions = self.pick(&[0, 1, 2, 10]);
        terms.stake_percent = self.pick(&[0, 0, 1, 10, 100]);
        terms.claim_length = self.pick(&[HOUR, 7 * DAY, 7 * DAY, 60 * DAY]);
        terms.dispute_window = self.pick(&[HOUR, DAY, DAY, 30 * DAY]);
        terms.reopen_on_rejection = !self.one_in(3);
        if assignee.is_some() && self.one_in(2) {
            terms.named_jurors = JURORS.to_vec();
        }
        let (count, mut reward) = (self.pick(&[1, 1, 1, 1, 2, 2, 3, 3, 5, 20]), self.amount());
        if count > 1 {
            let mut shares: Vec<Wei> = (0..count).map(|_| self.0.u128(1..=100 / count)).collect();
            if self.one_in(2) {
                shares[0] += 100 - shares.iter().sum::<Wei>();
            } else {
                shares.iter_mut().for_each(|share| *share *= reward.div_ceil(100));
                reward = shares.iter().sum();
            }
            let part =
                |share| MilestoneTerms { title: "A part".into(), criteria: "It is there".into(), share };
            terms.milestones = shares.into_iter().map(part).collect();
        }
        (self.person(), reward, Command::Open { terms, reward })
    }

    fn act(&mut self, case: &Case, now: Time) -> (Address, Wei, Command) {
        let (caller, kind, milestone, mut value) = self.offered(case, now).unwrap_or_else(|| {
            let (party, anyone) = (case.worker().unwrap_or(case.creator), self.anyone());
            let number = Some(self.0.u32(1..=case.milestones.len() as u32));
            let stray = self.pick(&[None, Some(0), Some(20), Some(21)]);
            let kind = self.pick(ActionKind::ALL);
            let value = if kind.is_payable() { case.reward() } else { 0 };
            let caller = self.pick(&[party, case.creator, anyone]);
            (caller, kind, if self.one_in(10) { stray } else { number }, value.min(9 * GEN))
        });
        if matches!(kind, ActionKind::Fund | ActionKind::Tip) {
            value += self.0.u128(..=case.reward().min(9 * GEN));
        }
        let action = self.action(case, kind, milestone);
        let id = if self.one_in(300) { case.id + 1000 } else { case.id };
        (
            caller,
            value,
            Command::Act { case: id, milestone: milestone.filter(|_| !kind.is_for_case()), action },
        )
    }

    fn offered(&mut self, case: &Case, now: Time) -> Option<(Address, ActionKind, Option<u32>, Wei)> {
        if self.one_in(4) {
            return None;
        }
        let worker = case.worker().or(case.terms.assignee).unwrap_or_else(|| self.person());
        let mut choices = Vec::new();
        for caller in [worker, self.pick(&case.funders).address, self.pick(&case.jurors), self.person()] {
            let mut offers = case.offers(caller, now);
            offers.retain(|offer| offer.refusal.is_none());
            for kind in ActionKind::ALL {
                let of_kind: Vec<_> = offers.iter().filter(|offer| offer.kind == *kind).collect();
                if !of_kind.is_empty() {
                    let offer = self.pick(&of_kind);
                    choices.extend(vec![(caller, *kind, offer.milestone, offer.value); weight(*kind)]);
                }
            }
        }
        (!choices.is_empty()).then(|| self.pick(&choices))
    }

    fn action(&mut self, case: &Case, kind: ActionKind, milestone: Option<u32>) -> Action {
        let words = if self.one_in(30) { " " } else { "Look again." }.to_string();
        match kind {
            ActionKind::Claim => Action::Claim,
            ActionKind::Fund => Action::Fund,
            ActionKind::Leave => Action::Leave,
            ActionKind::Release => Action::Release,
            ActionKind::Cancel => Action::Cancel,
            ActionKind::Tip => Action::Tip,
            ActionKind::SetTeam => Action::SetTeam(self.team()),
            ActionKind::Submit => Action::Submit(self.proof(case)),
            ActionKind::Resubmit => Action::Resubmit(self.proof(case)),
            ActionKind::WithdrawSubmission => Action::WithdrawSubmission,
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
            ActionKind::Vote => {
                Action::Vote { payout: if self.one_in(30) { 50 } else { self.payout() }, reason: words }
            }
            ActionKind::Agree => {
                let proposed =
                    case.index_of(milestone).ok().and_then(|at| case.milestones[at].proposals.first());
                let own = Some(self.0.u8(..=103));
                let same = proposed.map(|proposal| proposal.payout).or(own);
                Action::Agree { payout: self.pick(&[same, same, same, same, own, None]) }
            }
        }
    }

    fn proof(&mut self, case: &Case) -> Proof {
        let number = self.0.u32(1..=3 * case.milestones.len() as u32 + case.id as u32);
        let url = match case.terms.evidence {
            _ if self.one_in(25) => "not a link".into(),
            EvidenceKind::Text => String::new(),
            EvidenceKind::Url => format!("https://example.com/{number}"),
            _ => format!("https://github.com/acme/widget/pull/{number}"),
        };
        Proof { url, text: "Done.".into() }
    }

    fn team(&mut self) -> Vec<Member> {
        let splits: [&[u8]; 6] = [&[100], &[50, 50], &[1, 99], &[33, 33, 34], &[100, 0], &[60, 60]];
        let member = |callers: &mut Self, percent| {
            let address = if callers.one_in(8) { callers.anyone() } else { callers.person() };
            Member { address, percent }
        };
        self.pick(&splits).iter().map(|percent| member(self, *percent)).collect()
    }
}
