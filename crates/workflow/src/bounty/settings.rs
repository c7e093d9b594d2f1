//! What the workflow file says.

use alloy_primitives::Address;
use escrow::{CaseId, Wei};

use crate::terms::Given;

pub struct Settings {
    /// What the label, or `/bounty` alone, pays in.
    pub reward: Wei,
    /// The most that the account pays into one case, tips included.
    pub cap: Wei,
    /// The same for all its cases in any 30 days.
    pub monthly_cap: Option<Wei>,
    pub label: String,
    pub terms: Given,
    pub site: Site,
}

/// Where the app is hosted.
pub struct Site {
    pub url: String,
    /// A named network. An RPC's URL may hold a secret, so without one the site supplies its own node.
    pub network: Option<String>,
    pub has_badge: bool,
}

impl Site {
    pub(super) fn case(&self, contract: Address, id: CaseId) -> String {
        self.link(&format!("case/{id}?"), contract)
    }

    pub(super) fn collect(&self, contract: Address, id: CaseId, login: &str) -> String {
        self.link(&format!("collect/{login}?case={id}&"), contract)
    }

    pub(super) fn badge(&self, contract: Address, id: CaseId) -> Option<String> {
        let root = self.url.trim_end_matches('/');
        self.has_badge.then(|| format!("{root}/api/badge?case={id}&contract={contract}"))
    }

    fn link(&self, page: &str, contract: Address) -> String {
        let network = self.network.as_ref().map(|name| format!("network={name}&")).unwrap_or_default();
        format!("{}/{page}{network}contract={contract}", self.url.trim_end_matches('/'))
    }
}
