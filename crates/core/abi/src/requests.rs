//! Reads a call as a command. This is the contract's side of `commands`.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

use alloy_primitives::Address;
use calldata::{Map, Value};
use escrow::{
    Act, Action, Command, Decision, Direction, Member, MilestoneTerms, Proof, Refusal, Setup, Terms, Wei,
    ensure,
};
use normalize::text::{parse_decimal, trim};

use crate::arguments::percent;
use crate::{Arguments, Codec, Method, originals};

/// The command that a write with these arguments and this value stands for.
pub fn command(arguments: &Arguments, value: Wei) -> Result<Command, Refusal> {
    Ok(match arguments.method {
        Method::OpenCase => {
            let reward = arguments.get("reward").map_or(Some(value), Value::as_u128);
            Command::Open {
                terms: terms(arguments)?,
                reward: reward.ok_or(Refusal::RewardRequired)?,
                roster_revision: arguments.count_if_given("roster_revision"),
            }
        }
        Method::CreateTask | Method::CreateCase | Method::CreateMilestoneCase => {
            Command::open(originals::task_terms(arguments)?, value)
        }
        Method::CreateProject => originals::project(arguments)?,
        Method::LinkAccount => Command::Link(arguments.text("gist_url")?),
        Method::CarryScores => Command::CarryScores(arguments.address("address")?),
        Method::CarryLink => Command::CarryLink(arguments.number("account_id")),
        Method::Retire => Command::Retire(arguments.address("successor")?),
        Method::Withdraw => Command::Withdraw,
        Method::SetRoster => Command::SetRoster(arguments.addresses("jurors")?),
        Method::SetTreasury => Command::SetTreasury(arguments.address("treasury")?),
        Method::TransferOwnership => Command::TransferOwnership(arguments.address("owner")?),
        _ => Command::Act(Act {
            case: arguments.case_id(),
            milestone: arguments.milestone(),
            entry: arguments.count_if_given("entry").filter(|entry| *entry > 0),
            revision: arguments.count_if_given("revision"),
            action: action(arguments)?,
        }),
    })
}

/// The arguments of the constructor and of `initialize`.
pub fn setup(arguments: &Arguments) -> Result<Setup, Refusal> {
    Ok(Setup {
        roster: arguments.addresses("jurors")?,
        treasury: arguments.address("treasury")?,
        predecessor: arguments.address_if_given("predecessor")?,
    })
}

/// Keys that are left out take their defaults. An unknown one is refused: it may be a misspelt safeguard.
fn with_defaults(given: &Value, defaults: Value) -> Result<Map, Refusal> {
    let (Some(given), Value::Map(mut merged)) = (given.as_map(), defaults) else {
        return Err(Refusal::InvalidArguments);
    };
    for (name, value) in given.iter() {
        ensure(merged.get(name).is_some(), Refusal::InvalidArguments)?;
        merged.insert(name, value.clone());
    }
    Ok(merged)
}

fn terms(arguments: &Arguments) -> Result<Box<Terms>, Refusal> {
    let given = arguments.get("terms").ok_or(Refusal::InvalidArguments)?;
    let assignee = given.get("assignee").map_or(Some(None), Option::<Address>::from_value);
    let defaults = Terms::default().assigned_to(assignee.ok_or(Refusal::InvalidAddress)?);
    let mut merged = with_defaults(given, defaults.to_value())?;
    // A zero address that stayed would make an open bounty look like a hire, which needs no merge by default.
    merged.insert("assignee", defaults.assignee.to_value());
    if let Some(given) = given.get("milestones").and_then(Value::as_array) {
        let mut milestones = Vec::new();
        for milestone in given {
            milestones.push(with_defaults(milestone, MilestoneTerms::default().to_value())?.into());
        }
        merged.insert("milestones", Value::Array(milestones));
    }
    let mut terms = Terms::from_value(&merged.into()).ok_or(Refusal::InvalidArguments)?;
    if given.get("must_be_merged").is_none() {
        terms.must_be_merged = terms.merges_by_default();
    }
    Ok(Box::new(terms))
}

fn action(arguments: &Arguments) -> Result<Action, Refusal> {
    let proof = |url, text| Ok(Proof { url: arguments.text(url)?, text: arguments.text(text)? });
    Ok(match arguments.method {
        Method::FundTask => Action::Fund,
        Method::LeaveTask => Action::Leave,
        Method::ClaimTask => Action::Claim,
        Method::ReleaseExpiredClaim => Action::Release,
        Method::DropClaim => Action::Drop,
        Method::AmendTask => Action::Amend(terms(arguments)?),
        Method::ExtendDeadline => Action::Extend { deadline: arguments.number("deadline") },
        Method::ExtendMilestone => Action::ExtendMilestone { due: arguments.number("due") },
        Method::RecordEntry => Action::Record,
        Method::AwardEntry => Action::Award {
            url: trim(&arguments.text("proof_url")?).into(),
            percent: arguments.get("payout_percent").map_or(Ok(100), percent)?,
        },
        Method::CancelTask => Action::Cancel,
        Method::RegisterTeam => Action::SetTeam(team(arguments)?),
        Method::TipWorker => Action::Tip,
        Method::SubmitProof | Method::SubmitMilestoneProof => {
            Action::Submit(proof("proof_url", "proof_text")?)
        }
        Method::ResubmitProof | Method::ResubmitMilestoneProof => {
            Action::Resubmit(proof("proof_url", "proof_text")?)
        }
        Method::SubmitMilestoneEvidence => Action::Submit(proof("evidence_url", "description")?),
        Method::EvaluateTask | Method::EvaluateMilestone => Action::Evaluate,
        Method::FinalizeTask | Method::FinalizeMilestone => Action::Finalize,
        Method::WithdrawSubmission => Action::WithdrawSubmission,
        Method::EscalateSubmission => Action::Escalate { grounds: arguments.text("grounds")? },
        Method::ResetSubmission | Method::ResetStuckMilestone => Action::Reset,
        Method::RefundSubmission | Method::RefundStuckMilestone => Action::RefundStuck,
        Method::ProposeSettlement => {
            Action::Agree { payout: arguments.get("payout_percent").map(percent).transpose()? }
        }
        Method::AppealVerdict => Action::Appeal { grounds: reason(arguments, "grounds")? },
        Method::FlagEvaluation => {
            Action::Flag { grounds: arguments.text("reason")?, direction: direction(arguments)? }
        }
        Method::AnswerHearing => Action::Answer { text: arguments.text("text")? },
        Method::DrawJurors => Action::Draw,
        Method::CastJuryVote => {
            Action::Vote { payout: vote(arguments)?, reason: reason(arguments, "reason")? }
        }
        _ => return Err(Refusal::UnknownMethod),
    })
}

/// The original methods had no such parameter, so their callers give none.
fn reason(arguments: &Arguments, name: &str) -> Result<String, Refusal> {
    if arguments.get(name).is_some() { arguments.text(name) } else { Ok("None given.".into()) }
}

fn direction(arguments: &Arguments) -> Result<Option<Direction>, Refusal> {
    let name = arguments.text("direction")?;
    let direction = Direction::from_name(&name);
    ensure(direction.is_some() || name.is_empty(), Refusal::InvalidArguments)?;
    Ok(direction)
}

fn vote(arguments: &Arguments) -> Result<u8, Refusal> {
    let decision = arguments.get("decision").ok_or(Refusal::InvalidJuryDecision)?;
    let Some(text) = decision.as_str() else { return percent(decision) };
    match Decision::from_name(text) {
        Some(Decision::Approve) => Ok(100),
        Some(Decision::Reject) => Ok(0),
        _ => parse_decimal(trim(text))
            .and_then(|number| number.try_into().ok())
            .ok_or(Refusal::InvalidJuryDecision),
    }
}

fn team(arguments: &Arguments) -> Result<Vec<Member>, Refusal> {
    let members = arguments.addresses("members")?;
    let splits = arguments.get("splits").and_then(Value::as_array).unwrap_or_default();
    ensure(members.len() == splits.len() || members.is_empty(), Refusal::ArrayLengthMismatch)?;
    let mut team = Vec::new();
    for (address, split) in members.into_iter().zip(splits) {
        team.push(Member { address, percent: percent(split)? });
    }
    Ok(team)
}
