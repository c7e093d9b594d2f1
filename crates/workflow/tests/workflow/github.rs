//! A GitHub with one repository, whose pull requests a test moves along.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::{Duration, UNIX_EPOCH};

use alloy_primitives::Address;
use escrow::{Action, EvidenceKind, Proof, SourceKind, Terms};
use sandbox::Response;
use serde_json::{Value, json};

use crate::chain::Chain;
use crate::home::terms;

pub(crate) const REPOSITORY: &str = "acme/widget";
pub(crate) const REPOSITORY_ID: u64 = 7;

/// Its author's id is 100 more than its number.
#[derive(Clone, Default)]
pub(crate) struct Pull {
    pub(crate) worker: Option<Address>,
    pub(crate) pushes: u64,
    pub(crate) is_closed: bool,
    pub(crate) merged_at: Option<u64>,
    pub(crate) has_pending_checks: bool,
}

#[derive(Default)]
pub(crate) struct GitHub {
    pub(crate) pulls: BTreeMap<u64, Pull>,
    pub(crate) is_hidden: bool,
    pub(crate) is_down: bool,
    /// The text of gist `abc`, which is by the author of pull request 1.
    pub(crate) gist: String,
}

impl GitHub {
    pub(crate) fn behind(chain: &Chain) -> Rc<RefCell<Self>> {
        let github = Rc::<RefCell<Self>>::default();
        let shared = github.clone();
        chain.outside.web.replace(Some(Box::new(move |url| shared.borrow().answer(url))));
        github
    }

    pub(crate) fn pull(&mut self, number: u64) -> &mut Pull {
        self.pulls.entry(number).or_default()
    }

    fn answer(&self, url: &str) -> Option<Response> {
        if url.starts_with(normalize::GITHUB_RAW) {
            return (!self.is_down).then(|| Response::new(404, "404: Not Found"));
        }
        let path = url.split('?').next()?.strip_prefix(normalize::GITHUB_API).filter(|_| !self.is_down)?;
        let body = self.body(&path.split('/').skip(1).collect::<Vec<_>>()).filter(|_| !self.is_hidden);
        Some(body.map_or_else(|| Response::new(404, "{}"), |body| Response::new(200, body.to_string())))
    }

    fn body(&self, path: &[&str]) -> Option<Value> {
        let repository = json!({ "id": REPOSITORY_ID, "full_name": REPOSITORY, "default_branch": "trunk" });
        let author =
            |number: u64| json!({ "id": 100 + number, "login": format!("dev{number}"), "type": "User" });
        let date = |at| humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_secs(at)).to_string();
        let ["repos", "acme", "widget", path @ ..] = path else {
            let files = json!({ "link.txt": { "truncated": false, "content": self.gist } });
            let gist = json!({ "id": "abc", "public": true, "owner": author(1), "created_at": date(1), "files": files });
            return (path == ["gists", "abc"]).then_some(gist);
        };
        Some(match path {
            [] => repository,
            ["issues", "9"] => {
                let repository_url = format!("{}/repos/{REPOSITORY}", normalize::GITHUB_API);
                json!({ "title": "Crash", "body": "Steps", "state": "open", "repository_url": repository_url })
            }
            ["pulls", number] => {
                let (number, pull) = self.pulls.get_key_value(&number.parse().ok()?)?;
                json!({
                    "number": number,
                    "title": "Fix the crash",
                    "body": pull.worker.map(normalize::authorship_line),
                    "state": if pull.is_closed || pull.merged_at.is_some() { "closed" } else { "open" },
                    "merged": pull.merged_at.is_some(),
                    "merged_at": pull.merged_at.map(date),
                    "user": author(*number),
                    "base": { "ref": "trunk", "sha": "f".repeat(40), "repo": repository },
                    "head": { "sha": format!("{number:020}{:020}", pull.pushes) },
                })
            }
            ["pulls", number, "commits"] => json!([{ "author": author(number.parse().ok()?) }]),
            ["compare", _] => {
                json!({ "files": [{ "filename": "src/lib.rs", "patch": "@@ -1 +1 @@\n-crash\n+done" }] })
            }
            ["commits", head, "check-runs"] => {
                let is_pending = self.pulls.get(&head[..20].parse().ok()?)?.has_pending_checks;
                json!({ "check_runs": [{ "name": "test", "conclusion": (!is_pending).then_some("success") }] })
            }
            ["commits", _, "status"] => json!({ "statuses": [] }),
            _ => return None,
        })
    }
}

pub(crate) fn link(number: u64) -> String {
    format!("https://github.com/{REPOSITORY}/pull/{number}")
}

pub(crate) fn enter(number: u64) -> Action {
    Action::Submit(Proof { url: link(number), text: String::new() })
}

/// For a pull request that closes the repository's issue, as a draft has them.
pub(crate) fn issue_terms(must_be_merged: bool) -> Terms {
    Terms {
        source: SourceKind::Issue,
        source_url: format!("https://github.com/{REPOSITORY}/issues/9"),
        repository: REPOSITORY.into(),
        evidence: EvidenceKind::Pull,
        must_be_merged,
        ..terms()
    }
}
