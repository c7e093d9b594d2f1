//! Finding an account's money, and the cases for some work, in earlier deployments.

use alloy_primitives::Address;
use client::{Contract, Docket, Gap, GapCause, Lineage};
use escrow::{Author, CaseId, EvidenceKind, Summary, Wei};

const CASES_A_REQUEST: usize = 20;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Credits {
    /// Each deployment that owes the account something, nearest first.
    pub owed: Vec<(Address, Wei)>,
    /// Where there may be more.
    pub gaps: Vec<Gap>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Twins {
    /// Each with its deployment, newest first.
    pub found: Vec<(Address, Summary)>,
    /// Where there may be more.
    pub gaps: Vec<Gap>,
}

fn gaps_of(lineage: &Lineage) -> Vec<Gap> {
    lineage
        .gap
        .iter()
        .filter(|gap| !matches!(gap.cause, GapCause::Loop | GapCause::Missing))
        .cloned()
        .collect()
}

pub async fn earlier_credits(contract: &Contract, lineage: &Lineage, account: Address) -> Credits {
    let mut credits = Credits { owed: Vec::new(), gaps: gaps_of(lineage) };
    for earlier in &lineage.earlier {
        match contract.credits_in(earlier, &[account]).await.map(|all| all[0]) {
            Ok(0) => {}
            Ok(credit) => credits.owed.push((earlier.address, credit)),
            Err(error) => credits.gaps.push(Gap { address: earlier.address, cause: error.into() }),
        }
    }
    credits
}

/// Whether `other` is a running case for the same work as `new`.
pub fn is_twin(new: &Summary, other: &Summary) -> bool {
    let has_same_source =
        !new.source_url.is_empty() && other.source_url.eq_ignore_ascii_case(&new.source_url);
    !other.status.is_final()
        && (has_same_source || (other.creator == new.creator && other.title == new.title))
}

/// The earlier deployments' cases that `is_it` picks. `docket` reads a deployment's, from a cache if there is one.
pub async fn earlier_twins(
    contract: &Contract,
    lineage: &Lineage,
    docket: impl AsyncFn(&Contract) -> client::Result<Docket>,
    is_it: impl Fn(&Summary) -> bool,
) -> Twins {
    let mut twins = Twins { found: Vec::new(), gaps: gaps_of(lineage) };
    for earlier in lineage.earlier.iter().filter(|it| it.overview.registry.case_count > 0) {
        let address = earlier.address;
        match docket(&contract.relative(address)).await {
            Ok(docket) => twins
                .found
                .extend(docket.rows().iter().filter(|row| is_it(row)).map(|row| (address, row.clone()))),
            Err(error) => twins.gaps.push(Gap { address, cause: error.into() }),
        }
    }
    twins
}

/// The pay that is held here for GitHub accounts which an earlier deployment links to this address. Withdrawing
/// carries their links over and collects it.
pub async fn held_for(contract: &Contract, address: Address) -> client::Result<Vec<(Author, Wei)>> {
    if contract.known_predecessor().is_none() {
        return Ok(Vec::new());
    }
    let mut unfound = contract.overview().await?.registry.held;
    let (mut docket, mut authors, mut held) = (Docket::default(), Vec::new(), Vec::new());
    if unfound > 0 {
        contract.sync(&mut docket).await?;
    }
    // The contract lists held pay by GitHub account only, so the accounts are found in the cases.
    let may_hold = |row: &&Summary| row.evidence == EvidenceKind::Pull && row.held < row.reward;
    let ids: Vec<CaseId> = docket.rows().iter().filter(may_hold).map(|row| row.id).collect();
    for ids in ids.chunks(CASES_A_REQUEST) {
        for case in contract.cases(ids).await?.0 {
            let holding = case.entries.iter().filter(|entry| entry.hold.is_some());
            for author in holding.filter_map(|entry| entry.author.as_ref()) {
                if authors.contains(&author.id) {
                    continue;
                }
                authors.push(author.id);
                let file = contract.link(author.id).await?;
                unfound = unfound.saturating_sub(file.link.held);
                if file.earlier.is_some_and(|link| link.address == Some(address)) {
                    held.push((author.clone(), file.link.held));
                }
            }
        }
        if unfound == 0 {
            break;
        }
    }
    Ok(held)
}
