//! One ProofWorks deployment, and its typed reads.

use std::cell::Cell;
use std::rc::Rc;

use abi::{Codec, Overview, Query, query};
use alloy_primitives::Address;
use calldata::{Call, Value};
use escrow::{Case, CaseId, Leader, Score, Summary, Time, Wei};

use crate::docket::original;
use crate::{Client, Error, Result};

pub(crate) const ORIGINAL: Error =
    Error::Unsupported("This is an original ProofWorks deployment, which can only be read here.");

/// A deployment of this product, or of the original ProofWorks, which it can only read.
#[derive(Clone)]
pub struct Contract {
    client: Client,
    address: Address,
    /// Known after the first read.
    is_original: Rc<Cell<Option<bool>>>,
}

impl Contract {
    pub fn new(client: Client, address: Address) -> Self {
        Self { client, address, is_original: Rc::default() }
    }

    pub fn client(&self) -> &Client {
        &self.client
    }

    pub fn address(&self) -> Address {
        self.address
    }

    /// Free once the overview, a case or the docket has been read.
    pub async fn is_original(&self) -> Result<bool> {
        if self.is_original.get().is_none() {
            self.overview().await?;
        }
        Ok(self.is_original.get() == Some(true))
    }

    /// Any one of this product's views.
    pub async fn read<T: Codec>(&self, query: &Query<T>) -> Result<T> {
        decode(&self.client.read(self.address, &query.call).await?)
    }

    /// Its `now` is never behind the wall clock, so it can be handed to the rules.
    pub async fn overview(&self) -> Result<Overview> {
        Ok(self.with_overview(Vec::new()).await?.0)
    }

    /// The cases as they stand at the overview's time, in one request.
    /// An original's are as it keeps them, since none of this product's time limits apply there.
    pub async fn cases(&self, ids: &[CaseId]) -> Result<(Vec<Case>, Overview)> {
        let (overview, values) =
            self.with_overview(ids.iter().map(|id| query::case(*id).call).collect()).await?;
        let cases = match values {
            Some(values) => values.iter().map(|value| Ok(decode_case(value)?.at(overview.now))).collect(),
            None => self.original_cases(ids).await,
        };
        Ok((cases?, overview))
    }

    pub async fn case(&self, id: CaseId) -> Result<Case> {
        Ok(self.cases(&[id]).await?.0.remove(0))
    }

    /// A case before time is applied to it, and the chain's time. Not for an original.
    pub async fn stored_case(&self, id: CaseId) -> Result<(Case, Time)> {
        let (overview, values) = self.with_overview(vec![query::case(id).call]).await?;
        Ok((decode_case(&values.ok_or(ORIGINAL)?[0])?, overview.now))
    }

    /// The docket's row for a case that was read from this contract.
    pub fn summary(&self, case: &Case) -> Summary {
        if self.is_original.get() == Some(true) { original::summary(case) } else { case.summary() }
    }

    /// An address's credit and reputation.
    pub async fn account(&self, address: Address) -> Result<escrow::Account> {
        if self.is_original().await? {
            self.original_account(address).await
        } else {
            self.read(&query::account(address)).await
        }
    }

    /// What the contract owes each address, in one request.
    pub async fn credits(&self, addresses: &[Address]) -> Result<Vec<Wei>> {
        let calls: Vec<Call> = addresses.iter().map(|address| query::credit(*address).call).collect();
        self.client.read_all(self.address, &calls).await?.into_iter().map(|credit| decode(&credit?)).collect()
    }

    /// A worker's latest scores, oldest first. An original keeps none.
    pub async fn scores(&self, address: Address) -> Result<Vec<Score>> {
        if self.is_original().await? {
            Ok(Vec::new())
        } else {
            self.read(&query::scores(address, abi::SCORE_LIMIT)).await
        }
    }

    /// An original has none.
    pub async fn leaderboard(&self) -> Result<Vec<Leader>> {
        if self.is_original().await? { Ok(Vec::new()) } else { self.read(&query::leaderboard()).await }
    }

    /// The overview and the results of `calls`, in one request. An original has no such views, and gives `None`.
    pub(crate) async fn with_overview(&self, mut calls: Vec<Call>) -> Result<(Overview, Option<Vec<Value>>)> {
        let mut failure = None;
        if self.is_original.get() != Some(true) {
            calls.insert(0, query::overview().call);
            let mut results = self.client.read_all(self.address, &calls).await?;
            match results.remove(0) {
                Ok(value) => {
                    let overview: Overview = decode(&value)?;
                    self.is_original.set(Some(false));
                    self.client.0.clock_lead.set(overview.now.saturating_sub(self.client.now()));
                    let values = results.into_iter().collect::<Result<_>>()?;
                    return Ok((
                        Overview { now: overview.now.max(self.client.now()), ..overview },
                        Some(values),
                    ));
                }
                Err(error) if self.is_original.get().is_some() => return Err(error),
                Err(error @ Error::NotFound(_)) => return Err(error),
                Err(error) => failure = Some(error),
            }
        }
        let Some(overview) = self.original_overview().await? else {
            let cause = failure.map(|error| error.to_string()).unwrap_or_default();
            return Err(Error::decode("from a ProofWorks contract", &cause));
        };
        self.is_original.set(Some(true));
        Ok((overview, None))
    }
}

pub(crate) fn decode<T: Codec>(value: &Value) -> Result<T> {
    T::from_value(value).ok_or_else(|| {
        Error::decode("in a form that this version knows", "update ProofWorks, or check the address")
    })
}

/// The rules index a case's terms by its milestones, and a node is not trusted to keep them in step.
fn decode_case(value: &Value) -> Result<Case> {
    let case: Case = decode(value)?;
    let is_whole = !case.milestones.is_empty()
        && case.milestones.len() == case.terms.milestones.len()
        && !case.funders.is_empty();
    if is_whole { Ok(case) } else { Err(Error::decode("a whole case", "")) }
}
