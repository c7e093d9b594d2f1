//! The built contract on a test chain, which reports the fuel of each call.

use alloy_primitives::Address;
use calldata::Call;
use escrow::{Act, CaseId, Command, Terms, Wei};
use sandbox::{Dialect, testkit::Testkit};

pub(crate) const CREATOR: Address = Address::repeat_byte(0xc0);
pub(crate) const WORKER: Address = Address::repeat_byte(0xa0);

pub(crate) type Costs = Vec<(&'static str, u64)>;

pub(crate) struct Deployment {
    pub(crate) chain: Testkit,
    pub(crate) contract: Address,
    pub(crate) cases: CaseId,
}

impl Deployment {
    pub(crate) fn new(jurors: u8) -> Self {
        let roster: Vec<_> = (1..=jurors).map(Address::with_last_byte).collect();
        let mut chain = Testkit::new(Dialect::default());
        let set_up = abi::constructor(&escrow::Setup::new(&roster, Address::repeat_byte(4)));
        let contract = chain.deploy(Address::repeat_byte(5), artifacts::CONTRACT, set_up.args).contract;
        Self { chain, contract, cases: 0 }
    }

    pub(crate) fn open(&mut self, terms: Terms, reward: Wei) -> u64 {
        self.cases += 1;
        self.write(CREATOR, &Command::open(terms, reward), reward)
    }

    pub(crate) fn act(&mut self, from: Address, act: Act, value: Wei) -> u64 {
        self.write(from, &Command::Act(act), value)
    }

    pub(crate) fn write(&mut self, from: Address, command: &Command, value: Wei) -> u64 {
        let call = abi::call(command);
        let receipt = self.chain.call(from, self.contract, &call, value);
        let succeeded = receipt.returned().is_some_and(|value| abi::refusal_in(value).is_none());
        assert!(succeeded, "{} ended with {:?}", call.method, receipt.outcome);
        receipt.fuel
    }

    pub(crate) fn ask<T: abi::Codec>(&self, query: &abi::Query<T>) -> T {
        let receipt = self.chain.read(self.contract, &query.call);
        receipt.returned().and_then(|value| query.decode(value)).expect("a view answers")
    }

    pub(crate) fn read(&self, call: &Call) -> u64 {
        let receipt = self.chain.read(self.contract, call);
        assert!(receipt.returned().is_some(), "{call:?} ended with {:?}", receipt.outcome);
        receipt.fuel
    }
}
