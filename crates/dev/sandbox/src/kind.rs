//! The kinds of node that the sandbox can act as.

use std::fmt;
use std::str::FromStr;

use alloy_primitives::{Address, address};
use serde::{Deserialize, Serialize};

use crate::vm::dialect::Dialect;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum NodeKind {
    /// Accepts both protocol generations, with no fees and no limits.
    #[default]
    Sandbox,
    /// Studio v0.121, faults included.
    LegacyStudio,
    /// Studio on protocol v0.6, with fees and message budgets.
    Studio,
    /// A v0.6 testnet node, with gas and a cap on the size of a request.
    Testnet,
}

impl NodeKind {
    pub const ALL: [Self; 4] = [Self::Sandbox, Self::LegacyStudio, Self::Studio, Self::Testnet];

    pub fn name(self) -> &'static str {
        match self {
            Self::Sandbox => "sandbox",
            Self::LegacyStudio => "legacy-studio",
            Self::Studio => "studio",
            Self::Testnet => "testnet",
        }
    }

    pub fn chain_id(self) -> u64 {
        if self == Self::Testnet { 4221 } else { 61127 }
    }

    pub fn dialect(self) -> Dialect {
        if self == Self::LegacyStudio { Dialect::V02 } else { Dialect::V03 }
    }

    /// The address that writes are sent to.
    pub fn consensus_main(self) -> Address {
        match self {
            // Not Bradbury's, so that a client which assumes those fails here as it would on another testnet.
            Self::Testnet => Address::repeat_byte(0xe1),
            _ => address!("0xb7278A61aa25c888815aFC32Ad3cC52fF24fE575"),
        }
    }

    /// Whether it imitates a GenLayer Studio, with its inconveniences.
    pub(crate) fn is_studio(self) -> bool {
        matches!(self, Self::LegacyStudio | Self::Studio)
    }

    /// Whether a call with this value never ends, as on the GenVM that Studio v0.121 was tried with.
    pub(crate) fn hangs_on(self, value: u128) -> bool {
        self == Self::LegacyStudio && value > u64::MAX.into()
    }

    pub(crate) fn charges_fees(self) -> bool {
        matches!(self, Self::Studio | Self::Testnet)
    }

    /// How long a decided transaction waits to be finalized, unless the operator says otherwise.
    pub(crate) fn finality_ms(self) -> u64 {
        if self == Self::Sandbox { 100 } else { 1000 }
    }
}

impl fmt::Display for NodeKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl FromStr for NodeKind {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(text.trim()));
        found.ok_or_else(|| format!("choose one of {}", Self::ALL.map(Self::name).join(", ")))
    }
}
