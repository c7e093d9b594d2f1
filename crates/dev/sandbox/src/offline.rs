//! The node's own transactions, which run at once, on the sample evidence and the offline checker.

use std::cell::Cell;

use calldata::Value;
use escrow::Refusal;
use futures_util::FutureExt;

use crate::chain::{Chain, Transaction};
use crate::consensus::{self, Oracle};
use crate::judge::Notes;
use crate::vm::Mode;
use crate::{Leader, Outcome, Prompt, Request, Response, Seat, samples};

/// Takes a transaction to FINALIZED, and gives what it returned or why it failed.
pub(crate) fn run(chain: &mut Chain, transaction: Transaction) -> Result<Value, String> {
    let agreement = chain.run_now(transaction, &Offline::default(), &Leader::Honest);
    if agreement.accepted() {
        returned(agreement.run.outcome)
    } else {
        Err("The validators did not agree.".into())
    }
}

/// What [`run`] would give, without any effect.
pub(crate) fn rehearse(chain: &Chain, transaction: &Transaction) -> Result<Value, String> {
    let (invocation, oracle) = (chain.invocation(transaction, Mode::Write), Offline::default());
    let run = consensus::lead(&invocation, &oracle, &Leader::Honest).now_or_never();
    returned(run.expect("the oracle answers at once").outcome)
}

fn returned(outcome: Outcome) -> Result<Value, String> {
    let explain = |code: &str| Refusal::from_code(code).map_or(code, |refusal| refusal.sentence()).to_owned();
    match outcome {
        Outcome::Return(value) => abi::refusal_in(&value).map(explain).map_or(Ok(value), Err),
        Outcome::UserError(error) => Err(explain(error.as_str().unwrap_or_default())),
        Outcome::VmError(error) => Err(error),
    }
}

#[derive(Default)]
struct Offline {
    was_asked: Cell<bool>,
}

impl Oracle for Offline {
    const IS_UNIFORM: bool = true;

    async fn fetch(&self, request: Request, _: Seat) -> Result<Response, String> {
        samples::evidence(&request.url).ok_or_else(|| "It is not part of the samples.".into())
    }

    async fn ask(&self, prompt: Prompt, _: Seat) -> Result<String, String> {
        self.was_asked.set(true);
        checker::answer(&prompt.text).map_err(|why| why.to_string())
    }

    fn notes(&self) -> Notes {
        Notes { judge: self.was_asked.get().then(|| "checker".into()), notes: Vec::new() }
    }
}
