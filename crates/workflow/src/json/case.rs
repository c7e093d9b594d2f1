//! A case, its terms and its row in the docket.

use escrow::{CaseFile, CaseId, EntryNumber, Finalizing, Time};
use normalize::format_gen;
use serde::Serialize;

use super::entry::{Entry, Text, entries, text};
use super::ledger::{Line, line};
use super::milestone::{Member, Milestone, member, milestones};
use super::{Address, Name, Quoted, Wei, each};
use crate::format;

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
    /// Whether anyone may still enter it.
    open: bool,
    live_entries: u32,
    due: Option<Time>,
    created_at: Time,
    updated_at: Time,
}

pub fn summary(row: &escrow::Summary, now: Time) -> Summary {
    Summary {
        id: row.id,
        title: row.title.clone(),
        status: row.status_at(now).name(),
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
        open: row.is_open(now),
        live_entries: row.entries,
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
    /// The source as it was funded. Its `body` is empty where the description has the same text.
    source_text: Option<Text>,
    /// Empty where any will do, and for the default branch until that is known.
    branch: String,
    merge_bounty: bool,
    deadline: Option<Time>,
    assignee: Option<Address>,
    revisions: u8,
    stake_percent: u8,
    claim_length: u64,
    /// For paying the work that the terms ask for: merged if it must be, and otherwise unmerged.
    dispute_window: u64,
    named_jurors: Vec<Address>,
    must_be_merged: bool,
    checks_must_pass: bool,
    /// Empty if all count.
    checks: Vec<String>,
    prove_authorship: bool,
    reopen_on_rejection: bool,
    track_record_bonus: bool,
}

fn terms(case: &CaseFile) -> Terms {
    let terms = &case.terms;
    Terms {
        description: terms.description.clone(),
        criteria: terms.criteria.clone(),
        source_text: terms.source_text.as_ref().map(text),
        branch: case.target.as_ref().map_or(&terms.branch, |target| &target.branch).clone(),
        merge_bounty: case.is_merge_bounty(),
        deadline: terms.deadline,
        assignee: terms.assignee.map(Quoted),
        revisions: terms.max_revisions,
        stake_percent: terms.stake_percent,
        claim_length: terms.claim_length,
        dispute_window: terms.window(terms.must_be_merged, 100),
        named_jurors: each(&terms.named_jurors, |address| Quoted(*address)),
        must_be_merged: terms.must_be_merged,
        checks_must_pass: terms.checks_must_pass,
        checks: terms.checks.clone(),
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

pub fn draft(case: &CaseFile, now: Time) -> Draft {
    // A row of the docket keeps only a link to GitHub, and the status as of the last change.
    let (source_url, status) = (case.terms.source_url.clone(), case.status(now).name());
    let summary = Summary { source_url, status, ..summary(&case.summary(), now) };
    Draft { summary, terms: terms(case), milestones: milestones(case, now) }
}

/// The whole case, and the actions open to an account if there is one.
#[derive(Serialize)]
pub struct Case {
    #[serde(flatten)]
    draft: Draft,
    now: Time,
    revision: u32,
    required_stake: Wei,
    funders: Vec<Funder>,
    /// All who can sit in its hearings.
    jurors: Vec<Address>,
    /// The hired or staked worker's, or else the newest of `claims`.
    claim: Option<Claim>,
    /// Those that no call has ended.
    claims: Vec<Claim>,
    entries: Vec<Entry>,
    cancellation: Option<Cancellation>,
    amendment: Option<Amendment>,
    proposed_team: Vec<Member>,
    tips: Wei,
    timeline: Vec<Event>,
    ledger: Vec<Line>,
    actions: Option<Vec<Offer>>,
}

pub fn case(case: &CaseFile, account: Option<alloy_primitives::Address>, now: Time) -> Case {
    let open_claims = || case.claims.iter().filter(|claim| claim.ended_at.is_none());
    let holder = case.holder.map(|holder| holder.worker);
    let foremost = open_claims().max_by_key(|claim| (Some(claim.worker) == holder, claim.at));
    Case {
        draft: draft(case, now),
        now,
        revision: case.revision,
        required_stake: Quoted(case.required_stake()),
        funders: each(&case.funders, funder),
        jurors: each(&case.jurors, |address| Quoted(*address)),
        claim: foremost.map(|it| claim(case, it)),
        claims: open_claims().map(|it| claim(case, it)).collect(),
        entries: entries(case, now),
        cancellation: cancellation(case, now).filter(|_| !case.has_other_rules()),
        amendment: case.amendment.as_ref().map(|new| Amendment {
            agreed_by: each(&case.amended_by, |address| Quoted(*address)),
            changes: changes(&crate::terms::changes(&case.terms, new, format::utc)),
        }),
        proposed_team: each(&case.proposed_team, member),
        tips: Quoted(case.tips),
        timeline: each(&case.timeline, event),
        ledger: each(&case.ledger, line),
        actions: account.map(|account| each(&case.offers(account, now), offer)),
    }
}

#[derive(Serialize)]
struct Funder {
    address: Address,
    amount: Wei,
    held: Wei,
    leaves_at: Option<Time>,
}

fn funder(funder: &escrow::Funder) -> Funder {
    let escrow::Funder { address, amount, held, leaves_at } = *funder;
    Funder { address: Quoted(address), amount: Quoted(amount), held: Quoted(held), leaves_at }
}

#[derive(Serialize)]
struct Claim {
    worker: Address,
    expires_at: Time,
    stake: Wei,
    team: Vec<Member>,
    cancel_requested: bool,
}

fn claim(case: &escrow::Case, claim: &escrow::Claim) -> Claim {
    Claim {
        worker: Quoted(claim.worker),
        expires_at: case.claim_end(claim.expires_at),
        stake: Quoted(claim.stake),
        team: each(&claim.team, member),
        cancel_requested: case.canceled.is_some(),
    }
}

/// The creator's, or the deadline's passing.
#[derive(Serialize)]
struct Cancellation {
    at: Time,
    date: Time,
    refund_due: Option<Time>,
}

fn cancellation(case: &CaseFile, now: Time) -> Option<Cancellation> {
    let is_on = !case.has_ended();
    let escrow::Cancellation { at, date } = if is_on { case.cancellation(now) } else { case.canceled }?;
    Some(Cancellation { at, date, refund_due: case.refund_due(now).filter(|_| is_on) })
}

#[derive(Serialize)]
struct Amendment {
    agreed_by: Vec<Address>,
    changes: Vec<Change>,
}

#[derive(Serialize)]
struct Change {
    term: String,
    from: String,
    to: String,
}

fn changes(changes: &[crate::terms::Change]) -> Vec<Change> {
    each(changes, |it| Change { term: it.term.clone(), from: it.from.clone(), to: it.to.clone() })
}

#[derive(Serialize)]
struct Event {
    kind: Name,
    at: Time,
    by: Option<Address>,
    milestone: Option<u32>,
    entry: Option<EntryNumber>,
}

fn event(event: &escrow::Event) -> Event {
    let escrow::Event { kind, at, by, milestone, entry } = *event;
    Event { kind: kind.name(), at, by: by.map(Quoted), milestone, entry }
}

#[derive(Serialize)]
pub(super) struct Offer {
    kind: Name,
    milestone: Option<u32>,
    entry: Option<EntryNumber>,
    value: Wei,
    allowed: bool,
    code: Option<Name>,
    advice: Option<&'static str>,
    opens_at: Option<Time>,
    /// What a `FINALIZE` would do.
    finalizing: Option<Name>,
}

pub(super) fn offer(offer: &escrow::Offer) -> Offer {
    Offer {
        kind: offer.kind.name(),
        milestone: offer.milestone,
        entry: offer.entry,
        value: Quoted(offer.value),
        allowed: offer.refusal.is_none(),
        code: offer.refusal.map(escrow::Refusal::code),
        advice: offer.refusal.map(escrow::Refusal::sentence),
        opens_at: offer.opens_at,
        finalizing: offer.finalizing.map(|finalizing| match finalizing {
            Finalizing::Accepts => "ACCEPTS",
            Finalizing::EndsHearing => "ENDS_HEARING",
            Finalizing::Pays => "PAYS",
            Finalizing::PaysAward(_) => "PAYS_AWARD",
            Finalizing::Rejects => "REJECTS",
            Finalizing::Ends(_) => "ENDS",
            Finalizing::Collects => "COLLECTS",
            Finalizing::ReturnsHold => "RETURNS_HOLD",
        }),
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

    #[test]
    fn a_milestone_shows_its_leading_entry_and_the_case_all_of_them() {
        let example = Example::race().merge(2).judge(2, 100);
        let appeal = escrow::Action::Appeal { grounds: "Too slow".into() };
        let example = example.send(crate::examples::CREATOR, crate::examples::on_entry(2, appeal));
        let shown = json!(case(&example.case(), Some(WORKER), example.now()));
        for (pointer, expected) in [
            ("/status", json!("APPEALED")),
            ("/dispute_window", json!(86_400)),
            ("/repository", json!("acme/widget")),
            ("/branch", json!("main")),
            ("/milestones/0/submission/worker", json!(WORKER.to_string())),
            ("/milestones/0/verdict/decision", json!("APPROVE")),
            ("/milestones/0/award", json!({ "payout": 100, "basis": "VALIDATORS" })),
            ("/milestones/0/hearing/challenges/0/grounds", json!("Too slow")),
            ("/entries/1/url", json!(simulator::pull_url(2))),
            ("/entries/1/payee", json!(WORKER.to_string())),
            ("/entries/1/status", json!("APPEALED")),
            ("/entries/2/payee", json!(null)),
            ("/ledger/1/kind", json!("BOND")),
        ] {
            assert_eq!(shown.pointer(pointer), Some(&expected), "{pointer}");
        }
    }
}
