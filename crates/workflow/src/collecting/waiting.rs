//! Reading all that waits for one GitHub account.

use std::cmp::Reverse;

use alloy_primitives::Address;
use client::{Contract, Error, NodeFamily};
use escrow::read::LinkFile;
use escrow::{CaseFile, CaseId, Command, EntryFile, EvidenceKind, Status, Summary, Time, Wei};

use super::pay::{Pay, PayStage};
use crate::format::brief_amount;

/// How many cases are searched for approved pay, which the contract does not list by author.
pub const SEARCHED_CASES: usize = 20;
const CASES_A_REQUEST: usize = 40;

/// Who asks, and what is known of them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Claimant {
    pub login: String,
    /// `None` if GitHub did not answer. The cases' entries may then give it.
    pub id: Option<u64>,
    /// The case that led them here.
    pub case: Option<CaseId>,
    /// Further cases to look in: see [`cases_to_search`].
    pub others: Vec<CaseId>,
    /// The address that they have connected.
    pub wallet: Option<Address>,
}

/// Whether the wallet can pay for a withdrawal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fee {
    #[default]
    Covered,
    Lacking,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Waiting {
    /// The account's id. Without it, held pay and a link cannot be found.
    pub id: Option<u64>,
    pub link: LinkFile,
    /// Those of the named case first, then the largest.
    pub pays: Vec<Pay>,
    /// What the contract owes each address that the account's pay has gone to, and the wallet. None is 0.
    pub credits: Vec<(Address, Wei)>,
    pub wallet: Option<Address>,
    pub fee: Fee,
    /// The named case, if the contract has none with that number.
    pub missing_case: Option<CaseId>,
}

/// The cases that may have approved someone's pull request, largest first, and how many more there are.
pub fn cases_to_search(rows: &[Summary]) -> (Vec<CaseId>, usize) {
    let may_owe = |row: &&Summary| {
        let is_judged = matches!(row.status, Status::Approved | Status::Partial | Status::Appealed);
        row.evidence == EvidenceKind::Pull
            && (is_judged || (row.status == Status::Submitted && row.score.is_some()))
    };
    let mut rows: Vec<_> = rows.iter().filter(may_owe).map(|row| (Reverse(row.held), row.id)).collect();
    rows.sort_unstable();
    (rows.iter().take(SEARCHED_CASES).map(|row| row.1).collect(), rows.len().saturating_sub(SEARCHED_CASES))
}

pub async fn read(contract: &Contract, claimant: &Claimant) -> client::Result<Waiting> {
    let overview = contract.overview().await?;
    let exists = |id: &CaseId| (1..=overview.registry.case_count).contains(id);
    let mut cases = Vec::new();
    let wanted = claimant.case.iter().chain(&claimant.others).copied().filter(exists);
    add_cases(contract, &mut cases, wanted.collect()).await?;
    let link = match account_id(claimant, &cases) {
        Some(id) => contract.link(id).await?,
        None => LinkFile::default(),
    };
    add_cases(contract, &mut cases, link.holds.iter().map(|held| held.case).collect()).await?;

    let mut waiting = Waiting::new(claimant, link, &cases, overview.now);
    waiting.missing_case = claimant.case.filter(|id| !exists(id));
    let addresses = waiting.addresses();
    if !addresses.is_empty() {
        let credits = contract.credits(&addresses).await?;
        waiting.credits = addresses.into_iter().zip(credits).filter(|(_, credit)| *credit > 0).collect();
    }
    if let Some(wallet) = claimant.wallet.filter(|wallet| waiting.credit_of(*wallet) > 0) {
        waiting.fee = fee(contract, wallet).await?;
    }
    Ok(waiting)
}

async fn add_cases(
    contract: &Contract,
    cases: &mut Vec<CaseFile>,
    mut ids: Vec<CaseId>,
) -> client::Result<()> {
    ids.sort_unstable();
    ids.dedup();
    ids.retain(|id| cases.iter().all(|case| case.id != *id));
    for ids in ids.chunks(CASES_A_REQUEST) {
        cases.extend(contract.cases(ids).await?.0);
    }
    Ok(())
}

async fn fee(contract: &Contract, wallet: Address) -> client::Result<Fee> {
    let client = contract.client();
    // A quote leaves out a testnet's gas.
    let has_gas = client.node().await?.kind == NodeFamily::Testnet;
    match client.quote(wallet, contract.write(&Command::Withdraw, 0).await?).await {
        Ok(quote) if has_gas && quote.balance <= quote.total() => Ok(Fee::Lacking),
        Err(Error::Funds { .. }) => Ok(Fee::Lacking),
        Err(error) if error.is_transient() => Err(error),
        // Any other obstacle is named when they try.
        _ => Ok(Fee::Covered),
    }
}

/// GitHub's word comes first, since a login can pass to another account.
fn account_id(claimant: &Claimant, cases: &[CaseFile]) -> Option<u64> {
    let mut authors = cases.iter().flat_map(|case| &case.entries).filter_map(|entry| entry.author.as_ref());
    claimant.id.or_else(|| Some(authors.rfind(|it| it.login.eq_ignore_ascii_case(&claimant.login))?.id))
}

impl Waiting {
    /// As yet without the credits.
    pub(super) fn new(claimant: &Claimant, link: LinkFile, cases: &[CaseFile], now: Time) -> Self {
        let id = account_id(claimant, cases);
        let is_own = |entry: &&EntryFile| entry.author.as_ref().is_some_and(|author| Some(author.id) == id);
        let earlier = link.earlier.as_ref().and_then(|link| link.address);
        let mut pays = Vec::new();
        for case in cases {
            let own = case.entries.iter().filter(is_own).map(|entry| Pay::of(case, entry, now));
            pays.extend(own.filter(|pay| pay.is_to_come() || claimant.case == Some(case.id)));
        }
        for pay in pays.iter_mut().filter(|pay| pay.is_to_come()) {
            pay.payee = earlier.or(pay.payee);
        }
        pays.sort_by_key(|pay| (claimant.case != Some(pay.case), Reverse(pay.amount)));
        Self { id, link, pays, wallet: claimant.wallet, ..Self::default() }
    }

    /// The address that the account is linked to, here or in an earlier contract.
    pub fn linked(&self) -> Option<Address> {
        self.link.earlier.as_ref().unwrap_or(&self.link.link).address
    }

    pub(super) fn addresses(&self) -> Vec<Address> {
        let paid = self.pays.iter().filter(|pay| pay.stage == PayStage::Paid).filter_map(|pay| pay.payee);
        let mut addresses: Vec<_> = paid.chain(self.linked()).chain(self.wallet).collect();
        addresses.sort_unstable();
        addresses.dedup();
        addresses
    }

    pub fn credit_of(&self, address: Address) -> Wei {
        self.credits.iter().find(|(own, _)| *own == address).map_or(0, |(_, credit)| *credit)
    }

    /// Each kind of sum that is not 0, with the words that follow its amount.
    pub fn sums(&self) -> Vec<(Wei, &'static str)> {
        let approved = self.pays.iter().filter(|pay| matches!(pay.stage, PayStage::Approved { .. }));
        let sums = [
            (self.credits.iter().map(|(_, credit)| credit).sum(), "ready to withdraw"),
            (self.link.link.held, "held for this account"),
            (approved.map(|pay| pay.amount).sum(), "approved, not yet settled"),
        ];
        sums.into_iter().filter(|(wei, _)| *wei > 0).collect()
    }

    /// What to say in place of [`Self::sums`] when there are none.
    pub fn without_sums(&self, login: &str) -> String {
        let paid: Wei =
            self.pays.iter().filter(|pay| pay.stage == PayStage::Paid).map(|pay| pay.amount).sum();
        match paid {
            _ if self.id.is_none() => format!("What waits for {login} cannot be shown until GitHub answers."),
            _ if self.pays.iter().any(Pay::is_to_come) => format!("No pay is approved for {login} yet."),
            0 => format!("Nothing is waiting for {login}."),
            paid => {
                format!("{} has been withdrawn. Nothing more is waiting for {login}.", brief_amount(paid))
            }
        }
    }

    /// Where a comment reaches the action that can relay a link.
    pub fn issue(&self) -> Option<&str> {
        self.pays.iter().find_map(|pay| pay.issue.as_deref())
    }
}
