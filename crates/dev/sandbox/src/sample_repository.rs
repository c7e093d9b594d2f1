//! Lantern, a log viewer that does not exist, as GitHub's API would serve it.

use alloy_primitives::address;
use alloy_primitives::{Address, hex, keccak256};
use serde_json::{Value, json};

use crate::world::Response;

// Its contributors. Nobody has their keys.
pub(crate) const REGULAR: Address = address!("0x5a3b1e0027f8c3b6d1904e5aa7128c0fe35d96c3");
pub(crate) const NEWCOMER: Address = address!("0x5a3b1e00e15a9047b3c86f2d40d9a17b58c203d4");

/// The repository of the sample cases.
pub const REPOSITORY: &str = "proofworks-example/fictional-lantern";

const API: &str = "https://api.github.com/repos/";

pub(crate) struct Issue {
    number: u64,
    pub(crate) title: &'static str,
    pub(crate) body: &'static str,
}

pub(crate) struct Pull {
    number: u64,
    title: &'static str,
    body: &'static str,
    payee: Option<Address>,
    merged: bool,
    /// Each file's name and patch.
    files: &'static [(&'static str, &'static str)],
}

pub(crate) const NO_COLOR: Issue = Issue {
    number: 12,
    title: "Respect the NO_COLOR variable",
    body: "With `NO_COLOR=1`, levels are still printed in colour, which fills CI logs with escape codes.",
};

pub(crate) const EXPORT: Issue = Issue {
    number: 14,
    title: "Export the filtered view as JSON and CSV",
    body: "After narrowing a log down, there is no way to hand the result to `jq` or a spreadsheet.",
};

pub(crate) const ROTATION: Issue = Issue {
    number: 17,
    title: "Keep following a file after it is rotated",
    body: "`lantern --follow` goes quiet once logrotate has moved the file, because it keeps the old handle.",
};

pub(crate) const GZIP: Issue = Issue {
    number: 19,
    title: "Open gzipped logs directly",
    body: "Rotated logs end in `.gz`. Lantern should read them as a stream, without unpacking them to disk.",
};

pub(crate) const EMPTY_FILE: Issue = Issue {
    number: 22,
    title: "Fix the panic on an empty file",
    body: "`touch empty.log && lantern empty.log` panics with \"attempt to subtract with overflow\".",
};

pub(crate) const SINCE: Issue = Issue {
    number: 23,
    title: "Add --since to skip old lines",
    body: "`lantern --since 15m app.log` should hide every line older than fifteen minutes.",
};

pub(crate) const NO_COLOR_FIX: Pull = Pull {
    number: 13,
    title: "Print plain text when NO_COLOR is set",
    body: "Fixes #12. An empty value counts as unset, as the convention asks.",
    payee: Some(REGULAR),
    merged: true,
    files: &[
        (
            "src/color.rs",
            r#" -4,3 +4,4 
 pub fn enabled() -> bool {
-    stdout().is_terminal()
+    let refused = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
+    !refused && stdout().is_terminal()
 }"#,
        ),
        (
            "tests/color.rs",
            r#" -0,0 +1,5 
+#[test]
+fn no_color_prints_no_escape_codes() {
+    let output = lantern().env("NO_COLOR", "1").arg("levels.log").run();
+    assert!(!output.contains('\x1b'));
+}"#,
        ),
    ],
};

pub(crate) const EXPORT_JSON: Pull = Pull {
    number: 15,
    title: "Export as JSON lines",
    body: "The first part of #14.",
    payee: Some(REGULAR),
    merged: true,
    files: &[(
        "src/export/json.rs",
        r#" -0,0 +1,4 
+pub fn write(line: &Line, out: &mut impl Write) -> io::Result<()> {
+    serde_json::to_writer(&mut *out, line)?;
+    writeln!(out)
+}"#,
    )],
};

pub(crate) const EXPORT_CSV: Pull = Pull {
    number: 16,
    title: "Export as CSV",
    body: "The second part of #14. Tried by hand.",
    payee: Some(REGULAR),
    merged: true,
    files: &[(
        "src/export/csv.rs",
        r#" -0,0 +1,7 
+pub fn write(line: &Line, out: &mut impl Write) -> io::Result<()> {
+    writeln!(out, "{},{},{}", line.time, line.level, quote(&line.message))
+}
+
+fn quote(field: &str) -> String {
+    format!("\"{}\"", field.replace('"', "\"\""))
+}"#,
    )],
};

pub(crate) const ROTATION_FIX: Pull = Pull {
    number: 20,
    title: "Reopen the file when its inode changes",
    body: "Fixes #17.",
    payee: Some(NEWCOMER),
    merged: false,
    files: &[(
        "src/follow.rs",
        r#" -31,2 +31,16 
     }
+
+    fn reopen(&mut self) -> io::Result<()> {
+        if fs::metadata(&self.path)?.ino() != self.file.metadata()?.ino() {
+            self.file = File::open(&self.path)?;
+        }
+        Ok(())
+    }
 }
+
+#[test]
+fn follows_across_a_rotation() {
+    let mut log = TestLog::followed();
+    log.rotate().append("after");
+    assert_eq!(log.next_line(), "after");
+}"#,
    )],
};

pub(crate) const EMPTY_FILE_FIX: Pull = Pull {
    number: 24,
    title: "An empty file has no last line",
    body: "Fixes #22.",
    payee: Some(NEWCOMER),
    merged: false,
    files: &[(
        "src/index.rs",
        r#" -18,4 +18,9 
-    pub fn last_line(&self) -> usize {
-        self.offsets.len() - 1
+    pub fn last_line(&self) -> Option<usize> {
+        self.offsets.len().checked_sub(1)
     }
 }
+
+#[test]
+fn empty_file() {
+    assert_eq!(Index::of(b"").last_line(), None);
+}"#,
    )],
};

pub(crate) const SINCE_FIX: Pull = Pull {
    number: 25,
    title: "Add --since",
    body: "Fixes #23.",
    payee: None,
    merged: false,
    files: &[(
        "src/filter.rs",
        r#" -9,3 +9,3 
     pub fn shows(&self, line: &Line) -> bool {
-        line.level >= self.level
+        line.level >= self.level && self.since.is_none_or(|since| line.time >= since)
     }"#,
    )],
};

const ISSUES: [Issue; 6] = [NO_COLOR, EXPORT, ROTATION, GZIP, EMPTY_FILE, SINCE];
const PULLS: [Pull; 6] = [NO_COLOR_FIX, EXPORT_JSON, EXPORT_CSV, ROTATION_FIX, EMPTY_FILE_FIX, SINCE_FIX];

/// GitHub's reply for an API URL of the sample repository, or `None` for any other URL.
pub fn evidence(url: &str) -> Option<Response> {
    let url = url.split('?').next()?.to_ascii_lowercase();
    let mut path = url.strip_prefix(API)?.strip_prefix(REPOSITORY)?.split('/');
    path.next().filter(|rest_of_name| rest_of_name.is_empty())?;
    let pull = |number: &str| PULLS.iter().find(|pull| number.parse() == Ok(pull.number));
    let body = match path.collect::<Vec<_>>()[..] {
        [] => Some(repository()),
        ["issues", number] => ISSUES.iter().find(|issue| number.parse() == Ok(issue.number)).map(Issue::json),
        ["pulls", number] => pull(number).map(Pull::json),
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

fn repository() -> Value {
    json!({ "id": 0x7fff_ffff, "full_name": REPOSITORY, "private": false })
}

fn commit(number: u64) -> String {
    hex::encode(&keccak256(number.to_be_bytes())[..20])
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
            "repository_url": format!("{API}{REPOSITORY}"),
            "user": { "login": "example-user" },
        })
    }
}

impl Pull {
    pub(crate) fn link(&self) -> String {
        format!("https://github.com/{REPOSITORY}/pull/{}", self.number)
    }

    fn json(&self) -> Value {
        let authorship = self.payee.map(normalize::authorship_line).unwrap_or_default();
        json!({
            "number": self.number,
            "title": self.title,
            "body": format!("{}\n\n{authorship}", self.body),
            "state": if self.merged { "closed" } else { "open" },
            "merged": self.merged,
            "html_url": self.link(),
            "user": { "login": "example-contributor" },
            "base": { "sha": commit(0), "repo": repository() },
            "head": { "sha": commit(self.number) },
        })
    }

    fn comparison(&self) -> Value {
        let file = |&(name, patch): &(&str, &str)| {
            let count = |sign| patch.lines().filter(|line| line.starts_with(sign)).count();
            let status = if patch.starts_with(" -0,0") { "added" } else { "modified" };
            json!({ "filename": name, "status": status, "additions": count('+'), "deletions": count('-'), "patch": patch })
        };
        json!({ "files": self.files.iter().map(file).collect::<Value>() })
    }
}
