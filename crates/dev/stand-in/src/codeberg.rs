//! Forgejo's API, and the one page of its site that gives the diff of two commits.

use serde_json::{Value, json};

use crate::changes::{Change, changes, contents, whole_tree};
use crate::project::{BRANCH, Merge, Outcome, PROJECT_ID, Project, Pull, account_id};
use crate::request::{Answer, Request, clock, found};

pub(crate) fn answer(project: &Project, request: &Request) -> Answer {
    let segments = request.segments();
    let in_api = segments.strip_prefix(&["api", "v1", "repos"]);
    let [owner, name, rest @ ..] = in_api.unwrap_or(&segments) else { return None };
    (format!("{owner}/{name}").eq_ignore_ascii_case(&project.path)).then_some(())?;
    let numbered = |number: &str| number.parse().ok().and_then(|number| project.pulls.get_key_value(&number));
    match rest {
        ["compare", range] if in_api.is_none() => {
            let (base, head) = range.strip_suffix(".diff")?.split_once("...")?;
            let text = String::from_iter(changes(project, base, head)?.iter().map(section));
            Some((
                200,
                if text.is_empty() { "<!DOCTYPE html>\n<title>Comparing</title>".into() } else { text },
            ))
        }
        _ if in_api.is_none() => None,
        [] => found(repository(project)),
        ["issues", number] if numbered(number).is_some() => found(json!({ "title": "", "pull_request": {} })),
        ["issues", number] => {
            let (title, body) = project.issues.get(&number.parse().ok()?)?;
            let home = repository(project);
            found(
                json!({ "title": title, "body": body, "state": "open", "pull_request": null, "repository": home }),
            )
        }
        ["pulls"] => {
            let closed = project.pulls.iter().filter(|(_, pull)| pull.closed_at.is_some());
            found(request.page(closed.map(|found| pull(project, found)), "limit", 50))
        }
        ["pulls", number] => found(pull(project, numbered(number)?)),
        ["pulls", number, "commits"] => {
            let authors = project.authors(numbered(number)?.1);
            found(request.page(authors.iter().map(|login| json!({ "author": user(login) })), "limit", 50))
        }
        ["git", "refs", "pull", number, "head"] => {
            found(json!([{ "object": { "sha": numbered(number)?.1.head } }]))
        }
        ["git", "commits", name] => {
            let commit = project.find(name)?;
            let parents = Vec::from_iter(commit.parent.iter().map(|id| json!({ "sha": id })));
            found(json!({ "sha": commit.id, "commit": { "message": commit.message }, "parents": parents }))
        }
        ["git", "trees", sha] => whole_tree(project, sha, 1000),
        ["contents", folder @ ..] => contents(project, request.get("ref"), &folder.join("/")),
        ["raw", path @ ..] => {
            Some((200, project.find(request.get("ref"))?.files.get(&path.join("/"))?.clone()))
        }
        ["commits", commit, "status"] => {
            let statuses = project.latest_checks_on(commit).into_iter().map(|(id, check)| {
                let status = match check.outcome {
                    Outcome::Passed => "success",
                    Outcome::Failed => "failure",
                    Outcome::Running => "pending",
                };
                json!({ "id": id, "context": check.name, "status": status })
            });
            // The count is of this page alone.
            let page = request.page(statuses, "limit", 50);
            found(json!({ "total_count": page.len(), "statuses": (!page.is_empty()).then_some(&page) }))
        }
        _ => None,
    }
}

fn repository(project: &Project) -> Value {
    json!({ "id": PROJECT_ID, "full_name": project.path, "default_branch": BRANCH, "private": false })
}

fn user(login: &str) -> Value {
    json!({ "id": account_id(login), "login": login, "username": login })
}

fn pull(project: &Project, (number, pull): (&u64, &Pull)) -> Value {
    let local = |time| clock(time, 2) + "+02:00";
    // A merge that it only detects is dated by the commit, whose author can write any date there.
    let merged_at = pull.merge.as_ref().and_then(|(how, _)| match how {
        Merge::Through(_) => Some(86_400),
        _ => pull.closed_at,
    });
    json!({
        "number": number, "title": "Do the work", "body": pull.body, "user": user(&pull.author), "draft": pull.is_draft,
        "state": if pull.closed_at.is_some() { "closed" } else { "open" },
        "closed_at": pull.closed_at.map(local), "updated_at": pull.closed_at.map(local),
        "merged": pull.merge.is_some(), "merged_at": merged_at.map(local),
        "merge_commit_sha": pull.merge.as_ref().map(|(_, commit)| commit), "merge_base": pull.base, "changed_files": 0,
        "base": { "ref": BRANCH, "sha": project.names[BRANCH], "repo": repository(project) }, "head": { "sha": pull.branch },
    })
}

/// What `git diff -M` prints for one file.
fn section(change: &Change<'_>) -> String {
    let (old, new) = (change.old_path, change.path);
    let how = match (change.old, change.new) {
        (None, _) => "new file mode 100644\nindex 0000000..1111111\n".into(),
        (_, None) => "deleted file mode 100644\nindex 1111111..0000000\n".into(),
        _ if old != new => format!("similarity index 100%\nrename from {old}\nrename to {new}\n"),
        _ => "index 1111111..2222222 100644\n".into(),
    };
    let text = match change.hunk() {
        _ if change.is_binary() => format!("Binary files a/{old} and b/{new} differ\n"),
        hunk if hunk.is_empty() => hunk,
        hunk => format!("--- a/{old}\n+++ b/{new}\n{hunk}"),
    };
    format!("diff --git a/{old} b/{new}\n{how}{text}")
}
