//! How a non-deterministic block reaches the web and the judge.

use serde::{Deserialize, Serialize};

use crate::vm::prompt::Prompt;
use crate::world::{Request, Response};

/// Who is asking the web or the model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Leader,
    /// Numbered from 0.
    Validator(usize),
}

/// The outside world, as a block sees it.
pub(crate) trait Oracle {
    /// Whether every validator would get the same replies, so that one run gives all their votes.
    const IS_UNIFORM: bool = false;

    async fn fetch(&self, request: Request, role: Role) -> Result<Response, String>;

    async fn ask(&self, prompt: Prompt, role: Role) -> Result<String, String>;

    /// Whether the leader's run has been given up, so that there is nothing to vote on.
    fn has_aborted(&self) -> bool {
        false
    }

    fn notes(&self) -> Notes {
        Notes::default()
    }
}

/// What happened outside the contract while a transaction ran, for the user to read.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Notes {
    /// Who answered the prompts, if there were any.
    pub(crate) judge: Option<String>,
    pub(crate) notes: Vec<Note>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Note {
    pub(crate) kind: String,
    pub(crate) message: String,
}
