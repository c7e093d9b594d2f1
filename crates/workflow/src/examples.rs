//! Cases for this crate's unit tests, made by the real rules.

use alloy_primitives::Address;
use escrow::{
    Act, Action, CaseFile, Command, EntryNumber, EvidenceKind, MilestoneTerms, Outcome, Proof, Terms, Time,
    Wei,
};
use simulator::{
    Answer, DEFAULT_BRANCH, GEN, JURORS, Pull, REPOSITORY, REPOSITORY_ID, ScriptedValidators, World, person,
};

pub(crate) const CREATOR: Address = person(1);
pub(crate) const WORKER: Address = person(2);
pub(crate) const RIVAL: Address = person(3);
pub(crate) const PASSERBY: Address = person(4);

pub(crate) fn text_terms() -> Terms {
    let (title, criteria) = ("Say done".into(), "It says done".into());
    Terms { title, criteria, evidence: EvidenceKind::Text, ..Terms::default() }
}

pub(crate) fn merge_terms() -> Terms {
    Terms {
        evidence: EvidenceKind::Pull,
        repository: REPOSITORY.into(),
        repository_id: Some(REPOSITORY_ID),
        branch: DEFAULT_BRANCH.into(),
        must_be_merged: true,
        ..text_terms()
    }
}

/// A hire in two halves: a text that is due after 2 days, and a page.
pub(crate) fn grant() -> Terms {
    let mut terms = two_milestones().assigned_to(Some(WORKER));
    terms.milestones[0].due = Some(simulator::START + 2 * simulator::DAY);
    terms.milestones[1].evidence = Some(EvidenceKind::Url);
    terms
}

pub(crate) fn two_milestones() -> Terms {
    let half = |title: &str| MilestoneTerms::new(title.into(), "It is done".into(), 50);
    Terms { milestones: vec![half("First"), half("Second")], ..text_terms() }
}

pub(crate) fn submit() -> Action {
    submit_text("done")
}

pub(crate) fn submit_text(text: &str) -> Action {
    Action::Submit(Proof { url: String::new(), text: text.into() })
}

pub(crate) fn on_entry(entry: EntryNumber, action: Action) -> Act {
    Act { entry: Some(entry), ..Act::new(1, None, action) }
}

/// One case worth 10 GEN. The judge approves unless it is told otherwise.
#[derive(Clone)]
pub(crate) struct Example {
    pub(crate) world: World,
    pub(crate) validators: ScriptedValidators,
}

impl Example {
    pub(crate) fn open(terms: Terms) -> Self {
        Self::with_roster(&JURORS, terms)
    }

    pub(crate) fn with_roster(roster: &[Address], terms: Terms) -> Self {
        let example = Self { world: World::new(roster), validators: ScriptedValidators::default() };
        example.call(CREATOR, 10 * GEN, Command::open(terms, 10 * GEN))
    }

    /// A merge bounty with three open pull requests, each numbered as its entry and its author: the rival's, the
    /// worker's, and one by someone with no address.
    pub(crate) fn race() -> Self {
        Self::open(merge_terms()).enter(1, Some(RIVAL)).enter(2, Some(WORKER)).enter(3, None)
    }

    pub(crate) fn now(&self) -> Time {
        self.world.now
    }

    pub(crate) fn case(&self) -> CaseFile {
        self.world.case(1).at(self.now())
    }

    pub(crate) fn wait(mut self, seconds: u64) -> Self {
        self.world.now += seconds;
        self
    }

    pub(crate) fn call(mut self, account: Address, value: Wei, command: Command) -> Self {
        let outcome = self.world.call(account, value, &command, &mut self.validators).unwrap();
        assert!(!matches!(outcome, Outcome::Refused(_)), "{outcome:?}");
        self
    }

    /// It brings the stake or bond that is asked.
    pub(crate) fn send(self, account: Address, act: Act) -> Self {
        let value = self.case().offer_for(&act, account, self.now()).unwrap().value;
        self.call(account, value, Command::Act(act))
    }

    pub(crate) fn act(self, account: Address, milestone: Option<u32>, action: Action) -> Self {
        self.send(account, Act::new(1, milestone, action))
    }

    pub(crate) fn pay(self, account: Address, value: Wei, action: Action) -> Self {
        self.call(account, value, Command::act(1, None, action))
    }

    pub(crate) fn enter(mut self, number: u64, worker: Option<Address>) -> Self {
        let url = self.validators.forge.put_pull(number, Pull { worker, ..Pull::by(number) });
        self.act(worker.unwrap_or(PASSERBY), None, Action::Submit(Proof { url, text: String::new() }))
    }

    /// Merges the pull request with the entry's number, and records that.
    pub(crate) fn merge(mut self, entry: EntryNumber) -> Self {
        self.validators.forge.pull(entry.into()).merged_at = Some(self.now());
        self.send(PASSERBY, on_entry(entry, Action::Record))
    }

    pub(crate) fn judge(mut self, entry: EntryNumber, payout: u8) -> Self {
        self.validators.answer = Answer::Pays(payout);
        self.send(PASSERBY, on_entry(entry, Action::Evaluate))
    }
}
