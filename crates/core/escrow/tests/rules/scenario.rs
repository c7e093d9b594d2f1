//! A deployment with named accounts, and short ways to act on its latest case.

pub(crate) use alloy_primitives::Address;
pub(crate) use escrow::*;
pub(crate) use simulator::{Answer, DAY, GEN, HOUR, JURORS, Link, OWNER, START, TREASURY, person};
use simulator::{ScriptedValidators, World};

pub(crate) const CREATOR: Address = person(0);
pub(crate) const WORKER: Address = person(1);
pub(crate) const BACKER: Address = person(2);
pub(crate) const RIVAL: Address = person(3);
pub(crate) const STRANGER: Address = person(4);
pub(crate) const MATE: Address = person(5);

pub(crate) const REWARD: Wei = 1000;
pub(crate) const STAKE: Wei = 100;
pub(crate) const BOND: Wei = 100;

/// A plain bounty on text, which a rejection ends.
pub(crate) fn bounty() -> Terms {
    Terms {
        title: "Say done".into(),
        criteria: "The text says done".into(),
        evidence: EvidenceKind::Text,
        reopen_on_rejection: false,
        ..Terms::default()
    }
}

pub(crate) fn staked() -> Terms {
    Terms { stake_percent: 10, ..bounty() }
}

pub(crate) fn on_issue() -> Terms {
    let source_url = "https://github.com/acme/widget/issues/1".into();
    Terms { source: SourceKind::Issue, source_url, evidence: EvidenceKind::Pull, ..bounty() }
}

pub(crate) fn shares(shares: &[u128]) -> Vec<MilestoneTerms> {
    let part =
        |share: &u128| MilestoneTerms { title: "Part".into(), criteria: "It is there".into(), share: *share };
    shares.iter().map(part).collect()
}

pub(crate) fn link(url: &str) -> Proof {
    Proof { url: url.into(), text: String::new() }
}

pub(crate) fn pull(number: u32) -> Proof {
    link(&format!("https://github.com/acme/widget/pull/{number}"))
}

pub(crate) fn team(members: &[(Address, u8)]) -> Action {
    Action::SetTeam(members.iter().map(|&(address, percent)| Member { address, percent }).collect())
}

pub(crate) fn appeal() -> Action {
    Action::Appeal { grounds: "Look again.".into() }
}

pub(crate) fn flag(direction: Option<Direction>) -> Action {
    Action::Flag { grounds: "Look again.".into(), direction }
}

pub(crate) fn escalate() -> Action {
    Action::Escalate { grounds: "No verdict came.".into() }
}

pub(crate) fn vote(payout: u8) -> Action {
    Action::Vote { payout, reason: "I looked.".into() }
}

pub(crate) fn agree(payout: u8) -> Action {
    Action::Agree { payout: Some(payout) }
}

#[derive(Clone)]
pub(crate) struct Scenario {
    pub(crate) world: World,
    pub(crate) validators: ScriptedValidators,
    /// The case and the milestone that actions go to.
    pub(crate) id: CaseId,
    number: Option<u32>,
}

impl Scenario {
    pub(crate) fn new() -> Self {
        Self { world: World::new(&JURORS), validators: ScriptedValidators::default(), id: 0, number: None }
    }

    pub(crate) fn opened(terms: Terms) -> Self {
        let mut scenario = Self::new();
        scenario.open(CREATOR, terms, REWARD).unwrap();
        scenario
    }

    pub(crate) fn claimed(terms: Terms) -> Self {
        let mut scenario = Self::opened(terms);
        scenario.claim(WORKER);
        scenario
    }

    pub(crate) fn submitted(terms: Terms) -> Self {
        let mut scenario = Self::claimed(terms);
        scenario.submit(WORKER).unwrap();
        scenario
    }

    pub(crate) fn judged(terms: Terms, payout: u8) -> Self {
        let mut scenario = Self::submitted(terms);
        scenario.judge(Answer::Pays(payout)).unwrap();
        scenario
    }

    /// A refusal is an `Err` here, whether or not the call brought value.
    pub(crate) fn send(&mut self, caller: Address, value: Wei, command: Command) -> Result<Outcome, Refusal> {
        match self.world.call(caller, value, &command, &mut self.validators)? {
            Outcome::Refused(refusal) => Err(refusal),
            outcome => Ok(outcome),
        }
    }

    pub(crate) fn open(&mut self, creator: Address, terms: Terms, reward: Wei) -> Result<(), Refusal> {
        let number = (!terms.is_plain()).then_some(1);
        let Outcome::Opened(id) = self.send(creator, reward, Command::Open { terms, reward })? else {
            panic!("opening gives an id")
        };
        (self.id, self.number) = (id, number);
        Ok(())
    }

    /// Turns to another milestone.
    pub(crate) fn on(&mut self, number: u32) -> &mut Self {
        self.number = Some(number);
        self
    }

    pub(crate) fn pay(&mut self, caller: Address, value: Wei, action: Action) -> Result<(), Refusal> {
        let milestone = self.number.filter(|_| !action.kind().is_for_case());
        self.send(caller, value, Command::Act { case: self.id, milestone, action }).map(drop)
    }

    pub(crate) fn act(&mut self, caller: Address, action: Action) -> Result<(), Refusal> {
        self.pay(caller, 0, action)
    }

    pub(crate) fn claim(&mut self, worker: Address) {
        self.pay(worker, self.case().required_stake(), Action::Claim).unwrap();
    }

    /// A proof of the kind that the case takes. Each milestone has its own pull request.
    pub(crate) fn proof(&self) -> Proof {
        match self.case().terms.evidence {
            EvidenceKind::Text => Proof { url: String::new(), text: "done".into() },
            EvidenceKind::Url => link("https://example.com/work"),
            _ => pull(10 + self.number.unwrap_or(1)),
        }
    }

    pub(crate) fn submit(&mut self, worker: Address) -> Result<(), Refusal> {
        self.act(worker, Action::Submit(self.proof()))
    }

    pub(crate) fn resubmit(&mut self) -> Result<(), Refusal> {
        self.act(WORKER, Action::Resubmit(self.proof()))
    }

    pub(crate) fn judge(&mut self, answer: Answer) -> Result<(), Refusal> {
        self.validators.answer = answer;
        self.act(STRANGER, Action::Evaluate)
    }

    /// Finalizes once the dispute window is over.
    pub(crate) fn settle(&mut self) {
        self.wait(self.case().terms.dispute_window);
        self.act(STRANGER, Action::Finalize).unwrap();
    }

    /// Takes the milestone from submission to settlement.
    pub(crate) fn complete(&mut self, worker: Address, payout: u8) {
        self.submit(worker).unwrap();
        self.judge(Answer::Pays(payout)).unwrap();
        self.settle();
    }

    pub(crate) fn rule(&mut self, payout: u8) {
        JURORS[..2].iter().for_each(|juror| self.act(*juror, vote(payout)).unwrap());
    }

    pub(crate) fn wait(&mut self, seconds: u64) {
        self.world.now += seconds;
    }

    pub(crate) fn case(&self) -> &Case {
        self.world.case(self.id)
    }

    pub(crate) fn milestone(&self) -> &Milestone {
        &self.case().milestones[self.number.unwrap_or(1) as usize - 1]
    }

    pub(crate) fn award(&self) -> Option<(u8, Basis)> {
        self.milestone().award.map(|award| (award.payout, award.basis))
    }

    pub(crate) fn amounts(&self) -> Vec<Wei> {
        self.case().milestones.iter().map(|milestone| milestone.amount).collect()
    }

    pub(crate) fn expiry(&self) -> Time {
        self.case().claim.as_ref().unwrap().expires_at
    }

    pub(crate) fn status(&self) -> Status {
        self.case().clone().at(self.world.now).status()
    }

    pub(crate) fn account(&self, address: Address) -> Account {
        self.world.account(address)
    }

    pub(crate) fn credits<const N: usize>(&self, accounts: [Address; N]) -> [Wei; N] {
        accounts.map(|address| self.account(address).credit)
    }
}
