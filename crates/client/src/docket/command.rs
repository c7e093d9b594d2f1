//! The escrow's commands as writes.

use escrow::{Action, ActionKind, Command, Wei};

use super::contract::ORIGINAL;
use crate::{Contract, Result, Write};

impl Contract {
    /// The write that carries out `command` with `value` wei, to pass to [`Client::quote`](crate::Client::quote).
    pub async fn write(&self, command: &Command, value: Wei) -> Result<Write> {
        if self.is_original().await? {
            return Err(ORIGINAL);
        }
        let consults = matches!(
            command,
            Command::Act { action: Action::Submit(_) | Action::Resubmit(_) | Action::Evaluate, .. }
        );
        let call = Write::call(self.address(), abi::call(command));
        // A dry run of a judging would fetch and ask a model for real, for up to ten minutes.
        let has_dry_run = !matches!(command, Command::Act { action: Action::Evaluate, .. });
        Ok(Write {
            has_dry_run,
            label: label(command),
            value,
            pays_out: command.transfers(),
            consults,
            ..call
        })
    }
}

fn label(command: &Command) -> String {
    let (case, milestone, action) = match command {
        Command::Open { terms, .. } => return format!("Open “{}”", terms.title),
        Command::Act { case, milestone, action } => (case, milestone, action),
        Command::Withdraw => return "Withdraw".into(),
        Command::SetRoster(_) => return "Set the juror roster".into(),
        Command::SetTreasury(treasury) => return format!("Set the treasury to {treasury}"),
        Command::TransferOwnership(owner) => return format!("Hand the contract over to {owner}"),
    };
    let verb = match action.kind() {
        ActionKind::Claim => "Claim",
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
    if let Action::Vote { payout, .. } | Action::Agree { payout: Some(payout) } = action {
        label += &format!(" at {payout}%");
    }
    label
}
