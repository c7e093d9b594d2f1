//! The people, issues and pull requests of the sample repository.
//!
//! Stored chains hold verdicts on these patches. A patch that is changed no longer matches its verdict.

use alloy_primitives::{Address, address};

// Nobody has the keys to these.
pub(crate) const REGULAR: Address = address!("0x5a3b1e0027f8c3b6d1904e5aa7128c0fe35d96c3");
pub(crate) const NEWCOMER: Address = address!("0x5a3b1e00e15a9047b3c86f2d40d9a17b58c203d4");
pub(crate) const RIVAL: Address = address!("0x5a3b1e00b8025fd7c41e963a0d7f5c28e94a61b7");

/// An account on GitHub.
pub(super) struct Person {
    pub(super) id: u64,
    pub(super) login: &'static str,
    /// What their pull requests give in a worker line.
    pub(super) address: Option<Address>,
}

pub(crate) struct Issue {
    pub(super) number: u64,
    pub(crate) title: &'static str,
    pub(crate) body: &'static str,
}

pub(crate) struct Pull {
    pub(super) number: u64,
    pub(super) title: &'static str,
    pub(super) body: &'static str,
    pub(super) author: Person,
    pub(super) fate: Fate,
    /// Each file's name and patch.
    pub(super) files: &'static [(&'static str, &'static str)],
}

/// What the maintainer did with a pull request.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fate {
    Open,
    Merged,
    Closed,
}

// The ids are far above GitHub's, so that no real account is linked or paid in their place.
const BY_REGULAR: Person = Person { id: 9_000_000_001, login: "example-regular", address: Some(REGULAR) };
const BY_NEWCOMER: Person = Person { id: 9_000_000_002, login: "example-newcomer", address: Some(NEWCOMER) };
const BY_RIVAL: Person = Person { id: 9_000_000_003, login: "example-rival", address: Some(RIVAL) };
/// Has given no address, so pay is held for the account.
pub(super) const BY_PASSERBY: Person = Person { id: 9_000_000_004, login: "example-passerby", address: None };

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

pub(crate) const WRAP: Issue = Issue {
    number: 26,
    title: "Wrap long lines",
    body: "A line wider than the terminal is cut off, and a stack trace's cause is usually at its end.",
};

pub(crate) const NO_COLOR_FIX: Pull = Pull {
    number: 13,
    title: "Print plain text when NO_COLOR is set",
    body: "Fixes #12. An empty value counts as unset, as the convention asks.",
    author: BY_REGULAR,
    fate: Fate::Merged,
    files: &[
        (
            "src/color.rs",
            r#"@@ -4,3 +4,4 @@
 pub fn enabled() -> bool {
-    stdout().is_terminal()
+    let refused = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
+    !refused && stdout().is_terminal()
 }"#,
        ),
        (
            "tests/color.rs",
            r#"@@ -0,0 +1,5 @@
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
    author: BY_PASSERBY,
    fate: Fate::Merged,
    files: &[(
        "src/export/json.rs",
        r#"@@ -0,0 +1,4 @@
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
    author: BY_REGULAR,
    fate: Fate::Merged,
    files: &[(
        "src/export/csv.rs",
        r#"@@ -0,0 +1,7 @@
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
    author: BY_NEWCOMER,
    fate: Fate::Merged,
    files: &[(
        "src/follow.rs",
        r#"@@ -31,2 +31,16 @@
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
    author: BY_NEWCOMER,
    fate: Fate::Open,
    files: &[(
        "src/index.rs",
        r#"@@ -18,4 +18,9 @@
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
    author: BY_PASSERBY,
    fate: Fate::Open,
    files: &[(
        "src/filter.rs",
        r#"@@ -9,3 +9,3 @@
     pub fn shows(&self, line: &Line) -> bool {
-        line.level >= self.level
+        line.level >= self.level && self.since.is_none_or(|since| line.time >= since)
     }"#,
    )],
};

pub(crate) const WRAP_BY_SCROLLING: Pull = Pull {
    number: 27,
    title: "Scroll sideways with the arrow keys",
    body: "Fixes #26, without wrapping.",
    author: BY_RIVAL,
    fate: Fate::Closed,
    files: &[(
        "src/keys.rs",
        r#"@@ -12,2 +12,3 @@
         Key::Down => view.top += 1,
+        Key::Right => view.left += 8,
     }"#,
    )],
};

pub(crate) const WRAP_BY_BYTES: Pull = Pull {
    number: 28,
    title: "Wrap at the terminal's width",
    body: "Fixes #26. I will add a test next.",
    author: BY_NEWCOMER,
    fate: Fate::Open,
    files: &[(
        "src/view.rs",
        r#"@@ -40,1 +40,5 @@
 }
+
+fn wrap(line: &str, width: usize) -> impl Iterator<Item = &[u8]> {
+    line.as_bytes().chunks(width)
+}"#,
    )],
};

pub(crate) const WRAP_BY_WORDS: Pull = Pull {
    number: 29,
    title: "Wrap long lines between words",
    body: "Fixes #26.",
    author: BY_REGULAR,
    fate: Fate::Merged,
    files: &[
        (
            "src/view.rs",
            r#"@@ -40,1 +40,5 @@
 }
+
+fn wrap(line: &str, width: usize) -> Vec<Cow<'_, str>> {
+    textwrap::wrap(line, Options::new(width).subsequent_indent("  "))
+}"#,
        ),
        (
            "tests/wrap.rs",
            r#"@@ -0,0 +1,4 @@
+#[test]
+fn a_long_line_keeps_its_end() {
+    assert!(lantern().width(20).arg("trace.log").run().contains("disk full"));
+}"#,
        ),
    ],
};

pub(super) const ISSUES: [Issue; 7] = [NO_COLOR, EXPORT, ROTATION, GZIP, EMPTY_FILE, SINCE, WRAP];
pub(super) const PULLS: [Pull; 9] = [
    NO_COLOR_FIX,
    EXPORT_JSON,
    EXPORT_CSV,
    ROTATION_FIX,
    EMPTY_FILE_FIX,
    SINCE_FIX,
    WRAP_BY_SCROLLING,
    WRAP_BY_BYTES,
    WRAP_BY_WORDS,
];
