//! What the views read from storage. Each looks at a bounded number of records.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use alloy_primitives::Address;

use crate::rules::{State, Stored};
use crate::storage::keys;
use crate::succession::{earlier_link, newest_scores};
use crate::{
    Account, Case, CaseFile, CaseId, Entry, EntryFile, EntryNumber, HeldPay, Leader, Line, Link, Predecessor,
    Registry, Score, Store, Time, limits,
};

const ENTRIES_A_PAGE: u32 = 50;
const CLAIMS_A_PAGE: u32 = 200;
const BATCHES_A_PAGE: u32 = 200;
/// The most batches that one page of an account's ledger covers.
pub const LEDGER_PAGE: u32 = 200;
const HOLDS_A_PAGE: u32 = 100;

pub fn registry(store: &dyn Store) -> Registry {
    store.get_or_default(&keys::registry())
}

pub fn account(store: &dyn Store, address: Address) -> Account {
    store.get_or_default(&keys::account(address))
}

pub fn leaders(store: &dyn Store) -> Vec<Leader> {
    store.get_or_default(&keys::leaders())
}

/// A worker's latest scores, oldest first. Without an answer from the predecessor, it has those that were carried over.
pub fn scores(
    store: &dyn Store,
    predecessor: Option<&dyn Predecessor>,
    worker: Address,
    count: u32,
) -> Vec<Score> {
    let earlier = predecessor.and_then(|views| views.scores(registry(store).predecessor?, worker, count));
    let earlier = earlier.unwrap_or_else(|| store.get_or_default(&keys::carried_scores(worker)));
    let mut scores: Vec<Score> = newest_scores(store, worker, earlier).take(count as usize).collect();
    scores.reverse();
    scores
}

impl Case {
    /// How many pages its file takes.
    pub fn pages(&self) -> u32 {
        let entries = self.entry_count.div_ceil(ENTRIES_A_PAGE);
        entries.max(self.claim_count.div_ceil(CLAIMS_A_PAGE)).max(self.batch_count.div_ceil(BATCHES_A_PAGE))
    }
}

impl CaseFile {
    /// Adds the next page of the same case.
    pub fn append(&mut self, page: Self) {
        self.entries.extend(page.entries);
        self.claims.extend(page.claims);
        self.timeline.extend(page.timeline);
        self.ledger.extend(page.ledger);
    }
}

fn span(page: u32, size: u32, count: u32) -> Range<u32> {
    let start = page.saturating_mul(size).min(count);
    start..start.saturating_add(size).min(count)
}

/// One page of a case's file, counted from 0, with its oldest records first. Only the first has the long texts.
pub fn case_page(store: &dyn Store, id: CaseId, page: u32) -> Option<CaseFile> {
    let mut file = CaseFile { case: store.get(&keys::case(id))?, ..CaseFile::default() };
    if page == 0 {
        file.case.terms = store.whole_terms(&file.case);
        file.amendment = if file.amended_by.is_empty() { None } else { store.get(&keys::amendment(id)) };
    }
    for position in span(page, ENTRIES_A_PAGE, file.entry_count) {
        file.entries.extend(entry(store, &file.case, position + 1));
    }
    for position in span(page, CLAIMS_A_PAGE, file.claim_count) {
        file.claims.extend(store.get(&keys::claim(id, store.get(&keys::claimant(id, position))?)));
    }
    for position in span(page, BATCHES_A_PAGE, file.batch_count) {
        let batch = store.get(&keys::batch(store.get(&keys::case_batch(id, position))?))?;
        file.timeline.extend(batch.events);
        file.ledger.extend(batch.lines);
    }
    Some(file)
}

/// All of a case's pages. Its cost grows with the case, so it is for storage that is at hand.
pub fn case(store: &dyn Store, id: CaseId) -> Option<CaseFile> {
    let mut file = case_page(store, id, 0)?;
    for page in 1..file.pages() {
        file.append(case_page(store, id, page)?);
    }
    Some(file)
}

/// A case's own record with its terms whole, and the entry that matters most on each milestone, as they stand now.
pub fn leading_entries(store: &dyn Store, id: CaseId, now: Time) -> Option<(Case, Vec<Option<EntryFile>>)> {
    let records = Stored { store, case: id };
    let mut state = State::new(store.get(&keys::case(id))?, &records, now, None);
    state.catch_up(limits::HEARINGS_A_CALL);
    let mut entries = Vec::new();
    for index in 0..state.case.milestones.len() {
        let milestone = &state.case.milestones[index];
        let newest = milestone.waiting.map(|waiting| waiting.entry).or(milestone.race.only_entry());
        let current = milestone.decisive_entry().or(newest).and_then(|number| state.entry(number));
        current.as_ref().inspect(|entry| state.save_lapse(entry));
        entries.push(
            current.and_then(|it| {
                Some(EntryFile { entry: it.clone(), ..entry(store, &state.case, it.number)? })
            }),
        );
    }
    Some((Case { terms: store.whole_terms(&state.case), ..state.case }, entries))
}

pub fn claim(store: &dyn Store, case: CaseId, worker: Address) -> Option<crate::Claim> {
    store.get(&keys::claim(case, worker))
}

fn entry(store: &dyn Store, case: &Case, number: EntryNumber) -> Option<EntryFile> {
    let (id, mut entry) = (case.id, store.get(&keys::entry(case.id, number))?);
    let link = entry.author.as_ref().and_then(|author| store.get(&keys::link(author.id)));
    let (linked, link_moved_at) = link.map_or((None, 0), |link| (link.address, link.moved_at));
    let milestone = &case.milestones[entry.index()];
    entry.join_round(milestone.round);
    let (mut paid_before, mut parts_before) = (Vec::new(), Vec::new());
    for pull in entry.pulls().into_iter().filter(|_| entry.is_live() && milestone.settlement.is_none()) {
        let paid = store.get(&keys::paid_pull(case, pull));
        paid_before.extend(paid.filter(|paid| paid.went_to(&entry, linked) && paid.amount() > 0));
        parts_before.extend(store.get(&keys::partly_paid(id, entry.milestone, pull)));
    }
    Some(EntryFile {
        work: store.get_or_default(&keys::work(id, number)),
        linked,
        link_moved_at,
        paid_before,
        parts_before,
        verdicts: (0..entry.verdict_count)
            .filter_map(|at| store.get(&keys::verdict(id, number, at)))
            .collect(),
        statements: (0..entry.statement_count)
            .filter_map(|at| store.get(&keys::statement(id, number, at)))
            .collect(),
        entry,
    })
}

fn linked(store: &dyn Store, entry: &Entry) -> Option<Address> {
    store.get(&keys::link(entry.author.as_ref()?.id))?.address
}

/// A line of an account's ledger, with what it was for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LedgerRow {
    pub line: Line,
    /// Like the next four, it is empty where the line has none.
    pub title: String,
    /// The case's source, if that is on GitHub.
    pub source_url: String,
    /// `owner/name`, if the case's terms fix one.
    pub repository: String,
    /// The link of the line's entry.
    pub work_url: String,
    /// The GitHub login of that entry's author, where the pay followed from it.
    pub author: String,
    /// Who shared the pay for that entry or else, like a hire's worker, who would be paid.
    pub payees: Vec<Address>,
}

/// Rows, oldest first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LedgerPage {
    pub rows: Vec<LedgerRow>,
    /// The `start` of the next page, if there is one.
    pub next: Option<u32>,
    /// How many batches name the account.
    pub total: u32,
}

/// The lines that name an account, from up to `limit` of its batches.
pub fn ledger(store: &dyn Store, address: Address, start: u32, limit: u32) -> LedgerPage {
    let total = account(store, address).batch_count;
    let end = start.saturating_add(limit.min(LEDGER_PAGE)).min(total);
    let (mut rows, mut case) = (Vec::new(), None::<Case>);
    for number in (start..end).filter_map(|position| store.get(&keys::account_batch(address, position))) {
        for line in
            store.get_or_default(&keys::batch(number)).lines.into_iter().filter(|it| it.names(address))
        {
            if case.as_ref().map(|case| case.id) != line.case {
                case = line.case.and_then(|id| store.get(&keys::case(id)));
            }
            let entry =
                line.case.zip(line.entry).and_then(|(id, number)| store.get(&keys::entry(id, number)));
            let linked = entry.as_ref().and_then(|entry| linked(store, entry));
            rows.push(LedgerRow::new(line, case.as_ref(), entry.as_ref(), linked));
        }
    }
    LedgerPage { rows, next: (end < total).then_some(end), total }
}

impl LedgerRow {
    pub fn new(line: Line, case: Option<&Case>, entry: Option<&Entry>, linked: Option<Address>) -> Self {
        let hired = case.and_then(|case| case.terms.assignee).filter(|_| line.milestone.is_some());
        let mut payees: Vec<Address> =
            entry.iter().flat_map(|it| &it.payees).map(|member| member.address).collect();
        if payees.is_empty() {
            payees.extend(entry.map_or(hired, |entry| linked.or(entry.address)));
        }
        Self {
            line,
            title: case.map(|case| case.terms.title.clone()).unwrap_or_default(),
            source_url: case
                .filter(|case| case.terms.source.is_on_forge())
                .map(|case| case.terms.source_url.clone())
                .unwrap_or_default(),
            repository: case.map(|case| case.terms.repository.clone()).unwrap_or_default(),
            work_url: entry.map(|entry| entry.url.clone()).unwrap_or_default(),
            author: entry
                .and_then(|entry| entry.author.clone())
                .map(|author| author.login)
                .unwrap_or_default(),
            payees,
        }
    }
}

/// A GitHub account's link, with the entries whose pay may still wait for it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LinkFile {
    pub link: Link,
    /// The oldest hundred that no linking has gone through.
    pub holds: Vec<HeldPay>,
    /// A newer link in an earlier deployment. It pays nobody here until it is carried over.
    pub earlier: Option<Link>,
}

pub fn link(store: &dyn Store, predecessor: Option<&dyn Predecessor>, author: u64) -> LinkFile {
    let link = store.get_or_default(&keys::link(author));
    let positions = link.collected..link.hold_count.min(link.collected + HOLDS_A_PAGE);
    let is_waiting =
        |held: &HeldPay| store.get(&keys::entry(held.case, held.entry)).is_some_and(|it| it.hold.is_some());
    let holds = positions
        .filter_map(|position| store.get(&keys::held_pay(author, position)))
        .filter(is_waiting)
        .collect();
    LinkFile { link, holds, earlier: predecessor.and_then(|views| earlier_link(store, views, author)) }
}
