//! The questions that the rules put to validators, and the answers that they accept.

use alloc::string::String;
use alloc::vec::Vec;

use alloy_primitives::{Address, B256};
use normalize::Forge;

use crate::{Case, EvidenceKind, Grading, Part, Proof, Refusal, SourceKind, Terms, Time, Verdict, ensure};

/// An account on a forge. Its id never changes, and is no other forge's; its login can change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Author {
    pub id: u64,
    pub login: String,
}

/// Where a case's work must land.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    /// It survives a rename or a move, and does not pass to whoever takes the name next.
    pub repository_id: u64,
    pub branch: String,
}

/// A pull request as validators saw it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PinnedPull {
    /// Of the repository that it is aimed at.
    pub repository_id: u64,
    /// That repository's `owner/name` at the time.
    pub repository: String,
    pub number: u64,
    pub base: String,
    pub head: String,
    pub title: String,
    pub description: String,
    /// `None` for a deleted account.
    pub author: Option<Author>,
    pub is_by_bot: bool,
    /// The address in the description's worker line, if it has just one outside quotes and code.
    pub worker: Option<Address>,
    /// Whether it changes no file.
    pub is_empty: bool,
    /// The branch that it is aimed at.
    pub branch: String,
    pub default_branch: String,
    /// Also true once it is merged.
    pub is_closed: bool,
    pub merged_at: Option<Time>,
    /// GitHub also marks as merged a copy whose commits arrived through another pull request. This is true if it
    /// attributes one of the commits to the author, or the merge commit names the number.
    pub is_own_merge: bool,
}

impl PinnedPull {
    /// Its author, if pay can go to that account or wait for it. Only a person on GitHub can link one.
    pub fn payable_author(&self) -> Option<&Author> {
        self.author.as_ref().filter(|author| !self.is_by_bot && Forge::of_id(author.id) == Forge::GitHub)
    }

    /// This pin brought up to what has been seen since. It follows the commits, but never an edit of the words.
    #[must_use]
    pub fn following(&self, seen: &Self) -> Self {
        let (title, description) = (self.title.clone(), self.description.clone());
        Self { title, description, worker: self.worker.or(seen.worker), ..seen.clone() }
    }
}

/// An issue as it stood when it was stored. A case's source may also be a pull request, or a page with no title.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PinnedIssue {
    pub title: String,
    pub body: String,
}

/// What validators agreed on about an entry.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pin {
    /// For pull request evidence.
    pub pull: Option<PinnedPull>,
    /// The submitted issue, for issue evidence. Format 1 also kept the case's source here.
    pub issue: Option<PinnedIssue>,
    /// The text of the submitted page. Format 1 kept none.
    pub page: Option<String>,
    /// For a delivery, each link but that of `pull`, in order.
    pub parts: Vec<Part>,
}

/// Everything that validators are told about one entry. All of its text is untrusted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Brief {
    pub title: String,
    /// Like the milestone's title and the criteria, it is left out for an inspection.
    pub description: String,
    /// Empty for a plain bounty.
    pub milestone_title: String,
    /// The case's criteria, then the milestone's, on separate lines.
    pub criteria: String,
    /// One bit for each criterion that earlier work was paid for, lowest first. Those are not judged again.
    pub met: u32,
    pub source: SourceKind,
    /// Canonical for a GitHub source.
    pub source_url: String,
    /// The source as it was when the case was funded, if the funder sent it. Left out for an inspection.
    pub source_text: Option<PinnedIssue>,
    pub evidence: EvidenceKind,
    pub grading: Grading,
    /// `owner/name` in lower case, or empty if any repository will do.
    pub repository: String,
    /// Empty for the default branch.
    pub branch: String,
    /// The last two as they were fixed. `None` until they are.
    pub target: Option<Target>,
    pub opened_at: Time,
    pub must_be_merged: bool,
    pub checks_must_pass: bool,
    /// Whether anyone may enter work, rather than one assignee.
    pub is_open_bounty: bool,
    /// The names of the checks that count, or none if all do.
    pub checks: Vec<String>,
    /// Whether the pay follows from the pull request, whoever enters it.
    pub pays_author: bool,
    /// Whether the description must name `worker`.
    pub prove_authorship: bool,
    /// Track-record points to add to a graded score.
    pub bonus: u8,
    pub worker: Address,
    /// Whether the work may be a delivery.
    pub takes_several: bool,
    /// One canonical link, or a delivery's. With text evidence it is optional and not fetched.
    pub proof_url: String,
    pub proof_text: String,
    /// `None` for an entry's first inspection. A judging always has one.
    pub pin: Option<Pin>,
}

impl Case {
    /// What validators are told of this proof under `terms`, which are the case's with some or all of their texts.
    pub(crate) fn brief_from(&self, terms: &Terms, index: usize, worker: Address, proof: Proof) -> Brief {
        let own = &terms.milestones[index];
        let separator = if terms.criteria.is_empty() || own.criteria.is_empty() { "" } else { "\n" };
        let evidence = terms.evidence_of(index);
        let mut brief = Brief {
            title: terms.title.clone(),
            description: terms.description.clone(),
            milestone_title: own.title.clone(),
            criteria: String::from(&terms.criteria) + separator + &own.criteria,
            met: self.milestones[index].met,
            source: terms.source,
            source_url: terms.source_url.clone(),
            source_text: terms.source_text.clone(),
            evidence,
            grading: terms.grading,
            repository: terms.repository.clone(),
            branch: terms.branch.clone(),
            target: self.target.clone(),
            opened_at: self.created_at,
            must_be_merged: terms.must_be_merged,
            checks_must_pass: terms.checks_must_pass,
            is_open_bounty: !terms.is_hire(),
            checks: terms.checks.clone(),
            pays_author: terms.is_merge_bounty(),
            prove_authorship: terms.prove_authorship && !terms.is_merge_bounty(),
            bonus: 0,
            worker,
            takes_several: terms.takes_several(index),
            proof_url: proof.url,
            proof_text: proof.text,
            pin: None,
        };
        // The terms about pull requests bind no other kind of work.
        if evidence != EvidenceKind::Pull {
            (brief.repository, brief.branch, brief.target, brief.checks) = Default::default();
            (brief.must_be_merged, brief.checks_must_pass, brief.prove_authorship) = (false, false, false);
        }
        brief
    }
}

impl Brief {
    /// Whether a merge makes any difference to this case.
    pub fn counts_merges(&self) -> bool {
        self.must_be_merged || !self.repository.is_empty()
    }

    /// Where the work must land, going by this pull request's repository if that has not been read yet.
    pub fn target_for(&self, pull: &PinnedPull) -> Option<Target> {
        let branch = if self.branch.is_empty() { &pull.default_branch } else { &self.branch };
        let found = || Target { repository_id: pull.repository_id, branch: branch.clone() };
        self.target.clone().or_else(|| (!self.repository.is_empty()).then(found))
    }

    /// When the project merged this pull request, or why it does not count as merged.
    pub fn merge_of(&self, pull: &PinnedPull) -> Result<Time, Refusal> {
        let unmerged = if pull.is_closed { Refusal::PullClosed } else { Refusal::NotMerged };
        let merged_at = pull.merged_at.ok_or(unmerged)?;
        let has_landed = self.target_for(pull).is_none_or(|target| target.branch == pull.branch);
        ensure(has_landed, Refusal::MergedElsewhere)?;
        ensure(merged_at >= self.opened_at, Refusal::MergedBeforeCase)?;
        ensure(pull.is_own_merge, Refusal::MergedAsCopy)?;
        Ok(merged_at)
    }

    /// Whether it is clear whom this pull request would pay.
    pub fn check_payee(&self, pull: &PinnedPull) -> Result<(), Refusal> {
        if self.pays_author {
            ensure(pull.payable_author().is_some() || pull.worker.is_some(), Refusal::WorkerLineRequired)
        } else {
            ensure(!self.prove_authorship || pull.worker == Some(self.worker), Refusal::AuthorshipMissing)
        }
    }

    /// Whether this pull request may be entered, as far as GitHub can tell.
    pub fn admits(&self, pull: &PinnedPull) -> Result<(), Refusal> {
        let is_in_place = self.target.as_ref().is_none_or(|it| it.repository_id == pull.repository_id);
        ensure(is_in_place, Refusal::RepositoryMismatch)?;
        self.check_payee(pull)?;
        ensure(!pull.is_empty, Refusal::EmptyDiff)?;
        match self.merge_of(pull) {
            // An author whose commits GitHub does not attribute must be able to reach the jurors.
            Err(Refusal::NotMerged | Refusal::MergedAsCopy) | Ok(_) => Ok(()),
            Err(refusal) => ensure(!self.must_be_merged, refusal),
        }
    }
}

/// What validators saw at a link. Text evidence is not inspected.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(clippy::large_enum_variant, reason = "one is made for each transaction")]
pub enum Inspection {
    /// The link exists and is in the right repository.
    Pinned(Pin),
    /// The link leads nowhere, into the wrong repository, or to more than can be read.
    Refused(Refusal),
    /// The host did not answer.
    Unreachable,
}

/// What validators concluded when asked to judge.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Judgement {
    Decided(Verdict),
    /// Anyone may ask again: checks are not green, or GitHub or the model is down. `PullHidden` means that the
    /// pinned work is no longer public.
    Wait(Refusal),
}

/// What a gist says: that its owner is paid at this address.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Declaration {
    pub author: Author,
    pub address: Address,
    /// When the gist was made.
    pub created_at: Time,
}

/// The validators, as the rules see them. An answer has already passed consensus.
pub trait Validators {
    fn inspect(&mut self, brief: &Brief) -> Inspection;
    fn judge(&mut self, brief: &Brief) -> Judgement;
    /// Reads the gist with this id, which must name this chain, and this contract or else the earlier one that is given.
    fn read_gist(&mut self, id: &str, earlier: Option<Address>) -> Result<Declaration, Refusal>;
    /// The beacon's randomness for a round. `None` if it cannot be reached, or has not published that round.
    fn read_beacon(&mut self, round: u64) -> Option<B256>;
}
