//! Which network and contract a tab talks to: from a link, else from settings, else from the build.

use alloy_primitives::Address;
use client::Network;
use leptos::prelude::window;
use web_sys::{Url, UrlSearchParams};

use crate::browser::storage::Store;
use crate::browser::{carry_in_links, listen, page_in_view, replace_address, url_encoded, with_query};

/// Every place that the user chose, the current one first.
const SAVED: &str = "places";
/// The place that a link pointed this tab at.
const LINKED: &str = "link";
/// Starts a key for each place in the line of a contract that the user trusts. It holds that contract's address.
const LATER: &str = "later.";
/// Those among them that the user trusts too.
const TRUSTED: &str = "earlier-places";
/// The parts of a link that name a place.
const PARAMETERS: [&str; 4] = ["network", "rpc", "address_manager", "contract"];

/// A network and a contract on it, checked and in one spelling.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Place {
    /// A preset's id, or `custom`.
    pub(crate) network: String,
    /// Empty unless the network is `custom`.
    pub(crate) rpc: String,
    /// Empty unless the network is `custom` and a testnet.
    pub(crate) address_manager: String,
    /// Empty where the sandbox names its own, or none is deployed yet.
    pub(crate) contract: String,
}

/// Which part of a place is wrong, with a sentence for the user.
pub(crate) enum Fault {
    Rpc(String),
    AddressManager(String),
    Contract(String),
}

impl Place {
    pub(crate) fn parse(
        network: &str,
        rpc: &str,
        address_manager: &str,
        contract: &str,
    ) -> Result<Self, Fault> {
        let (network, rpc) = match Network::preset(network) {
            Some(preset) => (preset.id, String::new()),
            None if rpc.trim().is_empty() && network != "custom" => {
                return Err(Fault::Rpc("The networks are sandbox, localnet, studionet and bradbury.".into()));
            }
            None => ("custom", parse_endpoint(rpc).map_err(Fault::Rpc)?),
        };
        let address_manager = if network == "custom" { address_manager } else { "" };
        let contract = if network == "sandbox" { "" } else { contract };
        Ok(Self {
            network: network.into(),
            rpc,
            address_manager: optional_address(address_manager).map_err(Fault::AddressManager)?,
            contract: optional_address(contract).map_err(Fault::Contract)?,
        })
    }

    fn sandbox() -> Self {
        let [rpc, address_manager, contract] = Default::default();
        Self { network: "sandbox".into(), rpc, address_manager, contract }
    }

    /// The original ProofWorks deployment, which is read-only.
    pub(crate) fn original() -> Self {
        Self {
            network: "studionet".into(),
            contract: Network::ORIGINAL_ON_STUDIONET.to_string(),
            ..Self::sandbox()
        }
    }

    /// What whoever built the site chose.
    pub(crate) fn built_in() -> Self {
        let [network, rpc, address_manager, contract] = [
            option_env!("PROOFWORKS_NETWORK"),
            option_env!("PROOFWORKS_RPC"),
            option_env!("PROOFWORKS_ADDRESS_MANAGER"),
            option_env!("PROOFWORKS_CONTRACT"),
        ]
        .map(Option::unwrap_or_default);
        Self::parse(network, rpc, address_manager, contract).unwrap_or_else(|_| Self::sandbox())
    }

    pub(crate) fn saved() -> Vec<Self> {
        let queries = Store::Browser.load(SAVED).unwrap_or_default();
        queries.iter().filter_map(|query| Self::in_query(query)?.ok()).collect()
    }

    /// The place for this page load, and why a link in the address bar was not followed, if so.
    pub(crate) fn current() -> (Self, Option<String>) {
        let problem = match Self::in_query(&window().location().search().unwrap_or_default()) {
            Some(Ok(place)) => {
                place.hold_for_tab();
                return (place, None);
            }
            Some(Err(Fault::Rpc(why) | Fault::AddressManager(why) | Fault::Contract(why))) => {
                Some(format!("This link was not followed. {why}"))
            }
            None => Store::Browser.load(SAVED).err(),
        };
        let linked = Store::Tab.get(LINKED).and_then(|query| Self::in_query(&query)?.ok());
        (linked.into_iter().chain(Self::saved()).next().unwrap_or_else(Self::built_in), problem)
    }

    /// Whether a query string names a place that makes no sense.
    pub(crate) fn is_misnamed_in(query: &str) -> bool {
        matches!(Self::in_query(query), Some(Err(_)))
    }

    /// Has the address bar and every link name this place, unless it is where they lead anyway.
    pub(super) fn name_in_links(&self) {
        if *self == Self::built_in() {
            return;
        }
        carry_in_links(self.query());
        if Self::in_query(&window().location().search().unwrap_or_default()).is_none() {
            replace_address(&self.link_to(&page_in_view()));
        }
    }

    fn in_query(query: &str) -> Option<Result<Self, Fault>> {
        let query = UrlSearchParams::new_with_str(query).ok()?;
        let [mut network, mut rpc, mut address_manager, contract] =
            PARAMETERS.map(|name| query.get(name).unwrap_or_default());
        if network.is_empty() && rpc.is_empty() {
            if contract.is_empty() {
                return None;
            }
            Self { network, rpc, address_manager, .. } = Self::built_in();
            if network == "sandbox" {
                return Some(Err(Fault::Rpc("It names a contract but no network.".into())));
            }
        }
        Some(Self::parse(if rpc.is_empty() { &network } else { "custom" }, &rpc, &address_manager, &contract))
    }

    fn hold_for_tab(&self) {
        let _ = Store::Tab.set(LINKED, &self.query());
    }

    /// Makes the page in view name this place, so that Back returns to it after a link has led the tab to another.
    pub(crate) fn mark_way_back(&self) {
        let place = self.clone();
        replace_address(&self.link_to(&page_in_view()));
        // The browser may bring the page back as it was, without loading it.
        listen(&window(), "pageshow", move |_| place.hold_for_tab());
    }

    /// Another contract on the same network.
    pub(crate) fn with_contract(&self, contract: Address) -> Self {
        Self { contract: contract.to_string(), ..self.clone() }
    }

    /// Whether the user or the site's builder chose this place, and not only the author of a link. Trust never passes
    /// along a line of deployments, since a contract can name any other.
    pub(crate) fn is_familiar(&self) -> bool {
        [Self::sandbox(), Self::original(), Self::built_in()].contains(self)
            || Self::saved().contains(self)
            || Store::Browser.load(TRUSTED).is_ok_and(|trusted| trusted.contains(&self.query()))
    }

    /// The browser opens on it from now on, unless the user has moved on to a later contract.
    pub(super) fn trust(&self) -> Result<(), String> {
        if self.later_contract().is_none() {
            return self.save();
        }
        let mut trusted = Store::Browser.load(TRUSTED)?;
        trusted.push(self.query());
        Store::Browser.save(TRUSTED, &trusted)
    }

    pub(super) fn later_contract(&self) -> Option<Address> {
        Store::Browser.get(&format!("{LATER}{}", self.query()))?.parse().ok()
    }

    pub(super) fn note_later_contract(&self, later: Address) {
        let _ = Store::Browser.set(&format!("{LATER}{}", self.query()), &later.to_string());
    }

    /// Starts the keys of all such notes on this network.
    pub(super) fn later_prefix(&self) -> String {
        format!("{LATER}{}&contract=", Self { contract: String::new(), ..self.clone() }.query())
    }

    /// The node and the contract, in full.
    pub(crate) fn describe(&self) -> String {
        let node = if self.rpc.is_empty() { self.network().name } else { &self.rpc };
        let node = match self.address_manager.as_str() {
            "" => node.into(),
            manager => format!("{node} with the AddressManager {manager}"),
        };
        if self.contract.is_empty() { node } else { format!("contract {} on {node}", self.contract) }
    }

    /// What to tell someone whom a link brought here.
    pub(crate) fn warning(&self) -> String {
        format!(
            "A link pointed this tab at {}, which you have not used before. Whoever runs it decides what you see \
             and can keep what you send.",
            self.describe()
        )
    }

    /// Makes this the place that the browser opens on. Earlier ones stay listed, since they may hold money.
    pub(crate) fn save(&self) -> Result<(), String> {
        let mut places = Store::Browser.load(SAVED)?;
        places.retain(|place| *place != self.query());
        places.insert(0, self.query());
        Store::Browser.save(SAVED, &places)?;
        Self::forget_link();
        Ok(())
    }

    pub(crate) fn forget_link() {
        Store::Tab.remove(LINKED);
    }

    pub(crate) fn network(&self) -> Network {
        Network::preset(&self.network)
            .unwrap_or_else(|| Network::custom_testnet(&self.rpc, self.address_manager.parse().ok()))
    }

    pub(crate) fn contract(&self) -> Option<Address> {
        self.contract.parse().ok()
    }

    /// Whether the chain is the one that runs inside the browser.
    pub(crate) fn is_in_browser(&self) -> bool {
        self.network == "sandbox"
    }

    /// Names the network in storage keys.
    pub(crate) fn scope(&self) -> String {
        url_encoded(if self.rpc.is_empty() { &self.network } else { &self.rpc })
    }

    /// A link to a page of this site (an `href`, with any query and anchor) that brings others to the same contract.
    pub(crate) fn link_to(&self, page: &str) -> String {
        window().location().origin().unwrap_or_default() + &with_query(page, &PARAMETERS, &self.query())
    }

    pub(super) fn query(&self) -> String {
        let network = if self.rpc.is_empty() { "network" } else { "rpc" };
        let contract = if self.contract.is_empty() { "" } else { "&contract=" };
        let manager = if self.address_manager.is_empty() { "" } else { "&address_manager=" };
        format!("{network}={}{manager}{}{contract}{}", self.scope(), self.address_manager, self.contract)
    }
}

/// An address in its one spelling, or nothing for nothing.
fn optional_address(text: &str) -> Result<String, String> {
    if text.trim().is_empty() {
        return Ok(String::new());
    }
    normalize::parse_address(text).map(|address| address.to_string()).map_err(|error| error.to_string())
}

/// Reads the address of a server that the page will call: a node, a model or a stand-in for GitHub.
pub(crate) fn parse_endpoint(text: &str) -> Result<String, String> {
    let is_loopback = |host: &str| matches!(host, "localhost" | "127.0.0.1");
    let text = normalize::text::trim(text);
    let scheme = match text.split([':', '/']).next() {
        _ if text.contains("://") => "",
        Some(host) if is_loopback(&host.to_ascii_lowercase()) => "http://",
        _ => "https://",
    };
    let url = Url::new(&format!("{scheme}{text}")).ok().filter(|_| !text.contains(char::is_whitespace));
    let url = url.ok_or("Enter a full address, such as https://example.org.")?;
    if !url.username().is_empty() || !url.password().is_empty() {
        return Err("Leave the user name and password out of the address.".into());
    }
    if url.protocol() != "https:" && !(url.protocol() == "http:" && is_loopback(&url.hostname())) {
        return Err("Use https. Plain http works only for localhost and 127.0.0.1.".into());
    }
    url.set_hash("");
    Ok(url.href().trim_end_matches('/').to_owned())
}
