//! What a successor starts with, unless its deployer says otherwise.

use alloy_primitives::Address;
use client::{Client, Contract};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replacing {
    /// The predecessor's roster.
    pub jurors: Vec<Address>,
    /// The predecessor's if the deployer owns that, and otherwise the deployer.
    pub treasury: Address,
    /// To be shown before the deployer confirms.
    pub warnings: Vec<String>,
}

/// Fails unless a ProofWorks contract of format 1 or 2 is at `predecessor`.
pub async fn replacing(
    client: &Client,
    deployer: Address,
    predecessor: Address,
) -> client::Result<Replacing> {
    let registry = Contract::new(client.clone(), predecessor).check_as_predecessor().await?.registry;
    let is_own = registry.owner == deployer;
    let not_own = (!is_own).then(|| {
        format!(
            "The predecessor's owner is {}, not this account. Only that owner can retire it.",
            registry.owner
        )
    });
    let retired = registry.successor.map(|successor| {
        format!(
            "The predecessor is retired in favour of {successor}. To keep the records that were earned there too, name that one instead."
        )
    });
    Ok(Replacing {
        jurors: registry.roster,
        treasury: if is_own { registry.treasury } else { deployer },
        warnings: not_own.into_iter().chain(retired).collect(),
    })
}
