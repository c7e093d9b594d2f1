//! What the same writes cost as one case grows.

use abi::query;
use alloy_primitives::{Address, keccak256};
use checker::Ruling;
use escrow::limits::{self, DAY};
use escrow::{
    Act, Action, Command, EntryNumber, EvidenceKind, Hearing, Member, MilestoneTerms, Proof, Terms, Wei,
};
use normalize::WEI_PER_GEN as GEN;

use crate::deployment::{CREATOR, Costs, Deployment, WORKER};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Size {
    /// Short texts, one funder, two rival entries, and the shortest roster that needs a draw.
    Plain,
    /// The same with 1,000 rival entries, of which every other has a payout.
    Crowded,
    /// The same with the longest roster.
    FullRoster,
    /// Every text, list and hearing as long as it may be.
    AtLimits,
}

fn person(role: u8, number: usize) -> Address {
    Address::from_word(keccak256([&[role][..], &number.to_le_bytes()].concat()))
}

/// In characters of four bytes.
fn longest(characters: usize) -> String {
    "𝔘".repeat(characters)
}

struct Bounty {
    deployment: Deployment,
    size: Size,
    funders: Vec<Address>,
    entries: EntryNumber,
}

pub(crate) fn costs(size: Size) -> Costs {
    let mut bounty = Bounty::open(size);
    let mut costs = vec![("fund", bounty.act(CREATOR, None, Action::Fund, GEN))];
    bounty.grow();
    costs.push(("claim", bounty.act(WORKER, None, Action::Claim, 0)));
    if size == Size::AtLimits {
        let team = (0..limits::TEAM_MEMBERS).map(|at| Member { address: person(b't', at), percent: 10 });
        bounty.act(WORKER, None, Action::SetTeam(team.collect()), 0);
    }
    costs.push(("submit", bounty.submit(WORKER, 1, "done".into())));
    let entry = Some(bounty.entries);
    costs.push(("unsubmit", bounty.act(person(b'r', 1), Some(1), Action::WithdrawSubmission, 0)));
    costs.push(("evaluate", bounty.evaluate(bounty.entries, 100)));
    let grounds = || "It is not done.".to_string();
    costs.push(("appeal", bounty.act(CREATOR, entry, Action::Appeal { grounds: grounds() }, 100 * GEN)));
    bounty.challenge(bounty.entries, 1);
    costs.push(("answer", bounty.act(WORKER, entry, Action::Answer { text: "It is done.".into() }, 0)));
    let draw = bounty.hearing().needed_draw().expect("there are more jurors than seats");
    bounty.deployment.chain.set_time(draw.opens_at);
    costs.push(("draw", bounty.act(WORKER, entry, Action::Draw, 0)));
    let jurors = bounty.hearing().jurors;
    let vote = || Action::Vote { payout: 100, reason: grounds() };
    costs.push(("vote", bounty.act(jurors[0], entry, vote(), 0)));
    costs.push(("deciding vote", bounty.act(jurors[1], entry, vote(), 0)));
    costs.push(("cancel", bounty.act(CREATOR, None, Action::Cancel, 0)));
    bounty.deployment.chain.advance(8 * DAY);
    costs.push(("finalize", bounty.act(WORKER, entry, Action::Finalize, 0)));
    costs.push(("tip", bounty.act(CREATOR, None, Action::Tip, GEN)));
    costs.push(("withdraw", bounty.deployment.write(jurors[0], &Command::Withdraw, 0)));
    costs
}

impl Bounty {
    fn open(size: Size) -> Self {
        let mut terms = Terms {
            title: "Say done".into(),
            criteria: "The proof text must say done".into(),
            evidence: EvidenceKind::Text,
            ..Terms::default()
        };
        let mut funders = vec![CREATOR];
        if size == Size::AtLimits {
            let (title, criteria) = (longest(limits::TITLE_CHARS), longest(limits::CRITERIA_CHARS));
            let milestone = MilestoneTerms::new(title.clone(), criteria.clone(), 5);
            terms = Terms {
                title,
                description: longest(limits::DESCRIPTION_CHARS),
                criteria,
                source_url: format!("{:x<1$}", "https://example.com/", limits::URL_CHARS),
                milestones: vec![milestone; limits::MILESTONES],
                ..terms
            };
            funders.extend((1..limits::FUNDERS).map(|at| person(b'f', at)));
        }
        let jurors = if matches!(size, Size::FullRoster | Size::AtLimits) {
            limits::ROSTER
        } else {
            limits::JURORS + 1
        };
        let mut bounty = Self { deployment: Deployment::new(jurors as u8), size, funders, entries: 0 };
        bounty.deployment.open(terms, 10 * GEN);
        for funder in bounty.funders.clone().into_iter().skip(1) {
            bounty.act(funder, None, Action::Fund, GEN);
        }
        bounty
    }

    fn grow(&mut self) {
        for rival in 1..=if self.size == Size::Crowded { 1_000 } else { 2 } {
            self.submit(person(b'r', rival), 1, format!("attempt {rival}"));
            if rival % 2 == 0 {
                self.evaluate(self.entries, 60);
            }
        }
        for milestone in
            (2..=limits::MILESTONES as u32).filter(|_| self.size == Size::AtLimits).collect::<Vec<_>>()
        {
            self.submit(person(b'm', milestone as usize), milestone, longest(limits::PROOF_TEXT_CHARS));
            self.evaluate(self.entries, 60);
            self.challenge(self.entries, 0);
        }
    }

    /// Has each funder from this position on appeal, at the greatest length.
    fn challenge(&mut self, entry: EntryNumber, first: usize) {
        for funder in self.funders.clone().into_iter().skip(first) {
            self.act(
                funder,
                Some(entry),
                Action::Appeal { grounds: longest(limits::REASON_CHARS) },
                100 * GEN,
            );
        }
    }

    /// That of the latest entry.
    fn hearing(&self) -> Hearing {
        let page = |page| self.deployment.ask(&query::case(1, page));
        let entries = (0..page(0).pages()).flat_map(|number| page(number).entries);
        entries.last().and_then(|file| file.entry.hearing).expect("the latest entry has a hearing")
    }

    fn submit(&mut self, from: Address, milestone: u32, text: String) -> u64 {
        self.entries += 1;
        self.deployment.act(
            from,
            Act::new(1, Some(milestone), Action::Submit(Proof { url: String::new(), text })),
            0,
        )
    }

    fn evaluate(&mut self, entry: EntryNumber, percent: u8) -> u64 {
        self.deployment.chain.on_prompt(move |prompt, _| {
            let ruling = Ruling::Payout { percent, reason: "As scripted.".into() };
            checker::rule_by_hand(&prompt.text, &ruling).map_err(|why| why.to_string())
        });
        self.act(WORKER, Some(entry), Action::Evaluate, 0)
    }

    fn act(&mut self, from: Address, entry: Option<EntryNumber>, action: Action, value: Wei) -> u64 {
        self.deployment.act(from, Act { entry, ..Act::new(1, None, action) }, value)
    }
}
