//! What must hold alike on every forge, and then what is peculiar to one.

use normalize::text::hex;
use normalize::{
    CheckState, Diff, FOLDER_LIMIT, FetchError, Fetcher, Forge, MAX_RECORDS, Pull, PullState, Reference,
    ReferenceKind, Seen, UNLISTED_FILES, Web, parse_issue, parse_pull,
};
use proptest::prelude::*;
use serde_json::{Value, json};
use stand_in::{Check, Merge, Outcome, Project};

use crate::{ok, seeded, server};

const FIX: [(&str, Option<&str>); 1] = [("src/lib.rs", Some("fixed()\n"))];
const NOON: u64 = 1_800_014_400;

/// Makes a test for each forge out of each function.
macro_rules! on_every_forge {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            use super::{Forge, Project};

            #[test]
            fn github() { super::$test(&mut Project::new(Forge::GitHub)) }
            #[test]
            fn gitlab() { super::$test(&mut Project::new(Forge::GitLab)) }
            #[test]
            fn codeberg() { super::$test(&mut Project::new(Forge::Codeberg)) }
        }
    )*};
}

on_every_forge!(
    an_issue_is_read,
    a_pull_request_is_followed_to_its_end,
    the_diff_is_of_the_pinned_commits_wherever_the_branches_go,
    the_merged_head_stays_when_the_author_pushes_afterwards,
    every_merge_button_gives_a_merge_of_its_own,
    a_copy_of_merged_commits_is_not_merged_in_its_own_right,
    every_kind_of_change_is_listed,
    checks_pass_only_when_the_newest_of_each_has,
    a_failure_on_a_later_page_of_checks_counts,
    a_commit_is_found_by_any_name,
    a_folder_is_listed_whole_or_not_at_all,
    a_link_to_a_file_is_read_as_the_file,
);

fn pull(project: &mut Project, number: u64) -> Pull {
    let link = parse_pull(&project.pull_link(number)).unwrap();
    Fetcher::new(project).pull(&link).unwrap()
}

fn diff(project: &mut Project, pull: &Pull) -> Diff {
    Fetcher::new(project).diff(&pull.repository, [&pull.base, &pull.head], "").unwrap()
}

fn is_own_merge(project: &mut Project, number: u64) -> bool {
    let pull = pull(project, number);
    Fetcher::new(project).is_own_merge(&pull).unwrap()
}

fn an_issue_is_read(project: &mut Project) {
    let link = parse_issue(&project.issue(3, " Crash ", "It\r\ncrashes.")).unwrap();
    let issue = Fetcher::new(project).issue(&link).unwrap();
    assert_eq!((&*issue.title, &*issue.body, issue.is_open), ("Crash", "It\ncrashes.", true));
    assert_eq!(issue.repository, project.name());

    project.pull(4, "alice", "", &FIX);
    let other = Reference::new(&project.name(), ReferenceKind::Issue, 4).unwrap();
    let error = if project.forge == Forge::GitLab { FetchError::Missing } else { FetchError::IssueIsPull };
    assert_eq!(Fetcher::new(project).issue(&other), Err(error));
}

fn a_pull_request_is_followed_to_its_end(project: &mut Project) {
    project.pull(5, "alice", "Fixes it.", &FIX);
    let (open, name) = (pull(project, 5), project.name());
    assert_eq!((open.state, open.merged_at, open.is_empty), (PullState::Open, None, false));
    assert_eq!((open.number, &*open.title, &*open.body), (5, "Do the work", "Fixes it."));
    assert_eq!([&open.repository, &open.branch, &open.default_branch], [&name, "trunk", "trunk"]);
    assert_eq!((open.head, &*open.author.unwrap().login), (project.head(5), "alice"));
    assert_eq!(Fetcher::new(project).repository(&name).unwrap().id, open.repository_id);

    project.pulls.get_mut(&5).unwrap().is_draft = true;
    assert_eq!(pull(project, 5).state, PullState::Draft);
    project.close(5, NOON);
    assert_eq!((pull(project, 5).state, pull(project, 5).merged_at), (PullState::Closed, None));
    project.merge(5, Merge::Commit, NOON);
    assert_eq!((pull(project, 5).state, pull(project, 5).merged_at), (PullState::Merged, Some(NOON)));

    let absent = parse_pull(&project.pull_link(6)).unwrap();
    assert_eq!(Fetcher::new(project).pull(&absent), Err(FetchError::Missing));
}

fn the_diff_is_of_the_pinned_commits_wherever_the_branches_go(project: &mut Project) {
    project.pull(5, "alice", "", &FIX);
    project.commit(&[("upstream.rs", Some("theirs()\n"))]);
    let pinned = pull(project, 5);
    project.push(5, &[("src/lib.rs", Some("swapped()\n")), ("later.rs", Some("later()\n"))]);
    let [file] = &diff(project, &pinned).files[..] else { panic!("one file was changed") };
    assert_eq!(file.patch, "@@ -1,1 +1,1 @@\n-todo()\n+fixed()");
    assert_eq!(
        Fetcher::new(project).raw_file(&pinned.repository, &hex(&pinned.head), &file.path).unwrap(),
        "fixed()\n"
    );
}

fn the_merged_head_stays_when_the_author_pushes_afterwards(project: &mut Project) {
    project.pull(5, "alice", "", &[("typo.md", Some("A typo.\n"))]);
    let reviewed = project.head(5);
    project.merge(5, Merge::Commit, NOON);
    project.push(5, &FIX);
    assert_eq!(pull(project, 5).head, reviewed);
}

fn every_merge_button_gives_a_merge_of_its_own(project: &mut Project) {
    for (number, how) in (1..).zip([Merge::Commit, Merge::Squash, Merge::FastForward]) {
        project.pull(number, "alice", "", &[("src/lib.rs", Some(&format!("{how:?}\n")))]);
        project.merge(number, how, NOON);
        assert!(is_own_merge(project, number), "{how:?}");
        // Her commits may bear an address that the forge does not know.
        project.pulls.get_mut(&number).unwrap().author = "alice-at-home".into();
        let leaves_no_trace = how == Merge::FastForward && project.forge != Forge::GitLab;
        assert_eq!(is_own_merge(project, number), !leaves_no_trace, "{how:?}");
    }
}

fn a_copy_of_merged_commits_is_not_merged_in_its_own_right(project: &mut Project) {
    for (original, copy, how) in [(12, 2, Merge::Commit), (13, 1, Merge::FastForward)] {
        project.pull(original, "alice", "", &[("src/lib.rs", Some(&format!("{how:?}\n")))]);
        project.copy(copy, "mallory", "", original);
        project.merge(original, how, NOON);
        project.merge(copy, Merge::Through(original), NOON + 1);
        assert_eq!(pull(project, copy).merged_at, Some(NOON + 1));
        assert_eq!([is_own_merge(project, original), is_own_merge(project, copy)], [true, false], "{how:?}");
    }
}

fn every_kind_of_change_is_listed(project: &mut Project) {
    project.commit(&[("gone.rs", Some("a\nb\n")), ("old name.rs", Some("moved\n"))]);
    let changes = [
        ("a b/é.rs", Some("diff --git a/x b/x\n@@ -1 +1 @@\n")),
        ("blank.py", Some("")),
        ("gone.rs", None),
        ("logo.png", Some("\0")),
        ("new name.rs", Some("moved\n")),
        ("old name.rs", None),
    ];
    project.pull(5, "alice", "", &changes);
    let pinned = pull(project, 5);
    let diff = diff(project, &pinned);
    let listed = diff
        .files
        .iter()
        .map(|it| (&*it.path, &*it.previous_path, it.status, it.additions, it.deletions, it.seen));
    assert_eq!(
        Vec::from_iter(listed),
        [
            ("a b/é.rs", "", "added", 2, 0, Seen::Whole),
            ("blank.py", "", "added", 0, 0, Seen::Whole),
            ("gone.rs", "", "removed", 0, 2, Seen::Whole),
            ("logo.png", "", "added", 0, 0, Seen::Withheld),
            ("new name.rs", "old name.rs", "renamed", 0, 0, Seen::Withheld),
        ]
    );
}

fn state(project: &mut Project, commit: [u8; 20], names: &[&str]) -> CheckState {
    let (name, names) = (project.name(), Vec::from_iter(names.iter().map(|name| name.to_string())));
    Fetcher::new(project).checks(&name, &commit, &names).unwrap().state()
}

fn checks_pass_only_when_the_newest_of_each_has(project: &mut Project) {
    let (earlier, commit) = (project.commit(&[]), project.commit(&FIX));
    project.checks.push(Check { commit: earlier, name: "test".into(), outcome: Outcome::Passed });
    assert_eq!(state(project, commit, &[]), CheckState::None);
    for (name, outcome, all, only_test) in [
        ("test", Outcome::Running, CheckState::Pending, CheckState::Pending),
        ("test", Outcome::Passed, CheckState::Passed, CheckState::Passed),
        ("lint", Outcome::Failed, CheckState::Failed, CheckState::Passed),
        ("lint", Outcome::Passed, CheckState::Passed, CheckState::Passed),
    ] {
        project.checks.push(Check { commit, name: name.into(), outcome });
        assert_eq!([state(project, commit, &[]), state(project, commit, &["Test"])], [all, only_test]);
    }
    assert_eq!(state(project, commit, &["test", "absent"]), CheckState::None);
}

fn a_failure_on_a_later_page_of_checks_counts(project: &mut Project) {
    let commit = project.commit(&FIX);
    let passed = |number| Check { commit, name: format!("job {number:03}"), outcome: Outcome::Passed };
    project.checks.extend((0..120).map(passed));
    project.checks.push(Check { outcome: Outcome::Failed, ..passed(120) });
    assert_eq!([state(project, commit, &[]), state(project, commit, &["job 120"])], [CheckState::Failed; 2]);
    project.checks.extend((121..400).map(passed));
    assert_eq!(state(project, commit, &["job 001"]), CheckState::TooMany);
}

fn a_commit_is_found_by_any_name(project: &mut Project) {
    let (name, parent, id) = (project.name(), project.commit(&[]), project.commit(&FIX));
    project.tag("release/1.0+b", id);
    let mut fetcher = Fetcher::new(project);
    for written in [&hex(&id), &hex(&id)[..7], "trunk", "HEAD", "release/1.0+b"] {
        let commit = fetcher.commit(&name, written).unwrap();
        assert_eq!((commit.id, commit.parent), (id, Some(parent)), "{written}");
    }
    let first = fetcher.commit(&name, &hex(&parent)).unwrap().parent.unwrap();
    assert_eq!(fetcher.commit(&name, &hex(&first)).unwrap().parent, None);
    assert_eq!(fetcher.commit(&name, "absent"), Err(FetchError::Missing));
}

fn a_folder_is_listed_whole_or_not_at_all(project: &mut Project) {
    let commit =
        project.commit(&["docs/z.md", "docs/a b/é.md", "docs/b.md", "docs.md"].map(|path| (path, Some("x"))));
    let paths = Vec::from_iter((0..FOLDER_LIMIT).map(|number| format!("many/{number:04}")));
    let files = Vec::from_iter(paths.iter().map(|path| (path.as_str(), Some("x"))));
    let (nearly_full, full) = (project.commit(&files[1..]), project.commit(&files));
    let name = project.name();
    let mut list = |commit, path| Fetcher::new(project).folder(&name, &commit, path);
    assert_eq!(list(commit, "docs").unwrap(), ["docs/a b/é.md", "docs/b.md", "docs/z.md"]);
    assert_eq!(list(commit, "docs/a b").unwrap(), ["docs/a b/é.md"]);
    assert_eq!(list(commit, "docs/a b/é.md").unwrap(), ["docs/a b/é.md"]);
    assert_eq!(list(commit, "").unwrap().len(), 5);
    for absent in ["doc", "many", "docs/absent/deeper", "docs.md/below"] {
        assert_eq!(list(commit, absent), Err(FetchError::Missing), "{absent}");
    }
    assert_eq!(list(nearly_full, "many").unwrap(), paths[1..]);
    assert_eq!(list(full, "many"), Err(FetchError::TooLarge));
}

fn a_link_to_a_file_is_read_as_the_file(project: &mut Project) {
    let commit = project.commit(&[("docs/a report.md", Some("# Done\n"))]);
    project.tag("grant/m1", commit);
    let (link, section) = (project.link(), ["blob", "-/blob", "src/branch"][project.forge as usize]);
    let mut read = |rest| Fetcher::new(project).page(&format!("{link}/{section}/{rest}"), 100);
    assert_eq!(read("trunk/docs/a%20report.md?plain=1").unwrap(), "# Done");
    assert_eq!(read("grant/m1/docs/a%20report.md").unwrap(), "# Done");
    assert_eq!(read("trunk/docs/absent.md"), Err(FetchError::Missing));
}

#[test]
fn the_same_ids_on_two_forges_are_not_the_same_repository_or_account() {
    let ids = Forge::ALL.map(|forge| {
        let project = &mut Project::new(forge);
        project.pull(5, "alice", "", &FIX);
        let pull = pull(project, 5);
        let ids = [pull.repository_id, pull.author.unwrap().id];
        assert!(ids.iter().all(|id| Forge::of_id(*id) == forge && *id < 1 << 53));
        ids
    });
    assert_eq!(ids[0], [stand_in::PROJECT_ID, stand_in::account_id("alice")]);
    let mut web = server(|_| Some(ok(json!({ "id": ids[1][0], "full_name": "a/b" }))));
    assert_eq!(Fetcher::new(&mut web).repository("a/b"), Err(FetchError::Garbled));
}

#[test]
fn a_merge_request_whose_commits_gitlab_has_not_worked_out_is_waited_for() {
    let mut project = Project::new(Forge::GitLab);
    let link = parse_pull(&project.pull(5, "alice", "", &FIX)).unwrap();
    project.pulls.get_mut(&5).unwrap().is_fresh = true;
    assert!(Fetcher::new(&mut project).pull(&link).unwrap_err().is_temporary());
}

#[test]
fn what_gitlab_leaves_out_of_a_diff_counts_as_unseen() {
    let (wide, long) = ("x".repeat(300_000), "x\n".repeat(60_000));
    for (text, last) in [(wide, "z.rs"), (long, UNLISTED_FILES)] {
        let project = &mut Project::new(Forge::GitLab);
        project.pull(5, "alice", "", &[FIX[0], ("z.rs", Some(&text))]);
        let pinned = pull(project, 5);
        let diff = diff(project, &pinned);
        assert_eq!(
            (&*diff.files[1].path, diff.files[1].seen, diff.hides_code()),
            (last, Seen::Withheld, true)
        );
    }
    let collapsed =
        json!({ "diffs": [{ "new_path": "a.rs", "diff": "", "new_file": true, "collapsed": true }] });
    assert!(diff_from("gitlab.com/a/b", collapsed).unwrap().hides_code());
}

#[test]
fn only_the_last_trailer_of_a_merge_commit_names_a_merge_request() {
    let mut project = Project::new(Forge::GitLab);
    project.pull(5, "alice", "", &FIX);
    project.merge(5, Merge::Commit, NOON);
    let merged = pull(&mut project, 5);
    for (message, is_own) in [
        ("Merge\n\nSee merge request a/b!5\n\nSee merge request a/b!6", false),
        ("Merge\n\nSee merge request a/b!15", false),
        ("Fix it (#5)", false),
        ("Merge\n\nSee merge request https://gitlab.com/a/b/-/merge_requests/5 \n\nMerged-by: M", true),
    ] {
        let mut web = server(|_| Some(ok(json!({ "message": message }))));
        assert_eq!(Fetcher::new(&mut web).is_own_merge(&merged), Ok(is_own), "{message}");
    }
}

#[test]
fn the_newest_pipeline_of_each_source_counts() {
    let state = |pipelines: &[(u64, &str, &str)]| {
        let listed = pipelines
            .iter()
            .map(|(id, source, status)| json!({ "id": id, "source": source, "status": status }));
        let reply = ok(Value::from_iter(listed));
        Fetcher::new(&mut server(|_| Some(reply.clone())))
            .checks("gitlab.com/a/b", &[1; 20], &[])
            .unwrap()
            .state()
    };
    assert_eq!(state(&[(2, "push", "success"), (1, "push", "failed")]), CheckState::Passed);
    assert_eq!(state(&[(2, "push", "success"), (1, "external", "failed")]), CheckState::Failed);
    assert_eq!(state(&[(1, "push", "manual")]), CheckState::Pending);
    assert_eq!(state(&[(1, "push", "skipped")]), CheckState::None);
}

fn diff_from(repository: &str, reply: impl ToString) -> Result<Diff, FetchError> {
    let reply = ok(reply);
    Fetcher::new(&mut server(|_| Some(reply.clone()))).diff(repository, [&[1; 20], &[2; 20]], "")
}

#[test]
fn a_page_in_place_of_a_diff_is_not_an_empty_diff_and_a_huge_one_is_refused() {
    for repository in ["gitlab.com/a/b", "codeberg.org/a/b"] {
        for reply in ["", "{}", "<!DOCTYPE html><title>Are you a robot?</title>"] {
            assert_eq!(diff_from(repository, reply), Err(FetchError::Garbled), "{repository} {reply}");
        }
        assert_eq!(diff_from(repository, " ".repeat(MAX_RECORDS + 1)), Err(FetchError::TooLarge));
    }
}

#[test]
fn gits_odd_headings_are_read() {
    let text = "diff --git \"a/say \\\"hi\\\"\" \"b/say \\\"hi\\\"\"\nold mode 100644\nnew mode 100755\n\
        diff --git a/x b/y b/x b/y\n--- a/x b/y\t\n+++ b/x b/y\t\n@@ -1 +1 @@\n--- a\n+++ b\n\\ No newline at end of file\n";
    let files = diff_from("codeberg.org/a/b", text).unwrap().files;
    let listed = Vec::from_iter(files.iter().map(|it| (&*it.path, it.additions, it.deletions, it.seen)));
    assert_eq!(listed, [("say \\\"hi\\\"", 0, 0, Seen::Withheld), ("x b/y", 1, 1, Seen::Whole)]);
}

#[test]
fn a_diff_that_is_not_utf_8_is_still_read() {
    let mut web = server(|_| {
        let body = b"diff --git a/a b/a\n@@ -0,0 +1 @@\n+caf\xe9\n".to_vec();
        Some(normalize::Reply { body, ..ok("") })
    });
    let diff = Fetcher::new(&mut web).diff("codeberg.org/a/b", [&[1; 20], &[2; 20]], "").unwrap();
    assert_eq!(diff.files[0].patch, "@@ -0,0 +1 @@\n+caf\u{fffd}");
}

fn files() -> impl Strategy<Value = Vec<(String, Option<String>)>> {
    let line =
        "(diff --git a/a b/a|@@ -1 \\+1 @@|rename to z|Binary files |new file |[-+\\\\\"é\r\0 a]{0,3})\n";
    let text = prop::collection::vec(line, 0..4).prop_map(|lines| lines.concat());
    prop::collection::vec(("(b/)?[ab é]{0,2}[ab]", prop::option::weighted(0.8, text)), 0..6)
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn the_same_change_gives_the_same_diff_on_every_forge(before in files(), after in files()) {
        let [github, gitlab, codeberg] = Forge::ALL.map(|forge| {
            let project = &mut Project::new(forge);
            let [base, head] = [&before, &after].map(|files| {
                project.commit(&Vec::from_iter(files.iter().map(|(path, text)| (path.as_str(), text.as_deref()))))
            });
            let (name, head) = (project.name(), if before == after { head } else { project.commit(&FIX) });
            let mut diff = Fetcher::new(project).diff(&name, [&base, &head], "").unwrap_or_default();
            // Only GitHub says that a file which was there before is empty.
            diff.files.retain(|file| file.status == "added" || !file.patch.is_empty());
            diff
        });
        prop_assert_eq!(&gitlab, &github);
        prop_assert_eq!(&codeberg, &github);
    }

    #[test]
    fn a_reply_that_is_cut_short_never_reads_as_a_merged_pull_request(forge in 0..3_usize, kept in 0..600_usize) {
        let mut project = Project::new(Forge::ALL[forge]);
        let link = parse_pull(&project.pull(5, "alice", "", &FIX)).unwrap();
        project.merge(5, Merge::Commit, NOON);
        let mut web = server(|url: &str| {
            let mut reply = project.get(url)?;
            reply.body.truncate(kept.min(reply.body.len() - 1));
            Some(reply)
        });
        prop_assert_eq!(Fetcher::new(&mut web).pull(&link), Err(FetchError::Garbled));
    }

    #[test]
    fn any_text_after_a_heading_is_read_or_refused(rest in "(\n|diff --git |@@ |rename to |\"|[ab/ é+-]){0,40}") {
        if let Ok(diff) = diff_from("codeberg.org/a/b", format!("diff --git {rest}")) {
            prop_assert!(diff.files.iter().all(|file| file.patch.is_empty() || file.patch.starts_with("@@ ")));
        }
    }
}
