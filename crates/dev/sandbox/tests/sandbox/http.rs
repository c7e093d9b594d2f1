//! The server: who may use it, its limits and faults, and its real requests.

use std::sync::Arc;

use axum::Router;
use axum::routing::{get, post};
use escrow::{Action, Command, Proof};
use reqwest::{Client, Response};
use sandbox::native::{self, Options};
use sandbox::{Config, Model, NodeKind, WebPolicy};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::sync::Semaphore;

use crate::harness::*;

async fn listen() -> (TcpListener, String) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    (listener, url)
}

async fn mock(router: Router) -> String {
    let (listener, url) = listen().await;
    tokio::spawn(axum::serve(listener, router).into_future());
    url
}

struct Server(String);

impl Server {
    async fn start(options: Options) -> Self {
        let (listener, url) = listen().await;
        tokio::spawn(native::serve(listener, native::start(options).await.unwrap()));
        Self(format!("{url}/api"))
    }

    async fn post(&self, method: &str, params: Value) -> reqwest::Result<Response> {
        Client::new().post(&self.0).body(request(method, params)).send().await
    }

    async fn call(&self, method: &str, params: Value) -> Value {
        self.post(method, params).await.unwrap().json::<Value>().await.unwrap()["result"].take()
    }
}

#[tokio::test]
async fn only_local_pages_wallets_and_named_sites_are_served() {
    let server = Server::start(Options {
        origins: vec!["https://app.example/path".parse().unwrap()],
        ..Options::default()
    })
    .await;
    let status = async |origin: &str| {
        let body = request("sandbox_setJudge", json!([{ "url": format!("{origin}/v1"), "model": "m" }]));
        Client::new().post(&server.0).header("origin", origin).body(body).send().await.unwrap().status()
    };
    for foreign in ["https://evil.example", "http://localhost.evil.example", "http://app.example", "null"] {
        assert_eq!(status(foreign).await, 403, "{foreign}");
    }
    assert_eq!(server.call("sandbox_info", json!([])).await["judge"]["kind"], "checker");
    for welcome in
        ["http://localhost:8080", "http://127.0.0.1:1", "https://app.example", "chrome-extension://abc"]
    {
        assert_eq!(status(welcome).await, 200, "{welcome}");
    }
}

#[tokio::test]
async fn a_studio_answers_429_with_the_wait() {
    let server = Server::start(Options {
        config: Config { kind: NodeKind::LegacyStudio, ..Config::default() },
        ..Options::default()
    })
    .await;
    let mut refused = server.post("eth_chainId", json!([])).await.unwrap();
    while refused.status() == 200 {
        refused = server.post("eth_chainId", json!([])).await.unwrap();
    }
    assert_eq!(refused.status(), 429);
    let wait: u64 = refused.headers()["retry-after"].to_str().unwrap().parse().unwrap();
    let error = refused.json::<Value>().await.unwrap()["error"].take();
    assert_eq!((&error["code"], &error["data"]["retry_after_seconds"]), (&json!(-32029), &json!(wait)));
    assert_eq!(server.call("sandbox_traffic", json!([])).await["limited"], 1);
}

#[tokio::test]
async fn of_the_planned_faults_only_a_dropped_reply_lets_the_call_through() {
    let server = Server::start(Options::default()).await;
    let plan = ["429", "502", "drop"].map(|fault| json!({ "fault": fault, "method": "sim_fundAccount" }));
    server.call("sandbox_setFaults", json!([plan])).await;
    let fund = async || server.post("sim_fundAccount", json!([WORKER, 1])).await;
    assert_eq!(fund().await.unwrap().status(), 429);
    assert_eq!(fund().await.unwrap().status(), 502);
    assert_eq!(server.call("eth_getBalance", json!([WORKER])).await, "0x0");
    assert!(async { fund().await?.text().await }.await.is_err());
    assert_eq!(server.call("eth_getBalance", json!([WORKER])).await, "0x1");
    assert_eq!(fund().await.unwrap().status(), 200);
}

#[tokio::test]
async fn requests_are_answered_while_the_model_thinks() {
    let thinking = Arc::new(Semaphore::new(0));
    let gate = thinking.clone();
    let complete = async move |axum::Json(body): axum::Json<Value>| {
        drop(gate.acquire().await);
        let answer = checker::answer(body["messages"][0]["content"].as_str().unwrap()).unwrap();
        axum::Json(json!({ "choices": [{ "message": { "content": answer } }] }))
    };
    let url = mock(Router::new().route("/v1/chat/completions", post(complete))).await;
    let server =
        Server::start(Options { model: Some(Model::new(&url, "tiny", None).unwrap()), ..Options::default() })
            .await;
    let act = |action| send_as(WORKER, &Command::act(1, None, action), 0);
    server.call("sandbox_sendAs", send_as(CREATOR, &open_case(), GEN)).await;
    server
        .call("sandbox_sendAs", act(Action::Submit(Proof { url: String::new(), text: "done".into() })))
        .await;
    let id = server.call("sandbox_sendAs", act(Action::Evaluate)).await;
    assert_eq!(server.call("gen_getTransactionStatus", json!([id])).await, "PENDING");

    thinking.add_permits(1);
    while server.call("gen_getTransactionStatus", json!([id])).await == "PENDING" {}
    let transaction = server.call("eth_getTransactionByHash", json!([id])).await;
    assert_eq!(
        (&transaction["txExecutionResultName"], &transaction["sandbox"]["judge"]),
        (&json!("FINISHED_WITH_RETURN"), &json!("model"))
    );
}

#[tokio::test]
async fn a_stand_in_for_github_gets_its_requests_and_redirects_but_opens_no_other_door() {
    let moved = get(async || axum::response::Redirect::permanent("/repositories/1"));
    let base =
        mock(Router::new().route("/repos/old/name", moved).route("/repositories/1", get(async || "found")))
            .await;
    let policy = WebPolicy { github: Some(base.clone()), ..WebPolicy::default() };
    assert_eq!(native::get(&policy, "https://api.github.com/repos/old/name").await.unwrap().body, b"found");
    assert_eq!(native::get(&policy, &format!("{base}/repositories/1")).await, Err(sandbox::PRIVATE.into()));
}
