use std::pin::pin;
use std::task::{Context, Poll, Waker};

use normalize::{CheckState, FetchError, Fetcher, MAX_REPLY, MAX_REQUESTS, Reply, replay};
use serde_json::json;

use crate::{ok, server};

fn moved(location: &str) -> Reply {
    Reply { status: 302, location: Some(location.into()), ..Reply::default() }
}

fn second_request(first: &str, location: &str) -> Option<String> {
    let mut web = server(|url| Some(if url == first { moved(location) } else { ok("text") }));
    Fetcher::new(&mut web).page(first, 100).ok()?;
    web.asked.pop()
}

#[test]
fn redirects_are_followed_in_every_form() {
    for (location, target) in [
        ("http://example.net/x", "http://example.net/x"),
        ("//example.net/x", "https://example.net/x"),
        ("/x?next=https://a", "https://example.org/x?next=https://a"),
        ("x", "https://example.org/a/x"),
        ("?page=2", "https://example.org/a/b?page=2"),
    ] {
        assert_eq!(second_request("https://example.org/a/b?c=/d", location).as_deref(), Some(target));
    }
}

#[test]
fn a_public_page_cannot_redirect_to_a_local_one() {
    for location in ["http://localhost/", "http://127.0.0.1/", "file:///etc/hosts"] {
        assert_eq!(second_request("https://example.org/", location), None, "{location}");
    }
}

#[test]
fn githubs_api_redirects_only_to_itself() {
    let target = second_request("https://api.github.com/repos/o/r", "https://example.org/repositories/1");
    assert_eq!(target.as_deref(), Some("https://api.github.com/repositories/1"));
}

#[test]
fn a_redirect_loop_ends_at_the_request_limit() {
    let mut web = server(|_| Some(moved("/again")));
    assert_eq!(Fetcher::new(&mut web).page("https://example.org/", 100), Err(FetchError::Unreachable));
    assert_eq!(web.asked.len(), MAX_REQUESTS);
}

#[test]
fn an_oversize_reply_is_refused() {
    let mut web = server(|_| Some(ok(" ".repeat(MAX_REPLY + 1))));
    assert_eq!(Fetcher::new(&mut web).repository("o/r"), Err(FetchError::TooLarge));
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
        let runs: Vec<_> =
            conclusions.iter().skip((page - 1) * 100).take(100).map(|it| json!({"conclusion": it})).collect();
        let statuses: Vec<_> = statuses.iter().map(|state| json!({"state": state})).collect();
        Some(ok(match url.contains("/check-runs") {
            true => json!({"total_count": conclusions.len(), "check_runs": runs}),
            false => json!({"state": "pending", "total_count": statuses.len(), "statuses": statuses}),
        }))
    });
    Fetcher::new(&mut web).checks("o/r", &[0; 20]).unwrap().state()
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

#[test]
fn replay_fetches_each_url_once_and_in_order() {
    let mut asked = Vec::new();
    let fetch = |url: String| {
        let reply =
            (!url.ends_with("down")).then(|| if url.ends_with('/') { moved("/new") } else { ok("text") });
        asked.push(url);
        std::future::ready(reply)
    };
    let pages = replay(fetch, |web| {
        ["https://example.org/down", "https://example.org/"].map(|url| Fetcher::new(web).page(url, 100))
    });
    let pages = pin!(pages).poll(&mut Context::from_waker(Waker::noop()));
    assert_eq!(pages, Poll::Ready([Err(FetchError::Unreachable), Ok("text".into())]));
    assert_eq!(asked, ["https://example.org/down", "https://example.org/", "https://example.org/new"]);
}
