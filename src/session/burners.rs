//! Five keys made in the browser, one for each role, so that a visitor with no wallet can try everything.

use alloy_primitives::Address;
use client::Key;
use leptos::prelude::*;
use wasm_split_helpers::wasm_split;
use workflow::sync::ALLOWANCE;

use super::{Actor, Session};
use crate::browser::lock;
use crate::browser::part::Loaded;
use crate::browser::storage::{Store, from_document, to_document};

pub(super) const STORED: &str = "burners";

/// The roles, in the order in which their keys are stored.
pub(crate) const ROLES: [&str; 5] = ["Creator", "Worker", "Juror 1", "Juror 2", "Juror 3"];

/// One key for each of [`ROLES`], all different.
#[derive(Clone)]
pub(crate) struct Burners(Vec<Key>);

/// What needs the curve, which a visitor without burners does not download.
pub(crate) struct Keys {
    load: fn() -> Result<Option<Burners>, String>,
    random: fn() -> Burners,
}

#[wasm_split(accounts, fallible)]
pub(crate) fn load_keys() -> Loaded<Keys> {
    Ok(Keys { load: Burners::load, random: Burners::random })
}

impl Burners {
    /// As [`Burners::load`], for code in the first load.
    pub(crate) async fn saved() -> Result<Option<Self>, String> {
        if Self::stored().is_none() { Ok(None) } else { (load_keys().await?.load)() }
    }

    pub(crate) fn random() -> Self {
        Self(ROLES.iter().map(|_| Key::random()).collect())
    }

    fn from_keys(keys: &[String]) -> Option<Self> {
        let burners = Self(keys.iter().map(|key| Key::parse(key).ok()).collect::<Option<_>>()?);
        let addresses = burners.addresses();
        let distinct = addresses.iter().enumerate().all(|(at, address)| !addresses[..at].contains(address));
        (addresses.len() == ROLES.len() && distinct).then_some(burners)
    }

    /// Reads what [`Burners::export`] wrote.
    pub(crate) fn import(text: &str) -> Result<Self, String> {
        let burners = from_document(normalize::text::trim(text)).and_then(|keys| Self::from_keys(&keys));
        burners.ok_or_else(|| {
            "This is not a burner export. Paste the whole file, which holds five different keys.".into()
        })
    }

    /// The secret keys, in the format in which they are stored.
    pub(crate) fn export(&self) -> String {
        to_document(&self.0.iter().map(Key::export).collect::<Vec<_>>())
    }

    /// The stored text, whether or not it can be read.
    pub(crate) fn stored() -> Option<String> {
        Store::Browser.get(STORED)
    }

    pub(crate) fn load() -> Result<Option<Self>, String> {
        let unreadable = |_| "The saved burner keys are damaged or come from a newer version. They have been left as they are; Settings can export or replace them.";
        Ok(Self::stored().map(|text| Self::import(&text)).transpose().map_err(unreadable)?)
    }

    pub(crate) fn addresses(&self) -> Vec<Address> {
        self.0.iter().map(Key::address).collect()
    }

    pub(crate) fn jurors(&self) -> Vec<Address> {
        self.addresses().split_off(2)
    }

    pub(super) fn key(&self, role: usize) -> Option<&Key> {
        self.0.get(role)
    }
}

impl Session {
    /// The saved burners, made now if there are none. Two tabs that ask at once get the same ones.
    pub(crate) async fn ensure_burners(self) -> Result<Burners, String> {
        let keys = load_keys().await?;
        let _only_tab = lock::acquire(STORED).await?;
        let burners = (keys.load)()?.unwrap_or_else(keys.random);
        Store::Browser.set(STORED, &burners.export())?;
        self.burners.set(Some(burners.clone()));
        Ok(burners)
    }

    pub(crate) async fn use_burners(self) -> Result<(), String> {
        self.ensure_burners().await?;
        self.act_as(Actor::Burner(0));
        self.refresh();
        Ok(())
    }

    /// Puts other keys in place of the saved ones, which are set aside, never erased. Ask the user first.
    pub(crate) async fn replace_burners(self, burners: Burners) -> Result<(), String> {
        let _only_tab = lock::acquire(STORED).await?;
        Store::Browser.set_aside(STORED)?;
        Store::Browser.set(STORED, &burners.export())?;
        self.burners.set(Some(burners));
        self.act_as(Actor::Burner(0));
        self.refresh();
        Ok(())
    }

    /// Asks the faucet of a Studio or a sandbox for GEN.
    pub(crate) async fn fund(self, addresses: Vec<Address>) -> Result<(), String> {
        self.client().faucet(&addresses, ALLOWANCE).await.map_err(|error| error.to_string())?;
        self.refresh();
        Ok(())
    }
}
