//! The issue that a case is drafted from.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use normalize::text::{is_blank, trim};
use normalize::{FetchError, Fetcher, Forge, Issue};
use serde_json::Value;
use workflow::terms::{self, CriteriaFrom, Drafted, Given, Split};

use crate::context::web::Forges;
use crate::input::file::read_text;
use crate::render::exit::Exit;
use crate::render::text;

/// More than GitHub's longest issue, with every character escaped.
const MOST_MEGABYTES: u64 = 1;
/// Of what was left out.
const SHOWN_LINES: usize = 30;

pub(super) async fn read(link: &str, file: Option<PathBuf>, forges: &Forges) -> Result<Issue> {
    let issue = if let Some(path) = file {
        read_file(&path).with_context(|| path.display().to_string())?
    } else {
        let reference = normalize::parse_issue(link)?;
        match forges.replay(|web| Fetcher::new(web).issue(&reference)).await {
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

/// Reads an issue as a forge's API or `gh issue view --json` gives it.
fn read_file(path: &Path) -> Result<Issue> {
    let text = read_text(path, MOST_MEGABYTES)?;
    ensure!(!trim(&text).is_empty(), "The file is empty.");
    let json: Value =
        serde_json::from_str(text.trim_end_matches(is_blank)).context("The file is not valid JSON")?;
    ensure!(!json.is_array(), "The file holds a list. Give one issue, as a JSON object.");
    ensure!(json["title"].is_string(), "The file is not a JSON object with an issue's \"title\" as text.");
    let (forge, key) =
        if json.get("iid").is_some() { (Forge::GitLab, "description") } else { (Forge::GitHub, "body") };
    ensure!(json[key].is_string() || json[key].is_null(), "The issue's \"{key}\" must be text.");
    let issue = match Issue::parse(forge, trim(&text)) {
        Err(FetchError::Garbled) => bail!("The file's JSON is nested too deeply."),
        issue => issue?,
    };
    let is_closed = json["state"].as_str().is_some_and(|state| state.eq_ignore_ascii_case("closed"));
    Ok(Issue { is_open: !is_closed, ..issue })
}

/// Tells the user what the criteria lack of the issue, unless they gave their own.
pub(super) fn draft(given: &Given, issue: &Issue) -> Drafted {
    let mut drafted = terms::draft(issue);
    if given.assignee.is_none() {
        drafted.split = drafted.split.map(Split::for_open_bounty);
    }
    if !given.has_criteria() {
        explain(&drafted);
    }
    drafted
}

fn explain(drafted: &Drafted) {
    match (drafted.criteria_from, &drafted.split) {
        (CriteriaFrom::Nowhere, _) => note!(
            "The issue's checklist follows HTML that is not closed, which may hide it. Mend that, or give --criteria."
        ),
        (CriteriaFrom::Title, None) => {
            note!(
                "The issue lists no criteria, so they ask that it be resolved. To say more, give --criteria."
            );
        }
        (_, Some(split)) => note!(
            "The issue prices {} milestones. They share the reward in those proportions, in whole percentages.",
            split.milestones.len()
        ),
        (CriteriaFrom::Checklist, None) => {}
    }
    let left_out = drafted.split.as_ref().map_or(&drafted.left_out, |split| &split.left_out);
    if !left_out.is_empty() {
        note!("Left out of the criteria:");
    }
    left_out.iter().take(SHOWN_LINES).for_each(|line| note!("  {}", text::line(&line.to_string())));
    if left_out.len() > SHOWN_LINES {
        note!("  and {} more", left_out.len() - SHOWN_LINES);
    }
}
