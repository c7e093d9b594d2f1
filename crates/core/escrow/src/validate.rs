//! Cleans what people typed, and finds what is wrong with it. Forms and the contract both use this.

use alloc::string::String;
use alloc::vec::Vec;

use alloy_primitives::Address;
use normalize::text::is_within;
use normalize::{clean_text, parse_issue, parse_pull, parse_reference, parse_repository, parse_web_url};

use crate::money::apportion;
use crate::{
    EvidenceKind, Grading, Member, MilestoneTerms, Proof, Refusal, SourceKind, Terms, Time, Wei, ensure,
    limits,
};

/// The part of the terms that a problem belongs to. Milestones are counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Title,
    Description,
    Criteria,
    Deadline,
    MaxRevisions,
    Stake,
    ClaimLength,
    DisputeWindow,
    SourceUrl,
    Repository,
    Branch,
    Checks,
    Evidence,
    Grading,
    Assignee,
    Jurors,
    Reward,
    Milestones,
    MilestoneTitle(usize),
    MilestoneCriteria(usize),
    MilestoneShare(usize),
    MilestoneEvidence(usize),
    MilestoneDue(usize),
}

fn clean_line(text: &str) -> String {
    clean_text(text).chars().map(|c| if c == '\n' || c == '\t' { ' ' } else { c }).collect()
}

/// Whether every address is real and listed once.
pub(crate) fn are_distinct(addresses: &[Address]) -> bool {
    addresses.iter().enumerate().all(|(at, address)| !address.is_zero() && !addresses[..at].contains(address))
}

impl SourceKind {
    /// The canonical form of a source link.
    fn read(self, url: &str) -> Result<String, Refusal> {
        ensure(is_within(url, limits::URL_CHARS), Refusal::SourceUrlTooLong)?;
        match self {
            Self::Issue => parse_issue(url).map(|issue| issue.html_url()).or(Err(Refusal::InvalidIssueUrl)),
            Self::Pull => parse_pull(url).map(|pull| pull.html_url()).or(Err(Refusal::InvalidSourcePullUrl)),
            Self::Manual if url.is_empty() => Ok(String::new()),
            Self::Url if url.is_empty() => Err(Refusal::SourceUrlRequired),
            Self::Manual | Self::Url => parse_web_url(url).or(Err(Refusal::InvalidSourceUrl)),
        }
    }
}

impl EvidenceKind {
    /// The proof as it would be stored, with a canonical link.
    pub fn read(self, proof: &Proof) -> Result<Proof, Refusal> {
        let (url, text) = (clean_text(&proof.url), clean_text(&proof.text));
        ensure(!url.is_empty() || !text.is_empty(), Refusal::ProofRequired)?;
        ensure(is_within(&url, limits::URL_CHARS), Refusal::ProofUrlTooLong)?;
        ensure(is_within(&text, limits::PROOF_TEXT_CHARS), Refusal::ProofTextTooLong)?;
        let url = match self {
            Self::Text if url.is_empty() => url,
            _ if url.is_empty() => return Err(Refusal::ProofUrlRequired),
            Self::Pull => parse_pull(&url).or(Err(Refusal::InvalidPullUrl))?.html_url(),
            Self::Issue => parse_issue(&url).or(Err(Refusal::InvalidIssueUrl))?.html_url(),
            Self::Url | Self::Text => parse_web_url(&url).or(Err(Refusal::InvalidProofUrl))?,
        };
        Ok(Proof { url, text })
    }
}

/// A challenge's grounds or a juror's reason, as it would be stored.
pub fn read_reason(text: &str) -> Result<String, Refusal> {
    let reason = clean_text(text);
    ensure(!reason.is_empty(), Refusal::ReasonRequired)?;
    ensure(is_within(&reason, limits::REASON_CHARS), Refusal::ReasonTooLong)?;
    Ok(reason)
}

pub fn check_team(team: &[Member], jurors: &[Address]) -> Result<(), Refusal> {
    ensure((1..=limits::TEAM_MEMBERS).contains(&team.len()), Refusal::InvalidTeamSize)?;
    ensure(team.iter().map(|member| u32::from(member.percent)).sum::<u32>() == 100, Refusal::SplitsSum)?;
    let addresses: Vec<Address> = team.iter().map(|member| member.address).collect();
    ensure(are_distinct(&addresses) && team.iter().all(|one| one.percent > 0), Refusal::InvalidTeamMember)?;
    ensure(!addresses.iter().any(|address| jurors.contains(address)), Refusal::JurorCannotTakePart)
}

#[derive(Default)]
struct Problems(Vec<(Field, Refusal)>);

impl Problems {
    fn require(&mut self, condition: bool, field: Field, refusal: Refusal) {
        if !condition {
            self.0.push((field, refusal));
        }
    }
}

impl Terms {
    /// The terms as they would be stored, or every problem with them. The contract reports the first.
    pub fn checked(self, creator: Address, now: Time, reward: Wei) -> Result<Self, Vec<(Field, Refusal)>> {
        self.checked_after(&[], creator, now, reward)
    }

    /// The same for an amendment, which may keep a due date of the `present` milestones that has passed.
    pub fn checked_after(
        mut self,
        present: &[MilestoneTerms],
        creator: Address,
        now: Time,
        reward: Wei,
    ) -> Result<Self, Vec<(Field, Refusal)>> {
        self.clean();
        let mut problems = Problems::default();
        self.check_texts(&mut problems);
        self.check_numbers(now, &mut problems);
        match self.source.read(&self.source_url) {
            Ok(url) => self.source_url = url,
            Err(refusal) => problems.0.push((Field::SourceUrl, refusal)),
        }
        self.check_target(&mut problems);
        self.check_kinds(&mut problems);
        self.check_people(creator, &mut problems);
        problems.require(reward > 0, Field::Reward, Refusal::RewardRequired);
        problems.require(reward <= limits::DEPOSIT, Field::Reward, Refusal::DepositTooLarge);
        self.check_own_terms(present, now, &mut problems);
        self.check_milestones(reward, &mut problems);
        if problems.0.is_empty() { Ok(self) } else { Err(problems.0) }
    }

    /// Each milestone's part of this reward. The terms must have passed `checked`.
    pub(crate) fn amounts(&self, reward: Wei) -> Vec<Wei> {
        apportion(reward, &self.milestones.iter().map(|milestone| milestone.share).collect::<Vec<_>>())
    }

    fn clean(&mut self) {
        self.title = clean_line(&self.title);
        self.description = clean_text(&self.description);
        self.criteria = clean_text(&self.criteria);
        self.source_url = clean_text(&self.source_url);
        self.repository = clean_text(&self.repository);
        let branch = clean_text(&self.branch);
        self.branch = branch.strip_prefix("refs/heads/").unwrap_or(&branch).into();
        for milestone in &mut self.milestones {
            milestone.title = clean_line(&milestone.title);
            milestone.criteria = clean_text(&milestone.criteria);
            milestone.evidence = milestone.evidence.filter(|own| *own != self.evidence);
        }
        for name in &mut self.checks {
            *name = clean_line(name);
        }
        self.checks_must_pass |= !self.checks.is_empty();
        self.assignee = self.assignee.filter(|assignee| !assignee.is_zero());
        self.prove_authorship &= self.takes_pulls();
        self.any_repository &= self.is_hire() && self.repository.is_empty() && self.source.is_on_forge();
        self.reopen_on_rejection &= self.assignee.is_none();
    }

    fn check_texts(&self, problems: &mut Problems) {
        problems.require(!self.title.is_empty(), Field::Title, Refusal::TitleRequired);
        problems.require(is_within(&self.title, limits::TITLE_CHARS), Field::Title, Refusal::TitleTooLong);
        let description_fits = is_within(&self.description, limits::DESCRIPTION_CHARS);
        problems.require(description_fits, Field::Description, Refusal::DescriptionTooLong);
        let source_fits = self.source_text.as_ref().is_none_or(|source| {
            source.title.len() <= limits::SOURCE_TITLE_BYTES && source.body.len() <= limits::SOURCE_TEXT_BYTES
        });
        problems.require(source_fits, Field::SourceUrl, Refusal::SourceTextTooLong);
        let checks_fit = self.checks.len() <= limits::CHECKS
            && self.checks.iter().all(|name| !name.is_empty() && is_within(name, limits::CHECK_CHARS));
        problems.require(checks_fit, Field::Checks, Refusal::InvalidChecks);
        let has_criteria = !self.criteria.is_empty() || !self.is_plain();
        problems.require(has_criteria, Field::Criteria, Refusal::CriteriaRequired);
        problems.require(
            is_within(&self.criteria, limits::CRITERIA_CHARS),
            Field::Criteria,
            Refusal::CriteriaTooLong,
        );
    }

    fn check_numbers(&self, now: Time, problems: &mut Problems) {
        let ahead =
            self.deadline.is_none_or(|deadline| now < deadline && deadline <= limits::LATEST_DEADLINE);
        problems.require(ahead, Field::Deadline, Refusal::InvalidDeadline);
        let revisions_fit = self.max_revisions <= limits::REVISIONS;
        problems.require(revisions_fit, Field::MaxRevisions, Refusal::InvalidMaxRevisions);
        problems.require(self.stake_percent <= 100, Field::Stake, Refusal::InvalidStakePercent);
        let claim_fits = limits::CLAIM_LENGTHS.contains(&self.claim_length);
        problems.require(claim_fits, Field::ClaimLength, Refusal::InvalidClaimLength);
        let window_fits = self.dispute_window.is_none_or(|window| limits::DISPUTE_WINDOWS.contains(&window));
        problems.require(window_fits, Field::DisputeWindow, Refusal::InvalidDisputeWindow);
    }

    fn check_target(&mut self, problems: &mut Problems) {
        if !self.repository.is_empty() {
            match parse_repository(&self.repository) {
                Ok(repository) => self.repository = repository,
                Err(_) => problems.0.push((Field::Repository, Refusal::InvalidRepository)),
            }
            let applies = self.takes_pulls() || self.source.is_on_forge();
            problems.require(applies, Field::Repository, Refusal::RepositoryRequiresPullProof);
        } else if self.source.is_on_forge() && !self.any_repository {
            self.repository =
                parse_reference(&self.source_url).map(|link| link.repository()).unwrap_or_default();
        } else {
            problems.require(
                self.branch.is_empty() && self.repository_id.is_none(),
                Field::Branch,
                Refusal::BranchRequiresRepository,
            );
        }
        // What git itself forbids in a name.
        let is_name = !self.branch.bytes().any(|byte| byte <= b' ' || b"~^:?*[\\".contains(&byte));
        let is_given = !self.branch.is_empty() || self.repository_id.is_none();
        problems.require(
            is_name && is_given && is_within(&self.branch, limits::BRANCH_CHARS),
            Field::Branch,
            Refusal::InvalidBranch,
        );
    }

    fn check_kinds(&self, problems: &mut Problems) {
        if !self.takes_pulls() {
            let mut require = |condition, refusal| problems.require(condition, Field::Evidence, refusal);
            if !self.any_repository {
                require(self.source != SourceKind::Issue, Refusal::IssueRequiresPullProof);
                require(self.source != SourceKind::Pull, Refusal::PullSourceRequiresPullProof);
            }
            require(!self.must_be_merged && !self.checks_must_pass, Refusal::RuleRequiresPullProof);
        }
        let bonus_applies = !self.track_record_bonus || self.grading == Grading::Graded;
        problems.require(bonus_applies, Field::Grading, Refusal::BonusRequiresGrading);
    }

    fn check_people(&self, creator: Address, problems: &mut Problems) {
        problems.require(self.assignee != Some(creator), Field::Assignee, Refusal::CreatorCannotBeAssignee);
        let jurors = &self.named_jurors;
        if !jurors.is_empty() {
            problems.require(self.assignee.is_some(), Field::Jurors, Refusal::JurorsRequireAssignee);
            let impartial = jurors.iter().all(|juror| *juror != creator && Some(*juror) != self.assignee);
            let valid = jurors.len() == limits::JURORS && are_distinct(jurors) && impartial;
            problems.require(valid, Field::Jurors, Refusal::InvalidJurors);
        }
    }

    /// A race has one kind of work and one end, so that every entrant stands under the same rules.
    fn check_own_terms(&self, present: &[MilestoneTerms], now: Time, problems: &mut Problems) {
        let may_have_own = self.is_hire() && !self.is_plain();
        for (index, own) in self.milestones.iter().enumerate() {
            let kind_fits = may_have_own || own.evidence.is_none();
            problems.require(kind_fits, Field::MilestoneEvidence(index), Refusal::OwnEvidenceRequiresHire);
            let Some(due) = own.due else { continue };
            let is_kept = present.get(index).is_some_and(|was| was.due == own.due);
            let refusal = match self.check_due(due) {
                _ if !may_have_own => Refusal::DueDateRequiresHire,
                _ if due <= now && !is_kept => Refusal::InvalidDueDate,
                Err(refusal) => refusal,
                Ok(()) => continue,
            };
            problems.require(false, Field::MilestoneDue(index), refusal);
        }
    }

    pub(crate) fn check_due(&self, due: Time) -> Result<(), Refusal> {
        ensure(due <= limits::LATEST_DEADLINE, Refusal::InvalidDueDate)?;
        ensure(!self.is_past_deadline(due), Refusal::DueAfterDeadline)
    }

    fn check_milestones(&self, reward: Wei, problems: &mut Problems) {
        problems.require(!self.milestones.is_empty(), Field::Milestones, Refusal::MilestoneRequired);
        if self.milestones.len() > limits::MILESTONES {
            return problems.0.push((Field::Milestones, Refusal::TooManyMilestones));
        }
        let mut total: u128 = 0;
        for (index, milestone) in self.milestones.iter().enumerate() {
            let (title, criteria) = (Field::MilestoneTitle(index), Field::MilestoneCriteria(index));
            let share_fits = (1..=reward.max(100)).contains(&milestone.share);
            problems.require(share_fits, Field::MilestoneShare(index), Refusal::InvalidMilestoneShare);
            if !self.is_plain() {
                problems.require(!milestone.title.is_empty(), title, Refusal::MilestoneTitleRequired);
                problems.require(
                    !milestone.criteria.is_empty(),
                    criteria,
                    Refusal::MilestoneCriteriaRequired,
                );
            }
            problems.require(is_within(&milestone.title, limits::TITLE_CHARS), title, Refusal::TitleTooLong);
            problems.require(
                is_within(&milestone.criteria, limits::CRITERIA_CHARS),
                criteria,
                Refusal::CriteriaTooLong,
            );
            total = total.saturating_add(milestone.share);
        }
        problems.require(total == 100 || total == reward, Field::Milestones, Refusal::MilestoneShareSum);
        if problems.0.is_empty() {
            problems.require(!self.amounts(reward).contains(&0), Field::Reward, Refusal::RewardTooSmall);
        }
    }
}
