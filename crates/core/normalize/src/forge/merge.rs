//! Tells a pull request that was merged from a copy of it. A forge marks both as merged, because it marks any
//! pull request whose commits have reached its base branch.

use alloc::string::String;

use super::files::commit_path;
use super::host::Forge;
use super::records::{Pull, at, text};
use crate::json::Json;
use crate::text::{decimal, head, hex, parse_decimal, pieces, trim};
use crate::web::{FetchError, Fetcher};

impl Fetcher<'_> {
    /// Whether most of a merged pull request's commits are its author's, or the merge commit names it. One such commit
    /// is enough, unless they came in through another pull request.
    pub fn is_own_merge(&mut self, pull: &Pull) -> Result<bool, FetchError> {
        let (forge, number) = (Forge::of(&pull.repository), decimal(pull.number));
        let (mut own, mut all) = (0, 0);
        if forge == Forge::GitLab {
            // GitLab attributes commits to no account. But when it only finds that they have arrived, it always records
            // the commit that brought them, and never a squash. So this one was merged by its own button.
            if pull.merge_commit.is_none() {
                return Ok(true);
            }
        } else if let Some(author) = &pull.author {
            let query = forge.pick(["per_page=100", "", "limit=50&files=false&verification=false"]);
            let reply = self.in_repository(pull, &["/pulls/", &number, "/commits?", query])?;
            for commit in Json::parse(&reply).ok_or(FetchError::Garbled)?.items() {
                own += usize::from(forge.id(at(commit, "author.id").number()) == Some(author.id));
                all += 1;
            }
            if 2 * own > all {
                return Ok(true);
            }
        }
        // After a fast-forward there is only the head's own message, which neither the forge nor the project wrote.
        let Some(commit) = pull.merge_commit.filter(|commit| *commit != pull.head) else {
            return Ok(own > 0);
        };
        let commit = hex(&commit);
        let message = forge.pick(["commit.message", "message", "commit.message"]);
        let message = self.field(pull, &[&commit_path(forge, &commit)], message)?;
        let in_subject = merged_number(trim(head(&message, "\n").0));
        let named = match forge {
            Forge::GitHub => in_subject,
            Forge::GitLab => number_in_trailer(&message, "See merge request "),
            Forge::Codeberg => number_in_trailer(&message, "Reviewed-on: ").or(in_subject),
        };
        match named.and_then(parse_decimal) {
            Some(named) if named == pull.number => Ok(true),
            // A maintainer can write any number there, and often writes an issue's.
            Some(other) if own > 0 => {
                Ok(self.field(pull, &["/pulls/", &decimal(other)], "merge_commit_sha")? != commit)
            }
            _ => Ok(own > 0),
        }
    }

    fn field(&mut self, pull: &Pull, path: &[&str], name: &str) -> Result<String, FetchError> {
        let reply = self.in_repository(pull, path)?;
        Ok(text(Json::parse(&reply).ok_or(FetchError::Garbled)?, name))
    }

    /// What does not exist shows nothing, and reads as `null`.
    fn in_repository(&mut self, pull: &Pull, path: &[&str]) -> Result<String, FetchError> {
        match self.api(&pull.repository, path) {
            Err(FetchError::Missing) => Ok("null".into()),
            reply => reply,
        }
    }
}

/// The number that ends the last line with this start. An earlier one came from a title or a description.
fn number_in_trailer<'a>(message: &'a str, start: &str) -> Option<&'a str> {
    let line = trim(pieces(message, "\n").filter(|line| line.starts_with(start)).last()?);
    line.get(line.len() - line.bytes().rev().take_while(u8::is_ascii_digit).count()..)
}

/// The one number that the forge itself put into a commit's subject. Any other came from a title or a branch name.
fn merged_number(subject: &str) -> Option<&str> {
    let is_digit = |c: char| c.is_ascii_digit();
    if let Some(start) = subject.strip_suffix(')')
        && let Some(title) = Some(start.trim_end_matches(is_digit)).filter(|title| title.ends_with(" (#"))
    {
        return start.get(title.len()..);
    }
    Some(head(subject.strip_prefix("Merge pull request #")?, " ").0)
}
