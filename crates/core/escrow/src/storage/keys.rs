//! Where each record is kept.

use core::marker::PhantomData;

use alloc::string::String;
use alloc::vec::Vec;

use alloy_primitives::{Address, keccak256};

use super::pack::Pack;
use crate::records::{Node, NodeId};
use crate::*;

/// `pw`, a kind byte and what tells records of that kind apart, padded with zeros.
/// So it is never GenVM's root slot or one of its children.
pub type Key = [u8; 32];

/// The numbers are part of the storage format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordKind {
    Format = 1,
    Registry = 2,
    Case = 3,
    /// A case's summary as calldata, so that a page of them is read without decoding anything.
    Row = 4,
    Account = 5,
    Score = 6,
    Leaders = 7,
    PaidPull = 8,
    /// How many changes to cases there have been.
    Sequence = 9,
    /// The id of the case that each change touched.
    Changes = 10,
    Text = 11,
    Amendment = 13,
    Entry = 14,
    Work = 15,
    Verdict = 16,
    Statement = 17,
    Node = 18,
    Claim = 19,
    Claimant = 20,
    OwnEntry = 21,
    EnteredWork = 22,
    JudgedWork = 23,
    FirstLine = 24,
    Link = 25,
    HeldPay = 26,
    Batch = 27,
    CaseBatch = 28,
    AccountBatch = 29,
    PaidInCase = 30,
    PaidBy = 31,
    PaidInRepository = 32,
    CarriedScores = 33,
    Roster = 34,
    PartlyPaid = 35,
}

impl RecordKind {
    /// The parts take at most 29 bytes together.
    pub fn key(self, parts: &[&[u8]]) -> Key {
        let (mut key, mut end) = ([0; 32], 3);
        (key[0], key[1], key[2]) = (b'p', b'w', self as u8);
        for part in parts {
            key[end..end + part.len()].copy_from_slice(part);
            end += part.len();
        }
        key
    }
}

/// The key of a record of type `T`.
pub(crate) struct Slot<T>(pub(crate) Key, PhantomData<T>);

fn slot<T>(kind: RecordKind, parts: &[&[u8]]) -> Slot<T> {
    Slot(kind.key(parts), PhantomData)
}

fn numbered<T>(kind: RecordKind, id: u64, first: u32, second: u32) -> Slot<T> {
    slot(kind, &[&(u128::from(id) | u128::from(first) << 64 | u128::from(second) << 96).to_le_bytes()])
}

fn hashed<T>(kind: RecordKind, parts: &[&[u8]]) -> Slot<T> {
    slot(kind, &[&keccak256(parts.concat())[..29]])
}

pub(crate) fn registry() -> Slot<Registry> {
    slot(RecordKind::Registry, &[])
}

/// Every roster that there has been, for the cases that were funded under it.
pub(crate) fn roster(revision: u32) -> Slot<Vec<Address>> {
    numbered(RecordKind::Roster, 0, revision, 0)
}

pub(crate) fn leaders() -> Slot<Vec<Leader>> {
    slot(RecordKind::Leaders, &[])
}

pub(crate) fn account(address: Address) -> Slot<Account> {
    slot(RecordKind::Account, &[address.as_slice()])
}

/// Positions count from 0, oldest first, here and below.
pub(crate) fn score(worker: Address, position: u32) -> Slot<Score> {
    slot(RecordKind::Score, &[worker.as_slice(), &position.to_le_bytes()])
}

/// The latest that the predecessor had when they were carried over, oldest first.
pub(crate) fn carried_scores(worker: Address) -> Slot<Vec<Score>> {
    slot(RecordKind::CarriedScores, &[worker.as_slice()])
}

pub(crate) fn case(id: CaseId) -> Slot<Case> {
    numbered(RecordKind::Case, id, 0, 0)
}

/// Milestone 0 stands for the case.
pub(crate) fn text(case: CaseId, milestone: u32, part: TextPart) -> Slot<String> {
    numbered(RecordKind::Text, case, milestone, part as u32)
}

#[derive(Clone, Copy)]
pub(crate) enum TextPart {
    /// A milestone's title, or the case's description.
    Subject = 0,
    Criteria = 1,
    SourceUrl = 2,
    SourceTitle = 3,
    SourceText = 4,
}

pub(crate) fn amendment(case: CaseId) -> Slot<Terms> {
    numbered(RecordKind::Amendment, case, 0, 0)
}

pub(crate) fn entry(case: CaseId, entry: EntryNumber) -> Slot<Entry> {
    numbered(RecordKind::Entry, case, entry, 0)
}

pub(crate) fn work(case: CaseId, entry: EntryNumber) -> Slot<Work> {
    numbered(RecordKind::Work, case, entry, 0)
}

pub(crate) fn verdict(case: CaseId, entry: EntryNumber, position: u32) -> Slot<Verdict> {
    numbered(RecordKind::Verdict, case, entry, position)
}

pub(crate) fn statement(case: CaseId, entry: EntryNumber, position: u32) -> Slot<Statement> {
    numbered(RecordKind::Statement, case, entry, position)
}

pub(crate) fn node(case: CaseId, id: NodeId) -> Slot<Node> {
    let NodeId { milestone, round, entry } = id;
    slot(
        RecordKind::Node,
        &[&case.to_le_bytes(), &[milestone as u8], &round.to_le_bytes(), &entry.to_le_bytes()],
    )
}

/// A worker's latest claim on a case.
pub(crate) fn claim(case: CaseId, worker: Address) -> Slot<Claim> {
    slot(RecordKind::Claim, &[&case.to_le_bytes(), worker.as_slice()])
}

pub(crate) fn claimant(case: CaseId, position: u32) -> Slot<Address> {
    numbered(RecordKind::Claimant, case, position, 0)
}

/// The latest entry that a payee sent to a milestone.
pub(crate) fn own_entry(case: CaseId, index: usize, payee: Address) -> Slot<EntryNumber> {
    slot(RecordKind::OwnEntry, &[&case.to_le_bytes(), &[index as u8], payee.as_slice()])
}

/// The latest entry of this link or text on a milestone.
pub(crate) fn entered_work(case: CaseId, index: usize, work: &str) -> Slot<EntryNumber> {
    hashed(RecordKind::EnteredWork, &[&case.to_le_bytes(), &[index as u8], work.as_bytes()])
}

/// The entry with which this version of some work got its verdict, under the present terms.
pub(crate) fn judged_work(case: &Case, index: usize, version: &[u8]) -> Slot<EntryNumber> {
    hashed(
        RecordKind::JudgedWork,
        &[&case.id.to_le_bytes(), &case.revision.to_le_bytes(), &[index as u8], version],
    )
}

/// The first worker line that a case pinned for a pull request.
pub(crate) fn first_line(case: CaseId, pull: PullId) -> Slot<Address> {
    slot(RecordKind::FirstLine, &[&case.to_le_bytes(), &pull.packed()])
}

/// It names the creator and the source issue, so that a stranger's case cannot use a pull request up.
pub(crate) fn paid_pull(case: &Case, pull: PullId) -> Slot<PaidPull> {
    let issue = if case.terms.source == SourceKind::Issue { case.terms.source_url.as_str() } else { "" };
    hashed(RecordKind::PaidPull, &[case.creator.as_slice(), &pull.packed(), issue.as_bytes()])
}

pub(crate) fn partly_paid(case: CaseId, milestone: u32, pull: PullId) -> Slot<PartlyPaid> {
    slot(RecordKind::PartlyPaid, &[&case.to_le_bytes(), &[milestone as u8], &pull.packed()])
}

pub(crate) fn link(author: u64) -> Slot<Link> {
    numbered(RecordKind::Link, author, 0, 0)
}

pub(crate) fn held_pay(author: u64, position: u32) -> Slot<HeldPay> {
    numbered(RecordKind::HeldPay, author, position, 0)
}

pub(crate) fn batch(number: u64) -> Slot<Batch> {
    numbered(RecordKind::Batch, number, 0, 0)
}

pub(crate) fn case_batch(case: CaseId, position: u32) -> Slot<u64> {
    numbered(RecordKind::CaseBatch, case, position, 0)
}

pub(crate) fn account_batch(address: Address, position: u32) -> Slot<u64> {
    slot(RecordKind::AccountBatch, &[address.as_slice(), &position.to_le_bytes()])
}

pub(crate) fn paid_in_case(worker: Address, case: CaseId) -> Slot<bool> {
    slot(RecordKind::PaidInCase, &[worker.as_slice(), &case.to_le_bytes()])
}

/// Nine bytes of the payer are enough, since a clash could only leave one uncounted.
pub(crate) fn paid_by(worker: Address, payer: Address) -> Slot<bool> {
    slot(RecordKind::PaidBy, &[worker.as_slice(), &payer[11..]])
}

pub(crate) fn paid_in_repository(worker: Address, repository_id: u64) -> Slot<bool> {
    slot(RecordKind::PaidInRepository, &[worker.as_slice(), &repository_id.to_le_bytes()])
}
