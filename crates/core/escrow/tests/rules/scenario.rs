//! A deployment with named accounts, and short ways to act on its latest case.

pub(crate) use alloy_primitives::Address;
pub(crate) use escrow::*;
pub(crate) use simulator::{
    Answer, DAY, GEN, HOUR, JURORS, OWNER, Pull, START, TREASURY, juror, person, pull_url,
};
use simulator::{DEFAULT_BRANCH, Forge, REPOSITORY_ID, ScriptedValidators, Simulation, Step, World};

pub(crate) const CREATOR: Address = person(0);
pub(crate) const WORKER: Address = person(1);
pub(crate) const BACKER: Address = person(2);
pub(crate) const RIVAL: Address = person(3);
pub(crate) const STRANGER: Address = person(4);
pub(crate) const MATE: Address = person(5);

pub(crate) const REWARD: Wei = 1000;
pub(crate) const STAKE: Wei = 100;
pub(crate) const BOND: Wei = 100;
pub(crate) const FEE: Wei = 20;

/// An address that nobody has seen before.
pub(crate) fn fresh(number: u32) -> Address {
    Address::left_padding_from(&(0x1000 + number).to_be_bytes())
}

/// The id of the GitHub account of whoever has this address.
pub(crate) fn account_of(person: Address) -> u64 {
    u16::from_be_bytes([person[18], person[19]]).into()
}

/// An open pull request by this person, with their address in its worker line.
pub(crate) fn pull_by(person: Address) -> Pull {
    Pull::by(account_of(person)).naming(person)
}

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

pub(crate) fn hire() -> Terms {
    bounty().assigned_to(Some(WORKER))
}

pub(crate) fn staked_hire() -> Terms {
    Terms { stake_percent: 10, ..hire() }
}

/// A bounty on an issue, with every term as a client sends it by default.
pub(crate) fn merge_bounty() -> Terms {
    let terms = Terms {
        title: "Fix the crash".into(),
        criteria: "It does not crash\nIt has a test\nIt is documented".into(),
        source: SourceKind::Issue,
        source_url: "https://github.com/acme/widget/issues/1".into(),
        repository_id: Some(REPOSITORY_ID),
        branch: DEFAULT_BRANCH.into(),
        ..Terms::default()
    };
    Terms { must_be_merged: terms.merges_by_default(), ..terms }
}

/// A bounty on an issue that judges unmerged pull requests, and that a rejection ends.
pub(crate) fn on_issue() -> Terms {
    let source_url = "https://github.com/acme/widget/issues/1".into();
    Terms { source: SourceKind::Issue, source_url, evidence: EvidenceKind::Pull, ..bounty() }
}

pub(crate) fn shares(shares: &[u128]) -> Vec<MilestoneTerms> {
    let part = |share: &u128| MilestoneTerms::new("Part".into(), "It is there".into(), *share);
    shares.iter().map(part).collect()
}

pub(crate) fn link(url: &str) -> Proof {
    Proof { url: url.into(), text: String::new() }
}

pub(crate) fn text(text: &str) -> Proof {
    Proof { url: String::new(), text: text.into() }
}

pub(crate) fn pull(number: u32) -> Proof {
    link(&pull_url(number.into()))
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

pub(crate) fn answer(text: &str) -> Action {
    Action::Answer { text: text.into() }
}

pub(crate) fn pass() -> Action {
    answer("")
}

pub(crate) fn vote(payout: u8) -> Action {
    Action::Vote { payout, reason: "I looked.".into() }
}

pub(crate) fn agree(payout: u8) -> Action {
    Action::Agree { payout: Some(payout) }
}

pub(crate) fn award(percent: u8) -> Action {
    Action::Award { url: String::new(), percent }
}

pub(crate) fn award_pull(number: u32, percent: u8) -> Action {
    Action::Award { url: pull(number).url, percent }
}

pub(crate) fn amend(terms: Terms) -> Action {
    Action::Amend(Box::new(terms))
}

#[derive(Clone)]
pub(crate) struct Scenario {
    pub(crate) simulation: Simulation,
    /// Off only where a case is too large to be read again after every call.
    pub(crate) is_audited: bool,
    pub(crate) validators: ScriptedValidators,
    /// The case and the milestone that actions go to.
    pub(crate) id: CaseId,
    number: Option<u32>,
}

/// Starting points.
impl Scenario {
    pub(crate) fn new() -> Self {
        Self::with_jurors(3)
    }

    pub(crate) fn with_jurors(count: u8) -> Self {
        Self {
            simulation: Simulation::new(&(0..count).map(juror).collect::<Vec<_>>()),
            is_audited: true,
            validators: ScriptedValidators::default(),
            id: 0,
            number: None,
        }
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
        Self::new().with_verdict(terms, payout)
    }

    /// Adds a case on which the worker's entry has been judged.
    pub(crate) fn with_verdict(mut self, terms: Terms, payout: u8) -> Self {
        self.open(CREATOR, terms, REWARD).unwrap();
        self.claim(WORKER);
        self.submit(WORKER).unwrap();
        self.judge(Answer::Pays(payout)).unwrap();
        self
    }

    /// A merge bounty on which each of these has entered an open pull request. Both are numbered from 1.
    pub(crate) fn race(workers: &[Address]) -> Self {
        let mut scenario = Self::opened(merge_bounty());
        workers.iter().for_each(|worker| _ = scenario.join(*worker));
        scenario
    }
}

/// Calls.
impl Scenario {
    pub(crate) fn call(&mut self, caller: Address, value: Wei, command: Command) -> Result<Outcome, Refusal> {
        if !self.is_audited {
            return self.simulation.world.call(caller, value, &command, &mut self.validators);
        }
        let step =
            Step { value, validators: self.validators.clone(), ..self.simulation.step(caller, command) };
        self.simulation.take_with(&step, &mut self.validators)
    }

    /// A refusal is an `Err` here, whether or not the call left a trace.
    pub(crate) fn send(&mut self, caller: Address, value: Wei, command: Command) -> Result<Outcome, Refusal> {
        match self.call(caller, value, command)? {
            Outcome::Refused(refusal) => Err(refusal),
            outcome => Ok(outcome),
        }
    }

    pub(crate) fn open(&mut self, creator: Address, terms: Terms, reward: Wei) -> Result<(), Refusal> {
        let number = (!terms.is_plain()).then_some(1);
        let Outcome::Opened(id) = self.send(creator, reward, Command::open(terms, reward))? else {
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

    /// It names no entry.
    pub(crate) fn pay(&mut self, caller: Address, value: Wei, action: Action) -> Result<(), Refusal> {
        let milestone = self.number.filter(|_| action.kind().scope() != Scope::Case);
        self.send(caller, value, Command::act(self.id, milestone, action)).map(drop)
    }

    pub(crate) fn act(&mut self, caller: Address, action: Action) -> Result<(), Refusal> {
        self.pay(caller, 0, action)
    }

    pub(crate) fn pay_on(
        &mut self,
        entry: EntryNumber,
        caller: Address,
        value: Wei,
        action: Action,
    ) -> Result<(), Refusal> {
        let act = Act { entry: Some(entry), ..Act::new(self.id, None, action) };
        self.send(caller, value, Command::Act(act)).map(drop)
    }

    pub(crate) fn act_on(
        &mut self,
        entry: EntryNumber,
        caller: Address,
        action: Action,
    ) -> Result<(), Refusal> {
        self.pay_on(entry, caller, 0, action)
    }

    pub(crate) fn claim(&mut self, worker: Address) {
        self.pay(worker, self.case().required_stake(), Action::Claim).unwrap();
    }

    /// New work of the kind that the case takes. Each milestone has its own pull request, which gets a new commit.
    fn proof(&mut self, worker: Address) -> Proof {
        let attempt = self.milestone().attempts + 1;
        match self.case().terms.evidence_of(self.number.unwrap_or(1) as usize - 1) {
            EvidenceKind::Text => text(&format!("done, attempt {attempt}")),
            EvidenceKind::Url => link("https://example.com/work"),
            _ => {
                let number = 10 + self.number.unwrap_or(1);
                self.put(number, Pull { head: attempt.into(), ..pull_by(worker) });
                pull(number)
            }
        }
    }

    pub(crate) fn submit(&mut self, worker: Address) -> Result<(), Refusal> {
        let proof = self.proof(worker);
        self.act(worker, Action::Submit(proof))
    }

    pub(crate) fn resubmit(&mut self) -> Result<(), Refusal> {
        let proof = self.proof(WORKER);
        self.act(WORKER, Action::Resubmit(proof))
    }

    pub(crate) fn judge(&mut self, answer: Answer) -> Result<(), Refusal> {
        self.validators.answer = answer;
        self.act(STRANGER, Action::Evaluate)
    }

    pub(crate) fn judge_on(&mut self, entry: EntryNumber, answer: Answer) -> Result<(), Refusal> {
        self.validators.answer = answer;
        self.act_on(entry, STRANGER, Action::Evaluate)
    }

    pub(crate) fn record(&mut self, entry: EntryNumber) -> Result<(), Refusal> {
        self.act_on(entry, STRANGER, Action::Record)
    }

    pub(crate) fn finalize(&mut self, entry: EntryNumber) -> Result<(), Refusal> {
        self.act_on(entry, STRANGER, Action::Finalize)
    }

    /// Finalizes once the window for unmerged work is over.
    pub(crate) fn settle(&mut self) {
        self.wait(7 * DAY);
        self.act(STRANGER, Action::Finalize).unwrap();
    }

    /// Takes the milestone from submission to settlement.
    pub(crate) fn complete(&mut self, worker: Address, payout: u8) {
        self.submit(worker).unwrap();
        self.judge(Answer::Pays(payout)).unwrap();
        self.settle();
    }

    /// Has every party pass who has yet to speak.
    pub(crate) fn hear(&mut self, entry: EntryNumber) {
        let (case, file) = (self.case(), self.entry(entry));
        for party in case.yet_to_speak(file.open_hearing().unwrap(), file.payee()) {
            if !party.is_zero() {
                self.act_on(entry, party, pass()).unwrap();
            }
        }
    }

    /// Makes the first entry's next draw as soon as it can be, and returns who is drawn.
    pub(crate) fn draw(&mut self) -> Vec<Address> {
        self.wait(self.hearing().next_draw().unwrap().opens_at.saturating_sub(self.world().now));
        self.act_on(1, STRANGER, Action::Draw).unwrap();
        self.hearing().draws.pop().unwrap().jurors
    }

    /// Has the first entry's jurors who have yet to vote cast these, in the order of their seats.
    pub(crate) fn votes(&mut self, payouts: &[u8]) {
        for payout in payouts {
            let hearing = self.hearing();
            let juror = hearing.jurors.iter().find(|juror| !hearing.has_voted(**juror)).unwrap();
            self.act_on(1, *juror, vote(*payout)).unwrap();
        }
    }

    /// On the entry that has a hearing.
    pub(crate) fn rule(&mut self, payout: u8) {
        let entry = self.case().entries.iter().rfind(|entry| entry.open_hearing().is_some()).unwrap().number;
        self.rule_on(entry, payout);
    }

    /// The parties pass and two jurors agree. For an author with no address, it waits until votes count.
    pub(crate) fn rule_on(&mut self, entry: EntryNumber, payout: u8) {
        self.hear(entry);
        let hearing = self.entry(entry).hearing.clone().unwrap();
        self.wait(hearing.votes_count_from.saturating_sub(self.world().now));
        hearing.jurors[..2].iter().for_each(|juror| self.act_on(entry, *juror, vote(payout)).unwrap());
    }

    pub(crate) fn wait(&mut self, seconds: u64) {
        self.simulation.world.now += seconds;
    }

    /// Waits until this long after the start, and checks that a call is refused until that very second.
    #[track_caller]
    pub(crate) fn opens_after(
        &mut self,
        seconds: u64,
        refusal: Refusal,
        call: impl Fn(&mut Self) -> Result<(), Refusal>,
    ) {
        assert!(self.world().now < START + seconds);
        self.simulation.world.now = START + seconds - 1;
        assert_eq!(call(self), Err(refusal));
        self.wait(1);
        assert_eq!(call(self), Ok(()));
    }
}

/// What happens on GitHub.
impl Scenario {
    pub(crate) fn forge(&mut self) -> &mut Forge {
        &mut self.validators.forge
    }

    pub(crate) fn put(&mut self, number: u32, pull: Pull) {
        self.forge().put_pull(number.into(), pull);
    }

    pub(crate) fn pull(&mut self, number: u32) -> &mut Pull {
        self.forge().pull(number.into())
    }

    /// The contract knows nothing of it yet.
    pub(crate) fn merge(&mut self, number: u32) {
        self.pull(number).merged_at = Some(self.world().now);
    }

    pub(crate) fn enter(&mut self, sender: Address, number: u32) -> Result<(), Refusal> {
        self.act(sender, Action::Submit(pull(number)))
    }

    /// Opens this pull request with the number of the case's next entry, and enters it.
    pub(crate) fn enter_new(&mut self, sender: Address, pull: Pull) -> Result<EntryNumber, Refusal> {
        let number = self.case().entry_count + 1;
        self.put(number, pull);
        self.enter(sender, number).map(|()| number)
    }

    pub(crate) fn join(&mut self, worker: Address) -> EntryNumber {
        self.enter_new(worker, pull_by(worker)).unwrap()
    }

    /// Merges the pull request that has this entry's number, and has the entry judged.
    pub(crate) fn land(&mut self, entry: EntryNumber, payout: u8) {
        self.merge(entry);
        self.judge_on(entry, Answer::Pays(payout)).unwrap();
    }

    /// Makes a gist in the owner's account, which a stranger relays.
    pub(crate) fn link(&mut self, owner: Address, address: Address) -> Result<(), Refusal> {
        let gist = self.validators.forge.add_gist(account_of(owner), address, self.world().now);
        self.send(STRANGER, 0, Command::Link(gist)).map(drop)
    }
}

/// Reads.
impl Scenario {
    pub(crate) fn world(&self) -> &World {
        &self.simulation.world
    }

    /// As it is stored.
    pub(crate) fn case(&self) -> CaseFile {
        self.world().case(self.id)
    }

    pub(crate) fn milestone(&self) -> Milestone {
        self.case().milestones[self.number.unwrap_or(1) as usize - 1].clone()
    }

    pub(crate) fn entry(&self, number: EntryNumber) -> EntryFile {
        self.case().at(self.world().now).entry(number).unwrap().clone()
    }

    /// The first entry's.
    pub(crate) fn hearing(&self) -> Hearing {
        self.entry(1).entry.hearing.unwrap()
    }

    pub(crate) fn offer(&self, account: Address, kind: ActionKind) -> Offer {
        self.case().offers(account, self.world().now).into_iter().find(|offer| offer.kind == kind).unwrap()
    }

    pub(crate) fn entry_status(&self, number: EntryNumber) -> EntryStatus {
        self.case().at(self.world().now).entry_status(&self.entry(number))
    }

    pub(crate) fn payout(&self, number: EntryNumber) -> Option<(u8, Basis)> {
        self.entry(number).payout.map(|payout| (payout.percent, payout.basis))
    }

    pub(crate) fn judged_brief(&self) -> &Brief {
        self.validators.judged.as_ref().unwrap()
    }

    pub(crate) fn amounts(&self) -> Vec<Wei> {
        self.case().milestones.iter().map(|milestone| milestone.amount).collect()
    }

    /// Of the worker's claim.
    pub(crate) fn expiry(&self) -> Time {
        read::claim(&self.world().store, self.id, WORKER).unwrap().expires_at
    }

    pub(crate) fn status(&self) -> Status {
        self.case().at(self.world().now).status(self.world().now)
    }

    pub(crate) fn account(&self, address: Address) -> Account {
        self.world().account(address)
    }

    pub(crate) fn credits<const N: usize>(&self, accounts: [Address; N]) -> [Wei; N] {
        accounts.map(|address| self.account(address).credit)
    }

    pub(crate) fn leaders(&self) -> Vec<Leader> {
        read::leaders(&self.world().store)
    }
}
