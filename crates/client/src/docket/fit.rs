//! A node is not trusted. The rules index and count by what a file says, so it is checked before they see it.

use calldata::Value;
use escrow::{CaseFile, EntryNumber, Hearing, Milestone, Race, Wei, limits};

/// Far beyond any real figure, and far enough below the types' limits that no sum overflows.
const MOST_WEI: u128 = 1000 * limits::DEPOSIT;
const LATEST_TIME: u128 = 1 << 48;
const MOST_COUNTED: u128 = 1 << 30;

/// Whether every number in a record is one that the rules can calculate with.
pub(super) fn is_in_range(record: &Value) -> bool {
    is_within("", record)
}

fn is_within(key: &str, value: &Value) -> bool {
    match value {
        Value::Map(map) => map.iter().all(|(key, value)| is_within(key, value)),
        Value::Array(items) => items.iter().all(|item| is_within(key, item)),
        Value::Int(_) => value.as_u128().is_some_and(|number| number <= most(key)),
        _ => true,
    }
}

fn most(key: &str) -> u128 {
    match key {
        "percent" | "stake_percent" | "payout" | "challenged_payout" | "ruling" | "vote" | "score" => 100,
        "at" | "date" | "until" | "deadline" | "window_from" | "last_window" | "merges_due"
        | "votes_count_from" | "claims_end" | "claim_length" | "dispute_window" => LATEST_TIME,
        _ if key.ends_with("_at") => LATEST_TIME,
        "round" | "attempts" | "revision" => MOST_COUNTED,
        _ if key.ends_with("_count") => MOST_COUNTED,
        _ => MOST_WEI,
    }
}

/// The file is as it was afterwards.
pub(super) fn fits_together(file: &mut CaseFile) -> bool {
    has_its_parts(file) && sums_agree(file) && numbers_lead_somewhere(file) && counts_agree(file)
}

fn has_its_parts(file: &CaseFile) -> bool {
    (1..=limits::MILESTONES).contains(&file.milestones.len())
        && file.milestones.len() == file.terms.milestones.len()
        && file.terms.milestones.iter().all(|milestone| milestone.share > 0)
        && (1..=limits::FUNDERS).contains(&file.funders.len())
        && file.jurors.len() <= limits::ROSTER
        && jurors_exist(file)
        && file.entries.len() == file.entry_count as usize
        && file.claims.len() == file.claim_count as usize
}

fn jurors_exist(file: &CaseFile) -> bool {
    let are_jurors = |bits: u64| bits >> file.jurors.len() == 0;
    let is_sound = |hearing: &Hearing| {
        are_jurors(hearing.undrawn)
            && hearing.jurors.len().max(hearing.votes.len()) <= limits::JURORS
            && hearing.outdated_votes as usize <= hearing.votes.len()
    };
    are_jurors(file.seated)
        && file.milestones.iter().all(|milestone| are_jurors(milestone.lead.yet_to_vote))
        && file.entries.iter().flat_map(|entry| entry.hearings()).all(is_sound)
}

fn sums_agree(file: &CaseFile) -> bool {
    let is_covered = |it: &Milestone| it.fees + it.paid + it.refunded <= it.amount;
    let teams = file.claims.iter().map(|claim| &claim.team).chain([&file.last_payees, &file.proposed_team]);
    file.milestones.iter().all(is_covered)
        && file.funders.iter().map(|funder| funder.held).sum::<Wei>() == file.held()
        && teams.flatten().all(|member| member.percent > 0)
}

fn numbers_lead_somewhere(file: &CaseFile) -> bool {
    let is_milestone = |number: u32| (1..=file.milestones.len()).contains(&(number as usize));
    let are_numbered =
        file.entries.iter().zip(1..).all(|(it, number)| it.number == number && is_milestone(it.milestone));
    let is_entry_on =
        |index: usize, number: EntryNumber| file.entry(number).is_some_and(|it| it.index() == index);
    let names_its_own = |(index, it): (usize, &Milestone)| {
        let hearing = it.lead.first_hearing.map(|hearing| hearing.entry);
        let (award, settled_by) = (it.award.map(|award| award.entry), it.settlement.and_then(|it| it.entry));
        let numbers =
            [it.latest, it.front_runner(), hearing, award, settled_by, it.waiting.map(|it| it.entry)];
        numbers.into_iter().flatten().all(|number| is_entry_on(index, number))
    };
    // An amendment may have removed the milestone that an old event or line names.
    let events = file.timeline.iter().map(|event| (event.milestone, event.entry));
    let mut subjects = events.chain(file.ledger.iter().map(|line| (line.milestone, line.entry)));
    are_numbered
        && file.milestones.iter().enumerate().all(names_its_own)
        && subjects
            .all(|(milestone, entry)| milestone != Some(0) && entry.is_none_or(|it| file.entry(it).is_some()))
}

fn counts_agree(file: &mut CaseFile) -> bool {
    let stored = file.milestones.clone();
    file.count_entries();
    let counted = std::mem::replace(&mut file.milestones, stored);
    let races = |milestones: &[Milestone]| milestones.iter().map(|it| it.race).collect::<Vec<Race>>();
    let open = || file.claims.iter().filter(|claim| claim.ended_at.is_none());
    let mut under_claims = std::collections::BTreeMap::new();
    for claimant in file.entries.iter().filter(|entry| entry.is_live()).filter_map(|entry| entry.claimant) {
        *under_claims.entry(claimant).or_insert(0) += 1;
    }
    races(&counted) == races(&file.milestones)
        && open().count() == file.open_claims as usize
        && (file.has_ended()
            || open().all(|it| it.entries >= under_claims.get(&it.worker).copied().unwrap_or(0)))
}
