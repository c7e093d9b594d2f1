//! A chain joined to a clock, a network and a journal.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use alloy_primitives::{Address, B256};

use crate::beacon::Beacon;
use crate::chain::records::Transaction;
use crate::chain::state::Chain;
use crate::consensus::{self, Invocation, Leader};
use crate::gate::Gate;
use crate::judge::{Judge, LiveOracle, Ruling};
use crate::kind::NodeKind;
use crate::oracle::{Notes, Oracle};
use crate::own_contract;
use crate::stop::Stop;
use crate::store::{Lock, Store};
use crate::vm::frame::Mode;
use crate::web::WebPolicy;
use crate::world::World;

/// How long a transaction stays PENDING after its leader's model has failed.
const RETRY_MS: u64 = 1000;

/// Why a transaction went back to PENDING, and when it may run again.
pub(crate) struct Outage {
    pub(crate) notes: Notes,
    retry_at_ms: u64,
}

/// How a node behaves, and what a new chain starts with.
#[derive(Clone, Debug, Default)]
pub struct Config {
    pub kind: NodeKind,
    /// The roster of the node's own deployment. If empty, a new chain gets three accounts without keys.
    pub jurors: Vec<Address>,
    /// Whether a new chain gets the sample cases.
    pub samples: bool,
    /// Whether to start a new chain even though one is stored.
    pub discard: bool,
    pub web: WebPolicy,
    /// Replaces the kind's wait between ACCEPTED and FINALIZED.
    pub finality_ms: Option<u64>,
    pub no_rate_limits: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    /// What is stored is left as it was.
    #[error("The sandbox's saved data cannot be read: {0}.")]
    Unreadable(String),
    #[error(
        "The saved chain is of the kind {0}. Start it as that kind, or choose another place for its data."
    )]
    OtherKind(NodeKind),
    #[error("{0}")]
    Failed(String),
}

/// A GenLayer node. [`handle`](Self::handle) only queues transactions: run [`work`](Self::work) after each
/// request, in a task of its own, so that a slow model holds up no other request.
pub struct Node {
    pub(crate) config: Config,
    pub(crate) world: Box<dyn World>,
    pub(crate) store: Box<dyn Store>,
    /// Never borrowed across an `await`.
    pub(crate) chain: RefCell<Chain>,
    /// Set while the chain in memory may differ from the journal, and must be read from it again.
    stale: Cell<bool>,
    working: Cell<bool>,
    pub(crate) paused: Cell<bool>,
    pub(crate) relays_down: Cell<usize>,
    pub(crate) leader: RefCell<Leader>,
    /// Goes with the next transaction sent.
    pub(crate) ruling: RefCell<Option<Ruling>>,
    /// By the id of the transaction that met it.
    pub(crate) outages: RefCell<HashMap<B256, Outage>>,
    pub(crate) stop: Stop,
    pub(crate) gate: RefCell<Gate>,
}

impl Node {
    /// Loads the stored chain, or starts one with the ProofWorks contract on it.
    pub async fn open(
        config: Config,
        world: Box<dyn World>,
        store: Box<dyn Store>,
    ) -> Result<Self, OpenError> {
        let node = Self {
            gate: RefCell::new(Gate::new(if config.no_rate_limits {
                NodeKind::Sandbox
            } else {
                config.kind
            })),
            stale: Cell::new(!config.discard),
            config,
            world,
            store,
            chain: RefCell::default(),
            working: Cell::new(false),
            paused: Cell::new(false),
            relays_down: Cell::new(0),
            leader: RefCell::default(),
            ruling: RefCell::default(),
            outages: RefCell::default(),
            stop: Stop::default(),
        };
        let guard = node.store.lock(Lock::Journal).await.map_err(OpenError::Failed)?;
        if !node.config.discard {
            node.catch_up().await.map_err(OpenError::Unreadable)?;
        }
        node.prepare()?;
        node.save().await.map_err(OpenError::Failed)?;
        drop(guard);
        Ok(node)
    }

    fn prepare(&self) -> Result<(), OpenError> {
        let (chain, config) = (&mut *self.chain.borrow_mut(), &self.config);
        if chain.epoch == 0 {
            return own_contract::start_over(
                chain,
                config.kind,
                self.world.now_ms(),
                &config.jurors,
                config.samples,
            )
            .map_err(OpenError::Failed);
        }
        if chain.kind != config.kind {
            return Err(OpenError::OtherKind(chain.kind));
        }
        if config.jurors.is_empty() {
            Ok(())
        } else {
            own_contract::set_jurors(chain, self.world.now_ms(), &config.jurors).map_err(OpenError::Failed)
        }
    }

    /// The address of the node's own ProofWorks deployment, which is the same after a reset.
    pub fn contract(&self) -> Address {
        self.chain.borrow().own_contract.address
    }

    /// Runs the queued transactions. An error means that the journal failed; they then stay queued.
    pub async fn work(&self) -> Result<(), String> {
        if self.next_to_run(&self.chain.borrow()).is_none() || self.working.replace(true) {
            return Ok(());
        }
        let result = self.run_queue().await;
        self.working.set(false);
        result
    }

    fn next_to_run<'a>(&self, chain: &'a Chain) -> Option<&'a Transaction> {
        let (outages, now_ms) = (self.outages.borrow(), self.world.now_ms());
        chain.next_pending(|transaction| {
            chain.kind.hangs_on(transaction.value)
                || outages.get(&transaction.id).is_some_and(|outage| now_ms < outage.retry_at_ms)
        })
    }

    async fn run_queue(&self) -> Result<(), String> {
        while !self.paused.get() && self.next_to_run(&self.chain.borrow()).is_some() {
            let _guard = self.store.lock(Lock::Execution).await?;
            let next = self.update(|chain| {
                let transaction = self.next_to_run(chain)?;
                Some((chain.epoch, chain.invocation(transaction, Mode::Write), transaction.clone()))
            });
            let Some((epoch, invocation, transaction)) = next.await? else { continue };
            let oracle = self.oracle(&invocation, transaction.ruling).await?;
            let leader = self.leader.borrow().clone();
            let mut agreement = consensus::agree(&invocation, &oracle, &leader, transaction.rotations).await;
            let notes = oracle.notes();
            if oracle.has_aborted() {
                let retry_at_ms = self.world.now_ms() + RETRY_MS;
                self.outages.borrow_mut().insert(transaction.id, Outage { notes, retry_at_ms });
                continue;
            }
            self.outages.borrow_mut().remove(&transaction.id);
            let decide = |chain: &mut Chain| {
                // A reset while the validators were out takes the transaction with it.
                if chain.epoch == epoch {
                    chain.decide(transaction.id, &mut agreement, notes, self.world.now_ms());
                }
            };
            self.update(decide).await?;
        }
        Ok(())
    }

    pub(crate) async fn oracle(
        &self,
        call: &Invocation,
        ruling: Option<Ruling>,
    ) -> Result<LiveOracle<'_>, String> {
        let judge = match ruling {
            Some(ruling) => Judge::Hand(ruling),
            None => self.store.model().await?.map_or(Judge::Checker, Judge::Model),
        };
        Ok(LiveOracle::new(
            &*self.world,
            &self.config.web,
            call.reader(),
            Beacon { time: self.time(&self.chain.borrow()), relays_down: self.relays_down.get() },
            judge,
            self.config.kind.is_studio(),
            self.stop.watch(),
        ))
    }

    pub(crate) fn finality_ms(&self) -> u64 {
        self.config.finality_ms.unwrap_or(self.config.kind.finality_ms())
    }

    pub(crate) fn time(&self, chain: &Chain) -> u64 {
        chain.time(self.world.now_ms())
    }

    /// Changes the chain as it stands in the journal, and saves the change before anyone can see it.
    pub(crate) async fn update<T>(&self, change: impl FnOnce(&mut Chain) -> T) -> Result<T, String> {
        let _guard = self.store.lock(Lock::Journal).await?;
        self.catch_up().await.map_err(|reason| OpenError::Unreadable(reason).to_string())?;
        let result = change(&mut self.chain.borrow_mut());
        self.save().await?;
        Ok(result)
    }

    async fn catch_up(&self) -> Result<(), String> {
        let from_start = self.stale.replace(true);
        let records = self.store.read(from_start).await?;
        records.iter().try_for_each(|record| self.chain.borrow_mut().replay(record))?;
        self.stale.set(false);
        Ok(())
    }

    async fn save(&self) -> Result<(), String> {
        let Some((record, replaces_all)) = self.chain.borrow_mut().take_unsaved() else { return Ok(()) };
        let saved = self.store.append(record, replaces_all).await;
        self.stale.set(saved.is_err());
        saved.map_err(|reason| format!("The sandbox could not save its data: {reason}."))
    }
}
