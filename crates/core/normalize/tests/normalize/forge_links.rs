use normalize::{
    Forge, LinkError, Place, PlaceKind, Reference, ReferenceKind, parse_issue, parse_place, parse_pull,
    parse_reference, parse_repository, parse_web_url, repository_api_url, repository_url,
};
use proptest::prelude::*;

use crate::seeded;

#[test]
fn every_way_of_pasting_a_merge_request_gives_one_url() {
    for text in [
        "https://gitlab.com/Acme/tools/my.app/-/merge_requests/12",
        "www.gitlab.com/acme/tools/my.app/-/merge_requests/12/diffs?commit_id=abc#note_9",
        "https://gitlab.com/acme/tools/my.app/merge_requests/12.diff",
        "https://gitlab.com/api/v4/projects/acme%2ftools%2Fmy.app/merge_requests/12",
        "See [!12](https://gitlab.com/acme/tools/my.app/-/merge_requests/12).",
        "gitlab.com/acme/tools/my.app!12",
        " `acme/tools/my.app!12`\r\n",
    ] {
        let link = parse_pull(text).expect(text);
        assert_eq!(link.html_url(), "https://gitlab.com/acme/tools/my.app/-/merge_requests/12");
        assert_eq!(
            link.api_url(),
            "https://gitlab.com/api/v4/projects/acme%2Ftools%2Fmy.app/merge_requests/12"
        );
        assert_eq!(link.short(), "gitlab.com/acme/tools/my.app!12");
    }
}

#[test]
fn a_work_item_is_an_issue_and_a_project_may_be_called_issues() {
    for text in
        ["gitlab.com/a/b/issues/-/work_items/7", "gitlab.com/a/b/issues/issues/7", "gitlab.com/a/b/issues#7"]
    {
        assert_eq!(parse_issue(text).expect(text).html_url(), "https://gitlab.com/a/b/issues/-/issues/7");
    }
}

#[test]
fn every_way_of_pasting_a_pull_request_on_codeberg_gives_one_url() {
    for text in [
        "https://Codeberg.org/a.b/App/pulls/5/files#diff-1",
        "<codeberg.org/a.b/app/pulls/5.patch>",
        "https://codeberg.org/api/v1/repos/a.b/app/pulls/5",
        "codeberg.org/a.b/app#5",
    ] {
        let link = parse_pull(text).expect(text);
        assert_eq!(link.html_url(), "https://codeberg.org/a.b/app/pulls/5");
        assert_eq!(link.api_url(), "https://codeberg.org/api/v1/repos/a.b/app/pulls/5");
    }
}

#[test]
fn a_repository_is_named_with_its_forge() {
    for (name, texts) in [
        (
            "gitlab.com/a/b/c",
            ["https://gitlab.com/A/b/c/", "git@gitlab.com:a/b/c.git", "gitlab.com/a/b/c/-/tree/main/d"],
        ),
        (
            "codeberg.org/a/b",
            ["codeberg.org/a/b.git", "ssh://git@codeberg.org/a/b.git", "codeberg.org/a/b/src/branch/c"],
        ),
    ] {
        for text in texts {
            assert_eq!(parse_repository(text).as_deref(), Ok(name), "{text}");
        }
    }
}

#[test]
fn a_bad_link_is_refused_with_its_cause() {
    for (text, error) in [
        ("https://gitlab.com.example.org/a/b/-/merge_requests/1", LinkError::NotForge),
        ("https://codeberg.org@example.org/a/b/pulls/1", LinkError::NotForge),
        ("https://gitlab.gnome.org/a/b/-/merge_requests/1", LinkError::NotForge),
        ("https://gitlab.com/a/b/-/issues/1", LinkError::PullNeeded),
        ("gitlab.com/a/b#1", LinkError::PullNeeded),
        ("https://gitlab.com/a/b/-/merge_requests/new", LinkError::BadNumber),
        ("https://gitlab.com/a/b/-/pipelines/1", LinkError::NotIssueOrPull),
        ("https://gitlab.com/a/../b/c/-/merge_requests/1", LinkError::NotIssueOrPull),
        ("https://gitlab.com/groups/a/b/-/work_items/1", LinkError::BadName),
        ("https://gitlab.com/api/v4/projects/a%2F..%2Fb/merge_requests/1", LinkError::BadName),
        ("https://gitlab.com/api/v4/projects/a%2F-%2Fb/merge_requests/1", LinkError::BadName),
        ("https://gitlab.com/api/v4/projects/a%2Fb%3Fx/merge_requests/1", LinkError::BadName),
        ("https://gitlab.com/api/v4/projects/77/merge_requests/1", LinkError::NotRepository),
    ] {
        assert_eq!(parse_pull(text), Err(error), "{text}");
    }
}

fn place(link: &str) -> Option<Place> {
    parse_place(&parse_web_url(link).unwrap())
}

#[test]
fn a_place_is_the_same_on_every_forge() {
    let range = |base: &str, head: &str| PlaceKind::Range { base: base.into(), head: head.into() };
    let file = |commit: &str, path: &str| PlaceKind::File { commit: commit.into(), path: path.into() };
    let folder = |commit: &str, path: &str| PlaceKind::Folder { commit: commit.into(), path: path.into() };
    for (ends, kind) in [
        (["", "/", "?tab=readme"], folder("HEAD", "")),
        (
            ["/compare/v1.0...feat/x", "/-/compare/v1.0...feat%2Fx?w=1", "/compare/v1.0..feat/x.diff"],
            range("v1.0", "feat/x"),
        ),
        (["/commit/abc1234.patch", "/-/commit/abc1234", "/commit/abc1234#diff-1"], range("", "abc1234")),
        (
            ["/blob/v1/a%20b/é.md#L3", "/-/raw/v1/a%20b/é.md?inline=0", "/raw/tag/v1/a%20b/é.md"],
            file("v1", "a b/é.md"),
        ),
        (
            ["/tree/main/docs/", "/-/tree/main/docs?ref_type=heads", "/src/branch/main/docs"],
            folder("main", "docs"),
        ),
        (["/tree/abc1234", "/tree/abc1234", "/src/commit/abc1234/"], folder("abc1234", "")),
    ] {
        for (name, end) in ["a/b", "gitlab.com/a/b/c", "codeberg.org/a/b"].into_iter().zip(ends) {
            let link = repository_url(name) + end;
            assert_eq!(place(&link), Some(Place { repository: name.into(), kind: kind.clone() }), "{link}");
        }
    }
    let raw = place("https://raw.githubusercontent.com/a/b/refs/heads/main/c.md").unwrap();
    assert_eq!((&*raw.repository, raw.kind), ("a/b", file("main", "c.md")));
}

#[test]
fn any_other_page_is_no_place() {
    for link in [
        "example.org/a/b/blob/main/c",
        "github.com/a",
        "github.com/sponsors/a",
        "github.com/a/b/pull/1",
        "github.com/a/b/wiki",
        "github.com/a/b/compare/main",
        "github.com/a/b/compare/main.....",
        "github.com/a/b/blob/main/c%2F..%2F..%2Fd",
        "github.com/a/b/blob/%2e%2e%2fc/d",
        "api.github.com/repos/a/b",
        "gitlab.com/a/b/-/wikis/home",
        "codeberg.org/a/b/releases/tag/v1",
    ] {
        assert_eq!(place(link), None, "{link}");
    }
}

#[test]
fn only_two_whole_hashes_in_a_repository_on_codeberg_are_its_diff() {
    let range = format!("compare/{}...{}", "a".repeat(40), "b".repeat(40));
    assert!(normalize::is_codeberg_diff(&format!("https://codeberg.org/Acme/app/{range}.diff")));
    for url in [
        format!("https://codeberg.org/acme/app/{range}"),
        format!("https://codeberg.org/acme/app/{range}.diff?x=1"),
        format!("https://codeberg.org/acme/app/../b/{range}.diff"),
        format!("https://github.com/acme/app/{range}.diff"),
        "https://codeberg.org/acme/app/compare/main...work.diff".into(),
    ] {
        assert!(!normalize::is_codeberg_diff(&url), "{url}");
    }
}

const PIECES: &str = "(https://)?(gitlab\\.com|codeberg\\.org|github\\.com|a)\
    (/(-|a|B\\.c|d\\.git|\\.|api/v4/projects|api/v1/repos|a%2Fb|a%2F-|%2e%2e|issues|pulls|merge_requests|blob|src|compare|a\\.\\.\\.b|7|é)?){1,7}([#!?]7)?";

proptest! {
    #![proptest_config(seeded(4_000))]

    #[test]
    fn whatever_is_accepted_reads_back_the_same_and_stays_on_its_forge(text in PIECES) {
        if let Ok(link) = parse_reference(&text) {
            prop_assert_eq!(parse_reference(&link.html_url()), Ok(link.clone()));
            prop_assert_eq!(parse_reference(&link.api_url()), Ok(link.clone()));
            let read = if link.kind == ReferenceKind::Pull { parse_pull } else { parse_issue };
            prop_assert_eq!(read(&link.short()), Ok(link.clone()));
            prop_assert_eq!(Reference::new(&link.repository(), link.kind, link.number), Ok(link));
        }
        if let Ok(name) = parse_repository(&text) {
            prop_assert_eq!(parse_repository(&name), Ok(name.clone()));
            prop_assert_eq!(parse_repository(&repository_api_url(&name)), Ok(name.clone()));
            let is_named = text.contains(&Forge::of(&name).site()["https://".len()..]);
            prop_assert!(is_named || Forge::of(&name) == Forge::GitHub);
        }
        if let Some(Place { kind: PlaceKind::File { path, .. } | PlaceKind::Folder { path, .. }, .. }) =
            parse_web_url(&text).ok().and_then(|url| parse_place(&url))
        {
            prop_assert!(!path.starts_with('/') && path.split('/').all(|name| name != ".."));
        }
    }
}
