//! The three judges, a dishonest leader, and what validators may fetch.

use std::rc::Rc;

use escrow::{Action, EvidenceKind, Status, Terms};
use sandbox::{Config, NodeKind, Request, Response, VALIDATORS, WebPolicy};
use serde_json::{Value, json};

use crate::harness::*;

const KEY: &str = "sk-test-0123456789";

fn connect_model(rig: &Rig, reply: impl Fn(&str) -> Response + 'static) {
    rig.call(
        "sandbox_setJudge",
        json!([{ "url": " http://localhost:11434/ ", "model": "tiny", "key": KEY }]),
    );
    rig.outside.web.replace(Some(Box::new(move |request: &Request| {
        let body: Value = serde_json::from_slice(request.body.as_ref()?).unwrap();
        Some(reply(body["messages"][0]["content"].as_str()?))
    })));
}

fn completion(answer: &str) -> Response {
    Response::new(200, json!({ "choices": [{ "message": { "content": answer } }] }).to_string())
}

fn page_terms() -> Terms {
    Terms { evidence: EvidenceKind::Url, ..text_terms("The page must say done") }
}

#[test]
fn what_the_checker_cannot_check_is_explained_and_can_be_ruled_by_hand() {
    let rig = Rig::new(NodeKind::Sandbox);
    rig.submitted_case(text_terms("The answer is elegant and well argued"), "");
    let notes = rig.call("sandbox_notes", json!([rig.act(WORKER, 1, Action::Evaluate)["hash"]]));
    assert_eq!((&notes["judge"], &notes["notes"][0]["kind"]), (&json!("checker"), &json!("cannot_check")));
    assert!(notes["notes"][0]["message"].as_str().unwrap().contains("elegant"));
    assert_eq!(rig.statuses(), [Status::Submitted]);

    assert!(rig.attempt("sandbox_ruleByHand", json!([{ "payout": 50 }])).is_err());
    rig.call("sandbox_ruleByHand", json!([{ "payout": 60, "reason": "Half argued." }]));
    assert_eq!(rig.act(WORKER, 1, Action::Evaluate)["sandbox"]["judge"], "hand");
    assert_eq!(rig.statuses(), [Status::Partial]);

    rig.send(CREATOR, &open_case(), GEN);
    rig.act(WORKER, 2, Action::Submit(escrow::Proof { url: String::new(), text: "done".into() }));
    assert_eq!(rig.act(WORKER, 2, Action::Evaluate)["sandbox"]["judge"], "checker");
}

#[test]
fn the_leader_and_every_validator_ask_the_model() {
    let rig = Rig::new(NodeKind::Sandbox);
    rig.submitted_case(say_done(), "");
    connect_model(&rig, |prompt| completion(&format!("```json\n{}\n```", checker::answer(prompt).unwrap())));
    assert_eq!(rig.act(WORKER, 1, Action::Evaluate)["sandbox"]["judge"], "model");
    assert_eq!(rig.statuses(), [Status::Approved]);
    let requests = rig.outside.requests.take();
    assert_eq!(
        (requests.len(), requests[0].url.as_str()),
        (1 + VALIDATORS, "http://localhost:11434/v1/chat/completions")
    );
    assert!(requests[0].headers.contains(&("authorization".into(), format!("Bearer {KEY}"))));
}

#[test]
fn the_models_key_is_never_shown_stored_in_the_journal_or_sent_to_another_address() {
    let rig = Rig::new(NodeKind::Sandbox);
    rig.submitted_case(say_done(), "");
    connect_model(&rig, |_| {
        Response::new(500, json!({ "error": { "message": format!("no credit on {KEY}") } }).to_string())
    });
    let shown = format!("{}{}", rig.act(WORKER, 1, Action::Evaluate), rig.call("sandbox_info", json!([])));
    assert!(shown.contains("no credit on [key]") && !shown.contains(KEY), "{shown}");
    assert!(!String::from_utf8_lossy(&rig.outside.journal.borrow().concat()).contains(KEY));

    rig.outside.requests.take();
    rig.call("sandbox_setJudge", json!([{ "url": "https://example.org/v1", "model": "tiny" }]));
    rig.act(WORKER, 1, Action::Evaluate);
    let requests = rig.outside.requests.take();
    assert!(!requests.is_empty() && !format!("{requests:?}").contains(KEY));
}

#[test]
fn a_leader_that_lies_or_babbles_changes_nothing_and_an_honest_one_takes_over() {
    let rig = Rig::new(NodeKind::Sandbox);
    rig.submitted_case(text_terms("The proof text must say \"finished\""), "");
    let lie = json!({
        "findings": [{ "criterion": 1, "met": "MET" }], "decision": "APPROVE", "payout_percent": 100, "score": 99, "reason": "Yes.",
    });
    let lie = lie.to_string();
    for leader in [
        json!({ "answer": lie }),
        json!({ "answer": "Sure!" }),
        json!({ "publish": "0x00ff" }),
        json!({ "publish": "0x" }),
    ] {
        rig.call("sandbox_setLeader", json!([leader]));
        let transaction = rig.act(WORKER, 1, Action::Evaluate);
        assert_eq!(
            (&transaction["status"], &transaction["rotation_count"]),
            (&json!("UNDETERMINED"), &json!(3)),
            "{leader}"
        );
        assert_eq!(rig.statuses(), [Status::Submitted]);
    }
    rig.call("sandbox_setLeader", json!([{ "answer": lie, "rounds": 1 }]));
    assert_eq!(rig.act(WORKER, 1, Action::Evaluate)["rotation_count"], 1);
    assert_eq!(rig.statuses(), [Status::Rejected]);
}

#[test]
fn validators_share_one_fetch_of_a_url_in_each_transaction() {
    let rig = Rig::new(NodeKind::Sandbox);
    rig.outside.web.replace(Some(Box::new(|_| Some(Response::new(200, "done")))));
    rig.submitted_case(page_terms(), "https://example.org/work");
    assert_eq!(rig.outside.requests.take().len(), 1);
    rig.act(WORKER, 1, Action::Evaluate);
    assert_eq!((rig.outside.requests.take().len(), rig.statuses()), (0, vec![Status::Approved]));
}

#[test]
fn a_redirect_to_this_machine_is_followed_only_if_the_operator_allows_it() {
    for (allow_private, requests) in [(false, 1), (true, 2)] {
        let config = Config { web: WebPolicy { allow_private, ..WebPolicy::default() }, ..Config::default() };
        let rig = Rig::open(config, Rc::default()).unwrap();
        rig.outside.web.replace(Some(Box::new(|request| {
            let redirect = Response {
                headers: vec![("location".into(), "http://localhost/".into())],
                ..Response::new(302, "")
            };
            Some(if request.url.contains("localhost") { Response::new(200, "done") } else { redirect })
        })));
        let transaction = rig.submitted_case(page_terms(), "https://example.org/work");
        assert_eq!(rig.outside.requests.take().len(), requests);
        assert_eq!(transaction["sandbox"].to_string().contains("--allow-private-web"), !allow_private);
    }
}
