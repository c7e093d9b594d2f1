//! Everything that an account can ask of the escrow.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

use alloy_primitives::Address;

use crate::named::named_enum;
use crate::{CaseId, Direction, EntryNumber, Member, Proof, Refusal, Terms, Time, Wei};

/// Who calls, when, and with how much.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Context {
    pub caller: Address,
    pub now: Time,
    pub value: Wei,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    /// Send at least `reward` with it. It is refused if the roster's revision is not the one given.
    Open {
        terms: Box<Terms>,
        reward: Wei,
        roster_revision: Option<u32>,
    },
    Act(Act),
    /// Links a GitHub account to an address by the link to a gist, and pays out what was held for it.
    Link(String),
    /// Copies a worker's latest scores from the predecessor, so that they count toward the bonus here.
    CarryScores(Address),
    /// Links the GitHub account with this id by the gist that links it in the predecessor.
    CarryLink(u64),
    Withdraw,
    SetRoster(Vec<Address>),
    SetTreasury(Address),
    TransferOwnership(Address),
    /// Names the successor. From then on no new case opens here.
    Retire(Address),
}

/// An action, and what it is done to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Act {
    pub case: CaseId,
    /// Counted from 1. It may be `None` for a case's only milestone, and when an entry is named.
    pub milestone: Option<u32>,
    /// `None` for the caller's own, else the front-runner, else the latest.
    pub entry: Option<EntryNumber>,
    /// The revision of the terms that the sender saw. The call is refused if that has changed.
    pub revision: Option<u32>,
    pub action: Action,
}

impl Act {
    pub fn new(case: CaseId, milestone: Option<u32>, action: Action) -> Self {
        Self { case, milestone, entry: None, revision: None, action }
    }
}

/// Something done to a case, a milestone or an entry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    /// Adds the value to the reward.
    Fund,
    /// Takes a co-funder's part back, or fixes the date for that.
    Leave,
    /// Takes the stake from the value.
    Claim,
    /// Gives up the caller's claim.
    Drop,
    /// Ends claims and hearings that have run out.
    Release,
    /// The creator cancels; a worker agrees to that; anyone completes it once it is due.
    Cancel,
    /// Replaces the terms. In a hire that is under way, the worker and every funder must send the same ones.
    Amend(Box<Terms>),
    Extend {
        deadline: Time,
    },
    /// Moves a milestone's due date later.
    ExtendMilestone {
        due: Time,
    },
    /// A worker with a claim sets their team; the creator proposes one.
    SetTeam(Vec<Member>),
    /// Gives the value to those who did the work.
    Tip,
    /// Makes an entry.
    Submit(Proof),
    Resubmit(Proof),
    /// The payee ends the entry, which accepts any rejection.
    WithdrawSubmission,
    /// Has validators read the entry's link again, without a model: for a merge, a push, a closing or a payee.
    Record,
    Evaluate,
    /// Does what is due on the entry: accepts or pays its payout, ends it, or releases pay that was held.
    Finalize,
    /// Takes the bond from the value.
    Appeal {
        grounds: String,
    },
    /// Takes the bond from the value. Without a direction it is down, unless the payout is 0.
    Flag {
        grounds: String,
        direction: Option<Direction>,
    },
    /// Takes an entry that has no verdict to the jurors. On an open bounty it takes the bond from the value.
    Escalate {
        grounds: String,
    },
    /// A party's words in a hearing, for free. With no text it is a pass.
    Answer {
        text: String,
    },
    /// Seats a hearing's jurors, or replaces those who have been silent.
    Draw,
    Vote {
        payout: u8,
        reason: String,
    },
    /// States the payout that the caller would settle for; `None` takes that back.
    Agree {
        payout: Option<u8>,
    },
    /// A funder's word that an entry is to be paid. A `url` finds the entry, or makes one for a pull request.
    Award {
        url: String,
        percent: u8,
    },
    /// In a hire, ends a stuck entry and renews the claim.
    Reset,
    RefundStuck,
}

named_enum! {
    /// An action without its arguments.
    ActionKind {
        Claim = "CLAIM",
        Drop = "DROP",
        Fund = "FUND",
        Leave = "LEAVE",
        SetTeam = "SET_TEAM",
        Release = "RELEASE",
        Extend = "EXTEND",
        Amend = "AMEND",
        Cancel = "CANCEL",
        Tip = "TIP",
        Submit = "SUBMIT",
        ExtendMilestone = "EXTEND_MILESTONE",
        Resubmit = "RESUBMIT",
        Evaluate = "EVALUATE",
        Record = "RECORD",
        Finalize = "FINALIZE",
        Draw = "DRAW",
        Vote = "VOTE",
        Answer = "ANSWER",
        Appeal = "APPEAL",
        Flag = "FLAG",
        Award = "AWARD",
        WithdrawSubmission = "WITHDRAW_SUBMISSION",
        Escalate = "ESCALATE",
        Reset = "RESET",
        RefundStuck = "REFUND_STUCK",
        Agree = "AGREE",
    }
}

/// What an action is done to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Case,
    Milestone,
    /// An award by link, and an agreement in a hire, can also do without one.
    Entry,
}

impl ActionKind {
    pub fn scope(self) -> Scope {
        use ActionKind::{Amend, Cancel, Claim, Drop, Extend, Fund, Leave, Release, SetTeam, Submit, Tip};
        match self {
            Claim | Drop | Fund | Leave | SetTeam | Release | Extend | Amend | Cancel | Tip => Scope::Case,
            Submit | Self::ExtendMilestone => Scope::Milestone,
            _ => Scope::Entry,
        }
    }

    pub fn is_payable(self) -> bool {
        matches!(self, Self::Claim | Self::Fund | Self::Tip | Self::Appeal | Self::Flag | Self::Escalate)
    }
}

impl Action {
    pub fn kind(&self) -> ActionKind {
        match self {
            Self::Fund => ActionKind::Fund,
            Self::Leave => ActionKind::Leave,
            Self::Claim => ActionKind::Claim,
            Self::Drop => ActionKind::Drop,
            Self::Release => ActionKind::Release,
            Self::Cancel => ActionKind::Cancel,
            Self::Amend(_) => ActionKind::Amend,
            Self::Extend { .. } => ActionKind::Extend,
            Self::ExtendMilestone { .. } => ActionKind::ExtendMilestone,
            Self::SetTeam(_) => ActionKind::SetTeam,
            Self::Tip => ActionKind::Tip,
            Self::Submit(_) => ActionKind::Submit,
            Self::Resubmit(_) => ActionKind::Resubmit,
            Self::WithdrawSubmission => ActionKind::WithdrawSubmission,
            Self::Record => ActionKind::Record,
            Self::Evaluate => ActionKind::Evaluate,
            Self::Finalize => ActionKind::Finalize,
            Self::Appeal { .. } => ActionKind::Appeal,
            Self::Flag { .. } => ActionKind::Flag,
            Self::Escalate { .. } => ActionKind::Escalate,
            Self::Answer { .. } => ActionKind::Answer,
            Self::Draw => ActionKind::Draw,
            Self::Vote { .. } => ActionKind::Vote,
            Self::Agree { .. } => ActionKind::Agree,
            Self::Award { .. } => ActionKind::Award,
            Self::Reset => ActionKind::Reset,
            Self::RefundStuck => ActionKind::RefundStuck,
        }
    }
}

impl Command {
    pub fn open(terms: Terms, reward: Wei) -> Self {
        Self::Open { terms: Box::new(terms), reward, roster_revision: None }
    }

    pub fn act(case: CaseId, milestone: Option<u32>, action: Action) -> Self {
        Self::Act(Act::new(case, milestone, action))
    }

    pub fn is_payable(&self) -> bool {
        match self {
            Self::Open { .. } => true,
            Self::Act(act) => act.action.kind().is_payable(),
            _ => false,
        }
    }

    /// Whether it sends a transfer, which needs a message budget on networks that charge fees.
    pub fn transfers(&self) -> bool {
        matches!(self, Self::Withdraw)
    }

    /// Whether validators may have to read the web or ask a model for it. No call that carries money does.
    pub fn consults(&self) -> bool {
        let Self::Act(Act { action, .. }) = self else {
            return matches!(self, Self::Link(_) | Self::CarryLink(_));
        };
        matches!(
            action,
            Action::Submit(_) | Action::Resubmit(_) | Action::Record | Action::Evaluate | Action::Draw
        ) || matches!(action, Action::Award { url, .. } if !url.is_empty())
    }
}

/// How a command that changed something ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Done,
    Opened(CaseId),
    /// This much is to be transferred to the caller.
    Withdrawn(Wei),
    /// A failure that left a trace: the value was credited back, or validators recorded something of an entry.
    Refused(Refusal),
}
