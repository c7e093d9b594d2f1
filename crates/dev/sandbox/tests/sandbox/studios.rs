//! What a real Studio does that a client would not expect.

use std::rc::Rc;

use escrow::{Action, Command, Status, Terms};
use futures_util::FutureExt;
use sandbox::testkit::START_TIME;
use sandbox::{Config, NodeKind};
use serde_json::{Value, json};

use crate::harness::*;

const STUDIOS: [NodeKind; 2] = [NodeKind::LegacyStudio, NodeKind::Studio];

fn dry_run(rig: &Rig, command: &Command, value: u128) -> Value {
    let (to, data) = (rig.node.contract().to_string(), payload(&abi::call(command)));
    json!({ "type": "write", "to": to, "from": WORKER, "data": data, "value": format!("{value:#x}") })
}

fn act(action: Action) -> Command {
    Command::act(1, None, action)
}

#[test]
fn a_dry_run_is_dated_2024_unless_a_date_is_given_and_the_host_passes_it_on() {
    for kind in STUDIOS {
        let rig = Rig::new(kind);
        rig.submitted_case(Terms { dispute_window: Some(3600), ..say_done() }, "");
        rig.act(WORKER, 1, Action::Evaluate);
        rig.call("sandbox_advanceTime", json!([3601]));
        let method = if kind == NodeKind::Studio { "sim_estimateTransactionFees" } else { "gen_call" };
        let finalize = |config: Value| {
            let mut query = dry_run(&rig, &act(Action::Finalize), 0);
            query["sim_config"] = config;
            rig.attempt(method, json!([query])).err().map(|mut error| error["code"].take())
        };
        assert_eq!(START_TIME, 1_800_000_000, "the date below is two hours later");
        let later = json!({ "genvm_datetime": "2027-01-15T10:00:00+00:00" });
        assert_eq!(finalize(Value::Null), Some(json!(-32000)));
        assert_eq!(finalize(later.clone()), None);
        assert_eq!(finalize(json!({ "genvm_datetime": "soon" })), Some(json!(-32602)));
        rig.call("sandbox_setHost", json!([{ "stripSimConfig": true }]));
        assert_eq!(finalize(later), Some(json!(-32000)));
    }
}

#[test]
fn a_model_outage_fails_a_dry_run_and_holds_up_the_contracts_queue() {
    for kind in STUDIOS {
        let rig = Rig::new(kind);
        rig.submitted_case(say_done(), "");
        rig.call("sandbox_setJudge", json!([{ "url": "http://localhost:11434", "model": "tiny" }]));
        assert_eq!(
            rig.attempt("gen_call", json!([dry_run(&rig, &act(Action::Evaluate), 0)])),
            Err(json!({ "code": -32603, "message": "GenVM internal error: NO_PROVIDER_FOR_PROMPT" }))
        );
        assert_eq!(rig.call("sandbox_traffic", json!([]))["dryRunPrompts"], 1);

        let judging = rig.act(WORKER, 1, Action::Evaluate);
        assert_eq!(judging["status"], "PENDING");
        assert_eq!(rig.call("sandbox_notes", json!([judging["hash"]]))["notes"][0]["kind"], "model");
        assert_eq!(rig.send(CREATOR, &open_case(), GEN)["status"], "PENDING");
        let elsewhere =
            rig.call("sandbox_sendAs", json!([{ "from": CREATOR, "to": WORKER, "data": "0x06" }]));
        assert_eq!(rig.call("gen_getTransactionStatus", json!([elsewhere])), "ACCEPTED");

        assert_eq!(rig.outside.requests.take().len(), 2);
        rig.wait_for_finality();
        assert_eq!((rig.statuses(), rig.outside.requests.take().len()), (vec![Status::Submitted], 1));
        rig.call("sandbox_setJudge", json!([null]));
        assert_eq!(rig.statuses(), [Status::Approved, Status::Open]);
    }
}

#[test]
fn replies_carry_the_whole_state_and_are_counted() {
    for kind in [NodeKind::Sandbox, NodeKind::LegacyStudio, NodeKind::Studio] {
        let rig = Rig::new(kind);
        let copies = |reply: &Value| reply.to_string().len() / (artifacts::CONTRACT.len() * 4 / 3);
        let decided = rig.send(CREATOR, &open_case(), GEN);
        let refusal = rig.attempt("gen_call", json!([dry_run(&rig, &Command::Withdraw, 0)])).unwrap_err();
        assert_eq!(
            (copies(&refusal), copies(&decided)),
            if kind == NodeKind::Sandbox { (0, 0) } else { (1, 2) }
        );
        let traffic = rig.call("sandbox_traffic", json!([]));
        assert_eq!((&traffic["runs"], &traffic["fullTransactions"]), (&json!(1), &json!(1)));
        let results = (decided.to_string().len() + refusal.to_string().len()) as u64;
        assert!((results..results + 100).contains(&traffic["replyBytes"].as_u64().unwrap()));
    }
}

#[test]
fn each_run_in_a_batch_takes_a_second_unless_the_limits_are_off() {
    for (no_rate_limits, elapsed_ms) in [(false, 3000), (true, 0)] {
        let config = Config { kind: NodeKind::Studio, no_rate_limits, ..Config::default() };
        let rig = Rig::open(config, Rc::default()).unwrap();
        let call = request("gen_call", json!([dry_run(&rig, &open_case(), GEN)]));
        rig.node.handle(&format!("[{call},{call},{call}]")).now_or_never().unwrap();
        assert_eq!(rig.outside.elapsed_ms.get(), elapsed_ms);
    }
}

#[test]
fn a_legacy_studio_hangs_on_a_value_beyond_64_bits() {
    for (value, status) in [(u64::MAX.into(), "ACCEPTED"), (1 << 64, "PENDING")] {
        let rig = Rig::new(NodeKind::LegacyStudio);
        let open = Command::open(say_done(), value);
        let answer =
            rig.node.handle(&request("gen_call", json!([dry_run(&rig, &open, value)]))).now_or_never();
        assert_eq!(answer.is_some(), status == "ACCEPTED");
        assert_eq!(rig.send(CREATOR, &open, value)["status"], status);
    }
}
