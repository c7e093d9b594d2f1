//! Drafting terms from issues that are written as people write them.

mod hidden;
mod lists;
mod milestones;
mod properties;

use normalize::Issue;
use workflow::terms::{Drafted, Why, draft};

const RESOLVES: &str = "The pull request resolves the issue: Crash";

fn drafted(body: &str) -> Drafted {
    draft(&Issue { title: "Crash".into(), body: body.into(), ..Issue::default() })
}

/// As the judge numbers them.
fn criteria(body: &str) -> Vec<String> {
    judge::split_criteria(&drafted(body).criteria)
}

fn left_out(body: &str) -> Vec<(Why, String)> {
    drafted(body).left_out.into_iter().map(|line| (line.why, line.text)).collect()
}

/// The body gives these criteria, with either kind of line end.
#[track_caller]
fn gives(body: &str, expected: &[&str]) {
    assert_eq!(criteria(body), expected, "{body}");
    assert_eq!(criteria(&body.replace('\n', "\r\n")), expected, "{body}");
}
