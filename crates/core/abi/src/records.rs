//! The calldata form of the escrow's types. Views return it and the contract stores it, so a name here is for ever.

use calldata::{Map, Value};
use escrow::{
    Account, Award, Basis, Brief, Case, Challenge, ChallengeKind, Claim, Confidence, Decision, Direction,
    Event, EventKind, EvidenceKind, Finding, Funder, Grading, Hearing, Inspection, Judgement, Leader, Lens,
    Member, Met, Milestone, MilestoneTerms, Pin, PinnedIssue, PinnedPull, Proof, Proposal, PullUse, Reading,
    ReasonCode, Refusal, Registry, Rejection, Score, Settlement, SourceKind, Status, Submission, Summary,
    Terms, Verdict, Vote,
};

use crate::Codec;
use crate::codec::{field, record_codecs};

macro_rules! wire_names {
    ($($named:ident),*) => {$(
        impl Codec for $named {
            fn to_value(&self) -> Value {
                self.name().into()
            }

            fn from_value(value: &Value) -> Option<Self> {
                Self::from_name(value.as_str()?)
            }
        }
    )*};
}

wire_names!(Basis, ChallengeKind, Confidence, Decision, Direction, EventKind, EvidenceKind);
wire_names!(Grading, Lens, Met, ReasonCode, SourceKind, Status);

record_codecs! {
    Account {
        credit, open_claims, tasks_created, tasks_canceled, total_paid, total_refunded, tasks_completed,
        tasks_approved, tasks_partial, tasks_rejected, revisions_requested, claims_lapsed, total_earned,
        total_tips, score_count,
    }
    Award { payout, basis, at }
    Brief {
        title, description, milestone_title, criteria, source, source_url, evidence, grading, must_be_merged,
        checks_must_pass, prove_authorship, bonus, worker, proof_url, proof_text, pin,
    }
    Case {
        id, creator, created_at, terms, jurors, treasury, funders, claim, proposed_team, milestones, tips,
        timeline,
    }
    Challenge { by, kind, direction, grounds, bond }
    Claim { worker, at, expires_at, stake, excused, team, cancel_requested }
    Event { kind, at, by, milestone }
    Finding { criterion, met, file, note }
    Funder { address, amount }
    Hearing { opened_at, challenged_payout, challenges, votes, closed_at, ruling }
    Leader { address, total_earned, tasks_completed }
    Member { address, percent }
    Milestone {
        amount, fees, revisions_used, attempts, submission, verdict, judged_at, previous_verdict, award,
        accepted_by, hearing, proposals, settlement, rejections,
    }
    MilestoneTerms { title, criteria, share }
    Pin { pull, issue }
    PinnedIssue { title, body }
    PinnedPull { repository_id, repository, number, base, head, title, description, authored }
    Proof { url, text }
    Proposal { by, payout }
    PullUse { creator, issue_url, repository_id, number }
    Reading { lens, score, reason }
    Registry {
        owner, treasury, roster, next_seat, case_count, total_escrowed, total_paid, active_escrow, deposits,
        credits,
    }
    Rejection { worker, commit }
    Score { case, score, payer, amount, at }
    Settlement { at, paid, refunded, payees }
    Submission { worker, proof, at, pin, down_since }
    Summary {
        id, title, status, creator, worker, reward, held, source, source_url, repository, evidence, grading,
        score, milestones, settled, due, created_at, updated_at, closed_at, others, waiting_on,
    }
    Terms {
        title, description, criteria, source, source_url, evidence, grading, milestones, deadline, assignee,
        max_revisions, stake_percent, claim_length, dispute_window, named_jurors, must_be_merged,
        checks_must_pass, prove_authorship, reopen_on_rejection, track_record_bonus,
    }
    Verdict {
        decision, score, payout, confidence, reason_code, reason, required_revision, missing_requirements,
        findings, readings, bonus, digest,
    }
    Vote { juror, payout, reason }
}

impl Codec for Refusal {
    fn to_value(&self) -> Value {
        self.code().into()
    }

    fn from_value(value: &Value) -> Option<Self> {
        Self::from_code(value.as_str()?)
    }
}

fn tagged(tag: &str, body: Value) -> Value {
    Map::new().with(tag, body).into()
}

fn tag_and_body(value: &Value) -> Option<(&str, &Value)> {
    value.as_map().filter(|map| map.len() == 1)?.iter().next()
}

impl Codec for Inspection {
    fn to_value(&self) -> Value {
        match self {
            Self::Pinned(pin) => tagged("pinned", pin.to_value()),
            Self::Refused(refusal) => tagged("refused", refusal.to_value()),
            Self::Unreachable => tagged("unreachable", Value::Null),
        }
    }

    fn from_value(value: &Value) -> Option<Self> {
        match tag_and_body(value)? {
            ("pinned", pin) => Pin::from_value(pin).map(Self::Pinned),
            ("refused", refusal) => Refusal::from_value(refusal).map(Self::Refused),
            ("unreachable", _) => Some(Self::Unreachable),
            _ => None,
        }
    }
}

impl Codec for Judgement {
    fn to_value(&self) -> Value {
        match self {
            Self::Decided { verdict, pin } => tagged(
                "decided",
                Map::new().with("verdict", verdict.to_value()).with("pin", pin.to_value()).into(),
            ),
            Self::Wait(refusal) => tagged("wait", refusal.to_value()),
            Self::Invalid(refusal) => tagged("invalid", refusal.to_value()),
            Self::PageDown => tagged("page_down", Value::Null),
        }
    }

    fn from_value(value: &Value) -> Option<Self> {
        match tag_and_body(value)? {
            ("decided", body) => Some(Self::Decided {
                verdict: Verdict::from_value(field(body, "verdict"))?,
                pin: Pin::from_value(field(body, "pin"))?,
            }),
            ("wait", refusal) => Refusal::from_value(refusal).map(Self::Wait),
            ("invalid", refusal) => Refusal::from_value(refusal).map(Self::Invalid),
            ("page_down", _) => Some(Self::PageDown),
            _ => None,
        }
    }
}
