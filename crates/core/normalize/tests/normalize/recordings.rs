//! Real GitHub replies. They are kept beside the repository, not in it.

use std::collections::BTreeSet;
use std::fs;

use normalize::text::hex;
use normalize::{CheckState, Diff, FetchError, Fetcher, Pull, PullState, Reply, Seen, parse_pull};
use serde_json::{Value, json};

use crate::{ok, server};

const FOLDER: &str = "github/recorded";

/// The recordings that no check has read yet.
struct Unread(BTreeSet<String>);

impl Unread {
    fn recording(&mut self, name: &str) -> Value {
        self.0.remove(&format!("{name}.json"));
        let path = shared_data::path!(format!("{FOLDER}/{name}.json"));
        serde_json::from_str(&fs::read_to_string(path).unwrap()).unwrap()
    }

    fn reply(&mut self, name: &str) -> Reply {
        let recording = self.recording(name);
        Reply { status: recording["status"].as_u64().unwrap().try_into().unwrap(), ..ok(&recording["body"]) }
    }

    fn fetch<T>(&mut self, name: &str, fetch: impl FnOnce(&mut Fetcher<'_>) -> T) -> T {
        let reply = self.reply(name);
        fetch(&mut Fetcher::new(&mut server(|_| Some(reply.clone()))))
    }

    fn diff(&mut self, names: &[&str]) -> Diff {
        let files: Vec<_> =
            names.iter().flat_map(|name| self.recording(name)["body"].as_array().unwrap().clone()).collect();
        Diff::parse(&json!({ "files": files }).to_string(), "").unwrap()
    }
}

#[shared_data::required]
#[test]
fn every_recording_gives_the_right_evidence_or_the_right_error() {
    let folder = fs::read_dir(shared_data::path!(FOLDER)).unwrap();
    let names = folder.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut unread = Unread(names.filter(|name| name.ends_with(".json")).collect());
    for check in [issues, pulls, files, checks, errors] {
        check(&mut unread);
    }
    assert_eq!(unread.0, BTreeSet::new());
}

#[shared_data::required]
#[test]
fn recorded_pull_requests_give_their_author_branch_and_merge() {
    for (name, author, branches, merged_at) in [
        ("recorded/pull-open", Some((1_279_749, "gsmet", false)), ["main", "main"], None),
        ("recorded/pull-small", Some((361_374, "bgilbert", false)), ["develop", "main"], Some(1_399_128_083)),
        (
            "more/pull-merged-bot",
            Some((49_699_333, "dependabot[bot]", true)),
            ["main", "main"],
            Some(1_763_574_198),
        ),
        // It was closed unmerged, and has a merge commit all the same.
        ("more/pull-ghost-user", None, ["main", "main"], None),
    ] {
        let recording = fs::read_to_string(shared_data::path!(format!("github/{name}.json"))).unwrap();
        let pull =
            Pull::parse(&serde_json::from_str::<Value>(&recording).unwrap()["body"].to_string()).unwrap();
        assert_eq!(pull.author.as_ref().map(|it| (it.id, &*it.login, it.is_bot)), author, "{name}");
        assert_eq!([pull.branch, pull.default_branch], branches, "{name}");
        assert_eq!(
            (pull.merged_at, pull.is_empty, pull.merge_commit.is_some()),
            (merged_at, false, true),
            "{name}"
        );
    }
}

fn issues(unread: &mut Unread) {
    let link = parse_pull("o/r#1").unwrap();
    let mut issue = |name| unread.fetch(name, |fetcher| fetcher.issue(&link));
    let open = issue("issue-open").unwrap();
    assert_eq!((open.repository.as_str(), open.is_open), ("PyGithub/PyGithub", true));
    assert!(
        open.title.starts_with("Commit.files does not respect") && open.body.starts_with("Minimal example:")
    );
    assert!(!issue("issue-closed-not-planned").unwrap().is_open);
    assert_eq!(issue("issue-empty-body").unwrap().body, "");
    assert_eq!(issue("issue-is-pull"), Err(FetchError::IssueIsPull));
}

fn pulls(unread: &mut Unread) {
    let link = parse_pull("o/r#1").unwrap();
    for (name, state, repository_id, head, has_body) in [
        ("pull-open", PullState::Open, 206_888_201, "07374fe7", true),
        ("pull-draft", PullState::Draft, 206_888_201, "1f40fdf4", true),
        ("pull-merged", PullState::Merged, 3_544_490, "fb3a0ae0", true),
        ("pull-null-body", PullState::Open, 912_699_737, "fc649fcb", false),
        // Its fork has been deleted.
        ("pull-small", PullState::Merged, 3_710_711, "560c1915", true),
    ] {
        let pull = unread.fetch(name, |fetcher| fetcher.pull(&link)).unwrap();
        assert_eq!(
            (pull.state, pull.repository_id, hex(&pull.head[..4])),
            (state, repository_id, head.into())
        );
        assert_eq!((!pull.body.is_empty(), pull.body.contains('\r')), (has_body, false), "{name}");
    }
}

fn files(unread: &mut Unread) {
    let small = unread.diff(&["pull-files-small"]);
    assert_eq!((small.files.len(), small.unseen(), small.files[1].additions), (2, 0, 16));
    assert!(small.files[0].patch.contains("\n+        self.assets = [Asset(i, self)"));

    let binary = &unread.diff(&["pull-files-binary"]).files[0];
    assert_eq!((binary.path.as_str(), binary.status, binary.seen), ("logo.png", "added", Seen::Withheld));

    let renamed = &unread.diff(&["pull-files-renamed"]).files[0];
    assert!(renamed.path.ends_with("main-3.json") && renamed.previous_path.ends_with("master-3.json"));
    assert_eq!((renamed.status, renamed.seen), ("renamed", Seen::Withheld));

    let large = unread.diff(&["pull-files-page-1", "pull-files-page-2"]);
    let count = |seen| large.files.iter().filter(|file| file.seen == seen).count();
    assert_eq!((large.files.len(), count(Seen::Withheld)), (130, 37));
    assert!(count(Seen::Whole) > 20 && count(Seen::Cut) + count(Seen::OverBudget) > 0);
}

fn checks(unread: &mut Unread) {
    let statuses = unread.reply("combined-status-success");
    let mut checks = |name| {
        let runs = unread.reply(name);
        let mut web = server(|url| Some(if url.contains("/check-runs") { &runs } else { &statuses }.clone()));
        Fetcher::new(&mut web).checks("o/r", &[0; 20], &[]).unwrap()
    };
    let failing = checks("check-runs-one-failure");
    assert_eq!(
        (failing.state(), failing.passed, failing.failures.lines().count()),
        (CheckState::Failed, 9, 1)
    );
    let passing = checks("check-runs-empty");
    assert_eq!((passing.state(), passing.passed), (CheckState::Passed, 6));
}

fn errors(unread: &mut Unread) {
    for (name, error, is_temporary) in [
        ("error-404", FetchError::Missing, false),
        ("error-410-deleted-issue", FetchError::Missing, false),
        ("error-403-rate-limit", FetchError::Limited, true),
        ("error-403-retry-after", FetchError::Limited, true),
        ("error-429-secondary-limit", FetchError::Limited, true),
        ("error-304-not-modified", FetchError::Unreachable, true),
    ] {
        assert_eq!(unread.fetch(name, |fetcher| fetcher.repository("o/r")), Err(error), "{name}");
        assert_eq!(error.is_temporary(), is_temporary);
    }
    // Every host follows a redirect itself, so one that comes back leads nowhere.
    assert_eq!(
        unread.fetch("error-301-moved", |fetcher| fetcher.repository("o/r")),
        Err(FetchError::Unreachable)
    );
}
