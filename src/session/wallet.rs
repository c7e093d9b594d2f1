//! Injected wallets: EIP-6963 discovery and EIP-1193 requests.

use std::rc::Rc;

use alloy_primitives::Address;
use client::{Account, Pending, Wallet, WalletError};
use js_sys::{JSON, Promise};
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use wasm_split_helpers::wasm_split;

use super::{Actor, Session, load_signer};
use crate::browser::part::{Loaded, Task};
use crate::browser::storage::Store;
use crate::browser::{listen, message_of, property, spawn};

/// The id of the wallet that was connected last.
const REMEMBERED: &str = "wallet";

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub(crate) type Provider;

    #[wasm_bindgen(method, catch, js_name = request)]
    fn send(this: &Provider, arguments: &JsValue) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(method, catch)]
    fn on(this: &Provider, event: &str, listener: &JsValue) -> Result<(), JsValue>;
}

impl Wallet for Provider {
    fn request<'a>(&'a self, method: &'a str, params: String) -> Pending<'a, Result<String, WalletError>> {
        let answer = async move {
            let arguments = JSON::parse(&format!(r#"{{"method":"{method}","params":{params}}}"#))?;
            let result = JsFuture::from(Promise::resolve(&self.send(&arguments)?)).await?;
            Ok(JSON::stringify(&result)?.as_string().unwrap_or_else(|| "null".into()))
        };
        Box::pin(async move {
            answer.await.map_err(|thrown: JsValue| WalletError {
                code: property(&thrown, "code").as_f64().unwrap_or_default() as i64,
                message: message_of(thrown),
            })
        })
    }
}

/// A wallet that announced itself.
#[derive(Clone, PartialEq)]
pub(crate) struct Offered {
    pub(crate) id: String,
    pub(crate) name: String,
    provider: StoredValue<Provider, LocalStorage>,
}

/// The wallet in use, as it last reported itself.
#[derive(Clone, PartialEq)]
pub(crate) struct Connected {
    pub(crate) wallet: Offered,
    pub(crate) address: Address,
    pub(crate) chain_id: Option<u64>,
}

impl Connected {
    pub(super) fn account(&self) -> Account {
        Account::Wallet { address: self.address, wallet: Rc::new(self.wallet.provider.get_value()) }
    }
}

/// What speaks to a wallet, which a visitor who has connected none does not download.
struct Requests {
    connect: fn(Session, Offered) -> Task<Result<(), String>>,
    read: fn(Session, Offered) -> Task<()>,
}

#[wasm_split(accounts, fallible)]
fn load_requests() -> Loaded<Requests> {
    Ok(Requests {
        connect: |session, wallet| Box::pin(session.ask_to_connect(wallet)),
        read: |session, wallet| Box::pin(session.read_wallet(wallet)),
    })
}

impl Session {
    pub(super) fn discover_wallets(self) {
        listen(&window(), "eip6963:announceProvider", move |event| {
            let detail = property(&event, "detail");
            let [id, name] =
                ["rdns", "name"].map(|key| property(&property(&detail, "info"), key).as_string());
            self.offer(id.unwrap_or_default(), name.unwrap_or_default(), property(&detail, "provider"));
        });
        if let Ok(request) = web_sys::Event::new("eip6963:requestProvider") {
            let _ = window().dispatch_event(&request);
        }
        if self.wallets.read_untracked().is_empty() {
            self.offer("injected".into(), "Browser wallet".into(), property(&window(), "ethereum"));
        }
    }

    fn offer(self, id: String, name: String, provider: JsValue) {
        if !provider.is_object() || self.wallets.read_untracked().iter().any(|known| known.id == id) {
            return;
        }
        let provider: Provider = provider.unchecked_into();
        let wallet =
            Offered { id, name, provider: self.owner.with(|| StoredValue::new_local(provider.clone())) };
        for event in ["accountsChanged", "chainChanged"] {
            let wallet = wallet.clone();
            let changed =
                Closure::<dyn FnMut(JsValue)>::new(move |_| spawn(self.look_at_wallet(wallet.clone())));
            let _ = provider.on(event, &changed.into_js_value());
        }
        self.wallets.write().push(wallet.clone());
        spawn(self.look_at_wallet(wallet));
    }

    /// Takes over the account and chain of the wallet, if it is the chosen one. It never opens a prompt.
    async fn look_at_wallet(self, wallet: Offered) {
        if Store::Browser.get(REMEMBERED).as_ref() != Some(&wallet.id) {
            return;
        }
        match load_requests().await {
            Ok(requests) => (requests.read)(self, wallet).await,
            Err(missing) => self.alert.set(Some(missing.into())),
        }
    }

    async fn read_wallet(self, wallet: Offered) {
        let provider = wallet.provider.get_value();
        let ask = async |method| {
            let answer = provider.request(method, "[]".into()).await.ok()?;
            answer.split('"').nth(1).map(str::to_owned)
        };
        let address = ask("eth_accounts").await.and_then(|text| text.parse::<Address>().ok());
        let chain_id = ask("eth_chainId").await.and_then(|hex| u64::from_str_radix(hex.get(2..)?, 16).ok());
        let before = self.wallet.get_untracked().map(|connected| connected.address);
        self.wallet.set(address.map(|address| Connected { wallet, address, chain_id }));
        if before.is_some() && before != address {
            self.announce(match address {
                Some(address) => format!("The wallet changed its account to {address}."),
                None => "The wallet was locked or disconnected.".into(),
            });
        }
        if before != address {
            self.refresh();
        }
    }

    pub(crate) async fn connect_wallet(self, wallet: Offered) -> Result<(), String> {
        (load_requests().await?.connect)(self, wallet).await
    }

    async fn ask_to_connect(self, wallet: Offered) -> Result<(), String> {
        Account::connect(Rc::new(wallet.provider.get_value())).await.map_err(|error| error.to_string())?;
        Store::Browser.set(REMEMBERED, &wallet.id)?;
        self.read_wallet(wallet).await;
        self.act_as(Actor::Wallet);
        Ok(())
    }

    pub(crate) fn disconnect_wallet(self) {
        Store::Browser.remove(REMEMBERED);
        self.wallet.set(None);
        if self.actor.get_untracked() == Some(Actor::Wallet) {
            self.actor.set(self.uses_burners.get_untracked().then_some(Actor::Burner(0)));
        }
    }

    /// Whether the acting wallet is on another chain than the node.
    pub(crate) fn wallet_is_elsewhere(self) -> bool {
        let own = self.wallet.read().as_ref().and_then(|connected| connected.chain_id);
        let expected = self.node.get().map(|node| node.chain_id);
        self.actor.get() == Some(Actor::Wallet)
            && own.zip(expected).is_some_and(|(own, expected)| own != expected)
    }

    pub(crate) async fn switch_wallet_chain(self) -> Result<(), String> {
        let Some(Connected { wallet, .. }) = self.wallet.get_untracked() else { return Ok(()) };
        let switched =
            (load_signer().await?.switch_wallet)(self.client(), Rc::new(wallet.provider.get_value()));
        switched.await.map_err(|error| error.to_string())?;
        self.look_at_wallet(wallet).await;
        Ok(())
    }
}
