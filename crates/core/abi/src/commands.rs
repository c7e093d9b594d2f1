//! Writes a command as a call. This is the client's side of `requests`.

use alloc::vec;
use alloc::vec::Vec;

use alloy_primitives::Address;
use calldata::{Call, Value};
use escrow::{Action, CaseId, Command, Proof};

use crate::Codec;

fn set_up(jurors: &[Address], treasury: Address) -> Vec<Value> {
    vec![jurors.to_vec().to_value(), treasury.into()]
}

pub fn constructor(jurors: &[Address], treasury: Address) -> Call {
    Call::constructor(set_up(jurors, treasury))
}

/// Stands in for the constructor when the code was deployed through the loader.
pub fn initialize(jurors: &[Address], treasury: Address) -> Call {
    Call::new("initialize", set_up(jurors, treasury))
}

pub fn call(command: &Command) -> Call {
    match command {
        Command::Open { terms, reward } => Call::new("open_case", vec![terms.to_value(), (*reward).into()]),
        Command::Act { case, milestone, action } => act(*case, *milestone, action),
        Command::Withdraw => Call::new("withdraw", Vec::new()),
        Command::SetRoster(jurors) => Call::new("set_roster", vec![jurors.to_value()]),
        Command::SetTreasury(treasury) => Call::new("set_treasury", vec![treasury.to_value()]),
        Command::TransferOwnership(owner) => Call::new("transfer_ownership", vec![owner.to_value()]),
    }
}

fn act(case: CaseId, milestone: Option<u32>, action: &Action) -> Call {
    let on_case = |method, rest: Vec<Value>| Call::new(method, [vec![case.into()], rest].concat());
    // These come in two forms, as in the original interface.
    let either = |for_task, for_milestone, rest: Vec<Value>| match milestone {
        Some(number) => on_case(for_milestone, [vec![number.into()], rest].concat()),
        None => on_case(for_task, rest),
    };
    let parts = |proof: &Proof| vec![proof.url.to_value(), proof.text.to_value()];
    let index = Value::from(milestone.unwrap_or(0));
    match action {
        Action::Fund => on_case("fund_task", vec![]),
        Action::Leave => on_case("leave_task", vec![]),
        Action::Claim => on_case("claim_task", vec![]),
        Action::Release => on_case("release_expired_claim", vec![]),
        Action::Cancel => on_case("cancel_task", vec![]),
        Action::Tip => on_case("tip_worker", vec![]),
        Action::SetTeam(team) => {
            let members = team.iter().map(|member| member.address.into()).collect();
            let splits = team.iter().map(|member| member.percent.into()).collect();
            on_case("register_team", vec![Value::Array(members), Value::Array(splits)])
        }
        Action::Submit(proof) => either("submit_proof", "submit_milestone_proof", parts(proof)),
        Action::Resubmit(proof) => either("resubmit_proof", "resubmit_milestone_proof", parts(proof)),
        Action::Evaluate => either("evaluate_task", "evaluate_milestone", vec![]),
        Action::Finalize => either("finalize_task", "finalize_milestone", vec![]),
        Action::WithdrawSubmission => on_case("withdraw_submission", vec![index]),
        Action::Escalate { grounds } => on_case("escalate_submission", vec![grounds.to_value(), index]),
        Action::Reset => on_case("reset_submission", vec![index]),
        Action::RefundStuck => on_case("refund_submission", vec![index]),
        Action::Agree { payout } => on_case("propose_settlement", vec![payout.to_value(), index]),
        Action::Appeal { grounds } => on_case("appeal_verdict", vec![index, grounds.to_value()]),
        Action::Flag { grounds, direction } => {
            on_case("flag_evaluation", vec![grounds.to_value(), index, direction.to_value()])
        }
        Action::Vote { payout, reason } => {
            on_case("cast_jury_vote", vec![payout.to_value(), index, reason.to_value()])
        }
    }
}
