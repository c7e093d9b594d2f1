//! Whole cases and ledgers, from a node that runs the real rules and may be busy or lie.

use std::cell::RefCell;
use std::rc::Rc;

use abi::{Codec, Overview};
use alloy_primitives::hex;
use calldata::{Call, Value};
use client::*;
use escrow::{Action, CaseFile, Command, EvidenceKind, Proof, Terms, read};
use simulator::{Crowd, ScriptedValidators, Simulation, World};

use crate::docket::call_in;
use crate::mock::{self, CONTRACT, Mock, ok};

const CREATOR: Address = Address::repeat_byte(1);

struct Node {
    world: World,
    /// How many more times an entry arrives just before a second page is read.
    arrivals: u32,
    spoil: fn(&mut CaseFile),
}

impl Node {
    fn with_entries(count: u32) -> Self {
        let mut node =
            Self { world: World::new(&[7, 8, 9].map(Address::repeat_byte)), arrivals: 0, spoil: |_| () };
        let terms = Terms {
            title: "Say it".into(),
            criteria: "Done".into(),
            evidence: EvidenceKind::Text,
            ..Terms::default()
        };
        node.call(CREATOR, 1000, Command::open(terms, 1000));
        (0..count).for_each(|_| node.enter());
        node
    }

    fn call(&mut self, caller: Address, value: u128, command: Command) {
        self.world.call(caller, value, &command, &mut ScriptedValidators::default()).unwrap();
    }

    fn enter(&mut self) {
        let number = read::case_page(&self.world.store, 1, 9).unwrap().entry_count + 100;
        let proof = Proof { url: String::new(), text: format!("Work {number}") };
        self.call(
            Address::left_padding_from(&number.to_be_bytes()),
            0,
            Command::act(1, None, Action::Submit(proof)),
        );
    }

    fn view(&mut self, call: &Call) -> Value {
        let position = call.args.get(1).and_then(Value::as_u64).unwrap_or(0) as u32;
        match call.method.as_str() {
            "get_overview" => Overview { now: self.world.now, ..Overview::default() }.to_value(),
            "get_ledger" => read::ledger(&self.world.store, CREATOR, position, read::LEDGER_PAGE).to_value(),
            _ => {
                if position == 1 && self.arrivals > 0 {
                    self.arrivals -= 1;
                    self.enter();
                }
                let id = call.args[0].as_u64().unwrap();
                let mut page = read::case_page(&self.world.store, id, position).unwrap();
                (self.spoil)(&mut page);
                page.to_value()
            }
        }
    }
}

fn serve(node: Node) -> (Rc<RefCell<Node>>, Rc<Mock>, Contract) {
    let node = Rc::new(RefCell::new(node));
    let shared = node.clone();
    let mock = Mock::new(move |method, params| match method {
        "gen_call" => ok(hex::encode(calldata::encode(&shared.borrow_mut().view(&call_in(params))))),
        _ => mock::legacy_studio(method),
    });
    (node, mock.clone(), Contract::new(mock.client(), CONTRACT))
}

#[tokio::test]
async fn a_case_takes_one_request_and_a_large_one_two_the_first_time() {
    // A request runs the overview too, and no page is read twice.
    for (entries, expected) in [(3, [(1, 2), (1, 2)]), (170, [(2, 6), (1, 5)])] {
        let (node, mock, contract) = serve(Node::with_entries(entries));
        contract.client().node().await.unwrap();
        for requests_and_runs in expected {
            let (posts, runs) = (mock.posts(), mock.calls("gen_call").len());
            assert_eq!(contract.stored_case(1).await.unwrap().0, node.borrow().world.case(1));
            let taken = (mock.posts() - posts, mock.calls("gen_call").len() - runs);
            assert_eq!(taken, requests_and_runs, "{entries} entries");
        }
    }
}

#[tokio::test]
async fn pages_of_different_states_are_never_joined() {
    let (node, _, contract) = serve(Node { arrivals: 2, ..Node::with_entries(99) });
    let (file, _) = contract.stored_case(1).await.unwrap();
    assert_eq!((file.entries.len(), file), (101, node.borrow().world.case(1)));

    node.borrow_mut().arrivals = 100;
    assert!(contract.case(1).await.unwrap_err().is_transient());
}

#[tokio::test]
async fn a_file_whose_parts_do_not_fit_is_refused() {
    let spoilers: [fn(&mut CaseFile); 16] = [
        |file| file.id = 2,
        |file| file.milestones.clear(),
        |file| file.terms.milestones.clear(),
        |file| file.funders.clear(),
        |file| file.funders[0].held += 1,
        |file| file.jurors = vec![CREATOR; escrow::limits::ROSTER + 1],
        |file| file.entries.truncate(1),
        |file| file.entries.swap(0, 1),
        |file| file.entries[0].milestone = 0,
        |file| file.entries[0].milestone = 2,
        |file| file.entries[0].at = u64::MAX,
        |file| file.entry_count = u32::MAX,
        |file| file.milestones[0].paid = 1001,
        |file| file.milestones[0].latest = Some(3),
        |file| file.milestones[0].race.unjudged = 0,
        |file| file.timeline[1].entry = Some(3),
    ];
    for (number, spoil) in spoilers.into_iter().enumerate() {
        let result = serve(Node { spoil, ..Node::with_entries(2) }).2.case(1).await;
        assert!(matches!(result, Err(Error::Decode { what: "a whole case", .. })), "{number}: {result:?}");
    }
}

#[tokio::test]
async fn no_file_that_the_rules_make_is_refused() {
    let mut files = 0;
    for seed in 0..simulator::setting("PROOFWORKS_STEPS").unwrap_or(4000).div_ceil(1000) {
        let (mut crowd, mut simulation) = (Crowd::new(seed), Simulation::new(&Crowd::ROSTER));
        let (node, mock, contract) = serve(Node::with_entries(0));
        for number in 0..1000 {
            let step = crowd.next(&simulation);
            let has_changed = simulation.take(&step).is_ok();
            let cases = 1..=simulation.world.registry().case_count;
            let Some(act) = step.act().filter(|act| has_changed && cases.contains(&act.case)) else {
                continue;
            };
            std::mem::swap(&mut node.borrow_mut().world, &mut simulation.world);
            let read = contract.stored_case(act.case).await.map(|(file, _)| file);
            std::mem::swap(&mut node.borrow_mut().world, &mut simulation.world);
            assert_eq!(read, Ok(simulation.world.case(act.case)), "seed {seed}, step {number}");
            files += 1;
            mock.pass(600);
        }
    }
    assert!(files > 200, "{files}");
}

#[tokio::test]
async fn a_long_ledger_comes_whole_in_few_requests_and_says_how_far_it_is() {
    let mut node = Node::with_entries(0);
    (1..1600).for_each(|value| node.call(CREATOR, value, Command::act(1, None, Action::Fund)));
    let (_, mock, contract) = serve(node);
    contract.overview().await.unwrap();
    let before = mock.posts();
    let shown = RefCell::new(Vec::new());
    let rows = contract.ledger_with_progress(CREATOR, &|percent| shown.borrow_mut().push(percent)).await;
    assert!(rows.unwrap().iter().map(|row| row.line.amount).eq([1000].into_iter().chain(1..1600)));
    assert_eq!((mock.posts() - before, shown.take()), (3, vec![12, 62]));
}
