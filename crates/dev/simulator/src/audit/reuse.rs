//! A verdict's pay is cut only by what the same funder has paid the same person for that pull request, and a creator
//! does not pay for it twice.

use std::collections::BTreeMap;

use alloy_primitives::Address;
use escrow::{CaseFile, CaseId, Entry, EntryNumber, Purpose, SourceKind, Wei};

use super::call::Change;
use super::seen::SeenEntry;
use super::witness::Witness;

#[derive(Clone)]
pub(super) struct SeenPay {
    work: Work,
    entry: EntryNumber,
    /// By funder.
    pub(super) spent: BTreeMap<Address, Wei>,
    /// `None` if it was held for the author.
    payee: Option<Address>,
    went_to_author: bool,
    /// The case and milestone, if jurors weighed the work before its merge. Merged, it can earn the rest there.
    unmerged_on: Option<(CaseId, usize)>,
}

fn was_ruled_unmerged(entry: &Entry) -> bool {
    entry.hearing.as_ref().filter(|it| it.ruling.is_some() && entry.judging.is_none()).is_some_and(
        |hearing| {
            entry.merge.is_none_or(|it| it.at > hearing.opened_at || Some(it.recorded_at) > hearing.closed_at)
        },
    )
}

#[derive(Clone, PartialEq)]
struct Work {
    /// A creator and their source issue.
    group: (Address, Option<String>),
    pulls: Vec<u64>,
}

impl Work {
    fn overlaps(&self, other: &Self) -> bool {
        self.group == other.group && self.pulls.iter().any(|pull| other.pulls.contains(pull))
    }
}

fn work(file: &CaseFile, seen: &SeenEntry) -> Work {
    let issue = (file.terms.source == SourceKind::Issue).then(|| file.terms.source_url.clone());
    Work { group: (file.creator, issue), pulls: seen.pull.iter().chain(&seen.others).copied().collect() }
}

impl SeenPay {
    /// Whether it was for the same work, and went to the entry's author or payee.
    pub(super) fn may_count_for(&self, file: &CaseFile, seen: &SeenEntry, witness: &Witness) -> bool {
        self.work.overlaps(&work(file, seen)) && (self.went_to_author || self.payee == witness.payee(seen))
    }

    /// Pay to a worker line proves to be the author's once the same work pays that address as their linked one.
    pub(super) fn learn_from(&mut self, later: &Self) {
        self.went_to_author |=
            later.went_to_author && self.work.overlaps(&later.work) && self.payee == later.payee;
    }
}

/// What one call paid for pull requests, in order.
pub(super) fn pays_in(change: &Change, witness: &Witness) -> Vec<SeenPay> {
    let pays = change.payments().into_iter().filter(|it| it.amount > 0).filter_map(|payment| {
        let entry = payment.entry?;
        let seen = &witness.case(change.after.id).entries[&entry];
        let payee = witness.payee(seen);
        // On a milestone that takes a page, a delivery's pull requests are all among its parts.
        let work = work(&change.after, seen);
        (!work.pulls.is_empty()).then(|| SeenPay {
            work,
            entry,
            spent: change.parts(Some(entry), Purpose::Spent),
            payee,
            went_to_author: payee == witness.linked(seen),
            unmerged_on: (change.after.entry(entry).is_some_and(|it| was_ruled_unmerged(it)))
                .then_some((change.after.id, seen.index)),
        })
    });
    pays.collect()
}

pub(super) fn check(change: &Change, witness: &Witness) {
    let (file, pays) = (&change.after, pays_in(change, witness));
    let spared: Wei = change.payments().iter().map(|payment| payment.spared).sum();
    assert!(spared == 0 || !pays.is_empty(), "paid to its author: pay for other work is cut");
    for (at, pay) in pays.iter().enumerate() {
        let earlier = || witness.paid_pulls.iter().chain(&pays[..at]);
        let seen = &witness.case(file.id).entries[&pay.entry];
        let spared = change.parts(Some(pay.entry), Purpose::Refund);
        for (funder, back) in &spared {
            let theirs = earlier().filter(|it| it.may_count_for(file, seen, witness));
            assert!(
                *back <= theirs.filter_map(|it| it.spent.get(funder)).sum(),
                "paid to its author: {funder} has more back than they paid for entry {}",
                pay.entry
            );
        }
        let is_by_verdict =
            file.entry(pay.entry).and_then(|it| it.payout).is_some_and(|it| it.basis.is_judged());
        let completes = file.entry(pay.entry).is_some_and(|it| it.merge.is_some() && it.percent() == 100);
        let last = earlier()
            .rfind(|it| it.work.overlaps(&pay.work))
            .filter(|it| it.work == pay.work && it.payee.is_some() && it.payee == pay.payee)
            .filter(|it| !completes || it.unmerged_on != Some((file.id, seen.index)));
        if let Some(last) = last.filter(|_| is_by_verdict && pay.spent.contains_key(&file.creator)) {
            assert!(
                spared.get(&file.creator) >= last.spent.get(&file.creator),
                "paid once: the creator pays again for the pull request of entry {}",
                pay.entry
            );
        }
    }
}
