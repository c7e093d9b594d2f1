//! A case, its terms and its row in the docket.

use escrow::{CaseId, Time};
use normalize::format_gen;
use serde::Serialize;

use super::milestone::{Member, Milestone, member, milestones};
use super::{Address, Name, Quoted, Wei, each};

#[derive(Serialize)]
pub struct Summary {
    id: CaseId,
    title: String,
    status: Name,
    creator: Address,
    worker: Option<Address>,
    reward: Wei,
    reward_gen: String,
    held: Wei,
    held_gen: String,
    source: Name,
    source_url: String,
    repository: String,
    evidence: Name,
    grading: Name,
    score: Option<u8>,
    milestone_count: u32,
    settled_count: u32,
    due: Option<Time>,
    created_at: Time,
    updated_at: Time,
}

pub fn summary(row: &escrow::Summary) -> Summary {
    Summary {
        id: row.id,
        title: row.title.clone(),
        status: row.status.name(),
        creator: Quoted(row.creator),
        worker: row.worker.map(Quoted),
        reward: Quoted(row.reward),
        reward_gen: format_gen(row.reward),
        held: Quoted(row.held),
        held_gen: format_gen(row.held),
        source: row.source.name(),
        source_url: row.source_url.clone(),
        repository: row.repository.clone(),
        evidence: row.evidence.name(),
        grading: row.grading.name(),
        score: row.score,
        milestone_count: row.milestones,
        settled_count: row.settled,
        due: row.due,
        created_at: row.created_at,
        updated_at: row.updated_at,
    }
}

/// The terms that a [`Summary`] lacks.
#[derive(Serialize)]
struct Terms {
    description: String,
    criteria: String,
    deadline: Option<Time>,
    assignee: Option<Address>,
    revisions: u8,
    stake_percent: u8,
    claim_length: u64,
    dispute_window: u64,
    named_jurors: Vec<Address>,
    must_be_merged: bool,
    checks_must_pass: bool,
    prove_authorship: bool,
    reopen_on_rejection: bool,
    track_record_bonus: bool,
}

fn terms(terms: &escrow::Terms) -> Terms {
    Terms {
        description: terms.description.clone(),
        criteria: terms.criteria.clone(),
        deadline: terms.deadline,
        assignee: terms.assignee.map(Quoted),
        revisions: terms.max_revisions,
        stake_percent: terms.stake_percent,
        claim_length: terms.claim_length,
        dispute_window: terms.dispute_window,
        named_jurors: each(&terms.named_jurors, |address| Quoted(*address)),
        must_be_merged: terms.must_be_merged,
        checks_must_pass: terms.checks_must_pass,
        prove_authorship: terms.prove_authorship,
        reopen_on_rejection: terms.reopen_on_rejection,
        track_record_bonus: terms.track_record_bonus,
    }
}

/// All that is known of a case as it is being opened.
#[derive(Serialize)]
pub struct Draft {
    #[serde(flatten)]
    summary: Summary,
    #[serde(flatten)]
    terms: Terms,
    milestones: Vec<Milestone>,
}

pub fn draft(case: &escrow::Case) -> Draft {
    // A row of the docket keeps only a link to GitHub.
    let summary = Summary { source_url: case.terms.source_url.clone(), ..summary(&case.summary()) };
    Draft { summary, terms: terms(&case.terms), milestones: milestones(case) }
}

/// The whole case, and the actions open to an account if there is one.
#[derive(Serialize)]
pub struct Case {
    #[serde(flatten)]
    draft: Draft,
    now: Time,
    required_stake: Wei,
    funders: Vec<Funder>,
    jurors: Vec<Address>,
    claim: Option<Claim>,
    proposed_team: Vec<Member>,
    tips: Wei,
    timeline: Vec<Event>,
    actions: Option<Vec<Offer>>,
}

pub fn case(case: &escrow::Case, account: Option<alloy_primitives::Address>, now: Time) -> Case {
    Case {
        draft: draft(case),
        now,
        required_stake: Quoted(case.required_stake()),
        funders: each(&case.funders, funder),
        jurors: each(&case.jurors, |address| Quoted(*address)),
        claim: case.claim.as_ref().map(claim),
        proposed_team: each(&case.proposed_team, member),
        tips: Quoted(case.tips),
        timeline: each(&case.timeline, event),
        actions: account.map(|account| each(&case.offers(account, now), offer)),
    }
}

#[derive(Serialize)]
struct Funder {
    address: Address,
    amount: Wei,
}

fn funder(funder: &escrow::Funder) -> Funder {
    Funder { address: Quoted(funder.address), amount: Quoted(funder.amount) }
}

#[derive(Serialize)]
struct Claim {
    worker: Address,
    expires_at: Time,
    stake: Wei,
    team: Vec<Member>,
    cancel_requested: bool,
}

fn claim(claim: &escrow::Claim) -> Claim {
    Claim {
        worker: Quoted(claim.worker),
        expires_at: claim.expires_at,
        stake: Quoted(claim.stake),
        team: each(&claim.team, member),
        cancel_requested: claim.cancel_requested,
    }
}

#[derive(Serialize)]
struct Event {
    kind: Name,
    at: Time,
    by: Option<Address>,
    milestone: Option<u32>,
}

fn event(event: &escrow::Event) -> Event {
    Event { kind: event.kind.name(), at: event.at, by: event.by.map(Quoted), milestone: event.milestone }
}

#[derive(Serialize)]
pub(super) struct Offer {
    kind: Name,
    milestone: Option<u32>,
    value: Wei,
    allowed: bool,
    code: Option<Name>,
    advice: Option<&'static str>,
    opens_at: Option<Time>,
}

pub(super) fn offer(offer: &escrow::Offer) -> Offer {
    Offer {
        kind: offer.kind.name(),
        milestone: offer.milestone,
        value: Quoted(offer.value),
        allowed: offer.refusal.is_none(),
        code: offer.refusal.map(escrow::Refusal::code),
        advice: offer.refusal.map(escrow::Refusal::sentence),
        opens_at: offer.opens_at,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use simulator::JURORS;

    use super::*;
    use crate::examples::{Example, WORKER, text_terms};

    #[test]
    fn a_case_says_which_jurors_its_creator_named() {
        let named = escrow::Terms { named_jurors: JURORS.into(), ..text_terms().assigned_to(Some(WORKER)) };
        let of = |terms| json!(case(&Example::open(terms).case(), None, 0));
        assert_eq!(of(named)["named_jurors"], json!(JURORS.map(|juror| juror.to_string())));
        assert_eq!(of(text_terms())["named_jurors"], json!([]));
    }

    #[test]
    fn a_case_has_its_amounts_as_strings_and_its_whole_source() {
        let (source, source_url) = (escrow::SourceKind::Url, "https://example.org/spec".to_owned());
        let example = Example::open(escrow::Terms { source, source_url: source_url.clone(), ..text_terms() });
        let shown = json!(case(&example.case(), None, 0));
        assert_eq!(
            (&shown["reward"], &shown["source_url"]),
            (&json!("10000000000000000000"), &json!(source_url))
        );
    }
}
