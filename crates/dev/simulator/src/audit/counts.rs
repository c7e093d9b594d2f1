//! What a case keeps of its entries and claims equals a recount of them.

use std::cmp::Reverse;

use escrow::{Basis, CaseFile, Entry, Race, Time};

use super::call::is_racing;
use super::witness::Witness;

fn percent(entry: &Entry) -> u8 {
    entry.payout.map_or(0, |payout| payout.percent)
}

pub(super) fn check(file: &CaseFile, witness: &Witness) {
    let hearing_end = |entry: &Entry| {
        entry
            .open_hearing()
            .and(witness.case(file.id).entries[&entry.number].hearing.as_ref())
            .map(|it| it.end())
    };
    for (index, milestone) in file.milestones.iter().enumerate() {
        let entries = file.entries.iter().map(|it| &it.entry);
        let live: Vec<&Entry> = entries.filter(|it| it.index() == index && is_racing(file, it)).collect();
        let count = |applies: &dyn Fn(&Entry) -> bool| live.iter().filter(|it| applies(it)).count() as u32;
        let is_undecided = |entry: &Entry| entry.payout.is_none() && hearing_end(entry).is_none();
        let race = Race {
            live: count(&|_| true),
            live_numbers: live.iter().map(|entry| u64::from(entry.number)).sum(),
            merged: count(&|it| it.merge.is_some()),
            unjudged: count(&|it| is_undecided(it) && it.judging.is_none()),
            unjudged_merges: count(&|it| is_undecided(it) && it.judging.is_none() && it.merge.is_some()),
            revising: count(&|it| is_undecided(it) && it.judging.is_some()),
            paying: count(&|it| percent(it) > 0),
            paying_merges: count(&|it| percent(it) > 0 && it.merge.is_some()),
            hearings: count(&|it| hearing_end(it).is_some()),
        };
        assert_eq!(milestone.race, race, "recount: milestone {} has other counts", index + 1);

        let is_unread = |entry: &Entry| entry.payout.is_some_and(|payout| payout.basis == Basis::Unreadable);
        let order = |it: &&&Entry| {
            (is_unread(it), Reverse(percent(it)), it.merge.map_or(Time::MAX, |it| it.at), it.at, it.number)
        };
        let best = live.iter().filter(|it| percent(it) > 0).min_by_key(order);
        assert_eq!(
            milestone.lead.front_runner.map(|rank| (rank.entry, rank.percent, rank.window_from)),
            best.map(|entry| (entry.number, percent(entry), entry.window_from)),
            "recount: milestone {} has another front-runner",
            index + 1
        );
        assert_eq!(
            milestone.lead.first_hearing.map(|end| (end.at, end.entry)),
            live.iter().filter_map(|entry| Some((hearing_end(entry)?, entry.number))).min(),
            "recount: milestone {} waits for another hearing",
            index + 1
        );
    }
    let open: Vec<_> = file.claims.iter().filter(|claim| claim.ended_at.is_none()).collect();
    assert_eq!(file.open_claims as usize, open.len(), "recount: the case has another number of claims");
    for claim in open {
        let under_it =
            file.entries.iter().filter(|it| it.ending.is_none() && it.claimant == Some(claim.worker));
        assert_eq!(claim.entries as usize, under_it.count(), "recount: {claim:?} has other entries");
        assert!(claim.expires_at <= file.claims_end, "recount: {claim:?} outlasts the case's latest claim");
    }
}
