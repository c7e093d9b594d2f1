//! Asks a forge for the diff of two commits. Each has its own form for one.

use alloc::string::String;
use alloc::vec::Vec;

use super::diff::{Diff, File, MAX_FILES, Seen};
use super::host::{Forge, repository_api_url, repository_url};
use super::place::{Place, PlaceKind, parse_place};
use crate::json::Json;
use crate::text::{contains, eq_ignore_case, head, hex, join, parse_hex_20, pieces, split};
use crate::web::{FetchError, Fetcher};

/// Is listed in place of the files that GitLab leaves out of a large comparison, so that they count as unseen.
pub const UNLISTED_FILES: &str = "(more files, which GitLab does not list)";

impl Fetcher<'_> {
    /// The diff of two commits. A pull request's own file list would follow its branch instead. GitHub and GitLab
    /// start from where the two parted, and Codeberg from `base` itself, which is the same if `head` descends from it.
    pub fn diff(
        &mut self,
        repository: &str,
        [base, head]: [&[u8; 20]; 2],
        criteria: &str,
    ) -> Result<Diff, FetchError> {
        let (from, to) = (hex(base), hex(head));
        let range = join(&["/compare/", &from, "...", &to]);
        let files = match Forge::of(repository) {
            Forge::GitHub => {
                let reply = self.get(&join(&[&repository_api_url(repository), &range]))?;
                return Diff::parse(str::from_utf8(&reply.body).map_err(|_| FetchError::Garbled)?, criteria);
            }
            Forge::GitLab => {
                gitlab_files(&self.api(repository, &["/repository/compare?from=", &from, "&to=", &to])?)
            }
            Forge::Codeberg if base == head => Some(Vec::new()),
            // The comparison in Codeberg's API has no patches.
            Forge::Codeberg => {
                let body = self.counted(&[&repository_url(repository), &range, ".diff"])?;
                git_files(&String::from_utf8_lossy(&body))
            }
        };
        Ok(Diff::fitted(files.ok_or(FetchError::Garbled)?, criteria))
    }
}

/// Whether this is exactly a URL at which [`Fetcher::diff`] reads Codeberg. No other site's page may read those.
pub fn is_codeberg_diff(url: &str) -> bool {
    let Some(Place { repository, kind: PlaceKind::Range { base, head } }) = parse_place(url) else {
        return false;
    };
    Forge::of(&repository) == Forge::Codeberg
        && parse_hex_20(&base).and(parse_hex_20(&head)).is_some()
        && eq_ignore_case(
            url,
            &join(&[&repository_url(&repository), "/compare/", &base, "...", &head, ".diff"]),
        )
}

fn gitlab_files(reply: &str) -> Option<Vec<File>> {
    let (reply, mut files) = (Json::parse(reply)?, Vec::new());
    for entry in Some(reply.get("diffs")).filter(|list| list.is_array())?.items().take(MAX_FILES) {
        let is = |key| entry.get(key).is_true();
        let previous_path = if is("renamed_file") { entry.text_at("old_path") } else { String::new() };
        let (text, path) = (entry.text_at("diff"), entry.get("new_path").text()?);
        // A patch that is too long comes as an empty one, as does that of an empty file.
        let is_blank = text.is_empty() && entry.get("collapsed").raw() == "false" && !is("too_large");
        let hunks = hunks(&join(&["\n", &text])).1;
        files.push(file(path, previous_path, [is("new_file"), is("deleted_file"), is_blank], hunks));
    }
    if reply.get("compare_timeout").is_true() {
        files.push(file(UNLISTED_FILES.into(), String::new(), [false; 3], String::new()));
    }
    Some(files)
}

/// Reads what `git diff` prints. Every line of a hunk starts with a mark, so no file's text can pass for a heading.
/// For no change at all Codeberg sends a page, which cannot be told from one that turns robots away.
fn git_files(text: &str) -> Option<Vec<File>> {
    let mut files = Vec::new();
    for section in pieces(text.strip_prefix("diff --git ")?, "\ndiff --git ").take(MAX_FILES) {
        let (heading, hunks) = hunks(section);
        let (names, line) = (head(heading, "\n").0, |start| head(head(heading, start).1, "\n").0);
        // Unless it was renamed, the first line has one name twice, and the name may have spaces.
        let path = match line("\nrename to ") {
            "" => unquoted(names.get(names.len() / 2 + 1..)?).strip_prefix("b/")?,
            renamed => unquoted(renamed),
        };
        let has = |start| contains(heading, start);
        let facts = [has("\nnew file "), has("\ndeleted file "), !has("\nBinary files ")];
        files.push(file(path.into(), unquoted(line("\nrename from ")).into(), facts, hunks));
    }
    Some(files)
}

/// Git quotes a name that has a quote, a backslash or a control character. Those stay escaped.
fn unquoted(name: &str) -> &str {
    name.strip_prefix('"').and_then(|name| name.strip_suffix('"')).unwrap_or(name)
}

/// What comes before a file's first hunk, and the hunks as GitHub gives them.
fn hunks(text: &str) -> (&str, String) {
    match split(text, "\n@@ ") {
        Some((heading, rest)) => (heading, join(&["@@ ", rest.strip_suffix('\n').unwrap_or(rest)])),
        None => (text, String::new()),
    }
}

/// `may_be_blank` is false if something other than its being empty would explain a new file without a patch.
fn file(
    path: String,
    previous_path: String,
    [is_new, is_gone, may_be_blank]: [bool; 3],
    patch: String,
) -> File {
    let (mut additions, mut deletions, mut starts_line) = (0, 0, false);
    for byte in patch.bytes() {
        if starts_line {
            additions += u64::from(byte == b'+');
            deletions += u64::from(byte == b'-');
        }
        starts_line = byte == b'\n';
    }
    let status = match (is_new, is_gone) {
        (true, _) => "added",
        (_, true) => "removed",
        _ if previous_path.is_empty() => "modified",
        _ => "renamed",
    };
    let seen = if !patch.is_empty() || is_new && may_be_blank { Seen::Whole } else { Seen::Withheld };
    File { path, previous_path, status, additions, deletions, patch, seen }
}
