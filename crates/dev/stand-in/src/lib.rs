//! One repository, served as GitHub, GitLab.com or Codeberg would serve it, with each one's oddities. For tests only.
//!
//! [`Project`] is what happened, and the other modules are how each forge tells it.

mod changes;
mod codeberg;
mod github;
mod gitlab;
mod project;
mod request;

pub use project::{Check, Merge, Outcome, PROJECT_ID, Project, Pull, account_id};
