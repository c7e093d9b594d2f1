//! Validators who say what a test tells them to.

use alloy_primitives::B256;
use escrow::{
    Brief, Confidence, Decision, EvidenceKind, Inspection, Judgement, Pin, PinnedPull, ReasonCode, Refusal,
    Validators, Verdict,
};

/// What is behind the submitted link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    /// If it is a pull request, it is at this commit and names the worker.
    Commit(u8),
    /// A pull request that does not name the worker.
    Unauthored,
    Missing,
    /// Its host is down.
    Unreachable,
}

/// What the validators' model says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Pays(u8),
    Revision,
    Outage,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScriptedValidators {
    pub link: Link,
    pub answer: Answer,
    /// The last brief that was judged.
    pub judged: Option<Brief>,
}

impl Default for ScriptedValidators {
    fn default() -> Self {
        Self { link: Link::Commit(1), answer: Answer::Pays(100), judged: None }
    }
}

pub fn verdict(decision: Decision, payout: u8) -> Verdict {
    let is_revision = decision == Decision::NeedsRevision;
    Verdict {
        decision,
        score: payout,
        payout,
        confidence: Confidence::High,
        reason_code: ReasonCode::Other,
        reason: "Scripted.".into(),
        required_revision: if is_revision { "Add a test.".into() } else { String::new() },
        missing_requirements: Vec::new(),
        findings: Vec::new(),
        readings: Vec::new(),
        bonus: 0,
        digest: B256::ZERO,
    }
}

impl ScriptedValidators {
    fn pin(&self, brief: &Brief) -> Pin {
        let pull = (brief.evidence == EvidenceKind::Pull).then(|| PinnedPull {
            repository_id: 7,
            repository: "acme/widget".into(),
            number: brief.proof_url.rsplit('/').next().and_then(|last| last.parse().ok()).unwrap(),
            base: "a".repeat(40),
            head: format!("{:040x}", if let Link::Commit(commit) = self.link { commit } else { 0 }),
            title: "A fix".into(),
            description: String::new(),
            authored: self.link != Link::Unauthored,
        });
        Pin { pull, issue: None }
    }
}

fn not_found(brief: &Brief) -> Refusal {
    if brief.evidence == EvidenceKind::Url { Refusal::PageNotFound } else { Refusal::PullNotFound }
}

impl Validators for ScriptedValidators {
    fn inspect(&mut self, brief: &Brief) -> Inspection {
        match self.link {
            Link::Missing => Inspection::Refused(not_found(brief)),
            Link::Unreachable => Inspection::Unreachable,
            _ => Inspection::Pinned(self.pin(brief)),
        }
    }

    fn judge(&mut self, brief: &Brief) -> Judgement {
        self.judged = Some(brief.clone());
        let pin = brief.pin.clone().unwrap_or_else(|| self.pin(brief));
        match (brief.evidence, self.link) {
            (EvidenceKind::Text, _) | (_, Link::Commit(_) | Link::Unauthored) => {}
            (EvidenceKind::Url, Link::Unreachable) => return Judgement::PageDown,
            (_, Link::Unreachable) => return Judgement::Wait(Refusal::PullFetchFailed),
            (_, Link::Missing) => return Judgement::Invalid(not_found(brief)),
        }
        let verdict = match self.answer {
            Answer::Pays(payout) => verdict(Decision::for_payout(payout), payout),
            Answer::Revision => verdict(Decision::NeedsRevision, 0),
            Answer::Outage => return Judgement::Wait(Refusal::ModelUnavailable),
        };
        Judgement::Decided { verdict, pin }
    }
}
