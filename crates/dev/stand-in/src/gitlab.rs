//! GitLab's API, as it answers a caller without a token.

use serde_json::{Value, json};

use crate::changes::{Change, changes, tree};
use crate::project::{BRANCH, Merge, Outcome, PROJECT_ID, Project, Pull, account_id};
use crate::request::{Answer, Request, clock, found};

const LARGEST_PATCH: usize = 200 << 10;

/// GitLab also stops at a number of files and of bytes.
const MOST_LINES: usize = 50_000;

pub(crate) fn answer(project: &Project, request: &Request) -> Answer {
    let segments = request.segments();
    let ["api", "v4", "projects", path, rest @ ..] = &segments[..] else { return None };
    path.eq_ignore_ascii_case(&project.path).then_some(())?;
    match rest {
        [] => {
            found(json!({ "id": PROJECT_ID, "path_with_namespace": project.path, "default_branch": BRANCH }))
        }
        ["issues", number] => {
            let (title, body) = project.issues.get(&number.parse().ok()?)?;
            let references = json!({ "full": format!("{}#{number}", project.path) });
            found(
                json!({ "iid": number.parse::<u64>().ok(), "title": title, "description": body, "state": "opened", "references": references }),
            )
        }
        ["merge_requests"] => {
            let all = project.pulls.iter().map(|found| merge_request(project, found));
            let wanted = all.filter(|it| {
                ["", "all"].contains(&request.get("state")) || it["state"] == request.get("state")
            });
            found(request.page(wanted, "per_page", 100))
        }
        ["merge_requests", number] => {
            found(merge_request(project, project.pulls.get_key_value(&number.parse().ok()?)?))
        }
        ["repository", "compare"] => {
            let (all, mut lines) = (changes(project, request.get("from"), request.get("to"))?, 0);
            let fitting = all.iter().take_while(|change| {
                lines += change.hunk().lines().count();
                lines < MOST_LINES
            });
            let diffs = Vec::from_iter(fitting.map(diff));
            found(json!({ "compare_timeout": diffs.len() < all.len(), "diffs": diffs }))
        }
        ["repository", "commits", name] => {
            let commit = project.find(name)?;
            found(
                json!({ "id": commit.id, "message": commit.message, "parent_ids": Vec::from_iter(&commit.parent) }),
            )
        }
        ["repository", "commits", _, "statuses"] => Some((401, r#"{"message":"401 Unauthorized"}"#.into())),
        ["repository", "files", path, "raw"] => {
            Some((200, project.find(request.get("ref"))?.files.get(*path)?.clone()))
        }
        ["repository", "tree"] => {
            let folder = request.get("path");
            let entries =
                Some(tree(&project.find(request.get("ref"))?.files, folder)).filter(|it| !it.is_empty())?;
            let entry = |(path, kind)| json!({ "path": format!("{folder}/{path}").trim_start_matches('/'), "type": kind });
            found(request.page(entries.into_iter().map(entry), "per_page", 100))
        }
        // A commit's checks are the jobs of one pipeline, whose id is the commit's place.
        ["pipelines"] => {
            let id = project.commits.iter().position(|commit| commit.id == request.get("sha"));
            let outcomes =
                Vec::from_iter(project.latest_checks_on(request.get("sha")).iter().map(|it| it.1.outcome));
            let worst = [Outcome::Running, Outcome::Failed, Outcome::Passed]
                .into_iter()
                .find(|it| outcomes.contains(it));
            found(request.page(
                worst.map(|it| json!({ "id": id, "source": "push", "status": status(it) })),
                "per_page",
                100,
            ))
        }
        ["pipelines", id, "jobs"] => {
            let checks = project.latest_checks_on(&project.commits.get(id.parse::<usize>().ok()?)?.id);
            let jobs = checks
                .iter()
                .map(|(id, job)| json!({ "id": id, "name": job.name, "status": status(job.outcome) }));
            found(request.page(jobs, "per_page", 100))
        }
        _ => None,
    }
}

fn status(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Passed => "success",
        Outcome::Failed => "failed",
        Outcome::Running => "running",
    }
}

fn merge_request(project: &Project, (number, pull): (&u64, &Pull)) -> Value {
    let closed_at = pull.closed_at.map(|time| clock(time, 0) + ".123Z");
    let commit_if = |wanted: fn(Merge) -> bool| pull.merge.as_ref().filter(|it| wanted(it.0)).map(|it| &it.1);
    let count = changes(project, &pull.base, &pull.head).map(|changes| changes.len().to_string());
    json!({
        "id": 9000 + number, "iid": number, "target_project_id": PROJECT_ID, "target_branch": BRANCH,
        "title": "Do the work", "description": pull.body, "draft": pull.is_draft,
        "author": { "id": account_id(&pull.author), "username": pull.author }, "user": { "can_merge": false },
        "state": if pull.merge.is_some() { "merged" } else if closed_at.is_some() { "closed" } else { "opened" },
        "merged_at": pull.merge.as_ref().and(closed_at.as_ref()), "updated_at": closed_at,
        "merge_commit_sha": commit_if(|how| matches!(how, Merge::Commit | Merge::Through(_))),
        "squash_commit_sha": commit_if(|how| how == Merge::Squash),
        "sha": pull.head, "changes_count": count.filter(|_| !pull.is_fresh),
        "diff_refs": (!pull.is_fresh).then(|| json!({ "base_sha": pull.base, "head_sha": pull.head })),
    })
}

fn diff(change: &Change<'_>) -> Value {
    let is_too_large = change.hunk().len() > LARGEST_PATCH;
    let text = match change.is_binary() {
        true => format!("Binary files a/{0} and b/{0} differ\n", change.path),
        false if is_too_large => String::new(),
        false => change.hunk(),
    };
    json!({
        "diff": text, "collapsed": false, "too_large": is_too_large, "new_path": change.path, "old_path": change.old_path,
        "new_file": change.old.is_none(), "deleted_file": change.new.is_none(), "renamed_file": change.path != change.old_path,
    })
}
