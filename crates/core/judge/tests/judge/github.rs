//! A GitHub with one issue and one pull request. It has no checks endpoints until they are added.

use std::collections::HashMap;

use alloy_primitives::Address;
use judge::{Reply, Web};
use normalize::{GITHUB_API, authorship_line};
use serde_json::{Value, json};

pub(crate) const WORKER: Address = Address::repeat_byte(0xab);
pub(crate) const ISSUE: &str = "/repos/acme/widget/issues/1";
pub(crate) const PULL: &str = "/repos/acme/widget/pulls/2";
pub(crate) const COMMITS: &str = "/repos/acme/widget/pulls/2/commits";
/// When [`GitHub::merge`] merges.
pub(crate) const MERGED_AT: u64 = 1_798_750_800;

/// Replies by API path, or by whole URL for other hosts.
pub(crate) struct GitHub {
    replies: HashMap<String, Reply>,
    moved: HashMap<String, String>,
    pub(crate) asked: Vec<String>,
}

pub(crate) fn sha(digit: char) -> String {
    digit.to_string().repeat(40)
}

pub(crate) fn compare(head: char) -> String {
    format!("/repos/acme/widget/compare/{}...{}", sha('a'), sha(head))
}

impl Default for GitHub {
    fn default() -> Self {
        let mut github = Self { replies: HashMap::new(), moved: HashMap::new(), asked: Vec::new() };
        let repository_url = "https://api.github.com/repos/acme/widget";
        github.serve(
            ISSUE,
            json!({"title": "Crash", "body": "Steps to crash", "repository_url": repository_url}),
        );
        github.serve(
            PULL,
            json!({
                "number": 2,
                "title": "Handle empty input",
                "body": format!("Fixes #1\r\n{}", authorship_line(WORKER)),
                "state": "open",
                "user": {"id": 5, "login": "ada", "type": "User"},
                "base": {
                    "ref": "main",
                    "sha": sha('a'),
                    "repo": {"id": 7, "full_name": "acme/widget", "default_branch": "main"},
                },
                "head": {"sha": sha('b'), "repo": null},
            }),
        );
        github.files(
            'b',
            json!([{"filename": "src/parse.rs", "patch": "@@ -1 +1 @@\n-crash()\n+return_early()"}]),
        );
        github
    }
}

impl GitHub {
    pub(crate) fn serve(&mut self, path: &str, body: impl ToString) {
        self.replies
            .insert(path.into(), Reply { status: 200, body: body.to_string().into(), ..Reply::default() });
    }

    pub(crate) fn fail(&mut self, path: &str, status: u16) {
        self.replies.insert(path.into(), Reply { status, ..Reply::default() });
    }

    pub(crate) fn redirect(&mut self, path: &str, to: &str) {
        self.moved.insert(path.into(), to.into());
    }

    pub(crate) fn body(&self, path: &str) -> Value {
        serde_json::from_slice(&self.replies[path].body).unwrap()
    }

    pub(crate) fn edit(&mut self, path: &str, edit: impl FnOnce(&mut Value)) {
        let mut body = self.body(path);
        edit(&mut body);
        self.serve(path, body);
    }

    pub(crate) fn files(&mut self, head: char, files: Value) {
        self.serve(&compare(head), json!({ "files": files }));
    }

    /// Merges the pull request, whose commits GitHub attributes to these accounts.
    pub(crate) fn merge(&mut self, authors: &[Value], message: &str) {
        self.edit(PULL, |pull| {
            (pull["state"], pull["merged"]) = (json!("closed"), json!(true));
            (pull["merged_at"], pull["merge_commit_sha"]) = (json!("2026-12-31T21:00:00Z"), json!(sha('d')));
        });
        let commit =
            |author| json!({"author": author, "committer": {"id": 5}, "commit": {"message": "Fix (#2)"}});
        self.serve(COMMITS, authors.iter().map(commit).collect::<Value>());
        self.serve(
            &format!("/repos/acme/widget/commits/{}", sha('d')),
            json!({"commit": {"message": message}}),
        );
    }

    pub(crate) fn check(&mut self, name: &str, conclusion: Option<&str>) {
        let commit = format!("/repos/acme/widget/commits/{}", sha('b'));
        self.serve(
            &format!("{commit}/check-runs"),
            json!({"check_runs": [{"name": name, "conclusion": conclusion}]}),
        );
        self.serve(&format!("{commit}/status"), json!({"state": "pending", "statuses": []}));
    }
}

impl Web for GitHub {
    fn get(&mut self, url: &str) -> Option<Reply> {
        let path = url.trim_start_matches(GITHUB_API).split('?').next()?;
        self.asked.push(path.into());
        let path = self.moved.get(path).map_or(path, String::as_str);
        Some(self.replies.get(path).cloned().unwrap_or(Reply { status: 404, ..Reply::default() }))
    }
}
