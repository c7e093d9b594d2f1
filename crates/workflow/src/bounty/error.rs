//! Why a run could not finish with an issue. What it left undone, a later run does.

use crate::outbox;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Chain(#[from] outbox::Error),
    #[error("GitHub could not be reached: {0}. It is safe to run the job again.")]
    GithubUnreachable(String),
    #[error(
        "GitHub answered {status} for {path}. It is safe to run the job again. For a 403 or a 404, check that the job has `issues: write` and `pull-requests: read`."
    )]
    GithubRefused { status: u16, path: String },
    #[error("The job has used up its requests to GitHub for now. A scheduled run will do the rest.")]
    GithubLimited,
    #[error("GitHub's answer for {0} could not be read. It is safe to run the job again.")]
    GithubGarbled(String),
    #[error("The event's file is not a GitHub event. Run this as a step of a workflow.")]
    NotEvent,
    #[error("Validators cannot read a private repository, so it can have no bounty.")]
    Private,
    #[error(
        "The first line of the bounty's comment was edited, or written by a newer version. Update the action, or delete that comment."
    )]
    JournalUnreadable,
}

impl From<client::Error> for Error {
    fn from(error: client::Error) -> Self {
        Self::Chain(error.into())
    }
}

impl Error {
    /// Whether the account could not pay.
    pub(super) fn is_shortfall(&self) -> bool {
        matches!(self, Self::Chain(outbox::Error::Client(client::Error::Funds { .. })))
    }

    /// Whether the next issue would meet it too.
    pub(super) fn stops_the_run(&self) -> bool {
        match self {
            Self::Chain(outbox::Error::Client(error)) => error.is_transient(),
            Self::Chain(outbox::Error::Unsettled(_)) | Self::GithubUnreachable(_) | Self::GithubLimited => {
                true
            }
            Self::GithubRefused { status, .. } => matches!(status, 401 | 429),
            _ => false,
        }
    }
}
