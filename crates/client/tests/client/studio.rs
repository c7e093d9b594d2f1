//! A small imitation of a legacy Studionet, and a write to send to it.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use alloy_primitives::{hex, keccak256};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use calldata::Call;
use client::*;
use serde_json::json;

use crate::mock::{self, CONTRACT, Mock, error, forget, ok};

const NEW_TRANSACTION: &str = "0xdab9102861c7483a187584d6371d88316f005af507982ccf95c110879f3ed5a5";
pub(crate) const SEND: &str = "eth_sendRawTransaction";

pub(crate) struct Chain {
    /// The hash of each distinct transaction that arrived.
    pub(crate) taken: RefCell<Vec<String>>,
    pub(crate) status: Cell<&'static str>,
    pub(crate) returns: RefCell<calldata::Value>,
    pub(crate) reverts: Cell<bool>,
}

pub(crate) fn studio() -> (Rc<Chain>, Rc<Mock>) {
    let chain = Rc::new(Chain {
        taken: RefCell::default(),
        status: Cell::new("ACCEPTED"),
        returns: RefCell::default(),
        reverts: Cell::new(false),
    });
    let state = chain.clone();
    let mock = Mock::new(move |method, params| {
        let mut taken = state.taken.borrow_mut();
        let is_known = taken.iter().any(|hash| params[0] == *hash);
        match method {
            "gen_call" => ok("00"),
            "eth_getTransactionCount" => ok(format!("{:#x}", taken.len())),
            SEND => {
                let hash = keccak256(hex::decode(params[0].as_str().unwrap()).unwrap()).to_string();
                if !taken.contains(&hash) {
                    taken.push(hash.clone());
                }
                ok(hash)
            }
            "eth_getTransactionReceipt" if !is_known => ok(()),
            "eth_getTransactionReceipt" if state.reverts.get() => {
                ok(json!({ "status": "0x0", "revertReason": "FeesDistributionMissing" }))
            }
            "eth_getTransactionReceipt" => {
                ok(json!({ "status": "0x1", "logs": [{ "topics": [NEW_TRANSACTION, params[0]] }] }))
            }
            "gen_getTransactionStatus" => ok(state.status.get()),
            "eth_getTransactionByHash" if !is_known => error(-32001, "Transaction not found"),
            "eth_getTransactionByHash" => {
                let result = STANDARD.encode([vec![0], calldata::encode(&state.returns.borrow())].concat());
                let transfers = [json!({ "address": CONTRACT.to_string(), "value": 5 })];
                let leader = json!({ "execution_result": "SUCCESS", "result": result, "pending_transactions": transfers });
                ok(
                    json!({ "status": state.status.get(), "result_name": "MAJORITY_AGREE", "consensus_data": { "leader_receipt": [leader] } }),
                )
            }
            _ => mock::legacy_studio(method),
        }
    });
    (chain, mock)
}

pub(crate) fn key() -> Account {
    Account::Key(Key::from_bytes(&[7; 32]).unwrap())
}

pub(crate) fn ping() -> Call {
    Call::new("ping", Vec::new())
}

pub(crate) async fn quote(client: &Client, account: &Account) -> Quote {
    client.quote(account.address(), Write { value: 5, ..Write::call(CONTRACT, ping()) }).await.unwrap()
}

pub(crate) async fn submit(client: &Client) -> Record {
    client.submit(&key(), &quote(client, &key()).await, None, &forget).await.unwrap()
}
