//! A user: their key or wallet, what their programs have stored, and one run of such a program.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use alloy_primitives::{Address, Bytes, U256};
use client::envelope::Envelope;
use client::{Account, Contract, Key, Pending, Transport, Wallet, WalletError};
use escrow::{Action, CaseFile, CaseId, EvidenceKind, Proof, Refusal, Terms, Wei};
use serde_json::{Value, json};
use workflow::outbox::{
    Doubt, Event, Lock, Order, Outbox, Proposal, Result, Runs, Sender, Sent, Slot, Step, Store, WorkCheck,
    check_work,
};
use workflow::sandbox::Ruling;
use workflow::wording;

use crate::chain::Chain;
use crate::line::{Line, give_way};

pub(crate) const GEN: Wei = normalize::WEI_PER_GEN;
pub(crate) const SEND: &str = "eth_sendRawTransaction";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum WalletMood {
    #[default]
    Willing,
    /// It is approved after five minutes, and the node gets its transaction a few requests later.
    Slow,
    /// It fails without sending.
    Locked,
    /// The page is closed under its prompt, which stays open.
    Prompting,
}

pub(crate) struct User {
    pub(crate) chain: Rc<Chain>,
    pub(crate) key: Key,
    pub(crate) wallet: Cell<Option<WalletMood>>,
    /// The signed transaction behind a prompt that is still open.
    pub(crate) prompt: Rc<RefCell<Option<String>>>,
    pub(crate) overrules: Cell<bool>,
    pub(crate) texts: Rc<RefCell<BTreeMap<String, String>>>,
    locks: Rc<RefCell<BTreeSet<String>>>,
}

/// One run of a command, or one life of a page.
pub(crate) struct Run<'a> {
    user: &'a User,
    pub(crate) line: Rc<Line>,
    pub(crate) outbox: Outbox,
    pub(crate) contract: Contract,
    /// Each reason for waiting that the user was given.
    pub(crate) said: Rc<RefCell<BTreeSet<String>>>,
    /// How many more writes it lives to make.
    pub(crate) writes_left: Rc<Cell<usize>>,
    pub(crate) while_asked: Cell<Option<Box<dyn FnOnce() + 'a>>>,
    pub(crate) github_hangs: Cell<bool>,
}

impl User {
    /// Number `n`, who holds 10,000 GEN.
    pub(crate) fn new(chain: &Rc<Chain>, n: u8) -> Self {
        let user = Self::elsewhere(chain, Key::from_bytes(&[n; 32]).unwrap());
        chain.call("sandbox_fund", json!([user.key.address(), U256::from(10_000 * GEN)]));
        user
    }

    /// On a machine where nothing is stored.
    pub(crate) fn elsewhere(chain: &Rc<Chain>, key: Key) -> Self {
        let (wallet, prompt, overrules, texts, locks) = Default::default();
        Self { chain: chain.clone(), key, wallet, prompt, overrules, texts, locks }
    }

    pub(crate) fn address(&self) -> Address {
        self.key.address()
    }

    pub(crate) fn start(&self) -> Run<'_> {
        self.start_as(Runs::Once)
    }

    pub(crate) fn start_as(&self, runs: Runs) -> Run<'_> {
        let (line, said) = (Line::to(&self.chain), Rc::<RefCell<BTreeSet<String>>>::default());
        let writes_left = Rc::new(Cell::new(usize::MAX));
        let store = Memory {
            texts: self.texts.clone(),
            locks: self.locks.clone(),
            line: line.clone(),
            writes_left: writes_left.clone(),
        };
        let (heard, chain, client) = (said.clone(), self.chain.clone(), line.client());
        let outbox = Outbox::new(client.clone(), Rc::new(store), runs, move |event| {
            if let Event::Looked(record) = event {
                heard.borrow_mut().extend(wording::waiting_for(record, chain.now()));
            }
        });
        let contract = Contract::new(client, self.chain.contract.get());
        Run {
            user: self,
            line,
            outbox,
            contract,
            said,
            writes_left,
            while_asked: Cell::new(None),
            github_hangs: Cell::new(false),
        }
    }

    /// A whole run with nothing in its way.
    pub(crate) fn perform(&self, order: &Order) -> Result<Report> {
        self.start().perform(order).unwrap()
    }

    #[track_caller]
    pub(crate) fn act(&self, case: CaseId, action: Action) -> Report {
        self.perform(&act(case, action)).unwrap()
    }

    #[track_caller]
    pub(crate) fn open(&self, terms: Terms) -> CaseId {
        self.perform(&open(terms)).unwrap().id()
    }

    pub(crate) fn read<T>(&self, read: impl AsyncFnOnce(&Contract) -> client::Result<T>) -> T {
        let run = self.start();
        run.line.run(read(&run.contract)).unwrap().unwrap()
    }

    pub(crate) fn case(&self, id: CaseId) -> CaseFile {
        self.read(async |contract| contract.case(id).await)
    }

    pub(crate) fn check(&self, case: CaseId, action: Action) -> WorkCheck {
        let (run, step) = (self.start(), Step::new(case, None, action));
        run.line.run(check_work(&run.contract, self.address(), &step, |url| run.fetch(url))).unwrap().unwrap()
    }

    /// All that was ever put into escrow.
    pub(crate) fn escrowed(&self) -> Wei {
        self.read(async |contract| contract.overview().await).registry.total_escrowed
    }
}

/// What a user was told of an order that went through.
#[derive(Debug)]
pub(crate) struct Report {
    pub(crate) record: client::Record,
    pub(crate) is_earlier: bool,
}

impl Report {
    pub(crate) fn id(&self) -> CaseId {
        self.record.result().unwrap().as_u64().unwrap()
    }
}

impl Run<'_> {
    /// `None` if it was killed before it had told the user and noted that.
    pub(crate) fn perform(&self, order: &Order) -> Option<Result<Report>> {
        self.line.run(self.report(order))
    }

    pub(crate) async fn report(&self, order: &Order) -> Result<Report> {
        let sent = self.outbox.perform(self, &self.contract, order).await?;
        let report = Report { record: sent.entry.record.clone(), is_earlier: sent.is_earlier };
        self.outbox.acknowledge(sent);
        Ok(report)
    }

    /// As a run that is killed just before it prints.
    pub(crate) fn perform_in_silence(self, order: &Order) {
        let _: Sent = self.line.run(self.outbox.perform(&self, &self.contract, order)).unwrap().unwrap();
    }
}

impl Sender for Run<'_> {
    fn address(&self) -> Address {
        self.user.key.address()
    }

    fn approve<'a>(&'a self, _: &'a Proposal) -> Pending<'a, Result<Account>> {
        self.while_asked.take().into_iter().for_each(|meanwhile| meanwhile());
        let User { key, wallet, prompt, .. } = self.user;
        let account = match wallet.get() {
            None => Account::Key(key.clone()),
            Some(mood) => {
                let wallet = Rc::new(Extension {
                    key: key.clone(),
                    mood,
                    line: self.line.clone(),
                    prompt: prompt.clone(),
                });
                Account::Wallet { address: key.address(), wallet }
            }
        };
        Box::pin(async { Ok(account) })
    }

    fn overrules<'a>(&'a self, _: &'a Doubt) -> Pending<'a, bool> {
        Box::pin(async { self.user.overrules.get() })
    }

    fn fetch(&self, url: String) -> Pending<'_, Option<normalize::Reply>> {
        if self.github_hangs.get() {
            return Box::pin(std::future::pending());
        }
        let reply = self.user.chain.outside.get(&url).map(|response| normalize::Reply {
            status: response.status,
            content_type: Some("application/json".into()),
            body: response.body,
        });
        Box::pin(async { reply })
    }
}

struct Memory {
    texts: Rc<RefCell<BTreeMap<String, String>>>,
    locks: Rc<RefCell<BTreeSet<String>>>,
    line: Rc<Line>,
    writes_left: Rc<Cell<usize>>,
}

struct Held(Rc<RefCell<BTreeSet<String>>>, String);

impl Drop for Held {
    fn drop(&mut self) {
        self.0.borrow_mut().remove(&self.1);
    }
}

impl Memory {
    fn key(slot: Slot<'_>) -> String {
        match slot {
            Slot::Transaction(name) => format!("wire/{name}"),
            Slot::Deployment(owner) => format!("deployment/{owner}"),
        }
    }

    fn change(&self, change: impl FnOnce(&mut BTreeMap<String, String>)) {
        match self.writes_left.get().checked_sub(1).filter(|_| !self.line.is_dead.get()) {
            Some(left) => {
                self.writes_left.set(left);
                change(&mut self.texts.borrow_mut());
            }
            None => self.line.is_dead.set(true),
        }
    }
}

impl Store for Memory {
    fn transactions(&self) -> Result<Vec<String>, String> {
        Ok(self.texts.borrow().keys().filter_map(|key| key.strip_prefix("wire/")).map(String::from).collect())
    }

    fn read(&self, slot: Slot<'_>) -> Result<Option<String>, String> {
        Ok(self.texts.borrow().get(&Self::key(slot)).cloned())
    }

    fn write(&self, slot: Slot<'_>, text: &str) -> Result<(), String> {
        self.change(|texts| drop(texts.insert(Self::key(slot), text.into())));
        Ok(())
    }

    fn remove(&self, slot: Slot<'_>) {
        self.change(|texts| drop(texts.remove(&Self::key(slot))));
    }

    fn lock<'a>(&'a self, name: &'a str) -> Pending<'a, Result<Lock, String>> {
        Box::pin(async move {
            loop {
                match self.try_lock(name).await? {
                    Some(lock) => return Ok(lock),
                    None => give_way().await,
                }
            }
        })
    }

    fn try_lock<'a>(&'a self, name: &'a str) -> Pending<'a, Result<Option<Lock>, String>> {
        let is_free = self.locks.borrow_mut().insert(name.into());
        Box::pin(async move { Ok(is_free.then(|| Box::new(Held(self.locks.clone(), name.into())) as Lock)) })
    }
}

/// A wallet that reaches the node over the same faulty line. Like MetaMask, it chooses the nonce itself.
struct Extension {
    key: Key,
    mood: WalletMood,
    line: Rc<Line>,
    prompt: Rc<RefCell<Option<String>>>,
}

impl Extension {
    async fn send(&self, fields: &Value) -> Result<Value, String> {
        let number = |name: &str| fields[name].as_str().unwrap().parse::<U256>().unwrap();
        let envelope = Envelope {
            chain_id: number("chainId").to(),
            nonce: self.line.chain.sent_by(self.key.address()),
            gas: number("gas").to(),
            gas_price: number("gasPrice").to(),
            priority_fee: None,
            to: fields["to"].as_str().unwrap().parse().unwrap(),
            value: number("value").to(),
            data: fields["data"].as_str().unwrap().parse::<Bytes>().unwrap().into(),
        };
        let raw = Bytes::from(envelope.sign(&self.key, &[]).unwrap());
        let request = json!({ "jsonrpc": "2.0", "id": 1, "method": SEND, "params": [raw] }).to_string();
        match self.mood {
            WalletMood::Locked => return Err("The device is locked".into()),
            WalletMood::Prompting => {
                self.prompt.replace(Some(request.clone()));
                self.line.is_dead.set(true);
            }
            WalletMood::Slow => {
                self.line.chain.pass_ms(300_000);
                self.line.held.borrow_mut().push((self.line.requests.borrow().len() + 3, request));
                return Ok(json!(alloy_primitives::keccak256(&raw)));
            }
            WalletMood::Willing => {}
        }
        let reply = self.line.post("node", request).await?;
        let mut reply: Value = serde_json::from_str(&reply.body).map_err(|error| error.to_string())?;
        if reply["error"].is_null() { Ok(reply["result"].take()) } else { Err(reply["error"].to_string()) }
    }
}

impl Wallet for Extension {
    fn request<'a>(&'a self, method: &'a str, params: String) -> Pending<'a, Result<String, WalletError>> {
        Box::pin(async move {
            let params: Value = serde_json::from_str(&params).unwrap();
            let result = match method {
                "eth_accounts" => json!([self.key.address()]),
                "eth_sendTransaction" => {
                    self.send(&params[0]).await.map_err(|message| WalletError { code: -32603, message })?
                }
                _ => self.line.chain.call(method, params),
            };
            Ok(result.to_string())
        })
    }
}

pub(crate) fn terms() -> Terms {
    let (title, criteria) = ("Say done".into(), "The proof text must say done".into());
    Terms { title, criteria, evidence: EvidenceKind::Text, ..Terms::default() }
}

/// For 1 GEN.
pub(crate) fn open(terms: Terms) -> Order {
    Order::Open { terms: Box::new(terms), reward: GEN, lengths: Default::default(), roster_revision: None }
}

pub(crate) fn act(case: CaseId, action: Action) -> Order {
    Order::Act(Step::new(case, None, action))
}

pub(crate) fn fund(case: CaseId) -> Order {
    Order::Act(Step { value: Some(GEN), ..Step::new(case, None, Action::Fund) })
}

/// A judging that gives this payout.
pub(crate) fn ruled(case: CaseId, percent: u8) -> Step {
    let ruling = Ruling::Payout { percent, reason: "By hand".into() };
    Step { ruling: Some(ruling), ..Step::new(case, None, Action::Evaluate) }
}

#[track_caller]
pub(crate) fn refusal(result: Result<Report>) -> Refusal {
    let error = result.unwrap_err();
    error.reason().and_then(|reason| reason.refusal()).unwrap_or_else(|| panic!("{error:?}"))
}

pub(crate) fn submit() -> Action {
    Action::Submit(Proof { url: String::new(), text: "done".into() })
}
