use std::pin::pin;
use std::task::{Context, Poll, Waker};

use normalize::{CheckState, FetchError, Fetcher, MAX_RECORDS, MAX_REPLY, replay};
use serde_json::json;

use crate::{ok, server};

#[test]
fn a_reply_over_the_limit_is_refused_and_so_are_records_that_together_pass_theirs() {
    let mut web = server(|_| Some(ok(" ".repeat(MAX_REPLY + 1))));
    assert_eq!(Fetcher::new(&mut web).diff("o/r", [&[0; 20]; 2], ""), Err(FetchError::TooLarge));
    let mut web = server(|_| Some(ok(json!({"id": 1, "description": " ".repeat(MAX_RECORDS / 2)}))));
    let mut fetcher = Fetcher::new(&mut web);
    assert_eq!([(); 2].map(|()| fetcher.repository("o/r").err()), [None, Some(FetchError::TooLarge)]);
}

#[test]
fn a_file_on_github_is_read_raw() {
    let mut web = server(|_| Some(ok("text")));
    Fetcher::new(&mut web).page("https://github.com/o/r/blob/main/docs/a.md", 100).unwrap();
    assert_eq!(web.asked, ["https://raw.githubusercontent.com/o/r/main/docs/a.md"]);
}

fn state_of(conclusions: &[Option<&str>], statuses: &[&str]) -> CheckState {
    let mut web = server(|url| {
        let page = url.split_once("&page=").map_or(1, |(_, page)| page.parse().unwrap());
        let runs: Vec<_> = conclusions
            .iter()
            .zip(1..)
            .skip((page - 1) * 100)
            .take(100)
            .map(|(it, id)| json!({"name": format!("job {id}"), "conclusion": it}))
            .collect();
        let statuses: Vec<_> =
            statuses.iter().map(|state| json!({"context": "site", "state": state})).collect();
        Some(ok(match url.contains("/check-runs") {
            true => json!({"total_count": conclusions.len(), "check_runs": runs}),
            false => json!({"state": "pending", "total_count": statuses.len(), "statuses": statuses}),
        }))
    });
    Fetcher::new(&mut web).checks("o/r", &[0; 20], &[]).unwrap().state()
}

#[test]
fn checks_pass_only_when_all_are_done_and_one_succeeded() {
    let success = Some("success");
    assert_eq!(state_of(&[success, Some("skipped")], &[]), CheckState::Passed);
    assert_eq!(state_of(&[], &["success"]), CheckState::Passed);
    assert_eq!(state_of(&[Some("skipped")], &[]), CheckState::None);
    assert_eq!(state_of(&[success, None], &[]), CheckState::Pending);
    assert_eq!(state_of(&[success, Some("cancelled")], &[]), CheckState::Pending);
    assert_eq!(state_of(&[success], &["error"]), CheckState::Failed);
}

#[test]
fn a_failure_past_the_first_hundred_checks_is_not_missed() {
    let with_failure_at = |at: usize| [vec![Some("success"); at], vec![Some("failure")]].concat();
    assert_eq!(state_of(&with_failure_at(250), &[]), CheckState::Failed);
    assert_eq!(state_of(&with_failure_at(300), &[]), CheckState::TooMany);
}

/// Each run is its id, app, name and conclusion. One status, `site`, has failed if `names` has any.
fn state_among(runs: &[(u64, u64, &str, Option<&str>)], names: &[&str]) -> CheckState {
    let run = |&(id, app, name, conclusion): &(u64, u64, &str, Option<&str>)| json!({"id": id, "app": {"id": app}, "check_suite": {"id": id}, "name": name, "conclusion": conclusion});
    let statuses = Vec::from_iter(names.first().map(|_| json!({"context": "site", "state": "failure"})));
    let reply = json!({"check_runs": runs.iter().map(run).collect::<Vec<_>>(), "statuses": statuses});
    let names: Vec<String> = names.iter().map(|name| name.to_string()).collect();
    Fetcher::new(&mut server(|_| Some(ok(&reply)))).checks("o/r", &[0; 20], &names).unwrap().state()
}

#[test]
fn the_newest_run_of_each_app_and_name_counts_in_whatever_order_they_are_listed() {
    let [success, failure] = [Some("success"), Some("failure")];
    for (older, newer, expected) in [
        ((1, 1, "lint", Some("cancelled")), (2, 1, "lint", success), CheckState::Passed),
        ((9, 1, "lint", failure), (10, 1, "lint", success), CheckState::Passed),
        ((1, 1, "lint", success), (2, 1, "lint", failure), CheckState::Failed),
        ((1, 1, "lint", success), (2, 1, "lint", None), CheckState::Pending),
        ((1, 1, "lint", failure), (2, 2, "lint", success), CheckState::Failed),
        ((1, 1, "lint", failure), (2, 1, "unit", success), CheckState::Failed),
    ] {
        assert_eq!(
            [[older, newer], [newer, older]].map(|runs| state_among(&runs, &[])),
            [expected; 2],
            "{newer:?}"
        );
    }
}

#[test]
fn only_named_checks_count_and_each_must_have_succeeded() {
    let runs = [(1, 1, "Unit", Some("success")), (2, 1, "docs", Some("skipped")), (3, 1, "slow", None)];
    for (names, expected) in [
        (&["unit"][..], CheckState::Passed),
        (&["unit", "UNIT"], CheckState::Passed),
        (&["unit", "docs"], CheckState::None),
        (&["unit", "misspelt"], CheckState::None),
        (&["unit", "slow"], CheckState::Pending),
        (&["unit", "site"], CheckState::Failed),
    ] {
        assert_eq!(state_among(&runs, names), expected, "{names:?}");
    }
}

#[test]
fn replay_fetches_each_url_once_and_in_order() {
    let mut asked = Vec::new();
    let fetch = |url: String| {
        let reply = (!url.ends_with("down")).then(|| ok("text"));
        asked.push(url);
        std::future::ready(reply)
    };
    let pages = replay(fetch, |web| {
        ["https://example.org/down", "https://example.org/"].map(|url| Fetcher::new(web).page(url, 100))
    });
    let pages = pin!(pages).poll(&mut Context::from_waker(Waker::noop()));
    assert_eq!(pages, Poll::Ready([Err(FetchError::Unreachable), Ok("text".into())]));
    assert_eq!(asked, ["https://example.org/down", "https://example.org/"]);
}
