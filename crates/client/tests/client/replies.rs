//! Recorded and constructed replies of nodes, read correctly.

use std::collections::BTreeMap;

use calldata::Call;
use client::*;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::mock::{self, CONTRACT, Mock, http, ok};
use crate::requests::Vectors;

/// An object's fields as their own text, which keeps large integers whole.
fn fields(text: &str) -> BTreeMap<String, Box<RawValue>> {
    serde_json::from_str(text).unwrap()
}

async fn on_studio(transaction: &str) -> Record {
    let transaction = transaction.to_owned();
    let status = fields(&transaction)["status"].get().to_owned();
    let client = Mock::new(move |method, _| match method {
        "eth_getTransactionByHash" => Ok(transaction.clone()),
        "gen_getTransactionStatus" => Ok(status.clone()),
        _ => mock::legacy_studio(method),
    })
    .client();
    let mut record = client.track(B256::repeat_byte(1)).await.unwrap();
    client.step(&mut record).await.unwrap();
    assert_eq!(serde_json::from_str::<Record>(&serde_json::to_string(&record).unwrap()).unwrap(), record);
    record
}

#[shared_data::required]
#[tokio::test]
async fn a_failed_or_undetermined_transaction_is_never_a_success() {
    let file = mock::shared("genlayer/vectors/studio-synthetic.json");
    let samples: Vec<Box<RawValue>> = serde_json::from_str(fields(&file)["samples"].get()).unwrap();
    assert_eq!(samples.len(), 10);
    for sample in samples {
        let sample = fields(sample.get());
        let (name, record) = (sample["name"].get(), on_studio(sample["result"].get()).await);
        match (sample["expect"].get().trim_matches('"'), record.state()) {
            ("in_progress", State::Waiting) => assert_eq!(record.stage, Stage::Pending),
            ("success", State::Succeeded(value)) => assert_eq!(value.as_u64(), Some(7)),
            ("transfer_done", State::Succeeded(_)) => assert!(record.is_final()),
            ("user_error", State::Failed(Failure { kind: FailureKind::Refused, message, .. })) => {
                assert_eq!(message, "only the creator may release ✗");
            }
            ("vm_error", State::Failed(Failure { kind: FailureKind::Crashed, message, .. })) => {
                assert!(message.ends_with("exit_code 1"));
            }
            ("no_consensus", State::Failed(Failure { kind: FailureKind::NoConsensus, .. })) => {
                let ballots: Vec<&str> = record.votes.iter().map(|vote| vote.ballot.name()).collect();
                assert_eq!(ballots, ["AGREE", "DISAGREE", "DISAGREE", "DISAGREE", "IDLE"]);
            }
            other => panic!("{name}: {other:?}"),
        }
        if name.contains("with_child") {
            let (to, id) = (Address::repeat_byte(0x33), Some(B256::repeat_byte(0x0a)));
            assert_eq!(
                record.transfers,
                [Transfer { to, value: 25_000_000_000_000_000_001, id, stage: Stage::Finalized }]
            );
        }
    }
}

#[shared_data::required]
#[tokio::test]
async fn captured_studio_transactions_read_as_successes() {
    let file = mock::shared("genlayer/vectors/studio-captured.json");
    let samples = fields(fields(&file)["samples"].get());
    for name in ["deploy", "write"] {
        let record = on_studio(samples[name].get()).await;
        assert_eq!(record.state(), State::Succeeded(&calldata::Value::Null));
        assert_eq!(record.contract.unwrap().to_string(), "0xf72aa51B6350C18966923073d3609e1356a3fbBA");
        assert_eq!(record.votes.iter().filter(|vote| vote.ballot == Ballot::Agree).count(), 5);
    }
}

#[shared_data::required]
#[tokio::test]
async fn a_bare_status_is_not_taken_for_success() {
    let file = mock::shared("genlayer/vectors/node-surface.json");
    let file: Value = serde_json::from_str(&file).unwrap();
    let mut exchange = file["baseline_exchange"].as_array().unwrap().iter();
    let poll = exchange.rfind(|entry| entry["request"]["method"] == "eth_getTransactionByHash").unwrap();
    let record = on_studio(&poll["response"]["result"].to_string()).await;
    assert!(record.stage.is_decided());
    assert!(
        matches!(record.state(), State::Failed(Failure { kind: FailureKind::Unknown, .. })),
        "{record:?}"
    );
}

#[shared_data::required]
#[tokio::test]
async fn a_testnets_records_give_the_outcome_and_votes() {
    let vectors = Vectors::load("legacy-bradbury");
    let mut kinds = Vec::new();
    for case in vectors.cases().iter().filter(|case| case["sdk_call"] == "getTransaction") {
        let client = vectors.replay(case).1;
        let mut record = client.track(B256::repeat_byte(0xab)).await.unwrap();
        client.step(&mut record).await.unwrap();
        assert_eq!((record.stage, record.contract), (Stage::Accepted, Some(CONTRACT)));
        assert_eq!(record.votes[4], Vote { validator: Address::repeat_byte(0x80), ballot: Ballot::Agree });
        kinds.push(if let State::Failed(failure) = record.state() { Some(failure.kind) } else { None });
    }
    assert_eq!(kinds, [None, Some(FailureKind::Crashed)]);
}

#[shared_data::required]
#[tokio::test]
async fn each_error_reply_is_told_apart() {
    let file = mock::shared("genlayer/vectors/errors.json");
    let file: Value = serde_json::from_str(&file).unwrap();
    for sample in file["samples"].as_array().unwrap() {
        let mock =
            Mock::new(|method, _| if method == "gen_call" { ok("00") } else { mock::legacy_studio(method) });
        let client = mock.client();
        client.set_patience(0);
        client.node().await.unwrap();
        mock.fail(
            "gen_call",
            http(sample["http_status"].as_u64().unwrap() as u16, None, &sample["body"].to_string()),
        );
        let expect = &sample["expect"];
        match client.read(CONTRACT, &Call::new("get_task", Vec::new())).await.unwrap_err() {
            Error::Refused(reason) => assert_eq!(reason.message, expect["user_error"]),
            Error::RateLimited { retry_after } => assert_eq!(retry_after, expect["retry_after_seconds"]),
            Error::NotFound(_) => assert_eq!(expect, "not_found"),
            Error::Rpc { code: -32601, .. } => assert_eq!(expect, "legacy_node"),
            other => panic!("{}: {other:?}", sample["name"]),
        }
    }
}
