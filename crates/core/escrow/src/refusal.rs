//! Every reason for which the contract says no.

use core::fmt;

macro_rules! refusals {
    ($($variant:ident = $code:literal, $sentence:literal;)*) => {
        /// A refusal has a code, which is what the contract reports, and a sentence that a user can act on.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Refusal {
            $(#[doc = $sentence] $variant,)*
        }

        impl Refusal {
            pub const ALL: &'static [Self] = &[$(Self::$variant,)*];
            const CODES: &'static [&'static str] = &[$($code,)*];

            pub fn sentence(self) -> &'static str {
                [$($sentence,)*][self as usize]
            }
        }
    };
}

refusals! {
    UnknownMethod = "UNKNOWN_METHOD", "The contract has no such method. Check the name and the contract's address.";
    InvalidArguments = "INVALID_ARGUMENTS", "An argument is missing, extra or of the wrong type. Compare the call with the schema.";
    InvalidAddress = "INVALID_ADDRESS", "An address must be 0x and 40 hex digits, and not all zeros.";
    NotPayable = "NOT_PAYABLE", "This call takes no GEN. What you sent is credited to you: withdraw it.";
    DepositTooLarge = "DEPOSIT_TOO_LARGE", "Send at most a trillion GEN in one call.";
    ReadOnly = "READ_ONLY", "This method changes the contract. Send it as a transaction, not as a read.";
    NotInitialized = "NOT_INITIALIZED", "This contract has not been set up. Its deployer must finish the deployment.";
    OtherFormat = "OTHER_STORAGE_FORMAT", "This contract's code was replaced, and cannot read what the earlier code stored. Put that code back.";
    AlreadyInitialized = "ALREADY_INITIALIZED", "This contract is already set up.";
    OnlyOwner = "ONLY_OWNER", "Only the contract's owner can do this.";
    InvalidRoster = "INVALID_ROSTER", "A roster needs 3 to 50 different jurors.";
    Retired = "CONTRACT_RETIRED", "This contract is retired, and opens no new case. Open it on the successor.";
    NoPredecessor = "NO_PREDECESSOR", "This contract replaces no earlier one, so there is nothing to carry over.";
    PredecessorUnreadable = "PREDECESSOR_UNREADABLE", "The earlier contract did not answer. Cases here go on without it; try again later.";
    NothingToCarry = "NOTHING_TO_CARRY", "The earlier contract gave nothing for this account that is not here already.";
    NothingToWithdraw = "NOTHING_TO_WITHDRAW", "This account has nothing to withdraw.";
    TransferFailed = "TRANSFER_FAILED", "The network refused the transfer. Your credit is intact: try again with a message budget.";
    TaskNotFound = "TASK_NOT_FOUND", "There is no case with this number.";
    InvalidMilestoneIndex = "INVALID_MILESTONE_INDEX", "Milestones are numbered from 1 to 20.";
    MilestoneNotFound = "MILESTONE_NOT_FOUND", "This case has no milestone with that number.";
    MilestoneIndexRequired = "MILESTONE_INDEX_REQUIRED", "This case has several milestones. Say which one you mean.";
    EntryNotFound = "ENTRY_NOT_FOUND", "This milestone has no such entry. Check the number or the link.";
    EntryRequired = "ENTRY_REQUIRED", "This milestone has several entries. Say which one you mean.";
    EntryEnded = "ENTRY_ENDED", "This entry has ended. Enter new work, or ask the funders for an award.";
    TermsChanged = "TERMS_CHANGED", "The terms have changed since you read them. Read them again before you act.";
    RosterChanged = "ROSTER_CHANGED", "The roster of jurors has changed since you read it. Look at it again before you fund a case.";
    HearingsToClose = "HEARINGS_TO_CLOSE", "Several hearings on this case have run out. Close them with a release, then try again.";

    TitleRequired = "TITLE_REQUIRED", "Give the case a title.";
    TitleTooLong = "TITLE_TOO_LONG", "Shorten the title to 160 characters.";
    DescriptionTooLong = "DESCRIPTION_TOO_LONG", "Shorten the description to 7,000 characters.";
    CriteriaRequired = "ACCEPTANCE_CRITERIA_REQUIRED", "Write the criteria that the work must meet.";
    CriteriaTooLong = "ACCEPTANCE_CRITERIA_TOO_LONG", "Shorten the criteria to 7,000 characters.";
    UnsupportedSourceType = "UNSUPPORTED_SOURCE_TYPE", "The source must be MANUAL, GITHUB_ISSUE, GITHUB_PR or URL_SPEC.";
    UnsupportedEvidenceType = "UNSUPPORTED_EVIDENCE_TYPE", "The evidence must be GITHUB_PR, GITHUB_ISSUE, URL_DOCUMENT or TEXT_SUBMISSION.";
    InvalidDeadline = "INVALID_DEADLINE", "Set a deadline in the future, or none.";
    InvalidMaxRevisions = "INVALID_MAX_REVISIONS", "Allow 0 to 10 revisions.";
    InvalidStakePercent = "INVALID_REQUIRED_STAKE_PERCENT", "The stake must be 0 to 100 percent of the reward.";
    InvalidClaimLength = "INVALID_CLAIM_LENGTH", "A claim must last between an hour and 365 days.";
    InvalidDisputeWindow = "INVALID_DISPUTE_WINDOW", "The dispute window must last between an hour and 30 days.";
    SourceUrlTooLong = "SOURCE_URL_TOO_LONG", "Shorten the source link to 1,000 characters.";
    SourceTextTooLong = "SOURCE_TEXT_TOO_LONG", "Shorten the source's text to 16,000 bytes, and its title to 1,024.";
    SourceUrlRequired = "SOURCE_URL_REQUIRED", "Give the link to the specification.";
    InvalidSourceUrl = "INVALID_SOURCE_URL", "The source must be the address of a public web page.";
    InvalidIssueUrl = "INVALID_GITHUB_ISSUE_URL", "Give an issue link, like https://github.com/owner/repo/issues/1.";
    InvalidSourcePullUrl = "INVALID_SOURCE_GITHUB_PR_URL", "The source must be a pull request link, like https://github.com/owner/repo/pull/1.";
    IssueRequiresPullProof = "GITHUB_ISSUE_REQUIRES_PR_PROOF", "A case on an issue takes a pull request as evidence.";
    PullSourceRequiresPullProof = "GITHUB_PR_SOURCE_REQUIRES_PR_PROOF", "A case on a pull request takes a pull request as evidence.";
    RuleRequiresPullProof = "RULE_REQUIRES_PR_PROOF", "Only a pull request can be required to be merged or to pass checks.";
    InvalidChecks = "INVALID_CHECKS", "Name at most 10 checks, each in 1 to 100 characters, as the forge lists them.";
    InvalidRepository = "INVALID_REPOSITORY", "Give the repository as owner/name if it is on GitHub, or as its link.";
    RepositoryNotFound = "GITHUB_REPO_NOT_FOUND", "There is no public repository of this name. Check it: validators cannot read a private one.";
    RepositoryRequiresPullProof = "REPOSITORY_REQUIRES_PR_PROOF", "Only a case that takes pull requests can name a repository.";
    InvalidBranch = "INVALID_BRANCH", "Give the branch's name as git has it, in up to 255 characters.";
    BranchRequiresRepository = "BRANCH_REQUIRES_REPOSITORY", "Name the repository that this branch is in.";
    BonusRequiresGrading = "BONUS_REQUIRES_GRADING", "The track-record bonus applies only to graded work.";
    CreatorCannotBeAssignee = "CREATOR_CANNOT_BE_ASSIGNED_WORKER", "Assign the case to someone other than yourself.";
    RewardRequired = "REWARD_REQUIRED", "The reward must be more than 0.";
    RewardTooSmall = "REWARD_TOO_SMALL", "The reward is too small to give every milestone a share.";
    InsufficientDeposit = "INSUFFICIENT_DEPOSIT", "Send the whole reward with the call.";
    MilestoneRequired = "MILESTONE_REQUIRED", "Add at least one milestone.";
    TooManyMilestones = "TOO_MANY_MILESTONES", "A case has at most 20 milestones.";
    MilestoneTitleRequired = "MILESTONE_TITLE_REQUIRED", "Give every milestone a title.";
    MilestoneCriteriaRequired = "MILESTONE_CRITERIA_REQUIRED", "Write criteria for every milestone.";
    InvalidMilestoneShare = "INVALID_MILESTONE_PERCENT", "Give every milestone a share above 0 and no larger than the whole.";
    MilestoneShareSum = "MILESTONE_PERCENT_SUM", "The milestones' shares must add up to 100 percent, or to the reward.";
    OwnEvidenceRequiresHire = "MILESTONE_EVIDENCE_REQUIRES_HIRE", "Only a hire's milestones can each take their own kind of evidence. Name an assignee, or use one kind for all.";
    DueDateRequiresHire = "DUE_DATE_REQUIRES_HIRE", "Only a hire's milestones can have due dates. Name an assignee, or give the case a deadline instead.";
    InvalidDueDate = "INVALID_DUE_DATE", "Set a due date in the future, or none.";
    DueAfterDeadline = "DUE_AFTER_DEADLINE", "A milestone cannot be due after the case's deadline. Give an earlier date, or move the deadline first.";
    JurorsRequireAssignee = "JURORS_REQUIRE_ASSIGNEE", "Only a case with an assignee can name its own jurors.";
    InvalidJurors = "INVALID_JURORS", "Name three different jurors, none of them the creator or the assignee.";
    NotEnoughJurors = "NOT_ENOUGH_JURORS", "The roster has fewer than three jurors who are not party to this case. Use another account.";

    FundingClosed = "FUNDING_CLOSED", "The reward cannot grow while an entry is waiting to be paid, or once the case has ended.";
    RepositoryNotAsNamed = "REPOSITORY_NOT_AS_NAMED", "This case pays for merges into another repository than the one that has its name now. Fund a new case instead.";
    TooManyFunders = "TOO_MANY_FUNDERS", "This case already has 20 funders.";
    ContributionTooSmall = "CONTRIBUTION_TOO_SMALL", "Add at least 1 percent of the current reward.";
    WorkerCannotFund = "WORKER_CANNOT_FUND", "You cannot fund a case that you work on.";
    OnlyFunder = "ONLY_FUNDER", "Only someone who funds this case can do this.";
    CreatorCannotLeave = "CREATOR_CANNOT_LEAVE", "The creator cannot leave a case. Cancel it instead.";
    JurorCannotTakePart = "JUROR_CANNOT_TAKE_PART", "A juror of this case cannot fund it, work on it, share in it or challenge it.";
    OnlyCreator = "ONLY_CREATOR", "Only the case's creator can do this.";
    CannotCancel = "TASK_CANNOT_BE_CANCELED", "This case cannot be canceled as it stands: it has ended or, on an older contract, has unsettled work.";
    CancelAlreadyRequested = "CANCEL_ALREADY_REQUESTED", "The case is closing. Its refund waits for its claims, entries and hearings to end.";
    CaseClosing = "CASE_CLOSING", "This case is canceled, so it takes no new claim, funds or terms, and entries only from those who had claimed it.";
    LeaveAlreadyRequested = "LEAVE_ALREADY_REQUESTED", "Your share stays until the work that is under way has had its chance. Leave again after that.";
    TermsInUse = "TERMS_IN_USE", "Someone has claimed, entered or co-funded this case on its terms. You can still extend it, add funds or cancel it.";
    TermsInDispute = "TERMS_IN_DISPUTE", "The terms cannot change while an entry is waiting to be paid or is before the jurors.";
    TermsUnchanged = "TERMS_UNCHANGED", "These are the terms that the case has, or that you have already agreed to.";
    HireFixed = "HIRE_FIXED", "Once a hire is under way, its worker, jurors, stake, repository and kind of evidence stay as they are. A milestone can be given its own kind.";
    MilestoneFixed = "MILESTONE_FIXED", "Keep each settled milestone as it is, each that has had an entry in its place, the kind of evidence of each with a live entry, and more in each than it has paid.";
    SourceFixed = "SOURCE_FIXED", "This case has paid for work on its source. Keep the source, or open a new case for the other one.";
    NoDeadline = "NO_DEADLINE", "This case has no deadline to extend.";
    NoDueDate = "NO_DUE_DATE", "This milestone has no due date to extend.";
    PayBeforeExtending = "PAY_BEFORE_EXTENDING", "The deadline has passed and an entry is due to be paid. Finalize it, and then extend the deadline.";
    DeadlineNotLater = "DEADLINE_NOT_LATER", "Give a time in the future, and after the present deadline or due date.";

    TaskNotOpen = "TASK_NOT_OPEN", "This case has ended, or someone's claim keeps it from you for now.";
    AlreadyClaimed = "ALREADY_CLAIMED", "You already have a claim on this case.";
    NoClaim = "NO_CLAIM", "You have no claim on this case.";
    ClaimHasEntries = "CLAIM_HAS_ENTRIES", "Your claim has a live entry. Withdraw that first.";
    CreatorCannotClaim = "CREATOR_CANNOT_CLAIM", "You cannot claim your own case. Send its link to those who could do the work.";
    CreatorCannotSubmit = "CREATOR_CANNOT_SUBMIT_PROOF", "You cannot submit work on your own case. Submit it from another account.";
    FunderCannotWork = "FUNDER_CANNOT_WORK", "You fund this case. Take your funds back before you work on it.";
    OnlyWorker = "ONLY_ASSIGNED_WORKER", "Only the worker can do this. Act as the hired worker, or as the entry's payee.";
    WorkerRejected = "WORKER_ALREADY_REJECTED", "Your work here was rejected, and this older contract now takes only others'.";
    DeadlinePassed = "DEADLINE_PASSED", "This case's deadline has passed.";
    MilestoneLate = "MILESTONE_LATE", "This milestone's due date has passed, so it takes no new entry. Ask the creator for an extension.";
    InsufficientStake = "INSUFFICIENT_CLAIM_STAKE", "This case requires a stake. Claim it with the stake first.";
    TooManyClaims = "TOO_MANY_OPEN_CLAIMS", "You hold 5 open claims, which is an older contract's limit. Deliver on one, or wait for it to lapse.";
    TaskNotClaimed = "TASK_NOT_CLAIMED", "Nobody holds a claim on this case that could lapse.";
    ClaimNotExpired = "CLAIM_NOT_EXPIRED", "The worker still has time. Try again when the claim has lapsed.";
    NoWorker = "NO_WORKER_ASSIGNED", "This case has no worker.";

    NotAcceptingProof = "TASK_NOT_ACCEPTING_PROOF", "This case is not waiting for a submission.";
    MilestoneNotAcceptingProof = "MILESTONE_NOT_ACCEPTING_PROOF", "This milestone is not waiting for a submission.";
    NotInRevision = "TASK_NOT_IN_REVISION", "No revision is due on this case.";
    MilestoneNotInRevision = "MILESTONE_NOT_IN_REVISION", "No revision is due on this milestone.";
    MaxRevisionsReached = "MAX_REVISIONS_REACHED", "No revisions are left, so this submission is final.";
    ProofRequired = "PROOF_REQUIRED", "Give a link or some text as proof.";
    ProofUrlRequired = "PROOF_URL_REQUIRED", "This case needs a link as proof.";
    ProofUrlTooLong = "PROOF_URL_TOO_LONG", "Shorten the link to 1,000 characters.";
    ProofTextTooLong = "PROOF_TEXT_TOO_LONG", "Shorten the proof text to 5,000 characters.";
    InvalidPullUrl = "INVALID_GITHUB_PR_URL", "Give a pull request link, like https://github.com/owner/repo/pull/1.";
    InvalidProofUrl = "INVALID_PROOF_URL", "The proof link must be the address of a public web page.";
    TooManyLinks = "TOO_MANY_LINKS", "Hand in at most 10 links, in 2,000 characters together. A range of commits or a folder can stand for several.";
    OnlyPulls = "ONLY_PULL_REQUESTS", "These terms ask for a merge, passing checks or a worker line, so every link must be a pull request. Leave the others out.";
    NotEarlierWork = "NOT_EARLIER_WORK", "A pull request is judged only with earlier ones by its author, which have been merged for this case. Leave the others out.";
    OnlyPayeeJoins = "ONLY_PAYEE_JOINS", "Only their payee can enter pull requests together. Link the author's account to your address, or put your worker line in each.";
    RepositoryMismatch = "GITHUB_REPO_MISMATCH", "The pull request must be aimed at the case's repository.";
    PullNotFound = "GITHUB_PR_NOT_FOUND", "There is no public pull request at this link. Check the number.";
    IssueNotFound = "GITHUB_ISSUE_NOT_FOUND", "There is no public issue at this link. It may have been deleted.";
    IssueIsPull = "GITHUB_ISSUE_IS_PR", "This link is a pull request, and the case needs an issue.";
    PageNotFound = "PAGE_NOT_FOUND", "There is no web page or text at this link. Check the address.";
    NotText = "EVIDENCE_NOT_TEXT", "Validators cannot read a PDF, an image, a video or an archive. Publish its text as a web page or a Markdown file, and link to that.";
    CommitNotFound = "COMMIT_NOT_FOUND", "There is no public commit or folder at this link. If its branch has a slash in its name, link to the commit instead.";
    FirstCommit = "FIRST_COMMIT", "This is a repository's first commit, so there is nothing to compare it with. Link to its folder instead.";
    EvidenceTooLarge = "EVIDENCE_TOO_LARGE", "What is at this link is too large for validators to read. Link to a plainer page, a smaller folder or a smaller change.";
    AuthorshipMissing = "AUTHORSHIP_NOT_PROVEN", "Add the line with your address to the pull request's description, then submit again.";
    WorkerLineRequired = "WORKER_LINE_REQUIRED", "Add one line with the address to pay to the pull request's description. Only a person's GitHub account can be paid without one.";
    EmptyDiff = "EMPTY_DIFF", "This pull request changes no files. Push your work, then submit it.";
    PullClosed = "PR_CLOSED", "This pull request was closed without being merged. Reopen it, or submit another.";
    MergedElsewhere = "PR_MERGED_ELSEWHERE", "This pull request was merged into another branch than the case's. Open one against that branch.";
    MergedBeforeCase = "PR_MERGED_BEFORE_CASE", "This pull request was merged before the case opened. Only the funders can pay it, with an award.";
    AlreadyEntered = "ALREADY_ENTERED", "This work is already entered on this milestone. Have that entry judged.";
    AlreadyJoined = "ALREADY_JOINED", "The latest of these pull requests has been judged or taken to the jurors with other earlier work. Tell the jurors of the rest, or join it with a later pull request.";
    AlreadyJudged = "ALREADY_JUDGED", "This work has had its verdict on this milestone. Change it before you submit it again.";
    EntriesClosed = "ENTRIES_CLOSED", "Another entry is about to be paid, so this milestone takes no new one.";
    HeldByStake = "HELD_BY_STAKE", "Someone's staked claim keeps unmerged work out for now. Try again when it lapses, or once yours is merged.";
    PullAlreadyUsed = "PR_ALREADY_USED", "This creator has already paid for this pull request. Submit another.";
    CommitRejected = "COMMIT_ALREADY_REJECTED", "This commit was already rejected in this case. Submit new work.";

    NotSubmitted = "TASK_NOT_SUBMITTED", "This case has no submission waiting to be judged.";
    MilestoneNotSubmitted = "MILESTONE_NOT_SUBMITTED", "This milestone has no submission waiting to be judged.";
    NotMerged = "PR_NOT_MERGED", "The pull request is not merged yet. Try again once it is.";
    MergedAsCopy = "PR_MERGED_AS_COPY", "The forge shows these commits as merged, but not as this author's. If they are yours, ask for an award or go to the jurors.";
    PullHidden = "PR_UNREADABLE", "The pull request is no longer public. Judge again if it comes back, or take it to the jurors.";
    NothingToRecord = "NOTHING_TO_RECORD", "Nothing has changed at this entry's link since it was last read.";
    NotPinned = "NOT_PINNED", "Validators have not been able to read this entry yet. Have it judged first.";
    VerdictsEnded = "VERDICTS_ENDED", "The case was canceled, and its time for verdicts and escalations is over. The funders can still make an award.";
    OnlyInHire = "ONLY_IN_HIRE", "An entry on an open bounty is in nobody's way, so it is not reset or refunded. To end the bounty, cancel it.";
    MergedOtherCommit = "PR_MERGED_AT_OTHER_COMMIT", "This older contract judges only the commit that was submitted, and another was merged. If you still have a claim and a revision, withdraw the submission and submit it again. Otherwise take it to the jurors.";
    ChecksMissing = "CHECKS_MISSING", "No check has run on the submitted commit. Ask a maintainer to start them, then judge again.";
    ChecksPending = "CHECKS_PENDING", "The submitted commit's checks have not finished. Judge again when they have.";
    ChecksFailed = "CHECKS_FAILED", "A check failed on the submitted commit. Rerun it, or enter a fix if the case still takes one from you. Otherwise take it to the jurors.";
    IssueFetchFailed = "GITHUB_ISSUE_FETCH_FAILED", "The forge did not return the issue. Nothing is lost: try again later.";
    PullFetchFailed = "GITHUB_PR_FETCH_FAILED", "The forge did not return the pull request. Nothing is lost: try again later.";
    FilesFetchFailed = "GITHUB_FILES_FETCH_FAILED", "The forge did not return the diff. Nothing is lost: try again later.";
    CodeUnseen = "CODE_UNSEEN", "The judge cannot read all of this unmerged work: a file is binary or renamed, or the diff is too large. Ask the funders for an award, or take it to the jurors.";
    ChecksFetchFailed = "GITHUB_CHECKS_FETCH_FAILED", "The forge did not return the checks. Nothing is lost: try again later.";
    SourceFetchFailed = "SOURCE_FETCH_FAILED", "The case's source page did not load. Nothing is lost: try again later.";
    PageDown = "PAGE_UNREACHABLE", "The page did not load. Try again when it is up.";
    PartDown = "LINK_UNREACHABLE", "One of the links did not load. Try again when it is up, or leave it out.";
    NotDelivered = "NOT_DELIVERED", "The submitted page stayed down for 3 days, so on this older contract the submission no longer stands.";
    ModelUnavailable = "MODEL_UNAVAILABLE", "The judge gave no answer. Nothing is lost: try again.";
    InvalidEvaluation = "INVALID_EVALUATION_RESULT", "The judge's answer was malformed. Nothing is lost: try again.";
    NotStuckYet = "NOT_STUCK_YET", "The submission has not waited long enough. Try to have it judged first.";
    AlreadyEscalated = "ALREADY_ESCALATED", "This submission has already been before the jurors.";

    NotEvaluated = "TASK_NOT_EVALUATED", "This case has no verdict yet. Have it judged first.";
    MilestoneNotEvaluated = "MILESTONE_NOT_EVALUATED", "This milestone has no verdict yet. Have it judged first.";
    AlreadyFinalized = "TASK_ALREADY_FINALIZED", "This case is already settled.";
    MilestoneAlreadyFinalized = "MILESTONE_ALREADY_FINALIZED", "This milestone is already settled.";
    RevisionRequired = "REVISION_REQUIRED", "The verdict asks for a revision. Wait for the worker to resubmit.";
    WindowActive = "FLAGGING_WINDOW_ACTIVE", "The dispute window is open. Wait for it to end, or for those the verdict goes against to accept it.";
    WindowExpired = "FLAGGING_WINDOW_EXPIRED", "The dispute window has closed.";
    HearingOpen = "APPEAL_PENDING", "The jurors are hearing this. Wait for their ruling, or for the hearing's end.";
    NotFrontRunner = "NOT_FRONT_RUNNER", "Another entry is ahead of this one, and is settled first.";
    RulingStays = "RULING_STAYS", "The jurors have given this entry a payout, so it cannot be withdrawn. Finalize it when it is due.";
    FrontRunnerStays = "FRONT_RUNNER_STAYS", "This entry is ahead of another that has a payout, so it cannot be withdrawn. Finalize it when it is due.";
    RivalWaiting = "RIVAL_WAITING", "Other entries are live, so payment waits for the whole window, for their hearings and for verdicts on merged ones.";
    PaymentDue = "PAYMENT_DUE", "Another entry is about to be paid. If it falls, this one's time starts again.";
    AwardWaiting = "AWARD_WAITING", "An award on this milestone waits 7 days, and for any rival that is merged, approved or before the jurors.";
    AwardTooLow = "AWARD_TOO_LOW", "Award more than this entry's verdict gives it.";
    PayHeld = "PAY_HELD", "This pay is held until its author links their GitHub account, or for 180 days.";
    AlreadyAppealed = "TASK_ALREADY_APPEALED", "This verdict has already been challenged. It gets one hearing.";
    OnlyParticipants = "ONLY_PARTICIPANTS_CAN_APPEAL", "Only the worker or a funder can appeal. Flag the verdict instead.";
    NothingToGain = "NOTHING_TO_GAIN", "The payout cannot move any further that way.";
    AlreadyAccepted = "VERDICT_ALREADY_ACCEPTED", "You have accepted this verdict, so you cannot appeal it.";
    InsufficientAppealBond = "INSUFFICIENT_APPEAL_BOND", "An appeal needs a bond of 10 percent of the milestone.";
    InsufficientFlagBond = "INSUFFICIENT_FLAG_STAKE", "A flag needs a bond of 10 percent of the milestone.";
    ReasonRequired = "REASON_REQUIRED", "Give your reason.";
    ReasonTooLong = "REASON_TOO_LONG", "Shorten your reason to 1,000 characters.";
    NotAppealed = "TASK_NOT_APPEALED", "No hearing is open here.";
    NotJuror = "NOT_ASSIGNED_JUROR", "Only the jurors who were drawn for this hearing can vote.";
    JurorsNotDrawn = "JURORS_NOT_DRAWN", "This hearing's jurors have not been drawn. Anyone can draw them, a day after it opened.";
    JurorReplaced = "JUROR_REPLACED", "You did not vote within 5 days, so your seat goes to another juror.";
    JurorIsPayee = "JUROR_IS_PAYEE", "This entry would pay your address, so you can only vote 0. Otherwise leave it to the other jurors.";
    DrawNotDue = "DRAW_NOT_DUE", "It is too early for this draw. Its seed is published a day after the hearing opens, or a juror's 5 days end.";
    NothingToDraw = "NOTHING_TO_DRAW", "This hearing needs no draw: it has its votes, or no juror, draw or time is left.";
    BeaconUnreachable = "BEACON_UNREACHABLE", "The drand beacon did not give the draw's seed. Nothing is lost: try again later.";
    AlreadyAnswered = "ALREADY_ANSWERED", "You have already answered or passed in this hearing.";
    AlreadyVoted = "ALREADY_VOTED", "You have already voted in this hearing.";
    InvalidJuryDecision = "INVALID_JURY_DECISION", "Vote a payout of 0, 20, 40, 60, 80 or 100 percent.";
    OnlyParties = "ONLY_PARTIES", "Only the worker or a funder of this case can do this.";
    InvalidPayout = "INVALID_PAYOUT_PERCENT", "The worker's part must be 0 to 100 percent.";

    InvalidStateForTeam = "INVALID_TASK_STATE_FOR_TEAM", "The team cannot change once the case has ended, or while submitted work is unsettled.";
    InvalidTeamSize = "INVALID_TEAM_SIZE", "A team has 1 to 10 members.";
    ArrayLengthMismatch = "ARRAY_LENGTH_MISMATCH", "Give one split for each member.";
    InvalidTeamMember = "INVALID_TEAM_MEMBER", "List each member once, with a real address and a split above 0.";
    SplitsSum = "SPLITS_MUST_SUM_TO_100", "The team's splits must add up to 100.";
    NotFinalized = "TASK_NOT_FINALIZED", "You can tip once some work on this case is settled.";
    TipRequired = "TIP_AMOUNT_MUST_BE_GREATER_THAN_ZERO", "The tip must be more than 0.";
    CannotTipSelf = "CANNOT_TIP_YOURSELF", "You cannot tip work that you share in.";

    InvalidGistUrl = "INVALID_GIST_URL", "Give a gist's link, like https://gist.github.com/login/0123456789abcdef0123456789abcdef.";
    GistNotFound = "GIST_NOT_FOUND", "GitHub has no gist at this link. Check it.";
    GistFetchFailed = "GIST_FETCH_FAILED", "GitHub did not return the gist. Nothing is lost: try again later.";
    GistNotPublic = "GIST_NOT_PUBLIC", "Make a new public gist from your own account. A secret one or a fork does not count.";
    GistMismatch = "GIST_MISMATCH", "The gist must name its owner, one address, this chain and this contract. Copy the text that ProofWorks gives you.";
    GistNotNewer = "GIST_NOT_NEWER", "This account is already linked by this gist or a later one. To change its address, make a new gist.";
}

impl Refusal {
    pub fn code(self) -> &'static str {
        Self::CODES[self as usize]
    }

    pub fn from_code(code: &str) -> Option<Self> {
        crate::name_position(Self::CODES, code).map(|at| Self::ALL[at])
    }

    /// The same refusal, said of one milestone among several.
    pub fn of_milestone(self) -> Self {
        match self {
            Self::NotAcceptingProof => Self::MilestoneNotAcceptingProof,
            Self::NotInRevision => Self::MilestoneNotInRevision,
            Self::NotSubmitted => Self::MilestoneNotSubmitted,
            Self::NotEvaluated => Self::MilestoneNotEvaluated,
            Self::AlreadyFinalized => Self::MilestoneAlreadyFinalized,
            other => other,
        }
    }
}

/// Refuses if the condition is false.
pub fn ensure(condition: bool, refusal: Refusal) -> Result<(), Refusal> {
    if condition { Ok(()) } else { Err(refusal) }
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.sentence())
    }
}

impl core::error::Error for Refusal {}
