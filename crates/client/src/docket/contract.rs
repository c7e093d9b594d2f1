//! One ProofWorks deployment, and its typed reads.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use abi::{Codec, Overview, Query, query};
use alloy_primitives::Address;
use calldata::{Call, Value};
use escrow::read::LinkFile;
use escrow::{CaseId, Leader, Score, Wei};

use crate::docket::lineage::{GapCause, Kin};
use crate::docket::{fit, format_1, original};
use crate::{Client, Error, Result};

pub(crate) const ORIGINAL: Error =
    Error::Unsupported("This is an original ProofWorks deployment, which can only be read here.");

/// Which contract a deployment runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Edition {
    Current,
    Format1,
    Original,
}

impl Edition {
    pub(crate) fn of(overview: &Overview) -> Self {
        match overview.version.as_str() {
            format_1::VERSION => Self::Format1,
            original::VERSION => Self::Original,
            _ => Self::Current,
        }
    }
}

/// A deployment of this product, or of the original ProofWorks, which it can only read.
#[derive(Clone)]
pub struct Contract {
    client: Client,
    address: Address,
    /// Known after the first read.
    edition: Rc<Cell<Option<Edition>>>,
    pub(super) kin: Rc<Cell<Kin>>,
    /// Known once the line has been followed: why it ended early, if it did.
    pub(super) line_end: Rc<RefCell<Option<Option<GapCause>>>>,
    /// Whether the user chose it. One that another contract named is not asked what time it is.
    is_chosen: bool,
    /// The last read through the predecessor had to be made without it.
    is_read_alone: Rc<Cell<bool>>,
    /// The node has failed to give a compressed page, as one might that caps the work or the size of a read.
    pub(super) needs_small_pages: Rc<Cell<bool>>,
    /// For each case that had several when it was last read.
    pub(super) page_counts: Rc<RefCell<BTreeMap<CaseId, u32>>>,
}

impl Contract {
    pub fn new(client: Client, address: Address) -> Self {
        let (edition, kin, line_end, is_read_alone, needs_small_pages, page_counts) = Default::default();
        let is_chosen = true;
        Self {
            client,
            address,
            edition,
            kin,
            line_end,
            is_chosen,
            is_read_alone,
            needs_small_pages,
            page_counts,
        }
    }

    /// Another deployment in this one's [`Lineage`](crate::Lineage).
    pub fn relative(&self, address: Address) -> Self {
        Self { is_chosen: false, ..Self::new(self.client.clone(), address) }
    }

    pub fn client(&self) -> &Client {
        &self.client
    }

    pub fn address(&self) -> Address {
        self.address
    }

    /// Free once the overview, a case or the docket has been read, like the next two.
    pub(crate) async fn edition(&self) -> Result<Edition> {
        match self.edition.get() {
            Some(edition) => Ok(edition),
            None => Ok(Edition::of(&self.overview().await?)),
        }
    }

    pub async fn is_original(&self) -> Result<bool> {
        Ok(self.edition().await? == Edition::Original)
    }

    /// Whether it runs an older contract, which links no accounts and whose ledger is partial.
    pub async fn has_other_rules(&self) -> Result<bool> {
        Ok(self.edition().await? != Edition::Current)
    }

    /// Any one of this product's views but a case, for which there is [`Contract::case`].
    pub async fn read<T: Codec>(&self, query: &Query<T>) -> Result<T> {
        if self.edition.get() == Some(Edition::Current) {
            return decode(&self.client.read(self.address, &query.call).await?);
        }
        decode(&self.with_overview(vec![query.call.clone()]).await?.1.ok_or(ORIGINAL)?[0])
    }

    /// A view that reads the predecessor too. A broken one fails the whole call, which is then made without it.
    async fn read_through<T: Codec>(&self, query: Query<T>) -> Result<T> {
        if self.known_predecessor().is_none() {
            return self.read(&query).await;
        }
        let mut whole = None;
        if self.can_ask_predecessor().await? {
            whole = match self.client.read(self.address, &query.call).await {
                Err(error) if error.is_transient() => return Err(error),
                value => value.ok().filter(fit::is_in_range).and_then(|value| T::from_value(&value)),
            };
        }
        // Some builds of GenVM let the contract survive a broken predecessor, and then it does not say so.
        self.is_read_alone.set(whole.is_none() || self.gap_cause().await? == Some(GapCause::Unreadable));
        match whole {
            Some(whole) => Ok(whole),
            None => self.read(&query.alone()).await,
        }
    }

    /// Whether the account, scores or link that was last read lacks what an earlier deployment has.
    pub fn was_read_alone(&self) -> bool {
        self.is_read_alone.get()
    }

    /// Its `now` is never behind the wall clock, so it can be handed to the rules.
    pub async fn overview(&self) -> Result<Overview> {
        Ok(self.with_overview(Vec::new()).await?.0)
    }

    /// An address's credit here, and its reputation here and in earlier deployments.
    pub async fn account(&self, address: Address) -> Result<escrow::Account> {
        if self.is_original().await? {
            self.original_account(address).await
        } else {
            self.read_through(query::account(address)).await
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
            self.read_through(query::scores(address, abi::SCORE_LIMIT)).await
        }
    }

    /// An original has none.
    pub async fn leaderboard(&self) -> Result<Vec<Leader>> {
        if self.is_original().await? { Ok(Vec::new()) } else { self.read(&query::leaderboard()).await }
    }

    /// Where the GitHub account with this id is paid, and what is held for it. Empty on an older contract.
    pub async fn link(&self, account_id: u64) -> Result<LinkFile> {
        if self.has_other_rules().await? {
            Ok(LinkFile::default())
        } else {
            self.read_through(query::link(account_id)).await
        }
    }

    /// The overview and the results of `calls`, in one request. An original has no such views, and gives `None`.
    pub(crate) async fn with_overview(&self, mut calls: Vec<Call>) -> Result<(Overview, Option<Vec<Value>>)> {
        let mut failure = None;
        if self.edition.get() != Some(Edition::Original) {
            calls.insert(0, query::overview().call);
            let results = self.client.read_all(self.address, &calls).await?;
            match &results[0] {
                Ok(_) => {
                    return self.take_results(&calls, results).map(|(overview, rest)| (overview, Some(rest)));
                }
                Err(error) if self.edition.get().is_some() => return Err(error.clone()),
                Err(error @ Error::NotFound(_)) => return Err(error.clone()),
                Err(error) => failure = Some(error.clone()),
            }
        }
        let Some(overview) = self.original_overview().await? else {
            let cause = failure.map(|error| error.to_string()).unwrap_or_default();
            return Err(Error::decode("from a ProofWorks contract", &cause));
        };
        self.edition.set(Some(Edition::Original));
        Ok((overview, None))
    }

    /// The first is the overview, which says what form all are in.
    pub(super) fn take_results(
        &self,
        calls: &[Call],
        results: Vec<Result<Value>>,
    ) -> Result<(Overview, Vec<Value>)> {
        let version = results[0].as_ref().ok().and_then(|overview| overview.get("version")?.as_str());
        let is_format_1 = version == Some(format_1::VERSION);
        let upgrade = |call, value| if is_format_1 { format_1::upgrade(call, value) } else { value };
        let mut values = calls.iter().zip(results).map(|(call, result)| Ok(upgrade(call, result?)));
        let overview: Overview = decode(&values.next().unwrap_or(Ok(Value::Null))?)?;
        self.edition.set(Some(Edition::of(&overview)));
        self.kin.set(Kin::of(&overview));
        if self.is_chosen {
            self.client.0.clock_lead.set(overview.now.saturating_sub(self.client.now()));
        }
        let now = if self.is_chosen { overview.now.max(self.client.now()) } else { self.client.chain_time() };
        Ok((Overview { now, ..overview }, values.collect::<Result<_>>()?))
    }
}

pub(crate) fn decode<T: Codec>(value: &Value) -> Result<T> {
    T::from_value(value).ok_or_else(|| {
        Error::decode("in a form that this version knows", "update ProofWorks, or check the address")
    })
}
