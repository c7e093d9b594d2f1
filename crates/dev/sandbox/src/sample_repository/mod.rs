//! Lantern, a log viewer that does not exist, as GitHub's API would serve it.

pub(crate) mod lantern;

use alloy_primitives::{Address, hex, keccak256};
use normalize::{GITHUB_API, GITHUB_RAW};
use serde_json::{Value, json};

use self::lantern::{BY_PASSERBY, Fate, ISSUES, Issue, PULLS, Person, Pull};
use crate::date::rfc3339;
use crate::world::Response;

/// The repository of the sample cases.
pub const REPOSITORY: &str = "proofworks-example/fictional-lantern";

pub(crate) const REPOSITORY_ID: u64 = 0x7fff_ffff;
pub(crate) const BRANCH: &str = "main";

/// Shorter than the ids that GitHub gives.
const GIST: &str = "5a3b1e";

/// Who reads the sample repository, and when. Its answers follow from these, so it needs no state of its own.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reader {
    /// Merges are dated at this time, so that they count for any case, whatever the clock says.
    pub time: u64,
    /// The sample gist links its owner to this address, for this chain and contract.
    pub sender: Address,
    pub chain_id: u64,
    pub contract: Address,
    /// Whether the maintainer has yet to merge or close anything.
    pub is_before_review: bool,
}

/// GitHub's reply for a URL of the sample repository, its files, its authors or the gist, or `None` for any other URL.
pub fn evidence(url: &str, reader: &Reader) -> Option<Response> {
    if let Some(path) = url.strip_prefix(&format!("{GITHUB_RAW}/{REPOSITORY}/")) {
        return Some(
            raw_file(path).map_or(Response::new(404, "404: Not Found"), |text| Response::new(200, text)),
        );
    }
    let url = url.split('?').next()?.to_ascii_lowercase();
    let path = url.strip_prefix(GITHUB_API)?;
    if path.strip_prefix("/gists/") == Some(GIST) {
        return Some(Response::new(200, gist(reader).to_string()));
    }
    if let Some(pull) = PULLS.iter().find(|pull| path.strip_prefix("/users/") == Some(pull.author.login)) {
        return Some(Response::new(200, pull.author.json().to_string()));
    }
    let mut path = path.strip_prefix("/repos/")?.strip_prefix(REPOSITORY)?.split('/');
    path.next().filter(|rest_of_name| rest_of_name.is_empty())?;
    let pull = |number: &str| PULLS.iter().find(|pull| number.parse() == Ok(pull.number));
    let body = match path.collect::<Vec<_>>()[..] {
        [] => Some(repository()),
        ["issues", number] => ISSUES.iter().find(|issue| number.parse() == Ok(issue.number)).map(Issue::json),
        ["pulls", number] => pull(number).map(|pull| pull.json(reader)),
        ["pulls", number, "commits"] => pull(number).map(Pull::commits),
        ["compare", range] => {
            PULLS.iter().find(|pull| range.ends_with(&commit(pull.number))).map(Pull::comparison)
        }
        ["commits", _, "check-runs"] => Some(
            json!({ "total_count": 1, "check_runs": [{ "name": "test", "status": "completed", "conclusion": "success" }] }),
        ),
        ["commits", _, "status"] => Some(json!({ "total_count": 0, "statuses": [] })),
        _ => None,
    };
    Some(body.map_or_else(
        || Response::new(404, r#"{"message":"Not Found"}"#),
        |body| Response::new(200, body.to_string()),
    ))
}

/// The file at `COMMIT/PATH`. Only the lines that its patch shows exist, so the rest are blank.
fn raw_file(path: &str) -> Option<String> {
    let (head, path) = path.split_once('/')?;
    let pull = PULLS.iter().find(|pull| commit(pull.number) == head)?;
    let (_, patch) = pull.files.iter().find(|(name, _)| *name == path)?;
    let mut lines = Vec::new();
    for line in patch.lines().filter(|line| !line.starts_with('-')) {
        match line.strip_prefix("@@").and_then(|header| header.split(['+', ',']).nth(2)) {
            Some(first) => lines.resize(first.parse::<usize>().ok()? - 1, ""),
            None => lines.push(line.get(1..).unwrap_or("")),
        }
    }
    Some(lines.join("\n") + "\n")
}

/// The link of the gist with which a visitor can try linking.
pub(crate) fn gist_link() -> String {
    format!("https://gist.github.com/{}/{GIST}", BY_PASSERBY.login)
}

fn gist(reader: &Reader) -> Value {
    let text = normalize::link_text(BY_PASSERBY.login, reader.sender, reader.chain_id, reader.contract);
    json!({
        "id": GIST,
        "public": true,
        "owner": BY_PASSERBY.json(),
        "created_at": rfc3339(reader.time),
        "files": { "proofworks.txt": { "truncated": false, "content": text } },
    })
}

fn repository() -> Value {
    json!({ "id": REPOSITORY_ID, "full_name": REPOSITORY, "default_branch": BRANCH, "private": false })
}

fn commit(number: u64) -> String {
    hex::encode(&keccak256(number.to_be_bytes())[..20])
}

impl Person {
    fn json(&self) -> Value {
        json!({ "id": self.id, "login": self.login, "type": "User" })
    }
}

impl Issue {
    pub(crate) fn link(&self) -> String {
        format!("https://github.com/{REPOSITORY}/issues/{}", self.number)
    }

    fn json(&self) -> Value {
        json!({
            "number": self.number,
            "title": self.title,
            "body": self.body,
            "state": "open",
            "html_url": self.link(),
            "repository_url": format!("{GITHUB_API}/repos/{REPOSITORY}"),
            "user": { "login": "example-user" },
        })
    }
}

impl Pull {
    pub(crate) fn link(&self) -> String {
        format!("https://github.com/{REPOSITORY}/pull/{}", self.number)
    }

    fn json(&self, reader: &Reader) -> Value {
        let worker_line = self.author.address.map(normalize::authorship_line).unwrap_or_default();
        let fate = if reader.is_before_review { Fate::Open } else { self.fate };
        json!({
            "number": self.number,
            "title": self.title,
            "body": format!("{}\n\n{worker_line}", self.body),
            "state": if fate == Fate::Open { "open" } else { "closed" },
            "merged": fate == Fate::Merged,
            "merged_at": (fate == Fate::Merged).then(|| rfc3339(reader.time)),
            "changed_files": self.files.len(),
            "html_url": self.link(),
            "user": self.author.json(),
            "base": { "ref": BRANCH, "sha": commit(0), "repo": repository() },
            "head": { "sha": commit(self.number) },
        })
    }

    fn commits(&self) -> Value {
        json!([{ "sha": commit(self.number), "author": self.author.json(), "commit": { "message": self.title } }])
    }

    fn comparison(&self) -> Value {
        let file = |&(name, patch): &(&str, &str)| {
            let count = |sign| patch.lines().filter(|line| line.starts_with(sign)).count();
            let status = if patch.contains(" -0,0 ") { "added" } else { "modified" };
            json!({ "filename": name, "status": status, "additions": count('+'), "deletions": count('-'), "patch": patch })
        };
        json!({ "files": self.files.iter().map(file).collect::<Value>() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_changed_file_is_served_raw_with_its_lines_in_place() {
        let read = |path| {
            evidence(&format!("{GITHUB_RAW}/{REPOSITORY}/{}/{path}", commit(13)), &Reader::default()).unwrap()
        };
        assert!(read("src/color.rs").body.starts_with(b"\n\n\npub fn enabled() -> bool {\n    let refused"));
        assert_eq!(read("src/other.rs").status, 404);
    }
}
