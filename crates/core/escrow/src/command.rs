//! Everything that an account can ask of the escrow.

use alloc::string::String;
use alloc::vec::Vec;

use alloy_primitives::Address;

use crate::named::named_enum;
use crate::{CaseId, Direction, Member, Proof, Refusal, Terms, Time, Wei};

/// Who calls, when, and with how much.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Context {
    pub caller: Address,
    pub now: Time,
    pub value: Wei,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    /// Send at least `reward` with it.
    Open {
        terms: Terms,
        reward: Wei,
    },
    /// `milestone` counts from 1. It is `None` for an action on the whole case, and may be for a case's only milestone.
    Act {
        case: CaseId,
        milestone: Option<u32>,
        action: Action,
    },
    Withdraw,
    SetRoster(Vec<Address>),
    SetTreasury(Address),
    TransferOwnership(Address),
}

/// Something done to a case or one of its milestones.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    /// Adds the value to the reward.
    Fund,
    /// Takes a co-funder's part back.
    Leave,
    /// Takes the stake from the value.
    Claim,
    /// Ends a lapsed claim.
    Release,
    /// The creator cancels or asks to; the worker agrees to that.
    Cancel,
    /// The worker sets the team; the creator proposes one.
    SetTeam(Vec<Member>),
    /// Gives the value to those who did the work.
    Tip,
    Submit(Proof),
    Resubmit(Proof),
    WithdrawSubmission,
    Evaluate,
    /// Settles the award, or accepts it if others must still do so.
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
    /// Takes a stuck submission to the jurors.
    Escalate {
        grounds: String,
    },
    Vote {
        payout: u8,
        reason: String,
    },
    /// States the payout that the caller would settle for; `None` takes that back.
    Agree {
        payout: Option<u8>,
    },
    /// Clears a stuck submission and renews the claim.
    Reset,
    RefundStuck,
}

named_enum! {
    /// An action without its arguments.
    ActionKind {
        Claim = "CLAIM",
        Fund = "FUND",
        Leave = "LEAVE",
        SetTeam = "SET_TEAM",
        Release = "RELEASE",
        Cancel = "CANCEL",
        Tip = "TIP",
        Submit = "SUBMIT",
        Resubmit = "RESUBMIT",
        Evaluate = "EVALUATE",
        Finalize = "FINALIZE",
        Vote = "VOTE",
        Appeal = "APPEAL",
        Flag = "FLAG",
        WithdrawSubmission = "WITHDRAW_SUBMISSION",
        Escalate = "ESCALATE",
        Reset = "RESET",
        RefundStuck = "REFUND_STUCK",
        Agree = "AGREE",
    }
}

impl ActionKind {
    /// Whether it concerns the whole case and not one milestone.
    pub fn is_for_case(self) -> bool {
        use ActionKind::{Cancel, Claim, Fund, Leave, Release, SetTeam, Tip};
        matches!(self, Claim | Fund | Leave | SetTeam | Release | Cancel | Tip)
    }

    pub fn is_payable(self) -> bool {
        matches!(self, Self::Claim | Self::Fund | Self::Tip | Self::Appeal | Self::Flag)
    }
}

impl Action {
    pub fn kind(&self) -> ActionKind {
        match self {
            Self::Fund => ActionKind::Fund,
            Self::Leave => ActionKind::Leave,
            Self::Claim => ActionKind::Claim,
            Self::Release => ActionKind::Release,
            Self::Cancel => ActionKind::Cancel,
            Self::SetTeam(_) => ActionKind::SetTeam,
            Self::Tip => ActionKind::Tip,
            Self::Submit(_) => ActionKind::Submit,
            Self::Resubmit(_) => ActionKind::Resubmit,
            Self::WithdrawSubmission => ActionKind::WithdrawSubmission,
            Self::Evaluate => ActionKind::Evaluate,
            Self::Finalize => ActionKind::Finalize,
            Self::Appeal { .. } => ActionKind::Appeal,
            Self::Flag { .. } => ActionKind::Flag,
            Self::Escalate { .. } => ActionKind::Escalate,
            Self::Vote { .. } => ActionKind::Vote,
            Self::Agree { .. } => ActionKind::Agree,
            Self::Reset => ActionKind::Reset,
            Self::RefundStuck => ActionKind::RefundStuck,
        }
    }
}

impl Command {
    pub fn is_payable(&self) -> bool {
        match self {
            Self::Open { .. } => true,
            Self::Act { action, .. } => action.kind().is_payable(),
            _ => false,
        }
    }

    /// Whether it sends a transfer, which needs a message budget on networks that charge fees.
    pub fn transfers(&self) -> bool {
        matches!(self, Self::Withdraw)
    }
}

/// How a command that changed something ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Done,
    Opened(CaseId),
    /// This much is to be transferred to the caller.
    Withdrawn(Wei),
    /// A failure that left a trace: the value was credited back, or a submission was found wanting.
    Refused(Refusal),
}
