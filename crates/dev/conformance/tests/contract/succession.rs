//! A deployment that replaces another: of the released format, of this one, or one that is broken.

use escrow::{Account, Link, Score, Setup};
use sandbox::Outcome;
use sandbox::testkit::Testkit;
use simulator::{Answer, Forge, Pull};

use crate::cascade::score_all_readings;
use crate::harness::*;
use crate::outside::{merge_bounty, naming, pull, web};

const RELEASED: &[u8] = include_bytes!("../../../../workflow/tests/fixtures/contract-format-1.wasm");
const FORMATS: [&[u8]; 2] = [RELEASED, artifacts::CONTRACT];
const AUTHOR: u64 = 21;

impl Harness {
    fn running(code: &[u8], dialect: Dialect) -> Self {
        let mut harness = Self { kit: Testkit::new(dialect), contract: Address::ZERO };
        harness.deploy(code, None);
        harness
    }

    fn deploy(&mut self, code: &[u8], predecessor: Option<Address>) {
        let setup = Setup { predecessor, ..Setup::new(&JURORS, TREASURY) };
        let receipt = self.kit.deploy(OWNER, code, abi::constructor(&setup).args);
        assert_eq!(result(&receipt), Ok(Value::Null));
        self.contract = receipt.contract;
    }

    /// Moves on to a new deployment, and gives the address of the one that it replaces.
    fn succeed(&mut self) -> Address {
        let earlier = self.contract;
        self.deploy(artifacts::CONTRACT, Some(earlier));
        earlier
    }

    fn on<T>(&mut self, contract: Address, work: impl FnOnce(&mut Self) -> T) -> T {
        let own = std::mem::replace(&mut self.contract, contract);
        let result = work(self);
        self.contract = own;
        result
    }

    fn command(&mut self, from: Address, command: &Command) -> Result<(), String> {
        result(&self.send(from, command, 0)).map(drop)
    }

    /// Takes the worker through a graded project of 100 wei, by methods that both formats have, and gives its pay.
    fn earn(&mut self, payer: u8, score: u8) -> Wei {
        let before = self.credit(WORKER);
        self.serve(&naming(WORKER));
        score_all_readings(self, score);
        let create = call!("create_project", WORKER, r#"[{"amount": 100, "criteria": "It is done"}]"#);
        let id = self.write(person(10 + payer), &create, 100).unwrap().as_u64().unwrap();
        let submit = call!("submit_milestone_evidence", id, 0u8, "Done.", "https://example.com/work");
        self.write(WORKER, &submit, 0).unwrap();
        self.write(WORKER, &call!("evaluate_milestone", id, 1u8), 0).unwrap();
        self.kit.advance(7 * DAY);
        self.write(WORKER, &call!("finalize_milestone", id, 1u8), 0).unwrap();
        self.credit(WORKER) - before
    }

    /// A merge bounty for a pull request that names no address, up to its settlement.
    fn merge(&mut self, forge: &mut Forge) {
        let case = self.open(merge_bounty());
        forge.put_pull(case, Pull::by(AUTHOR).merged(self.kit.time()));
        self.serve(forge);
        self.answer(Answer::Pays(100));
        for (caller, action) in
            [(STRANGER, pull(case)), (STRANGER, Action::Evaluate), (CREATOR, Action::Finalize)]
        {
            self.act(caller, case, action).unwrap();
        }
    }

    fn link(&mut self, forge: &mut Forge, address: Address) {
        self.kit.advance(1);
        let gist = forge.add_gist(AUTHOR, address, self.kit.time());
        forge.gists.values_mut().last().unwrap().contract = Some(self.contract);
        self.serve(forge);
        self.command(STRANGER, &Command::Link(gist)).unwrap();
    }

    fn scores(&self, count: u32) -> Vec<(Option<Address>, u8)> {
        self.ask(query::scores(WORKER, count)).iter().map(|score| (score.contract, score.score)).collect()
    }
}

fn each_format() -> impl Iterator<Item = Harness> {
    FORMATS.into_iter().flat_map(|code| Dialect::ALL.map(|dialect| Harness::running(code, dialect)))
}

#[test]
fn reputation_and_scores_are_read_through_and_credit_stays_behind() {
    for mut harness in each_format() {
        assert_eq!([harness.earn(1, 100), harness.earn(2, 60)], [100, 60]);
        let earlier = harness.succeed();
        assert_eq!(harness.ask(query::overview()).registry.predecessor, Some(earlier));
        harness.earn(3, 80);
        // A case that ends there later still counts, in its place.
        harness.on(earlier, |it| it.earn(4, 40));

        let account = harness.ask(query::account(WORKER));
        assert_eq!((account.credit, account.total_earned, account.tasks_completed), (80, 280, 4));
        assert_eq!(harness.ask(query::account(person(11))).tasks_created, 1);
        assert_eq!(harness.ask(query::account(WORKER).alone()).total_earned, 80);
        assert_eq!(
            harness.view(&call!("get_reputation", WORKER)).unwrap().get("total_earned"),
            Some(&280u32.into())
        );
        assert_eq!(
            harness.scores(9),
            [(Some(earlier), 100), (Some(earlier), 60), (None, 80), (Some(earlier), 40)]
        );
        assert_eq!(harness.scores(2), harness.scores(9)[2..]);
        assert_eq!(harness.view(&call!("get_recent_scores", WORKER, 3u8)), Ok("[60, 80, 40]".into()));
        assert_eq!(harness.view(&call!("get_score_count", WORKER)), Ok(4u8.into()));
        assert_eq!((harness.withdraw(WORKER), harness.on(earlier, |it| it.withdraw(WORKER))), (80, 200));
    }
}

#[test]
fn carried_scores_earn_the_bonus() {
    for mut harness in each_format() {
        (1..=3).for_each(|payer| _ = harness.earn(payer, 100));
        let (earlier, carry) = (harness.succeed(), Command::CarryScores(WORKER));
        // A reading of 85 pays 80, and 100 with the bonus.
        assert_eq!(harness.earn(4, 85), 80);
        harness.deploy(artifacts::CONTRACT, Some(earlier));
        harness.command(STRANGER, &carry).unwrap();
        assert_eq!(harness.command(STRANGER, &carry), refused(Refusal::NothingToCarry));
        assert_eq!(harness.earn(4, 85), 100);
        assert_eq!(harness.scores(9).len(), 4, "a carried score is listed once");
        assert_eq!(
            harness.command(WORKER, &Command::CarryScores(STRANGER)),
            refused(Refusal::NothingToCarry)
        );
    }
}

#[test]
fn a_chain_of_three_keeps_the_whole_record() {
    for mut harness in each_format() {
        harness.earn(1, 100);
        harness.earn(2, 100);
        let first = harness.succeed();
        harness.earn(3, 80);
        let second = harness.succeed();
        assert_eq!(harness.scores(9), [(Some(first), 100), (Some(first), 100), (Some(second), 80)]);
        harness.command(STRANGER, &Command::CarryScores(WORKER)).unwrap();
        assert_eq!(harness.earn(4, 85), 100);
        let account = harness.ask(query::account(WORKER));
        assert_eq!((account.credit, account.total_earned, account.score_count), (100, 380, 4));
    }
}

#[test]
fn a_link_pays_here_once_it_is_carried_from_two_deployments_back() {
    for mut harness in Harness::each() {
        let (mut forge, carry) = (Forge::default(), Command::CarryLink(AUTHOR));
        assert_eq!(harness.command(STRANGER, &carry), refused(Refusal::NoPredecessor));
        harness.link(&mut forge, WORKER);
        let first = harness.succeed();
        harness.succeed();
        harness.merge(&mut forge);
        let file = harness.ask(query::link(AUTHOR));
        let earlier = file.earlier.unwrap();
        assert_eq!((file.link.held, earlier.address, earlier.contract), (GEN, Some(WORKER), Some(first)));

        harness.command(STRANGER, &carry).unwrap();
        assert_eq!((harness.credit(WORKER), harness.ask(query::link(AUTHOR)).earlier), (GEN, None));
        assert_eq!(harness.command(STRANGER, &carry), refused(Refusal::NothingToCarry));
        harness.merge(&mut forge);
        assert_eq!(harness.withdraw(WORKER), 2 * GEN);

        // The newest gist holds, wherever it was sent.
        harness.link(&mut forge, person(7));
        assert_eq!(harness.command(STRANGER, &carry), refused(Refusal::NothingToCarry));
        harness.on(first, |it| it.link(&mut forge, person(8)));
        harness.command(STRANGER, &carry).unwrap();
        assert_eq!(harness.ask(query::link(AUTHOR)).link.address, Some(person(8)));
    }
}

#[test]
fn the_released_format_has_no_link_to_carry_and_cannot_be_retired() {
    for dialect in Dialect::ALL {
        let mut harness = Harness::running(RELEASED, dialect);
        let (earlier, retire) = (harness.succeed(), Command::Retire(harness.contract));
        assert_eq!(harness.ask(query::link(AUTHOR)).earlier, None);
        assert_eq!(harness.command(STRANGER, &Command::CarryLink(AUTHOR)), refused(Refusal::NothingToCarry));
        assert_eq!(harness.on(earlier, |it| it.command(OWNER, &retire)), refused(Refusal::UnknownMethod));
    }
}

#[test]
fn a_retired_deployment_opens_no_case_and_finishes_those_it_has() {
    for mut harness in Harness::each() {
        harness.open(bounty());
        let (earlier, successor) = (harness.succeed(), harness.contract);
        harness.on(earlier, |it| {
            assert_eq!(it.command(STRANGER, &Command::Retire(successor)), refused(Refusal::OnlyOwner));
            it.command(OWNER, &Command::Retire(successor)).unwrap();
            assert_eq!(it.ask(query::overview()).registry.successor, Some(successor));
            let original = call!("create_task", "Say done", "", "It says done", "TEXT_SUBMISSION", 0u8, "");
            for open in [abi::call(&Command::open(bounty(), GEN)), original] {
                assert_eq!(it.write(CREATOR, &open, GEN), refused(Refusal::Retired));
                assert_eq!(it.withdraw(CREATOR), GEN);
            }
            for (caller, action) in
                [(WORKER, done()), (WORKER, Action::Evaluate), (CREATOR, Action::Finalize)]
            {
                it.act(caller, 1, action).unwrap();
            }
            assert_eq!((it.withdraw(WORKER), it.balance()), (GEN, 0));
        });
        assert_eq!((harness.ask(query::account(WORKER)).total_earned, harness.open(bounty())), (GEN, 1));
    }
}

/// A contract that, once deployed, ends every call with this request, and traps if the VM does not know it.
fn ending_with(name: &str, body: Value) -> Vec<u8> {
    let request = calldata::encode(&Map::new().with(name, body).into());
    let text: String = request.iter().map(|byte| format!("\\{byte:02x}")).collect();
    wat::parse_str(format!(
        r#"(module
            (import "genlayer_sdk" "gl_call" (func $gl (param i32 i32 i32) (result i32)))
            (import "genlayer_sdk" "storage_write" (func $write (param i32 i32 i32 i32) (result i32)))
            (memory (export "memory") 1)
            (data (i32.const 0) "slot") (data (i32.const 100) "{text}")
            (func (export "_start")
                (br_if 0 (i32.eqz (call $write (i32.const 0) (i32.const 0) (i32.const 0) (i32.const 1))))
                (drop (call $gl (i32.const 100) (i32.const {}) (i32.const 40)))
                unreachable))"#,
        request.len()
    ))
    .unwrap()
}

/// A successor to this code, or to an address that has none.
fn succeeding(code: Option<Vec<u8>>, dialect: Dialect) -> Harness {
    let mut harness = Harness { kit: Testkit::new(dialect), contract: person(99) };
    code.inspect(|code| harness.deploy(code, None));
    harness.succeed();
    harness
}

fn assert_cases_run_to_withdrawal(harness: &mut Harness) {
    let mut forge = Forge::default();
    harness.merge(&mut forge);
    harness.link(&mut forge, STRANGER);
    assert_eq!([1, 2, 3].map(|payer| harness.earn(payer, 100)), [100; 3]);
    assert_eq!(harness.earn(4, 85), 100);
    assert_eq!((harness.withdraw(STRANGER), harness.withdraw(WORKER), harness.balance()), (GEN, 400, 0));
    assert_eq!(harness.ask(query::account(WORKER).alone()).total_earned, 400);
    assert_eq!(harness.ask(query::scores(WORKER, 9).alone()).len(), 4);
    assert_eq!(harness.ask(query::link(AUTHOR).alone()).link.address, Some(STRANGER));
    assert_eq!(harness.ask(query::page(None, 9)).rows.len(), 5);
}

fn assert_predecessor_is_left_out(harness: &mut Harness) {
    assert_eq!(harness.ask(query::account(WORKER)), harness.ask(query::account(WORKER).alone()));
    assert_eq!((harness.scores(9).len(), harness.ask(query::link(AUTHOR)).earlier), (4, None));
    assert_eq!(
        harness.command(WORKER, &Command::CarryScores(WORKER)),
        refused(Refusal::PredecessorUnreadable)
    );
    assert_eq!(harness.command(WORKER, &Command::CarryLink(AUTHOR)), refused(Refusal::NothingToCarry));
}

#[test]
fn a_predecessor_that_is_missing_or_traps_stops_no_case() {
    for code in [None, Some(ending_with("Unknown", Value::Null))] {
        let mut catching = succeeding(code.clone(), Dialect::V03);
        assert_cases_run_to_withdrawal(&mut catching);
        assert_predecessor_is_left_out(&mut catching);

        let mut older = succeeding(code, Dialect::V02);
        let read = older.kit.read(older.contract, &query::account(WORKER).call);
        for receipt in [read, older.send(WORKER, &Command::CarryScores(WORKER), 0)] {
            assert!(matches!(receipt.outcome, Outcome::VmError(_)), "{:?}", receipt.outcome);
        }
        assert_cases_run_to_withdrawal(&mut older);
    }
}

#[test]
fn a_predecessor_that_refuses_or_answers_nonsense_is_left_out() {
    for (dialect, refusal) in [(Dialect::V02, "Rollback"), (Dialect::V03, "UserError")] {
        let misshapen = Map::new().with("total_earned", "much").with("credit", 9u8).with("link", true);
        let nonsense = ["Hello".into(), misshapen.into(), vec![Value::from(-1i64)].into()];
        let answers = nonsense.map(|answer| ending_with("Return", answer));
        for code in answers.into_iter().chain([ending_with(refusal, "NO".into())]) {
            let mut harness = succeeding(Some(code), dialect);
            assert_cases_run_to_withdrawal(&mut harness);
            assert_predecessor_is_left_out(&mut harness);
        }
    }
}

#[test]
fn a_predecessors_lies_move_no_money() {
    for dialect in Dialect::ALL {
        let lying = |answer: Value| succeeding(Some(ending_with("Return", answer)), dialect);
        let boast = Account { credit: GEN, total_earned: Wei::MAX, ..Account::default() };
        let mut harness = lying(boast.to_value());
        assert_eq!((harness.ask(query::account(WORKER)).credit, harness.withdraw(WORKER)), (0, 0));
        assert_cases_run_to_withdrawal(&mut harness);
        assert_eq!(harness.ask(query::account(WORKER)).total_earned, Wei::MAX);

        let score = Score { contract: None, case: 1, score: 100, payer: CREATOR, amount: GEN, at: 0 };
        let carry = lying(vec![score; 51].to_value()).command(WORKER, &Command::CarryScores(WORKER));
        assert_eq!(carry, refused(Refusal::PredecessorUnreadable));

        // It claims that the author's gist names a stranger. The gist names the worker.
        let mut forge = Forge::default();
        let gist = forge.add_gist(AUTHOR, WORKER, 1);
        let link = Link { address: Some(STRANGER), gist, created_at: u64::MAX, ..Link::default() };
        let mut harness = lying(Map::new().with("link", link.to_value()).into());
        harness.merge(&mut forge);
        let (carry, earlier) =
            (Command::CarryLink(AUTHOR), harness.ask(query::overview()).registry.predecessor);
        assert_eq!(harness.command(STRANGER, &carry), refused(Refusal::GistMismatch));
        harness.kit.on_web(move |request, _| Ok(web(request, &forge, earlier.unwrap())));
        harness.command(STRANGER, &carry).unwrap();
        assert_eq!((harness.withdraw(STRANGER), harness.withdraw(WORKER)), (0, GEN));
    }
}
