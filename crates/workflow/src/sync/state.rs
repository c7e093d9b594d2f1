//! What a [`Syncer`] remembers between rounds, and what it needs from a screen.

use std::any::Any;
use std::cell::RefCell;

use alloy_primitives::Address;
use client::{Client, Contract, Docket, Error, Lineage, Node, Pending, Scope};
use escrow::{Time, Wei};
use futures_util::lock::Mutex;

use crate::sandbox::Info;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Connection {
    #[default]
    Opening,
    Live,
    /// The last request failed, for this reason. Whatever was read before still shows.
    Stale(String),
    /// The node answers, and no contract is set.
    NoContract,
}

/// An account that the user can sign for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Holder {
    pub address: Address,
    /// A burner is filled from the faucet, and withdraws its credit, without being asked.
    pub is_burner: bool,
}

/// What an account holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Funds {
    pub address: Address,
    pub balance: Wei,
    /// What the contract owes it, and a withdrawal would send.
    pub credit: Wei,
    /// What earlier deployments say that they owe it.
    pub earlier_credit: Wei,
}

impl Funds {
    /// In this deployment and earlier ones.
    pub fn owed(&self) -> Wei {
        self.credit.saturating_add(self.earlier_credit)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum News {
    Connection(Connection),
    Node(Node),
    Sandbox(Info),
    /// The sandbox is another chain now, to which nothing that is remembered applies. Start a round.
    Reset,
    /// The chain's time.
    Clock(Time),
    /// The docket has changed.
    Rows,
    /// The docket as text, to be kept for [`Syncer::restore`].
    Saved(String),
    /// Whatever else the screen has read may be out of date. Reads that start at once share the round's request.
    Outdated,
    /// The deployments before and after this one. Until it is said, there are none.
    Lineage(Lineage),
    Funds(Vec<Funds>),
    /// A burner has credit to withdraw, here or in an earlier deployment. It is said once for each sum.
    Credit(Funds),
    /// It is time to take up unfinished transactions, and to look at this many that only await finalization.
    Transactions {
        looks: usize,
        chain_has_changed: bool,
    },
}

/// What stays open and shows the chain.
pub trait Screen {
    /// Called before each round, for a chain that has to be started.
    fn start_chain(&self) -> Pending<'_, client::Result<()>>;

    /// The contract, once its address is known.
    fn contract(&self) -> Option<Contract>;

    fn holders(&self) -> Vec<Holder>;

    /// How much of the docket it needs now, besides the holders' cases. When that changes, call [`Syncer::round_if_lacking`].
    fn scope(&self) -> Scope;

    /// Lends the docket, which the screen keeps so that it can be drawn without a copy.
    fn with_docket(&self, borrower: &mut dyn FnMut(&mut Docket));

    /// Keeps other screens with the same burners from the faucet until the result is dropped.
    fn lock_faucet(&self) -> Pending<'_, Result<Box<dyn Any>, String>>;

    fn tell(&self, news: News);
}

pub struct Syncer {
    pub(super) client: Client,
    pub(super) screen: Box<dyn Screen>,
    /// Held for the length of a round.
    pub(super) turn: Mutex<()>,
    pub(super) state: RefCell<State>,
}

#[derive(Default)]
pub(super) struct State {
    pub(super) connection: Connection,
    /// Someone asked for a full round since the last one began.
    pub(super) is_wanted: bool,
    pub(super) began_at: Time,
    pub(super) saved_at: Time,
    /// The last step left rows unread, so the next is due at once.
    pub(super) was_behind: bool,
    pub(super) epoch: Option<u64>,
    pub(super) funds: Vec<Funds>,
    /// The burners for which the faucet has been asked.
    pub(super) funded: Vec<Address>,
    /// The contract probably owes someone, so credits are asked for without waiting for the overview to say so.
    pub(super) expects_credit: bool,
    /// Credits that a burner has been told to withdraw, so that a failure is not repeated for ever.
    pub(super) withdrawals: Vec<(Address, Wei)>,
    pub(super) lineage: Lineage,
    /// 0 if the next round is to read it.
    pub(super) lineage_read_at: Time,
    /// For each holder.
    pub(super) earlier_credits: Vec<(Address, Wei)>,
}

impl Syncer {
    pub fn new(client: Client, screen: impl Screen + 'static) -> Self {
        Self { client, screen: Box::new(screen), turn: Mutex::new(()), state: RefCell::default() }
    }

    /// Shows a saved docket until the first round has a newer one.
    pub fn restore(&self, saved: &str) {
        if let Some(saved) = Docket::load(saved).ok().filter(|_| self.docket(|own| own.overview().is_none()))
        {
            self.screen.tell(News::Clock(self.client.now() + saved.now().saturating_sub(saved.synced_at())));
            self.docket(|own| *own = saved);
            self.screen.tell(News::Rows);
        }
    }

    pub fn take_sandbox(&self, info: Info) {
        let earlier = self.state.borrow_mut().epoch.replace(info.epoch);
        if earlier.is_some_and(|epoch| epoch != info.epoch) {
            self.start_over();
        }
        self.screen.tell(News::Clock(info.time));
        self.screen.tell(News::Sandbox(info));
    }

    /// Forgets all that was read of a sandbox that has been reset.
    pub fn start_over(&self) {
        self.state.borrow_mut().funded.clear();
        self.state.borrow_mut().lineage_read_at = 0;
        self.docket(|docket| *docket = Docket::default());
        self.screen.tell(News::Rows);
        self.screen.tell(News::Reset);
    }

    pub fn fall_behind(&self, error: &Error) {
        self.go_stale(format!("{}.", error.to_string().trim_end_matches('.')));
    }

    pub fn go_stale(&self, reason: String) {
        self.settle_on(Connection::Stale(reason));
    }

    pub(super) fn settle_on(&self, connection: Connection) {
        let earlier = std::mem::replace(&mut self.state.borrow_mut().connection, connection.clone());
        if earlier != connection {
            self.screen.tell(News::Connection(connection));
        }
    }

    pub(super) fn docket<T>(&self, with: impl FnOnce(&mut Docket) -> T) -> T {
        let (mut with, mut result) = (Some(with), None);
        self.screen.with_docket(&mut |docket| result = with.take().map(|with| with(docket)));
        result.expect("a screen lends its docket once")
    }
}
