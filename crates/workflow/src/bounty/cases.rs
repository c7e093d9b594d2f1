//! Which cases an issue has, here and in the contracts that this one replaces.

use std::collections::{BTreeMap, BTreeSet};

use alloy_primitives::Address;
use client::{Contract, Docket, GapCause, Scope};
use escrow::{CaseFile, EventKind, Purpose, SourceKind, Summary, Time, Wei};

use super::api::Api;
use super::error::Result;
use super::journal::CaseKey;

const CASES_A_REQUEST: usize = 20;

#[derive(Clone, Debug)]
pub(super) struct Bounty {
    pub(super) contract: Address,
    pub(super) case: CaseFile,
}

impl Bounty {
    pub(super) fn key(&self) -> CaseKey {
        CaseKey { contract: self.contract, id: self.case.id }
    }

    /// When the account paid into the case, each time.
    pub(super) fn payments(&self, account: Address) -> impl Iterator<Item = Time> {
        let is_payment = |kind| matches!(kind, EventKind::Opened | EventKind::Funded | EventKind::Tipped);
        self.case
            .timeline
            .iter()
            .filter(move |it| it.by == Some(account) && is_payment(it.kind))
            .map(|it| it.at)
    }

    pub(super) fn paid_in(&self, account: Address) -> Wei {
        let tips =
            self.case.ledger.iter().filter(|it| it.kind == Purpose::Tip && it.from.owner == Some(account));
        self.case.funder(account).map_or(0, |funder| funder.amount) + tips.map(|it| it.amount).sum::<Wei>()
    }
}

/// The dockets of a contract and its predecessors, oldest first, with at least the account's rows.
#[derive(Clone)]
pub(super) struct Dockets {
    all: Vec<(Contract, Docket)>,
    account: Address,
    /// What the repository is called and has been called, in lower case.
    names: BTreeSet<String>,
}

impl Dockets {
    pub(super) async fn read(contract: &Contract, account: Address, api: &Api<'_>) -> Result<Self> {
        let line = contract.lineage().await?;
        // It may fund an issue already. One that is broken for good stops nothing.
        if let Some(GapCause::Unanswered(error)) = line.gap.map(|gap| gap.cause) {
            return Err(error.into());
        }
        let earlier = line.earlier.iter().rev().filter(|it| it.overview.registry.case_count > 0);
        let mut all = Vec::new();
        for contract in earlier.map(|it| contract.relative(it.address)).chain([contract.clone()]) {
            let mut docket = Docket::default();
            contract.sync_within(&mut docket, &Scope::of([account])).await?;
            all.push((contract, docket));
        }
        let mut dockets = Self { all, account, names: BTreeSet::from([api.name()]) };
        dockets.find_former_names(api.repository.id).await?;
        Ok(dockets)
    }

    /// A case keeps its repository's id, which a new name does not change.
    async fn find_former_names(&mut self, repository_id: u64) -> Result<()> {
        let is_other = |row: &Summary| {
            issue_of(row).is_some_and(|it| it.0 == row.repository && !self.names.contains(&it.0))
        };
        let others: BTreeMap<&str, CaseKey> = self
            .own_rows()
            .filter(|(_, row)| is_other(row))
            .map(|(key, row)| (row.repository.as_str(), key))
            .collect();
        let bounties = self.bounties(&Vec::from_iter(others.into_values())).await?;
        let targets = bounties.into_iter().map(|it| it.case.case);
        let same =
            targets.filter(|case| case.target.as_ref().is_some_and(|it| it.repository_id == repository_id));
        self.names.extend(same.map(|case| case.terms.repository));
        Ok(())
    }

    /// Takes in the cases that have been opened since.
    pub(super) async fn catch_up(&mut self) -> Result<()> {
        if let Some((contract, docket)) = self.all.last_mut() {
            contract.sync_within(docket, &Scope::of([self.account])).await?;
        }
        Ok(())
    }

    fn own_rows(&self) -> impl Iterator<Item = (CaseKey, &Summary)> {
        self.all.iter().flat_map(|(contract, docket)| {
            let own = docket.rows().iter().rev().filter(|row| row.creator == self.account);
            own.map(|row| (CaseKey { contract: contract.address(), id: row.id }, row))
        })
    }

    /// The account's cases on the repository's issues, oldest first, each with its issue's number.
    pub(super) fn rows(&self) -> impl Iterator<Item = (u64, CaseKey, &Summary)> {
        self.own_rows().filter_map(|(key, row)| {
            issue_of(row).filter(|(name, _)| self.names.contains(name)).map(|(_, number)| (number, key, row))
        })
    }

    /// The issue's cases, oldest first, with those of `noted` that the account opened. Any bot's comment can hold a
    /// journal, and some bots repeat what strangers write.
    pub(super) fn keys(&self, issue: u64, noted: &[CaseKey]) -> Vec<CaseKey> {
        let place = |key: &CaseKey| {
            self.all.iter().position(|(it, docket)| {
                it.address() == key.contract
                    && docket.get(key.id).is_some_and(|row| row.creator == self.account)
            })
        };
        let found = self.rows().filter(|row| row.0 == issue).map(|row| row.1).chain(noted.iter().copied());
        let ordered: BTreeSet<_> = found.filter_map(|key| Some((place(&key)?, key))).collect();
        ordered.into_iter().map(|(_, key)| key).collect()
    }

    pub(super) fn contracts(&self) -> impl Iterator<Item = &Contract> {
        self.all.iter().map(|(contract, _)| contract)
    }

    /// As they stand now, by contract and then in the order given.
    pub(super) async fn bounties(&self, keys: &[CaseKey]) -> Result<Vec<Bounty>> {
        let mut bounties = Vec::new();
        for contract in self.contracts() {
            let ids: Vec<_> =
                keys.iter().filter(|it| it.contract == contract.address()).map(|it| it.id).collect();
            for ids in ids.chunks(CASES_A_REQUEST) {
                let cases = contract.cases(ids).await?.0;
                bounties.extend(cases.into_iter().map(|case| Bounty { contract: contract.address(), case }));
            }
        }
        Ok(bounties)
    }
}

fn issue_of(row: &Summary) -> Option<(String, u64)> {
    let link = normalize::parse_issue(&row.source_url).ok().filter(|_| row.source == SourceKind::Issue)?;
    Some((link.repository(), link.number))
}
