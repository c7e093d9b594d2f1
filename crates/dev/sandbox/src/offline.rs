//! The node's own transactions, which run at once, on the sample evidence and the offline checker.

use std::cell::Cell;

use calldata::Value;
use escrow::Refusal;
use futures_util::FutureExt;

use crate::beacon::Beacon;
use crate::chain::records::Transaction;
use crate::chain::state::Chain;
use crate::consensus::{self, Leader};
use crate::oracle::{Notes, Oracle, Role};
use crate::sample_repository::{self, Reader};
use crate::vm::effects::Outcome;
use crate::vm::frame::Mode;
use crate::vm::prompt::Prompt;
use crate::world::{Request, Response};

/// Takes a transaction to FINALIZED, and gives what it returned or why it failed.
pub(crate) fn run(chain: &mut Chain, transaction: Transaction) -> Result<Value, String> {
    run_as(chain, transaction, Reader::default())
}

/// Like [`run`], for a transaction that reads the sample repository.
pub(crate) fn run_as(chain: &mut Chain, transaction: Transaction, reader: Reader) -> Result<Value, String> {
    let oracle = OfflineOracle { reader, ..OfflineOracle::default() };
    let agreement = chain.run_now(transaction, &oracle, &Leader::Honest);
    if agreement.accepted() {
        returned(agreement.run.outcome)
    } else {
        Err("The validators did not agree.".into())
    }
}

/// What [`run`] would give, without any effect.
pub(crate) fn dry_run(chain: &Chain, transaction: &Transaction) -> Result<Value, String> {
    let (invocation, oracle) = (chain.invocation(transaction, Mode::Write), OfflineOracle::default());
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
struct OfflineOracle {
    reader: Reader,
    was_asked: Cell<bool>,
}

impl Oracle for OfflineOracle {
    const IS_UNIFORM: bool = true;

    async fn fetch(&self, request: Request, _: Role) -> Result<Response, String> {
        (sample_repository::evidence(&request.url, &self.reader).map(Ok))
            .or_else(|| Beacon { time: self.reader.time, relays_down: 0 }.answer(&request.url))
            .unwrap_or_else(|| Err("It is not part of the samples.".into()))
    }

    async fn ask(&self, prompt: Prompt, _: Role) -> Result<String, String> {
        self.was_asked.set(true);
        checker::answer(&prompt.text).map_err(|why| why.to_string())
    }

    fn notes(&self) -> Notes {
        Notes { judge: self.was_asked.get().then(|| "checker".into()), notes: Vec::new() }
    }
}
