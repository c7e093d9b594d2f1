//! The app's page sends the client's first requests while the wasm downloads. It has them from
//! assets/first-requests.json, which is recorded here.

use std::cell::RefCell;
use std::future::ready;
use std::rc::Rc;

use client::{Address, Client, Contract, Cursor, Network, Pending, Reply, Transport};
use serde_json::{Map, Value, json};

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/first-requests.json");
const CONTRACT: Address = Address::repeat_byte(0x77);

/// A node that has its chain id and one more of the methods in the first request, and then goes down.
struct Recorder {
    chain_id: u64,
    known: u64,
    sent: RefCell<Vec<(String, String)>>,
}

impl Transport for Recorder {
    fn post<'a>(&'a self, url: &'a str, body: String) -> Pending<'a, Result<Reply, String>> {
        let answer = |id: u64| match id {
            1 => json!({ "id": id, "result": format!("{:#x}", self.chain_id) }),
            _ if id == self.known => json!({ "id": id, "result": format!("0x{:064}", 0) }),
            _ => json!({ "id": id, "error": { "code": -32601, "message": "Method not found" } }),
        };
        let answers: Value = (1..=calls_in(&body)).map(answer).collect();
        self.sent.borrow_mut().push((url.into(), body));
        let is_first = self.sent.borrow().len() == 1;
        Box::pin(ready(if is_first { Ok(Reply::ok(answers.to_string())) } else { Err("down".into()) }))
    }

    fn sleep(&self, _: u64) -> Pending<'_, ()> {
        Box::pin(ready(()))
    }

    fn now(&self) -> u64 {
        0
    }
}

fn calls_in(body: &str) -> u64 {
    body.matches("jsonrpc").count() as u64
}

async fn requests(network: &Network, known: u64) -> Vec<(String, String)> {
    let node = Rc::new(Recorder { chain_id: network.chain_id.unwrap_or(1), known, sent: RefCell::default() });
    let contract = Contract::new(Client::new(node.clone(), network.clone()), CONTRACT);
    contract.fetch(Cursor::default()).await.unwrap_err();
    node.sent.take()
}

/// The request that asks what the node is, and the docket's first read for each call of it that may succeed.
async fn opening(network: &Network) -> Value {
    let request = |(url, body): &(String, String)| json!({ "url": url, "body": body.replace(&CONTRACT.to_string(), "CONTRACT") });
    let probe = requests(network, 0).await.remove(0);
    let mut reads = Map::new();
    for known in 2..=calls_in(&probe.1) {
        let sent = requests(network, known).await;
        let read = sent.get(1).filter(|(_, body)| body.contains("gen_call"));
        reads.extend(read.map(|read| (known.to_string(), request(read))));
    }
    assert!(!reads.is_empty(), "{}", network.id);
    json!({ "probe": request(&probe), "reads": reads })
}

#[tokio::test]
async fn the_page_has_the_first_requests_of_this_client() {
    let mut recorded = Map::new();
    for network in Network::presets().into_iter().chain([Network::custom("RPC")]) {
        if network != Network::sandbox() {
            recorded.insert(network.id.into(), opening(&network).await);
        }
    }
    let recorded = Value::Object(recorded);
    if std::env::var_os("RECORD").is_some() {
        std::fs::write(FILE, format!("{recorded:#}\n")).unwrap();
    }
    let committed: Value = serde_json::from_str(&std::fs::read_to_string(FILE).unwrap()).unwrap();
    assert!(
        committed == recorded,
        "Run `RECORD=1 cargo test --workspace first_requests` and commit the file."
    );
}
