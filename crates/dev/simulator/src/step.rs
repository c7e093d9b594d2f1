//! One call, with everything that is needed to make it again.

use alloy_primitives::Address;
use escrow::{Act, Command, Time, Wei};

use crate::ScriptedValidators;

/// What someone did on the forge, or meant, with a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    Contribute,
    Push,
    Merge,
    Close,
    Reopen,
    Rename,
    Squat,
    Copy,
    MergeCopy,
    EnterOldMerge,
    EditLine,
    MergeAndHide,
    MergeAside,
    AwardAccomplice,
    AwardPittance,
    OpenTinyCase,
    CancelOnSight,
    ShamFlag,
    FriendVotes,
    NameJuror,
    FollowUp,
}

impl Move {
    pub const ALL: [Self; 21] = [
        Self::Contribute,
        Self::Push,
        Self::Merge,
        Self::Close,
        Self::Reopen,
        Self::Rename,
        Self::Squat,
        Self::Copy,
        Self::MergeCopy,
        Self::EnterOldMerge,
        Self::EditLine,
        Self::MergeAndHide,
        Self::MergeAside,
        Self::AwardAccomplice,
        Self::AwardPittance,
        Self::OpenTinyCase,
        Self::CancelOnSight,
        Self::ShamFlag,
        Self::FriendVotes,
        Self::NameJuror,
        Self::FollowUp,
    ];
}

#[derive(Clone, Debug)]
pub struct Step {
    pub now: Time,
    pub caller: Address,
    pub value: Wei,
    pub command: Command,
    /// With the whole forge as it stands for this call.
    pub validators: ScriptedValidators,
    pub part_of: Option<Move>,
}

impl Step {
    pub fn act(&self) -> Option<&Act> {
        if let Command::Act(act) = &self.command { Some(act) } else { None }
    }
}
