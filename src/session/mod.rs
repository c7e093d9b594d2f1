//! The app's state, as signals over `workflow`, and the browser's side of that crate. Get it with [`use_session`].
//!
//! Methods that return state are reactive: a view or effect that calls them follows their changes.
//! A session keeps its network for as long as the page lives; choosing another one reloads the page.

mod accounts;
mod burners;
mod forges;
mod history;
mod outbox;
mod perform;
mod place;
mod preferences;
mod questions;
mod reading;
mod sandbox;

mod signer;
mod succession;
mod sync;
mod transport;
mod wallet;

use std::rc::Rc;

use alloy_primitives::Address;
use client::{Client, Contract, Docket, Lineage, Node, Scope};
use escrow::Time;
use leptos::prelude::*;
use workflow::outbox::Entry;
use workflow::sandbox::Info;
use workflow::sync::{Connection, Funds, Syncer};

pub(crate) use self::accounts::Actor;
pub(crate) use self::burners::{Burners, ROLES, load_keys};
pub(crate) use self::outbox::Visitor;
pub(crate) use self::perform::{complaint, stopped};
pub(crate) use self::place::{Fault, Place, parse_endpoint};
use self::preferences::Preferences;
pub(crate) use self::reading::{Load, Reading};

pub(crate) use self::questions::{Question, Questions};
pub(crate) use self::sandbox::{Judge, address_key};
pub(crate) use self::signer::load_signer;
use self::signer::{Errand, run};
pub(crate) use self::transport::fetch_bytes;
use self::transport::{Link, SandboxWorker};
use self::wallet::Connected;
pub(crate) use self::wallet::Offered;
use crate::browser::storage::{Store, own_key};
use crate::browser::{self, listen, property, sleep, spawn, wall_clock};

/// A handle that is free to copy into closures.
#[derive(Clone, Copy)]
pub(crate) struct Session(&'static State);

pub(crate) struct State {
    pub(crate) place: Place,
    /// False while only a link vouches for the place.
    pub(crate) is_familiar: RwSignal<bool>,
    pub(crate) node: RwSignal<Option<Node>>,
    pub(crate) contract: Memo<Option<Address>>,
    pub(crate) sandbox: RwSignal<Option<Info>>,
    pub(crate) connection: RwSignal<Connection>,
    /// The cases' summaries, newest first, and the contract's overview.
    pub(crate) docket: RwSignal<Docket>,
    /// While this is off, only `own_part` of the docket is read.
    pub(crate) needs_whole_docket: RwSignal<bool>,
    /// What the Account screen shows.
    pub(crate) own_part: RwSignal<Scope>,
    /// The deployments before this one, once they have been read.
    pub(crate) lineage: RwSignal<Lineage>,

    pub(crate) actor: RwSignal<Option<Actor>>,
    pub(crate) uses_burners: RwSignal<bool>,
    pub(crate) wallets: RwSignal<Vec<Offered>>,
    pub(crate) wallet: RwSignal<Option<Connected>>,
    burners: RwSignal<Option<Burners>>,
    acting: Memo<Option<Address>>,
    funds: RwSignal<Vec<Funds>>,

    /// This browser's transactions on this network, newest first.
    pub(crate) history: RwSignal<Vec<Entry>>,

    pub(crate) preferences: Preferences,
    pub(crate) questions: Questions,
    /// A failure that belongs to no screen. It stays until dismissed.
    pub(crate) alert: RwSignal<Option<String>>,
    pub(crate) announcement: RwSignal<Option<String>>,
    /// Where the frame should go next.
    pub(crate) destination: RwSignal<Option<String>>,

    /// Moves on every few seconds while the tab is visible.
    pub(crate) wall_clock: RwSignal<Time>,
    /// How far the chain's clock is ahead of the wall clock.
    clock_lead: RwSignal<Time>,
    /// Fires when readings may be out of date.
    changed: Trigger,
    open_reads: StoredValue<u32>,
    syncer: StoredValue<Option<&'static Syncer>, LocalStorage>,
    client: StoredValue<Client, LocalStorage>,
    deployment: StoredValue<Option<Contract>, LocalStorage>,
    owner: Owner,
}

impl std::ops::Deref for Session {
    type Target = State;

    fn deref(&self) -> &State {
        self.0
    }
}

pub(crate) fn use_session() -> Session {
    expect_context()
}

impl Session {
    /// Reads what the browser has stored, and starts to follow the network.
    pub(crate) fn open(saved: Result<Option<Burners>, String>) -> Self {
        let (place, link_problem) = Place::current();
        place.name_in_links();
        let link = if place.is_in_browser() { Link::Worker(SandboxWorker::start()) } else { Link::Http };
        let (stored_burners, burner_problem) = saved.map_or_else(|why| (None, Some(why)), |own| (own, None));
        let (sandbox, actor) = (RwSignal::new(None::<Info>), RwSignal::new(Actor::remembered()));
        let (burners, wallet) = (RwSignal::new(stored_burners), RwSignal::new(None::<Connected>));
        let named = place.contract();
        let session = Self(Box::leak(Box::new(State {
            is_familiar: RwSignal::new(place.is_familiar()),
            node: RwSignal::new(None),
            contract: Memo::new(move |_| named.or(sandbox.read().as_ref().map(|sandbox| sandbox.contract))),
            sandbox,
            connection: RwSignal::new(Connection::Opening),
            docket: RwSignal::default(),
            needs_whole_docket: RwSignal::new(true),
            own_part: RwSignal::new(Scope::of([])),
            lineage: RwSignal::default(),
            actor,
            uses_burners: RwSignal::new(Store::Browser.get(accounts::USES_BURNERS).is_some()),
            wallets: RwSignal::default(),
            wallet,
            burners,
            acting: Memo::new(move |_| match actor.get()? {
                Actor::Burner(role) => burners.read().as_ref()?.key(role).map(client::Key::address),
                Actor::Wallet => wallet.read().as_ref().map(|wallet| wallet.address),
            }),
            funds: RwSignal::default(),
            history: RwSignal::default(),

            preferences: Preferences::load(),
            questions: Questions::default(),
            alert: RwSignal::new(link_problem.or(burner_problem)),
            announcement: RwSignal::new(None),
            destination: RwSignal::new(None),
            wall_clock: RwSignal::new(wall_clock()),
            clock_lead: RwSignal::new(0),
            changed: Trigger::new(),
            open_reads: StoredValue::new(0),
            syncer: StoredValue::new_local(None),
            client: StoredValue::new_local(Client::new(Rc::new(link), place.network())),
            deployment: StoredValue::new_local(None),
            owner: Owner::current().expect("a session opens inside the app"),
            place,
        })));
        session.follow_network();
        if session.place.is_in_browser() {
            if actor.get_untracked() == Some(Actor::Wallet) {
                actor.set(session.uses_burners.get_untracked().then_some(Actor::Burner(0)));
            }
        } else {
            session.discover_wallets();
        }
        spawn(session.load_history());
        session.follow_other_tabs();
        session
    }

    pub(crate) fn client(self) -> Client {
        self.client.get_value()
    }

    /// The chain's time, which a sandbox can move. Hand this to the rules.
    pub(crate) fn now(self) -> Time {
        self.wall_clock.track();
        wall_clock().saturating_add(self.clock_lead.get())
    }

    fn set_clock(self, chain_time: Time) {
        let lead = chain_time.saturating_sub(wall_clock());
        // A second either way is only the reply's time in flight.
        if lead.abs_diff(self.clock_lead.get_untracked()) > 1 {
            self.clock_lead.set(lead);
        }
    }

    /// Whether the contract is an original ProofWorks deployment, which takes no actions from here.
    pub(crate) fn is_read_only(self) -> bool {
        self.docket.read().is_original()
    }

    /// Whether the contract is of an earlier version, which has no races, no linking and no whole ledger.
    pub(crate) fn has_other_rules(self) -> bool {
        self.docket.read().has_other_rules()
    }

    /// Asks in a dialog, and says whether the user agreed.
    pub(crate) async fn confirm(self, question: Question) -> bool {
        self.questions.ask(question).await
    }

    /// Goes to a path of this site, such as `/case/3`.
    pub(crate) fn go(self, path: &str) {
        self.destination.set(Some(path.into()));
    }

    /// Says something on the status line for a few seconds.
    pub(crate) fn announce(self, text: String) {
        self.announce_for(text, 4000);
    }

    fn announce_for(self, text: String, milliseconds: u32) {
        self.announcement.set(Some(text.clone()));
        spawn(async move {
            sleep(milliseconds).await;
            self.announcement.update(|shown| drop(shown.take_if(|shown| *shown == text)));
        });
    }

    /// Runs a task in the background. If it fails, the frame says why.
    pub(crate) fn attempt(self, task: impl Future<Output = Result<(), String>> + 'static) {
        self.alert.set(None);
        spawn(async move {
            if let Err(why) = task.await {
                self.alert.set(Some(why));
            }
        });
    }

    /// Adopts the place that a link led to.
    pub(crate) fn trust_place(self) -> Result<(), String> {
        self.place.trust()?;
        self.is_familiar.set(true);
        self.note_lineage();
        self.refresh();
        Ok(())
    }

    fn follow_other_tabs(self) {
        listen(&window(), "storage", move |event| {
            let key = property(&event, "key").as_string().unwrap_or_default();
            match own_key(&key).unwrap_or_default() {
                burners::STORED => {
                    return spawn(async move {
                        self.burners.set(Burners::saved().await.ok().flatten());
                        self.refresh_if_visible();
                    });
                }
                accounts::USES_BURNERS => self.uses_burners.set(true),
                key => {
                    let name = key.strip_prefix(&self.history_prefix());
                    return name.into_iter().for_each(|name| spawn(run(self, Errand::Reload(name.into()))));
                }
            }
            self.refresh_if_visible();
        });
    }

    fn refresh_if_visible(self) {
        if !browser::is_hidden() {
            self.refresh();
        }
    }
}
