//! JSON-RPC, the clock, and a transaction's stages.

use escrow::{Action, Command, Status};
use futures_util::FutureExt;
use sandbox::NodeKind;
use sandbox::testkit::START_TIME;
use serde_json::{Value, json};

use crate::harness::*;

#[test]
fn a_payout_arrives_as_a_child_transaction_only_at_finalization() {
    let rig = Rig::new(NodeKind::Sandbox);
    rig.submitted_case(say_done(), "");
    rig.act(WORKER, 1, Action::Evaluate);
    rig.act(CREATOR, 1, Action::Finalize);
    let withdrawal = rig.send(WORKER, &Command::Withdraw, 0);
    assert_eq!(
        (&withdrawal["status"], &withdrawal["result_name"]),
        (&json!("ACCEPTED"), &json!("MAJORITY_AGREE"))
    );
    assert_eq!((rig.statuses(), rig.balance(WORKER)), (vec![Status::Paid], 0));

    rig.wait_for_finality();
    let withdrawal = rig.call("eth_getTransactionByHash", json!([withdrawal["hash"]]));
    let child = rig.call("eth_getTransactionByHash", json!([withdrawal["triggered_transactions"][0]]));
    assert_eq!((&withdrawal["status"], &child["triggered_by"]), (&json!("FINALIZED"), &withdrawal["hash"]));
    assert_eq!((&child["type"], &child["to_address"]), (&json!(0), &json!(WORKER.to_string())));
    assert_eq!((rig.balance(WORKER), rig.balance(rig.node.contract())), (GEN, 0));
}

#[test]
fn a_final_read_does_not_see_what_is_only_accepted() {
    let rig = Rig::new(NodeKind::Sandbox);
    let count = |variant| {
        let data = payload(&calldata::Call::new("get_task_count", Vec::new()));
        rig.call(
            "gen_call",
            json!([{ "to": rig.node.contract(), "data": data, "transaction_hash_variant": variant }]),
        )
    };
    rig.send(CREATOR, &open_case(), GEN);
    rig.wait_for_finality();
    rig.send(CREATOR, &open_case(), GEN);
    rig.send(CREATOR, &open_case(), GEN);
    assert_eq!([count("latest-final"), count("latest-nonfinal")], ["09", "19"]);
    rig.wait_for_finality();
    assert_eq!(count("latest-final"), "19");
}

#[test]
fn a_dry_run_changes_nothing_and_reports_the_refusal() {
    let rig = Rig::new(NodeKind::Sandbox);
    let dry_run = |command| {
        let data = payload(&abi::call(command));
        let value = if command == &Command::Withdraw { 0 } else { GEN };
        let query = json!({ "type": "write", "from": CREATOR, "to": rig.node.contract(), "data": data, "value": format!("{value:#x}") });
        rig.attempt("gen_call", json!([query]))
    };
    let open = open_case();
    assert_eq!((dry_run(&open), rig.statuses()), (Ok(json!("09")), vec![]));
    let receipt = dry_run(&Command::Withdraw).unwrap_err()["data"]["receipt"].take();
    assert_eq!(
        error_text(&json!({ "consensus_data": { "leader_receipt": [receipt] } })),
        "NOTHING_TO_WITHDRAW"
    );
}

#[test]
fn the_contract_sees_the_moved_clock() {
    let rig = Rig::new(NodeKind::Sandbox);
    assert_eq!(rig.call("sandbox_advanceTime", json!([86_400])), START_TIME + 86_400);
    assert_eq!(rig.read(&abi::query::overview()).now, START_TIME + 86_400);
    for wrong in [json!([-1]), json!([1.5]), json!([]), json!(["soon"]), json!([1e15])] {
        assert_eq!(rig.attempt("sandbox_advanceTime", wrong).unwrap_err()["code"], -32602);
    }
    assert_eq!(rig.call("sandbox_info", json!([]))["time"], START_TIME + 86_400);
}

#[test]
fn a_paused_node_keeps_transactions_pending_in_order() {
    let rig = Rig::new(NodeKind::Sandbox);
    rig.call("sandbox_pause", json!([true]));
    assert_eq!(rig.send(CREATOR, &open_case(), GEN)["status"], "PENDING");
    assert_eq!(rig.act(WORKER, 1, Action::Claim)["status"], "PENDING");
    rig.call("sandbox_pause", json!([false]));
    assert_eq!(rig.statuses(), [Status::Claimed]);
}

#[test]
fn amounts_past_64_bits_stay_exact() {
    let rig = Rig::new(NodeKind::Sandbox);
    let handle = |request: &str| rig.node.handle(request).now_or_never().unwrap();
    let funded = handle(&format!(
        r#"{{"id":1,"method":"sim_fundAccount","params":["{WORKER}",25000000000000000001]}}"#
    ));
    let id = serde_json::from_str::<Value>(&funded).unwrap()["result"].take();
    assert_eq!(rig.balance(WORKER), 25_000_000_000_000_000_001);
    assert!(
        handle(&request("eth_getTransactionByHash", json!([id]))).contains(r#""value":25000000000000000001"#)
    );
}

#[test]
fn a_batch_is_answered_in_order_whatever_is_wrong_with_its_calls() {
    let rig = Rig::new(NodeKind::Sandbox);
    let handle = |request: &str| {
        serde_json::from_str::<Value>(&rig.node.handle(request).now_or_never().unwrap()).unwrap()
    };
    let batch = json!([
        { "id": "a", "method": "eth_chainId" },
        { "method": "eth_chainId" },
        7,
        { "id": 2, "method": "eth_mine" },
        { "id": 3, "method": "eth_getBalance", "params": ["0x12"] },
        { "id": 4, "method": "eth_sendRawTransaction", "params": ["0xc0"] },
        { "id": 5, "method": "gen_call", "params": [{ "to": WORKER, "data": "0xc20600" }] },
    ]);
    let replies = handle(&batch.to_string());
    assert_eq!((&replies[0]["id"], &replies[0]["result"]), (&json!("a"), &json!("0xeec7")));
    let codes: Vec<&Value> =
        replies.as_array().unwrap()[1..].iter().map(|reply| &reply["error"]["code"]).collect();
    assert_eq!(codes, [-32600, -32601, -32602, -32602, -32001]);

    let too_long = json!(vec![json!({ "id": 1, "method": "eth_chainId" }); 101]).to_string();
    for (request, code) in
        [("[]", -32600), (&too_long, -32600), ("{", -32700), (&"[".repeat(100_000), -32700)]
    {
        assert_eq!(handle(request)["error"]["code"], code);
    }
}

#[test]
fn a_reset_empties_the_chain_and_a_bad_roster_changes_nothing() {
    let rig = Rig::new(NodeKind::Sandbox);
    let before = rig.call("sandbox_info", json!([]));
    rig.send(CREATOR, &open_case(), GEN);
    let repeated = json!([WORKER, WORKER, CREATOR]);
    assert!(rig.attempt("sandbox_reset", json!([{ "jurors": repeated }])).is_err());
    assert!(rig.attempt("sandbox_setJurors", json!([repeated])).is_err());
    assert_eq!((rig.statuses(), &rig.call("sandbox_info", json!([]))), (vec![Status::Open], &before));

    let after = rig.call("sandbox_reset", json!([]));
    assert_eq!((rig.statuses(), &after["contract"]), (vec![], &before["contract"]));
    assert_ne!(after["epoch"], before["epoch"]);
}
