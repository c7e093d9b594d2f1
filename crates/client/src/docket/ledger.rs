//! Reading an account's whole ledger.

use abi::query;
use alloy_primitives::Address;
use escrow::read::{LEDGER_PAGE, LedgerPage, LedgerRow};

use super::contract::{Edition, decode};
use super::{fit, format_1};
use crate::{Contract, Error, Result};

const PAGES_A_REQUEST: usize = 16;

impl Contract {
    /// Every movement that names the account, oldest first. Where [`Contract::has_other_rules`], it is only those
    /// whose sums the contract kept, and on an original none.
    pub async fn ledger(&self, address: Address) -> Result<Vec<LedgerRow>> {
        match self.edition().await? {
            Edition::Current => self.kept_ledger(address).await,
            Edition::Format1 => format_1::ledger(self, address).await,
            Edition::Original => Ok(Vec::new()),
        }
    }

    /// A ledger only grows at its end, so pages that are read at different times still fit.
    async fn kept_ledger(&self, address: Address) -> Result<Vec<LedgerRow>> {
        let not_whole = || Error::decode("a whole ledger", "its pages do not fit together");
        let (mut rows, mut starts) = (Vec::new(), vec![0]);
        loop {
            let calls: Vec<_> = starts.iter().map(|start| query::ledger(address, *start).call).collect();
            let (mut next, mut total) = (Some(starts[0]), 0);
            for (start, value) in
                starts.into_iter().zip(self.client().read_all(self.address(), &calls).await?)
            {
                let value = value?;
                let page: LedgerPage = decode(&value)?;
                // Each batch that a page covers has a line for the account, so a node cannot lead on with empty pages.
                let leads_on = page
                    .next
                    .is_none_or(|it| Some(it) == start.checked_add(LEDGER_PAGE) && !page.rows.is_empty());
                if next != Some(start) || !leads_on || !fit::is_in_range(&value) {
                    return Err(not_whole());
                }
                (next, total) = (page.next, page.total);
                rows.extend(page.rows);
            }
            let Some(next) = next else { return Ok(rows) };
            let end = total.max(next.saturating_add(1));
            starts = (next..end).step_by(LEDGER_PAGE as usize).take(PAGES_A_REQUEST).collect();
            if starts.is_empty() {
                return Err(not_whole());
            }
        }
    }
}
