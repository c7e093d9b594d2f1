//! The issue that a case is drafted from.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use normalize::{FetchError, Fetcher, Issue};
use workflow::terms::{self, CriteriaFrom, Drafted};

use crate::context::web::Github;
use crate::render::exit::Exit;

pub(super) async fn read(link: &str, file: Option<PathBuf>, github: &Github) -> Result<Issue> {
    let issue = if let Some(path) = file {
        let text =
            std::fs::read_to_string(&path).with_context(|| format!("{} cannot be read", path.display()))?;
        match Issue::parse(normalize::text::trim(&text)) {
            Err(FetchError::Garbled) => {
                bail!("{} is not a JSON object with an issue's title.", path.display())
            }
            issue => issue.with_context(|| path.display().to_string())?,
        }
    } else {
        let reference = normalize::parse_issue(link)?;
        match github.replay(|web| Fetcher::new(web).issue(&reference)).await {
            Err(error) if error.is_temporary() => {
                return Err(Exit::Unreachable.because(format!("{link}: {error}")));
            }
            issue => issue.context(link.to_owned())?,
        }
    };
    if !issue.is_open {
        note!("That issue is closed.");
    }
    Ok(issue)
}

pub(super) fn draft(issue: &Issue) -> Drafted {
    let drafted = terms::draft(issue);
    if drafted.criteria_from == CriteriaFrom::Nowhere {
        note!(
            "The issue's checklist follows HTML that is not closed, which may hide it. Mend that, or give --criteria."
        );
    }
    drafted
}
