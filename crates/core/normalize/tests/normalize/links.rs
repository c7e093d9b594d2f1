use normalize::{
    LinkError, is_local_url, parse_gist, parse_issue, parse_pull, parse_reference, parse_repository,
    parse_web_url,
};
use proptest::prelude::*;

#[test]
fn every_way_of_pasting_a_pull_request_gives_one_url() {
    for text in [
        "https://github.com/Octo-Cat/My.Repo/pull/12",
        "http://www.github.com/octo-cat/my.repo/pull/12/",
        "github.com/octo-cat/my.repo/pull/12/files",
        "//github.com/octo-cat/my.repo/pull/12/commits/abc123",
        "HTTPS://GITHUB.COM/OCTO-CAT/MY.REPO/PULL/12",
        "https://github.com:443/octo-cat/my.repo.git/pull/012",
        "https://github.com/octo-cat/my.repo/pull/12?diff=split&next=/a/b#issuecomment-9",
        "https://github.com/octo-cat/my.repo/pull/12.diff",
        "https://api.github.com/repos/octo-cat/my.repo/pulls/12",
        "\u{feff} https://github.com/octo-cat/my.repo/pull/12\u{200b}\r\n",
        "[the fix](https://github.com/octo-cat/my.repo/pull/12)",
        "[github.com/other/repo/pull/1](https://github.com/octo-cat/my.repo/pull/12 \"A title\")",
        "<https://github.com/octo-cat/my.repo/pull/12>",
        "(https://github.com/octo-cat/my.repo/pull/12).",
        "[https://github.com/octo-cat/my.repo/pull/12]",
        "“https://github.com/octo-cat/my.repo/pull/12”",
        "**`https://github.com/octo-cat/my.repo/pull/12`**",
        "Fixed and/or tested in https://github.com/octo-cat/my.repo/pull/12, thanks!",
        "octo-cat/my.repo#12",
    ] {
        let link = parse_pull(text).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!(link.api_url(), "https://api.github.com/repos/octo-cat/my.repo/pulls/12", "{text}");
        assert_eq!(link.html_url(), "https://github.com/octo-cat/my.repo/pull/12");
    }
}

#[test]
fn a_host_that_only_resembles_github_is_not_github() {
    for text in [
        "notgithub.com/o/r/pull/1",
        "evil.example/github.com/o/r/pull/1",
        "https://evil.example/?https://github.com/o/r/pull/1",
        "https://evil.example#github.com/o/r/pull/1",
        "https://github.com.evil.example/o/r/pull/1",
        "https://github.com@evil.example/o/r/pull/1",
        "https://evil.example\\@github.com/o/r/pull/1",
        "https://github.com:8443/o/r/pull/1",
        "https://gist.github.com/o/r/pull/1",
        "https://gıthub.com/o/r/pull/1",
        "https://gitlab.example.org/o/r/-/merge_requests/1",
        "[https://github.com/o/r/pull/1](https://evil.example/o/r/pull/1)",
    ] {
        assert_eq!(parse_reference(text), Err(LinkError::NotForge), "{text}");
    }
}

#[test]
fn a_bad_link_is_refused_with_its_cause() {
    for (text, error) in [
        (" \n", LinkError::Empty),
        ("my pull request", LinkError::NotALink),
        ("12", LinkError::NotALink),
        ("github.com/o/r/pull/1 github.com/o/r/pull/2", LinkError::Several),
        ("[a](https://github.com/o/r/pull/1) [b](https://github.com/o/r/pull/2)", LinkError::Several),
        ("ftp://github.com/o/r/pull/1", LinkError::Scheme),
        ("javascript:github.com/o/r/pull/1", LinkError::Scheme),
        ("github.com/o/r", LinkError::NotIssueOrPull),
        ("github.com/o/r/discussions/1", LinkError::NotIssueOrPull),
        ("github.com/o/r/pull/1/../../../../x/y/pull/2", LinkError::NotIssueOrPull),
        ("github.com/o%2fx/r/pull/1", LinkError::BadName),
        ("github.com/o/./pull/1", LinkError::BadName),
        ("github.com/o/r/pull/", LinkError::BadNumber),
        ("github.com/o/r/pull/0", LinkError::BadNumber),
        ("github.com/o/r/pull/-1", LinkError::BadNumber),
        ("github.com/o/r/pull/1.5", LinkError::BadNumber),
        ("github.com/o/r/pull/12abc", LinkError::BadNumber),
        ("github.com/o/r/pull/99999999999999999999999", LinkError::BadNumber),
        ("github.com/o/r/issues/1", LinkError::PullNeeded),
    ] {
        assert_eq!(parse_pull(text), Err(error), "{text}");
    }
    assert_eq!(parse_issue("github.com/o/r/pull/1"), Err(LinkError::IssueNeeded));
    assert_eq!(parse_reference(&"(".repeat(1 << 20)), Err(LinkError::TooLong));
}

#[test]
fn every_way_of_pasting_a_repository_gives_one_name() {
    for text in [
        "Octo-Cat/My.Repo",
        " octo-cat / my.repo\n",
        "`octo-cat/my.repo`",
        "/octo-cat/my.repo/",
        "octo-cat/my.repo#12",
        "github.com/octo-cat/my.repo",
        "https://www.github.com/octo-cat/my.repo?tab=readme-ov-file#usage",
        "https://github.com/octo-cat/my.repo/blob/main/src/lib.rs",
        "https://api.github.com/repos/octo-cat/my.repo/pulls/12",
        "git clone https://github.com/octo-cat/my.repo.git",
        "git@github.com:octo-cat/my.repo.git",
        "ssh://git@github.com/octo-cat/my.repo.git",
        "[ours](https://github.com/octo-cat/my.repo)",
    ] {
        assert_eq!(parse_repository(text).as_deref(), Ok("octo-cat/my.repo"), "{text}");
    }
    for (text, error) in [
        (" ", LinkError::Empty),
        ("octo-cat", LinkError::NotRepository),
        ("my repository", LinkError::NotRepository),
        ("https://github.com/octo-cat/", LinkError::NotRepository),
        ("github.com/o/r/../../x/y", LinkError::NotRepository),
        ("octo cat/repo", LinkError::BadName),
        ("o/r x/y", LinkError::BadName),
        ("bitbucket.org/o/r", LinkError::NotForge),
        ("git@bitbucket.org:o/r.git", LinkError::NotForge),
        ("git@github.com.example.org:o/r.git", LinkError::NotForge),
    ] {
        assert_eq!(parse_repository(text), Err(error), "{text}");
    }
}

#[test]
fn every_way_of_pasting_a_gist_gives_its_id() {
    for text in [
        " AA5A315D61AE9438B18D\n",
        "gist.github.com/aa5a315d61ae9438b18d",
        "https://gist.github.com/aa5a315d61ae9438b18d.git",
        "https://gist.github.com/octocat/aa5a315d61ae9438b18d#file-proofworks-txt",
        "https://gist.github.com/abe/aa5a315d61ae9438b18d/revisions",
        "https://gist.githubusercontent.com/octocat/aa5a315d61ae9438b18d/raw/57a7f021/proofworks.txt",
        "<https://api.github.com/gists/aa5a315d61ae9438b18d>",
    ] {
        assert_eq!(parse_gist(text).as_deref(), Ok("aa5a315d61ae9438b18d"), "{text}");
    }
    for text in
        ["octocat", "gist.github.com/octocat", "gist.github.com", "github.com/abe/aa5a", "example.org/aa5a"]
    {
        assert_eq!(parse_gist(text), Err(LinkError::NotGist), "{text}");
    }
}

#[test]
fn a_page_link_is_cleaned_and_keeps_its_path() {
    for (text, url) in [
        ("Example.org", "https://example.org/"),
        (" HTTP://Example.org:8080/A/b?x=1#top ", "http://example.org:8080/A/b?x=1"),
        ("example.org/a.#b", "https://example.org/a%2E"),
        ("example.org?q", "https://example.org/?q"),
        ("[spec](https://example.org/wiki/Rust_(fungus))", "https://example.org/wiki/Rust_(fungus)"),
        ("See https://example.org/café.", "https://example.org/caf%C3%A9"),
        ("https://example.org/a\u{0}b\"c", "https://example.org/a%00b%22c"),
    ] {
        assert_eq!(parse_web_url(text).as_deref(), Ok(url), "{text}");
    }
    for (text, error) in [
        ("file:///etc/hosts", LinkError::Scheme),
        ("data:text/plain,hello", LinkError::Scheme),
        ("https://user:secret@example.org/", LinkError::Credentials),
        ("https://example.org:99999/", LinkError::NotALink),
        ("https://exa%mple.org/", LinkError::NotALink),
        ("done", LinkError::NotALink),
        ("https://example.org/my report.html", LinkError::HasSpace),
    ] {
        assert_eq!(parse_web_url(text), Err(error), "{text}");
    }
    assert_eq!(parse_web_url(&format!("example.org/{}", "a".repeat(1000))), Err(LinkError::TooLong));
}

#[test]
fn local_names_and_bare_addresses_are_told_from_public_sites() {
    for url in ["http://localhost:3000/", "http://127.0.0.1/", "http://0x7f.1/", "https://printer.local./"] {
        assert!(is_local_url(url), "{url}");
    }
    assert!(!is_local_url("https://1password.example.org:443/127.0.0.1"));
}

proptest! {
    #![proptest_config(crate::seeded(1000))]

    #[test]
    fn whatever_is_accepted_reads_back_the_same(
        text in r#"(\PC{0,3}|[\[(<" ])(https?://|//)?(www\.)?(github\.com|\PC{0,5})(/(\PC{0,3}|[a-z.]{1,3})){2}/(pull|issues|\PC)/[0-9]{0,11}[\]()>/?#. é]{0,4}"#
    ) {
        if let Ok(link) = parse_reference(&text) {
            prop_assert_eq!(parse_reference(&link.html_url()), Ok(link.clone()));
            prop_assert_eq!(parse_reference(&link.api_url()), Ok(link));
        }
        if let Ok(url) = parse_web_url(&text) {
            prop_assert!(url.bytes().all(|byte| byte.is_ascii_graphic()));
            prop_assert_eq!(parse_web_url(&url), Ok(url));
        }
    }
}
