//! Syncing the docket against an imitation of the contract's views.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use abi::{Changes, Codec, Compressed, Overview, Page};
use alloy_primitives::hex;
use calldata::{Call, Value};
use client::*;
use escrow::{CaseFile, Registry, Status, Summary, Terms};
use serde_json::json;

use crate::mock::{self, CONTRACT, Mock, START, http, ok};

#[derive(Default)]
struct Ledger {
    rows: Vec<Summary>,
    /// The case that each change was to.
    log: Vec<u64>,
    /// When set, every read after this many is refused for an hour.
    allowance: Option<usize>,
    /// Its node cannot run a read as large as a compressed page.
    is_capped: bool,
    rows_sent: Cell<usize>,
}

impl Ledger {
    fn of(count: u64, created_at: u64) -> Self {
        let terms = Terms { title: "A case".into(), criteria: "Done".into(), ..Terms::default() };
        let row = CaseFile::draft(terms, CONTRACT, created_at, 100).unwrap().summary();
        Self {
            rows: (1..=count).map(|id| Summary { id, ..row.clone() }).collect(),
            log: (1..=count).collect(),
            ..Self::default()
        }
    }

    fn pay(&mut self, id: u64) {
        self.rows[id as usize - 1].status = Status::Paid;
        self.log.push(id);
    }

    fn view(&self, call: &Call) -> Value {
        let (count, latest) = (self.rows.len() as u64, self.log.len() as u64);
        let number = |at: usize| call.args[at].as_u64();
        let row = |id: u64| {
            self.rows_sent.update(|sent| sent + 1);
            self.rows[id as usize - 1].clone()
        };
        match call.method.as_str() {
            "get_overview" => {
                let registry = Registry { case_count: count, ..Registry::default() };
                Overview { sequence: latest, registry, ..Overview::default() }.to_value()
            }
            "get_summaries" => {
                let newest = number(0).map_or(count, |before| count.min(before - 1));
                let rows: Vec<Summary> =
                    (1..=newest).rev().take(number(1).unwrap() as usize).map(row).collect();
                Page { next: rows.last().map(|row| row.id).filter(|id| *id > 1), rows, sequence: latest }
                    .to_value()
            }
            "get_rows" => {
                let (before, accounts) =
                    (number(0).unwrap(), Vec::<Address>::from_value(&call.args[1]).unwrap());
                let oldest = before.saturating_sub(abi::COMPRESSED_PAGE.into()).max(1);
                let is_wanted = |id: &u64| {
                    accounts.is_empty() || accounts.iter().any(|it| self.rows[*id as usize - 1].involves(*it))
                };
                let rows = (oldest..before).rev().filter(is_wanted).map(row).collect();
                Compressed(Page { next: Some(oldest).filter(|id| *id > 1), rows, sequence: latest })
                    .to_value()
            }
            _ => {
                let since = number(0).unwrap().min(latest);
                let sequence = latest.min(since + number(1).unwrap());
                Changes {
                    rows: self.log[since as usize..sequence as usize].iter().copied().map(row).collect(),
                    sequence,
                    latest,
                }
                .to_value()
            }
        }
    }

    fn newest_first(&self) -> Vec<Summary> {
        self.rows.iter().rev().cloned().collect()
    }
}

/// The call inside `gen_call`'s parameters.
pub(crate) fn call_in(params: &serde_json::Value) -> Call {
    let payload = hex::decode(params[0]["data"].as_str().unwrap()).unwrap();
    let items: Vec<alloy_rlp::Bytes> = alloy_rlp::decode_exact(payload).unwrap();
    Call::decode(&items[0]).unwrap()
}

fn serve(ledger: Ledger) -> (Rc<RefCell<Ledger>>, Rc<Mock>, Contract) {
    let ledger = Rc::new(RefCell::new(ledger));
    let state = ledger.clone();
    let mock = Mock::new(move |method, params| {
        let mut ledger = state.borrow_mut();
        match (method, &mut ledger.allowance) {
            ("gen_call", Some(0)) => {
                return Err(json!({ "code": -32005, "data": { "retry_after_seconds": 3600 } }).to_string());
            }
            ("gen_call", Some(left)) => *left -= 1,
            ("gen_call", None) => {}
            _ => return mock::legacy_studio(method),
        }
        if ledger.is_capped && call_in(params).method == "get_rows" {
            return Err(json!({ "code": -32000, "message": "result too large" }).to_string());
        }
        ok(hex::encode(calldata::encode(&ledger.view(&call_in(params)))))
    });
    let contract = Contract::new(mock.client(), CONTRACT);
    (ledger, mock, contract)
}

#[tokio::test]
async fn rows_show_after_two_requests_and_later_only_changes_are_read() {
    let (ledger, mock, contract) = serve(Ledger::of(5000, START));
    let mut docket = Docket::default();
    assert!(docket.apply(contract.fetch(docket.cursor(&Scope::Whole)).await.unwrap()));
    assert_eq!((mock.posts(), docket.rows()[0].id, docket.missing()), (2, 5000, 4940));

    // One case that is loaded and one that is not change while the rest is paged in.
    ledger.borrow_mut().pay(4999);
    ledger.borrow_mut().pay(3);
    contract.sync(&mut docket).await.unwrap();
    assert_eq!((mock.posts(), docket.rows()), (3, &ledger.borrow().newest_first()[..]));

    let mut docket = Docket::load(&docket.save()).unwrap();
    ledger.borrow_mut().pay(77);
    contract.sync(&mut docket).await.unwrap();
    assert_eq!((mock.posts(), docket.rows()), (4, &ledger.borrow().newest_first()[..]));
}

#[tokio::test]
async fn a_docket_that_is_far_behind_is_read_anew_if_that_takes_less() {
    for (changes, requests) in [(1500, 3), (20_000, 3)] {
        let (ledger, mock, contract) = serve(Ledger::of(3000, START));
        let mut docket = Docket::default();
        contract.sync(&mut docket).await.unwrap();
        (0..changes).for_each(|change| ledger.borrow_mut().pay(change % 2000 + 1));
        let before = mock.posts();
        contract.sync(&mut docket).await.unwrap();
        assert_eq!((mock.posts() - before, docket.rows()), (requests, &ledger.borrow().newest_first()[..]));
    }
}

#[tokio::test]
async fn changes_in_any_order_fall_into_place_among_the_rows_of_a_part() {
    let (ledger, _, contract) = serve(Ledger::of(400, START));
    let (mut docket, mut dice) = (Docket::default(), 1);
    contract.sync_within(&mut docket, &Scope::of([])).await.unwrap();
    let mut known = BTreeSet::from_iter(341..=400);
    for count in 0..30 {
        for _ in 0..count {
            dice = dice * 48_271 % 2_147_483_647;
            ledger.borrow_mut().pay(dice % 400 + 1);
            known.insert(dice % 400 + 1);
        }
        contract.sync_within(&mut docket, &Scope::of([])).await.unwrap();
        let mut expected = ledger.borrow().newest_first();
        expected.retain(|row| known.contains(&row.id));
        assert_eq!(docket.rows(), expected);
    }
}

#[tokio::test]
async fn a_node_that_refuses_a_compressed_page_is_asked_once_and_then_for_plain_ones() {
    for scope in [Scope::Whole, Scope::of([Address::repeat_byte(9)])] {
        let (ledger, mock, contract) = serve(Ledger { is_capped: true, ..Ledger::of(5000, START) });
        let mut docket = Docket::default();
        contract.sync_within(&mut docket, &scope).await.unwrap();
        assert_eq!((mock.posts(), docket.rows()), (5, &ledger.borrow().newest_first()[..]));
    }
}

#[tokio::test]
async fn a_part_brings_only_its_own_rows_and_is_not_searched_for_again() {
    let (me, other) = (Address::repeat_byte(8), Address::repeat_byte(9));
    let mut ledger = Ledger::of(24_000, START);
    [1, 2500, 9000].into_iter().for_each(|id| ledger.rows[id - 1].worker = Some(me));
    ledger.rows[6].others.push(other);
    let (ledger, _, contract) = serve(ledger);
    let mut docket = Docket::default();
    let mut read = async |scope: Scope| {
        contract.sync_within(&mut docket, &scope).await.unwrap();
        let older: Vec<u64> = docket.rows()[60..].iter().map(|row| row.id).collect();
        let has_changed = docket.revision() > 0;
        docket = Docket::load(&docket.save()).unwrap();
        assert!(docket.covers(&scope));
        (older, ledger.borrow().rows_sent.take(), has_changed)
    };

    assert_eq!(read(Scope::of([me])).await, (vec![9000, 2500, 1], 60 + 3, true));
    // A saved docket is checked against one row.
    assert_eq!(read(Scope::of([me])).await, (vec![9000, 2500, 1], 1, false));
    let wider = Scope::Part { accounts: vec![me, other], cases: vec![1, 40] };
    assert_eq!(read(wider).await, (vec![9000, 2500, 40, 7, 1], 1 + 2, true));

    ledger.borrow_mut().rows[299].worker = Some(me);
    ledger.borrow_mut().pay(300);
    assert_eq!(read(Scope::of([me])).await, (vec![9000, 2500, 300, 40, 7, 1], 1 + 1, true));

    let many = Scope::Part { accounts: Vec::new(), cases: (100..200).collect() };
    assert!(read(many).await.0.ends_with(&Vec::from_iter((1..200).rev())));
    assert_eq!(docket.rows(), ledger.borrow().newest_first());
}

#[tokio::test]
async fn under_a_rate_limit_no_case_vanishes_without_a_word() {
    let (ledger, mock, contract) = serve(Ledger { allowance: Some(4), ..Ledger::of(1200, START) });
    let mut docket = Docket::default();
    assert_eq!(contract.sync(&mut docket).await, Err(Error::RateLimited { retry_after: 3600 }));
    assert_eq!((docket.rows().len(), docket.missing()), (60, 1140));

    ledger.borrow_mut().allowance = None;
    mock.fail("gen_call", http(429, Some(20), ""));
    contract.sync(&mut docket).await.unwrap();
    assert_eq!(docket.rows(), ledger.borrow().newest_first());

    let whole = docket.clone();
    ledger.borrow_mut().allowance = Some(1);
    assert!(contract.sync(&mut docket).await.is_err());
    assert_eq!(docket, whole);
}

#[tokio::test]
async fn a_stored_docket_of_a_chain_that_was_reset_is_replaced() {
    for count in [2, 9] {
        let (ledger, _, contract) = serve(Ledger::of(5, START));
        let mut docket = Docket::default();
        contract.sync(&mut docket).await.unwrap();
        ledger.replace(Ledger::of(count, START + 60));
        let mut docket = Docket::load(&docket.save()).unwrap();
        contract.sync(&mut docket).await.unwrap();
        assert_eq!(docket.rows(), ledger.borrow().newest_first());
    }
}
