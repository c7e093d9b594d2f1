//! The JSON that `--json` and the MCP server give. Amounts are wei in decimal strings, which no parser rounds.

use client::{Address, FailureKind, Network, Quote, Record, State};
use escrow::{Case, Hearing, Member, Offer, Summary, Terms, Time, Verdict, Wei};
use normalize::format_gen;
use serde_json::{Value, json};

pub(crate) fn wei(amount: Wei) -> Value {
    amount.to_string().into()
}

pub(crate) fn address(address: Address) -> Value {
    address.to_string().into()
}

pub(crate) fn list<T>(items: &[T], each: impl Fn(&T) -> Value) -> Value {
    items.iter().map(each).collect()
}

pub(crate) fn addresses(all: &[Address]) -> Value {
    list(all, |one| address(*one))
}

/// One object with the fields of two.
pub(crate) fn merged(mut base: Value, more: Value) -> Value {
    if let (Value::Object(base), Value::Object(more)) = (&mut base, more) {
        base.extend(more);
    }
    base
}

pub(crate) fn summary(summary: &Summary) -> Value {
    json!({
        "id": summary.id,
        "title": summary.title,
        "status": summary.status.name(),
        "creator": address(summary.creator),
        "worker": summary.worker.map(address),
        "reward": wei(summary.reward),
        "reward_gen": format_gen(summary.reward),
        "held": wei(summary.held),
        "held_gen": format_gen(summary.held),
        "source": summary.source.name(),
        "source_url": summary.source_url,
        "repository": summary.repository,
        "evidence": summary.evidence.name(),
        "grading": summary.grading.name(),
        "score": summary.score,
        "milestone_count": summary.milestones,
        "settled_count": summary.settled,
        "due": summary.due,
        "created_at": summary.created_at,
        "updated_at": summary.updated_at,
    })
}

/// The whole case, and the actions open to `account` if there is one.
pub(crate) fn case(case: &Case, account: Option<Address>, now: Time) -> Value {
    let claim = case.claim.as_ref().map(|claim| {
        json!({
            "worker": address(claim.worker),
            "expires_at": claim.expires_at,
            "stake": wei(claim.stake),
            "team": team(&claim.team),
            "cancel_requested": claim.cancel_requested,
        })
    });
    let details = json!({
        "now": now,
        "required_stake": wei(case.required_stake()),
        "funders": list(&case.funders, |funder| json!({ "address": address(funder.address), "amount": wei(funder.amount) })),
        "jurors": addresses(&case.jurors),
        "claim": claim,
        "proposed_team": team(&case.proposed_team),
        "tips": wei(case.tips),
        "milestones": (0..case.milestones.len()).map(|index| milestone(case, index)).collect::<Value>(),
        "timeline": list(&case.timeline, |event| {
            json!({ "kind": event.kind.name(), "at": event.at, "by": event.by.map(address), "milestone": event.milestone })
        }),
        "actions": account.map(|account| list(&case.offers(account, now), offer)),
    });
    merged(merged(summary(&case.summary()), terms(&case.terms)), details)
}

pub(crate) fn terms(terms: &Terms) -> Value {
    json!({
        "title": terms.title,
        "description": terms.description,
        "criteria": terms.criteria,
        "source_url": terms.source_url,
        "deadline": terms.deadline,
        "assignee": terms.assignee.map(address),
        "revisions": terms.max_revisions,
        "stake_percent": terms.stake_percent,
        "claim_length": terms.claim_length,
        "dispute_window": terms.dispute_window,
        "must_be_merged": terms.must_be_merged,
        "checks_must_pass": terms.checks_must_pass,
        "prove_authorship": terms.prove_authorship,
        "reopen_on_rejection": terms.reopen_on_rejection,
        "track_record_bonus": terms.track_record_bonus,
    })
}

fn team(members: &[Member]) -> Value {
    list(members, |member| json!({ "address": address(member.address), "percent": member.percent }))
}

fn offer(offer: &Offer) -> Value {
    json!({
        "kind": offer.kind.name(),
        "milestone": offer.milestone,
        "value": wei(offer.value),
        "allowed": offer.refusal.is_none(),
        "code": offer.refusal.map(|refusal| refusal.code()),
        "advice": offer.refusal.map(|refusal| refusal.sentence()),
        "opens_at": offer.opens_at,
    })
}

fn milestone(case: &Case, index: usize) -> Value {
    let (terms, milestone) = (&case.terms.milestones[index], &case.milestones[index]);
    let submission = milestone.submission.as_ref().map(|submission| {
        let commit = submission.pin.as_ref().and_then(|pin| pin.pull.as_ref()).map(|pull| &pull.head);
        let proof = &submission.proof;
        json!({ "worker": address(submission.worker), "url": proof.url, "text": proof.text, "at": submission.at, "commit": commit })
    });
    json!({
        "number": index + 1,
        "title": terms.title,
        "criteria": terms.criteria,
        "status": case.milestone_status(index).name(),
        "amount": wei(milestone.amount),
        "due": case.milestone_due(index),
        "revisions_used": milestone.revisions_used,
        "submission": submission,
        "verdict": milestone.verdict.as_ref().map(verdict),
        "previous_verdict": milestone.previous_verdict.as_ref().map(verdict),
        "award": milestone.award.map(|award| json!({ "payout": award.payout, "basis": award.basis.name() })),
        "hearing": milestone.hearing.as_ref().map(hearing),
        "proposals": list(&milestone.proposals, |proposal| json!({ "by": address(proposal.by), "payout": proposal.payout })),
        "settlement": milestone.settlement.as_ref().map(|settlement| {
            json!({ "paid": wei(settlement.paid), "refunded": wei(settlement.refunded), "payees": team(&settlement.payees) })
        }),
    })
}

fn verdict(verdict: &Verdict) -> Value {
    json!({
        "decision": verdict.decision.name(),
        "score": verdict.score,
        "payout": verdict.payout,
        "confidence": verdict.confidence.name(),
        "reason_code": verdict.reason_code.name(),
        "reason": verdict.reason,
        "required_revision": verdict.required_revision,
        "missing_requirements": verdict.missing_requirements,
        "findings": list(&verdict.findings, |finding| {
            json!({ "criterion": finding.criterion, "met": finding.met.name(), "file": finding.file, "note": finding.note })
        }),
        "readings": list(&verdict.readings, |reading| {
            json!({ "lens": reading.lens.name(), "score": reading.score, "reason": reading.reason })
        }),
        "bonus": verdict.bonus,
    })
}

fn hearing(hearing: &Hearing) -> Value {
    json!({
        "opened_at": hearing.opened_at,
        "closed_at": hearing.closed_at,
        "ruling": hearing.ruling,
        "challenges": list(&hearing.challenges, |challenge| json!({
            "by": address(challenge.by),
            "kind": challenge.kind.name(),
            "direction": challenge.direction.name(),
            "grounds": challenge.grounds,
            "bond": wei(challenge.bond),
        })),
        "votes": list(&hearing.votes, |vote| json!({ "juror": address(vote.juror), "payout": vote.payout, "reason": vote.reason })),
    })
}

pub(crate) fn quote(quote: &Quote) -> Value {
    json!({
        "dry_run": true,
        "label": quote.write.label,
        "from": address(quote.from),
        "value": wei(quote.write.value),
        "fee": wei(quote.fee()),
    })
}

pub(crate) fn record(record: &Record, network: &Network) -> Value {
    let (state, error) = match record.state() {
        State::Waiting => ("waiting", None),
        State::Succeeded(_) => ("succeeded", None),
        State::Failed(failure) => {
            let state = if failure.kind == FailureKind::Unknown { "unknown" } else { "failed" };
            (state, Some(json!({ "code": failure.code, "message": failure.message })))
        }
    };
    json!({
        "label": record.label,
        "state": state,
        "error": error,
        "stage": record.stage.name(),
        "id": record.id.map(|id| id.to_string()),
        "link": record.id.and_then(|id| network.transaction_link(id)),
        "from": address(record.from),
        "value": wei(record.value),
        "fee": wei(record.fee),
        "created_at": record.created_at,
        "votes": list(&record.votes, |vote| json!({ "validator": address(vote.validator), "ballot": vote.ballot.name() })),
        "transfers": list(&record.transfers, |transfer| {
            json!({ "to": address(transfer.to), "value": wei(transfer.value), "stage": transfer.stage.name() })
        }),
    })
}

/// The terms of a case that is being opened.
pub(crate) fn draft(case: &Case) -> Value {
    let milestones: Value = (0..case.milestones.len()).map(|index| milestone(case, index)).collect();
    merged(terms(&case.terms), json!({ "milestones": milestones }))
}
