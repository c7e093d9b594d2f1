//! Every case's summary, kept up to date with as few requests as can be.
//!
//! The first step brings the overview and the newest rows. Later ones bring older pages and
//! whatever changed. A step that fails changes nothing, and [`Docket::missing`] says how many
//! cases are not there yet, so none is ever dropped without a word.

use abi::{COMPRESSED_PAGE, Changes, Codec, Overview, PAGE_LIMIT, Page, query};
use alloy_primitives::Address;
use calldata::Map;
use escrow::{CaseId, OtherRules, Summary, Time};

use crate::docket::contract::{Edition, decode};
use crate::docket::readers::readers;
use crate::docket::scope::{Lack, PAGES_A_STEP, Scope, unread_after};
use crate::docket::{format_1, original, saved};
use crate::packed;
use crate::{Contract, Error, Result};

const FORMAT: &str = "docket.3.";
/// Small, so that the first rows show soon.
const FIRST_PAGE: u32 = 60;
/// An original takes a read for each task.
const TASKS_A_STEP: usize = 16;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Docket {
    /// Ids strictly descend.
    rows: Vec<Summary>,
    overview: Option<Overview>,
    /// Every change up to this one is in `rows`.
    sequence: u64,
    /// Cases up to this id have not been paged in.
    unread: CaseId,
    /// Accounts whose rows have been paged in further: only those up to this id are not there.
    searches: Vec<(Address, CaseId)>,
    /// Whether these rows are known to be of the chain that is now at this address.
    is_verified: bool,
    /// An original's open tasks that this round has yet to read again.
    stale: Vec<CaseId>,
    synced_at: Time,
    revision: u64,
}

/// What the next step needs to know of a docket, so that the docket need not be held while it runs.
#[derive(Clone, Debug, Default)]
pub struct Cursor {
    /// `None` for a docket that has read nothing.
    since: Option<u64>,
    unread: CaseId,
    scope: Scope,
    lack: Option<Lack>,
    /// A row by which to tell that a sandbox was not reset under a stored docket.
    anchor: Option<(CaseId, Time, Address)>,
    /// For an original: the tasks to read again, and how many there were.
    stale: Vec<CaseId>,
    count: u64,
}

/// What one step brought.
#[derive(Clone, Debug)]
pub struct Update {
    overview: Overview,
    starts_over: bool,
    /// Of two rows for one case, the later stands.
    rows: Vec<Summary>,
    sequence: u64,
    unread: CaseId,
    /// The accounts whose rows were paged in, and the id that those have yet to reach.
    search: (Vec<Address>, CaseId),
    scope: Scope,
    stale: Vec<CaseId>,
    at: Time,
}

impl Docket {
    /// Newest first.
    pub fn rows(&self) -> &[Summary] {
        &self.rows
    }

    pub fn get(&self, id: CaseId) -> Option<&Summary> {
        self.position(id).ok().map(|at| &self.rows[at])
    }

    /// `None` until the first step.
    pub fn overview(&self) -> Option<&Overview> {
        self.overview.as_ref()
    }

    /// How many of the contract's cases are not among the rows yet.
    pub fn missing(&self) -> u64 {
        self.count().saturating_sub(self.rows.len() as u64)
    }

    /// Whether it has every row that `scope` asks for, as of the last step.
    pub fn covers(&self, scope: &Scope) -> bool {
        self.overview.is_some() && self.lack(scope).is_none()
    }

    /// Rises with each step that changes more than the overview and the time. At 0 there is nothing to save.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The wall clock at the last step.
    pub fn synced_at(&self) -> Time {
        self.synced_at
    }

    /// The chain's time at the last step. A sandbox's can be ahead of the wall clock.
    pub fn now(&self) -> Time {
        self.overview.as_ref().map_or(0, |overview| overview.now)
    }

    /// Whether these are the cases of an original ProofWorks deployment.
    pub fn is_original(&self) -> bool {
        self.overview.as_ref().is_some_and(|overview| Edition::of(overview) == Edition::Original)
    }

    /// Whether they are those of an older contract, which links no accounts and whose ledger is partial.
    pub fn has_other_rules(&self) -> bool {
        self.overview.as_ref().is_some_and(|overview| Edition::of(overview) != Edition::Current)
    }

    /// For the file of a case that is yet to be opened.
    pub fn other_rules(&self) -> Option<&'static OtherRules> {
        match Edition::of(self.overview.as_ref()?) {
            Edition::Current => None,
            Edition::Format1 => Some(&format_1::RULES),
            Edition::Original => Some(&original::RULES),
        }
    }

    pub fn cursor(&self, scope: &Scope) -> Cursor {
        let anchor = self.rows.first().filter(|_| !self.is_verified);
        let starts_round = self.is_original() && self.stale.is_empty() && self.unread == 0;
        let open = self.rows.iter().filter(|row| !row.status.is_final()).map(|row| row.id);
        Cursor {
            since: self.overview.as_ref().map(|_| self.sequence),
            unread: self.unread,
            scope: scope.clone(),
            lack: self.lack(scope),
            anchor: anchor.map(|row| (row.id, row.created_at, row.creator)),
            stale: if starts_round { open.collect() } else { self.stale.clone() },
            count: self.count(),
        }
    }

    /// Takes in a step that was fetched from this docket's cursor. Returns whether another should follow at once.
    pub fn apply(&mut self, update: Update) -> bool {
        if update.starts_over {
            self.rows.clear();
            self.searches.clear();
        }
        let (accounts, up_to) = update.search;
        let has_searched = accounts.iter().any(|account| up_to < self.unsearched(*account));
        for account in accounts {
            let up_to = up_to.min(self.unsearched(account));
            self.searches.retain(|(other, _)| *other != account);
            self.searches.push((account, up_to));
        }
        let is_further = update.starts_over || has_searched || update.sequence > self.sequence;
        let has_moved = is_further || !update.rows.is_empty();
        let has_changed = self.merge(update.rows) || is_further || update.unread != self.unread;
        self.revision += u64::from(has_changed);
        self.searches.retain(|(_, up_to)| *up_to < update.unread);
        let is_behind = update.sequence < update.overview.sequence;
        (self.sequence, self.unread, self.stale) = (update.sequence, update.unread, update.stale);
        (self.overview, self.synced_at, self.is_verified) = (Some(update.overview), update.at, true);
        has_moved && (is_behind || !self.covers(&update.scope) || !self.stale.is_empty())
    }

    /// Text for [`Docket::load`]. Keep it under the node's URL and the contract's address.
    pub fn save(&self) -> String {
        let (searched, unsearched): (Vec<Address>, Vec<CaseId>) = self.searches.iter().copied().unzip();
        let map = Map::new()
            .with("rows", saved::write_rows(&self.rows))
            .with("overview", self.overview.to_value())
            .with("sequence", self.sequence)
            .with("unread", self.unread)
            .with("searched", searched.to_value())
            .with("unsearched", unsearched.to_value())
            .with("stale", self.stale.to_value());
        packed::pack(FORMAT, map.with("synced_at", self.synced_at))
    }

    /// A docket is only a cache, so one that cannot be read may be replaced.
    pub fn load(text: &str) -> Result<Self> {
        let read = || {
            let saved = packed::unpack(FORMAT, text).or_else(|| format_1::saved_docket(text))?;
            let searched = saved.get("searched").map_or(Some(Vec::new()), Vec::<Address>::from_value)?;
            let unsearched = saved.get("unsearched").map_or(Some(Vec::new()), Vec::<CaseId>::from_value)?;
            Some(Self {
                rows: saved::read_rows(saved.get("rows")?)?,
                searches: searched.into_iter().zip(unsearched).collect(),
                // The first format is slow to read, and so worth replacing.
                revision: u64::from(!text.starts_with(FORMAT)),
                overview: Codec::from_value(saved.get("overview")?)?,
                sequence: saved.get("sequence")?.as_u64()?,
                unread: saved.get("unread")?.as_u64()?,
                is_verified: false,
                stale: Codec::from_value(saved.get("stale")?)?,
                synced_at: saved.get("synced_at")?.as_u64()?,
            })
        };
        read().ok_or_else(|| Error::Storage("The saved docket cannot be read.".into()))
    }

    /// Says whether any row is new or different. Rows come in descending runs, and the older ones move once for each run.
    fn merge(&mut self, rows: Vec<Summary>) -> bool {
        let (mut rows, mut has_changed) = (rows.into_iter(), false);
        while let Some(first) = rows.as_slice().first() {
            let (Ok(at) | Err(at)) = self.position(first.id);
            let mut older = self.rows.split_off(at).into_iter();
            while let Some(id) = rows.as_slice().first().map(|row| row.id)
                && self.rows.last().is_none_or(|last| id < last.id)
            {
                while older.as_slice().first().is_some_and(|old| old.id > id) {
                    self.rows.extend(older.next());
                }
                let is_known = older.as_slice().first().is_some_and(|old| old.id == id);
                let (old, new) = (if is_known { older.next() } else { None }, rows.next());
                has_changed |= old != new;
                self.rows.extend(new);
            }
            self.rows.extend(older);
        }
        has_changed
    }

    fn lack(&self, scope: &Scope) -> Option<Lack> {
        let (Scope::Part { accounts, cases }, false) = (scope, self.has_other_rules()) else {
            return Lack::all(self.unread);
        };
        let accounts: Vec<Address> = accounts.iter().copied().filter(|it| self.unsearched(*it) > 0).collect();
        if let Some(up_to) = accounts.iter().map(|account| self.unsearched(*account)).max() {
            return Some(Lack::Pages { accounts, up_to });
        }
        let is_absent = |id: &CaseId| (1..=self.unread).contains(id) && self.get(*id).is_none();
        let absent: Vec<CaseId> = cases.iter().copied().filter(is_absent).collect();
        match absent.len() {
            0 => None,
            1..=PAGES_A_STEP => Some(Lack::Cases(absent)),
            // Each would take a run of the contract, as a whole page does.
            _ => Lack::all(self.unread),
        }
    }

    fn unsearched(&self, account: Address) -> CaseId {
        self.searches.iter().find(|(other, _)| *other == account).map_or(self.unread, |(_, up_to)| *up_to)
    }

    fn count(&self) -> u64 {
        self.overview.as_ref().map_or(0, |overview| overview.registry.case_count)
    }

    fn position(&self, id: CaseId) -> Result<usize, usize> {
        self.rows.binary_search_by(|row| id.cmp(&row.id))
    }
}

impl Contract {
    /// Brings `docket` fully up to date. After an error it holds what had arrived.
    pub async fn sync(&self, docket: &mut Docket) -> Result<()> {
        self.sync_within(docket, &Scope::Whole).await
    }

    /// The same for as much of it as `scope` asks for.
    pub async fn sync_within(&self, docket: &mut Docket, scope: &Scope) -> Result<()> {
        while docket.apply(self.fetch(docket.cursor(scope)).await?) {}
        match docket.missing() {
            0 => Ok(()),
            _ if *scope != Scope::Whole && docket.covers(scope) => Ok(()),
            missing => Err(Error::decode("the whole docket", &format!("{missing} cases are missing"))),
        }
    }

    /// One step, for a caller that shows rows as they come:
    /// `while docket.apply(contract.fetch(docket.cursor(&scope)).await?) { draw(&docket) }`
    pub async fn fetch(&self, cursor: Cursor) -> Result<Update> {
        let scope = cursor.scope.clone();
        let is_compressed = matches!(cursor.lack, Some(Lack::Pages { .. }))
            && !self.needs_small_pages.get()
            && !self.has_other_rules().await?;
        if let Some(since) = cursor.since
            && let Some(update) = self.later_step(cursor, since, is_compressed).await?
        {
            return Ok(Update { scope, ..update });
        }
        Ok(Update { scope, ..self.first_step().await? })
    }

    /// `None` if the docket is of another chain, or so far behind that reading it anew takes less.
    async fn later_step(
        &self,
        cursor: Cursor,
        since: u64,
        mut is_compressed: bool,
    ) -> Result<Option<Update>> {
        let (mut lack, overview, values) = loop {
            let lack = match cursor.lack {
                Some(Lack::Pages { .. }) if !is_compressed => Lack::all(cursor.unread),
                _ => cursor.lack.clone(),
            };
            let mut calls = vec![query::changes(since, PAGE_LIMIT).call];
            calls.extend(cursor.anchor.map(|(id, ..)| query::page(Some(id.saturating_add(1)), 1).call));
            calls.extend(lack.iter().flat_map(|lack| lack.calls(is_compressed)));
            match self.with_overview(calls).await {
                Err(error) if is_compressed && !error.is_transient() => is_compressed = false,
                result => break result.map(|(overview, values)| (lack, overview, values))?,
            }
            self.needs_small_pages.set(true);
        };
        let Some(values) = values else {
            return (readers().await?.original_step)(self, overview, cursor).await.map(Some);
        };

        let changes: Changes = decode(&values[0])?;
        let (anchor, pages) = values[1..].split_at(cursor.anchor.is_some().into());
        let anchor = anchor.first().map(decode::<Page>).transpose()?.and_then(|mut page| page.rows.pop());
        if anchor.map(|row| (row.id, row.created_at, row.creator)) != cursor.anchor
            || overview.sequence < since
            || self.is_far_behind(&overview, changes.sequence)
        {
            return Ok(None);
        }

        let mut rows = lack.as_mut().map_or(Ok(Vec::new()), |lack| lack.take(pages, is_compressed))?;
        rows.extend(changes.rows);
        let (unread, search) = match lack {
            Some(Lack::Pages { accounts, up_to }) if accounts.is_empty() => (up_to, Default::default()),
            Some(Lack::Pages { accounts, up_to }) => (cursor.unread, (accounts, up_to)),
            _ => (cursor.unread, Default::default()),
        };
        Ok(Some(Update { rows, sequence: changes.sequence, unread, search, ..self.update(overview, false) }))
    }

    /// A page of changes takes about the bytes of a compressed page, and a request to itself.
    fn is_far_behind(&self, overview: &Overview, sequence: u64) -> bool {
        let is_compressed = Edition::of(overview) == Edition::Current && !self.needs_small_pages.get();
        let page = if is_compressed { COMPRESSED_PAGE } else { PAGE_LIMIT };
        let pages_behind = overview.sequence.saturating_sub(sequence) / u64::from(PAGE_LIMIT);
        pages_behind > 1 + overview.registry.case_count / u64::from(page)
    }

    async fn first_step(&self) -> Result<Update> {
        let (overview, values) = self.with_overview(vec![query::page(None, FIRST_PAGE).call]).await?;
        let Some(values) = values else {
            return (readers().await?.original_step)(self, overview, Cursor::default()).await;
        };
        let page: Page = decode(&values[0])?;
        Ok(Update {
            sequence: page.sequence,
            unread: unread_after(&page),
            rows: page.rows,
            ..self.update(overview, true)
        })
    }

    /// An original has no list of changes, so a round reads the new tasks and every open one.
    pub(super) async fn original_step(&self, overview: Overview, mut cursor: Cursor) -> Result<Update> {
        let count = overview.registry.case_count;
        let starts_over =
            cursor.since.is_none() || count < cursor.count || count - cursor.count > u64::from(PAGE_LIMIT);
        if starts_over {
            cursor = Cursor { unread: count, count, ..Cursor::default() };
        }
        let mut ids: Vec<CaseId> =
            (cursor.count..count).rev().map(|below| below + 1).chain(cursor.stale).collect();
        let stale = ids.split_off(ids.len().min(TASKS_A_STEP));
        let unread = cursor.unread.saturating_sub((TASKS_A_STEP - ids.len()) as u64);
        ids.extend((unread..cursor.unread).rev().map(|below| below + 1));
        let rows = self.original_cases(&ids).await?.iter().map(original::summary).collect();
        Ok(Update { rows, unread, stale, ..self.update(overview, starts_over) })
    }

    fn update(&self, overview: Overview, starts_over: bool) -> Update {
        Update {
            overview,
            starts_over,
            rows: Vec::new(),
            sequence: 0,
            unread: 0,
            search: Default::default(),
            scope: Scope::Whole,
            stale: Vec::new(),
            at: self.client().now(),
        }
    }
}
