//! Reading an account's whole ledger.

use abi::query;
use alloy_primitives::Address;
use escrow::read::{LEDGER_PAGE, LedgerPage, LedgerRow};
use escrow::{CaseFile, CaseId, Line, Status, Summary};

use super::contract::{Edition, decode};
use super::{fit, original};
use crate::{Contract, Docket, Error, Result};

/// A Studio takes a second for each, and progress shows only between requests.
const PAGES_A_REQUEST: usize = 4;
const CASES_A_REQUEST: usize = 40;

impl Contract {
    /// Every movement that names the account, oldest first. Where [`Contract::has_other_rules`], it is only those
    /// whose sums the contract kept.
    pub async fn ledger(&self, address: Address) -> Result<Vec<LedgerRow>> {
        self.ledger_with_progress(address, &|_| ()).await
    }

    /// Tells `progress` the percentage that has been read, before each request but the first.
    pub async fn ledger_with_progress(
        &self,
        address: Address,
        progress: &dyn Fn(u64),
    ) -> Result<Vec<LedgerRow>> {
        match self.edition().await? {
            Edition::Current => self.kept_ledger(address, progress).await,
            Edition::Format1 => self.gathered_ledger(address, |file| file.ledger.clone(), progress).await,
            Edition::Original => self.gathered_ledger(address, original::lines, progress).await,
        }
    }

    /// An older contract lists no lines by account, so they are taken from each case that may name it.
    async fn gathered_ledger(
        &self,
        account: Address,
        lines: fn(&CaseFile) -> Vec<Line>,
        progress: &dyn Fn(u64),
    ) -> Result<Vec<LedgerRow>> {
        let mut docket = Docket::default();
        self.sync(&mut docket).await?;
        // A row does not name an outsider who has a bond in its hearing.
        let may_name = |row: &&Summary| row.involves(account) || row.status == Status::Appealed;
        let ids: Vec<CaseId> = docket.rows().iter().rev().filter(may_name).map(|row| row.id).collect();
        let mut rows = Vec::new();
        for (done, chunk) in (0..).step_by(CASES_A_REQUEST).zip(ids.chunks(CASES_A_REQUEST)) {
            if done > 0 {
                progress(100 * done / ids.len() as u64);
            }
            for file in self.cases(chunk).await?.0 {
                let row = |line: Line| {
                    let entry = line.entry.and_then(|number| file.entry(number));
                    LedgerRow::new(line, Some(&file), entry.map(|it| &it.entry), None)
                };
                rows.extend(lines(&file).into_iter().filter(|line| line.names(account)).map(row));
            }
        }
        rows.sort_by_key(|row| row.line.at);
        Ok(rows)
    }

    /// A ledger only grows at its end, so pages that are read at different times still fit.
    async fn kept_ledger(&self, address: Address, progress: &dyn Fn(u64)) -> Result<Vec<LedgerRow>> {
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
            progress(100 * u64::from(next) / u64::from(end));
        }
    }
}
