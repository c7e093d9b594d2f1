//! The real contract on each kind of sandbox node, over HTTP, with faults on the way.

use std::cell::RefCell;
use std::rc::Rc;

use client::*;
use escrow::{Action, Command, EvidenceKind, Proof, Refusal, Status, Terms};
use sandbox::native::{self, Options};
use tokio::net::TcpListener;

const GEN: u128 = 10u128.pow(18);
/// HTTP with short pauses.
struct Hurried(Http);

impl Transport for Hurried {
    fn post<'a>(&'a self, url: &'a str, body: String) -> Pending<'a, Result<Reply, String>> {
        let reply = tokio::time::timeout(std::time::Duration::from_secs(20), self.0.post(url, body));
        Box::pin(async { reply.await.expect("the node answers") })
    }

    fn sleep(&self, millis: u64) -> Pending<'_, ()> {
        self.0.sleep(millis.min(1000) / 10)
    }

    fn now(&self) -> u64 {
        self.0.now()
    }
}

struct Chain {
    url: String,
    contract: Contract,
    creator: Account,
    worker: Account,
}

fn connect(url: &str) -> Client {
    Client::new(Rc::new(Hurried(Http::new().unwrap())), Network::custom(url))
}

impl Chain {
    async fn start(kind: sandbox::NodeKind) -> Self {
        let config =
            sandbox::Config { kind, no_rate_limits: true, finality_ms: Some(50), ..Default::default() };
        let node = native::start(Options { config, ..Options::default() }).await.unwrap();
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/api", listener.local_addr().unwrap());
        let contract = Contract::new(connect(&url), node.contract());
        tokio::spawn(native::serve(listener, node));
        let [creator, worker] = [(); 2].map(|()| Account::Key(Key::random()));
        contract.client().faucet(&[creator.address(), worker.address()], 100 * GEN).await.unwrap();
        Self { url, contract, creator, worker }
    }

    async fn control(&self, method: &'static str, params: &str) {
        self.contract.client().call_method(method, params).await.unwrap();
    }

    async fn quote(&self, account: &Account, command: Command, value: u128) -> Result<Quote> {
        self.contract.client().quote(account.address(), self.contract.write(&command, value).await?).await
    }

    /// Sends, forgets all but the record saved beforehand, and resumes on a new client.
    async fn send(&self, account: &Account, quote: Quote) -> Record {
        let first = RefCell::new(None);
        let save = |record: &Record| {
            first.borrow_mut().get_or_insert(serde_json::to_string(record).unwrap());
            Ok(())
        };
        self.contract.client().submit(account, &quote, None, &save).await.unwrap();
        let mut record = serde_json::from_str::<Record>(&first.take().unwrap()).unwrap();
        connect(&self.url).follow(&mut record, Until::Done, &|_| ()).await.unwrap();
        record
    }

    async fn perform(&self, account: &Account, command: Command, value: u128) -> Record {
        self.send(account, self.quote(account, command, value).await.unwrap()).await
    }
}

fn open() -> Command {
    let criteria = "The proof text must say done".into();
    let terms = Terms {
        title: "Say it".into(),
        criteria,
        evidence: EvidenceKind::Text,
        stake_percent: 10,
        ..Terms::default()
    };
    Command::open(terms, 10 * GEN)
}

fn act(action: Action) -> Command {
    Command::act(1, None, action)
}

#[tokio::test]
async fn each_kind_of_node_pays_a_case_once_through_faults_and_reloads() {
    let expected = [
        (NodeFamily::Studio, Generation::V06, false),
        (NodeFamily::Studio, Generation::Legacy, false),
        (NodeFamily::Studio, Generation::V06, true),
        (NodeFamily::Testnet, Generation::V06, true),
    ];
    for (kind, expected) in sandbox::NodeKind::ALL.into_iter().zip(expected) {
        let chain = Chain::start(kind).await;
        let (client, creator, worker) = (chain.contract.client(), &chain.creator, &chain.worker);
        let submit = Action::Submit(Proof { url: String::new(), text: "done".into() });
        let steps = [
            (creator, open(), 10 * GEN, "drop", "eth_sendRawTransaction"),
            (worker, act(Action::Claim), GEN, "502", "eth_sendRawTransaction"),
            (worker, act(submit), 0, "429", "eth_sendRawTransaction"),
            (worker, act(Action::Evaluate), 0, "drop", "eth_getTransactionReceipt"),
            (creator, act(Action::Finalize), 0, "502", "gen_call"),
        ];
        for (account, command, value, fault, method) in steps {
            chain
                .control(
                    "sandbox_setFaults",
                    &format!(r#"[{{"fault":"{fault}","method":"{method}","retryAfter":1}}]"#),
                )
                .await;
            let record = chain.perform(account, command, value).await;
            assert!(record.result().is_ok(), "{kind}: {record:?}");
            assert!(record.votes.iter().filter(|vote| vote.ballot == Ballot::Agree).count() >= 3);
        }

        let quote = chain.quote(worker, Command::Withdraw, 0).await.unwrap();
        let node = client.node().await.unwrap();
        assert_eq!((node.kind, node.generation, quote.fees().covers_payout_to(worker.address())), expected);
        let payout = chain.send(worker, quote).await;
        assert_eq!((payout.stage, payout.transfers[0].value), (Stage::Finalized, 11 * GEN), "{kind}");
        assert!(client.balance(worker.address()).await.unwrap() > 109 * GEN, "{kind}");

        let mut docket = Docket::default();
        chain.contract.sync(&mut docket).await.unwrap();
        assert_eq!(docket.rows().iter().map(|row| row.status).collect::<Vec<_>>(), [Status::Paid]);
        assert_eq!((docket.overview().unwrap().balance, client.nonce(creator.address()).await), (0, Ok(2)));
    }
}

#[tokio::test]
async fn on_each_kind_of_node_a_refusal_after_a_good_dry_run_is_a_failure() {
    for kind in sandbox::NodeKind::ALL {
        let chain = Chain::start(kind).await;
        let (creator, worker) = (&chain.creator, &chain.worker);
        chain.perform(creator, open(), 10 * GEN).await;
        let own = chain.quote(creator, act(Action::Claim), GEN).await;
        assert_eq!(own, Err(Refusal::CreatorCannotClaim.into()), "{kind}");

        let claim = chain.quote(worker, act(Action::Claim), GEN).await.unwrap();
        let cancel = chain.quote(creator, act(Action::Cancel), 0).await.unwrap();
        chain.send(creator, cancel.clone()).await;
        // The claim carries value, so the contract returns its refusal; the second cancel fails outright.
        for (account, quote) in [(worker, claim), (creator, cancel)] {
            let record = chain.send(account, quote).await;
            assert!(
                matches!(record.result(), Err(Error::Refused(reason)) if reason.refusal().is_some()),
                "{kind}: {record:?}"
            );
        }
        assert_eq!(chain.contract.account(worker.address()).await.unwrap().credit, GEN);
    }
}
