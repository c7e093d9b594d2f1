//! What the readers of older contracts share. There a case has one worker at a time, and a milestone one entry.

use alloy_primitives::Address;
use escrow::{
    Basis, CaseFile, Decision, EndReason, Ending, Entry, EntryNumber, Holder, Judging, Line, Member, Place,
    Purpose, Purse, Settlement, Status, Summary, Time, Verdict, Wei, apportion, limits,
};

/// How a milestone's money left it. What was not paid was refunded.
pub(super) struct Settled {
    pub(super) at: Time,
    pub(super) percent: u8,
    pub(super) basis: Basis,
    pub(super) paid: Wei,
    pub(super) payees: Vec<Member>,
}

/// The file's next entry.
pub(super) fn entry(file: &CaseFile, index: usize, worker: Address, at: Time) -> Entry {
    let (number, milestone) = (file.entries.len() as EntryNumber + 1, index as u32 + 1);
    Entry { number, milestone, sender: worker, address: Some(worker), at, ..Entry::default() }
}

pub(super) fn judging(verdict: &Verdict, at: Time) -> Judging {
    let Verdict { decision, score, .. } = *verdict;
    Judging { at, decision, score, met_before: 0, met: 0, leaves_criteria: decision != Decision::Approve }
}

/// `None` if more was paid than the milestone held.
pub(super) fn settle(
    file: &mut CaseFile,
    index: usize,
    entry: Option<EntryNumber>,
    settled: Settled,
) -> Option<()> {
    let Settled { at, percent, basis, paid, payees } = settled;
    let is_latest = file.milestones.iter().filter_map(|it| it.settlement).all(|other| other.at <= at);
    if !payees.is_empty() && (is_latest || file.last_payees.is_empty()) {
        file.last_payees.clone_from(&payees);
    }
    let milestone = &mut file.milestones[index];
    milestone.refunded = milestone.amount.checked_sub(milestone.fees)?.checked_sub(paid)?;
    (milestone.paid, milestone.settlement) = (paid, Some(Settlement { at, percent, basis, entry }));
    if let Some(number) = entry {
        let reason = match basis {
            Basis::Canceled => EndReason::Outrun,
            Basis::Stuck => EndReason::Stuck,
            _ if percent == 0 && basis != Basis::Agreement => EndReason::Rejected,
            _ => EndReason::Paid,
        };
        let entry = &mut file.entries[number as usize - 1];
        (entry.ending, entry.paid) = (Some(Ending { reason, at }), paid);
        entry.payees = if paid > 0 { payees } else { Vec::new() };
    }
    Some(())
}

/// Each payee's part of some pay.
pub(super) fn pay_lines(at: Time, paid: Wei, payees: &[Member]) -> Vec<Line> {
    let weights: Vec<Wei> = payees.iter().map(|member| member.percent.max(1).into()).collect();
    let parts = if payees.is_empty() { Vec::new() } else { apportion(paid, &weights) };
    let pay = |(member, part): (&Member, Wei)| {
        Line::new(at, Purpose::Pay, part, Place::POOL, Purse::Credit.of(member.address))
    };
    payees.iter().zip(parts).map(pay).collect()
}

/// Fills in all that today's records count or repeat, from the entries and the claim.
pub(super) fn complete(file: &mut CaseFile) {
    let CaseFile { case, entries, claims, .. } = file;
    for entry in entries.iter_mut() {
        (entry.verdict_count, entry.statement_count) =
            (entry.verdicts.len() as u32, entry.statements.len() as u32);
        let milestone = &mut case.milestones[entry.index()];
        let stands = entry.is_live() || milestone.settlement.is_some_and(|it| it.entry == Some(entry.number));
        milestone.latest = milestone.latest.max(Some(entry.number));
        milestone.score = entry.judging.filter(|_| stands).map(|it| it.score).or(milestone.score);
        let verdicts = entry.verdict_count;
        if let Some(hearing) = &mut entry.hearing {
            // An older contract seats a case's jurors when it opens, and their votes count at once.
            (hearing.jurors, hearing.votes_count_from) = (case.jurors.clone(), hearing.opened_at);
            hearing.verdicts_before = verdicts;
            case.seated = case.juror_bits(&case.jurors);
        }
    }
    if let Some(claim) = claims.first_mut() {
        claim.entries = 0;
        for entry in entries.iter_mut().filter(|entry| entry.is_live()) {
            (entry.claimant, claim.entries) = (Some(claim.worker), claim.entries + 1);
        }
        case.holder = Some(Holder { worker: claim.worker, until: claim.expires_at });
        (case.open_claims, case.claims_end) = (1, claim.expires_at);
    }
    (case.entry_count, case.claim_count) = (entries.len() as u32, claims.len() as u32);
    let weights: Vec<Wei> = case.funders.iter().map(|funder| funder.amount.max(1)).collect();
    let parts = apportion(case.held(), &weights);
    case.funders.iter_mut().zip(parts).for_each(|(funder, part)| funder.held = part);
    file.count_entries();
    // A hearing there takes no answers.
    for lead in file.milestones.iter_mut().map(|milestone| &mut milestone.lead) {
        (lead.unheard_payee, lead.has_unheard_funder) = (None, false);
    }
}

/// A case takes a newcomer only while nobody works on it, and no date ends it by itself.
pub(super) fn summary(file: &CaseFile) -> Summary {
    let summary = file.summary();
    let idle_until = file.claims.first().map(|claim| claim.expires_at).or(file.terms.deadline);
    let idle_until = idle_until.filter(|_| !file.has_work_in_flight() && !file.has_ended());
    let due = file.unsettled().filter_map(|milestone| file.milestone_due(milestone)).chain(idle_until).min();
    Summary { open_until: open_until(summary.status, file.terms.deadline), due, ..summary }
}

pub(super) fn open_until(status: Status, deadline: Option<Time>) -> Option<Time> {
    (status == Status::Open).then_some(deadline.unwrap_or(limits::LATEST_DEADLINE))
}
