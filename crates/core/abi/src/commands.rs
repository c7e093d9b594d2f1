//! Writes a command as a call. This is the client's side of `requests`.

use alloc::vec;
use alloc::vec::Vec;

use calldata::{Call, Value};
use escrow::{Act, Action, Command, Proof, Scope, Setup};

use crate::{Codec, Method};

fn set_up(Setup { roster, treasury, predecessor }: &Setup) -> Vec<Value> {
    [roster.to_value(), treasury.to_value()].into_iter().chain(predecessor.map(Value::from)).collect()
}

pub fn constructor(setup: &Setup) -> Call {
    Method::Constructor.call(set_up(setup))
}

/// Stands in for the constructor when the code was deployed through the loader.
pub fn initialize(setup: &Setup) -> Call {
    Method::Initialize.call(set_up(setup))
}

pub fn call(command: &Command) -> Call {
    match command {
        Command::Open { terms, reward, roster_revision } => with_optional(
            Method::OpenCase.call(vec![terms.to_value(), (*reward).into()]),
            &[*roster_revision],
        ),
        Command::Act(act) if act.action.kind().scope() == Scope::Entry => {
            with_optional(action(act), &[act.entry, act.revision])
        }
        Command::Act(act) => with_optional(action(act), &[act.revision]),
        Command::Link(gist) => Method::LinkAccount.call(vec![gist.to_value()]),
        Command::CarryScores(worker) => Method::CarryScores.call(vec![worker.to_value()]),
        Command::CarryLink(account_id) => Method::CarryLink.call(vec![account_id.to_value()]),
        Command::Retire(successor) => Method::Retire.call(vec![successor.to_value()]),
        Command::Withdraw => Method::Withdraw.call(Vec::new()),
        Command::SetRoster(jurors) => Method::SetRoster.call(vec![jurors.to_value()]),
        Command::SetTreasury(treasury) => Method::SetTreasury.call(vec![treasury.to_value()]),
        Command::TransferOwnership(owner) => Method::TransferOwnership.call(vec![owner.to_value()]),
    }
}

/// Adds these arguments, up to the last that is given.
fn with_optional(mut call: Call, numbers: &[Option<u32>]) -> Call {
    let given = numbers.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
    call.args.extend(numbers[..given].iter().map(Codec::to_value));
    call
}

fn action(&Act { case, milestone, ref action, .. }: &Act) -> Call {
    let on_case = |method: Method, rest: Vec<Value>| method.call([vec![case.into()], rest].concat());
    // These come in two forms, as in the original interface.
    let either = |for_task, for_milestone, rest: Vec<Value>| match milestone {
        Some(number) => on_case(for_milestone, [vec![number.into()], rest].concat()),
        None => on_case(for_task, rest),
    };
    let parts = |proof: &Proof| vec![proof.url.to_value(), proof.text.to_value()];
    let index = Value::from(milestone.unwrap_or(0));
    match action {
        Action::Fund => on_case(Method::FundTask, vec![]),
        Action::Leave => on_case(Method::LeaveTask, vec![]),
        Action::Claim => on_case(Method::ClaimTask, vec![]),
        Action::Drop => on_case(Method::DropClaim, vec![]),
        Action::Amend(terms) => on_case(Method::AmendTask, vec![terms.to_value()]),
        Action::Extend { deadline } => on_case(Method::ExtendDeadline, vec![deadline.to_value()]),
        Action::ExtendMilestone { due } => on_case(Method::ExtendMilestone, vec![due.to_value(), index]),
        Action::Release => on_case(Method::ReleaseExpiredClaim, vec![]),
        Action::Cancel => on_case(Method::CancelTask, vec![]),
        Action::Tip => on_case(Method::TipWorker, vec![]),
        Action::SetTeam(team) => {
            let members = team.iter().map(|member| member.address.into()).collect();
            let splits = team.iter().map(|member| member.percent.into()).collect();
            on_case(Method::RegisterTeam, vec![Value::Array(members), Value::Array(splits)])
        }
        Action::Submit(proof) => either(Method::SubmitProof, Method::SubmitMilestoneProof, parts(proof)),
        Action::Resubmit(proof) => {
            either(Method::ResubmitProof, Method::ResubmitMilestoneProof, parts(proof))
        }
        Action::Evaluate => either(Method::EvaluateTask, Method::EvaluateMilestone, vec![]),
        Action::Finalize => either(Method::FinalizeTask, Method::FinalizeMilestone, vec![]),
        Action::WithdrawSubmission => on_case(Method::WithdrawSubmission, vec![index]),
        Action::Escalate { grounds } => on_case(Method::EscalateSubmission, vec![grounds.to_value(), index]),
        Action::Record => on_case(Method::RecordEntry, vec![index]),
        Action::Award { url, percent } => {
            on_case(Method::AwardEntry, vec![url.to_value(), percent.to_value(), index])
        }
        Action::Reset => on_case(Method::ResetSubmission, vec![index]),
        Action::RefundStuck => on_case(Method::RefundSubmission, vec![index]),
        Action::Agree { payout } => on_case(Method::ProposeSettlement, vec![payout.to_value(), index]),
        Action::Appeal { grounds } => on_case(Method::AppealVerdict, vec![index, grounds.to_value()]),
        Action::Flag { grounds, direction } => {
            on_case(Method::FlagEvaluation, vec![grounds.to_value(), index, direction.to_value()])
        }
        Action::Answer { text } => on_case(Method::AnswerHearing, vec![text.to_value(), index]),
        Action::Draw => on_case(Method::DrawJurors, vec![index]),
        Action::Vote { payout, reason } => {
            on_case(Method::CastJuryVote, vec![payout.to_value(), index, reason.to_value()])
        }
    }
}
