//! GitHub's API, with its raw files under `/raw/`.

use serde_json::{Value, json};

use crate::changes::{Change, changes, contents, whole_tree};
use crate::project::{BRANCH, Outcome, PROJECT_ID, Project, Pull, account_id};
use crate::request::{Answer, Request, clock, found};

pub(crate) fn answer(project: &Project, request: &Request) -> Answer {
    let segments = request.segments();
    let [root, owner, name, rest @ ..] = &segments[..] else { return None };
    (format!("{owner}/{name}").eq_ignore_ascii_case(&project.path)).then_some(())?;
    let numbered = |number: &str| number.parse().ok().and_then(|number| project.pulls.get_key_value(&number));
    match (*root, rest) {
        ("raw", _) => (1..rest.len()).find_map(|at| {
            Some((200, project.find(&rest[..at].join("/"))?.files.get(&rest[at..].join("/"))?.clone()))
        }),
        ("repos", []) => found(repository(project)),
        ("repos", ["issues", number]) if numbered(number).is_some() => {
            found(json!({ "title": "", "pull_request": {} }))
        }
        ("repos", ["issues", number]) => {
            let (title, body) = project.issues.get(&number.parse().ok()?)?;
            let home = format!("https://api.github.com/repos/{}", project.path);
            found(json!({ "title": title, "body": body, "state": "open", "repository_url": home }))
        }
        ("repos", ["pulls"]) => {
            let closed = project.pulls.iter().filter(|(_, pull)| pull.closed_at.is_some());
            found(request.page(closed.map(|found| pull(project, found)), "per_page", 100))
        }
        ("repos", ["pulls", number]) => found(pull(project, numbered(number)?)),
        ("repos", ["pulls", number, "commits"]) => {
            let authors = project.authors(numbered(number)?.1);
            found(Vec::from_iter(authors.iter().map(|login| json!({ "author": user(login) }))))
        }
        ("repos", ["compare", range]) => {
            let (base, head) = range.split_once("...")?;
            found(
                json!({ "files": Vec::from_iter(changes(project, base, head)?.iter().take(300).map(file)) }),
            )
        }
        ("repos", ["commits", name]) => match project.find(name) {
            Some(commit) => {
                let parents = Vec::from_iter(commit.parent.iter().map(|id| json!({ "sha": id })));
                found(
                    json!({ "sha": commit.id, "commit": { "message": commit.message }, "parents": parents }),
                )
            }
            None => Some((422, r#"{"message":"No commit found"}"#.into())),
        },
        ("repos", ["commits", _, "status"]) => {
            found(json!({ "state": "pending", "total_count": 0, "statuses": [] }))
        }
        ("repos", ["commits", commit, "check-runs"]) => {
            let checks = project.checks_on(commit);
            let runs = checks.iter().map(|(id, check)| {
                let conclusion = match check.outcome {
                    Outcome::Passed => Some("success"),
                    Outcome::Failed => Some("failure"),
                    Outcome::Running => None,
                };
                json!({ "id": id, "name": check.name, "conclusion": conclusion, "app": { "id": 1 } })
            });
            found(json!({ "total_count": checks.len(), "check_runs": request.page(runs, "per_page", 100) }))
        }
        ("repos", ["contents", folder @ ..]) => contents(project, request.get("ref"), &folder.join("/")),
        ("repos", ["git", "trees", sha]) => whole_tree(project, sha, 100_000),
        _ => None,
    }
}

fn repository(project: &Project) -> Value {
    json!({ "id": PROJECT_ID, "full_name": project.path, "default_branch": BRANCH, "private": false })
}

fn user(login: &str) -> Value {
    json!({ "id": account_id(login), "login": login, "type": "User" })
}

fn pull(project: &Project, (number, pull): (&u64, &Pull)) -> Value {
    let closed_at = pull.closed_at.map(|time| clock(time, 0) + "Z");
    json!({
        "number": number, "title": "Do the work", "body": pull.body, "user": user(&pull.author), "draft": pull.is_draft,
        "state": if closed_at.is_some() { "closed" } else { "open" }, "updated_at": closed_at,
        "merged": pull.merge.is_some(), "merged_at": pull.merge.as_ref().and(closed_at.as_ref()),
        "merge_commit_sha": pull.merge.as_ref().map(|(_, commit)| commit),
        "changed_files": changes(project, &pull.base, &pull.head).map(|changes| changes.len()),
        "base": { "ref": BRANCH, "sha": pull.base, "repo": repository(project) }, "head": { "sha": pull.head },
    })
}

fn file(change: &Change<'_>) -> Value {
    let hunk = change.hunk();
    let count = |mark| hunk.split('\n').filter(|line| line.starts_with(mark)).count();
    let is_renamed = change.path != change.old_path;
    let status = match (change.old, change.new) {
        (None, _) => "added",
        (_, None) => "removed",
        _ if is_renamed => "renamed",
        _ => "modified",
    };
    json!({
        "filename": change.path, "previous_filename": is_renamed.then_some(change.old_path), "status": status,
        "additions": count('+'), "deletions": count('-'), "patch": hunk.strip_suffix('\n'),
        "sha": (change.new == Some("")).then_some("e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"),
    })
}
