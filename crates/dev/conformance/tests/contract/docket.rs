//! Lists, and the cost of a write as the docket grows.

use abi::PAGE_LIMIT;
use escrow::Summary;

use crate::harness::*;

fn ids(rows: &[Summary]) -> Vec<CaseId> {
    rows.iter().map(|row| row.id).collect()
}

fn with_cases(mut harness: Harness, count: u32) -> Harness {
    for _ in 0..count {
        harness.open(bounty());
    }
    harness
}

#[test]
fn pages_run_newest_first_and_end() {
    for harness in Harness::each() {
        assert_eq!(harness.ask(query::page(None, 3)), abi::Page::default());
        let harness = with_cases(harness, 7);
        let page = |before| {
            let page = harness.ask(query::page(before, 3));
            (ids(&page.rows), page.next)
        };
        assert_eq!(page(None), (vec![7, 6, 5], Some(5)));
        assert_eq!(page(Some(5)), (vec![4, 3, 2], Some(2)));
        assert_eq!(page(Some(2)), (vec![1], None));
        assert_eq!(page(Some(1)), (vec![], None));
        assert_eq!(page(Some(u64::MAX)), page(None));
    }
}

#[test]
fn pages_filter_by_status_and_account() {
    for harness in Harness::each() {
        let mut harness = with_cases(harness, 5);
        harness.act(WORKER, 1, Action::Claim).unwrap();
        harness.act(STRANGER, 2, Action::Claim).unwrap();
        harness.act(WORKER, 3, done()).unwrap();
        let filtered =
            |limit, status, account| harness.ask(query::filtered_page(None, limit, status, account));
        assert_eq!(ids(&filtered(9, Some(Status::Claimed), None).rows), [2, 1]);
        assert_eq!(ids(&filtered(9, None, Some(WORKER)).rows), [3, 1]);
        assert_eq!(ids(&filtered(9, Some(Status::Claimed), Some(WORKER)).rows), [1]);
        let empty = filtered(2, None, Some(WORKER));
        assert_eq!((empty.rows.len(), empty.next), (0, Some(4)));
        assert_eq!(
            harness.view(&call!("get_summaries", 0u8, 0u8, "DONE")),
            refused(Refusal::InvalidArguments)
        );
    }
}

#[test]
fn a_compressed_page_has_the_same_rows_or_those_that_name_an_account() {
    for harness in Harness::each() {
        assert_eq!(harness.ask(query::compressed_page(0, &[])).0, abi::Page::default());
        let mut harness = with_cases(harness, 5);
        harness.act(WORKER, 1, Action::Claim).unwrap();
        harness.act(STRANGER, 2, Action::Claim).unwrap();
        harness.act(WORKER, 4, done()).unwrap();
        let page = |before, accounts: &[Address]| harness.ask(query::compressed_page(before, accounts)).0;
        assert_eq!(page(0, &[]), harness.ask(query::page(None, 9)));
        assert_eq!(ids(&page(u64::MAX, &[WORKER]).rows), [4, 1]);
        assert_eq!(ids(&page(4, &[WORKER, STRANGER]).rows), [2, 1]);
        assert_eq!(page(0, &[Address::ZERO]).rows, []);
        assert_eq!(
            harness.view(&call!("get_rows", 0u8, vec![Value::Null])),
            refused(Refusal::InvalidAddress)
        );
    }
}

#[test]
fn changes_list_each_touched_case_once_as_it_is_now() {
    for harness in Harness::each() {
        let mut harness = with_cases(harness, 4);
        harness.act(WORKER, 1, Action::Claim).unwrap();
        harness.act(CREATOR, 3, Action::Cancel).unwrap();
        harness.act(WORKER, 1, done()).unwrap();
        harness.act(CREATOR, 1, Action::Claim).unwrap_err();
        let changes = |since, limit| {
            let changes = harness.ask(query::changes(since, limit));
            let rows: Vec<_> = changes.rows.iter().map(|row| (row.id, row.status)).collect();
            (rows, changes.sequence, changes.latest)
        };
        assert_eq!(changes(4, 9), (vec![(3, Status::Canceled), (1, Status::Submitted)], 7, 7));
        assert_eq!(changes(4, 1), (vec![(1, Status::Submitted)], 5, 7));
        assert_eq!(changes(7, 9), (vec![], 7, 7));
        assert_eq!(changes(u64::MAX, 9), (vec![], 7, 7));
    }
}

/// The fuel of each write in the life of a new case.
fn fuel_of_a_life(harness: &mut Harness) -> Vec<u64> {
    let opening = harness.send(CREATOR, &Command::open(bounty(), GEN), GEN);
    let id = result(&opening).unwrap().as_u64().unwrap();
    let steps =
        [(WORKER, Action::Claim), (WORKER, done()), (WORKER, Action::Evaluate), (CREATOR, Action::Finalize)];
    let mut receipts = vec![opening];
    receipts.extend(steps.map(|(caller, action)| harness.attempt(caller, id, action)));
    receipts.push(harness.send(WORKER, &Command::Withdraw, 0));
    receipts.iter().map(|receipt| result(receipt).map(|_| receipt.fuel).unwrap()).collect()
}

#[test]
fn a_long_docket_caps_its_lists_and_costs_a_write_no_more() {
    let mut harness = Harness::new(Dialect::V03);
    // The first life writes records that the later ones also have to read.
    fuel_of_a_life(&mut harness);
    let among_few = fuel_of_a_life(&mut harness);
    let mut harness = with_cases(harness, PAGE_LIMIT + 20);
    let among_many = fuel_of_a_life(&mut harness);
    println!("fuel with 2 cases: {among_few:?}; with 523: {among_many:?}");
    // Larger ids and totals take a few more bytes to encode.
    assert!(among_few.iter().zip(&among_many).all(|(few, many)| *many <= few + few / 50));

    let page = harness.ask(query::page(None, u32::MAX));
    assert_eq!((ids(&page.rows), page.next), ((24..=523).rev().collect(), Some(24)));
    let compressed = query::compressed_page(0, &[]);
    let bytes = calldata::encode(&harness.view(&compressed.call).unwrap()).len();
    assert_eq!(harness.ask(compressed).0.rows.len(), 523);
    assert!(bytes < 523 * 30, "{bytes} bytes for rows that differ in little but their ids");
    let changes = harness.ask(query::changes(10, u32::MAX));
    assert_eq!((ids(&changes.rows), changes.sequence), ((3..=502).rev().collect(), 510));
}

#[test]
fn a_crowded_case_is_read_in_pages_and_costs_a_write_no_more() {
    let mut harness = with_cases(Harness::new(Dialect::V03), 1);
    let mut enter = |number: u32| {
        let (from, text) = (Address::left_padding_from(&number.to_be_bytes()), format!("done {number:03}"));
        let receipt = harness.attempt(from, 1, Action::Submit(Proof { url: String::new(), text }));
        result(&receipt).map(|_| receipt.fuel).unwrap()
    };
    let fuel: Vec<u64> = (1..=220).map(&mut enter).collect();
    assert!(fuel[219] <= fuel[9] + fuel[9] / 50, "{} against {}", fuel[219], fuel[9]);

    let (first, whole) = (harness.ask(query::case(1, 0)), harness.case(1));
    assert_eq!((first.entries.len(), first.timeline.len(), first.pages()), (50, 200, 5));
    assert!(whole.entries.iter().map(|entry| entry.number).eq(1..=220));
    assert_eq!((whole.timeline.len(), harness.ask(query::case(1, u32::MAX)).entries.len()), (221, 0));
}
