//! Validators who read a test's forge, and whose model says what the test tells it to.

use alloy_primitives::{Address, B256};
use escrow::{
    Brief, Confidence, Decision, Declaration, EvidenceKind, Finding, Inspection, Judgement, Met, Part, Pin,
    PinnedIssue, PinnedPull, ReasonCode, Refusal, Validators, Verdict, ensure, first_link, links,
};

use crate::Forge;

/// What the validators' model says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    /// Every criterion is met at 100, and none otherwise.
    Pays(u8),
    /// `met` has one bit for each line of the criteria, lowest first. Those that were paid for are not judged.
    Meets {
        payout: u8,
        met: u32,
    },
    Revision,
    Outage,
    /// Anything else that keeps a verdict from coming, such as checks that are not green.
    Wait(Refusal),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScriptedValidators {
    pub forge: Forge,
    pub answer: Answer,
    /// The last brief that was judged.
    pub judged: Option<Box<Brief>>,
}

impl Default for ScriptedValidators {
    fn default() -> Self {
        Self { forge: Forge::default(), answer: Answer::Pays(100), judged: None }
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

/// One for each criterion that is still open or, like the judge, for all of them if none is.
fn findings(brief: &Brief, met: u32) -> Vec<Finding> {
    let mut criteria: Vec<(u32, &str)> = (0..u32::BITS).zip(brief.criteria.lines()).collect();
    let is_open = |(position, _): &(u32, &str)| brief.met >> position & 1 == 0;
    if criteria.iter().any(is_open) {
        criteria.retain(is_open);
    }
    let finding = |(position, criterion): (u32, &str)| Finding {
        criterion: criterion.into(),
        met: if met >> position & 1 == 1 { Met::Yes } else { Met::No },
        file: String::new(),
        note: String::new(),
    };
    criteria.into_iter().map(finding).collect()
}

impl Forge {
    fn issue(&self) -> Option<PinnedIssue> {
        self.page.clone().map(|body| PinnedIssue { title: "Crash on empty input".into(), body })
    }

    /// Any link of a delivery that is not to a pull request has the text of the one page.
    fn pin_delivery(&self, brief: &Brief) -> Result<Pin, Refusal> {
        let mut pin = Pin::default();
        for link in links(&brief.proof_url) {
            pin.parts.push(match normalize::parse_pull(link) {
                Ok(_) => Part { pull: self.pin_pull(brief, link)?.pull, ..Part::default() },
                Err(_) => Part { text: self.page.clone().ok_or(Refusal::PageNotFound)?, ..Part::default() },
            });
        }
        if brief.evidence == EvidenceKind::Pull && pin.parts[0].pull.is_some() {
            pin.pull = pin.parts.remove(0).pull;
        }
        Ok(pin)
    }

    fn pin_pull(&self, brief: &Brief, link: &str) -> Result<Pin, Refusal> {
        let (number, pull) = self.find_pull(link).ok_or(Refusal::PullNotFound)?;
        let wanted = brief.target.as_ref().map(|target| target.repository_id);
        let is_anywhere = wanted.is_none() && brief.repository.is_empty();
        let wanted = wanted.or_else(|| self.find_repository(&brief.repository));
        ensure(is_anywhere || wanted == Some(pull.repository_id), Refusal::RepositoryMismatch)?;
        let repository = &self.repositories[&pull.repository_id];
        let pinned = PinnedPull {
            repository_id: pull.repository_id,
            repository: repository.name.clone(),
            number,
            base: "a".repeat(40),
            head: format!("{:040x}", pull.head),
            title: "A fix".into(),
            description: pull.worker.map(normalize::authorship_line).unwrap_or_default(),
            author: pull.author.clone(),
            is_by_bot: pull.is_by_bot,
            worker: pull.worker,
            is_empty: pull.is_empty,
            branch: pull.branch.clone(),
            default_branch: repository.default_branch.clone(),
            is_closed: pull.is_closed || pull.merged_at.is_some(),
            merged_at: pull.merged_at,
            is_own_merge: pull.merged_at.is_some() && !pull.is_copy && brief.counts_merges(),
        };
        Ok(Pin { pull: Some(pinned), ..Pin::default() })
    }

    /// Whether the evidence that a judge reads afresh is still there.
    fn gather(&self, brief: &Brief) -> Result<(), Refusal> {
        if let Some(pinned) = brief.pin.as_ref().and_then(|pin| pin.pull.as_ref()) {
            // Of merged work only the diff is asked for.
            let is_diff_alone = pinned.merged_at.is_some() && !brief.checks_must_pass;
            ensure(
                !self.is_down,
                if is_diff_alone { Refusal::FilesFetchFailed } else { Refusal::PullFetchFailed },
            )?;
            let found = self.find_pull(first_link(&brief.proof_url)).map(|(_, pull)| pull.repository_id);
            ensure(found == Some(pinned.repository_id), Refusal::PullHidden)?;
        }
        Ok(())
    }
}

impl Validators for ScriptedValidators {
    fn inspect(&mut self, brief: &Brief) -> Inspection {
        let forge = &self.forge;
        let pin = match brief.evidence {
            EvidenceKind::Text => Ok(Pin::default()),
            _ if forge.is_down => return Inspection::Unreachable,
            _ if brief.is_delivery() && (brief.pin.is_none() || brief.follows_parts()) => {
                forge.pin_delivery(brief)
            }
            EvidenceKind::Pull => forge.pin_pull(brief, first_link(&brief.proof_url)),
            EvidenceKind::Url => forge
                .page
                .clone()
                .map(|it| Pin { page: Some(it), ..Pin::default() })
                .ok_or(Refusal::PageNotFound),
            EvidenceKind::Issue => forge
                .issue()
                .map(|it| Pin { issue: Some(it), ..Pin::default() })
                .ok_or(Refusal::IssueNotFound),
        };
        pin.map_or_else(Inspection::Refused, Inspection::Pinned)
    }

    fn judge(&mut self, brief: &Brief) -> Judgement {
        assert!(brief.pin.is_some(), "a judging always has a pin");
        self.judged = Some(Box::new(brief.clone()));
        if let Err(refusal) = self.forge.gather(brief) {
            return Judgement::Wait(refusal);
        }
        let (decision, payout, met) = match self.answer {
            Answer::Pays(100) => (Decision::Approve, 100, u32::MAX),
            Answer::Pays(payout) => (Decision::for_payout(payout), payout, 0),
            Answer::Meets { payout, met } => (Decision::for_payout(payout), payout, met),
            Answer::Revision => (Decision::NeedsRevision, 0, 0),
            Answer::Outage => return Judgement::Wait(Refusal::ModelUnavailable),
            Answer::Wait(refusal) => return Judgement::Wait(refusal),
        };
        Judgement::Decided(Verdict { findings: findings(brief, met), ..verdict(decision, payout) })
    }

    fn read_gist(&mut self, id: &str, earlier: Option<Address>) -> Result<Declaration, Refusal> {
        ensure(!self.forge.is_down, Refusal::GistFetchFailed)?;
        let gist = self.forge.gists.get(id).ok_or(Refusal::GistNotFound)?;
        ensure(gist.is_public, Refusal::GistNotPublic)?;
        let address = gist.address.filter(|_| gist.contract == earlier).ok_or(Refusal::GistMismatch)?;
        Ok(Declaration { author: gist.owner.clone(), address, created_at: gist.created_at })
    }

    fn read_beacon(&mut self, round: u64) -> Option<B256> {
        (!self.forge.beacon.is_down).then(|| self.forge.beacon.randomness(round))
    }
}
