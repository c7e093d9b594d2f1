//! The limit on what an agent may spend. Its count is on disk, so a restart does not renew it.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use client::Address;
use escrow::Wei;
use workflow::format::amount;

use crate::context::home;
use crate::context::session::Session;

const FORMAT: &str = "spent.1.";

pub(crate) struct Budget {
    pub(crate) limit: Wei,
    path: PathBuf,
}

impl Budget {
    pub(crate) fn new(session: &Session, account: Address, limit: Wei) -> Self {
        Self { limit, path: session.directory.join(format!("spent-{account:x}")) }
    }

    pub(crate) fn spent(&self) -> Result<Wei> {
        let Some(text) = home::read(&self.path)? else { return Ok(0) };
        let spent = text.trim().strip_prefix(FORMAT).and_then(|wei| wei.parse().ok());
        spent.with_context(|| format!("{} cannot be read, so nothing may be spent.", self.path.display()))
    }

    /// Counts the most that a transaction can cost, or refuses it. Refunds are not counted back.
    pub(crate) fn spend(&self, cost: Wei) -> Result<()> {
        if cost == 0 {
            return Ok(());
        }
        let spent = self.spent()?;
        let left = self.limit.saturating_sub(spent);
        ensure!(
            cost <= left,
            "Nothing was sent: this costs up to {}, and {} is left of the operator's limit of {}.",
            amount(cost),
            amount(left),
            amount(self.limit)
        );
        home::write(&self.path, &format!("{FORMAT}{}", spent + cost))
    }
}
