//! What is stored, and what happens when it is shared, full or unreadable.

use alloy_primitives::Address;
use escrow::{Action, Status};
use sandbox::native::{self, Options};
use sandbox::{Config, NodeKind, OpenError};
use serde_json::json;

use crate::harness::*;

fn reopen(rig: &Rig, config: Config) -> Result<Rig, OpenError> {
    Rig::open(config, rig.outside.clone())
}

#[test]
fn a_reopened_node_runs_what_was_pending_and_keeps_its_clock() {
    let first = Rig::new(NodeKind::Sandbox);
    first.send(CREATOR, &open_case(), GEN);
    let time = first.call("sandbox_advanceTime", json!([1000]));
    first.call("sandbox_pause", json!([true]));
    first.act(WORKER, 1, Action::Claim);

    let second = reopen(&first, Config::default()).unwrap();
    assert_eq!(second.call("sandbox_info", json!([]))["time"], time);
    assert_eq!((second.statuses(), second.balance(second.node.contract())), (vec![Status::Claimed], GEN));
}

#[test]
fn two_nodes_on_one_journal_see_one_chain() {
    let left = Rig::new(NodeKind::Sandbox);
    let right = reopen(&left, Config::default()).unwrap();
    left.send(CREATOR, &open_case(), GEN);
    right.send(CREATOR, &open_case(), GEN);
    left.act(WORKER, 2, Action::Claim);
    assert_eq!([left.statuses(), right.statuses()], [[Status::Open, Status::Claimed]; 2]);
    right.call("sandbox_reset", json!([]));
    assert_eq!(left.statuses(), []);
}

#[test]
fn a_write_that_cannot_be_saved_is_reported_and_has_no_effect() {
    let rig = Rig::new(NodeKind::Sandbox);
    rig.outside.disk_is_full.set(true);
    let error = rig.attempt("sandbox_sendAs", send_as(CREATOR, &open_case(), GEN)).unwrap_err();
    assert!(error["message"].as_str().unwrap().contains("the disk is full"));
    rig.outside.disk_is_full.set(false);
    rig.send(CREATOR, &open_case(), GEN);
    assert_eq!(rig.statuses(), [Status::Open]);
}

#[test]
fn data_of_another_version_or_kind_is_left_alone_unless_discarded() {
    let rig = Rig::new(NodeKind::Sandbox);
    assert!(matches!(
        reopen(&rig, Config { kind: NodeKind::Testnet, ..Config::default() }),
        Err(OpenError::OtherKind(NodeKind::Sandbox))
    ));
    rig.outside.journal.borrow_mut()[0][0] += 1;
    let stored = rig.outside.journal.borrow().clone();
    assert!(matches!(reopen(&rig, Config::default()), Err(OpenError::Unreadable(_))));
    assert!(*rig.outside.journal.borrow() == stored);
    assert_eq!(reopen(&rig, Config { discard: true, ..Config::default() }).unwrap().statuses(), []);
}

#[test]
fn a_new_roster_is_seated_when_the_node_reopens() {
    let jurors: Vec<Address> = (7..10).map(Address::repeat_byte).collect();
    let rig =
        reopen(&Rig::new(NodeKind::Sandbox), Config { jurors: jurors.clone(), ..Config::default() }).unwrap();
    rig.call("sandbox_info", json!([]));
    assert_eq!(rig.read(&abi::query::overview()).registry.roster, jurors);
}

#[test]
fn what_a_transaction_adds_to_the_journal_does_not_grow_with_the_chain() {
    let rig = Rig::new(NodeKind::Sandbox);
    let growth = |cases| {
        let before = rig.outside.journal.borrow().len();
        (0..cases).for_each(|_| drop(rig.send(CREATOR, &open_case(), GEN)));
        rig.outside.journal.borrow()[before..].concat().len() / cases
    };
    let (early, _, late) = (growth(40), growth(200), growth(40));
    assert!(late < early * 12 / 10, "{early} bytes for each case, then {late}");
}

#[tokio::test]
async fn a_data_directory_serves_one_node_at_a_time_and_outlives_it() {
    let directory = tempfile::tempdir().unwrap();
    let options = Options { data: Some(directory.path().join("chain")), ..Options::default() };
    let first = native::start(options.clone()).await.unwrap();
    first.handle(&request("sandbox_fund", json!([WORKER, 255]))).await;
    assert!(native::start(options.clone()).await.err().unwrap().to_string().contains("another node"));
    first.stop().await;

    let second = native::start(options).await.unwrap();
    assert!(second.handle(&request("eth_getBalance", json!([WORKER]))).await.contains(r#""0xff""#));
}
