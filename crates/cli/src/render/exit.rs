//! How a failure is reported, and the exit code that it gets.

use std::fmt;
use std::process::ExitCode;

use client::{Error, FailureKind};
use console::style;
use escrow::Refusal;
use serde_json::{Value, json};

use crate::render::{output, progress, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    Failed = 1,
    Usage = 2,
    Refused = 3,
    NoConsensus = 4,
    Unreachable = 5,
    NotConfirmed = 6,
    Unsettled = 7,
    Account = 8,
}

pub(crate) const HELP: &str = "Exit codes:
  0  done                       5  the node is unreachable or limiting; nothing was sent
  1  bad input, or other error  6  not confirmed; nothing was sent
  2  wrong command line         7  sent, outcome not known yet: run `proofworks wire`
  3  the contract refused       8  no usable key, or too little GEN
  4  validators did not agree";

#[derive(Debug)]
struct Stop(Exit, String);

impl fmt::Display for Stop {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.1)
    }
}

impl std::error::Error for Stop {}

impl Exit {
    /// An error that ends the program with this code.
    pub(crate) fn because(self, message: impl Into<String>) -> anyhow::Error {
        Stop(self, message.into()).into()
    }

    pub(crate) fn of(error: &anyhow::Error) -> Self {
        if let Some(Stop(exit, _)) = error.downcast_ref() {
            return *exit;
        }
        match error.downcast_ref() {
            _ if refusal_code(error).is_some() => Self::Refused,
            Some(Error::RateLimited { .. } | Error::Transport(_)) => Self::Unreachable,
            Some(Error::Funds { .. } | Error::Signer(_)) => Self::Account,
            Some(Error::Failed(failure)) if failure.kind == FailureKind::NoConsensus => Self::NoConsensus,
            Some(Error::Failed(failure)) if failure.kind == FailureKind::Unknown => Self::Unsettled,
            _ => Self::Failed,
        }
    }
}

fn refusal_code(error: &anyhow::Error) -> Option<&str> {
    match error.downcast_ref() {
        Some(Error::Refused(reason)) => Some(&reason.code),
        _ => error.downcast_ref::<Refusal>().map(|refusal| refusal.code()),
    }
}

pub(crate) fn describe(error: &anyhow::Error) -> Value {
    json!({ "message": format!("{error:#}"), "code": refusal_code(error), "exit": Exit::of(error) as u8 })
}

pub(crate) fn report(error: &anyhow::Error) -> ExitCode {
    progress::clear();
    let code = refusal_code(error).filter(|code| !code.is_empty()).map(|code| format!(" [{code}]"));
    // The contract's sentence serves every front end, so it names no flag.
    let lacks_milestone = refusal_code(error) == Some(Refusal::MilestoneIndexRequired.code());
    let flag = if lacks_milestone { " Add -m and its number." } else { "" };
    let message = text::line(&format!("{error:#}{flag}{}", code.unwrap_or_default()));
    note!("{} {message}", style("error:").for_stderr().red().bold());
    if output::is_json() {
        output::json(&json!({ "error": describe(error) })).ok();
    }
    ExitCode::from(Exit::of(error) as u8)
}
