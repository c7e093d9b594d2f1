//! GitHub's API on loopback, with one repository whose pull requests a test opens, pushes to and merges.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use escrow::Time;
use serde_json::{Value, json};

use crate::server::{Server, serve};

const API: &str = "/repos/acme/widget";

pub(crate) struct GitHub {
    pub(crate) server: Server,
    pages: Arc<Mutex<HashMap<String, Value>>>,
    requests: Arc<AtomicUsize>,
}

fn repository() -> Value {
    json!({ "id": 7, "full_name": "acme/widget", "default_branch": "trunk" })
}

fn date(time: Time) -> String {
    let minute = workflow::format::utc(time);
    format!("{}T{}:{:02}Z", &minute[..10], &minute[11..16], time % 60)
}

impl GitHub {
    pub(crate) fn start() -> Self {
        let pages = Arc::new(Mutex::new(HashMap::from([(API.to_owned(), repository())])));
        let served = Arc::clone(&pages);
        let requests = Arc::new(AtomicUsize::new(0));
        let counted = Arc::clone(&requests);
        let server = serve(move |path, _| {
            counted.fetch_add(1, Ordering::Relaxed);
            let path = path.to_lowercase().replace("/repositories/7", API);
            match served.lock().unwrap().get(&path) {
                Some(page) => (200, page.clone()),
                None => (404, json!({ "message": "Not Found" })),
            }
        });
        Self { server, pages, requests }
    }

    /// How many requests have come since this was last asked.
    pub(crate) fn requests(&self) -> usize {
        self.requests.swap(0, Ordering::Relaxed)
    }

    fn put(&self, path: String, page: Value) {
        self.pages.lock().unwrap().insert(path, page);
    }

    fn edit(&self, number: u64, change: impl FnOnce(&mut Value)) {
        change(self.pages.lock().unwrap().get_mut(&format!("{API}/pulls/{number}")).unwrap());
    }

    /// Makes the repository's name lead to one with another id.
    pub(crate) fn pass_name_on(&self) {
        self.put(API.into(), json!({ "id": 8, "full_name": "acme/widget", "default_branch": "trunk" }));
    }

    pub(crate) fn user(&self, login: &str) -> Value {
        let id = login.bytes().fold(0u64, |id, byte| (id * 131 + u64::from(byte)) % 1_000_003);
        let user = json!({ "id": id, "login": login, "type": "User" });
        self.put(format!("/users/{login}"), user.clone());
        user
    }

    pub(crate) fn issue(&self, number: u64) {
        self.issue_saying(number, "");
    }

    pub(crate) fn issue_saying(&self, number: u64, body: &str) {
        let issue = json!({ "title": "It breaks", "body": body, "state": "open", "repository_url": format!("https://api.github.com{API}") });
        self.put(format!("{API}/issues/{number}"), issue);
    }

    /// Opens a pull request that adds one line, and gives its link. `worker` goes into its worker line.
    pub(crate) fn pull(&self, number: u64, author: &str, worker: Option<String>, adds: &str) -> String {
        let body = worker.map(|address| format!("Fixes it.\r\n\r\nProofWorks worker: {address}"));
        let pull = json!({
            "number": number, "title": format!("Attempt {number}"), "body": body, "user": self.user(author),
            "state": "open", "merged": false, "merged_at": null,
            "base": { "ref": "trunk", "sha": "a".repeat(40), "repo": repository() },
        });
        self.put(format!("{API}/pulls/{number}"), pull);
        self.put(format!("{API}/pulls/{number}/commits"), json!([{ "author": self.user(author) }]));
        self.push(number, adds);
        format!("https://github.com/acme/widget/pull/{number}")
    }

    /// Gives a pull request a new head. Its earlier ones stay readable.
    pub(crate) fn push(&self, number: u64, adds: &str) {
        let head = format!("{:x}", alloy_primitives::keccak256(format!("{number} {adds}")))[..40].to_owned();
        let file = json!({ "filename": "src/a.rs", "status": "modified", "patch": format!("@@ -0,0 +1 @@\n+{adds}") });
        self.put(format!("{API}/compare/{}...{head}", "a".repeat(40)), json!({ "files": [file] }));
        self.edit(number, |pull| pull["head"] = json!({ "sha": head }));
    }

    /// Sets the conclusion of each check run on a pull request's head.
    pub(crate) fn checks(&self, number: u64, runs: &[(&str, &str)]) {
        let head = self.pages.lock().unwrap()[&format!("{API}/pulls/{number}")]["head"]["sha"].clone();
        let runs: Value =
            runs.iter().map(|(name, result)| json!({ "name": name, "conclusion": result })).collect();
        self.put(
            format!("{API}/commits/{}/check-runs", head.as_str().unwrap()),
            json!({ "check_runs": runs }),
        );
    }

    pub(crate) fn close(&self, number: u64) {
        self.edit(number, |pull| pull["state"] = "closed".into());
    }

    pub(crate) fn merge(&self, number: u64, at: Time) {
        self.close(number);
        self.edit(number, |pull| (pull["merged"], pull["merged_at"]) = (true.into(), date(at).into()));
    }

    /// Answers for the list of closed pull requests, as they are now.
    pub(crate) fn list_closed(&self) {
        let pages = self.pages.lock().unwrap().clone();
        self.put(
            format!("{API}/pulls"),
            pages.into_values().filter(|page| page["state"] == "closed").collect(),
        );
    }

    /// Makes a public gist, and gives its link.
    pub(crate) fn gist(&self, owner: &str, text: &str, at: Time) -> String {
        let id = format!("{:x}", alloy_primitives::keccak256(text))[..32].to_owned();
        let files = json!({ "gistfile1.txt": { "content": text, "truncated": false } });
        let gist =
            json!({ "public": true, "owner": self.user(owner), "created_at": date(at), "files": files });
        self.put(format!("/gists/{id}"), gist);
        format!("https://gist.github.com/{owner}/{id}")
    }
}
