//! Who signs: a key held here, or an injected wallet.

use std::fmt;
use std::rc::Rc;

use alloy_primitives::{Address, B256, Signature, hex};
use alloy_signer::k256::ecdsa::hazmat::SignPrimitive;
use alloy_signer::k256::sha2::Sha256;
use alloy_signer_local::PrivateKeySigner;
use serde_json::json;

use crate::rpc::json::Json;
use crate::rpc::jsonrpc::count;
use crate::{Client, Error, NodeFamily, Pending, Result};

/// EIP-1193's code for a request that the user turned down.
const USER_REJECTED: i64 = 4001;

/// A private key. `Debug` shows only its address.
#[derive(Clone)]
pub struct Key(PrivateKeySigner);

impl Key {
    pub fn random() -> Self {
        Self(PrivateKeySigner::random())
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let signer = (bytes.len() == 32).then(|| PrivateKeySigner::from_slice(bytes).ok());
        // The message must not repeat the text, which may be a real key with a slip in it.
        let invalid = || Error::Signer("A private key is 64 hex digits, with or without 0x.".into());
        signer.flatten().map(Self).ok_or_else(invalid)
    }

    /// Reads 64 hex digits, with or without `0x`, quotes or surrounding space.
    pub fn parse(text: &str) -> Result<Self> {
        let text = text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '"' | '\'' | '\u{feff}'));
        Self::from_bytes(&hex::decode(text.to_ascii_lowercase()).unwrap_or_default())
    }

    pub fn address(&self) -> Address {
        self.0.address()
    }

    /// The secret itself.
    pub fn to_bytes(&self) -> B256 {
        self.0.to_bytes()
    }

    /// The secret itself, as text that [`Key::parse`] reads.
    pub fn export(&self) -> String {
        hex::encode_prefixed(self.to_bytes())
    }

    /// `salt` is RFC 6979's additional data: another gives another valid signature, and so another transaction hash.
    pub(crate) fn sign(&self, hash: &B256, salt: &[u8]) -> Result<Signature> {
        match self
            .0
            .credential()
            .as_nonzero_scalar()
            .try_sign_prehashed_rfc6979::<Sha256>(&hash.0.into(), salt)
        {
            Ok((signature, Some(recovery))) => Ok((signature, recovery).into()),
            _ => Err(Error::Signer("The key could not sign.".into())),
        }
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Key({})", self.address())
    }
}

/// An EIP-1193 provider's error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WalletError {
    pub code: i64,
    pub message: String,
}

impl From<WalletError> for Error {
    fn from(error: WalletError) -> Self {
        match error.code {
            USER_REJECTED => Self::Declined,
            _ => Self::Signer(format!("The wallet answered: {}", error.message)),
        }
    }
}

/// An EIP-1193 provider.
pub trait Wallet {
    /// `provider.request({method, params})`. The parameters and the result are JSON text.
    fn request<'a>(&'a self, method: &'a str, params: String) -> Pending<'a, Result<String, WalletError>>;
}

#[derive(Clone)]
pub enum Account {
    Key(Key),
    Wallet { address: Address, wallet: Rc<dyn Wallet> },
}

impl Account {
    /// Asks the wallet for its current account, which may open a prompt.
    pub async fn connect(wallet: Rc<dyn Wallet>) -> Result<Self> {
        let address = first_account(&*wallet, "eth_requestAccounts").await?;
        let address = address.ok_or_else(|| Error::Signer("The wallet shared no account.".into()))?;
        Ok(Self::Wallet { address, wallet })
    }

    pub fn address(&self) -> Address {
        match self {
            Self::Key(key) => key.address(),
            Self::Wallet { address, .. } => *address,
        }
    }
}

impl Client {
    /// Brings the wallet onto this chain, adding the chain if the wallet does not know it.
    pub async fn switch_wallet(&self, wallet: &dyn Wallet) -> Result<()> {
        let expected = self.node().await?.chain_id;
        if wallet_chain(wallet).await? == expected {
            return Ok(());
        }
        let switch = || {
            wallet.request(
                "wallet_switchEthereumChain",
                json!([{ "chainId": format!("{expected:#x}") }]).to_string(),
            )
        };
        match switch().await {
            // Wallets differ in the code that they give for a chain they do not know.
            Err(error) if error.code != USER_REJECTED => {
                wallet.request("wallet_addEthereumChain", self.chain_parameters(expected)).await?;
                switch().await?
            }
            other => other?,
        };
        match wallet_chain(wallet).await? {
            found if found == expected => Ok(()),
            found => Err(Error::WrongChain { expected, found }),
        }
    }

    /// Checks, just before a signature, that the wallet is still on this chain and this account.
    pub(crate) async fn ready_wallet(&self, wallet: &dyn Wallet, address: Address) -> Result<()> {
        self.switch_wallet(wallet).await?;
        if first_account(wallet, "eth_accounts").await? != Some(address) {
            return Err(Error::Signer(format!("The wallet is no longer on {address}. Nothing was sent.")));
        }
        self.check_wallets_testnet(wallet).await
    }

    /// Two testnets have one chain id, and value sent to an address that holds no code would be lost.
    async fn check_wallets_testnet(&self, wallet: &dyn Wallet) -> Result<()> {
        let node = self.node().await?;
        if node.kind != NodeFamily::Testnet {
            return Ok(());
        }
        let code = wallet
            .request("eth_getCode", json!([node.consensus.main.to_string(), "latest"]).to_string())
            .await?;
        if Json(&code).bytes().is_none_or(|code| code.is_empty()) {
            return Err(Error::Signer(format!(
                "The wallet is on another chain that also has the id {}. In the wallet, set that network's RPC to {}. \
                 Nothing was sent.",
                node.chain_id,
                self.network().chain_rpc()
            )));
        }
        Ok(())
    }

    fn chain_parameters(&self, chain_id: u64) -> String {
        let network = self.network();
        let mut chain = json!({
            "chainId": format!("{chain_id:#x}"),
            "chainName": format!("GenLayer {}", network.name),
            "rpcUrls": [network.chain_rpc()],
            "nativeCurrency": { "name": "GEN Token", "symbol": "GEN", "decimals": 18 },
        });
        if let Some(explorer) = &network.explorer {
            chain["blockExplorerUrls"] = json!([explorer]);
        }
        json!([chain]).to_string()
    }
}

async fn first_account(wallet: &dyn Wallet, method: &str) -> Result<Option<Address>> {
    let accounts = wallet.request(method, "[]".into()).await?;
    Ok(Json(&accounts).items().first().and_then(|account| account.parse()))
}

async fn wallet_chain(wallet: &dyn Wallet) -> Result<u64> {
    count(Ok(wallet.request("eth_chainId", "[]".into()).await?))
}
