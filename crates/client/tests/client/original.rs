//! Recorded views of the original ProofWorks contract, read as cases.

use std::rc::Rc;

use client::*;
use escrow::{Basis, Command, Status};
use serde_json::{Value, json};

use crate::docket::call_in;
use crate::mock::{self, CONTRACT, Mock, ok};

const GEN: u128 = 10u128.pow(18);

/// The contract as it stood at the end of the recording, but for the view named `preferred`.
fn serve(views: &Value, preferred: &str) -> (Rc<Mock>, Contract) {
    let last = [
        "get_task_count",
        "get_escrow_summary",
        "get_task/PAID",
        "get_task/REFUNDED",
        "get_task/PARTIALLY_PAID",
    ];
    let more = [
        "get_task/APPROVED_by_jury",
        "get_task/milestone_PAID",
        "get_milestone/PAID",
        "get_milestone/PARTIALLY_PAID",
    ];
    let named = [preferred]
        .into_iter()
        .chain(last)
        .chain(more)
        .chain(["get_milestone/REFUNDED"])
        .map(|name| &views[name]);
    let recorded: Vec<Value> = named.chain(views.as_object().unwrap().values()).cloned().collect();
    let mock = Mock::new(move |method, params| {
        if method != "gen_call" {
            return mock::legacy_studio(method);
        }
        let call = call_in(params);
        let argument = |value: &calldata::Value| {
            value.as_u64().map_or_else(|| json!(value.as_str().map(str::to_lowercase)), Value::from)
        };
        let args: Value = call.args.iter().map(argument).collect();
        match recorded.iter().find(|view| view["method"] == call.method && view["args"] == args) {
            Some(view) => ok(view["result_hex"].clone()),
            // "exit_code 1", which is how a Python contract fails on a method that it lacks.
            None => Err(json!({ "code": -32000, "data": { "receipt": { "result": "AmV4aXRfY29kZSAx" } } })
                .to_string()),
        }
    });
    (mock.clone(), Contract::new(mock.client(), CONTRACT))
}

fn views() -> Value {
    serde_json::from_str::<Value>(&mock::shared("originals/views.json")).unwrap()["views"].take()
}

#[shared_data::required]
#[tokio::test]
async fn every_recorded_task_and_milestone_keeps_its_status_verdict_and_money() {
    let views = views();
    let mut seen = 0;
    for (name, view) in views.as_object().unwrap() {
        let (decoded, args) = (&view["decoded"], &view["args"]);
        let index = match view["method"].as_str().unwrap() {
            "get_task" if decoded["is_milestone_task"] == false => 0,
            "get_milestone" => args[1].as_u64().unwrap() as usize - 1,
            _ => continue,
        };
        let case = serve(&views, name).1.case(args[0].as_u64().unwrap()).await.unwrap();
        let (milestone, entry) = (&case.milestones[index], case.entries_on(index).next());
        let verdict = entry.and_then(|entry| entry.verdict());
        // The original leaves a milestone OPEN under a worker, which here is CLAIMED.
        let status =
            if name == "get_milestone/OPEN" { "CLAIMED" } else { decoded["status"].as_str().unwrap() };
        let own = case.milestone_status(index, 0);
        // And it has no status for a hire that waits for its worker.
        assert_eq!(if own == Status::Assigned { "OPEN" } else { own.name() }, status, "{name}");
        assert_eq!(verdict.map_or(0, |verdict| verdict.score), decoded["score"], "{name}");
        assert_eq!(verdict.map_or("", |verdict| &verdict.reason), decoded["reason"], "{name}");
        let money = (milestone.paid as u64, milestone.refunded as u64);
        assert_eq!(json!(money), json!([decoded["worker_payout"], decoded["creator_refund"]]), "{name}");
        seen += 1;
    }
    assert_eq!(seen, 25);
}

#[shared_data::required]
#[tokio::test]
async fn an_originals_docket_comes_in_batches_and_cannot_be_written_to() {
    let views = views();
    let (mock, contract) = serve(&views, "get_task_count");
    let mut docket = Docket::default();
    contract.sync(&mut docket).await.unwrap();
    let statuses: Vec<Status> = docket.rows().iter().map(|row| row.status).collect();
    use Status::*;
    assert_eq!(statuses, [PartiallyPaid, Claimed, Approved, Canceled, PartiallyPaid, Refunded, Paid]);
    assert_eq!((docket.rows()[0].reward, docket.rows()[0].milestones, mock.posts()), (10 * GEN, 3, 5));

    // Only the two open tasks are read again, beside the totals.
    let before = mock.calls("gen_call").len();
    contract.sync(&mut docket).await.unwrap();
    assert_eq!(mock.calls("gen_call").len() - before, 3 + 2);

    let overturned = contract.case(5).await.unwrap();
    assert_eq!(overturned.entries[0].payout.unwrap().basis, Basis::Jurors);
    let earned = contract.account(Address::repeat_byte(0xb2)).await.unwrap().total_earned;
    assert_eq!(earned as u64, views["get_reputation/worker"]["decoded"]["total_earned"]);
    assert!(matches!(contract.write(&Command::Withdraw, 0).await, Err(Error::Unsupported(_))));
}

#[shared_data::required]
#[tokio::test]
async fn an_originals_ledger_has_the_pay_that_its_reputation_counts() {
    let (views, worker) = (views(), Address::repeat_byte(0xb2));
    let rows = serve(&views, "get_task_count").1.ledger(worker).await.unwrap();
    let pay: i128 = rows.iter().map(|row| row.line.change_for(worker)).sum();
    assert_eq!(pay as u64, views["get_reputation/worker"]["decoded"]["total_earned"]);
}
