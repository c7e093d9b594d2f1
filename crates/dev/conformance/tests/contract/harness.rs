//! A deployed contract with named accounts.

pub(crate) use abi::{Codec, query};
pub(crate) use alloy_primitives::Address;
pub(crate) use calldata::{Call, Map, Value};
pub(crate) use escrow::{
    Action, CaseFile, CaseId, Command, EvidenceKind, Proof, Refusal, Status, Terms, Wei,
};
use sandbox::testkit::{Receipt, Testkit};
pub(crate) use sandbox::{Dialect, Role};
pub(crate) use simulator::{DAY, GEN, JURORS, OWNER, TREASURY, person};

pub(crate) const CREATOR: Address = person(0);
pub(crate) const WORKER: Address = person(1);
pub(crate) const STRANGER: Address = person(2);

/// `call!("method", argument, ...)`
macro_rules! call {
    ($method:expr $(, $argument:expr)* $(,)?) => {
        Call::new($method, vec![$(Value::from($argument)),*])
    };
}
pub(crate) use call;

/// A plain bounty on text, which the offline checker can judge.
pub(crate) fn bounty() -> Terms {
    Terms {
        title: "Say done".into(),
        criteria: "The proof text must say done".into(),
        evidence: EvidenceKind::Text,
        ..Terms::default()
    }
}

pub(crate) fn done() -> Action {
    Action::Submit(Proof { url: String::new(), text: "done".into() })
}

/// Reference data that is kept beside the repository.
pub(crate) fn reference(path: &str) -> serde_json::Value {
    serde_json::from_str(&std::fs::read_to_string(shared_data::path!(path)).unwrap()).unwrap()
}

/// The returned value, or the text of the error or the code of the returned refusal. A crash is neither.
pub(crate) fn result(receipt: &Receipt) -> Result<Value, String> {
    assert!(receipt.accepted, "the validators did not agree on {:?}", receipt.outcome);
    match receipt.returned() {
        Some(value) => abi::refusal_in(value).map_or(Ok(value.clone()), |code| Err(code.into())),
        None => Err(receipt.user_error().unwrap_or_else(|| panic!("{:?}", receipt.outcome)).into()),
    }
}

pub(crate) fn refused<T>(refusal: Refusal) -> Result<T, String> {
    Err(refusal.code().into())
}

pub(crate) struct Harness {
    pub(crate) kit: Testkit,
    pub(crate) contract: Address,
}

impl Harness {
    pub(crate) fn with_roster(dialect: Dialect, roster: &[Address]) -> Self {
        let mut kit = Testkit::new(dialect);
        let receipt = kit.deploy(
            OWNER,
            artifacts::CONTRACT,
            abi::constructor(&escrow::Setup::new(roster, TREASURY)).args,
        );
        assert_eq!(result(&receipt), Ok(Value::Null));
        Self { kit, contract: receipt.contract }
    }

    pub(crate) fn new(dialect: Dialect) -> Self {
        Self::with_roster(dialect, &JURORS)
    }

    pub(crate) fn each() -> impl Iterator<Item = Self> {
        Dialect::ALL.into_iter().map(Self::new)
    }

    pub(crate) fn write(&mut self, from: Address, call: &Call, value: Wei) -> Result<Value, String> {
        result(&self.kit.call(from, self.contract, call, value))
    }

    pub(crate) fn send(&mut self, from: Address, command: &Command, value: Wei) -> Receipt {
        self.kit.call(from, self.contract, &abi::call(command), value)
    }

    /// Opens a case for 1 GEN.
    pub(crate) fn open(&mut self, terms: Terms) -> CaseId {
        result(&self.send(CREATOR, &Command::open(terms, GEN), GEN)).unwrap().as_u64().unwrap()
    }

    pub(crate) fn attempt(&mut self, from: Address, case: CaseId, action: Action) -> Receipt {
        self.send(from, &Command::act(case, None, action), 0)
    }

    pub(crate) fn act(&mut self, from: Address, case: CaseId, action: Action) -> Result<(), String> {
        result(&self.attempt(from, case, action)).map(drop)
    }

    /// Withdraws, and returns what arrived in the account.
    pub(crate) fn withdraw(&mut self, from: Address) -> Wei {
        let before = self.kit.balance(from);
        self.send(from, &Command::Withdraw, 0);
        self.kit.balance(from) - before
    }

    pub(crate) fn view(&self, call: &Call) -> Result<Value, String> {
        result(&self.kit.read(self.contract, call))
    }

    pub(crate) fn ask<T: Codec>(&self, query: abi::Query<T>) -> T {
        query.decode(&self.view(&query.call).unwrap()).unwrap()
    }

    pub(crate) fn case(&self, id: CaseId) -> CaseFile {
        let mut file = self.ask(query::case(id, 0));
        for page in 1..file.pages() {
            file.append(self.ask(query::case(id, page)));
        }
        file
    }

    pub(crate) fn status(&self, id: CaseId) -> Status {
        self.case(id).status(self.kit.time())
    }

    pub(crate) fn credit(&self, account: Address) -> Wei {
        self.ask(query::credit(account))
    }

    pub(crate) fn balance(&self) -> Wei {
        self.kit.balance(self.contract)
    }
}
