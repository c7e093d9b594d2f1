use alloy_primitives::{Address, B256, address};

const BRADBURY_RPC: &str = "https://rpc.bradbury.genlayer.com";

/// The EVM contracts through which a network takes transactions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Consensus {
    pub main: Address,
    pub data: Address,
    pub fee_manager: Address,
    pub transaction_manager: Address,
}

impl Consensus {
    /// The same on every Studio, which has neither manager.
    pub const STUDIO: Self = Self {
        main: address!("0xb7278A61aa25c888815aFC32Ad3cC52fF24fE575"),
        data: address!("0x88B0F18613Db92Bf970FfE264E02496e20a74D16"),
        fee_manager: Address::ZERO,
        transaction_manager: Address::ZERO,
    };

    /// Bradbury Phase 3.
    pub const BRADBURY: Self = Self {
        main: address!("0x0f4F0e05475723790E4a2ed0598370783C300926"),
        data: address!("0x2247b85b7ca7fb1Fea990b4aFAB4328D9c597f28"),
        fee_manager: address!("0x8E8B6194020dB1CbEf9C6c9dcFeE8FfF1e5E33c3"),
        transaction_manager: address!("0x0D0bb0B33A0A781385E148286B0F12F6C085942e"),
    };
}

/// Where a chain is. What it speaks is detected: see [`Node`](crate::Node).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Network {
    /// `sandbox`, `localnet`, `studionet`, `bradbury` or `custom`.
    pub id: &'static str,
    pub name: &'static str,
    pub rpc: String,
    /// The host for `eth_*` methods, where that is not `rpc`.
    pub chain_rpc: Option<String>,
    /// A node that reports another chain id is refused.
    pub chain_id: Option<u64>,
    pub explorer: Option<String>,
    /// A testnet's consensus contracts, where they are known beforehand.
    pub testnet: Option<Consensus>,
    /// The contract that names them on any other testnet. Several share one chain, and no node says which it serves.
    pub address_manager: Option<Address>,
}

impl Network {
    /// The original ProofWorks contract on Studionet, which can be read but not written.
    pub const ORIGINAL_ON_STUDIONET: Address = address!("0x541031b4574cDE16c93c2b580Bc1Da763a3efbc7");

    /// Where testnet GEN comes from.
    pub const TESTNET_FAUCET: &str = "https://testnet-faucet.genlayer.foundation";

    pub fn custom(rpc: &str) -> Self {
        Self {
            id: "custom",
            name: "Custom RPC",
            rpc: rpc.into(),
            chain_rpc: None,
            chain_id: None,
            explorer: None,
            testnet: (rpc.trim_end_matches('/') == BRADBURY_RPC).then_some(Consensus::BRADBURY),
            address_manager: None,
        }
    }

    /// A node that the user names, with the AddressManager of the testnet that it serves, if it is one.
    pub fn custom_testnet(rpc: &str, address_manager: Option<Address>) -> Self {
        Self { address_manager, ..Self::custom(rpc) }
    }

    /// A sandbox in this process or tab. Its transport ignores the URL.
    pub fn sandbox() -> Self {
        Self { id: "sandbox", name: "Sandbox", ..Self::custom("sandbox") }
    }

    /// `proofworks node`, or a GenLayer Studio on this machine.
    pub fn localnet() -> Self {
        Self { id: "localnet", name: "Local node", ..Self::custom("http://127.0.0.1:4000/api") }
    }

    pub fn studionet() -> Self {
        Self {
            id: "studionet",
            name: "Studionet",
            chain_id: Some(61999),
            explorer: Some("https://explorer-studio.genlayer.com".into()),
            ..Self::custom("https://studio.genlayer.com/api")
        }
    }

    pub fn bradbury() -> Self {
        Self {
            id: "bradbury",
            name: "Bradbury",
            chain_rpc: Some("https://rpc.testnet-chain.genlayer.com".into()),
            chain_id: Some(4221),
            explorer: Some("https://scan.bradbury.genlayer.com".into()),
            ..Self::custom(BRADBURY_RPC)
        }
    }

    pub fn presets() -> [Self; 4] {
        [Self::sandbox(), Self::localnet(), Self::studionet(), Self::bradbury()]
    }

    pub fn preset(id: &str) -> Option<Self> {
        Self::presets().into_iter().find(|preset| preset.id.eq_ignore_ascii_case(id.trim()))
    }

    /// The host for `eth_*` methods, which is also the one to give a wallet.
    pub(crate) fn chain_rpc(&self) -> &str {
        self.chain_rpc.as_deref().unwrap_or(&self.rpc)
    }

    pub fn transaction_link(&self, id: B256) -> Option<String> {
        Some(format!("{}/tx/{id}", self.explorer.as_ref()?))
    }
}
