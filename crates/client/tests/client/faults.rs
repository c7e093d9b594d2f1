//! Rate limits, gateways, lost replies and reloads, against a small imitation of a Studio.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use client::*;
use serde_json::json;

use crate::mock::{self, CONTRACT, Fault, Mock, error, forget, http};
use crate::studio::{SEND, key, ping, quote, studio, submit};

fn failure(record: &Record) -> &Failure {
    let State::Failed(failure) = record.state() else { panic!("{record:?}") };
    failure
}

#[tokio::test]
async fn a_read_sits_out_rate_limits_and_bad_gateways_and_says_so() {
    let mock = studio().1;
    let client = mock.client();
    let waits = Rc::new(RefCell::new(Vec::new()));
    let seen = waits.clone();
    client.on_wait(move |_, millis| seen.borrow_mut().push(millis));
    mock.fail("gen_call", http(429, Some(40), "slow down"));
    mock.fail("gen_call", http(502, None, "<html>Bad Gateway</html>"));
    mock.fail("gen_call", Fault::Drop);
    assert_eq!(client.read(CONTRACT, &ping()).await, Ok(calldata::Value::Null));
    assert_eq!(*waits.borrow(), [40_000, 250, 1000]);
}

#[tokio::test]
async fn an_absurd_retry_delay_is_reported_and_not_waited_for() {
    let mock = studio().1;
    let client = mock.client();
    mock.fail("gen_call", http(429, Some(u64::MAX), ""));
    assert_eq!(client.read(CONTRACT, &ping()).await, Err(Error::RateLimited { retry_after: u64::MAX }));
    let posts = mock.posts();
    assert!(matches!(client.read(CONTRACT, &ping()).await, Err(Error::RateLimited { .. })));
    assert_eq!((mock.posts(), mock.elapsed()), (posts, 0));
}

#[tokio::test]
async fn an_outage_and_a_reply_that_is_not_json_rpc_are_different_errors() {
    let mock = studio().1;
    let client = mock.client();
    mock.fail("gen_call", http(200, None, "<html>Sign in to the Wi-Fi</html>"));
    assert!(
        matches!(client.read(CONTRACT, &ping()).await, Err(Error::Decode { text, .. }) if text.contains("Wi-Fi"))
    );
    (0..5).for_each(|_| mock.fail("gen_call", Fault::Offline));
    assert_eq!(client.read(CONTRACT, &ping()).await, Err(Error::Transport("offline".into())));
}

#[tokio::test]
async fn a_reply_that_was_cut_short_gives_no_amount() {
    let mock = studio().1;
    mock.fail("eth_getBalance", http(200, None, r#"{"jsonrpc":"2.0","id":1,"result":12"#));
    assert!(matches!(mock.client().balance(CONTRACT).await, Err(Error::Decode { .. })));
}

#[tokio::test]
async fn a_batch_shrinks_to_a_nodes_cap() {
    let mock = studio().1;
    let too_large = r#"{"jsonrpc":"2.0","id":null,"error":{"code":-32600,"message":"batch too large"}}"#;
    mock.fail("gen_call", http(200, None, too_large));
    let values = mock.client().read_all(CONTRACT, &vec![ping(); 20]).await.unwrap();
    assert_eq!(values, vec![Ok(calldata::Value::Null); 20]);
    assert_eq!(mock.posts(), 4);
}

#[tokio::test]
async fn a_node_of_unknown_generation_is_not_written_to() {
    let mock = Mock::new(|method, _| match method {
        "sim_getFeeConfig" => error(-32603, "database is down"),
        _ => mock::legacy_studio(method),
    });
    let quote = mock.client().quote(key().address(), Write::call(CONTRACT, ping())).await;
    assert!(matches!(quote, Err(Error::Rpc { code: -32603, .. })));

    let client = Client::new(studio().1, Network { chain_id: Some(1), ..Network::custom("mock") });
    assert_eq!(client.node().await, Err(Error::WrongChain { expected: 1, found: 61999 }));
}

#[tokio::test]
async fn nothing_is_sent_unless_its_record_was_saved() {
    let (chain, mock) = studio();
    let client = mock.client();
    let sent =
        client.submit(&key(), &quote(&client, &key()).await, None, &|_| Err("the disk is full".into())).await;
    assert_eq!(sent, Err(Error::Storage("the disk is full".into())));
    assert!(chain.taken.borrow().is_empty());
}

#[tokio::test]
async fn a_write_runs_once_whatever_happens_to_its_request() {
    let faults = [Fault::Drop, Fault::Offline, http(502, None, "Bad Gateway"), http(429, Some(30), "")];
    for fault in faults {
        let (chain, mock) = studio();
        mock.fail(SEND, fault);
        let (client, first_copy) = (mock.client(), RefCell::new(None));
        let save = |record: &Record| {
            first_copy.borrow_mut().get_or_insert(serde_json::to_string(record).unwrap());
            Ok(())
        };
        let mut record = client.submit(&key(), &quote(&client, &key()).await, None, &save).await.unwrap();
        assert_eq!(record.state(), State::Waiting);
        client.follow(&mut record, Until::Done, &|_| ()).await.unwrap();

        // A second tab, or this one after a reload, starts from the copy saved before sending.
        let mut resumed = serde_json::from_str::<Record>(&first_copy.take().unwrap()).unwrap();
        assert_eq!(resumed.stage, Stage::Signed);
        mock.client().follow(&mut resumed, Until::Done, &|_| ()).await.unwrap();
        assert!(record.result().is_ok() && resumed.result().is_ok());
        assert_eq!((chain.taken.borrow().len(), mock.calls(SEND).len()), (1, 1));
    }
}

#[tokio::test]
async fn a_write_that_never_arrived_is_not_sent_the_next_day() {
    let (chain, mock) = studio();
    mock.fail(SEND, Fault::Offline);
    let mut record = submit(&mock.client()).await;
    mock.pass(86_400);
    mock.client().follow(&mut record, Until::Done, &|_| ()).await.unwrap();
    assert_eq!(failure(&record).kind, FailureKind::NotSent);
    assert!(chain.taken.borrow().is_empty());
}

#[tokio::test]
async fn a_reverted_receipt_is_a_failure_with_its_reason() {
    let (chain, mock) = studio();
    let client = mock.client();
    chain.reverts.set(true);
    let mut record = submit(&client).await;
    client.follow(&mut record, Until::Done, &|_| ()).await.unwrap();
    assert!(failure(&record).message.contains("FeesDistributionMissing"));
}

#[tokio::test]
async fn a_refusal_that_the_contract_returns_is_a_failure_with_its_reason() {
    let (chain, mock) = studio();
    let (client, refusal) = (mock.client(), escrow::Refusal::TitleRequired);
    chain.returns.replace(abi::reply(escrow::Outcome::Refused(refusal), 5));
    let mut record = submit(&client).await;
    client.follow(&mut record, Until::Done, &|_| ()).await.unwrap();
    assert_eq!((record.stage, record.result()), (Stage::Accepted, Err(refusal.into())));
}

#[tokio::test]
async fn a_payout_is_done_only_when_finalized_and_an_appeal_reopens_it() {
    let (chain, mock) = studio();
    let client = mock.client();
    let quote = client
        .quote(key().address(), Write { pays_out: true, ..Write::call(CONTRACT, ping()) })
        .await
        .unwrap();
    let mut record = client.submit(&key(), &quote, None, &forget).await.unwrap();
    for status in ["ACCEPTED", "AppealCommitting", "ACCEPTED", "FINALIZED"] {
        assert_eq!(record.state(), State::Waiting);
        chain.status.set(status);
        client.step(&mut record).await.unwrap();
    }
    assert!(record.result().is_ok());
    let trail: Vec<&str> = record.trail.iter().map(|step| step.stage.name()).collect();
    assert_eq!(trail, ["SIGNED", "SENT", "PENDING", "ACCEPTED", "APPEALED", "ACCEPTED", "FINALIZED"]);
}

/// A wallet that starts on Ethereum and knows no other chain.
struct Browser {
    account: Cell<Address>,
    is_added: Cell<bool>,
    is_switched: Cell<bool>,
    refusal: i64,
}

impl Wallet for Browser {
    fn request<'a>(&'a self, method: &'a str, _: String) -> Pending<'a, Result<String, WalletError>> {
        let refuse = |code| Err(WalletError { code, message: "no".into() });
        let answer = match method {
            "eth_chainId" => Ok(json!(if self.is_switched.get() { "0xf22f" } else { "0x1" })),
            "wallet_addEthereumChain" => Ok(json!(self.is_added.replace(true))),
            "wallet_switchEthereumChain" if self.is_added.get() => Ok(json!(self.is_switched.replace(true))),
            "wallet_switchEthereumChain" => refuse(4902),
            "eth_sendTransaction" => refuse(self.refusal),
            _ => Ok(json!([self.account.get().to_string()])),
        };
        Box::pin(std::future::ready(answer.map(|answer| answer.to_string())))
    }
}

async fn browser(refusal: i64) -> (Rc<Browser>, Account) {
    let wallet = Rc::new(Browser {
        account: Cell::new(CONTRACT),
        is_added: Cell::new(false),
        is_switched: Cell::new(false),
        refusal,
    });
    (wallet.clone(), Account::connect(wallet).await.unwrap())
}

#[tokio::test]
async fn a_wallet_is_switched_to_the_chain_and_a_changed_account_is_noticed() {
    let client = studio().1.client();
    let (wallet, account) = browser(4001).await;
    let quote = quote(&client, &account).await;
    assert_eq!(client.submit(&account, &quote, None, &forget).await, Err(Error::Declined));
    assert!(wallet.is_switched.get());

    wallet.account.set(Address::repeat_byte(9));
    assert!(
        matches!(client.submit(&account, &quote, None, &forget).await, Err(Error::Signer(text)) if text.contains("no longer"))
    );
}

#[test]
fn a_key_is_read_as_people_paste_it_and_never_shown() {
    let digits = "ab".repeat(32);
    let key = Key::parse(&digits).unwrap();
    for text in [format!("0x{digits}\r\n"), format!("\u{feff}\"0X{}\"", digits.to_uppercase()), key.export()]
    {
        assert_eq!(Key::parse(&text).unwrap().address(), key.address());
    }
    let shown = format!("{key:?} {}", Key::parse(&digits[2..]).unwrap_err());
    assert!(!shown.contains("abab"));
}
