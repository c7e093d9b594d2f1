//! One account's part of the ledger, for a period or a repository.

use std::collections::BTreeMap;

use alloy_primitives::Address;
use escrow::read::LedgerRow;
use escrow::{CaseId, Line, Purse, Time, Wei};
use normalize::parse_pull;

use super::columns::{COLUMNS, Column, Side};

/// Whatever is left out filters nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Filter {
    /// The first second and the last.
    pub from: Option<Time>,
    pub to: Option<Time>,
    /// `owner/name`.
    pub repo: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement {
    pub account: Address,
    /// Oldest first.
    pub rows: Vec<LedgerRow>,
    /// Of each case whose rows name one.
    repositories: BTreeMap<CaseId, String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Total {
    pub label: &'static str,
    /// Its name in the CSV.
    pub column: &'static str,
    pub amount: Wei,
    pub is_outgoing: bool,
    /// False if it only says what became of money that another total counts.
    pub is_in_net: bool,
}

impl Statement {
    /// `rows` are all of the account's.
    pub fn new(account: Address, rows: Vec<LedgerRow>, filter: &Filter) -> Self {
        // A case that takes work anywhere belongs to the repository of the pull request that the account dealt with.
        let named = |row: &LedgerRow| {
            let fixed = (!row.repository.is_empty()).then(|| row.repository.clone());
            Some((
                row.line.case?,
                fixed.or_else(|| Some(parse_pull(escrow::first_link(&row.work_url)).ok()?.repository()))?,
            ))
        };
        let repositories = rows.iter().filter_map(named).collect();
        let mut statement = Self { account, rows: Vec::new(), repositories };
        let period = filter.from.unwrap_or(0)..=filter.to.unwrap_or(Time::MAX);
        let is_wanted = |row: &LedgerRow| {
            period.contains(&row.line.at)
                && filter
                    .repo
                    .as_ref()
                    .is_none_or(|repo| repo.eq_ignore_ascii_case(statement.repository(row)))
        };
        statement.rows = rows.into_iter().filter(is_wanted).collect();
        statement
    }

    /// The repository of the row's case, or nothing.
    pub fn repository(&self, row: &LedgerRow) -> &str {
        row.line.case.and_then(|case| self.repositories.get(&case)).map_or("", String::as_str)
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Those that are not zero.
    pub fn totals(&self) -> Vec<Total> {
        let total = |column: &Column| Total {
            label: column.label,
            column: column.name,
            amount: self.lines().map(|line| column.amount(line, self.account)).sum(),
            is_outgoing: column.side != Side::In,
            is_in_net: column.is_in_net(),
        };
        COLUMNS.iter().map(total).filter(|total| total.amount > 0).collect()
    }

    /// The change of the account's wallet and credit together, network fees aside.
    pub fn net(&self) -> i128 {
        self.lines().map(|line| line.change_for(self.account)).sum()
    }

    /// The change of its wallet alone.
    pub fn wallet(&self) -> i128 {
        self.lines().map(|line| line.change_at(Purse::Wallet.of(self.account))).sum()
    }

    fn lines(&self) -> impl Iterator<Item = &Line> {
        self.rows.iter().map(|row| &row.line)
    }
}
