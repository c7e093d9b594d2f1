//! One of its cases, as a file.

use calldata::Value;
use escrow::{
    Cancellation, Case, CaseFile, Claim, EventKind, Funder, Member, Milestone, Proposal, Terms, Wei, limits,
};

use super::calls::source_repository;
use super::entries::{payout, read_entries};
use super::ledger::{Settlement, kept_lines};
use super::offers::RULES;
use super::views::{get, items, part, with_defaults};
use crate::docket::older::{self, Settled};

/// `None` if it is not one. Its numbers must be in range.
pub(crate) fn case(stored: &Value) -> Option<CaseFile> {
    let milestones = items(stored, "milestones");
    let mut file = CaseFile {
        case: record(stored)?,
        timeline: get(stored, "timeline")?,
        other_rules: Some(&RULES),
        ..CaseFile::default()
    };
    let is_whole = !file.funders.is_empty()
        && file.jurors.len() <= limits::JURORS
        && file.milestones.iter().all(|milestone| milestone.fees <= milestone.amount);
    let standing = read_entries(&mut file, milestones).filter(|_| is_whole)?;
    let mut settlements = Vec::new();
    for (index, (milestone, entry)) in milestones.iter().zip(standing).enumerate() {
        let held = file.milestones[index].held();
        let proposal = |it| Some(Proposal { by: get(it, "by")?, payout: get(it, "payout")?, held });
        let proposals = items(milestone, "proposals").iter().map(proposal).collect::<Option<_>>()?;
        match entry {
            Some(number) => file.entries[number as usize - 1].proposals = proposals,
            None => file.milestones[index].proposals = proposals,
        }
        let Some(settlement) = part(milestone, "settlement") else { continue };
        let (payout, payees) = (payout(milestone)?, get::<Vec<Member>>(settlement, "payees")?);
        settlements.push(Settlement { index, payees: payees.clone() });
        let (at, paid) = (get(settlement, "at")?, get(settlement, "paid")?);
        let settled = Settled { at, percent: payout.percent, basis: payout.basis, paid, payees };
        older::settle(&mut file, index, entry, settled)?;
    }
    if let Some(claim) = part(stored, "claim") {
        take_claim(&mut file, with_defaults(claim)?, get(claim, "cancel_requested")?);
    }
    name_the_work(&mut file);
    file.updated_at = file.timeline.last().map_or(file.created_at, |event| event.at);
    older::complete(&mut file);
    file.ledger = kept_lines(&file, &settlements);
    Some(file)
}

fn record(stored: &Value) -> Option<Case> {
    let terms: Terms = with_defaults(stored.get("terms")?)?;
    let funder = |it| {
        Some(Funder {
            address: get(it, "address")?,
            amount: get::<Wei>(it, "amount")?,
            held: 0,
            leaves_at: None,
        })
    };
    let milestone = |it| {
        let (amount, fees, attempts) = (get(it, "amount")?, get(it, "fees")?, get(it, "attempts")?);
        Some(Milestone { amount, fees, attempts, ..Milestone::default() })
    };
    Some(Case {
        id: get(stored, "id")?,
        creator: get(stored, "creator")?,
        created_at: get(stored, "created_at")?,
        terms: Terms { repository: source_repository(&terms), ..terms },
        jurors: get(stored, "jurors")?,
        treasury: get(stored, "treasury")?,
        funders: items(stored, "funders").iter().map(funder).collect::<Option<_>>()?,
        milestones: items(stored, "milestones").iter().map(milestone).collect::<Option<_>>()?,
        proposed_team: get(stored, "proposed_team")?,
        tips: get(stored, "tips")?,
        ..Case::default()
    })
}

/// A cancellation that was asked for takes effect when the claim ends.
fn take_claim(file: &mut CaseFile, claim: Claim, is_canceled: bool) {
    let request = file.timeline.iter().rfind(|event| event.kind == EventKind::CancelRequested);
    let at = request.map_or(claim.at, |event| event.at);
    file.canceled = is_canceled.then_some(Cancellation { at, date: claim.expires_at });
    file.claims.push(claim);
}

/// Sets the worker and the repository that the case's row shows. Whoever has come and gone is not among them.
fn name_the_work(file: &mut CaseFile) {
    let standing = || {
        file.entries
            .iter()
            .filter(|it| it.is_live() || file.milestones[it.index()].decisive_entry() == Some(it.number))
    };
    let worker = file.claims.first().map(|claim| claim.worker).or(standing().next_back().map(|it| it.sender));
    let worker = worker.or(file.last_payees.first().map(|member| member.address));
    let link = standing().next().and_then(|entry| normalize::parse_reference(&entry.url).ok());
    let team = file.claims.iter().flat_map(|claim| &claim.team).map(|member| member.address);
    let mut workers = Vec::from_iter(worker);
    for other in team.chain(standing().flat_map(|entry| &entry.payees).map(|member| member.address)) {
        workers.extend(Some(other).filter(|other| !workers.contains(other)));
    }
    (file.workers, file.worked_in) = (workers, link.map(|link| link.repository()).unwrap_or_default());
}
