//! How a write says what happened.

use calldata::{Map, Value};
use escrow::{Outcome, Refusal, Wei};

use crate::Method;

/// What a write returns: null, a new case's id, the amount withdrawn, or a refusal with the value credited back.
pub fn reply(outcome: Outcome, value: Wei) -> Value {
    match outcome {
        Outcome::Done => Value::Null,
        Outcome::Opened(id) => id.into(),
        Outcome::Withdrawn(amount) => amount.into(),
        Outcome::Refused(refusal) => {
            Map::new().with("refused", refusal.code()).with("credited", value).into()
        }
    }
}

/// The code of the refusal that a write returned, if it did. Such a write has failed, though the chain accepted it.
pub fn refusal_in(returned: &Value) -> Option<&str> {
    returned.get("refused")?.as_str()
}

/// The text of the error with which a method fails: the refusal's code, or the sentence that Cascade used.
pub fn error_text(method: Option<Method>, refusal: Refusal) -> &'static str {
    match refusal {
        _ if !method.is_some_and(Method::is_cascade) => refusal.code(),
        Refusal::TaskNotFound => "project not found",
        Refusal::InvalidMilestoneIndex | Refusal::MilestoneNotFound => "milestone index out of range",
        Refusal::MilestoneNotAcceptingProof => "milestone is not open for new evidence",
        Refusal::OnlyWorker | Refusal::CreatorCannotSubmit => {
            "only the project's contractor can submit evidence"
        }
        Refusal::OnlyCreator => "only the project's payer can recover a stuck milestone",
        Refusal::MilestoneNotSubmitted => "milestone is not stuck awaiting a score",
        _ => refusal.code(),
    }
}
