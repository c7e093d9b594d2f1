//! Who answers the validators' prompts, and the oracle that serves one transaction.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use futures_util::lock::Mutex;
use serde::{Deserialize, Serialize};

use crate::beacon::Beacon;
use crate::model::Model;
use crate::oracle::{Note, Notes, Oracle, Role};
use crate::sample_repository::{self, Reader};
use crate::stop::Watch;
use crate::vm::prompt::Prompt;
use crate::web::WebPolicy;
use crate::world::{Request, Response, World};

const MAX_NOTES: usize = 10;

/// Studio sets its own limit on an answer, whatever its executor.
const STUDIO_MAX_TOKENS: u32 = 4_000;

/// The user's own decision, given in place of every validator's.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Ruling {
    Payout { percent: u8, reason: String },
    Revision { request: String },
}

pub(crate) enum Judge {
    Checker,
    Model(Model),
    Hand(Ruling),
}

pub(crate) struct LiveOracle<'a> {
    world: &'a dyn World,
    policy: &'a WebPolicy,
    reader: Reader,
    beacon: Beacon,
    judge: Judge,
    /// The validators share one fetch of each URL, since GitHub allows only 60 an hour.
    fetched: Mutex<HashMap<Request, Result<Response, String>>>,
    notes: RefCell<Notes>,
    /// On a Studio a failure of the leader's model ends the run. Elsewhere it reaches the contract.
    is_studio: bool,
    aborted: Cell<bool>,
    prompts: Cell<u64>,
    stop: Watch<'a>,
}

impl<'a> LiveOracle<'a> {
    pub(crate) fn new(
        world: &'a dyn World,
        policy: &'a WebPolicy,
        reader: Reader,
        beacon: Beacon,
        judge: Judge,
        is_studio: bool,
        stop: Watch<'a>,
    ) -> Self {
        let (fetched, notes, aborted, prompts) = Default::default();
        Self { world, policy, reader, beacon, judge, fetched, notes, is_studio, aborted, prompts, stop }
    }

    /// How many prompts the judge has been given.
    pub(crate) fn prompts(&self) -> u64 {
        self.prompts.get()
    }

    fn note(&self, kind: &str, message: String) {
        let (notes, note) = (&mut self.notes.borrow_mut().notes, Note { kind: kind.into(), message });
        if notes.len() < MAX_NOTES && !notes.contains(&note) {
            notes.push(note);
        }
    }
}

impl Oracle for LiveOracle<'_> {
    async fn fetch(&self, request: Request, _: Role) -> Result<Response, String> {
        if let Some(response) = sample_repository::evidence(&request.url, &self.reader) {
            return Ok(response);
        }
        let mut fetched = self.fetched.lock().await;
        if let Some(known) = fetched.get(&request) {
            return known.clone();
        }
        let result = match self.beacon.answer(&request.url) {
            Some(result) => result,
            None => self.policy.fetch(self.world, request.clone()).await,
        };
        match &result {
            Err(reason) => self.note("web", format!("{} could not be read. {reason}", request.url)),
            Ok(Response { status: status @ (403 | 429 | 500..), .. }) => {
                self.note("web", format!("{} answered with status {status}. Try again later.", request.url));
            }
            Ok(response) if response.body.len() > crate::MAX_RESPONSE => {
                self.note(
                    "web",
                    format!("{} is larger than 16 MiB, which aborts a validator's run.", request.url),
                );
            }
            Ok(_) => {}
        }
        fetched.insert(request, result.clone());
        result
    }

    async fn ask(&self, prompt: Prompt, role: Role) -> Result<String, String> {
        if self.aborted.get() {
            return Err("The run has been given up.".into());
        }
        self.prompts.set(self.prompts.get() + 1);
        let (judge, failure, answer) = match &self.judge {
            Judge::Checker => {
                ("checker", "cannot_check", checker::answer(&prompt.text).map_err(|why| why.to_string()))
            }
            Judge::Hand(ruling) => {
                let ruling = match ruling.clone() {
                    Ruling::Payout { percent, reason } => checker::Ruling::Payout { percent, reason },
                    Ruling::Revision { request } => checker::Ruling::Revision { request },
                };
                (
                    "hand",
                    "cannot_check",
                    checker::rule_by_hand(&prompt.text, &ruling).map_err(|why| why.to_string()),
                )
            }
            Judge::Model(model) => {
                let max_tokens = if self.is_studio { STUDIO_MAX_TOKENS } else { prompt.max_tokens };
                let answer =
                    self.stop.wait_for(model.ask(self.world, &Prompt { max_tokens, ..prompt })).await;
                // A Studio would try a stopped judging again, for ever.
                self.aborted.set(self.is_studio && role == Role::Leader && matches!(answer, Some(Err(_))));
                (
                    "model",
                    "model",
                    answer.unwrap_or_else(|| Err("The model was stopped before it answered.".into())),
                )
            }
        };
        self.notes.borrow_mut().judge = Some(judge.into());
        answer.inspect_err(|reason| self.note(failure, reason.clone()))
    }

    fn has_aborted(&self) -> bool {
        self.aborted.get()
    }

    fn notes(&self) -> Notes {
        self.notes.borrow().clone()
    }
}
