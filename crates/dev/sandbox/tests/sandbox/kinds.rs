//! Signed writes against each kind of node.

use alloy_consensus::{SignableTransaction, TxEnvelope, TxLegacy};
use alloy_eips::Encodable2718;
use alloy_primitives::{Address, B256, Bytes, U256, hex, keccak256};
use alloy_signer::SignerSync;
use alloy_signer_local::PrivateKeySigner;
use alloy_sol_types::SolValue;
use escrow::{Action, Command, Status};
use sandbox::NodeKind;
use serde_json::{Value, json};

use crate::calls::{call_to, caller, relayed};
use crate::harness::*;

const DEPOSIT: u128 = 100_000_000_000_010_352;
const MESSAGE_BUDGET: u128 = 150_000_000_000_000;

fn signer() -> PrivateKeySigner {
    PrivateKeySigner::from_bytes(&B256::repeat_byte(0x11)).unwrap()
}

fn funded(kind: NodeKind) -> Rig {
    let rig = Rig::new(kind);
    rig.call("sandbox_fund", json!([signer().address(), (10 * GEN).to_string()]));
    rig
}

fn legacy_write(rig: &Rig, command: &Command) -> Vec<u8> {
    legacy_write_to(rig.node.contract(), payload(&abi::call(command)))
}

fn legacy_write_to(recipient: Address, payload: Bytes) -> Vec<u8> {
    let arguments = (signer().address(), recipient, 5u64, 3u64, payload);
    [&hex!("27241a99")[..], &arguments.abi_encode_params()].concat()
}

/// A v0.6 write with the SDK's default fees, and a message budget for `payee`.
fn fee_write(recipient: Address, payload: Bytes, value: u128, payee: Option<Address>) -> Vec<u8> {
    let budget = payee.map_or(0, |_| MESSAGE_BUDGET);
    let fees = (
        100u64,
        200u64,
        0u64,
        25 * GEN / 1000,
        0u64,
        budget,
        vec![3u64],
        2u64,
        300_000_000u64,
        300_000_000u64,
    );
    let allocations =
        Vec::from_iter(payee.map(|payee| (0u16, false, U256::MAX, payee, B256::ZERO, budget, Bytes::new())));
    let write =
        (signer().address(), recipient, 5u64, 3u64, u64::MAX, 0u64, value, fees, payload, allocations);
    [&hex!("35a251fb")[..], &(write,).abi_encode_params()].concat()
}

fn transaction(rig: &Rig, kind: NodeKind, input: Vec<u8>, value: u128) -> TxLegacy {
    let quantity = |method, params| serde_json::from_value::<U256>(rig.call(method, params)).unwrap();
    TxLegacy {
        chain_id: Some(kind.chain_id()),
        nonce: quantity("eth_getTransactionCount", json!([signer().address(), "pending"])).to(),
        gas_price: quantity("eth_gasPrice", json!([])).to(),
        gas_limit: 30_000_000,
        to: kind.consensus_main().into(),
        value: U256::from(value),
        input: input.into(),
    }
}

/// Signs and sends, and gives the receipt.
fn send(rig: &Rig, transaction: TxLegacy) -> Result<Value, Value> {
    let signature = signer().sign_hash_sync(&transaction.signature_hash()).unwrap();
    let raw = Bytes::from(TxEnvelope::from(transaction.into_signed(signature)).encoded_2718());
    let hash = rig.attempt("eth_sendRawTransaction", json!([raw]))?;
    Ok(rig.call("eth_getTransactionReceipt", json!([hash])))
}

fn send_with_fees(
    rig: &Rig,
    kind: NodeKind,
    command: &Command,
    value: u128,
    payee: Option<Address>,
) -> Value {
    let input = fee_write(rig.node.contract(), payload(&abi::call(command)), value, payee);
    send(rig, transaction(rig, kind, input, value + DEPOSIT + MESSAGE_BUDGET)).unwrap()
}

fn deploy(rig: &Rig, kind: NodeKind, code: Vec<u8>) -> Address {
    let payload = alloy_rlp::encode(vec![Bytes::from(code), Bytes::from([6]), Bytes::from([0])]).into();
    let (input, value) = match kind {
        NodeKind::LegacyStudio => (legacy_write_to(Address::ZERO, payload), 0),
        _ => (fee_write(Address::ZERO, payload, 0, None), DEPOSIT),
    };
    let mut receipt = send(rig, transaction(rig, kind, input, value)).unwrap();
    let hash: B256 = serde_json::from_value(receipt["transactionHash"].take()).unwrap();
    rig.wait_for_finality();
    Address::from_word(keccak256(if kind == NodeKind::Testnet { keccak256(hash) } else { hash }))
}

/// A node on which the signer has 1 GEN to withdraw.
fn with_credit(kind: NodeKind) -> Rig {
    let rig = funded(kind);
    send_with_fees(&rig, kind, &open_case(), GEN, None);
    send_with_fees(&rig, kind, &Command::act(1, None, Action::Cancel), 0, None);
    rig.wait_for_finality();
    rig
}

#[test]
fn the_default_node_takes_both_generations_and_charges_nothing() {
    let rig = funded(NodeKind::Sandbox);
    send(&rig, transaction(&rig, NodeKind::Sandbox, legacy_write(&rig, &open_case()), GEN)).unwrap();
    send_with_fees(&rig, NodeKind::Sandbox, &open_case(), GEN, None);
    rig.wait_for_finality();
    assert_eq!((rig.statuses().len(), rig.balance(signer().address())), (2, 8 * GEN));
    assert_eq!(rig.call("sim_getFeeConfig", json!([]))["enabled"], false);
}

#[test]
fn the_same_signed_bytes_never_run_twice() {
    for kind in NodeKind::ALL {
        let rig = funded(kind);
        let (input, value) = match kind {
            NodeKind::LegacyStudio => (legacy_write(&rig, &open_case()), GEN),
            _ => {
                (fee_write(rig.node.contract(), payload(&abi::call(&open_case())), GEN, None), GEN + DEPOSIT)
            }
        };
        let transaction = transaction(&rig, kind, input, value);
        assert_eq!(send(&rig, transaction.clone()).unwrap()["status"], "0x1");
        assert_eq!(send(&rig, transaction).is_err(), kind == NodeKind::Testnet);
        assert_eq!(rig.statuses(), [Status::Open], "{kind}");
    }
}

#[test]
fn a_wrong_nonce_chain_destination_or_sender_is_refused() {
    let rig = funded(NodeKind::Sandbox);
    let right = || transaction(&rig, NodeKind::Sandbox, legacy_write(&rig, &open_case()), GEN);
    assert!(send(&rig, TxLegacy { nonce: 1, ..right() }).is_err());
    assert!(send(&rig, TxLegacy { chain_id: Some(1), ..right() }).is_err());
    assert_eq!(send(&rig, TxLegacy { to: WORKER.into(), ..right() }).unwrap()["status"], "0x0");
    let mut forged = legacy_write(&rig, &open_case());
    forged[16..36].copy_from_slice(CREATOR.as_slice());
    assert_eq!(send(&rig, TxLegacy { input: forged.into(), ..right() }).unwrap()["status"], "0x0");
    assert_eq!((rig.statuses(), rig.balance(signer().address())), (vec![], 10 * GEN));
}

#[test]
fn only_a_legacy_studio_keeps_the_value_of_a_failed_call() {
    for (kind, kept) in [(NodeKind::LegacyStudio, GEN), (NodeKind::Sandbox, 0)] {
        let rig = funded(kind);
        let arguments =
            (signer().address(), WORKER, 5u64, 3u64, payload(&calldata::Call::new("absent", Vec::new())));
        send(
            &rig,
            transaction(&rig, kind, [&hex!("27241a99")[..], &arguments.abi_encode_params()].concat(), GEN),
        )
        .unwrap();
        rig.wait_for_finality();
        assert_eq!((rig.balance(WORKER), rig.balance(signer().address())), (kept, 10 * GEN - kept));
    }
}

#[test]
fn a_legacy_studio_has_the_faults_of_the_real_one() {
    let kind = NodeKind::LegacyStudio;
    let rig = funded(kind);
    assert_eq!(rig.attempt("sim_getFeeConfig", json!([])).unwrap_err()["code"], -32601);
    assert_eq!(send_with_fees(&rig, kind, &open_case(), GEN, None)["status"], "0x1");
    assert_eq!(
        (rig.statuses(), rig.balance(kind.consensus_main())),
        (vec![], GEN + DEPOSIT + MESSAGE_BUDGET)
    );

    let read = |to: String, call| {
        rig.attempt("gen_call", json!([{ "to": to, "data": payload(call) }])).unwrap_err()["code"].take()
    };
    let (short, long) = (abi::query::overview().call, calldata::Call::new(&"m".repeat(253), Vec::new()));
    assert_eq!(read(rig.node.contract().to_string().to_lowercase(), &short), -32001);
    assert_eq!(read(rig.node.contract().to_string(), &long), -32603);
}

#[test]
fn a_newer_studio_reverts_a_write_without_its_fees() {
    let kind = NodeKind::Studio;
    let rig = funded(kind);
    let reason =
        |input, value| send(&rig, transaction(&rig, kind, input, value)).unwrap()["revertReason"].take();
    assert_eq!(reason(legacy_write(&rig, &open_case()), GEN), "FeesDistributionMissing");
    assert_eq!(
        reason(
            fee_write(rig.node.contract(), payload(&abi::call(&open_case())), GEN, None),
            GEN + DEPOSIT - 1
        ),
        "InsufficientFees"
    );
    assert_eq!((rig.statuses(), rig.balance(signer().address())), (vec![], 10 * GEN));
    assert_eq!(rig.call("sim_getFeeConfig", json!([]))["defaultFees"]["feeValue"], DEPOSIT.to_string());
}

#[test]
fn a_newer_studio_fails_a_payout_without_a_message_budget() {
    let (rig, me) = (with_credit(NodeKind::Studio), signer().address());
    for payee in [None, Some(WORKER)] {
        let hash =
            send_with_fees(&rig, NodeKind::Studio, &Command::Withdraw, 0, payee)["transactionHash"].take();
        assert_eq!(
            error_text(&rig.call("eth_getTransactionByHash", json!([hash]))),
            "fee no_matching_allocation # external"
        );
    }
    send_with_fees(&rig, NodeKind::Studio, &Command::Withdraw, 0, Some(me));
    rig.wait_for_finality();
    assert!((10 * GEN - GEN / 1000..10 * GEN).contains(&rig.balance(me)), "all but the fees used came back");
}

#[test]
fn a_testnet_loses_a_payout_without_a_message_budget() {
    for (payee, left_in_contract) in [(None, GEN), (Some(signer().address()), 0)] {
        let rig = with_credit(NodeKind::Testnet);
        send_with_fees(&rig, NodeKind::Testnet, &Command::Withdraw, 0, payee);
        rig.wait_for_finality();
        assert_eq!(
            (rig.read(&abi::query::credit(signer().address())), rig.balance(rig.node.contract())),
            (0, left_in_contract)
        );
    }
}

#[test]
fn a_testnet_names_transactions_apart_and_reports_them_through_views() {
    let rig = funded(NodeKind::Testnet);
    let receipt = send_with_fees(&rig, NodeKind::Testnet, &Command::Withdraw, 0, None);
    let id = receipt["logs"][0]["topics"][1].as_str().unwrap();
    assert_ne!(id, receipt["transactionHash"]);
    let view = |to: Address, selector: &str| {
        let word =
            rig.call("eth_call", json!([{ "to": to, "data": format!("{selector}{}", &id[2..]) }, "latest"]));
        serde_json::from_value::<B256>(word).unwrap()[31]
    };
    assert_eq!(view(Address::repeat_byte(0xe2), "0x2b2c28f2"), 5);
    assert_eq!(view(Address::repeat_byte(0xe4), "0x64f05823"), 2);
    let trace = rig.call("gen_dbg_traceTransaction", json!([{ "txID": id, "round": 0 }]));
    let result = calldata::decode(&hex::decode(trace["return_data"].as_str().unwrap()).unwrap()).unwrap();
    assert_eq!(result.get("data"), Some(&"NOTHING_TO_WITHDRAW".into()));
    rig.call("sandbox_setHost", json!([{ "disableTraces": true }]));
    assert_eq!(rig.attempt("gen_dbg_traceTransaction", json!([{ "txID": id }])).unwrap_err()["code"], -32601);
}

#[test]
fn a_testnet_has_no_faucet_mints_nothing_and_caps_a_request_at_31_kb() {
    let kind = NodeKind::Testnet;
    let rig = funded(kind);
    assert_eq!(rig.attempt("sim_fundAccount", json!([WORKER, 1])).unwrap_err()["code"], -32601);
    let write = |size: usize, value| {
        transaction(&rig, kind, fee_write(rig.node.contract(), vec![0; size].into(), 0, None), value)
    };
    assert!(send(&rig, write(14 * 1024, DEPOSIT)).is_ok());
    assert_eq!(send(&rig, write(16 * 1024, DEPOSIT)).unwrap_err()["message"], "request too large");
    assert!(
        send(&rig, write(1, 10 * GEN)).unwrap_err()["message"]
            .as_str()
            .unwrap()
            .contains("insufficient funds")
    );
}

#[test]
fn a_studio_lists_an_accounts_transactions_newest_first_without_their_fees() {
    let (rig, me) = (with_credit(NodeKind::Studio), signer().address());
    let list = |side: Value| {
        let listed = rig.call("sim_getTransactionsForAddress", json!([me, side]));
        Vec::from_iter(
            listed.as_array().unwrap().iter().map(|it| json!([it["type"], it["nonce"], it["value"]])),
        )
    };
    assert_eq!(list(json!("from")), [json!([2, 1, 0]), json!([2, 0, GEN])]);
    assert_eq!((list(json!("to")).len(), list(json!("all")).len(), list(Value::Null).len()), (1, 3, 3));
}

#[test]
fn a_testnet_gives_past_nonces_and_the_transaction_that_spent_each() {
    let (rig, me) = (with_credit(NodeKind::Testnet), signer().address());
    let height: U256 = serde_json::from_value(rig.call("eth_blockNumber", json!([]))).unwrap();
    let nonce_at = |block: u64| rig.call("eth_getTransactionCount", json!([me, format!("{block:#x}")]));
    let block = (0..=height.to()).find(|&block| nonce_at(block) == "0x1").unwrap();
    assert_eq!((nonce_at(block - 1), nonce_at(height.to())), (json!("0x0"), json!("0x2")));

    let config = sandbox::Config { kind: NodeKind::Testnet, ..Default::default() };
    let reopened = Rig::open(config, rig.outside.clone()).unwrap();
    let sent =
        &reopened.call("eth_getBlockByNumber", json!([format!("{block:#x}"), true]))["transactions"][0];
    let input = Bytes::from(fee_write(rig.node.contract(), payload(&abi::call(&open_case())), GEN, None));
    assert_eq!(
        json!([sent["from"], sent["nonce"], sent["input"], sent["value"]]),
        json!([me, "0x0", input, U256::from(GEN + DEPOSIT + MESSAGE_BUDGET)])
    );
}

#[test]
fn a_gateway_that_times_out_has_still_carried_the_request_out() {
    let (rig, kind) = (funded(NodeKind::Sandbox), NodeKind::Sandbox);
    rig.call("sandbox_setFaults", json!([[{ "fault": "timeout", "method": "eth_sendRawTransaction" }]]));
    let error = send(&rig, transaction(&rig, kind, legacy_write(&rig, &open_case()), GEN)).unwrap_err();
    assert_eq!(error, json!({ "code": -32002, "message": "request timed out" }));
    assert_eq!(rig.statuses(), [Status::Open]);
}

#[test]
fn a_studio_lets_the_deployer_alone_replace_the_code() {
    let kind = NodeKind::LegacyStudio;
    let rig = funded(kind);
    let constructor = abi::constructor(&escrow::Setup::new(&[1, 2, 3].map(Address::repeat_byte), CREATOR))
        .encode(calldata::MethodKey::Legacy);
    let payload =
        alloy_rlp::encode([artifacts::CONTRACT, &constructor, &[0]].map(Bytes::copy_from_slice).to_vec());
    let arguments = (signer().address(), Address::ZERO, 5u64, 3u64, Bytes::from(payload));
    let input = [&hex!("27241a99")[..], &arguments.abi_encode_params()].concat();
    let receipt = send(&rig, transaction(&rig, kind, input, 0)).unwrap();
    let contract: Address = serde_json::from_value(receipt["logs"][0]["address"].clone()).unwrap();
    rig.wait_for_finality();

    let upgrade = |key: &PrivateKeySigner| {
        let nonce = U256::from(rig.call("gen_getContractNonce", json!([contract])).as_u64().unwrap());
        let message = keccak256((contract, nonce, keccak256("# new")).abi_encode_packed());
        let signature = key.sign_message_sync(message.as_slice()).unwrap().to_string();
        rig.attempt("sim_upgradeContractCode", json!([contract, "# new", signature]))
    };
    let read = || {
        rig.attempt("gen_call", json!([{ "to": contract.to_string(), "data": crate::harness::payload(&abi::query::overview().call) }]))
    };
    let stranger = PrivateKeySigner::from_bytes(&B256::repeat_byte(0x22)).unwrap();
    assert_eq!(upgrade(&stranger).unwrap_err()["message"], "Only contract deployer can upgrade");
    assert!(read().is_ok());
    let queued = upgrade(&signer()).unwrap();
    assert_eq!(rig.call("eth_getTransactionByHash", json!([queued["transaction_hash"]]))["type"], 3);
    assert_eq!(read().unwrap_err()["message"], "execution failed");
}

#[test]
fn a_contract_reads_another_in_the_state_that_each_kind_of_node_serves() {
    for kind in NodeKind::ALL {
        let (rig, dialect) = (funded(kind), kind.dialect());
        let is_studio = matches!(kind, NodeKind::Studio | NodeKind::LegacyStudio);
        let counting = |view| {
            let count = calldata::Map::new().with("", "get_task_count");
            deploy(&rig, kind, caller(call_to(dialect, rig.node.contract(), view).with("calldata", count)))
        };
        let [default, finalized, decided] = [0, 1, 2].map(counting);
        let lost = call_to(dialect, WORKER, 0);
        let catching = if kind == NodeKind::LegacyStudio { lost } else { lost.with("catch_vm_error", true) };
        let catching = deploy(&rig, kind, caller(catching));
        rig.call("sandbox_sendAs", send_as(CREATOR, &open_case(), GEN));

        let run = |contract: Address, extra: Value| {
            let mut query =
                json!({ "to": contract.to_string(), "data": payload(&calldata::Call::default()) });
            query.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
            let result = rig.attempt("gen_call", json!([query])).ok()?;
            calldata::decode(&hex::decode(result.get("data").unwrap_or(&result).as_str()?).ok()?).ok()
        };
        let count = |contract, extra| relayed(&run(contract, extra)?).as_u64();
        let of_final = || json!({ "status": "finalized", "transaction_hash_variant": "latest-final" });
        assert_eq!(count(default, json!({})), Some(1), "{kind}");
        assert_eq!(count(default, json!({ "type": "write" })), Some(1), "{kind}");
        assert_eq!(count(default, of_final()), Some(0), "{kind}");
        assert_eq!(count(finalized, json!({})), (!is_studio).then_some(0), "{kind}");
        assert_eq!(count(decided, of_final()), Some((!is_studio).into()), "{kind}");
        assert_eq!(run(catching, json!({})).is_some(), !is_studio, "{kind}");
    }
}
