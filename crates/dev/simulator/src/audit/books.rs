//! Totals and counters, recounted from the cases and accounts.

use std::collections::BTreeMap;

use alloy_primitives::Address;
use escrow::{Case, PullUse, Registry, SourceKind, Wei};

use super::credits::Credits;
use super::phase::{Phase, phase};
use crate::Memory;

pub(crate) struct Holdings {
    rewards: Wei,
    deposits: Wei,
}

impl Holdings {
    pub(crate) fn total(&self) -> Wei {
        self.rewards + self.deposits
    }
}

pub(crate) fn holdings(case: &Case) -> Holdings {
    let mut holdings = Holdings { rewards: 0, deposits: case.claim.as_ref().map_or(0, |claim| claim.stake) };
    for milestone in &case.milestones {
        if milestone.settlement.is_none() {
            holdings.rewards += milestone.amount - milestone.fees;
        }
        if let Some(hearing) = milestone.hearing.as_ref().filter(|hearing| hearing.closed_at.is_none()) {
            holdings.deposits += hearing.challenges.iter().map(|challenge| challenge.bond).sum::<Wei>();
        }
    }
    holdings
}

pub(super) fn balance_is_what_is_owed(store: &Memory, balance: Wei) {
    let (mut rewards, mut deposits, mut paid) = (0, 0, 0);
    for case in store.cases.values() {
        let holdings = holdings(case);
        (rewards, deposits) = (rewards + holdings.rewards, deposits + holdings.deposits);
        paid += case.milestones.iter().flat_map(|one| &one.settlement).map(|done| done.paid).sum::<Wei>();
    }
    let (credits, registry) = (Credits::in_store(store).total(), &store.registry);
    assert_eq!(balance, rewards + deposits + credits, "the balance equals what is owed");
    assert_eq!(
        (registry.active_escrow, registry.deposits, registry.credits, registry.total_paid),
        (rewards, deposits, credits, paid),
        "the registry's totals are the sums of the cases and accounts"
    );
    assert!(registry.total_escrowed >= rewards + paid, "nothing is held or paid that was not escrowed");
}

pub(super) fn claims_and_pulls_are_counted(store: &Memory) {
    let mut claims: BTreeMap<Address, u32> = BTreeMap::new();
    let mut pulls = 0;
    for case in store.cases.values() {
        if let Some(claim) = &case.claim {
            let owes = case.milestones.iter().any(|one| {
                phase(one) == Phase::Open && one.rejections.iter().all(|past| past.worker != claim.worker)
            });
            *claims.entry(claim.worker).or_default() += u32::from(owes);
        }
        for milestone in &case.milestones {
            let pull = milestone.submission.as_ref().and_then(|one| one.pin.as_ref()?.pull.as_ref());
            let is_in_use = milestone.settlement.as_ref().is_none_or(|settlement| settlement.paid > 0);
            let Some(pull) = pull.filter(|_| is_in_use) else { continue };
            let on_issue = case.terms.source == SourceKind::Issue;
            let issue_url = if on_issue { case.terms.source_url.clone() } else { String::new() };
            let (creator, repository_id, number) = (case.creator, pull.repository_id, pull.number);
            let used = PullUse { creator, issue_url, repository_id, number };
            assert!(store.used_pulls.contains(&used), "a pull request that is or may be paid is reserved");
            pulls += 1;
        }
    }
    assert_eq!(pulls, store.used_pulls.len(), "each reserved pull request is used exactly once");
    for (address, account) in &store.accounts {
        assert_eq!(account.open_claims, claims.remove(address).unwrap_or(0), "open claims are counted");
    }
    assert!(claims.values().all(|count| *count == 0), "open claims are counted");
}

pub(super) fn only_the_owner_changes_settings(before: &Registry, after: &Registry, caller: Address) {
    let is_same =
        (before.owner, before.treasury, &before.roster) == (after.owner, after.treasury, &after.roster);
    assert!(is_same || caller == before.owner, "only the owner changes the settings");
}

pub(super) fn jurors_are_impartial(case: &Case) {
    let mut parties: Vec<Address> = case.funders.iter().map(|funder| funder.address).collect();
    parties.extend(case.terms.assignee);
    if let Some(claim) = &case.claim {
        assert!(case.funders.iter().all(|funder| funder.address != claim.worker), "no worker is a funder");
        parties.push(claim.worker);
        parties.extend(claim.team.iter().map(|member| member.address));
    }
    for hearing in case.milestones.iter().flat_map(|milestone| &milestone.hearing) {
        parties.extend(hearing.challenges.iter().map(|challenge| challenge.by));
    }
    let [first, second, third] = case.jurors[..] else { panic!("a case has three jurors") };
    assert!(first != second && second != third && first != third, "a case has three jurors");
    assert!(case.jurors.iter().all(|juror| !parties.contains(juror)), "no juror is a party");
}
