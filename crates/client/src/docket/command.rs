//! The escrow's commands as writes.

use escrow::{Act, Action, ActionKind, Command, Wei};

use super::contract::{Edition, ORIGINAL};
use super::format_1;
use crate::{Contract, Result, Write};

impl Contract {
    /// The write that carries out `command` with `value` wei, to pass to [`Client::quote`](crate::Client::quote).
    pub async fn write(&self, command: &Command, value: Wei) -> Result<Write> {
        let call = match self.edition().await? {
            Edition::Current => abi::call(command),
            Edition::Format1 => format_1::call(command)?,
            Edition::Original => return Err(ORIGINAL),
        };
        // A dry run of a judging would fetch and ask a model for real, for up to ten minutes.
        let has_dry_run = !matches!(command, Command::Act(Act { action: Action::Evaluate, .. }));
        Ok(Write {
            has_dry_run,
            label: label(command),
            value,
            pays_out: command.transfers(),
            consults: command.consults(),
            ..Write::call(self.address(), call)
        })
    }
}

fn label(command: &Command) -> String {
    let Act { case, milestone, entry, action, .. } = match command {
        Command::Open { terms, .. } => return format!("Open “{}”", terms.title),
        Command::Act(act) => act,
        Command::Link(_) => return "Link a GitHub account".into(),
        Command::CarryScores(worker) => return format!("Carry over the scores of {worker}"),
        Command::CarryLink(_) => return "Carry over a GitHub account's link".into(),
        Command::Retire(successor) => return format!("Retire the contract in favour of {successor}"),
        Command::Withdraw => return "Withdraw".into(),
        Command::SetRoster(_) => return "Set the juror roster".into(),
        Command::SetTreasury(treasury) => return format!("Set the treasury to {treasury}"),
        Command::TransferOwnership(owner) => return format!("Hand the contract over to {owner}"),
    };
    let verb = match action.kind() {
        ActionKind::Claim => "Claim",
        ActionKind::Drop => "Drop the claim on",
        ActionKind::Amend => "Amend",
        ActionKind::Extend | ActionKind::ExtendMilestone => "Extend",
        ActionKind::Record => "Record the state of",
        ActionKind::Award => "Award",
        ActionKind::Fund => "Fund",
        ActionKind::Leave => "Leave",
        ActionKind::SetTeam => "Set the team of",
        ActionKind::Release => "Release",
        ActionKind::Cancel => "Cancel",
        ActionKind::Tip => "Tip",
        ActionKind::Submit => "Submit to",
        ActionKind::Resubmit => "Resubmit to",
        ActionKind::Evaluate => "Judge",
        ActionKind::Finalize => "Finalize",
        ActionKind::Answer if *action == (Action::Answer { text: String::new() }) => "Pass in",
        ActionKind::Answer => "Answer in",
        ActionKind::Draw => "Draw jurors for",
        ActionKind::Vote => "Vote on",
        ActionKind::Appeal => "Appeal",
        ActionKind::Flag => "Flag",
        ActionKind::WithdrawSubmission => "Withdraw the submission to",
        ActionKind::Escalate => "Escalate",
        ActionKind::Reset => "Reset",
        ActionKind::RefundStuck => "Refund",
        ActionKind::Agree if *action == (Action::Agree { payout: None }) => "Retract the offer on",
        ActionKind::Agree => "Offer to settle",
    };
    let mut label = format!("{verb} case {case}");
    if let Some(number) = milestone {
        label += &format!(", milestone {number}");
    }
    // A case's first entry is often its only one.
    if let Some(number) = entry.filter(|number| *number > 1) {
        label += &format!(", entry {number}");
    }
    if let Action::Vote { payout, .. }
    | Action::Agree { payout: Some(payout) }
    | Action::Award { percent: payout, .. } = action
    {
        label += &format!(" at {payout}%");
    }
    label
}
