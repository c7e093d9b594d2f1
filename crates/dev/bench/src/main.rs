//! Prints `operation, fuel at 1,000 cases, fuel at 10,000 cases`, tab-separated, for the built contract.

use abi::{PAGE_LIMIT, query};
use alloy_primitives::Address;
use calldata::Call;
use escrow::{Action, CaseId, Command, EvidenceKind, Proof, Terms};
use normalize::WEI_PER_GEN;
use sandbox::{Dialect, testkit::Testkit};

const CREATOR: Address = Address::repeat_byte(0xc0);
/// One worker does all the work, so that the history behind each measured write grows too.
const WORKER: Address = Address::repeat_byte(0xa0);
const PAID_ONE_IN: CaseId = 10;

type Costs = Vec<(&'static str, u64)>;

fn main() {
    let mut deployment = Deployment::new();
    let [small, large] = [1_000, 10_000].map(|cases| deployment.costs_at(cases));
    for ((operation, small), (_, large)) in small.into_iter().zip(large) {
        println!("{operation}\t{small}\t{large}");
    }
}

struct Deployment {
    chain: Testkit,
    contract: Address,
    cases: CaseId,
}

impl Deployment {
    fn new() -> Self {
        let mut chain = Testkit::new(Dialect::default());
        let set_up = abi::constructor(&[1, 2, 3].map(Address::repeat_byte), Address::repeat_byte(4));
        let contract = chain.deploy(Address::repeat_byte(5), artifacts::CONTRACT, set_up.args).contract;
        Self { chain, contract, cases: 0 }
    }

    /// Grows the deployment to `cases`, of which the last is paid, and returns what each step cost by then.
    fn costs_at(&mut self, cases: CaseId) -> Costs {
        let mut costs = Costs::new();
        while self.cases < cases {
            costs = vec![("open", self.open())];
            if self.cases.is_multiple_of(PAID_ONE_IN) {
                costs.extend(self.pay_newest());
            }
        }
        let overview = query::overview();
        let reply = self.chain.read(self.contract, &overview.call);
        let sequence =
            reply.returned().and_then(|value| overview.decode(value)).expect("an overview").sequence;
        costs.extend([
            ("overview", reply.fuel),
            ("one case", self.read(&query::case(cases).call)),
            ("newest page", self.read(&query::page(None, PAGE_LIMIT).call)),
            ("oldest page", self.read(&query::page(Some(CaseId::from(PAGE_LIMIT) + 1), PAGE_LIMIT).call)),
            ("last 100 changes", self.read(&query::changes(sequence - 100, 100).call)),
            ("account", self.read(&query::account(WORKER).call)),
        ]);
        costs
    }

    fn open(&mut self) -> u64 {
        self.cases += 1;
        let terms = Terms {
            title: format!("Case {:05}", self.cases),
            criteria: "The proof text must say done".into(),
            evidence: EvidenceKind::Text,
            ..Terms::default()
        };
        self.write(CREATOR, &Command::Open { terms, reward: WEI_PER_GEN }, WEI_PER_GEN)
    }

    fn pay_newest(&mut self) -> [(&'static str, u64); 5] {
        let proof = Proof { text: "done".into(), ..Proof::default() };
        [
            ("claim", self.act(WORKER, Action::Claim)),
            ("submit", self.act(WORKER, Action::Submit(proof))),
            ("evaluate", self.act(WORKER, Action::Evaluate)),
            ("finalize", self.act(CREATOR, Action::Finalize)),
            ("withdraw", self.write(WORKER, &Command::Withdraw, 0)),
        ]
    }

    fn act(&mut self, from: Address, action: Action) -> u64 {
        self.write(from, &Command::Act { case: self.cases, milestone: None, action }, 0)
    }

    fn write(&mut self, from: Address, command: &Command, value: u128) -> u64 {
        let receipt = self.chain.call(from, self.contract, &abi::call(command), value);
        let succeeded = receipt.returned().is_some_and(|value| abi::refusal_in(value).is_none());
        assert!(succeeded, "{command:?} ended with {:?}", receipt.outcome);
        receipt.fuel
    }

    fn read(&self, call: &Call) -> u64 {
        let receipt = self.chain.read(self.contract, call);
        assert!(receipt.returned().is_some(), "{call:?} ended with {:?}", receipt.outcome);
        receipt.fuel
    }
}
